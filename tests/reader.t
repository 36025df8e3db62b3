#!/usr/bin/env python3
"""What the reader makes of each construct, what it refuses, and its limits."""

import textwrap

from script_cases import in_function, in_let, reprint, sections, table
from tap import done, equal, ok


def body_of(answer):
    return textwrap.dedent(answer["printed"].split("):\n", 1)[1]).rstrip() if answer.get("same") else answer


def refuses(text, kind, start, name):
    [answer] = reprint([text])
    ok(answer.get(kind, "").startswith(start), name, str(answer)[:500])


for text, expected in table("expressions.txt"):
    dtype, printed = expected.split(" ", 1)
    equal(body_of(*reprint([in_let(text)])), f"z: T.let[T.{dtype}] = {printed}\nF[0] = F[1]", text)

# What TVM's parser rejects, though its printer writes it or the engines must report it.
LENIENT = [
    (
        's = T.int32() | with T.sblock("a"): W = T.match_buffer(F[0:2], (2,), strides=(s,)) | W[0] = x',
        's = T.int32() | W_1 = T.Buffer((2,)) | with T.sblock("a"):'
        " |     W = T.match_buffer(F[0:2], (2,), strides=(s,)) |     T.evaluate(0) | W_1[0] = x",
    ),
    ("L[0] = T.Mul(i, T.int64(4))", 'L[0] = T.Cast("int64", i) * T.int64(4)'),
    ("F[i // 0] = x", "F[T.FloorDiv(i, 0)] = x"),
    (
        "for k in range(4): F[k] = x | F[k] = x",
        "k_1 = T.int32() | for k in range(4): |     F[k] = x | F[k_1] = x",
    ),
    (
        "X = T.sblock_alloc_buffer((2, 2), strides=(1,))",
        "X = T.sblock_alloc_buffer((2, 2), strides=(1,)) | T.evaluate(0)",
    ),
]
for text, expected in table("statements.txt") + table("aliases.txt") + LENIENT:
    equal(body_of(*reprint([in_function(text)])), expected.replace(" | ", "\n"), text)

for text, kind, start in table("refusals.txt"):
    refuses(in_function(text), kind, start, text)

for name, text in sections("programs.txt").items():
    [answer] = reprint([text])
    equal(answer.get("same") and answer["printed"].split("\n\n", 1)[1], text, name)

spellings = sections("spellings.txt")
clean = spellings.pop("clean")
spellings |= {
    "CRLF": clean.replace("\n", "\r\n"),
    "a byte-order mark": "\ufeff" + clean,
    "tabs": clean.replace("    ", "\t"),
    "pasted with its indentation": textwrap.indent(clean, " " * 8),
    "a form feed before the indentation": clean.replace("\n    for", "\n\f    for"),
    "no final newline": clean.rstrip(),
}
[expected] = reprint([clean])
ok(expected["same"], "the clean spelling")
for name, text in spellings.items():
    equal(*reprint([text]), expected, name)

[answer] = reprint(
    ["@T.prim_func\ndef f(A: T.Buffer((4,))):\n    W = T.match_buffer(A[1:3], (2,))\n    W[0] = 1"]
)
ok(answer.get("same"), "a window outside any block")

[answer] = reprint([in_function('with T.sblock("a"): |     k = i * 2 |     T.reads(F[k]) |     H[0] = F[k]')])
ok(
    "T.reads(F[k[0]])" in answer["printed"] and reprint([answer["printed"]])[0].get("same"),
    "a region that names a scalar of its block",
    str(answer),
)

refuses("", "invalid", "1:1: found no @T.prim_func", "an empty file")
refuses("\n \0", "invalid", "2:2: the text holds a NUL byte", "a NUL byte")
refuses(clean + "sch.split(i)\n", "invalid", "11:1: outside a function", "code beside the function")
refuses(clean + clean, "invalid", "13:5: two functions are named `main`", "two functions of one name")

# No PrimFunc is passed over, and no constant that one may use.
OTHER = "@T.prim_func\ndef g(A: T.Buffer((1,))): A[0] = N\n"
INNER = textwrap.indent(OTHER, "    ")
GUARD = 'if __name__ == "__main__":\n'
for name, text, start in [
    ("another prim_func", "import mine\n" + OTHER.replace("@T", "@mine"), "13:5: `g` has a `prim_func`"),
    ("a class that is no module", "class M:\n" + INNER, "11:7: `M` holds a PrimFunc"),
    ("a function in a guard's else", f"{GUARD}    pass\nelse:\n{INNER}", "15:9: the `else` of a main guard"),
    ("a constant in a guard's else", f"N = 1\n{GUARD}    pass\nelse: N = 2\n{OTHER}", "14:7: the `else`"),
    ("a function deep in a guard", f"{GUARD}  if True:\n{INNER}", "12:3: outside a function"),
]:
    refuses(clean + text, "invalid", start, name)


def with_parameters(parameters, body="pass"):
    return f"n = 4\n@T.prim_func\ndef f({parameters}): {body}\n"


STRIDED = 'A: T.Buffer((4, 4), strides=("s", 1)), B: T.Buffer((4, 4), strides=({}, 1))'
for name, text, part in [
    ("quoted strides are separate", with_parameters(STRIDED.format('"s"')), "B, (4, 4), strides=(s_1, 1)"),
    (
        "a stride of another parameter",
        with_parameters(STRIDED.format("A.strides[0]")),
        "B, (4, 4), strides=(s, 1)",
    ),
    (
        "a constant before the parameter of its name",
        with_parameters("A: T.Buffer((n,)), n: T.int64"),
        "((4,)",
    ),
    ("the parameter after it", with_parameters("n: T.int64, A: T.Buffer((n,))"), "((n,)"),
    ("strides by columns", with_parameters("A: T.Buffer((1, 2, 3), strides=(1, 1, 2))"), "strides=(1, 1, 2)"),
]:
    [answer] = reprint([text])
    ok(answer.get("same") and part in answer["printed"], name, str(answer))

for strides in "(1, 1)", "(0, 1)", "(2, 1)", "(-2, 1)":
    text = with_parameters(f"A: T.Buffer((2, 3), strides={strides})")
    refuses(text, "unsupported", "3:10: a parameter whose strides may give two cells one place", strides)
text = with_parameters("A: T.Buffer(4, offset_factor=1), B: T.Buffer(4, elem_offset=A.elem_offset)")
refuses(text, "unsupported", "3:43: a parameter laid out by another's", "an open offset that is shared")


def nested(head, depth):
    return "".join(f"{' ' * level}{head}\n" for level in range(depth)) + " " * depth + "F[0] = x"


def doubling(first, step):
    return f"y0 = {first}\n" + "".join(f"y{k + 1} = {step.replace('y', f'y{k}')}\n" for k in range(30))


# Each builds a body from a size: one that is read, and one that is refused.
LIMITS = {
    "brackets": (lambda n: f"F[0] = {'(' * n}x{')' * n}", 900, 100_000, "nested more than 1000"),
    "a sum": (lambda n: "F[0] = x" + " + x" * n, 900, 100_000, "nested more than 1000"),
    "a deep sum": (lambda n: f"F[0] = {'x + (' * n}x{')' * n}", 900, 1000, "nested more than 1000"),
    "calls": (lambda n: f"F[0] = {'T.exp(' * n}x{')' * n}", 900, 100_000, "nested more than 1000"),
    "signs": (lambda n: f"F[0] = {'-' * n}x", 900, 100_000, "nested more than 1000"),
    "choices": (lambda n: f"F[0] = {'x if b else ' * n}x", 900, 100_000, "nested more than 1000"),
    "lets": (lambda n: "y: T.let = x\n" * n, 900, 100_000, "nested more than 1000"),
    "elifs": (lambda n: "if b: pass\n" + "elif b: pass\n" * n, 900, 100_000, "nested more than 1000"),
    "ifs": (lambda n: nested("if b:", n), 400, 2000, "nested more than 1000"),
    "loops": (lambda n: nested("for k in range(2):", n), 256, 257, "nested more than 256"),
    "rank": (lambda n: f"X = T.alloc_buffer(({'1, ' * n}))", 32, 33, "at most 32 dimensions"),
    "sharing": (lambda n: f"F[{'T.abs(' * n}i{')' * n}] = x", 5, 100, "expands to more than"),
    "statements": (lambda n: "F[0] = x\n" * n, 50_000, 700_000, "more than 4194304 tokens"),
    "bytes": (lambda n: "pass #" + "." * n, 1 << 20, 32 << 20, "larger than 32 MiB"),
}
for name, (build, within, past, cause) in LIMITS.items():
    read, refused = reprint([in_function(build(within)), in_function(build(past))])
    ok(
        read.get("same") and cause in refused.get("invalid", ""),
        f"the limit on {name}",
        str([refused, read])[:500],
    )

[answer] = reprint([in_function(doubling("(1,)", "(*y, *y)"))])
ok("a list of at most 32" in answer["invalid"], "a list that doubles")

done()

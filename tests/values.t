#!/usr/bin/env python3
"""No run refutes what the prover proves, on values and sums rewritten by laws that hold only sometimes."""

import re
import textwrap

from agreement import engines_agree
from tap import done

INTEGERS = ["int8", "uint8", "int32", "uint32", "int64"]
FLOATS = ["float16", "float32"]

# x, y and z are values of one type, p and q conditions, k a literal, w another type and t that of x.
# A number in braces is a literal of type t.
LAWS = [
    ("{x} + {y}", "{y} + {x}"),
    ("({x} + {y}) + {z}", "{x} + ({y} + {z})"),
    ("({x} + {y}) - {y}", "{x}"),
    ("({x} + {y}) * {k}", "{x} * {k} + {y} * {k}"),
    ("T.Mul({x}, {0}) + {y}", "{y}"),
    ("T.Mul({x}, {1})", "{x}"),
    ("{x} - {x}", "{0}"),
    ("T.max({x}, {y}) + {z}", "T.max({x} + {z}, {y} + {z})"),
    ("T.max({x}, {y}) * {k}", "T.max({x} * {k}, {y} * {k})"),
    ("T.max(T.max({x}, {k}), {y})", "T.max({y}, {x})"),
    ("T.min(T.max({x}, {y}), {x})", "{x}"),
    ("T.max({x}, {y})", "T.Select({x} < {y}, {y}, {x})"),
    ("T.Select({x} + {k} < {y} + {k}, {z}, {k})", "T.Select({x} < {y}, {z}, {k})"),
    ("T.Select({x} < {y}, {z}, {k})", "T.Select({y} <= {x}, {k}, {z})"),
    ("T.Select({x} == {y}, {x}, {y})", "{y}"),
    ("T.Select({p}, {x}, {x})", "{x}"),
    ("T.Select({p} or not {p}, {x}, {y})", "{x}"),
    ("T.Select({p}, T.Select({p}, {x}, {x}), {x})", "T.Select({p}, T.Select({p}, {x}, {y}), {x})"),
    ("T.Select({p} and {q}, {x}, {y})", "T.Select({p}, T.Select({q}, {x}, {y}), {y})"),
    ("T.Select({p}, {x}, {y}) + {z}", "T.Select({p}, {x} + {z}, {y} + {z})"),
    ("T.Select({p}, {x}, {y})", "T.if_then_else({p}, {x}, {y})"),
    ("T.Cast('{t}', T.Cast('{w}', {x}))", "{x}"),
    ("T.Cast('{t}', T.Cast('{w}', {x}) + T.Cast('{w}', {y}))", "{x} + {y}"),
    ("T.Cast('{t}', T.max(T.Cast('{w}', {x}), T.Cast('{w}', {y})))", "T.max({x}, {y})"),
]
INTEGER_LAWS = [
    ("{x} // {k}", "T.truncdiv({x}, {k})"),
    ("{x} % {k}", "T.truncmod({x}, {k})"),
    ("{x} // {k} * {k} + {x} % {k}", "{x}"),
    ("T.truncdiv({x}, {k}) * {k} + T.truncmod({x}, {k})", "{x}"),
    ("{x} * {k} // {k}", "{x}"),
    ("({x} + {k}) % {k}", "{x} % {k}"),
    ("({x} + {k}) // {k}", "{x} // {k} + {1}"),
    ("{x} // {k} // {2}", "{x} // ({k} * {2})"),
    ("T.shift_right({x}, {2})", "{x} // {4}"),
    ("T.shift_right(T.shift_left({x}, {2}), {2})", "{x}"),
    ("T.shift_left({x}, {y}) - T.shift_left({x}, {y})", "{0}"),
    ("T.bitwise_and({x}, {k})", "{x} % ({k} + {1})"),
]
FLOAT_LAWS = [
    ("{x} / {y} * {y}", "{x}"),
    ("{x} / {2}", "{x} * T.{t}(0.5)"),
    ("T.fabs({x})", "T.max({x}, {0} - {x})"),
]

# a is the accumulator and x the operand.
COMBINERS = [
    *["{a} + {x}", "{x} + {a}", "{a} * {x}", "T.max({a}, {x})", "T.min({x}, {a})"] * 2,
    "{a} - {x}",
    "{a} * {2} + {x}",
    "{a} + {x} + {a} * {x}",
    "T.max({a} + {x}, {0})",
    "T.min({a} + {x}, {k})",
    "T.Select({a} < {x}, {x}, {a})",
    "T.Select({x} == {0}, {a}, {x})",
    "T.Cast('{t}', T.Cast('{w}', {a}) + T.Cast('{w}', {x}))",
]


def literal(rng, dtype):
    if dtype in FLOATS:
        return f"T.{dtype}({rng.choice([0, 1, 1, -1, 2, 0.5, 65504, repr('inf'), repr('-inf')])})"
    ends = [255, 128] if dtype[0] == "u" else [-1, -3, -128]
    return f"T.{dtype}({rng.choice([1, 2, 3, 4, 7, 127, *ends])})"


def condition(rng, depth):
    if rng.random() < 0.25:
        return f"(i % 4 < {rng.randrange(1, 4)})"
    if rng.random() < 0.25:
        return "(A_float32[i] / B_float32[i] < T.float32(1))"
    dtype = rng.choice(INTEGERS + FLOATS * 2)
    return f"({value(rng, dtype, depth)} {rng.choice(['<', '<=', '==', '!='])} {value(rng, dtype, 0)})"


def value(rng, dtype, depth):
    kind = rng.randrange(10)
    if depth <= 0 or kind < 2:
        index = f"T.Cast('{dtype}', i * {rng.choice([1, 50])} - {rng.choice([0, 3])})"
        return rng.choice([f"A_{dtype}[i]", f"B_{dtype}[i]"] * 2 + [literal(rng, dtype), index])
    if kind < 4:
        return f"T.Cast('{dtype}', {value(rng, rng.choice(INTEGERS + FLOATS), depth - 1)})"
    x, y = (value(rng, dtype, depth - 1) for _ in range(2))
    if kind == 4:
        return f"T.Select({condition(rng, depth - 1)}, {x}, {y})"
    operator = rng.choice(["Add", "Sub", "Mul", "Min", "Max", "Div" if dtype in FLOATS else "bitwise_and"])
    return f"T.{operator}({x}, {y})"


def filler(rng, dtype):
    """A function that fills templates, each with the same parts."""
    parts = {name: value(rng, dtype, rng.randrange(3)) for name in "xyz"}
    parts |= {name: condition(rng, rng.randrange(2)) for name in "pq"}
    parts |= {"k": literal(rng, dtype), "t": dtype, "w": rng.choice(INTEGERS + FLOATS)}
    numbers = [f"T.{dtype}({number})" for number in range(5)]
    return lambda template, **own: f"({template.format(*numbers, **parts | own)})"


def programs(dtype, size, *bodies):
    inputs = sorted(set(re.findall(r"\b[AB]_\w+", "".join(bodies))))
    buffers = [f"{name}: T.Buffer(({size!r},), '{name[2:]}')" for name in inputs]
    buffers += [f"C: T.Buffer((32,), '{dtype}')", f"sized: T.Buffer(({size!r},))"]
    head = f"@T.prim_func(s_tir=True)\ndef main({', '.join(buffers)}):\n"
    head += "    n = T.int32()\n" if size == "n" else ""
    return [head + textwrap.indent(body, "    ") for body in bodies]


def rewritten_value(rng):
    dtype = rng.choice(INTEGERS + FLOATS * 2)
    fill = filler(rng, dtype)
    sides = rng.sample(rng.choice(LAWS + (FLOAT_LAWS if dtype in FLOATS else INTEGER_LAWS)), 2)
    around = rng.choice(["{a}", "{a}", "{a} + {z}", "T.max({a}, {k})", "T.Select({q}, {a}, {z})"])
    return programs(
        dtype, 32, *(f"for i in range(32):\n    C[i] = {fill(around, a=fill(side))}\n" for side in sides)
    )


def rearranged_reduction(rng):
    dtype = rng.choice(INTEGERS + FLOATS * 2)
    fill, combiner = filler(rng, dtype), rng.choice(COMBINERS)
    size = rng.choice([2, 5, 6, "n", "n"])
    constants = [fill("{0}"), fill("{1}"), fill("{k}"), "C[1]"]
    init = rng.choice(constants)
    other = rng.choice([init, rng.choice(constants)])

    def step(cell, index=None, operand=None):
        operand = operand or re.sub(r"\bi\b", f"({index})", fill("{x}"))
        return f"{cell} = {fill(combiner, a=cell, x=operand)}"

    def loop(extent, *lines, name="r"):
        return f"for {name} in range({extent}):\n" + textwrap.indent("\n".join(lines), "    ")

    operand = re.sub(r"\bi\b", "r", fill("{x}"))
    padded = f"T.if_then_else(r < {size}, {operand}, {other})"
    partial = f"P = T.sblock_alloc_buffer((2,), '{dtype}')\n" + loop(
        2,
        f"P[s] = {other}",
        loop(f"({size} + 1) // 2", f"if r * 2 + s < {size}:\n    " + step("P[s]", "r * 2 + s")),
        name="s",
    )
    forms = [
        loop(size, step("C[0]", "r")),
        loop(size, step("C[0]", f"{size} - 1 - r")),
        loop(size, step("C[0]", f"r * {rng.choice([2, 3, 5])} % {size}")),
        loop(f"{size} + 2", step("C[0]", operand=padded)),
        loop(f"{size} - 1", step("C[0]", "r + 1")) + "\n" + step("C[0]", rng.choice([0, 0, f"{size} - 1"])),
        loop(size, step("C[0]", "r")) + "\n" + step("C[0]", operand=rng.choice([other, "C[1]"])),
        step("C[0]", 0) + "\n" + loop(size, f"if {rng.choice([0, 0, 1])} < r:\n    " + step("C[0]", "r")),
        partial + "\n" + loop(2, step("C[0]", operand="P[r]")),
    ]
    return programs(dtype, size, *(f"C[0] = {init}\n{form}\n" for form in rng.sample(forms, 2)))


for make in rewritten_value, rearranged_reduction:
    engines_agree(make, 150, "--timeout", 1)
done()

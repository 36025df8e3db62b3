#!/usr/bin/env python3
"""The `analyze` command, on the programs in tests/analysis and through its options.

A case gives its `body`, the declarations that are `wrong` (none unless listed), and answers by block."""

from pathlib import Path

from analysis_cases import CASES
from tap import answers, done, equal, test, tirproof


def answer_to(block, key, expected):
    if key in ("reads", "writes", "opaque"):
        return block[key]
    if key == "reducer":
        return [block[key][law]["answer"] for law in ("form", "associative", "commutative", "init_repeats")]
    if key == "local":
        name, _, *depth = expected
        return [name, block["local"][depth[0] if depth else 0][name]["answer"], *depth]
    if key == "point":
        instance = block[expected[0]]["point"]["instances"][0]
        return [expected[0], f"{instance['buffer']}{instance['cell']}"]
    real, declared = block[key]["answer"], block[key]["declared"]
    return real if real in (declared, "unknown") else f"{real}, declared {declared}"


for name, case in CASES.items():
    [report] = answers("analyze", "-", stdin=case["program"])
    blocks = {block["name"]: block for block in report.get("blocks", [])}
    expected = {key: value for key, value in case.items() if isinstance(value, dict)}
    found = {
        b: {k: answer_to(blocks[b], k, v) for k, v in expected[b].items()} for b in expected if b in blocks
    }
    wrong = [f"{b}: {d['claim']}" for b in blocks for d in blocks[b]["declarations"] if d["answer"] == "no"]
    equal((found, wrong, report.get("message")), (expected, case.get("wrong", []), None), name)

TILED = """@T.prim_func(s_tir=True)
def main(a: T.handle, b: T.handle):
    n = T.int32()
    A = T.match_buffer(a, (n,))
    B = T.match_buffer(b, (n,))
    X = T.sblock_alloc_buffer((n,))
    for o, i in T.grid(n // 4, 4):
        with T.sblock("X"):
            v = T.axis.spatial(n, o * 4 + i)
            X[v] = A[v]
    for i in range(n):
        with T.sblock("B"):
            v = T.axis.spatial(n, i)
            B[v] = X[v]
"""


def cover(*options):
    return answers("analyze", "-", *options, stdin=TILED)[0]["blocks"][2]["region_cover"]


@test
def a_point_gives_the_sizes_and_a_size_can_be_fixed():
    point = cover()["point"]
    n, [cell] = point["values"]["n"], point["instances"][0]["cell"]
    assert n // 4 * 4 <= cell < n
    assert cover("--size", "n=1000000000")["answer"] == "yes"
    assert cover("--size", "n=1000000001")["point"]["instances"][0]["cell"] == [1000000000]
    assert tirproof("analyze", "-", "--size", "m=1", stdin=TILED).returncode == 2


@test
def the_text_names_the_wrong_declaration_and_its_point():
    finished = tirproof("analyze", "-", stdin=CASES["a binding leaves its domain"]["program"])
    assert finished.returncode == 1
    assert "wrong: v leaves its domain" in finished.stdout
    assert '"b" runs at i = 7 (v = 7)' in finished.stdout


@test
def a_module_gets_an_answer_for_each_function():
    barrier = '@T.prim_func\ndef other(A: T.Buffer((1,))):\n    T.tvm_storage_sync("shared")\n'
    reports = answers("analyze", "-", stdin=TILED + barrier)
    assert [(r["function"], r["verdict"]) for r in reports] == [
        ("main", "analysed"),
        ("other", "unsupported"),
    ]
    assert tirproof("analyze", "-", stdin=TILED + barrier).returncode == 3
    assert tirproof("analyze", "-", "--function", "main", stdin=TILED + barrier).returncode == 0
    assert tirproof("analyze", "-", "--function", "none", stdin=TILED).returncode == 2


@test
def queries_can_be_saved():
    assert tirproof("analyze", "-", "--dump-smt", "smt", stdin=TILED).returncode == 0
    assert any("(check-sat)" in path.read_text() for path in Path("smt").glob("*.smt2"))


@test
def the_time_limit_gives_unknown():
    [report] = answers("analyze", "-", "--timeout", "0.000001", stdin=TILED)
    assert report["verdict"] == "unknown"


@test
def calls_with_pointers_can_be_printed_but_have_no_meaning():
    Path("a.py").write_text(CASES["pointer masks"]["program"])
    Path("b.py").write_text(CASES["pointer masks"]["program"].replace('"f"', '"g"'))
    printed = tirproof("fmt", "a.py").stdout
    assert "T.tvm_access_ptr" in printed
    assert tirproof("fmt", "-", stdin=printed).stdout == printed
    for command in (["run", "a.py"], ["check", "a.py", "b.py"]):
        [report] = answers(*command)
        assert report["verdict"] == "unsupported"
        assert "has no" in report["message"]


done()

#!/usr/bin/env python3
"""Users' names stay text: in JSON, SMT-LIB, traces, generated tests and file names, and on a terminal."""

import ast
import json
import keyword
import os
import re
import shlex
import textwrap
from pathlib import Path

from samples import AWKWARD, DOUBLE, FAULTY, SHORT, files, function, record, row_sums
from tap import answers, done, test, tirproof

ALL = "".join(AWKWARD)


def is_calm(text):
    return not re.search("[\0-\t\v-\x1f\x7f-\x9f\u202e]", text)


def strings_of(code):
    return {node.value for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant)}


def calls_of(code):
    return {ast.unparse(node.func) for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)}


def paths_written(folder):
    """Nothing is outside the folder, and no name needs quoting."""
    paths = list(Path(folder).rglob("*"))
    assert os.listdir() == [folder]
    assert all(re.fullmatch(r"[\w%+][\w%.+-]*", path.name, re.ASCII) for path in paths)
    return paths


def odd(body):
    block = textwrap.indent(body, "    ")
    text = function(
        f"T.func_attr({{{ALL!r}: {ALL!r}}})\n"
        f"with T.sblock({ALL!r}):\n    T.sblock_attr({{{ALL!r}: {ALL!r}}})\n{block}",
        name="größe",
    )
    return text.replace("A", "輸入").replace(" i ", " assert_ ").replace("[i]", "[assert_]")


@test
def in_json_and_on_a_terminal():
    (answer,) = answers("analyze", *files(odd(DOUBLE)))
    assert answer["function"] == "größe" and ALL in [block["name"] for block in answer["blocks"]]
    for command in "analyze", "fmt":
        assert is_calm(tirproof(command, "0.py").stdout), command
    assert answers("analyze", "-", stdin=tirproof("fmt", "0.py").stdout)[0]["blocks"][0]["name"] == ALL


@test
def in_queries_and_paths():
    guarded = DOUBLE.replace("range(8):\n", "range(9):\n  if i * i < 64:\n").replace("i * i", "i  *  i ")
    text = "".join(record(odd(DOUBLE), odd(after), id=name) for name in AWKWARD for after in (guarded, SHORT))
    found = answers("audit", "-", "--dump-smt", "out", "--save-inputs", "out", stdin=text)
    assert [(one["id"], one["verdict"]) for one in found] == [
        (name, verdict) for name in AWKWARD for verdict in ("proved", "refuted")
    ]
    paths = paths_written("out")
    queries = [path.read_text() for path in paths if path.suffix == ".smt2"]
    assert queries and not any(re.search("assert_|größe|輸入|assert false", query) for query in queries)
    assert [path.name for path in paths].count("%E8%BC%B8%E5%85%A5.npy") == len(AWKWARD)
    assert is_calm(tirproof("audit", "-", stdin=text).stdout)


@test
def a_null_character_is_refused_and_cuts_no_name_short():
    for words, text in [
        (["fmt"], row_sums("B\0x")),
        (["fmt"], row_sums("B?x").replace("?", "\0")),
        (["apply", *files(row_sums())], 'sch.get_sblock("B\\0x")'),
        (["apply", "0.py"], json.dumps([[["GetSBlock", [], ["B\0x", "main"], ["b0"]]], []])),
        (["audit"], record(row_sums(), row_sums() + "\0x")),
        (["reduce"], json.dumps({"before": row_sums() + "\0x", "trace_py": ""})),
    ]:
        assert answers(*words, "-", stdin=text)[0]["verdict"] == "invalid", text


@test
def in_what_apply_prints():
    for name in AWKWARD:
        trace = f"b = sch.get_sblock({name!r})\ni, j = sch.get_loops(b)\nsch.cache_read(b, 0, 'global')\n"
        trace += "sch.rfactor(j, 0)\nsch.decompose_reduction(b, i)\n"
        (answer,) = answers("apply", *files(row_sums(name), trace))
        assert is_calm(answer["program"]) and f"{name}_init" in strings_of(answer["program"])
        assert answers("check", "0.py", "-", stdin=answer["program"])[0]["verdict"] == "proved"


@test
def in_what_reduce_prints_and_asks_of_an_adapter():
    for name, other in zip(AWKWARD, reversed(AWKWARD), strict=True):
        # With the second query, the reducer tries every block by name to find the one that is meant.
        for query in (
            f"b = sch.get_sblock({name!r})",
            f"c = sch.get_sblock({other!r})\nb, = sch.get_consumers(c)",
        ):
            trace = f"{query}\ni, j = sch.get_loops(b)\nsch.unroll(j)\n"
            text = json.dumps({"id": name, "before": row_sums(name, other), "trace_py": trace})
            words = "reduce", "-", "--against", f"tee requests | {FAULTY}"
            (reduced,) = answers(*words, stdin=text)
            assert reduced.get("id") == name and name in strings_of(reduced["before"]), reduced
            for line in Path("requests").read_text().splitlines():
                code = "".join(json.loads(line)["steps"])
                assert all(call.startswith("sch.") for call in calls_of(code)), code
                assert {one for one in strings_of(code) if isinstance(one, str)} <= {name, other}, code
        assert is_calm(tirproof(*words, stdin=text).stdout), name


@test
def in_a_campaign_and_its_tests():
    for name in "tvm", "../'\"\\\n\x1b[2J%s":
        adapter = f"FAULTY_NAME={shlex.quote(name)} FAULTY_REASON={shlex.quote(ALL)} {FAULTY}"
        words = "fuzz", "--against", adapter, "--count", 1, "--only", "split", "--out", f"out/{len(name)}"
        (finding,) = answers(*words)
        assert (finding["against"], finding["detail"]) == (name, ALL)
        assert is_calm(tirproof(*words).stdout)
    (path,) = (path for path in paths_written("out") if path.suffix == ".py")
    assert f"{finding['signature']}: {ALL}\n" in strings_of(path.read_text()) and is_calm(path.read_text())


@test
def in_the_tests_of_merged_findings():
    findings = [
        {"signature": name, "detail": name, "before": row_sums(name), "intrinsics": {name: name}, "tvm": name}
        | {"trace_py": f"def apply_trace(sch) -> None:\n  sch.get_sblock({name!r})\n"}
        for name in AWKWARD
    ]
    Path("out").mkdir()
    Path("out/journal-1-of-1.jsonl").write_text(
        "".join(
            json.dumps({"key": one["signature"], "program": 0, "finding": one}) + "\n" for one in findings
        )
    )
    assert is_calm(tirproof("fuzz", "--merge", "out", "--out", "out").stdout)
    tests = [path for path in paths_written("out") if path.suffix == ".py"]
    assert all(path.stem.isidentifier() and not keyword.iskeyword(path.stem) for path in tests)
    for name in AWKWARD:
        (text,) = (path.read_text() for path in tests if f"{name}: {name}\n" in strings_of(path.read_text()))
        assert {name, row_sums(name)} <= strings_of(text) and is_calm(text), text


done()

#!/usr/bin/env python3
"""Files as people save them give the verdict of the clean file."""

import json
import os
import re
import textwrap
from pathlib import Path

from samples import function
from tap import ROOT, answers, done, equal, ok, test

DENSE, FUSED, TRACE = (ROOT / "examples" / f"{name}.py" for name in ("dense", "dense-fused", "dense-trace"))
JSON_TRACE = json.dumps(
    [
        [
            ["GetSBlock", [], ["M", "main"], ["b0"]],
            ["GetLoops", ["b0"], [], ["l1", "l2", "l3"]],
            ["Parallel", ["l1"], [], []],
        ],
        [],
    ],
    indent=4,
)

ANY_TEXT = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "a byte-order mark": lambda text: "\ufeff" + text,
    "tabs": lambda text: text.replace("    ", "\t"),
    "indentation": lambda text: textwrap.indent(text, " " * 8),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "wrapped lines": lambda text: text.replace("[", "[\n  ").replace('", ', '",\n '),
}
PYTHON = ANY_TEXT | {
    "single quotes": lambda text: text.replace('"', "'"),
    "comments": lambda text: text.replace("\n", "  # 注释, коммент, تعليق\n"),
    "docstrings": lambda text: '"""模块"""\n' + re.sub(r"(def .*:\n)( +)", r'\1\2"""Größe"""\n\2', text),
    "imports": lambda text: "import tvm\nfrom tvm.script import tirx as T\n" + text,
}
PROGRAMS = PYTHON | {
    "a main guard": lambda text: text + '\nif __name__ == "__main__":\n    main.show()\n',
    "constants": lambda text: "M = N = 4\n" + text.replace(" 4)", " M)").replace("(4,", "(N,"),
    "another alias": lambda text: "from tvm.script import tirx as X\n" + re.sub(r"\bT\.", "X.", text),
    "no regions": lambda text: re.sub(r" *T\.(reads|writes).*\n", "", text),
    "the old buffers": lambda text: re.sub(r'T\.Buffer\((.*?")\)', r"T.Buffer[\1]", text),
}


def outcome(words, text):
    (answer,) = answers(*words, "-", stdin=text)
    return {key: answer.get(key) for key in ("verdict", "fault", "difference", "program")}


for words, clean, changes, verdict in [
    (["check", DENSE], FUSED.read_text(), PROGRAMS, "refuted"),
    (["check", DENSE], answers("apply", DENSE, TRACE)[0]["program"], PROGRAMS, "proved"),
    (["apply", DENSE], TRACE.read_text().replace("\n  ", "\n    "), PYTHON, "applied"),
    (["apply", DENSE], JSON_TRACE, ANY_TEXT, "applied"),
]:
    expected = outcome(words, clean)
    equal(expected["verdict"], verdict, f"the clean file is {verdict}")
    for name, change in changes.items():
        found = outcome(words, change(clean))
        ok(change(clean) != clean and found == expected, f"{verdict} with {name}", str(found))


LINES = {name: ANY_TEXT[name] for name in ("CRLF", "a byte-order mark", "indentation", "blank lines")}
RECORDS = (ROOT / "examples" / "clamp-every-step.jsonl").read_text() * 2
for command in "audit", "reduce":
    expected = [answer["verdict"] for answer in answers(command, "-", stdin=RECORDS)]
    for name, change in LINES.items():
        found = [answer["verdict"] for answer in answers(command, "-", stdin=change(RECORDS))]
        ok(found == expected and len(found) == 2 and "invalid" not in found, f"{command} with {name}")


@test
def records_that_are_not_json_lines_are_called_that():
    for text in json.dumps(json.loads(RECORDS.split("\n")[0]), indent=1), "[{}]", DENSE.read_text():
        assert "must be JSON Lines" in answers("audit", "-", stdin=text)[0]["message"]


@test
def records_in_utf_16_are_called_that():
    Path("wide.jsonl").write_text(RECORDS, encoding="utf-16")
    assert "not UTF-16" in answers("audit", "wide.jsonl")[0]["message"]


@test
def typographic_characters_are_named():
    for plain, typographic in zip(' "(,', "\xa0\u201c\uff08\uff0c", strict=True):
        [answer] = answers("fmt", "-", stdin=DENSE.read_text().replace(plain, typographic))
        assert f"U+{ord(typographic):04X} is a typographic" in answer["message"], answer


@test
def a_comment_need_not_be_unicode():
    Path("gbk.py").write_bytes("# 注释\n".encode("gbk") + FUSED.read_bytes())
    assert answers("check", DENSE, "gbk.py")[0]["fault"] == "differs"


@test
def python_is_refused_and_never_executed():
    code = '__import__("os").mkdir("executed")'
    for words, text, advice in [
        (["fmt"], function(f"B[0] = {code}"), "func.script()"),
        (["fmt"], f"N = {code}\n" + function("B[0] = A[N]"), "func.script()"),
        (["apply", DENSE], f"sch.unroll(loop={code})", "print(sch.trace)"),
    ]:
        (answer,) = answers(*words, "-", stdin=text)
        assert answer["verdict"] == "invalid" and advice in answer["message"], answer
    assert os.listdir() == []


done()

#!/usr/bin/env python3
"""The planner's lessons teach each program's parameters, and the kernel refuses them a small edit away."""

import json
import subprocess
import textwrap
import tomllib
from pathlib import Path

from tap import TIRPROOF, done, ok

HEAD = """@T.prim_func
def main(A: T.Buffer((8, 12), "float32"), C: T.Buffer((8,), "float32")):
    B = T.sblock_alloc_buffer((8,))
    P = T.sblock_alloc_buffer((10,))
"""


def outcome(body):
    record = json.dumps({"id": "case", "before": HEAD + textwrap.indent(body, "    ")})
    tool = TIRPROOF.parent / "tests" / "tools" / "lessons"
    finished = subprocess.run([tool], input=record + "\n", capture_output=True, text=True, check=True)
    return finished.stdout.strip().split("\t")[-1]


for case in tomllib.loads((Path(__file__).parent / "lessons" / "programs.toml").read_text())["case"]:
    found = outcome(case["body"])
    ok(found == "taught", case["about"], found)
    for old, new in case["refused"]:
        found = outcome(case["body"].replace(old, new))
        ok(found not in ("taught", "unsupported", ""), f"{case['about']}: not with {new!r}", found)
done()

#!/usr/bin/env python3
"""Kernels as people write them by hand: each is checked against what TVM prints after splitting a loop."""

import sys
import tempfile
from pathlib import Path

import tvm
from tvm.script import tirx

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from script_cases import sections
from tap import answers, done, ok

for title, text in sections("kernels.txt").items():
    name, expected = title.split(" => ")
    schedule = tvm.s_tir.Schedule(tvm.script.from_source(text, {"T": tirx}))
    schedule.split(schedule.get_loops("main")[0], [None, 3])
    with tempfile.NamedTemporaryFile("w") as before:
        print(text, file=before, flush=True)
        (answer,) = answers("check", before.name, "-", stdin=schedule.mod["main"].script())
    ok(answer["verdict"] == expected, name, str(answer))
done()

#!/usr/bin/env python3
"""The verdicts on the labelled records and the printed module in ../shared/cases."""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from labels import MISLABELLED, UNCONFIRMABLE

from tap import CASES, TIRPROOF, answers, done, equal, note, ok

for name in "faults", "dlight", "tuner", "llm", "walk", "older", "large":
    decided = [] if name == "large" else ["--decided"]
    command = [sys.executable, CASES / "cases", "score", TIRPROOF, *decided, CASES / f"{name}.jsonl"]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    note(finished.stdout)
    *mistakes, tally = finished.stdout.splitlines() or [finished.stderr]
    expected = [f"  false alarm: {record}" for record in MISLABELLED.get(name, [])]
    expected += [f"  undecided: {record}" for record in UNCONFIRMABLE.get(name, [])]
    ok(tally.startswith(name) and mistakes == expected, f"{name} agrees with its labels", finished.stdout)

found = [
    (one.get("fault", one["verdict"]), one.get("all_sizes"))
    for one in answers("audit", CASES / "tensorcore.jsonl")
]
fixed, symbolic = ("proved", False), ("proved", True)
equal(found, [fixed, fixed, symbolic, fixed, symbolic, ("annotation", None)], "tensorcore is decided")

kernels = answers("check", CASES / "module-before.py", CASES / "module-after.py")
equal(len(kernels), 40, "each kernel of the module has a verdict")
alarms = [one for one in kernels if one["verdict"] in ("refuted", "invalid")]
equal(alarms, [], "no kernel of the module raises a false alarm")
done()

#!/usr/bin/env python3
"""How many of the right programs in the records the planner's lessons teach in full."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tap import CASES, TIRPROOF, done, note, ok

LEAST_TAUGHT = {"dlight": 0.99, "tuner": 0.99, "large": 0.99, "llm": 0.98, "older": 0.9, "walk": 0.9}

for name, least in LEAST_TAUGHT.items():
    with (CASES / f"{name}.jsonl").open() as records:
        tool = TIRPROOF.parent / "tests" / "tools" / "lessons"
        lines = subprocess.run([tool], stdin=records, capture_output=True, text=True, check=True).stdout
    outcomes = Counter(line.split("\t")[-1] for line in lines.splitlines())
    taught, total = outcomes.pop("taught", 0), lines.count("\n")
    ok(taught >= least * total > 0, f"{name}: {taught} of {total} programs are taught")
    for reason, count in outcomes.most_common():
        note(f"{count}: {reason}")
done()

#!/usr/bin/env python3
"""How much of ../shared/cases the prover decides alone."""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tap import CASES, answers, done, equal, note, ok

LEAST_PROVED = {
    "dlight": 0.95,
    "tuner": 0.95,
    "llm": 0.95,
    "walk": 0.95,
    "older": 0.95,
    "large": 0.90,
    "faults": 0.95,
}

for name, least in LEAST_PROVED.items():
    path = CASES / f"{name}.jsonl"
    records = [json.loads(line) for line in path.read_text().splitlines()]
    pairs = list(zip(records, answers("audit", path, "--method", "proof"), strict=True))
    right = [(record, answer) for record, answer in pairs if record.get("verdict") == "same"]
    wrong = [answer for record, answer in pairs if record.get("verdict", "same") != "same"]
    proved = [(record, answer) for record, answer in right if answer["verdict"] == "proved"]
    note(f"{name}: {len(proved)} of {len(right)} right records proved")
    ok(len(proved) >= least * len(right), f"enough of {name} is proved")
    passed = [answer["id"] for answer in wrong if answer["verdict"] == "proved"]
    equal(passed, [], f"no wrong record of {name} is proved")
    if name == "large":
        symbolic = [answer["all_sizes"] for record, answer in proved if "TypeVar" in record["before"]]
        ok(symbolic and all(symbolic), "the symbolic ones are proved for all sizes")
    if name in ("large", "faults"):
        missed = [answer["id"] for answer in wrong if answer["verdict"] != "refuted"]
        equal(missed, [], f"each wrong record of {name} is refuted")
done()

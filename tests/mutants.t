#!/usr/bin/env python3
"""Neither the prover nor the kernel proves a mutant that a run refutes."""

import json
import subprocess
import tempfile
from pathlib import Path

from prover_cases import SCHEDULES, cases, program
from tap import TIRPROOF, done, equal, note, ok

KINDS = ("guard", "extent", "index", "operator", "init", "order", "placement")


def campaign(engine, name, records, count):
    command = [TIRPROOF.parent / "tests" / "tools" / "mutants", engine, "1", str(count), records]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    tally = json.loads(finished.stdout)
    name = f"{name}, for the {engine}"
    note(f"{name}: {tally}")
    ok(tally["false_proofs"] == 0 and finished.returncode == 0, f"no false proof of {name}", finished.stderr)
    equal([kind for kind in KINDS if not tally.get(kind)], [], f"every kind of change is made to {name}")
    ok(0 < tally["proved_and_tested"] < count * 2 // 3, f"some mutants of {name} are right, and many are not")


campaign("prover", "recorded schedules", SCHEDULES, 2000)
campaign("kernel", "recorded schedules", SCHEDULES, 500)
with tempfile.TemporaryDirectory() as folder:
    # A run can judge a pair only if it can choose the sizes.
    pairs = [
        {"before": program(case, "before"), "steps": [{"after": program(case, "after")}]}
        for case in cases().values()
        if case["expect"] in ("identical", "exact")
        and "(n" in case["parameters"]
        and "4096" not in case["parameters"]
    ]
    path = Path(folder, "pairs.jsonl")
    path.write_text("".join(json.dumps(pair) + "\n" for pair in pairs))
    campaign("prover", "written pairs", path, 400)
    campaign("kernel", "written pairs", path, 200)
done()

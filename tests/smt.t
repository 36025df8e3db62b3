#!/usr/bin/env python3
"""CVC4 rechecks a sample of the queries that --dump-smt writes."""

import random
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from prover_cases import SCHEDULES, cases, write_pair
from tap import done, equal, note, ok, tirproof

SAMPLE = 400
LEAST_CONFIRMED = 130  # of each kind
RESOURCES = 20000

with tempfile.TemporaryDirectory() as folder:
    queries = Path(folder, "queries")
    tirproof("audit", SCHEDULES, "--method", "proof", "--dump-smt", queries / "schedules")
    for name, case in cases().items():
        pair = write_pair(case, Path(folder))
        tirproof("check", *pair, "--method", "proof", "--dump-smt", queries / name, *case.get("options", []))

    files = sorted(queries.rglob("*.smt2"))
    ok(len(files) >= SAMPLE, "queries are written", str(len(files)))
    asked, agreed, contradicted = Counter(), Counter(), []
    for path in random.Random(1).sample(files, SAMPLE):
        stated = re.search(r":status (\w+)", path.read_text())[1]
        asked[stated] += 1
        command = ["cvc4", "--lang=smt2", f"--rlimit={RESOURCES}", path]
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
        found = finished.stdout.strip()
        if found == stated:
            agreed[stated] += 1
        elif "unknown" not in (found, stated):
            contradicted.append(f"{stated}, but {found} {finished.stderr}\n{path.read_text()}")

note(f"agreed: {dict(agreed)}, of {dict(asked)}")
equal(contradicted, [], "CVC4 reads each query and contradicts no answer")
for kind in "unsat", "sat":
    ok(agreed[kind] >= max(LEAST_CONFIRMED, 0.9 * asked[kind]), f"it confirms nearly all {kind} answers")
done()

#!/usr/bin/env python3
"""How much of the recorded traces the kernel proves, and that it proves no wrong step of TVM's."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tap import CASES, TIRPROOF, answers, done, note, ok

LEAST_SOUND = {"dlight": 0.95, "tuner": 0.95, "walk": 0.95, "large": 0.95}
WITH_WRONG_STEPS = ["faults", "walk", "older", "tuner"]


def right_records(name, options):
    records = [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text().splitlines()]
    right = [one for one in records if one.get("verdict") == "same" and one.get("trace") and one["steps"]]
    return [one for one in right if re.search(options.pattern, one["id"])][:: options.every]


def applied(record, *options):
    with tempfile.NamedTemporaryFile("w") as before:
        before.write(record["before"])
        before.flush()
        return answers("apply", before.name, "-", *options, stdin=json.dumps(record["trace"]))[0]


def measure(name, options, proved, validated):
    records, sound = right_records(name, options), 0
    for record in records:
        answer = applied(record, "--sound", "--timeout", 20)
        sound += answer["verdict"] == "applied"
        if answer.get("rule", "").endswith(".sound"):
            answer = applied(record, "--timeout", 20)
        kinds = [instruction[0] for instruction in record["trace"][0]]
        proved.update(kinds[at] for at in answer.get("proved_steps", []))
        validated.update(kinds[at] for at in answer.get("validated_steps", []))
        left = [f"{at} {kinds[at]}" for at in answer.get("validated_steps", [])]
        if options.verbose and (left or answer["verdict"] != "applied"):
            note(f"{record['id']}: {', '.join(left) or answer.get('rule') or answer['message']}")
    if records:
        ok(
            sound >= LEAST_SOUND[name] * len(records),
            f"{name}: {sound} of {len(records)} replay with --sound",
        )


def try_wrong_steps():
    paths = [CASES / f"{name}.jsonl" for name in WITH_WRONG_STEPS]
    command = [TIRPROOF.parent / "tests" / "tools" / "mutants", "kernel", "0", "0", *paths]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    tally = json.loads(finished.stdout)
    note(f"steps of wrong records: {tally}")
    ok(
        finished.returncode == 0 and 0 < tally["proved_and_tested"] < tally["mutants"],
        "the kernel proves no step of TVM's that a run refutes",
        finished.stderr,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the records whose id matches")
    parser.add_argument("--every", type=int, default=1, help="only every Nth of those")
    parser.add_argument("--verbose", action="store_true", help="list the steps that are only validated")
    options = parser.parse_args()
    proved, validated = Counter(), Counter()
    for name in LEAST_SOUND:
        measure(name, options, proved, validated)
    for kind, count in sorted((proved + validated).items()):
        note(f"{kind}: {proved[kind]} of {count} steps proved")
    if not options.pattern and options.every == 1:
        try_wrong_steps()
    done()


main()

#!/usr/bin/env python3
"""The legality audit: each side condition is switched off, and must be missed within a minute."""

import contextlib
import json
import resource
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from conditions import CONDITIONS, boundary_refusals, conditions_of
from tap import answers, done, equal, note, ok

SECONDS = 60  # of processor time
PROGRAMS = 40  # between looks at a campaign
# Best first. A condition that is only ever `masked`, or a `wrong-refusal`, is needless.
OUTCOMES = ["needed", "breaks", "senseless"]
# Reading a let makes a new variable, so no text breaks it; tests/unit/conditions.c does.
UNREACHABLE = {"combiners.let_variables"}
SEED = sys.argv[1] if len(sys.argv) > 1 else 0

records = {}
caught = {}  # from a condition to the seconds that its campaign had taken


def processor_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def outcome(condition):
    kinds = {
        record["kind"]
        for signature, record in records.items()
        if condition in conditions_of(signature.partition(".")[2])
    }
    return next((kind for kind in OUTCOMES if kind in kinds), None)


def campaign(name, wanted, *options):
    start, count = processor_seconds(), 0
    while not count or (wanted - set(caught) and processor_seconds() - start < SECONDS):
        count += PROGRAMS
        found = answers("fuzz", "--force", "--seed", SEED, "--count", count, "--out", name, *options)
        records.update((record["signature"], record) for record in found)
        caught.update((c, processor_seconds() - start) for c in CONDITIONS - set(caught) if outcome(c))


def aim_at(condition):
    refusals = [refusal for refusal in boundary_refusals() if condition in conditions_of(refusal)]
    return (refusals or [condition])[0].split(".")[0].replace("get_sblock", "compute_inline")


with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    campaign("all", set())
    for condition in sorted(CONDITIONS - UNREACHABLE):
        if condition not in caught and not Path(aim := aim_at(condition)).exists():
            campaign(aim, {c for c in CONDITIONS - UNREACHABLE if aim_at(c) == aim}, "--only", aim)
        ok(
            condition in caught,
            f"{condition}: {outcome(condition)} in {caught.get(condition, SECONDS):.0f} s",
        )
    forced = answers("fuzz", "--force", "--kernel", "--seed", 1, "--count", 30, "--out", "kernel")
    kinds = {record["kind"] for record in forced}
    ok(
        "needed" in kinds and "disagreement" not in kinds,
        "the kernel proves no forced step that a run refutes",
    )

note(f"{dict(Counter(map(outcome, CONDITIONS)))}; the slowest took {max(caught.values()):.0f} s")
equal([s for s, r in records.items() if r["kind"] in ("crash", "wrong-code", "disagreement")], [], "no fault")
ok(
    {"needed.parallel.race", "needed.merge.undefined"} <= set(records),
    "the checker's conditions are missed too",
)
for kind, verdict in ("needed", "refuted"), ("wrong-refusal", "proved"):
    stdin = "".join(json.dumps(record) + "\n" for record in records.values() if record["kind"] == kind)
    verdicts = answers("audit", "-", "--unfinished", stdin=stdin)
    doubted = [answer["id"] for answer in verdicts if answer["verdict"] != verdict]
    ok(verdicts and not doubted, f"audit confirms each {kind}", str(doubted))
done()

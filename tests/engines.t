#!/usr/bin/env python3
"""No run refutes what the prover proves, on tiny programs that break the rules in every way.

SEED and ROUNDS in the environment ask for other programs, or more."""

import json
import os
import random
from collections import Counter

from awkward_programs import SCOPES, cached, program, rearranged, reduction, text, updates
from tap import answers, done, note, ok

SEED, ROUNDS = int(os.environ.get("SEED", "1")), int(os.environ.get("ROUNDS", "400"))


def placed(rng):
    body = program(rng)
    return text(body), text(body, rng.choices(SCOPES, k=2))


def reduced_across_threads(rng):
    body = reduction(rng)
    return text(body), text(body, SCOPES)


def changed(rng):
    body = program(rng)
    return text(body), text(rearranged(rng, body))


def changed_in_place(rng):
    body, scopes = program(rng), rng.choices(SCOPES, k=2)
    return text(body, scopes), text(rearranged(rng, body), scopes)


def read_from_a_cache(rng):
    body = updates(rng)
    return text(body), text(cached(rng, body))


for make in placed, reduced_across_threads, changed, changed_in_place, read_from_a_cache:
    rng = random.Random(SEED)
    pairs = [pair for _ in range(ROUNDS) if len(set(pair := make(rng))) == 2]
    records = "".join(json.dumps({"before": old, "steps": [{"after": new}]}) + "\n" for old, new in pairs)
    proofs, runs = (answers("audit", "-", "--method", method, stdin=records) for method in ("proof", "run"))
    judged = list(zip(pairs, proofs, runs, strict=True))
    counts = Counter((proof["verdict"], run["verdict"]) for _, proof, run in judged)
    note(str(counts))
    wrong = [
        f"{run['message']}\n{old}{new}"
        for (old, new), proof, run in judged
        if (proof["verdict"], run["verdict"]) == ("proved", "refuted")
    ]
    name = make.__name__.replace("_", " ")
    ok(not wrong, f"{name}: the engines agree", "\n".join(sorted(wrong, key=len)[:3]))
    ok(
        min(counts["proved", "tested"], counts["refuted", "refuted"]) > ROUNDS / 50,
        f"{name}: many pairs are proved, and many refuted",
    )
done()

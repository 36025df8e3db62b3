"""Puts seeded pairs of programs to the prover and to runs, which must agree.

SEED and ROUNDS in the environment ask for other programs, or more."""

import json
import os
import random
import re
from collections import Counter

from tap import answers, note, ok


def contradicts(run, proof):
    """A proof holds of an original that faults only by assuming that it does not."""
    excused = re.search("undefined|by zero", " ".join(proof.get("assumptions", [])))
    return run["verdict"] == "refuted" or (run["verdict"] == "invalid" and not excused)


def engines_agree(make, rounds, *options):
    rng, rounds = random.Random(int(os.environ.get("SEED", "1"))), int(os.environ.get("ROUNDS", rounds))
    pairs = [pair for _ in range(rounds) if len(set(pair := make(rng))) == 2]
    records = "".join(json.dumps({"before": old, "steps": [{"after": new}]}) + "\n" for old, new in pairs)
    proofs, runs = (
        answers("audit", "-", "--method", method, *options, stdin=records) for method in ("proof", "run")
    )
    judged = list(zip(pairs, proofs, runs, strict=True))
    counts = Counter((proof["verdict"], run["verdict"]) for _, proof, run in judged)
    note(str(counts))
    wrong = [
        f"{run['message']}\n{old}{new}"
        for (old, new), proof, run in judged
        if proof["verdict"] == "proved" and contradicts(run, proof)
    ]
    name = make.__name__.replace("_", " ")
    ok(not wrong, f"{name}: the engines agree", "\n".join(sorted(wrong, key=len)[:3]))
    ok(
        min(counts["proved", "tested"], counts["refuted", "refuted"]) > rounds / 50,
        f"{name}: many pairs are proved, and many refuted",
    )

#!/usr/bin/env python3
"""The cases under prover/, whose README gives their format."""

import tempfile
from pathlib import Path

from prover_cases import cases, write_pair
from tap import answers, done, ok


def meets(answer, case):
    if case["expect"] == "unproved":
        return answer["verdict"] in ("refuted", "unknown")
    if case["expect"] == "unknown":
        return answer["verdict"] == "unknown"
    if case["expect"] == "invalid":
        return answer["verdict"] == "invalid" and case["says"] in answer["message"]
    if case["expect"] not in ("identical", "exact"):
        return (answer["verdict"], answer.get("fault")) == ("refuted", case["expect"])
    assumed = "assumes" not in case or any(case["assumes"] in text for text in answer.get("assumptions", []))
    found = (answer["verdict"], answer.get("numerics"), answer.get("unchecked_annotations"))
    return found == ("proved", case["expect"], case.get("unchecked")) and assumed


with tempfile.TemporaryDirectory() as folder:
    for name, case in cases().items():
        pair = write_pair(case, Path(folder))
        [answer] = answers("check", *pair, "--method", "proof", *case.get("options", []))
        ok(meets(answer, case), name, f"expected {case['expect']}, found {answer}")
done()

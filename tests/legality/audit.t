#!/usr/bin/env python3
"""The legality audit, in a build whose side conditions can be switched off."""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tap import answers, done, note, test


def audited(*arguments):
    return {record["signature"]: record for record in answers("fuzz", "--force", "--timeout", 10, *arguments)}


@test
def a_named_condition_and_one_of_the_checkers_are_missed_at_once():
    assert "needed.split.covers" in audited("--only", "split", "--count", 10, "--out", "split")
    assert "needed.parallel.race" in audited("--only", "parallel", "--count", 15, "--out", "parallel")


@test
def check_confirms_both_sides():
    found = audited("--count", 30)
    note("\n".join(found))
    for kind, verdict, least in ("needed", "refuted", 15), ("wrong-refusal", "proved", 1):
        # A forced step that crashes leaves no program.
        records = [r for r in found.values() if r["kind"] == kind and r.get("forced")]
        verdicts = answers("audit", "-", "--unfinished", stdin="".join(json.dumps(r) + "\n" for r in records))
        assert len(records) >= least
        assert [v["id"] for v in verdicts if v["verdict"] != verdict] == []


@test
def the_kernel_proves_no_forced_step_that_a_run_refutes():
    found = audited("--kernel", "--seed", 1, "--count", 30)
    assert any(record["kind"] == "needed" for record in found.values())
    assert [signature for signature, record in found.items() if record["kind"] == "disagreement"] == []


done()

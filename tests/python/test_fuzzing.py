import json
import subprocess
import sys
from pathlib import Path

import pytest
import tirproof
from programs import dense, right
from tvm import s_tir

REFUSER = """echo '{"protocol": 1, "name": "no"}'; while read -r _; do echo '{"status": "invalid"}'; done"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_our_own_primitives_give_no_finding():
    assert tirproof.fuzz(count=2, cross_check=True) == []
    assert Path("findings/findings.jsonl").exists()


def test_findings_are_records_that_audit_and_merge():
    found = tirproof.fuzz(against="tvm", only="reindex", count=3, jobs=1, out=Path("-a folder"))
    wrong = [finding for finding in found if finding["kind"] == "wrong-code"]
    assert wrong and len(tirproof.audit(wrong).refuted) == len(wrong)
    assert tirproof.fuzz(merge=Path("-a folder")) == found


def test_a_campaign_that_checks_nothing_does_not_pass():
    with pytest.raises(tirproof.NoResultError, match="no step was accepted"):
        tirproof.fuzz(against=REFUSER, count=1, out="refused")
    with pytest.raises(tirproof.NoResultError, match="cannot start the adapter"):
        tirproof.fuzz(against="true", count=1)


def test_a_schedule_is_reduced_to_its_fault():
    sch = s_tir.Schedule(dense())
    sch.annotate(sch.get_sblock("y"), "note", 1)
    sch.fuse_reduction_epilogue("product", "y")
    record = tirproof.record(dense(), sch, id="mine")
    reduced = tirproof.reduce(record, against="tvm")
    assert reduced["id"] == "mine" and len(reduced["steps"]) == 1
    assert len(reduced["before"]) < len(record["before"]) and tirproof.audit(reduced).refuted
    with pytest.raises(tirproof.NoResultError, match="shows no fault"):
        tirproof.reduce(tirproof.record(dense(), right()))


def test_wrong_arguments_raise():
    with pytest.raises(ValueError, match="count wants an integer from 1"):
        tirproof.fuzz(count=0)
    with pytest.raises(TypeError, match="unexpected option 'count'"):
        tirproof.reduce({}, count=1)
    with pytest.raises(TypeError, match="must be a mapping"):
        tirproof.reduce("records.jsonl")


def test_the_module_is_also_the_command():
    words = [sys.executable, "-m", "tirproof", "audit", "-", "--json"]
    line = json.dumps(tirproof.record(dense(), right()))
    assert json.loads(subprocess.check_output(words, input=line, text=True))["verdict"] == "proved"

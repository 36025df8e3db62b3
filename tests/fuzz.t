#!/usr/bin/env python3
"""`fuzz` and `reduce`, on our own primitives and on an adapter with planted faults."""

import json
import shlex
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

from samples import FAULTY, function, row_sums
from tap import ROOT, TIRPROOF, answers, done, equal, test, tirproof

CAMPAIGN = ["fuzz", "--against", FAULTY, "--only", "unroll", "--seed", "3"]


def records(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def outcome(*arguments, out):
    finished = tirproof(*arguments, "--out", out)
    assert finished.returncode == 1, finished.stderr
    return finished.stdout, Path(out, "findings.jsonl").read_text()


def work(folder):
    """What each program came to."""
    lines = [line for journal in Path(folder).glob("journal-*") for line in records(journal)]
    return sorted((line["program"], line["steps"], line["accepted"]) for line in lines if "steps" in line)


@test
def our_primitives_have_no_fault():
    finished = tirproof("fuzz", "--count", 164, "--seed", 1)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert records("findings/findings.jsonl") == []
    accepted = Counter()
    for line in records("findings/journal-1-of-1.jsonl"):
        accepted.update(line.get("accepted_of", {}))
    assert len(accepted) == 41 and min(accepted.values()) >= 5, accepted


@test
def nor_has_apply_when_it_checks_every_step():
    finished = tirproof("fuzz", "--count", 5, "--seed", 2, "--cross-check")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert "never accepted: " in finished.stdout


@test
def the_kernel_proves_no_step_that_a_run_refutes():
    finished = tirproof("fuzz", "--kernel", "--count", 15, "--seed", 2)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert sum(steps - accepted for _, steps, accepted in work("findings")) > 200


@test
def wrong_code_is_found_and_reduced():
    found = answers(*CAMPAIGN, "--count", 12)
    assert found and found == records("findings/findings.jsonl")
    for record, verdict in zip(found, answers("audit", "findings/findings.jsonl"), strict=True):
        assert record["kind"] == "wrong-code" and record["signature"].startswith("unroll.")
        assert (verdict["verdict"], verdict["culprit"]) == ("refuted", record["culprit"])
    assert min(record["before"].count('with T.sblock("') for record in found) <= 2
    assert all(len(record["steps"]) == 1 for record in found)


@test
def crashes_are_findings_and_the_campaign_goes_on():
    found = {record["signature"] for record in answers("fuzz", "--against", FAULTY, "--count", 3)}
    assert {"crash.vectorize.exit", "crash.parallel.an-answer-without-status"} <= found, found
    assert len(work("findings")) == 3


@test
def compiled_code_is_compared_on_request():
    found = answers(*CAMPAIGN, "--count", 12, "--compiled")
    assert "miscompiled.unscheduled.differs" in [record["signature"] for record in found]


@test
def a_wrong_refusal_is_named_without_its_particulars():
    found = answers("fuzz", "--against", FAULTY, "--count", 4, "--only", "split")
    assert [record["signature"] for record in found] == ["wrong-refusal.split.loop-is-not-to-my-taste-at"]
    assert answers("audit", "findings/findings.jsonl")[0]["verdict"] == "proved"


@test
def a_refused_query_is_not_blamed_on_the_instruction_after_it():
    found = answers("fuzz", "--against", f"{FAULTY} loses-loops", "--count", 4, "--only", "split")
    assert [record["signature"] for record in found] == ["wrong-refusal.get_loops.no-loops"]


@test
def the_root_block_is_given_as_a_variable_and_not_by_name():
    found = answers("fuzz", "--against", f"{FAULTY} spares-root", "--count", 30, "--only", "annotate")
    (spared,) = (record for record in found if record["detail"] == "Not the root")
    assert 'b0 = sch.get_sblock(name="root")\n  sch.annotate(block_or_loop=b0,' in spared["trace_py"]


@test
def workers_shards_and_restarts_change_nothing():
    whole = outcome(*CAMPAIGN, "--count", 8, "--jobs", 1, out="whole")
    assert outcome(*CAMPAIGN, "--count", 8, "--jobs", 3, out="workers") == whole

    shard = shlex.join([str(TIRPROOF), *CAMPAIGN, "--count", "8", "--jobs", "1", "--out", "shards"])
    subprocess.run(
        ["parallel", "--will-cite", f"{shard} --shard {{}}/3", ":::", "1", "2", "3"], capture_output=True
    )
    assert outcome("fuzz", "--merge", "shards", out="merged") == whole
    assert work("shards") == work("whole")

    journal = Path("killed/journal-1-of-1.jsonl")
    command = [TIRPROOF, *CAMPAIGN, "--count", "8", "--jobs", "1", "--out", "killed"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as campaign:
        while campaign.poll() is None and not (journal.exists() and '"finding"' in journal.read_text()):
            time.sleep(0.01)
        campaign.send_signal(signal.SIGKILL)
    assert outcome(*CAMPAIGN, "--count", 8, out="killed") == whole

    journal.write_bytes(journal.read_bytes()[:-20])
    assert outcome(*CAMPAIGN, "--count", 8, out="killed") == whole
    assert work("killed") == work("whole")


@test
def another_seed_needs_another_folder():
    tirproof("fuzz", "--count", 1)
    tirproof("fuzz", "--count", 1, "--seed", 1, "--out", "other")
    for arguments in ["--count", 1, "--seed", 1], ["--merge", "findings", "--merge", "other"]:
        finished = tirproof("fuzz", *arguments)
        assert finished.returncode == 2 and "other settings" in finished.stderr


@test
def a_campaign_that_could_not_start_leaves_the_folder_free():
    finished = tirproof("fuzz", "--against", "true")
    assert finished.returncode == 2 and Path("findings/journal-1-of-1.jsonl").exists()
    assert tirproof("fuzz", "--count", 1).stdout.startswith("1 program, ")


ROW_SUMS = row_sums()


def schedule(call):
    trace = f'b0 = sch.get_sblock(name="B", func_name="main")\nl1, l2 = sch.get_loops(block=b0)\n{call}\n'
    return json.dumps({"id": "mine", "before": ROW_SUMS, "trace_py": trace}) + "\n"


@test
def a_record_from_elsewhere_is_reduced():
    found = answers("reduce", "-", "--against", FAULTY, stdin=schedule("sch.unroll(loop=l2)"))
    (reduced,) = found
    assert reduced["id"] == "mine" and '"C"' not in reduced["before"] and "range(2)" in reduced["before"]
    assert answers("audit", "-", stdin=json.dumps(reduced))[0]["verdict"] == "refuted"


@test
def the_sizes_of_a_record_count():
    before = function(
        """n = T.int32()
A = T.match_buffer(a, (n,))
B[1] = A[0]
for i in range(T.Select(n % 1000 * 2 == 642, 2, 0)):
    with T.sblock("B"):
        vi = T.axis.reduce(2, i)
        with T.init():
            B[0] = T.float32(0)
        B[0] = B[0] + A[vi]""",
        "a: T.handle, B: T.Buffer((2,))",
    )
    record = {"before": before, "trace_py": 'b = sch.get_sblock("B")\nl, = sch.get_loops(b)\nsch.unroll(l)\n'}

    def reduced(**more):
        return tirproof("reduce", "-", "--json", "--against", FAULTY, stdin=json.dumps(record | more))

    assert reduced().returncode == reduced(sizes={"n": 4320}).returncode == 3
    assert "no size m" in reduced(sizes={"m": 1}).stdout + reduced(sizes={"m": 1}).stderr
    found = reduced(sizes={"n": 4321}).stdout
    assert "B[1]" not in json.loads(found)["before"]
    assert answers("audit", "-", stdin=found)[0]["verdict"] == "refuted"


@test
def a_hang_is_a_crash():
    stdin = schedule('sch.bind(loop=l1, thread_axis="threadIdx.x")')
    stdin = stdin.replace(json.dumps(ROW_SUMS), json.dumps(function(
        'for i, j in T.grid(1, 1):\n    with T.sblock("B"):\n        B[0] = T.float32(0)', "B: T.Buffer((1,))"
    )))  # fmt: skip
    (reduced,) = answers("reduce", "-", "--against", f"{FAULTY} hangs", "--timeout", 2, stdin=stdin)
    assert (reduced["kind"], reduced["detail"]) == ("crash", "hang")


def refusal(*arguments, stdin=""):
    finished = tirproof(*arguments, stdin=stdin)
    return finished.returncode, finished.stderr


@test
def misuse_is_named():
    for arguments, stdin, status, words in [
        (["fuzz", "--only", "cache_reed"], "", 2, "wants an instruction"),
        (["fuzz", "--shard", "3/2"], "", 2, "K from 1 to N"),
        (["fuzz", "--count", "0"], "", 2, "from 1"),
        (["fuzz", "--compiled"], "", 2, "needs --against"),
        (["fuzz", "--python", "python3"], "", 2, "needs --against tvm"),
        (["reduce", "-"], schedule("sch.unroll("), 2, "in `trace_py`: "),
        (["reduce", "-"], schedule("sch.unroll(loop=l1)\n" * 500), 3, "the limits are 500 instructions"),
        (["fuzz", "--merge", "nowhere"], "", 2, "holds no campaign"),
        (["fuzz", "--against", "true", "--out", "1"], "", 2, "without a greeting"),
        (["fuzz", "--against", "echo hello", "--out", "2"], "", 2, "not a greeting"),
        (
            ["fuzz", "--against", "tvm", "--python", "./absent", "--out", "3"],
            "",
            2,
            "cannot start the adapter",
        ),
        (["reduce", "-"], "", 2, "holds no record"),
        (["reduce", "-"], "[]\n", 2, "`before` and `trace_py`"),
        (["reduce", "-"], schedule("sch.unroll(loop=l2)"), 3, "shows no fault"),
        (
            ["reduce", "-"],
            json.dumps(
                {"before": ROW_SUMS, "trace_py": '[[["GetSBlock", [], ["B", "main"], ["b; c"]]], []]'}
            ),
            2,
            "unusual character",
        ),
    ]:
        found, complaint = refusal(*arguments, stdin=stdin)
        assert found == status and words in complaint, (arguments, found, complaint)


FAULTS = ROOT / "examples" / "faults" / "findings.jsonl"
for record, verdict in zip(records(FAULTS), answers("audit", FAULTS), strict=True):
    if record["kind"] == "wrong-code":
        equal((verdict["verdict"], verdict.get("culprit")), ("refuted", record["culprit"]), record["id"])
done()

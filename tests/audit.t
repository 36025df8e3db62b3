#!/usr/bin/env python3
"""The command `audit`."""

import contextlib
import json
import os
import pty
import subprocess
from pathlib import Path

from samples import DOUBLE, LONG, OPAQUE, SHORT, SIZED, TILED, TILED_AGAIN, function, module, record, sized
from tap import TIRPROOF, answers, done, test, tirproof

RIGHT, WRONG = (record(function(DOUBLE), function(body)) for body in (TILED, SHORT))
# Each thread reads a cell that another wrote.
REVERSAL = """
C = T.sblock_alloc_buffer((8,), scope="{}")
for b in T.thread_binding(1, thread="blockIdx.x"):
    for i in T.thread_binding(8, thread="threadIdx.x"):
        C[7 - i] = A[7 - i] * T.float32({})
    for i in T.thread_binding(8, thread="threadIdx.x"):
        B[i] = C[i]
"""


def audit(text, *options):
    return answers("audit", "-", *options, stdin=text)


def schedule(*bodies, options=()):
    return audit(record(*map(function, (DOUBLE, *bodies))), *options)[0]


@test
def answers_keep_their_order_past_the_window():
    slow, quick = function(SHORT), function(DOUBLE)
    text = "".join(record(quick, quick if i % 97 else slow, id=i) for i in range(1500))
    found = [(answer["id"], answer["verdict"]) for answer in audit(text, "--jobs", "3")]
    assert found == [(i, "proved" if i % 97 else "refuted") for i in range(1500)]


@test
def a_bad_record_does_not_stop_it():
    bad = ["{", "[]", "{}", '{"before": "x"}', '{"before": "x", "steps": [{}]}', record("(", "(").strip()]
    bad += [record(SIZED, SIZED, sizes=sizes).strip() for sizes in (3, {"n": "3"}, {"m": 3})]
    found = audit("\ufeff" + "\r\n\r\n \t\n".join([RIGHT.strip(), *bad, RIGHT.strip()]))
    assert [answer["verdict"] for answer in found] == ["proved", *["invalid"] * len(bad), "proved"]
    assert [answer["id"] for answer in found[:2]] == ["line 1", "line 4"]


@test
def the_exit_code_is_the_gravest():
    undecided = record(function(DOUBLE), function(OPAQUE))
    for text, status in (
        (RIGHT, 0),
        (undecided + RIGHT, 3),
        (undecided + "{\n", 2),
        ("{\n" + WRONG, 1),
        ("", 2),
    ):
        assert tirproof("audit", "-", stdin=text).returncode == status


@test
def the_culprit_is_the_step_after_which_it_stays_wrong():
    answer = schedule(SHORT, TILED, LONG, SHORT)
    assert (answer["culprit"], answer["instruction"]) == (2, "Step2")
    assert (
        "-    for i, j in T.grid(2, 4):\n" in answer["diff"] and "+    for i in range(9):\n" in answer["diff"]
    )
    assert schedule(SHORT)["culprit"] == 0


@test
def the_culprit_is_sought_at_the_integers_of_the_witness():
    rare = DOUBLE + "\nif k * 7 == 7007:\n    B[0] = A[1]"
    bodies = (DOUBLE, rare, rare.replace("range(8)", "T.unroll(8)"))
    programs = (function(body, "A: T.Buffer((8,)), B: T.Buffer((8,)), k: T.int32") for body in bodies)
    assert answers("audit", "-", stdin=record(*programs))[0]["culprit"] == 0


@test
def an_undecided_step_is_not_guessed_at():
    answer = schedule(TILED, OPAQUE, SHORT)
    assert "culprit" not in answer and answer["culprit_among"] == [1, 2]


@test
def scope_counts_on_the_way_only_if_it_is_all_that_is_wrong():
    local, doubly = REVERSAL.format("local", 2), REVERSAL.format("local", 3)
    answer = schedule(REVERSAL.format("shared", 2), local, local)
    assert (answer["fault"], answer["culprit"]) == ("scope", 1)
    assert schedule(TILED, local, doubly)["culprit"] == 2
    assert schedule(local, options=["--unfinished"])["verdict"] in ("proved", "tested")


@test
def every_step_only_warns():
    bodies = SHORT, REVERSAL.format("local", 2), TILED_AGAIN
    answer = schedule(*bodies, options=["--every-step"])
    assert answer["verdict"] == "proved"
    assert [step.get("fault") for step in answer["steps"]] == ["differs", "scope", None]


@test
def steps_are_read_only_if_needed():
    assert audit(record(function(DOUBLE), "not a program", function(TILED)))[0]["verdict"] == "proved"


@test
def a_record_must_pass_at_its_sizes_too():
    at_least_once = sized("B[0] = A[0]\nfor i in range(n):\n    B[i] = A[i]")
    answer = audit(record(SIZED, at_least_once, sizes={"n": 0}))[0]
    assert (answer["fault"], answer["witness"]["scalars"]) == ("out-of-bounds", {"n": 0})
    assert audit(record(SIZED, at_least_once, sizes={"n": 3}))[0]["also"]["sizes"] == {"n": 3}


@test
def a_module_takes_after_its_gravest_function():
    steps = [module(a=DOUBLE, b=DOUBLE), module(a=TILED, b=DOUBLE), module(a=TILED, b=SHORT)]
    (answer,) = audit(record(*steps))
    assert (answer["verdict"], answer["function"], answer["culprit"]) == ("refuted", "b", 1)
    assert [one["verdict"] for one in answer["functions"]] == ["proved", "refuted"]


@test
def a_baseline_leaves_only_the_changes():
    Path("old").write_text(tirproof("audit", "-", "--json", stdin=WRONG + RIGHT + WRONG).stdout)
    found = audit(WRONG + WRONG + RIGHT + RIGHT, "--baseline", "old")
    assert [(answer["id"], answer["was"]) for answer in found] == [
        ("line 2", {"verdict": "proved"}),
        ("line 3", {"verdict": "refuted", "fault": "differs"}),
        ("line 4", None),
    ]
    assert tirproof("audit", "-", "--baseline", "old", stdin=WRONG).returncode == 0
    Path("records").write_text(RIGHT)
    assert tirproof("audit", "records", "--baseline", "records").returncode == 2


@test
def an_id_stays_text():
    name = '../up/\x1b[2J\x9b\u202e"é' + "x" * 300
    text = record(function(DOUBLE), function(SHORT), id=name)
    assert audit(text, "--save-inputs", "saved")[0]["id"] == name
    (folder,) = os.listdir("saved")
    assert os.listdir() == ["saved"] and Path("saved", folder, "A.npy").exists()
    assert tirproof("audit", "-", stdin=text).stdout.startswith(r'../up/\x1b[2J\x9b\u202e"é')


@test
def it_answers_before_its_input_ends_and_stops_when_nobody_listens():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([TIRPROOF, "audit", "-", "--json"], text=True, **pipes) as process:
        print(RIGHT, file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["verdict"] == "proved"
        process.stdout.close()
        print(RIGHT, file=process.stdin, flush=True)
        assert process.wait(timeout=120) == 2


@test
def progress_shows_only_on_a_terminal():
    Path("records").write_text(RIGHT * 2)
    assert not tirproof("audit", "records").stderr
    screen, terminal = pty.openpty()
    subprocess.run(
        [TIRPROOF, "audit", "records"],
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm"},
        check=True,
    )
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):
        while more := os.read(screen, 4096):
            shown += more
    assert b"100%  2 records: 2 proved" in shown and shown.endswith(b"\r\x1b[K")


done()

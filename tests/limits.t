#!/usr/bin/env python3
"""Input past a limit, and a machine that runs out: a clear answer, never a pass, a crash or a torn file."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

from samples import DOUBLE, SHORT, SIZED, TILED, files, function, npy, record
from tap import ROOT, TIRPROOF, done, ok, test

MIB = 1 << 20
DENSE = ROOT / "examples" / "dense.py"


def capped(*words, stdin="", memory=1024, seconds=60, file_bytes=resource.RLIM_INFINITY):
    """`memory` is in MiB of address space, and `seconds` of processor time."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (int(memory * MIB),) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes,) * 2)

    return subprocess.run(
        [TIRPROOF, *map(str, words)], input=stdin, capture_output=True, text=True, preexec_fn=cap
    )


if capped("--version").returncode != 0:
    print("1..0 # SKIP AddressSanitizer cannot start under a memory cap")
    sys.exit()
START = next(memory for memory in range(8, 1024, 2) if capped("--version", memory=memory).returncode == 0)


def refused(name, words, stdin, cause, status=2, memory=200):
    finished = capped(*words, stdin=stdin, memory=START + memory, seconds=5)
    ok(
        finished.returncode == status and cause in finished.stdout + finished.stderr,
        name,
        repr(finished)[-500:],
    )


for name, body, cause in [
    ("nesting", f"B[0] = {'(' * 100_000}1{')' * 100_000}", "nested more than 1000"),
    (
        "loops",
        "".join(" " * depth + "for i in range(2):\n" for depth in range(300)) + " " * 300 + "pass",
        "more than 256",
    ),
    ("rank", f"X = T.alloc_buffer(({'1, ' * 100_000}))", "at most 32 dimensions"),
    ("digits", f"B[0] = {'9' * 1_000_000}", "more than 64 bits"),
    ("a power", "B[0] = 9 ** 9 ** 9 ** 9", "more than 64 bits"),
    ("sharing", f"B[{'T.abs(' * 100}T.Cast('int32', A[0]){')' * 100}] = 1", "expands to more than"),
    ("bytes", "pass #" + "." * 33 * MIB, "limit of 32 MiB"),
]:
    refused(f"a program past the limit on {name}", ["fmt", "-"], function(body), cause)
refused("too many tokens", ["fmt", "-"], function(f"B[0] = ({'1,' * 2**21})"), "4194304 tokens", memory=800)
refused("an endless file", ["fmt", "/dev/zero"], "", "limit of 32 MiB")
refused("an endless trace", ["apply", DENSE, "/dev/zero"], "", "limit of 32 MiB")
refused(
    "a nested trace", ["apply", DENSE, "-"], f"sch.f({'[' * 100_000}{']' * 100_000})", "nested more than 1000"
)
refused("a nested trace in JSON", ["apply", DENSE, "-"], "[" * 100_000, "depth")
refused("a nested record", ["audit", "-"], '{"id": ' + "[" * 100_000, "depth")
refused("too many cells", ["run", "-", "--size", f"n={2**40}"], SIZED, "unknown", 3)
refused(
    "cells past 64 bits",
    ["run", "-"],
    function("A[0, 0] = 1", f"A: T.Buffer(({2**62}, {2**62}))"),
    "overflows",
)
SQUARING = """
for i in range({cells}):
    B[i] = A[i] + T.float32(3)
    for k in range({times}):
        B[i] = B[i] * B[i]
"""
refused("a number that keeps growing", ["run", "-"], function(SQUARING.format(cells=8, times=64)), "bits", 3)


@test
def an_array_past_the_limit_is_not_read():
    Path("A.npy").write_bytes(npy("<f4", (2**30,), b""))
    for size, cause in (100, "bytes of data"), (2**32, "limit of 1024 MiB"):
        os.truncate("A.npy", size)
        assert cause in capped("run", "-", "--inputs", ".", stdin=SIZED, memory=START + 8).stderr


@test
def a_record_past_the_limit_does_not_stop_an_audit():
    with open("records.jsonl", "w") as file:
        file.seek(300 * MIB)
        file.write("\n" + record(function(DOUBLE), function(TILED)))
    first, second = capped("audit", "records.jsonl", "--jobs", 1, "--json", memory=2048).stdout.splitlines()
    assert "limit of 256 MiB" in first and '"proved"' in second


CUBES = 'A: T.Buffer((1,), "int32"), x: T.int64, y: T.int64, z: T.int64'
# In bounds by a case of Fermat's last theorem, on which Z3 works until it is stopped.
FERMAT = (
    function("A[0] = 0", CUBES),
    function(
        "if 0 < x and x < 99999 and 0 < y and y < 99999 and 0 < z and z < 99999:\n"
        "    A[T.Select(x * x * x + y * y * y == z * z * z, 1, 0)] = 0\nA[0] = 0",
        CUBES,
    ),
)


@test
def the_time_limit_holds_inside_z3_and_inside_a_run():
    endless = function("while A[0] == A[0]:\n    B[0] = A[1]")
    for words in ["check", *files(*FERMAT), "--method", "proof"], ["run", "-"]:
        assert capped(*words, "--timeout", 0.3, stdin=endless, seconds=2).returncode == 3, words


@test
def squares_of_data_do_not_keep_z3_busy():
    body = """
C = T.sblock_alloc_buffer((3, 6), "float64")
E = T.sblock_alloc_buffer((3, {0}), "float64")
for i, j in T.grid(3, 6):
    C[i, j] = T.Cast("float64", A[i, B[j] % 6])
for i, j in T.grid(3, 6):
    E[i, j % {0}] = C[i, j] * C[i, j]
for i in range(0, 3, 2):
    for j in range(6):
        F[i, j] = E[i, j % {0}] + C[i, j]
"""
    parameters = 'A: T.Buffer((3, 6)), B: T.Buffer((6,), "int32"), F: T.Buffer((3, 6), "float64")'
    pair = (function(body.format(width), parameters) for width in (6, 2))
    assert capped("check", *files(*pair), seconds=5).returncode == 1


def shortages(*words, spare):
    """What it says as it gets more memory. It must neither crash nor pass for lack of it."""
    endings = [capped(*words, memory=START + more) for more in spare]
    assert {finished.returncode for finished in endings} == {3}, [
        (one.returncode, one.stderr) for one in endings
    ]
    return "".join(finished.stdout + finished.stderr for finished in endings)


@test
def z3_runs_out_of_memory():
    words = "check", *files(*FERMAT), "--method", "proof", "--timeout", 0.1
    assert "too little memory left for Z3" in shortages(
        *words, spare=[1, 8, 16, 16.5, 17, 32, 128, 129, 144, 145]
    )


@test
def gmp_runs_out_of_memory():
    program = function(SQUARING.format(cells=2000, times=14), "A: T.Buffer((2000,)), B: T.Buffer((2000,))")
    assert "out of memory" in shortages("run", *files(program), "--outputs", "out", spare=range(1, 12))
    assert not Path("out").exists()


@test
def a_record_that_exhausts_memory_does_not_stop_an_audit():
    large = "A: T.Buffer((2000000,)), B: T.Buffer((2000000,))"
    hungry = record(
        *(function(f"for i in range(2000000):\n    B[i] = A[i]{end}", large) for end in ("", " + 0.5"))
    )
    text = hungry + record(function(DOUBLE), function(SHORT))
    finished = capped("audit", "-", "--method", "run", "--jobs", 1, "--json", stdin=text, memory=START + 40)
    first, second = map(json.loads, finished.stdout.splitlines())
    assert (first["message"], second["verdict"]) == ("out of memory", "refuted")


@test
def an_audit_streams():
    text = record(function(DOUBLE), function(TILED), note="." * 100_000) * 1500
    finished = capped("audit", "-", "--jobs", 1, stdin=text, memory=START + 50)
    assert len(text) > 3 * 40 * MIB and finished.stdout.endswith("1500 records: 1500 proved\n")


@test
def a_full_disk_fails_the_command_and_leaves_no_torn_file():
    wrong = function(DOUBLE), function(SHORT)
    for texts, option, status in (FERMAT, "--dump-smt", 2), (wrong, "--save-inputs", 1):
        finished = capped("check", *files(*texts), option, "out", "--timeout", 1, file_bytes=20)
        assert finished.returncode == status and "cannot write" in finished.stdout + finished.stderr
        assert os.listdir("out") == []


@test
def a_full_disk_fails_a_campaign_which_then_resumes():
    finished = capped("fuzz", "--count", 2, "--jobs", 1, file_bytes=100)
    assert finished.returncode == 2 and "cannot write" in finished.stderr
    assert capped("fuzz", "--count", 2, "--jobs", 1).stdout.startswith("2 programs")


done()

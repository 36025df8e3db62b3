#!/usr/bin/env python3
"""The command `check`, and what all commands share."""

import os
import subprocess
from pathlib import Path

from samples import (
    DOUBLE,
    LONG,
    OPAQUE,
    SHORT,
    SIZED,
    SIZED_TILED,
    SIZED_WITHOUT_TAIL,
    TILED,
    files,
    floats,
    function,
    load_floats,
    module,
)
from tap import ROOT, TIRPROOF, answers, done, equal, test, tirproof

RIGHT = function(DOUBLE), function(TILED)
WRONG = function(DOUBLE), function(SHORT)


def check(texts, *options):
    (answer,) = answers("check", *files(*texts), *options)
    return answer


@test
def each_verdict_has_its_exit_code():
    for texts, options, verdict, status in [
        (RIGHT, [], "proved", 0),
        (RIGHT, ["--method", "proof"], "proved", 0),
        (RIGHT, ["--method", "run"], "tested", 0),
        (WRONG, [], "refuted", 1),
        (WRONG, ["--method", "proof"], "refuted", 1),
        (WRONG, ["--method", "run"], "refuted", 1),
        ((function(LONG), function(DOUBLE)), [], "invalid", 2),
        ((function(DOUBLE), function("B[0] = = 1")), [], "invalid", 2),
        ((SIZED, SIZED_TILED), ["--method", "run", "--size", "n=1000000000"], "unknown", 3),
        ((function(DOUBLE), function(OPAQUE)), [], "unsupported", 3),
        ((function(DOUBLE), SIZED), [], "unsupported", 3),
    ]:
        found = check(texts, *options)["verdict"], tirproof("check", *files(*texts), *options).returncode
        assert found == (verdict, status), (found, verdict, options)


@test
def an_unchanged_function_is_proved_whatever_it_holds():
    for body in OPAQUE, LONG:
        answer = check((function(body), function(body)), "--method", "run")
        assert answer["verdict"] == "proved" and answer["unchanged"]


@test
def a_proof_says_for_which_sizes():
    general, particular = check((SIZED, SIZED_TILED)), check((SIZED, SIZED_TILED), "--size", "n=5")
    assert general["all_sizes"] and general["assumptions"] and general["numerics"] == "identical"
    assert not particular["all_sizes"] and particular["sizes"] == {"n": 5}


@test
def runs_do_not_claim_a_numeric_class():
    answer = check((SIZED, SIZED_TILED), "--method", "run")
    assert answer["runs"] > 1 and len(answer["sizes_run"]) > 1 and answer["numerics"] == "not-established"


@test
def a_pass_of_runs_is_no_answer_to_method_proof():
    parameters = 'A: T.Buffer((1,), "int8"), B: T.Buffer((1,), "int8")'
    pair = (
        function("B[0] = (A[0] & T.int8(3)) + (A[0] | T.int8(3))", parameters),
        function("B[0] = A[0] + T.int8(3)", parameters),
    )
    default, alone = check(pair), check(pair, "--method", "proof")
    assert (default["verdict"], alone["verdict"]) == ("tested", "unknown")
    assert default["not_proved"]["message"] and alone["not_proved"]["message"]


@test
def an_assumption_is_used_and_repeated():
    assert check((SIZED, SIZED_WITHOUT_TAIL))["witness"]["scalars"]["n"] % 4
    answer = check((SIZED, SIZED_WITHOUT_TAIL), "--assume", "n % 4 == 0")
    assert answer["verdict"] in ("proved", "tested") and "n % 4 == 0" in answer["assumptions"]


@test
def a_strict_bound_at_the_end_of_a_type_does_not_wrap():
    parameters = 'I: T.Buffer((1,), "int64"), B: T.Buffer((1,), "bool")'
    pair = function("B[0] = I[0] > T.int64(0)", parameters), function("B[0] = True", parameters)
    assert check(pair, "--assume", "I > 2147483647")["verdict"] == "proved"
    assert check(pair, "--assume", "I > -1")["verdict"] == "refuted"


@test
def a_misspelt_name_is_an_error():
    for options in ["--size", "m=4"], ["--size", "n=-1"], ["--assume", "m > 0"], ["--input", "C=x.npy"]:
        assert check((SIZED, SIZED_TILED), *options)["verdict"] == "invalid", options


@test
def a_pass_lists_unchecked_annotations():
    loop = 'T.serial(8, annotations={"software_pipeline_stage": [0], "pragma_unroll_explicit": 1})'
    answer = check((function(TILED), function(DOUBLE.replace("range(8)", loop))), "--method", "run")
    assert answer["unchecked_annotations"] == ["software_pipeline_stage"]


@test
def a_refutation_maps_the_wrong_cells():
    difference = check(
        (
            function("for i in range(8):\n    B[i] = 1.0"),
            function("for i in range(8):\n    B[i] = T.Select(i < 6, 1.0, 2.0)"),
        )
    )["difference"]
    assert (difference["buffer"], difference["cell"], difference["wrong_cells"]) == ("B", [6], 2)
    assert difference["map"]["rows"] == ["......XX"] and difference["before"] != difference["after"]


@test
def a_large_map_is_tiled():
    shape = "B: T.Buffer((2, 24, 64), 'int32')"
    body = "for i, j, k in T.grid(2, 24, 64):\n    B[i, j, k] = {}"
    wrong = "T.Select(i == 1 and j < 2 and k < 3, 1, 0)"
    found = check((function(body.format(0), shape), function(body.format(wrong), shape)))["difference"]["map"]
    assert found == {"slice": "1, :, :", "tile": [2, 2], "rows": ["Xx" + "." * 30] + ["." * 32] * 11}


@test
def a_fault_shows_its_line_with_a_caret():
    lines = tirproof("check", *files(function(DOUBLE), function(LONG))).stdout.splitlines()
    assert lines[0].startswith("1.py:4:") and "(out-of-bounds)" in lines[0] and lines[0].endswith("[bounds]")
    assert lines[1][lines[2].index("^") :].startswith(("A[i]", "B[i]"))


@test
def saved_inputs_replay_with_run():
    difference = check(WRONG, "--save-inputs", "found/here")["difference"]
    for program, side in ("0.py", "before"), ("1.py", "after"):
        (answer,) = answers("run", program, "--inputs", "found/here", "--exact")
        assert (
            "seeded" not in answer
            and answer["outputs"][0]["values"][difference["cell"][0]] == difference[side]
        )
    assert sorted(os.listdir("found/here")) == ["A.npy", "B.npy"]
    assert sum(value != 0 for name in "AB" for value in load_floats(f"found/here/{name}.npy")) == 1


@test
def given_inputs_are_the_ones_run():
    Path("zeros.npy").write_bytes(floats([0] * 8))
    Path("ones.npy").write_bytes(floats([1] * 8))
    options = "--method", "run", "--input", "B=zeros.npy", "--input"
    assert check(WRONG, *options, "A=zeros.npy")["verdict"] == "tested"
    assert check(WRONG, *options, "A=ones.npy")["verdict"] == "refuted"


@test
def modules_pair_by_name():
    names = files(module(a=DOUBLE, b=DOUBLE, gone=DOUBLE), module(new=DOUBLE, b=SHORT, a=TILED))
    found = [(one["function"], one["verdict"], one.get("only_in")) for one in answers("check", *names)]
    assert found == [
        ("a", "proved", None),
        ("b", "refuted", None),
        ("gone", "unknown", "before"),
        ("new", "unknown", "after"),
    ]
    assert [
        tirproof("check", *names, *more).returncode for more in ([], ["--function", "a"], ["--function", "z"])
    ] == [1, 0, 2]


@test
def two_single_functions_pair_whatever_their_names():
    assert check((function(DOUBLE, name="f"), function(TILED, name="g")))["verdict"] == "proved"


@test
def standard_input_is_a_file():
    assert tirproof("check", *files(RIGHT[0]), "-", stdin=RIGHT[1]).returncode == 0
    assert tirproof("check", "-", "-", stdin=RIGHT[1]).returncode == 2


@test
def misuse_exits_with_two():
    names = files(*RIGHT)
    for words in (
        [],
        ["frob"],
        ["check"],
        ["check", "none.py", "."],
        ["fmt", *names],
        ["fmt", "."],
        ["fmt", "/dev/null"],
    ):
        finished = tirproof(*words)
        assert finished.returncode == 2 and finished.stderr and not finished.stdout, words
    for option in "--method=guess", "--timeout=0", "--timeout=nan", "--size=n", "--seed=x", "--jobs=2":
        assert tirproof("check", *names, option).returncode == 2, option


@test
def misuse_is_explained():
    for words, advice in [
        (["check", "a.py"], "no AFTER is given"),
        (["check", "a.py", "b.py", "--assume", "n", "%", "4"], "'%' is one argument too many"),
        (["--json", "check", "a.py", "b.py"], "a command must come before '--json'"),
        (["fmt", *files("\x1b[32mdef\x1b[0m main():")], "colour code"),
    ]:
        assert advice in tirproof(*words).stderr, words
    assert tirproof("help", "run").stdout == tirproof("run", "--help").stdout


@test
def lost_output_is_a_failure():
    reading, writing = os.pipe()
    os.close(reading)
    with open("/dev/full", "w") as full:
        for stream in full, writing:
            for words in ["check", *files(*RIGHT)], ["fmt", "0.py"], ["--help"]:
                finished = subprocess.run(
                    [TIRPROOF, *words], stdout=stream, stderr=subprocess.PIPE, text=True
                )
                assert finished.returncode == 2 and "cannot write" in finished.stderr


@test
def a_file_past_the_limit_is_refused():
    Path("huge.py").touch()
    os.truncate("huge.py", 2**40)
    assert "limit of 32 MiB" in tirproof("fmt", "huge.py").stderr


@test
def odd_file_names_stay_text():
    name = os.fsdecode(b'\xff"\x1b[31m.py')
    assert "\x1b" not in tirproof("fmt", name).stderr
    assert '"\x1b[31m.py' in answers("fmt", name)[0]["message"]


@test
def fmt_prints_what_it_reads_back():
    once = tirproof("fmt", ROOT / "examples" / "dense.py").stdout
    assert "T.sblock" in once and answers("fmt", "-", stdin=once)[0]["program"] == once


@test
def a_race_of_both_programs_is_no_fault_at_any_size():
    body = """
        for i in T.parallel({0} - 1):
            for j in {1}({0}):
                B[i, j] = A[i + 1, j]
                A[i, j] = T.float32(0)"""
    for side, verdict in ((8, "tested"), (4096, "unknown")):
        parameters = f"A: T.Buffer(({side}, {side})), B: T.Buffer(({side}, {side}))"
        programs = (function(body.format(side, loop), parameters) for loop in ("range", "T.unroll"))
        assert answers("check", *files(*programs))[0]["verdict"] == verdict


@test
def given_inputs_meet_the_real_values_of_functions():
    Path("A.npy").write_bytes(floats([10] * 8))
    programs = files(function("B[0] = T.floor(T.exp(A[0]) / T.float32(100))"), function("B[0] = 0.0"))
    assert answers("check", *programs, "--inputs", ".", "--method", "run")[0]["verdict"] == "refuted"


equal(tirproof("--version").stdout.split()[0], "tirproof", "--version names the program")
done()

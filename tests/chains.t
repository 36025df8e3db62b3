#!/usr/bin/env python3
"""Long chains of blocks, whose values the prover knows by name."""

from samples import files, function
from tap import answers, done, test

SIDE = 4096
PARAMETERS = f"A: T.Buffer(({SIDE}, {SIDE})), B: T.Buffer(({SIDE}, {SIDE}))"


def chain(formulas):
    """Each formula is over `x`, which holds the results of the one before."""
    names = ["A", *(f"t{i}" for i in range(len(formulas) - 1)), "B"]
    lines = [f"{name} = T.sblock_alloc_buffer(({SIDE}, {SIDE}))" for name in names[1:-1]]
    for source, target, formula in zip(names, names[1:], formulas, strict=False):
        lines += [
            f"for i, j in T.grid({SIDE}, {SIDE}):",
            f"    {target}[i, j] = {formula.replace('x[', source + '[')}",
        ]
    return function("\n".join(lines), PARAMETERS)


def verdict(before, after):
    (answer,) = answers("check", *files(chain(before), chain(after)), "--method", "proof")
    return answer["verdict"]


def steps(count):
    return [f"x[j, i] + T.float32({k})" for k in range(count)]


@test
def thousands_of_blocks_are_proved():
    assert verdict(steps(2000), ["x[j, i]", "x[j, i]", *steps(2000)]) == "proved"


@test
def an_inlined_block_moves_the_names():
    for at in range(30, 45):
        inlined = f"x[i, j] + T.float32({at}) + T.float32({at + 1})"
        assert verdict(steps(150), [*steps(at), inlined, *steps(150)[at + 2 :]]) == "proved", at


@test
def a_change_inside_a_name_is_seen():
    for at, wrong in (
        (0, "x[j, i]  + T.float32(9)"),
        (38, "x[i, j] + T.float32(38)"),
        (70, "x[j, 0] + T.float32(70)"),
    ):
        assert verdict(steps(100), [*steps(at), wrong, *steps(100)[at + 1 :]]) == "refuted", at


@test
def a_name_keeps_what_may_be_undefined():
    before = ["T.sqrt(x[i, j])", *steps(100)]
    (answer,) = answers("check", *files(chain(before), chain([*before, "x[i, j]"])))
    assert any("undefined" in text for text in answer["assumptions"])


done()

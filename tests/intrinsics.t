#!/usr/bin/env python3
"""What the commands say of external calls, and of the descriptions that give them a meaning."""

from pathlib import Path

from tap import answers, done, test, tirproof

HEAD = "@T.prim_func(s_tir=True)\ndef main(A: T.Buffer((8, 4)), B: T.Buffer((8, 4))):\n"
PLAIN = HEAD + "    for i, j in T.grid(8, 4):\n        B[i, j] = B[i, j] + A[i, j]\n"
TENSORIZED = (
    HEAD
    + """    for i in range(8):
        with T.sblock("row"):
            X = T.match_buffer(A[i, 0:4], (4,), offset_factor=1)
            Y = T.match_buffer(B[i, 0:4], (4,), offset_factor=1)
            T.call_extern("int32", "add4", Y.data, Y.elem_offset, X.data, X.elem_offset)
"""
)
INTRINSICS = """
@T.prim_func(s_tir=True)
def add_desc(A: T.Buffer((4,)), B: T.Buffer((4,))):
    for i in range(4):
        B[i] = B[i] + A[i]

@T.prim_func(s_tir=True)
def add_impl(A: T.Buffer((4,), offset_factor=1), B: T.Buffer((4,), offset_factor=1)):
    T.evaluate(T.call_extern("add4", B.data, B.elem_offset, A.data, A.elem_offset, dtype="int32"))
"""


def check(before, after, intrinsics=None):
    Path("before.py").write_text(before)
    Path("after.py").write_text(after)
    Path("intrinsics.py").write_text(intrinsics or "")
    options = ["--intrinsics", "intrinsics.py"] if intrinsics else []
    [answer] = answers("check", "before.py", "after.py", *options)
    return answer


@test
def a_call_that_one_program_makes_is_named():
    answer = check(PLAIN, TENSORIZED)
    assert answer["verdict"] == "unsupported" and "add4" in answer["message"], answer


@test
def an_open_offset_that_is_taken_for_zero_is_stated():
    for open_offset, assumptions in ("", None), (", offset_factor=1", ["A has an elem_offset of 0"]):
        head = HEAD.replace("(8, 4)", f"(8, 4){open_offset}", 1)
        answer = check(head + "    B[0, 0] = A.elem_offset\n", head + "    B[0, 0] = 0\n")
        assert answer["verdict"] == "proved" and (answer.get("assumptions") or None) == assumptions, answer


@test
def a_description_gives_it_a_meaning():
    answer = check(PLAIN, TENSORIZED, INTRINSICS)
    assert answer["verdict"] == "proved", answer
    assert answer["assumptions"] == ["add does what its description says"]


@test
def a_description_of_something_else_refutes():
    assert check(PLAIN, TENSORIZED, INTRINSICS.replace("] + A", "] - A"))["fault"] == "differs"


@test
def a_wrong_window_is_refuted():
    assert check(PLAIN, TENSORIZED.replace("A[i, 0", "A[7 - i, 0"), INTRINSICS)["fault"] == "differs"


@test
def a_description_covers_only_its_implementation():
    for old, new in [("X.elem_offset", "Y.elem_offset"), ("X.elem_offset", "0"), ("add4", "sub4")]:
        assert check(PLAIN, TENSORIZED.replace(old, new), INTRINSICS)["verdict"] == "unsupported", new


@test
def an_implementation_needs_its_description():
    Path("p.py").write_text(PLAIN)
    for text in (INTRINSICS.replace("add_desc", "other"), INTRINSICS.replace("(4,))", "(5,))"), PLAIN):
        Path("intrinsics.py").write_text(text)
        finished = tirproof("check", "p.py", "p.py", "--intrinsics", "intrinsics.py")
        assert finished.returncode == 2 and "_desc" in finished.stderr, finished


@test
def run_needs_a_description_too():
    Path("p.py").write_text(TENSORIZED)
    Path("intrinsics.py").write_text(INTRINSICS)
    assert answers("run", "p.py")[0]["verdict"] == "unsupported"
    assert answers("run", "p.py", "--intrinsics", "intrinsics.py")[0]["verdict"] == "finished"


@test
def events_in_another_order_are_refuted_and_say_why():
    answer = check(TENSORIZED, TENSORIZED.replace("[i, 0", "[7 - i, 0"))
    assert answer["verdict"] == "refuted" and answer["assumptions"] == ["add4 may be any function"], answer


@test
def a_fault_on_made_up_results_condemns_nothing():
    gather = HEAD + '    B[0, 0] = A[T.call_pure_extern("int32", "row", 1), 0]\n'
    assert check(gather, gather + "    B[0, 0] = B[0, 0]\n")["verdict"] == "unknown"


@test
def an_assumption_that_no_input_met_condemns_nothing():
    picky = HEAD + "    T.assume(A[0, 0] * A[0, 0] == T.float32(1522756))\n    B[0, 0] = A[0, 0]\n"
    assert check(picky, picky + "    B[0, 1] = A[0, 0]\n")["verdict"] == "unknown"


@test
def a_focused_run_keeps_to_the_assumptions_of_before():
    head = HEAD.replace("8, 4", "16384, 16384") + "    T.assume(A[5, 5] == T.float32(77))\n"
    before = head + "    for i, j in T.grid(16384, 16384):\n        B[i, j] = A[i, j]\n"
    after = before.replace("= A[i, j]", "= T.Select(A[5, 5] == T.float32(77), A[i, j], T.float32(0))")
    assert check(before, after)["verdict"] in ("proved", "unknown")


@test
def an_unchanged_text_is_still_held_to_a_layout():
    Path("p.py").write_text(PLAIN + "    T.evaluate(A.data)\n")
    [answer] = answers("check", "p.py", "p.py", "--layout", "A=lambda i, j: (7 - i, j)")
    assert answer["fault"] == "differs", answer


@test
def an_endless_loop_ends_at_the_time_limit():
    Path("p.py").write_text(HEAD + "    while T.bool(True):\n        B[0, 0] = A[0, 0]\n")
    assert answers("run", "p.py", "--timeout", "0.2")[0]["verdict"] == "unknown"


done()

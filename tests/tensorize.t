#!/usr/bin/env python3
"""tensorize, on either side of each of its conditions."""

from pathlib import Path

from samples import files, function
from tap import answers, done, test

PROGRAM = function(
    """
    for b, i, k in T.grid(2, 8, 8):
        with T.sblock("B"):
            vb, vi, vk = T.axis.remap("SSR", [b, i, k])
            with T.init():
                B[vb, vi] = T.float32(5)
            B[vb, vi] = B[vb, vi] + A[vb, vi, vk]
    """,
    "A: T.Buffer((2, 8, 8)), B: T.Buffer((2, 8))",
)
TRACE = """
b, i, k = sch.get_loops("B")
i0, i1 = sch.split(i, [None, 4])
k0, k1 = sch.split(k, [None, 4])
sch.reorder(i0, k0, i1, k1)
sch.tensorize(i1, "rows")
"""
DESCRIPTION = """
for i, k in T.grid(4, 4):
    with T.sblock("sum"):
        vi, vk = T.axis.remap("SR", [i, k])
        Y[vi] = Y[vi] + X[vi, vk]
"""
LOOPS = "for k, i in T.grid(4, 4):\n    Y[i] = Y[i] + X[i, k]"
CALL = 'T.evaluate(T.call_extern("int32", "rows", X.access_ptr("r"), Y.access_ptr("rw")))'
PARAMETERS = "X: T.Buffer((4, 4), offset_factor=1), Y: T.Buffer((4,), offset_factor=1)"


def tensorized(description=DESCRIPTION, implementation=LOOPS, parameters=PARAMETERS, trace=TRACE):
    Path("intrinsics.py").write_text(
        function(description, parameters, "rows_desc") + function(implementation, parameters, "rows_impl")
    )
    return answers("apply", *files(PROGRAM, trace), "--intrinsics", "intrinsics.py")[0]


@test
def the_implementation_takes_the_place_of_the_body():
    answer = tensorized()
    assert (answer["checked"], answer.get("assumptions")) == ("proved", None), answer
    assert "T.match_buffer(A[vb_o, vi_o * 4:vi_o * 4 + 4, vk_o * 4:vk_o * 4 + 4]" in answer["program"]
    assert "Y[i] = Y[i] + X[i, k]" in answer["program"]
    assert 'T.sblock("B_init")' in answer["program"]


@test
def a_block_will_do_for_a_loop():
    trace = TRACE.replace("sch.tensorize(i1", "block = sch.blockize(i1)\nsch.tensorize(block")
    whole, in_one = (
        answer["program"].partition("@T.")[2] for answer in (tensorized(trace=trace), tensorized())
    )
    assert whole == in_one != ""


@test
def a_call_is_trusted_and_said_to_be():
    answer = tensorized(implementation=CALL)
    assert answer["assumptions"] == ["rows does what its description says"], answer
    checked = answers("check", *files(PROGRAM, answer["program"]), "--intrinsics", "intrinsics.py")[0]
    assert checked["verdict"] == "proved"


@test
def a_wrong_implementation_is_refused():
    assert tensorized(implementation=LOOPS.replace("X[i, k]", "X[k, i]"))["rule"] == "tensorize.result"


@test
def the_description_must_equal_the_block():
    for old, new, words in [
        ("X[vi, vk]", "X[vk, vi]", "an index"),
        ("+ X", "* X", "their form"),
        ("X[vi, vk]", 'T.Cast("float32", T.Cast("float16", X[vi, vk]))', "their form"),
        ("grid(4, 4)", "grid(4, 2)", "a range"),
        ('"SR"', '"SS"', "a kind"),
    ]:
        answer = tensorized(DESCRIPTION.replace(old, new))
        assert answer["rule"] == "tensorize.description", answer
        assert words in answer["message"], answer
    assert "scope" in tensorized(parameters=PARAMETERS.replace("(4,),", '(4,), scope="shared",'))["message"]


@test
def an_intrinsic_with_an_init_must_do_the_whole_sum_from_the_same_start():
    def starting(value, width):
        init = f"        with T.init():\n            Y[vi] = T.float32({value})\n        Y[vi] ="
        body = DESCRIPTION.replace("        Y[vi] =", init).replace("(4, 4)", f"(4, {width})")
        trace = TRACE.replace("(k, [None, 4])", f"(k, [None, {width}])")
        return tensorized(body, body, PARAMETERS.replace("(4, 4)", f"(4, {width})"), trace)

    assert starting(5, 8)["checked"] == "proved"
    assert starting(0, 8)["rule"] == starting(5, 4)["rule"] == "tensorize.result"


@test
def the_loop_must_hold_one_block():
    copy = 'c = sch.cache_read("B", 0, "global")\nsch.compute_at(c, i1)\nsch.tensorize'
    assert tensorized(trace=TRACE.replace("sch.tensorize", copy))["rule"] == "tensorize.single_block"


@test
def the_inner_loops_must_be_the_low_digits_of_each_binding():
    assert tensorized(trace=TRACE.replace("k0, i1, k1", "k1, i1, k0"))["rule"] == "tensorize.divisible"


@test
def the_intrinsic_must_be_given():
    assert tensorized(trace=TRACE.replace("rows", "columns"))["rule"] == "tensorize.intrinsic"
    assert answers("apply", *files(PROGRAM, TRACE))[0]["rule"] == "tensorize.intrinsic"


done()

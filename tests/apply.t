#!/usr/bin/env python3
"""`apply` as a command: both forms of a trace, what it says of its result, and bad input."""

import json

from samples import files, function, module
from tap import ROOT, answers, done, test, tirproof

DENSE = (ROOT / "examples" / "dense.py").read_text()
LOOPS = 'i, j, k = sch.get_loops("M")\n'


def blocked(statement, extent=8):
    return f"""
for i in range({extent}):
    with T.sblock("B"):
        v = T.axis.spatial({extent}, i)
        {statement}"""


def applied(trace, *options, program=DENSE):
    return answers("apply", *files(program, trace), *options)[0]


@test
def an_extent_past_64_bits_is_a_limit():
    nest = "for i, j in T.grid(T.int64(1099511627776), T.int64(1099511627776)):"
    program = function(f'{nest}\n    with T.sblock("B"):\n        B[0] = T.float32(1)', "B: T.Buffer((1,))")
    answer = applied('i, j = sch.get_loops("B")\nsch.fuse(i, j)\n', program=program)
    assert answer["verdict"] == "unknown" and "64 bits" in answer["message"], answer


@test
def both_forms_of_a_trace_give_one_program():
    printed = """
def apply_trace(sch: s_tir.Schedule) -> None:
  b0 = sch.get_sblock(name="M", func_name="main")
  l1, l2, l3 = sch.get_loops(block=b0)
  v4, v5 = sch.sample_perfect_tile(loop=l2, n=2, max_innermost_factor=4, decision=[2, 2])
  l6, l7 = sch.split(loop=l2, factors=[None, v5], preserve_unit_iters=True, disable_predication=False)
  l8 = sch.fuse(l1, l6, preserve_unit_iters=True)
  sch.enter_postproc()
  sch.annotate(block_or_loop=l8, ann_key="note", ann_val="l8")
  b9 = sch.cache_read(block=b0, read_buffer_index=1, storage_scope="local")
"""
    instructions = [
        ["GetSBlock", [], ["M", "main"], ["b0"]],
        ["GetLoops", ["b0"], [], ["l1", "l2", "l3"]],
        ["SamplePerfectTile", ["l2"], [2, 4], ["v4", "v5"]],
        ["Split", ["l2", "None", "v5"], [True, False], ["l6", "l7"]],
        ["Fuse", ["l1", "l6"], [1], ["l8"]],
        ["EnterPostproc", [], [], []],
        ["Annotate", ["l8", '"l8"'], ["note"], []],
        ["CacheRead", ["b0", []], [1, "local"], ["b9"]],
    ]
    answer = applied(printed)
    assert answer["checked"] == "proved" and 'T.serial(6, annotations={"note": "l8"})' in answer["program"]
    assert applied(json.dumps([instructions, [[2, [2, 2]]]])) == answer


@test
def an_empty_trace_formats():
    assert applied("pass")["program"] == applied("[[], []]")["program"] == tirproof("fmt", "0.py").stdout


@test
def a_refusal_points_at_the_loop_and_the_instruction():
    answer = applied(LOOPS + "sch.parallel(k)")
    assert (answer["rule"], answer["fault"], answer["line"]) == ("parallel.race", "race", 8)
    assert [answer["trace"][key] for key in ("at", "instruction", "line")] == [1, "parallel", 2]
    finished = tirproof("apply", "0.py", "1.py")
    assert (finished.returncode, finished.stdout) == (1, "") and "[parallel.race]" in finished.stderr


@test
def a_repaired_step_is_a_warning_unless_every_step_counts():
    trace = LOOPS + "sch.parallel(k)\nsch.unroll(k)"
    assert (
        "# tirproof: warning: a later instruction repairs instruction 1 [parallel.race]"
        in applied(trace)["program"]
    )
    assert applied(trace, "--every-step")["rule"] == "parallel.race"


@test
def a_step_that_the_kernel_does_not_prove_is_validated_unless_that_is_refused():
    trace = (
        LOOPS
        + 'sch.reorder(j, i)\nsch.transform_layout("M", ("read", 0), lambda a, b: (b, a))\nsch.unroll(k)'
    )
    answer = applied(trace)
    assert (answer["proved_steps"], answer["validated_steps"]) == ([1, 3], [2])
    assert answer["program"].startswith("# tirproof: steps: 2 proved by the kernel, 1 only validated\n")
    refusal = applied(trace, "--sound")
    assert (refusal["rule"], refusal["trace"]["at"]) == ("transform_layout.sound", 2)
    assert applied(LOOPS + "sch.reorder(j, i)", "--sound")["validated_steps"] == []
    assert applied(LOOPS + "sch.parallel(k)", "--sound")["rule"] == "parallel.race"
    assert applied('sch.unsafe_set_dtype("M", 0, "float16")', "--sound")["rule"] == "unsafe_set_dtype.sound"


@test
def the_kernel_follows_a_reduction_through_new_buffers_padding_and_parts():
    for trace in [
        'sch.pad_einsum("M", [2, 1, 4])\nsch.cache_write("M", 0, "global")',
        'sch.reindex("M", ("write", 0))\nsch.transform_block_layout("M", lambda i, j, k: (i * 4 + j, k))',
        LOOPS + "a, b = sch.split(k, [None, 2])\nsch.reorder(b, i, a)",
        LOOPS + "f = sch.fuse(j, k)\nsch.cache_write('M', 0, 'global')",
        LOOPS + "a, b, c = sch.split(k, [None, 2, 2])\nf = sch.fuse(b, c)\nsch.rfactor(f, 0)\n"
        'i, j, f = sch.get_loops("M")\nb, c = sch.split(f, [2, 2])\nsch.rfactor(b, 0)',
        # Only the first few partial results are written.
        LOOPS
        + "a, b, c = sch.split(k, [4, 2, 2])\nsch.reorder(b, a, c)\nf = sch.fuse(a, c)\nsch.rfactor(f, 0)",
    ]:
        assert applied(trace, "--sound").get("validated_steps") == [], trace


@test
def a_call_is_kept_from_the_kernel():
    program = function(blocked('B[v] = T.call_pure_extern("float32", "f", A[v])'))
    answer = applied('i, = sch.get_loops("B")\nsch.split(i, [None, 2])', program=program)
    assert (answer["proved_steps"], answer["validated_steps"]) == ([], [1])


@test
def an_unfinished_schedule_may_break_the_scopes():
    trace = LOOPS + 'sch.cache_write("M", 0, "local")\nsch.bind(i, "blockIdx.x")'
    assert applied(trace)["rule"] == "placement.scope"
    assert applied(trace, "--unfinished")["verdict"] == "applied"


@test
def assumptions_admit_a_step_and_are_repeated():
    program = function(
        blocked("B[P[v]] = A[v]"), 'A: T.Buffer((8,)), P: T.Buffer((8,), "int32"), B: T.Buffer((8,))'
    )
    trace = 'i, = sch.get_loops("B")\nsch.parallel(i)'
    assert applied(trace, program=program)["rule"] == "parallel.race"
    assert (
        "# tirproof: assuming distinct(P)"
        in applied(trace, "--assume", "distinct(P)", program=program)["program"]
    )


@test
def each_function_of_a_module_is_scheduled_apart():
    program = module(f=blocked("B[v] = A[v]"), g=blocked("B[v] = A[v]"))
    trace = 'i, = sch.get_loops("B")\nsch.unroll(i)'
    assert applied(trace, program=program)["verdict"] == "invalid"
    text = applied(trace, "--function", "g", program=program)["program"]
    assert text.index("def g") < text.index("T.unroll")
    assert applied(f'sch.work_on("g")\n{trace}', program=program)["program"] == text
    mixed = 'sch.work_on("f")\ni, = sch.get_loops("B")\nsch.work_on("g")\nsch.compute_at("B", i)'
    assert "different functions" in applied(mixed, program=program)["message"]


@test
def a_missing_instruction_is_named():
    for trace in "sch.frobnicate()", '[[["frobnicate", [], [], []]], []]':
        finished = tirproof("apply", *files(DENSE, trace))
        assert finished.returncode == 3 and "frobnicate" in finished.stderr


@test
def a_program_that_faults_already_is_invalid():
    answer = applied(
        'i, = sch.get_loops("B")\nsch.split(i, [None, 2])', program=function(blocked("B[v] = A[v]", 9))
    )
    assert (answer["verdict"], answer["before_fault"]) == ("invalid", "out-of-bounds")


@test
def bad_traces_are_invalid():
    for trace in [
        "",
        "sch.unroll(",
        "import os; os.system('true')\nx = 1",
        "for x in y: sch.unroll(x)",
        "sch.unroll(nothing)",
        "sch.unroll(loop=3)",
        'sch.unroll("M")',
        'i, j = sch.get_loops("M")',
        LOOPS + "sch.unroll(i, j)",
        LOOPS + "sch.unroll(i, loop=j)",
        LOOPS + "sch.unroll(lop=i)",
        LOOPS + "sch.split(i, [None, 1.5])",
        LOOPS + "sch.split(i, [None, 99999999999999999999])",
        LOOPS + "sch.sample_perfect_tile(i, 2)",
        "\0",
        "[",
        "[[]]",
        '[[["Unroll", [], []]], []]',
        '[[["Unroll", ["("], [], []]], []]',
        "[[], [[0, 1]]]",
    ]:
        assert applied(trace)["verdict"] == "invalid", trace


TWO_STAGES = function(
    """
X = T.sblock_alloc_buffer((8, 8))
for i in range(8):
    for j in range(8):
        with T.sblock("X"):
            u, v = T.axis.remap("SS", [i, j])
            X[u, v] = A[u, v] * T.float32(2)
    for j in range(8):
        with T.sblock("B"):
            u, v = T.axis.remap("SS", [i, j])
            B[u, v] = X[u, v] + T.float32(1)""",
    "A: T.Buffer((8, 8)), B: T.Buffer((8, 8))",
)
MISPLACING = {
    "annotation": 'sch.annotate(i, "software_pipeline_stage", [1, 0])\n'
    'sch.annotate(i, "software_pipeline_order", [0, 1])\n',
    "scope": 'sch.bind(j, "blockIdx.x")\nsch.set_scope("X", 0, "shared")\n',
}


@test
def a_later_step_does_not_hide_a_fault_of_placement():
    for fault, steps in MISPLACING.items():
        trace = f'i, j = sch.get_loops("X")\n_, k = sch.get_loops("B")\n{steps}sch.split(k, [2, 4])\n'
        for options in [], ["--every-step"], ["--sound"]:
            answer = applied(trace, *options, program=TWO_STAGES)
            assert (answer["verdict"], answer.get("fault")) == ("refused", fault), (options, answer)


@test
def a_result_past_the_limits_is_refused_quickly():
    answer = applied(LOOPS + "x, i = sch.split(i, [1, None], preserve_unit_iters=False)\n" * 300)
    assert answer["verdict"] == "unknown" and "256 loops" in answer["message"]


done()

#!/usr/bin/env python3
"""Index maps in both forms of trace, and parameters that a schedule re-lays."""

import json

from samples import files, function, sized
from tap import answers, done, test

BODY = """
for i, j in T.grid(4, 4):
    with T.sblock("B"):
        vi, vj = T.axis.remap("SS", [i, j])
        B[vi, vj] = A[vi, vj] * T.float32(2)
"""
SQUARE = function(BODY, "A: T.Buffer((4, 4)), B: T.Buffer((4, 4))")
TURNED = SQUARE.replace("A[vi, vj]", "A[vj, vi]")
FLAT = SQUARE.replace("B: T.Buffer((4, 4))", "B: T.Buffer((16,))").replace("B[vi, vj]", "B[vi * 4 + vj]")
TURN = "lambda i, j: (j, i)"
SUM = "B[0] = T.float32(0)\nfor i in range({}):\n    B[0] = B[0] + A[{}]"


def graph(boxed=True, operator=None):
    """(i, j) to (j, i), or to (i * 4 + j,) with that operator for +, as TVM 0.27 or 0.25 writes it."""
    typed = {"ty": 1} if boxed else {"dtype": "int32"}
    nodes = [
        ("None", None),
        ("ir.PrimType", {"dtype": "int32"}),
        ("ffi.String", "i"),
        ("ir.Var", {"name": 2, **typed}),
        ("ir.Var", {"name": 2, **typed}),
        ("int", 4) if boxed else ("None", None),
        ("ir.IntImm", {"value": 5 if boxed else 4, **typed}),
        ("prim.Mul", {"a": 3, "b": 6}),
        (f"prim.{operator}", {"a": 8 if operator == "Sub" else 7, "b": 4}),
        ("ffi.Array", [3, 4]),
        ("ffi.Array", [8] if operator else [4, 3]),
        ("tirx.IndexMap", {"initial_indices": 9, "final_indices": 10}),
    ]
    return json.dumps({"root_index": 11, "nodes": [{"type": kind, "data": data} for kind, data in nodes]})


def trace(index_map, is_write):
    relay = ["TransformLayout", ["b0", index_map], [0, int(is_write), None, 0], []]
    return [[["GetSBlock", [], ["B", "main"], ["b0"]], relay], []]


def checked(before, after, *layouts):
    return answers("check", *files(before, after), *(f"--layout={layout}" for layout in layouts))[0]


def audited(*afters, **more):
    steps = [{"instruction": "TransformLayout", "at": 1, "after": afters[0]}]
    steps += [{"after": after} for after in afters[1:]]
    return answers("audit", "-", stdin=json.dumps({"before": SQUARE, "steps": steps, **more}))[0]


@test
def check_compares_through_the_map():
    assert checked(SQUARE, TURNED)["verdict"] == "refuted"
    answer = checked(SQUARE, TURNED, f"A={TURN}")
    assert (answer["verdict"], answer["relaid"]) == ("proved", ["A"])
    assert checked(SQUARE, FLAT)["verdict"] == "unsupported"
    assert checked(SQUARE, FLAT, "B=lambda i, j: i * 4 + j")["verdict"] == "proved"
    assert checked(SQUARE, FLAT, f"B={TURN}", "B=lambda j, i: i * 4 + j")["verdict"] == "proved"


@test
def a_wrong_map_is_refuted():
    assert checked(SQUARE, SQUARE, f"A={TURN}")["verdict"] == "refuted"
    assert checked(SQUARE, FLAT, "B=lambda i, j: j * 4 + i")["fault"] == "differs"
    assert checked(SQUARE, FLAT, "B=lambda i, j: i * 4 + j + 1")["fault"] == "out-of-bounds"
    merged = FLAT.replace("vi * 4 + vj", "vi * 3 + vj")
    assert checked(SQUARE, merged, "B=lambda i, j: i * 3 + j")["fault"] == "differs"


@test
def padding_holds_only_what_is_promised():
    before = function(SUM.format(6, "i"), "A: T.Buffer((6,)), B: T.Buffer((1,))")
    after = function(SUM.format(8, "i // 4, i % 4"), "A: T.Buffer((2, 4)), B: T.Buffer((1,))")
    tiles = "A=lambda i: (i // 4, i % 4)"
    assert checked(before, after, tiles)["verdict"] == "refuted"
    assert checked(before, after, f"{tiles}, 1.0")["verdict"] == "refuted"
    assert checked(before, after, f"{tiles}, 0.0")["verdict"] == "proved"


@test
def a_map_may_use_a_size():
    before = sized("for i in range(n):\n    B[i] = A[i]")
    answer = checked(before, before.replace("A[i]", "A[n - 1 - i]"), "A=lambda i: n - 1 - i")
    assert answer["verdict"] == "proved"


@test
def an_unusable_layout_is_named():
    for layout, verdict, words in [
        (f"X={TURN}", "invalid", "no such buffer"),
        ("A=3", "invalid", "expected a lambda"),
        ("A=lambda i: (", "invalid", "--layout A"),
        ("A=lambda i: (i, i)", "unsupported", "takes 1 indices"),
        ("A=lambda i, j: (i, m)", "unsupported", "m is neither"),
        ("A=lambda i, j: i", "unsupported", "another rank"),
    ]:
        answer = checked(SQUARE, TURNED, layout)
        assert answer["verdict"] == verdict, answer
        assert words in answer["message"], answer


@test
def audit_takes_the_map_from_the_trace():
    assert audited(TURNED, trace=trace(graph(), False))["relaid"] == ["A"]
    assert audited(FLAT, trace=trace(graph(operator="Add"), True))["verdict"] == "proved"
    printed = f'b0 = sch.get_sblock("B")\nsch.transform_layout(b0, ("read", 0), index_map={TURN})'
    assert audited(TURNED, trace_py=printed)["verdict"] == "proved"
    assert audited(TURNED)["verdict"] == "unsupported"


@test
def a_layout_that_cannot_be_told_is_not_passed_over():
    relay = {"instruction": "TransformLayout", "at": 1, "after": TURNED}
    for unread in ("(", SQUARE + "    T.no_such_call()\n"):
        for rest in ([], [{"after": SQUARE}]):
            steps = [{"after": unread}, relay, *rest]
            line = json.dumps({"before": SQUARE, "steps": steps, "trace": trace(graph(), False)})
            assert answers("audit", "-", stdin=line)[0]["verdict"] == "unsupported"


@test
def a_pad_value_does_not_fill_the_padding_of_an_earlier_step():
    def summed(count, shape, index):
        return function(SUM.format(count, index), f"A: T.Buffer(({shape})), B: T.Buffer((1,))")

    for first, second, shapes, verdict in [
        ("(i // 4, i % 4)", "(j, i)", ("2, 4", "4, 2"), "unsupported"),
        ("(i // 2, i % 2)", "(i, j)", ("3, 2", "4, 2"), "proved"),
    ]:
        relay = 'sch.transform_layout("B", "A", '
        printed = f"{relay}lambda i: {first})\n{relay}lambda i, j: {second}, pad_value=0.0)"
        programs = (summed(6, shapes[0], first[1:-1]), summed(8, shapes[1], "i // 2, i % 2"))
        steps = [{"instruction": "TransformLayout", "at": at, "after": programs[at]} for at in (0, 1)]
        line = json.dumps({"before": summed(6, "6,", "i"), "steps": steps, "trace_py": printed})
        assert answers("audit", "-", stdin=line)[0]["verdict"] == verdict


@test
def a_pad_value_keeps_its_casts():
    before = function("B[0] = T.float32(3)", "A: T.Buffer((3,)), B: T.Buffer((1,))")
    after = function("B[0] = A[3]", "A: T.Buffer((4,)), B: T.Buffer((1,))")
    for pad, verdict in [
        ('T.Cast("float32", i)', "proved"),
        ('T.Cast("float32", i * 5) / 4', "unsupported"),
        ('T.Cast("bool", i)', "unsupported"),
    ]:
        assert checked(before, after, f"A=lambda i: i, lambda i: {pad}")["verdict"] == verdict, pad


@test
def only_a_global_parameter_can_be_re_laid():
    shared = (text.replace("(4, 4))", '(4, 4), scope="shared")', 1) for text in (SQUARE, TURNED))
    assert "not global" in checked(*shared, f"A={TURN}")["message"]


@test
def a_size_that_only_the_new_layout_has_is_unsupported():
    before, after = (
        f'{size} = TypeVar("{size}")\n'
        + function("B[0] = A[0]", f"A: T.Buffer(({size},)), B: T.Buffer((1,))")
        for size in "nm"
    )
    answer = checked(before, after, "A=lambda i: i")
    assert (answer["verdict"], "the size m" in answer["message"]) == ("unsupported", True)


@test
def the_culprit_may_follow_a_new_layout():
    answer = audited(TURNED, TURNED.replace("float32(2)", "float32(3)"), trace=trace(graph(), False))
    assert (answer["verdict"], answer["culprit"]) == ("refuted", 1)


@test
def apply_reads_the_graphs_of_each_release():
    for boxed in (True, False):
        answer = answers("apply", *files(SQUARE, json.dumps(trace(graph(boxed, "Add"), True))))[0]
        assert answer["checked"] == "proved"
        assert 'B: T.Buffer((16,), "float32")' in answer["program"]


@test
def a_broken_graph_is_invalid():
    for index_map, words in [
        (graph(operator="Sub"), "100 deep"),
        (graph(operator="Ramp"), "integer arithmetic"),
        ("{}", "no IndexMap"),
        ("{", "no IndexMap"),
    ]:
        answer = answers("apply", *files(SQUARE, json.dumps(trace(index_map, True))))[0]
        assert answer["verdict"] == "invalid", answer
        assert words in answer["message"], answer


@test
def a_padded_input_is_assumed_and_a_padded_output_filled():
    for buffer, words in [("A", "T.assume("), ("B", "T.if_then_else(")]:
        relay = f'sch.transform_layout("B", "{buffer}", lambda i, j: (i // 3, j, i % 3), pad_value=0.0)'
        answer = answers("apply", *files(SQUARE, f'{relay}\nsch.add_unit_loop("B")'))[0]
        assert answer["checked"] == "proved", answer
        assert words in answer["program"]


done()

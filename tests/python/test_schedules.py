import json

import numpy as np
import pytest
import tirproof
import tvm
from programs import dense, overrun, right, tile, wrong
from tvm import s_tir, te


def test_functions_and_modules_mix():
    assert tirproof.check(dense(), right().mod).verdict == "proved"
    assert tirproof.check(dense().script(), wrong().mod["main"]).fault == "out-of-bounds"
    with pytest.raises(TypeError, match=r"\.mod"):
        tirproof.check(dense(), right())


def test_a_module_takes_after_its_gravest_function():
    before = tvm.IRModule({"a": dense().without_attr("global_symbol"), "b": dense()})
    sch = s_tir.Schedule(before)
    sch.work_on("a")
    tile(sch).work_on("b")
    result = tirproof.check(before, overrun(sch).mod)
    assert result.refuted
    assert {name: one.verdict for name, one in result.functions.items()} == {"a": "proved", "b": "refuted"}
    assert tirproof.check_schedule(before, sch).refuted


def test_the_one_function_that_changed_keeps_its_name():
    before = tvm.IRModule({name: dense().without_attr("global_symbol") for name in ("a", "b")})
    sch = s_tir.Schedule(before)
    sch.work_on("b")
    assert tirproof.check_schedule(before, overrun(sch), function="b").refuted


def test_a_refutation_stands_if_the_second_look_is_undecided(monkeypatch):
    sch = wrong()
    sch.transform_layout("product", ("write", 0), lambda i, j: (j, i))
    audit = tirproof._history.audit_records

    def hurried(records, options, **own):
        is_second = own.get("arrays")
        return [tirproof.Result("", {"verdict": "unknown"})] if is_second else audit(records, options, **own)

    monkeypatch.setattr(tirproof._history, "audit_records", hurried)
    assert tirproof.check_schedule(dense(), sch).refuted


def test_the_guilty_step():
    assert tirproof.check_schedule(dense(), right()).verdict == "proved"
    result = tirproof.check_schedule(dense(), wrong())
    assert (result.fault, result.culprit, result.instruction) == ("out-of-bounds", 1, "Split")
    assert result.witness["x"].shape == (6, 5)


@pytest.mark.parametrize("rows", [5, 6])
def test_a_relaid_parameter_is_followed_through_the_trace(rows):
    sch = tile(s_tir.Schedule(dense(rows)))
    sch.transform_layout("product", ("read", 0), lambda i, k: (k, i))
    result = tirproof.check_schedule(dense(rows), sch)
    assert result.verdict == "proved" and result.data["relaid"] == ["x"]
    assert tirproof.check_schedule(dense(rows), overrun(sch)).instruction == "Split"


def test_a_schedule_under_assumptions():
    original = dense(te.var("n"))
    sch = overrun(s_tir.Schedule(original))
    with pytest.raises(tirproof.NotEquivalentError, match="Split"):
        tirproof.assert_equivalent(original, sch)
    assert "n % 4 == 0" in tirproof.assert_equivalent(original, sch, assume="n % 4 == 0").assumptions


def test_the_schedule_is_judged_not_its_trace():
    sch = s_tir.Schedule(wrong().mod)
    assert tirproof.check_schedule(dense(), sch).refuted
    assert "does not replay" in tirproof.check_schedule(dense(), tile(sch)).instruction
    assert tirproof.check_schedule(dense(), overrun(s_tir.Schedule._create_non_traced(dense()))).refuted


def test_another_original_does_not_pass():
    result = tirproof.check_schedule(dense(7), right())
    assert not result and "parameter" in result.message


def test_run_on_tvm_tensors():
    inputs = {
        "x": np.ones((6, 5), "float32"),
        "w": np.ones((5, 4), "float32"),
        "bias": np.float32([1, 0, -5, -9]),
    }
    run = tirproof.run(right().mod, {name: tvm.runtime.tensor(array) for name, array in inputs.items()})
    assert run.outputs["y"].tolist() == [[6, 5, 0, 0]] * 6


def test_records(tmp_path):
    path = tmp_path / "records.jsonl"
    sch = right()
    sch.transform_layout("product", ("write", 0), lambda i, j: (j, i))
    sch.sample_perfect_tile(sch.get_loops("y")[0], 2)
    tirproof.record(dense(), sch, path, id="right")
    written = tirproof.record(dense(), wrong(), path, id="wrong")
    assert [step["instruction"] for step in written["steps"]] == ["Unroll", "Split", "Unroll"]
    assert [written["trace"][0][step["at"]][0] for step in written["steps"]] == ["Unroll", "Split", "Unroll"]
    assert json.loads(path.read_text().splitlines()[1]) == written
    assert [(one.id, one.verdict, one.culprit) for one in tirproof.audit(path)] == [
        ("right", "proved", None),
        ("wrong", "refuted", 1),
    ]


@pytest.mark.parametrize("form", [lambda trace: trace, str, lambda trace: trace.as_json()])
def test_apply(form):
    program = tirproof.apply(dense(), form(right().trace)).program
    assert "T.where" in program and tirproof.check(right().mod, program)
    assert tirproof.apply(dense(), form(right().trace), sound=True).sound
    refusal = tirproof.apply(dense(), form(wrong().trace))
    assert not refusal and not refusal.sound and refusal.data["verdict"] == "refused"
    with pytest.raises(tirproof.NoResultError):
        _ = refusal.program


def named(name):
    x = te.placeholder((te.var(name, "int32"),), name=name)
    function = te.create_prim_func([x, te.compute(x.shape, lambda i: x[i] * 2, name)]).with_attr(name, name)
    sch = s_tir.Schedule(function)
    (block,) = sch.get_child_blocks(sch.get_sblock("root"))
    sch.cache_read(block, 0, "global")
    sch.split(sch.get_loops(block)[0], [None, 4], disable_predication=True)
    return function, sch


@pytest.mark.parametrize("name", ["''' \"\"\" \\", "../up", "%s{0}", "größe 輸入", "\x1b[2J", "T", "None"])
def test_names_in_tvms_objects_stay_text(name):
    function, sch = named(name)
    result = tirproof.check_schedule(function, sch)
    assert result.instruction == "Split" and len(result.witness) == 3 and "\x1b" not in result.text


@pytest.mark.parametrize("name", ["lambda", "1x", "a\0b", "two\nlines"])
def test_names_that_tvm_cannot_print_get_no_verdict(name):
    assert tirproof.check_schedule(*named(name)).verdict in ("invalid", "unsupported")

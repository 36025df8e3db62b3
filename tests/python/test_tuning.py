import sys
import types

import pytest
import tirproof
import tvm
from programs import dense, faulty, overrun, right, tile, wrong
from tvm import s_tir
from tvm.ir.utils import derived_object
from tvm.s_tir import meta_schedule as ms

CPU = tvm.target.Target({"kind": "llvm", "num-cores": 2})


@derived_object
class Builder(ms.builder.PyBuilder):
    def build(self, inputs):
        return [ms.builder.BuilderResult("nowhere", None) for _ in inputs]


@derived_object
class Future(ms.runner.PyRunnerFuture):
    def done(self):
        return True

    def result(self):
        return ms.runner.RunnerResult([1.0], None)


@derived_object
class Runner(ms.runner.PyRunner):
    def run(self, inputs):
        return [Future() for _ in inputs]


def sometimes_overruns(sch):
    """Rows are 6, so 4 and 5 are wrong."""
    factor = sch.sample_categorical([1, 2, 3, 4, 5, 6], [1 / 6] * 6)
    sch.split(sch.get_loops("y")[0], [None, factor], disable_predication=True)


def relays_a_parameter(sch):
    sch.transform_layout("product", ("read", 1), lambda k, j: (j, k))


@pytest.fixture
def tune(tmp_path, monkeypatch):
    """A real search, with nothing compiled. Returns what was measured."""
    monkeypatch.setitem(sys.modules, "tvm.s_tir.tensor_intrin", types.ModuleType("slow to import"))

    def tune(space, strategy, program=dense):
        context = ms.TuneContext(
            program(),
            target=CPU,
            space_generator=ms.space_generator.ScheduleFn(
                space, sch_rules=[], postprocs=[], mutator_probs={}
            ),
            search_strategy=strategy,
            num_threads=1,
            rand_state=1,
        )
        ms.tune_tasks(
            tasks=[context.clone()],
            task_weights=[1.0],
            work_dir=str(tmp_path),
            max_trials_global=24,
            num_trials_per_iter=3,
            builder=Builder(),
            runner=Runner(),
            cost_model="random",
            measure_callbacks=[ms.measure_callback.AddToDatabase()],
        )
        return tirproof.audit_database(tmp_path)

    return tune


def test_unguarded_a_wrong_candidate_is_kept(tune):
    assert tune(sometimes_overruns, "replay-trace").refuted


@pytest.mark.parametrize(
    "inner",
    ["replay-trace", ms.search_strategy.EvolutionarySearch(population_size=64, init_min_unmeasured=8)],
    ids=["replay", "evolution"],
)
def test_only_wrong_candidates_are_dropped(tune, inner):
    guard = tirproof.TuningGuard(timeout=600)
    measured = tune(sometimes_overruns, guard.strategy(inner))
    assert measured and guard.results.refuted
    assert len(measured) == len(guard.results) - len(guard.results.refuted)


def test_a_search_of_only_wrong_candidates_ends(tune):
    guard = tirproof.TuningGuard(timeout=600)
    assert len(tune(overrun, guard.strategy("replay-trace"))) == 0
    assert len(guard.results.refuted) == 24


def test_a_parameter_that_is_laid_anew_is_followed(tune):
    guard = tirproof.TuningGuard()
    tune(relays_a_parameter, guard.strategy("replay-trace"))
    assert "24 checked: 24 proved" in str(guard)


def test_undecided_candidates_are_kept_and_counted(tune):
    guard = tirproof.TuningGuard()
    assert len(tune(sometimes_overruns, guard.strategy("replay-trace"), faulty)) == 24
    assert "dropped 0, kept 24 undecided" in str(guard)


def test_a_database(tmp_path):
    database = ms.database.JSONDatabase(work_dir=str(tmp_path))
    for rows, sch, seconds in (
        (6, right(), 2.0),
        (6, wrong(), 1.0),
        (8, tile(s_tir.Schedule(dense(8))), 3.0),
    ):
        workload = database.commit_workload(s_tir.Schedule(dense(rows)).mod)
        database.commit_tuning_record(ms.database.TuningRecord(sch.trace, workload, [seconds], CPU, []))
    with (tmp_path / "database_tuning_record.json").open("a") as file:
        file.write('[9, []]\n[0, [[[["Unheard", [], [], []]], []], [1.0], null, []]]\n[0, [[[["Get')
    results = tirproof.audit_database(tmp_path / "database_tuning_record.json")
    assert [result.verdict for result in results] == ["proved", "refuted", "proved", *["invalid"] * 3]
    assert (results[1].id, results[1].instruction) == ("line 2", "Split")
    assert ["fastest" in result.text for result in results[:3]] == [False, True, True]


def test_a_missing_database_is_not_created(tmp_path):
    with pytest.raises(FileNotFoundError):
        tirproof.audit_database(tmp_path)
    assert not list(tmp_path.iterdir())

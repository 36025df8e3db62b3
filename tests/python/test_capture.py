"""`pytest --tirproof` and `python -m tirproof`."""

import json
import sys

import pytest
import tirproof

SUITE = """
import unittest
import pytest, tirproof, tvm
from tvm import s_tir, te
from tvm.s_tir import meta_schedule as ms
from programs import dense, faulty, overrun, right, tile, wrong

@pytest.fixture
def broken():
    return wrong()

@pytest.fixture
def breaks_afterwards():
    yield
    wrong()

def test_passes_right(): right()
def test_passes_no_schedule(): pass
def test_fails_wrong():
    sch = right()
    sch.split(sch.get_loops("y")[0], [None, 5], disable_predication=True)  # the guilty line
    sch.unroll(sch.get_loops("y")[0])
def test_fails_in_fixture(broken): pass
def test_errs_in_teardown(breaks_afterwards): pass
def test_fails_untraced(): overrun(s_tir.Schedule._create_non_traced(dense()))
def test_fails_copy(): overrun(right().copy())
def test_fails_replayed():
    trace = overrun(s_tir.Schedule(dense(8))).trace
    trace.apply_to_schedule(s_tir.Schedule(dense()), False)
def test_fails_from_database():
    database, target = ms.database.MemoryDatabase(), tvm.target.Target("llvm")
    workload = database.commit_workload(s_tir.Schedule(dense()).mod)
    trace = overrun(s_tir.Schedule(dense(8))).trace
    database.commit_tuning_record(ms.database.TuningRecord(trace, workload, [1.0], target, []))
    ms.tir_integration.compile_tir(database, dense(), target)
def test_fails_on_its_own():
    right()
    assert False
class TestUnit(unittest.TestCase):
    def test_fails_unittest(self): wrong()

def test_passes_refusal():
    sch = right()
    with pytest.raises(s_tir.ScheduleError):
        sch.compute_inline("product")
def test_passes_undecided():
    sch = s_tir.Schedule(faulty())
    sch.split(sch.get_loops("y")[0], [2, 3])
def test_skips():
    wrong()
    pytest.skip()
@pytest.mark.tirproof(skip=True)
def test_passes_unchecked(): wrong()
@pytest.mark.tirproof(assume="n % 4 == 0")
def test_passes_assuming(): overrun(s_tir.Schedule(dense(te.var("n"))))
@pytest.mark.tirproof_fault
def test_passes_expected(): assert tirproof.check_schedule(dense(), wrong()).refuted
@pytest.mark.tirproof_fault("out-of-bounds")
def test_passes_expected_kind(): wrong()
@pytest.mark.tirproof_fault("race")
def test_fails_other_kind(): wrong()
@pytest.mark.tirproof_fault
def test_fails_no_fault(): right()
"""

AT_IMPORT = """
from programs import wrong
SCHEDULE = wrong()
def test_fails_at_import(): pass
"""


@pytest.mark.parametrize("workers", [[], ["-n", "2"]], ids=["alone", "xdist"])
def test_a_suite(pytester, workers):
    pytester.makepyfile(test_suite=SUITE, test_import=AT_IMPORT)
    run = pytester.runpytest_subprocess("--tirproof", "--tirproof-records=out.jsonl", "-rfE", *workers)
    run.assert_outcomes(passed=9, failed=11, errors=1, skipped=1)
    assert all("_fails_" in line for line in run.outlines if line.startswith("FAILED"))
    run.stdout.fnmatch_lines(["*called at*test_suite.py:*# the guilty line"])
    run.stdout.fnmatch_lines(["*called at*trace.apply_to_schedule*"])
    results = tirproof.audit(pytester.path / "out.jsonl")
    verdicts = {result.id.rpartition("::")[2]: result.verdict for result in results}
    assert verdicts["test_passes_right"] == "proved" and verdicts["test_fails_wrong"] == "refuted"
    assert "test_passes_expected#2" not in verdicts
    run.stdout.fnmatch_lines(["*= tirproof =*", "proved *::test_passes_right", f"{len(results)} checked: *"])


SHARED = """
import pytest
from programs import dense, s_tir, wrong

BASE = s_tir.Schedule(dense())

def misplace(sch):
    sch.bind(sch.get_loops("product")[0], "blockIdx.x")
    sch.set_scope("product", 0, "shared")

@pytest.fixture(scope="module")
def broken(): return wrong()

@pytest.fixture(scope="module")
def asked_for(): return wrong()

@pytest.fixture(scope="module")
def fresh(): return s_tir.Schedule(dense())

@pytest.fixture
def errs():
    yield
    wrong()
    raise OSError

def test_skips(broken): pytest.skip()
@pytest.mark.tirproof(skip=True)
def test_passes_unchecked(broken): pass
@pytest.mark.xfail
def test_expected(broken): assert False
def test_passes_unrelated(fresh): pass
def test_fails_first_checked(broken): pass
def test_passes_counted_once(broken): broken.mod
def test_fails_asking(request): request.getfixturevalue("asked_for")
def test_fails_scope_of_a_copy(): misplace(BASE.copy())
def test_fails_scope_of_a_global(): misplace(BASE)
def test_fails_scope_of_a_fixture(fresh): misplace(fresh)
def test_errs_in_teardown(errs): pass
def test_passes_after_it(): pass
"""


def test_schedules_that_tests_share(pytester):
    pytester.makepyfile(
        test_shared=SHARED,
        **{"deep/conftest": "import programs\nprograms.wrong()", "deep/test_deep": "def test_fails_(): pass"},
    )
    run = pytester.runpytest_subprocess("--tirproof", "-rf")
    run.assert_outcomes(passed=5, failed=6, errors=1, skipped=1, xfailed=1)
    assert all("_fails_" in line for line in run.outlines if line.startswith("FAILED"))


def test_without_the_flag_nothing_is_checked(pytester):
    pytester.makepyfile(SUITE)
    pytester.runpytest_subprocess("--strict-markers").assert_outcomes(passed=18, failed=1, skipped=1)


def test_strict(pytester):
    pytester.makepyfile(SUITE)
    run = pytester.runpytest_subprocess("--tirproof", "--tirproof-strict", "-k", "undecided or right")
    run.assert_outcomes(passed=1, failed=1)


@pytest.mark.parametrize(
    ("code", "status", "said"),
    [
        ("right()", 0, "1 checked: 1 proved"),
        ("wrong(); sys.exit(0)", 1, "*called at*disable_predication*"),
        ("right(); sys.exit(int(sys.argv[2]))", 7, "1 checked: 1 proved"),
        ("right(); 1 / 0", 1, "ZeroDivisionError*"),
    ],
)
def test_a_script(pytester, code, status, said):
    script = pytester.makepyfile(f"import sys\nfrom programs import *\nif __name__ == '__main__': {code}")
    run = pytester.run(sys.executable, "-m", "tirproof", "--records", "out.jsonl", script, "--strict", "7")
    assert run.ret == status
    run.stderr.fnmatch_lines([said])
    assert json.loads((pytester.path / "out.jsonl").read_text())["steps"]


def test_a_relaid_parameter_is_no_false_alarm(pytester):
    pytester.makepyfile("""
        from programs import dense, s_tir

        def test_transposed():
            sch, again = s_tir.Schedule(dense(5)), s_tir.Schedule(dense(5))
            sch.transform_layout("product", ("read", 0), lambda i, k: (k, i))
            sch.trace.apply_to_schedule(again, False)
            again.transform_layout("product", ("read", 1), lambda k, j: (j, k))
    """)
    pytester.runpytest("--tirproof", "--tirproof-strict").assert_outcomes(passed=1)

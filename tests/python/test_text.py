"""The package without TVM."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import tirproof


def kernel(body, dtype="float32", extent="n"):
    return f"""
@T.prim_func
def main(A: T.Buffer(("n",), "{dtype}"), B: T.Buffer(("n",), "{dtype}")):
    n = T.int32()
    for i in range({extent}):
        {body}
"""


DOUBLE, SUM, SQUARE = (kernel(f"B[i] = A[i] {rest}") for rest in ("* T.float32(2)", "+ A[i]", "* A[i]"))
TRUNCATED = kernel("B[i] = A[i] + A[i]", extent="n // 4 * 4")
OPAQUE = kernel('B[i] = T.call_extern("float32", "twice", A[i])')
ENDLESS = """
@T.prim_func
def main(A: T.Buffer((1,), "int32")):
    for i, j in T.grid(1000000000, 1000000000):
        A[0] = A[0] * 3 + i + j
"""


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=600)


def test_a_proof_is_true():
    result = tirproof.check(DOUBLE, SUM)
    assert result and result.verdict is tirproof.Verdict.PROVED and result.verdict == "proved"
    assert repr(result).startswith("proved")


def test_a_witness_shows_the_fault():
    result = tirproof.check(DOUBLE, SQUARE)
    assert not result and result.refuted and result.fault == "differs"
    before, after = (tirproof.run(program, result.witness).outputs["B"] for program in (DOUBLE, SQUARE))
    assert (before != after).any()


def test_a_parameter_in_a_new_layout():
    backwards = kernel("B[i] = A[n - 1 - i] * T.float32(2)")
    assert tirproof.check(DOUBLE, backwards).refuted
    assert tirproof.assert_equivalent(DOUBLE, backwards, layout={"A": "lambda i: (n - 1 - i,)"}).data[
        "relaid"
    ] == ["A"]
    assert tirproof.check(DOUBLE, backwards, layout={"A": ["lambda i: (n - 1 - i,)"] * 2}).refuted


def test_analysing_and_formatting():
    block = 'with T.sblock("B"): T.reads(A[0]); B[i] = A[i]'
    (right,), (wrong,) = (tirproof.analyze(kernel(block), sizes={"n": n}) for n in (1, 2))
    assert right and not wrong and wrong.blocks[1]["declarations"]
    assert tirproof.fmt(SUM.replace(" + ", "+")) == tirproof.fmt(SUM) and "A[i] + A[i]" in tirproof.fmt(SUM)


def test_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("-").write_text(DOUBLE)
    Path("é.py").write_text(SUM)
    assert tirproof.check("-", Path("é.py"))
    missing = tirproof.check("-", "missing.py")
    assert missing.verdict == "invalid" and "missing.py" in missing.message


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        ({}, "refuted"),
        ({"assume": "n % 4 == 0"}, "proved"),
        ({"assume": ["n % 2 == 0", "n > 1"]}, "refuted"),
        ({"sizes": {"n": 8}}, "proved"),
        ({"sizes": {"n": 8}, "method": "run"}, "tested"),
    ],
)
def test_options(options, verdict):
    assert tirproof.check(SUM, TRUNCATED, **options).verdict == verdict


@pytest.mark.parametrize(
    ("before", "after", "options", "verdict"),
    [
        (DOUBLE, SQUARE, {}, "refuted"),
        (DOUBLE, OPAQUE, {}, "unsupported"),
        (DOUBLE, "not a\nprogram\0", {}, "invalid"),
        (ENDLESS, ENDLESS.replace("i + j", "i - j"), {"timeout": 1e-6, "method": "run"}, "unknown"),
    ],
    ids=["refuted", "unsupported", "invalid", "unknown"],
)
def test_only_a_pass_passes(before, after, options, verdict):
    with pytest.raises(AssertionError, match=verdict) as caught:
        tirproof.assert_equivalent(before, after, **options)
    assert caught.value.result.verdict == verdict and not caught.value.result


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda: tirproof.check(None, SUM), TypeError, "before must be TVMScript"),
        (lambda: tirproof.check(SUM, SUM.encode()), TypeError, "after must be .* not bytes"),
        (lambda: tirproof.check("a\0b", SUM), ValueError, "null"),
        (lambda: tirproof.check(SUM, SUM, asume="n > 1"), TypeError, "asume"),
        (lambda: tirproof.check(SUM, SUM, timeout=0), ValueError, "timeout wants"),
        (lambda: tirproof.check(SUM, SUM, sizes=[5]), TypeError, "mapping"),
        (lambda: tirproof.check(SUM, SUM, sizes={"n": 1.5}), ValueError, "n=1.5"),
        (lambda: tirproof.check(SUM, SUM, layout="A=lambda i: i"), TypeError, "mapping"),
        (lambda: tirproof.check(SUM, SUM, layout={"A": lambda i: i}), TypeError, "must be text"),
        (lambda: tirproof.fmt("def\n"), tirproof.NoResultError, "invalid"),
        (lambda: tirproof.check_schedule(SUM, SUM), TypeError, "PrimFunc"),
        (lambda: tirproof.run(SUM, [np.zeros(3)]), TypeError, "mapping"),
        (lambda: tirproof.run(SUM, {"A": object()}), TypeError, "input A"),
        (lambda: tirproof.TuningGuard(method="guess"), ValueError, "run or proof"),
    ],
)
def test_misuse(call, error, text):
    with pytest.raises(error, match=text):
        call()


def test_a_notebook_gets_text_as_text():
    page = tirproof.check("<script>.py", SUM)._repr_html_()
    assert "&lt;script&gt;.py" in page and "<script>" not in page


@pytest.mark.parametrize("dtype", ["float16", "float64", "int8", "uint64", "bfloat16"])
def test_run(dtype):
    import ml_dtypes  # noqa: F401 (teaches numpy bfloat16)

    given = np.arange(10).astype(dtype)[::2]
    outputs = tirproof.run(kernel("B[i] = A[i] + A[i]", dtype), {"A": given}).outputs
    assert list(outputs) == ["B"] and outputs["B"].dtype == given.dtype
    assert outputs["B"].tolist() == [0, 4, 8, 12, 16]


def test_a_run_that_faults_has_no_outputs():
    run = tirproof.run(kernel("B[i] = A[i + 1]"), sizes={"n": 3})
    assert not run and run.fault == "out-of-bounds"
    with pytest.raises(tirproof.NoResultError, match="out-of-bounds"):
        _ = run.outputs


def test_a_baseline_hides_what_did_not_change(tmp_path):
    def records(*programs):
        return [{"id": id, "before": DOUBLE, "steps": [{"after": text}]} for id, text in enumerate(programs)]

    old = tmp_path / "old.jsonl"
    old.write_text("".join(json.dumps(result.data) + "\n" for result in tirproof.audit(records(SUM, SUM))))
    (changed,) = tirproof.audit(records(SUM, SQUARE), baseline=old)
    assert (changed.id, changed.verdict) == (1, "refuted")
    assert not tirproof.audit([])


def test_threads():
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(tirproof.check, [DOUBLE] * 40, [SUM, SQUARE] * 20)
    assert [result.verdict for result in results] == ["proved", "refuted"] * 20


def test_a_small_stack_and_a_fork():
    deep = kernel("B[i] = " + " + ".join(["A[i]"] * 900))
    child = python(f"""
import os, threading, tirproof
threading.stack_size(128 << 10)
thread = threading.Thread(target=lambda: print(bool(tirproof.run({deep!r})), flush=True))
thread.start(), thread.join()
if not os.fork():
    print(tirproof.check({DOUBLE!r}, {SUM!r}).verdict)
""")
    assert child.stdout == "True\nproved\n", child.stderr


def test_ctrl_c_stops_a_call_that_lets_other_threads_run():
    """The child can end only if its signalling thread gets the GIL, and the run is cancelled."""
    child = python(f"""
import os, signal, threading, time, tirproof
signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupt():
    while time.process_time() < start + 0.5:
        time.sleep(0.01)
    os.kill(os.getpid(), signal.SIGINT)
start = time.process_time()
threading.Thread(target=interrupt, daemon=True).start()
try:
    print(tirproof.run({ENDLESS!r}, timeout=1e15))
except KeyboardInterrupt:
    print("interrupted, then", tirproof.check({DOUBLE!r}, {SUM!r}).verdict)
""")
    assert child.stdout == "interrupted, then proved\n", child.stderr


def test_text_needs_neither_tvm_nor_the_system_libraries():
    child = python(f"""
import sys, tirproof
assert tirproof.check({DOUBLE!r}, {SUM!r}) and "tvm" not in sys.modules
print(open("/proc/self/maps").read())
""")
    assert child.returncode == 0, child.stderr
    for library in ("libz3", "libgmp", "libmpfr", "libjansson"):
        mapped = [line for line in child.stdout.splitlines() if f"/{library}" in line]
        assert mapped and all("tirproof.libs" in line for line in mapped)


def test_the_command(tmp_path):
    (tmp_path / "before.py").write_text(DOUBLE)
    command = [Path(sys.executable).with_name("tirproof"), "check", "before.py", "-"]
    child = subprocess.run(command, input=SQUARE, cwd=tmp_path, capture_output=True, text=True)
    assert child.returncode == 1 and "refuted (differs)" in child.stdout

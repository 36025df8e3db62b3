"""What the Python package adds to a call of the library, and its guard to a tuning run."""

import contextlib
import ctypes
import operator
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import tirproof
import tvm
from tirproof import _library
from tvm.s_tir import meta_schedule

import operators
import peer
import record
from timing import Record

ROUNDS = 15
TRIALS = 32


def _cpu_seconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def _printed(before: Any, after: Any) -> Record:
    return {"before": before.script(), "steps": [{"after": after.script()}]}


def _bare_check() -> Callable[[Any, Any], None]:
    """Prints two programs and hands them straight to tirproof_check, ignoring the answer."""
    library = _library.library()
    receiver = _library.Receiver(lambda *_: True)
    job = ctypes.c_void_p(library.tirproof_job_new(receiver, None))

    def check(before: Any, after: Any, _kept_alive: object = receiver) -> None:
        files = [_library.file_of_text("", one.script()) for one in (before, after)]
        library.tirproof_check(job, *map(ctypes.byref, files))

    return check


def _median_by_ratio(ours: Iterable[float], others: Iterable[float]) -> tuple[float, float]:
    times = sorted(zip(ours, others, strict=True), key=lambda two: two[0] / two[1])
    return times[len(times) // 2]


def call_seconds(
    texts: Sequence[tuple[str, str]], in_c: Callable[[list[Record]], list[float]]
) -> tuple[tuple[float, float], tuple[float, float]]:
    """The package's call beside printing and the C call: made in turn, and timed apart."""
    pairs = []
    for before, after in texts:
        with contextlib.suppress(Exception):  # TVM cannot read all that it prints
            pairs.append((peer.parse(before), peer.parse(after)))
    works: list[Callable[..., object]] = [tirproof.check, _bare_check(), _printed]
    rounds = [
        [[_cpu_seconds(work, *pair) for pair in pairs] for work in works]
        + [in_c([_printed(*pair) for pair in pairs])]
        for _ in range(ROUNDS)
    ]
    ours, in_turn, printing, calling = (list(map(min, *series)) for series in zip(*rounds, strict=True))
    return _median_by_ratio(ours, in_turn), _median_by_ratio(ours, map(operator.add, printing, calling))


def tuning_seconds() -> tuple[float, float]:
    """A guarded run, and its part outside the guard."""

    def build(module: Any, target: Any, _params: Any) -> Any:  # local, so that it is sent to workers whole
        return tvm.tirx.build(tvm.s_tir.transform.RemoveWeightLayoutRewriteBlock(True)(module), target)

    function, guard = operators.build("dense_bias_relu", 128, 128, 128), tirproof.TuningGuard()
    record.tuning_context(function, record.CPU, 1)  # the first takes many seconds
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(sys.stderr):
        start = time.perf_counter()
        meta_schedule.tune_tir(
            function,
            tvm.target.Target(record.CPU),
            folder,
            TRIALS,
            strategy=guard.strategy("replay-trace"),
            builder=meta_schedule.builder.LocalBuilder(max_workers=1, f_build=build),
            cost_model="random",
            num_tuning_cores=1,
            seed=1,
        )
        total = time.perf_counter() - start
        print(guard)
    return total, total - guard.seconds

"""Every command as a user calls it: from the shell, and from Python."""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import tirproof
from tvm import s_tir, te

import operators
from timing import TIRPROOF, Record, duration, row, tally

LIMIT = 2
"""Seconds for one call. An exact run of a large program is declined at once if it would take longer."""
FUZZED_PROGRAMS = 5, 50
STAGES = 1, 10
"""Blocks, each with a step of its own, that `reduce` has to find needless."""

COMMANDS: dict[str, tuple[list[str], Callable[..., Any]]] = {
    "check": (["before", "after"], tirproof.check),
    "audit": (["record"], tirproof.audit),
    "run": (["after"], tirproof.run),
    "analyze": (["after"], tirproof.analyze),
    "apply": (["before", "trace"], tirproof.apply),
    "fmt": (["after"], tirproof.fmt),
}


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def from_shell(*words: object) -> tuple[float, str]:
    start = _children_seconds()
    output = subprocess.run([TIRPROOF, *map(str, words)], capture_output=True, text=True).stdout
    return _children_seconds() - start, output


def _both_ways(command: str, record: Record, folder: Path) -> tuple[float, float, str]:
    """The seconds from the shell and from Python, and the verdict."""
    parts, function = COMMANDS[command]
    texts = {
        "before": record["before"],
        "after": record["steps"][-1]["after"],
        "trace": json.dumps(record["trace"]),
        "record": json.dumps(record),
    }
    paths = [folder / part for part in parts]
    for path in paths:
        path.write_text(texts[path.name])
    options = {} if command == "fmt" else {"timeout": LIMIT}
    in_shell, output = from_shell(
        command, *paths, "--json", *(f"--{key}={value}" for key, value in options.items())
    )
    start = time.process_time()
    function(*paths, **options)
    return in_shell, time.process_time() - start, json.loads(output)["verdict"]


def _elapsed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[str, Any]:
    """In wall time, since the processor time of an adapter that is killed is not reported."""
    start = time.perf_counter()
    result = work(*arguments, **options)
    return duration(time.perf_counter() - start), result


def _fuzz_row(count: int, folder: Path) -> str:
    in_shell, _ = _elapsed(
        from_shell, "fuzz", "--count", count, "--jobs", 1, "--out", folder / f"shell-{count}"
    )
    in_python, found = _elapsed(tirproof.fuzz, count=count, jobs=1, out=folder / f"python-{count}")
    return row("`fuzz`", f"{count} programs", in_shell, in_python, f"{len(found)} findings")


def _copy(source: Any, name: str) -> Any:
    return te.compute(source.shape, lambda i, j: source[i, j], name)


def _buried_fault(stages: int) -> Record:
    """The README's fault, followed by needless blocks and steps."""
    *inputs, last = operators.dense_bias_relu(6, 4, 5)
    for stage in range(stages):
        last = _copy(last, f"copy{stage}")
    function = te.create_prim_func([*inputs, last])
    schedule = s_tir.Schedule(function)
    for stage in range(stages):
        schedule.split(schedule.get_loops(f"copy{stage}")[0], [None, 2])
    schedule.fuse_reduction_epilogue("C", "D")
    return tirproof.record(function, schedule)


def _reduce_row(stages: int, folder: Path) -> str:
    record, path = _buried_fault(stages), folder / "record"
    path.write_text(json.dumps(record))
    in_shell, _ = _elapsed(from_shell, "reduce", path, "--against", "tvm", "--python", sys.executable)
    in_python, reduced = _elapsed(tirproof.reduce, record, against="tvm")
    size = f"{stages + 2} blocks, {len(record['steps'])} steps"
    return row("`reduce`", size, in_shell, in_python, f"`{reduced['signature']}`")


def rows(small: Sequence[Record], large: Sequence[Record]) -> Iterator[str]:
    yield row("Command", "Inputs", "Shell", "Python", "Answers")
    yield "|---|---|--:|--:|---|"
    with tempfile.TemporaryDirectory() as folder:
        for command in COMMANDS:
            for size, records in ("small", small), ("large", large):
                in_shell, in_python, verdicts = zip(
                    *(_both_ways(command, one, Path(folder)) for one in records), strict=True
                )
                medians = (duration(statistics.median(times)) for times in (in_shell, in_python))
                yield row(f"`{command}`", size, *medians, tally(verdicts))
        yield from (_fuzz_row(count, Path(folder)) for count in FUZZED_PROGRAMS)
        yield from (_reduce_row(stages, Path(folder)) for stages in STAGES)
    yield row(
        "`--version`", "", duration(statistics.median(from_shell("--version")[0] for _ in range(21))), "", ""
    )

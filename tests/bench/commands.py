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

from timing import ROOT, TIRPROOF, Record, duration, row, tally

LIMIT = 2
"""Seconds for one call. An exact run of a large program is declined at once if it would take longer."""
FUZZED_PROGRAMS = 10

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
        seconds, output = from_shell(
            "fuzz", "--count", FUZZED_PROGRAMS, "--jobs", 1, "--out", Path(folder, "findings"), "--json"
        )
        yield row(
            "`fuzz`",
            "one program",
            duration(seconds / FUZZED_PROGRAMS),
            "",
            f"{len(output.splitlines())} findings",
        )
    seconds, output = from_shell(
        "reduce",
        ROOT / "examples" / "clamp-every-step.jsonl",
        "--against",
        "tvm",
        "--python",
        sys.executable,
        "--json",
    )
    yield row("`reduce`", "the README's fault", duration(seconds), "", f"`{json.loads(output)['signature']}`")
    yield row(
        "`--version`", "", duration(statistics.median(from_shell("--version")[0] for _ in range(21))), "", ""
    )

"""`fuzz` and `reduce`. They fork, which is not safe among Python's threads, so they run as the program."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, TypedDict

from ._commands import Record
from ._library import Job, program_path
from ._options import settings
from ._programs import wrong_kind
from ._results import NoResultError

if TYPE_CHECKING:
    from typing_extensions import Unpack


class LabOptions(TypedDict, total=False):
    against: str | None
    python: str | PathLike[str] | None
    compiled: bool
    cross_check: bool
    unproved: bool
    force: bool
    kernel: bool
    timeout: float


class CampaignOptions(LabOptions, total=False):
    seed: int
    count: int | None
    seconds: float | None
    only: str | None
    out: str | PathLike[str]
    jobs: int | None
    shard: str | None
    merge: str | PathLike[str] | Sequence[str | PathLike[str]]


def _records(
    command: Sequence[str], options: Mapping[str, Any], known: type, stdin: str = ""
) -> list[dict[str, Any]]:
    if options.get("against") == "tvm" and not options.get("python"):
        options = {**options, "python": sys.executable}
    chosen = list(settings(options, known))
    Job(chosen)  # raises for a bad value, as the other functions do
    words = [f"--{name}" if value is None else f"--{name}={value}" for name, value in chosen]
    finished = subprocess.run(
        [program_path(), *command, *words, "--json"], input=stdin.encode(), stdout=subprocess.PIPE
    )
    status = finished.returncode
    if status not in range(4):
        raise NoResultError(f"tirproof {command[0]} ended with status {status}")
    answers = [json.loads(line) for line in finished.stdout.splitlines()]
    if status > 1:
        raise NoResultError(
            answers[-1]["message"] if answers else "no step was accepted, so none was checked"
        )
    return answers


def fuzz(**options: Unpack[CampaignOptions]) -> list[dict[str, Any]]:
    """Searches for faults, and returns a reduced record of each. Raises NoResultError if it checked none."""
    return _records(["fuzz"], options, CampaignOptions)


def reduce(record: Record, **options: Unpack[LabOptions]) -> dict[str, Any]:
    """A smaller record with the same fault. Raises NoResultError if it shows none."""
    if not isinstance(record, Mapping):
        raise wrong_kind("the record", "a mapping, as tirproof.record() gives", record)
    (reduced,) = _records(["reduce", "-"], options, LabOptions, json.dumps(dict(record)))
    return reduced

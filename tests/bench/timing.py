"""Timing the library, and the rows of a table."""

import json
import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TIRPROOF = Path(os.environ.get("TIRPROOF", ROOT / "build" / "tirproof"))
TOOLS = TIRPROOF.parent / "tests" / "bench"

Record = dict[str, Any]


@dataclass
class Timings:
    seconds: list[float]
    verdicts: list[str]
    peak_mb: float


def ours(command: str, records: Sequence[Record], *options: str) -> Timings:
    """One call of the library for each record; see measure.c."""
    with tempfile.TemporaryFile("w+") as file:
        file.writelines(json.dumps(one) + "\n" for one in records)
        file.seek(0)
        output = subprocess.check_output([TOOLS / "measure", command, *options], stdin=file, text=True)
    rows = [line.split() for line in output.splitlines()]
    return Timings([float(row[0]) for row in rows], [row[1] for row in rows], float(rows[-1][2]))


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def tally(verdicts: Iterable[str]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in Counter(verdicts).most_common())


def row(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"

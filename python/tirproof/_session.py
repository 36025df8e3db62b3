"""What `pytest --tirproof` and `python -m tirproof` share: options, judging, and writing records."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from ._capture import Watched, judge_watched
from ._options import Options
from ._results import Result, Results


def add_options(add: Callable[..., object], prefix: str) -> None:
    """`add` is argparse's add_argument, or pytest's like of it."""

    def option(name: str, text: str, **how: Any) -> None:
        add(f"--{prefix}{name}", dest=f"tirproof_{name}", help=text, **how)

    option("records", "write every schedule to FILE, for tirproof audit", metavar="FILE", type=Path)
    option("timeout", "for each schedule (default 60)", metavar="SECONDS", type=float)
    option("assume", "restrict the inputs; may be repeated", metavar="CONDITION", action="append")
    option("unfinished", "waive the rule on memory scopes", action="store_true")
    option("strict", "also fail on unknown, unsupported and invalid", action="store_true")


def options_of(arguments: Any) -> Options:
    return {
        "timeout": arguments.tirproof_timeout,
        "assume": arguments.tirproof_assume,
        "unfinished": arguments.tirproof_unfinished,
    }


def examine(
    name: str, histories: Sequence[Watched], options: Options, wants_records: bool
) -> tuple[Results, list[dict[str, Any]]]:
    """The first schedule gets the plain name, so that a baseline still knows it when others are added."""
    named = [(f"{name}#{n}" if n > 1 else name, history) for n, history in enumerate(histories, 1)]
    records = [history.in_detail().printed(one)[0] for one, history in named if wants_records]
    return judge_watched(named, options), records


def failures(results: Results, strict: bool) -> list[Result]:
    return [result for result in results if result.refuted or (strict and not result)]


def write_records(path: Path, records: Iterable[dict[str, Any]]) -> None:
    with path.open("w") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)

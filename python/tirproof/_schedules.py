"""Checks and records a TVM schedule. Its steps come from replaying its trace."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING, Any

from ._capture import replayed
from ._commands import check
from ._history import History, State, Step, judge
from ._options import Layout, Options
from ._programs import Printable, Program, is_function, is_printable, is_schedule, trace_json, wrong_kind
from ._results import NotEquivalentError, Result

if TYPE_CHECKING:
    from typing_extensions import Unpack


class TracedHistory(History):
    """Has only its two ends until more is asked for."""

    def __init__(self, original: Any, schedule: Any) -> None:
        if not is_printable(original):
            raise wrong_kind("the original", "a PrimFunc or an IRModule", original)
        if not is_schedule(schedule):
            raise wrong_kind("the schedule", "a tvm.s_tir.Schedule", schedule)
        end = schedule.state.mod.functions
        super().__init__(_start(original, end), [Step("the schedule", end)])
        self._trace = schedule.trace

    def in_detail(self) -> History:
        return self if self._trace is None else replayed(self, self._trace)


def _start(original: Any, end: State) -> State:
    """A lone function takes the name that it has in the schedule."""
    import tvm

    if not is_function(original):
        return original.functions
    return tvm.IRModule({next(iter(end.keys())) if len(end) == 1 else "main": original}).functions


def check_schedule(original: Printable, schedule: Any, **options: Unpack[Options]) -> Result:
    """Says whether a schedule still computes what `original` does, and if not, which step broke it."""
    return judge([("schedule", TracedHistory(original, schedule))], options, jobs=1)[0]


def assert_equivalent(
    before: Any, after: Program | Any, *, layout: Layout | None = None, **options: Unpack[Options]
) -> Result:
    """Raises NotEquivalentError unless proved or tested. `after` is a program or a schedule."""
    __tracebackhide__ = True
    if is_schedule(after) and not layout:
        result = check_schedule(before, after, **options)
    else:
        result = check(before, after, layout=layout, **options)
    if not result:
        raise NotEquivalentError(result.text, result)
    return result


def record(
    original: Printable, schedule: Any, path: str | os.PathLike[str] | None = None, *, id: str | None = None
) -> dict[str, Any]:
    """A record of the schedule for `audit`, appended to `path` if that is given."""
    written, _ = TracedHistory(original, schedule).in_detail().printed(id)
    import tvm

    written["tvm"] = tvm.__version__
    if schedule.trace is not None:
        written |= {
            "trace": json.loads(trace_json(schedule.trace.as_json())),
            "trace_py": str(schedule.trace),
        }
    if path is not None:
        with open(path, "ab", buffering=0) as file:  # one write, so that processes can share the file
            file.write(json.dumps(written).encode() + b"\n")
    return written

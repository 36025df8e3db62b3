"""Watches the schedules that Python code builds, by wrapping TVM's methods for as long as anyone looks."""

from __future__ import annotations

import contextlib
import functools
import inspect
import os
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

from ._history import RELAYING, History, State, Step, judge
from ._options import Options
from ._results import Call, Results

UNSEEN = "a change made from C++"
_OURS = os.path.dirname(__file__) + os.sep

_watching = ContextVar("watching", default=True)
_lock = threading.Lock()
_captures: list[Capture] = []
_patches = contextlib.ExitStack()


@dataclass
class Watched(History):
    draft: bool = False
    """Made by TVM's own rules, which drop many half done."""
    copied: bool = False
    """Copied since it last changed: it may be only a common start for others."""
    read: bool = False
    """Its module was asked for since it last changed."""
    unfinished: bool = False
    """It comes from C++, which may have more to do to it."""

    def note(self, instruction: str, schedule: Any, seen: bool) -> None:
        step = Step(instruction, _state(schedule))
        if step.state.same_as(self.end):
            return
        if instruction in RELAYING and schedule.trace is not None:
            self.trace = schedule.trace
            at = max(at for at, one in enumerate(self.trace.insts) if str(one.kind.name) in RELAYING)
            step = step._replace(at=at)
        self.steps.append(step._replace(calls=_calls()) if seen else step)
        self.read = self.copied = False


class Capture:
    """Collects histories between `start` and `stop`."""

    def __init__(self) -> None:
        self.histories: dict[Any, Watched] = {}

    def start(self) -> None:
        with _lock:
            if not _captures:
                _patch_tvm()
            _captures.append(self)

    def stop(self) -> None:
        with _lock:
            _captures.remove(self)
            if not _captures:
                _patches.close()

    def take(self) -> list[Watched]:
        """Hands over those that changed their program and were not abandoned, and forgets all."""
        histories, self.histories = self.histories, {}
        taken = {}
        for schedule, history in histories.items():
            history.note(UNSEEN, schedule, seen=False)
            if history.steps and (history.read or not (history.draft or history.copied)):
                taken[history.steps[-1].state.__chandle__()] = history  # an unchanged copy counts once
        return list(taken.values())


def judge_watched(named: list[tuple[str, Watched]], options: Options) -> Results:
    results = Results()
    for name, history in named:
        waived: Options = {"unfinished": True} if history.unfinished else {}
        results += judge([(name, history)], options | waived, jobs=1)
    return results


@contextlib.contextmanager
def unwatched() -> Iterator[None]:
    token = _watching.set(False)
    try:
        yield
    finally:
        _watching.reset(token)


def _active() -> list[Capture]:
    return list(_captures) if _watching.get() else []


def _state(schedule: Any) -> State:
    return schedule.state.mod.functions


def _tvm_folder() -> str:
    import tvm

    return os.path.dirname(str(tvm.__file__)) + os.sep


def _callers() -> Iterator[Call]:
    frame = inspect.currentframe()
    while frame:
        if not frame.f_code.co_filename.startswith(_OURS):
            yield Call(frame.f_code.co_filename, frame.f_lineno)
        frame = frame.f_back


def _calls() -> tuple[Call, ...]:
    """The nearest call outside TVM, and the very nearest if that is another."""
    folder, nearest = _tvm_folder(), next(_callers())
    users = next((call for call in _callers() if not call.file.startswith(folder)), nearest)
    return (users,) if users == nearest else (users, nearest)


def _histories(schedule: Any) -> list[Watched]:
    """One for each capture, brought up to date."""
    histories = []
    for capture in _active():
        history = capture.histories.setdefault(schedule, Watched(_state(schedule), unfinished=True))
        history.note(UNSEEN, schedule, seen=False)
        histories.append(history)
    return histories


def _begin(schedule: Any) -> None:
    draft = next(_callers()).file.startswith(_tvm_folder())
    for capture in _active():
        capture.histories[schedule] = Watched(_state(schedule), draft=draft)


def _constructing(original: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    schedule = original(*arguments, **keywords)
    _begin(arguments[0] if schedule is None else schedule)
    return schedule


def _copying(original: Callable[..., Any], schedule: Any) -> Any:
    copy = original(schedule)
    for capture, history in zip(_active(), _histories(schedule), strict=False):
        capture.histories[copy] = replace(history, steps=[*history.steps], copied=False, read=False)
        history.copied = True
    return copy


def _reading(original: Callable[..., Any], schedule: Any) -> Any:
    for capture in _active():
        if history := capture.histories.get(schedule):
            history.note(UNSEEN, schedule, seen=False)
            history.read = True
    return original(schedule)


def _changing(original: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """For any function that is handed a schedule."""
    from tvm.s_tir import Schedule

    given = [one for one in (*arguments, *keywords.values()) if isinstance(one, Schedule)]
    watched = [(schedule, history) for schedule in given for history in _histories(schedule)]
    try:
        return original(*arguments, **keywords)
    finally:
        for schedule, history in watched:
            history.note(original.__name__, schedule, seen=True)


def _adopt(module: Any, schedule: Any, instruction: str, unfinished: bool) -> None:
    for capture in _active():
        history = capture.histories[schedule] = Watched(module.functions, unfinished=unfinished)
        history.note(instruction, schedule, seen=True)


def _designing(original: Callable[..., Any], context: Any) -> Any:
    schedules = original(context)
    for schedule in schedules:
        _adopt(context.mod, schedule, original.__name__, unfinished=True)
    return schedules


def _querying(original: Callable[..., Any], database: Any, mod: Any, *arguments: Any, **keywords: Any) -> Any:
    schedule = original(database, mod, *arguments, **keywords)
    if schedule is not None:
        _adopt(mod, schedule, original.__name__, unfinished=False)
    return schedule


def _patch(owner: type, name: str, around: Callable[..., Any]) -> None:
    member, reached = vars(owner)[name], getattr(owner, name)
    original = reached.fget if isinstance(member, property) else reached

    @functools.wraps(original)
    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        return around(original, *arguments, **keywords)

    setattr(owner, name, wrapper if inspect.isfunction(member) else type(member)(wrapper))
    _patches.callback(setattr, owner, name, member)


def _patch_tvm() -> None:
    from tvm.s_tir import Schedule, Trace, meta_schedule

    for name, member in list(vars(Schedule).items()):
        if inspect.isfunction(member) and not name.startswith(("_", "get", "copy", "show")):
            _patch(Schedule, name, _changing)
    _patch(Schedule, "__init__", _constructing)
    _patch(Schedule, "_create_non_traced", _constructing)
    _patch(Schedule, "copy", _copying)
    _patch(Schedule, "mod", _reading)
    _patch(Trace, "apply_to_schedule", _changing)
    _patch(Trace, "apply_json_to_schedule", _changing)
    _patch(meta_schedule.Postproc, "apply", _changing)
    _patch(meta_schedule.TuneContext, "generate_design_space", _designing)
    _patch(meta_schedule.Database, "query_schedule", _querying)

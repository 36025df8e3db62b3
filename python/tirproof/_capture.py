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

from ._history import RELAYING, History, State, Step, judge, replaces_parameter
from ._options import Options
from ._results import Call, Results

UNSEEN = "a change made from C++"
OUTSIDE_TRACE = "a change that the trace does not replay"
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
    taken: int = 0
    """How many steps it had when it was last handed over."""
    needs_replay: bool = False
    """A step of many instructions re-laid a parameter, and only the trace tells how."""

    def note(self, instruction: str, schedule: Any, seen: bool) -> None:
        step = Step(instruction, _state(schedule))
        if step.state.same_as(self.end):
            return
        if instruction in RELAYING and schedule.trace is not None:
            self.trace = schedule.trace
            at = max(at for at, one in enumerate(self.trace.insts) if str(one.kind.name) in RELAYING)
            step = step._replace(at=at)
        elif replaces_parameter(self.end, step.state):
            self.needs_replay = True
        if self.needs_replay:
            self.trace = schedule.trace
        self.steps.append(step._replace(calls=_calls()) if seen else step)
        self.read = self.copied = False

    def in_detail(self) -> History:
        return replayed(self, self.trace) if self.needs_replay and self.trace is not None else self


def replayed(history: History, trace: Any) -> History:
    """With the same ends, and a step for each instruction of the trace that changes the program."""
    import tvm
    from tvm import s_tir

    states: list[State] = []
    with unwatched(), contextlib.suppress(RuntimeError, ValueError, TypeError):
        replay = s_tir.Schedule(tvm.IRModule(dict(history.start.items())), error_render_level="none")

        def look(*arguments: Any) -> Any:  # TVM calls this before each instruction, for its decision
            states.append(_state(replay))
            return arguments[-1]

        trace.apply_to_schedule(replay, False, look)
        look(None)
    detailed = History(history.start, trace=trace)
    for at, (instruction, state) in enumerate(zip(trace.insts, states[1:], strict=False)):
        detailed.reach(Step(str(instruction.kind.name), state, at=at))
    detailed.reach(Step(OUTSIDE_TRACE, history.end))
    return detailed


class Capture:
    """Collects histories between `start` and `stop`."""

    def __init__(self) -> None:
        self.histories: dict[Any, Watched] = {}
        self._shared: dict[Any, Watched] = {}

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
            if len(history.steps) > history.taken and (history.read or not (history.draft or history.copied)):
                history.taken = len(history.steps)
                taken[history.steps[-1].state.__chandle__()] = history  # an unchanged copy counts once
        return list(taken.values())

    @contextlib.contextmanager
    def sharing(self, receive: Callable[[list[Watched]], None]) -> Iterator[None]:
        """Hands over what is built meanwhile, but remembers it: a later change is judged from its start."""
        others, self.histories = self.histories, {}
        try:
            yield
        finally:
            self._shared |= self.histories
            if taken := self.take():
                receive(taken)
            self.histories = others

    def known(self, schedule: Any) -> Watched | None:
        if schedule in self._shared and schedule not in self.histories:
            self.histories[schedule] = self._shared[schedule]
        return self.histories.get(schedule)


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
        history = capture.known(schedule) or Watched(_state(schedule), unfinished=True)
        capture.histories[schedule] = history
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
        capture.histories[copy] = replace(
            history, steps=[*history.steps], copied=False, read=False, trace=copy.trace
        )
        history.copied = True
    return copy


def _reading(original: Callable[..., Any], schedule: Any) -> Any:
    for capture in _active():
        if history := capture.known(schedule):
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

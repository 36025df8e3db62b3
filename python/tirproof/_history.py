"""The states that a module went through, and verdicts on them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ._commands import audit_records
from ._options import Options
from ._programs import is_function
from ._results import Call, Result, Results, Verdict

State = Any
"""A module's `functions`. TVM copies on write, so it stays as it is while we hold it."""

RELAYING = ("TransformLayout", "transform_layout")


class Step(NamedTuple):
    instruction: str
    state: State
    calls: tuple[Call, ...] = ()
    at: int | None = None


def kernels(state: State) -> dict[str, Any]:
    return {str(name.name_hint): function for name, function in state.items() if is_function(function)}


def changed_kernels(before: State, after: State) -> list[str]:
    old, new = kernels(before), kernels(after)
    return sorted(name for name in old | new if name not in new or not new[name].same_as(old.get(name)))


def _parameters(function: Any) -> list[Any]:
    return [*function.params, *getattr(function, "buffer_map", {}).values()]


def replaces_parameter(before: State, after: State) -> bool:
    """As a step does that gives one a new layout."""
    old, new = kernels(before), kernels(after)
    return any(
        not one.same_as(other)
        for name in old.keys() & new.keys()
        for one, other in zip(_parameters(old[name]), _parameters(new[name]), strict=False)
    )


def _script(state: State, names: Sequence[str]) -> str:
    """One kernel of several stays in a module, and so keeps its name."""
    import tvm

    every = kernels(state)
    chosen = {name: function for name, function in every.items() if name in names}
    is_lone = len(names) == len(chosen) == len(every) == 1
    return str((next(iter(chosen.values())) if is_lone else tvm.IRModule(chosen)).script())


@dataclass
class History:
    start: State
    steps: list[Step] = field(default_factory=list)
    trace: Any = None
    """What each step's `at` refers to."""

    @property
    def relays(self) -> bool:
        """Whether a step may have given a parameter a new layout, which only the trace tells."""
        states = [self.start, *(step.state for step in self.steps)]
        return self.trace is not None and any(
            step.instruction in RELAYING and replaces_parameter(earlier, step.state)
            for earlier, step in zip(states, self.steps, strict=False)
        )

    @property
    def end(self) -> State:
        return self.steps[-1].state if self.steps else self.start

    def reach(self, step: Step) -> bool:
        """Adds the step, if it changed anything."""
        changed = not step.state.same_as(self.end)
        if changed:
            self.steps.append(step)
        return changed

    def ends_only(self) -> History:
        return History(self.start, self.steps[-1:])

    def printed(self, name: str | None) -> tuple[dict[str, Any], list[Step]]:
        """A record of the kernels that changed, and the steps that it lists."""
        names = changed_kernels(self.start, self.end) or list(kernels(self.start))
        texts, listed = [_script(self.start, names)], []
        for step in self.steps:
            text = _script(step.state, names)
            if text != texts[-1]:
                texts.append(text)
                listed.append(step)
        steps = [
            {"instruction": step.instruction, "after": text} | ({} if step.at is None else {"at": step.at})
            for step, text in zip(listed, texts[1:], strict=True)
        ]
        record: dict[str, Any] = ({"id": name} if name else {}) | {"before": texts[0], "steps": steps}
        return record | ({"trace_py": str(self.trace)} if self.relays else {}), listed

    def in_detail(self) -> History:
        """With every step that can be had."""
        return self


def _in_detail(result: Result, name: str, history: History, options: Options) -> Result:
    """A second look at a refuted or unsupported one, for the culprit and for parameters that were re-laid."""
    history = history.in_detail()
    if not result.refuted and not history.relays:
        return result
    record, steps = history.printed(name)
    (detailed,) = audit_records([record], options, jobs=1, arrays=True)
    if not detailed.refuted and history.relays:
        return detailed
    if not detailed.refuted:  # out of time; the refutation stands, but not its guess at the step
        data = {
            key: value for key, value in result.data.items() if key not in ("culprit", "instruction", "diff")
        }
        return replace(result, data=data, text=result.text.partition("\n  culprit")[0])
    calls = () if detailed.culprit is None else steps[detailed.culprit].calls
    for label, call in zip(("called at", "through"), calls, strict=False):
        detailed = detailed.noting(label, call)
    return replace(detailed, calls=calls)


def judge(histories: Iterable[tuple[str, History]], options: Options, jobs: int | None = None) -> Results:
    """Judges each from end to end. Printing costs, so only one that fails has its steps printed."""
    named = list(histories)
    records = (history.ends_only().printed(name)[0] for name, history in named)
    results = audit_records(records, options, jobs=min(jobs, len(named)) if jobs and named else None)
    if len(results) != len(named):
        raise MemoryError(results[-1].text)
    return Results(
        _in_detail(result, name, history, options)
        if result.verdict in (Verdict.REFUTED, Verdict.UNSUPPORTED)
        else result
        for result, (name, history) in zip(results, named, strict=True)
    )

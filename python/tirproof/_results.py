"""What the commands answer. The texts and the data are the library's."""

from __future__ import annotations

import html
import io
import linecache
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Verdict(str, Enum):
    """From the best to the gravest. Equal to its name in lower case."""

    PROVED = "proved"
    TESTED = "tested"
    UNKNOWN = "unknown"
    UNSUPPORTED = "unsupported"
    INVALID = "invalid"
    REFUTED = "refuted"

    def __str__(self) -> str:
        return self.value


class Call(NamedTuple):
    """A line of Python that called a schedule primitive."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {linecache.getline(self.file, self.line).strip()}"


def _framed(text: str, passed: bool, failed: bool) -> str:
    colour = "#2da44e" if passed else "#cf222e" if failed else "#bf8700"
    return f'<pre style="border-left: 4px solid {colour}; padding-left: 1em">{html.escape(text)}</pre>'


def _array(npy: bytes, dtype: str) -> NDArray[Any]:
    import numpy

    array: NDArray[Any] = numpy.load(io.BytesIO(npy))
    if array.dtype.kind == "V":  # a type that numpy lacks
        import ml_dtypes

        array = array.view(getattr(ml_dtypes, dtype))
    return array


@dataclass(frozen=True, repr=False)
class _Report:
    text: str
    """As the command line prints it."""
    data: Mapping[str, Any]
    """As the command line prints it with --json."""
    _arrays: Mapping[str, bytes] = field(default_factory=dict)

    @property
    def passed(self) -> bool:
        raise NotImplementedError

    @property
    def fault(self) -> str | None:
        """`differs`, `out-of-bounds`, `race` and so on."""
        return self.data.get("fault")

    @property
    def message(self) -> str | None:
        """What is wrong, or why there is no answer."""
        return self.data.get("message")

    def _decode(self, tensors: Iterable[Mapping[str, Any]]) -> dict[str, NDArray[Any]]:
        types = {tensor["name"]: tensor["dtype"] for tensor in tensors}
        return {name: _array(npy, types.get(name, "")) for name, npy in self._arrays.items()}

    def _require_passed(self) -> None:
        if not self:
            raise NoResultError(self.text)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return _framed(self.text, self.passed, self.fault is not None)


@dataclass(frozen=True, repr=False)
class Result(_Report):
    """The verdict on two programs. True only if proved or tested."""

    functions: Mapping[str, Result] = field(default_factory=dict)
    """From `check` on modules, the result for each function. This one takes after the gravest."""
    calls: tuple[Call, ...] = ()
    """Where the culprit was called, if that was seen: in the user's code, then in TVM's."""

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.data["verdict"])

    @property
    def passed(self) -> bool:
        return self.verdict in (Verdict.PROVED, Verdict.TESTED)

    @property
    def refuted(self) -> bool:
        return self.verdict is Verdict.REFUTED

    @property
    def id(self) -> Any:
        """Of a record, a kernel or a candidate."""
        return self.data.get("id")

    @property
    def assumptions(self) -> tuple[str, ...]:
        return tuple(self.data.get("assumptions", ()))

    @property
    def culprit(self) -> int | None:
        """Among the steps that changed the program, the one after which it stays wrong."""
        return self.data.get("culprit")

    @property
    def instruction(self) -> str | None:
        """The culprit's name."""
        return self.data.get("instruction")

    @property
    def witness(self) -> dict[str, NDArray[Any]]:
        """From `check` and `check_schedule`, the inputs that show the fault."""
        return self._decode(self.data.get("witness", {}).get("inputs", ()))

    def noting(self, label: str, remark: object) -> Result:
        """With one more line of text."""
        return replace(self, text=f"{self.text}\n  {label:<10} {remark}")


class Results(list[Result]):
    """Many verdicts. True only if there are some, and all are proved or tested."""

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(result.verdict for result in self)

    @property
    def refuted(self) -> list[Result]:
        return [result for result in self if result.refuted]

    @property
    def undecided(self) -> list[Result]:
        """Unknown, unsupported or invalid."""
        return [result for result in self if not result.passed and not result.refuted]

    @property
    def summary(self) -> str:
        counts = self.counts
        parts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
        return f"{len(self)} checked: {parts}" if parts else "nothing checked"

    def table(self, proved: bool = True) -> str:
        """A line for each result, or each that is not proved; then the summary."""
        rows = [
            f"{result.verdict:<12} {result.id}  {result.fault or result.message or ''}".rstrip()
            for result in self
            if proved or result.verdict is not Verdict.PROVED
        ]
        return "\n".join([*rows, self.summary])

    def __bool__(self) -> bool:
        return len(self) > 0 and all(self)

    def __repr__(self) -> str:
        return "\n".join([*(result.text for result in self if not result), self.summary])

    def _repr_html_(self) -> str:
        return _framed(repr(self), bool(self), bool(self.refuted))


def combined(results: Sequence[Result]) -> Result:
    """One result for the functions of a module."""
    if len(results) == 1:
        return results[0]
    gravest = max(results, key=lambda result: list(Verdict).index(result.verdict))
    return replace(
        gravest,
        text="\n".join([*(result.text for result in results), Results(results).summary]),
        functions={result.data["function"]: result for result in results if "function" in result.data},
    )


class Run(_Report):
    """An exact run. True only if it finished."""

    @property
    def passed(self) -> bool:
        return bool(self.data["verdict"] == "finished")

    @property
    def outputs(self) -> dict[str, NDArray[Any]]:
        """The parameters that were written, each value rounded once. Raises unless the run finished."""
        self._require_passed()
        return self._decode(self.data["outputs"])


class Applied(_Report):
    """A trace applied by tirproof's own primitives. True unless it was refused or could not be checked."""

    @property
    def passed(self) -> bool:
        return bool(self.data["verdict"] == "applied")

    @property
    def program(self) -> str:
        """As TVMScript. Raises unless the trace was applied."""
        self._require_passed()
        return str(self.data["program"])

    @property
    def sound(self) -> bool:
        """Whether it was applied, and the kernel proved every step."""
        return (
            self.passed and not self.data["validated_steps"] and not self.data.get("unchecked_instructions")
        )


class Analysis(_Report):
    """What `analyze` says of one function. True only if it was analysed and no declaration is wrong."""

    @property
    def passed(self) -> bool:
        return bool(self.data["verdict"] == "analysed")

    @property
    def blocks(self) -> list[Mapping[str, Any]]:
        """In the order of the text; none if the function could not be analysed."""
        return list(self.data.get("blocks", ()))


class NoResultError(RuntimeError):
    """There is nothing to return: a run faulted, a trace was refused, a record shows no fault, and so on."""


class NotEquivalentError(AssertionError):
    """A check was refuted, or had to pass and did not. One that came through TVM has lost its `result`."""

    def __init__(self, text: str, result: Result | None = None) -> None:
        super().__init__(text)
        self.result = result

"""The library's commands, as functions."""

from __future__ import annotations

import io
import json
import os
from collections.abc import Iterable, Mapping
from itertools import starmap
from typing import TYPE_CHECKING, Any

from ._library import Job, file_of_text
from ._options import Layout, Options, settings
from ._programs import Program, path_file, program_file, trace_file, wrong_kind
from ._results import Analysis, Applied, NoResultError, Result, Results, Run, combined

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Unpack

Record = Mapping[str, Any]


def check(
    before: Program, after: Program, *, layout: Layout | None = None, **options: Unpack[Options]
) -> Result:
    """Says whether `after` computes what `before` does. Modules are paired by their functions' names."""
    files = program_file(before, "before"), program_file(after, "after")
    answers = Job(settings(options, arrays=True, layout=layout)).call("tirproof_check", *files)
    return combined([Result(*answer) for answer in answers])


def audit_records(records: Iterable[Record], options: Options, **own: object) -> Results:
    """One result for each record, in order."""
    lines = "".join(json.dumps(record) + "\n" for record in records)
    job = Job(settings(options, **own))
    return Results(
        starmap(Result, job.call("tirproof_audit", file_of_text("records", lines)) if lines else ())
    )


def audit(
    records: str | os.PathLike[str] | Iterable[Record],
    *,
    baseline: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    every_step: bool = False,
    **options: Unpack[Options],
) -> Results:
    """Checks records, or a file of them. With a `baseline`, returns only the verdicts that changed."""
    own = {"baseline": baseline and os.path.abspath(baseline), "jobs": jobs, "every_step": every_step}
    if isinstance(records, str | os.PathLike):
        return Results(
            starmap(Result, Job(settings(options, **own)).call("tirproof_audit", path_file(records)))
        )
    return audit_records([records] if isinstance(records, Mapping) else records, options, **own)


def _npy(name: str, value: ArrayLike) -> bytes:
    import numpy

    array = numpy.asarray(value.numpy() if hasattr(value, "numpy") else value, order="C")  # as TVM's tensors
    if array.dtype.hasobject:
        raise wrong_kind(f"the input {name}", "an array of numbers", value)
    file = io.BytesIO()
    numpy.save(file, array)
    return file.getvalue()


def run(program: Program, inputs: Mapping[str, ArrayLike] = {}, **options: Unpack[Options]) -> Run:
    """Runs a program exactly. `inputs` go by parameter name and are not changed; the others are seeded."""
    if not isinstance(inputs, Mapping):
        raise wrong_kind("inputs", "a mapping from parameter names to arrays", inputs)
    for name in options.keys() & {"assume", "method"}:
        raise TypeError(f"run takes no option {name!r}")
    job = Job(settings(options, arrays=True), {name: _npy(name, value) for name, value in inputs.items()})
    (answer,) = job.call("tirproof_run", program_file(program, "program"))
    return Run(*answer)


def apply(
    program: Program, trace: Any, *, every_step: bool = False, sound: bool = False, **options: Unpack[Options]
) -> Applied:
    """Applies a trace with tirproof's own primitives. The trace is parsed, never executed."""
    files = program_file(program, "program"), trace_file(trace)
    (answer,) = Job(settings(options, every_step=every_step, sound=sound)).call("tirproof_apply", *files)
    return Applied(*answer)


def analyze(
    program: Program,
    *,
    sizes: Mapping[str, int] = {},
    function: str | None = None,
    timeout: float | None = None,
) -> list[Analysis]:
    """For each function, its blocks' regions and properties, and the declarations that are wrong."""
    job = Job(settings({"sizes": sizes, "function": function, "timeout": timeout}))
    return list(starmap(Analysis, job.call("tirproof_analyze", program_file(program, "program"))))


def fmt(program: Program) -> str:
    """The program in TVM 0.27's spelling. Raises NoResultError if it cannot be read."""
    (answer,) = Job(()).call("tirproof_format", program_file(program, "program"))
    if "program" not in answer.data:
        raise NoResultError(answer.text)
    return str(answer.data["program"])

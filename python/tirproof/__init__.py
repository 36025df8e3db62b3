"""Checks that a TVM schedule keeps what a TensorIR program computes."""

from ._commands import analyze, apply, audit, check, fmt, run
from ._database import audit_database
from ._fuzzing import fuzz, reduce
from ._kernels import KernelChecker
from ._options import Options
from ._results import (
    Analysis,
    Applied,
    Call,
    NoResultError,
    NotEquivalentError,
    Result,
    Results,
    Run,
    Verdict,
)
from ._schedules import assert_equivalent, check_schedule, record
from ._tuning import TuningGuard

__all__ = [
    "Analysis",
    "Applied",
    "Call",
    "KernelChecker",
    "NoResultError",
    "NotEquivalentError",
    "Options",
    "Result",
    "Results",
    "Run",
    "TuningGuard",
    "Verdict",
    "analyze",
    "apply",
    "assert_equivalent",
    "audit",
    "audit_database",
    "check",
    "check_schedule",
    "fmt",
    "fuzz",
    "record",
    "reduce",
    "run",
]

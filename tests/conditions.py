"""The side conditions that the planners state, read from their source.

One is known by its file and its name: `split.covers` or, in shared code, `caches.single_writer`.
"""

import functools
import re
import tomllib

from tap import ROOT

FOLDER = ROOT / "primitives"
# The others ask questions, or have a plan checked.
NO_PLANNERS = {"queries", "samples", "replay", "verify", "schedule"}
CALL = re.compile(r"\brefuse(?:_unless_proved)?\(\s*[\w>-]+,[^,]+,([^,]+),")
# These make their result with another's code, and refuse by its conditions.
BORROWERS = {
    "tensorize": "blockize",
    "compute_at": "compute_inline",
    "reverse_compute_at": "reverse_compute_inline",
}


def _names(text: str) -> set[str]:
    table = re.findall(r"condition_names\[\] = \{(.*?)\}", text, re.S)
    return set(re.findall(r'"(\w+)"', " ".join(CALL.findall(text) + table)))


OWN = {path.stem: _names(path.read_text()) for path in FOLDER.glob("*.c") if path.stem not in NO_PLANNERS}
SHARED = {
    path.stem: _names(path.read_text())
    for path in FOLDER.glob("schedule/*.c")
    if path.stem not in NO_PLANNERS
}
CONDITIONS = {f"{file}.{name}" for file, names in (OWN | SHARED).items() for name in names}


@functools.cache
def conditions_of(refusal: str) -> set[str]:
    """Where a refusal such as `cache_read.single_writer` is stated; nowhere, if it is the checker's."""
    instruction, _, name = refusal.partition(".")
    if name in OWN.get(instruction, ()):
        return {refusal}
    files = [file for file, names in SHARED.items() if name in names]
    if len(files) > 1:
        source = (FOLDER / f"{instruction}.c").read_text() if instruction in OWN else ""
        files = [file for file in files if f"schedule/{file}.h" in source] or files
    files = files or [file for file in [BORROWERS.get(instruction, "")] if name in OWN.get(file, ())]
    return {f"{file}.{name}" for file in files}


@functools.cache
def boundary_refusals() -> list[str]:
    """Those that tests/primitives/ has a case on either side of."""
    paths = sorted((ROOT / "tests" / "primitives").glob("*.toml"))
    cases = [case for path in paths for case in tomllib.loads(path.read_text()).get("case", [])]
    return [case["condition"] for case in cases if len(case.get("sides", [])) > 1]

#!/usr/bin/env python3
"""Each side condition of the primitives, on either side of its boundary: see tests/primitives/README.md."""

import contextlib
import re
import tempfile
import tomllib
from pathlib import Path

from conditions import CONDITIONS, boundary_refusals, conditions_of
from samples import files, function
from tap import ROOT, answers, done, equal, ok

FOLDER = ROOT / "tests" / "primitives"
PROVED = set()  # the instructions of the traces that the kernel proves in full
PROGRAMS = tomllib.loads((FOLDER / "programs.toml").read_text())


def texts(case, side):
    """The program and the trace on one side of the boundary."""
    program = PROGRAMS[case["program"]]
    text = function(program["body"], program["parameters"])
    for old, new in case.get("edits", []):
        assert old in text, old
        text = text.replace(old, new)
    return text.replace("$", side), case["trace"].replace("; ", "\n").replace("$", side) + "\n"


def options_of(case):
    return ["--sound"] if case.get("sound") else []


def check_accepted(case, name, side):
    before, trace = files(*texts(case, side))
    answer = answers("apply", before, trace, "--every-step", *options_of(case))[0]
    program = answer.get("program", "")
    if answer.get("validated_steps") == []:
        PROVED.update(re.findall(r"sch\.(\w+)", texts(case, side)[1]))
    Path("after.py").write_text(program)
    runs = answers("check", before, "after.py", "--method", "run")[0]
    ok(
        runs["verdict"] in ("proved", "tested")
        and all(text in program for text in case.get("shows", []))
        and not any(text in program for text in case.get("lacks", [])),
        f"{name}: accepts {side}".strip(),
        f"{program or answer}\n{runs}",
    )


def check_refused(case, name, side):
    answer = answers("apply", *files(*texts(case, side)), *options_of(case))[0]
    ok(
        (answer["verdict"], answer.get("rule")) == ("refused", case["condition"])
        and "program" not in answer
        and ("witness" in answer) == case.get("witness", False),
        f"{name}: refuses {side}",
        str(answer),
    )


with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    for path in sorted(FOLDER.glob("*.toml")):
        for case in tomllib.loads(path.read_text()).get("case", []):
            name = ", ".join(case[key] for key in ("condition", "about") if key in case)
            check_accepted(case, name, case.get("sides", [""])[0])
            for side in case.get("sides", [])[1:]:
                check_refused(case, name, side)

# These need a file of intrinsics, or a program that no text spells.
ELSEWHERE = re.findall(
    r'"(\w+\.\w+)"',
    "".join((ROOT / "tests" / name).read_text() for name in ("tensorize.t", "unit/conditions.c")),
)
tested = {condition for refusal in boundary_refusals() + ELSEWHERE for condition in conditions_of(refusal)}
equal(sorted(CONDITIONS - tested), [], "every condition in the source has a case")
manual = (ROOT / "docs" / "primitives.md").read_text()
equal(sorted(c for c in CONDITIONS if f"`{c.split('.')[1]}`" not in manual), [], "and is in the manual")
sound = re.findall(r"\| `(\w+)` \| sound \|", (ROOT / "docs" / "soundness.md").read_text())
equal(sorted(set(sound) - PROVED), [], "the entry function of each sound primitive accepts some case")
done()

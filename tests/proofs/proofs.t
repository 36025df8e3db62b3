#!/usr/bin/env python3
"""Proves the kernel with Frama-C/WP, and writes the tables of docs/soundness.md from the results."""

import graphlib
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
import wp
from tap import ROOT, done, ok

PAGE = ROOT / "docs" / "soundness.md"
MARK = "<!-- `make proofs` writes the rest of this page. -->\n"

inputs_of = cache(wp.inputs_of)


def level_of(primitive, entries):
    """From the primitive's row in the instruction table."""
    sources = "".join(path.read_text() for path in sorted(ROOT.glob("primitives/*.c")))
    row = re.search(rf"const Primitive {primitive}_primitive = \{{(.*?)\}};", sources, re.DOTALL)
    fields = row[1] if row else ""
    rule = re.search(r"\.rule = (\w+)", fields)
    if rule and rule[1] in entries and (".adds_concurrency" not in fields or "RaceFree(" in entries[rule[1]]):
        return f"sound | `{rule[1]}`"
    return "unchecked |" if ".promises_nothing" in fields else "validated |"


def tables(results):
    header = (ROOT / "primitives/kernel/rules.h").read_text()
    proved = {function for result in results.values() for function in result.defines}
    contracts = re.findall(r"/\*@ REFINES;(.*?)\*/\nId (\w+)\(", header, re.DOTALL)
    entries = {function: more for more, function in contracts if function in proved}
    listing = (ROOT / "primitives/schedule/table.h").read_text().split("#define TRANSFORMATIONS(X)")[1]
    primitives = re.findall(r"\bX\((\w+)\)", listing)
    assumed = {function for result in results.values() for function in result.assumes} - proved
    lines = ["", "## Levels", "", "| Primitive | Level | Entry function |", "|---|---|---|"]
    lines += [f"| `{name}` | {level_of(name, entries)} |".replace("| |", "|  |") for name in primitives]
    lines += ["", "## Assumed contracts", "", "| Function | Implemented in |", "|---|---|"]
    lines += [f"| `{function}` | `{wp.TRUSTED[function]}` |" for function in sorted(assumed)]
    return "\n".join(lines) + "\n"


def home_of(function, user, results):
    """The file that proves the contract which `user` assumes. One that only shares the name does not."""
    declaration = re.compile(rf"^\w.* {function}\(", re.MULTILINE)
    declaring = {path for path in inputs_of(user) if declaration.search((ROOT / path).read_text())}
    definers = (name for name, result in results.items() if function in result.defines)
    return next((name for name in definers if declaring and declaring <= set(inputs_of(name))), None)


def main():
    files = wp.proved_files()
    with ThreadPoolExecutor(int(os.environ.get("JOBS", "1"))) as pool:
        results = dict(zip(files, pool.map(wp.prove, files), strict=True))
    homes = {name: {f: home_of(f, name, results) for f in results[name].assumes} for name in files}
    uses = {name: set(homes[name].values()) - {None} for name in files}
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        # WP checks that a recursion ends only within one file.
        for name in error.args[1]:
            results[name].problems.append("it is in a cycle of files that assume each other's contracts")
    for name, result in results.items():
        unproved = {function for function, home in homes[name].items() if not home} - set(wp.TRUSTED)
        result.problems += [f"the contract of {function} is assumed" for function in sorted(unproved)]
        ok(not result.problems, f"{name}: {result.goals} goals", "\n".join(result.problems))
    if not any(result.problems for result in results.values()):
        prose, written = PAGE.read_text().split(MARK)
        fresh = tables(results)
        unfounded = [line for line in written.splitlines() if "| sound |" in line and line not in fresh]
        ok(not unfounded, "the manual calls sound only what is proved", "\n".join(unfounded))
        if fresh != written:
            PAGE.write_text(prose + MARK + fresh)
    done()


if __name__ == "__main__":
    main()

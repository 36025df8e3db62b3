#!/usr/bin/env python3
"""Replays the recorded traces with our primitives, and compares the results with TVM's."""

import argparse
import ast
import json
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tap import CASES, answers, done, note, ok

FILES = ["dlight", "tuner", "walk", "large", "faults", "older"]
LEAST_SHARE = 0.95
SAMPLES = 12


class Builtins:
    """What extents use of `T`."""

    min, max = min, max
    int32 = int64 = int

    @staticmethod
    def Cast(_, value):
        return value

    @staticmethod
    def Select(condition, then, otherwise):
        return then if condition else otherwise

    if_then_else = Select


def loops_of(statement):
    """The variable, kind and extent of each loop in a `for`."""
    call = statement.iter
    kind = call.func.attr if isinstance(call.func, ast.Attribute) else "serial"
    names = [name.id for name in getattr(statement.target, "elts", [statement.target])]
    if kind == "grid":
        return [(name, "serial", extent) for name, extent in zip(names, call.args, strict=True)]
    kind = next((word.value.value for word in call.keywords if word.arg == "thread"), kind)
    bounds = call.args[:2]
    return [(names[0], kind, bounds[0] if len(bounds) == 1 else ast.BinOp(bounds[1], ast.Sub(), bounds[0]))]


class Sizes(dict):
    """Gives each size a value that depends only on its name and the sample."""

    def __missing__(self, name):
        return random.Random(f"{name} {self['.sample']}").choice([1, 2, 7, 33, 100, 257, 1031])


def outline(statements, values, depth, lines):
    """Loops and blocks in order. Each extent is evaluated at one point of the loops around it."""
    for statement in statements:
        inner, level = values, depth
        if isinstance(statement, ast.For):
            inner = Sizes(values)
            for name, kind, extent in loops_of(statement):
                count = eval(ast.unparse(extent), {}, inner)
                lines.append(f"{' ' * level}{kind} {count}")
                inner[name] = random.Random(f"{len(lines)} {values['.sample']}").randrange(max(count, 1))
                level += 1
        elif isinstance(statement, ast.With):
            call = statement.items[0].context_expr
            if call.func.attr in ("sblock", "block") and call.args[0].value != "root":
                lines.append(f"{' ' * level}block {call.args[0].value}")
                level += 1
        outline(getattr(statement, "body", []) + getattr(statement, "orelse", []), inner, level, lines)
    return lines


def nests(text):
    body = ast.parse(text).body
    try:
        return [outline(body, Sizes({"T": Builtins, ".sample": n}), 0, []) for n in range(SAMPLES)]
    except (TypeError, AttributeError):  # an extent that loads data
        return re.findall(r'T\.s?block\("(.*?)"', text)


def outcome(record, folder):
    """What became of a record, and the answer of `apply`."""
    before, trace, after = folder / "before.py", folder / "trace", folder / "after.py"
    before.write_text(record["before"])
    trace.write_text(json.dumps(record["trace"]))
    answer = answers("apply", before, trace, "--timeout", 20)[0]
    if answer["verdict"] != "applied":
        return answer["verdict"], answer
    after.write_text(answer["program"])
    sizes = [f"--size={name}={value}" for name, value in record.get("sizes", {}).items()]
    for options in [[], sizes] if sizes else [[]]:
        [checked] = answers("check", before, after, "--timeout", 20, *options)
        if checked["verdict"] not in ("proved", "tested"):
            return "wrong", answer
    if "apply_trace" in record.get("trace_py", "") and record.get("verdict") == "same":
        trace.write_text(record["trace_py"])
        printed = answers("apply", before, trace, "--timeout", 20)[0]
        if "program" not in printed or nests(printed["program"]) != nests(answer["program"]):
            return "forms differ", printed
    alike = nests(answer["program"]) == nests(record["steps"][-1]["after"])
    return "like TVM" if alike else "unlike TVM", answer


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the records whose id matches")
    parser.add_argument("--verbose", action="store_true", help="list those not proved or unlike TVM")
    options = parser.parse_args()
    right, wrong, faults = Counter(), Counter(), []
    for name in FILES:
        counts = Counter()
        for line in (CASES / f"{name}.jsonl").read_text().splitlines():
            record = json.loads(line)
            if not (record.get("trace") and record["steps"] and re.search(options.pattern, record["id"])):
                continue
            with tempfile.TemporaryDirectory() as folder:
                result, answer = outcome(record, Path(folder))
            is_right = record.get("verdict") == "same"
            (counts if is_right else wrong)[result] += 1
            allowed = ("like TVM", "unlike TVM", "refused")
            if result in ("wrong", "forms differ") or (not is_right and result not in allowed):
                faults.append(f"{record['id']}: {result}")
            if options.verbose and (result, answer.get("checked")) != ("like TVM", "proved"):
                why = answer.get("checked") or f"{answer.get('rule')}: {answer.get('message')}"
                note(f"{record['id']} ({record.get('verdict')}): {result}, {why}")
        note(f"{name}, right records: {dict(counts)}")
        right += counts
    note(f"wrong records: {dict(wrong)}")
    replayed = right.total()
    ok(
        right["like TVM"] >= LEAST_SHARE * replayed > 0,
        f"{right['like TVM']} of {replayed} right records replay with TVM's loop nests and block names",
    )
    ok(
        not faults,
        "each result passes `check`, and each wrong record is mended or refused",
        "\n".join(faults),
    )
    done()


if __name__ == "__main__":
    main()

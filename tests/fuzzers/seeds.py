"""Writes a starting corpus from the tests' own inputs: seeds.py HARNESS FOLDER."""

import hashlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from samples import npy
from script_cases import in_function, in_let, sections, table
from tap import ROOT

LARGEST = 4096
FINDINGS = [json.loads(line) for line in (ROOT / "examples/faults/findings.jsonl").read_text().splitlines()]


def programs() -> Iterator[str]:
    yield from (in_let(row[0]) for row in table("expressions.txt"))
    yield from (
        in_function(row[0])
        for name in ("statements.txt", "aliases.txt", "refusals.txt")
        for row in table(name)
    )
    yield from (
        text for name in ("programs.txt", "spellings.txt", "kernels.txt") for text in sections(name).values()
    )
    for path in (ROOT / "tests" / "conformance").glob("*.tir"):
        yield from path.read_text().split("\n\n")


def traces() -> Iterator[str]:
    for finding in (one for one in FINDINGS if "trace" in one):
        yield finding["trace_py"]
        yield json.dumps(finding["trace"])
        for _, inputs, attributes, _ in finding["trace"][0]:
            graphs = (text for text in inputs + attributes if str(text).startswith("{\n"))
            yield from (json.dumps(json.loads(graph), separators=(",", ":")) for graph in graphs)


def arrays() -> Iterator[bytes]:
    for number, code in enumerate(["|b1", "|i1", "<u2", ">i4", "<i8", "<f2", ">f4", "<f8", "|V1", "|V2"]):
        data = bytes(6 * int(code[2]))
        yield bytes([number]) + npy(code, (2, 3), data, fortran=number % 2 == 1, version=number % 3 + 1)


harness, folder = sys.argv[1], Path(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)
for seed in {"reader": programs, "trace": traces, "npy": arrays}[harness]():
    data = seed.encode() if isinstance(seed, str) else seed
    if len(data) <= LARGEST:
        (folder / hashlib.sha1(data).hexdigest()).write_bytes(data)

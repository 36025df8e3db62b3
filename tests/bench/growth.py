"""How time and memory grow when one thing about the input gets ten times as large."""

import textwrap
from collections.abc import Callable, Iterator
from typing import Any

from timing import Record, duration, ours, row


def _function(parameters: str, body: str) -> str:
    return f"@T.prim_func(s_tir=True)\ndef main({parameters}):\n" + textwrap.indent(body, "    ")


def _record(before: str, *steps: str) -> Record:
    return {"before": before, "steps": [{"after": text} for text in steps]}


def _chain(blocks: int, tiled: bool) -> str:
    """Each block reads what the one before it wrote."""
    names = ["A", *(f"t{i}" for i in range(blocks - 1)), "B"]
    lines = [f"{name} = T.sblock_alloc_buffer((64, 64))" for name in names[1:-1]]
    for i in range(blocks):
        loops, row = (
            ("i, k, j in T.grid(16, 4, 64)", "i * 4 + k") if tiled else ("i, j in T.grid(64, 64)", "i")
        )
        lines += [
            f"for {loops}:",
            f'    with T.sblock("b{i}"):',
            f"        vi = T.axis.spatial(64, {row})",
            "        vj = T.axis.spatial(64, j)",
            f"        T.reads({names[i]}[vj, vi])",
            f"        T.writes({names[i + 1]}[vi, vj])",
            f"        {names[i + 1]}[vi, vj] = {names[i]}[vj, vi] + T.float32({i})",
        ]
    return _function("A: T.Buffer((64, 64)), B: T.Buffer((64, 64))", "\n".join(lines) + "\n")


def _copy(loops: list[tuple[str, int]], index: str, cells: int, value: str = "A[v] * T.float32(2)") -> str:
    names, extents = (", ".join(map(str, part)) for part in zip(*loops, strict=True))
    body = f"""for {names} in T.grid({extents}):
    with T.sblock("B"):
        v = T.axis.spatial({cells}, {index})
        B[v] = {value}
"""
    return _function(f"A: T.Buffer(({cells},)), B: T.Buffer(({cells},))", body)


def _tiled(cells: int, tile: int, value: str = "A[v] * T.float32(2)") -> str:
    return _copy([("i", cells // tile), ("j", tile)], f"i * {tile} + j", cells, value)


def blocks(count: int) -> list[Record]:
    return [_record(_chain(count, tiled=False), _chain(count, tiled=True))]


def depth(count: int) -> list[Record]:
    """Twenty of the loops have two iterations, and the others one, as after splits by 1."""
    loops = [(f"i{k}", 2 if k % (count // 20) == 0 else 1) for k in range(count)]
    index = " + ".join(f"i{k} * {2 ** (k * 20 // count)}" for k in range(count))
    return [_record(_tiled(2**20, 4), _copy(loops, index, 2**20))]


def steps(count: int) -> list[Record]:
    """The first is the culprit, so the search for it judges them all."""
    return [_record(_tiled(64, 1), *(_tiled(64, 2 << k % 4, "A[v]") for k in range(count)))]


def instructions(count: int) -> list[Record]:
    trace: list[Any] = [["GetSBlock", [], ["B", "main"], ["b"]], ["GetLoops", ["b"], [], ["l0", "j"]]]
    for k in range(count // 2):
        trace += [
            ["Split", [f"l{k}", "None", 4], [1, 0], [f"o{k}", f"i{k}"]],
            ["Fuse", [f"o{k}", f"i{k}"], [1], [f"l{k + 1}"]],
        ]
    return [_record(_tiled(64, 4)) | {"trace": [trace, []]}]


def records(count: int) -> list[Record]:
    return [_record(_tiled(64, 1), _tiled(64, 4))] * count


def cells(count: int) -> list[Record]:
    return [_record(_tiled(count, 1), _tiled(count, 4))]


STUDIES: list[tuple[Callable[[int], list[Record]], int, list[str]]] = [
    (blocks, 100, ["check", "analyze", "fmt"]),
    (depth, 20, ["check", "analyze"]),
    (steps, 30, ["audit"]),
    (instructions, 10, ["apply"]),
    (records, 1000, ["stream"]),
    (cells, 100_000, ["check", "run"]),
]
LABELS = {"depth": "nested loops", "steps": "steps, to find the culprit"}


def _least_of_three(command: str, inputs: list[Record]) -> tuple[float, float, str]:
    return min(
        (one.seconds[0], one.peak_mb, one.verdicts[0]) for one in (ours(command, inputs) for _ in range(3))
    )


def rows() -> Iterator[str]:
    yield row("Growth of", "From", "Time", "At ten times that", "Peak MB", "At ten times", "Answer")
    yield "|---|---|--:|--:|--:|--:|---|"
    for make, usual, commands in STUDIES:
        for command in commands:
            (time, memory, _), (more_time, more_memory, verdict) = (
                _least_of_three(command, make(size)) for size in (usual, 10 * usual)
            )
            yield row(
                f"`{'audit' if command == 'stream' else command}`",
                f"{usual:,} {LABELS.get(make.__name__, make.__name__)}",
                duration(time),
                f"{more_time / time:.1f}x",
                f"{memory:.0f}",
                f"{more_memory:.0f}",
                verdict,
            )

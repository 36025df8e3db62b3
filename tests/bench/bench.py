"""Times tirproof beside TVM on one core, and prints the tables of docs/performance.md."""

import argparse
import json
import os
import platform
import re
import statistics
import subprocess
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import tvm
from tvm import s_tir

import commands
import growth
import operators
import package
import peer
import record
from isolate import isolated
from timing import ROOT, TOOLS, Record, Timings, duration, ours, row, tally

PEER_SECONDS = 30
Item = TypeVar("Item")


def theirs(work: Callable[[Item], float], items: Sequence[Item]) -> list[float | None]:
    """None where TVM fails. Where it overruns, it is charged only the limit."""
    results = list(isolated(work, [items[0], *items], PEER_SECONDS))[1:]  # the first warms the child up
    return [
        PEER_SECONDS
        if isinstance(result, TimeoutError)
        else None
        if isinstance(result, Exception)
        else result
        for result in results
    ]


def pairs_of(records: Sequence[Record]) -> list[tuple[str, str]]:
    return [(one["before"], one["steps"][-1]["after"]) for one in records]


def ratio_row(work: str, mine: float, other: float, remark: str) -> str:
    return row(work, duration(mine), duration(other), f"{other / mine:.1f}x", remark)


def added_row(work: str, total: float, base: float) -> str:
    return row(work, duration(total), duration(base), f"{total / base - 1:.1%}")


def compared(
    work: str,
    mine: Timings,
    other: list[float | None],
    summarise: Callable[[Iterable[float]], float] = statistics.median,
) -> str:
    """Over the records that TVM completes."""
    both = [(a, b, v) for a, b, v in zip(mine.seconds, other, mine.verdicts, strict=True) if b is not None]
    verdicts = tally(v for _, _, v in both)
    failed = f"; TVM failed on {len(other) - len(both)} more" if len(both) < len(other) else ""
    return ratio_row(
        work, summarise(a for a, _, _ in both), summarise(b for _, b, _ in both), verdicts + failed
    )


def tiled_matmul(side: int) -> Record:
    function = operators.build("matmul", side, side, side)
    # Past 2^31 cells, indices need 64 bits.
    text = re.sub(rf"\b{side}\b", f"T.int64({side})", function.script())
    function = peer.parse(text)
    schedule = s_tir.Schedule(function)
    block = schedule.get_sblock("C")
    (i, ii), (j, jj), (k, kk) = (schedule.split(loop, [None, 8]) for loop in schedule.get_loops(block))
    schedule.reorder(i, j, k, ii, kk, jj)
    schedule.reverse_compute_at(schedule.cache_write(block, 0, "local"), j)
    schedule.compute_at(schedule.cache_read(block, 1, "local"), k)
    schedule.parallel(i)
    schedule.vectorize(jj)
    schedule.decompose_reduction(block, k)
    return record.record_of(f"tiled-{side}", function, schedule)


def growth_row(side: int) -> str:
    timings = ours("audit", [tiled_matmul(side)] * 9)
    median = duration(statistics.median(timings.seconds))
    return row(f"One tiled matmul at {side:,} a side", f"{median}, {timings.verdicts[0]}")


def report(small: list[Record], large: list[Record]) -> Iterable[str]:
    yield row("Work", "tirproof", "Peer", "Speed-up", "Answers")
    yield "|---|--:|--:|--:|---|"
    other = theirs(peer.seconds_to_compile_and_run, pairs_of(small))
    yield compared("`--method run`, median small pair", ours("audit", small, "method", "run"), other)
    yield compared("Default verdict, median small pair", ours("audit", small), other)
    at_scale, other = ours("audit", large), theirs(peer.seconds_to_compile_and_run, pairs_of(large))
    yield compared("Default verdict, median large pair", at_scale, other)
    yield compared("Default verdict, all large pairs", at_scale, other, sum)
    other = theirs(peer.seconds_to_parse_and_print, [after for _, after in pairs_of(small)])
    yield compared("`fmt`, median scheduled program", ours("fmt", small), other)
    applied, other = ours("apply", small), theirs(peer.seconds_to_replay, small)
    yield compared("`apply`, median trace", applied, other)
    yield compared("`apply`, all traces", applied, other, sum)
    for line in subprocess.check_output([TOOLS / "interpret"], text=True).splitlines():
        mine, plain, work = line.split(maxsplit=2)
        yield ratio_row(f"Interpreter, {work}", float(mine), float(plain), "equal within rounding")
    yield ""
    yield row("tirproof alone", "Cost")
    yield "|---|--:|"
    yield growth_row(64)
    yield growth_row(65536)
    yield row("Peak memory over the large pairs", f"{at_scale.peak_mb:.0f} MB")
    yield ""
    yield from commands.rows(small[:30], large[:10])
    yield ""
    yield from growth.rows()
    yield ""
    yield row("The Python package", "With it", "Without", "Added")
    yield "|---|--:|--:|--:|"
    in_turn, apart = package.call_seconds(pairs_of(small), lambda records: ours("check", records).seconds)
    yield added_row("`tirproof.check`, median small pair", *in_turn)
    yield added_row("The same, against the two parts timed apart", *apart)
    yield added_row("A guarded tuning run", *package.tuning_seconds())


def read_records(paths: list[Path], most: int) -> list[Record]:
    """An even sample."""
    lines = [line for path in paths for line in path.read_text().split("\n") if line.strip()]
    count = min(most, len(lines))
    return [json.loads(lines[i * len(lines) // count]) for i in range(count)]


def setting(options: argparse.Namespace) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    small, large = (
        ", ".join(f"`{path.name}`" for path in paths) if paths else f"seed {options.seed}"
        for paths in (options.small, options.large)
    )
    processor = model[1] if model else platform.machine()
    return f"One core of {processor}; TVM {tvm.__version__}. Small pairs from {small}, large from {large}."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="for recording fresh schedules")
    parser.add_argument("--count", type=int, default=90, help="small pairs; a third as many large ones")
    parser.add_argument("--small", type=Path, nargs="+", metavar="FILE", help="records to use instead")
    parser.add_argument("--large", type=Path, nargs="+", metavar="FILE", help="records to use instead")
    parser.add_argument("--update", action="store_true", help="write the tables into docs/performance.md")
    options = parser.parse_args()
    os.environ["TVM_NUM_THREADS"] = "1"
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    few = max(options.count // 3, 1)
    small = options.small and read_records(options.small, options.count)
    large = options.large and read_records(options.large, few)
    small = small or list(record.records(options.seed, options.count, list(record.SCHEDULERS), large=False))
    large = large or list(record.records(options.seed, few, ["dlight", "tuner"], large=True))
    lines = [setting(options), ""]
    print(*lines, sep="\n")
    for line in report(small, large):
        print(line, flush=True)
        lines.append(line)
    if options.update:
        page, mark = ROOT / "docs" / "performance.md", "<!-- make bench -->"
        head, _, tail = page.read_text().split(mark)
        page.write_text("\n".join([head + mark, *lines, mark + tail]))


if __name__ == "__main__":
    main()

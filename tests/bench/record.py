"""Records fresh schedules from TVM, in the format that `tirproof audit` reads. A seed fixes them all."""

import argparse
import contextlib
import json
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import tvm
from tvm import s_tir
from tvm.s_tir import dlight, meta_schedule

import operators
from isolate import isolated
from timing import Record

CPU = {"kind": "llvm", "num-cores": 4}
GPU = {
    "kind": "cuda",
    "arch": "sm_61",
    "max_threads_per_block": 1024,
    "max_shared_memory_per_block": 49152,
    "thread_warp_size": 32,
}
SMALL_EXTENTS = range(3, 14)
LARGE_EXTENTS = (256, 384, 500, 512, 768, 1024)


def by_dlight(function: Any, chance: random.Random) -> Any:
    gpu = dlight.gpu
    target = tvm.target.Target(GPU)
    for rule in (gpu.Matmul, gpu.GEMV, gpu.Reduction, gpu.GeneralReduction, gpu.Fallback):
        with target:
            schedule = rule().apply(function, target, False)
        if schedule is not None:
            return schedule
    raise ValueError("no rule applies")


def tuning_context(function: Any, target: dict[str, Any], seed: int) -> Any:
    return meta_schedule.TuneContext(
        tvm.IRModule({"main": function}),
        target=tvm.target.Target(target),
        space_generator="post-order-apply",
        rand_state=seed,
        num_threads=1,
    )


def by_tuner(function: Any, chance: random.Random) -> Any:
    for _ in range(10):
        context = tuning_context(function, chance.choice([CPU, GPU]), chance.randrange(1, 2**30))
        schedule = chance.choice(list(context.generate_design_space()))
        schedule.enter_postproc()
        if all(postproc.apply(schedule) for postproc in context.space_generator.postprocs):
            return schedule
    raise ValueError("the tuner rejected every sample")


def random_primitive(schedule: Any, chance: random.Random) -> None:
    blocks = list(schedule.get_child_blocks(schedule.get_sblock("root")))
    block, other = chance.choice(blocks), chance.choice(blocks)
    loops, other_loops = list(schedule.get_loops(block)), list(schedule.get_loops(other))
    at = chance.randrange(len(loops))
    factors = chance.sample([None, chance.randint(2, 5)], 2)
    primitives: list[Callable[[], object]] = [
        lambda: schedule.split(loops[at], factors),
        lambda: schedule.split(loops[at], factors),
        lambda: schedule.fuse(loops[at], loops[at + 1]),
        lambda: schedule.reorder(*chance.sample(loops, len(loops))),
        lambda: schedule.loop_partition(loops[at], [chance.randint(1, 3), None]),
        lambda: schedule.parallel(loops[at]),
        lambda: schedule.vectorize(loops[-1]),
        lambda: schedule.unroll(loops[at]),
        lambda: schedule.cache_read(block, chance.randrange(2), "global"),
        lambda: schedule.cache_write(block, 0, "global"),
        lambda: schedule.reindex(block, (chance.choice(["read", "write"]), 0)),
        lambda: schedule.compute_at(block, chance.choice(other_loops)),
        lambda: schedule.reverse_compute_at(block, chance.choice(other_loops)),
        lambda: schedule.compute_inline(block),
        lambda: schedule.reverse_compute_inline(block),
        lambda: schedule.decompose_reduction(block, loops[at]),
        lambda: schedule.rfactor(loops[at], 0),
        lambda: schedule.fuse_reduction_epilogue(block, other),
        lambda: schedule.blockize(loops[at]),
    ]
    chance.choice(primitives)()


def by_walk(function: Any, chance: random.Random) -> Any:
    schedule, wanted = s_tir.Schedule(function, error_render_level="none"), chance.randint(1, 8)
    for _ in range(100):
        attempt = schedule.copy()  # a refused primitive may leave its schedule half changed
        with contextlib.suppress(Exception):
            random_primitive(attempt, chance)
            schedule, wanted = attempt, wanted - 1
        if not wanted:
            break
    return schedule


SCHEDULERS = {"dlight": by_dlight, "tuner": by_tuner, "walk": by_walk}


def steps_of(function: Any, trace: Any) -> list[Record]:
    """Replays the trace, printing the program after each instruction that changes it."""
    schedule = s_tir.Schedule(function)
    texts: list[str] = []

    def look(*arguments: Any) -> Any:  # TVM calls this before each instruction, for its decision
        texts.append(schedule.mod["main"].script())
        return arguments[-1]

    trace.apply_to_schedule(schedule, False, look)
    look(None)
    return [
        {"at": at, "instruction": str(instruction.kind.name), "after": after}
        for at, (instruction, before, after) in enumerate(zip(trace.insts, texts, texts[1:], strict=False))
        if after != before
    ]


def plain(value: Any) -> Any:
    """For json.dumps, which does not know TVM's numbers and containers."""
    if hasattr(value, "value"):
        return value.value
    return dict(value.items()) if hasattr(value, "items") else list(value)


def record_of(name: str, function: Any, schedule: Any) -> Record:
    steps = steps_of(function, schedule.trace)
    if not steps:
        raise ValueError("the schedule changes nothing")
    return {
        "id": name,
        "tvm": tvm.__version__,
        "before": s_tir.Schedule(function).mod["main"].script(),
        "trace": json.loads(json.dumps(schedule.trace.as_json(), default=plain)),
        "trace_py": str(schedule.trace),
        "steps": steps,
    }


def sample(seed: int, number: int, origin: str, large: bool) -> Record:
    chance = random.Random(f"{seed}-{number}")
    operator = chance.choice(list(operators.OPERATORS))
    n, m, k = (chance.choice(LARGE_EXTENTS if large else SMALL_EXTENTS) for _ in range(3))
    symbolic = origin != "tuner" and not large and chance.random() < 0.25
    function = operators.build(operator, None if symbolic else n, m, k)
    return record_of(f"{origin}-{operator}-{seed}-{number}", function, SCHEDULERS[origin](function, chance))


def records(seed: int, count: int, origins: Sequence[str], large: bool) -> Iterator[Record]:
    """Of `count` attempts, those that TVM completes; the others are named on standard error."""
    if "tuner" in origins:  # the first context takes many seconds, so every child inherits it
        tuning_context(operators.build("matmul", 4, 4, 4), GPU, 1)
    results = isolated(lambda i: sample(seed, i, origins[i % len(origins)], large), range(count), 60)
    for number, result in enumerate(results):
        if isinstance(result, Exception):
            print(f"attempt {number}: {str(result).splitlines()[0][:150]}", file=sys.stderr)
        else:
            yield result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=60, help="schedules to attempt")
    parser.add_argument("--origins", nargs="+", choices=SCHEDULERS, default=list(SCHEDULERS))
    parser.add_argument("--large", action="store_true", help="extents of 256 to 1024, not 3 to 13")
    options = parser.parse_args()
    for record in records(options.seed, options.count, options.origins, options.large):
        print(json.dumps(record), flush=True)


if __name__ == "__main__":
    main()

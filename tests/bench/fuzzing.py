"""The processor time of one checked step: `tirproof fuzz` on our primitives, beside TVM on the same seed."""

import argparse
import json
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from tvm import s_tir

import peer
from isolate import isolated
from timing import TIRPROOF, duration

PEER_SECONDS = 30


def campaign(folder: Path, seed: int, count: int, *options: str) -> list[dict[str, Any]]:
    arguments = ["--seed", str(seed), "--count", str(count), "--jobs", "1", "--out", str(folder)]
    subprocess.run([TIRPROOF, "fuzz", *arguments, *options], capture_output=True, check=False)
    return [json.loads(line) for line in (folder / "journal-1-of-1.jsonl").read_text().splitlines()]


def our_seconds(folder: Path, seed: int, count: int) -> float:
    """All of a campaign, with its refusals, for each accepted step."""
    start = resource.getrusage(resource.RUSAGE_CHILDREN)
    accepted = sum(line.get("accepted", 0) for line in campaign(folder, seed, count))
    end = resource.getrusage(resource.RUSAGE_CHILDREN)
    return float((end.ru_utime + end.ru_stime - start.ru_utime - start.ru_stime) / accepted)


def requests_of(folder: Path, seed: int, count: int) -> list[dict[str, Any]]:
    """The first step of each schedule, from an adapter that refuses everything."""
    log = folder.with_suffix(".jsonl")
    refuser = """echo '{"protocol": 1, "name": "none", "version": "0"}'; while read -r request; do
        printf '%s\\n' "$request" >> LOG; echo '{"status": "invalid", "reason": "none"}'; done"""
    campaign(folder, seed, count, "--against", refuser.replace("LOG", shlex.quote(str(log))))
    return [json.loads(line) for line in log.read_text().splitlines()]


def seconds_to_schedule_compile_and_run(request: dict[str, Any]) -> float:
    """Parsing, making the inputs and running the original are not counted."""
    function = peer.parse(request["program"])
    arrays = peer.arguments_for(function)
    start = time.process_time()
    schedule = s_tir.Schedule(function)
    exec(request["steps"][0], {"sch": schedule})
    peer.execute(peer.compiled(schedule.mod["main"]), arrays)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=200, help="programs; TVM gets two requests for each")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ours = our_seconds(Path(folder, "ours"), options.seed, options.count)
        requests = requests_of(Path(folder, "theirs"), options.seed, options.count)
    sample = requests[:: max(len(requests) // (2 * options.count), 1)]
    results = isolated(seconds_to_schedule_compile_and_run, sample, PEER_SECONDS)
    seconds = [result for result in results if isinstance(result, float)][1:]  # the first warms TVM up
    theirs = statistics.mean(seconds)
    sys.stdout.write(
        f"An accepted step: {duration(ours)} here, {duration(theirs)} in TVM (mean of {len(seconds)}): "
        f"{theirs / ours:.0f}x\n"
    )


if __name__ == "__main__":
    main()

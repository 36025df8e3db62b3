"""Runs Frama-C/WP on one file, and reads what it proved and what it assumed."""

import hashlib
import json
import os
import re
import subprocess
import tempfile
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tirproof" / "proofs"

# The only contracts that may be assumed, and the files that implement them.
TRUSTED = {"oracle_implies": "primitives/kernel/logic/oracle.c"}

# Each of these would make a proof pass without proving anything.
FORBIDDEN = re.compile(r"\b(admit|axiom|inductive|union|terminates)\b")

OPTIONS = """-c11 -cpp-extra-args=-I. -metrics -wp -wp-rte -wp-par 1 -wp-timeout 7200
    -warn-signed-downcast -warn-unsigned-downcast -warn-unsigned-overflow
    -wp-definitions-terminate -wp-declarations-terminate"""
DRIVER = Path(__file__).resolve().with_name("z3.drv")
PROGRAMS = {
    "z3": (DRIVER, "-smt2 auto_config=false smt.mbqi=false smt.arith.solver=2 pi.block_loop_patterns=false"),
    "cvc4": ("cvc4_17", "--lang=smt2"),
}

# Tried in turn, each with a limit in seconds of its own processor time, so that a busy machine cannot fail a
# proof. WP's limit, on the clock, is set out of the way. Z3 comes again in case the machine is a slow one.
Attempts = tuple[tuple[str, int], ...]
PATIENT: Attempts = (("z3", 2), ("cvc4", 60), ("z3", 60))


@dataclass
class Result:
    goals: int
    problems: list[str]
    defines: list[str]
    assumes: list[str]


def digest_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout.strip()


@cache
def version_of(program: str) -> str:
    return str(re.findall(r"\d+(?:\.\d+)+", output_of(program, "--version"))[0])


@cache
def setup() -> str:
    """A digest of the tools and of how they are run."""
    tools = [version_of(program) for program in ("frama-c", "why3", *PROGRAMS)]
    return digest_of(tools, Path(__file__).read_text(), DRIVER.read_text())


def proved_files() -> list[str]:
    kernel = sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("primitives/kernel/**/*.c"))
    return [
        "spec/node.h",
        "tests/proofs/examples.h",
        *(name for name in kernel if name not in TRUSTED.values()),
    ]


def inputs_of(name: str) -> list[str]:
    """The file and our headers that it includes."""
    return [word for word in output_of("gcc", "-MM", "-I.", name).split()[1:] if word != "\\"]


def why3_configuration(attempts: Attempts) -> str:
    text = "[main]\nmagic = 14\n"
    for folder in ("datadir", "libdir"):
        text += f'{folder} = "{output_of("why3", f"--print-{folder}")}"\n'
    for number, (program, seconds) in enumerate(attempts):
        driver, options = PROGRAMS[program]
        text += f'[prover]\nname = "{program}-{number}"\nshortcut = "attempt{number}"\n'
        text += f'version = "{version_of(program)}"\ndriver = "{driver}"\n'
        text += f'command = "prlimit --core=0 --cpu={seconds} {program} {options} %f"\n'
    return text


def functions_under(heading: str, log: str) -> dict[str, bool]:
    """The functions in one list of Frama-C's metrics, and whether the file uses each."""
    listing = re.findall(rf"{heading} functions \(\d+\)\s+=+\n(.*?)\n\s*\n", log, re.DOTALL)[0]
    entries = (entry.split(maxsplit=1) for entry in listing.split(";") if entry.strip())
    return {name: uses.split() != ["(0", "call)"] for name, uses in entries}


def run(name: str, *options: str, root: Path = ROOT, attempts: Attempts = PATIENT) -> Result:
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w") as configuration:
        configuration.write(why3_configuration(attempts))
        configuration.flush()
        provers = ",".join(f"attempt{number}" for number in range(len(attempts)))
        cached = ["-wp-cache", "update", "-wp-cache-dir", str(CACHE / f"goals-{setup()}")]
        finished = subprocess.run(
            ["frama-c", name, *OPTIONS.split(), "-wp-prover", provers, *cached, *options],
            cwd=root,
            env={**os.environ, "WHY3CONFIG": configuration.name, "PWD": str(root)},
            capture_output=True,
            text=True,
            check=False,
        )
    log = finished.stdout + finished.stderr
    counts = re.search(r"Proved goals: +(\d+) / (\d+)", log)
    if finished.returncode != 0 or not counts:
        raise RuntimeError(f"Frama-C failed on {name}:\n{log[-3000:]}")
    problems = []
    # Frama-C exits with 0 when goals fail.
    if counts[1] != counts[2]:
        problems.append(f"only {counts[1]} of {counts[2]} goals are proved")
        problems += re.findall(r"\[Failed\] (.*)", log)
    declared = functions_under("Specified-only", log) | functions_under("Undefined and unspecified", log)
    assumed = sorted(function for function, is_used in declared.items() if is_used)
    return Result(int(counts[2]), problems, sorted(functions_under("Defined", log)), assumed)


def prove(name: str) -> Result:
    """Skips the proof if it has passed on the same inputs and with the same setup."""
    texts = {path: (ROOT / path).read_text() for path in inputs_of(name)}
    stamp = CACHE / f"{digest_of(name, texts, setup())}.json"
    if stamp.exists():
        return Result(**json.loads(stamp.read_text()))
    result = run(name)
    for path, text in texts.items():
        checked = re.sub(r"/\*[^@].*?\*/", "", text, flags=re.DOTALL)
        result.problems += [f"{path} uses `{word}`" for word in FORBIDDEN.findall(checked)]
    if not result.problems:
        unfinished = stamp.with_suffix(f".{os.getpid()}")
        unfinished.write_text(json.dumps(asdict(result)))
        unfinished.replace(stamp)
    return result

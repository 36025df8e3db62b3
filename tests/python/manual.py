"""Finds every code block of the manual, says which test runs it, and runs those that show a console."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("docs/*.1")])

FENCED = r"^(?P<fence> *(?:```+|~~~+))(?P<language>.*)\n(?P<text>(?:.*\n)*?)(?P=fence)"
INDENTED = r"^\n(?P<indented>(?: {4}|\t).*\n)"
IN_MAN_PAGE = r"^\.(?:EX|nf)\n(?P<roff>(?:.*\n)*?)\.(?:EE|fi)"

# The first row that fits says who runs a block: patterns for its page, its language and its text.
RUNNERS = [
    (r"python\.md", "console|sh", "", "package"),
    (".*", "python", "", "package"),
    (r"adding-a-primitive\.md", "c|console", "", "guide"),
    (r"README\.md", "sh", "", "ci"),
    (".*", "console", "--against tvm", "tvm"),
    (".*", "console", "make waivable", "legality"),
    (".*", "console", "", "plain"),
]


class Block(NamedTuple):
    page: str
    language: str
    text: str

    @property
    def runner(self):
        """None if no test runs it."""
        if self.language == "console" and not self.text.startswith("$ "):
            return None
        for page, language, text, runner in RUNNERS:
            if re.fullmatch(page, self.page) and re.fullmatch(language, self.language) and text in self.text:
                return runner
        return None


def blocks_of(page, text):
    if page.endswith(".1"):
        for found in re.finditer(IN_MAN_PAGE, text, re.M):
            yield Block(
                page, "console", found["roff"].replace(r"\-", "-").replace(r"\(aq", "'").replace(r"\&", "")
            )
    else:
        for found in re.finditer(f"{FENCED}|{INDENTED}", text, re.M):
            yield Block(page, found["language"] or "", found["indented"] or found["text"])


BLOCKS = [block for page in PAGES for block in blocks_of(page.name, page.read_text())]


def blocks(runner, language):
    return [block for block in BLOCKS if (block.runner, block.language) == (runner, language)]


def _pattern(line):
    return r"(?:.*\n)*" if line.strip() == "..." else ".*".join(map(re.escape, line.split("...")))


def commands_of(block):
    """Each command, with a pattern for its output. "..." stands for any text, or alone for any lines."""
    return [
        (command, "".join(map(_pattern, shown.splitlines(keepends=True))))
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.text, re.M)
    ]


def shortened(command):
    """The one change that is made to an example: a campaign of any length gets two programs."""
    return re.sub(r"--(seconds|count) \d+", "--count 2", command)


def run_consoles(runner, build):
    """For each command: whether it printed what is shown, its name, and what it printed.

    Each block runs in a fresh folder that stands for the checkout, with the `tirproof` of `build`.
    """
    path = os.pathsep.join([str(build), str(Path(sys.executable).parent), os.environ["PATH"]])
    for block in blocks(runner, "console"):
        with tempfile.TemporaryDirectory() as folder:
            for name, target in ("examples", ROOT / "examples"), ("tests", ROOT / "tests"), ("build", build):
                Path(folder, name).symlink_to(target)
            Path(folder, "Makefile").write_text(f"Makefile: ;\n%:\n\t@$(MAKE) -s -C '{ROOT}' $@\n")
            for command, pattern in commands_of(block):
                found = subprocess.run(
                    shortened(command),
                    shell=True,
                    cwd=folder,
                    env={**os.environ, "PATH": path},
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    text=True,
                )
                is_as_shown = re.fullmatch(pattern, found.stdout) and found.returncode in range(126)
                yield is_as_shown, f"{block.page}: {command}", found.stdout

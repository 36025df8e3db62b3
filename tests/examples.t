#!/usr/bin/env python3
"""Runs the console examples of the README and docs/, and holds the manual to --help."""

import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from python.manual import blocks, console_examples
from tap import ROOT, TIRPROOF, done, equal, ok, test, tirproof

GUIDE = ROOT / "docs" / "adding-a-primitive.md"


def run_examples(page, program):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "examples").symlink_to(ROOT / "examples")
        environment = {**os.environ, "PATH": f"{program.parent}:{os.environ['PATH']}"}
        for command, pattern in console_examples(page):
            found = subprocess.run(
                command,
                shell=True,
                cwd=folder,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            ).stdout
            ok(re.fullmatch(pattern, found), f"{page.name}: {command}", found)


# The examples of python.md need the installed package, whose own tests run them.
for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
    if page.name not in ("python.md", GUIDE.name):
        run_examples(page, TIRPROOF)


@test
def the_primitive_of_the_guide_builds():
    table, build = Path("primitives/schedule/table.h"), TIRPROOF.parent
    table.parent.mkdir(parents=True)
    table.write_text((ROOT / table).read_text().replace("X(rfactor)", "X(reverse) X(rfactor)"))
    Path("reverse.c").write_text(*blocks(GUIDE, "c"))
    flags = shlex.split(f"-std=c11 -D_GNU_SOURCE -Wall -Werror -pthread -I. {os.environ.get('CFLAGS', '')}")
    parts = ["reverse.c", ROOT / table.with_suffix(".c"), *build.glob("cli/*.o"), build / "libtirproof.a"]
    libraries = re.search(r"^LDLIBS = (.*)", (ROOT / "Makefile").read_text(), re.M)[1].split()
    subprocess.run(["cc", *flags, f"-I{ROOT}", *parts, *libraries, "-o", "tirproof"], check=True)
    run_examples(GUIDE, Path("tirproof").resolve())


commands = re.findall(r"^  ([a-z]+) ", tirproof("--help").stdout, re.M)
options = {
    word
    for command in commands
    for word in re.findall(r"^  (--\S+)", tirproof(command, "--help").stdout, re.M)
}
for page in "commands.md", "tirproof.1":
    text = (ROOT / "docs" / page).read_text().replace(r"\-", "-")
    equal(
        [word for word in sorted([*commands, *options]) if word not in text], [], f"{page} has all of --help"
    )
groff = subprocess.run(
    ["groff", "-man", "-ww", "-z", ROOT / "docs" / "tirproof.1"], capture_output=True, text=True
)
equal(groff.stderr, "", "the man page is well formed")
done()

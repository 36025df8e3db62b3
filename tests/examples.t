#!/usr/bin/env python3
"""Runs the examples of the manual, sees that none is left to no test, and holds the manual to --help."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from python.manual import BLOCKS, PAGES, blocks, blocks_of, run_consoles
from tap import ROOT, TIRPROOF, done, equal, ok, test, tirproof

equal([block for block in BLOCKS if not block.runner], [], "each code block has a test that runs it")
for outcome in run_consoles("plain", TIRPROOF.parent):
    ok(*outcome)


@test
def a_block_that_no_test_would_run_is_noticed():
    for page, text in [
        ("new.md", "So:\n\n    tirproof fmt a.py\n"),
        ("new.md", "- So:\n  ```\n  tirproof fmt a.py\n  ```\n"),
        ("new.md", "~~~sh\ntirproof fmt a.py\n~~~\n"),
        ("new.md", "```console\ntirproof fmt a.py\n```\n"),
        ("new.1", ".nf\ntirproof fmt a.py\n.fi\n"),
    ]:
        assert [block.runner for block in blocks_of(page, text)] == [None], text


@test
def ci_runs_the_commands_that_the_readme_starts_with():
    lines = [line.split("#")[0].strip() for block in blocks("ci", "sh") for line in block.text.splitlines()]
    assert lines and set(lines) <= set((ROOT / ".ci" / "run").read_text().splitlines())


@test
def the_targets_of_make_that_the_text_names_exist():
    text = "".join(page.read_text() for page in PAGES)
    targets = {word for words in re.findall(r"`make ([a-z][a-z -]*)", text) for word in words.split()}
    rules = re.findall(r"^([a-z%-]+):", (ROOT / "Makefile").read_text(), re.M)
    assert targets and all(re.fullmatch("|".join(rules).replace("%", ".+"), target) for target in targets)


@test
def the_primitive_of_the_guide_builds():
    table, build = Path("primitives/schedule/table.h"), TIRPROOF.parent
    table.parent.mkdir(parents=True)
    table.write_text((ROOT / table).read_text().replace("X(rfactor)", "X(reverse) X(rfactor)"))
    Path("reverse.c").write_text(*(block.text for block in blocks("guide", "c")))
    flags = shlex.split(f"-std=c11 -D_GNU_SOURCE -Wall -Werror -pthread -I. {os.environ.get('CFLAGS', '')}")
    parts = ["reverse.c", ROOT / table.with_suffix(".c"), *build.glob("cli/*.o"), build / "libtirproof.a"]
    libraries = re.search(r"^LDLIBS = (.*)", (ROOT / "Makefile").read_text(), re.M)[1].split()
    subprocess.run(["cc", *flags, f"-I{ROOT}", *parts, *libraries, "-o", "tirproof"], check=True)
    for outcome in run_consoles("guide", Path.cwd()):
        ok(*outcome)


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

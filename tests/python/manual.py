"""Finds the examples in a page of the manual."""

import re


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


def _pattern(line):
    return r"(?:.*\n)*" if line.strip() == "..." else ".*".join(map(re.escape, line.split("...")))


def console_examples(page):
    """Each command, with a pattern for its output. "..." stands for any text, or alone for any lines."""
    return [
        (command, "".join(map(_pattern, shown.splitlines(keepends=True))))
        for block in blocks(page, "console")
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)
    ]

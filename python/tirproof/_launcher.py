"""The `tirproof` command of the wheel, which becomes the C program."""

import os
import sys
from typing import NoReturn

from ._library import program_path


def main() -> NoReturn:
    # So that `fuzz --against tvm` finds this environment's Python, even if it is not activated.
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])
    os.execv(program_path(), ["tirproof", *sys.argv[1:]])

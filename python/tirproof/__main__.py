"""Runs a Python script, then checks every TVM schedule that it built.

With a command in place of the script, as in `python -m tirproof check A B`, it is `tirproof` itself.
"""

import argparse
import os
import runpy
import sys
import traceback

from . import _launcher
from ._capture import Capture
from ._options import validate
from ._session import add_options, examine, failures, options_of, write_records


def _run(script: str, arguments: list[str]) -> int:
    """As `python` would; returns the exit status."""
    sys.argv = [script, *arguments]
    sys.path[0] = os.path.dirname(os.path.realpath(script))
    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit as leaving:
        if leaving.code is None or isinstance(leaving.code, int):
            return leaving.code or 0
        print(leaving.code, file=sys.stderr)
        return 1
    except Exception:
        traceback.print_exc()
        return 1
    return 0


def main() -> int:
    if sys.argv[1:] and sys.argv[1].isalpha() and not os.path.exists(sys.argv[1]):
        _launcher.main()
    parser = argparse.ArgumentParser(prog="python -m tirproof", description=__doc__)
    add_options(parser.add_argument, "")
    parser.add_argument("script")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="for the script")
    given = parser.parse_args()
    path = given.tirproof_records and given.tirproof_records.absolute()
    script, capture = os.path.abspath(given.script), Capture()
    try:
        os.stat(script)
        validate(options_of(given))
        if path:
            write_records(path, [])
        capture.start()
    except (ValueError, OSError, ImportError) as error:
        parser.error(str(error))

    status = _run(script, given.arguments)
    capture.stop()
    results, records = examine(given.script, capture.take(), options_of(given), bool(path))
    if path:
        write_records(path, records)
    wrong = failures(results, given.tirproof_strict)
    sys.stdout.flush()
    print(*(result.text for result in wrong), results.table(), sep="\n\n", file=sys.stderr)
    return 1 if results.refuted else status or (3 if wrong else 0)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""The examples of the manual that need `make waivable`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from python.manual import run_consoles
from tap import TIRPROOF, done, ok

for outcome in run_consoles("legality", TIRPROOF.parents[1]):
    ok(*outcome)
done()

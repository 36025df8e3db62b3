"""The examples of the manual that need the package, as they stand there."""

import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
import tirproof
import tvm
from manual import ROOT, blocks, commands_of
from programs import dense, right
from tvm.s_tir import meta_schedule

CPU = tvm.target.Target({"kind": "llvm", "num-cores": 1})


@pytest.fixture(autouse=True)
def _in_a_copy_of_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    Path("examples", "python").mkdir(parents=True)
    Path("examples/python/test_dense.py").write_text((ROOT / "examples/python/test_dense.py").read_text())


@pytest.mark.parametrize("code", [block.text for block in blocks("package", "python")])
def test_python(code):
    without_xgboost = partial(meta_schedule.tune_tir, cost_model="random", num_tuning_cores=1)
    names = {"tirproof": tirproof, "tvm": tvm, "meta_schedule": SimpleNamespace(tune_tir=without_xgboost)}
    names |= {"func": dense(), "sch": right(), "model": tvm.IRModule({"main": dense()}), "target": CPU}
    exec(re.sub(r'"tuning", \d+', '"tuning", 0', code), names)  # test_examples.py runs a search with trials


@pytest.mark.parametrize("block", blocks("package", "console"))
def test_console(block):
    for command, pattern in commands_of(block):
        found = subprocess.run(command, shell=True, capture_output=True, text=True).stdout
        assert re.search(pattern, re.sub(r"={9,}", "=" * 27, found)), found


def test_comparing_with_a_baseline():
    (script,) = blocks("package", "sh")
    finished = subprocess.run(script.text, shell=True, capture_output=True, text=True)
    assert finished.returncode == 0 and finished.stdout.endswith("; 0 changed\n"), finished

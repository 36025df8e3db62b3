"""Tunes a small attention kernel for the CPU. MetaSchedule proposes wrong code, and the guard drops it."""

import tempfile

import tirproof
import tvm
from tvm import te, topi
from tvm.s_tir import meta_schedule


def attention():
    q, k, v = (
        te.placeholder((1, 10, 4), name="Q"),
        te.placeholder((1, 8, 4), name="K"),
        te.placeholder((1, 4, 8), name="V"),
    )
    weights = topi.nn.softmax(topi.nn.batch_matmul(q, k))
    return te.create_prim_func([q, k, v, topi.nn.batch_matmul(weights, v)])


def build(module, target, _params):
    """As the default, without its slow import of GPU intrinsics."""
    return tvm.tirx.build(tvm.s_tir.transform.RemoveWeightLayoutRewriteBlock(True)(module), target)


guard = tirproof.TuningGuard(timeout=60)
with tempfile.TemporaryDirectory() as folder:
    database = meta_schedule.tune_tir(
        attention(),
        tvm.target.Target({"kind": "llvm", "num-cores": 4}),
        folder,
        max_trials_global=12,
        strategy=guard.strategy("replay-trace"),
        builder=meta_schedule.builder.LocalBuilder(max_workers=1, timeout_sec=300, f_build=build),
        runner=meta_schedule.runner.LocalRunner(timeout_sec=300),
        cost_model="random",
        num_tuning_cores=1,
        seed=2,
    )
    print(*guard.results.refuted, sep="\n")
    print("guard:", guard)
    print("database:", tirproof.audit_database(folder).summary)

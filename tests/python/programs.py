"""Programs and schedules that every release of TVM builds alike."""

import tvm
from tvm import s_tir, te, tirx

GPU = tvm.target.Target({"kind": "cuda", "arch": "sm_61", "max_threads_per_block": 1024})


def dense(rows=6):
    x, w = te.placeholder((rows, 5), name="x"), te.placeholder((5, 4), name="w")
    bias, k = te.placeholder((4,), name="bias"), te.reduce_axis((0, 5), "k")
    product = te.compute((rows, 4), lambda i, j: te.sum(x[i, k] * w[k, j], axis=k), "product")
    y = te.compute((rows, 4), lambda i, j: te.max(product[i, j] + bias[j], tirx.const(0.0)), "y")
    return te.create_prim_func([x, w, bias, y])


def faulty():
    """It reads past its input, so no schedule of it can be judged."""
    x = te.placeholder((6,), name="x")
    return te.create_prim_func([x, te.compute((6,), lambda i: x[i + 1], "y")])


def tile(sch):
    sch.split(sch.get_loops("product")[0], [None, 4])
    return sch


def overrun(sch):
    """Wrong at its second step, unless the rows divide by 4."""
    sch.unroll(sch.get_loops("product")[1])
    outer, _ = sch.split(sch.get_loops("y")[0], [None, 4], disable_predication=True)
    sch.unroll(outer)
    return sch


def right():
    return tile(s_tir.Schedule(dense()))


def wrong():
    return overrun(s_tir.Schedule(dense()))

"""Ordinary TVM tests, which know nothing of tirproof. Both pass under `pytest`.

Under `pytest --tirproof` the second fails: TVM clamps the sum after every term, which positive data hides.
"""

import numpy as np
import tvm
from tvm import s_tir, te, tirx


def dense_relu():
    x, w, bias = (
        te.placeholder((6, 5), name="x"),
        te.placeholder((5, 4), name="w"),
        te.placeholder((4,), name="bias"),
    )
    k = te.reduce_axis((0, 5), "k")
    product = te.compute((6, 4), lambda i, j: te.sum(x[i, k] * w[k, j], axis=k), "product")
    y = te.compute((6, 4), lambda i, j: te.max(product[i, j] + bias[j], tirx.const(0.0)), "y")
    return te.create_prim_func([x, w, bias, y])


def assert_matches_numpy(sch):
    x, w, bias, y = (np.random.rand(*shape).astype("float32") for shape in [(6, 5), (5, 4), (4,), (6, 4)])
    tensors = [tvm.runtime.tensor(array) for array in (x, w, bias, y)]
    tvm.compile(sch.mod, target="llvm")["main"](*tensors)
    np.testing.assert_allclose(tensors[-1].numpy(), np.maximum(x @ w + bias, 0), rtol=1e-5)


def test_tiled():
    sch = s_tir.Schedule(dense_relu())
    rows, _ = sch.split(sch.get_loops("product")[0], [None, 4])
    sch.reverse_compute_at("y", rows)
    assert_matches_numpy(sch)


def test_fused():
    sch = s_tir.Schedule(dense_relu())
    sch.fuse_reduction_epilogue("product", "y")
    (fused,) = sch.get_child_blocks(sch.get_sblock("root"))
    sch.split(sch.get_loops(fused)[0], [None, 2])
    assert_matches_numpy(sch)

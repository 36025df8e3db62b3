from typing import TypeVar

import numpy as np
import tvm
from tvm import s_tir
from tvm.script import tirx as T

FAULT = '''\
blockize.binding-offset: D[1, 0] is undefined: it comes from this read of B, of a cell written in an earlier iteration of the loop that its buffer lives in
'''

PROGRAM = '''\
# from tvm.script import tirx as T

@T.prim_func(s_tir=True)
def main(A: T.Buffer((3, 2), "float32"), D: T.Buffer((2, 2), "float32")):
    B = T.sblock_alloc_buffer((3, 2))
    for t0 in range(2):
        for i0, i2 in T.grid(2, 2):
            with T.sblock("B"):
                v0 = T.axis.spatial(3, t0 + i0)
                v2 = T.axis.spatial(2, i2)
                B[v0, v2] = A[v0, v2]
        for i2 in range(2):
            with T.sblock("D"):
                v0, v2 = T.axis.remap("SS", [t0, i2])
                D[v0, v2] = B[v0, v2]
'''


def schedule(sch):
    b0 = sch.get_sblock(name="B")
    l1, l2, l3 = sch.get_loops(block=b0)
    sch.blockize(target=l3, preserve_unit_iters=False)


def parse(text):
    return tvm.script.from_source(text, {"T": T, "TypeVar": TypeVar})


def run(function, size):
    chance = np.random.default_rng(size)
    tensors = []
    for parameter in function.params:
        buffer = getattr(function, "buffer_map", {}).get(parameter, parameter)
        shape = [getattr(extent, "value", size) for extent in buffer.shape]
        values = chance.integers(-4, 5, shape)
        tensors.append(tvm.runtime.tensor(np.asarray(values, str(buffer.dtype))))
    tvm.compile(function.with_attr("global_symbol", "main"), target="llvm")["main"](*tensors)
    return [tensor.numpy() for tensor in tensors]


def test_schedule():
    sch = s_tir.Schedule(parse(PROGRAM))
    try:
        schedule(sch)
    except s_tir.ScheduleError:
        return  # a refusal is right too
    (scheduled,) = sch.mod.functions.values()
    for size in 5, 1, 8:
        for found, expected in zip(run(scheduled, size), run(parse(PROGRAM), size)):
            np.testing.assert_allclose(found, expected, rtol=1e-3, atol=1e-3)

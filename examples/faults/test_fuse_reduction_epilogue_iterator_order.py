from typing import TypeVar

import numpy as np
import tvm
from tvm import s_tir
from tvm.script import tirx as T

FAULT = '''\
fuse_reduction_epilogue.iterator-order: C[2, 0] is written out of bounds: the shape is [2, 4]
'''

PROGRAM = '''\
# from tvm.script import tirx as T

@T.prim_func(s_tir=True)
def main(A: T.Buffer((4, 4), "float32"), C: T.Buffer((2, 4), "float32")):
    B = T.sblock_alloc_buffer((2, 4))
    for i0, i1, i2 in T.grid(2, 4, 2):
        with T.sblock("B"):
            v0, v1, v2 = T.axis.remap("SSR", [i0, i1, i2])
            with T.init():
                B[v0, v1] = T.float32(0.0)
            B[v0, v1] = B[v0, v1] + A[v0 + v2, v1]
    for i0, i1 in T.grid(2, 4):
        with T.sblock("C"):
            v0, v1 = T.axis.remap("SS", [i0, i1])
            C[v0, v1] = B[v0, v1]
'''


def schedule(sch):
    b0 = sch.get_sblock(name="B")
    sch.reorder_block_iter_var(block=b0, new_order=[1, 0, 2])
    b1 = sch.get_sblock(name="B")
    b2 = sch.get_sblock(name="C")
    sch.fuse_reduction_epilogue(reduction_block=b1, epilogue_block=b2)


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

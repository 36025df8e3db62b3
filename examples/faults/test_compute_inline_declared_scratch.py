from typing import TypeVar

import numpy as np
import tvm
from tvm import s_tir
from tvm.script import tirx as T

FAULT = '''\
compute_inline.declared-scratch: nothing binds the buffer xD
'''

PROGRAM = '''\
# from tvm.script import tirx as T

@T.prim_func(s_tir=True)
def main(A: T.Buffer((2,), "int32"), D: T.Buffer((2,), "int32")):
    B = T.sblock_alloc_buffer((2,), "int32")
    for i1 in range(2):
        with T.sblock("B"):
            v1 = T.axis.spatial(2, i1)
            B[v1] = A[v1]
    for i1 in range(2):
        with T.sblock("D"):
            v1 = T.axis.spatial(2, i1)
            xD = T.sblock_alloc_buffer((1,), "int32")
            xD[0] = B[v1]
            D[v1] = xD[0]
'''


def schedule(sch):
    b0 = sch.get_sblock(name="B")
    sch.compute_inline(block=b0)
    b1 = sch.get_sblock(name="D")
    l2, = sch.get_loops(block=b1)
    sch.write_at(loop=l2, block=b1, write_buffer_index=0, storage_scope="global")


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

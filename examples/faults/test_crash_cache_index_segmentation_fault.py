from typing import TypeVar

import numpy as np
import tvm
from tvm import s_tir
from tvm.script import tirx as T

FAULT = '''\
crash.cache_index.segmentation-fault: Segmentation fault
'''

PROGRAM = '''\
# from tvm.script import tirx as T

@T.prim_func(s_tir=True)
def main(A: T.Buffer((3, 1), "float32"), D: T.Buffer((1, 1), "float32")):
    B = T.sblock_alloc_buffer((1, 1))
    for i0, i1 in T.grid(1, 1):
        with T.sblock("B"):
            v0, v1 = T.axis.remap("SS", [i0, i1])
            B[v0, v1] = A[v0 + 2, v1]
    for i0, i1 in T.grid(1, 1):
        with T.sblock("D"):
            v0, v1 = T.axis.remap("SS", [i0, i1])
            D[v0, v1] = B[v0, v1]
'''


def schedule(sch):
    b0 = sch.get_sblock(name="B")
    b1 = sch.get_sblock(name="D")
    l2, l3 = sch.get_loops(block=b1)
    sch.compute_at(block=b0, loop=l3, index=0)
    b4 = sch.get_sblock(name="B")
    sch.cache_index(block=b4, storage_scope="global", cse_thresh=0)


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

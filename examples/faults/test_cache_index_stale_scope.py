from typing import TypeVar

import numpy as np
import tvm
from tvm import s_tir
from tvm.script import tirx as T

FAULT = '''\
cache_index.stale-scope: D[0] is 1181/64 before and 189/16 after
'''

PROGRAM = '''\
# from tvm.script import tirx as T

@T.prim_func(s_tir=True)
def main(A: T.Buffer((5,), "float32"), B: T.Buffer((2,), "float32"), C: T.Buffer((3,), "float32"), D: T.Buffer((2,), "float32")):
    for i0 in range(2):
        with T.sblock("B"):
            v0 = T.axis.spatial(2, i0)
            B[v0] = T.if_then_else(1 <= v0, A[v0 - 1], T.float32(0.0))
    for i0 in range(2):
        with T.sblock("D"):
            v0 = T.axis.spatial(2, i0)
            D[v0] = C[v0] + B[v0]
'''


def schedule(sch):
    b0 = sch.get_sblock(name="B")
    sch.cache_index(block=b0, storage_scope="global", cse_thresh=1)
    b1 = sch.get_sblock(name="D")
    sch.cache_read(block=b1, read_buffer_index=1, storage_scope="global")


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

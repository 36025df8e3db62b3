from typing import TypeVar

import numpy as np
import tvm
from tvm import s_tir
from tvm.script import tirx as T

FAULT = '''\
reindex_cache_read.window: A_global[4] is read out of bounds: the shape is [3]
'''

PROGRAM = '''\
# from tvm.script import tirx as T

@T.prim_func(s_tir=True)
def main(var_A: T.handle, var_C: T.handle):
    n = T.int32()
    A = T.match_buffer(var_A, (n, n))
    C = T.match_buffer(var_C, (n,))
    for i1 in range(n):
        with T.sblock("C"):
            v1 = T.axis.spatial(n, i1)
            row1 = T.match_buffer(A[0, 0:n], (n,), offset_factor=1)
            C[v1] = row1[v1]
'''


def schedule(sch):
    b0 = sch.get_sblock(name="C")
    sch.reindex_cache_read(block=b0, read_buffer_index=0, storage_scope="global", index_map=lambda x0: (x0,))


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

from typing import TypeVar

import numpy as np
import tvm
from tvm import s_tir
from tvm.script import tirx as T

FAULT = '''\
reverse_compute_at.init-first: E[()] is -29/512 before and -1/16 after
'''

PROGRAM = '''\
# from tvm.script import tirx as T

@T.prim_func(s_tir=True)
def main(A: T.Buffer((2,), "float32"), E: T.Buffer((), "float32")):
    C = T.sblock_alloc_buffer((2,))
    for i0 in range(2):
        with T.sblock("C"):
            v0 = T.axis.spatial(2, (i0 + 1) % 2)
            C[v0] = A[v0]
    for i0 in range(2):
        with T.sblock("E"):
            v0 = T.axis.reduce(2, i0)
            with T.init():
                E[()] = T.float32(1.0)
            E[()] = E[()] * C[v0]
'''


def schedule(sch):
    b0 = sch.get_sblock(name="E")
    b1 = sch.get_sblock(name="C")
    l2, = sch.get_loops(block=b1)
    sch.reverse_compute_at(block=b0, loop=l2)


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

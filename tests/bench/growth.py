"""Inputs of any size, to see how time and memory grow with each thing that can be large."""

import textwrap


def _function(parameters: str, body: str) -> str:
    return f"@T.prim_func(s_tir=True)\ndef main({parameters}):\n" + textwrap.indent(body, "    ")


def chain(blocks: int, split: int = 0) -> str:
    """Each block reads what the one before it wrote. The first `split` of them are tiled."""
    names = ["A", *(f"t{i}" for i in range(blocks - 1)), "B"]
    lines = [f"{name} = T.sblock_alloc_buffer((64, 64))" for name in names[1:-1]]
    for i in range(blocks):
        loops, row = (
            ("i, k, j in T.grid(16, 4, 64)", "i * 4 + k") if i < split else ("i, j in T.grid(64, 64)", "i")
        )
        lines += [
            f"for {loops}:",
            f'    with T.sblock("b{i}"):',
            f"        vi = T.axis.spatial(64, {row})",
            "        vj = T.axis.spatial(64, j)",
            f"        T.reads({names[i]}[vj, vi])",
            f"        T.writes({names[i + 1]}[vi, vj])",
            f"        {names[i + 1]}[vi, vj] = {names[i]}[vj, vi] + T.float32({i})",
        ]
    return _function("A: T.Buffer((64, 64)), B: T.Buffer((64, 64))", "\n".join(lines) + "\n")

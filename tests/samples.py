"""Small programs and files for the tests of the command line."""

import ast
import json
import shlex
import struct
import sys
import textwrap
from pathlib import Path

FAULTY = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("faulty_adapter.py"))])

# Each would end or bend a string, a comment, a symbol, a format, a path or a terminal's line.
AWKWARD = [
    '") (assert false) ; | #',
    "''' \"\"\" it's",
    "ends in \\",
    "two\nlines\rand\ttabs",
    "../../up",
    "%s%n{0}",
    "größe 輸入",
    "lambda",
    "\x1b[2J\x9b\u202e",
    "B}, @{B}0 r_b0 sch.",
]


def function(body, parameters="A: T.Buffer((8,)), B: T.Buffer((8,))", name="main"):
    lines = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    return f"@T.prim_func(s_tir=True)\ndef {name}({parameters}):\n{lines}\n"


def module(**bodies):
    functions = "\n".join(function(body, name=name) for name, body in bodies.items())
    return "@I.ir_module\nclass Module:\n" + textwrap.indent(functions, "    ")


def sized(body):
    return 'n = TypeVar("n")\n' + function(body, "A: T.Buffer((n,)), B: T.Buffer((n,))")


DOUBLE = "for i in range(8):\n    B[i] = A[i] * T.float32(2)"
TILED = "for i, j in T.grid(2, 4):\n    B[i * 4 + j] = A[i * 4 + j] * T.float32(2)"
TILED_AGAIN = "for i, j in T.grid(4, 2):\n    B[i * 2 + j] = A[i * 2 + j] * T.float32(2)"
SHORT = "for i in range(6):\n    B[i] = A[i] * T.float32(2)"
LONG = "for i in range(9):\n    B[i] = A[i] * T.float32(2)"
OPAQUE = 'T.call_extern("int32", "helper", A.data)'

SIZED = sized("for i in range(n):\n    B[i] = A[i]")
SIZED_TILED = sized(
    "for i, j in T.grid((n + 3) // 4, 4):\n    if i * 4 + j < n:\n        B[i * 4 + j] = A[i * 4 + j]"
)
SIZED_WITHOUT_TAIL = sized("for i, j in T.grid(n // 4, 4):\n    B[i * 4 + j] = A[i * 4 + j]")


def row_sums(total="B", scale="C"):
    """The arguments name its blocks."""
    return function(
        f"""C = T.sblock_alloc_buffer((6, 5))
for i, j in T.grid(6, 5):
    with T.sblock({scale!r}):
        vi, vj = T.axis.remap("SS", [i, j])
        C[vi, vj] = A[vi, vj] * T.float32(2)
for i, j in T.grid(6, 5):
    with T.sblock({total!r}):
        vi, vj = T.axis.remap("SR", [i, j])
        with T.init():
            B[vi] = T.float32(0)
        B[vi] = B[vi] + C[vi, vj]""",
        "A: T.Buffer((6, 5)), B: T.Buffer((6,))",
    )


def files(*texts):
    """Writes the programs as 0.py, 1.py and so on, and returns those names."""
    for number, text in enumerate(texts):
        Path(f"{number}.py").write_text(text)
    return [f"{number}.py" for number in range(len(texts))]


def record(*texts, **more):
    steps = [{"instruction": f"Step{number}", "after": text} for number, text in enumerate(texts[1:])]
    return json.dumps({"before": texts[0], "steps": steps, **more}) + "\n"


def npy(descr, shape, data, fortran=False, version=1):
    header = repr({"descr": descr, "fortran_order": fortran, "shape": shape}).encode() + b"\n"
    length = struct.pack("<H" if version == 1 else "<I", len(header))
    return b"\x93NUMPY" + bytes([version, 0]) + length + header + data


def floats(values):
    return npy("<f4", (len(values),), struct.pack(f"<{len(values)}f", *values))


def load_floats(path):
    header, data = Path(path).read_bytes()[10:].split(b"\n", 1)
    assert ast.literal_eval(header.decode())["descr"] == "<f4"
    return list(struct.unpack(f"<{len(data) // 4}f", data))

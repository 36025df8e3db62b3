"""Lets `tirproof fuzz` drive TVM, over the protocol of docs/fuzzing.md. It needs nothing but TVM.

Requests are served by a forked child, so a crash or a hang costs one request and no second import.
"""

import functools
import json
import os
import re
import resource
import signal
import sys
from typing import Any

CPU_SECONDS = 5  # for one request; processor time, so that a busy machine makes no false hang
MEMORY_BYTES = 8 << 30
Message = dict[str, Any]


@functools.lru_cache(maxsize=4)
def parse(text: str) -> Any:
    import tvm

    names: dict[str, Any] = {}
    exec("from typing import TypeVar\nfrom tvm.script import tirx as T", names)
    return tvm.script.from_source(text, names, check_well_formed=False)


@functools.lru_cache(maxsize=1024)
def schedule(program: str, steps: tuple[str, ...]) -> dict[str, Any]:
    """The variables of the trace. Each step works on a copy, which a refusal cannot spoil."""
    from tvm import s_tir

    if not steps:
        return {"sch": s_tir.Schedule(parse(program), seed=1, error_render_level="fast")}
    names = dict(schedule(program, steps[:-1]))
    names["sch"] = names["sch"].copy()
    exec(steps[-1], names)
    return names


@functools.cache
def register(name: str, text: str) -> None:
    from tvm import s_tir

    s_tir.TensorIntrin.register(name, parse.__wrapped__(text), parse.__wrapped__(text), override=True)


def reason(error: Exception) -> str:
    return re.sub(r"^\w+Error: ", "", str(error).strip()).split("\n")[0] or type(error).__name__


def apply(request: Message) -> Message:
    program, steps = request["program"], tuple(request["steps"])
    try:
        for name, text in request.get("intrinsics", {}).items():
            register(name, text)
        schedule(program, steps[:-1])
    except Exception as error:
        return {"status": "invalid", "reason": reason(error)}
    try:
        sch = schedule(program, steps)["sch"]
    except Exception as error:
        return {"status": "refused", "reason": reason(error)}
    (function,) = sch.mod.functions.values()
    answer = {"status": "accepted", "program": function.script()}
    if request.get("wants_trace"):
        answer["trace"] = sch.trace.as_json()
    return answer


def run(request: Message) -> Message:
    import numpy as np
    import tvm

    try:
        kernel = tvm.compile(parse(request["program"]).with_attr("global_symbol", "main"), target="llvm")
        arrays = [
            np.array(given["values"], given["dtype"]).reshape(given["shape"]) for given in request["inputs"]
        ]
        tensors = [tvm.runtime.tensor(array) for array in arrays]
        kernel["main"](*tensors)
    except Exception as error:
        return {"status": "refused", "reason": reason(error)}
    outputs = [
        np.nan_to_num(tensor.numpy().astype("float64"), nan=1e300).ravel().tolist() for tensor in tensors
    ]
    return {"status": "accepted", "outputs": outputs}


def plain(value: Any) -> Any:
    """TVM's own numbers and arrays, which the json module does not know."""
    return value.value if hasattr(value, "value") else list(value)


def send(answers: int, message: Message) -> None:
    with open(answers, "w", closefd=False) as stream:
        stream.write(json.dumps(message, default=plain) + "\n")


def serve(answers: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, resource.RLIM_INFINITY))
    signal.signal(signal.SIGSEGV, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    for line in sys.stdin:
        request = json.loads(line)
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        try:
            send(answers, run(request) if "inputs" in request else apply(request))
        except Exception as error:
            send(answers, {"status": "crashed", "reason": f"the result cannot be printed: {reason(error)}"})


def main() -> None:
    # Run as a script, this file's neighbours would hide modules of the same name.
    if not getattr(sys.flags, "safe_path", False):
        del sys.path[0]
    os.environ.update(TVM_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    answers = os.dup(sys.stdout.fileno())
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    try:
        import tvm
    except ImportError as error:
        sys.exit(str(error))

    parse("@T.prim_func(s_tir=True)\ndef main():\n    T.evaluate(0)\n")
    send(answers, {"protocol": 1, "name": "tvm", "version": tvm.__version__})
    while True:
        child = os.fork()
        if not child:
            try:
                serve(answers)
            finally:
                os._exit(0)
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if not code:
            return
        cause = "hang" if code == -signal.SIGPROF else signal.strsignal(-code) if code < 0 else "exit"
        send(answers, {"status": "crashed", "reason": cause})


if __name__ == "__main__":
    main()

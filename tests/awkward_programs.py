"""Tiny random programs that no schedule would make: any loop of any kind, any index, any predicate.

A program is a list of statements, each a Loop or a Store."""

import copy
from dataclasses import dataclass, field

SIDE = 4
KINDS = [
    "parallel",
    "vectorized",
    "vthread.x",
    "blockIdx.x",
    "threadIdx.y",
    *["threadIdx.x"] * 4,
    *[None] * 7,
]
SCOPES = ["global", "shared", "local"]
COMBINERS = ["{} + {}", "{} + {}", "T.max({}, {})", "{} * {}", "{} - {}"]


@dataclass
class Loop:
    name: str
    start: str
    extent: str
    kind: str | None
    body: list = field(default_factory=list)


@dataclass
class Store:
    buffer: str
    index: str
    value: str
    where: str | None = None
    combiner: str | None = None
    reduces: str | None = None  # the binding of a reduce iterator, which brings an init
    init: int = 0


def index(rng, names):
    a, b = rng.choice(names or ["0"]), rng.choice([*names, "1"])
    forms = [a] * 8 + [
        "0",
        "0",
        f"{a} + {b}",
        f"{a} * 2 + {b}",
        f"{a} // 2",
        f"3 - {a}",
        f"{a} + 1",
        f"{a} * {b}",
    ]
    text = rng.choice([*forms, f"M[{a}]"])
    return text if text in [*names, "0"] else f"({text}) % {SIDE}"


def condition(rng, names):
    a, b = rng.choice(names or ["0"]), rng.choice([*names, "1"])
    return rng.choice(
        [f"{a} < 1", f"{a} > 0", f"{a} <= {b}", f"{a} == {b}", f"{a} * 2 + {b} < 3", f"M[{a}] > 0"]
    )


def store(rng, names, written):
    """Mostly reads what was stored before it, and often at the same index."""
    source, place = rng.choice(written[-2:] * 3 + [("A", None)] * 2 + [("B", None)])
    known = place and all(name in names for name in "ijkl" if name in place)
    value = f"{source}[{place if known and rng.random() < 0.6 else index(rng, names)}]"
    made = Store(rng.choice("BCXXY"), index(rng, names), rng.choice([value] * 5 + ["T.float32(1)"]))
    if rng.random() < 0.2:
        made.where = condition(rng, names)
    if rng.random() < 0.35:
        made.combiner = rng.choice(COMBINERS)
        if rng.random() < 0.8:
            made.reduces, made.init = index(rng, names[-2:]), rng.choice([0, 0, 0, 1])
            made.index = index(rng, names[: rng.choice([-2, -1, -1, 4])])
    written.append((made.buffer, made.index))
    return made


def statements(rng, names, written):
    body = []
    for _ in range(rng.choice([1, 1, 2])):
        if len(names) == 4 or rng.random() < 0.25 * len(names):
            body.append(store(rng, names, written))
            continue
        name = "ijkl"[len(names)]
        extent = rng.choice(["1", "2", "2", "2", "2", "4", "4", "3", "T.min(n, 3)"])
        start = rng.choice(["0"] * 12 + ["1"]) if extent in ("1", "2", "3") else "0"
        body.append(Loop(name, start, extent, rng.choice(KINDS), statements(rng, [*names, name], written)))
    return body


def program(rng):
    written = []
    body = statements(rng, [], written)
    for buffer in "XY":
        if rng.random() < 0.3:
            body.insert(0, Loop("i", "0", str(SIDE), rng.choice(KINDS), [Store(buffer, "i", "A[i]")]))
    if written[-1][0] in "XY" and rng.random() < 0.7:
        body.append(Loop("i", "0", "2", rng.choice(KINDS), [Store("C", "i", f"{written[-1][0]}[i]")]))
    return body


def reduction(rng):
    """One block, with an init, in a nest that has a threadIdx loop."""
    names = rng.sample("ijk", rng.randint(2, 3))
    where = rng.choice([None, condition(rng, names)])
    body = [Store("B", index(rng, names[1:]), "A[r]", where, rng.choice(COMBINERS), index(rng, names))]
    for name in rng.sample(names, len(names)):
        body = [Loop(name, "0", "2", "threadIdx.x" if name == names[0] else None, body)]
    return body


def interrupted_reduction(rng):
    """A reduction with another statement in one of its loops, which may read or write its accumulator."""
    body = reduction(rng)
    loops = [body[0]]
    while isinstance(loops[-1].body[0], Loop):
        loops.append(loops[-1].body[0])
    names = [loop.name for loop in loops]
    if rng.random() < 0.7:
        (block,) = loops[-1].body
        block.index, block.reduces = "0", f"({' + '.join(names)}) % {SIDE}"
    depth = rng.randint(1, len(loops) - 1)
    other = store(rng, names[:depth], [("B", "0")])
    other.buffer = rng.choice("BBC")
    loops[depth - 1].body.insert(rng.randint(0, 1), other)
    return body


def updates(rng):
    """A nest whose stores read the buffer that they update."""
    names = list("ij"[: rng.randint(1, 2)])
    body = [
        Store("B", index(rng, names[:1]), f"B[{index(rng, names)}]", combiner=rng.choice([*COMBINERS, None]))
        for _ in range(rng.choice([1, 1, 2]))
    ]
    for name in reversed(names):
        body = [Loop(name, "0", rng.choice("234"), None, body)]
    return body


def cached(rng, original):
    """A copy of such a nest, whose last store reads B as it was further out."""
    changed = copy.deepcopy(original)
    nest = list(bodies(changed))
    nest[-1][-1].value = nest[-1][-1].value.replace("B", "X")
    rng.choice(nest).insert(0, Loop("l", "0", str(SIDE), None, [Store("X", "l", "B[l]")]))
    return changed


def bodies(body):
    yield body
    for statement in body:
        if isinstance(statement, Loop):
            yield from bodies(statement.body)


def rearranged(rng, original):
    """A copy with one change that may or may not keep the result."""
    changed = copy.deepcopy(original)
    body = rng.choice(list(bodies(changed)))
    at = rng.randrange(len(body))
    chosen, following = body[at], body[at + 1 : at + 2]
    if following and rng.random() < 0.4:
        body[at : at + 2] = [*following, chosen]
    elif isinstance(chosen, Store):
        change = rng.choice([("where", None), ("combiner", None), ("reduces", None), ("index", "0"), None])
        setattr(chosen, *change) if change else body.insert(at, chosen)
    elif following and isinstance(following[0], Loop) and rng.random() < 0.7:
        chosen.body += body.pop(at + 1).body
    elif len(chosen.body) > 1:
        body.insert(at + 1, Loop(chosen.name, chosen.start, chosen.extent, chosen.kind, [chosen.body.pop()]))
    elif isinstance(chosen.body[0], Loop):
        inner = body[at] = chosen.body[0]
        chosen.body, inner.body = inner.body, [chosen]
    else:
        chosen.start, chosen.extent = "0", rng.choice("123")
    return changed


def loop_lines(loop, placed):
    bounds = f"{loop.start}, {loop.start} + {loop.extent}" if loop.start != "0" else loop.extent
    kind = loop.kind if placed and loop.kind else "serial"
    over = f'T.thread_binding({bounds}, thread="{kind}")' if "." in kind else f"T.{kind}({bounds})"
    return [f"for {loop.name} in {over}:", *lines(loop.body, placed)]


def store_lines(store):
    cell = f"{store.buffer}[v]"
    inside = [f"v = T.axis.spatial({SIDE}, {store.index})"]
    inside += [f"r = T.axis.reduce({SIDE}, {store.reduces})"] * bool(store.reduces)
    inside += [f"T.where({store.where})"] * bool(store.where)
    inside += ["with T.init():", f"    {cell} = T.float32({store.init})"] * bool(store.reduces)
    inside += [f"{cell} = {store.combiner.format(cell, store.value) if store.combiner else store.value}"]
    return ['with T.sblock("b"):', *(f"    {line}" for line in inside)]


def lines(body, placed):
    for statement in body:
        for line in loop_lines(statement, placed) if isinstance(statement, Loop) else store_lines(statement):
            yield f"    {line}"


def text(body, scopes=None):
    """Without scopes for X and Y it is plain: its loops are serial, and its buffers stay where they are."""
    buffers = [f'{name}: T.Buffer(({SIDE},), "{"int32" if name == "M" else "float32"}")' for name in "ABCM"]
    allocations = [
        f'    {name} = T.sblock_alloc_buffer(({SIDE},), scope="{scopes[i]}")'
        if scopes
        else f"    {name} = T.alloc_buffer(({SIDE},))"
        for i, name in enumerate("XY")
    ]
    header = ["@T.prim_func", f"def main({', '.join(buffers)}, n: T.int32):"]
    return "\n".join([*header, *allocations, *lines(body, bool(scopes)), ""])

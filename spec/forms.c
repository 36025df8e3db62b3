#include "spec/forms.h"

#include <string.h>

Loop loop_of(const Ir *ir, Id id)
{
    Node loop = ir_get(ir, id);
    Node range = ir_get(ir, loop.b);
    return (Loop){(LoopKind)loop.k, loop.a, range.a, range.b, range.c, loop.c, loop.d, loop.at};
}

Id loop_make(Ir *ir, Loop loop)
{
    Id range =
        ir_make(ir, (Node){.op = OP_RANGE, .a = loop.start, .b = loop.extent, .c = loop.step, .at = loop.at});
    return ir_make(
        ir, (Node){OP_FOR, TYPE_VOID, loop.variable, range, loop.body, loop.attributes, loop.kind, loop.at});
}

bool loop_is_concurrent(LoopKind kind)
{
    return kind >= LOOP_PARALLEL;
}

bool loop_is_block_axis(LoopKind kind)
{
    return LOOP_BLOCK_X <= kind && kind <= LOOP_BLOCK_Z;
}

bool loop_is_thread_axis(LoopKind kind)
{
    return LOOP_THREAD_X <= kind && kind <= LOOP_THREAD_Z;
}

bool loop_is_virtual_thread(LoopKind kind)
{
    return kind >= LOOP_VTHREAD;
}

bool loop_is_bound(LoopKind kind)
{
    return kind >= LOOP_BLOCK_X;
}

const char *loop_kind_name(LoopKind kind)
{
    static const char *const names[] = {
        "serial",      "unroll",      "parallel",    "vectorized", "blockIdx.x", "blockIdx.y", "blockIdx.z",
        "threadIdx.x", "threadIdx.y", "threadIdx.z", "vthread",    "vthread.x",  "vthread.y",  "vthread.z"};
    return names[kind];
}

Block block_of(const Ir *ir, Id id)
{
    Node block = ir_get(ir, id);
    Node stage = ir_get(ir, block.c);
    Node claims = ir_get(ir, block.d);
    return (Block){.name = block.k,
                   .iterators = block.a,
                   .predicate = block.b,
                   .allocations = stage.a,
                   .matches = stage.b,
                   .init = stage.c,
                   .body = stage.d,
                   .declares = (int)claims.k,
                   .reads = claims.a,
                   .writes = claims.b,
                   .attributes = claims.c,
                   .at = block.at};
}

Id block_make(Ir *ir, Block block)
{
    Id stage = ir_make(ir, (Node){OP_STAGE, TYPE_VOID, block.allocations, block.matches, block.init,
                                  block.body, 0, block.at});
    Id claims = ir_make(ir, (Node){OP_CLAIMS, TYPE_VOID, block.reads, block.writes, block.attributes, NIL,
                                   block.declares, block.at});
    return ir_make(ir, (Node){OP_BLOCK, TYPE_VOID, block.iterators, block.predicate, stage, claims,
                              block.name, block.at});
}

Scope buffer_scope(const Ir *ir, Id buffer)
{
    static const char *const names[] = {"global", "shared", "local"};
    Id scope = attribute_find(ir, ir_get(ir, buffer).d, "scope");
    if (scope == NIL)
        return SCOPE_GLOBAL;
    const char *text = ir_text(ir, scope);
    size_t length = strcspn(text, ".");
    for (int i = 0; i < SCOPE_OTHER; i++)
        if (strlen(names[i]) == length && strncmp(text, names[i], length) == 0)
            return (Scope)i;
    return SCOPE_OTHER;
}

int buffer_rank(const Ir *ir, Id buffer)
{
    return list_length(ir, ir_get(ir, buffer).a);
}

bool ir_holds(const Ir *ir, Id id, Op op)
{
    for (; id != NIL; id = ir_get(ir, id).b) {
        Node node = ir_get(ir, id);
        if (node.op == (int)op || ir_holds(ir, node.a, op) || ir_holds(ir, node.c, op))
            return true;
    }
    return false;
}

bool is_multiple_of(const Ir *ir, Id id, int64_t factor)
{
    Node node = ir_get(ir, id);
    switch (node.op) {
    case OP_INT: return node.k % factor == 0;
    case OP_ADD:
    case OP_SUB: return is_multiple_of(ir, node.a, factor) && is_multiple_of(ir, node.b, factor);
    case OP_MUL: return is_multiple_of(ir, node.a, factor) || is_multiple_of(ir, node.b, factor);
    case OP_CAST:
        return dtype_holds((Dtype)node.type, (Dtype)ir_get(ir, node.a).type) &&
               is_multiple_of(ir, node.a, factor);
    default: return false;
    }
}

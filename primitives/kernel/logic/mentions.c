#include "primitives/kernel/logic/mentions.h"

bool indices_mention_only(const Arena *arena, Id id, Names names, int depth)
{
    Node node = node_read(arena, id);
    return node.op == OP_NIL ||
           (depth > 0 && node.op == OP_CONS && value_mentions_only(arena, node.a, names, depth - 1) &&
            indices_mention_only(arena, node.b, names, depth - 1));
}

/*@ requires Models(arena);
    requires kind: OpOf(id) == OP_TENSOR;
    decreases depth;
    assigns \nothing;
    ensures only: \result ==> Mentions(id, names); */
static bool read_mentions_only(const Arena *arena, Id id, Names names, int depth)
{
    return depth > 0 && indices_mention_only(arena, node_read(arena, id).b, names, depth - 1);
}

/*@ requires Models(arena);
    requires kind: OpOf(id) > OP_LOAD && OpOf(id) != OP_LET && OpOf(id) != OP_TENSOR;
    decreases depth;
    assigns \nothing;
    ensures only: \result ==> Mentions(id, names); */
static bool operands_mention_only(const Arena *arena, Id id, Names names, int depth)
{
    Node node = node_read(arena, id);
    return depth > 0 && value_mentions_only(arena, node.a, names, depth - 1) &&
           value_mentions_only(arena, node.b, names, depth - 1) &&
           value_mentions_only(arena, node.c, names, depth - 1);
}

bool value_mentions_only(const Arena *arena, Id id, Names names, int depth)
{
    Node node = node_read(arena, id);
    if (node.op == OP_VAR)
        return id >= 0 && (id < names.fixed || (names.first <= id && id < names.end) || id == names.one ||
                           id == names.other);
    if (node.op < OP_LOAD)
        return true;
    if (depth <= 0 || node.op == OP_LOAD || node.op == OP_LET)
        return false;
    return node.op == OP_TENSOR ? read_mentions_only(arena, id, names, depth - 1)
                                : operands_mention_only(arena, id, names, depth - 1);
}

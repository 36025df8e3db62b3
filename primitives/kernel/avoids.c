#include "primitives/kernel/keeping.h"

/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures preserves: \result ==> \forall Map e, Tuple index; EntryPreserves(list, stage, e, buffer, index); */
static bool entry_avoids(const Arena *arena, Id list, Id stage, Id buffer, int depth)
{
    Node iterators = node_read(arena, list);
    if (depth <= 0)
        return false;
    if (iterators.op == OP_CONS)
        return entry_avoids(arena, iterators.b, stage, buffer, depth - 1);
    Node parts = node_fields(arena, stage);
    if (node_read(arena, parts.b).op != OP_NIL || !list_allocates(arena, parts.a, ERR, SCAN_DEPTH))
        return false;
    //@ ghost stage_preserves(list, stage);
    return statement_avoids(arena, parts.c, buffer, depth - 1) &&
           statement_avoids(arena, parts.d, buffer, depth - 1);
}

/* A loop, since a sequence may be of any length. */
/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures framed: \result ==> Framed(id, buffer); */
static bool sequence_avoids(const Arena *arena, Id id, Id buffer, int depth)
{
    Id rest = id;
    if (depth <= 0)
        return false;
    /*@ loop invariant Framed(rest, buffer) ==> Framed(id, buffer);
        loop assigns left, rest;
        loop variant left; */
    for (int left = INT32_MAX; left > 0; left--) {
        Node node = node_fields(arena, rest);
        if (node.op != OP_SEQUENCE)
            break;
        if (!statement_avoids(arena, node.a, buffer, depth - 1))
            return false;
        //@ ghost sequence_preserves(rest);
        //@ assert Framed(node.b, buffer) ==> Framed(rest, buffer);
        rest = node.b;
    }
    return statement_avoids(arena, rest, buffer, depth - 1);
}

bool statement_avoids(const Arena *arena, Id id, Id buffer, int depth)
{
    Node node = node_read(arena, id);
    if (depth <= 0)
        return false;
    int rest = depth - 1;
    switch (node.op) {
    case OP_STORE:
        //@ ghost store_preserves(id);
        return node.a != buffer;
    case OP_SEQUENCE: return sequence_avoids(arena, id, buffer, rest);
    case OP_IF:
        return statement_avoids(arena, node.b, buffer, rest) && statement_avoids(arena, node.c, buffer, rest);
    case OP_BIND: return statement_avoids(arena, node.c, buffer, rest);
    case OP_ALLOCATE:
        if (!node_is_buffer(arena, node.a))
            return false;
        //@ ghost allocation_preserves(id);
        return statement_avoids(arena, node.c, buffer, rest);
    case OP_FOR:
        //@ ghost loop_preserves(id);
        return statement_avoids(arena, node.c, buffer, rest);
    case OP_BLOCK: return entry_avoids(arena, node.a, node.c, buffer, rest);
    default: return node.op == OP_NIL || node.op == OP_EVALUATE;
    }
}

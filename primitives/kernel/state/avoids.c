/* The scan of keeping.h that knows nothing of the variables: it only looks at which buffers are stored to. */
#include "primitives/kernel/state/keeping.h"

/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures preserves: \result ==> \forall Map e, Tuple index;
      EntryPreserves(list, stage, e, buffer, index); */
static bool entry_avoids(const Arena *arena, Id list, Id stage, Id buffer, int depth)
{
    Node iterators = node_fields(arena, list);
    if (depth <= 0)
        return false;
    if (iterators.op == OP_CONS) {
        //@ ghost iterator_preserves(list, stage);
        return entry_avoids(arena, iterators.b, stage, buffer, depth - 1);
    }
    Node parts = node_fields(arena, stage);
    if (node_fields(arena, parts.b).op != OP_NIL || !list_allocates(arena, parts.a, ERR, SCAN_DEPTH))
        return false;
    //@ ghost stage_preserves(list, stage, parts.a);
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

/* A statement that runs its field c, in another environment or with another buffer. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures framed: \result ==> \forall integer b; Framed(C(id), b) ==> Framed(id, b); */
static bool statement_wraps(const Arena *arena, Id id)
{
    Node node = node_fields(arena, id);
    if (node.op == OP_FOR) {
        //@ ghost loop_preserves(id);
        return true;
    }
    if (node.op == OP_BIND) {
        //@ ghost let_preserves(id);
        return true;
    }
    if (node.op != OP_ALLOCATE || !node_is_buffer(arena, node.a))
        return false;
    //@ ghost allocation_preserves(id);
    return true;
}

/* A statement with no other inside it. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures framed: \result ==> Framed(id, buffer); */
static bool leaf_avoids(const Arena *arena, Id id, Id buffer)
{
    Node node = node_fields(arena, id);
    if (node.op == OP_STORE) {
        //@ ghost store_preserves(id);
        return node.a != buffer;
    }
    if (node.op != OP_NIL && node.op != OP_EVALUATE)
        return false;
    //@ ghost nothing_preserves(id);
    return true;
}

bool statement_avoids(const Arena *arena, Id id, Id buffer, int depth)
{
    Node node = node_fields(arena, id);
    if (depth <= 0)
        return false;
    int rest = depth - 1;
    if (node.op == OP_SEQUENCE)
        return sequence_avoids(arena, id, buffer, rest);
    if (node.op == OP_IF) {
        //@ ghost branch_preserves(id);
        //@ assert Framed(node.b, buffer) && Framed(node.c, buffer) ==> Framed(id, buffer);
        return statement_avoids(arena, node.b, buffer, rest) && statement_avoids(arena, node.c, buffer, rest);
    }
    if (node.op == OP_BLOCK) {
        //@ ghost block_preserves(id);
        return entry_avoids(arena, node.a, node.c, buffer, rest);
    }
    return statement_wraps(arena, id) ? statement_avoids(arena, node.c, buffer, rest)
                                      : leaf_avoids(arena, id, buffer);
}

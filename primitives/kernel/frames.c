#include "primitives/kernel/frames.h"

#include "primitives/kernel/keeping.h"

bool statement_is_tame(const Arena *arena, Id id)
{
    return statement_avoids(arena, id, ERR, SCAN_DEPTH);
}

bool allocations_enclose(const Arena *arena, Id list, Id t)
{
    Definition definition = definition_read(arena, t);
    return list_allocates(arena, list, definition.one.a, SCAN_DEPTH) &&
           list_allocates(arena, list, definition.other.a, SCAN_DEPTH);
}

bool statement_leaves(const Arena *arena, Id id, Id t)
{
    if (node_fields(arena, id).op == OP_CONS)
        return allocations_enclose(arena, id, t);
    Definition definition = definition_read(arena, t);
    return statement_avoids(arena, id, definition.one.a, SCAN_DEPTH) &&
           (definition.other.a == definition.one.a ||
            statement_avoids(arena, id, definition.other.a, SCAN_DEPTH));
}

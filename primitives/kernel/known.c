#include "primitives/kernel/known.h"

#include "primitives/kernel/boxes.h"
#include "primitives/kernel/frames.h"

Known known_past(const Arena *arena, Known known, Id statement)
{
    Known kept = known;
    for (int j = 0; j < MAX_KNOWN; j++)
        if (known.at[j] != NIL && !statement_leaves(arena, statement, node_fields(arena, known.at[j]).a))
            kept.at[j] = NIL;
    return kept;
}

static bool claim_lacks(const Arena *arena, Id id, Id variable)
{
    Node claim = node_fields(arena, id);
    if (id == NIL || claim.k == CLAIM_UNTOUCHED)
        return true;
    return box_lacks(arena, id, variable) &&
           (claim.k == CLAIM_FINAL || value_lacks(arena, claim.c, variable, SCAN_DEPTH));
}

Known known_without(const Arena *arena, Known known, Id variable)
{
    Known kept = known;
    for (int j = 0; j < MAX_KNOWN; j++)
        if (!claim_lacks(arena, known.at[j], variable))
            kept.at[j] = NIL;
    return kept;
}

Known known_with(Known known, Id claim)
{
    Known more = known;
    int j = 0;
    while (j < MAX_KNOWN && known.at[j] != NIL)
        j++;
    if (j < MAX_KNOWN)
        more.at[j] = claim;
    return more;
}

#include "primitives/kernel/stores.h"

#include "primitives/kernel/accesses.h"
#include "primitives/kernel/conditions.h"
#include "primitives/kernel/keeping.h"
#include "primitives/kernel/reads.h"

/* The cell of `buffer` that the definition's variables name is to get `value`. */
typedef struct {
    Id definition, buffer, value;
} Aim;

static bool store_aims(Core core, Facts facts, View view, Aim aim, Id id)
{
    Node store = node_fields(core.arena, id);
    return store.op == OP_STORE && store.a == aim.buffer &&
           indices_name_cell(core, facts, aim.definition, store.b) &&
           value_denotes(core, facts, view, false, store.c, aim.value, WALK_DEPTH / 4);
}

static bool statement_gives(Core core, Facts facts, View view, Aim aim, Id id, int depth)
{
    const Arena *arena = core.arena;
    Node node = node_fields(arena, id);
    if (node.op == OP_BIND) {
        View inner = view_in_let(arena, view, id);
        return depth > 0 && inner.own != ERR && cell_lacks(arena, aim.definition, node.a) &&
               value_lacks(arena, aim.value, node.a, SCAN_DEPTH) &&
               statement_gives(core, facts_in_let(core, facts, id), inner, aim, node.c, depth - 1);
    }
    if (node.op != OP_SEQUENCE)
        return store_aims(core, facts, view, aim, id);
    if (statement_avoids(arena, node.b, aim.buffer, SCAN_DEPTH))
        return store_aims(core, facts, view, aim, node.a);
    Id value = node_fields(arena, node.b).c;
    return statement_avoids(arena, node.a, ERR, SCAN_DEPTH) &&
           (node_fields(arena, value).op < OP_LOAD || expression_is_scalar(arena, value, SCAN_DEPTH)) &&
           store_aims(core, facts, view, aim, node.b);
}

static bool members_get(Core core, Facts facts, View view, Id t, Id id, Id one, Id other)
{
    Definition definition = definition_read(core.arena, t);
    return statement_gives(core, facts, view, (Aim){t, definition.one.a, one}, id, MAX_LETS) &&
           (definition.other.a == definition.one.a ||
            statement_gives(core, facts, view, (Aim){t, definition.other.a, other}, id, MAX_LETS));
}

bool stores_take(Core core, Place place, Id id, Id from, Id to)
{
    const Arena *arena = core.arena;
    Id t = place.definition;
    Definition definition = definition_read(arena, t);
    Node before = node_fields(arena, from);
    Node after = node_fields(arena, to);
    if (definition.rank < 0)
        return false;
    if (facts_imply(core, place.focus, (Formula){FORM_FALSE, TYPE_VOID, after.a, NIL, NIL, NIL}))
        return definition_starts(arena, t, place.focus.fixed) &&
               members_get(core, place.focus, (View){.known = place.known}, t, id, definition.one.b,
                           definition.other.b);
    if (!facts_imply(core, place.focus, (Formula){FORM_LESS, TYPE_VOID, before.b, before.a, NIL, NIL}) ||
        !facts_imply(core, place.focus, (Formula){FORM_AFFINE, TYPE_VOID, after.a, before.a, NIL, NIL}) ||
        !facts_imply(core, place.focus, (Formula){FORM_AT_MOST, TYPE_VOID, NIL, after.a, NIL, NIL}))
        return false;
    Id bound[] = {definition.clock, definition.other.d, definition.one.d};
    Facts facts = facts_in_binding(core, place.focus, definition.clock, before.a);
    Known known = place.known;
    for (int j = 0; j < 3; j++) {
        if (!statement_lacks(arena, id, bound[j], SCAN_DEPTH) || !cell_lacks(arena, t, bound[j]) ||
            (j > 0 && bound[j] == definition.clock))
            return false;
        known = known_without(arena, known, bound[j]);
        if (j > 0)
            facts = facts_without(core, facts, bound[j]);
    }
    return (definition.one.d != definition.other.d || definition.one.a == definition.other.a) &&
           definition_guards(arena, t, facts.fixed) && definition_advances(arena, t, facts.fixed) &&
           (definition.guard == NIL ||
            facts_imply(core, facts, (Formula){FORM_TRUE, TYPE_VOID, definition.guard, NIL, NIL, NIL})) &&
           members_get(core, facts, (View){.known = known, .own = t}, t, id, definition.one.c,
                       definition.other.c);
}

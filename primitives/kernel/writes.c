#include "primitives/kernel/conditions.h"
#include "primitives/kernel/frames.h"
#include "primitives/kernel/keeping.h"
#include "primitives/kernel/loops.h"

/* The cell of `buffer` that the definition's variables name. It must not change unless `condition` holds. */
typedef struct {
    Id definition, buffer;
    Formula condition;
} Watch;

/*@ predicate Watched(Watch w, Tuple index, Map e) = At(w.definition, index, e) && !Satisfied(w.condition, e);
    predicate Respects(Facts facts, Watch w, integer i) = \forall Map e, Tuple index;
      Holds(facts, e) && Watched(w, index, e) ==> Preserves(i, e, w.buffer, index);
    predicate EntryRespects(Facts facts, Watch w, integer list, integer stage) = \forall Map e, Tuple index;
      Holds(facts, e) && Watched(w, index, e) ==> EntryPreserves(list, stage, e, w.buffer, index);
    predicate WatchLacks(Watch w, integer v) =
      \forall Map e, Tuple index, integer x; Watched(w, index, e) ==> Watched(w, index, Bind(e, v, x));
*/

static bool statement_respects(Core core, Facts facts, Watch watch, Id id, int depth);

static bool watch_lacks(const Arena *arena, Watch watch, Id variable)
{
    return cell_lacks(arena, watch.definition, variable) && formula_lacks(arena, watch.condition, variable);
}

static bool store_respects(Core core, Facts facts, Watch watch, Id id)
{
    Definition definition = definition_read(core.arena, watch.definition);
    Id indices = node_fields(core.arena, id).b;
    if (definition.rank < 0 || !indices_number(core.arena, indices, definition.rank))
        return false;
    Facts hit = facts;
    for (int j = 0; j < definition.rank; j++) {
        Id variable = definition.first + j;
        if (node_read(core.arena, variable).op != OP_VAR)
            return false;
        hit = facts_with(
            core, hit, (Formula){FORM_EQUAL, TYPE_VOID, variable, list_at(core.arena, indices, j), NIL, NIL});
    }
    return facts_imply(core, hit, watch.condition);
}

static bool sequence_respects(Core core, Facts facts, Watch watch, Id id, int depth)
{
    Id rest = id;
    if (depth <= 0)
        return false;
    for (int left = INT32_MAX; left > 0; left--) {
        Node node = node_fields(core.arena, rest);
        if (node.op != OP_SEQUENCE)
            break;
        if (!statement_respects(core, facts, watch, node.a, depth - 1))
            return false;
        rest = node.b;
    }
    return statement_respects(core, facts, watch, rest, depth - 1);
}

static bool entry_respects(Core core, Facts facts, Watch watch, Id list, Id stage, int depth)
{
    Node iterators = node_read(core.arena, list);
    if (depth <= 0)
        return false;
    if (iterators.op == OP_CONS) {
        Node iterator = node_fields(core.arena, iterators.a);
        return watch_lacks(core.arena, watch, iterator.a) &&
               entry_respects(core, facts_in_binding(core, facts, iterator.a, iterator.c), watch, iterators.b,
                              stage, depth - 1);
    }
    Node parts = node_fields(core.arena, stage);
    return node_read(core.arena, parts.b).op == OP_NIL &&
           list_allocates(core.arena, parts.a, ERR, SCAN_DEPTH) &&
           statement_respects(core, facts, watch, parts.c, depth - 1) &&
           statement_respects(core, facts, watch, parts.d, depth - 1);
}

static bool statement_respects(Core core, Facts facts, Watch watch, Id id, int depth)
{
    if (statement_avoids(core.arena, id, watch.buffer, SCAN_DEPTH))
        return true;
    if (depth <= 0)
        return false;
    Node node = node_fields(core.arena, id);
    int rest = depth - 1;
    switch (node.op) {
    case OP_STORE: return store_respects(core, facts, watch, id);
    case OP_SEQUENCE: return sequence_respects(core, facts, watch, id, rest);
    case OP_IF:
        return statement_respects(core, facts_in_branch(core, facts, node.a, FORM_TRUE), watch, node.b,
                                  rest) &&
               statement_respects(core, facts_in_branch(core, facts, node.a, FORM_FALSE), watch, node.c,
                                  rest);
    case OP_BIND:
        return watch_lacks(core.arena, watch, node.a) &&
               statement_respects(core, facts_in_let(core, facts, id), watch, node.c, rest);
    case OP_ALLOCATE:
        return node_is_buffer(core.arena, node.a) && statement_respects(core, facts, watch, node.c, rest);
    case OP_FOR:
        return watch_lacks(core.arena, watch, node.a) &&
               statement_respects(core, facts_in_loop(core, facts, id), watch, node.c, rest);
    case OP_BLOCK:
        return entry_respects(core, facts_where(core, facts, node.b), watch, node.a, node.c, rest) ||
               statement_is_idle(core, facts, id, 1);
    default: return false;
    }
}

bool statement_writes_only_if(Core core, Facts facts, Id id, Id t, Formula condition)
{
    Definition definition = definition_read(core.arena, t);
    Watch one = {t, definition.one.a, condition};
    Watch other = {t, definition.other.a, condition};
    return statement_respects(core, facts, one, id, WALK_DEPTH / 4) &&
           (other.buffer == one.buffer || statement_respects(core, facts, other, id, WALK_DEPTH / 4));
}

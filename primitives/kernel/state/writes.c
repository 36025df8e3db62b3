/* The scan of keeping.h that learns the ranges of the variables, for statement_writes_only_if in frames.h. */
#include "primitives/kernel/logic/conditions.h"
#include "primitives/kernel/logic/loops.h"
#include "primitives/kernel/state/accesses.h"
#include "primitives/kernel/state/frames.h"
#include "primitives/kernel/state/keeping.h"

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

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures respects: \result ==> Respects(facts, watch, id); */
static bool statement_respects(Core core, Facts facts, Watch watch, Id id, int depth);

/*@ requires Models(arena);
    assigns \nothing;
    ensures lacks: \result ==> WatchLacks(watch, variable); */
static bool watch_lacks(const Arena *arena, Watch watch, Id variable)
{
    return cell_lacks(arena, watch.definition, variable) && formula_lacks(arena, watch.condition, variable);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_STORE;
    assigns \nothing;
    ensures respects: \result ==> Respects(facts, watch, id); */
static bool store_respects(Core core, Facts facts, Watch watch, Id id)
{
    Facts hit = facts_at_access(core, facts, watch.definition, node_fields(core.arena, id).b);
    if (!facts_imply(core, hit, watch.condition))
        return false;
    /*@ assert \forall Map e, State s, Tuple index;
          Holds(facts, e) && Watched(watch, index, e) && Numeric(index) ==> Indices(B(id), e, s) != index; */
    //@ ghost store_preserves(id);
    return true;
}

/* A loop, since a sequence may be of any length. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures respects: \result ==> Respects(facts, watch, id); */
static bool sequence_respects(Core core, Facts facts, Watch watch, Id id, int depth)
{
    Id rest = id;
    if (depth <= 0)
        return false;
    /*@ loop invariant Respects(facts, watch, rest) ==> Respects(facts, watch, id);
        loop assigns left, rest;
        loop variant left; */
    for (int left = INT32_MAX; left > 0; left--) {
        Node node = node_fields(core.arena, rest);
        if (node.op != OP_SEQUENCE)
            break;
        if (!statement_respects(core, facts, watch, node.a, depth - 1))
            return false;
        //@ ghost sequence_preserves(rest);
        //@ assert Respects(facts, watch, node.b) ==> Respects(facts, watch, rest);
        rest = node.b;
    }
    return statement_respects(core, facts, watch, rest, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(list) != OP_CONS;
    decreases depth;
    assigns \nothing;
    ensures respects: \result ==> EntryRespects(facts, watch, list, stage); */
static bool stage_respects(Core core, Facts facts, Watch watch, Id stage, int depth) /*@ ghost (Id list) */
{
    Node parts = node_fields(core.arena, stage);
    if (depth <= 0 || node_fields(core.arena, parts.b).op != OP_NIL ||
        !list_allocates(core.arena, parts.a, ERR, SCAN_DEPTH))
        return false;
    //@ ghost stage_preserves(list, stage, parts.a);
    return statement_respects(core, facts, watch, parts.c, depth - 1) &&
           statement_respects(core, facts, watch, parts.d, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures respects: \result ==> EntryRespects(facts, watch, list, stage); */
static bool entry_respects(Core core, Facts facts, Watch watch, Id list, Id stage, int depth)
{
    Node iterators = node_fields(core.arena, list);
    if (depth <= 0)
        return false;
    if (iterators.op != OP_CONS)
        return stage_respects(core, facts, watch, stage, depth - 1) /*@ ghost (list) */;
    Node iterator = node_fields(core.arena, iterators.a);
    //@ ghost iterator_preserves(list, stage);
    return watch_lacks(core.arena, watch, iterator.a) &&
           entry_respects(core, facts_in_binding(core, facts, iterator.a, iterator.c), watch, iterators.b,
                          stage, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_BLOCK;
    decreases depth;
    assigns \nothing;
    ensures respects: \result ==> Respects(facts, watch, id); */
static bool block_respects(Core core, Facts facts, Watch watch, Id id, int depth)
{
    Node block = node_fields(core.arena, id);
    //@ ghost block_preserves(id);
    return depth > 0 &&
           (entry_respects(core, facts_where(core, facts, block.b), watch, block.a, block.c, depth - 1) ||
            scalar_is_zero(core, facts, block.b));
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_IF;
    decreases depth;
    assigns \nothing;
    ensures respects: \result ==> Respects(facts, watch, id); */
static bool branches_respect(Core core, Facts facts, Watch watch, Id id, int depth)
{
    Node node = node_fields(core.arena, id);
    //@ ghost branch_preserves(id);
    return depth > 0 &&
           statement_respects(core, facts_in_branch(core, facts, node.a, FORM_TRUE), watch, node.b,
                              depth - 1) &&
           statement_respects(core, facts_in_branch(core, facts, node.a, FORM_FALSE), watch, node.c,
                              depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_BIND;
    decreases depth;
    assigns \nothing;
    ensures respects: \result ==> Respects(facts, watch, id); */
static bool let_respects(Core core, Facts facts, Watch watch, Id id, int depth)
{
    Node let = node_fields(core.arena, id);
    //@ ghost let_preserves(id);
    return depth > 0 && watch_lacks(core.arena, watch, let.a) &&
           statement_respects(core, facts_in_let(core, facts, id), watch, let.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_FOR;
    decreases depth;
    assigns \nothing;
    ensures respects: \result ==> Respects(facts, watch, id); */
static bool loop_respects(Core core, Facts facts, Watch watch, Id id, int depth)
{
    Node loop = node_fields(core.arena, id);
    //@ ghost loop_preserves(id);
    return depth > 0 && watch_lacks(core.arena, watch, loop.a) &&
           statement_respects(core, facts_in_loop(core, facts, id), watch, loop.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_ALLOCATE;
    decreases depth;
    assigns \nothing;
    ensures respects: \result ==> Respects(facts, watch, id); */
static bool allocation_respects(Core core, Facts facts, Watch watch, Id id, int depth)
{
    Node node = node_fields(core.arena, id);
    if (depth <= 0 || !node_is_buffer(core.arena, node.a))
        return false;
    //@ ghost allocation_preserves(id);
    return statement_respects(core, facts, watch, node.c, depth - 1);
}

static bool statement_respects(Core core, Facts facts, Watch watch, Id id, int depth)
{
    if (statement_avoids(core.arena, id, watch.buffer, SCAN_DEPTH))
        return true;
    if (depth <= 0)
        return false;
    switch (node_fields(core.arena, id).op) {
    case OP_STORE: return store_respects(core, facts, watch, id);
    case OP_SEQUENCE: return sequence_respects(core, facts, watch, id, depth - 1);
    case OP_IF: return branches_respect(core, facts, watch, id, depth - 1);
    case OP_BIND: return let_respects(core, facts, watch, id, depth - 1);
    case OP_ALLOCATE: return allocation_respects(core, facts, watch, id, depth - 1);
    case OP_FOR: return loop_respects(core, facts, watch, id, depth - 1);
    case OP_BLOCK: return block_respects(core, facts, watch, id, depth - 1);
    default: return false;
    }
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures only: \result ==> \forall Map e, State s, Tuple index;
      Holds(facts, e) && At(t, index, e) && Sane(s) && X(id, e, s) != Faulted && !Satisfied(condition, e) ==>
        Load(X(id, e, s), buffer, index) == Load(s, buffer, index); */
static bool buffer_changes_only_if(Core core, Facts facts, Id id, Id t, Id buffer, Formula condition)
{
    Watch watch = {t, buffer, condition};
    if (!statement_respects(core, facts, watch, id, WALK_DEPTH / 4))
        return false;
    /*@ assert \forall Map e, State s, Tuple index;
          Holds(facts, e) && At(t, index, e) && X(id, e, s) != Faulted && !Satisfied(condition, e) ==>
            Watched(watch, index, e) && Preserves(id, e, buffer, index) &&
            Kept(buffer, index, s, X(id, e, s)); */
    return true;
}

bool statement_writes_only_if(Core core, Facts facts, Id id, Id t, Formula condition)
{
    Definition definition = definition_read(core.arena, t);
    return buffer_changes_only_if(core, facts, id, t, definition.one.a, condition) &&
           (definition.other.a == definition.one.a ||
            buffer_changes_only_if(core, facts, id, t, definition.other.a, condition));
}

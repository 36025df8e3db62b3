#include "primitives/kernel/flow/boxes.h"

/*@ predicate RangeLacks(integer range, integer v) =
      \forall Map e, integer x, y; Within(range, y, Bind(e, v, x)) <==> Within(range, y, e);
    predicate RangeHolds(Facts facts, integer range, integer i) =
      \forall Map e, State s; Holds(facts, e) ==> Within(range, Index(i, e, s), e);
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures lacks: \result ==> RangeLacks(id, variable); */
static bool range_lacks(const Arena *arena, Id id, Id variable)
{
    Node range = node_fields(arena, id);
    return value_lacks(arena, range.a, variable, SCAN_DEPTH) &&
           value_lacks(arena, range.b, variable, SCAN_DEPTH);
}

bool box_lacks(const Arena *arena, Id claim, Id variable)
{
    Node node = node_fields(arena, claim);
    int rank = definition_read(arena, node.a).rank;
    if (rank < 0)
        return false;
    /*@ loop invariant 0 <= axis <= rank;
        loop invariant \forall integer j; 0 <= j < axis ==> RangeLacks(Item(B(claim), j), variable);
        loop assigns axis;
        loop variant rank - axis; */
    for (int axis = 0; axis < rank; axis++)
        if (!range_lacks(arena, list_at(arena, node.b, axis), variable))
            return false;
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures within: \result ==> RangeHolds(facts, id, index); */
static bool range_holds(Core core, Facts facts, Id id, Id index)
{
    Node range = node_fields(core.arena, id);
    return facts_imply(core, facts, (Formula){FORM_WITHIN, TYPE_VOID, index, range.a, range.b, NIL});
}

bool box_holds(Core core, Facts facts, Id claim, Id indices)
{
    Node node = node_fields(core.arena, claim);
    int rank = definition_read(core.arena, node.a).rank;
    if (rank < 0 || !list_has_length(core.arena, indices, rank))
        return false;
    /*@ loop invariant 0 <= axis <= rank;
        loop invariant \forall integer j; 0 <= j < axis ==>
          RangeHolds(facts, Item(B(claim), j), Item(indices, j));
        loop assigns axis;
        loop variant rank - axis; */
    for (int axis = 0; axis < rank; axis++)
        if (!range_holds(core, facts, list_at(core.arena, node.b, axis), list_at(core.arena, indices, axis)))
            return false;
    return true;
}

Facts facts_in_range(Core core, Facts facts, Id variable, Id id)
{
    Node range = node_fields(core.arena, id);
    Facts outer = facts_without(core, facts, variable);
    if (!node_is_variable(core.arena, variable) || !value_lacks(core.arena, range.a, variable, SCAN_DEPTH) ||
        !value_lacks(core.arena, range.b, variable, SCAN_DEPTH))
        return outer;
    Facts inner = facts_with(core, outer, (Formula){FORM_WITHIN, TYPE_VOID, variable, range.a, range.b, NIL});
    /*@ assert \forall Map e, integer x; Within(id, x, e) ==> \let f = Bind(e, variable, x);
          Relates(FORM_WITHIN, TYPE_VOID, Int(variable, f), Int(range.a, f), Int(range.b, f), Int(NIL, f)); */
    return inner;
}

#include "primitives/kernel/hazards.h"

Spot spot_in_branch(Core core, Spot spot, Id condition, int form)
{
    return (Spot){facts_in_branch(core, spot.facts, condition, form), spot.bound};
}

Spot spot_in_let(Core core, Spot spot, Id let)
{
    Id variable = node_fields(core.arena, let).a;
    if (node_fields(core.arena, variable).op != OP_VAR || !bindings_lack(core.arena, spot.bound, variable))
        return (Spot){.facts.count = -1};
    //@ assert \forall Map e, State s, integer x; x != Fault ==> IsBound(variable, Bind(e, variable, x), s);
    return (Spot){facts_in_let(core, spot.facts, let), bindings_with(spot.bound, variable)};
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures inside: \result ==> \forall Map e, State s; Holds(facts, e) ==>
      0 <= Index(index, e, s) < Int(extent, e); */
static bool index_is_inside(Core core, Facts facts, Id index, Id extent)
{
    return facts_imply(core, facts, (Formula){FORM_SPANS, TYPE_UINT64, index, NIL, NIL, NIL}) &&
           facts_imply(core, facts, (Formula){FORM_LESS, TYPE_VOID, index, extent, NIL, NIL});
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures inside: \result ==> \forall Map e, State s; Holds(facts, e) ==>
      InShape(Indices(indices, e, s), Indices(extents, e, Faulted)); */
static bool indices_are_inside(Core core, Facts facts, Id indices, Id extents)
{
    const Arena *arena = core.arena;
    int rank = indices_count(arena, extents);
    if (rank < 0 || !indices_number(arena, indices, rank))
        return false;
    /*@ loop invariant 0 <= axis <= rank;
        loop invariant \forall Map e, State s, integer j; Holds(facts, e) && 0 <= j < axis ==>
          0 <= \nth(Indices(indices, e, s), j) < Int(Item(extents, j), e);
        loop assigns axis;
        loop variant rank - axis; */
    for (int axis = 0; axis < rank; axis++)
        if (!index_is_inside(core, facts, list_at(arena, indices, axis), list_at(arena, extents, axis)))
            return false;
    return true;
}

bool access_is_inside(Core core, Spot spot, Id buffer, Id indices)
{
    Node node = node_fields(core.arena, buffer);
    return node.op == OP_BUFFER && bindings_hold(spot.bound, buffer) &&
           indices_are_inside(core, spot.facts, indices, node.a);
}

/*@ predicate Operates(integer op, integer t, integer source, integer k, integer y) =
      \forall integer x, z; x != Fault && y != Fault && z != Fault ==>
        Operate(op, t, source, k, \false, x, y, z) != Fault;

    lemma wraps_to_numbers: \forall integer t, x; Wrap(t, x) <= UINT64_MAX;
    lemma integers_operate: \forall integer op, t, x, y;
      !(OP_DIV <= op <= OP_FLOOR_MOD && y == 0) ==> Arithmetic(op, t, \false, x, y) != Fault;
*/

/*@ requires FloatsAreTotal;
    assigns \nothing;
    ensures operates: \result ==> \forall integer y;
      !(OP_DIV <= op <= OP_FLOOR_MOD && Integral(source) && y == 0) ==> Operates(op, type, source, k, y); */
static bool operator_is_total(int op, int type, int source, int64_t k)
{
    if (op == OP_AND || op == OP_OR || op == OP_SELECT ||
        (TYPE_FLOAT16 <= source && source <= TYPE_FLOAT4_E2M1FN))
        return true;
    return TYPE_BOOL <= source && source <= TYPE_UINT64 &&
           (op == OP_MATH ? k != MATH_FABS : op == OP_CAST || (TYPE_BOOL <= type && type <= TYPE_UINT64));
}

/* Whether the operator faults only if an operand does. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures operates: \result ==> \forall Map e, State s; Holds(facts, e) ==>
      Operates(OpOf(id), TypeOf(id), TypeOf(A(id)), K(id), Data(B(id), e, s)); */
static bool operator_is_harmless(Core core, Facts facts, Id id)
{
    Node node = node_fields(core.arena, id);
    int source = node_fields(core.arena, node.a).type;
    if (!operator_is_total(node.op, node.type, source, node.k))
        return false;
    if (node.op < OP_DIV || node.op > OP_FLOOR_MOD || source > TYPE_UINT64)
        return true;
    if (!facts_imply(core, facts, (Formula){FORM_TRUE, TYPE_VOID, node.b, NIL, NIL, NIL}))
        return false;
    //@ assert \forall Map e, State s; Holds(facts, e) ==> Data(node.b, e, s) != 0;
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    requires OpOf(id) == OP_IF_THEN_ELSE;
    decreases depth;
    assigns \nothing;
    ensures harmless: \result ==> Harmless(spot, id); */
static bool choice_is_harmless(Core core, Spot spot, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    return depth > 0 && value_is_number(core, spot.facts, node.a) &&
           value_is_harmless(core, spot_in_branch(core, spot, node.a, FORM_TRUE), node.b, depth - 1) &&
           value_is_harmless(core, spot_in_branch(core, spot, node.a, FORM_FALSE), node.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    requires OpOf(id) == OP_LET;
    decreases depth;
    assigns \nothing;
    ensures harmless: \result ==> Harmless(spot, id); */
static bool let_is_harmless(Core core, Spot spot, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    Spot inner = spot_in_let(core, spot, id);
    return depth > 0 && inner.facts.count >= 0 && value_is_harmless(core, spot, node.b, depth - 1) &&
           value_is_harmless(core, inner, node.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    decreases depth;
    assigns \nothing;
    ensures harmless: \result ==> Harmless(spot, id); */
static bool operation_is_harmless(Core core, Spot spot, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    return depth > 0 && ((OP_ADD <= node.op && node.op <= OP_SELECT) || node.op == OP_MATH) &&
           operator_is_harmless(core, spot.facts, id) && value_is_harmless(core, spot, node.a, depth - 1) &&
           value_is_harmless(core, spot, node.b, depth - 1) &&
           value_is_harmless(core, spot, node.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    assigns \nothing;
    ensures harmless: \result ==> Harmless(spot, id); */
static bool leaf_is_harmless(Core core, Spot spot, Id id)
{
    Node node = node_read(core.arena, id);
    if (node.op == OP_LOAD)
        return access_is_inside(core, spot, node.a, node.b);
    if (node.op == OP_VAR)
        return bindings_hold(spot.bound, id) || value_is_number(core, spot.facts, id);
    return node.op == OP_NIL || node.op == OP_INT || node.op == OP_FLOAT || node.op == OP_UNDEF;
}

bool value_is_harmless(Core core, Spot spot, Id id, int depth)
{
    int op = node_fields(core.arena, id).op;
    if (op <= OP_LOAD)
        return leaf_is_harmless(core, spot, id);
    if (depth <= 0)
        return false;
    if (op == OP_IF_THEN_ELSE)
        return choice_is_harmless(core, spot, id, depth - 1);
    return op == OP_LET ? let_is_harmless(core, spot, id, depth - 1)
                        : operation_is_harmless(core, spot, id, depth - 1);
}

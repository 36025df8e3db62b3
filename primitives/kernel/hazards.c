#include "primitives/kernel/hazards.h"

Spot spot_where(Core core, Spot spot, Id condition, bool holds)
{
    return (Spot){holds ? facts_where(core, spot.facts, condition)
                        : facts_unless(core, spot.facts, condition),
                  spot.bound};
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: \forall Map e, State s; Holds(facts, e) ==> Holds(\result, Bind(e, variable, Data(value, e, s))); */
static Facts facts_in_let(Core core, Facts facts, Id variable, Id value)
{
    if (!value_is_number(core, facts, value))
        return facts_without(core, facts, variable);
    //@ assert \forall Map e, State s; Holds(facts, e) ==> Data(value, e, s) == Index(value, e, s);
    return facts_in_binding(core, facts, variable, value);
}

Spot spot_in_let(Core core, Spot spot, Id variable, Id value)
{
    if (node_fields(core.arena, variable).op != OP_VAR || !bindings_lack(core.arena, spot.bound, variable))
        return (Spot){.facts.count = -1};
    //@ assert \forall Map e, State s, integer x; x != Fault ==> IsBound(variable, Bind(e, variable, x), s);
    return (Spot){facts_in_let(core, spot.facts, variable, value), bindings_with(spot.bound, variable)};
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

/*@ lemma in_shape_cons: \forall Tuple index, shape, integer x, extent;
      0 <= x < extent && InShape(index, shape) ==> InShape(\Cons(x, index), \Cons(extent, shape));
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases room;
    assigns \nothing;
    ensures inside: \result ==> \forall Map e, State s; Holds(facts, e) ==>
      InShape(Indices(indices, e, s), Indices(extents, e, Faulted)); */
static bool indices_are_inside(Core core, Facts facts, Id indices, Id extents, int room)
{
    Node index = node_read(core.arena, indices);
    Node extent = node_read(core.arena, extents);
    if (index.op == OP_NIL)
        return extent.op == OP_NIL;
    return room > 0 && index.op == OP_CONS && extent.op == OP_CONS &&
           index_is_inside(core, facts, index.a, extent.a) &&
           indices_are_inside(core, facts, index.b, extent.b, room - 1);
}

bool access_is_inside(Core core, Spot spot, Id buffer, Id indices)
{
    Node node = node_fields(core.arena, buffer);
    return node.op == OP_BUFFER && bindings_hold(spot.bound, buffer) &&
           indices_are_inside(core, spot.facts, indices, node.a, MAX_AXES);
}

/*@ predicate Operates(integer op, integer t, integer source, integer k, integer y) =
      \forall integer x, z; x != Fault && y != Fault && z != Fault ==>
        Operate(op, t, source, k, \false, x, y, z) != Fault;

    lemma wraps_to_numbers: \forall integer t, x; Wrap(t, x) <= UINT64_MAX;
*/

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
    if (node.op == OP_AND || node.op == OP_OR || node.op == OP_SELECT ||
        (TYPE_FLOAT16 <= source && source <= TYPE_FLOAT4_E2M1FN))
        return true;
    if (source < TYPE_BOOL || source > TYPE_UINT64)
        return false;
    if (node.op == OP_MATH)
        return node.k != MATH_FABS;
    if (node.type < TYPE_BOOL || node.type > TYPE_UINT64)
        return node.op == OP_CAST;
    return node.op < OP_DIV || node.op > OP_FLOOR_MOD ||
           facts_imply(core, facts, (Formula){FORM_TRUE, TYPE_VOID, node.b, NIL, NIL, NIL});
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
           value_is_harmless(core, spot_where(core, spot, node.a, true), node.b, depth - 1) &&
           value_is_harmless(core, spot_where(core, spot, node.a, false), node.c, depth - 1);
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
    Spot inner = spot_in_let(core, spot, node.a, node.b);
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

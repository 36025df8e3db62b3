#include "primitives/kernel/safety/hazards.h"

#include "primitives/kernel/flow/reads.h"
#include "primitives/kernel/logic/hints.h"
#include "primitives/kernel/safety/decisions.h"

Footing footing_in_branch(Core core, Footing footing, Id condition, int form)
{
    return (Footing){facts_in_branch(core, footing.facts, condition, form), footing.bound, footing.known,
                     footing.hints, footing.before};
}

Footing footing_with_variable(const Arena *arena, Footing footing, Id variable, Facts facts)
{
    if (!bindings_lack(arena, footing.bound, variable))
        return (Footing){.facts.count = -1};
    return (Footing){facts, footing.bound, known_without(arena, footing.known, variable), footing.hints,
                     footing.before};
}

Footing footing_in_let(Core core, Footing footing, Id let)
{
    Id variable = node_fields(core.arena, let).a;
    Footing inner =
        footing_with_variable(core.arena, footing, variable, facts_in_let(core, footing.facts, let));
    if (node_fields(core.arena, variable).op != OP_VAR)
        return (Footing){.facts.count = -1};
    //@ assert \forall Map e, State s, integer x; x != Fault ==> IsBound(variable, Bind(e, variable, x), s);
    return (Footing){inner.facts, bindings_with(inner.bound, variable), inner.known, inner.hints,
                     inner.before};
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
    if (rank < 0 || !list_has_length(arena, indices, rank))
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

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    assigns \nothing;
    ensures open: \result ==> \forall Map e, State s, u;
      On(footing, e, s) ==> Load(s, buffer, Indices(indices, e, u)) != Fault; */
static bool cell_is_inside(Core core, Footing footing, Id buffer, Id indices)
{
    Node node = node_fields(core.arena, buffer);
    return node.op == OP_BUFFER && bindings_hold(footing.bound, buffer) &&
           indices_are_inside(core, footing.facts, indices, node.a);
}

/*@ predicate Spells(Footing p, integer i, integer j) =
      \forall Map e, State s; On(p, e, s) ==> Index(i, e, s) == Int(j, e);
*/

/* Whether i is a load that is in bounds, and j its value over tensors. */
/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    assigns \nothing;
    ensures spells: \result ==> Spells(footing, i, j); */
static bool load_spells(Core core, Footing footing, Id i, Id j)
{
    Node load = node_read(core.arena, i);
    View view = {.known = footing.known};
    if (load.op != OP_LOAD || !cell_is_inside(core, footing, load.a, load.b) ||
        !value_denotes(core, footing.facts, view, true, i, j, MAX_AXES))
        return false;
    /*@ assert \forall Map e, State s; On(footing, e, s) ==>
          Viewed(view, \Nil, e, s) && Index(i, e, s) != Fault; */
    return true;
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures alike: \result ==> \forall Map e, State s;
      Index(A(i), e, s) == Int(A(j), e) && Index(B(i), e, s) == Int(B(j), e) &&
        Index(C(i), e, s) == Int(C(j), e) ==>
        Index(i, e, s) == Int(j, e); */
static bool operators_are_alike(const Arena *arena, Id i, Id j)
{
    Node one = node_read(arena, i);
    Node other = node_read(arena, j);
    return OP_ADD <= one.op && one.op <= OP_SELECT && one.op == other.op && one.type == other.type &&
           one.k == other.k && node_fields(arena, one.a).type == node_fields(arena, other.a).type;
}

/* Whether j is the index i with tensors in place of its loads. */
/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    decreases depth;
    assigns \nothing;
    ensures spells: \result ==> Spells(footing, i, j); */
static bool index_spells(Core core, Footing footing, Id i, Id j, int depth)
{
    const Arena *arena = core.arena;
    Node one = node_fields(arena, i);
    Node other = node_fields(arena, j);
    if (i == j)
        return expression_is_scalar(arena, i, SCAN_DEPTH);
    if (!operators_are_alike(arena, i, j))
        return load_spells(core, footing, i, j);
    return depth > 0 && index_spells(core, footing, one.a, other.a, depth - 1) &&
           index_spells(core, footing, one.b, other.b, depth - 1) &&
           index_spells(core, footing, one.c, other.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    decreases depth;
    assigns \nothing;
    ensures spell: \result ==> \forall Map e, State s; On(footing, e, s) ==>
      Indices(i, e, s) == Indices(j, e, Faulted); */
static bool indices_spell(Core core, Footing footing, Id i, Id j, int depth)
{
    Node one = node_read(core.arena, i);
    Node other = node_read(core.arena, j);
    if (one.op == OP_NIL)
        return other.op == OP_NIL;
    return depth > 0 && one.op == OP_CONS && other.op == OP_CONS &&
           index_spells(core, footing, one.a, other.a, depth - 1) &&
           indices_spell(core, footing, one.b, other.b, depth - 1);
}

bool access_is_inside(Core core, Footing footing, Id buffer, Id indices)
{
    Id spelled = hint_for(core.arena, footing.hints, indices);
    if (spelled == NIL)
        return cell_is_inside(core, footing, buffer, indices);
    return indices_spell(core, footing, indices, spelled, MAX_AXES) &&
           cell_is_inside(core, footing, buffer, spelled);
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

/* A scalar that has the condition's value, or ERR. */
/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    assigns \nothing;
    ensures same: \result != ERR ==> \forall Map e, State s; On(footing, e, s) ==>
      Number(Data(id, e, s)) && Data(id, e, s) == Data(\result, e, s); */
static Id condition_spelled(Core core, Footing footing, Id id)
{
    if (node_read(core.arena, id).op != OP_LOAD)
        return value_is_number(core, footing.facts, id) ? id : ERR;
    Id spelled = hint_for(core.arena, footing.hints, id);
    if (!load_spells(core, footing, id, spelled) || !value_is_number(core, footing.facts, spelled))
        return ERR;
    //@ assert \forall Map e, State s; Data(id, e, s) == Index(id, e, s);
    return spelled;
}

/* An expression that has the condition's value, which is a number; or ERR. */
/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    decreases depth;
    assigns \nothing;
    ensures same: \result != ERR ==> \forall Map e, State s; On(footing, e, s) ==>
      Number(Data(id, e, s)) && Data(id, e, s) == Data(\result, e, s); */
static Id condition_as_number(Core core, Footing footing, Id id, int depth)
{
    Id spelled = condition_spelled(core, footing, id);
    if (spelled != ERR || depth <= 0)
        return spelled;
    return condition_is_decided(core, footing, id, MAX_AXES) &&
                   value_is_harmless(core, footing, id, depth - 1)
               ? id
               : ERR;
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    requires kind: OpOf(id) == OP_IF_THEN_ELSE;
    decreases depth;
    assigns \nothing;
    ensures harmless: \result ==> Harmless(footing, id); */
static bool choice_is_harmless(Core core, Footing footing, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    if (depth <= 0)
        return false;
    Id condition = condition_as_number(core, footing, node.a, depth - 1);
    return condition != ERR &&
           value_is_harmless(core, footing_in_branch(core, footing, condition, FORM_TRUE), node.b,
                             depth - 1) &&
           value_is_harmless(core, footing_in_branch(core, footing, condition, FORM_FALSE), node.c,
                             depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    requires kind: OpOf(id) == OP_LET;
    decreases depth;
    assigns \nothing;
    ensures harmless: \result ==> Harmless(footing, id); */
static bool let_is_harmless(Core core, Footing footing, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    Footing inner = footing_in_let(core, footing, id);
    return depth > 0 && inner.facts.count >= 0 && value_is_harmless(core, footing, node.b, depth - 1) &&
           value_is_harmless(core, inner, node.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    decreases depth;
    assigns \nothing;
    ensures harmless: \result ==> Harmless(footing, id); */
static bool operation_is_harmless(Core core, Footing footing, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    return depth > 0 && ((OP_ADD <= node.op && node.op <= OP_SELECT) || node.op == OP_MATH) &&
           operator_is_harmless(core, footing.facts, id) &&
           value_is_harmless(core, footing, node.a, depth - 1) &&
           value_is_harmless(core, footing, node.b, depth - 1) &&
           value_is_harmless(core, footing, node.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    assigns \nothing;
    ensures harmless: \result ==> Harmless(footing, id); */
static bool leaf_is_harmless(Core core, Footing footing, Id id)
{
    Node node = node_read(core.arena, id);
    if (node.op == OP_LOAD)
        return access_is_inside(core, footing, node.a, node.b);
    if (node.op == OP_VAR)
        return bindings_hold(footing.bound, id) || value_is_number(core, footing.facts, id);
    return node.op == OP_NIL || node.op == OP_INT || node.op == OP_FLOAT || node.op == OP_UNDEF;
}

bool value_is_harmless(Core core, Footing footing, Id id, int depth)
{
    int op = node_fields(core.arena, id).op;
    if (op <= OP_LOAD)
        return leaf_is_harmless(core, footing, id);
    if (depth <= 0)
        return false;
    if (op == OP_IF_THEN_ELSE)
        return choice_is_harmless(core, footing, id, depth - 1);
    return op == OP_LET ? let_is_harmless(core, footing, id, depth - 1)
                        : operation_is_harmless(core, footing, id, depth - 1);
}

#include "primitives/kernel/logic/values.h"

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures same: \result ==> SameValue(facts, i, j); */
static bool scalars_match(Core core, Facts facts, Id i, Id j)
{
    return facts_imply(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, i, j, NIL, NIL});
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(i) == OpOf(j) && TypeOf(i) == TypeOf(j) && K(i) == K(j);
    decreases depth;
    assigns \nothing;
    ensures same: \result ==> SameValue(facts, i, j); */
static bool operands_match(Core core, Facts facts, Id i, Id j, int depth)
{
    const Arena *arena = core.arena;
    Node one = node_read(arena, i);
    Node other = node_read(arena, j);
    if (depth <= 0 || one.op == OP_VAR || one.op == OP_TENSOR || one.op == OP_LET)
        return false;
    int rest = depth - 1;
    if (one.op == OP_LOAD)
        return one.a == other.a && indices_match(core, facts, one.b, other.b, rest);
    return node_fields(arena, one.a).type == node_fields(arena, other.a).type &&
           expressions_match(core, facts, one.a, other.a, rest) &&
           expressions_match(core, facts, one.b, other.b, rest) &&
           expressions_match(core, facts, one.c, other.c, rest);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(i) == OP_LET && OpOf(j) == OP_LET;
    decreases depth;
    assigns \nothing;
    ensures same: \result ==> SameValue(facts, i, j); */
static bool lets_match(Core core, Facts facts, Id i, Id j, int depth)
{
    Node one = node_read(core.arena, i);
    Node other = node_read(core.arena, j);
    return depth > 0 && one.a == other.a && expressions_match(core, facts, one.b, other.b, depth - 1) &&
           expressions_match(core, facts_without(core, facts, one.a), one.c, other.c, depth - 1);
}

bool expressions_match(Core core, Facts facts, Id i, Id j, int depth)
{
    if (i == j || scalars_match(core, facts, i, j))
        return true;
    Node one = node_fields(core.arena, i);
    Node other = node_fields(core.arena, j);
    if (depth <= 0 || one.op != other.op || one.type != other.type || one.k != other.k)
        return false;
    return one.op == OP_LET ? lets_match(core, facts, i, j, depth - 1)
                            : operands_match(core, facts, i, j, depth - 1);
}

bool indices_match(Core core, Facts facts, Id i, Id j, int depth)
{
    if (i == j)
        return true;
    Node one = node_read(core.arena, i);
    Node other = node_read(core.arena, j);
    if (depth <= 0 || one.op != other.op || (one.op != OP_CONS && one.op != OP_REGION))
        return false;
    return (one.op == OP_REGION || expressions_match(core, facts, one.a, other.a, depth - 1)) &&
           indices_match(core, facts, one.b, other.b, depth - 1);
}

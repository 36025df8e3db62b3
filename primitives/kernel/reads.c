#include "primitives/kernel/reads.h"

#include "primitives/kernel/boxes.h"
#include "primitives/kernel/conditions.h"

static bool claim_covers(Core core, Facts facts, Id id, Id j)
{
    Node claim = node_fields(core.arena, id);
    Node tensor = node_fields(core.arena, j);
    if (id == NIL || !definition_describes(core.arena, claim.a, tensor.a))
        return false;
    if (tensor.c == NIL)
        return claim.k == CLAIM_UNTOUCHED;
    return claim.k == CLAIM_FINAL && claim.a == tensor.c && box_holds(core, facts, id, tensor.b);
}

static bool known_covers(Core core, Facts facts, Known known, Id j)
{
    for (int k = 0; k < MAX_KNOWN; k++)
        if (claim_covers(core, facts, known.at[k], j))
            return true;
    return false;
}

static bool indices_denote(Core core, Facts facts, View view, Id i, Id j, int depth)
{
    Node one = node_read(core.arena, i);
    Node other = node_read(core.arena, j);
    return one.op == other.op &&
           (one.op == OP_NIL || (depth > 0 && one.op == OP_CONS &&
                                 value_denotes(core, facts, view, true, one.a, other.a, depth - 1) &&
                                 indices_denote(core, facts, view, one.b, other.b, depth - 1)));
}

static bool load_denotes(Core core, Facts facts, View view, Id i, Id j, int depth)
{
    Node load = node_read(core.arena, i);
    Node other = node_read(core.arena, j);
    if (other.op == OP_VAR) {
        Definition own = definition_read(core.arena, view.own);
        return view.own != NIL &&
               ((load.a == own.one.a && j == own.one.d) || (load.a == own.other.a && j == own.other.d)) &&
               indices_name_cell(core, facts, view.own, load.b);
    }
    return depth > 0 && other.op == OP_TENSOR && other.a == load.a &&
           indices_denote(core, facts, view, load.b, other.b, depth - 1) &&
           known_covers(core, facts, view.known, j);
}

bool value_denotes(Core core, Facts facts, View view, bool checked, Id i, Id j, int depth)
{
    const Arena *arena = core.arena;
    if (i == j ? expression_is_scalar(arena, i, SCAN_DEPTH)
               : facts_imply(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, i, j, NIL, NIL}))
        return true;
    Node one = node_fields(arena, i);
    Node other = node_fields(arena, j);
    if (depth <= 0)
        return false;
    int rest = depth - 1;
    if (one.op == OP_LOAD)
        return load_denotes(core, facts, view, i, j, rest);
    if (one.op == OP_VAR) {
        Id value = view_value(arena, view, i);
        return value != ERR && (!checked || node_fields(arena, value).op == OP_LOAD) &&
               value_denotes(core, facts, view, checked, value, j, rest);
    }
    if (one.op == OP_LET) {
        View inner = view_in_let(arena, view, i);
        return !checked && inner.count >= 0 && value_lacks(arena, j, one.a, SCAN_DEPTH) &&
               value_denotes(core, facts_in_let(core, facts, i), inner, false, one.c, j, rest);
    }
    if (one.op != other.op)
        return false;
    if (one.op == OP_IF_THEN_ELSE)
        return value_denotes(core, facts, view, checked, one.a, other.a, rest) &&
               value_denotes(core, facts_in_branch(core, facts, one.a, FORM_TRUE), view, checked, one.b,
                             other.b, rest) &&
               value_denotes(core, facts_in_branch(core, facts, one.a, FORM_FALSE), view, checked, one.c,
                             other.c, rest);
    return one.op != OP_TENSOR && one.type == other.type && one.k == other.k &&
           node_fields(arena, one.a).type == node_fields(arena, other.a).type &&
           value_denotes(core, facts, view, checked, one.a, other.a, rest) &&
           value_denotes(core, facts, view, checked, one.b, other.b, rest) &&
           value_denotes(core, facts, view, checked, one.c, other.c, rest);
}

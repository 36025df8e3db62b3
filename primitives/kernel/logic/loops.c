#include "primitives/kernel/logic/loops.h"

bool value_is_true(Core core, Facts facts, Id id)
{
    return node_read(core.arena, id).op == OP_NIL ||
           facts_imply(core, facts, (Formula){FORM_TRUE, TYPE_VOID, id, NIL, NIL, NIL});
}

bool scalar_is_zero(Core core, Facts facts, Id id)
{
    return facts_imply(core, facts, (Formula){FORM_FALSE, TYPE_VOID, id, NIL, NIL, NIL});
}

bool loop_runs(Core core, Facts facts, Id id)
{
    Node loop = node_fields(core.arena, id);
    Node range = node_fields(core.arena, loop.b);
    int type = node_fields(core.arena, loop.a).type;
    return facts_imply(core, facts, (Formula){FORM_SPANS, type, range.a, range.b, NIL, NIL}) &&
           facts_imply(core, facts, (Formula){FORM_AT_MOST, TYPE_VOID, NIL, range.c, NIL, NIL});
}

bool value_is_one(Core core, Facts facts, Id id)
{
    return node_read(core.arena, id).op == OP_NIL ||
           facts_imply(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, id, NIL, NIL, NIL});
}

bool loop_is_plain(Core core, Facts facts, Id loop)
{
    Node node = node_read(core.arena, loop);
    Node range = node_fields(core.arena, node.b);
    return node.op == OP_FOR && loop_runs(core, facts, loop) && scalar_is_zero(core, facts, range.a) &&
           value_is_one(core, facts, range.c);
}

/*@ ghost
/@ requires InLoop(inner, facts, loop);
   requires Idle(inner, C(loop));
   assigns \nothing;
   ensures \forall Map e, State s, integer n;
     Holds(facts, e) && Runs(loop, e, s) && n <= Extent(loop, e, s) && n <= UINT64_MAX ==>
       Upto(loop, n, e, s) == s; @/
void iterations_are_idle(Facts facts, Facts inner, Id loop)
{
    /@ loop invariant \forall Map e, State s, integer n;
         Holds(facts, e) && Runs(loop, e, s) && n <= Extent(loop, e, s) && n <= i ==>
           Upto(loop, n, e, s) == s;
       loop assigns i;
       loop variant UINT64_MAX - i; @/
    for (uint64_t i = 0; i != UINT64_MAX; i++);
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_FOR;
    decreases depth;
    assigns \nothing;
    ensures idle: \result ==> Idle(facts, id); */
static bool loop_is_idle(Core core, Facts facts, Id id, int depth)
{
    Facts inner = facts_in_loop(core, facts, id);
    if (depth <= 0 || !loop_runs(core, facts, id) ||
        !statement_is_idle(core, inner, node_read(core.arena, id).c, depth - 1))
        return false;
    //@ ghost iterations_are_idle(facts, inner, id);
    return true;
}

bool statement_is_idle(Core core, Facts facts, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    if (depth <= 0)
        return false;
    int rest = depth - 1;
    switch (node.op) {
    case OP_NIL: return true;
    case OP_SEQUENCE:
        return statement_is_idle(core, facts, node.a, rest) && statement_is_idle(core, facts, node.b, rest);
    case OP_IF: return scalar_is_zero(core, facts, node.a) && statement_is_idle(core, facts, node.c, rest);
    case OP_FOR: return loop_is_idle(core, facts, id, rest);
    case OP_BLOCK: return scalar_is_zero(core, facts, node.b);
    default: return false;
    }
}

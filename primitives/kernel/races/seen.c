#include "primitives/kernel/races/seen.h"

bool indices_are_seen(Core core, Facts facts, Lanes lanes, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    return node.op == OP_NIL ||
           (depth > 0 && node.op == OP_CONS && value_is_seen(core, facts, lanes, node.a, depth - 1) &&
            indices_are_seen(core, facts, lanes, node.b, depth - 1));
}

/*@ ghost
/@ assigns \nothing;
   ensures \forall Map e, State s, t, integer b, Tuple i;
     Near(l, e, s, t) && (Numeric(i) ==> Visible(l, b, i, e)) ==> Load(s, b, i) == Load(t, b, i); @/
void visible_loads_agree(Lanes l)
{
    /@ assert \forall State s, integer b, Tuple i; Valid(s, b, i) || Load(s, b, i) == Fault; @/
    storage_is_separate();
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures sees: \result ==> \forall Map e, State s, t; Holds(facts, e) && Near(lanes, e, s, t) ==>
      Load(s, buffer, Indices(indices, e, s)) == Load(t, buffer, Indices(indices, e, t)); */
static bool load_is_seen(Core core, Facts facts, Lanes lanes, Id buffer, Id indices, int depth)
{
    //@ ghost visible_loads_agree(lanes);
    return depth > 0 && indices_are_seen(core, facts, lanes, indices, depth - 1) &&
           access_is_allowed(core, facts, lanes, buffer, indices, false);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_LET;
    decreases depth;
    assigns \nothing;
    ensures sees: \result ==> Sees(facts, lanes, id); */
static bool let_is_seen(Core core, Facts facts, Lanes lanes, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    Facts inner = facts_without(core, facts, node.a);
    if (depth <= 0 || !lanes_lack(core.arena, lanes, node.a) ||
        !value_is_seen(core, inner, lanes, node.c, depth - 1))
        return false;
    /*@ assert \forall boolean checked, Map e, integer x, State s, t;
          Holds(facts, e) && Near(lanes, e, s, t) ==> Near(lanes, Bind(e, node.a, x), s, t) &&
          V(node.c, checked, Bind(e, node.a, x), s) == V(node.c, checked, Bind(e, node.a, x), t); */
    return value_is_seen(core, facts, lanes, node.b, depth - 1);
}

bool value_is_seen(Core core, Facts facts, Lanes lanes, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    if (depth <= 0)
        return false;
    int rest = depth - 1;
    switch (node.op) {
    case OP_NIL: return true;
    case OP_TENSOR: return false;
    case OP_LOAD: return load_is_seen(core, facts, lanes, node.a, node.b, rest);
    case OP_LET: return let_is_seen(core, facts, lanes, id, rest);
    default: break;
    }
    return value_is_seen(core, facts, lanes, node.a, rest) &&
           value_is_seen(core, facts, lanes, node.b, rest) && value_is_seen(core, facts, lanes, node.c, rest);
}

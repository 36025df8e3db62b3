#include "primitives/kernel/commute.h"

/*@ predicate Apart(Lanes l, Map one, Map other) =
      \forall integer b, Tuple i; !Mine(l, b, i, one) || !Mine(l, b, i, other);

    // `one` after `other` does what it would have done first, and leaves the other's cells alone.
    predicate Follows(Lanes l, integer body, Map one, Map other, State s) =
      Keeps(l, one, s, X(body, one, s)) &&
      Keeps(l, one, X(body, other, s), X(body, one, X(body, other, s))) &&
      (X(body, other, s) != Faulted ==> Near(l, one, X(body, one, s), X(body, one, X(body, other, s))));
*/

/*@ ghost
/@ requires Confined(facts, l, body);
   assigns \nothing;
   ensures \forall Map one, other, State s;
     Holds(facts, one) && Holds(facts, other) && Apart(l, one, other) && Separate(s) ==>
       Follows(l, body, one, other, s); @/
void iterations_follow(Facts facts, Lanes l, Id body)
{
    /@ assert \forall Map e, State s; Separate(s) ==> Near(l, e, s, s); @/
    /@ assert \forall Map e, State s; Holds(facts, e) && Separate(s) ==>
         Near(l, e, s, s) && Separate(X(body, e, s)) && Keeps(l, e, s, X(body, e, s)); @/
    /@ assert \forall Map one, other, State s, u;
         Apart(l, one, other) && Separate(s) && Separate(u) && Keeps(l, other, s, u) && u != Faulted ==>
           Near(l, one, s, u); @/
}

/@ requires Confined(facts, l, body);
   assigns \nothing;
   ensures \forall Map one, other; Holds(facts, one) && Holds(facts, other) && Apart(l, one, other) ==>
     Commute(body, one, other); @/
void iterations_commute(Facts facts, Lanes l, Id body)
{
    /@ assert \forall Map one, other, State s;
         Apart(l, one, other) && Follows(l, body, one, other, s) && Follows(l, body, other, one, s) ==>
           Equivalent(X(body, other, X(body, one, s)), X(body, one, X(body, other, s))); @/
    /@ assert \forall Map one, other; Apart(l, one, other) ==> Apart(l, other, one); @/
    storage_is_separate();
    iterations_follow(facts, l, body);
}
*/

/*@ requires Models(core.arena);
    requires Usable(inner);
    requires InLoop(inner, facts, id);
    assigns \nothing;
    ensures commute: \result ==> \forall Map e; Holds(facts, e) ==> IterationsCommute(id, e); */
static bool loop_commutes(Core core, Facts inner, Id owners, Id id) /*@ ghost (Facts facts) */
{
    Node loop = node_fields(core.arena, id);
    Lanes lanes = {owners, loop.a};
    if (!owners_lack(core.arena, owners, loop.a, loop.a, SCAN_DEPTH) ||
        !statement_is_confined(core, inner, lanes, loop.c, WALK_DEPTH))
        return false;
    //@ assert \forall Map e, integer x, y; x != y ==> Apart(lanes, Bind(e, A(id), x), Bind(e, A(id), y));
    //@ ghost iterations_commute(inner, lanes, loop.c);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases list;
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: \forall Map e, inner, State s;
      Holds(facts, e) && Binds(list, e, s, inner) ==> Holds(\result, inner); */
static Facts facts_in_iterators(Core core, Facts facts, Id list)
{
    Node node = node_fields(core.arena, list);
    Node iterator = node_fields(core.arena, node.a);
    //@ assert Ordered(list);
    if (list <= NIL || node.op != OP_CONS)
        return facts;
    return facts_in_iterators(core, facts_in_binding(core, facts, iterator.a, iterator.c), node.b);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires OpOf(id) == OP_BLOCK && A(id) < id && B(id) < id && C(id) < id;
    decreases depth;
    assigns \nothing;
    ensures commute: \result ==> \forall Map e; Holds(facts, e) ==> RaceFree(id, old, e); */
static bool block_is_race_free(Core core, Facts facts, Id owners, Id id, Id old, int depth)
{
    Node block = node_fields(core.arena, id);
    Node stage = node_fields(core.arena, block.c);
    Facts inner = facts_in_iterators(core, facts_where(core, facts, block.b), block.a);
    //@ assert Ordered(id) && Ordered(C(id));
    return depth > 0 && stage.b == NIL &&
           statement_is_race_free(core, inner, owners, stage.c, old, depth - 1) &&
           statement_is_race_free(core, inner, owners, stage.d, old, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires OpOf(id) == OP_FOR && A(id) < id && B(id) < id && C(id) < id;
    decreases depth;
    assigns \nothing;
    ensures commute: \result ==> \forall Map e; Holds(facts, e) ==> RaceFree(id, old, e); */
static bool loop_is_race_free(Core core, Facts facts, Id owners, Id id, Id old, int depth)
{
    Node loop = node_fields(core.arena, id);
    Facts inner = facts_in_loop(core, facts, id);
    return depth > 0 &&
           (loop.k != LOOP_VECTORIZED || loop_commutes(core, inner, owners, id) /*@ ghost (facts) */) &&
           statement_is_race_free(core, inner, owners, loop.c, old, depth - 1);
}

bool statement_is_race_free(Core core, Facts facts, Id owners, Id id, Id old, int depth)
{
    if (id <= NIL || id <= old)
        return true;
    Node node = node_fields(core.arena, id);
    //@ assert Ordered(id);
    if (depth <= 0)
        return false;
    int rest = depth - 1;
    if (node.op == OP_BIND)
        return statement_is_race_free(core, facts_without(core, facts, node.a), owners, node.c, old, rest);
    switch (node.op) {
    case OP_SEQUENCE:
    case OP_IF:
        return statement_is_race_free(core, facts, owners, node.b, old, rest) &&
               statement_is_race_free(core, facts, owners, node.op == OP_IF ? node.c : node.a, old, rest);
    case OP_ALLOCATE: return statement_is_race_free(core, facts, owners, node.c, old, rest);
    case OP_FOR: return loop_is_race_free(core, facts, owners, id, old, rest);
    case OP_BLOCK: return block_is_race_free(core, facts, owners, id, old, rest);
    default: return false;
    }
}

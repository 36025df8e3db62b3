/* Each iteration is confined to its own cells, and no cell has two owners. So what one iteration does is
 * invisible to another, and they commute. */
#include "primitives/kernel/races/commute.h"

#include "primitives/kernel/races/accumulators.h"
#include "primitives/kernel/races/confined.h"

/*@ predicate Apart(Lanes l, Map one, Map other) =
      \forall integer b, Tuple i; !Mine(l, b, i, one) || !Mine(l, b, i, other);
    predicate MayBeConcurrent(Facts facts, Lanes l, integer loop) =
      \forall Map e; Holds(facts, e) ==> IndependentIterations(loop, l.scratch, e) || ReducesAcross(loop, e);
*/

/*@ ghost
/@ requires !(0 <= B(l.supplied) < l.supplied);
   assigns \nothing;
   ensures \forall Map one, other, State s, u;
     Apart(l, one, other) && Near(l, one, u, u) && Keeps(l, one, s, u) && NoWindows(s) && u != Faulted ==>
       Near(l, other, s, u); @/
void others_stay_near(Lanes l)
{
}

/@ assigns \nothing;
   ensures \forall Map one, other, State s, u, w, both;
     Apart(l, one, other) && Keeps(l, one, s, u) && Tracks(l, other, s, u, w, both) &&
     Keeps(l, other, u, both) && u != Faulted ==> SideBySide(l.scratch, s, u, w, both); @/
void changes_merge(Lanes l)
{
}

/@ requires Confined(facts, l, body) && !(0 <= B(l.supplied) < l.supplied);
   assigns \nothing;
   ensures \forall Map one, other; Holds(facts, one) && Holds(facts, other) && Apart(l, one, other) ==>
     Oblivious(body, l.scratch, one, other); @/
void iterations_are_oblivious(Facts facts, Lanes l, Id body)
{
    /@ assert \forall Map e, State s; NoWindows(s) || s == Faulted ==> Near(l, e, s, s); @/
    /@ assert \forall Map e, State s; Holds(facts, e) && (NoWindows(s) || s == Faulted) ==>
         Near(l, e, s, s) && Near(l, e, X(body, e, s), X(body, e, s)) && Keeps(l, e, s, X(body, e, s)); @/
    others_stay_near(l);
    /@ assert \forall Map one, other, State s; \let u = X(body, one, s);
         Holds(facts, one) && Holds(facts, other) && Apart(l, one, other) && NoWindows(s) && u != Faulted ==>
           Near(l, other, s, u) && Tracks(l, other, s, u, X(body, other, s), X(body, other, u)); @/
    changes_merge(l);
}
*/

/*@ requires Models(core.arena);
    requires Usable(inner);
    requires InLoop(inner, facts, id) && A(id) == lanes.variable;
    assigns \nothing;
    ensures independent: \result ==>
      \forall Map e; Holds(facts, e) ==> IndependentIterations(id, lanes.scratch, e); */
static bool loop_is_independent(Core core, Facts inner, Lanes lanes, Id id) /*@ ghost (Facts facts) */
{
    Node loop = node_fields(core.arena, id);
    if (lanes.supplied != NIL || !lanes_are_apart(core.arena, lanes) ||
        !statement_is_confined(core, inner, lanes, loop.c, WALK_DEPTH))
        return false;
    //@ assert \forall Map e, integer x, y; x != y ==> Apart(lanes, Bind(e, A(id), x), Bind(e, A(id), y));
    //@ ghost iterations_are_oblivious(inner, lanes, loop.c);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts) && Usable(inner);
    requires InLoop(inner, facts, id) && A(id) == lanes.variable;
    assigns \nothing;
    ensures race_free: \result ==> MayBeConcurrent(facts, lanes, id); */
static bool loop_may_be_concurrent(Core core, Facts facts, Facts inner, Lanes lanes, Id id)
{
    return loop_reduces_across(core, facts, id) ||
           loop_is_independent(core, inner, lanes, id) /*@ ghost (facts) */;
}

/*@ ghost
/@ requires OpOf(i) == OP_FOR && OpOf(old) == OP_FOR && OlderParts(i) && A(i) == A(old);
   requires InLoop(inner, facts, i) && Raceless(inner, l, C(i), C(old));
   requires K(i) == K(old) || (A(i) == l.variable && MayBeConcurrent(facts, l, i));
   assigns \nothing;
   ensures Raceless(facts, l, i, old); @/
void loop_is_raceless(Facts facts, Facts inner, Lanes l, Id i, Id old)
{
    /@ assert \forall Map e, State s, integer x; Holds(facts, e) && Counts(i, x, e, s) ==>
         RaceFree(C(i), C(old), l.variable, l.scratch, Bind(e, A(i), x)); @/
}
*/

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
    requires kind: OpOf(id) == OP_BLOCK && OpOf(old) == OP_BLOCK && OlderParts(id);
    decreases depth;
    assigns \nothing;
    ensures race_free: \result ==> Raceless(facts, lanes, id, old); */
static bool block_is_race_free(Core core, Facts facts, Lanes lanes, Id id, Id old, int depth)
{
    Node block = node_fields(core.arena, id);
    Node stage = node_fields(core.arena, block.c);
    Node old_stage = node_fields(core.arena, node_fields(core.arena, old).c);
    Facts inner = facts_in_iterators(core, facts_where(core, facts, block.b), block.a);
    //@ assert Ordered(C(id));
    return depth > 0 && block.c > NIL && stage.b == NIL &&
           statement_is_race_free(core, inner, lanes, stage.c, old_stage.c, depth - 1) &&
           statement_is_race_free(core, inner, lanes, stage.d, old_stage.d, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_FOR && OpOf(old) == OP_FOR && OlderParts(id);
    decreases depth;
    assigns \nothing;
    ensures race_free: \result ==> Raceless(facts, lanes, id, old); */
static bool loop_is_race_free(Core core, Facts facts, Lanes lanes, Id id, Id old, int depth)
{
    Node loop = node_fields(core.arena, id);
    Node old_loop = node_fields(core.arena, old);
    Facts inner = facts_in_loop(core, facts, id);
    if (depth <= 0 || loop.a != old_loop.a ||
        !statement_is_race_free(core, inner, lanes, loop.c, old_loop.c, depth - 1))
        return false;
    if (loop.k != old_loop.k &&
        (loop.a != lanes.variable || !loop_may_be_concurrent(core, facts, inner, lanes, id)))
        return false;
    //@ ghost loop_is_raceless(facts, inner, lanes, id, old);
    return true;
}

/*@ ghost
/@ requires OpOf(i) == OP_BIND && OpOf(old) == OP_BIND && OlderParts(i);
   requires Survives(inner, facts, A(i)) && Raceless(inner, l, C(i), C(old));
   assigns \nothing;
   ensures Raceless(facts, l, i, old); @/
void bind_is_raceless(Facts facts, Facts inner, Lanes l, Id i, Id old)
{
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_BIND && OpOf(old) == OP_BIND && OlderParts(id);
    decreases depth;
    assigns \nothing;
    ensures race_free: \result ==> Raceless(facts, lanes, id, old); */
static bool bind_is_race_free(Core core, Facts facts, Lanes lanes, Id id, Id old, int depth)
{
    Node bind = node_fields(core.arena, id);
    Facts inner = facts_without(core, facts, bind.a);
    if (depth <= 0 ||
        !statement_is_race_free(core, inner, lanes, bind.c, node_fields(core.arena, old).c, depth - 1))
        return false;
    //@ ghost bind_is_raceless(facts, inner, lanes, id, old);
    return true;
}

bool statement_is_race_free(Core core, Facts facts, Lanes lanes, Id id, Id old, int depth)
{
    if (id == old)
        return true;
    Node node = node_fields(core.arena, id);
    Node was = node_fields(core.arena, old);
    //@ assert Ordered(id);
    if (depth <= 0 || id <= NIL || node.op != was.op)
        return false;
    int rest = depth - 1;
    switch (node.op) {
    case OP_SEQUENCE:
        return statement_is_race_free(core, facts, lanes, node.a, was.a, rest) &&
               statement_is_race_free(core, facts, lanes, node.b, was.b, rest);
    case OP_IF:
        return statement_is_race_free(core, facts, lanes, node.b, was.b, rest) &&
               statement_is_race_free(core, facts, lanes, node.c, was.c, rest);
    case OP_BIND: return bind_is_race_free(core, facts, lanes, id, old, rest);
    case OP_ALLOCATE: return statement_is_race_free(core, facts, lanes, node.c, was.c, rest);
    case OP_FOR: return loop_is_race_free(core, facts, lanes, id, old, rest);
    case OP_BLOCK: return block_is_race_free(core, facts, lanes, id, old, rest);
    default: return false;
    }
}

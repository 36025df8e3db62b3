#include "primitives/kernel/confined.h"

/*@ predicate Sees(Facts facts, Lanes l, integer i) = \forall boolean checked, Map e, State s, t;
      Holds(facts, e) && Near(l, e, s, t) ==> V(i, checked, e, s) == V(i, checked, e, t);
    predicate SeesIndices(Facts facts, Lanes l, integer i) = \forall Map e, State s, t;
      Holds(facts, e) && Near(l, e, s, t) ==> Indices(i, e, s) == Indices(i, e, t);
    predicate LanesLack(Lanes l, integer v) =
      (\forall Map e, integer x, State s, t; Near(l, Bind(e, v, x), s, t) <==> Near(l, e, s, t)) &&
      (\forall Map e, integer x, State s, u; Keeps(l, Bind(e, v, x), s, u) <==> Keeps(l, e, s, u));

    // With v bound, the statement is confined as seen from outside.
    predicate ConfinedUnder(Facts inner, Lanes l, integer v, integer i) =
      \forall Map e, integer x, State s, t; Holds(inner, Bind(e, v, x)) && Near(l, e, s, t) ==>
        Near(l, e, X(i, Bind(e, v, x), s), X(i, Bind(e, v, x), t)) && Keeps(l, e, s, X(i, Bind(e, v, x), s));

    lemma keeps_itself: \forall Lanes l, Map e, State s; Keeps(l, e, s, s);
    lemma keeps_twice: \forall Lanes l, Map e, State s, u, w;
      Keeps(l, e, s, u) && Keeps(l, e, u, w) ==> Keeps(l, e, s, w);
    lemma faults_are_near: \forall Lanes l, Map e; Near(l, e, Faulted, Faulted);
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures lacks: \result ==> LanesLack(lanes, variable); */
static bool lanes_lack(const Arena *arena, Lanes lanes, Id variable)
{
    if (variable == lanes.variable ||
        !owners_lack(arena, lanes.entries, lanes.variable, variable, SCAN_DEPTH))
        return false;
    /*@ assert \forall integer b, x, Tuple i, Map e;
          Mine(lanes, b, i, Bind(e, variable, x)) <==> Mine(lanes, b, i, e); */
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures sees: \result ==> Sees(facts, lanes, id); */
static bool value_is_seen(Core core, Facts facts, Lanes lanes, Id id, int depth);

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures sees: \result ==> SeesIndices(facts, lanes, id); */
static bool indices_are_seen(Core core, Facts facts, Lanes lanes, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    return node.op == OP_NIL ||
           (depth > 0 && node.op == OP_CONS && value_is_seen(core, facts, lanes, node.a, depth - 1) &&
            indices_are_seen(core, facts, lanes, node.b, depth - 1));
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures sees: \result ==> \forall Map e, State s, t; Holds(facts, e) && Near(lanes, e, s, t) ==>
      Load(s, buffer, Indices(indices, e, s)) == Load(t, buffer, Indices(indices, e, t)); */
static bool load_is_seen(Core core, Facts facts, Lanes lanes, Id buffer, Id indices, int depth)
{
    //@ assert \forall State s, integer b, Tuple i; Valid(s, b, i) || Load(s, b, i) == Fault;
    return depth > 0 && indices_are_seen(core, facts, lanes, indices, depth - 1) &&
           access_is_allowed(core, facts, lanes, buffer, indices, false);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires OpOf(id) == OP_LET;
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

static bool value_is_seen(Core core, Facts facts, Lanes lanes, Id id, int depth)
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

/*@ ghost
/@ assigns \nothing;
   ensures \forall Map e, State s, t, integer b, x, Tuple i;
     Near(l, e, s, t) && (Numeric(i) ==> Mine(l, b, i, e)) ==>
       Near(l, e, Store(s, b, i, x), Store(t, b, i, x)) && Keeps(l, e, s, Store(s, b, i, x)); @/
void own_stores_stay_near(Lanes l)
{
    stores_change_one_cell();
    /@ assert \forall Map e, State s, t, integer b, x, Tuple i; Near(l, e, s, t) ==>
         Near(l, e, Store(s, b, i, x), Store(t, b, i, x)); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures confined: \result ==> Confined(facts, lanes, id); */
static bool store_is_confined(Core core, Facts facts, Lanes lanes, Id id)
{
    Node node = node_read(core.arena, id);
    //@ ghost own_stores_stay_near(lanes);
    return node.op == OP_STORE && indices_are_seen(core, facts, lanes, node.b, WALK_DEPTH) &&
           value_is_seen(core, facts, lanes, node.c, WALK_DEPTH) &&
           access_is_allowed(core, facts, lanes, node.a, node.b, true);
}

/*@ predicate SeesBounds(Facts facts, Lanes l, integer loop) = \forall Map e, State s, t;
      Holds(facts, e) && Near(l, e, s, t) ==> Start(loop, e, s) == Start(loop, e, t) &&
        Extent(loop, e, s) == Extent(loop, e, t) && Step(loop, e, s) == Step(loop, e, t);
    predicate ConfinedUpto(Facts facts, Lanes l, integer loop, integer n) = \forall Map e, State s, t;
      Holds(facts, e) && Near(l, e, s, t) && Runs(loop, e, s) && n <= Extent(loop, e, s) ==>
        Near(l, e, Upto(loop, n, e, s), Upto(loop, n, e, t)) && Keeps(l, e, s, Upto(loop, n, e, s));
*/

/*@ ghost
/@ requires InLoop(inner, facts, loop);
   requires SeesBounds(facts, l, loop);
   requires ConfinedUnder(inner, l, A(loop), C(loop));
   requires ConfinedUpto(facts, l, loop, i);
   assigns \nothing;
   ensures ConfinedUpto(facts, l, loop, i + 1); @/
void iteration_is_confined(Facts facts, Facts inner, Lanes l, Id loop, uint64_t i)
{
    /@ assert \forall Map e, State s; Holds(facts, e) && Runs(loop, e, s) && i < Extent(loop, e, s) ==>
         Holds(inner, Bind(e, A(loop), Start(loop, e, s) + i)); @/
    /@ assert \forall Map e, State s, t; Holds(facts, e) && Near(l, e, s, t) ==>
         \let bound = Bind(e, A(loop), Start(loop, e, s) + i);
         (Upto(loop, i + 1, e, s) == Upto(loop, i, e, s) && Upto(loop, i + 1, e, t) == Upto(loop, i, e, t)) ||
         (Upto(loop, i + 1, e, s) == X(C(loop), bound, Upto(loop, i, e, s)) &&
          Upto(loop, i + 1, e, t) == X(C(loop), bound, Upto(loop, i, e, t))); @/
}

/@ requires InLoop(inner, facts, loop);
   requires SeesBounds(facts, l, loop);
   requires ConfinedUnder(inner, l, A(loop), C(loop));
   assigns \nothing;
   ensures \forall integer n; 0 <= n <= UINT64_MAX ==> ConfinedUpto(facts, l, loop, n); @/
void iterations_are_confined(Facts facts, Facts inner, Lanes l, Id loop)
{
    /@ loop invariant ConfinedUpto(facts, l, loop, i);
       loop invariant \forall integer n; 0 <= n < i ==> ConfinedUpto(facts, l, loop, n);
       loop assigns i;
       loop variant UINT64_MAX - i; @/
    for (uint64_t i = 0; i != UINT64_MAX; i++)
        iteration_is_confined(facts, inner, l, loop, i);
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures sees: \result ==> SeesBounds(facts, lanes, loop); */
static bool bounds_are_seen(Core core, Facts facts, Lanes lanes, Id loop)
{
    Node range = node_fields(core.arena, node_fields(core.arena, loop).b);
    return value_is_seen(core, facts, lanes, range.a, WALK_DEPTH) &&
           value_is_seen(core, facts, lanes, range.b, WALK_DEPTH) &&
           value_is_seen(core, facts, lanes, range.c, WALK_DEPTH);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> ConfinedUnder(facts, lanes, variable, body); */
static bool scope_is_confined(Core core, Facts facts, Lanes lanes, Id variable, Id body, int depth)
{
    return depth > 0 && lanes_lack(core.arena, lanes, variable) &&
           statement_is_confined(core, facts, lanes, body, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires OpOf(id) == OP_FOR;
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> Confined(facts, lanes, id); */
static bool loop_is_confined(Core core, Facts facts, Lanes lanes, Id id, int depth)
{
    Node loop = node_read(core.arena, id);
    Facts inner = facts_in_loop(core, facts, id);
    if (depth <= 0 || !bounds_are_seen(core, facts, lanes, id) ||
        !scope_is_confined(core, inner, lanes, loop.a, loop.c, depth - 1))
        return false;
    //@ ghost iterations_are_confined(facts, inner, lanes, id);
    /*@ assert \forall Map e, State s; Runs(id, e, s) && Extent(id, e, s) >= 0 ==>
          ConfinedUpto(facts, lanes, id, Extent(id, e, s)); */
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> \forall boolean first, Map e, State s, t;
      Holds(facts, e) && Near(lanes, e, s, t) ==>
        Near(lanes, e, Staged(id, first, e, s), Staged(id, first, e, t)) &&
        Keeps(lanes, e, s, Staged(id, first, e, s)); */
static bool stage_is_confined(Core core, Facts facts, Lanes lanes, Id id, int depth)
{
    Node stage = node_fields(core.arena, id);
    return depth > 0 && stage.a == stage.b && node_read(core.arena, stage.a).op == OP_NIL &&
           statement_is_confined(core, facts, lanes, stage.c, depth - 1) &&
           statement_is_confined(core, facts, lanes, stage.d, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> \forall boolean first, Map e, State s, t;
      Holds(facts, e) && Near(lanes, e, s, t) ==>
        Near(lanes, e, Entered(list, stage, first, e, s), Entered(list, stage, first, e, t)) &&
        Keeps(lanes, e, s, Entered(list, stage, first, e, s)); */
static bool entry_is_confined(Core core, Facts facts, Lanes lanes, Id list, Id stage, int depth)
{
    Node node = node_read(core.arena, list);
    if (depth <= 0)
        return false;
    if (node.op != OP_CONS)
        return stage_is_confined(core, facts, lanes, stage, depth - 1);
    Node iterator = node_fields(core.arena, node.a);
    return lanes_lack(core.arena, lanes, iterator.a) &&
           value_is_seen(core, facts, lanes, iterator.b, WALK_DEPTH) &&
           value_is_seen(core, facts, lanes, iterator.c, WALK_DEPTH) &&
           entry_is_confined(core, facts_in_binding(core, facts, iterator.a, iterator.c), lanes, node.b,
                             stage, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires OpOf(id) == OP_BLOCK;
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> Confined(facts, lanes, id); */
static bool block_is_confined(Core core, Facts facts, Lanes lanes, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    return depth > 0 && value_is_seen(core, facts, lanes, node.b, WALK_DEPTH) &&
           entry_is_confined(core, facts_where(core, facts, node.b), lanes, node.a, node.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires OpOf(id) == OP_BIND;
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> Confined(facts, lanes, id); */
static bool bind_is_confined(Core core, Facts facts, Lanes lanes, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    return depth > 0 && value_is_seen(core, facts, lanes, node.b, WALK_DEPTH) &&
           scope_is_confined(core, facts_without(core, facts, node.a), lanes, node.a, node.c, depth - 1);
}

bool statement_is_confined(Core core, Facts facts, Lanes lanes, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    if (depth <= 0)
        return false;
    int rest = depth - 1;
    switch (node.op) {
    case OP_NIL: return true;
    case OP_STORE: return store_is_confined(core, facts, lanes, id);
    case OP_SEQUENCE:
        return statement_is_confined(core, facts, lanes, node.a, rest) &&
               statement_is_confined(core, facts, lanes, node.b, rest);
    case OP_IF:
        return value_is_seen(core, facts, lanes, node.a, rest) &&
               statement_is_confined(core, facts, lanes, node.b, rest) &&
               statement_is_confined(core, facts, lanes, node.c, rest);
    case OP_EVALUATE: return value_is_seen(core, facts, lanes, node.a, rest);
    case OP_BIND: return bind_is_confined(core, facts, lanes, id, rest);
    case OP_BLOCK: return block_is_confined(core, facts, lanes, id, rest);
    case OP_FOR: return loop_is_confined(core, facts, lanes, id, rest);
    default: return false;
    }
}

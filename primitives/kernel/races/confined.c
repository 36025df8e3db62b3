#include "primitives/kernel/races/confined.h"

#include "primitives/kernel/logic/conditions.h"
#include "primitives/kernel/races/locals.h"
#include "primitives/kernel/races/supplies.h"

/*@ predicate EntryConfined(Facts facts, Lanes l, integer list, integer stage) =
      \forall boolean first, Map e, State s, t; Holds(facts, e) && Near(l, e, s, t) ==>
        Tracks(l, e, s, t, Entered(list, stage, first, e, s), Entered(list, stage, first, e, t));
*/

/*@ ghost
/@ requires Confined(inner, l, body) && Blind(l, v);
   assigns \nothing;
   ensures ConfinedUnder(inner, l, v, body); @/
void binding_confines(Facts inner, Lanes l, Id v, Id body)
{
    /@ assert \forall Map e, integer x, State s, t; \let f = Bind(e, v, x);
         Holds(inner, f) && Near(l, e, s, t) ==> Near(l, f, s, t) &&
           Tracks(l, f, s, t, X(body, f, s), X(body, f, t)) &&
           Tracks(l, e, s, t, X(body, f, s), X(body, f, t)); @/
}

/@ requires Confined(facts, l, first) && Confined(facts, l, rest);
   assigns \nothing;
   ensures \forall Map e, State s, t; Holds(facts, e) && Near(l, e, s, t) ==>
     Tracks(l, e, s, t, X(rest, e, X(first, e, s)), X(rest, e, X(first, e, t))); @/
void parts_confine(Facts facts, Lanes l, Id first, Id rest)
{
    tracks_chain(l);
}

/@ requires Means(list) && OpOf(list) != OP_CONS && Means(B(stage)) && OpOf(B(stage)) == OP_NIL;
   requires Shields(facts, l, inner, A(stage));
   requires init == C(stage) && body == D(stage);
   requires Confined(facts, inner, init) && Confined(facts, inner, body);
   assigns \nothing;
   ensures EntryConfined(facts, l, list, stage); @/
void stage_confines(Facts facts, Lanes l, Lanes inner, Id list, Id stage, Id init, Id body)
{
    /@ assert \forall boolean first, Map e, State s; \let opened = X(A(stage), e, s);
         Entered(list, stage, first, e, s) ==
           Closed(A(stage), s, X(D(stage), e, first ? X(C(stage), e, opened) : opened)); @/
    parts_confine(facts, inner, init, body);
}

/@ requires Means(list) && OpOf(list) == OP_CONS;
   requires Sees(facts, l, B(A(list))) && Sees(facts, l, C(A(list))) && Blind(l, A(A(list)));
   requires InBinding(inner, facts, A(A(list)), C(A(list))) && EntryConfined(inner, l, B(list), stage);
   assigns \nothing;
   ensures EntryConfined(facts, l, list, stage); @/
void iterator_confines(Facts facts, Facts inner, Lanes l, Id list, Id stage)
{
    /@ assert \forall boolean first, Map e, integer x, State s, t; \let f = Bind(e, A(A(list)), x);
         \let u = Entered(B(list), stage, first, f, s);
         \let w = Entered(B(list), stage, first, f, t);
         Holds(inner, f) && Near(l, e, s, t) ==>
           Near(l, f, s, t) && Tracks(l, f, s, t, u, w) && Tracks(l, e, s, t, u, w); @/
    tracks_chain(l);
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> ConfinedUnder(facts, lanes, variable, body); */
static bool scope_is_confined(Core core, Facts facts, Lanes lanes, Id variable, Id body, int depth)
{
    if (depth <= 0 || !lanes_are_blind(core.arena, lanes, variable) ||
        !statement_is_confined(core, facts, lanes, body, depth - 1))
        return false;
    //@ ghost binding_confines(facts, lanes, variable, body);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> Confined(facts, lanes, id); */
static bool loop_is_confined(Core core, Facts facts, Lanes lanes, Id id, int depth)
{
    Node loop = node_fields(core.arena, id);
    Facts inner = facts_in_loop(core, facts, id);
    return depth > 0 && scope_is_confined(core, inner, lanes, loop.a, loop.c, depth - 1) &&
           loop_confines(core, facts, lanes, id) /*@ ghost (inner) */;
}

/* Goes down the nest, through the iteration of each loop that the plan names. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures stocks: \result ==> Stocks(facts, lanes, id, box); */
static bool nest_stocks(Core core, Facts facts, Lanes lanes, Id id, Id box, Id iterations, int depth)
{
    if (iterations == NIL)
        return leaf_stocks(core, facts, lanes, id, box);
    Node loop = node_fields(core.arena, id);
    Node list = node_fields(core.arena, iterations);
    Facts inner = facts_in_loop(core, facts, id);
    Facts chosen = facts_in_binding(core, facts, loop.a, list.a);
    return depth > 0 && scope_is_confined(core, inner, lanes, loop.a, loop.c, depth - 1) &&
           nest_stocks(core, chosen, lanes, loop.c, box, list.b, depth - 1) &&
           loop_stocks(core, facts, lanes, id, box, list.a) /*@ ghost (inner, chosen) */;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures supplies: \result ==> Supplies(facts, lanes, id, C(supply));
    ensures follows: \result ==>
      0 <= B(supply) < supply && B(supply) == lanes.supplied && K(supply) == SUPPLY_STORED; */
static bool nest_supplies(Core core, Facts facts, Lanes lanes, Id id, Id supply, int depth)
{
    Node node = node_fields(core.arena, supply);
    if (depth <= 0 || node.b < 0 || node.b >= supply || node.b != lanes.supplied || node.k != SUPPLY_STORED)
        return false;
    Facts inner = facts_in_box(core, facts, lanes, id, node.c);
    return inner.count >= 0 && nest_stocks(core, inner, lanes, id, node.c, node.d, depth - 1);
}

/* If the first part supplies a box, the rest may read it. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> \forall Map e, State s, t; Holds(facts, e) && Near(lanes, e, s, t) ==>
      Tracks(lanes, e, s, t, X(rest, e, X(first, e, s)), X(rest, e, X(first, e, t))); */
static bool parts_are_confined(Core core, Facts facts, Lanes lanes, Id first, Id rest, int depth)
{
    if (depth <= 0 || !statement_is_confined(core, facts, lanes, first, depth - 1))
        return false;
    Lanes later = lanes;
    later.supplied = entry_of(core.arena, lanes.supplies, first);
    if (nest_supplies(core, facts, lanes, first, later.supplied, depth - 1)) {
        if (!statement_is_confined(core, facts, later, rest, depth - 1))
            return false;
        //@ ghost supply_lasts(facts, lanes, later, later.supplied, first, rest);
        return true;
    }
    if (!statement_is_confined(core, facts, lanes, rest, depth - 1))
        return false;
    //@ ghost parts_confine(facts, lanes, first, rest);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(list) != OP_CONS;
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> EntryConfined(facts, lanes, list, id); */
static bool stage_is_confined(Core core, Facts facts, Lanes lanes, Id id, int depth) /*@ ghost (Id list) */
{
    Node stage = node_fields(core.arena, id);
    Lanes inner = lanes_in_scope(core, facts, lanes, stage.a, entry_of(core.arena, lanes.supplies, id));
    if (depth <= 0 || inner.variable == ERR || stage.b != NIL ||
        !statement_is_confined(core, facts, inner, stage.c, depth - 1) ||
        !statement_is_confined(core, facts, inner, stage.d, depth - 1))
        return false;
    //@ ghost stage_confines(facts, lanes, inner, list, id, stage.c, stage.d);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> EntryConfined(facts, lanes, list, stage); */
static bool entry_is_confined(Core core, Facts facts, Lanes lanes, Id list, Id stage, int depth)
{
    Node node = node_fields(core.arena, list);
    if (depth <= 0)
        return false;
    if (node.op != OP_CONS)
        return stage_is_confined(core, facts, lanes, stage, depth - 1) /*@ ghost (list) */;
    Node iterator = node_fields(core.arena, node.a);
    Facts inner = facts_in_binding(core, facts, iterator.a, iterator.c);
    if (!iterator_is_seen(core, facts, lanes, node.a) ||
        !entry_is_confined(core, inner, lanes, node.b, stage, depth - 1))
        return false;
    //@ ghost iterator_confines(facts, inner, lanes, list, stage);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_BLOCK;
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> Confined(facts, lanes, id); */
static bool block_is_confined(Core core, Facts facts, Lanes lanes, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    //@ ghost tracks_chain(lanes);
    return depth > 0 && value_is_seen(core, facts, lanes, node.b, WALK_DEPTH) &&
           entry_is_confined(core, facts_where(core, facts, node.b), lanes, node.a, node.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_BIND;
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> Confined(facts, lanes, id); */
static bool bind_is_confined(Core core, Facts facts, Lanes lanes, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    //@ ghost tracks_chain(lanes);
    return depth > 0 && value_is_seen(core, facts, lanes, node.b, WALK_DEPTH) &&
           scope_is_confined(core, facts_in_let(core, facts, id), lanes, node.a, node.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_IF;
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> Confined(facts, lanes, id); */
static bool branch_is_confined(Core core, Facts facts, Lanes lanes, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    //@ ghost tracks_chain(lanes);
    return depth > 0 && value_is_seen(core, facts, lanes, node.a, WALK_DEPTH) &&
           statement_is_confined(core, facts_in_branch(core, facts, node.a, FORM_TRUE), lanes, node.b,
                                 depth - 1) &&
           statement_is_confined(core, facts_in_branch(core, facts, node.a, FORM_FALSE), lanes, node.c,
                                 depth - 1);
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures alone: \result ==> \forall Map e, State s; X(list, e, s) == X(buffer, e, s);
    ensures released: \result ==> \forall State s, u; Closed(list, s, u) == Release(u, buffer, s); */
static bool list_is_just(const Arena *arena, Id list, Id buffer)
{
    Node node = node_read(arena, list);
    return node.op == OP_CONS && node.a == buffer && node_fields(arena, buffer).op == OP_BUFFER &&
           node_read(arena, node.b).op == OP_NIL;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_ALLOCATE;
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> Confined(facts, lanes, id); */
static bool allocation_is_confined(Core core, Facts facts, Lanes lanes, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    Id supply = entry_of(core.arena, lanes.supplies, id);
    Id list = node_fields(core.arena, supply).c;
    if (depth <= 0 || !list_is_just(core.arena, list, node.a))
        return false;
    /*@ assert \forall Map e, State s; X(id, e, s) == Closed(list, s, X(node.c, e, X(list, e, s))); */
    Lanes inner = lanes_in_scope(core, facts, lanes, list, supply);
    return inner.variable != ERR && statement_is_confined(core, facts, inner, node.c, depth - 1);
}

bool statement_is_confined(Core core, Facts facts, Lanes lanes, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    if (depth <= 0)
        return false;
    int rest = depth - 1;
    //@ ghost tracks_chain(lanes);
    switch (node.op) {
    case OP_NIL: return true;
    case OP_STORE: return store_is_confined(core, facts, lanes, id);
    case OP_SEQUENCE: return parts_are_confined(core, facts, lanes, node.a, node.b, rest);
    case OP_IF: return branch_is_confined(core, facts, lanes, id, rest);
    case OP_EVALUATE: return value_is_seen(core, facts, lanes, node.a, rest);
    case OP_BIND: return bind_is_confined(core, facts, lanes, id, rest);
    case OP_ALLOCATE: return allocation_is_confined(core, facts, lanes, id, rest);
    case OP_BLOCK: return block_is_confined(core, facts, lanes, id, rest);
    case OP_FOR: return loop_is_confined(core, facts, lanes, id, rest);
    default: return false;
    }
}

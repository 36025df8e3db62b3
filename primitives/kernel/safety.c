#include "primitives/kernel/safety.h"

#include "primitives/kernel/declarations.h"
#include "primitives/kernel/loops.h"

/* A spot is larger than its facts, so this walk goes less deep than others. */
enum { SAFETY_DEPTH = WALK_DEPTH / 2 };

/*@ predicate Safe(Spot p, integer i) = \forall Map e, State s; On(p, e, s) ==> Persists(s, X(i, e, s));

    lemma persists_itself: \forall State s; Sane(s) ==> Persists(s, s);
    lemma persists_twice: \forall State s, u, w; Persists(s, u) && Persists(u, w) ==> Persists(s, w);
    lemma release_persists: \forall State s, opened, u, w, integer b, Tuple shape;
      Adds(s, b, shape, opened) && Persists(opened, u) && Restores(u, b, s, w) ==> Persists(s, w);
    lemma bindings_persist: \forall Bindings bound, Map e, State s, u;
      AreBound(bound, e, s) && Persists(s, u) ==> AreBound(bound, e, u);
    lemma spots_persist: \forall Spot p, Map e, State s, u; On(p, e, s) && Persists(s, u) ==> On(p, e, u);
*/

/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> Safe(spot, id); */
static bool statement_is_safe(Core core, Spot spot, Id id, int depth);

/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    requires OpOf(id) == OP_STORE;
    assigns \nothing;
    ensures safe: \result ==> Safe(spot, id); */
static bool store_is_safe(Core core, Spot spot, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    //@ ghost stores_persist();
    return access_is_inside(core, spot, node.a, node.b) && value_is_harmless(core, spot, node.c, depth);
}

/* A loop, since a sequence may be of any length. */
/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> Safe(spot, id); */
static bool sequence_is_safe(Core core, Spot spot, Id id, int depth)
{
    Id rest = id;
    if (depth <= 0)
        return false;
    /*@ loop invariant Safe(spot, rest) ==> Safe(spot, id);
        loop assigns left, rest;
        loop variant left; */
    for (int left = INT32_MAX; left > 0; left--) {
        Node node = node_read(core.arena, rest);
        if (node.op != OP_SEQUENCE)
            break;
        if (!statement_is_safe(core, spot, node.a, depth - 1))
            return false;
        //@ assert Safe(spot, node.b) ==> Safe(spot, rest);
        rest = node.b;
    }
    return statement_is_safe(core, spot, rest, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    requires OpOf(id) == OP_IF;
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> Safe(spot, id); */
static bool branch_is_safe(Core core, Spot spot, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    return depth > 0 && value_is_number(core, spot.facts, node.a) &&
           statement_is_safe(core, spot_in_branch(core, spot, node.a, FORM_TRUE), node.b, depth - 1) &&
           statement_is_safe(core, spot_in_branch(core, spot, node.a, FORM_FALSE), node.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    requires OpOf(id) == OP_BIND;
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> Safe(spot, id); */
static bool let_is_safe(Core core, Spot spot, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    Spot inner = spot_in_let(core, spot, id);
    return depth > 0 && inner.facts.count >= 0 && value_is_harmless(core, spot, node.b, depth - 1) &&
           statement_is_safe(core, inner, node.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    requires OpOf(id) == OP_ALLOCATE;
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> Safe(spot, id); */
static bool allocation_is_safe(Core core, Spot spot, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    Spot inner = spot_with_buffer(core, spot, node.a);
    if (depth <= 0 || inner.facts.count < 0 || !statement_is_safe(core, inner, node.c, depth - 1))
        return false;
    //@ ghost releases_restore();
    /*@ assert \forall Map e, State s; On(spot, e, s) ==>
          \let u = X(node.c, e, X(node.a, e, s)); Persists(X(node.a, e, s), u) && Restores(u, node.a, s, X(id, e, s)); */
    return true;
}

/*@ ghost
/@ requires InLoop(inner.facts, spot.facts, loop);
   requires inner.bound == spot.bound && BindingsLack(spot.bound, A(loop));
   requires Safe(inner, C(loop));
   assigns \nothing;
   ensures \forall Map e, State s, integer n;
     On(spot, e, s) && Runs(loop, e, s) && n <= Extent(loop, e, s) && n <= UINT64_MAX ==>
       Persists(s, Upto(loop, n, e, s)); @/
void iterations_are_safe(Spot spot, Spot inner, Id loop)
{
    /@ loop invariant \forall Map e, State s, integer n;
         On(spot, e, s) && Runs(loop, e, s) && n <= Extent(loop, e, s) && n <= i ==>
           Persists(s, Upto(loop, n, e, s));
       loop assigns i;
       loop variant UINT64_MAX - i; @/
    for (uint64_t i = 0; i != UINT64_MAX; i++) {
        /@ assert \forall Map e, State s; On(spot, e, s) && Runs(loop, e, s) && i < Extent(loop, e, s) ==>
             On(inner, Bind(e, A(loop), Start(loop, e, s) + i), s); @/
        /@ assert \forall Map e, State s; On(spot, e, s) && Runs(loop, e, s) && i < Extent(loop, e, s) ==>
             Persists(s, X(C(loop), Bind(e, A(loop), Start(loop, e, s) + i), Upto(loop, i, e, s))); @/
    }
}
*/

/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    requires OpOf(id) == OP_FOR;
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> Safe(spot, id); */
static bool loop_is_safe(Core core, Spot spot, Id id, int depth)
{
    Node loop = node_read(core.arena, id);
    Spot inner = {facts_in_loop(core, spot.facts, id), spot.bound};
    if (depth <= 0 || !loop_runs(core, spot.facts, id) || !bindings_lack(core.arena, spot.bound, loop.a) ||
        !statement_is_safe(core, inner, loop.c, depth - 1))
        return false;
    //@ ghost iterations_are_safe(spot, inner, id);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> \forall boolean first, Map e, State s;
      On(spot, e, s) ==> Persists(s, Staged(id, first, e, s)); */
static bool stage_is_safe(Core core, Spot spot, Id id, int depth)
{
    Node stage = node_fields(core.arena, id);
    Spot inner = spot_with_buffers(core, spot, stage.a);
    return depth > 0 && inner.facts.count >= 0 && node_read(core.arena, stage.b).op == OP_NIL &&
           statement_is_safe(core, inner, stage.c, depth - 1) &&
           statement_is_safe(core, inner, stage.d, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures numbers: \result ==> \forall Map e, State s, integer stage; Holds(facts, e) ==>
      Number(Index(C(id), e, s)) && Number(Minimum(id, stage, e, s)); */
static bool iterator_is_safe(Core core, Facts facts, Id id)
{
    Node iterator = node_fields(core.arena, id);
    Node range = node_read(core.arena, iterator.b);
    return value_is_number(core, facts, iterator.c) &&
           (iterator.k != ITERATOR_REDUCE || (range.op == OP_RANGE && value_is_number(core, facts, range.a)));
}

/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> \forall boolean first, Map e, State s;
      On(spot, e, s) ==> Persists(s, Entered(list, stage, first, e, s)); */
static bool entry_is_safe(Core core, Spot spot, Id list, Id stage, int depth)
{
    Node node = node_read(core.arena, list);
    if (depth <= 0)
        return false;
    if (node.op != OP_CONS)
        return stage_is_safe(core, spot, stage, depth - 1);
    Node iterator = node_fields(core.arena, node.a);
    if (!iterator_is_safe(core, spot.facts, node.a) || !bindings_lack(core.arena, spot.bound, iterator.a))
        return false;
    Spot inner = {facts_in_binding(core, spot.facts, iterator.a, iterator.c), spot.bound};
    /*@ assert \forall Map e, State s; On(spot, e, s) ==>
          On(inner, Bind(e, iterator.a, Index(iterator.c, e, s)), s); */
    return entry_is_safe(core, inner, node.b, stage, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    requires OpOf(id) == OP_BLOCK;
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> Safe(spot, id); */
static bool block_is_safe(Core core, Spot spot, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    Spot inner = {facts_where(core, spot.facts, node.b), spot.bound};
    return depth > 0 && value_is_number(core, spot.facts, node.b) &&
           entry_is_safe(core, inner, node.a, node.c, depth - 1);
}

static bool statement_is_safe(Core core, Spot spot, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    if (depth <= 0)
        return false;
    int rest = depth - 1;
    switch (node.op) {
    case OP_NIL: return true;
    case OP_STORE: return store_is_safe(core, spot, id, rest);
    case OP_SEQUENCE: return sequence_is_safe(core, spot, id, rest);
    case OP_IF: return branch_is_safe(core, spot, id, rest);
    case OP_BIND: return let_is_safe(core, spot, id, rest);
    case OP_ALLOCATE: return allocation_is_safe(core, spot, id, rest);
    case OP_EVALUATE: return value_is_harmless(core, spot, node.a, rest);
    case OP_FOR: return loop_is_safe(core, spot, id, rest);
    case OP_BLOCK: return block_is_safe(core, spot, id, rest);
    default: return false;
    }
}

bool function_is_safe(Core core, Facts facts, Id function)
{
    Node node = node_fields(core.arena, function);
    Spot spot = spot_with_parameters(core, facts, node.a);
    return spot.facts.count >= 0 && statement_is_safe(core, spot, node.b, SAFETY_DEPTH);
}

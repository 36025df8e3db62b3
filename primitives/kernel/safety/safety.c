#include "primitives/kernel/safety/safety.h"

#include "primitives/kernel/flow/walk.h"
#include "primitives/kernel/logic/hints.h"
#include "primitives/kernel/logic/loops.h"
#include "primitives/kernel/safety/declarations.h"

/* A footing is larger than its facts, so this walk goes less deep than others. */
enum { SAFETY_DEPTH = WALK_DEPTH / 3 };

/*@ predicate Safe(Footing p, integer i) = \forall Map e, State s; On(p, e, s) ==> Persists(s, X(i, e, s));

    lemma persists_itself: \forall State s; Sane(s) ==> Persists(s, s);
    lemma persists_twice: \forall State s, u, w; Persists(s, u) && Persists(u, w) ==> Persists(s, w);
    lemma release_persists: \forall State s, opened, u, w, integer b, Tuple shape;
      Adds(s, b, shape, opened) && Persists(opened, u) && Restores(u, b, s, w) ==> Persists(s, w);
    lemma bindings_persist: \forall Bindings bound, Map e, State s, u;
      AreBound(bound, e, s) && Persists(s, u) ==> AreBound(bound, e, u);

    // The footing is as good after the statement as before it.
    predicate Withstands(Footing p, integer i) = \forall Map e, inner, State s;
      On(p, e, s) && Persists(s, X(i, inner, s)) ==> On(p, e, X(i, inner, s));
*/

/* With only the claims that the statement cannot change. */
/*@ requires Models(arena);
    requires Usable(footing.facts);
    assigns \nothing;
    ensures usable: Usable(\result.facts);
    ensures on: \forall Map e, State s; On(footing, e, s) ==> On(\result, e, s);
    ensures withstands: Withstands(\result, id); */
static Footing footing_past(const Arena *arena, Footing footing, Id id)
{
    return (Footing){footing.facts, footing.bound, known_past(arena, footing.known, id), footing.hints,
                     footing.before};
}

/* With those, and the claims that the statement's lessons teach. */
/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    assigns \nothing;
    ensures usable: Usable(\result.facts);
    ensures on: \forall Map e, State s; On(footing, e, s) && Persists(s, X(id, e, s)) ==>
      On(\result, e, X(id, e, s)); */
static Footing footing_after(Core core, Footing footing, Id id, int depth)
{
    Id lessons = hint_for(core.arena, footing.hints, id);
    return (Footing){footing.facts, footing.bound,
                     statement_teaches(core, footing.facts, footing.known, id, lessons, depth), footing.hints,
                     footing.before};
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> Safe(footing, id); */
static bool statement_is_safe(Core core, Footing footing, Id id, int depth);

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    requires kind: OpOf(id) == OP_STORE;
    assigns \nothing;
    ensures safe: \result ==> Safe(footing, id); */
static bool store_is_safe(Core core, Footing footing, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    //@ ghost stores_persist();
    return access_is_inside(core, footing, node.a, node.b) && value_is_harmless(core, footing, node.c, depth);
}

/* A loop, since a sequence may be of any length. */
/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> Safe(footing, id); */
static bool sequence_is_safe(Core core, Footing footing, Id id, int depth)
{
    Id rest = id;
    Footing here = footing;
    if (depth <= 0)
        return false;
    /*@ loop invariant Usable(here.facts) && (Safe(here, rest) ==> Safe(footing, id));
        loop assigns left, rest, here;
        loop variant left; */
    for (int left = INT32_MAX; left > 0; left--) {
        Node node = node_read(core.arena, rest);
        if (node.op != OP_SEQUENCE)
            break;
        if (!statement_is_safe(core, here, node.a, depth - 1))
            return false;
        Footing next = footing_after(core, here, node.a, depth - 1);
        //@ assert Safe(next, node.b) ==> Safe(here, rest);
        here = next;
        rest = node.b;
    }
    return statement_is_safe(core, here, rest, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    requires kind: OpOf(id) == OP_IF;
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> Safe(footing, id); */
static bool branch_is_safe(Core core, Footing footing, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    return depth > 0 && value_is_number(core, footing.facts, node.a) &&
           statement_is_safe(core, footing_in_branch(core, footing, node.a, FORM_TRUE), node.b, depth - 1) &&
           statement_is_safe(core, footing_in_branch(core, footing, node.a, FORM_FALSE), node.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    requires kind: OpOf(id) == OP_BIND;
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> Safe(footing, id); */
static bool let_is_safe(Core core, Footing footing, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    Footing inner = footing_in_let(core, footing, id);
    return depth > 0 && inner.facts.count >= 0 && value_is_harmless(core, footing, node.b, depth - 1) &&
           statement_is_safe(core, inner, node.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    requires kind: OpOf(id) == OP_ALLOCATE;
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> Safe(footing, id); */
static bool allocation_is_safe(Core core, Footing footing, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    Footing inner = footing_with_buffer(core, footing, node.a);
    if (depth <= 0 || inner.facts.count < 0 || !statement_is_safe(core, inner, node.c, depth - 1))
        return false;
    //@ ghost releases_restore();
    /*@ assert \forall Map e, State s; On(footing, e, s) ==>
          \let u = X(node.c, e, X(node.a, e, s));
            Persists(X(node.a, e, s), u) && Restores(u, node.a, s, X(id, e, s)); */
    return true;
}

/*@ predicate SafeUpto(Footing p, integer loop, integer n) = \forall Map e, State s;
      On(p, e, s) && Runs(loop, e, s) && n <= Extent(loop, e, s) ==>
        Persists(s, Upto(loop, n, e, s)) && On(p, e, Upto(loop, n, e, s));
    predicate BodyIsSafe(Footing p, integer loop) = \forall Map e, State s, u, integer x;
      On(p, e, s) && On(p, e, u) && Counts(loop, x, e, s) ==> Persists(u, X(C(loop), Bind(e, A(loop), x), u));
*/

/*@ ghost
/@ requires BodyIsSafe(footing, loop) && Withstands(footing, C(loop)) && SafeUpto(footing, loop, i);
   assigns \nothing;
   ensures SafeUpto(footing, loop, i + 1); @/
void iteration_is_safe(Footing footing, Id loop, uint64_t i)
{
    /@ assert \forall Map e, State s; On(footing, e, s) && Runs(loop, e, s) && i < Extent(loop, e, s) ==>
         \let u = Upto(loop, i, e, s); \let w = X(C(loop), Bind(e, A(loop), Start(loop, e, s) + i), u);
         Counts(loop, Start(loop, e, s) + i, e, s) && On(footing, e, u) && Persists(u, w) &&
           On(footing, e, w); @/
}

/@ requires BodyIsSafe(footing, loop) && Withstands(footing, C(loop));
   assigns \nothing;
   ensures \forall integer n; n <= UINT64_MAX ==> SafeUpto(footing, loop, n); @/
void iterations_are_safe(Footing footing, Id loop)
{
    /@ loop invariant SafeUpto(footing, loop, i);
       loop invariant \forall integer n; n < i ==> SafeUpto(footing, loop, n);
       loop assigns i;
       loop variant UINT64_MAX - i; @/
    for (uint64_t i = 0; i != UINT64_MAX; i++)
        iteration_is_safe(footing, loop, i);
}
*/

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> BodyIsSafe(footing, id); */
static bool body_is_safe(Core core, Footing footing, Id id, int depth)
{
    Node loop = node_fields(core.arena, id);
    Footing inner =
        footing_with_variable(core.arena, footing, loop.a, facts_in_loop(core, footing.facts, id));
    if (depth <= 0 || inner.facts.count < 0)
        return false;
    /*@ assert \forall Map e, State s, u, integer x;
          On(footing, e, s) && On(footing, e, u) && Counts(id, x, e, s) ==>
            On(inner, Bind(e, loop.a, x), u); */
    return statement_is_safe(core, inner, loop.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    requires kind: OpOf(id) == OP_FOR;
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> Safe(footing, id); */
static bool loop_is_safe(Core core, Footing footing, Id id, int depth)
{
    Node loop = node_read(core.arena, id);
    Footing kept = footing_past(core.arena, footing, loop.c);
    if (depth <= 0 || !loop_runs(core, footing.facts, id) || !body_is_safe(core, kept, id, depth - 1))
        return false;
    //@ ghost iterations_are_safe(kept, id);
    //@ assert \forall Map e, State s; On(footing, e, s) ==> SafeUpto(kept, id, Extent(id, e, s));
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> \forall boolean first, Map e, State s;
      On(footing, e, s) ==> Persists(s, Staged(id, first, e, s)); */
static bool stage_is_safe(Core core, Footing footing, Id id, int depth)
{
    Node stage = node_fields(core.arena, id);
    Footing inner = footing_with_buffers(core, footing, stage.a);
    if (depth <= 0 || inner.facts.count < 0 || node_read(core.arena, stage.b).op != OP_NIL ||
        !statement_is_safe(core, inner, stage.c, depth - 1))
        return false;
    Footing kept = footing_past(core.arena, inner, stage.c);
    /*@ assert \forall Map e, State s; On(inner, e, s) ==>
          On(kept, e, s) && Persists(s, X(stage.c, e, s)) && On(kept, e, X(stage.c, e, s)); */
    return statement_is_safe(core, kept, stage.d, depth - 1);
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
    requires Usable(footing.facts);
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> \forall boolean first, Map e, State s;
      On(footing, e, s) ==> Persists(s, Entered(list, stage, first, e, s)); */
static bool entry_is_safe(Core core, Footing footing, Id list, Id stage, int depth)
{
    Node node = node_read(core.arena, list);
    if (depth <= 0)
        return false;
    if (node.op != OP_CONS)
        return stage_is_safe(core, footing, stage, depth - 1);
    Node iterator = node_fields(core.arena, node.a);
    Footing inner = footing_with_variable(core.arena, footing, iterator.a,
                                          facts_in_binding(core, footing.facts, iterator.a, iterator.c));
    if (inner.facts.count < 0 || !iterator_is_safe(core, footing.facts, node.a))
        return false;
    /*@ assert \forall Map e, State s; On(footing, e, s) ==>
          On(inner, Bind(e, iterator.a, Index(iterator.c, e, s)), s); */
    return entry_is_safe(core, inner, node.b, stage, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    requires kind: OpOf(id) == OP_BLOCK;
    decreases depth;
    assigns \nothing;
    ensures safe: \result ==> Safe(footing, id); */
static bool block_is_safe(Core core, Footing footing, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    Footing inner = {facts_where(core, footing.facts, node.b), footing.bound, footing.known, footing.hints,
                     footing.before};
    return depth > 0 && value_is_number(core, footing.facts, node.b) &&
           entry_is_safe(core, inner, node.a, node.c, depth - 1);
}

static bool statement_is_safe(Core core, Footing footing, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    if (depth <= 0)
        return false;
    int rest = depth - 1;
    switch (node.op) {
    case OP_NIL: return true;
    case OP_STORE: return store_is_safe(core, footing, id, rest);
    case OP_SEQUENCE: return sequence_is_safe(core, footing, id, rest);
    case OP_IF: return branch_is_safe(core, footing, id, rest);
    case OP_BIND: return let_is_safe(core, footing, id, rest);
    case OP_ALLOCATE: return allocation_is_safe(core, footing, id, rest);
    case OP_EVALUATE: return value_is_harmless(core, footing, node.a, rest);
    case OP_FOR: return loop_is_safe(core, footing, id, rest);
    case OP_BLOCK: return block_is_safe(core, footing, id, rest);
    default: return false;
    }
}

bool function_is_safe(Core core, Facts facts, Known known, Id before, Id function, Id hints)
{
    Node node = node_fields(core.arena, function);
    Footing start = footing_with_parameters(core, facts, node.a);
    Footing footing = {start.facts, start.bound, known, hints, before};
    return footing.facts.count >= 0 && statement_is_safe(core, footing, node.b, SAFETY_DEPTH);
}

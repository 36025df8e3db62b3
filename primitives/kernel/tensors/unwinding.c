#include "primitives/kernel/tensors/unwinding.h"

bool value_is_tensor(const Arena *arena, Id id)
{
    Node read = node_read(arena, id);
    return read.op == OP_TENSOR && read.c != NIL && definition_describes(arena, read.c, read.a);
}

bool visit_lacks(const Arena *arena, Id t, Id fixed, Id variable)
{
    /*@ assert variable >= fixed ==> \forall Map e, integer x;
          Based(fixed, e) ==> Based(fixed, Bind(e, variable, x)); */
    return variable >= fixed && cell_lacks(arena, t, variable);
}

bool value_is_unprimed(const Arena *arena, Id t, Id id)
{
    Definition d = definition_read(arena, t);
    return value_lacks(arena, id, d.one.d, SCAN_DEPTH) && value_lacks(arena, id, d.other.d, SCAN_DEPTH);
}

/*@ predicate Primes(integer t, integer fixed) = \forall Map e, Tuple index, integer b, n;
      Visits(t, fixed, index, e) && Get(e, Clock(t)) == n ==>
        Pure(C(Member(t, b)), Primed(t, index, n, e)) ==
          Next(t, b, index, n, Version(t, A(One(t)), index, n), Version(t, A(Other(t)), index, n));
*/

/*@ ghost
/@ requires Advances(t, fixed) && VisitLacks(t, fixed, D(One(t))) && VisitLacks(t, fixed, D(Other(t)));
   requires D(One(t)) != Clock(t) && D(Other(t)) != Clock(t);
   requires D(One(t)) != D(Other(t)) || A(One(t)) == A(Other(t));
   assigns \nothing;
   ensures Primes(t, fixed); @/
void values_prime(Id t, Id fixed)
{
    /@ assert \forall Map e, Tuple index, integer n; \let f = Primed(t, index, n, e);
         Get(f, Clock(t)) == Get(e, Clock(t)) && Get(f, D(One(t))) == Version(t, A(One(t)), index, n) &&
         Get(f, D(Other(t))) == Version(t, A(Other(t)), index, n); @/
    /@ assert \forall Map e, Tuple index, integer n;
         Visits(t, fixed, index, e) ==> Visits(t, fixed, index, Primed(t, index, n, e)); @/
}

/@ requires Unrolls(t) && Guards(t, fixed) && Primes(t, fixed);
   assigns \nothing;
   ensures \forall integer n; Unwinds(t, fixed, n); @/
void steps_unwind(Id t, Id fixed)
{
}

void steps_skip(Facts facts, Id t, Steps s)
{
    /@ assert \forall Map f, Tuple i, integer n;
         Visits(t, facts.fixed, i, f) && Get(f, Clock(t)) == n >= 0 && Int(A(C(t)), f) == 0 ==>
           Unwinds(t, facts.fixed, n) && Skip(t, i, n); @/
    /@ assert \forall Map e, Tuple i, integer n;
         Holds(facts, e) && At(t, i, e) && 0 <= n < Int(s.count, e) && !Live(s, e, n) ==>
           Visits(t, facts.fixed, i, e) && Visits(t, facts.fixed, i, Bind(e, Clock(t), n)) &&
           Get(Bind(e, Clock(t), n), Clock(t)) == n && Skip(t, i, n); @/
}
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures apart: \result ==> D(One(t)) != D(Other(t)) || A(One(t)) == A(Other(t));
    ensures unwinds: \result ==> \forall integer n; Unwinds(t, fixed, n); */
static bool definition_unwinds(const Arena *arena, Id t, Id fixed)
{
    Definition d = definition_read(arena, t);
    if (d.rank < 0 || d.one.d == d.clock || d.other.d == d.clock ||
        (d.one.d == d.other.d && d.one.a != d.other.a) || !visit_lacks(arena, t, fixed, d.one.d) ||
        !visit_lacks(arena, t, fixed, d.other.d) || !definition_guards(arena, t, fixed) ||
        !definition_advances(arena, t, fixed))
        return false;
    //@ ghost values_prime(t, fixed);
    //@ ghost definition_unrolls(arena, t);
    //@ ghost steps_unwind(t, fixed);
    return true;
}

Steps definition_steps(Core core, Facts facts, Id t, Id origin)
{
    const Arena *arena = core.arena;
    Definition d = definition_read(arena, t);
    bool follows = d.rank >= 0 && definition_starts(arena, t, facts.fixed) &&
                   definition_ends(arena, t, facts.fixed) && definition_unwinds(arena, t, facts.fixed) &&
                   visit_lacks(arena, t, facts.fixed, d.clock) && steps_are_counted(core, facts, d.count);
    return (Steps){follows ? d.clock : ERR, origin, d.count, d.guard, NIL, NIL};
}

#include "primitives/kernel/tensors/reductions.h"

/*@ // The next value joins the term to the value so far.
    predicate Adds(Facts facts, integer member, Series s) = \forall Map e, f;
      Holds(facts, e) && OfType(s.type, Get(f, D(member))) ==>
        Pure(C(member), f) == Combine(s.op, s.type, Get(f, D(member)), Pure(s.term, f)) &&
        OfType(s.type, Pure(C(member), f));

    predicate Summed(Facts facts, integer t, integer b, Series s, integer n) = \forall Map e, Tuple index;
      Holds(facts, e) && At(t, index, e) && n <= Int(s.steps.count, e) ==>
        Version(t, b, index, n) == Fold(s, e, Pure(s.first, e), n) && OfType(s.type, Version(t, b, index, n));
    predicate Accrues(Facts facts, integer t, integer b, Series s) = \forall Map e, f, Tuple index, integer n;
      Holds(facts, e) && OfType(s.type, Version(t, b, index, n)) ==>
        \let next = Pure(C(Member(t, b)), Primed(t, index, n, f));
        next == Combine(s.op, s.type, Version(t, b, index, n), Pure(s.term, f)) && OfType(s.type, next);
*/

/*@ ghost
/@ requires Describes(t, b) && StepsOf(s.steps, t) && Adds(facts, Member(t, b), s) && Unprimed(t, s.term);
   assigns \nothing;
   ensures Accrues(facts, t, b, s); @/
void term_accrues(Facts facts, Id t, Id b, Series s)
{
    /@ assert \forall Map f, Tuple index, integer n;
         Get(Primed(t, index, n, f), D(Member(t, b))) == Version(t, b, index, n); @/
}

/@ requires StepsOf(s.steps, t) && VisitLacks(t, facts.fixed, Clock(t)) && Unwinds(t, facts.fixed, n);
   requires Accrues(facts, t, b, s) && Summed(facts, t, b, s, n) && n >= 0;
   assigns \nothing;
   ensures Summed(facts, t, b, s, n + 1); @/
void step_sums(Facts facts, Id t, Id b, Series s, int64_t n)
{
    /@ assert \forall Map e, Tuple index; Holds(facts, e) && At(t, index, e) ==>
         Visits(t, facts.fixed, index, e) && Visits(t, facts.fixed, index, Bind(e, Clock(t), n)) &&
         Get(Bind(e, Clock(t), n), Clock(t)) == n; @/
    /@ assert \forall Map e, Tuple index; Holds(facts, e) && At(t, index, e) && n < Int(s.steps.count, e) ==>
         Version(t, b, index, n + 1) ==
           (Live(s.steps, e, n) ? Pure(C(Member(t, b)), Primed(t, index, n, Bind(e, Clock(t), n))) :
                                  Version(t, b, index, n)); @/
}

/@ requires Follows(facts, t, s.steps) && Accrues(facts, t, b, s);
   requires s.first == B(Member(t, b)) && WellTyped(facts, s.first, s.type);
   assigns \nothing;
   ensures Sums(facts, t, b, s); @/
void steps_sum(Facts facts, Id t, Id b, Series s)
{
    /@ loop invariant 0 <= i && Summed(facts, t, b, s, i);
       loop invariant \forall integer n; 0 <= n < i ==> Summed(facts, t, b, s, n);
       loop assigns i;
       loop variant INT64_MAX - i; @/
    for (int64_t i = 0; i < INT64_MAX; i++)
        step_sums(facts, t, b, s, i);
    /@ assert \forall Map e; Holds(facts, e) ==>
         Count(t) == Int(s.steps.count, e) && Summed(facts, t, b, s, Count(t)); @/
}

/@ requires Joins(C(member), s.op, s.type) && Symmetric(s.op, s.type) && WellTyped(facts, s.term, s.type);
   requires \forall Map e; Pure(D(member), e) == Get(e, D(member));
   requires (A(C(member)) == D(member) && B(C(member)) == s.term) ||
            (B(C(member)) == D(member) && A(C(member)) == s.term);
   assigns \nothing;
   ensures Adds(facts, member, s); @/
void operands_add(Facts facts, Id member, Series s)
{
    /@ assert \forall Map e, f; Holds(facts, e) ==> OfType(s.type, Pure(s.term, f)); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures lawful: \result ==> Reducer(s.op, s.type) && Commutes(s);
    ensures adds: \result ==> Adds(facts, member, s); */
static bool member_adds(Core core, Facts facts, Id member, Series s)
{
    Node node = node_fields(core.arena, member);
    Node next = node_fields(core.arena, node.c);
    if (!((next.a == node.d && next.b == s.term) || (next.b == node.d && next.a == s.term)) ||
        !value_is_variable(core.arena, node.d) || !value_joins(core.arena, node.c, s.op, s.type) ||
        !value_is_of_type(core, facts, s.term, s.type, OPERAND_DEPTH))
        return false;
    //@ ghost operands_add(facts, member, s);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires Follows(facts, t, s.steps) && member == Member(t, buffer) && s.first == B(member);
    assigns \nothing;
    ensures lawful: \result ==> Lawful(facts, s);
    ensures sums: \result ==> Sums(facts, t, buffer, s); */
static bool member_sums(Core core, Facts facts, Id t, Id buffer, Id member, Series s)
{
    if (!definition_describes(core.arena, t, buffer) || !member_adds(core, facts, member, s) ||
        !value_is_unprimed(core.arena, t, s.term) ||
        !value_is_of_type(core, facts, s.first, s.type, OPERAND_DEPTH))
        return false;
    //@ ghost term_accrues(facts, t, buffer, s);
    //@ ghost steps_sum(facts, t, buffer, s);
    return true;
}

Series member_as_series(Core core, Facts facts, Id t, Id buffer, Id origin)
{
    Node pair = node_fields(core.arena, node_fields(core.arena, t).a);
    Id member = buffer == node_fields(core.arena, pair.a).a ? pair.a : pair.b;
    Node node = node_fields(core.arena, member);
    Node next = node_fields(core.arena, node.c);
    Steps steps = definition_steps(core, facts, t, origin);
    Series s = {steps, next.op, next.type, node.b, next.a == node.d ? next.b : next.a};
    if (steps.clock != ERR && member_sums(core, facts, t, buffer, member, s))
        return s;
    return (Series){steps, OP_NIL, TYPE_VOID, NIL, NIL};
}

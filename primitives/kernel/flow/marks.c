#include "primitives/kernel/flow/marks.h"

#include "primitives/kernel/state/accesses.h"

/*@ predicate Stopped(integer t, Tuple index, integer from, integer to) =
      \forall integer n; from <= n < to ==> !Guard(t, index, n);
    predicate Rests(integer t, integer to) = \forall Tuple index, integer b, from;
      from <= to && Stopped(t, index, from, to) ==> Version(t, b, index, to) == Version(t, b, index, from);
*/

/*@ ghost
/@ requires Unrolls(t) && Rests(t, n);
   assigns \nothing;
   ensures Rests(t, n + 1); @/
void step_rests(Id t, uint64_t n)
{
    /@ assert \forall Tuple index, integer from; from <= n && Stopped(t, index, from, n + 1) ==>
         Stopped(t, index, from, n) && !Guard(t, index, n); @/
    /@ assert \forall Tuple index, integer b; !Guard(t, index, n) ==>
         Version(t, b, index, n + 1) == Version(t, b, index, n); @/
}

/@ requires Unrolls(t);
   assigns \nothing;
   ensures \forall integer n; 0 <= n <= UINT64_MAX ==> Rests(t, n); @/
void steps_rest(Id t)
{
    /@ loop invariant Rests(t, i) && \forall integer n; 0 <= n < i ==> Rests(t, n);
       loop assigns i;
       loop variant UINT64_MAX - i; @/
    for (uint64_t i = 0; i != UINT64_MAX; i++)
        step_rests(t, i);
}
*/

/*@ predicate Between(Facts inner, Facts outer, integer clock, integer from, integer to) =
      \forall Map e, integer n;
      Holds(outer, e) && Int(from, e) <= n < Int(to, e) ==> Holds(inner, Bind(e, clock, n));
    predicate Ascends(Facts facts, integer from, integer to) = \forall Map e; Holds(facts, e) ==>
      Number(Int(from, e)) && Number(Int(to, e)) && 0 <= Int(from, e) <= Int(to, e);
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures ascends: \result ==> Ascends(facts, from, to); */
static bool steps_ascend(Core core, Facts facts, Id from, Id to)
{
    return facts_imply(core, facts, (Formula){FORM_SPANS, TYPE_UINT64, from, NIL, NIL, NIL}) &&
           facts_imply(core, facts, (Formula){FORM_AT_MOST, TYPE_VOID, from, to, NIL, NIL});
}

/*@ requires Models(core.arena);
    requires Usable(facts) && Ascends(facts, from, to);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures between: Between(\result, facts, clock, from, to); */
static Facts facts_between(Core core, Facts facts, Id clock, Id from, Id to)
{
    Facts outer = facts_without(core, facts, clock);
    if (!node_is_variable(core.arena, clock) || !value_lacks(core.arena, from, clock, SCAN_DEPTH) ||
        !value_lacks(core.arena, to, clock, SCAN_DEPTH))
        return outer;
    Facts later = facts_with(core, outer, (Formula){FORM_WITHIN, TYPE_VOID, clock, from, to, NIL});
    /*@ assert \forall Map e, integer n; Holds(facts, e) && Int(from, e) <= n < Int(to, e) ==>
          \let f = Bind(e, clock, n);
          Relates(FORM_WITHIN, TYPE_VOID, Int(clock, f), Int(from, f), Int(to, f), Int(NIL, f)); */
    //@ assert Between(later, facts, clock, from, to);
    return facts_comparing(core, later, FORM_LESS, clock, to);
}

/* For a single step the solver does better with an equation than with a range. */
/*@ requires Models(core.arena);
    requires Usable(facts) && Ascends(facts, from, to);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures between: Between(\result, facts, clock, from, to); */
static Facts facts_in_steps(Core core, Facts facts, Id clock, Id from, Id to)
{
    if (facts_imply(core, facts, (Formula){FORM_AFFINE, TYPE_VOID, to, from, NIL, NIL}))
        return facts_in_binding(core, facts, clock, from);
    return facts_between(core, facts, clock, from, to);
}

/*@ ghost
/@ requires Between(inner, facts, clock, from, to) && clock == Clock(t) && Guards(t, inner.fixed);
   requires \forall Map e, Tuple index, integer x; At(t, index, Bind(e, clock, x)) <==> At(t, index, e);
   requires \forall Map e; Holds(inner, e) ==> Int(A(C(t)), e) == 0;
   assigns \nothing;
   ensures \forall Map e, Tuple index; Holds(facts, e) && At(t, index, e) ==>
     Stopped(t, index, Int(from, e), Int(to, e)); @/
void guard_stops(Facts facts, Facts inner, Id t, Id clock, Id from, Id to)
{
    /@ assert \forall Map e, Tuple index, integer n;
         Holds(facts, e) && At(t, index, e) && Int(from, e) <= n < Int(to, e) ==>
           !Guard(t, index, Get(Bind(e, clock, n), clock)); @/
    /@ assert \forall Map e, Tuple index, integer n;
         Holds(facts, e) && At(t, index, e) && Int(from, e) <= n < Int(to, e) && Guard(t, index, n) ==>
           Holds(inner, Bind(e, clock, n)) && Get(Bind(e, clock, n), clock) != n; @/
}
*/

/* Whether the guard stops each step from `from` to before `to`. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures same: \result ==> \forall Map e, Tuple index, integer b; Holds(facts, e) && At(t, index, e) ==>
      Version(t, b, index, Int(to, e)) == Version(t, b, index, Int(from, e)); */
static bool steps_are_stopped(Core core, Facts facts, Id t, Id from, Id to)
{
    Definition d = definition_read(core.arena, t);
    if (d.rank < 0 || !cell_lacks(core.arena, t, d.clock) || !steps_ascend(core, facts, from, to))
        return false;
    Facts inner = facts_in_steps(core, facts, d.clock, from, to);
    if (!definition_guards(core.arena, t, inner.fixed) ||
        !facts_imply(core, inner, (Formula){FORM_FALSE, TYPE_VOID, d.guard, NIL, NIL, NIL}))
        return false;
    //@ ghost guard_stops(facts, inner, t, d.clock, from, to);
    //@ ghost definition_unrolls(core.arena, t);
    //@ ghost steps_rest(t);
    //@ assert \forall Map e; Holds(facts, e) ==> Rests(t, Int(to, e));
    return true;
}

/*@ ghost
/@ requires \forall Map e; Holds(facts, e) ==> Int(B(from), e) < Int(A(from), e);
   requires \forall Map e, Tuple index, integer b; Holds(facts, e) && At(t, index, e) ==>
     Version(t, b, index, Int(A(to), e)) == Version(t, b, index, Int(A(from), e));
   assigns \nothing;
   ensures Entails(facts, t, from, to); @/
void level_marks_entail(Facts facts, Id t, Id from, Id to)
{
    /@ assert \forall Map e, State s, Tuple index;
         Holds(facts, e) && At(t, index, e) && Has(t, from, index, e, s) ==>
           Shows(t, index, s, Int(A(from), e)) && Shows(t, index, s, Int(A(to), e)); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures entails: \result ==> Entails(facts, t, from, to); */
static bool mark_carries_over(Core core, Facts facts, Id t, Id from, Id to)
{
    Node before = node_fields(core.arena, from);
    Node after = node_fields(core.arena, to);
    if (!facts_imply(core, facts, (Formula){FORM_LESS, TYPE_VOID, before.b, before.a, NIL, NIL}) ||
        !(facts_imply(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, before.a, after.a, NIL, NIL}) ||
          steps_are_stopped(core, facts, t, before.a, after.a)))
        return false;
    //@ ghost level_marks_entail(facts, t, from, to);
    return true;
}

/* `to` says something only above its floor, so the rest is shown on that assumption. */
bool mark_entails(Core core, Facts focus, Id t, Id from, Id to)
{
    Node before = node_fields(core.arena, from);
    Node after = node_fields(core.arena, to);
    if (after.a == after.b || (before.a == after.a && before.b == after.b))
        return true;
    if (!facts_imply(core, focus, (Formula){FORM_EQUAL, TYPE_VOID, after.a, after.a, after.b, NIL}))
        return false;
    Facts above = facts_comparing(core, focus, FORM_LESS, after.b, after.a);
    return mark_carries_over(core, above, t, from, to) || facts_contradict(core, above);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures within: \result ==> \forall Map e; Holds(facts, e) ==> Within(id, Get(e, variable), e); */
static bool variable_is_within(Core core, Facts facts, Id variable, Id id)
{
    Node range = node_fields(core.arena, id);
    return node_read(core.arena, variable).op == OP_VAR &&
           facts_imply(core, facts, (Formula){FORM_WITHIN, TYPE_VOID, variable, range.a, range.b, NIL});
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures inside: \result ==> \forall Map e, Tuple index;
      Holds(facts, e) && At(A(claim), index, e) ==> InBox(claim, index, e); */
static bool cell_is_in_box(Core core, Facts facts, Id claim)
{
    Node node = node_fields(core.arena, claim);
    Definition d = definition_read(core.arena, node.a);
    if (d.rank < 0)
        return false;
    /*@ loop invariant 0 <= axis <= d.rank;
        loop invariant \forall Map e, integer j; Holds(facts, e) && 0 <= j < axis ==>
          Within(Item(node.b, j), Get(e, d.first + j), e);
        loop assigns axis;
        loop variant d.rank - axis; */
    for (int axis = 0; axis < d.rank; axis++)
        if (!variable_is_within(core, facts, d.first + axis, list_at(core.arena, node.b, axis)))
            return false;
    /*@ assert \forall Map e, Tuple index, integer j;
          Holds(facts, e) && At(node.a, index, e) && 0 <= j < d.rank ==>
          Get(e, d.first + j) == \nth(index, j) && Within(Item(node.b, j), Get(e, d.first + j), e); */
    return true;
}

bool claim_has_taken(Core core, Facts facts, Id claim, Id steps)
{
    Node node = node_fields(core.arena, claim);
    if (node.k == CLAIM_FINAL && !definition_ends(core.arena, node.a, facts.fixed))
        return false;
    Id taken = node.k == CLAIM_FINAL ? definition_read(core.arena, node.a).count : node.c;
    return taken == steps ||
           facts_imply(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, taken, steps, NIL, NIL});
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures shows: \result ==> \forall Map e, State s, Tuple index;
      Holds(facts, e) && At(t, index, e) && Claimed(claim, e, s) ==> Shows(t, index, s, Int(steps, e)); */
static bool claim_shows(Core core, Facts facts, Id claim, Id t, Id steps)
{
    Node node = node_fields(core.arena, claim);
    return claim != NIL && node.a == t && node.k != CLAIM_UNTOUCHED &&
           claim_has_taken(core, facts, claim, steps) && cell_is_in_box(core, facts, claim);
}

/* Whether the first value of t's one member is the cell as it was at the start. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures initial: \result ==> Other(t) == One(t) && \forall Map e, Tuple index;
      Holds(facts, e) && At(t, index, e) ==>
        Version(t, A(One(t)), index, 0) == Load(Initial, A(One(t)), index); */
static bool definition_continues(Core core, Facts facts, Id t)
{
    Node pair = node_fields(core.arena, node_fields(core.arena, t).a);
    Node member = node_fields(core.arena, pair.a);
    Node first = node_read(core.arena, member.b);
    //@ assert Finishes(NIL);
    if (pair.a != pair.b || first.op != OP_TENSOR || first.a != member.a || first.c != NIL ||
        !definition_starts(core.arena, t, facts.fixed) || !indices_name_cell(core, facts, t, first.b))
        return false;
    /*@ assert \forall Map e, Tuple index; Holds(facts, e) && At(t, index, e) ==>
          Pure(member.b, e) == Tensor(NIL, member.a, index); */
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures shows: \result ==> \forall Map e, State s, Tuple index;
      Holds(facts, e) && At(t, index, e) && Claimed(claim, e, s) ==> Shows(t, index, s, Int(steps, e)); */
static bool claim_starts(Core core, Facts facts, Id claim, Id t, Id steps)
{
    Node node = node_fields(core.arena, claim);
    Id buffer = definition_read(core.arena, t).one.a;
    if (claim == NIL || node.k != CLAIM_UNTOUCHED || !definition_describes(core.arena, node.a, buffer) ||
        !definition_continues(core, facts, t) ||
        !facts_imply(core, facts, (Formula){FORM_FALSE, TYPE_VOID, steps, NIL, NIL, NIL}))
        return false;
    /*@ assert \forall Map e, State s, Tuple index; Claimed(claim, e, s) && At(t, index, e) ==>
          Spares(node.a, index, Initial, s); */
    /*@ assert \forall Map e, State s, Tuple index; Claimed(claim, e, s) && At(t, index, e) ==>
          Load(s, buffer, index) == Load(Initial, buffer, index); */
    //@ assert \forall Map e; Holds(facts, e) ==> Int(steps, e) == 0;
    return true;
}

bool mark_is_known(Core core, Place place, Id mark)
{
    Id steps = node_fields(core.arena, mark).a;
    /*@ loop invariant 0 <= slot <= MAX_KNOWN;
        loop assigns slot;
        loop variant MAX_KNOWN - slot; */
    for (int slot = 0; slot < MAX_KNOWN; slot++)
        if (place.known.at[slot] != NIL &&
            (claim_shows(core, place.focus, place.known.at[slot], place.definition, steps) ||
             claim_starts(core, place.focus, place.known.at[slot], place.definition, steps)))
            return true;
    return false;
}

/* A step is checked with the definition's clock bound to its number, and the variables for the values so far
 * to what the cell holds. The stored values must then denote the next values. */
#include "primitives/kernel/flow/stores.h"

#include "primitives/kernel/flow/gives.h"

/*@ // The environment of step n, in which the cell's values so far are x and y.
    logic Map Stepping(integer t, Map e, integer n, integer x, integer y) =
      Bind(Bind(Bind(e, Clock(t), n), D(Other(t)), y), D(One(t)), x);

    // From s to u, the cell takes step n.
    predicate Stepped(integer t, Tuple index, integer n, State s, State u) =
      \let x = Load(s, A(One(t)), index); \let y = Load(s, A(Other(t)), index);
      Guard(t, index, n) && Load(u, A(One(t)), index) == Next(t, A(One(t)), index, n, x, y) &&
      Load(u, A(Other(t)), index) == Next(t, A(Other(t)), index, n, x, y);
    predicate StepsByClock(Facts facts, Known known, integer t, integer i) =
      \forall Map e, State s, Tuple index;
      Holds(facts, e) && Sane(s) && Knows(known, e, s) && Carries(t, index, e, s) && X(i, e, s) != Faulted ==>
        Stepped(t, index, Get(e, Clock(t)), s, X(i, e, s));
    predicate TakesStart(Place p, integer i) = \forall Map e, State s, Tuple index;
      Here(p, index, e, s) && X(i, e, s) != Faulted ==> Shows(p.definition, index, X(i, e, s), 0);
    predicate TakesStep(Place p, integer i, integer steps) = \forall Map e, State s, Tuple index;
      Here(p, index, e, s) && Number(Int(steps, e)) && X(i, e, s) != Faulted ==>
        Stepped(p.definition, index, Int(steps, e), s, X(i, e, s));

    predicate FactsInStep(Facts inner, Facts outer, integer t, integer steps) = \forall Map e, integer x, y;
      Holds(outer, e) && Number(Int(steps, e)) ==> Holds(inner, Stepping(t, e, Int(steps, e), x, y));
    predicate KnownInStep(Known inner, Known outer, integer t) = \forall Map e, State s, integer n, x, y;
      Knows(outer, e, s) ==> Knows(inner, Stepping(t, e, n, x, y), s);
    predicate Ignores(integer i, integer t) = \forall Map e, State s, integer n, x, y;
      X(i, Stepping(t, e, n, x, y), s) == X(i, e, s);
    predicate StepsApart(integer t) = \forall Map e, State s, Tuple index, integer n; At(t, index, e) ==>
      \let f = Stepping(t, e, n, Load(s, A(One(t)), index), Load(s, A(Other(t)), index));
      Carries(t, index, f, s) && Get(f, Clock(t)) == n;

    predicate OneOn(Facts facts, integer from, integer to) = \forall Map e; Holds(facts, e) ==>
      Number(Int(A(from), e)) && Int(A(from), e) > Int(B(from), e) && Int(A(from), e) >= 0 &&
      Int(A(to), e) == Int(A(from), e) + 1;
*/

/*@ ghost
/@ requires Starts(t, place.focus.fixed) && t == place.definition;
   requires Gives(place.focus, place.known, NIL, t, i, B(One(t)), B(Other(t)));
   assigns \nothing;
   ensures TakesStart(place, i); @/
void first_values_start(Place place, Id t, Id i)
{
    /@ assert \forall Map e, State s, Tuple index; Here(place, index, e, s) && X(i, e, s) != Faulted ==>
         Carries(NIL, index, e, s) &&
         Received(t, index, X(i, e, s), Pure(B(One(t)), e), Pure(B(Other(t)), e)) &&
         Shows(t, index, X(i, e, s), 0); @/
}
*/

/*@ requires Models(core.arena);
    requires Ready(place);
    assigns \nothing;
    ensures starts: \result ==> TakesStart(place, id); */
static bool stores_start(Core core, Place place, Id id)
{
    Id t = place.definition;
    Definition definition = definition_read(core.arena, t);
    if (!definition_starts(core.arena, t, place.focus.fixed) ||
        !stores_give(core, place.focus, place.known, NIL, t, id, definition.one.b, definition.other.b))
        return false;
    //@ ghost first_values_start(place, t, id);
    return true;
}

/*@ ghost
/@ requires t != NIL && Guards(t, facts.fixed) && Advances(t, facts.fixed);
   requires \forall Map e; Holds(facts, e) ==> Int(A(C(t)), e) != 0;
   requires Gives(facts, known, t, t, i, C(One(t)), C(Other(t)));
   assigns \nothing;
   ensures StepsByClock(facts, known, t, i); @/
void next_values_step(Facts facts, Known known, Id t, Id i)
{
    /@ assert \forall Map e, State s, Tuple index, integer b; Holds(facts, e) && Carries(t, index, e, s) ==>
         Next(t, b, index, Get(e, Clock(t)), Load(s, A(One(t)), index), Load(s, A(Other(t)), index)) ==
           Pure(C(Member(t, b)), e); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts) && t != NIL;
    assigns \nothing;
    ensures steps: \result ==> StepsByClock(facts, known, t, id); */
static bool stores_follow_clock(Core core, Facts facts, Known known, Id t, Id id)
{
    Definition definition = definition_read(core.arena, t);
    if (!definition_guards(core.arena, t, facts.fixed) || !definition_advances(core.arena, t, facts.fixed) ||
        !facts_imply(core, facts, (Formula){FORM_TRUE, TYPE_VOID, definition.guard, NIL, NIL, NIL}) ||
        !stores_give(core, facts, known, t, t, id, definition.one.c, definition.other.c))
        return false;
    //@ ghost next_values_step(facts, known, t, id);
    return true;
}

/*@ predicate Describing(Definition d, integer t) =
      t != NIL && d.clock == Clock(t) && d.one.a == A(One(t)) && d.one.d == D(One(t)) &&
      d.other.a == A(Other(t)) && d.other.d == D(Other(t));
*/

/*@ requires Models(core.arena);
    requires Usable(facts) && Describing(d, t);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: FactsInStep(\result, facts, t, steps); */
static Facts facts_in_step(Core core, Facts facts, Definition d, Id steps) /*@ ghost (Id t) */
{
    return facts_without(core, facts_without(core, facts_in_binding(core, facts, d.clock, steps), d.other.d),
                         d.one.d);
}

/*@ requires Models(arena);
    requires Describing(d, t);
    assigns \nothing;
    ensures knows: KnownInStep(\result, known, t); */
static Known known_in_step(const Arena *arena, Known known, Definition d) /*@ ghost (Id t) */
{
    return known_without(arena, known_without(arena, known_without(arena, known, d.clock), d.other.d),
                         d.one.d);
}

/*@ requires Models(arena);
    requires Describing(d, t);
    assigns \nothing;
    ensures ignores: \result ==> Ignores(id, t); */
static bool statement_ignores_step(const Arena *arena, Id id, Definition d) /*@ ghost (Id t) */
{
    return statement_lacks(arena, id, d.clock, SCAN_DEPTH) &&
           statement_lacks(arena, id, d.other.d, SCAN_DEPTH) &&
           statement_lacks(arena, id, d.one.d, SCAN_DEPTH);
}

/*@ requires Models(arena);
    requires Describing(d, t);
    assigns \nothing;
    ensures apart: \result ==> StepsApart(t); */
static bool variables_are_apart(const Arena *arena, Id t, Definition d)
{
    return d.one.d != d.clock && d.other.d != d.clock && (d.one.d != d.other.d || d.one.a == d.other.a) &&
           cell_lacks(arena, t, d.clock) && cell_lacks(arena, t, d.other.d) && cell_lacks(arena, t, d.one.d);
}

/*@ ghost
/@ requires t == place.definition && FactsInStep(facts, place.focus, t, steps) &&
     KnownInStep(known, place.known, t);
   requires Ignores(i, t) && StepsApart(t) && StepsByClock(facts, known, t, i);
   assigns \nothing;
   ensures TakesStep(place, i, steps); @/
void clock_names_step(Place place, Facts facts, Known known, Id t, Id i, Id steps)
{
    /@ assert \forall Map e, State s, Tuple index; Here(place, index, e, s) && Number(Int(steps, e)) ==>
         \let f = Stepping(t, e, Int(steps, e), Load(s, A(One(t)), index), Load(s, A(Other(t)), index));
         Holds(facts, f) && Knows(known, f, s) && Carries(t, index, f, s) &&
         Get(f, Clock(t)) == Int(steps, e) &&
         X(i, f, s) == X(i, e, s); @/
}
*/

/*@ requires Models(core.arena);
    requires Ready(place);
    assigns \nothing;
    ensures step: \result ==> TakesStep(place, id, steps); */
static bool stores_step(Core core, Place place, Id id, Id steps)
{
    Id t = place.definition;
    Definition d = definition_read(core.arena, t);
    if (d.rank < 0 || !variables_are_apart(core.arena, t, d) ||
        !statement_ignores_step(core.arena, id, d) /*@ ghost (t) */)
        return false;
    Facts facts = facts_in_step(core, place.focus, d, steps) /*@ ghost (t) */;
    Known known = known_in_step(core.arena, place.known, d) /*@ ghost (t) */;
    if (!stores_follow_clock(core, facts, known, t, id))
        return false;
    //@ ghost clock_names_step(place, facts, known, t, id, steps);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures on: \result ==> OneOn(facts, from, to); */
static bool mark_is_one_on(Core core, Facts facts, Id from, Id to)
{
    Node before = node_fields(core.arena, from);
    Node after = node_fields(core.arena, to);
    if (!facts_imply(core, facts, (Formula){FORM_AFFINE, TYPE_VOID, after.a, before.a, NIL, NIL}))
        return false;
    //@ assert Times(1, 1) == 1;
    /*@ assert \forall Map e; Holds(facts, e) ==>
          Int(NIL, e) == 1 && Number(Int(before.a, e)) && Int(after.a, e) == Int(before.a, e) + 1; */
    return facts_imply(core, facts, (Formula){FORM_LESS, TYPE_VOID, before.b, before.a, NIL, NIL}) &&
           facts_imply(core, facts, (Formula){FORM_AT_MOST, TYPE_VOID, NIL, after.a, NIL, NIL});
}

/*@ ghost
/@ requires Unrolls(t) && t == place.definition && OneOn(place.focus, from, to) &&
     TakesStep(place, i, A(from));
   assigns \nothing;
   ensures Takes(place, i, from, to); @/
void step_takes(Place place, Id t, Id i, Id from, Id to)
{
    /@ assert \forall State s, u, Tuple index, integer n, m;
         n >= 0 && m == n + 1 && Shows(t, index, s, n) && Stepped(t, index, n, s, u) ==>
           Shows(t, index, u, m); @/
}
*/

bool stores_take(Core core, Place place, Id id, Id from, Id to)
{
    if (facts_imply(core, place.focus,
                    (Formula){FORM_FALSE, TYPE_VOID, node_fields(core.arena, to).a, NIL, NIL, NIL}))
        return stores_start(core, place, id);
    if (!mark_is_one_on(core, place.focus, from, to) ||
        !stores_step(core, place, id, node_fields(core.arena, from).a))
        return false;
    //@ ghost definition_unrolls(core.arena, place.definition);
    //@ ghost step_takes(place, place.definition, id, from, to);
    return true;
}

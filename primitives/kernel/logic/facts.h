/* What is known under the loops and blocks around a place. A fact that cannot be kept is dropped. */
#ifndef PRIMITIVES_KERNEL_FACTS_H
#define PRIMITIVES_KERNEL_FACTS_H
#include "primitives/kernel/logic/scan.h"

/*@ predicate Survives(Facts inner, Facts outer, integer v) =
      \forall Map e, integer x; Holds(outer, e) ==> Holds(inner, Bind(e, v, x));
    predicate InLoop(Facts inner, Facts outer, integer loop) = \forall Map e, State s, integer x;
      Holds(outer, e) && Runs(loop, e, s) && Start(loop, e, s) <= x < Start(loop, e, s) + Extent(loop, e, s)
        ==> Holds(inner, Bind(e, A(loop), x));
    predicate InBinding(Facts inner, Facts outer, integer v, integer value) = \forall Map e, State s;
      Holds(outer, e) && Number(Index(value, e, s)) ==> Holds(inner, Bind(e, v, Index(value, e, s)));
*/

/*@ predicate FormulaLacks(Formula f, integer v) =
      \forall Map e, integer x; Satisfied(f, Bind(e, v, x)) <==> Satisfied(f, e);
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures lacks: \result ==> FormulaLacks(formula, variable); */
bool formula_lacks(const Arena *arena, Formula formula, Id variable);

/*@ requires Models(core.arena);
    assigns \nothing;
    ensures usable: \result ==> Usable(facts); */
bool facts_are_usable(Core core, Facts facts);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures nil: NilIsOne;
    ensures scalar: \result ==> Scalar(goal.a) && Scalar(goal.b) && Scalar(goal.c) && Scalar(goal.d);
    ensures follows: \result ==> \forall Map e; Holds(facts, e) ==>
      Relates(goal.form, goal.type, Int(goal.a, e), Int(goal.b, e), Int(goal.c, e), Int(goal.d, e)); */
bool facts_imply(Core core, Facts facts, Formula goal);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures nil: NilIsOne;
    ensures holds: \forall Map e, State s; Holds(facts, e) &&
      Relates(fact.form, fact.type, Index(fact.a, e, s), Index(fact.b, e, s), Index(fact.c, e, s),
              Index(fact.d, e, s)) ==> Holds(\result, e); */
Facts facts_with(Core core, Facts facts, Formula fact);

/* What still holds once the variable is bound anew. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: Survives(\result, facts, variable); */
Facts facts_without(Core core, Facts facts, Id variable);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: InLoop(\result, facts, loop); */
Facts facts_in_loop(Core core, Facts facts, Id loop);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: InBinding(\result, facts, variable, value); */
Facts facts_in_binding(Core core, Facts facts, Id variable, Id value);

/* In an instance of a block with this predicate. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: \forall Map e, State s;
      Holds(facts, e) && Number(Index(condition, e, s)) && Index(condition, e, s) != 0 ==>
        Holds(\result, e); */
Facts facts_where(Core core, Facts facts, Id condition);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: \forall Map e, State s; Holds(facts, e) && Index(condition, e, s) == 0 ==>
      Holds(\result, e); */
Facts facts_unless(Core core, Facts facts, Id condition);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures never: \result ==> \forall Map e; !Holds(facts, e); */
bool facts_contradict(Core core, Facts facts);

/* Whether the expression is a scalar that neither faults nor is undefined. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures number: \result ==> Scalar(id) && \forall Map e; Holds(facts, e) ==> Number(Int(id, e)); */
bool value_is_number(Core core, Facts facts, Id id);

/* Learns a < b or a <= b. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: \forall Map e; Holds(facts, e) && Number(Int(a, e)) && Number(Int(b, e)) &&
      ((form == FORM_LESS && Int(a, e) < Int(b, e)) || (form == FORM_AT_MOST && Int(a, e) <= Int(b, e))) ==>
      Holds(\result, e); */
Facts facts_comparing(Core core, Facts facts, int form, Id a, Id b);

#endif

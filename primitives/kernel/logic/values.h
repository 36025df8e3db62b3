/* Substitution and simplification, checked after the fact: two expressions are the same where the facts hold
 * if the solver says so, or if they have one operator and the same operands. */
#ifndef PRIMITIVES_KERNEL_VALUES_H
#define PRIMITIVES_KERNEL_VALUES_H
#include "primitives/kernel/logic/facts.h"

/*@ predicate SameValue(Facts facts, integer i, integer j) =
      \forall boolean checked, Map e, State s; Holds(facts, e) ==> V(i, checked, e, s) == V(j, checked, e, s);
    predicate SameIndices(Facts facts, integer i, integer j) =
      \forall Map e, State s; Holds(facts, e) ==> Indices(i, e, s) == Indices(j, e, s);
    predicate Same(Facts facts, integer i, integer j) =
      \forall Map e, State s; Holds(facts, e) ==> X(i, e, s) == X(j, e, s);
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures same: \result ==> SameValue(facts, i, j); */
bool expressions_match(Core core, Facts facts, Id i, Id j, int depth);

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures same: \result ==> SameIndices(facts, i, j); */
bool indices_match(Core core, Facts facts, Id i, Id j, int depth);

#endif

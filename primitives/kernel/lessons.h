/* From a claim about a box to a goal about one cell, which stands for any in it. */
#ifndef PRIMITIVES_KERNEL_LESSONS_H
#define PRIMITIVES_KERNEL_LESSONS_H
#include "primitives/kernel/goals.h"

/*@ predicate Establishes(Facts facts, Known known, integer i, integer claim) = \forall Map e, State s;
      Holds(facts, e) && Sane(s) && Knows(known, e, s) && X(i, e, s) != Faulted ==> Claimed(claim, e, X(i, e, s));
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures ready: Ready(\result.place);
    ensures reduces: Met(\result) ==> Establishes(facts, known, statement, A(lesson)); */
Goal goal_of_lesson(Core core, Facts facts, Known known, Id statement, Id lesson);

#endif

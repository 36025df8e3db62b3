/* From a claim about a box to a goal about one cell, which stands for any in it. */
#ifndef PRIMITIVES_KERNEL_LESSONS_H
#define PRIMITIVES_KERNEL_LESSONS_H
#include "primitives/kernel/flow/goals.h"

/*@ predicate Establishes(Facts facts, Known known, integer i, integer claim) = \forall Map e, State s;
      Holds(facts, e) && Sane(s) && Knows(known, e, s) && X(i, e, s) != Faulted ==>
        Claimed(claim, e, X(i, e, s));

    // With n coordinates of a cell in the box bound, the place is reached and the statement does the same.
    predicate Placed(Place p, Facts facts, Known known, integer i, integer claim, integer n) =
      \forall Map e, State s, Tuple index; Holds(facts, e) && Knows(known, e, s) && InBox(claim, index, e) ==>
        \let f = Point(e, B(p.definition), index, n);
        Holds(p.all, f) && Holds(p.focus, f) && Knows(p.known, f, s) && X(i, f, s) == X(i, e, s);
*/

/* Its definition is ERR if the box or the statement mentions a variable of the cell. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures ready: Ready(\result);
    ensures placed: \result.definition != ERR ==> \result.definition == own && K(own) == K(A(claim)) &&
      Pointed(K(own)) && Placed(\result, facts, known, statement, claim, K(own)); */
Place place_in_box(Core core, Facts facts, Known known, Id statement, Id claim, Id own);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures ready: Ready(\result.place);
    ensures reduces: Met(\result) ==> Establishes(facts, known, statement, A(lesson)); */
Goal goal_of_lesson(Core core, Facts facts, Known known, Id statement, Id lesson);

#endif

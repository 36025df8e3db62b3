/* What a statement makes known. A plan gives a list of lessons, and each is checked by following one cell,
 * which stands for any in the claim's box, down to the stores that matter to it.
 *
 *   lesson  a claim, b route, c own definition, d plan by which that restates the claim's (see folds.h)
 *   route   k RouteKind, a mark before, b mark after, c argument, d [route]
 *
 * A lesson's route is about its own definition, starts from no mark, and ends above the floor at the claim's
 * number of steps. Only a final claim may have another definition than the lesson's own.
 *
 * A route's marks need not be those that its parent asks for: see mark_entails and mark_is_known. The route
 * NIL is a ROUTE_MISS between the marks that its parent asks for. */
#ifndef PRIMITIVES_KERNEL_WALK_H
#define PRIMITIVES_KERNEL_WALK_H
#include "primitives/kernel/flow/marks.h"

typedef enum {
    /* The statement does not store to the cell, and the mark before entails the one after. */
    ROUTE_MISS,
    /* The mark after says nothing. */
    ROUTE_ANY,
    /* See stores.h. */
    ROUTE_STORE,
    /* The first route where the condition c holds, and the second where it does not. */
    ROUTE_CASES,
    /* A route for each part. c is the list of lessons of the first part. */
    ROUTE_SEQUENCE,
    /* An `if` whose condition is the same throughout the focus: one route, for the branch that is taken. */
    ROUTE_BRANCH,
    /* A loop with a step of 1, in which only the iteration c stores to the cell; so may earlier ones, if the
     * mark before is NIL. One route, for the body. Here and in the next, a list of carries may follow it: see
     * carries.h. */
    ROUTE_ONE,
    /* A loop with a step of 1, each iteration of which takes c.a steps; c.b counts the iterations from 0.
     * One route, for the body. If the mark before is at n, its marks are at n + c.b * c.a and c.a more. All
     * four marks have one node as floor. */
    ROUTE_EACH,
    /* As ROUTE_ONE, but after the body's route comes a node with a, the loop of the earlier iterations, and
     * b, its lessons. From here on, lessons are only asked to hold within the focus. See recaps.h. */
    ROUTE_RECAP,
    /* A block whose predicate holds throughout the focus, and that matches no buffer. Two routes: for T.init,
     * which is focused on the instances that run it, and for the body. Where the condition c is 0, T.init
     * must run; elsewhere the mark before must entail the one at which the body's starts. c is NIL, which
     * holds, if T.init does nothing for the cell. */
    ROUTE_BLOCK
} RouteKind;

/*@ predicate Teaches(Facts facts, Known known, integer i, Known after) = \forall Map e, State s;
      Holds(facts, e) && Sane(s) && Knows(known, e, s) && X(i, e, s) != Faulted ==>
        Knows(after, e, X(i, e, s));
*/

/* The claims that outlast the statement, and those of the lessons that are right. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures teaches: Teaches(facts, known, id, \result); */
Known statement_teaches(Core core, Facts facts, Known known, Id id, Id lessons, int depth);

#endif

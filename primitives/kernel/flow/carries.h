/* What is known as an iteration begins. A claim about a buffer that the loop writes is carried in if it is
 * true before the loop, and no earlier iteration stores to its box.
 *
 *   carry  a lesson of the empty statement, b key
 *
 * The claim's box may mention the loop's variable. The key, by the cell, is the first iteration that may
 * store to it. */
#ifndef PRIMITIVES_KERNEL_CARRIES_H
#define PRIMITIVES_KERNEL_CARRIES_H
#include "primitives/kernel/flow/goals.h"

/*@ // The loop goes in steps of 1, is entered in the state s, and reaches its iteration y in the state u.
    predicate Reaches(Facts facts, Known known, integer loop, Map e, State s, integer y, State u) =
      Holds(facts, e) && Sane(s) && Knows(known, e, s) && Counts(loop, y, e, s) && Step(loop, e, s) == 1 &&
      u == Upto(loop, y - Start(loop, e, s), e, s) && Sane(u);

    predicate Carried(Facts facts, Known known, Known kept, integer loop, Known inner) =
      \forall Map e, State s, u, integer y;
        Reaches(facts, known, loop, e, s, y, u) && Knows(kept, e, u) ==> Knows(inner, Bind(e, A(loop), y), u);
*/

/* `known` holds before the loop, and `kept` throughout it. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures carried: Carried(facts, known, kept, loop, \result); */
Known known_in_loop(Core core, Facts facts, Known known, Known kept, Id loop, Id carries);

#endif

/* [race] Finds the loop whose kind has changed, and shows that it has no race. */
#ifndef PRIMITIVES_KERNEL_COMMUTE_H
#define PRIMITIVES_KERNEL_COMMUTE_H
#include "primitives/kernel/races/owners.h"

/*@ predicate Raceless(Facts facts, Lanes l, integer i, integer old) =
      \forall Map e; Holds(facts, e) ==> RaceFree(i, old, l.variable, l.scratch, e);
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures race_free: \result ==> Raceless(facts, lanes, id, old); */
bool statement_is_race_free(Core core, Facts facts, Lanes lanes, Id id, Id old, int depth);

#endif

/* A function that does not fault has its indices in range. So an input that it gathers by is its own selector
 * (selectors.h), at the cells that it reads.
 *
 * The claim is a final one of a selector. Its field d is a list of hints (hints.h), one for each loop around
 * the gather: the iteration that reads the selector's cell. The gather is a load that a store always
 * evaluates. Its index is the input's cell, perhaps cast, and its extent on that axis is the very node of the
 * limit. */
#ifndef PRIMITIVES_KERNEL_DEMANDS_H
#define PRIMITIVES_KERNEL_DEMANDS_H
#include "primitives/kernel/safety/gathers.h"

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures claimed: \result && Holds(facts, Scalars) && Honest(Initial) &&
      X(body, Scalars, Initial) != Faulted ==>
      Claimed(claim, Scalars, Initial); */
bool body_demands(Core core, Facts facts, Id body, Id claim);

#endif

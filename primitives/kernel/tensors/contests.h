/* Two contests with the same entrants have the same winner, in whatever order they come. The renumbering is
 * that of folds.h. */
#ifndef PRIMITIVES_KERNEL_CONTESTS_H
#define PRIMITIVES_KERNEL_CONTESTS_H
#include "primitives/kernel/tensors/lockstep.h"

/* No two indices may be equal, and each must be above the first. Otherwise T.Select could keep an index
 * beside an undefined score in one order and not in another. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures level: \result ==> EndLevel(facts, own, source); */
bool definitions_pick_alike(Core core, Facts facts, Id own, Id source, Id renumbering, Id origin);

#endif

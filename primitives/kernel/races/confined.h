/* An iteration that reads only the cells that are visible to it, and writes only those that it may. */
#ifndef PRIMITIVES_KERNEL_CONFINED_H
#define PRIMITIVES_KERNEL_CONFINED_H
#include "primitives/kernel/races/tracking.h"

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> Confined(facts, lanes, id); */
bool statement_is_confined(Core core, Facts facts, Lanes lanes, Id id, int depth);

#endif

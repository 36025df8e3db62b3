/* From a place to the root: two statements are the same if they are built alike from parts that are the
 * same. Loop kinds, names, claims and annotations may differ, and one loop may be tiled. */
#ifndef PRIMITIVES_KERNEL_STATEMENTS_H
#define PRIMITIVES_KERNEL_STATEMENTS_H
#include "primitives/kernel/order/tiling.h"

/* Where i holds the tiling's flat loop, j holds the nest. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures same: \result ==> Same(facts, i, j); */
bool statements_match(Core core, Facts facts, Tiles tiling, Id i, Id j, int depth);

#endif

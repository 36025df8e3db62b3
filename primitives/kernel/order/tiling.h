/* Re-indexing: a perfect nest takes the iterations of one flat loop, each once and in the same order.
 *
 * A plan gives each level of the nest, and its innermost body, a range of the flat loop's iterations: the
 * start and the extent of an OP_RANGE. Each loop must cut its range into equal parts, and the body must get
 * one iteration. Past the end of the flat loop, the body must do nothing. */
#ifndef PRIMITIVES_KERNEL_TILING_H
#define PRIMITIVES_KERNEL_TILING_H
#include "primitives/kernel/logic/loops.h"
#include "primitives/kernel/proposal.h"

/* What is left to show: under these facts, this body of the nest does what the flat loop's body does. */
typedef struct {
    Id body; /* ERR if the plan is wrong */
    Facts facts;
} Innermost;

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: \result.body != ERR ==> Usable(\result.facts);
    ensures same: \result.body != ERR && Same(\result.facts, C(tiling.flat), \result.body) ==>
      Same(facts, tiling.flat, nest); */
Innermost tiling_descend(Core core, Facts facts, Tiles tiling, Id nest);

#endif

/* [reverse_compute_at] Moves a block under a loop of its producers, where it consumes just what one iteration
 * writes. */
#include "primitives/primitive.h"
#include "primitives/schedule/moves.h"

static void reverse_compute_at(Schedule *s)
{
    block_move(s, TOWARDS_PRODUCERS, block_inline_into_producer);
}

const Primitive reverse_compute_at_primitive = {"reverse_compute_at", "ReverseComputeAt",
                                                "block loop preserve_unit_loops index",
                                                .run = reverse_compute_at, .rule = rule_dataflow};

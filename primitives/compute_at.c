/* [compute_at] Moves a block under a loop of its consumers, where it computes just what one iteration reads.
 */
#include "primitives/primitive.h"
#include "primitives/schedule/moves.h"

static void compute_at(Schedule *s)
{
    block_move(s, TOWARDS_CONSUMERS, block_inline_into_consumers);
}

const Primitive compute_at_primitive = {"compute_at", "ComputeAt", "block loop preserve_unit_loops index",
                                        .run = compute_at, .rule = rule_dataflow};

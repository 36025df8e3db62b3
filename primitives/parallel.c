/* [parallel] Runs a loop's iterations on several cores. The rule [race] is its side condition. */
#include "primitives/primitive.h"

static void parallel(Schedule *s)
{
    loop_make_concurrent(s, argument_loop(s, "loop"), LOOP_PARALLEL);
}

const Primitive parallel_primitive = {
    "parallel", "Parallel", "loop", .run = parallel, .rule = rule_concurrent, .adds_concurrency = true};

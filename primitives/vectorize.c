/* [vectorize] Runs a loop's iterations in vector lanes. The rule [race] is its side condition. */
#include "primitives/primitive.h"

static void vectorize(Schedule *s)
{
    loop_make_concurrent(s, argument_loop(s, "loop"), LOOP_VECTORIZED);
}

const Primitive vectorize_primitive = {
    "vectorize", "Vectorize", "loop", .run = vectorize, .rule = rule_concurrent, .adds_concurrency = true};

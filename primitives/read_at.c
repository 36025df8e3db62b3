/* [read_at] In each iteration of a loop, copies what it reads of a buffer into a new one, before the first
 * read. */
#include "primitives/primitive.h"
#include "primitives/schedule/staging.h"

static void read_at(Schedule *s)
{
    operand_stage_in_loop(s, false);
}

const Primitive read_at_primitive = {"read_at", "ReadAt", "loop block read_buffer_index storage_scope",
                                     .run = read_at, .rule = rule_dataflow};

/* [write_at] Makes each iteration of a loop write a new buffer, and copy it to the old one after the last
 * write. */
#include "primitives/primitive.h"
#include "primitives/schedule/staging.h"

static void write_at(Schedule *s)
{
    operand_stage_in_loop(s, true);
}

const Primitive write_at_primitive = {"write_at", "WriteAt", "loop block write_buffer_index storage_scope",
                                      .run = write_at, .rule = rule_dataflow};

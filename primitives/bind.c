/* [bind] Runs a loop's iterations on the threads or thread blocks of one axis. The rule [race] is its side
 * condition, and allows a reduction across a threadIdx axis. */
#include "primitives/primitive.h"

#include <string.h>

static void bind(Schedule *s)
{
    const Site *loop = argument_loop(s, "loop");
    const char *axis = as_text(s, argument(s, "thread_axis"));
    LoopKind kind = LOOP_BLOCK_X;
    for (; strcmp(loop_kind_name(kind), axis) != 0; kind++)
        if (kind == LOOP_VTHREAD_Z)
            refuse(s, loop, "thread_axis", "%.80s is no axis of blockIdx, threadIdx or vthread", axis);
    if (loop->loop.step != NIL && !is_constant(s, loop->loop.step, 1))
        refuse(s, loop, "plain_loop", "loop %s has a step, which a thread binding cannot have",
               site_name(s, loop));
    loop_make_concurrent(s, loop, kind);
}

const Primitive bind_primitive = {
    "bind", "Bind", "loop thread_axis", .run = bind, .rule = rule_concurrent, .adds_concurrency = true};

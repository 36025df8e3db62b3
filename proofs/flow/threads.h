/* The placement rules about concurrent loops. The model must have a placement. */
#ifndef PROOFS_FLOW_THREADS_H
#define PROOFS_FLOW_THREADS_H
#include "proofs/flow/doubt.h"
#include "proofs/flow/instances.h"

/* Lowering turns virtual threads into plain code. */
static inline bool loop_is_real_axis(LoopKind kind)
{
    return loop_is_block_axis(kind) || loop_is_thread_axis(kind);
}

/* [race] */
Doubt races_doubt(Flow *flow);

/* [scope] */
Doubt scopes_doubt(Flow *flow);

/* Whether the write is to the accumulator of a reduction that may be done across the loop. */
bool reduces_across(Flow *flow, Access *write, const Level *level);

/* [race] Whether lowering takes the write for such a reduction's, and its init may not be in the first step. */
bool init_is_misplaced(Flow *flow, Access *write, const Level *level);

/* The loop around the access and inside `level` that is on the same thread axis, or NULL. */
const Level *inner_twin(const Access *access, const Level *level);

/* Whether, where or what the access reads or writes may differ between iterations of a loop around it. */
bool depends_on_loop(Flow *flow, Access *access, const Level *level);

/* A doubt about two instances. */
Doubt meeting_doubt(const Flow *flow, const Access *first, const Access *second, Meeting meeting,
                    Term *condition);

#endif

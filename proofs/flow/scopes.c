/* [scope] */
#include "proofs/flow/threads.h"

/* The outermost loop around the access on a real axis: each run of it is a kernel. */
static const Level *kernel_of(const Access *access)
{
    for (int depth = 0; depth < access->place.depth; depth++)
        if (loop_is_real_axis(access->place.levels[depth]->kind))
            return access->place.levels[depth];
    return NULL;
}

static const Level *innermost_on_axis(const Access *access, LoopKind axis)
{
    for (int depth = access->place.depth - 1; depth >= 0; depth--)
        if (access->place.levels[depth]->kind == axis)
            return access->place.levels[depth];
    return NULL;
}

/* At the meeting, the read is by the thread that wrote, as far as the storage's scope asks. Code outside the
 * loops of an axis is run by all its threads, and a loop's first iteration by the first, whatever its start. */
static Term *same_thread(Flow *flow, Access *write, Access *read, Meeting meeting)
{
    Terms *terms = flow->terms;
    Term *same = terms->one;
    LoopKind last = write->storage->scope == SCOPE_SHARED ? LOOP_BLOCK_Z : LOOP_THREAD_Z;
    for (LoopKind axis = LOOP_BLOCK_X; axis <= last; axis++) {
        const Level *writer = innermost_on_axis(write, axis);
        const Level *reader = innermost_on_axis(read, axis);
        if (!writer || reduces_across(flow, write, writer))
            continue;
        if (reader)
            same = term_and(terms, same,
                            term_eq(terms, writer->counter, meeting.second_counters->args[reader->depth]));
        else if (writer->counter->kind != TERM_CONSTANT)
            return terms->zero;
    }
    return same;
}

/* At the meeting, nothing has to outlive a kernel that cannot. */
static Term *stays_in_scope(Flow *flow, Access *write, Access *read, Meeting meeting)
{
    Terms *terms = flow->terms;
    const Level *kernel = kernel_of(write);
    bool outlives = write->storage->scope == SCOPE_GLOBAL;
    if (kernel != kernel_of(read))
        return outlives ? terms->one : terms->zero;
    Term *same_launch = term_eq(terms, term_tuple(terms, write->place.counters->args, kernel->depth),
                                term_tuple(terms, meeting.second_counters->args, kernel->depth));
    Term *same = same_thread(flow, write, read, meeting);
    return outlives ? term_or(terms, term_not(terms, same_launch), same) : term_and(terms, same_launch, same);
}

static Doubt visibility_doubt(Flow *flow, Access *write, Access *read, int depth, Effort effort)
{
    Terms *terms = flow->terms;
    if (places_common_depth(&write->place, &read->place) < depth)
        return (Doubt){0};
    Meeting meeting = accesses_meet(flow, write, read, depth);
    Term *visible = stays_in_scope(flow, write, read, meeting);
    if (solver_proves(flow->solver, meeting.condition, visible, effort))
        return (Doubt){0};
    Doubt doubt = meeting_doubt(flow, write, read, meeting, term_not(terms, visible));
    doubt.rule = "scope";
    doubt.reason = pool_format(terms->pool, "a cell of %s may be read where its write cannot be seen",
                               write->storage->name);
    return doubt;
}

static Doubt pair_doubt(Flow *flow, Access *write, Access *read)
{
    const Storage *storage = write->storage;
    const Level *kernel = kernel_of(read);
    bool apart = kernel != kernel_of(write);
    if (apart ? storage->scope == SCOPE_GLOBAL : !kernel)
        return (Doubt){0};
    int depth =
        storage->scope == SCOPE_GLOBAL && kernel->depth > storage->home ? kernel->depth : storage->home;
    if (!visibility_doubt(flow, write, read, depth, EFFORT_QUICK).rule)
        return (Doubt){0};
    /* Only writes in the iteration that the value comes from can be read. */
    int source = flow_source(flow, read).depth;
    return visibility_doubt(flow, write, read, source > depth ? source : depth, EFFORT_FULL);
}

/* Lowering makes one variable of two nested loops on an axis, so nothing in the inner may use the outer. */
static Doubt twin_doubt(Flow *flow, const Level *outer, Access *access)
{
    Terms *terms = flow->terms;
    const Level *inner = inner_twin(access, outer);
    if (!inner || (inner->trips == outer->trips && !depends_on_loop(flow, access, outer)))
        return (Doubt){0};
    return (Doubt){.rule = "scope",
                   .model = flow->model,
                   .node = inner->loop,
                   .where = access->place.guard,
                   .place = &access->place,
                   .reason = pool_format(terms->pool, "two nested loops on %s may not act as one",
                                         loop_kind_name(outer->kind))};
}

static Doubt access_doubt(Flow *flow, Access *access)
{
    Doubt doubt = {0};
    for (int depth = 0; depth < access->place.depth && !doubt.rule; depth++)
        doubt = twin_doubt(flow, access->place.levels[depth], access);
    const AccessList *writes = &access->storage->writes;
    for (int i = 0; !access->value && i < writes->count && !doubt.rule; i++)
        doubt = pair_doubt(flow, writes->at[i], access);
    return doubt;
}

Doubt scopes_doubt(Flow *flow)
{
    Doubt doubt = {0};
    for (int i = 0; i < flow->model->accesses.count && !doubt.rule; i++)
        doubt = access_doubt(flow, flow->model->accesses.at[i]);
    return doubt;
}

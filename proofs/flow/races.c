/* [race] */
#include "proofs/flow/accumulation.h"
#include "proofs/flow/threads.h"
#include "spec/reduction.h"

/* The write and the access are those of one cross-thread reduction to its own cell. */
static bool is_accumulator_pair(Flow *flow, Access *write, Access *access, const Level *level)
{
    if (write->place.block != access->place.block || !reduces_across(flow, write, level))
        return false;
    /* Lowering knows the accumulator by its text, not by its value. */
    const Ir *ir = flow->model->function.ir;
    Reduction reduction = reduction_across_threads(flow->terms->pool, ir, write->place.block);
    return access->value || reduction_accumulator_loaded(ir, &reduction, access->node) >= 0;
}

static Doubt pair_doubt(Flow *flow, const Level *level, Access *write, Access *access, Effort effort)
{
    Terms *terms = flow->terms;
    if (is_accumulator_pair(flow, write, access, level))
        return (Doubt){0};
    Meeting meeting = accesses_meet(flow, write, access, level->depth);
    Term *same_iteration = term_eq(terms, level->counter, meeting.second_counters->args[level->depth]);
    if (solver_proves(flow->solver, meeting.condition, same_iteration, effort))
        return (Doubt){0};
    Doubt doubt = meeting_doubt(flow, write, access, meeting, term_not(terms, same_iteration));
    doubt.rule = "race";
    doubt.reason = pool_format(terms->pool, "two iterations of a %s loop may touch one cell of %s",
                               loop_kind_name(level->kind), write->storage->name);
    return doubt;
}

/* Whether each cell that the loop writes is touched by one iteration only. */
static Doubt sharing_doubt(Flow *flow, const Level *level, Group writes, Effort effort)
{
    const Storage *storage = writes.at[0]->storage;
    for (int i = 0; i < writes.count; i++)
        for (int number = level->first; number < level->end; number++) {
            Access *access = flow->model->accesses.at[number];
            if (access->storage != storage || (access->value && number < writes.at[i]->number))
                continue;
            Doubt doubt = pair_doubt(flow, level, writes.at[i], access, effort);
            if (doubt.rule)
                return doubt;
        }
    return (Doubt){0};
}

static bool reads_come_from(Flow *flow, const Level *level, const Storage *storage, int depth)
{
    for (int i = 0; i < storage->reads.count; i++)
        if (level_holds(level, storage->reads.at[i])) {
            Source source = flow_source(flow, storage->reads.at[i]);
            if (source.carried || source.depth < depth)
                return false;
        }
    return true;
}

/* Storing the value that is already there is no change, and each iteration reads only what it stored itself.
 */
static bool repeats_harmlessly(Flow *flow, const Level *level, Group writes)
{
    return writes.count == 1 && flow_stores_one_value(flow, writes.at[0], level->depth) &&
           reads_come_from(flow, level, writes.at[0]->storage, level->depth + 1);
}

/* A cooperative fetch is done by all threads together, between barriers. */
static bool is_fetched(Flow *flow, const Level *level, Group writes)
{
    for (int i = 0; i < writes.count; i++) {
        Access *write = writes.at[i];
        if (!loop_is_thread_axis(level->kind) || !inner_twin(write, level) || accumulation_of(flow, write) ||
            depends_on_loop(flow, write, level))
            return false;
    }
    return writes.at[0]->storage->scope == SCOPE_SHARED &&
           reads_come_from(flow, level, writes.at[0]->storage, 0);
}

static Doubt storage_doubt(Flow *flow, const Level *level, Group writes)
{
    /* Lowering hoists the init even if only one thread takes a step. */
    for (int i = 0; i < writes.count; i++)
        if (init_is_misplaced(flow, writes.at[i], level))
            return (Doubt){.rule = "race",
                           .reason = "a reduction across threads may not start at its init",
                           .node = writes.at[i]->node};
    if (writes.at[0]->storage->home > level->depth || is_fetched(flow, level, writes) ||
        !sharing_doubt(flow, level, writes, EFFORT_QUICK).rule || repeats_harmlessly(flow, level, writes))
        return (Doubt){0};
    return sharing_doubt(flow, level, writes, EFFORT_FULL);
}

Doubt races_doubt(Flow *flow)
{
    const Model *model = flow->model;
    for (int i = 0; i < model->levels.count; i++) {
        const Level *level = model->levels.at[i];
        for (int number = level->first;
             loop_is_concurrent(level->kind) && level->counter->kind != TERM_CONSTANT && number < level->end;
             number++) {
            Access *access = model->accesses.at[number];
            if (!access->value)
                continue;
            Group writes = writes_inside(access->storage, level);
            Doubt doubt = writes.at[0] == access ? storage_doubt(flow, level, writes) : (Doubt){0};
            if (doubt.rule)
                return doubt;
        }
    }
    return (Doubt){0};
}

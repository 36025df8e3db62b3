#include "proofs/flow/threads.h"

#include "proofs/equality/algebra.h"
#include "proofs/flow/accumulation.h"
#include "proofs/terms/replace.h"

/* The init of a block that has the form of a reduction makes one store for each accumulator, before the
 * body's. */
static Access *init_of(const Access *update)
{
    const AccessList *writes = &update->storage->writes;
    for (int i = 1; i < writes->count; i++)
        if (writes->at[i] == update && writes->at[i - 1]->place.block == update->place.block)
            return writes->at[i - 1];
    return NULL;
}

static Access *update_of(const Access *write)
{
    const AccessList *writes = &write->storage->writes;
    int last = writes->count - 1;
    while (writes->at[last]->place.block != write->place.block)
        last--;
    return writes->at[last];
}

/* The loops from the outermost that feeds a reduce iterator inwards. */
typedef struct {
    int depth;
    Term *steps;  /* the counters of those that feed one, and not the accumulator's index */
    Term *others; /* those of the rest */
} ReductionLoops;

static ReductionLoops reduction_loops(Flow *flow, const Access *update)
{
    Terms *terms = flow->terms;
    const Place *place = &update->place;
    TermList steps = {0}, others = {0};
    int depth = place->depth;
    for (int i = 0; i < place->depth; i++) {
        Term *counter = place->levels[i]->counter;
        bool feeds = placement_feeds_reduction(flow->model->placement, place->block, place->levels[i]->loop);
        if (counter->kind == TERM_CONSTANT || (i < depth && !feeds))
            continue;
        depth = i < depth ? i : depth;
        TermList *kind =
            feeds && !term_mentions(terms, update->index, TUPLE(terms, counter)) ? &steps : &others;
        PUSH(terms->pool, *kind, counter);
    }
    return (ReductionLoops){depth, term_tuple(terms, steps.at, steps.count),
                            term_tuple(terms, others.at, others.count)};
}

/* Whether two steps on one accumulator differ only in `loops.steps`. */
static bool cell_fixes_other_loops(Flow *flow, Access *update, ReductionLoops loops)
{
    if (loops.others->count == 0)
        return true;
    Meeting meeting = accesses_meet(flow, update, update, loops.depth);
    Term *second = meeting_second(flow->terms, meeting, update, loops.others);
    return solver_proves(flow->solver, meeting.condition, term_eq(flow->terms, loops.others, second),
                         EFFORT_FULL);
}

/* The threads keep their partial results to themselves, so they would miss another statement's store. */
static bool is_sole_writer(Flow *flow, Access *update, ReductionLoops loops)
{
    if (loops.depth == update->place.depth)
        return true;
    Group writes = writes_inside(update->storage, update->place.levels[loops.depth]);
    for (int i = 0; i < writes.count; i++)
        if (writes.at[i]->place.block != update->place.block &&
            !solver_proves(flow->solver, accesses_meet(flow, update, writes.at[i], loops.depth).condition,
                           flow->terms->zero, EFFORT_FULL))
            return false;
    return true;
}

/* Each thread starts from the init, so they must all find one value for it. */
static bool init_is_uniform(Flow *flow, Access *init, ReductionLoops loops)
{
    TermList loads = {0};
    term_collect(flow->terms, init->value, KIND(TERM_LOADED), &loads);
    for (int i = 0; i < loads.count; i++) {
        const Access *read = flow->model->accesses.at[loads.at[i]->k];
        if (read->place.depth > loops.depth && read->storage->writes.count > 0)
            return false;
    }
    return !term_mentions(flow->terms, flow_value(flow, init), loops.steps);
}

/* Lowering puts the init before all the steps, so that is where it must run, and nowhere else. What it
 * stores must last through them. */
static bool init_comes_first(Flow *flow, Access *init, Access *update)
{
    Terms *terms = flow->terms;
    ReductionLoops loops = reduction_loops(flow, flow_settle(flow, update));
    Term *origin = tuple_of_zeros(terms, loops.steps->count);
    Term *runs = flow_settle(flow, init)->place.guard;
    return update->storage->home <= loops.depth &&
           solver_proves(flow->solver, runs, term_eq(terms, loops.steps, origin), EFFORT_FULL) &&
           solver_proves(flow->solver, update->place.guard, term_replace(terms, runs, loops.steps, origin),
                         EFFORT_FULL) &&
           cell_fixes_other_loops(flow, update, loops) && is_sole_writer(flow, update, loops) &&
           init_is_uniform(flow, init, loops);
}

/* Each thread starts from the init, so it must bear repeating. */
static bool combines_in_any_order(Flow *flow, Access *update)
{
    Terms *terms = flow->terms;
    const Accumulation *accumulation = accumulation_of(flow, update);
    Matcher matcher = {.terms = terms, .solver = flow->solver, .effort = EFFORT_FULL};
    if (!accumulation || !combiner_is_symmetric(&matcher, accumulation->combiner))
        return false;
    Term **values = NEW(terms->pool, Term *, accumulation->writes.count);
    for (int i = 0; i < accumulation->writes.count; i++) {
        Access *init = init_of(accumulation->writes.at[i]);
        if (!init || !init_comes_first(flow, init, update))
            return false;
        values[i] = flow_value(flow, init);
    }
    Term *inits = term_tuple(terms, values, accumulation->writes.count);
    return combiner_absorbs(&matcher, accumulation->combiner, inits, inits) &&
           combiner_laws_apply(&matcher, update->place.guard, accumulation->combiner, accumulation->operands);
}

bool init_is_misplaced(Flow *flow, Access *write, const Level *level)
{
    if (!placement_reduces_across(flow->model->placement, write->place.block, level->loop))
        return false;
    Access *update = update_of(write);
    Access *init = init_of(update);
    return !init || !init_comes_first(flow, init, update);
}

bool reduces_across(Flow *flow, Access *write, const Level *level)
{
    return placement_reduces_across(flow->model->placement, write->place.block, level->loop) &&
           combines_in_any_order(flow, update_of(write));
}

const Level *inner_twin(const Access *access, const Level *level)
{
    for (int depth = level->depth + 1; loop_is_real_axis(level->kind) && depth < access->place.depth; depth++)
        if (access->place.levels[depth]->kind == level->kind)
            return access->place.levels[depth];
    return NULL;
}

bool depends_on_loop(Flow *flow, Access *access, const Level *level)
{
    Terms *terms = flow->terms;
    Term *guard = flow_settle(flow, access)->place.guard;
    guard = term_replace(terms, guard, TUPLE(terms, term_lt(terms, level->counter, level->trips)),
                         TUPLE(terms, terms->one));
    Term *used = TUPLE(terms, guard, access->index, access->value ? flow_value(flow, access) : terms->one);
    return term_mentions(terms, used, TUPLE(terms, level->counter));
}

Doubt meeting_doubt(const Flow *flow, const Access *first, const Access *second, Meeting meeting,
                    Term *condition)
{
    return (Doubt){.model = flow->model,
                   .node = second->node,
                   .where = term_and(flow->terms, meeting.condition, condition),
                   .place = &first->place,
                   .other_place = &second->place,
                   .other_counters = meeting.second_counters};
}

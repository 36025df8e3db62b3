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

/* The counters of the loops that feed the block's reduce iterators. */
static Term *reducing_counters(Flow *flow, const Place *place)
{
    Terms *terms = flow->terms;
    const Ir *ir = flow->model->function.ir;
    TermList bindings = {0}, counters = {0};
    int position = 0;
    FOR_EACH (iterator, ir, ir_get(ir, place->block).a) {
        if (ir_get(ir, iterator).k == ITERATOR_REDUCE)
            PUSH(terms->pool, bindings, place->visit->bindings->args[position]);
        position++;
    }
    Term *fed = term_tuple(terms, bindings.at, bindings.count);
    for (int i = 0; i < place->depth; i++) {
        Term *counter = place->levels[i]->counter;
        if (counter->kind == TERM_VARIABLE && term_mentions(terms, fed, TUPLE(terms, counter)))
            PUSH(terms->pool, counters, counter);
    }
    return term_tuple(terms, counters.at, counters.count);
}

/* Lowering puts the init before all the steps, so that is where it must run, and nowhere else. */
static bool init_comes_first(Flow *flow, const Access *init, const Access *update)
{
    Terms *terms = flow->terms;
    Term *counters = reducing_counters(flow, &update->place);
    Term *origin = tuple_of_zeros(terms, counters->count);
    return solver_proves(flow->solver, init->place.guard, term_eq(terms, counters, origin), EFFORT_FULL) &&
           solver_proves(flow->solver, update->place.guard,
                         term_replace(terms, init->place.guard, counters, origin), EFFORT_FULL);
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
    const Access *update = update_of(write);
    const Access *init = init_of(update);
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

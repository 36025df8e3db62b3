/* Work that a run may leave out without changing what it finds, and the cost of the rest. */
#include "interp/machine.h"
#include "interp/planner.h"

#include <math.h>

static const Affine NO_END = {0};

/* The value of the loop's variable from which `form` is never negative, whatever the loops inside do. */
static Affine end_of_negative(Slots *slots, const Level *level, Affine form)
{
    int64_t factor = 0;
    Affine rest = affine_constant(form.constant);
    for (int i = 0; i < form.count; i++) {
        Summand summand = form.summands[i];
        const SlotInfo *info = &slots->all.at[summand.slot];
        if (summand.slot == level->counter)
            factor = summand.factor;
        else if (info->depth < level->depth)
            rest = affine_add(slots, rest, summand.factor, affine_of_slot(slots, summand.slot));
        else
            rest = affine_add(slots, rest, summand.factor,
                              affine_constant(summand.factor > 0 ? info->range.low : info->range.high));
    }
    if (factor <= 0)
        return NO_END;
    return affine_apply(slots, OP_FLOOR_DIV, affine_add(slots, affine_constant(factor - 1), -1, rest),
                        affine_constant(factor));
}

static Affine earlier_end(Slots *slots, Affine left, Affine right)
{
    if (!left.valid || !right.valid)
        return left.valid ? left : right;
    return affine_apply(slots, OP_MIN, left, right);
}

static Affine end_of_condition(Slots *slots, const Level *level, Slot condition, int patience)
{
    SlotInfo info = slots->all.at[condition];
    if (info.depth < level->depth || patience == 0)
        return NO_END;
    if (info.formula.kind == FORMULA_LESS)
        return end_of_negative(slots, level, info.negative);
    if (info.formula.kind != FORMULA_MIN)
        return NO_END;
    return earlier_end(slots, end_of_condition(slots, level, info.formula.a, patience - 1),
                       end_of_condition(slots, level, info.formula.b, patience - 1));
}

static Affine end_of_steps(Slots *slots, const Level *level, const Step *steps);

/* Only steps that cannot fault by themselves may be left out. */
static Affine end_of_step(Slots *slots, const Level *level, const Step *step)
{
    enum { MAX_CONJUNCTS = 8 };
    if (step->kind == STEP_LOOP)
        return step->cannot_fault ? end_of_steps(slots, level, step->body) : NO_END;
    if (step->kind != STEP_IF || step->otherwise || step->access || step->value->kind != TERM_SLOT)
        return NO_END;
    return earlier_end(slots, end_of_condition(slots, level, step->value->place, MAX_CONJUNCTS),
                       end_of_steps(slots, level, step->body));
}

static Affine end_of_steps(Slots *slots, const Level *level, const Step *steps)
{
    Affine end = steps ? end_of_step(slots, level, steps) : NO_END;
    for (; end.valid && steps->next; steps = steps->next)
        end = affine_apply(slots, OP_MAX, end, end_of_step(slots, level, steps->next));
    return end;
}

Affine loop_live_end(Slots *slots, const Step *loop)
{
    Affine end = end_of_steps(slots, loop->level, loop->body);
    bool trims = end.valid && affine_range(slots, end).low <= slots->all.at[loop->level->counter].range.high;
    return trims ? end : NO_END;
}

static const Level *common_level(const Level *left, const Level *right)
{
    while (left != right)
        if (left->depth > right->depth)
            left = left->parent;
        else
            right = right->parent;
    return left;
}

static bool level_encloses(const Level *outer, const Level *inner)
{
    return common_level(outer, inner) == outer;
}

/* The loops of a cooperative fetch. Those from `threads` to `last_thread` are directly nested, and have
 * twins from `copy` inwards; all between `last_thread` and `copy` are serial. */
typedef struct {
    const Level *threads, *last_thread;
    Level *copy;
    Lanes lanes;
} Fetch;

static bool fetch_of(const Access *store, Fetch *fetch)
{
    Lanes twins = 0;
    for (Level *level = store->level; level; level = level->parent)
        if (level->twins) {
            twins |= level->twins;
            fetch->copy = level;
        }
    if (!twins)
        return false;
    const Level *level = fetch->copy;
    do
        level = level->parent;
    while (level && !level->concurrent);
    for (fetch->last_thread = level; level && (twins & ~store->control & level_lane(level));
         level = level->parent) {
        fetch->threads = level;
        fetch->lanes |= level_lane(level);
    }
    return fetch->lanes != 0;
}

static bool is_stored_under(const Plan *plan, int storage, const Level *level)
{
    for (int i = 0; plan->storages.at[storage].stored && i < plan->accesses.count; i++) {
        const Access *access = plan->accesses.at[i];
        if (access->is_store && access->storage == storage && level_encloses(level, access->level))
            return true;
    }
    return false;
}

/* An access in the fetch, or a load by each thread whose value a let may carry there. */
static bool may_feed_fetch(const Access *access, const Access *store, Fetch fetch)
{
    return level_encloses(fetch.copy, access->level) ||
           (!access->is_store && access->number < store->number &&
            level_encloses(fetch.threads, access->level) && level_encloses(access->level, fetch.copy));
}

/* Whether every thread would store the same values, and read them only afterwards. If so, returns the
 * innermost loop around the fetch and all those reads. */
static const Level *fetch_is_repeated(const Plan *plan, const Access *store, Fetch fetch)
{
    const Level *common = fetch.copy->parent;
    for (int i = 0; i < plan->accesses.count; i++) {
        const Access *other = plan->accesses.at[i];
        if (other == store)
            continue;
        if (may_feed_fetch(other, store, fetch) && is_stored_under(plan, other->storage, fetch.threads))
            return NULL;
        if (other->storage != store->storage)
            continue;
        if (other->is_store || i < store->number || !level_encloses(fetch.last_thread, other->level))
            return NULL;
        common = common_level(common, other->level);
    }
    return common;
}

/* [scope] A cooperative fetch counts as done by all threads together. The first thread does it for the rest,
 * and a run checks that no cell is changed by it or read before its stage. */
static void share_fetch(Plan *plan, const Access *store)
{
    Storage *storage = &plan->storages.at[store->storage];
    Fetch fetch = {0};
    if (!fetch_of(store, &fetch) || storage->scope != SCOPE_SHARED ||
        storage->home->depth >= fetch.threads->depth)
        return;
    const Level *common = fetch.copy->mentioned & fetch.lanes ? NULL : fetch_is_repeated(plan, store, fetch);
    if (!common)
        return;
    Affine stage = affine_constant(0);
    Affine period = affine_constant(1);
    for (; common != fetch.last_thread; common = common->parent) {
        Range range = plan->slots.all.at[common->counter].range;
        Affine counter = affine_of_slot(&plan->slots, common->counter);
        if (!period.valid || !counter.valid)
            return;
        stage = affine_add(&plan->slots, stage, period.constant, counter);
        period = affine_add(&plan->slots, affine_constant(0), range.high - range.low + 1, period);
    }
    if (!stage.valid)
        return;
    storage->stage = stage;
    storage->fetched = fetch.copy->fetched = fetch.lanes;
}

static bool needs_history(const Plan *plan, const Access *access)
{
    const Storage *storage = &plan->storages.at[access->storage];
    return storage->stored && (storage->home != plan->root || storage->fetched ||
                               (plan->rules != RULES_SERIAL && access->level->lanes > 0) ||
                               (plan->rules == RULES_ALL && access->level->in_kernel));
}

/* How often a level's body runs, at most. */
static double level_visits(const Level *level)
{
    double visits = 1;
    for (Lanes once = 0; level; level = level->parent) {
        once |= level->fetched;
        visits *= once & level_lane(level) ? 1 : level->trips;
    }
    return visits;
}

static bool sums_products(const Step *loop)
{
    const Step *step = loop->body;
    while (step && step->next && step->kind == STEP_IF && step->value->kind == TERM_SLOT &&
           !step->otherwise && !step->access)
        step = step->next;
    if (!step || step->next || step->kind != STEP_STORE || step->value->kind != TERM_MULTIPLY_ADD)
        return false;
    for (int i = 0; i < 3; i++)
        if (step->value->operands[i]->kind != TERM_LOAD || !step->value->operands[i]->access->strided)
            return false;
    return step->access && step->access->strided;
}

static void find_products(const Step *steps)
{
    for (; steps; steps = steps->next) {
        if (steps->kind == STEP_LOOP)
            steps->level->sums_products = steps->level->fresh.count == 0 && sums_products(steps);
        find_products(steps->body);
        find_products(steps->otherwise);
    }
}

static double steps_cost(const Step *steps)
{
    double cost = 0;
    for (; steps; steps = steps->next)
        cost += steps_cost(steps->body) + steps_cost(steps->otherwise) +
                (steps->kind == STEP_LOOP ? level_visits(steps->level) / 2 : 0);
    return cost;
}

void plan_finish(Plan *plan)
{
    for (int i = 0; i < plan->accesses.count; i++)
        if (plan->accesses.at[i]->is_store)
            share_fetch(plan, plan->accesses.at[i]);
    for (int i = 0; i < plan->accesses.count; i++)
        plan->storages.at[plan->accesses.at[i]->storage].shadowed |=
            needs_history(plan, plan->accesses.at[i]);
    plan->cost = steps_cost(plan->body);
    for (int i = 0; i < plan->accesses.count; i++) {
        const Access *access = plan->accesses.at[i];
        plan->cost += level_visits(access->level) *
                      (plan->storages.at[access->storage].shadowed || !access->direct ? 1 : 0.25);
    }
    for (int i = 0; i < plan->storages.count; i++) {
        const Storage *storage = &plan->storages.at[i];
        if (storage->home != plan->root && storage->shadowed)
            PUSH(plan->slots.pool, storage->home->fresh, i);
        plan->bytes += storage->count * (double)(sizeof(Value) + (storage->shadowed ? sizeof(History) : 0));
        plan->cost += storage->count;
    }
    find_products(plan->body);
}

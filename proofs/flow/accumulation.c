#include "proofs/flow/accumulation.h"

#include "proofs/flow/instances.h"
#include "proofs/terms/replace.h"

#include <stdlib.h>

enum { MAX_COMBINER_PARTS = 2000 };

/* The instances that write `storage->cell`, each once, within an iteration of the outer loops. */
typedef struct Steps {
    Term *binders;
    Term *values; /* of the inner counters */
    Term *domain;
} Steps;

static bool share_innermost_loop(const Access *a, const Access *b)
{
    return a->place.depth == b->place.depth && places_common_depth(&a->place, &b->place) == a->place.depth;
}

static bool happen_together(Flow *flow, Access *a, Access *b)
{
    return share_innermost_loop(a, b) && a->place.block == b->place.block &&
           a->storage->shape == b->storage->shape &&
           flow_settle(flow, a)->place.guard == flow_settle(flow, b)->place.guard && a->index == b->index;
}

/* If a read that `user` makes loads the cell that a write beside it is next to replace, that write. */
static Access *replacing_write(Flow *flow, Access *read, Access *user)
{
    const AccessList *writes = &read->storage->writes;
    for (int i = 0; share_innermost_loop(read, user) && i < writes->count; i++)
        if (writes->at[i]->number > read->number)
            return happen_together(flow, writes->at[i], user) && flow_settle(flow, read)->index == user->index
                       ? writes->at[i]
                       : NULL;
    return NULL;
}

static TermList loads_of(const Flow *flow, const Access *write)
{
    TermList loads = {0};
    term_collect(flow->terms, write->value, KIND(TERM_LOADED), &loads);
    return loads;
}

static bool uses_old_contents(Flow *flow, Access *user, const Access *of)
{
    TermList loads = loads_of(flow, user);
    for (int i = 0; i < loads.count; i++)
        if (replacing_write(flow, flow->model->accesses.at[loads.at[i]->k], user) == of)
            return true;
    return false;
}

static int position_of(const AccessList *list, const Access *access)
{
    for (int i = 0; i < list->count; i++)
        if (list->at[i] == access)
            return i;
    return -1;
}

static int by_number(const void *a, const void *b)
{
    return (*(Access *const *)a)->number - (*(Access *const *)b)->number;
}

/* The writes of a block are numbered in a row, among those of the blocks inside it. */
static AccessList writes_beside(const Flow *flow, const Access *write)
{
    const AccessList *all = &flow->model->accesses;
    int first = write->number;
    while (first > 0 && all->at[first - 1]->place.block == write->place.block &&
           share_innermost_loop(all->at[first - 1], write))
        first--;
    AccessList beside = {0};
    for (int i = first; i < all->count && all->at[i]->place.block == write->place.block &&
                        share_innermost_loop(all->at[i], write);
         i++)
        if (all->at[i]->value)
            PUSH(flow->terms->pool, beside, all->at[i]);
    return beside;
}

/* The write, with those that it is tied to by one's use of the other's old contents. */
static AccessList tied_writes(Flow *flow, Access *write)
{
    AccessList beside = writes_beside(flow, write);
    AccessList tied = {0};
    PUSH(flow->terms->pool, tied, write);
    for (int i = 0; i < tied.count; i++)
        for (int j = 0; j < beside.count; j++) {
            Access *other = beside.at[j];
            if (position_of(&tied, other) < 0 &&
                (uses_old_contents(flow, other, tied.at[i]) || uses_old_contents(flow, tied.at[i], other)))
                PUSH(flow->terms->pool, tied, other);
        }
    qsort(tied.at, (size_t)tied.count, sizeof(Access *), by_number);
    return tied;
}

static bool storages_differ(const AccessList *writes)
{
    for (int i = 0; i < writes->count; i++)
        for (int j = 0; j < i; j++)
            if (writes->at[i]->storage == writes->at[j]->storage)
                return false;
    return true;
}

/* What the write stores, with old contents as TERM_ACCUMULATOR and other loads resolved. */
static Term *step_of(Flow *flow, const AccessList *writes, Access *write)
{
    Terms *terms = flow->terms;
    TermList loads = loads_of(flow, write);
    Term **values = NEW(terms->pool, Term *, loads.count);
    for (int i = 0; i < loads.count; i++) {
        Access *read = flow->model->accesses.at[loads.at[i]->k];
        int component = position_of(writes, replacing_write(flow, read, write));
        values[i] = component < 0 ? flow_value(flow, read)
                                  : term_placeholder(terms, TERM_ACCUMULATOR, component, read->storage->type);
    }
    return term_replace(terms, write->value, term_tuple(terms, loads.at, loads.count),
                        term_tuple(terms, values, loads.count));
}

static Term *operand_for(Terms *terms, int number, const Term *value)
{
    return term_placeholder(terms, TERM_OPERAND, number, term_is_float(value) ? value->type : TYPE_VOID);
}

/* Takes the largest parts that use no accumulator out of the steps, as operands. */
typedef struct {
    Terms *terms;
    TermList operands;
    int parts;
} Abstraction;

static Term *as_operand(Abstraction *abstraction, Term *value)
{
    int number = 0;
    while (number < abstraction->operands.count && abstraction->operands.at[number] != value)
        number++;
    if (number == abstraction->operands.count)
        PUSH(abstraction->terms->pool, abstraction->operands, value);
    return operand_for(abstraction->terms, number, value);
}

static Term *abstracted(Abstraction *abstraction, Term *term)
{
    Terms *terms = abstraction->terms;
    if (!(term->flags & HAS_ACCUMULATOR)) {
        bool is_literal = term->kind == TERM_CONSTANT || term->kind == TERM_FLOAT;
        bool is_operand =
            tuple_find(term_tuple(terms, abstraction->operands.at, abstraction->operands.count), term) >= 0;
        return is_literal && !is_operand ? term : as_operand(abstraction, term);
    }
    if (abstraction->parts++ > MAX_COMBINER_PARTS)
        terms_give_up(terms, "a combiner is too large");
    Term **args = NEW(terms->pool, Term *, term->count);
    for (int i = 0; i < term->count; i++)
        args[i] = abstracted(abstraction, term->args[i]);
    return term_with_args(terms, term, args);
}

/* The operand that a step combines with its own accumulator. Numbering these first makes equal combiners one
 * term. */
static Term *own_operand(Term *step)
{
    while (step->kind == TERM_OPERATION && step->op == OP_CAST)
        step = step->args[0];
    for (int i = step->kind == TERM_CHOICE; i < step->count && (step->flags & HAS_ACCUMULATOR); i++)
        if (!(step->args[i]->flags & HAS_ACCUMULATOR))
            return step->args[i];
    return NULL;
}

static void complete(Flow *flow, Accumulation *accumulation)
{
    Terms *terms = flow->terms;
    int count = accumulation->writes.count;
    Abstraction abstraction = {.terms = terms};
    Term **steps = NEW(terms->pool, Term *, count);
    for (int i = 0; i < count; i++) {
        steps[i] = step_of(flow, &accumulation->writes, accumulation->writes.at[i]);
        if (own_operand(steps[i]))
            as_operand(&abstraction, own_operand(steps[i]));
    }
    for (int i = 0; i < count; i++)
        steps[i] = abstracted(&abstraction, steps[i]);
    accumulation->combiner = term_tuple(terms, steps, count);
    accumulation->operands = term_tuple(terms, abstraction.operands.at, abstraction.operands.count);
}

Accumulation *accumulation_of(Flow *flow, Access *write)
{
    AccessFacts *facts = facts_of(flow, write);
    if (facts->accumulation_sought || !(write->value->flags & HAS_LOADED))
        return facts->accumulation;
    AccessList writes = tied_writes(flow, write);
    Accumulation *accumulation = NULL;
    if ((writes.count > 1 || uses_old_contents(flow, write, write)) && storages_differ(&writes)) {
        accumulation = NEW(flow->terms->pool, Accumulation, 1);
        accumulation->writes = writes;
        complete(flow, accumulation);
    }
    for (int i = 0; i < writes.count; i++) {
        facts_of(flow, writes.at[i])->accumulation_sought = true;
        facts_of(flow, writes.at[i])->accumulation = accumulation;
    }
    return accumulation;
}

Accumulation *accumulation_of_overwrites(Flow *flow, Access *write)
{
    Terms *terms = flow->terms;
    Accumulation *accumulation = NEW(terms->pool, Accumulation, 1);
    PUSH(terms->pool, accumulation->writes, write);
    accumulation->operands = TUPLE(terms, flow_value(flow, write));
    accumulation->combiner = TUPLE(terms, operand_for(terms, 0, accumulation->operands->args[0]));
    return accumulation;
}

/* Whether the free variables of the inverse number the instances that write a cell, one to one. */
static bool numbers_instances(Flow *flow, const Access *write, int depth, const Inverse *inverse,
                              Term *domain)
{
    Terms *terms = flow->terms;
    Term *cell = write->storage->cell;
    Term *counters = inner_counters(terms, write, depth);
    Term *numbers = term_replace(terms, inverse->free_values, cell, write->index);
    Term *found = term_replace(terms, inverse->values, tuple_join(terms, cell, inverse->free),
                               tuple_join(terms, write->index, numbers));
    Term *onto =
        term_and(terms, variables_admit(terms, inverse->free, numbers), term_eq(terms, found, counters));
    Term *once = term_eq(terms, term_replace(terms, numbers, counters, inverse->values), inverse->free);
    Term *happens = term_and(terms, write->place.guard, variables_admit(terms, cell, write->index));
    return solver_proves(flow->solver, happens, onto, EFFORT_FULL) &&
           solver_proves(flow->solver, domain, once, EFFORT_FULL);
}

static Term *variables_among(Terms *terms, const Term *tuple)
{
    TermList variables = {0};
    term_collect(terms, (Term *)tuple, KIND(TERM_VARIABLE), &variables);
    return term_tuple(terms, variables.at, variables.count);
}

static const Steps *steps_of(Flow *flow, Access *write, int depth)
{
    Terms *terms = flow->terms;
    Steps **known = &facts_of(flow, flow_settle(flow, write))->depths[depth].steps;
    if (*known)
        return *known;
    Term *cell = write->storage->cell;
    Term *counters = inner_counters(terms, write, depth);
    Inverse inverse =
        equations_invert(terms, (Equations){counters, write->index, cell, write->place.guard, LEFTOVER_FREE});
    Steps steps = {inverse.free, inverse.values, instance_touches(terms, write, depth, inverse.values, cell)};
    if (!numbers_instances(flow, write, depth, &inverse, steps.domain)) {
        steps.values = variables_clone(terms, counters);
        steps.binders = variables_among(terms, steps.values);
        steps.domain = instance_touches(terms, write, depth, steps.values, cell);
    }
    *known = pool_copy(terms->pool, &steps, 1, sizeof steps);
    return *known;
}

/* An operand may read a partial result of the same write. That is a fold too, and must not capture the binders
 * of the one around it. */
static const Steps *steps_around(Terms *terms, const Steps *steps, Term *operands)
{
    if (!term_mentions(terms, operands, steps->binders))
        return steps;
    Term *binders = variables_clone(terms, steps->binders);
    const Term *renamed =
        term_replace(terms, TUPLE(terms, steps->values, steps->domain), steps->binders, binders);
    return pool_copy(terms->pool, &(Steps){binders, renamed->args[0], renamed->args[1]}, 1, sizeof(Steps));
}

/* The fold for `storage->cell`, without its starts, and with the whole domain. */
static Fold fold_over(Terms *terms, const Accumulation *accumulation, const Steps *steps, int depth)
{
    const Access *leader = accumulation->writes.at[0];
    Fold fold = {.combiner = accumulation->combiner,
                 .binders = steps->binders,
                 .domain = steps->domain,
                 .operands = term_replace(terms, accumulation->operands, inner_counters(terms, leader, depth),
                                          steps->values)};
    TermList order = {0};
    for (int i = 0; i < steps->values->count; i++)
        if (term_mentions(terms, steps->values->args[i], steps->binders)) {
            PUSH(terms->pool, order, steps->values->args[i]);
            fold.across_threads |= loop_is_concurrent(leader->place.levels[depth + i]->kind);
        }
    fold.order = term_tuple(terms, order.at, order.count);
    return fold;
}

bool accumulates_across_threads(Flow *flow, Access *write)
{
    const Accumulation *accumulation = accumulation_of(flow, write);
    int depth = write->storage->home;
    return accumulation &&
           fold_over(flow->terms, accumulation, steps_of(flow, accumulation->writes.at[0], depth), depth)
               .across_threads;
}

Term *accumulation_result(Flow *flow, const Accumulation *accumulation, const Access *write, Reach reach,
                          Term *context, Term *cell, Term *starts)
{
    Terms *terms = flow->terms;
    Access *leader = accumulation->writes.at[0];
    const Steps *steps = steps_around(terms, steps_of(flow, leader, reach.depth), accumulation->operands);
    Fold fold = fold_over(terms, accumulation, steps, reach.depth);
    if (reach.horizon)
        fold.domain = term_and(terms, fold.domain, term_lt(terms, steps->values->args[0], reach.horizon));
    const Term *here = term_replace(terms, TUPLE(terms, fold.domain, fold.operands, fold.order),
                                    leader->storage->cell, cell);
    fold.operands = here->args[1];
    fold.order = here->args[2];
    fold.starts = starts;
    fold.component = position_of(&accumulation->writes, write);
    fold.type = write->storage->type;

    /* What does not depend on the binders says whether the cell is written at all. */
    Term *written = terms->one;
    fold.domain = terms->one;
    for (int i = 0; i < conjunct_count(here->args[0]); i++) {
        Term *part = conjunct(here->args[0], i);
        Term **side = term_mentions(terms, part, fold.binders) ? &fold.domain : &written;
        if (!solver_proves(flow->solver, context, part, EFFORT_QUICK))
            *side = term_and(terms, *side, part);
    }
    /* One step of a reduction that selects could not be told from any other choice. */
    bool selects = fold.combiner->count > 1 ||
                   (fold.combiner->args[0]->kind == TERM_CHOICE && fold.operands->count == 1);
    Term *result = fold.binders->count > 0 || selects
                       ? term_fold(terms, fold)
                       : combiner_apply(terms, fold.combiner, starts, fold.operands)->args[fold.component];
    return term_choice(terms, written, result, starts->args[fold.component]);
}

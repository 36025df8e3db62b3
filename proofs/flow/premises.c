#include "proofs/flow/premises.h"

#include "proofs/terms/describe.h"
#include "proofs/terms/replace.h"

#include <string.h>

void premises_state(Premises *premises, const char *text)
{
    texts_add_once(premises->terms->pool, &premises->stated, text);
}

static Term *open_size(Premises *premises, Function function, Signature signature, Id size)
{
    Terms *terms = premises->terms;
    Dtype type = (Dtype)ir_get(function.ir, size).type;
    premises->has_open_sizes = true;
    premises_state(premises, "no parameter is empty");
    premises_state(premises, pool_format(terms->pool, "BEFORE's sizes and element counts are under 2^%d",
                                         size_bits(type)));
    Interval range = {size_is_a_dimension(function.ir, signature, size), ((Wide)1 << size_bits(type)) - 1};
    return term_size(terms, ir_text(function.ir, size), type, interval_meet(range, interval_of_type(type)));
}

Premises *premises_new(Terms *terms, Solver *solver, Function function, const FixedScalar *fixed)
{
    Premises *premises = NEW(terms->pool, Premises, 1);
    *premises = (Premises){.terms = terms, .solver = solver, .on_scalars = terms->one};
    Signature signature = signature_of(terms->pool, function);
    Term **scalars = NEW(terms->pool, Term *, signature.scalars.count);
    for (int i = 0; i < signature.scalars.count; i++) {
        Id scalar = signature.scalars.at[i];
        Dtype type = (Dtype)ir_get(function.ir, scalar).type;
        if (fixed && fixed[i].fixed && !dtype_is_float(type))
            scalars[i] =
                term_constant(terms, type == TYPE_UINT64 ? (Wide)(uint64_t)fixed[i].value : fixed[i].value);
        else if (i < signature.size_count)
            scalars[i] = open_size(premises, function, signature, scalar);
        else
            scalars[i] = term_size(terms, ir_text(function.ir, scalar), type, interval_of_type(type));
    }
    premises->scalars = term_tuple(terms, scalars, signature.scalars.count);
    return premises;
}

void premises_assume(Premises *premises, Term *fact)
{
    premises->on_scalars = term_and(premises->terms, premises->on_scalars, fact);
    solver_assume(premises->solver, fact);
}

static void assume_cells(Premises *premises, CellFact fact)
{
    PUSH(premises->terms->pool, premises->on_cells, fact);
    solver_assume_cells(premises->solver, fact);
}

static Term *cell_count(Terms *terms, const Term *shape)
{
    Term *count = terms->one;
    for (int i = 0; i < shape->count; i++)
        count = term_mul(terms, count, shape->args[i]);
    return count;
}

/* The bound on an element count is that of the widest size in it. */
static Wide count_bound(Terms *terms, Term *count)
{
    TermList sizes = {0};
    term_collect(terms, count, KIND(TERM_VARIABLE), &sizes);
    Wide largest = ((Wide)1 << size_bits(TYPE_INT32)) - 1;
    for (int i = 0; i < sizes.count; i++)
        largest = wide_max(largest, sizes.at[i]->range.hi);
    return largest;
}

void premises_bound_buffers(Premises *premises, const Model *model)
{
    Terms *terms = premises->terms;
    for (int i = 0; premises->has_open_sizes && i < model->storages.count; i++) {
        const Storage *storage = model->storages.at[i];
        if (!term_is_over_sizes(storage->shape) || !(storage->shape->flags & HAS_SIZE))
            continue;
        for (int j = 0; storage->parameter >= 0 && j < storage->shape->count; j++)
            if (storage->shape->args[j]->kind != TERM_CONSTANT)
                premises_assume(premises, term_lt(terms, terms->zero, storage->shape->args[j]));
        Term *count = cell_count(terms, storage->shape);
        premises_assume(premises, term_le(terms, count, term_constant(terms, count_bound(terms, count))));
    }
}

static Term *scalar_expression(const Premises *premises, const Model *model, Id expression)
{
    Term *term = expression == NIL ? NULL
                                   : model_scalar_expression(premises->terms, premises->solver,
                                                             model->function, premises->scalars, expression);
    return term && term_is_over_sizes(term) ? term : NULL;
}

/* An assumption about floats is left unused, which can only cost a proof. */
void premises_add_user(Premises *premises, const Model *model, const Assumption *assumption)
{
    if (assumption->kind == ASSUME_RELATION) {
        Term *relation = scalar_expression(premises, model, assumption->relation);
        if (relation)
            premises_assume(premises, relation);
        return;
    }
    const Storage *storage = model->storages.at[assumption->buffer];
    CellFact fact = {.buffer = storage->parameter,
                     .shape = storage->shape,
                     .distinct = assumption->kind == ASSUME_DISTINCT,
                     .sorted = assumption->kind == ASSUME_SORTED};
    if (assumption->kind == ASSUME_RANGE) {
        fact.lowest = scalar_expression(premises, model, assumption->lowest);
        fact.highest = scalar_expression(premises, model, assumption->highest);
    }
    if (dtype_is_integer(storage->type))
        assume_cells(premises, fact);
}

bool premises_adopt_index_range(Premises *premises, const Model *model, Term *condition)
{
    Terms *terms = premises->terms;
    Term *sum = condition->kind == TERM_NONNEGATIVE ? condition->args[0] : terms->zero;
    for (int i = 0; i < addend_count(sum); i++) {
        Term *input = addend_atom(sum, i);
        Wide sign = addend_coefficient(sum, i);
        Term *bound = term_sub(terms, input, term_scale(terms, sum, sign));
        if (input->kind != TERM_INPUT || wide_abs(sign) != 1 || !term_is_over_sizes(bound))
            continue;
        const Storage *storage = model->storages.at[input->k];
        assume_cells(premises, (CellFact){.buffer = storage->parameter,
                                          .shape = storage->shape,
                                          .lowest = sign > 0 ? bound : NULL,
                                          .highest = sign < 0 ? bound : NULL});
        premises_state(premises,
                       pool_format(terms->pool, "%s %s %s", storage->name, sign > 0 ? ">=" : "<",
                                   term_describe(terms->pool, term_offset(terms, bound, sign < 0))));
        return true;
    }
    return false;
}

/* Whether the condition holds with every open scalar at this value. */
static bool holds_at(const Premises *premises, Term *condition, Wide value)
{
    Terms *terms = premises->terms;
    const Term *scalars = premises->scalars;
    Term **values = NEW(terms->pool, Term *, scalars->count);
    for (int i = 0; i < scalars->count; i++)
        values[i] = term_is_float(scalars->args[i])
                        ? scalars->args[i]
                        : term_constant(terms, wide_min(value, scalars->args[i]->range.hi));
    return term_replace(terms, condition, scalars, term_tuple(terms, values, scalars->count)) == terms->one;
}

/* The bound is an estimate that ignores the guard. One that shuts out small sizes at which nothing goes wrong
 * would hide faults there. */
static bool is_needlessly_tight(const Premises *premises, Term *bound, Term *guard, Term *condition)
{
    Terms *terms = premises->terms;
    Wide shut_out = 1;
    while (shut_out <= LARGE_SIZE && holds_at(premises, bound, shut_out))
        shut_out *= 2;
    if (shut_out > LARGE_SIZE)
        return false;
    for (int i = 0; i < premises->scalars->count; i++) {
        Term *scalar = premises->scalars->args[i];
        if (scalar->kind == TERM_VARIABLE && !term_is_float(scalar))
            guard =
                term_and(terms, guard, term_within(terms, scalar, (Interval){-2 * shut_out, 2 * shut_out}));
    }
    return solver_proves(premises->solver, guard, condition, EFFORT_FULL);
}

bool premises_adopt_size_bound(Premises *premises, Term *guard, Term *condition, int size_to_keep)
{
    Terms *terms = premises->terms;
    Term *shortfall = condition->kind == TERM_NONNEGATIVE
                          ? term_ceiling(terms, term_scale(terms, condition->args[0], -1))
                          : NULL;
    Term *bound = shortfall ? term_le(terms, shortfall, terms->zero) : terms->zero;
    if (bound->kind == TERM_CONSTANT || !holds_at(premises, bound, size_to_keep) ||
        is_needlessly_tight(premises, bound, guard, condition))
        return false;
    premises_assume(premises, bound);
    premises_state(premises, term_describe(terms->pool, bound));
    return true;
}

/* Cells can be chosen one by one from what every range allows, given enough values for distinct ones. */
static Term *cells_can_be_chosen(const Premises *premises, const Model *model, int buffer)
{
    Terms *terms = premises->terms;
    const Storage *storage = model->storages.at[buffer];
    Term *lowest = term_constant(terms, interval_of_type(storage->type).lo);
    Term *highest = term_constant(terms, interval_of_type(storage->type).hi);
    Term *needed = terms->one;
    for (int i = 0; i < premises->on_cells.count; i++) {
        const CellFact *fact = &premises->on_cells.at[i];
        if (fact->buffer != buffer)
            continue;
        lowest = fact->lowest ? term_max(terms, lowest, fact->lowest) : lowest;
        highest = fact->highest ? term_min(terms, highest, fact->highest) : highest;
        needed = fact->distinct ? cell_count(terms, storage->shape) : needed;
    }
    return term_le(terms, needed, term_offset(terms, term_sub(terms, highest, lowest), 1));
}

bool premises_are_satisfiable(const Premises *premises, const Model *model)
{
    Terms *terms = premises->terms;
    if (premises->assertions.count > 0 && premises_assertions_clash(premises))
        return false;
    Term *all = premises->on_scalars;
    for (int i = 0; i < premises->on_cells.count; i++)
        all = term_and(terms, all, cells_can_be_chosen(premises, model, premises->on_cells.at[i].buffer));
    const Term *scalars = premises->scalars;
    if (holds_at(premises, all, 1))
        return true;
    return solver_find(premises->solver, all, scalars, NEW(terms->pool, int64_t, scalars->count)) ==
           ANSWER_POSSIBLE;
}

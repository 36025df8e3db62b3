#include "proofs/flow/accumulation.h"
#include "proofs/flow/instances.h"
#include "proofs/terms/names.h"
#include "proofs/terms/replace.h"

enum { MAX_NESTED_LOOKUPS = 1200 };

/* The search for the contents of one cell, back through the text from a place. */
typedef struct {
    Flow *flow;
    Storage *storage;
    Level *const *levels;
    Term *cell;
    const Access *read; /* NULL unless it is for one */
    Source *source;
    const Level *cut; /* of the writes in this loop, only those of earlier iterations count; may be NULL */
} Lookup;

Flow *flow_new(Solver *solver, Model *model, Gaps *gaps)
{
    Pool *pool = model->terms->pool;
    Flow *flow = NEW(pool, Flow, 1);
    *flow = (Flow){.terms = model->terms,
                   .solver = solver,
                   .model = model,
                   .gaps = gaps,
                   .facts = NEW(pool, AccessFacts, model->accesses.count)};
    for (int i = 0; i < model->accesses.count; i++)
        flow->facts[i].depths = NEW(pool, DepthFacts, model->accesses.at[i]->place.depth + 1);
    return flow;
}

Term *flow_gap(Flow *flow, const Storage *storage, const Access *read, const char *rule, const char *reason)
{
    PUSH(flow->terms->pool, *flow->gaps,
         (Gap){rule, pool_format(flow->terms->pool, "%s %s", storage->name, reason), flow->model, read});
    return term_placeholder(flow->terms, TERM_UNKNOWN, flow->gaps->count, storage->type);
}

static Term *lost(const Lookup *lookup, const char *reason)
{
    *lookup->source = (Source){0, true};
    return flow_gap(lookup->flow, lookup->storage, lookup->read, "dominance", reason);
}

Term *flow_resolve(Flow *flow, Term *term)
{
    Terms *terms = flow->terms;
    if (!(term->flags & HAS_LOADED))
        return term;
    TermList loads = {0};
    term_collect(terms, term, KIND(TERM_LOADED), &loads);
    Term **values = NEW(terms->pool, Term *, loads.count);
    for (int i = 0; i < loads.count; i++)
        values[i] = flow_value(flow, flow->model->accesses.at[loads.at[i]->k]);
    return term_replace(terms, term, term_tuple(terms, loads.at, loads.count),
                        term_tuple(terms, values, loads.count));
}

Access *flow_settle(Flow *flow, Access *access)
{
    if (facts_of(flow, access)->settled)
        return access;
    const Term *settled = flow_resolve(flow, TUPLE(flow->terms, access->place.guard, access->index));
    /* One unknown term stands for a different value at each instance, so the solver must not see it. */
    if (settled->flags & HAS_UNKNOWN)
        terms_give_up(flow->terms, pool_format(flow->terms->pool,
                                               "the accesses to %s depend on values that could not be traced",
                                               access->storage->name));
    access->place.guard = settled->args[0];
    access->index = settled->args[1];
    facts_of(flow, access)->settled = true;
    return access;
}

/* The guess is any term over the outer counters and the cell; what counts is that every instance agrees with
 * it. */
static Term *guess_equation(Flow *flow, Access *write, Term *value, int depth, Effort effort)
{
    Terms *terms = flow->terms;
    Term *guess = inverse_carry(terms, &write_image(flow, write, depth)->witness, value);
    Matcher matcher = {
        .terms = terms, .solver = flow->solver, .effort = effort, .right_may_be_unknown = true};
    Term *in_bounds = variables_admit(terms, write->storage->cell, write->index);
    Term *claimed = term_replace(terms, guess, write->storage->cell, write->index);
    Match match = values_match(&matcher, term_and(terms, write->place.guard, in_bounds), value, claimed);
    flow->regrouped |= match == MATCH_EXACT;
    if (match == MATCH_NONE)
        return NULL;
    const Storage *storage = write->storage;
    bool earns_name = guess->depth > NAMING_DEPTH && term_is_float(guess) &&
                      !(guess->flags & (HAS_UNKNOWN | HAS_LOADED | HAS_ACCUMULATOR)) &&
                      term_is_over_sizes(storage->shape) &&
                      !term_mentions(terms, guess, write->place.counters);
    return earns_name ? term_named(terms, storage->shape, storage->cell, guess) : guess;
}

/* An equation that holds across all the loops is the simplest, and serves at every depth. But it may take its
 * value from an instance that had only garbage to store. */
static Term *equation_of(Flow *flow, Access *write, Term *value, int depth)
{
    AccessFacts *facts = facts_of(flow, write);
    for (int i = 0; i < facts->equations.count; i++) {
        Equation known = facts->equations.at[i];
        if (known.value == value &&
            (known.depth == depth || (known.depth == 0 && known.of_cell && !(value->flags & HAS_UNKNOWN))))
            return known.of_cell;
    }
    Equation equation = {value, 0, NULL};
    if (depth > 0 && !(value->flags & HAS_UNKNOWN))
        equation.of_cell = guess_equation(flow, write, value, 0, EFFORT_QUICK);
    if (!equation.of_cell)
        equation = (Equation){value, depth, guess_equation(flow, write, value, depth, EFFORT_FULL)};
    PUSH(flow->terms->pool, facts->equations, equation);
    return equation.of_cell;
}

static Term *at_cell(const Lookup *lookup, Term *term)
{
    return term_replace(lookup->flow->terms, term, lookup->storage->cell, lookup->cell);
}

/* The iteration before which the write's instances count, or NULL if all do. */
static Term *horizon(const Lookup *lookup, const Access *write)
{
    return lookup->cut && level_holds(lookup->cut, write) ? lookup->cut->counter : NULL;
}

static Term *contents(const Lookup *lookup, int depth, int before, Term *context);

/* Region cover. The contents after `write` has stored `value`, over those before access `before`; NULL unless
 * its instances all store one value in a cell, or the last is found. */
static Term *overwritten(const Lookup *lookup, int depth, int before, Term *context, Access *write,
                         Term *value)
{
    Flow *flow = lookup->flow;
    Terms *terms = flow->terms;
    Term *equation = equation_of(flow, write, value, depth);
    bool is_cut = horizon(lookup, write) != NULL;
    const Image *last = equation || is_cut ? NULL : write_last_image(flow, write, depth);
    if (!equation && !last)
        return NULL;
    if (last)
        equation = term_replace(terms, value, inner_counters(terms, write, depth), last->witness.values);
    const Image *image = last ? last : write_image(flow, write, depth);
    Term *earlier =
        is_cut ? term_lt(terms, image->witness.values->args[0], horizon(lookup, write)) : terms->one;
    Term *covers = at_cell(lookup, term_and(terms, image->covers, earlier));
    Term *open = terms->one;
    for (int i = 0; i < conjunct_count(covers); i++)
        if (!solver_proves(flow->solver, context, conjunct(covers, i), EFFORT_QUICK))
            open = term_and(terms, open, conjunct(covers, i));
    /* Where an earlier write may fill the rest, it is likely to, and asking Z3 would be wasted. */
    bool is_first = lookup->storage->writes.at[0]->number >= before;
    if (open == terms->one || (is_first && solver_proves(flow->solver, context, open, EFFORT_FULL)))
        return at_cell(lookup, equation);
    Term *rest = contents(lookup, depth, before, term_and(terms, context, term_not(terms, open)));
    if (rest->kind != TERM_UNKNOWN && !last &&
        !(image_is_exact(flow, write, depth) && (!is_cut || image_is_earliest(flow, write, depth))))
        return NULL;
    return term_choice(terms, open, at_cell(lookup, equation), rest);
}

static Group group_at(Access *write, int depth)
{
    return write->place.depth > depth ? writes_inside(write->storage, write->place.levels[depth])
                                      : (Group){0};
}

static bool has_its_turn(Flow *flow, Access *write, int depth)
{
    Group group = group_at(write, depth);
    return group.count <= 1 || group_is_in_sequence(flow, group, depth);
}

/* [lifetime] How many loops must stay fixed for the write's accumulators all to keep their contents. */
static int lasting_depth(Flow *flow, Access *write)
{
    const Accumulation *accumulation = accumulation_of(flow, write);
    int depth = 0;
    for (int i = 0; accumulation && i < accumulation->writes.count; i++)
        depth = (int)wide_max(depth, accumulation->writes.at[i]->storage->home);
    while (depth > 0 && write->place.counters->args[depth - 1]->kind == TERM_CONSTANT)
        depth--;
    return depth;
}

static Term *accumulated(const Lookup *lookup, int depth, Term *context, const Access *write,
                         const Accumulation *accumulation)
{
    Flow *flow = lookup->flow;
    Term **starts = NEW(flow->terms->pool, Term *, accumulation->writes.count);
    for (int i = 0; i < accumulation->writes.count; i++) {
        Access *member = accumulation->writes.at[i];
        if (!has_its_turn(flow, member, depth))
            return lost(lookup, "is reduced together with a buffer whose writes interleave");
        Lookup start = *lookup;
        start.storage = member->storage;
        if (lasting_depth(flow, member) > depth)
            return lost(lookup, "is reduced together with a buffer that does not live as long");
        starts[i] = contents(&start, depth, member->number, context);
    }
    return accumulation_result(flow, accumulation, write, (Reach){depth, horizon(lookup, write)}, context,
                               lookup->cell, term_tuple(flow->terms, starts, accumulation->writes.count));
}

/* Writes that interleave, because an outer loop computes the same cells again: each time from the first write
 * on, and so to the same value. */
static Term *recomputed(const Lookup *lookup, int depth, Term *context, Group group)
{
    Flow *flow = lookup->flow;
    Access *first = flow_settle(flow, group.at[0]);
    Access *last = group.at[group.count - 1];
    int common = places_common_depth(&first->place, &last->place);
    int inner = depth + 1;
    while (inner < common && (inner < lasting_depth(flow, last) || !group_is_in_sequence(flow, group, inner)))
        inner++;
    for (int i = 1; i < group.count; i++)
        if (!image_covers(flow, first, inner, group.at[i]))
            return NULL;
    Source unused = {0};
    Lookup own = {flow, lookup->storage, first->place.levels, first->index, lookup->read, &unused, NULL};
    Term *in_bounds = variables_admit(flow->terms, lookup->storage->cell, first->index);
    Term *value =
        contents(&own, inner, last->number + 1, term_and(flow->terms, first->place.guard, in_bounds));
    return overwritten(lookup, depth, first->number, context, first, value);
}

/* What an earlier iteration of the loop at `depth` left, where its only write is known to have come by. */
static Term *carried(const Lookup *lookup, int depth, Term *context, Group group)
{
    Flow *flow = lookup->flow;
    Terms *terms = flow->terms;
    Access *write = group.at[0];
    Term *equation = group.count == 1 && !accumulation_of(flow, write)
                         ? equation_of(flow, write, flow_value(flow, write), depth)
                         : NULL;
    Term *unknown = lost(lookup, "may hold what an earlier iteration left");
    if (!equation)
        return unknown;
    const Image *image = write_image(flow, write, depth);
    Term *counter = lookup->levels[depth]->counter;
    Term *by_witness =
        term_and(terms, image->covers, term_lt(terms, image->witness.values->args[0], counter));
    Term *by_previous = term_replace(terms, write_image(flow, write, depth + 1)->covers,
                                     TUPLE(terms, counter), TUPLE(terms, term_offset(terms, counter, -1)));
    Term *covers =
        at_cell(lookup, term_or(terms, by_witness,
                                term_and(terms, term_lt(terms, terms->zero, counter), by_previous)));
    return term_choice(terms,
                       solver_proves(flow->solver, context, covers, EFFORT_QUICK) ? terms->one : covers,
                       at_cell(lookup, equation), unknown);
}

/* What the earlier iterations of the loop at `depth` have accumulated so far, or NULL. */
static Term *partial_result(const Lookup *lookup, int depth, Term *context, Group group)
{
    Flow *flow = lookup->flow;
    Access *last = group.at[group.count - 1];
    if (!accumulation_of(flow, last) || !has_its_turn(flow, last, depth))
        return NULL;
    for (int i = 0; i < group.count; i++)
        if (lasting_depth(flow, group.at[i]) > depth)
            return NULL;
    flow->read_partial_result = true;
    Lookup part = *lookup;
    part.cut = lookup->levels[depth];
    *lookup->source = (Source){0, true};
    return contents(&part, depth, part.cut->end, context);
}

/* The contents as an iteration of the loop at `depth` starts. */
static Term *at_iteration_start(const Lookup *lookup, int depth, Term *context)
{
    const Level *level = lookup->levels[depth];
    Group group = writes_inside(lookup->storage, level);
    for (int i = 0; level->counter->kind != TERM_CONSTANT && i < group.count; i++)
        if (!cell_is_new_to_iteration(lookup->flow, group.at[i], depth, context, lookup->cell)) {
            Term *partial = partial_result(lookup, depth, context, group);
            return partial ? partial : carried(lookup, depth, context, group);
        }
    return contents(lookup, depth, level->first, context);
}

static Term *first_contents(const Lookup *lookup)
{
    const Storage *storage = lookup->storage;
    if (storage->parameter >= 0)
        return term_input(lookup->flow->terms, storage->parameter, storage->type, lookup->cell);
    return flow_gap(lookup->flow, storage, lookup->read, "region_cover", "may be read before it is written");
}

static Access *last_write(const Storage *storage, int from, int before)
{
    for (int i = storage->writes.count - 1; i >= 0 && storage->writes.at[i]->number >= from; i--)
        if (storage->writes.at[i]->number < before)
            return storage->writes.at[i];
    return NULL;
}

static Term *after_write(const Lookup *lookup, int depth, int before, Term *context, Access *write)
{
    Flow *flow = lookup->flow;
    if (!has_its_turn(flow, write, depth) || lasting_depth(flow, write) > depth) {
        Group group = group_at(write, depth);
        Term *value = group.count > 0 && group.at[group.count - 1]->number < before
                          ? recomputed(lookup, depth, context, group)
                          : NULL;
        return value ? value : lost(lookup, "has writes that interleave");
    }
    const Accumulation *accumulation = accumulation_of(flow, write);
    Term *value = accumulation
                      ? NULL
                      : overwritten(lookup, depth, write->number, context, write, flow_value(flow, write));
    return value ? value
                 : accumulated(lookup, depth, context, write,
                               accumulation ? accumulation : accumulation_of_overwrites(flow, write));
}

/* The cell, in the current iteration of the first `depth` loops, once the writes numbered below `before` are
 * done with it and no other has started on it. */
static Term *contents(const Lookup *lookup, int depth, int before, Term *context)
{
    Flow *flow = lookup->flow;
    if (flow->nesting++ > MAX_NESTED_LOOKUPS)
        terms_give_up(flow->terms, "a value passes through too many writes");
    if (depth < lookup->source->depth)
        lookup->source->depth = depth;
    Access *write = last_write(lookup->storage, depth > 0 ? lookup->levels[depth - 1]->first : 0, before);
    Term *value = write                           ? after_write(lookup, depth, before, context, write)
                  : depth > lookup->storage->home ? at_iteration_start(lookup, depth - 1, context)
                                                  : first_contents(lookup);
    flow->nesting--;
    return value;
}

static Term *loaded(Flow *flow, Access *read)
{
    Source *source = &facts_of(flow, flow_settle(flow, read))->source;
    *source = (Source){read->place.depth, false};
    Lookup lookup = {flow, read->storage, read->place.levels, read->index, read, source, NULL};
    if (read->storage->writes.count == 0)
        return first_contents(&lookup);
    Term *in_bounds = variables_admit(flow->terms, read->storage->cell, read->index);
    return contents(&lookup, read->place.depth, read->number,
                    term_and(flow->terms, read->place.guard, in_bounds));
}

Term *flow_value(Flow *flow, Access *access)
{
    AccessFacts *facts = facts_of(flow, access);
    if (facts->value)
        return facts->value;
    if (access->value)
        return facts->value = flow_resolve(flow, access->value);
    if (facts->resolving)
        return flow_gap(flow, access->storage, access, "dominance",
                        "is computed from its own earlier values");
    facts->resolving = true;
    return facts->value = loaded(flow, access);
}

void flow_prepare(Flow *flow)
{
    const AccessList *accesses = &flow->model->accesses;
    for (int i = 0; accesses->count > MAX_NESTED_LOOKUPS / 8 && i < accesses->count; i++)
        if (accesses->at[i]->value && !accumulation_of(flow, accesses->at[i]))
            flow_value(flow, accesses->at[i]);
}

Term *flow_result(Flow *flow, Storage *storage)
{
    Source unused = {0};
    return contents(&(Lookup){flow, storage, NULL, storage->cell, NULL, &unused, NULL}, 0,
                    flow->model->accesses.count, flow->terms->one);
}

Source flow_source(Flow *flow, Access *read)
{
    flow_value(flow, read);
    return facts_of(flow, read)->source;
}

bool flow_stores_one_value(Flow *flow, Access *write, int depth)
{
    const Term *equation =
        accumulation_of(flow, write) ? NULL : equation_of(flow, write, flow_value(flow, write), depth);
    return equation && is_definite(equation);
}

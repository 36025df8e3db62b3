#include "proofs/flow/instances.h"

#include "proofs/terms/replace.h"

static DepthFacts *depth_facts(const Flow *flow, const Access *access, int depth)
{
    return &facts_of(flow, access)->depths[depth];
}

static Memo memo_of(bool holds)
{
    return holds ? HOLDS : FAILS;
}

Term *inner_counters(Terms *terms, const Access *access, int depth)
{
    return term_tuple(terms, access->place.counters->args + depth, access->place.depth - depth);
}

Term *instance_touches(Terms *terms, const Access *access, int depth, const Term *values, Term *cell)
{
    const Term *counters = inner_counters(terms, access, depth);
    const Term *at = term_replace(terms, TUPLE(terms, access->place.guard, access->index), counters, values);
    return term_and(terms, variables_admit(terms, counters, values),
                    term_and(terms, at->args[0], term_eq(terms, at->args[1], cell)));
}

static Image *image_new(Terms *terms, const Access *write, int depth, Leftover leftover)
{
    Term *cell = write->storage->cell;
    Image *image = NEW(terms->pool, Image, 1);
    image->witness = equations_invert(terms, (Equations){inner_counters(terms, write, depth), write->index,
                                                         cell, write->place.guard, leftover});
    image->covers = instance_touches(terms, write, depth, image->witness.values, cell);
    return image;
}

Image *write_image(Flow *flow, Access *write, int depth)
{
    DepthFacts *facts = depth_facts(flow, flow_settle(flow, write), depth);
    if (!facts->image)
        facts->image = image_new(flow->terms, write, depth, LEFTOVER_FIRST);
    return facts->image;
}

/* An access is in bounds, which the range of the cell's variables says too. */
static Term *happens(Terms *terms, const Access *access)
{
    return term_and(terms, access->place.guard, variables_admit(terms, access->storage->cell, access->index));
}

/* Whether a condition on the counters and the cell holds at every instance of the access. */
static bool holds_throughout(Flow *flow, const Access *access, Term *condition)
{
    condition = term_replace(flow->terms, condition, access->storage->cell, access->index);
    return solver_proves(flow->solver, happens(flow->terms, access), condition, EFFORT_FULL);
}

const Image *write_last_image(Flow *flow, Access *write, int depth)
{
    Terms *terms = flow->terms;
    Image *image = image_new(terms, flow_settle(flow, write), depth, LEFTOVER_LAST);
    Term *overtaken = tuple_precedes(terms, image->witness.values, inner_counters(terms, write, depth));
    return holds_throughout(flow, write, term_and(terms, image->covers, term_not(terms, overtaken))) ? image
                                                                                                     : NULL;
}

bool image_is_earliest(Flow *flow, Access *write, int depth)
{
    Term *iteration = write_image(flow, write, depth)->witness.values->args[0];
    return holds_throughout(flow, write, term_le(flow->terms, iteration, write->place.counters->args[depth]));
}

bool image_covers(Flow *flow, Access *write, int depth, Access *access)
{
    Term *covers = write_image(flow, write, depth)->covers;
    return holds_throughout(flow, flow_settle(flow, access), covers);
}

bool image_is_exact(Flow *flow, Access *write, int depth)
{
    Image *image = write_image(flow, write, depth);
    if (image->exact == UNASKED)
        image->exact = memo_of(image_covers(flow, write, depth, write));
    return image->exact == HOLDS;
}

Group writes_inside(const Storage *storage, const Level *level)
{
    int first = 0;
    for (int end = storage->writes.count; first < end;) {
        int middle = first + (end - first) / 2;
        if (storage->writes.at[middle]->number < level->first)
            first = middle + 1;
        else
            end = middle;
    }
    int count = 0;
    while (first + count < storage->writes.count && level_holds(level, storage->writes.at[first + count]))
        count++;
    return (Group){count ? storage->writes.at + first : NULL, count};
}

/* A guess at the iteration of a loop that a cell belongs to: from the cell alone, or given the
 * loops outside. */
static Term *owner(Flow *flow, const Storage *storage, const Level *level, bool given_outer, Term *cell)
{
    Group group = writes_inside(storage, level);
    if (group.count == 0)
        return flow->terms->zero;
    int fixed = given_outer ? level->depth : 0;
    Term *iteration = write_image(flow, group.at[0], fixed)->witness.values->args[level->depth - fixed];
    return term_replace(flow->terms, iteration, storage->cell, cell);
}

static bool is_owned(Flow *flow, const Storage *storage, const Level *level, bool given_outer, Term *context,
                     Term *cell)
{
    Term *iteration = owner(flow, storage, level, given_outer, cell);
    return solver_proves(flow->solver, context, term_eq(flow->terms, iteration, level->counter),
                         EFFORT_QUICK);
}

/* Whether the access touches only cells that belong to its iteration of the loop at `depth`. */
static bool is_pinned(Flow *flow, Access *access, int depth, bool given_outer)
{
    Memo *pinned = &depth_facts(flow, flow_settle(flow, access), depth)->pinned[given_outer];
    if (*pinned == UNASKED)
        *pinned = memo_of(is_owned(flow, access->storage, access->place.levels[depth], given_outer,
                                   access->place.guard, access->index));
    return *pinned == HOLDS;
}

static bool both_pinned(Flow *flow, Access *first, Access *second, int depth, bool given_outer)
{
    return is_pinned(flow, first, depth, given_outer) && is_pinned(flow, second, depth, given_outer);
}

Meeting accesses_meet(Flow *flow, Access *first, Access *second, int depth)
{
    Terms *terms = flow->terms;
    int common = places_common_depth(&first->place, &second->place);
    Term **counters = NEW(terms->pool, Term *, second->place.depth);
    bool outer_shared = true;
    for (int i = 0; i < second->place.depth; i++) {
        Term *counter = second->place.counters->args[i];
        bool shared = i < depth || counter->kind == TERM_CONSTANT ||
                      (i < common && (both_pinned(flow, first, second, i, false) ||
                                      (outer_shared && both_pinned(flow, first, second, i, true))));
        counters[i] = shared ? counter : variable_clone(terms, counter);
        outer_shared &= shared;
    }
    Term *second_counters = term_tuple(terms, counters, second->place.depth);
    Term *touches = instance_touches(terms, flow_settle(flow, second), 0, second_counters,
                                     flow_settle(flow, first)->index);
    return (Meeting){term_and(terms, first->place.guard, touches), second_counters};
}

Term *meeting_second(Terms *terms, Meeting meeting, const Access *second, Term *term)
{
    return term_replace(terms, term, second->place.counters, meeting.second_counters);
}

bool cell_is_new_to_iteration(Flow *flow, Access *write, int depth, Term *context, Term *cell)
{
    Terms *terms = flow->terms;
    const Level *level = write->place.levels[depth];
    for (int given_outer = 0; given_outer <= 1; given_outer++)
        if (is_pinned(flow, write, depth, given_outer) &&
            is_owned(flow, write->storage, level, given_outer, context, cell))
            return true;
    Term *others = variables_clone(terms, inner_counters(terms, write, depth));
    Term *earlier = term_and(terms, instance_touches(terms, write, depth, others, cell),
                             term_lt(terms, others->args[0], level->counter));
    return solver_refutes(flow->solver, term_and(terms, context, earlier), EFFORT_FULL);
}

static bool always_precedes(Flow *flow, Access *first, Access *second, int depth)
{
    Terms *terms = flow->terms;
    int common = places_common_depth(&first->place, &second->place);
    if (common <= depth)
        return true;
    Meeting meeting = accesses_meet(flow, first, second, depth);
    Term *overtakes = tuple_precedes(terms, term_tuple(terms, meeting.second_counters->args, common),
                                     term_tuple(terms, first->place.counters->args, common));
    return solver_proves(flow->solver, meeting.condition, term_not(terms, overtakes), EFFORT_FULL);
}

bool group_is_in_sequence(Flow *flow, Group group, int depth)
{
    Memo *in_sequence = &depth_facts(flow, group.at[0], depth)->in_sequence;
    if (*in_sequence != UNASKED)
        return *in_sequence == HOLDS;
    bool holds = true;
    for (int i = 0; holds && i < group.count; i++)
        for (int j = i + 1; holds && j < group.count; j++)
            holds = always_precedes(flow, group.at[i], group.at[j], depth);
    *in_sequence = memo_of(holds);
    return holds;
}

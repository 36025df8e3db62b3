/* Loops, and the threads that run them. */
#include "interp/planner.h"

#include <math.h>

/* The values that the variable may take. */
static Range loop_range(Planner *planner, const Step *loop, Dtype type, bool *fits)
{
    Range all = {dtype_min(type), dtype_max(type) > INT64_MAX ? INT64_MAX : (int64_t)dtype_max(type)};
    Affine end = affine_add(planner->slots, loop->start->form, 1, loop->extent->form);
    Range range = all;
    if (loop->start->form.valid)
        range.low = affine_range(planner->slots, loop->start->form).low;
    if (end.valid)
        range.high = affine_range(planner->slots, end).high - 1;
    *fits = end.valid && range.high <= all.high && loop->stride->form.valid &&
            affine_range(planner->slots, loop->stride->form).low > 0;
    range.high = range.high < all.high ? range.high : all.high;
    return range;
}

/* [scope] The loops around this one on the same axis. */
static Lanes outer_twins(const Planner *planner, LoopKind kind)
{
    Lanes twins = 0;
    for (const Level *level = planner->here.level; level->parent; level = level->parent)
        if (level->kind == kind && (loop_is_thread_axis(kind) || loop_is_block_axis(kind)))
            twins |= level_lane(level);
    return twins;
}

/* [scope] Whether a loop here would pick among the threads of an earlier loop of its kernel. */
static bool axis_has_others(const Planner *planner, LoopKind kind)
{
    return planner->here.level->in_kernel && (planner->wide_axes >> kind & 1) && !outer_twins(planner, kind);
}

static Level *level_enter(Planner *planner, Id id, LoopKind kind, double trips)
{
    Level *outer = planner->here.level;
    Level *level = NEW(planner->pool, Level, 1);
    bool on_grid = loop_is_block_axis(kind) || loop_is_thread_axis(kind);
    bool launches = planner->placement && on_grid;
    bool concurrent = loop_is_concurrent(kind) && trips > 1;
    if (concurrent && outer->lanes == MAX_LANES) {
        planner_refuse(planner, "more than 64 nested concurrent loops", id);
        concurrent = false;
    }
    *level = (Level){.parent = outer,
                     .loop = id,
                     .kind = kind,
                     .depth = outer->depth + 1,
                     .trips = trips,
                     .lanes = outer->lanes + concurrent,
                     .concurrent = concurrent,
                     .picks_thread = on_grid && (concurrent || axis_has_others(planner, kind)),
                     .in_kernel = outer->in_kernel || launches,
                     .starts_kernel = !outer->in_kernel && launches};
    if (level->starts_kernel)
        planner->wide_axes = 0;
    if (on_grid && concurrent)
        planner->wide_axes |= 1U << kind;
    planner->here.level = level;
    return level;
}

static Term *plan_counter(Planner *planner, Step *step, Range range)
{
    Level *level = step->level;
    level->counter = slots_counter(planner->slots, range, level->depth, level_lane(level), &level->prologue);
    Term *counter = term_affine(planner, affine_of_slot(planner->slots, level->counter));
    counter->kind = TERM_SLOT;
    counter->place = level->counter;
    counter->source = step->start->source ? step->start->source : step->extent->source;
    counter->follows_source = true;
    return counter;
}

/* [lifetime] The buffers that live in this loop are fresh in each iteration of the level that stands
 * for it. */
static void settle_homes(Planner *planner, Id loop)
{
    for (int i = 0; i < planner->plan->storages.count; i++)
        if (planner->plan->storages.at[i].home_loop == loop)
            planner->plan->storages.at[i].home = planner->here.level;
}

/* [scope] Under two nested loops on one axis, nothing may depend on the outer one. */
static void plan_loop_body(Planner *planner, Tail *tail, Id id, Lanes twins)
{
    Lanes mentioned = planner->mentioned;
    Tail first = *tail;
    settle_homes(planner, id);
    planner->mentioned = 0;
    planner->here.loop_depth++;
    planner->here.twins |= twins;
    *tail = plan_statements(planner, *tail, ir_get(planner->ir, id).c);
    Step *rest = *first;
    if ((planner->mentioned & twins) && planner->plan->rules == RULES_ALL && rest)
        step_add(planner, &first, STEP_DEPENDS_ON_TWIN, id)->next = rest;
    planner->here.level->mentioned |= planner->mentioned;
    planner->mentioned |= mentioned;
}

static void pin_suspects(Planner *planner, const Level *level, int loop_depth, unsigned inside)
{
    for (int i = 0; i < MAX_SUSPECTS; i++)
        if (inside >> i & 1) {
            const int64_t *values = i ? planner->suspect->other_loop_values : planner->suspect->loop_values;
            PUSH(planner->pool, planner->plan->pins[i], (Pin){level->counter, values[loop_depth]});
        }
}

/* A bound loop of one iteration may start a kernel, or pick a thread. */
static bool unit_loop_is_idle(const Planner *planner, LoopKind kind)
{
    return !loop_is_bound(kind) || (planner->here.level->in_kernel && !axis_has_others(planner, kind));
}

Tail plan_loop(Planner *planner, Tail tail, Id id)
{
    enum { DATA_DEPENDENT_TRIPS = 16, MAX_BOUND_FROM_DATA = 64 };
    Loop loop = loop_of(planner->ir, id);
    Step header = {.start = term_of(planner, loop.start, true),
                   .extent = term_of(planner, loop.extent, true)};
    header.stride =
        loop.step == NIL ? term_affine(planner, affine_constant(1)) : term_of(planner, loop.step, true);
    bool fits = false;
    Range range = loop_range(planner, &header, (Dtype)ir_get(planner->ir, loop.variable).type, &fits);
    double trips = header.extent->form.valid ? (double)affine_range(planner->slots, header.extent->form).high
                                             : DATA_DEPENDENT_TRIPS;
    Lanes twins = outer_twins(planner, loop.kind);
    if (fits && trips <= 0)
        return tail;
    if (fits && affine_is(header.extent->form, 1) && unit_loop_is_idle(planner, loop.kind)) {
        planner_bind(planner, loop.variable, (Meaning){.term = header.start});
        plan_loop_body(planner, &tail, id, twins);
        return tail;
    }
    Step *step = step_add(planner, &tail, STEP_LOOP, id);
    step->start = term_ready(planner, header.start);
    step->extent = term_ready(planner, header.extent);
    step->stride = term_ready(planner, header.stride);
    planner->here.control |=
        fits ? step->start->lanes | step->extent->lanes | step->stride->lanes : ~(Lanes)0;
    planner->plan->may_stray |= !fits;
    step->cannot_fault = fits;
    planner_note_index(planner, step->start, MAX_BOUND_FROM_DATA);
    planner_note_index(planner, step->extent, MAX_BOUND_FROM_DATA);
    step->level = level_enter(planner, id, loop.kind, fmax(trips, 1));
    step->level->twins = twins;
    range.high = range.high < range.low ? range.low : range.high;
    planner_bind(planner, loop.variable, (Meaning){.term = plan_counter(planner, step, range)});
    int loop_depth = planner->here.loop_depth;
    Tail body = &step->body;
    plan_loop_body(planner, &body, id, twins);
    pin_suspects(planner, step->level, loop_depth, planner->found & ~planner->here.suspects);
    Affine end = fits ? loop_live_end(planner->slots, step) : (Affine){0};
    if (end.valid) {
        step->end = term_ready_rarely(planner, term_affine(planner, end));
        step->level->trips =
            fmin(trips, fmax(1, (double)affine_range(planner->slots, end).high - (double)range.low));
    }
    return tail;
}

/* The body is a loop of one iteration, so that what it allocates is fresh each time. */
Tail plan_while(Planner *planner, Tail tail, Id id)
{
    enum { GUESSED_TRIPS = 16 };
    Node node = ir_get(planner->ir, id);
    Step *test = guard_add(planner, &tail, term_of(planner, node.a, false), node.a);
    Tail inside = &test->body;
    Step *once = step_add(planner, &inside, STEP_LOOP, id);
    test->repeats = once->cannot_fault = true;
    once->start = term_affine(planner, affine_constant(0));
    once->extent = once->stride = term_affine(planner, affine_constant(1));
    once->level = level_enter(planner, id, LOOP_SERIAL, GUESSED_TRIPS);
    plan_counter(planner, once, (Range){0, 0});
    plan_statements(planner, &once->body, node.b);
    planner->plan->may_stray = true;
    return tail;
}

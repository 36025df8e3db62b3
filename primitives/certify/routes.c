/* The lessons of a supply: the way of one cell down to its stores. */
#include "primitives/certify/routes.h"

#include "proofs/terms/replace.h"

Mark mark_settled(const Trip *trip, Term *steps)
{
    return (Mark){steps, term_constant(trip->outline->terms, -1)};
}

/* With the floor of `earlier`, if that has one. */
static Mark mark_at(const Trip *trip, Mark earlier, Term *steps)
{
    return earlier.floor ? (Mark){steps, earlier.floor} : mark_settled(trip, steps);
}

static Id mark_node(const Trip *trip, Mark mark)
{
    Outline *outline = trip->outline;
    if (!mark.steps)
        return NIL;
    return plan_node(outline->ir, 0, outline_index(outline, mark.steps), outline_index(outline, mark.floor),
                     NIL, NIL);
}

Id route_node(const Trip *trip, RouteKind kind, Mark from, Mark to, Id argument, Id first, Id second)
{
    Ir *ir = trip->outline->ir;
    Id parts = ir_list(ir, (Id[]){first, second}, 2);
    return plan_node(ir, kind, mark_node(trip, from), mark_node(trip, to), argument, parts);
}

static WriteSet active_under(const Trip *trip, const Spot *spot)
{
    return leg_of(trip->supply, spot)->writes & trip->active;
}

static Term *end_of(const Trip *trip, const Spot *spot)
{
    const Leg *leg = leg_of(trip->supply, spot);
    return term_add(trip->outline->terms, leg->position, leg->steps);
}

static Trip trip_where(Trip trip, Term *condition)
{
    trip.given = term_and(trip.outline->terms, trip.given, condition);
    return trip;
}

/* A step goes with the last of the first values that it may follow. */
static Trip trip_without(Trip trip, WriteSet missed)
{
    WriteSet firsts = ~trip.supply->steps & (trip.active | trip.earlier);
    trip.active &= ~missed;
    if (!trip.supply->continues)
        trip.active &= writes_sharing(trip.supply, firsts & ~missed);
    return trip;
}

/* How many steps the first parts take. */
static Term *steps_of_parts(Outline *outline, const Supply *supply, int count)
{
    Terms *terms = outline->terms;
    Term *steps = terms->zero;
    for (int i = 0; i < count; i++) {
        const Leg *leg = leg_of(supply, supply->parts.at[i]);
        steps = term_max(terms, steps, term_add(terms, leg->position, leg->steps));
    }
    return steps;
}

static void add_sources(Outline *outline, const Supply *supply, WriteSet writes, SupplyList *found)
{
    FOR_EACH_WRITE (write, supply, writes)
        for (int i = 0; i < write->sources.count; i++)
            supplies_add(outline, found, write->sources.at[i]);
}

void supplies_close(Outline *outline, SupplyList *list)
{
    for (int i = 0; i < list->count; i++)
        add_sources(outline, list->at[i], ALL_WRITES, list);
}

/* What the writes read, directly or through other supplies. */
static SupplyList sources_of(const Trip *trip, WriteSet readers)
{
    SupplyList found = {0};
    terms_check_deadline(trip->outline->terms);
    add_sources(trip->outline, trip->supply, readers, &found);
    supplies_close(trip->outline, &found);
    return found;
}

/* The cells that one iteration takes on, in that part of the supply, are as the parts before left them. */
static Id carry_of(const Trip *trip, const Supply *source, int part, Spot *loop)
{
    Outline *outline = trip->outline;
    WriteSet writes = leg_of(source, source->parts.at[part])->writes;
    Term *steps = steps_of_parts(outline, source, part);
    Id box = box_ranges(outline, supply_box(outline, source, writes, loop->parts.at[0]));
    Id claim = plan_node(outline->ir, CLAIM_PARTIAL, source->own, box, outline_index(outline, steps), NIL);
    Id mark = mark_node(trip, mark_settled(trip, steps));
    Id lesson = plan_node(outline->ir, 0, claim, plan_node(outline->ir, ROUTE_MISS, mark, mark, NIL, NIL),
                          source->own, NIL);
    Term *key = write_solve(outline, first_write(source, writes)->spot, loop, NULL).inverse.values->args[0];
    return plan_node(outline->ir, 0, lesson,
                     outline_index(outline, term_add(outline->terms, loop->start, key)), NIL, NIL);
}

static Id carries_into(const Trip *trip, Spot *loop)
{
    SupplyList sources = sources_of(trip, active_under(trip, loop));
    ARRAY(Id) carries = {0};
    for (int i = 0; i < sources.count; i++) {
        const Supply *source = sources.at[i];
        for (int j = 1; j < source->parts.count; j++)
            if (!spot_holds(loop, source->parts.at[j - 1]) &&
                spot_holds(loop->parts.at[0], source->parts.at[j]))
                PUSH(trip->outline->pool, carries, carry_of(trip, source, j, loop));
    }
    return ir_list(trip->outline->ir, carries.at, carries.count);
}

/* The step at which a T.init under the loop runs, or NULL. */
static Term *first_step(const Trip *trip, Spot *loop)
{
    WriteSet firsts = active_under(trip, loop) & ~trip->supply->steps;
    if (!firsts)
        return NULL;
    Spot *write = first_write(trip->supply, firsts)->spot;
    Solution solution = write_solve(trip->outline, write, loop, NULL);
    return inverse_carry(trip->outline->terms, &solution.inverse, leg_of(trip->supply, write)->position);
}

Id route_of_iterations(Trip trip, Spot *loop, Term *count, Mark from)
{
    Outline *outline = trip.outline;
    Terms *terms = outline->terms;
    const Leg *leg = leg_of(trip.supply, loop);
    Spot *body = loop->parts.at[0];
    Term *floor = from.floor ? from.floor : first_step(&trip, loop);
    from = mark_at(&trip, (Mark){NULL, floor}, leg->position);
    const Leg *inner = leg_of(trip.supply, body);
    Mark to = {term_add(terms, leg->position, term_mul(terms, count, inner->steps)), from.floor};
    Mark before = {inner->position, from.floor};
    Mark after = {end_of(&trip, body), from.floor};
    Id pace = plan_node(outline->ir, 0, outline_index(outline, inner->steps),
                        outline_index(outline, loop->counter), NIL, NIL);
    return route_node(&trip, ROUTE_EACH, from, to, pace, route_through(trip, body, before, after),
                      carries_into(&trip, loop));
}

static Id route_of_loop(Trip trip, Spot *loop, Mark from, Mark to)
{
    Outline *outline = trip.outline;
    const Leg *leg = leg_of(trip.supply, loop);
    if (leg->kind == ROUTE_EACH)
        return route_of_iterations(trip, loop, loop->extent, from);
    from = leg->repeats ? (Mark){0} : from;
    Id recap = recap_of(&trip, loop);
    return route_node(&trip, recap != NIL ? ROUTE_RECAP : leg->kind, from, to,
                      outline_index(outline, term_add(outline->terms, loop->start, leg->key)),
                      route_through(trip, loop->parts.at[0], from, to),
                      recap != NIL ? recap : carries_into(&trip, loop));
}

static Id route_of_block(Trip trip, Spot *block, Mark from, Mark to)
{
    Outline *outline = trip.outline;
    Spot *init = block->parts.at[0];
    Spot *body = block->parts.at[1];
    if (!active_under(&trip, init))
        return route_node(&trip, ROUTE_BLOCK, from, to, NIL, NIL, route_through(trip, body, from, to));
    Mark started = mark_settled(&trip, leg_of(trip.supply, block)->position);
    Term *later = from.steps ? term_lt(outline->terms, from.floor, from.steps) : outline->terms->zero;
    Id first = route_through(trip, init, (Mark){0}, mark_settled(&trip, outline->terms->zero));
    return route_node(&trip, ROUTE_BLOCK, from, to, outline_condition(outline, later), first,
                      route_through(trip, body, started, to));
}

static Id route_of_branches(Trip trip, Spot *spot, Mark from, Mark to)
{
    Id routes[2];
    for (int i = 0; i < 2; i++) {
        Trip inner = trip_where(trip, spot->parts.at[i]->condition);
        routes[i] = route_node(&trip, ROUTE_BRANCH, from, to, NIL,
                               route_through(inner, spot->parts.at[i], from, to), NIL);
    }
    if (!active_under(&trip, spot->parts.at[0]) || !active_under(&trip, spot->parts.at[1]))
        return routes[!active_under(&trip, spot->parts.at[0])];
    return route_node(&trip, ROUTE_CASES, from, to,
                      outline_condition(trip.outline, spot->parts.at[0]->condition), routes[0], routes[1]);
}

Id part_lessons(Survey *survey, SupplyList supplies, const Spot *part)
{
    Outline *outline = &survey->outline;
    ARRAY(Id) lessons = {0};
    for (int i = 0; i < supplies.count; i++)
        for (int j = 0; j < supplies.at[i]->parts.count; j++)
            if (supplies.at[i]->parts.at[j] == part)
                FOR_EACH (lesson, outline->ir, supply_lessons(survey, supplies.at[i], j))
                    PUSH(outline->pool, lessons, lesson);
    return ir_list(outline->ir, lessons.at, lessons.count);
}

/* Whether the part stores to the cell at all. A T.init runs only at some steps, so the body beside it
 * tells. */
static Term *part_reaches(const Trip *trip, Spot *part)
{
    Outline *outline = trip->outline;
    WriteSet writes = active_under(trip, part);
    WriteSet firsts = 0;
    FOR_EACH_WRITE (write, trip->supply, writes & ~trip->supply->steps)
        if (spot_offsets(outline, part, write->spot)->count == 0)
            firsts |= write_bit(trip->supply, write);
    WriteSet untold = writes & ~writes_sharing(trip->supply, firsts);
    WriteSet steps = untold & trip->supply->steps;
    Term *any = outline->terms->zero;
    FOR_EACH_WRITE (write, trip->supply, firsts | (steps ? steps : untold))
        any = term_or(outline->terms, any, write_solve(outline, write->spot, part, NULL).reaches);
    return any;
}

static Id route_of_parts(Trip trip, Spot *sequence, int at, Mark from, Mark to);

/* The fill is in the part at `at`, and matters only where the later write does not store. */
static Id route_of_overlay(Trip trip, Spot *sequence, int at, Mark from, Mark to)
{
    const Write *fill = &trip.supply->writes.at[0], *cover = fill + 1;
    Spot *part = cover->spot;
    while (part->parent != sequence)
        part = part->parent;
    Term *covered = part_reaches(&trip, part);
    Trip inside = trip_without(trip_where(trip, covered), write_bit(trip.supply, fill));
    Trip outside = trip_without(trip, write_bit(trip.supply, cover));
    Id first = route_of_parts(inside, sequence, at, (Mark){0}, to);
    return route_node(&trip, ROUTE_CASES, from, to, outline_condition(trip.outline, covered), first,
                      route_of_parts(outside, sequence, at, (Mark){0}, to));
}

/* The parts of a sequence from the one at `at` on. */
static Id route_of_parts(Trip trip, Spot *sequence, int at, Mark from, Mark to)
{
    Spot *part = sequence->parts.at[at];
    WriteSet here = active_under(&trip, part);
    WriteSet later = 0;
    for (int i = at + 1; i < sequence->parts.count; i++)
        later |= active_under(&trip, sequence->parts.at[i]);
    if (at + 1 == sequence->parts.count || !(here | later))
        return route_through(trip, part, from, to);
    WriteSet sharing = writes_sharing(trip.supply, here);
    if (here && later && trip.supply->overlays)
        return route_of_overlay(trip, sequence, at, from, to);
    if (here && (later & ~sharing)) {
        Term *reaches = part_reaches(&trip, part);
        Id inside = route_of_parts(trip_without(trip_where(trip, reaches), trip.active & ~sharing), sequence,
                                   at, from, to);
        Id outside = route_of_parts(trip_without(trip, here), sequence, at, from, to);
        return route_node(&trip, ROUTE_CASES, from, to, outline_condition(trip.outline, reaches), inside,
                          outside);
    }
    Mark between = !here ? from : !later ? to : mark_at(&trip, from, end_of(&trip, part));
    Id first = route_through(trip, part, from, between);
    return route_node(
        &trip, ROUTE_SEQUENCE, from, to,
        lessons_in_recap(&trip, sequence, at, part_lessons(trip.survey, sources_of(&trip, later), part)),
        first, route_of_parts(trip, sequence, at + 1, between, to));
}

static Id route_of_write(Trip trip, Spot *write, Mark from)
{
    const Leg *leg = leg_of(trip.supply, write);
    if (!(leg->writes & trip.supply->steps))
        return route_node(&trip, ROUTE_STORE, (Mark){0}, mark_settled(&trip, trip.outline->terms->zero), NIL,
                          NIL, NIL);
    return route_node(&trip, ROUTE_STORE, mark_at(&trip, from, leg->position),
                      mark_at(&trip, from, end_of(&trip, write)), NIL, NIL, NIL);
}

static bool has_conjunct(Terms *terms, Term *all, Term *part)
{
    return term_and(terms, all, part) == all;
}

/* What all of the statement's writes need, if that is in doubt and can be told before it runs. */
static Term *open_condition(const Trip *trip, Spot *spot)
{
    Outline *outline = trip->outline;
    Terms *terms = outline->terms;
    WriteSet writes = active_under(trip, spot);
    const Write *one = first_write(trip->supply, writes);
    Term *open = terms->one;
    for (int i = 0; (writes & trip->supply->steps) && i < conjunct_count(one->doubt); i++) {
        Term *part = conjunct(one->doubt, i);
        bool is_open =
            !has_conjunct(terms, trip->given, part) &&
            !term_mentions(terms, part, loop_counters(outline, spot_loops(outline, spot, one->spot)));
        FOR_EACH_WRITE (write, trip->supply, writes)
            is_open &= has_conjunct(terms, write->doubt, part);
        open = is_open ? term_and(terms, open, part) : open;
    }
    return open;
}

Id route_through(Trip trip, Spot *spot, Mark from, Mark to)
{
    if (!active_under(&trip, spot))
        return route_node(&trip, ROUTE_MISS, from, to, NIL, NIL, NIL);
    Term *open = from.steps ? open_condition(&trip, spot) : trip.outline->terms->one;
    if (open != trip.outline->terms->one)
        return route_node(&trip, ROUTE_CASES, from, to, outline_condition(trip.outline, open),
                          route_through(trip_where(trip, open), spot, from, to), NIL);
    switch (spot->kind) {
    case SPOT_LOOP: return route_of_loop(trip, spot, from, to);
    case SPOT_BLOCK: return route_of_block(trip, spot, from, to);
    case SPOT_IF: return route_of_branches(trip, spot, from, to);
    case SPOT_SEQUENCE: return route_of_parts(trip, spot, 0, from, to);
    default:
        return route_by_pieces(trip.outline, first_write(trip.supply, leg_of(trip.supply, spot)->writes),
                               route_of_write(trip, spot, from));
    }
}

/* Of an overlay in two parts: what the second leaves of the first. */
static Margins margins_of(const Trip *trip)
{
    const Supply *supply = trip->supply;
    return box_margins(trip->outline, supply->target, supply_box(trip->outline, supply, 1, NULL),
                       supply_box(trip->outline, supply, 2, NULL));
}

/* A claim is about a box, so the fill teaches each margin apart. */
static Id margin_lessons(Trip trip, Id route)
{
    Outline *outline = trip.outline;
    Margins margins = margins_of(&trip);
    Id *lessons = NEW(outline->pool, Id, margins.count);
    for (int i = 0; i < margins.count; i++) {
        Id claim =
            plan_node(outline->ir, CLAIM_PARTIAL, trip.supply->own, box_ranges(outline, margins.at[i].box),
                      outline_index(outline, outline->terms->zero), NIL);
        lessons[i] = plan_node(outline->ir, 0, claim, route, trip.supply->own, NIL);
    }
    return ir_list(outline->ir, lessons, margins.count);
}

static Id route_past_margins(Trip trip, Id route, Mark filled)
{
    Margins margins = margins_of(&trip);
    Id missed = route_node(&trip, ROUTE_MISS, filled, filled, NIL, NIL, NIL);
    for (int i = 0; i < margins.count; i++)
        route = route_node(&trip, ROUTE_CASES, (Mark){0}, filled,
                           outline_condition(trip.outline, margins.at[i].holds_cell), missed, route);
    return route;
}

/* It starts from what the lesson of the part before has taught. */
static Id route_of_lesson(Trip trip, int at)
{
    Supply *supply = trip.supply;
    Spot *part = supply->parts.at[at];
    WriteSet sharing = writes_sharing(supply, trip.active);
    Mark known = mark_settled(&trip, steps_of_parts(trip.outline, supply, at));
    Mark from = (trip.earlier & sharing) || supply->continues ? known : (Mark){0};
    Mark to = mark_settled(&trip, steps_of_parts(trip.outline, supply, at + 1));
    Term *reaches = trip.earlier & ~sharing ? part_reaches(&trip, part) : trip.outline->terms->one;
    Id route = route_through(trip_where(trip, reaches), part, from, to);
    if (supply->overlays && at == 1)
        return route_past_margins(trip, route, known);
    /* These two have marks of their own, and a lesson must end at `to`. */
    if (reaches == trip.outline->terms->one && ir_get(trip.outline->ir, route).k != ROUTE_EACH &&
        ir_get(trip.outline->ir, route).k != ROUTE_STORE)
        return route;
    Id missed = route_in_each_piece(trip.outline, supply, supply->target->cell, NIL,
                                    route_node(&trip, ROUTE_MISS, known, to, NIL, NIL, NIL));
    return route_node(&trip, ROUTE_CASES, (Mark){0}, to, outline_condition(trip.outline, reaches), route,
                      missed);
}

/* Each cell of the box is to get a first value, so what those stores need is not in doubt. */
static void find_doubts(Trip trip, WriteSet firsts)
{
    Outline *outline = trip.outline;
    Terms *terms = outline->terms;
    Term *given = trip.supply->continues ? terms->one : terms->zero;
    FOR_EACH_WRITE (write, trip.supply, trip.supply->steps ? firsts : 0)
        given = term_or(terms, given, write_solve(outline, write->spot, write->part, NULL).reaches);
    given = term_and(terms, given, box_holds_cell(outline, trip.box, trip.supply->target));
    FOR_EACH_WRITE (write, trip.supply, trip.active & trip.supply->steps ? trip.active : 0)
        write->doubt = outline_unproved(outline, given,
                                        write_solve(outline, write->spot, write->part, trip.supply).reaches);
}

static Box box_of_part(const Trip *trip, int part)
{
    const Supply *supply = trip->supply;
    WriteSet so_far = trip->earlier | trip->active;
    bool is_carried = supply->parts.at[part]->parent != supply->parts.at[0]->parent;
    WriteSet bounding = supply->continues ? so_far : so_far & ~supply->steps;
    return supply_box(trip->outline, supply, is_carried ? trip->active : bounding, NULL);
}

Trip trip_of_part(Survey *survey, Supply *supply, int part)
{
    Outline *outline = &survey->outline;
    Trip trip = {
        survey, outline, supply, 0, leg_of(supply, supply->parts.at[part])->writes, outline->terms->one, {0}};
    for (int i = 0; i < part; i++)
        trip.earlier |= leg_of(supply, supply->parts.at[i])->writes;
    trip.box = box_of_part(&trip, part);
    find_doubts(trip, (trip.earlier | trip.active) & ~supply->steps);
    return trip;
}

static Id lesson_in_box(const Trip *trip, int part, Box box, Id route)
{
    Outline *outline = trip->outline;
    const Supply *supply = trip->supply;
    bool is_final = part + 1 == supply->parts.count;
    Id claim =
        plan_node(outline->ir, is_final ? CLAIM_FINAL : CLAIM_PARTIAL,
                  is_final ? supply->claimed.definition : supply->own, box_ranges(outline, box),
                  is_final ? NIL : outline_index(outline, steps_of_parts(outline, supply, part + 1)), NIL);
    return plan_node(outline->ir, 0, claim, route, supply->own, is_final ? supply->claimed.plan : NIL);
}

Id supply_lessons(Survey *survey, Supply *supply, int part)
{
    Outline *outline = &survey->outline;
    if (supply->lessons[part] != NIL)
        return supply->lessons[part];
    Trip trip = trip_of_part(survey, supply, part);
    Id route = route_of_lesson(trip, part);
    if (supply->overlays && part + 1 < supply->parts.count)
        return supply->lessons[part] = margin_lessons(trip, route);
    Boxes boxes = part_is_pieced(supply, part) ? supply->pieces : (Boxes){&trip.box, 1, 1};
    Id *lessons = NEW(outline->pool, Id, boxes.count);
    for (int i = 0; i < boxes.count; i++)
        lessons[i] = lesson_in_box(&trip, part, boxes.at[i], route);
    return supply->lessons[part] = ir_list(outline->ir, lessons, boxes.count);
}

/* A consumer inside its producer's reduce loops. It stores to its cell for the last time when the producer
 * has finished, so the one cell that it reads there is followed through the iterations before. */
#include "primitives/certify/routes.h"
#include "proofs/terms/replace.h"

/* The producer that the trip's write reads while still in the spot, or NULL. */
static Supply *producer_around(const Trip *trip, const Spot *spot)
{
    FOR_EACH_WRITE (write, trip->supply, leg_of(trip->supply, spot)->writes & trip->active)
        for (int i = 0; i < write->sources.count; i++) {
            Supply *source = write->sources.at[i];
            if (spot_holds(source->parts.at[source->parts.count - 1], spot) && leg_of(source, spot)->writes)
                return source;
        }
    return NULL;
}

/* The cell that the consumer reads when it stores to its own. */
static Id box_read(const Trip *trip, const Spot *spot, const Supply *producer)
{
    Outline *outline = trip->outline;
    Write *write = first_write(trip->supply, leg_of(trip->supply, spot)->writes & trip->active);
    Term *index = NULL;
    for (int i = 0; i < write->spot->loads.count; i++) {
        Node load = ir_get(outline->ir, write->spot->loads.at[i]);
        if (outline_target(outline, load.a) == producer->target)
            index = outline_tuple(outline, load.b);
    }
    if (!index)
        terms_give_up(outline->terms, "a reduction is read in two places before it is finished");
    SpotList loops = spot_loops(outline, write->part, write->spot);
    for (int i = loops.count; i-- > 0;) {
        const Leg *leg = leg_of(trip->supply, loops.at[i]);
        if (leg->kind == ROUTE_EACH)
            terms_give_up(outline->terms, "a reduction reads another before that is finished");
        if (loops.at[i]->counter != outline->terms->zero)
            index = term_replace(outline->terms, index, TUPLE(outline->terms, loops.at[i]->counter),
                                 TUPLE(outline->terms, leg->key));
    }
    return box_ranges(outline, (Box){index, index});
}

/* Whether the producer's cell has had its first value by the time the spot is reached. */
static bool has_started(const Supply *producer, const Spot *spot)
{
    const Spot *top = producer->parts.at[producer->parts.count - 1];
    bool started = producer->parts.count > 1;
    for (; spot != top; spot = spot->parent) {
        const Spot *parent = spot->parent;
        started |= parent->kind == SPOT_LOOP && leg_of(producer, parent)->kind == ROUTE_EACH;
        for (int i = 0; parent->kind == SPOT_SEQUENCE && parent->parts.at[i] != spot; i++)
            started |= leg_of(producer, parent->parts.at[i])->writes != 0;
    }
    return started;
}

static Mark mark_before(const Trip *trip, const Spot *spot)
{
    return has_started(trip->supply, spot) ? mark_settled(trip, leg_of(trip->supply, spot)->position)
                                           : (Mark){0};
}

/* Its route ends at `steps`, which may be later than where the given one does. */
static Id lesson_of(const Trip *trip, Id box, Id route, Mark from, Term *steps, bool is_final)
{
    Outline *outline = trip->outline;
    const Supply *supply = trip->supply;
    Id claim = is_final ? plan_node(outline->ir, CLAIM_FINAL, supply->claimed.definition, box, NIL, NIL)
                        : plan_node(outline->ir, CLAIM_PARTIAL, supply->own, box,
                                    outline_index(outline, steps), NIL);
    Id whole = route_node(trip, ROUTE_CASES, from, mark_settled(trip, steps), NIL, route, NIL);
    return plan_node(outline->ir, 0, claim, whole, supply->own, is_final ? supply->claimed.plan : NIL);
}

Id recap_of(const Trip *reader, Spot *loop)
{
    Supply *producer = producer_around(reader, loop);
    if (!producer)
        return NIL;
    Outline *outline = reader->outline;
    Ir *ir = outline->ir;
    Trip trip = trip_of_part(reader->survey, producer, producer->parts.count - 1);
    const Leg *leg = leg_of(producer, loop);
    Term *earlier = leg_of(reader->supply, loop)->key;
    Node node = ir_get(ir, loop->id);
    Node range = ir_get(ir, node.b);
    range.b = outline_index(outline, earlier);
    node.b = ir_make(ir, range);

    Mark from = mark_before(&trip, loop);
    Term *steps = leg->position;
    Id route = NIL;
    if (leg->kind == ROUTE_EACH) {
        steps = term_add(outline->terms, steps,
                         term_mul(outline->terms, earlier, leg_of(producer, loop->parts.at[0])->steps));
        route = route_of_iterations(trip, loop, earlier, from);
    }
    Id lesson = lesson_of(&trip, box_read(reader, loop, producer), route, from, steps, false);
    return plan_node(ir, 0, ir_make(ir, node), ir_list(ir, &lesson, from.steps || route != NIL), NIL, NIL);
}

Id lessons_in_recap(const Trip *reader, Spot *sequence, int at, Id others)
{
    Supply *producer = producer_around(reader, sequence);
    Spot *part = sequence->parts.at[at];
    if (!producer || !leg_of(producer, part)->writes || leg_of(reader->supply, part)->writes)
        return others;
    Outline *outline = reader->outline;
    Trip trip = trip_of_part(reader->survey, producer, producer->parts.count - 1);
    bool is_final = true;
    for (int i = at + 1; i < sequence->parts.count; i++)
        is_final &= !leg_of(producer, sequence->parts.at[i])->writes;
    const Leg *leg = leg_of(producer, part);
    Term *end = term_add(outline->terms, leg->position, leg->steps);
    Mark from = mark_before(&trip, part);
    Mark to = mark_settled(&trip, end);
    Id route = route_node(&trip, ROUTE_CASES, from, to, NIL, route_through(trip, part, from, to), NIL);
    Id lesson = lesson_of(&trip, box_read(reader, sequence, producer), route, from,
                          is_final ? producer->count : end, is_final);
    return ir_make(outline->ir, (Node){.op = OP_CONS, .a = lesson, .b = others});
}

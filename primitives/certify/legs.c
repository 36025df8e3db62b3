/* Which iterations of the loops around a supply's writes matter to a cell, and how its steps are numbered. */
#include "primitives/certify/supply.h"
#include "proofs/terms/replace.h"

static bool mentions(Terms *terms, Term *term, Term *variable)
{
    return term_mentions(terms, term, TUPLE(terms, variable));
}

static void find_writes(Outline *outline, Supply *supply, Spot *part)
{
    for (int i = 0; i < outline->writes.count; i++) {
        Spot *spot = outline->writes.at[i];
        if (spot->target != supply->target || !spot_holds(part, spot))
            continue;
        if (supply->writes.count == MAX_WRITES)
            terms_give_up(outline->terms, "a buffer is stored to in too many places");
        for (const Spot *around = spot; around != part->parent; around = around->parent)
            leg_of(supply, around)->writes |= (WriteSet)1 << supply->writes.count;
        PUSH(outline->pool, supply->writes, (Write){spot, part, .is_step = write_updates(outline, spot)});
    }
}

/* In one iteration of the loops around both. */
static bool are_disjoint(Outline *outline, const Spot *one, const Spot *other)
{
    Terms *terms = outline->terms;
    Term *both = term_and(terms, spot_conditions(outline, outline->root, one),
                          spot_conditions(outline, outline->root, other));
    return solver_refutes(outline->solver, term_and(terms, both, term_eq(terms, one->index, other->index)),
                          EFFORT_QUICK);
}

static bool is_in_init(const Write *write)
{
    for (const Spot *spot = write->spot; spot != write->part; spot = spot->parent)
        if (spot->offsets)
            return true;
    return false;
}

/* A store over an earlier one is a step too, although it reads nothing of the cell. */
static void compare_writes(Outline *outline, Supply *supply)
{
    Write *writes = supply->writes.at;
    bool is_reduction = supply->writes.count == 2 && !writes[0].is_step && writes[1].is_step;
    supply->overlays = supply->writes.count == 2 && !is_reduction && writes[0].spot->loads.count == 0 &&
                       !is_in_init(&writes[0]) && !is_in_init(&writes[1]) &&
                       !are_disjoint(outline, writes[0].spot, writes[1].spot);
    for (int i = 0; i < supply->writes.count; i++) {
        for (int j = 0; j < i && !supply->overlays; j++)
            if (is_reduction || !are_disjoint(outline, writes[j].spot, writes[i].spot)) {
                writes[i].shares |= write_bit(supply, &writes[j]);
                writes[j].shares |= write_bit(supply, &writes[i]);
            }
        writes[i].is_step |= writes[i].shares != 0 && !is_in_init(&writes[i]);
        writes[i].shares |= write_bit(supply, &writes[i]);
    }
}

static Inverse inverted(Outline *outline, const Spot *write, const Spot *top, SpotList unknown,
                        bool with_init)
{
    Terms *terms = outline->terms;
    Term *offsets = spot_offsets(outline, with_init ? top : write, write);
    Equations equations = {loop_counters(outline, unknown), tuple_join(terms, write->index, offsets),
                           tuple_join(terms, write->target->cell, tuple_of_zeros(terms, offsets->count)),
                           spot_conditions(outline, top, write), LEFTOVER_LAST};
    Term *question = TUPLE(terms, equations.unknowns, equations.left, equations.right, equations.guard);
    int *number = lookup_node(outline->pool, &outline->inverted, question->id + 1);
    if (!*number) {
        PUSH(outline->pool, outline->inverses, equations_invert(terms, equations));
        *number = outline->inverses.count;
    }
    return outline->inverses.at[*number - 1];
}

Solution write_solve(Outline *outline, Spot *write, Spot *top, const Supply *stepping)
{
    Terms *terms = outline->terms;
    SpotList loops = spot_loops(outline, top, write);
    SpotList unknown = {0};
    for (int i = 0; i < loops.count; i++)
        if (!stepping || leg_of(stepping, loops.at[i])->kind != ROUTE_EACH)
            PUSH(outline->pool, unknown, loops.at[i]);
    Inverse inverse = inverted(outline, write, top, unknown, !stepping);
    Term *permitted = inverse_carry(
        terms, &inverse, stepping ? spot_conditions(outline, top, write) : spot_runs(outline, top, write));
    Term *hits = term_eq(terms, inverse_carry(terms, &inverse, write->index), write->target->cell);
    Term *in_range = variables_admit(terms, inverse.unknowns, inverse.values);
    permitted = term_and(terms, permitted, hits);
    return (Solution){inverse, term_and(terms, permitted, in_range), permitted};
}

/* The last iteration in which the write stores to the cell. One guess serves the loops inside too, as long as
 * the cell determines those that the index mentions. */
static Term *guessed_key(Outline *outline, Write *write, Spot *loop)
{
    if (!write->guessed) {
        write->guess = inverted(outline, write->spot, loop, spot_loops(outline, loop, write->spot), true);
        write->guessed = loop;
    }
    return write->guess.values->args[tuple_find(write->guess.unknowns, loop->counter)];
}

static bool key_determines(Outline *outline, const Supply *supply, const Spot *loop, Term *key)
{
    Terms *terms = outline->terms;
    FOR_EACH_WRITE (write, supply, leg_of(supply, loop)->writes) {
        if (!mentions(terms, write->spot->index, loop->counter))
            return false;
        Term *found = term_replace(terms, key, supply->target->cell, write->spot->index);
        if (found != loop->counter &&
            !outline_proves(outline, spot_conditions(outline, outline->root, write->spot),
                            term_eq(terms, found, loop->counter)))
            return false;
    }
    return true;
}

/* Whether each iteration starts the cell afresh. */
static bool restarts(Outline *outline, const Supply *supply, const Spot *loop)
{
    WriteSet writes = leg_of(supply, loop)->writes;
    FOR_EACH_WRITE (write, supply, writes & ~supply->steps)
        if (mentions(outline->terms, spot_offsets(outline, loop, write->spot), loop->counter))
            return !(writes & supply->steps);
    return writes & ~supply->steps;
}

static void chart_loop(Outline *outline, Supply *supply, Spot *loop, bool accumulates)
{
    Terms *terms = outline->terms;
    Leg *leg = leg_of(supply, loop);
    leg->kind = ROUTE_ONE;
    leg->repeats = false;
    leg->key = terms->zero;
    if (loop->counter == terms->zero)
        return;
    bool repeats = !(leg->writes & supply->steps) || (!accumulates && restarts(outline, supply, loop));
    FOR_EACH_WRITE (write, supply, leg->writes) {
        if (!mentions(terms, write->spot->index, loop->counter))
            continue;
        leg->key = guessed_key(outline, write, loop);
        if (key_determines(outline, supply, loop, leg->key)) {
            FOR_EACH_WRITE (other, supply, leg->writes)
                if (other->guessed && guessed_key(outline, other, loop) != leg->key)
                    other->guessed = NULL;
            return;
        }
    }
    leg->kind = repeats ? ROUTE_ONE : ROUTE_EACH;
    leg->repeats = repeats;
    leg->key = repeats ? guessed_key(outline, first_write(supply, leg->writes), loop) : NULL;
    FOR_EACH_WRITE (write, supply, leg->writes)
        if (mentions(terms, write->spot->index, loop->counter) ||
            mentions(terms, spot_conditions(outline, loop, write->spot), loop->counter) ||
            mentions(terms, spot_offsets(outline, loop, write->spot), loop->counter))
            write->guessed = NULL;
}

WriteSet writes_sharing(const Supply *supply, WriteSet writes)
{
    WriteSet all = 0;
    FOR_EACH_WRITE (write, supply, writes)
        all |= write->shares;
    return all;
}

static void chart(Outline *outline, Supply *supply, Spot *spot, bool accumulates);

/* Parts that store to different cells take the same steps. Positions are from the start of the parts. */
static Term *chart_parts(Outline *outline, Supply *supply, Spot **parts, int count, bool accumulates)
{
    Terms *terms = outline->terms;
    Term *total = terms->zero;
    for (int i = 0; i < count; i++) {
        Leg *leg = leg_of(supply, parts[i]);
        if (!leg->writes)
            continue;
        chart(outline, supply, parts[i], accumulates);
        leg->position = terms->zero;
        for (int j = 0; j < i; j++) {
            const Leg *earlier = leg_of(supply, parts[j]);
            if (earlier->writes & writes_sharing(supply, leg->writes))
                leg->position =
                    term_max(terms, leg->position, term_add(terms, earlier->position, earlier->steps));
        }
        total = term_max(terms, total, term_add(terms, leg->position, leg->steps));
    }
    return total;
}

static void chart(Outline *outline, Supply *supply, Spot *spot, bool accumulates)
{
    Terms *terms = outline->terms;
    Leg *leg = leg_of(supply, spot);
    if (spot->kind == SPOT_WRITE) {
        leg->steps = leg->writes & supply->steps ? terms->one : terms->zero;
        return;
    }
    if (spot->kind == SPOT_LOOP)
        chart_loop(outline, supply, spot, accumulates);
    bool each = leg->kind == ROUTE_EACH;
    leg->steps = chart_parts(outline, supply, spot->parts.at, spot->parts.count, accumulates || each);
    Term *extent = each ? term_ceiling(terms, spot->extent) : terms->one;
    if (!extent)
        terms_give_up(terms, "a reduction has no bound on its steps");
    leg->steps = term_mul(terms, leg->steps, extent);
}

/* Makes positions count from the cell's first value. */
static void place(Outline *outline, Supply *supply, const Spot *spot, Term *origin)
{
    Terms *terms = outline->terms;
    Leg *leg = leg_of(supply, spot);
    if (!leg->writes)
        return;
    origin = leg->position = term_add(terms, origin, leg->position);
    if (leg->kind == ROUTE_EACH)
        origin =
            term_add(terms, origin, term_mul(terms, spot->counter, leg_of(supply, spot->parts.at[0])->steps));
    for (int i = 0; i < spot->parts.count; i++)
        place(outline, supply, spot->parts.at[i], origin);
}

/* A cell at a corner of the shape, or next to the first, that is seen to get no first value. */
static bool leaves_gap(Outline *outline, const Supply *supply)
{
    Terms *terms = outline->terms;
    const Target *target = supply->target;
    int rank = target->cell->count;
    Term *missed = terms->one;
    FOR_EACH_WRITE (write, supply, ALL_WRITES)
        if (!write->is_step)
            missed = term_and(terms, missed,
                              term_not(terms, write_solve(outline, write->spot, write->part, NULL).reaches));
    Term **cell = NEW(outline->pool, Term *, rank);
    for (int sample = 0; sample <= 2 * rank && missed != terms->zero; sample++) {
        for (int i = 0; i < rank; i++) {
            Term *last = term_offset(terms, target->shape->args[i], -1);
            cell[i] = i != sample / 2 ? terms->zero : sample % 2 ? last : term_min(terms, last, terms->one);
        }
        if (term_replace(terms, missed, target->cell, term_tuple(terms, cell, rank)) == terms->one)
            return true;
    }
    return false;
}

static void find_steps(Outline *outline, Supply *supply)
{
    if (supply->writes.count == 0)
        terms_give_up(outline->terms, "a buffer's stores never run");
    supply->continues =
        supply->writes.at[0].is_step || (supply->parts.at[0] == outline->root && leaves_gap(outline, supply));
    FOR_EACH_WRITE (write, supply, ALL_WRITES) {
        if (supply->continues && (is_in_init(write) || supply->target->count > 1))
            terms_give_up(outline->terms, "a reduction gives only some of its cells a first value");
        write->is_step |= supply->continues;
        supply->steps |= write->is_step ? write_bit(supply, write) : 0;
    }
}

void supply_chart(Outline *outline, Supply *supply)
{
    supply->legs = NEW(outline->pool, Leg, outline->spot_count);
    for (int i = 0; i < supply->parts.count; i++)
        find_writes(outline, supply, supply->parts.at[i]);
    compare_writes(outline, supply);
    find_steps(outline, supply);
    supply->count = chart_parts(outline, supply, supply->parts.at, supply->parts.count, false);
    for (int i = 0; i < supply->parts.count; i++)
        place(outline, supply, supply->parts.at[i], outline->terms->zero);
}

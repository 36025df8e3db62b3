/* A supply's definition: the values of its writes, over the cell and the clock. */
#include "primitives/certify/selections.h"
#include "proofs/terms/replace.h"
#include "spec/same.h"

/* A write, with the counters of the loops around it in terms of the cell and the clock. */
typedef struct {
    Survey *survey;
    const Supply *supply;
    Write *write;
    Solution solution;
    Term *counters, *digits; /* of the loops that take steps */
    Term *reaches;           /* it stores to the cell, at this step if it is one */
    ARRAY(ClockDigit) clock_digits;
} Closing;

/* A remainder by a size would be multiplied out, and its parts might overflow. So it gets a name. */
static Term *named_digit(Outline *outline, Term *digit, Term *extent)
{
    return digit->flags & HAS_SIZE ? outline_counter(outline, outline_index(outline, digit), extent) : digit;
}

static Term *by_clock(const Closing *closing, Term *term)
{
    return term_replace(closing->survey->outline.terms, term, closing->counters, closing->digits);
}

static void read_clock(Closing *closing, Term *clock)
{
    Outline *outline = &closing->survey->outline;
    Terms *terms = outline->terms;
    const Supply *supply = closing->supply;
    SpotList loops = spot_loops(outline, closing->write->part, closing->write->spot);
    bool takes_all = (supply->steps & (supply->steps - 1)) == 0;
    Term *rest = clock; /* the steps since `origin` */
    Term *origin = terms->zero;
    for (int i = 0; i < loops.count; i++) {
        const Spot *loop = loops.at[i];
        const Leg *leg = leg_of(supply, loop);
        if (leg->kind != ROUTE_EACH)
            continue;
        const Leg *body = leg_of(supply, loop->parts.at[0]);
        Term *extent = term_ceiling(terms, loop->extent);
        rest = term_sub(terms, rest, term_sub(terms, leg->position, origin));
        Term *digit = term_div(terms, rest, body->steps);
        if (!takes_all)
            closing->reaches = term_and(terms, closing->reaches, term_below(terms, digit, extent));
        closing->counters = tuple_join(terms, closing->counters, TUPLE(terms, loop->counter));
        closing->digits = tuple_join(terms, closing->digits,
                                     TUPLE(terms, takes_all ? named_digit(outline, digit, extent) : digit));
        PUSH(outline->pool, closing->clock_digits,
             (ClockDigit){loop->id, outline_index(outline, body->steps), outline_index(outline, extent)});
        rest = term_mod(terms, rest, body->steps);
        origin = body->position;
    }
    Term *due = term_sub(terms, leg_of(supply, closing->write->spot)->position, origin);
    closing->reaches = by_clock(closing, term_and(terms, closing->reaches, term_eq(terms, rest, due)));
}

static Closing closing_of(Survey *survey, const Supply *supply, Write *write, Term *clock)
{
    Outline *outline = &survey->outline;
    Term *none = term_tuple(outline->terms, NULL, 0);
    Closing closing = {
        survey, supply,
        write,  write_solve(outline, write->spot, outline->root, write->is_step ? supply : NULL),
        none,   none,
        NULL,   {0}};
    closing.reaches = closing.solution.reaches;
    if (write->is_step)
        read_clock(&closing, clock);
    return closing;
}

/* The write's indices give the simplest answer, where they give one. */
static Term *closed_term(const Closing *closing, Term *term)
{
    Terms *terms = closing->survey->outline.terms;
    const Inverse *inverse = &closing->solution.inverse;
    Term *index = closing->write->spot->index;
    for (int i = 0; i < index->count && term_mentions(terms, term, inverse->unknowns); i++) {
        Term *shift = term_sub(terms, term, index->args[i]);
        if (term_is_over_sizes(shift))
            return term_add(terms, closing->supply->target->cell->args[i], shift);
    }
    return by_clock(closing, inverse_carry(terms, inverse, term));
}

static Id closed_variable(const Closing *closing, Id variable, Term *term)
{
    Outline *outline = &closing->survey->outline;
    Ir *ir = outline->ir;
    int type = ir_get(ir, variable).type;
    Id value = outline_index(outline, closed_term(closing, term));
    Node node = ir_get(ir, value);
    if (node.op == OP_CAST && node.a == variable)
        return variable;
    if (type == TYPE_INT64)
        return value;
    return node.op == OP_INT ? ir_int(ir, (Dtype)type, node.k)
                             : ir_make(ir, (Node){.op = OP_CAST, .type = type, .a = value});
}

static Id accumulator_of(const Closing *closing, Id buffer)
{
    return planner_accumulator(closing->survey->planner,
                               (Dtype)ir_get(closing->survey->outline.ir, buffer).type,
                               buffer != closing->supply->target->buffers[0]);
}

static Id closed(const Closing *closing, Id id);

static Id closed_load(const Closing *closing, Node load)
{
    Outline *outline = &closing->survey->outline;
    if (outline_target(outline, load.a) == closing->supply->target)
        return accumulator_of(closing, load.a);
    Supply *source = supply_for_load(closing->survey, closing->write->spot, load.a);
    supplies_add(outline, &closing->write->sources, source);
    return load_as_tensor(closing->survey, source, load, closed(closing, load.b));
}

static Id closed(const Closing *closing, Id id)
{
    Outline *outline = &closing->survey->outline;
    Node node = ir_get(outline->ir, id);
    if (node.op == OP_LOAD)
        return closed_load(closing, node);
    if (node.op == OP_LET)
        return closed(closing, node.c);
    if (node.op == OP_VAR) {
        Id value = *lookup_node(outline->pool, &outline->lets, id);
        Term *term = outline_term(outline, id);
        return value != NIL ? closed(closing, value) : term ? closed_variable(closing, id, term) : id;
    }
    if (node.a == NIL)
        return id;
    node.a = closed(closing, node.a);
    node.b = closed(closing, node.b);
    node.c = closed(closing, node.c);
    return ir_make(outline->ir, node);
}

/* `one` where the condition holds, and else `other`, with the choice as far down as they are alike. */
static Id either(Outline *outline, Term *condition, Id one, Id other)
{
    Ir *ir = outline->ir;
    if (other == NIL || one == other || expressions_same(ir, one, other))
        return one;
    Node node = ir_get(ir, one);
    Node rival = ir_get(ir, other);
    bool is_index = node.op != OP_CONS && dtype_is_integer((Dtype)node.type) && !expression_reads(ir, one) &&
                    !expression_reads(ir, other);
    if (is_index || node.op != rival.op || node.type != rival.type || node.k != rival.k || node.a == NIL ||
        (node.op == OP_TENSOR && (node.a != rival.a || node.c != rival.c)))
        return ir_make(
            ir, (Node){OP_IF_THEN_ELSE, node.type, outline_condition(outline, condition), one, .c = other});
    node.a = either(outline, condition, node.a, rival.a);
    node.b = either(outline, condition, node.b, rival.b);
    node.c = either(outline, condition, node.c, rival.c);
    return ir_make(ir, node);
}

/* The cell as it was at the start. */
static Id initial_cell(Outline *outline, const Target *target)
{
    Ir *ir = outline->ir;
    int rank = target->cell->count;
    Id *variables = NEW(outline->pool, Id, rank);
    for (int i = 0; i < rank; i++)
        variables[i] = target->variables + i;
    Id buffer = target->buffers[0];
    return ir_make(ir, (Node){OP_TENSOR, ir_get(ir, buffer).type, buffer, .b = ir_list(ir, variables, rank)});
}

static Id member_of(const Closing *closings, int member)
{
    const Supply *supply = closings->supply;
    Outline *outline = &closings->survey->outline;
    Id values[2] = {supply->continues ? initial_cell(outline, supply->target) : NIL,
                    NIL}; /* the first and the next */
    for (int turn = 0; turn < supply->writes.count; turn++) {
        int i = supply->overlays ? turn : supply->writes.count - 1 - turn;
        const Write *write = closings[i].write;
        values[write->is_step] =
            either(outline, closings[i].reaches, closed(&closings[i], write->spot->values[member]),
                   values[write->is_step]);
    }
    Id buffer = supply->target->buffers[member];
    Id so_far = accumulator_of(closings, buffer);
    return plan_node(outline->ir, 0, buffer, values[0], supply->steps ? values[1] : so_far, so_far);
}

static Id definition_of(const Closing *closings)
{
    const Supply *supply = closings->supply;
    Outline *outline = &closings->survey->outline;
    Terms *terms = outline->terms;
    Ir *ir = outline->ir;
    Term *reaches[2] = {supply->continues ? terms->one : terms->zero, terms->zero};
    for (int i = 0; i < supply->writes.count; i++) {
        bool is_step = closings[i].write->is_step;
        reaches[is_step] = term_or(terms, reaches[is_step], closings[i].reaches);
    }
    Id guard =
        supply->steps ? outline_condition(outline, outline_unproved(outline, reaches[0], reaches[1])) : NIL;
    Id schedule = plan_node(ir, 0, guard, outline_index(outline, supply->count), NIL, NIL);
    Id one = member_of(closings, 0);
    Id other = supply->target->count == 2 ? member_of(closings, 1) : one;
    return plan_node(ir, supply->target->cell->count, plan_node(ir, 0, one, other, NIL, NIL),
                     supply->target->variables, schedule, NIL);
}

static Restatement restated(const Closing *last)
{
    Survey *survey = last->survey;
    Outline *outline = &survey->outline;
    const Spot *block = last->write->spot;
    while (block && block->kind != SPOT_BLOCK)
        block = block->parent;
    ARRAY(Id) iterators = {0};
    FOR_EACH (iterator, outline->ir, block ? ir_get(outline->ir, block->id).a : NIL) {
        Term *value = closed_term(last, outline_term(outline, ir_get(outline->ir, iterator).a));
        PUSH(outline->pool, iterators, outline_index(outline, value));
    }
    OwnDefinition own = {.definition = last->supply->own,
                         .domain = box_ranges(outline, target_box(outline, last->supply->target)),
                         .block = block ? block->id : NIL,
                         .iterators = ir_list(outline->ir, iterators.at, iterators.count),
                         .digits = last->clock_digits.at,
                         .digit_count = last->clock_digits.count};
    return survey->restater(survey->context, &own);
}

void supply_define(Survey *survey, Supply *supply)
{
    Outline *outline = &survey->outline;
    const Target *target = supply->target;
    Term *clock = outline_counter(outline, target->variables + target->cell->count, supply->count);
    Closing *closings = NEW(outline->pool, Closing, supply->writes.count);
    for (int i = 0; i < supply->writes.count; i++)
        closings[i] = closing_of(survey, supply, &supply->writes.at[i], clock);
    Id own = definition_of(closings);
    for (int i = 0; i < survey->supplies.count; i++) {
        const Supply *other = survey->supplies.at[i];
        if (other->target == target && other->own != NIL && expressions_same(outline->ir, other->own, own)) {
            supply->own = other->own;
            supply->claimed = other->claimed;
            return;
        }
    }
    supply->own = own;
    if (survey->restater)
        supply->claimed = restated(&closings[supply->writes.count - 1]);
    if (supply->claimed.definition == NIL)
        supply->claimed = (Restatement){.definition = own};
}

#include "primitives/certify/renumber.h"

#include "primitives/schedule/blocks.h"
#include "primitives/schedule/build.h"
#include "proofs/terms/condition.h"

/* Unfolding a chain of definitions that each read the last twice doubles the reads at each. */
enum { MAX_UNFOLDINGS = 256 };

static IdList variables_from(Schedule *s, Id first, int count)
{
    IdList variables = {0};
    for (int i = 0; i < count; i++)
        PUSH(s->pool, variables, first + i);
    return variables;
}

static bool digits_span(Schedule *s, const OwnDefinition *own, Id count)
{
    Term *span = schedule_terms(s)->one;
    if (own->digit_count > 0)
        span = term_mul(schedule_terms(s), as_term(s, own->digits->weight), as_term(s, own->digits->extent));
    return span == as_term(s, count) &&
           (own->digit_count == 0 || is_constant(s, own->digits[own->digit_count - 1].weight, 1));
}

Outlay outlay_of(Schedule *s, const OwnDefinition *own)
{
    Outlay outlay = {*own, .fields = definition_read(&s->ir->arena, own->definition)};
    outlay.own.digits = pool_copy(s->pool, own->digits, (size_t)own->digit_count, sizeof *own->digits);
    outlay.cell = variables_from(s, outlay.fields.first, outlay.fields.rank);
    IdList ranges = list_items(s, own->domain);
    for (int i = 0; i < outlay.cell.count; i++)
        *lookup_node(s->pool, &s->domains, outlay.cell.at[i]) = ranges.at[i];
    Id steps = make_range(s, make_int(s, TYPE_INT64, 0), outlay.fields.count);
    *lookup_node(s->pool, &s->domains, outlay.fields.clock) = steps;
    /* The digits are those of one store, which may take only some of the steps. */
    if (!definition_is_plain(s, own->definition) && !digits_span(s, own, outlay.fields.count)) {
        ClockDigit whole = {NIL, make_int(s, TYPE_INT64, 1), outlay.fields.count};
        outlay.own.digits = pool_copy(s->pool, &whole, 1, sizeof whole);
        outlay.own.digit_count = 1;
    }
    return outlay;
}

bool definition_is_plain(const Schedule *s, Id definition)
{
    return definition != NIL && is_constant(s, definition_read(&s->ir->arena, definition).count, 0);
}

Id read_unfolded(Schedule *s, Id read)
{
    Node tensor = ir_get(s->ir, read);
    Definition d = definition_read(&s->ir->arena, tensor.c);
    Substitution cell = substitution_between(s, variables_from(s, d.first, d.rank), list_items(s, tensor.b));
    return substitute(s, &cell, tensor.a == d.one.a ? d.one.b : d.other.b);
}

/* What a step reads, in the order of the text. The function after is unfolded down to the definitions of the
 * function before, and that down to the same ones. */
typedef struct Reads {
    const struct Reads *after; /* NULL for the function after itself */
    IdList tensors;
    int choices;      /* how many T.if_then_else were passed */
    IdList outermost; /* the conditions of those that are inside no other */
    int depth, unfoldings;
    bool is_pieced; /* an index is a choice, as where a loop was partitioned */
} Reads;

static bool read_is_kept(Renumberer r, const Reads *reads, Id definition)
{
    if (!definition_is_plain(r.s, definition))
        return true;
    if (!reads->after)
        return definition < r.first_new;
    for (int i = 0; i < reads->after->tensors.count; i++)
        if (ir_get(r.s->ir, reads->after->tensors.at[i]).c == definition)
            return true;
    return false;
}

static void reads_collect(Renumberer r, Reads *reads, Id expression)
{
    Node node = ir_get(r.s->ir, expression);
    if (expression == NIL || reads->unfoldings > MAX_UNFOLDINGS)
        return;
    if (node.op == OP_IF_THEN_ELSE && expression_is_scalar(&r.s->ir->arena, expression, SCAN_DEPTH)) {
        reads->is_pieced = true;
        return;
    }
    if (node.op == OP_IF_THEN_ELSE && reads->depth == 0)
        PUSH(r.s->pool, reads->outermost, node.a);
    reads->choices += node.op == OP_IF_THEN_ELSE;
    if (node.op != OP_TENSOR) {
        reads->depth += node.op == OP_IF_THEN_ELSE;
        reads_collect(r, reads, node.a);
        reads_collect(r, reads, node.b);
        reads_collect(r, reads, node.c);
        reads->depth -= node.op == OP_IF_THEN_ELSE;
    } else if (read_is_kept(r, reads, node.c)) {
        PUSH(r.s->pool, reads->tensors, expression);
        reads_collect(r, reads, node.b);
    } else {
        reads->unfoldings++;
        reads_collect(r, reads, read_unfolded(r.s, expression));
    }
}

static Id at_cell(Schedule *s, Cell cell, Id expression)
{
    Substitution indices = substitution_between(s, cell.outlay->cell, cell.indices);
    return substitute(s, &indices, expression);
}

static Reads reads_of(Renumberer r, Cell cell, const Reads *after)
{
    Reads reads = {.after = after};
    Definition d = cell.outlay->fields;
    reads_collect(r, &reads, at_cell(r.s, cell, d.one.c));
    if (d.other.a != d.one.a)
        reads_collect(r, &reads, at_cell(r.s, cell, d.other.c));
    return reads;
}

/* own[i] = source[i] */
typedef struct {
    IdList own, source;
    IdList padding; /* if own's step makes more choices: the conditions of the outermost */
    bool is_pieced;
} Equations;

static void equate(Schedule *s, Equations *equations, Id own, Id source)
{
    if (!expression_is_scalar(&s->ir->arena, own, SCAN_DEPTH) ||
        !expression_is_scalar(&s->ir->arena, source, SCAN_DEPTH))
        return;
    PUSH(s->pool, equations->own, own);
    PUSH(s->pool, equations->source, source);
}

/* An iterator that both blocks have settles what the reads leave open, as in a sliding window. */
static void equate_iterators(Schedule *s, Equations *equations, Cell own, Cell source)
{
    const OwnDefinition *left = &own.outlay->own, *right = &source.outlay->own;
    if (left->block == NIL || right->block == NIL)
        return;
    IdList ours = block_variables(s, block_of(s->ir, left->block));
    IdList theirs = block_variables(s, block_of(s->ir, right->block));
    for (int i = 0; i < ours.count; i++)
        for (int j = 0; j < theirs.count; j++)
            if (ours.at[i] == theirs.at[j])
                equate(s, equations, at_cell(s, own, list_item(s->ir, left->iterators, i)),
                       at_cell(s, source, list_item(s->ir, right->iterators, j)));
}

static bool equations_between(Renumberer r, Cell own, Cell source, Equations *equations)
{
    Schedule *s = r.s;
    Reads ours = reads_of(r, own, NULL);
    Reads theirs = reads_of(r, source, &ours);
    if (ours.tensors.count != theirs.tensors.count)
        return false;
    *equations = (Equations){.padding = ours.choices > theirs.choices ? ours.outermost : (IdList){0}};
    equations->is_pieced = ours.is_pieced || theirs.is_pieced;
    for (int i = 0; i < ours.tensors.count; i++) {
        Node left = ir_get(s->ir, ours.tensors.at[i]), right = ir_get(s->ir, theirs.tensors.at[i]);
        if (left.a != right.a || left.c != right.c)
            return false;
        IdList indices = list_items(s, left.b), others = list_items(s, right.b);
        for (int j = 0; j < indices.count; j++)
            equate(s, equations, indices.at[j], others.at[j]);
    }
    equate_iterators(s, equations, own, source);
    return true;
}

static Id step_from(Schedule *s, const Outlay *outlay, const Id *digits)
{
    Id step = make_int(s, TYPE_INT64, 0);
    for (int i = 0; i < outlay->own.digit_count; i++)
        step = make_binary(s, OP_ADD, step, make_binary(s, OP_MUL, digits[i], outlay->own.digits[i].weight));
    return step;
}

/* A step is solved for as its digits, in which the indices are simple. They are added to the unknowns. */
static void step_open(Schedule *s, const Outlay *outlay, IdList *unknowns, IdList *sides)
{
    int first = unknowns->count;
    for (int i = 0; i < outlay->own.digit_count; i++) {
        Id digit = make_variable(s, make_name(s, "digit"), TYPE_INT64, NIL, outlay->own.digits[i].extent);
        PUSH(s->pool, *unknowns, digit);
    }
    Id step = step_from(s, outlay, unknowns->at + first);
    *sides = list_items(s, substitute_one(s, make_list(s, *sides), outlay->fields.clock, step));
}

static Id normal(Schedule *s, Id expression)
{
    return make_cast(s, TYPE_INT64, expression_of(s, as_term(s, expression), TYPE_INT64));
}

/* The end of the cells on one axis at which the conditions can hold. */
static Id axis_end(Schedule *s, Id variable, IdList conditions)
{
    Terms *terms = schedule_terms(s);
    Node range = ir_get(s->ir, variable_range(s, variable));
    Term *end = term_add(terms, as_term(s, range.a), as_term(s, range.b));
    for (int i = 0; i < conditions.count; i++) {
        Term *condition = as_term(s, conditions.at[i]);
        for (int j = 0; j < conjunct_count(condition); j++) {
            const Term *part = conjunct(condition, j);
            Term *last =
                part->kind == TERM_NONNEGATIVE ? term_add(terms, part->args[0], as_term(s, variable)) : NULL;
            if (last && term_is_over_sizes(last) && !term_is_over_sizes(part->args[0]))
                end = term_offset(terms, last, 1);
        }
    }
    return make_cast(s, TYPE_INT64, expression_of(s, end, TYPE_INT64));
}

/* Where a loop is both spatial and reducing, only the guard ties a step to its cell. The stores do too. */
static void equate_stores(Schedule *s, Equations *equations, const Outlay *own, const Outlay *source)
{
    if (own->own.block == NIL || source->own.block == NIL)
        return;
    IdList ours = nodes_of_kind(s, own->own.block, OP_STORE),
           theirs = nodes_of_kind(s, source->own.block, OP_STORE);
    IdList indices = list_items(s, ir_get(s->ir, ours.at[ours.count - 1]).b);
    IdList others = list_items(s, ir_get(s->ir, theirs.at[theirs.count - 1]).b);
    for (int i = 0; i < indices.count && indices.count == own->cell.count; i++)
        for (int j = 0; j < others.count && others.count == source->cell.count; j++)
            if (ir_get(s->ir, indices.at[i]).op == OP_VAR && indices.at[i] == others.at[j])
                equate(s, equations, own->cell.at[i], source->cell.at[j]);
}

bool cell_guess(Renumberer r, const Outlay *own, const Outlay *source, IdList *indices, IdList *ends)
{
    Schedule *s = r.s;
    Equations equations;
    if (!equations_between(r, (Cell){own, own->cell}, (Cell){source, source->cell}, &equations))
        return false;
    equate_stores(s, &equations, own, source);
    IdList unknowns = variables_from(s, source->fields.first, source->fields.rank);
    step_open(s, source, &unknowns, &equations.source);
    *indices = solve_for(s, unknowns, equations.source, equations.own);
    indices->count = source->cell.count;
    for (int i = 0; equations.padding.count > 0 && i < own->cell.count; i++)
        PUSH(s->pool, *ends, axis_end(s, own->cell.at[i], equations.padding));
    for (int i = 0; i < indices->count; i++)
        indices->at[i] =
            normal(s, substitute_one(s, indices->at[i], own->fields.clock, make_int(s, TYPE_INT64, 0)));
    return true;
}

static IdList source_digits(Schedule *s, const Outlay *source, Equations equations)
{
    IdList digits = {0};
    step_open(s, source, &digits, &equations.source);
    return solve_for(s, digits, equations.source, equations.own);
}

/* That the digits name a live step of the source; NIL if they do at every live step of own. */
static Id condition_of(Schedule *s, const Outlay *own, Cell source, IdList digits, Id forth)
{
    Terms *terms = schedule_terms(s);
    Definition d = source.outlay->fields;
    Term *is_live = as_term(s, substitute_one(s, at_cell(s, source, d.guard), d.clock, forth));
    for (int i = 0; i < digits.count; i++)
        is_live = term_and(
            terms, is_live,
            term_below(terms, as_term(s, digits.at[i]), as_term(s, source.outlay->own.digits[i].extent)));
    return term_holds(s, as_term(s, own->fields.guard), is_live) ? NIL : expression_of(s, is_live, TYPE_BOOL);
}

/* The step of `to` that is in the same iteration of each loop as the step of `from`, or ERR. */
static Id step_by_loops(Schedule *s, const Outlay *from, const Outlay *to)
{
    Id *digits = NEW(s->pool, Id, to->own.digit_count);
    for (int i = 0; i < to->own.digit_count; i++) {
        Id variable = ir_get(s->ir, to->own.digits[i].loop).a;
        const ClockDigit *digit = from->own.digits, *end = digit + from->own.digit_count;
        while (digit < end && ir_get(s->ir, digit->loop).a != variable)
            digit++;
        if (digit == end || as_term(s, digit->extent) != as_term(s, to->own.digits[i].extent))
            return ERR;
        digits[i] = make_binary(
            s, OP_FLOOR_MOD, make_binary(s, OP_FLOOR_DIV, from->fields.clock, digit->weight), digit->extent);
    }
    return normal(s, step_from(s, to, digits));
}

Id renumbering_by_loops(Schedule *s, const Outlay *own, const Outlay *source)
{
    Id forth = step_by_loops(s, own, source);
    Id back = forth == ERR ? ERR : step_by_loops(s, source, own);
    return ir_make(s->ir, (Node){OP_PLAN, .a = forth, .b = back});
}

Id renumbering_by_reads(Renumberer r, const Outlay *own, Cell source)
{
    Schedule *s = r.s;
    Equations equations;
    if (!equations_between(r, (Cell){own, own->cell}, source, &equations))
        return ERR;
    if (equations.is_pieced) /* the pieces take the steps in turn */
        return ir_make(s->ir, (Node){OP_PLAN, .a = own->fields.clock, .b = source.outlay->fields.clock});
    IdList digits = source_digits(s, source.outlay, equations);
    Id forth = normal(s, step_from(s, source.outlay, digits.at));
    Id condition = equations.padding.count > 0 ? condition_of(s, own, source, digits, forth) : NIL;
    IdList unknowns = {0};
    step_open(s, own, &unknowns, &equations.own);
    Id back = normal(s, step_from(s, own, solve_for(s, unknowns, equations.own, equations.source).at));
    return ir_make(s->ir, (Node){OP_PLAN, .a = forth, .b = back, .c = condition});
}

Id renumbering_in_parts(Renumberer r, const Outlay *own, Cell third, Cell source)
{
    Schedule *s = r.s;
    Equations equations;
    if (!equations_between(r, third, source, &equations))
        return ERR;
    Id forth = normal(s, step_from(s, source.outlay, source_digits(s, source.outlay, equations).at));
    IdList unknowns = {0};
    step_open(s, own, &unknowns, &equations.own);
    step_open(s, third.outlay, &unknowns, &equations.own);
    IdList digits = solve_for(s, unknowns, equations.own, equations.source);
    Id part = normal(s, step_from(s, own, digits.at));
    Id back = normal(s, step_from(s, third.outlay, digits.at + own->own.digit_count));
    return ir_make(s->ir, (Node){OP_PLAN, .a = forth, .b = back, .d = part});
}

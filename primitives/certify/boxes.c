/* The box of the cells that a statement stores to, over the counters of the loops around it. */
#include "primitives/certify/supply.h"
#include "proofs/terms/replace.h"

/* Inclusive. */
typedef struct {
    Term *lo, *hi;
} Ends;

/* The variables that run, and the box that they run over. */
typedef struct {
    Terms *terms;
    Term *variables;
    Term **lo, **hi;
} Sweep;

static bool varies(const Sweep *sweep, Term *term)
{
    return term_mentions(sweep->terms, term, sweep->variables);
}

static Ends ends_of(const Sweep *sweep, Term *term);

static Ends plus_multiple(Terms *terms, Ends total, Ends ends, Term *factor)
{
    bool falls = factor->range.hi <= 0;
    return (Ends){term_add(terms, total.lo, term_mul(terms, falls ? ends.hi : ends.lo, factor)),
                  term_add(terms, total.hi, term_mul(terms, falls ? ends.lo : ends.hi, factor))};
}

static Ends ends_of_remainder(const Sweep *sweep, Term *dividend, Ends ends, Term *divisor)
{
    Terms *terms = sweep->terms;
    Term *quotient = term_div(terms, dividend, divisor);
    if (varies(sweep, quotient))
        return (Ends){terms->zero, term_offset(terms, divisor, -1)};
    return plus_multiple(terms, ends, (Ends){quotient, quotient}, term_scale(terms, divisor, -1));
}

static Ends ends_of_sum(const Sweep *sweep, Term *sum)
{
    Terms *terms = sweep->terms;
    Modulo modulo;
    if (sum_find_modulo(terms, sum, &modulo))
        return plus_multiple(
            terms, ends_of(sweep, modulo.rest),
            ends_of_remainder(sweep, modulo.dividend, ends_of(sweep, modulo.dividend), modulo.divisor),
            modulo.factor);
    Ends total = {term_constant(terms, sum->k), term_constant(terms, sum->k)};
    for (int i = 0; i < sum->count; i++)
        total = plus_multiple(terms, total, ends_of(sweep, sum->args[i]),
                              term_constant(terms, sum->coefficients[i]));
    return total;
}

/* Products, quotients and extremes are taken to rise with each operand that varies. */
static Ends ends_of(const Sweep *sweep, Term *term)
{
    Terms *terms = sweep->terms;
    if (!varies(sweep, term))
        return (Ends){term, term};
    int at = tuple_find(sweep->variables, term);
    if (at >= 0)
        return (Ends){sweep->lo[at], sweep->hi[at]};
    if (term->kind == TERM_SUM)
        return ends_of_sum(sweep, term);
    if (term->kind < TERM_PRODUCT || term->kind > TERM_MAX)
        return (Ends){term_constant(terms, term->range.lo), term_constant(terms, term->range.hi)};
    Term **lo = NEW(terms->pool, Term *, term->count);
    Term **hi = NEW(terms->pool, Term *, term->count);
    for (int i = 0; i < term->count; i++) {
        Ends ends = ends_of(sweep, term->args[i]);
        lo[i] = ends.lo;
        hi[i] = ends.hi;
    }
    return (Ends){term_with_args(terms, term, lo), term_with_args(terms, term, hi)};
}

/* An index as it is written shows its remainders, which its normal form may hide. */
static Ends written_ends(Outline *outline, const Sweep *sweep, Id index)
{
    Terms *terms = outline->terms;
    Node node = ir_get(outline->ir, index);
    Term *term = outline_term(outline, index);
    Id binding = node.op == OP_VAR ? *lookup_node(outline->pool, &outline->bindings, index) : NIL;
    if (binding != NIL || node.op == OP_CAST)
        return written_ends(outline, sweep, node.op == OP_CAST ? node.a : binding);
    Ends normal = ends_of(sweep, term);
    if (!varies(sweep, term) || node.op < OP_ADD || node.op > OP_FLOOR_MOD || term->kind == TERM_VARIABLE)
        return normal;
    Ends left = written_ends(outline, sweep, node.a);
    Ends right = written_ends(outline, sweep, node.b);
    Ends ends = normal;
    if (node.op == OP_ADD || node.op == OP_SUB)
        ends = plus_multiple(terms, left, right, term_constant(terms, node.op == OP_ADD ? 1 : -1));
    else if (node.op == OP_MUL && right.lo == right.hi)
        ends = plus_multiple(terms, (Ends){terms->zero, terms->zero}, left, right.lo);
    else if (node.op == OP_FLOOR_DIV && right.lo == right.hi)
        ends = (Ends){term_div(terms, left.lo, right.lo), term_div(terms, left.hi, right.lo)};
    else if (node.op == OP_FLOOR_MOD && right.lo == right.hi)
        ends = ends_of_remainder(sweep, outline_term(outline, node.a), left, right.lo);
    return (Ends){term_le(terms, ends.lo, normal.lo) == terms->one ? normal.lo : ends.lo,
                  term_le(terms, normal.hi, ends.hi) == terms->one ? normal.hi : ends.hi};
}

/* The lesser or the greater, without a choice where the solver can tell. */
static Term *extreme(Outline *outline, TermKind kind, Term *a, Term *b)
{
    Terms *terms = outline->terms;
    if (outline_proves(outline, terms->one, term_le(terms, a, b)))
        return kind == TERM_MIN ? a : b;
    if (outline_proves(outline, terms->one, term_le(terms, b, a)))
        return kind == TERM_MIN ? b : a;
    return kind == TERM_MIN ? term_min(terms, a, b) : term_max(terms, a, b);
}

static Sweep sweep_new(Terms *terms, Term *variables)
{
    return (Sweep){terms, variables, NEW(terms->pool, Term *, variables->count),
                   NEW(terms->pool, Term *, variables->count)};
}

static Sweep sweep_of_loops(Outline *outline, SpotList loops)
{
    Terms *terms = outline->terms;
    Sweep sweep = sweep_new(terms, loop_counters(outline, loops));
    for (int i = 0; i < loops.count; i++) {
        sweep.lo[i] = terms->zero;
        sweep.hi[i] = term_offset(terms, ends_of(&sweep, loops.at[i]->extent).hi, -1);
    }
    return sweep;
}

static Term *inside(const Sweep *box)
{
    Terms *terms = box->terms;
    Term *all = terms->one;
    for (int i = 0; i < box->variables->count; i++)
        all = term_and(terms, all,
                       term_and(terms, term_le(terms, box->lo[i], box->variables->args[i]),
                                term_le(terms, box->variables->args[i], box->hi[i])));
    return all;
}

/* Narrows one axis by `room` >= 0, where the atom is its variable or a quotient of that. */
static void clip_axis(Outline *outline, Sweep *box, Term *room, int addend, int axis)
{
    Terms *terms = outline->terms;
    Term *variable = box->variables->args[axis];
    Term *atom = addend_atom(room, addend);
    Wide scale = addend_coefficient(room, addend);
    Term *rest = term_sub(terms, room, term_scale(terms, atom, scale));
    if (term_mentions(terms, rest, TUPLE(terms, variable)))
        return;
    Term *slack = term_div(terms, ends_of(box, rest).hi, term_constant(terms, wide_abs(scale)));
    Term *bound = scale > 0 ? term_scale(terms, slack, -1) : slack;
    if (atom != variable) {
        Term *shift = atom->kind == TERM_QUOTIENT ? term_sub(terms, atom->args[0], variable) : atom;
        if (varies(box, shift))
            return;
        bound = term_mul(terms, term_offset(terms, bound, scale < 0), atom->args[1]);
        bound = term_sub(terms, term_offset(terms, bound, scale < 0 ? -1 : 0), shift);
    }
    if (outline_proves(outline, inside(box),
                       scale > 0 ? term_le(terms, bound, variable) : term_le(terms, variable, bound)))
        return;
    if (scale > 0)
        box->lo[axis] = term_max(terms, box->lo[axis], bound);
    else
        box->hi[axis] = term_min(terms, box->hi[axis], bound);
}

static Term *condition_at(Terms *terms, Term *condition, Term *variable, Wide value)
{
    return term_replace(terms, condition, TUPLE(terms, variable), TUPLE(terms, term_constant(terms, value)));
}

/* For a condition on several digits of one axis and nothing else, which is taken to hold up to some cell. */
static bool clip_by_search(Terms *terms, Sweep *box, Term *condition, int axis)
{
    Term *variable = box->variables->args[axis];
    Wide holds = variable->range.lo, fails = variable->range.hi;
    if (condition->kind != TERM_NONNEGATIVE || addend_count(condition->args[0]) < 2 || fails >= UNBOUNDED ||
        condition_at(terms, condition, variable, holds) != terms->one ||
        condition_at(terms, condition, variable, fails) != terms->zero)
        return false;
    while (fails - holds > 1) {
        Wide middle = holds + (fails - holds) / 2;
        Term *truth = condition_at(terms, condition, variable, middle);
        if (truth->kind != TERM_CONSTANT)
            return false;
        *(truth == terms->one ? &holds : &fails) = middle;
    }
    box->hi[axis] = term_min(terms, box->hi[axis], term_constant(terms, holds));
    return true;
}

static void clip(Outline *outline, Sweep *box, Term *condition)
{
    Terms *terms = outline->terms;
    int rank = box->variables->count;
    if (rank == 0 || outline_proves(outline, inside(box), condition))
        return;
    if (!varies(box, condition)) {
        box->hi[0] = term_choice(terms, condition, box->hi[0], term_constant(terms, -1));
        return;
    }
    for (int axis = 0; axis < rank; axis++)
        if (clip_by_search(terms, box, condition, axis))
            return;
    for (int axis = 0; axis < rank && condition->kind == TERM_NONNEGATIVE; axis++)
        for (int i = 0; i < addend_count(condition->args[0]); i++)
            if (term_mentions(terms, addend_atom(condition->args[0], i),
                              TUPLE(terms, box->variables->args[axis])))
                clip_axis(outline, box, condition->args[0], i, axis);
}

static Box write_box(Outline *outline, Spot *write, Spot *top)
{
    Terms *terms = outline->terms;
    const Target *target = write->target;
    int rank = target->cell->count;
    Sweep loops = sweep_of_loops(outline, spot_loops(outline, top, write));
    Sweep box = sweep_new(terms, target->cell);
    for (int i = 0; i < rank; i++) {
        Ends ends = written_ends(outline, &loops, list_item(outline->ir, write->indices, i));
        Term *last = term_offset(terms, target->shape->args[i], -1);
        box.lo[i] = extreme(outline, TERM_MAX, ends.lo, terms->zero);
        /* A loop over an axis that a size splits is taken to cover it. */
        bool is_whole = ends.hi->flags & HAS_SIZE && term_is_over_sizes(ends.hi) && ends.lo == terms->zero &&
                        !outline_proves(outline, terms->one, term_le(terms, ends.hi, last));
        box.hi[i] = is_whole ? last : extreme(outline, TERM_MIN, ends.hi, last);
    }
    if (spot_conditions(outline, top, write) != terms->one) {
        Term *permitted = write_solve(outline, write, top, NULL).permitted;
        for (int i = 0; i < conjunct_count(permitted); i++)
            clip(outline, &box, conjunct(permitted, i));
    }
    return (Box){term_tuple(terms, box.lo, rank), term_tuple(terms, box.hi, rank)};
}

static Box box_of_shape(Outline *outline, const Target *target)
{
    Terms *terms = outline->terms;
    Sweep box = sweep_new(terms, target->cell);
    int rank = target->cell->count;
    for (int i = 0; i < rank; i++) {
        box.lo[i] = terms->zero;
        box.hi[i] = term_offset(terms, target->shape->args[i], -1);
    }
    return (Box){term_tuple(terms, box.lo, rank), term_tuple(terms, box.hi, rank)};
}

/* A box whose tuples are NULL is empty. */
static Box box_hull(Outline *outline, Box a, Box b)
{
    Terms *terms = outline->terms;
    if (!a.lo)
        return b;
    Sweep hull = sweep_new(terms, a.lo);
    for (int i = 0; i < a.lo->count; i++) {
        hull.lo[i] = term_min(terms, a.lo->args[i], b.lo->args[i]);
        hull.hi[i] = term_max(terms, a.hi->args[i], b.hi->args[i]);
    }
    return (Box){term_tuple(terms, hull.lo, a.lo->count), term_tuple(terms, hull.hi, a.lo->count)};
}

static Box box_below(Outline *outline, Box box, Id ends)
{
    Terms *terms = outline->terms;
    Term **hi = NEW(terms->pool, Term *, box.hi->count);
    for (int i = 0; i < box.hi->count; i++) {
        Term *end = outline_term(outline, list_item(outline->ir, ends, i));
        hi[i] = term_min(terms, box.hi->args[i], term_offset(terms, end, -1));
    }
    return (Box){box.lo, term_tuple(terms, hi, box.hi->count)};
}

Box supply_box(Outline *outline, const Supply *supply, WriteSet writes, Spot *top)
{
    if (supply->parts.at[0] == outline->root)
        return box_of_shape(outline, supply->target);
    const Write *first = first_write(supply, writes);
    Box box = write_box(outline, first->spot, top ? top : first->part);
    FOR_EACH_WRITE (write, supply, writes & (writes - 1))
        box = box_hull(outline, box, write_box(outline, write->spot, top ? top : write->part));
    return supply->claimed.ends == NIL ? box : box_below(outline, box, supply->claimed.ends);
}

Box target_box(Outline *outline, const Target *target)
{
    Box box = {0};
    for (int i = 0; i < outline->writes.count; i++)
        if (outline->writes.at[i]->target == target)
            box = box_hull(outline, box, write_box(outline, outline->writes.at[i], outline->root));
    return box;
}

Term *tuple_with(Terms *terms, const Term *tuple, int at, Term *item)
{
    Term **items = NEW(terms->pool, Term *, tuple->count);
    for (int i = 0; i < tuple->count; i++)
        items[i] = i == at ? item : tuple->args[i];
    return term_tuple(terms, items, tuple->count);
}

Margins box_margins(Outline *outline, const Target *target, Box whole, Box inner)
{
    Terms *terms = outline->terms;
    Margins margins = {0};
    for (int i = 0; i < target->cell->count; i++) {
        Term *cell = target->cell->args[i];
        Term *below = term_min(terms, whole.hi->args[i], term_offset(terms, inner.lo->args[i], -1));
        Term *above = term_max(terms, whole.lo->args[i], term_offset(terms, inner.hi->args[i], 1));
        if (inner.lo->args[i] != whole.lo->args[i])
            PUSH(outline->pool, margins,
                 (Margin){{whole.lo, tuple_with(terms, whole.hi, i, below)}, term_le(terms, cell, below)});
        if (inner.hi->args[i] != whole.hi->args[i])
            PUSH(outline->pool, margins,
                 (Margin){{tuple_with(terms, whole.lo, i, above), whole.hi}, term_le(terms, above, cell)});
    }
    return margins;
}

Term *box_holds_cell(Outline *outline, Box box, const Target *target)
{
    return inside(&(Sweep){outline->terms, target->cell, box.lo->args, box.hi->args});
}

/* min(a, b) - c has a wider range than min(a - c, b - c). */
static Term *less(Terms *terms, Term *hi, Term *lo)
{
    if (hi->kind == TERM_MIN)
        return term_min(terms, less(terms, hi->args[0], lo), less(terms, hi->args[1], lo));
    if (hi->kind == TERM_CHOICE)
        return term_choice(terms, hi->args[0], less(terms, hi->args[1], lo), terms->zero);
    if (lo->kind == TERM_MAX)
        return term_min(terms, less(terms, hi, lo->args[0]), less(terms, hi, lo->args[1]));
    return term_offset(terms, term_sub(terms, hi, lo), 1);
}

Id box_ranges(Outline *outline, Box box)
{
    Id *ranges = NEW(outline->pool, Id, box.lo->count);
    for (int i = 0; i < box.lo->count; i++) {
        Id start = outline_index(outline, box.lo->args[i]);
        Id extent = outline_index(outline, less(outline->terms, box.hi->args[i], box.lo->args[i]));
        ranges[i] = ir_make(outline->ir, (Node){.op = OP_RANGE, .a = start, .b = extent});
    }
    return ir_list(outline->ir, ranges, box.lo->count);
}

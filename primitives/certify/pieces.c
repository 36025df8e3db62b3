/* A claim is about a box, but the cells of a layout that does not divide its axis are a few boxes: those
 * whose digits come before the digits of the old extent. Each is taught apart, and a reader asks which it is
 * in. */
#include "primitives/certify/supply.h"
#include "proofs/terms/replace.h"

enum { MAX_PIECES = 8, MAX_CASES = 64 };

/* The cell's digits must add up to less than the bound, or to more. */
typedef struct {
    Wide *weights; /* for each axis; 0 if it is no digit */
    Term *bound;
    int sign; /* 1 for more, and -1 for less */
} Numeral;

/* k - x // d >= 0 is (k + 1) * d - 1 - x >= 0. */
static Term *room_undivided(Terms *terms, Term *room)
{
    if (addend_count(room) != 1 || addend_coefficient(room, 0) != -1 ||
        addend_atom(room, 0)->kind != TERM_QUOTIENT)
        return room;
    Term *quotient = addend_atom(room, 0);
    Term *end = term_mul(terms, term_offset(terms, term_add(terms, room, quotient), 1), quotient->args[1]);
    return term_sub(terms, term_offset(terms, end, -1), quotient->args[0]);
}

static bool numeral_read(Outline *outline, Term *cell, Term *condition, Numeral *numeral)
{
    Terms *terms = outline->terms;
    if (condition->kind != TERM_NONNEGATIVE)
        return false;
    Term *room = room_undivided(terms, condition->args[0]);
    Term *rest = term_offset(terms, room, 1);
    *numeral = (Numeral){NEW(outline->pool, Wide, cell->count), NULL, 0};
    int digits = 0;
    for (int i = 0; i < addend_count(room); i++) {
        int axis = tuple_find(cell, addend_atom(room, i));
        Wide weight = addend_coefficient(room, i);
        if (axis < 0 || weight * numeral->sign < 0)
            continue;
        numeral->sign = weight < 0 ? -1 : 1;
        numeral->weights[axis] = wide_abs(weight);
        rest = term_sub(terms, rest, term_scale(terms, cell->args[axis], weight));
        digits++;
    }
    numeral->bound = term_scale(terms, rest, -numeral->sign);
    return digits > 1 && !term_mentions(terms, rest, cell);
}

/* The axis of the greatest weight below `above`, or -1. */
static int next_digit(Numeral numeral, int rank, Wide above)
{
    int found = -1;
    for (int i = 0; i < rank; i++)
        if (0 < numeral.weights[i] && numeral.weights[i] < above &&
            (found < 0 || numeral.weights[i] > numeral.weights[found]))
            found = i;
    return found;
}

static bool box_is_empty(Terms *terms, Box box)
{
    for (int i = 0; i < box.lo->count; i++)
        if (term_le(terms, box.lo->args[i], box.hi->args[i]) == terms->zero)
            return true;
    return false;
}

static Box box_clipped(Terms *terms, Box box, int axis, Term *lo, Term *hi)
{
    return (Box){tuple_with(terms, box.lo, axis, term_max(terms, box.lo->args[axis], lo)),
                 tuple_with(terms, box.hi, axis, term_min(terms, box.hi->args[axis], hi))};
}

/* One piece for each digit: the cells that first differ from the bound there. */
static void box_split(Outline *outline, Box box, Numeral numeral, Boxes *pieces)
{
    Terms *terms = outline->terms;
    Term *rest = numeral.bound;
    for (int axis = next_digit(numeral, box.lo->count, UNBOUNDED); axis >= 0;
         axis = next_digit(numeral, box.lo->count, numeral.weights[axis])) {
        Term *weight = term_constant(terms, numeral.weights[axis]);
        Term *digit = term_div(terms, rest, weight);
        Term *beside = term_offset(terms, digit, numeral.sign);
        Box piece = numeral.sign < 0 ? box_clipped(terms, box, axis, box.lo->args[axis], beside)
                                     : box_clipped(terms, box, axis, beside, box.hi->args[axis]);
        if (!box_is_empty(terms, piece))
            PUSH(outline->pool, *pieces, piece);
        box = box_clipped(terms, box, axis, digit, digit);
        rest = term_mod(terms, rest, weight);
    }
}

Boxes supply_pieces(Outline *outline, const Supply *supply)
{
    Boxes pieces = {0};
    WriteSet firsts = leg_of(supply, supply->parts.at[0])->writes & ~supply->steps;
    if (supply->parts.at[0] == outline->root || supply->overlays || !firsts || (firsts & (firsts - 1)) ||
        supply->target->cell->count < 2)
        return pieces;
    const Write *write = first_write(supply, firsts);
    Term *reaches = write_solve(outline, write->spot, write->part, NULL).reaches;
    for (int i = 0; i < conjunct_count(reaches); i++) {
        Numeral numeral;
        if (!numeral_read(outline, supply->target->cell, conjunct(reaches, i), &numeral))
            continue;
        Box whole = supply_box(outline, supply, firsts, NULL);
        if (outline_proves(outline, box_holds_cell(outline, whole, supply->target), conjunct(reaches, i)))
            continue;
        if (pieces.count == 0)
            PUSH(outline->pool, pieces, whole);
        Boxes finer = {0};
        for (int j = 0; j < pieces.count; j++)
            box_split(outline, pieces.at[j], numeral, &finer);
        if (finer.count > MAX_PIECES)
            return (Boxes){0};
        pieces = finer;
    }
    return pieces;
}

bool part_is_pieced(const Supply *supply, int part)
{
    for (int i = 1; i <= part; i++)
        if (leg_of(supply, supply->parts.at[i])->writes & ~supply->steps)
            return false;
    return supply->pieces.count > 0;
}

/* NULL unless the load is of the source, at indices that depend on no data. */
static Term *index_into(Outline *outline, const Supply *source, Node load)
{
    if (!part_is_pieced(source, source->parts.count - 1) || outline_target(outline, load.a) != source->target)
        return NULL;
    FOR_EACH (index, outline->ir, load.b)
        if (!outline_term(outline, index))
            return NULL;
    return outline_tuple(outline, load.b);
}

Id route_in_each_piece(Outline *outline, const Supply *source, Term *index, Id from, Id route)
{
    Node cases = {OP_PLAN, .k = ROUTE_CASES, .a = from, .b = ir_get(outline->ir, route).b};
    Id rest = route;
    for (int i = source->pieces.count - 1; i-- > 0;) {
        Term *holds = box_holds_cell(outline, source->pieces.at[i], source->target);
        cases.c =
            outline_condition(outline, term_replace(outline->terms, holds, source->target->cell, index));
        cases.d = ir_list(outline->ir, (Id[]){route, rest}, 2);
        rest = ir_make(outline->ir, cases);
    }
    return rest;
}

Id route_by_pieces(Outline *outline, const Write *write, Id route)
{
    int cases = 1;
    for (int i = 0; i < write->sources.count; i++)
        for (int j = 0; j < write->spot->loads.count; j++) {
            const Supply *source = write->sources.at[i];
            Term *index = index_into(outline, source, ir_get(outline->ir, write->spot->loads.at[j]));
            if (index && cases * source->pieces.count <= MAX_CASES) {
                cases *= source->pieces.count;
                route = route_in_each_piece(outline, source, index, ir_get(outline->ir, route).a, route);
            }
        }
    return route;
}

#include "proofs/solver/linear.h"

#include <string.h>

/* Past these, constraints are dropped or the search ends, which loses only answers. */
enum { MAX_COLUMNS = 64, MAX_ROWS = 256, MAX_LITERALS = 256, MAX_CASES = 96, TIGHTENING_ROUNDS = 4 };
#define MAX_COEFFICIENT ((Wide)1 << 46)
#define MAX_BOUND ((Wide)1 << 72)

/* constant + the sum of coefficients[c] * column c >= 0. Coefficients outside `used` mean nothing. */
typedef struct {
    uint64_t used;
    Wide constant;
    int64_t coefficients[MAX_COLUMNS];
} Row;

struct Linear {
    Terms *terms;
    Term *literals[MAX_LITERALS], *alternatives[MAX_LITERALS];
    int literal_count, alternative_count, cases_left;

    const Term *atoms[MAX_COLUMNS];
    Interval bounds[MAX_COLUMNS];
    Row *rows[MAX_ROWS]; /* the first row_count are live, and the rest spare or not made yet */
    int column_count, row_count;
    bool contradiction;
};

#define FOR_EACH_COLUMN(column, mask)                                                                        \
    for (uint64_t column##_rest = (mask), column;                                                            \
         column##_rest && ((column) = (uint64_t)__builtin_ctzll(column##_rest), true);                       \
         column##_rest &= column##_rest - 1)

Linear *linear_new(Terms *terms)
{
    Linear *linear = NEW(terms->pool, Linear, 1);
    linear->terms = terms;
    return linear;
}

static uint64_t bit(uint64_t column)
{
    return (uint64_t)1 << column;
}

static int64_t coefficient(const Row *row, uint64_t column)
{
    return row->used & bit(column) ? row->coefficients[column] : 0;
}

/* The end of the column's bounds at which its addend is greatest, or least. */
static Wide extreme_end(const Linear *linear, const Row *row, uint64_t column, bool greatest)
{
    return (row->coefficients[column] > 0) == greatest ? linear->bounds[column].hi
                                                       : linear->bounds[column].lo;
}

/* The greatest or least value of the row's left side over the columns in `mask`. */
static bool row_extreme(const Linear *linear, const Row *row, uint64_t mask, bool greatest, Wide *extreme)
{
    *extreme = row->constant;
    FOR_EACH_COLUMN (column, mask) {
        Wide end = extreme_end(linear, row, column, greatest);
        if (wide_abs(end) >= MAX_BOUND)
            return false;
        *extreme += end * row->coefficients[column];
    }
    return true;
}

/* From scale * column + rest >= 0. A new bound stops short of UNBOUNDED, which a value may exceed. */
static bool narrow(Linear *linear, uint64_t column, int64_t scale, Wide rest)
{
    Interval *bounds = &linear->bounds[column];
    Interval old = *bounds;
    if (scale > 0)
        bounds->lo = wide_max(old.lo, wide_min(-wide_floor_div(rest, scale), UNBOUNDED - 1));
    else
        bounds->hi = wide_min(old.hi, wide_max(wide_floor_div(rest, -scale), 1 - UNBOUNDED));
    linear->contradiction |= bounds->lo > bounds->hi;
    return bounds->lo != old.lo || bounds->hi != old.hi;
}

/* Divides by the coefficients' common factor, rounding the constant down: the step that uses integrality. */
static void round_row(Row *row)
{
    Wide content = 0;
    FOR_EACH_COLUMN (column, row->used)
        if ((content = wide_gcd(content, row->coefficients[column])) == 1)
            return;
    if (content == 0)
        return;
    FOR_EACH_COLUMN (column, row->used)
        row->coefficients[column] /= (int64_t)content;
    row->constant = wide_floor_div(row->constant, content);
}

static void fix_constant_columns(const Linear *linear, Row *row)
{
    FOR_EACH_COLUMN (column, row->used) {
        Interval bounds = linear->bounds[column];
        if (bounds.lo == bounds.hi && wide_abs(bounds.lo) < MAX_BOUND) {
            row->constant += bounds.lo * row->coefficients[column];
            row->used &= ~bit(column);
        }
    }
}

/* Whether the row still says more than the bounds do, after it has been simplified by them. */
static bool settle(Linear *linear, Row *row)
{
    fix_constant_columns(linear, row);
    round_row(row);
    Wide extreme;
    if (row_extreme(linear, row, row->used, true, &extreme) && extreme < 0)
        linear->contradiction = true;
    if (linear->contradiction || (row_extreme(linear, row, row->used, false, &extreme) && extreme >= 0))
        return false;
    if (__builtin_popcountll(row->used) > 1)
        return wide_abs(row->constant) < MAX_BOUND;
    FOR_EACH_COLUMN (column, row->used)
        narrow(linear, column, row->coefficients[column], row->constant);
    return false;
}

static bool same_left_side(const Row *a, const Row *b)
{
    if (a->used != b->used)
        return false;
    FOR_EACH_COLUMN (column, a->used)
        if (a->coefficients[column] != b->coefficients[column])
            return false;
    return true;
}

/* The row to fill before keep_row, or NULL. */
static Row *spare_row(Linear *linear)
{
    if (linear->row_count == MAX_ROWS)
        return NULL;
    Row **slot = &linear->rows[linear->row_count];
    if (!*slot)
        *slot = NEW(linear->terms->pool, Row, 1);
    (*slot)->used = 0;
    return *slot;
}

static void keep_row(Linear *linear, int first_rival)
{
    Row *row = linear->rows[linear->row_count];
    if (!settle(linear, row))
        return;
    for (int i = first_rival; i < linear->row_count; i++)
        if (same_left_side(linear->rows[i], row)) {
            linear->rows[i]->constant = wide_min(linear->rows[i]->constant, row->constant);
            return;
        }
    linear->row_count++;
}

static void drop_row(Linear *linear, int index)
{
    Row *row = linear->rows[index];
    linear->rows[index] = linear->rows[--linear->row_count];
    linear->rows[linear->row_count] = row;
}

static bool set_coefficient(Row *row, uint64_t column, Wide value)
{
    row->coefficients[column] = (int64_t)value;
    row->used |= value != 0 ? bit(column) : 0;
    return wide_abs(value) < MAX_COEFFICIENT;
}

static int column_of(Linear *linear, const Term *atom)
{
    for (int i = 0; i < linear->column_count; i++)
        if (linear->atoms[i] == atom)
            return i;
    if (linear->column_count == MAX_COLUMNS)
        return -1;
    linear->atoms[linear->column_count] = atom;
    linear->bounds[linear->column_count] = atom->range;
    return linear->column_count++;
}

/* sign * sum + offset >= 0 */
static void add_sum(Linear *linear, Term *sum, int sign, int offset)
{
    Row *row = spare_row(linear);
    if (!row)
        return;
    row->constant = sign * constant_part(sum) + offset;
    for (int i = 0; i < addend_count(sum); i++) {
        int column = column_of(linear, addend_atom(sum, i));
        if (column < 0 || !set_coefficient(row, (uint64_t)column, sign * addend_coefficient(sum, i)))
            return;
    }
    keep_row(linear, 0);
}

static void add_literal(Linear *linear, Term *literal)
{
    if (literal->kind == TERM_NONNEGATIVE)
        add_sum(linear, literal->args[0], 1, 0);
    else if (literal->kind == TERM_NOT)
        add_sum(linear, literal->args[0], -1, 0);
    else
        add_sum(linear, literal, 1, -1);
}

static void tighten_bounds(Linear *linear)
{
    bool changed = true;
    for (int round = 0; changed && round < TIGHTENING_ROUNDS; round++) {
        changed = false;
        for (int i = linear->row_count - 1; i >= 0 && !linear->contradiction; i--) {
            Row *row = linear->rows[i];
            if (!settle(linear, row)) {
                drop_row(linear, i);
                changed = true;
                continue;
            }
            Wide rest;
            FOR_EACH_COLUMN (column, row->used)
                if (row_extreme(linear, row, row->used & ~bit(column), true, &rest))
                    changed |= narrow(linear, column, row->coefficients[column], rest);
        }
    }
}

/* Adds the combination of a lower and an upper bound on `column` in which it cancels. */
static void combine(Linear *linear, const Row *lower, const Row *upper, uint64_t column, int first_new)
{
    Row *row = spare_row(linear);
    if (!row)
        return;
    Wide lower_scale = -upper->coefficients[column];
    Wide upper_scale = lower->coefficients[column];
    row->constant = lower_scale * lower->constant + upper_scale * upper->constant;
    FOR_EACH_COLUMN (other, lower->used | upper->used)
        if (!set_coefficient(row, other,
                             lower_scale * coefficient(lower, other) +
                                 upper_scale * coefficient(upper, other)))
            return;
    keep_row(linear, first_new);
}

static void combine_with_bound(Linear *linear, const Row *row, uint64_t column, int first_new)
{
    Wide end = extreme_end(linear, row, column, true);
    Row *result = wide_abs(end) < MAX_BOUND ? spare_row(linear) : NULL;
    if (!result)
        return;
    memcpy(result, row, sizeof *row);
    result->constant += end * row->coefficients[column];
    result->used &= ~bit(column);
    keep_row(linear, first_new);
}

static void eliminate(Linear *linear, uint64_t column)
{
    int old_count = linear->row_count;
    for (int i = 0; i < old_count && !linear->contradiction; i++) {
        const Row *row = linear->rows[i];
        if (!(row->used & bit(column)))
            continue;
        combine_with_bound(linear, row, column, old_count);
        for (int j = 0; j < old_count && row->coefficients[column] > 0; j++)
            if (coefficient(linear->rows[j], column) < 0)
                combine(linear, row, linear->rows[j], column, old_count);
    }
    for (int i = old_count - 1; i >= 0; i--)
        if (linear->rows[i]->used & bit(column))
            drop_row(linear, i);
}

/* Low digits go first: removing a column whose coefficients are all 1 on one side loses no integer fact,
 * and leaves the high digits with a common factor to round by. */
static uint64_t cheapest_column(const Linear *linear)
{
    struct {
        int count[2];
        int64_t largest[2];
    } sides[MAX_COLUMNS];
    memset(sides, 0, (size_t)linear->column_count * sizeof *sides);
    uint64_t present = 0;
    for (int i = 0; i < linear->row_count; i++) {
        const Row *row = linear->rows[i];
        present |= row->used;
        FOR_EACH_COLUMN (column, row->used) {
            int side = row->coefficients[column] > 0;
            sides[column].count[side]++;
            sides[column].largest[side] =
                (int64_t)wide_max(sides[column].largest[side], wide_abs(row->coefficients[column]));
        }
    }
    uint64_t best = 0;
    Wide best_cost = UNBOUNDED;
    FOR_EACH_COLUMN (column, present) {
        Wide loss = wide_max(wide_min(sides[column].largest[0], sides[column].largest[1]), 1);
        Wide cost = loss * MAX_ROWS * MAX_ROWS + (Wide)sides[column].count[0] * sides[column].count[1];
        if (cost < best_cost) {
            best = column;
            best_cost = cost;
        }
    }
    return best;
}

static bool literals_contradict(Linear *linear)
{
    linear->column_count = linear->row_count = 0;
    linear->contradiction = false;
    for (int i = linear->literal_count - 1; i >= 0 && !linear->contradiction; i--)
        add_literal(linear, linear->literals[i]);
    for (tighten_bounds(linear); linear->row_count > 0 && !linear->contradiction; tighten_bounds(linear))
        eliminate(linear, cheapest_column(linear));
    return linear->contradiction;
}

static void assume(Linear *linear, Term *condition)
{
    for (int i = 0; i < conjunct_count(condition); i++) {
        Term *part = conjunct(condition, i);
        if (part->kind == TERM_OR && linear->alternative_count < MAX_LITERALS)
            linear->alternatives[linear->alternative_count++] = part;
        else if (part->kind != TERM_OR && linear->literal_count < MAX_LITERALS)
            linear->literals[linear->literal_count++] = part;
    }
}

/* Assumes the condition too, and splits the alternatives from `next` on, one by one. */
static bool refutes(Linear *linear, Term *condition, int next)
{
    if (linear->cases_left-- <= 0)
        return false;
    int literal_count = linear->literal_count;
    int alternative_count = linear->alternative_count;
    assume(linear, condition);
    bool refuted = literals_contradict(linear);
    if (!refuted && next < linear->alternative_count) {
        const Term *alternatives = linear->alternatives[next];
        refuted = true;
        for (int i = 0; refuted && i < alternatives->count; i++)
            refuted = refutes(linear, alternatives->args[i], next + 1);
    }
    linear->literal_count = literal_count;
    linear->alternative_count = alternative_count;
    return refuted;
}

bool linear_refutes(Linear *linear, Term *condition)
{
    linear->cases_left = MAX_CASES;
    return refutes(linear, condition, 0);
}

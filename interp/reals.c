#include "interp/reals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { REAL_LIMBS = (REAL_BITS + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS };

/* Under FUNCTIONS_NEAREST the two are equal. */
typedef struct {
    mpfr_t ends[2];
    mp_limb_t limbs[2][REAL_LIMBS];
    bool exact;
} Bounds;

static void bounds_init(Bounds *bounds)
{
    for (int i = 0; i < 2; i++)
        mpfr_custom_init_set(bounds->ends[i], MPFR_NAN_KIND, 0, REAL_BITS, bounds->limbs[i]);
    bounds->exact = true;
}

static mpfr_rnd_t lower_rounding(const Numbers *numbers)
{
    return numbers->functions == FUNCTIONS_NEAREST ? MPFR_RNDN : MPFR_RNDD;
}

/* Given the lower end, and whether it had to be rounded. */
static void bounds_complete(const Numbers *numbers, Bounds *bounds, bool rounded)
{
    mpfr_set(bounds->ends[1], bounds->ends[0], MPFR_RNDN);
    if (rounded && numbers->functions != FUNCTIONS_NEAREST)
        mpfr_nextabove(bounds->ends[1]);
    bounds->exact = !rounded;
}

static void bounds_of(Numbers *numbers, Value value, Bounds *bounds)
{
    Scratch *scratch = numbers_scratch(numbers);
    if (value_is(value, VALUE_ENCLOSED)) {
        memcpy(bounds, value.box->contents, sizeof *bounds);
        for (int i = 0; i < 2; i++)
            mpfr_custom_move(bounds->ends[i], bounds->limbs[i]);
        return;
    }
    bounds_init(bounds);
    int rounded = 0;
    if (value_is(value, VALUE_INFINITE)) {
        mpfr_set_inf(bounds->ends[0], (int)value.m);
    } else if (value.d == 1) {
        mpfr_set_si_2exp(bounds->ends[0], value.m, value.e, MPFR_RNDN);
    } else {
        rational_set(scratch->left, value);
        rounded = mpfr_set_q(bounds->ends[0], scratch->left, lower_rounding(numbers));
    }
    bounds_complete(numbers, bounds, rounded);
}

static bool bounds_is_point(const Bounds *bounds)
{
    return mpfr_equal_p(bounds->ends[0], bounds->ends[1]);
}

static Value value_of_bounds(Numbers *numbers, const Bounds *bounds)
{
    mpfr_srcptr low = bounds->ends[0];
    bool point = bounds_is_point(bounds);
    if (point && mpfr_inf_p(low))
        return (Value){.m = mpfr_sgn(low), .e = VALUE_INFINITE};
    if (mpfr_inf_p(low) || mpfr_inf_p(bounds->ends[1]))
        return numbers_give_up(numbers, TROUBLE_UNSURE);
    if (point && (bounds->exact || numbers->functions != FUNCTIONS_NEAREST) &&
        (mpfr_zero_p(low) || labs(mpfr_get_exp(low)) < MAX_NUMBER_BITS / 2)) {
        mpfr_get_q(numbers_scratch(numbers)->result, low);
        return value_of_rational(numbers, numbers->scratch->result);
    }
    Value value = box_new(numbers, VALUE_ENCLOSED, sizeof *bounds);
    memcpy(value.box->contents, bounds, sizeof *bounds);
    return value;
}

static bool bounds_cross_zero(const Bounds *bounds)
{
    return !bounds_is_point(bounds) && mpfr_sgn(bounds->ends[0]) <= 0 && mpfr_sgn(bounds->ends[1]) >= 0;
}

static bool bounds_cross_an_integer(const Bounds *bounds)
{
    Bounds spare;
    bounds_init(&spare);
    mpfr_ceil(spare.ends[0], bounds->ends[0]);
    return !bounds_is_point(bounds) && mpfr_lessequal_p(spare.ends[0], bounds->ends[1]);
}

/* Turns the bounds at the ends of `argument` into bounds over all of it; false if they say nothing
 * of that. */
static bool cover_interior(RealFunction function, const Bounds *argument, Bounds *result)
{
    if (function.shape < SHAPE_WAVE || bounds_is_point(argument))
        return true;
    Bounds spare;
    bounds_init(&spare);
    mpfr_ptr width = spare.ends[0];
    mpfr_sub(width, argument->ends[1], argument->ends[0], MPFR_RNDU);
    if (function.shape == SHAPE_WAVE) {
        mpfr_sub(result->ends[0], result->ends[0], width, MPFR_RNDD);
        mpfr_add(result->ends[1], result->ends[1], width, MPFR_RNDU);
        return true;
    }
    bool narrow = mpfr_cmp_ui(width, 1) < 0;
    for (int i = 0; i < 2; i++)
        function.unary(spare.ends[i], argument->ends[i], MPFR_RNDD);
    return narrow && mpfr_lessequal_p(spare.ends[0], spare.ends[1]);
}

/* Joins the function's values at the corners of its arguments. Returns the share of them that are NaN. */
static double join_corners(Numbers *numbers, RealFunction function, const Bounds *x, const Bounds *y,
                           Bounds *result)
{
    int x_ends = bounds_is_point(x) ? 1 : 2;
    int corners = x_ends * (bounds_is_point(y) ? 1 : 2);
    int failures = 0;
    Bounds corner;
    bounds_init(&corner);
    bounds_init(result);
    for (int i = 0; i < corners; i++) {
        mpfr_srcptr a = x->ends[i % x_ends];
        mpfr_rnd_t rounding = lower_rounding(numbers);
        bounds_complete(numbers, &corner,
                        function.unary ? function.unary(corner.ends[0], a, rounding)
                                       : function.binary(corner.ends[0], a, y->ends[i / x_ends], rounding));
        failures += mpfr_nan_p(corner.ends[0]) != 0;
        mpfr_min(result->ends[0], result->ends[0], corner.ends[0], MPFR_RNDN);
        mpfr_max(result->ends[1], result->ends[1], corner.ends[1], MPFR_RNDN);
        result->exact = result->exact && corner.exact && x->exact && y->exact;
        numbers->work += function.unary ? 200 : 10;
    }
    return (double)failures / corners;
}

Value real_apply(Numbers *numbers, RealFunction function, Value left, Value right)
{
    if (function.unary)
        right = value_integer(0);
    if (!value_is_defined(left) || !value_is_defined(right))
        return value_is_defined(left) ? right : left;
    Bounds x;
    Bounds y;
    Bounds result;
    bounds_of(numbers, left, &x);
    bounds_of(numbers, right, &y);
    bool crosses_zero = bounds_cross_zero(&x) || bounds_cross_zero(&y);
    if ((function.shape == SHAPE_MONOTONE_BY_SIGN || function.shape == SHAPE_POWER) && crosses_zero)
        return numbers_give_up(numbers, TROUBLE_UNSURE);
    if (function.shape == SHAPE_POWER && mpfr_sgn(x.ends[0]) < 0 && bounds_cross_an_integer(&y))
        return numbers_give_up(numbers, TROUBLE_UNSURE);
    /* Reducing an argument by the period takes as many bits as its exponent. */
    if (function.shape >= SHAPE_WAVE && mpfr_regular_p(x.ends[0]) &&
        mpfr_get_exp(x.ends[0]) > MAX_NUMBER_BITS / 16)
        return numbers_give_up(numbers, TROUBLE_TOO_LARGE);
    double failed = join_corners(numbers, function, &x, &y, &result);
    if (failed == 1 && !crosses_zero)
        return value_undefined(CAUSE_NOT_A_NUMBER, NIL);
    if (failed > 0 || !cover_interior(function, &x, &result))
        return numbers_give_up(numbers, TROUBLE_UNSURE);
    return value_of_bounds(numbers, &result);
}

Value real_approximately(Numbers *numbers, double real)
{
    Bounds bounds;
    bounds_of(numbers, value_of_double(real), &bounds);
    bounds.exact = false;
    return value_of_bounds(numbers, &bounds);
}

Order real_order(Numbers *numbers, Value left, Value right)
{
    Bounds x;
    Bounds y;
    bounds_of(numbers, left, &x);
    bounds_of(numbers, right, &y);
    if (mpfr_less_p(x.ends[1], y.ends[0]))
        return ORDER_LESS;
    if (mpfr_greater_p(x.ends[0], y.ends[1]))
        return ORDER_GREATER;
    return bounds_is_point(&x) && bounds_is_point(&y) ? ORDER_EQUAL : ORDER_UNSURE;
}

/* Rounding to odd first keeps a second rounding, to fewer bits, correct. */
static double nearest(mpfr_srcptr real, Dtype type)
{
    if (type == TYPE_FLOAT64)
        return mpfr_get_d(real, MPFR_RNDN);
    double truncated = mpfr_get_d(real, MPFR_RNDZ);
    uint64_t bits = 0;
    memcpy(&bits, &truncated, sizeof bits);
    bits |= mpfr_cmp_d(real, truncated) != 0;
    memcpy(&truncated, &bits, sizeof bits);
    return dtype_round(type, truncated);
}

double real_nearest(Numbers *numbers, Value value, Dtype type)
{
    Bounds bounds;
    if (!value_is_rational(value)) {
        bounds_of(numbers, value, &bounds);
        return nearest(bounds.ends[0], type);
    }
    bounds_init(&bounds);
    mpfr_ptr odd = bounds.ends[0];
    rational_set(numbers_scratch(numbers)->left, value);
    if (mpfr_set_q(odd, numbers->scratch->left, MPFR_RNDD) != 0 && mpfr_min_prec(odd) < REAL_BITS)
        mpfr_nextabove(odd);
    numbers->work += 30;
    return nearest(odd, type);
}

Value real_round_to_type(Numbers *numbers, Value value, Dtype type)
{
    Bounds bounds;
    bounds_of(numbers, value, &bounds);
    double low = nearest(bounds.ends[0], type);
    double high = nearest(bounds.ends[1], type);
    if (low == high || (isnan(low) && isnan(high) && !bounds_cross_zero(&bounds)))
        return value_of_double(low);
    if (isnan(low) || isnan(high))
        return numbers_give_up(numbers, TROUBLE_UNSURE);
    mpfr_set_d(bounds.ends[0], low, MPFR_RNDN);
    mpfr_set_d(bounds.ends[1], high, MPFR_RNDN);
    return value_of_bounds(numbers, &bounds);
}

const char *real_text(Pool *pool, Numbers *numbers, Value value)
{
    Bounds bounds;
    char text[64];
    bounds_of(numbers, value, &bounds);
    mpfr_snprintf(text, sizeof text, "%.17Rg", bounds.ends[0]);
    return pool_format(pool, "%s", text);
}

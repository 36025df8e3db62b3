/* [float] Math functions. Those that map rationals to rationals are exact. */
#include "interp/operators.h"
#include "interp/reals.h"

#include <math.h>

typedef enum {
    DOMAIN_ALL,
    DOMAIN_POSITIVE,
    DOMAIN_ABOVE_MINUS_ONE,
    DOMAIN_WITHIN_ONE,
    DOMAIN_ABOVE_ONE
} Domain;
typedef enum { SIGN_POSITIVE, SIGN_OF_ARGUMENT, SIGN_OF_LOGARITHM, SIGN_ANY } Sign;

/* Its real value, and what a made-up value keeps of it. */
typedef struct {
    RealFunction real;
    Domain domain; /* of the first argument: open, and free of poles */
    Sign sign;
    bool within_one;
} Transcendental;

static const Transcendental transcendentals[] = {
    [MATH_EXP] = {.real = {.unary = mpfr_exp}},
    [MATH_EXP2] = {.real = {.unary = mpfr_exp2}},
    [MATH_EXP10] = {.real = {.unary = mpfr_exp10}},
    [MATH_LOG] = {{.unary = mpfr_log}, DOMAIN_POSITIVE, SIGN_OF_LOGARITHM, false},
    [MATH_LOG2] = {{.unary = mpfr_log2}, DOMAIN_POSITIVE, SIGN_OF_LOGARITHM, false},
    [MATH_LOG10] = {{.unary = mpfr_log10}, DOMAIN_POSITIVE, SIGN_OF_LOGARITHM, false},
    [MATH_LOG1P] = {{.unary = mpfr_log1p}, DOMAIN_ABOVE_MINUS_ONE, SIGN_OF_ARGUMENT, false},
    [MATH_SQRT] = {{.unary = mpfr_sqrt}, DOMAIN_POSITIVE, SIGN_POSITIVE, false},
    [MATH_RSQRT] = {{.unary = mpfr_rec_sqrt}, DOMAIN_POSITIVE, SIGN_POSITIVE, false},
    [MATH_POW] = {{.binary = mpfr_pow, .shape = SHAPE_POWER}, DOMAIN_POSITIVE, SIGN_POSITIVE, false},
    [MATH_SIGMOID] = {.within_one = true},
    [MATH_ERF] = {{.unary = mpfr_erf}, DOMAIN_ALL, SIGN_OF_ARGUMENT, true},
    [MATH_HYPOT] = {.real = {.binary = mpfr_hypot, .shape = SHAPE_MONOTONE_BY_SIGN}},
    [MATH_SIN] = {{.unary = mpfr_sin, .shape = SHAPE_WAVE}, DOMAIN_ALL, SIGN_ANY, true},
    [MATH_COS] = {{.unary = mpfr_cos, .shape = SHAPE_WAVE}, DOMAIN_ALL, SIGN_ANY, true},
    [MATH_TAN] = {{.unary = mpfr_tan, .shape = SHAPE_POLES}, DOMAIN_ALL, SIGN_ANY, false},
    [MATH_ASIN] = {{.unary = mpfr_asin}, DOMAIN_WITHIN_ONE, SIGN_OF_ARGUMENT, false},
    [MATH_ACOS] = {{.unary = mpfr_acos}, DOMAIN_WITHIN_ONE, SIGN_POSITIVE, false},
    [MATH_ATAN] = {{.unary = mpfr_atan}, DOMAIN_ALL, SIGN_OF_ARGUMENT, false},
    [MATH_ATAN2] = {{.binary = mpfr_atan2, .shape = SHAPE_MONOTONE_BY_SIGN},
                    DOMAIN_ALL,
                    SIGN_OF_ARGUMENT,
                    false},
    [MATH_SINH] = {{.unary = mpfr_sinh}, DOMAIN_ALL, SIGN_OF_ARGUMENT, false},
    [MATH_COSH] = {.real = {.unary = mpfr_cosh, .shape = SHAPE_MONOTONE_BY_SIGN}},
    [MATH_TANH] = {{.unary = mpfr_tanh}, DOMAIN_ALL, SIGN_OF_ARGUMENT, true},
    [MATH_ASINH] = {{.unary = mpfr_asinh}, DOMAIN_ALL, SIGN_OF_ARGUMENT, false},
    [MATH_ACOSH] = {{.unary = mpfr_acosh}, DOMAIN_ABOVE_ONE, SIGN_POSITIVE, false},
    [MATH_ATANH] = {{.unary = mpfr_atanh}, DOMAIN_WITHIN_ONE, SIGN_OF_ARGUMENT, false},
};

static bool exceeds(Numbers *numbers, Value value, int64_t bound)
{
    return value_order(numbers, value, value_integer(bound)) == ORDER_GREATER;
}

static bool in_domain(Numbers *numbers, Domain domain, Value x)
{
    switch (domain) {
    case DOMAIN_ALL: break;
    case DOMAIN_POSITIVE: return exceeds(numbers, x, 0);
    case DOMAIN_ABOVE_MINUS_ONE: return exceeds(numbers, x, -1);
    case DOMAIN_WITHIN_ONE: return exceeds(numbers, x, -1) && exceeds(numbers, value_negate(numbers, x), -1);
    case DOMAIN_ABOVE_ONE: return exceeds(numbers, x, 1);
    }
    return true;
}

/* The C library is much faster than MPFR, and its error is far below the last place of a narrow type.
 * A result that may be exact, or is out of the range of doubles, is left to MPFR. */
static bool double_suffices(MathFunction function, Dtype type, Value x, double *result)
{
    static double (*const in_doubles[MATH_LIKELY])(double) = {
        [MATH_EXP] = exp, [MATH_LOG] = log, [MATH_TANH] = tanh,
        [MATH_ERF] = erf, [MATH_SIN] = sin, [MATH_COS] = cos};
    if (type == TYPE_FLOAT64 || !in_doubles[function] || !value_as_double(x, result))
        return false;
    *result = in_doubles[function](*result);
    return isnormal(*result) && fabs(*result) != 1;
}

static Value real_value(Numbers *numbers, MathFunction function, Dtype type, Value x, Value y)
{
    double quick = 0;
    if (numbers->functions == FUNCTIONS_NEAREST && double_suffices(function, type, x, &quick))
        return real_approximately(numbers, quick);
    if (function != MATH_SIGMOID)
        return real_apply(numbers, transcendentals[function].real, x, y);
    Value one = value_integer(1);
    Value power = real_value(numbers, MATH_EXP, type, value_negate(numbers, x), y);
    return value_divide(numbers, one, value_add(numbers, one, power));
}

/* Twelve bits, never zero: sums and quotients of these stay in machine words. */
static Value made_up_value(Numbers *numbers, MathFunction function, Value x, Value y)
{
    const Transcendental *known = &transcendentals[function];
    uint64_t hash =
        hash_mix(value_hash(numbers, x), known->real.binary ? value_hash(numbers, y) + function : function);
    bool negative = (known->sign == SIGN_OF_ARGUMENT && !exceeds(numbers, x, 0)) ||
                    (known->sign == SIGN_OF_LOGARITHM && !exceeds(numbers, x, 1)) ||
                    (known->sign == SIGN_ANY && hash >> 63);
    int64_t magnitude = 1 + (int64_t)((uint32_t)hash % 4095);
    return (Value){.m = negative ? -magnitude : magnitude, .e = known->within_one ? -12 : -8, .d = 1};
}

/* An opaque function is still real where that is exact: at infinities, poles, and outside its domain. */
static Value transcendental_apply(Numbers *numbers, MathFunction function, Dtype type, const Value *operands)
{
    const Transcendental *known = &transcendentals[function];
    Value x = operands[0];
    Value y = known->real.binary ? operands[1] : x;
    numbers->used_functions = true;
    if (numbers->functions != FUNCTIONS_OPAQUE)
        return real_value(numbers, function, type, x, y);
    if (value_is_rational(x) && value_is_rational(y) && in_domain(numbers, known->domain, x))
        return made_up_value(numbers, function, x, y);
    Value real = real_value(numbers, function, type, x, y);
    return value_is(real, VALUE_ENCLOSED) ? made_up_value(numbers, function, x, y) : real;
}

static Value magnitude_of(Numbers *numbers, Value value)
{
    return value_extreme(numbers, ORDER_GREATER, value, value_negate(numbers, value));
}

/* Zero has no sign, and counts as positive. */
static Value copy_sign(Numbers *numbers, Value value, Value sign)
{
    if (!value_is_defined(sign))
        return sign;
    Order order = value_order(numbers, sign, value_integer(0));
    if (order == ORDER_UNSURE)
        return numbers_give_up(numbers, TROUBLE_UNSURE);
    return value_multiply(numbers, magnitude_of(numbers, value), value_integer(order == ORDER_LESS ? -1 : 1));
}

static Value remainder_of(Numbers *numbers, Value left, Value right)
{
    if (value_is(right, VALUE_INFINITE) && !value_is(left, VALUE_INFINITE))
        return left;
    Value times = value_round_to_integer(numbers, value_divide(numbers, left, right), ROUND_TO_ZERO);
    return value_subtract(numbers, left, value_multiply(numbers, times, right));
}

Value function_apply(Numbers *numbers, MathFunction function, Dtype type, const Value *operands)
{
    Value x = operands[0];
    switch (function) {
    case MATH_FABS: return magnitude_of(numbers, x);
    case MATH_FLOOR: return value_round_to_integer(numbers, x, ROUND_DOWN);
    case MATH_CEIL: return value_round_to_integer(numbers, x, ROUND_UP);
    case MATH_TRUNC: return value_round_to_integer(numbers, x, ROUND_TO_ZERO);
    case MATH_ROUND:
    case MATH_NEARBYINT: return value_round_to_integer(numbers, x, ROUND_TO_EVEN);
    case MATH_FMOD: return remainder_of(numbers, x, operands[1]);
    case MATH_COPYSIGN: return copy_sign(numbers, x, operands[1]);
    case MATH_FMA: return value_add(numbers, value_multiply(numbers, x, operands[1]), operands[2]);
    case MATH_ISNAN: return value_is_defined(x) ? value_integer(false) : x;
    case MATH_LIKELY: return x;
    case MATH_POPCOUNT:
    case MATH_CLZ: return value_undefined(CAUSE_NOT_A_NUMBER, NIL);
    default: return transcendental_apply(numbers, function, type, operands);
    }
}

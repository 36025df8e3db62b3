#include "proofs/terms/value.h"

#include "proofs/terms/replace.h"

#include <float.h>
#include <math.h>
#include <string.h>

Term *term_float(Terms *terms, Dtype type, double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    unsigned flags = HAS_DATA | (isinf(value) ? MAY_BE_INFINITE : 0) | (isnan(value) ? MAY_BE_UNDEFINED : 0);
    return term_intern(
        terms,
        &(Term){.kind = TERM_FLOAT, .type = type, .k = bits, .range = interval_everything(), .flags = flags});
}

double float_of(const Term *constant)
{
    return node_float((Node){.k = (int64_t)constant->k});
}

Term *term_input(Terms *terms, int buffer, Dtype type, Term *cell)
{
    return term_intern(terms, &(Term){.kind = TERM_INPUT,
                                      .type = type,
                                      .k = buffer,
                                      .count = 1,
                                      .args = &cell,
                                      .range = interval_of_type(type),
                                      .flags = HAS_DATA});
}

Term *term_placeholder(Terms *terms, TermKind kind, int number, Dtype type)
{
    unsigned own = kind == TERM_LOADED        ? HAS_LOADED
                   : kind == TERM_UNKNOWN     ? HAS_UNKNOWN
                   : kind == TERM_ACCUMULATOR ? HAS_ACCUMULATOR
                                              : 0;
    return term_intern(terms, &(Term){.kind = kind,
                                      .type = type,
                                      .k = number,
                                      .range = interval_of_type(type),
                                      .flags = HAS_DATA | own});
}

static Term *floored(Terms *terms, Term *a, Term *b)
{
    if (b->range.lo >= 1)
        return term_div(terms, a, b);
    return b->range.hi <= -1 ? term_div(terms, term_scale(terms, a, -1), term_scale(terms, b, -1)) : NULL;
}

static Term *truncated(Terms *terms, Term *a, Term *b)
{
    Term *down = floored(terms, a, b);
    if (!down)
        return NULL;
    Term *same_sign = term_nonnegative(terms, b->range.lo >= 1 ? a : term_scale(terms, a, -1));
    return term_choice(terms, same_sign, down,
                       term_scale(terms, floored(terms, term_scale(terms, a, -1), b), -1));
}

static Term *remainder_of(Terms *terms, Term *a, Term *b, Term *quotient)
{
    return quotient ? term_sub(terms, a, term_mul(terms, b, quotient)) : NULL;
}

static Term *power_of_two(Terms *terms, const Term *exponent)
{
    return exponent->kind == TERM_CONSTANT && 0 <= exponent->k && exponent->k < 64
               ? term_constant(terms, (Wide)1 << exponent->k)
               : NULL;
}

static Term *masked(Terms *terms, Term *a, const Term *mask)
{
    bool is_low_bits = mask->kind == TERM_CONSTANT && mask->k >= 0 && (mask->k & (mask->k + 1)) == 0;
    return is_low_bits ? term_mod(terms, a, term_constant(terms, mask->k + 1)) : NULL;
}

Term *operation_as_index(Terms *terms, Op op, Term *const *args)
{
    Term *a = args[0];
    if (op == OP_CAST)
        return a;
    if (op < OP_ADD || op > OP_GE)
        return NULL;
    Term *b = args[1];
    switch (op) {
    case OP_ADD: return term_add(terms, a, b);
    case OP_SUB: return term_sub(terms, a, b);
    case OP_MUL: return term_mul(terms, a, b);
    case OP_DIV: return truncated(terms, a, b);
    case OP_MOD: return remainder_of(terms, a, b, truncated(terms, a, b));
    case OP_FLOOR_DIV: return floored(terms, a, b);
    case OP_FLOOR_MOD: return remainder_of(terms, a, b, floored(terms, a, b));
    case OP_MIN: return term_min(terms, a, b);
    case OP_MAX: return term_max(terms, a, b);
    case OP_BIT_AND: return masked(terms, a, b);
    case OP_SHIFT_LEFT: return power_of_two(terms, b) ? term_mul(terms, a, power_of_two(terms, b)) : NULL;
    case OP_SHIFT_RIGHT: return power_of_two(terms, b) ? term_div(terms, a, power_of_two(terms, b)) : NULL;
    case OP_EQ: return term_eq(terms, a, b);
    case OP_NE: return term_not(terms, term_eq(terms, a, b));
    case OP_LT: return term_lt(terms, a, b);
    case OP_LE: return term_le(terms, a, b);
    case OP_GT: return term_lt(terms, b, a);
    case OP_GE: return term_le(terms, b, a);
    default: return NULL;
    }
}

static bool compare(Op op, double a, double b)
{
    return op == OP_EQ   ? a == b
           : op == OP_NE ? a != b
           : op == OP_LT ? a < b
           : op == OP_LE ? a <= b
           : op == OP_GT ? a > b
                         : a >= b;
}

static bool is_number(const Term *term)
{
    return term->kind == TERM_FLOAT && !isnan(float_of(term));
}

static bool is_total(MathFunction function)
{
    switch (function) {
    case MATH_EXP:
    case MATH_EXP2:
    case MATH_EXP10:
    case MATH_SIGMOID:
    case MATH_ERF:
    case MATH_SIN:
    case MATH_COS:
    case MATH_ATAN:
    case MATH_SINH:
    case MATH_COSH:
    case MATH_TANH:
    case MATH_ASINH:
    case MATH_HYPOT:
    case MATH_FABS:
    case MATH_FLOOR:
    case MATH_CEIL:
    case MATH_TRUNC:
    case MATH_ROUND:
    case MATH_NEARBYINT:
    case MATH_COPYSIGN:
    case MATH_FMA:
    case MATH_TO_BITS:
    case MATH_EXTERNAL:
    case MATH_EVENT:
    case MATH_POPCOUNT: return true;
    default: return false;
    }
}

static unsigned cast_hazards(Dtype type, int k, const Term *source)
{
    if (!dtype_is_float(type))
        return term_is_float(source) ? MAY_BE_UNDEFINED : 0;
    bool fits = term_is_float(source)
                    ? k == CAST_WIDENS
                    : (double)wide_max(-source->range.lo, source->range.hi) <= dtypes[type].largest;
    return fits ? 0 : dtypes[type].has_infinity ? MAY_BE_INFINITE : MAY_BE_UNDEFINED;
}

static bool shifts_within_type(Dtype type, const Term *amount)
{
    return interval_within(amount->range, (Interval){0, dtypes[type].bits - 1});
}

/* [undefined] How an operation can leave the finite numbers. `inherited` holds its operands' flags. */
static unsigned hazards(Op op, Dtype type, int k, Term *const *args, unsigned inherited)
{
    unsigned of_infinities = inherited & MAY_BE_INFINITE ? MAY_BE_UNDEFINED : 0;
    if (op == OP_CAST)
        return cast_hazards(type, k, args[0]);
    if (op == OP_MATH)
        return is_total((MathFunction)k) ? of_infinities : MAY_BE_INFINITE | MAY_BE_UNDEFINED;
    if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT)
        return shifts_within_type(type, args[1]) ? 0 : MAY_BE_UNDEFINED;
    if (!dtype_is_float(type) || op == OP_MIN || op == OP_MAX)
        return 0;
    bool divides = op == OP_DIV || op == OP_MOD || op == OP_FLOOR_DIV || op == OP_FLOOR_MOD;
    return divides && !(is_number(args[1]) && float_of(args[1]) != 0) ? MAY_BE_UNDEFINED : of_infinities;
}

static Interval operation_range(Op op, Dtype type, Term *const *args)
{
    Interval range = interval_of_type(type);
    if (!dtype_is_integer(type) || op == OP_MATH || term_is_float(args[0]))
        return range;
    Interval exact = range;
    if (op == OP_MIN || op == OP_MAX)
        exact = interval_hull(args[0]->range, args[1]->range);
    else if ((op == OP_FLOOR_MOD || op == OP_BIT_AND) && args[1]->range.lo >= (op == OP_FLOOR_MOD))
        exact = (Interval){0, args[1]->range.hi - (op == OP_FLOOR_MOD)};
    return interval_within(exact, range) ? exact : range;
}

Term *term_operation(Terms *terms, Op op, Dtype type, int k, Term *const *args, int count)
{
    /* TVM's simplifier turns comparisons round, so they are kept one way here. */
    bool turned = op == OP_GT || op == OP_GE ||
                  ((op == OP_EQ || op == OP_NE) && (args[1]->flags & ~args[0]->flags & HAS_ACCUMULATOR));
    if (turned)
        return term_operation(terms,
                              op == OP_GT   ? OP_LT
                              : op == OP_GE ? OP_LE
                                            : op,
                              type, k, (Term *[]){args[1], args[0]}, 2);
    unsigned inherited = 0;
    for (int i = 0; i < count; i++)
        inherited |= args[i]->flags;
    if (OP_EQ <= op && op <= OP_GE && is_number(args[0]) && is_number(args[1]))
        return compare(op, float_of(args[0]), float_of(args[1])) ? terms->one : terms->zero;
    if ((op == OP_MIN || op == OP_MAX) && is_number(args[0]) && is_number(args[1]))
        return args[compare(op == OP_MIN ? OP_GT : OP_LT, float_of(args[0]), float_of(args[1]))];
    if (op == OP_CAST && dtype_is_float(type) && is_number(args[0]))
        return term_float(terms, type, dtype_round(type, float_of(args[0])));
    if (op == OP_CAST && dtype_is_float(type) && args[0]->kind == TERM_CONSTANT &&
        wide_abs(args[0]->k) <= (Wide)1 << DBL_MANT_DIG)
        return term_float(terms, type, dtype_round(type, (double)args[0]->k));
    unsigned own = hazards(op, type, k, args, inherited);
    if (dtype_is_integer(type) && !own && (op == OP_CAST || !(inherited & HAS_DATA))) {
        Term *index = operation_as_index(terms, op, args);
        if (index && interval_within(index->range, interval_of_type(type)))
            return index;
    }
    bool orders = op == OP_MIN || op == OP_MAX || (OP_EQ <= op && op <= OP_GE);
    own |= (own || dtype_is_float(type) ? HAS_DATA : 0) |
           (term_is_float(args[0]) && !orders ? COMPUTES_WITH_FLOATS : 0);
    return term_intern(terms, &(Term){.kind = TERM_OPERATION,
                                      .op = (int)op,
                                      .type = type,
                                      .k = k,
                                      .count = count,
                                      .args = (Term **)args,
                                      .range = operation_range(op, type, args),
                                      .flags = own});
}

static bool is_first_operand(const Term *term)
{
    return term->kind == TERM_OPERAND && term->k == 0;
}

Op combiner_operator(const Term *combiner)
{
    const Term *step = combiner->args[0];
    if (combiner->count != 1 || step->kind != TERM_OPERATION || step->count != 2)
        return OP_NIL;
    bool plain = step->args[0]->kind == TERM_ACCUMULATOR && is_first_operand(step->args[1]);
    bool mirrored = step->args[1]->kind == TERM_ACCUMULATOR && is_first_operand(step->args[0]);
    bool known = step->op == OP_ADD || step->op == OP_MUL || step->op == OP_MIN || step->op == OP_MAX;
    return (plain || mirrored) && known ? (Op)step->op : OP_NIL;
}

Term *combiner_apply(Terms *terms, Term *combiner, const Term *accumulators, const Term *operands)
{
    TermList found = {0};
    term_collect(terms, combiner, KIND(TERM_ACCUMULATOR) | KIND(TERM_OPERAND), &found);
    Term **values = NEW(terms->pool, Term *, found.count);
    for (int i = 0; i < found.count; i++)
        values[i] = (found.at[i]->kind == TERM_OPERAND ? operands : accumulators)->args[found.at[i]->k];
    return term_replace(terms, combiner, term_tuple(terms, found.at, found.count),
                        term_tuple(terms, values, found.count));
}

Term *term_fold(Terms *terms, Fold fold)
{
    if (fold.domain == terms->zero)
        return fold.starts->args[fold.component];

    bool infinite = (fold.combiner->flags | fold.starts->flags | fold.operands->flags) & MAY_BE_INFINITE;
    Term *args[] = {fold.combiner, fold.binders, fold.domain, fold.starts, fold.operands, fold.order};
    return term_intern(
        terms,
        &(Term){.kind = TERM_FOLD,
                .op = fold.across_threads,
                .k = fold.component,
                .count = 6,
                .type = fold.type,
                .args = args,
                .range = interval_of_type(fold.type),
                .flags = HAS_DATA |
                         (infinite && (fold.combiner->flags & COMPUTES_WITH_FLOATS) ? MAY_BE_UNDEFINED : 0)});
}

Fold fold_of(const Term *term)
{
    Term **args = term->args;
    return (Fold){args[0], args[1],      args[2],    args[3],      args[4],
                  args[5], (int)term->k, term->type, term->op != 0};
}

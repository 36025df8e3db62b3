/* The normal form of a floored quotient. */
#include "proofs/terms/index.h"

enum { MAX_DIGITS = 2 * MAX_ADDENDS, MAX_DIVISION_STEPS = 32 };

/* A sum with its remainders put back, each as one digit of known range. */
typedef struct {
    int count;
    Wide constant;
    struct {
        Term *atom;
        const Remainder *remainder; /* if there is no atom */
        Wide coefficient;
    } at[MAX_DIGITS];
} Digits;

static void find_digits(Digits *digits, Term *a, bool with_remainders)
{
    int count = 0;
    for (; with_remainders && a->remainder && count < MAX_ADDENDS; a = a->remainder->rest) {
        digits->at[count].atom = NULL;
        digits->at[count].remainder = a->remainder;
        digits->at[count++].coefficient = a->remainder->coefficient;
    }
    for (int i = 0; i < addend_count(a); i++) {
        digits->at[count].atom = addend_atom(a, i);
        digits->at[count].remainder = NULL;
        digits->at[count++].coefficient = addend_coefficient(a, i);
    }
    digits->count = count;
    digits->constant = constant_part(a);
}

/* The digits that `unit` divides, divided by it; or the others, as they are. */
static Term *digits_part(Terms *terms, const Digits *digits, Wide unit, bool high, Wide constant)
{
    Sum sum;
    sum_start(&sum, terms, constant);
    for (int i = 0; i < digits->count; i++) {
        if ((wide_floor_mod(digits->at[i].coefficient, unit) == 0) != high)
            continue;
        Wide coefficient = high ? digits->at[i].coefficient / unit : digits->at[i].coefficient;
        const Remainder *remainder = digits->at[i].remainder;
        sum_add(&sum, remainder ? remainder->dividend : digits->at[i].atom, coefficient);
        if (remainder)
            sum_add(&sum, term_scale(terms, remainder->quotient, remainder->modulus), -coefficient);
    }
    return sum_finish(&sum);
}

/* a // unit, if the digits that unit does not divide cannot carry; else NULL. */
static Term *without_low_digits(Terms *terms, const Digits *digits, Wide unit)
{
    Interval low = {digits->constant, digits->constant};
    for (int i = 0; i < digits->count; i++)
        if (wide_floor_mod(digits->at[i].coefficient, unit) != 0) {
            const Remainder *remainder = digits->at[i].remainder;
            Interval range = remainder ? (Interval){0, remainder->modulus - 1} : digits->at[i].atom->range;
            low = interval_add(low, interval_scale(range, digits->at[i].coefficient));
        }
    low = interval_floor_div(low, (Interval){unit, unit});
    return low.lo == low.hi ? digits_part(terms, digits, unit, true, low.lo) : NULL;
}

/* The greatest factor of the divisor that is below `bound` and divides every coefficient from some
 * size up. */
static Wide next_unit(const Digits *digits, Wide divisor, Wide bound)
{
    Wide best = 1;
    for (int i = 0; i < digits->count; i++) {
        Wide unit = divisor;
        for (int j = 0; j < digits->count && unit > best; j++)
            if (wide_abs(digits->at[j].coefficient) >= wide_abs(digits->at[i].coefficient))
                unit = wide_gcd(unit, digits->at[j].coefficient);
        if (best < unit && unit < bound)
            best = unit;
    }
    return best;
}

/* (unit * x + low) // divisor = x // (divisor / unit), where 0 <= low < unit. */
static Term *fold_by_ranges(Terms *terms, Term *a, Wide divisor, bool with_remainders)
{
    Digits digits;
    find_digits(&digits, a, with_remainders);
    for (Wide unit = divisor; unit > 1; unit = next_unit(&digits, divisor, unit)) {
        Term *high = without_low_digits(terms, &digits, unit);
        if (high)
            return term_div(terms, high, term_constant(terms, divisor / unit));
    }
    return NULL;
}

static Division divide_by_constant(Terms *terms, Term *a, Wide divisor)
{
    Digits digits;
    find_digits(&digits, a, false);
    return (Division){digits_part(terms, &digits, divisor, true, wide_floor_div(digits.constant, divisor)),
                      digits_part(terms, &digits, divisor, false, wide_floor_mod(digits.constant, divisor))};
}

static int degree(const Term *atom)
{
    return atom->kind == TERM_PRODUCT ? atom->count : 1;
}

static Term *factor(Term *atom, int i)
{
    return atom->kind == TERM_PRODUCT ? atom->args[i] : atom;
}

/* atom / divisor, or NULL. Factors are sorted, so one pass finds them. */
static Term *divide_atom(Terms *terms, Term *atom, Term *divisor)
{
    Term *quotient = terms->one;
    int found = 0;
    for (int i = 0; i < degree(atom); i++)
        if (found < degree(divisor) && factor(atom, i) == factor(divisor, found))
            found++;
        else
            quotient = term_mul(terms, quotient, factor(atom, i));
    return found == degree(divisor) ? quotient : NULL;
}

static int leading_addend(Term *a)
{
    int lead = 0;
    for (int i = 1; i < addend_count(a); i++)
        if (degree(addend_atom(a, i)) >= degree(addend_atom(a, lead)))
            lead = i;
    return lead;
}

/* The part of `a` that the divisor's leading addend divides, divided by it. */
static Term *leading_quotient(Terms *terms, Term *a, Term *divisor)
{
    int lead = leading_addend(divisor);
    Wide scale = addend_coefficient(divisor, lead);
    Sum sum;
    sum_start(&sum, terms, 0);
    for (int i = 0; i < addend_count(a); i++) {
        Term *part = divide_atom(terms, addend_atom(a, i), addend_atom(divisor, lead));
        if (part && addend_coefficient(a, i) % scale == 0)
            sum_add(&sum, part, addend_coefficient(a, i) / scale);
    }
    return sum_finish(&sum);
}

Division term_divide_evenly(Terms *terms, Term *a, Term *divisor)
{
    if (divisor->kind == TERM_CONSTANT)
        return divide_by_constant(terms, a, divisor->k);
    Division division = {terms->zero, a};
    for (int step = 0; step < MAX_DIVISION_STEPS; step++) {
        Term *part = leading_quotient(terms, division.rest, divisor);
        if (part == terms->zero)
            break;
        division.quotient = term_add(terms, division.quotient, part);
        division.rest = term_sub(terms, division.rest, term_mul(terms, part, divisor));
    }
    return division;
}

static bool is_digit(Terms *terms, Term *a, Term *base)
{
    return term_is_nonnegative(terms, a) &&
           term_is_nonnegative(terms, term_offset(terms, term_sub(terms, base, a), -1));
}

/* a // unit, if what unit does not divide is known to carry 0 or -1; else NULL. */
static Term *divide_without_carry(Terms *terms, Term *a, Term *unit)
{
    Division division = term_divide_evenly(terms, a, unit);
    if (is_digit(terms, division.rest, unit))
        return division.quotient;
    if (is_digit(terms, term_add(terms, division.rest, unit), unit))
        return term_offset(terms, division.quotient, -1);
    return NULL;
}

static Term *fold_by_factor(Terms *terms, Term *a, Term *divisor, Term *unit)
{
    if (unit->range.lo < 1 || unit == terms->one)
        return NULL;
    Division other = term_divide_evenly(terms, divisor, unit);
    Term *high = other.rest == terms->zero && other.quotient->range.lo >= 1
                     ? divide_without_carry(terms, a, unit)
                     : NULL;
    return high ? term_div(terms, high, other.quotient) : NULL;
}

/* fold_by_ranges, for a divisor that is not constant. */
static Term *fold_by_limits(Terms *terms, Term *a, Term *divisor)
{
    Term *folded = fold_by_factor(terms, a, divisor, divisor);
    Wide content = wide_gcd(term_content(divisor), constant_part(divisor));
    if (!folded && content > 1)
        folded = fold_by_factor(terms, a, divisor, divide_by_constant(terms, divisor, content).quotient);
    Term *lead = addend_atom(divisor, leading_addend(divisor));
    for (int i = 0; !folded && i < degree(lead); i++)
        folded = fold_by_factor(terms, a, divisor, factor(lead, i));
    for (int i = 0; !folded && i < addend_count(a); i++)
        folded = fold_by_factor(terms, a, divisor,
                                term_constant(terms, wide_gcd(content, addend_coefficient(a, i))));
    return folded;
}

/* (x + y // a) // b = (a * x + y) // (a * b) */
static Term *merge_nested(Terms *terms, Term *a, Term *divisor)
{
    Term *inner = NULL;
    for (int i = 0; i < addend_count(a); i++) {
        Term *atom = addend_atom(a, i);
        if (atom->kind != TERM_QUOTIENT || (term_is_over_sizes(atom) && !term_is_over_sizes(a)))
            continue;
        if (inner || addend_coefficient(a, i) != 1)
            return NULL;
        inner = atom;
    }
    if (!inner)
        return NULL;
    Term *others = term_mul(terms, term_sub(terms, a, inner), inner->args[1]);
    return term_div(terms, term_add(terms, others, inner->args[0]), term_mul(terms, inner->args[1], divisor));
}

static Term *fold(Terms *terms, Term *a, Term *divisor)
{
    if (divisor->kind != TERM_CONSTANT)
        return fold_by_limits(terms, a, divisor);
    Term *folded = a->remainder ? fold_by_ranges(terms, a, divisor->k, true) : NULL;
    return folded ? folded : fold_by_ranges(terms, a, divisor->k, false);
}

static Term *normal_quotient(Terms *terms, Term *a, Term *divisor)
{
    Interval range = interval_floor_div(a->range, divisor->range);
    if (range.lo == range.hi)
        return term_constant(terms, range.lo);
    Term *folded = fold(terms, a, divisor);
    if (folded)
        return folded;
    Division division = term_divide_evenly(terms, a, divisor);
    if (division.quotient != terms->zero)
        return term_add(terms, division.quotient, term_div(terms, division.rest, divisor));
    return merge_nested(terms, a, divisor);
}

Term *term_div(Terms *terms, Term *a, Term *divisor)
{
    if (divisor->range.lo < 1)
        divisor = term_max(terms, divisor, terms->one);
    if (divisor == terms->one)
        return a;
    Term *key = TUPLE(terms, a, divisor);
    if (key->quotient)
        return key->quotient;
    /* Finding a sum's remainders divides too, so the rules above can lead back here. The plain quotient is
     * always right, and ends that. */
    Term *normal = NULL;
    if (!key->dividing && divisor->range.lo >= 1) {
        key->dividing = true;
        normal = key->quotient = normal_quotient(terms, a, divisor);
        key->dividing = false;
    }
    if (normal)
        return normal;
    Interval positive = {wide_max(divisor->range.lo, 1), divisor->range.hi};
    Interval range = interval_floor_div(a->range, positive);
    key->quotient =
        term_intern(terms, &(Term){.kind = TERM_QUOTIENT, .count = 2, .args = key->args, .range = range});
    return key->quotient;
}

Term *term_mod(Terms *terms, Term *a, Term *divisor)
{
    Term *positive = term_max(terms, divisor, terms->one);
    return term_sub(terms, a, term_mul(terms, positive, term_div(terms, a, positive)));
}

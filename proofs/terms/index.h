/* The index normaliser: integer polynomials with floored quotients, minima and maxima.
 *
 * A remainder is stored as a - b * (a // b), so digits that are put together again cancel by themselves. */
#ifndef PROOFS_TERMS_INDEX_H
#define PROOFS_TERMS_INDEX_H
#include "proofs/terms/term.h"

Term *term_constant(Terms *terms, Wide value);
Term *term_add(Terms *terms, Term *a, Term *b);
Term *term_sub(Terms *terms, Term *a, Term *b);
Term *term_offset(Terms *terms, Term *a, Wide offset);
Term *term_scale(Terms *terms, Term *a, Wide factor);
Term *term_mul(Terms *terms, Term *a, Term *b);
Term *term_min(Terms *terms, Term *a, Term *b);
Term *term_max(Terms *terms, Term *a, Term *b);

/* Floored. Where the divisor is not positive, they divide by 1. */
Term *term_div(Terms *terms, Term *a, Term *divisor);
Term *term_mod(Terms *terms, Term *a, Term *divisor);

/* a = divisor * quotient + rest, with as much in the quotient as divides evenly. */
typedef struct {
    Term *quotient, *rest;
} Division;
Division term_divide_evenly(Terms *terms, Term *a, Term *divisor);

/* An upper bound over sizes alone, or NULL. */
Term *term_ceiling(Terms *terms, Term *a);

/* By the ranges of its variables alone. False means not known. */
bool term_is_nonnegative(Terms *terms, Term *a);

/* A new variable from 0 to below `extent`, where that can be said in its range; else in a range that includes
 * those values. */
Term *term_counter(Terms *terms, const char *name, Term *extent);

/* A new variable with the range of this one; a constant stays. */
Term *variable_clone(Terms *terms, Term *variable);

/* Any integer term, seen as a sum. */
static inline int addend_count(const Term *a)
{
    return a->kind == TERM_SUM ? a->count : a->kind != TERM_CONSTANT;
}

static inline Term *addend_atom(Term *a, int i)
{
    return a->kind == TERM_SUM ? a->args[i] : a;
}

static inline Wide addend_coefficient(const Term *a, int i)
{
    return a->kind == TERM_SUM ? a->coefficients[i] : 1;
}

static inline Wide constant_part(const Term *a)
{
    return a->kind == TERM_SUM || a->kind == TERM_CONSTANT ? a->k : 0;
}

Wide coefficient_of(Term *a, const Term *atom);

/* The greatest common divisor of the coefficients; 0 for a constant. */
Wide term_content(const Term *a);

/* A sum being built. */
enum { MAX_ADDENDS = 96 };
typedef struct {
    Terms *terms;
    int count;
    Wide constant;
    Term *atoms[MAX_ADDENDS];
    Wide coefficients[MAX_ADDENDS];
} Sum;

void sum_start(Sum *sum, Terms *terms, Wide constant);
void sum_add(Sum *sum, Term *a, Wide factor);
Term *sum_finish(Sum *sum);

/* A sum's most significant remainder: sum = rest + coefficient * (dividend - modulus * quotient). */
typedef struct Remainder {
    Term *rest, *dividend, *quotient;
    Wide coefficient, modulus;
} Remainder;

#endif

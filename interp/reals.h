/* Arithmetic through MPFR: for infinities, which it treats as IEEE does, and for enclosed values. */
#ifndef INTERP_REALS_H
#define INTERP_REALS_H
#include "interp/boxes.h"

/* How a function behaves between the bounds of its arguments. */
typedef enum {
    SHAPE_MONOTONE,         /* in each argument, wherever it is defined */
    SHAPE_MONOTONE_BY_SIGN, /* while no argument crosses zero */
    SHAPE_POWER,            /* likewise, but a negative base has values at whole exponents alone */
    SHAPE_WAVE,             /* with a slope of at most one */
    SHAPE_POLES             /* rising between poles that are more than one apart */
} Shape;

typedef struct {
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    Shape shape;
} RealFunction;

/* Exact if MPFR's result is. A unary function ignores `right`. */
Value real_apply(Numbers *numbers, RealFunction function, Value left, Value right);

/* A double that stands for a real number near it, under FUNCTIONS_NEAREST. */
Value real_approximately(Numbers *numbers, double real);

/* Of defined values. */
Order real_order(Numbers *numbers, Value left, Value right);
Value real_round_to_type(Numbers *numbers, Value value, Dtype type);
double real_nearest(Numbers *numbers, Value value, Dtype type);
const char *real_text(Pool *pool, Numbers *numbers, Value value);

#endif

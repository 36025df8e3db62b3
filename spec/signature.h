/* What a caller gives a function. */
#ifndef SPEC_SIGNATURE_H
#define SPEC_SIGNATURE_H
#include "spec/ir.h"

typedef struct {
    ARRAY(Id) buffers; /* in the order of the parameters */
    /* First the sizes, which are the variables in the buffers' shapes, strides and offsets, in order of first
     * mention; then the other scalar parameters. */
    ARRAY(Id) scalars;
    int size_count;
} Signature;

Signature signature_of(Pool *pool, Function function);

/* [integer] A proof for all sizes assumes that a size of this type is under 2^size_bits, and that one which
 * is a whole dimension of a parameter is positive. */
int size_bits(Dtype type);
bool size_is_a_dimension(const Ir *ir, Signature signature, Id size);

/* NULL if both take the same arguments, so that buffers and scalars pair by position; else how
 * they differ. */
const char *signatures_differ(Pool *pool, Function before, Function after);

#endif

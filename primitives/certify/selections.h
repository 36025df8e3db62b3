/* Indices that are data: the selectors of the inputs that a function gathers by
 * (primitives/kernel/safety/demands.h), and the hints by which its gathers are safe
 * (primitives/kernel/safety/safety.h). */
#ifndef PRIMITIVES_CERTIFY_SELECTIONS_H
#define PRIMITIVES_CERTIFY_SELECTIONS_H
#include "primitives/certify/supply.h"

/* Adds a claim to the survey's `selectors` for each input that a gather is indexed by. */
void selectors_find(Survey *survey, Pool *kept);

/* Whether it holds an OP_TENSOR. */
bool expression_reads(const Ir *ir, Id id);

/* What a load reads, at these indices in place of its own: a scalar, if that is all the buffer holds.
 * `source` is NULL for an input. */
Id load_as_tensor(Survey *survey, const Supply *source, Node load, Id indices);

/* [hint] */
Id safety_hints(Survey *survey);

#endif

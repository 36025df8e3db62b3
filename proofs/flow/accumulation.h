/* Writes that update their own cell, as folds. */
#ifndef PROOFS_FLOW_ACCUMULATION_H
#define PROOFS_FLOW_ACCUMULATION_H
#include "proofs/flow/facts.h"

/* Writes that always happen together, at one index, and store combiner(the cells' old contents, operands). */
typedef struct Accumulation {
    AccessList writes;
    Term *combiner;
    Term *operands; /* over the counters */
} Accumulation;

/* The one that the write is part of, or NULL if it does not use old contents in this way. */
Accumulation *accumulation_of(Flow *flow, Access *write);

/* Whether the write accumulates over a concurrent loop, so in no fixed order. */
bool accumulates_across_threads(Flow *flow, Access *write);

/* Any write, as a fold in which the last value wins. */
Accumulation *accumulation_of_overwrites(Flow *flow, Access *write);

/* The instances within an iteration of the first `depth` loops; with a horizon, only those in earlier
 * iterations of the next loop. */
typedef struct {
    int depth;
    Term *horizon;
} Reach;

/* The write's cell after those instances. `starts` has the contents before them, one for each of the
 * accumulation's writes. */
Term *accumulation_result(Flow *flow, const Accumulation *accumulation, const Access *write, Reach reach,
                          Term *context, Term *cell, Term *starts);

#endif

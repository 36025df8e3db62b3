/* Dataflow: what each load reads, as a term over the inputs.
 *
 * It is worked out on demand. Where that fails the answer is a TERM_UNKNOWN, which is never wrong. All of it
 * takes for granted that accesses are in bounds, which safety.h shows. */
#ifndef PROOFS_FLOW_FLOW_H
#define PROOFS_FLOW_FLOW_H
#include "proofs/equality/equal.h"
#include "proofs/flow/model.h"

/* Why a value is unknown. TERM_UNKNOWN numbers these from 1; 0 is T.undef(). */
typedef struct {
    const char *rule, *reason;
    const Model *model;
    const Access *read; /* NULL for the result */
} Gap;
typedef ARRAY(Gap) Gaps;

typedef struct {
    Terms *terms;
    Solver *solver;
    Model *model;
    Gaps *gaps;
    struct AccessFacts *facts; /* by access */
    int nesting;
    bool regrouped;           /* results may round otherwise than their terms say */
    bool read_partial_result; /* its last step then stands apart from a fold, as if it were regrouped */
} Flow;

Flow *flow_new(Solver *solver, Model *model, Gaps *gaps);

/* The term with each TERM_LOADED replaced by what it reads. */
Term *flow_resolve(Flow *flow, Term *term);

/* Resolves the guard and the index of the access, in place. */
Access *flow_settle(Flow *flow, Access *access);

/* What a read loads or a write stores, over the counters of its place. */
Term *flow_value(Flow *flow, Access *access);

/* In a long function, works out the values from the first on, so that no later lookup goes far back. */
void flow_prepare(Flow *flow);

/* The last contents of `storage->cell`, wherever that is in bounds. */
Term *flow_result(Flow *flow, Storage *storage);

/* Where the value of a read comes from. */
typedef struct {
    int depth;    /* it was written in the same iteration of this many of the loops around the read */
    bool carried; /* in part, by an earlier iteration of the next loop, or in a way that is not known */
} Source;
Source flow_source(Flow *flow, Access *read);

/* Whether the write stores one known value for each cell, within an iteration of its first `depth` loops. */
bool flow_stores_one_value(Flow *flow, Access *write, int depth);

Term *flow_gap(Flow *flow, const Storage *storage, const Access *read, const char *rule, const char *reason);

#endif

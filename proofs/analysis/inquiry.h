/* What the block analyses share: the function's model, and how a question about it becomes a finding. */
#ifndef PROOFS_ANALYSIS_INQUIRY_H
#define PROOFS_ANALYSIS_INQUIRY_H
#include "proofs/analysis/analysis.h"
#include "proofs/analysis/roles.h"
#include "proofs/flow/instances.h"
#include "proofs/flow/premises.h"

/* A region that a block declares, or that TVM would infer for it. */
typedef struct {
    Id region;
    Access *access; /* to every cell of it; NULL if its buffer is not in scope */
    /* Tuples, in the storage. A dimension that loads data or names what is unbound is taken whole. */
    Term *starts, *extents;
    unsigned widened; /* a bit for each such dimension of the region */
} Claim;
typedef ARRAY(Claim) Claims;

typedef struct {
    Claims reads, writes;
    Term **domain_starts, **domain_extents; /* for each iterator; NULL where they load data */
} BlockClaims;

/* A write that a block declares, in a list of those to one buffer, from the first block on. */
typedef struct DeclaredWrite {
    const struct DeclaredWrite *next;
    const Visit *visit;
    const Claim *claim;
} DeclaredWrite;

typedef struct {
    Pool *pool; /* for what is reported */
    Ir *ir;
    Terms *terms;
    Solver *solver;
    Premises *premises;
    Model *model;
    Flow *flow;
    BlockClaims *claims;                   /* by visit */
    const DeclaredWrite **declared_writes; /* by buffer */
    int recomputations; /* how often is_dominant has let a write follow a read of its cell */
} Inquiry;

/* A scope, or a loop in one. */
typedef struct {
    int depth;      /* of the loops that stay fixed */
    int first, end; /* the numbers of its accesses */
    const Level *loop;
} Subtree;

typedef Finding Inquire(Inquiry *inquiry, const Visit *visit, Subtree subtree);

/* A limit that is reached on the way makes the finding unknown. */
Finding inquiry_ask(Inquiry *inquiry, Inquire *question, const Visit *visit, Subtree subtree);

static inline Finding finding_yes(void)
{
    return (Finding){.truth = TRUTH_YES};
}

/* The first, unless the second is worse. */
static inline Finding finding_least(Finding a, Finding b)
{
    return b.truth < a.truth ? b : a;
}

Finding finding_at(Inquiry *inquiry, Truth truth, Id node, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* An access, or else a block, at some values of its counters. */
typedef struct {
    const Access *access;
    const Visit *visit;
    Term *counters; /* NULL for the place's own */
} Party;

/* A claim that `goal` holds wherever `context` does, and what it means if it does not. */
typedef struct {
    Term *context, *goal;
    Party first, second; /* the second may be zeroed */
    const char *denial;
    Term
        *impossible; /* may be NULL; a point counts only if this cannot hold there, for any other variables */
    bool is_about_reach; /* it is enough for a point that a pointer reaches the cell */
} Conjecture;

Finding conjecture_decide(Inquiry *inquiry, Conjecture conjecture);

/* With what its loads read put in. Gives up where that is not known. */
Term *inquiry_resolve(Inquiry *inquiry, Term *term);

/* The access happens, in bounds. */
Term *inquiry_happens(Inquiry *inquiry, Access *access);

/* Two instances that touch one cell within the subtree, and within one lifetime of the buffer. */
Conjecture inquiry_meeting(Inquiry *inquiry, Access *first, Access *second, Subtree subtree);

/* The same within an iteration of the first `depth` loops, whatever the lifetime. */
Conjecture inquiry_meeting_at(Inquiry *inquiry, Access *first, Access *second, int depth);

/* `block "C"`, for the innermost block around a place. */
const char *inquiry_describe(Inquiry *inquiry, const Visit *visit);

static inline bool storage_is_outside(const Storage *storage, const Visit *visit)
{
    return storage->number < visit->first_storage;
}

static inline bool subtree_holds(Subtree subtree, const Access *access)
{
    return subtree.first <= access->number && access->number < subtree.end;
}

#endif

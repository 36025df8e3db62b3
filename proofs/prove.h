/* The equivalence prover. */
#ifndef PROOFS_PROVE_H
#define PROOFS_PROVE_H
#include "spec/question.h"
#include "spec/texts.h"

/* How the results compare in floating point. */
typedef enum {
    NUMERICS_IDENTICAL, /* the same operations in the same order, so the same bits */
    NUMERICS_EXACT      /* equal in exact arithmetic only */
} Numerics;

typedef struct {
    const char *dump_directory; /* each solver query is written there as SMT-LIB; may be NULL */
    const char *dump_prefix;    /* starts each file's name */
    bool skips_suspects;        /* finding them needs Z3, which a caller with no use for them can save */
    bool hurries;               /* gives up where it would need Z3, or to unroll */
} ProofOptions;

/* The prover never refutes: it proves, or says what it could not show and where it suspects a fault. */
typedef struct {
    bool proved;

    Numerics numerics;
    bool for_all_sizes; /* there are sizes, and the question left some open */
    Texts assumptions;  /* beyond the question's */

    const char *rule; /* of the condition that could not be shown */
    const char *reason;
    bool in_before;
    Position at;
    ARRAY(Suspect) suspects;

    const char *error; /* a query could not be written */
} Proof;

Proof prove_equivalence(Pool *pool, const Question *question, ProofOptions options);

#endif

/* The one module that calls Z3. Quotients, minima and choices of integers are plain integers here, so the
 * formula must come with their axioms. */
#ifndef PROOFS_SOLVER_SMT_H
#define PROOFS_SOLVER_SMT_H
#include "proofs/terms/term.h"

typedef enum { ANSWER_UNKNOWN, ANSWER_IMPOSSIBLE, ANSWER_POSSIBLE } Answer;

typedef struct Smt Smt;

/* Z3 starts at the first query, and stops when the terms' pool is freed. */
Smt *smt_new(Terms *terms);

/* If the formula is possible and `wanted` is not NULL, fills `values` with the values of that tuple of
 * integers at one such point. The answer is unknown past a resource limit or the terms' deadline. */
Answer smt_check(Smt *smt, Term *formula, const Term *wanted, int64_t *values);

/* Whether the formula is impossible whatever its float arithmetic gives, be it a NaN. */
bool smt_refutes_despite_rounding(Smt *smt, Term *formula);

/* The query as an SMT-LIB script that states the answer; NULL if Z3 fails. Valid until the next call. */
const char *smt_script(Smt *smt, Term *formula, Answer answer);

#endif

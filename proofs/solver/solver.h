/* Decides conditions: by the normaliser, then by linear elimination, then by Z3. */
#ifndef PROOFS_SOLVER_SOLVER_H
#define PROOFS_SOLVER_SOLVER_H
#include "proofs/solver/smt.h"
#include "proofs/terms/value.h"

typedef struct Solver Solver;

/* With `dump_path` not NULL, each query that the normaliser leaves open is written to that path followed by
 * its number and ".smt2". */
Solver *solver_new(Terms *terms, const char *dump_path);

/* NULL, or why a query could not be written. */
const char *solver_dump_error(const Solver *solver);

/* A fact about sizes and scalars, taken as true from now on. */
void solver_assume(Solver *solver, Term *fact);

/* A fact about every cell of an input buffer, taken as true from now on. */
typedef struct {
    int buffer;
    Term *shape;            /* the fact holds for cells inside it */
    Term *lowest, *highest; /* either may be NULL */
    bool distinct, sorted;  /* sorted: in row-major order, equal neighbours allowed */
} CellFact;
void solver_assume_cells(Solver *solver, CellFact fact);

/* A quick question is one that the asker can do without: it never starts Z3. */
typedef enum { EFFORT_QUICK, EFFORT_FULL } Effort;

/* Takes every later question to prove or refute as a quick one. */
void solver_hurry(Solver *solver);

/* True only if `goal` holds wherever `context` does. */
bool solver_proves(Solver *solver, Term *context, Term *goal, Effort effort);

/* True only if the condition never holds. */
bool solver_refutes(Solver *solver, Term *condition, Effort effort);

/* Whether some proof so far may not hold of floats that round and overflow. */
bool solver_used_exact_arithmetic(const Solver *solver);

/* Looks for a point where the condition holds, with small sizes if there is one, and gives the values of
 * the tuple `wanted` there. What an atom's axioms leave open is free, so the point needs confirming. */
Answer solver_find(Solver *solver, Term *condition, const Term *wanted, int64_t *values);

#endif

/* What an engine is asked, and the words that it answers in. */
#ifndef SPEC_QUESTION_H
#define SPEC_QUESTION_H
#include "spec/deadline.h"
#include "spec/signature.h"

typedef enum {
    VERDICT_PROVED,
    VERDICT_TESTED,
    VERDICT_REFUTED,
    VERDICT_INVALID,
    VERDICT_UNKNOWN,
    VERDICT_UNSUPPORTED
} Verdict;

typedef enum {
    FAULT_NONE,
    FAULT_DIFFERS,
    FAULT_UNINITIALISED,
    FAULT_OUT_OF_BOUNDS,
    FAULT_RACE,
    FAULT_SCOPE,
    FAULT_ILL_FORMED,
    FAULT_DIVISION_BY_ZERO,
    FAULT_OVERFLOW,
    FAULT_ANNOTATION
} Fault;

/* How much of the meaning applies. */
typedef enum {
    RULES_ALL,
    RULES_UNFINISHED, /* all but [scope] */
    RULES_SERIAL      /* no placement rule */
} Rules;

typedef enum { ASSUME_RELATION, ASSUME_RANGE, ASSUME_DISTINCT, ASSUME_SORTED } AssumptionKind;

typedef struct {
    AssumptionKind kind;
    const char *text; /* as the user gave it */
    Id relation;      /* ASSUME_RELATION: a condition on BEFORE's scalars, in its IR */
    int buffer;       /* the others: an index into Signature.buffers */
    /* ASSUME_RANGE: inclusive bounds on every cell, over BEFORE's scalars; either may be NIL */
    Id lowest, highest;
} Assumption;

typedef struct {
    bool fixed;
    int64_t value;
} FixedScalar;

/* Does `after` compute what `before` does? Their signatures pair. */
typedef struct {
    Function before, after;
    Rules rules;
    const FixedScalar *scalars; /* one for each of Signature.scalars, or NULL */
    const Assumption *assumptions;
    int assumption_count;
    uint64_t seed;
    Deadline deadline;
} Question;

/* A place where the prover suspects a fault. Only a concrete evaluation turns it into a refutation. */
typedef struct {
    const int64_t *scalars; /* one for each of Signature.scalars; the entries of floats mean nothing */
    /* A statement instance of AFTER, by the values of the loops around it, outermost first; or NIL. For a
     * race, `other_loop_values` gives a second instance. */
    Id statement, other_statement;
    const int64_t *loop_values, *other_loop_values;
    /* A cell of the result, if `cell` is not NULL: `buffer` is an index into Signature.buffers. */
    int buffer;
    const int64_t *cell;
} Suspect;

#endif

/* The verdict on one pair of functions, from both engines. */
#ifndef LIB_DECIDE_H
#define LIB_DECIDE_H
#include "interp/compare.h"
#include "lib/arguments.h"
#include "lib/steps.h"
#include "proofs/annotations.h"
#include "proofs/prove.h"

typedef struct {
    const TirproofJob *job;
    Program before, after;
    Steps steps;           /* from one to the other; may be empty */
    NamedSizes also_sizes; /* at which it must pass too */
    Method method;
    Rules rules;
    Deadline deadline;
    bool wants_witness; /* a whole and simple one, since the user will see it */
    const char *name;   /* for files; different for each pair */
} Pair;

typedef struct Decision {
    Verdict verdict;
    Remark remark; /* unless it is a pass */
    bool unchanged;
    Arguments arguments;
    Texts trusted;      /* what it takes calls and pointers to do */
    Proof proof;        /* with a reason if it was tried and failed */
    ARRAY(int) through; /* the steps that a proof stops at */
    Comparison comparison;
    Annotations unchecked;           /* AFTER's, after a pass */
    const struct Decision *at_sizes; /* the pass at Pair.also_sizes */
} Decision;

Decision pair_decide(Pool *pool, const Pair *pair);
Decision decision_blocked(Obstacle obstacle);
bool verdict_passes(Verdict verdict);

/* The question that a pair asks once its arguments are bound. */
Question pair_question(const Pair *pair, const Arguments *arguments);
Proof pair_prove(Pool *pool, const Pair *pair, const Question *question, bool wants_suspects);

/* Turns the decision into a proof if one leads through the pair's steps. */
void pair_prove_in_steps(Pool *pool, const Pair *pair, Decision *decision);

#endif

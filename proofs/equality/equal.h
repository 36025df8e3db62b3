/* Whether two values are the same wherever a condition holds. */
#ifndef PROOFS_EQUALITY_EQUAL_H
#define PROOFS_EQUALITY_EQUAL_H
#include "proofs/solver/solver.h"

/* In order: a comparison of several parts gives the least. */
typedef enum {
    MATCH_NONE,     /* not shown */
    MATCH_EXACT,    /* equal in exact arithmetic */
    MATCH_IDENTICAL /* by the same float operations in the same order */
} Match;

typedef struct {
    Terms *terms;
    Solver *solver;
    Effort effort;
    /* The right side may be TERM_UNKNOWN, which says nothing and so fits any value. Otherwise an unknown
     * value matches nothing, not even itself. */
    bool right_may_be_unknown;
    int unfolded; /* how many names the comparison has gone into */

    /* The first two values that could not be matched, and where. */
    Term *failed_context, *failed_left, *failed_right;
} Matcher;

/* Values or tuples of them. Where they match and one is undefined, so is the other. */
Match values_match(Matcher *matcher, Term *context, Term *left, Term *right);

/* Within the context, the arm that a choice is known to take; any other term as it is. */
Term *choice_taken(const Matcher *matcher, Term *context, Term *value);

/* A condition that is true or false, whatever the inputs. */
static inline bool is_definite(const Term *condition)
{
    return !(condition->flags & (HAS_UNKNOWN | MAY_BE_UNDEFINED));
}

static inline Match match_least(Match a, Match b)
{
    return a < b ? a : b;
}

#endif

/* Both programs on one input. */
#ifndef INTERP_TRIAL_H
#define INTERP_TRIAL_H
#include "interp/arguments.h"
#include "interp/compare.h"
#include "interp/execute.h"

/* Both programs at one choice of scalars. */
typedef struct {
    Pool *pool;
    const Question *question;
    const Suspect *suspect; /* may be NULL */
    size_t memory_limit;
    Sizes sizes;
    const Plan *before, *after;               /* in the serial meaning, and under the question's rules */
    const Plan *before_placed, *after_serial; /* the other way round, once they are needed */
} Pair;

void pair_plan(Pair *pair);

typedef enum {
    TRIAL_SAME,
    TRIAL_REFUTED,
    TRIAL_SKIPPED, /* BEFORE faults */
    TRIAL_UNSURE,  /* it hangs on math functions, and their bounds do not decide it */
    TRIAL_VOID,    /* BEFORE faults on made-up values of math functions, and their bounds decide nothing */
    TRIAL_AT_LIMIT
} TrialOutcome;

typedef struct {
    TrialOutcome outcome;
    Violation violation;
    Difference difference;
    const char *reason;
    int64_t work;
} Trial;

/* Sets `order` and `memory_limit` itself. The result is in `pool`, and nothing else is left there. */
Trial trial_run(Pool *pool, Pair *pair, Conditions conditions);

/* [race] One program against itself, with the threads of its reductions in two orders. */
Trial trial_of_orders(Pool *pool, const Plan *plan, Sizes sizes, Conditions conditions);

/* Why full runs of this cost and size, and inputs of these shapes, are out of the question; or NULL. */
const char *run_obstacle(Pool *pool, double cost, double bytes, const Tensor *shapes, int count,
                         size_t memory_limit, Deadline deadline);

/* Makes the cells of the sources plainer for as long as the same fault shows, or until the deadline of the
 * conditions. Only sources that are `open` change. */
void trial_simplify(Pool *pool, Pair *pair, Conditions conditions, Source *sources, const bool *open,
                    Fault fault);

#endif

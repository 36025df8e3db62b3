/* Plans what one function teaches (primitives/kernel/flow/walk.h): a definition for what each buffer holds,
 * and the lessons that show it. Nothing here is trusted. */
#ifndef PRIMITIVES_CERTIFY_PLANNER_H
#define PRIMITIVES_CERTIFY_PLANNER_H
#include "primitives/kernel/logic/formula.h"
#include "spec/deadline.h"
#include "spec/ir.h"

/* Functions that are to be compared share one, and so share the variables for the values so far. */
typedef struct Planner Planner;

/* For Facts.fixed: the node after the function's youngest size or scalar parameter. */
Id scalars_end(Pool *pool, const Ir *ir, Id function);

/* The premises give each size and integer scalar its range, as they do for the kernel. */
Planner *planner_new(Pool *pool, Ir *ir, Facts premises, Deadline deadline);

/* The loop's variable is clock // weight % extent. Both are int64, and over sizes. */
typedef struct {
    Id loop, weight, extent;
} ClockDigit;

/* A definition that follows the function's own stores. Its variables are int64 and are new for each
 * definition. Every expression here is closed: it is over those variables and the sizes. */
typedef struct {
    Id definition;
    Id domain; /* [range]: a box around the cells that are claimed, over all iterations of the loops around */
    Id block;  /* the innermost block around the store that gives a cell its last value, or NIL */
    Id iterators;             /* [int64 expression]: that block's iterators, by the cell and the clock */
    const ClockDigit *digits; /* outermost first; none if nothing is reduced */
    int digit_count;
} OwnDefinition;

/* The fields a.a and d of a lesson. With `definition` NIL, the own one is claimed. */
typedef struct {
    Id definition, plan;
    Id ends; /* NIL, or [int64 expression over sizes]: on each axis, only the cells below it are claimed */
} Restatement;

/* Called once for each own definition that gets a final claim, producers first. Later definitions read what
 * it gives back. */
typedef Restatement Restater(void *context, const OwnDefinition *own);

typedef struct {
    Id start;            /* [claim]: that each buffer parameter is untouched, and those of the selectors */
    Id lessons;          /* [lesson] of the body */
    Id finals;           /* [claim], over the whole shape of each parameter that is written */
    Id hints;            /* by which it is safe */
    const char *failure; /* NULL, or why there is no plan */
} FunctionPlan;

/* `restater` may be NULL. A planner's selectors are those of the first function that it is given. */
FunctionPlan plan_function(Planner *planner, Id function, Restater *restater, void *context);

#endif

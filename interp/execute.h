/* One run of a plan. */
#ifndef INTERP_EXECUTE_H
#define INTERP_EXECUTE_H
#include "interp/data.h"
#include "interp/plan.h"

/* A cell of a parameter. */
typedef struct {
    int buffer;
    const int64_t *indices;
} Cell;

/* [race] The order in which the threads of a reduction combine. In the last two, a reduction starts at
 * whichever of its instances comes first. The last also checks each Regrouping. */
typedef enum { THREADS_AS_WRITTEN, THREADS_FORWARD, THREADS_BACKWARD } ThreadOrder;

typedef struct {
    const Source *sources; /* one for each parameter */
    Functions functions;
    bool exact_casts;
    ThreadOrder order;
    Deadline deadline;
    size_t memory_limit;

    /* Unless `indices` is NULL, the run notes which store wrote this cell last, and where undefined values
     * arise. */
    Cell watched;
    /* Runs only what the watched cell and the plan's suspects depend on; if `hunting`, also whatever may be
     * out of bounds. Gives up after `work_limit`, in the units of Numbers.work. */
    bool focused, hunting;
    int64_t work_limit;
} Conditions;

typedef enum {
    ENDED_WELL,
    ENDED_IN_FAULT,
    ENDED_UNSURE, /* bounds on math functions could not decide something */
    ENDED_AT_LIMIT
} Ending;

typedef struct {
    Ending ending;
    Violation violation;
    bool cannot_regroup; /* that is the fault: see Regrouping */
    Cell undefined;      /* the cell of the result that is undefined, if that is the fault */
    const char *reason;  /* of a limit */
    Numbers *numbers;
    Value **results; /* for each parameter, after a full run that ends well or with an undefined result */
    Value watched;
    Id writer; /* of the watched cell, or NIL */
} Execution;

Execution execute(Pool *pool, const Plan *plan, Conditions conditions);

/* A cell of the result that the plan's first suspect feeds, as far as the indices tell; else no cell. */
Cell suspect_result_cell(Pool *pool, const Plan *plan);

const int64_t *indices_of_offset(Pool *pool, int rank, const int64_t *shape, int64_t offset);
int64_t offset_of_indices(int rank, const int64_t *shape, const int64_t *indices);

/* "[1, 2]", "A[1, 2]" */
const char *indices_text(Pool *pool, int rank, const int64_t *indices);
const char *cell_text(Pool *pool, const Ir *ir, Id buffer, const int64_t *indices);

#endif

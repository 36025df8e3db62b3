/* Keeps a deadline for work that does not keep it itself. */
#ifndef PROOFS_SOLVER_WATCHDOG_H
#define PROOFS_SOLVER_WATCHDOG_H
#include "spec/deadline.h"

typedef struct {
    void *work;
    void (*run)(void *work);       /* on a thread of its own */
    void (*interrupt)(void *work); /* asks `run` to return, which it may not do for a long time */
    void (*discard)(void *work);
} Task;

/* Whether the task ran to its end in time. If not, the work is no longer the caller's: it is discarded once
 * `run` returns. Until then it gets only the processor time that nothing else wants. */
bool watchdog_run(Task task, Deadline deadline);

#endif

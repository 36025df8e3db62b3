/* Puts the kernel's questions to the solver. */
#ifndef PRIMITIVES_KERNEL_ORACLE_H
#define PRIMITIVES_KERNEL_ORACLE_H
#include "primitives/kernel/logic/formula.h"
#include "spec/deadline.h"
#include "spec/memory.h"

/* Past the deadline, nothing follows. */
struct Oracle {
    Pool *pool;
    Deadline deadline;
    struct Query *query; /* at first NULL: what is kept from one question to the next */
};

#endif

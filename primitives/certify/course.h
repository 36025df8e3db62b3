/* Plans the course (primitives/kernel/flow/dataflow.h) that joins two functions: each definition of the
 * function after is claimed, where it can be, as one of the function before. Nothing here is trusted. */
#ifndef PRIMITIVES_CERTIFY_COURSE_H
#define PRIMITIVES_CERTIFY_COURSE_H
#include "primitives/schedule/schedule.h"

/* For the proposal's functions and premises, within the oracle's deadline; ERR if there is none. The schedule
 * lends its IR and its algebra, and its current kernel must have the same sizes. */
Id course_plan(const Schedule *s, Core core, Proposal proposal);

#endif

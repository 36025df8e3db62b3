/* From a loop to its body. */
#ifndef PRIMITIVES_KERNEL_ITERATIONS_H
#define PRIMITIVES_KERNEL_ITERATIONS_H
#include "primitives/kernel/goals.h"

/* ROUTE_ONLY and ROUTE_LAST. */
/*@ REDUCES(); */
Goal goal_in_one_iteration(Core core, Goal goal);

/* ROUTE_EACH. */
/*@ REDUCES(); */
Goal goal_in_each_iteration(Core core, Goal goal);

#endif

/* From a loop to its body. */
#ifndef PRIMITIVES_KERNEL_ITERATIONS_H
#define PRIMITIVES_KERNEL_ITERATIONS_H
#include "primitives/kernel/flow/recaps.h"

/* ROUTE_ONE and ROUTE_RECAP. */
/*@ REDUCES(requires Recalls(goal.place, recap);); */
Goal goal_in_one_iteration(Core core, Goal goal, Recap recap);

/* ROUTE_EACH. */
/*@ REDUCES(); */
Goal goal_in_each_iteration(Core core, Goal goal);

#endif

/* [race] Plans why a loop's iterations are independent: see primitives/kernel/races/owners.h. */
#ifndef PRIMITIVES_SCHEDULE_LANES_H
#define PRIMITIVES_SCHEDULE_LANES_H
#include "primitives/schedule/sites.h"

/* Gives the loop a concurrent kind, and leaves the plan for rule_concurrent. */
void loop_make_concurrent(Schedule *s, const Site *loop, LoopKind kind);

#endif

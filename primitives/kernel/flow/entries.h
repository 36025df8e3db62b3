/* From a block to its T.init and its body. */
#ifndef PRIMITIVES_KERNEL_ENTRIES_H
#define PRIMITIVES_KERNEL_ENTRIES_H
#include "primitives/kernel/flow/goals.h"

typedef struct {
    Goal init, body;
} BlockGoals;

/*@ requires Models(core.arena);
    requires Ready(goal.place);
    assigns \nothing;
    ensures ready: Ready(\result.init.place) && Ready(\result.body.place);
    ensures reduces: Met(\result.init) && Met(\result.body) ==>
      Takes(goal.place, goal.statement, goal.from, goal.to); */
BlockGoals goals_in_block(Core core, Goal goal);

#endif

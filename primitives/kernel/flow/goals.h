/* What is left to show on the way down to a cell's stores. Each function here takes a goal one level into its
 * statement: if what it returns is met, so is the goal that it was given. */
#ifndef PRIMITIVES_KERNEL_GOALS_H
#define PRIMITIVES_KERNEL_GOALS_H
#include "primitives/kernel/flow/walk.h"
#include "primitives/kernel/state/frames.h"

typedef struct {
    Place place;
    Id statement; /* ERR for a goal that cannot be met */
    Id from, to;  /* marks */
    Id route;
} Goal;

/*@ predicate Met(Goal g) = g.statement != ERR && Takes(g.place, g.statement, g.from, g.to);

    predicate CellLacks(integer t, integer v) =
      \forall Map e, Tuple index, integer x; At(t, index, Bind(e, v, x)) <==> At(t, index, e);
    predicate MarkLacks(integer t, integer mark, integer v) = \forall Map e, State s, Tuple index, integer x;
      Has(t, mark, index, Bind(e, v, x), s) <==> Has(t, mark, index, e, s);
*/

/* clang-format off */
#define REDUCES(clause) \
    requires Models(core.arena); \
    requires Ready(goal.place); \
    clause \
    assigns \nothing; \
    ensures ready: Ready(\result.place); \
    ensures reduces: Met(\result) ==> Takes(goal.place, goal.statement, goal.from, goal.to)
/* clang-format on */

/*@ assigns \nothing;
    ensures failed: \result.statement == ERR && \result.place == goal.place; */
Goal goal_failed(Goal goal);

/* The route's own routes, counted from 0. */
/*@ requires Models(arena);
    assigns \nothing; */
Id route_part(const Arena *arena, Id route, int n);

/*@ requires Models(arena);
    assigns \nothing;
    ensures lacks: \result ==> MarkLacks(t, mark, variable); */
bool mark_lacks(const Arena *arena, Id t, Id mark, Id variable);

/* The same goal, between the marks of its route. */
/*@ REDUCES(); */
Goal goal_by_route(Core core, Goal goal);

/*@ REDUCES(); */
Goal goal_in_branch(Core core, Goal goal);

#endif

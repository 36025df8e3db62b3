#include "primitives/kernel/flow/goals.h"

Goal goal_failed(Goal goal)
{
    return (Goal){goal.place, ERR, NIL, NIL, NIL};
}

Id route_part(const Arena *arena, Id route, int n)
{
    return list_at(arena, node_fields(arena, route).d, n);
}

bool mark_lacks(const Arena *arena, Id t, Id mark, Id variable)
{
    (void)t; /* for the contract */
    Node node = node_fields(arena, mark);
    return value_lacks(arena, node.a, variable, SCAN_DEPTH) &&
           value_lacks(arena, node.b, variable, SCAN_DEPTH);
}

Goal goal_by_route(Core core, Goal goal)
{
    Node route = node_fields(core.arena, goal.route);
    Place place = goal.place;
    if (goal.route == NIL)
        return goal;
    if (!mark_entails(core, place.focus, place.definition, route.b, goal.to) ||
        !(mark_entails(core, place.focus, place.definition, goal.from, route.a) ||
          mark_is_known(core, place, route.a)))
        return goal_failed(goal);
    return (Goal){place, goal.statement, route.a, route.b, goal.route};
}

Goal goal_in_branch(Core core, Goal goal)
{
    Node node = node_read(core.arena, goal.statement);
    Place place = goal.place;
    Id route = route_part(core.arena, goal.route, 0);
    if (node.op != OP_IF)
        return goal_failed(goal);
    if (facts_imply(core, place.focus, (Formula){FORM_TRUE, TYPE_VOID, node.a, NIL, NIL, NIL})) {
        Place inner = {facts_where(core, place.all, node.a), place.focus, place.known, place.definition};
        /*@ assert \forall Map e, State s; Holds(place.focus, e) ==>
              X(goal.statement, e, s) == X(node.b, e, s); */
        //@ assert \forall Map e, State s, Tuple index; Here(place, index, e, s) ==> Here(inner, index, e, s);
        return (Goal){inner, node.b, goal.from, goal.to, route};
    }
    if (facts_imply(core, place.focus, (Formula){FORM_FALSE, TYPE_VOID, node.a, NIL, NIL, NIL})) {
        Place inner = {facts_unless(core, place.all, node.a), place.focus, place.known, place.definition};
        /*@ assert \forall Map e, State s; Holds(place.focus, e) ==>
              X(goal.statement, e, s) == X(node.c, e, s); */
        //@ assert \forall Map e, State s, Tuple index; Here(place, index, e, s) ==> Here(inner, index, e, s);
        return (Goal){inner, node.c, goal.from, goal.to, route};
    }
    return goal_failed(goal);
}

#include "primitives/kernel/flow/walk.h"

#include "primitives/kernel/flow/entries.h"
#include "primitives/kernel/flow/iterations.h"
#include "primitives/kernel/flow/lessons.h"
#include "primitives/kernel/flow/stores.h"

/* A goal is large, so the walk goes down by a loop, and recurs only where there are two ways to go. */
enum { FORK_DEPTH = 96 };

/*@ requires Models(core.arena);
    requires Ready(goal.place);
    decreases depth;
    assigns \nothing;
    ensures met: \result ==> Met(goal); */
static bool goal_is_met(Core core, Goal goal, int depth);

/*@ requires Models(core.arena);
    requires Ready(goal.place);
    assigns \nothing;
    ensures takes: \result ==> Takes(goal.place, goal.statement, goal.from, goal.to); */
static bool statement_misses(Core core, Goal goal)
{
    Place place = goal.place;
    Formula never = {FORM_FALSE, TYPE_VOID, NIL, NIL, NIL, NIL};
    if (!mark_entails(core, place.focus, place.definition, goal.from, goal.to) ||
        !statement_writes_only_if(core, place.focus, goal.statement, place.definition, never))
        return false;
    //@ assert Means(NIL);
    //@ assert \forall Map e; !Satisfied(never, e);
    /*@ assert \forall Map e, State s, Tuple index;
          Here(place, index, e, s) && X(goal.statement, e, s) != Faulted ==>
          !Satisfied(never, e) && Spares(place.definition, index, s, X(goal.statement, e, s)); */
    return true;
}

/*@ requires Models(core.arena);
    requires Ready(goal.place);
    assigns \nothing;
    ensures takes: \result ==> Takes(goal.place, goal.statement, goal.from, goal.to); */
static bool route_ends(Core core, Goal goal)
{
    //@ assert Ordered(NIL);
    switch (node_fields(core.arena, goal.route).k) {
    case ROUTE_MISS: return statement_misses(core, goal);
    case ROUTE_ANY: return mark_entails(core, goal.place.focus, goal.place.definition, NIL, goal.to);
    case ROUTE_STORE: return stores_take(core, goal.place, goal.statement, goal.from, goal.to);
    default: return false;
    }
}

/* The routes that do not fork. Nothing is left to show of a goal whose mark after is NIL. */
/*@ REDUCES(); */
static Goal goal_in_part(Core core, Goal goal)
{
    switch (node_fields(core.arena, goal.route).k) {
    case ROUTE_BRANCH: return goal_in_branch(core, goal);
    case ROUTE_ONE: return goal_in_one_iteration(core, goal, (Recap){.loop = NIL});
    case ROUTE_EACH: return goal_in_each_iteration(core, goal);
    default: break;
    }
    bool ends = route_ends(core, goal);
    return (Goal){goal.place, ends ? NIL : ERR, NIL, NIL, NIL};
}

/* Meets the goal where the condition holds, and returns the other case. */
/*@ REDUCES(decreases depth;); */
static Goal goal_in_other_case(Core core, Goal goal, int depth)
{
    Place place = goal.place;
    Id condition = node_fields(core.arena, goal.route).c;
    Place yes = {place.all, facts_where(core, place.focus, condition), place.known, place.definition};
    Place no = {place.all, facts_unless(core, place.focus, condition), place.known, place.definition};
    Goal first = {yes, goal.statement, goal.from, goal.to, route_part(core.arena, goal.route, 0)};
    if (depth <= 0 || !value_is_number(core, place.focus, condition) || !goal_is_met(core, first, depth - 1))
        return goal_failed(goal);
    /*@ assert \forall Map e, State s, Tuple index; Here(place, index, e, s) ==>
          (Int(condition, e) != 0 ? Here(yes, index, e, s) : Here(no, index, e, s)); */
    return (Goal){no, goal.statement, goal.from, goal.to, route_part(core.arena, goal.route, 1)};
}

/*@ ghost
/@ requires \forall Map e, State s; X(i, e, s) == X(B(i), e, X(A(i), e, s));
   requires Tame(A(i)) && Tame(B(i)) && Teaches(p.all, p.known, A(i), next.known) &&
     Takes(p, A(i), from, mark);
   requires next.all == p.all && next.focus == p.focus && next.definition == p.definition;
   assigns \nothing;
   ensures Takes(next, B(i), mark, to) ==> Takes(p, i, from, to); @/
void parts_follow(Place p, Place next, Id i, Id from, Id mark, Id to)
{
    /@ assert \forall Map e, State s, Tuple index; Here(p, index, e, s) && X(A(i), e, s) != Faulted ==>
         Here(next, index, e, X(A(i), e, s)); @/
}
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures sequence: \result ==> Tame(A(id)) && Tame(B(id)) &&
      \forall Map e, State s; X(id, e, s) == X(B(id), e, X(A(id), e, s)); */
static bool sequence_is_tame(const Arena *arena, Id id)
{
    Node node = node_read(arena, id);
    return node.op == OP_SEQUENCE && statement_is_tame(arena, node.a) && statement_is_tame(arena, node.b);
}

/* Meets the goal of the first part, and returns that of the rest, where its lessons are known. */
/*@ REDUCES(decreases depth;); */
static Goal goal_in_rest(Core core, Goal goal, int depth)
{
    const Arena *arena = core.arena;
    Place place = goal.place;
    Node sequence = node_fields(arena, goal.statement);
    Id route = route_part(arena, goal.route, 0);
    Id mark = route == NIL ? goal.from : node_fields(arena, route).b;
    if (depth <= 0 || !sequence_is_tame(arena, goal.statement) ||
        !goal_is_met(core, (Goal){place, sequence.a, goal.from, mark, route}, depth - 1))
        return goal_failed(goal);
    Id lessons = node_fields(arena, goal.route).c;
    Place next = {place.all, place.focus,
                  statement_teaches(core, place.all, place.known, sequence.a, lessons, depth - 1),
                  place.definition};
    //@ ghost parts_follow(place, next, goal.statement, goal.from, mark, goal.to);
    return (Goal){next, sequence.b, mark, goal.to, route_part(arena, goal.route, 1)};
}

/* Meets the goal of T.init, and returns that of the body. */
/*@ REDUCES(decreases depth;); */
static Goal goal_in_body(Core core, Goal goal, int depth)
{
    BlockGoals goals = goals_in_block(core, goal);
    return depth > 0 && goal_is_met(core, goals.init, depth - 1) ? goals.body : goal_failed(goal);
}

/*@ REDUCES(decreases depth;); */
static Goal goal_after_recap(Core core, Goal goal, int depth)
{
    Node plan = node_fields(core.arena, route_part(core.arena, goal.route, 1));
    if (depth <= 0)
        return goal_failed(goal);
    Recap recap = {plan.a,
                   statement_teaches(core, goal.place.focus, goal.place.known, plan.a, plan.b, depth - 1)};
    return goal_in_one_iteration(core, goal, recap);
}

/*@ REDUCES(decreases depth;); */
static Goal goal_reduced(Core core, Goal goal, int depth)
{
    int64_t kind = node_fields(core.arena, goal.route).k;
    if (depth <= 0)
        return goal_failed(goal);
    switch (kind) {
    case ROUTE_CASES: return goal_in_other_case(core, goal, depth - 1);
    case ROUTE_SEQUENCE: return goal_in_rest(core, goal, depth - 1);
    case ROUTE_RECAP: return goal_after_recap(core, goal, depth - 1);
    case ROUTE_BLOCK: return goal_in_body(core, goal, depth - 1);
    default: break;
    }
    return goal_in_part(core, goal);
}

static bool goal_is_met(Core core, Goal goal, int depth)
{
    Goal rest = goal;
    //@ assert Ordered(NIL);
    /*@ loop invariant Ready(rest.place) && (Met(rest) ==> Met(goal));
        loop assigns left, rest;
        loop variant left; */
    for (int left = INT32_MAX; left > 0 && depth > 0 && rest.statement != ERR; left--) {
        if (rest.to == NIL)
            return true;
        Goal routed = goal_by_route(core, rest);
        if (routed.statement == ERR)
            return false;
        rest = goal_reduced(core, routed, depth - 1);
    }
    return false;
}

Known statement_teaches(Core core, Facts facts, Known known, Id id, Id lessons, int depth)
{
    Known after = known_past(core.arena, known, id);
    int rest = depth > FORK_DEPTH ? FORK_DEPTH : depth;
    Id list = lessons;
    /*@ loop invariant Teaches(facts, known, id, after);
        loop assigns left, list, after;
        loop variant left; */
    for (int left = MAX_KNOWN; left > 0 && rest > 0 && list != NIL; left--) {
        Node node = node_fields(core.arena, list);
        if (goal_is_met(core, goal_of_lesson(core, facts, known, id, node.a), rest - 1))
            after = known_with(after, node_fields(core.arena, node.a).a);
        list = node.b;
    }
    return after;
}

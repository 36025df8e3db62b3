#include "primitives/kernel/tensors/steps.h"

#include "primitives/kernel/logic/loops.h"

bool steps_are_counted(Core core, Facts facts, Id count)
{
    return facts_imply(core, facts, (Formula){FORM_SPANS, TYPE_UINT64, count, NIL, NIL, NIL}) &&
           facts_imply(core, facts, (Formula){FORM_SPANS, TYPE_INT64, count, NIL, NIL, NIL});
}

bool tick_lacks(const Arena *arena, Id clock, Id id, Id variable)
{
    return variable != clock && value_lacks(arena, id, variable, SCAN_DEPTH);
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures lacks: \result ==> StepsLack(steps, variable); */
static bool steps_lack(const Arena *arena, Steps steps, Id variable)
{
    return variable != steps.clock && value_lacks(arena, steps.count, variable, SCAN_DEPTH) &&
           tick_lacks(arena, steps.clock, steps.guard, variable) &&
           tick_lacks(arena, steps.clock, steps.left, variable) &&
           tick_lacks(arena, steps.clock, steps.right, variable);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: \forall Map e, integer n;
      Holds(facts, e) && 0 <= n < Int(steps.count, e) ==> Holds(\result, Bind(e, steps.clock, n)); */
static Facts facts_in_count(Core core, Facts facts, Steps steps)
{
    Facts outer = facts_without(core, facts, steps.clock);
    if (!node_is_variable(core.arena, steps.clock) || !scalar_is_zero(core, outer, steps.origin) ||
        !value_lacks(core.arena, steps.count, steps.clock, SCAN_DEPTH) ||
        !value_is_number(core, facts, steps.count))
        return outer;
    Facts inner = facts_with(core, outer,
                             (Formula){FORM_WITHIN, TYPE_VOID, steps.clock, steps.origin, steps.count, NIL});
    /*@ assert \forall Map e, integer n; Holds(facts, e) && 0 <= n < Int(steps.count, e) ==>
          \let f = Bind(e, steps.clock, n);
          Relates(FORM_WITHIN, TYPE_VOID, Int(steps.clock, f), Int(steps.origin, f), Int(steps.count, f),
                  Int(NIL, f)); */
    return inner;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: \forall Map e; Holds(facts, e) && Int(guard, e) != 0 ==> Holds(\result, e); */
static Facts facts_guarded(Core core, Facts facts, Id guard)
{
    if (guard == NIL || !value_is_number(core, facts, guard))
        return facts;
    return facts_where(core, facts, guard);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: \forall Map e; Holds(facts, e) && Int(left, e) == Int(right, e) ==> Holds(\result, e); */
static Facts facts_equating(Core core, Facts facts, Id left, Id right)
{
    if (left == right || !value_is_number(core, facts, right))
        return facts;
    Facts inner = facts_with(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, left, right, NIL, NIL});
    /*@ assert \forall Map e; Holds(facts, e) && Int(left, e) == Int(right, e) ==>
          Relates(FORM_EQUAL, TYPE_VOID, Int(left, e), Int(right, e), Int(NIL, e), Int(NIL, e)); */
    return inner;
}

Facts facts_at_step(Core core, Facts facts, Steps steps)
{
    Facts guarded = facts_guarded(core, facts_in_count(core, facts, steps), steps.guard);
    return facts_equating(core, guarded, steps.left, steps.right);
}

Facts facts_at_pair(Core core, Facts facts, Steps from, Steps to, Id there)
{
    Facts live = facts_at_step(core, facts, from);
    if (!value_is_number(core, live, there))
        return facts_without(core, live, to.clock);
    return facts_in_binding(core, live, to.clock, there);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures live: \result ==>
      \forall Map e, integer n; Holds(facts, Bind(e, steps.clock, n)) ==> Live(steps, e, n); */
static bool step_is_live(Core core, Facts facts, Steps steps)
{
    return node_is_variable(core.arena, steps.clock) && scalar_is_zero(core, facts, steps.origin) &&
           value_lacks(core.arena, steps.count, steps.clock, SCAN_DEPTH) &&
           facts_imply(core, facts,
                       (Formula){FORM_WITHIN, TYPE_VOID, steps.clock, steps.origin, steps.count, NIL}) &&
           value_is_true(core, facts, steps.guard) &&
           (steps.left == steps.right ||
            facts_imply(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, steps.left, steps.right, NIL, NIL}));
}

bool steps_map(Core core, Facts facts, Steps from, Steps to, Id there)
{
    return steps_lack(core.arena, to, from.clock) &&
           step_is_live(core, facts_at_pair(core, facts, from, to, there), to);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures home: \result ==> \forall Map e, integer n, k;
      Holds(facts, Bind(Bind(e, from, n), to, k)) ==> Tick(to, home, e, k) == n; */
static bool step_is_home(Core core, Facts facts, Id from, Id to, Id home)
{
    return node_is_variable(core.arena, from) && tick_lacks(core.arena, from, from, to) &&
           tick_lacks(core.arena, to, home, from) &&
           facts_imply(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, home, from, NIL, NIL});
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures inverse: \result ==> Returns(facts, from, to, there, home); */
static bool steps_return(Core core, Facts facts, Steps from, Steps to, Id there, Id home)
{
    return step_is_home(core, facts_at_pair(core, facts, from, to, there), from.clock, to.clock, home);
}

bool steps_renumber(Core core, Facts facts, Steps own, Steps source, Id forth, Id back)
{
    return steps_map(core, facts, own, source, forth) &&
           steps_return(core, facts, own, source, forth, back) && steps_map(core, facts, source, own, back) &&
           steps_return(core, facts, source, own, back, forth);
}

bool ticks_match(Core core, Facts facts, Steps from, Steps to, Id there, Id i, Id j)
{
    return tick_lacks(core.arena, from.clock, i, to.clock) &&
           tick_lacks(core.arena, to.clock, j, from.clock) &&
           tensors_match(core, facts_at_pair(core, facts, from, to, there), i, j, WALK_DEPTH);
}

/*@ logic Map Ticked(Steps own, Steps source, Map e, integer n, integer k) =
      Bind(Bind(e, own.clock, n), source.clock, k);
    predicate Sided(Steps own, Steps source, Link link) = \forall Map e, integer n, k;
      Int(link.own, Ticked(own, source, e, n, k)) == Tick(own.clock, link.own, e, n) &&
      Int(link.source, Ticked(own, source, e, n, k)) == Tick(source.clock, link.source, e, k);
    predicate LinkFollows(Facts facts, Link given, Link goal) = \forall Map e;
      Holds(facts, e) && Linked(given, Int(given.source, e), Int(given.own, e)) ==>
        Linked(goal, Int(goal.source, e), Int(goal.own, e));
*/

/*@ ghost
/@ requires AtStep(one, facts, own) && AtStep(both, one, source) && StepsLack(source, own.clock);
   requires Sided(own, source, given) && Sided(own, source, goal) && LinkFollows(both, given, goal);
   assigns \nothing;
   ensures Links(facts, own, source, given, goal); @/
void links_follow(Facts facts, Facts one, Facts both, Steps own, Steps source, Link given, Link goal)
{
    /@ assert \forall Map e, integer n, k; Holds(facts, e) && Live(own, e, n) && Live(source, e, k) ==>
         Live(source, Bind(e, own.clock, n), k) && Holds(both, Ticked(own, source, e, n, k)) &&
         LinksAt(own, source, given, goal, e, n, k); @/
}
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures sided: \result ==> Sided(own, source, link); */
static bool link_is_sided(const Arena *arena, Steps own, Steps source, Link link)
{
    return tick_lacks(arena, own.clock, link.own, source.clock) &&
           tick_lacks(arena, source.clock, link.source, own.clock);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures follows: \result ==> LinkFollows(facts, given, goal); */
static bool link_follows(Core core, Facts facts, Link given, Link goal)
{
    if (!value_is_number(core, facts, given.source) || !value_is_number(core, facts, given.own))
        return false;
    Facts linked = given.is_less ? facts_comparing(core, facts, FORM_LESS, given.source, given.own)
                                 : facts_equating(core, facts, given.source, given.own);
    int form = goal.is_less ? FORM_LESS : FORM_EQUAL;
    return facts_imply(core, linked, (Formula){form, TYPE_VOID, goal.source, goal.own, NIL, NIL});
}

bool steps_link(Core core, Facts facts, Steps own, Steps source, Link given, Link goal)
{
    Facts one = facts_at_step(core, facts, own);
    Facts both = facts_at_step(core, one, source);
    if (!steps_lack(core.arena, source, own.clock) || !link_is_sided(core.arena, own, source, given) ||
        !link_is_sided(core.arena, own, source, goal) || !link_follows(core, both, given, goal))
        return false;
    //@ ghost links_follow(facts, one, both, own, source, given, goal);
    return true;
}

#include "primitives/kernel/steps.h"

#include "primitives/kernel/loops.h"

bool steps_are_counted(Core core, Facts facts, Id count)
{
    return facts_imply(core, facts, (Formula){FORM_SPANS, TYPE_UINT64, count, NIL, NIL, NIL}) &&
           facts_imply(core, facts, (Formula){FORM_SPANS, TYPE_INT64, count, NIL, NIL, NIL});
}

bool tick_lacks(const Arena *arena, Id clock, Id id, Id variable)
{
    return variable != clock && value_lacks(arena, id, variable, SCAN_DEPTH);
}

bool steps_lack(const Arena *arena, Steps steps, Id variable)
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

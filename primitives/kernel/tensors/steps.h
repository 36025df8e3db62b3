/* The steps of a definition, and maps from those of one to those of another. */
#ifndef PRIMITIVES_KERNEL_STEPS_H
#define PRIMITIVES_KERNEL_STEPS_H
#include "primitives/kernel/tensors/unfold.h"

typedef struct {
    Id clock;  /* the variable, or ERR */
    Id origin; /* the integer 0 */
    Id count, guard;
    Id left, right; /* only the steps at which these are equal count; NIL and NIL for all */
} Steps;

/* An expression of the source's step equals one of own's, or is less than it. */
typedef struct {
    bool is_less;
    Id source, own;
} Link;

/*@ logic integer Tick(integer clock, integer i, Map e, integer n) = Int(i, Bind(e, clock, n));
    logic boolean Live(Steps s, Map e, integer n) =
      0 <= n < Int(s.count, e) && Tick(s.clock, s.guard, e, n) != 0 &&
      Tick(s.clock, s.left, e, n) == Tick(s.clock, s.right, e, n);
    predicate Counted(Facts facts, integer count) =
      \forall Map e; Holds(facts, e) ==> 0 <= Int(count, e) <= INT64_MAX;

    predicate TickLacks(integer clock, integer i, integer v) = \forall boolean checked, Map e, integer x, n;
      V(i, checked, Bind(Bind(e, v, x), clock, n), Faulted) == V(i, checked, Bind(e, clock, n), Faulted) &&
      V(i, checked, Bind(Bind(e, clock, n), v, x), Faulted) == V(i, checked, Bind(e, clock, n), Faulted);
    predicate StepsLack(Steps s, integer v) =
      v != s.clock && \forall Map e, integer x, n; Live(s, Bind(e, v, x), n) == Live(s, e, n);

    predicate AtStep(Facts inner, Facts outer, Steps s) =
      \forall Map e, integer n; Holds(outer, e) && Live(s, e, n) ==> Holds(inner, Bind(e, s.clock, n));

    // `there` takes each live step to a live step, and `home` takes it back.
    logic Map Pair(Steps from, Steps to, integer there, Map e, integer n) =
      Bind(Bind(e, from.clock, n), to.clock, Tick(from.clock, there, e, n));
    predicate Pairs(Facts inner, Facts outer, Steps from, Steps to, integer there) = \forall Map e, integer n;
      Holds(outer, e) && Live(from, e, n) ==> Holds(inner, Pair(from, to, there, e, n));
    predicate Maps(Facts facts, Steps from, Steps to, integer there) = \forall Map e, integer n;
      Holds(facts, e) && Live(from, e, n) ==> Live(to, e, Tick(from.clock, there, e, n));
    predicate Returns(Facts facts, Steps from, Steps to, integer there, integer home) =
      \forall Map e, integer n;
        Holds(facts, e) && Live(from, e, n) ==> Tick(to.clock, home, e, Tick(from.clock, there, e, n)) == n;
    predicate Renumbers(Facts facts, Steps own, Steps source, integer forth, integer back) =
      Maps(facts, own, source, forth) && Returns(facts, own, source, forth, back) &&
      Maps(facts, source, own, back) && Returns(facts, source, own, back, forth);
    predicate SameTicks(Facts facts, Steps from, Steps to, integer there, integer i, integer j) =
      \forall Map e, integer n; Holds(facts, e) && Live(from, e, n) ==>
        Pure(i, Bind(e, from.clock, n)) == Pure(j, Bind(e, to.clock, Tick(from.clock, there, e, n)));

    predicate Linked(Link link, integer x, integer y) = link.is_less != 0 ? x < y : x == y;
    predicate LinksAt(Steps own, Steps source, Link given, Link goal, Map e, integer n, integer k) =
      Linked(given, Tick(source.clock, given.source, e, k), Tick(own.clock, given.own, e, n)) ==>
        Linked(goal, Tick(source.clock, goal.source, e, k), Tick(own.clock, goal.own, e, n));
    predicate Links(Facts facts, Steps own, Steps source, Link given, Link goal) =
      \forall Map e, integer n, k;
      Holds(facts, e) && Live(own, e, n) && Live(source, e, k) ==> LinksAt(own, source, given, goal, e, n, k);
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures counted: \result ==> Counted(facts, count); */
bool steps_are_counted(Core core, Facts facts, Id count);

/*@ requires Models(arena);
    assigns \nothing;
    ensures lacks: \result ==> TickLacks(clock, id, variable); */
bool tick_lacks(const Arena *arena, Id clock, Id id, Id variable);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: AtStep(\result, facts, steps); */
Facts facts_at_step(Core core, Facts facts, Steps steps);

/* At a live step, with the other clock at the step that it is mapped to. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: Pairs(\result, facts, from, to, there); */
Facts facts_at_pair(Core core, Facts facts, Steps from, Steps to, Id there);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures maps: \result ==> Maps(facts, from, to, there); */
bool steps_map(Core core, Facts facts, Steps from, Steps to, Id there);

/* Whether `forth` and `back` are inverse maps between the live steps. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures renumbers: \result ==> Renumbers(facts, own, source, forth, back); */
bool steps_renumber(Core core, Facts facts, Steps own, Steps source, Id forth, Id back);

/* Whether i, at each live step, is j at the step that it is mapped to. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures same: \result ==> SameTicks(facts, from, to, there, i, j); */
bool ticks_match(Core core, Facts facts, Steps from, Steps to, Id there, Id i, Id j);

/* Whether one link implies the other, for any two live steps. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures links: \result ==> Links(facts, own, source, given, goal); */
bool steps_link(Core core, Facts facts, Steps own, Steps source, Link given, Link goal);

#endif

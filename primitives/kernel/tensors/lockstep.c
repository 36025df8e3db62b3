/* By induction on the steps that the two have taken together: either one idles, or both take the same
 * step. */
#include "primitives/kernel/tensors/lockstep.h"

/* Two definitions, their steps, and the maps between those. */
typedef struct {
    Id t, u;
    Steps own, source;
    Id forth, back;
} Couple;

/*@ predicate Ascend(Couple c, Map e, integer n, integer k) =
      Tick(c.source.clock, c.back, e, k) < n ==> k < Tick(c.own.clock, c.forth, e, n);
    predicate Ascending(Facts facts, Couple c) = \forall Map e, integer n, k;
      Holds(facts, e) && Live(c.own, e, n) && Live(c.source, e, k) ==> Ascend(c, e, n, k);

    // The first n steps of one are the first k of the other.
    predicate Aligned(Couple c, Map e, integer n, integer k) =
      0 <= n <= Int(c.own.count, e) && 0 <= k <= Int(c.source.count, e) &&
      \forall integer m; Live(c.source, e, m) ==> (m < k <==> Tick(c.source.clock, c.back, e, m) < n);
    predicate SourceIdled(Couple c, Map e, integer n, integer k) =
      0 < k <= Int(c.source.count, e) && !Live(c.source, e, k - 1) && Aligned(c, e, n, k - 1);
    predicate OwnIdled(Couple c, Map e, integer n, integer k) =
      0 < n <= Int(c.own.count, e) && !Live(c.own, e, n - 1) && Aligned(c, e, n - 1, k);
    predicate BothMoved(Couple c, Map e, integer n, integer k) =
      Live(c.own, e, n - 1) && Tick(c.own.clock, c.forth, e, n - 1) == k - 1 && Aligned(c, e, n - 1, k - 1);
    predicate Precedes(Couple c, Map e, integer n, integer k) =
      (n == 0 && k == 0) || SourceIdled(c, e, n, k) || OwnIdled(c, e, n, k) || BothMoved(c, e, n, k);
    predicate Retraces(Facts facts, Couple c) =
      \forall Map e, integer n, k; Holds(facts, e) && Aligned(c, e, n, k) ==> Precedes(c, e, n, k);

    predicate StartLevel(Facts facts, integer t, integer u) =
      \forall Map e, Tuple i, j; Both(facts, t, i, u, j, e) ==> Level(t, i, 0, u, j, 0);
    predicate StayLevel(Facts facts, Couple c) = \forall Map e, Tuple i, j, integer n, k;
      Both(facts, c.t, i, c.u, j, e) && Live(c.own, e, n) && k == Tick(c.own.clock, c.forth, e, n) &&
      Level(c.t, i, n, c.u, j, k) ==> Level(c.t, i, n + 1, c.u, j, k + 1);
    predicate LevelUpTo(Facts facts, Couple c, integer bound) = \forall Map e, Tuple i, j, integer n, k;
      Both(facts, c.t, i, c.u, j, e) && Aligned(c, e, n, k) && n + k <= bound ==> Level(c.t, i, n, c.u, j, k);

    // As many members, with the same variables for their values so far.
    predicate Correspond(integer t, integer u) =
      D(One(t)) == D(One(u)) && D(Other(t)) == D(Other(u)) &&
      (A(One(t)) == A(Other(t)) <==> A(One(u)) == A(Other(u)));
    predicate SameNext(Facts facts, integer t, integer u) = \forall Map e, integer x, y; Holds(facts, e) ==>
      \let f = Bind(Bind(e, D(Other(t)), y), D(One(t)), x);
      Pure(C(One(t)), f) == Pure(C(One(u)), f) && Pure(C(Other(t)), f) == Pure(C(Other(u)), f);

    // In f, the definition is at a live step n.
    predicate Poised(integer t, integer fixed, Tuple i, integer n, Map f) =
      n >= 0 && Visits(t, fixed, i, f) && Get(f, Clock(t)) == n && Int(A(C(t)), f) != 0;
    predicate PoisedBoth(Facts facts, Couple c) = \forall Map e, Tuple i, j, integer n;
      Both(facts, c.t, i, c.u, j, e) && Live(c.own, e, n) ==>
        Poised(c.t, facts.fixed, i, n, Pair(c.own, c.source, c.forth, e, n)) &&
        Poised(c.u, facts.fixed, j, Tick(c.own.clock, c.forth, e, n), Pair(c.own, c.source, c.forth, e, n));
    predicate StepLevel(Facts facts, integer t, integer u, integer fixed) =
      \forall Map f, Tuple i, j, integer n, k;
      Holds(facts, f) && Poised(t, fixed, i, n, f) && Poised(u, fixed, j, k, f) && Level(t, i, n, u, j, k) ==>
        Level(t, i, n + 1, u, j, k + 1);
*/

/*@ ghost
/@ requires Renumbers(facts, c.own, c.source, c.forth, c.back) && Ascending(facts, c);
   assigns \nothing;
   ensures Retraces(facts, c); @/
void steps_retrace(Facts facts, Couple c)
{
    /@ assert \forall Map e, integer n, k;
         Aligned(c, e, n, k) && k > 0 && !Live(c.source, e, k - 1) ==> Aligned(c, e, n, k - 1); @/
    /@ assert \forall Map e, integer n, k;
         Holds(facts, e) && Aligned(c, e, n, k) && n > 0 && !Live(c.own, e, n - 1) ==>
           Aligned(c, e, n - 1, k); @/
    /@ assert \forall Map e, integer n, k; Holds(facts, e) && Aligned(c, e, n, k) ==>
         (Live(c.own, e, n - 1) ==> k > 0) && (Live(c.source, e, k - 1) ==> n > 0); @/
    /@ assert \forall Map e, integer n, k;
         Holds(facts, e) && Aligned(c, e, n, k) && Live(c.own, e, n - 1) && Live(c.source, e, k - 1) ==>
           Ascend(c, e, n - 1, k - 1) &&
           Tick(c.own.clock, c.forth, e, n - 1) == k - 1 && Aligned(c, e, n - 1, k - 1); @/
}

/@ requires Skips(facts, c.u, c.source) && LevelUpTo(facts, c, bound);
   assigns \nothing;
   ensures \forall Map e, Tuple i, j, integer n, k; Both(facts, c.t, i, c.u, j, e) && n + k <= bound + 1 &&
     SourceIdled(c, e, n, k) ==> Level(c.t, i, n, c.u, j, k); @/
void source_idles(Facts facts, Couple c, uint64_t bound)
{
    /@ assert \forall Map e, Tuple i, j, integer n, k;
         Both(facts, c.t, i, c.u, j, e) && n + k <= bound + 1 && SourceIdled(c, e, n, k) ==>
           Skip(c.u, j, k - 1) && Level(c.t, i, n, c.u, j, k - 1) && Level(c.t, i, n, c.u, j, k); @/
}

/@ requires Skips(facts, c.t, c.own) && LevelUpTo(facts, c, bound);
   assigns \nothing;
   ensures \forall Map e, Tuple i, j, integer n, k; Both(facts, c.t, i, c.u, j, e) && n + k <= bound + 1 &&
     OwnIdled(c, e, n, k) ==> Level(c.t, i, n, c.u, j, k); @/
void own_idles(Facts facts, Couple c, uint64_t bound)
{
    /@ assert \forall Map e, Tuple i, j, integer n, k;
         Both(facts, c.t, i, c.u, j, e) && n + k <= bound + 1 && OwnIdled(c, e, n, k) ==>
           Skip(c.t, i, n - 1) && Level(c.t, i, n - 1, c.u, j, k) && Level(c.t, i, n, c.u, j, k); @/
}

/@ requires StayLevel(facts, c) && LevelUpTo(facts, c, bound);
   assigns \nothing;
   ensures \forall Map e, Tuple i, j, integer n, k; Both(facts, c.t, i, c.u, j, e) && n + k <= bound + 1 &&
     BothMoved(c, e, n, k) ==> Level(c.t, i, n, c.u, j, k); @/
void both_move(Facts facts, Couple c, uint64_t bound)
{
    /@ assert \forall Map e, Tuple i, j, integer n, k;
         Both(facts, c.t, i, c.u, j, e) && n + k <= bound + 1 && BothMoved(c, e, n, k) ==>
           Level(c.t, i, n - 1, c.u, j, k - 1) && Level(c.t, i, n, c.u, j, k); @/
}

/@ requires Retraces(facts, c) && Skips(facts, c.t, c.own) && Skips(facts, c.u, c.source);
   requires StartLevel(facts, c.t, c.u) && StayLevel(facts, c) && LevelUpTo(facts, c, bound);
   assigns \nothing;
   ensures LevelUpTo(facts, c, bound + 1); @/
void step_levels(Facts facts, Couple c, uint64_t bound)
{
    source_idles(facts, c, bound);
    own_idles(facts, c, bound);
    both_move(facts, c, bound);
}

/@ requires Follows(facts, c.t, c.own) && Follows(facts, c.u, c.source) && Ascending(facts, c);
   requires Renumbers(facts, c.own, c.source, c.forth, c.back);
   requires StartLevel(facts, c.t, c.u) && StayLevel(facts, c);
   assigns \nothing;
   ensures EndLevel(facts, c.t, c.u); @/
void steps_level(Facts facts, Couple c)
{
    /@ assert \forall Map e; Holds(facts, e) ==> Aligned(c, e, Count(c.t), Count(c.u)) &&
         Count(c.t) + Count(c.u) <= UINT64_MAX; @/
    steps_retrace(facts, c);
    steps_skip(facts, c.t, c.own);
    steps_skip(facts, c.u, c.source);
    /@ loop invariant LevelUpTo(facts, c, i);
       loop assigns i;
       loop variant UINT64_MAX - i; @/
    for (uint64_t i = 0; i != UINT64_MAX; i++)
        step_levels(facts, c, i);
}

/@ requires Follows(facts, c.t, c.own) && Follows(facts, c.u, c.source) && c.own.clock != c.source.clock;
   requires VisitLacks(c.t, facts.fixed, c.source.clock) && VisitLacks(c.u, facts.fixed, c.own.clock);
   requires TickLacks(c.own.clock, c.own.guard, c.source.clock);
   requires TickLacks(c.source.clock, c.source.guard, c.own.clock) && Maps(facts, c.own, c.source, c.forth);
   assigns \nothing;
   ensures PoisedBoth(facts, c); @/
void steps_poise(Facts facts, Couple c)
{
    /@ assert \forall Map e, Tuple i, j; Both(facts, c.t, i, c.u, j, e) ==>
         Visits(c.t, facts.fixed, i, e) && Visits(c.u, facts.fixed, j, e); @/
}

/@ requires Correspond(t, u) && Starts(t, facts.fixed) && Starts(u, facts.fixed);
   requires SamePure(facts, B(One(t)), B(One(u))) && SamePure(facts, B(Other(t)), B(Other(u)));
   assigns \nothing;
   ensures StartLevel(facts, t, u); @/
void first_values_level(Facts facts, Id t, Id u)
{
}

/@ requires Correspond(t, u) && SameNext(facts, t, u);
   requires (\forall integer n; Unwinds(t, fixed, n)) && \forall integer n; Unwinds(u, fixed, n);
   assigns \nothing;
   ensures StepLevel(facts, t, u, fixed); @/
void next_values_level(Facts facts, Id t, Id u, Id fixed)
{
    /@ assert \forall Map f, Tuple i, integer n; Poised(t, fixed, i, n, f) ==> Unwinds(t, fixed, n) &&
         Version(t, A(One(t)), i, n + 1) == Pure(C(One(t)), Primed(t, i, n, f)) &&
         Version(t, A(Other(t)), i, n + 1) == Pure(C(Member(t, A(Other(t)))), Primed(t, i, n, f)); @/
    /@ assert \forall Map f, Tuple i, integer n; Poised(u, fixed, i, n, f) ==> Unwinds(u, fixed, n) &&
         Version(u, A(One(u)), i, n + 1) == Pure(C(One(u)), Primed(u, i, n, f)) &&
         Version(u, A(Other(u)), i, n + 1) == Pure(C(Member(u, A(Other(u)))), Primed(u, i, n, f)); @/
}

/@ requires Pairs(paired, facts, c.own, c.source, c.forth) && PoisedBoth(facts, c);
   requires StepLevel(paired, c.t, c.u, facts.fixed);
   assigns \nothing;
   ensures StayLevel(facts, c); @/
void pairs_level(Facts facts, Facts paired, Couple c)
{
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures ascending: \result ==> Ascending(facts, c); */
static bool renumbering_ascends(Core core, Facts facts, Couple c)
{
    Link earlier = {true, c.back, c.own.clock};
    Link sooner = {true, c.source.clock, c.forth};
    if (!node_is_variable(core.arena, c.own.clock) || !node_is_variable(core.arena, c.source.clock) ||
        !steps_link(core, facts, c.own, c.source, earlier, sooner))
        return false;
    /*@ assert \forall Map e, integer n, k;
          Ascend(c, e, n, k) || !LinksAt(c.own, c.source, earlier, sooner, e, n, k); */
    return true;
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures alike: \result ==> Correspond(t, u); */
static bool members_correspond(const Arena *arena, Id t, Id u)
{
    Definition own = definition_read(arena, t);
    Definition source = definition_read(arena, u);
    return own.one.d == source.one.d && own.other.d == source.other.d &&
           (own.one.a == own.other.a) == (source.one.a == source.other.a);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures same: \result ==> SamePure(facts, i, j) && SamePure(facts, other_i, other_j); */
static bool members_match(Core core, Facts facts, Id i, Id j, Id other_i, Id other_j)
{
    return tensors_match(core, facts, i, j, WALK_DEPTH) &&
           ((other_i == i && other_j == j) || tensors_match(core, facts, other_i, other_j, WALK_DEPTH));
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires Correspond(t, u) && Starts(t, facts.fixed) && Starts(u, facts.fixed);
    assigns \nothing;
    ensures level: \result ==> StartLevel(facts, t, u); */
static bool first_values_match(Core core, Facts facts, Id t, Id u)
{
    Definition own = definition_read(core.arena, t);
    Definition source = definition_read(core.arena, u);
    if (!members_match(core, facts, own.one.b, source.one.b, own.other.b, source.other.b))
        return false;
    //@ ghost first_values_level(facts, t, u);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures same: \result ==> SameNext(facts, t, u); */
static bool next_values_match(Core core, Facts facts, Id t, Id u)
{
    Definition own = definition_read(core.arena, t);
    Definition source = definition_read(core.arena, u);
    Facts primed = facts_without(core, facts_without(core, facts, own.other.d), own.one.d);
    return members_match(core, primed, own.one.c, source.one.c, own.other.c, source.other.c);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires Follows(facts, c.t, c.own) && Follows(facts, c.u, c.source) && Correspond(c.t, c.u);
    requires Maps(facts, c.own, c.source, c.forth);
    assigns \nothing;
    ensures level: \result ==> StayLevel(facts, c); */
static bool steps_match(Core core, Facts facts, Couple c)
{
    const Arena *arena = core.arena;
    Facts paired = facts_at_pair(core, facts, c.own, c.source, c.forth);
    if (c.own.clock == c.source.clock || !visit_lacks(arena, c.t, facts.fixed, c.source.clock) ||
        !visit_lacks(arena, c.u, facts.fixed, c.own.clock) ||
        !tick_lacks(arena, c.own.clock, c.own.guard, c.source.clock) ||
        !tick_lacks(arena, c.source.clock, c.source.guard, c.own.clock) ||
        !next_values_match(core, paired, c.t, c.u))
        return false;
    //@ ghost steps_poise(facts, c);
    //@ ghost next_values_level(paired, c.t, c.u, facts.fixed);
    //@ ghost pairs_level(facts, paired, c);
    return true;
}

bool definitions_keep_step(Core core, Facts facts, Id own, Id source, Id renumbering, Id origin)
{
    Node maps = node_fields(core.arena, renumbering);
    Steps own_steps = definition_steps(core, facts, own, origin);
    Steps source_steps = definition_steps(core, facts, source, origin);
    Couple c = {own, source, own_steps, source_steps, maps.a, maps.b};
    if (c.own.clock == ERR || c.source.clock == ERR || !members_correspond(core.arena, own, source) ||
        !first_values_match(core, facts, own, source) ||
        !steps_renumber(core, facts, c.own, c.source, c.forth, c.back) ||
        !renumbering_ascends(core, facts, c) || !steps_match(core, facts, c))
        return false;
    //@ ghost steps_level(facts, c);
    return true;
}

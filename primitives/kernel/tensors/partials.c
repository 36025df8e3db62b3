/* The source's terms are sorted into parts by a key. Each term of `own` is shown to be the fold of one part,
 * and series_regroups joins the parts. */
#include "primitives/kernel/tensors/partials.h"

/*@ // Where the partial result that step n of `own` reads is defined.
    logic Map Beneath(Series own, Map e, integer n) =
      Passed(C(own.term), B(own.term), Bind(e, own.steps.clock, n));

    predicate Steady(Series own, integer i) = \forall boolean checked, Map e, integer n;
      V(i, checked, Beneath(own, e, n), Faulted) == V(i, checked, e, Faulted);
    predicate TicksPast(Series own, integer clock, integer i) = \forall boolean checked, Map e, integer n, k;
      V(i, checked, Bind(Beneath(own, e, n), clock, k), Faulted) ==
        V(i, checked, Bind(Bind(e, clock, k), own.steps.clock, n), Faulted);
    predicate TicksSteadily(Series own, integer clock, integer i) =
      \forall boolean checked, Map e, integer n, k;
      V(i, checked, Bind(Beneath(own, e, n), clock, k), Faulted) == V(i, checked, Bind(e, clock, k), Faulted);
    predicate NamesStep(Series own, integer clock) =
      \forall Map e, integer n, k; Tick(clock, own.steps.clock, Beneath(own, e, n), k) == n;

    predicate PointSwaps(integer first, integer rank, integer v) = \forall Map e, Tuple index, integer x;
      [| Bind(Point(e, first, index, rank), v, x) |] == [| Point(Bind(e, v, x), first, index, rank) |];

    predicate Mirrored(Series own, Series source, integer key, Series part) =
      Steady(own, source.steps.count) && part.steps.count == source.steps.count && Akin(source, part) &&
      \forall Map e, integer n; Mirror(source, key, e, n, n + 1, part, Beneath(own, e, n));

    // Each term of `own` is the fold of its part, from a value that x absorbs.
    predicate Partial(Series own, Series part, integer start, Map e, integer n, integer x) =
      \let f = Beneath(own, e, n);
      Term(own, e, n) == Fold(part, f, Pure(start, f), Int(part.steps.count, f)) &&
      Combine(own.op, own.type, x, Pure(start, f)) == x;
    predicate Resumes(Series own, Series part, integer start, Map e, integer n) =
      Partial(own, part, start, e, n, Fold(own, e, Pure(own.first, e), n));
    predicate Partials(Facts facts, Series own, Series part, integer start) =
      \forall Map e, integer n;
        Holds(facts, e) && Live(own.steps, e, n) ==> Partial(own, part, start, e, n, Pure(own.first, e));
*/

/*@ ghost
/@ requires 0 <= rank && (v < first || v >= first + rank);
   assigns \nothing;
   ensures PointSwaps(first, rank, v); @/
void point_swaps(Id first, int rank, Id v)
{
    /@ loop invariant 0 <= n <= rank && PointSwaps(first, n, v);
       loop assigns n;
       loop variant rank - n; @/
    for (int n = 0; n < rank; n++) {
        /@ assert Extends(n); @/
    }
}
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures steady: \result ==> Steady(own, id); */
static bool value_is_steady(const Arena *arena, Series own, Id id)
{
    return value_lacks(arena, id, own.steps.clock, SCAN_DEPTH) &&
           value_lacks_cell(arena, id, node_fields(arena, own.term).c);
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures past: \result ==> TicksPast(own, clock, id); */
static bool tick_passes(const Arena *arena, Series own, Id clock, Id id)
{
    Id t = node_fields(arena, own.term).c;
    Definition d = definition_read(arena, t);
    if (d.rank < 0 || (d.first <= clock && clock < d.clock) || clock == own.steps.clock ||
        !value_lacks_cell(arena, id, t))
        return false;
    //@ ghost point_swaps(d.first, d.rank, clock);
    return true;
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures steady: \result ==> TicksSteadily(own, clock, id); */
static bool tick_is_steady(const Arena *arena, Series own, Id clock, Id id)
{
    return tick_passes(arena, own, clock, id) && value_lacks(arena, id, own.steps.clock, SCAN_DEPTH);
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures step: \result ==> NamesStep(own, clock); */
static bool tick_names_step(const Arena *arena, Series own, Id clock)
{
    return tick_passes(arena, own, clock, own.steps.clock) && node_is_variable(arena, own.steps.clock);
}

/*@ ghost
/@ requires source.steps.left == source.steps.right && Narrowed(part, source, key, own.steps.clock);
   requires Steady(own, source.steps.count) && TicksSteadily(own, source.steps.clock, source.steps.guard);
   requires TicksSteadily(own, source.steps.clock, source.term) &&
     TicksSteadily(own, source.steps.clock, key);
   requires NamesStep(own, source.steps.clock);
   assigns \nothing;
   ensures Mirrored(own, source, key, part); @/
void part_mirrors(Series own, Series source, Id key, Series part)
{
    /@ assert \forall Map e, integer n, k; Term(source, e, k) == Term(part, Beneath(own, e, n), k); @/
    /@ assert \forall Map e, integer n, k;
         Picked(source, key, e, n, n + 1, k) <==> Live(part.steps, Beneath(own, e, n), k); @/
}
*/

/*@ requires Models(arena);
    requires narrowed: source.steps.left == source.steps.right &&
      Narrowed(part, source, key, own.steps.clock);
    assigns \nothing;
    ensures mirrored: \result ==> Mirrored(own, source, key, part); */
static bool part_is_mirrored(const Arena *arena, Series own, Series source, Id key) /*@ ghost (Series part) */
{
    Id clock = source.steps.clock;
    if (!value_is_steady(arena, own, source.steps.count) || !tick_names_step(arena, own, clock) ||
        !tick_is_steady(arena, own, clock, source.steps.guard) ||
        !tick_is_steady(arena, own, clock, source.term) || !tick_is_steady(arena, own, clock, key))
        return false;
    //@ ghost part_mirrors(own, source, key, part);
    return true;
}

/*@ ghost
/@ requires AtStep(live, facts, own.steps) && Passes(inner, live, C(own.term), B(own.term));
   requires IsTensor(own.term) && Sums(inner, C(own.term), A(own.term), third) &&
     Regroups(inner, third, part);
   requires Absorbs(inner, own.op, own.type, own.first, third.first) && Steady(own, own.first);
   assigns \nothing;
   ensures Partials(facts, own, part, third.first); @/
void terms_are_partial(Facts facts, Facts live, Facts inner, Series own, Series third, Series part)
{
    /@ assert \forall Map e, integer n; Holds(facts, e) && Live(own.steps, e, n) ==>
         Holds(inner, Beneath(own, e, n)) && Term(own, e, n) == Outcome(third, Beneath(own, e, n)); @/
}
*/

/* The first value of the partial results, or ERR. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    requires Reducer(own.op, own.type) && Akin(own, part);
    assigns \nothing;
    ensures partial: \result != ERR ==> Partials(facts, own, part, \result); */
static Id partials_start(Core core, Facts facts, Series own, Series part, Id renumbering)
{
    Node read = node_fields(core.arena, own.term);
    Facts live = facts_at_step(core, facts, own.steps);
    Facts inner = facts_in_definition(core, live, read.c, read.b);
    if (inner.count < 0 || !value_is_tensor(core.arena, own.term))
        return ERR;
    Series third = member_as_series(core, inner, read.c, read.a, own.steps.origin);
    if (third.op != own.op || third.type != own.type || !value_is_steady(core.arena, own, own.first) ||
        !value_absorbs(core, inner, own.op, own.type, own.first, third.first) ||
        !series_permutes(core, inner, third, part, renumbering))
        return ERR;
    //@ ghost terms_are_partial(facts, live, inner, own, third, part);
    return third.first;
}

/*@ ghost
/@ requires Absorbing(own, INT64_MAX) && Counted(facts, own.steps.count) && Partials(facts, own, part, start);
   assigns \nothing;
   ensures \forall Map e, integer n; Holds(facts, e) && Live(own.steps, e, n) ==>
     Resumes(own, part, start, e, n); @/
void starts_are_absorbed(Facts facts, Series own, Series part, Id start)
{
}

/@ requires Restarts(part, INT64_MAX) && Mirrors(source, key, part, INT64_MAX) && Akin(own, part);
   requires Counted(facts, source.steps.count) && Mirrored(own, source, key, part);
   assigns \nothing;
   ensures \forall Map e, integer n;
     Holds(facts, e) && Resumes(own, part, start, e, n) ==> Fill(own, source, key, e, n); @/
void parts_resume(Facts facts, Series own, Series source, Id key, Series part, Id start)
{
    /@ assert \forall Map e, integer n; Holds(facts, e) && Resumes(own, part, start, e, n) ==>
         Int(part.steps.count, Beneath(own, e, n)) == Int(source.steps.count, e) &&
         Mirror(source, key, e, n, n + 1, part, Beneath(own, e, n)) && Fill(own, source, key, e, n); @/
}

/@ requires Comparable(facts, own, source) && Mirrored(own, source, key, part);
   requires Partials(facts, own, part, start);
   assigns \nothing;
   ensures Fills(facts, own, source, key); @/
void partials_fill(Facts facts, Series own, Series source, Id key, Series part, Id start)
{
    series_absorbs(own);
    starts_are_absorbed(facts, own, part, start);
    series_restarts(part);
    series_mirrors(source, key, part);
    parts_resume(facts, own, source, key, part, start);
}
*/

bool series_factors(Core core, Facts facts, Series own, Series source, Id renumbering)
{
    Id key = node_fields(core.arena, renumbering).d;
    Series part = series_where(source, key, own.steps.clock);
    if (!part_is_mirrored(core.arena, own, source, key) /*@ ghost (part) */ ||
        !steps_map(core, facts, source.steps, own.steps, key))
        return false;
    Id start = partials_start(core, facts, own, part, renumbering);
    if (start == ERR)
        return false;
    //@ ghost partials_fill(facts, own, source, key, part, start);
    //@ ghost series_regroups(facts, own, source, key);
    return true;
}

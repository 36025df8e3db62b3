#include "primitives/kernel/tensors/series.h"

Series series_where(Series s, Id left, Id right)
{
    Steps steps = {s.steps.clock, s.steps.origin, s.steps.count, s.steps.guard, left, right};
    return (Series){steps, s.op, s.type, s.first, s.term};
}

/*@ predicate Shifts(Series s, integer key, integer n) = \forall Map e, integer x, y, low, high;
      Share(s, key, e, Combine(s.op, s.type, x, y), low, high, n) ==
        Combine(s.op, s.type, Share(s, key, e, x, low, high, n), y);
    predicate Splits(Series s, integer key, integer bound) = \forall Map e, integer x, middle, high, n;
      n <= bound && 0 <= middle <= high ==>
        Share(s, key, e, Share(s, key, e, x, 0, middle, n), middle, high, n) ==
          Share(s, key, e, x, 0, high, n);

    // The first n steps of `own` have joined the terms whose keys are below n.
    predicate Gathered(Series own, Series source, integer key, Map e, integer n) =
      Fold(own, e, Pure(own.first, e), n) ==
        Share(source, key, e, Pure(own.first, e), 0, n, Int(source.steps.count, e));
    predicate Gathers(Facts facts, Series own, Series source, integer key, integer bound) =
      \forall Map e, integer n; Holds(facts, e) && 0 <= n <= bound ==> Gathered(own, source, key, e, n);
*/

/* The first five are inductions on the terms. For series_regroups, the first n steps of `own` have joined the
 * source's terms whose keys are below n: series_splits lets those with the key n follow. */
/*@ ghost
void series_absorbs(Series s)
{
    /@ loop invariant 0 <= i && Absorbing(s, i);
       loop assigns i;
       loop variant INT64_MAX - i; @/
    for (int64_t i = 0; i < INT64_MAX; i++) {
    }
}

void series_restarts(Series s)
{
    /@ loop invariant 0 <= i && Restarts(s, i);
       loop assigns i;
       loop variant INT64_MAX - i; @/
    for (int64_t i = 0; i < INT64_MAX; i++) {
    }
}

void series_singles(Series s, Id key)
{
    /@ loop invariant 0 <= i && Singles(s, key, i);
       loop assigns i;
       loop variant INT64_MAX - i; @/
    for (int64_t i = 0; i < INT64_MAX; i++) {
    }
}

void series_mirrors(Series s, Id key, Series t)
{
    /@ loop invariant 0 <= i && Mirrors(s, key, t, i);
       loop assigns i;
       loop variant INT64_MAX - i; @/
    for (int64_t i = 0; i < INT64_MAX; i++) {
    }
}

/@ requires Exchanges(s.op, s.type);
   assigns \nothing;
   ensures Splits(s, key, INT64_MAX); @/
void series_splits(Series s, Id key)
{
    /@ loop invariant 0 <= i && Shifts(s, key, i);
       loop invariant Splits(s, key, i);
       loop assigns i;
       loop variant INT64_MAX - i; @/
    for (int64_t i = 0; i < INT64_MAX; i++) {
    }
}

/@ requires Counted(facts, source.steps.count) && Maps(facts, source.steps, own.steps, key);
   requires Fills(facts, own, source, key) && n >= 0;
   assigns \nothing;
   ensures \forall Map e; Holds(facts, e) ==> Fold(own, e, Pure(own.first, e), n + 1) ==
     Share(source, key, e, Fold(own, e, Pure(own.first, e), n), n, n + 1, Int(source.steps.count, e)); @/
void step_fills(Facts facts, Series own, Series source, Id key, int64_t n)
{
    /@ assert \forall Map e;
         Holds(facts, e) && !Live(own.steps, e, n) ==> Lone(source, key, e, n, n + 1, -1); @/
    series_singles(source, key);
}

/@ requires Comparable(facts, own, source);
   requires Maps(facts, source.steps, own.steps, key) && Fills(facts, own, source, key);
   requires Gathers(facts, own, source, key, n) && n >= 0;
   assigns \nothing;
   ensures Gathers(facts, own, source, key, n + 1); @/
void step_gathers(Facts facts, Series own, Series source, Id key, int64_t n)
{
    step_fills(facts, own, source, key, n);
    series_splits(source, key);
    /@ assert \forall Map e; Holds(facts, e) ==> Gathered(own, source, key, e, n); @/
    /@ assert \forall Map e; Holds(facts, e) ==> Gathered(own, source, key, e, n + 1); @/
}

/@ requires Counted(facts, source.steps.count);
   assigns \nothing;
   ensures Gathers(facts, own, source, key, 0); @/
void nothing_gathers(Facts facts, Series own, Series source, Id key)
{
    /@ assert \forall Map e; Holds(facts, e) ==> Lone(source, key, e, 0, 0, -1); @/
    series_singles(source, key);
}

void series_regroups(Facts facts, Series own, Series source, Id key)
{
    nothing_gathers(facts, own, source, key);
    /@ loop invariant 0 <= i && Gathers(facts, own, source, key, i);
       loop assigns i;
       loop variant INT64_MAX - i; @/
    for (int64_t i = 0; i < INT64_MAX; i++)
        step_gathers(facts, own, source, key, i);
    /@ assert \forall Map e; Holds(facts, e) ==> Gathered(own, source, key, e, Int(own.steps.count, e)); @/
    /@ assert \forall Map e;
         Holds(facts, e) ==> Mirror(source, key, e, 0, Int(own.steps.count, e), source, e); @/
    series_mirrors(source, key, source);
}
*/

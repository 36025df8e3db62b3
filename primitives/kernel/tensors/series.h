/* Series: terms that one associative and commutative operator joins, and the ways to regroup them. */
#ifndef PRIMITIVES_KERNEL_SERIES_H
#define PRIMITIVES_KERNEL_SERIES_H
#include "primitives/kernel/tensors/steps.h"

typedef struct {
    Steps steps;
    int op;   /* Op, or OP_NIL for no series */
    int type; /* Dtype */
    Id first, term;
} Series;

/*@ logic integer Term(Series s, Map e, integer n) = Pure(s.term, Bind(e, s.steps.clock, n));

    // x, joined with the live terms before step n. Counts n down to 0.
    logic integer Fold(Series s, Map e, integer x, integer n) =
      n <= 0 ? x :
      Live(s.steps, e, n - 1) ? Combine(s.op, s.type, Fold(s, e, x, n - 1), Term(s, e, n - 1)) :
                                Fold(s, e, x, n - 1);
    logic integer Outcome(Series s, Map e) = Fold(s, e, Pure(s.first, e), Int(s.steps.count, e));

    // The same with only the terms whose key is from `low` to before `high`.
    logic boolean Picked(Series s, integer key, Map e, integer low, integer high, integer n) =
      Live(s.steps, e, n) && low <= Tick(s.steps.clock, key, e, n) < high;
    logic integer Share(Series s, integer key, Map e, integer x, integer low, integer high, integer n) =
      n <= 0 ? x :
      Picked(s, key, e, low, high, n - 1) ?
        Combine(s.op, s.type, Share(s, key, e, x, low, high, n - 1), Term(s, e, n - 1)) :
        Share(s, key, e, x, low, high, n - 1);

    predicate Akin(Series s, Series t) = s.op == t.op && s.type == t.type;
    predicate Narrowed(Series t, Series s, integer left, integer right) =
      Akin(s, t) && t.term == s.term && t.steps.clock == s.steps.clock && t.steps.count == s.steps.count &&
      t.steps.guard == s.steps.guard && t.steps.left == left && t.steps.right == right;
    predicate Commutes(Series s) = Symmetric(s.op, s.type) && Exchanges(s.op, s.type);

    predicate Absorbing(Series s, integer bound) = \forall Map e, integer x, z, n;
      n <= bound && Combine(s.op, s.type, x, z) == x ==>
        Combine(s.op, s.type, Fold(s, e, x, n), z) == Fold(s, e, x, n);
    predicate Restarts(Series s, integer bound) = \forall Map e, integer x, z, n;
      n <= bound && Combine(s.op, s.type, x, z) == x ==>
        Combine(s.op, s.type, x, Fold(s, e, z, n)) == Fold(s, e, x, n);

    // No step is picked, unless it is `only`.
    predicate Lone(Series s, integer key, Map e, integer low, integer high, integer only) =
      \forall integer n; Picked(s, key, e, low, high, n) ==> n == only;
    predicate Singles(Series s, integer key, integer bound) = \forall Map e, integer x, low, high, only, n;
      n <= bound && Lone(s, key, e, low, high, only) ==>
        Share(s, key, e, x, low, high, n) ==
          (only < n && Picked(s, key, e, low, high, only) ? Combine(s.op, s.type, x, Term(s, e, only)) : x);

    // The live terms of t in f are those picked from s in e.
    predicate Mirror(Series s, integer key, Map e, integer low, integer high, Series t, Map f) =
      \forall integer n;
        Picked(s, key, e, low, high, n) == Live(t.steps, f, n) && Term(s, e, n) == Term(t, f, n);
    predicate Mirrors(Series s, integer key, Series t, integer bound) =
      \forall Map e, f, integer x, low, high, n;
      n <= bound && Mirror(s, key, e, low, high, t, f) ==>
        Share(s, key, e, x, low, high, n) == Fold(t, f, x, n);

    // Step n of `own` does what the terms with the key n do.
    predicate Fill(Series own, Series source, integer key, Map e, integer n) =
      \let x = Fold(own, e, Pure(own.first, e), n);
      Combine(own.op, own.type, x, Term(own, e, n)) ==
        Share(source, key, e, x, n, n + 1, Int(source.steps.count, e));
    predicate Fills(Facts facts, Series own, Series source, integer key) =
      \forall Map e, integer n; Holds(facts, e) && Live(own.steps, e, n) ==> Fill(own, source, key, e, n);

    predicate Regroups(Facts facts, Series own, Series source) = \forall Map e; Holds(facts, e) ==>
      Outcome(own, e) == Fold(source, e, Pure(own.first, e), Int(source.steps.count, e));
    predicate Comparable(Facts facts, Series own, Series source) =
      Akin(own, source) && Commutes(own) && Counted(facts, own.steps.count) &&
      Counted(facts, source.steps.count);
*/

/*@ ghost
/@ requires Commutes(s);
   assigns \nothing;
   ensures Absorbing(s, INT64_MAX); @/
void series_absorbs(Series s);

/@ requires Commutes(s);
   assigns \nothing;
   ensures Restarts(s, INT64_MAX); @/
void series_restarts(Series s);

/@ assigns \nothing;
   ensures Singles(s, key, INT64_MAX); @/
void series_singles(Series s, Id key);

/@ requires Akin(s, t);
   assigns \nothing;
   ensures Mirrors(s, key, t, INT64_MAX); @/
void series_mirrors(Series s, Id key, Series t);

/@ requires Comparable(facts, own, source);
   requires Maps(facts, source.steps, own.steps, key) && Fills(facts, own, source, key);
   assigns \nothing;
   ensures Regroups(facts, own, source); @/
void series_regroups(Facts facts, Series own, Series source, Id key);
*/

/* The same series, with only the steps at which two expressions are equal. */
/*@ assigns \nothing;
    ensures narrowed: Narrowed(\result, s, left, right); */
Series series_where(Series s, Id left, Id right);

#endif

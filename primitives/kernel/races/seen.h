/* An expression that loads only cells that are visible to an iteration has one value in states that it cannot
 * tell apart. */
#ifndef PRIMITIVES_KERNEL_SEEN_H
#define PRIMITIVES_KERNEL_SEEN_H
#include "primitives/kernel/races/owners.h"

/*@ // The iteration cannot tell s from t.
    predicate Near(Lanes l, Map e, State s, State t) =
      (s == Faulted <==> t == Faulted) && (s != Faulted ==> NoWindows(s) && NoWindows(t)) && Alike(s, t) &&
      \forall integer b, Tuple i; Visible(l, b, i, e) ==> Load(s, b, i) == Load(t, b, i);

    predicate Sees(Facts facts, Lanes l, integer i) = \forall boolean checked, Map e, State s, t;
      Holds(facts, e) && Near(l, e, s, t) ==> V(i, checked, e, s) == V(i, checked, e, t);
    predicate SeesIndices(Facts facts, Lanes l, integer i) = \forall Map e, State s, t;
      Holds(facts, e) && Near(l, e, s, t) ==> Indices(i, e, s) == Indices(i, e, t);
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures sees: \result ==> Sees(facts, lanes, id); */
bool value_is_seen(Core core, Facts facts, Lanes lanes, Id id, int depth);

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures sees: \result ==> SeesIndices(facts, lanes, id); */
bool indices_are_seen(Core core, Facts facts, Lanes lanes, Id id, int depth);

#endif

/* An iteration that reads only its own cells and shared ones, and writes only its own. */
#ifndef PRIMITIVES_KERNEL_CONFINED_H
#define PRIMITIVES_KERNEL_CONFINED_H
#include "primitives/kernel/owners.h"

/*@ // The iteration cannot tell s from t.
    predicate Near(Lanes l, Map e, State s, State t) =
      Separate(s) && Separate(t) && Alike(s, t) && (s == Faulted <==> t == Faulted) &&
      \forall integer b, Tuple i; Shared(l, b) || Mine(l, b, i, e) ==> Load(s, b, i) == Load(t, b, i);

    // From s to u, it faults or changes only its own cells.
    predicate Keeps(Lanes l, Map e, State s, State u) =
      u == Faulted || (s != Faulted && Alike(s, u) &&
                       \forall integer b, Tuple i; !Mine(l, b, i, e) ==> Load(u, b, i) == Load(s, b, i));

    predicate Confined(Facts facts, Lanes l, integer i) = \forall Map e, State s, t;
      Holds(facts, e) && Near(l, e, s, t) ==>
        Near(l, e, X(i, e, s), X(i, e, t)) && Keeps(l, e, s, X(i, e, s));
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures confined: \result ==> Confined(facts, lanes, id); */
bool statement_is_confined(Core core, Facts facts, Lanes lanes, Id id, int depth);

#endif

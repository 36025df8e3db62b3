/* Buffers that an iteration allocates start out the same whatever came before, and leave no trace. */
#ifndef PRIMITIVES_KERNEL_LOCALS_H
#define PRIMITIVES_KERNEL_LOCALS_H
#include "primitives/kernel/races/tracking.h"

/*@ // What is confined to the inner lanes, between allocating and releasing, is confined to the outer.
    predicate Shields(Facts facts, Lanes l, Lanes inner, integer list) = \forall Map e, State s, t;
      Holds(facts, e) && Near(l, e, s, t) ==> Near(inner, e, X(list, e, s), X(list, e, t)) &&
        \forall State u, w; Tracks(inner, e, X(list, e, s), X(list, e, t), u, w) ==>
          Tracks(l, e, s, t, Closed(list, s, u), Closed(list, t, w));
*/

/* The lanes inside a list of buffers to allocate. Their variable is ERR if a shape is not seen. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures shields: \result.variable != ERR ==> Shields(facts, lanes, \result, list); */
Lanes lanes_in_scope(Core core, Facts facts, Lanes lanes, Id list, Id supply);

#endif

/* The footings inside a function, and inside a statement that allocates. */
#ifndef PRIMITIVES_KERNEL_DECLARATIONS_H
#define PRIMITIVES_KERNEL_DECLARATIONS_H
#include "primitives/kernel/safety/hazards.h"

/*@ predicate Encircles(Footing outer, integer list, Footing inner) =
      \forall Map e, State s; On(outer, e, s) ==>
      On(inner, e, X(list, e, s)) &&
      \forall State u; Persists(X(list, e, s), u) ==> Persists(s, Closed(list, s, u));
*/

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    assigns \nothing;
    ensures usable: \result.facts.count >= 0 ==> Usable(\result.facts);
    ensures on: \result.facts.count >= 0 ==> \forall Map e, State s; On(footing, e, s) ==>
      On(\result, e, X(buffer, e, s)) && Adds(s, buffer, Shape(buffer, e), X(buffer, e, s));
    ensures buffer: \result.facts.count >= 0 ==> OpOf(buffer) == OP_BUFFER; */
Footing footing_with_buffer(Core core, Footing footing, Id buffer);

/* The list is a block's buffers to allocate. */
/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    assigns \nothing;
    ensures usable: \result.facts.count >= 0 ==> Usable(\result.facts);
    ensures encircles: \result.facts.count >= 0 ==> Encircles(footing, list, \result); */
Footing footing_with_buffers(Core core, Footing footing, Id list);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: \result.facts.count >= 0 ==> Usable(\result.facts);
    ensures on: \result.facts.count >= 0 && Holds(facts, Scalars) ==> \forall State cells; Unbound(cells) ==>
      On(\result, Scalars, Declared(parameters, Scalars, cells)); */
Footing footing_with_parameters(Core core, Facts facts, Id parameters);

#endif

/* [undefined] A condition on the inputs is not undefined. An input that the function before never stores to
 * has no undefined cell, since that function would leave it in its result. */
#ifndef PRIMITIVES_KERNEL_DECISIONS_H
#define PRIMITIVES_KERNEL_DECISIONS_H
#include "primitives/kernel/safety/hazards.h"

/*@ predicate Decided(Footing p, integer i) =
      \forall Map e, State s; On(p, e, s) && Data(i, e, s) != Fault ==> Number(Data(i, e, s));
*/

/* True of an integer input, of a comparison among inputs, literals and integer scalars, and of their `and`,
 * `or` and `not`. Each load needs a hint (safety.h), and may be of a copy of the input. */
/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    decreases depth;
    assigns \nothing;
    ensures decided: \result ==> Decided(footing, id); */
bool condition_is_decided(Core core, Footing footing, Id id, int depth);

#endif

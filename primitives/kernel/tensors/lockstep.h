/* Two definitions take the same steps in the same order. The renumbering is that of folds.h. */
#ifndef PRIMITIVES_KERNEL_LOCKSTEP_H
#define PRIMITIVES_KERNEL_LOCKSTEP_H
#include "primitives/kernel/tensors/unwinding.h"

/*@ // Member for member, cell i of t after n steps is cell j of u after k.
    predicate Level(integer t, Tuple i, integer n, integer u, Tuple j, integer k) =
      Version(t, A(One(t)), i, n) == Version(u, A(One(u)), j, k) &&
      Version(t, A(Other(t)), i, n) == Version(u, A(Other(u)), j, k);
    predicate Both(Facts facts, integer t, Tuple i, integer u, Tuple j, Map e) =
      Holds(facts, e) && At(t, i, e) && At(u, j, e);
    predicate EndLevel(Facts facts, integer t, integer u) =
      \forall Map e, Tuple i, j; Both(facts, t, i, u, j, e) ==> Level(t, i, Count(t), u, j, Count(u));
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures level: \result ==> EndLevel(facts, own, source); */
bool definitions_keep_step(Core core, Facts facts, Id own, Id source, Id renumbering, Id origin);

#endif

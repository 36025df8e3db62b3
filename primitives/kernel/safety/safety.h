/* A function cannot fault: each loop runs, each predicate, binding and condition is a number, each access is
 * inside its buffer, and each value is harmless. It may still leave a cell undefined.
 *
 * An index that loads is inside if claims show it to be an expression over selections (selectors.h) that is.
 * The plan is a list of hints (hints.h):
 *
 *   for an access's list of indices   the same list, with tensors in place of its loads
 *   for a load in a condition         the scalar or the cell of an input that it gives (see reads.h)
 *   for the first part of a sequence  the lessons (walk.h) that those loads need of it */
#ifndef PRIMITIVES_KERNEL_SAFETY_H
#define PRIMITIVES_KERNEL_SAFETY_H
#include "primitives/kernel/safety/hazards.h"

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures safe: \result && Holds(facts, Scalars) && Completes(before) ==> \forall State cells;
      Unbound(cells) && Knows(known, Scalars, Declared(A(function), Scalars, cells)) ==>
        Final(function, Scalars, cells) != Faulted; */
bool function_is_safe(Core core, Facts facts, Known known, Id before, Id function, Id hints);

#endif

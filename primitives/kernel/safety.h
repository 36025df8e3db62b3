/* A function cannot fault: each loop runs, each predicate, binding and condition is a number, each access is
 * inside its buffer, and each value is harmless. It may still leave a cell undefined. */
#ifndef PRIMITIVES_KERNEL_SAFETY_H
#define PRIMITIVES_KERNEL_SAFETY_H
#include "primitives/kernel/hazards.h"

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures safe: \result && Holds(facts, Scalars) ==> \forall State cells; Unbound(cells) ==>
      Final(function, Scalars, cells) != Faulted; */
bool function_is_safe(Core core, Facts facts, Id function);

#endif

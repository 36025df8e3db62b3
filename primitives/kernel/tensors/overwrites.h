/* A definition of one step that ignores the value so far, as when a buffer is padded and then filled, is a
 * choice between its two values. */
#ifndef PRIMITIVES_KERNEL_OVERWRITES_H
#define PRIMITIVES_KERNEL_OVERWRITES_H
#include "primitives/kernel/tensors/definitions.h"

/* `choice` is T.if_then_else of the guard, the member's next value and its first. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures chooses: \result ==> \forall Map e, Tuple index; Holds(facts, e) && At(t, index, e) ==>
      Version(t, buffer, index, Count(t)) == Pure(choice, e); */
bool member_overwrites(Core core, Facts facts, Id t, Id buffer, Id choice);

#endif

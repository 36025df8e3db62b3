/* Two definitions give a cell the same value. */
#ifndef PRIMITIVES_KERNEL_FOLDS_H
#define PRIMITIVES_KERNEL_FOLDS_H
#include "primitives/kernel/unfold.h"

/*@ predicate Restates(Facts facts, integer own, integer other) = \forall Map e, Tuple index, integer b;
      Holds(facts, e) && At(own, index, e) && Describes(other, b) ==>
        Describes(own, b) && Version(own, b, index, Count(own)) == Version(other, b, index, Count(other));
*/

/* The facts give the variables of `own` their ranges. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures restates: \result ==> Restates(facts, own, other); */
bool definition_restates(Core core, Facts facts, Id own, Id other, Id plan);

#endif

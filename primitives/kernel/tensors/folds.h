/* Two definitions give a cell the same value. `own` is the one that a function follows, step for step.
 *
 *   plan         [restatement]: one for each member of `other`, in their order
 *   restatement  k RestatementKind, a reference, b target, c renumbering, d the integer 0
 *   renumbering  a forth, b back, c condition?, d part?
 *
 * The reference is the OP_TENSOR of the member's buffer and of `other` whose indices are the variables of
 * own's cell, in order. The target is what the reference unfolds to (see unfold.h): the OP_TENSOR of a
 * reduction, the *source*, at indices that are scalars. It is the reference itself if `other` is the source.
 *
 * A step is *live* if it is in range and its guard allows it. `forth` is the live step of the source that a
 * live step of `own` does. It may mention own's step variable, but not the source's. `back` is its inverse,
 * and may mention the source's step variable, but not own's. Both are scalars, and may mention either cell's
 * variables. No two of the definitions share a variable of a cell or a step. */
#ifndef PRIMITIVES_KERNEL_FOLDS_H
#define PRIMITIVES_KERNEL_FOLDS_H
#include "primitives/kernel/tensors/unfold.h"

typedef enum {
    /* `own` takes no steps, and its first value unfolds as the reference does. No target or renumbering. */
    RESTATE_PLAIN,
    /* `own` takes one step, and the target is the choice that overwrites.h describes. No renumbering. */
    RESTATE_OVERWRITTEN,
    /* `own` restates the source in order, and then takes one more step, which gives the target. The fields
     * a to c of the renumbering are those of an Epilogue (epilogues.h); d renumbers its earlier steps. */
    RESTATE_WITH_EPILOGUE,
    /* The renumbering keeps the order, and the values may be any expressions. The two definitions have as
     * many members, in one order, and the same variables for their values so far. A pair that keeps the best
     * score and breaks ties by an index (see rounds.h) may take its steps in any order. */
    RESTATE_IN_ORDER,
    /* Both next values are `so_far OP term` or `term OP so_far`, for one associative and commutative
     * operator, and no term mentions a value so far. Steps of `own` where the condition is 0 are not
     * renumbered: their terms must be zeros that are added. The target may also be `tensor OP bias` or `bias
     * OP tensor`, if `own` starts from the bias and the source from a value that leaves it as it is. */
    RESTATE_ANY_ORDER,
    /* The same, but own's term is the OP_TENSOR of a third reduction, whose first value leaves own's as it
     * is. `part` is the step of `own` to which a live step of the source belongs, and mentions only what
     * `back` may. The rest of the renumbering is between the third's steps and that part, and may mention
     * own's step. */
    RESTATE_IN_PARTS
} RestatementKind;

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

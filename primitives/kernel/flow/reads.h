/* A program's expression has the value of one over tensors, if the two are alike and each load is of a cell
 * that a claim covers. */
#ifndef PRIMITIVES_KERNEL_READS_H
#define PRIMITIVES_KERNEL_READS_H
#include "primitives/kernel/flow/views.h"

/*@ predicate Denotes(Facts facts, View view, boolean checked, integer i, integer j) =
      \forall Map e, State s, Tuple index;
        Holds(facts, e) && Viewed(view, index, e, s) && V(i, checked, e, s) != Fault ==>
          V(i, checked, e, s) == V(j, checked, e, Faulted);
*/

/* Where i loads, j has an OP_TENSOR of the same buffer, or for the view's own cell its variable. A
 * scalar, or an OP_TENSOR of another buffer, will do if its field d is that one, and unfolds to it. Indices
 * that are not scalars must be of an untouched buffer. A side of T.if_then_else is read under its condition.
 * j has no lets: where i has a let's variable, j has its value. Where the facts decide a choice in j, i may
 * have just that side. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures denotes: \result ==> Denotes(facts, view, checked != 0, i, j); */
bool value_denotes(Core core, Facts facts, View view, bool checked, Id i, Id j, int depth);

#endif

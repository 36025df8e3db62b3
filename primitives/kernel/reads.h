/* A program's expression has the value of one over tensors, if the two are alike and each load is of a cell
 * that a claim covers. */
#ifndef PRIMITIVES_KERNEL_READS_H
#define PRIMITIVES_KERNEL_READS_H
#include "primitives/kernel/known.h"

/*@ // The variables for the values so far hold those of the cell. `own` is a definition, or NIL.
    predicate Carries(integer own, Tuple index, Map e, State s) =
      own == NIL || (At(own, index, e) && Get(e, D(One(own))) == Load(s, A(One(own)), index) &&
                     Get(e, D(Other(own))) == Load(s, A(Other(own)), index));
    predicate Denotes(Facts facts, Known known, integer own, integer i, integer j) =
      \forall boolean checked, Map e, State s, Tuple index;
        Holds(facts, e) && Knows(known, e, s) && Carries(own, index, e, s) ==>
          V(i, checked, e, s) == V(j, checked, e, Faulted);
*/

/* Where i loads, j has an OP_TENSOR of the same buffer, or for the cell of `own` its variable. Indices that
 * are not scalars must be of an untouched buffer. A side of T.if_then_else is read under its condition. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures denotes: \result ==> Denotes(facts, known, own, i, j); */
bool value_denotes(Core core, Facts facts, Known known, Id own, Id i, Id j, int depth);

#endif

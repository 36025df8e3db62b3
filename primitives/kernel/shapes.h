/* Which loads do not fault, and what stores and declarations do to that. */
#ifndef PRIMITIVES_KERNEL_SHAPES_H
#define PRIMITIVES_KERNEL_SHAPES_H
#include "primitives/kernel/known.h"

/*@ predicate IsShape(Tuple shape) =
      \length(shape) <= MAX_AXES && \forall integer j; 0 <= j < \length(shape) ==> Number(\nth(shape, j));
    predicate InShape(Tuple index, Tuple shape) =
      \length(index) == \length(shape) &&
      \forall integer j; 0 <= j < \length(shape) ==> 0 <= \nth(index, j) < \nth(shape, j);

    // [bounds] Just the loads inside the shape do not fault.
    predicate Opens(State s, integer b, Tuple shape) =
      \forall Tuple index; Load(s, b, index) != Fault <==> InShape(index, shape);
    predicate Persists(State s, State u) =
      Sane(u) && \forall integer b, Tuple index; Load(u, b, index) == Fault <==> Load(s, b, index) == Fault;
    predicate Adds(State s, integer b, Tuple shape, State u) =
      Sane(u) && Opens(u, b, shape) &&
      \forall integer c, Tuple index; c != b ==> Load(u, c, index) == Load(s, c, index);
*/

#endif

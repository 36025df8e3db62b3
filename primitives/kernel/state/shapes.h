/* Which loads do not fault, and what stores and declarations do to that. */
#ifndef PRIMITIVES_KERNEL_SHAPES_H
#define PRIMITIVES_KERNEL_SHAPES_H
#include "primitives/kernel/flow/known.h"
#include "primitives/kernel/state/allocations.h"

/*@ predicate IsShape(Tuple shape) = \length(shape) <= MAX_AXES && Numeric(shape);

    // [bounds] Just the loads inside the shape do not fault.
    predicate Exposes(State s, integer b, Tuple shape) =
      \forall Tuple index; Load(s, b, index) != Fault <==> InShape(index, shape);
    predicate Persists(State s, State u) =
      Sane(u) && \forall integer b, Tuple index; Load(u, b, index) == Fault <==> Load(s, b, index) == Fault;
    predicate Adds(State s, integer b, Tuple shape, State u) =
      Sane(u) && Exposes(u, b, shape) &&
      \forall integer c, Tuple index; c != b ==> Load(u, c, index) == Load(s, c, index);
    predicate Restores(State s, integer b, State before, State u) =
      Sane(u) && \forall integer c, Tuple index; Load(u, c, index) == Load(c == b ? before : s, c, index);
*/

/*@ ghost
/@ assigns \nothing;
   ensures \forall State s, integer b, x, Tuple index;
     Sane(s) && Load(s, b, index) != Fault && x != Fault ==> Persists(s, Store(s, b, index, x)); @/
void stores_persist(void);

/@ assigns \nothing;
   ensures \forall State s, integer b, Tuple shape; Sane(s) && Clean(s) && IsShape(shape) ==>
     Adds(s, b, shape, Shaped(s, b, shape, 1)) && Clean(Shaped(s, b, shape, 1)); @/
void parameters_open(void);

/@ assigns \nothing;
   ensures \forall State s, integer b, Tuple shape;
     Sane(s) && IsShape(shape) ==> Adds(s, b, shape, Allocate(s, b, shape)); @/
void allocations_open(void);

/@ assigns \nothing;
   ensures \forall State s, before, integer b;
     Sane(s) && Sane(before) ==> Restores(s, b, before, Release(s, b, before)); @/
void releases_restore(void);

/@ assigns \nothing;
   ensures \forall State s, u, integer b, Tuple index;
     Sane(s) && Clean(s) && u != Faulted && [| Layouts(u) |] == [| Layouts(s) |] &&
     Load(s, b, index) == Fault ==> Load(u, b, index) == Fault; @/
void faults_stay(void);
*/

#endif

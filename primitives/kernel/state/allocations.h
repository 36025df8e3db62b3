/* What allocating and releasing a buffer do to a state. */
#ifndef PRIMITIVES_KERNEL_ALLOCATIONS_H
#define PRIMITIVES_KERNEL_ALLOCATIONS_H
#include "primitives/kernel/logic/lists.h"
#include "primitives/kernel/state/cells.h"

/*@ predicate SameLayout(State s, State u, integer b) = [| Layouts(u)[b] |] == [| Layouts(s)[b] |];
    predicate SameCells(State s, State u, integer b) = [| Cells(u)[b] |] == [| Cells(s)[b] |];
    predicate SameBuffer(State s, State u, integer b) = SameLayout(s, u, b) && SameCells(s, u, b);
    predicate SameOthers(State s, State u, integer b) =
      (\forall integer c; c != b ==> [| Layouts(u)[c] |] == [| Layouts(s)[c] |]) &&
      (\forall integer c; c != b ==> [| Cells(u)[c] |] == [| Cells(s)[c] |]);

    predicate HasShape(State s, integer b, Tuple shape) =
      Slot(Layouts(s), b, SLOT_DEPTH) == 1 && Slot(Layouts(s), b, SLOT_RANK) == \length(shape) &&
      \forall integer k; 0 <= k < \length(shape) ==>
        Slot(Layouts(s), b, SLOT_EXTENTS + 2 * k) == \nth(shape, k);
    predicate InShape(Tuple index, Tuple shape) = \length(index) == \length(shape) &&
      \forall integer k; 0 <= k < \length(shape) ==> 0 <= \nth(index, k) < \nth(shape, k);

    // u is s once b has the shape. What b holds is not said.
    predicate Reshaped(State s, integer b, Tuple shape, State u) =
      (u == Faulted <==> s == Faulted || !Numeric(shape)) &&
      (u != Faulted ==> SameOthers(s, u, b) && HasShape(u, b, shape) && (NoWindows(s) ==> NoWindows(u)));
    predicate Blank(State s, integer b) = \forall Tuple index;
      Valid(s, b, index) ==> Load(s, b, index) == Undefined;
    predicate Released(State s, integer b, State before, State u) =
      (u == Faulted <==> s == Faulted) && (u != Faulted ==> SameOthers(s, u, b) && SameBuffer(before, u, b));
*/

/*@ ghost
/@ assigns \nothing;
   ensures \forall State s, integer b, Tuple shape; \length(shape) <= MAX_AXES ==>
     Reshaped(s, b, shape, Shaped(s, b, shape, 1)); @/
void shaping_reshapes(void);

/@ assigns \nothing;
   ensures \forall State s, integer b, Tuple shape; \length(shape) <= MAX_AXES ==>
     Reshaped(s, b, shape, Allocate(s, b, shape)); @/
void allocation_reshapes(void);

/@ assigns \nothing;
   ensures \forall State s, integer b, Tuple shape; \length(shape) <= MAX_AXES ==>
     Blank(Allocate(s, b, shape), b); @/
void allocation_is_blank(void);

/@ assigns \nothing;
   ensures \forall State s, before, integer b; Released(s, b, before, Release(s, b, before)); @/
void release_restores(void);

/@ assigns \nothing;
   ensures \forall State s, integer b, Tuple shape, index;
     s != Faulted && \length(shape) <= MAX_AXES && Numeric(shape) && HasShape(s, b, shape) ==>
       (Valid(s, b, index) <==> InShape(index, shape)); @/
void shapes_bound_indices(void);

/@ assigns \nothing;
   ensures valid: \forall State s, u, integer b, Tuple index;
     s != Faulted && u != Faulted && NoWindows(s) && SameLayout(s, u, b) ==>
       Cell(u, b, index) == Cell(s, b, index);
   ensures loads: \forall State s, u, integer b, Tuple index;
     s != Faulted && u != Faulted && NoWindows(s) && SameBuffer(s, u, b) ==>
       Load(u, b, index) == Load(s, b, index); @/
void buffers_decide_loads(void);
*/

#endif

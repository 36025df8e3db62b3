/* Each lemma is an induction: on the axes of a shape, or on the addresses that an allocation clears. */
#include "primitives/kernel/state/allocations.h"

/*@ predicate PutsSlot(State s, integer b, integer slot, integer x, State u) =
      (u == Faulted <==> s == Faulted) &&
      (u != Faulted ==> SameOthers(s, u, b) &&
         \forall integer k; Slot(Layouts(u), b, k) == (k == slot ? x : Slot(Layouts(s), b, k)));

    // u is s with the first n extents of b.
    predicate Sized(State s, integer b, Tuple shape, integer n, State u) =
      (u == Faulted <==> s == Faulted) &&
      (u != Faulted ==> SameOthers(s, u, b) &&
         Slot(Layouts(u), b, SLOT_DEPTH) == Slot(Layouts(s), b, SLOT_DEPTH) &&
         Slot(Layouts(u), b, SLOT_RANK) == Slot(Layouts(s), b, SLOT_RANK) &&
         \forall integer k; 0 <= k < n ==> Slot(Layouts(u), b, SLOT_EXTENTS + 2 * k) == \nth(shape, k));
    predicate Sizing(integer n) =
      \forall State s, integer b, Tuple shape; Sized(s, b, shape, n, Described(s, b, SLOT_EXTENTS, shape, n));
    predicate Counting(integer n) = \forall Tuple shape;
      Numbers(shape, n) <==> \forall integer k; 0 <= k < n ==> Number(\nth(shape, k));

    // u is s with the first n cells of b undefined.
    predicate Clears(State s, integer b, integer n, State u) =
      (u == Faulted <==> s == Faulted) &&
      (u != Faulted ==> [| Layouts(u) |] == [| Layouts(s) |] && SameOthers(s, u, b) &&
         \forall integer address; 0 <= address < n ==> Get(Cells(u)[b], address) == Undefined);
    predicate Clearing(integer n) = \forall State s, integer b; Clears(s, b, n, Cleared(s, b, n));
    // No C type can count the addresses, so the induction on them goes in ever longer strides.
    predicate Strides(integer m) = m >= 0 && \forall integer n; n >= 0 && Clearing(n) ==> Clearing(n + m);

    predicate Bounding(integer n) = \forall Buffers layouts, integer b, Tuple index;
      Inside(layouts, b, index, n) ==> 0 <= Address(index, n) < Addresses(n);
    predicate Fitting(integer n) = \forall State s, integer b, Tuple shape, index;
      n <= \length(shape) && Numeric(shape) && HasShape(s, b, shape) ==>
        (Inside(Layouts(s), b, index, n) <==> \forall integer k;
          0 <= k < n ==> 0 <= \nth(index, k) < \nth(shape, k));
    predicate Agreeing(integer n) = \forall State s, u, integer b, Tuple index;
      SameLayout(s, u, b) ==> Inside(Layouts(u), b, index, n) == Inside(Layouts(s), b, index, n);
*/

/*@ ghost
/@ assigns \nothing;
   ensures \forall State s, integer b, slot, x; PutsSlot(s, b, slot, x, PutSlot(s, b, slot, x)); @/
void slots_change_alone(void)
{
}

/@ requires 0 <= n <= MAX_AXES && Sizing(n);
   assigns \nothing;
   ensures Sizing(n + 1); @/
void one_more_extent(int n)
{
    slots_change_alone();
    /@ assert \forall State s, integer b, Tuple shape;
         PutsSlot(Described(s, b, SLOT_EXTENTS, shape, n), b, SLOT_EXTENTS + 2 * n, \nth(shape, n),
                  Described(s, b, SLOT_EXTENTS, shape, n + 1)); @/
}

/@ assigns \nothing;
   ensures \forall integer n; 0 <= n <= MAX_AXES ==> Sizing(n) && Counting(n); @/
void extents_are_described(void)
{
    /@ loop invariant 0 <= rank <= MAX_AXES + 1;
       loop invariant Sizing(rank);
       loop invariant Counting(rank);
       loop invariant \forall integer n; 0 <= n < rank ==> Sizing(n) && Counting(n);
       loop assigns rank;
       loop variant MAX_AXES - rank; @/
    for (int rank = 0; rank <= MAX_AXES; rank++)
        one_more_extent(rank);
}

void shaping_reshapes(void)
{
    slots_change_alone();
    extents_are_described();
    /@ assert numeric: \forall Tuple shape; \length(shape) <= MAX_AXES ==>
         Counting(\length(shape)) && (Numbers(shape, \length(shape)) <==> Numeric(shape)); @/
    /@ assert sized: \forall State s, integer b, Tuple shape; \length(shape) <= MAX_AXES && Numeric(shape) ==>
         Sizing(\length(shape)) &&
         Sized(PutSlot(PutSlot(s, b, SLOT_DEPTH, 1), b, SLOT_RANK, \length(shape)), b, shape, \length(shape),
                 Shaped(s, b, shape, 1)); @/
    /@ assert windows: \forall State s, u, integer b, Tuple shape;
         \length(shape) <= MAX_AXES && SameOthers(s, u, b) && HasShape(u, b, shape) && NoWindows(s) ==>
           NoWindows(u); @/
}

/@ assigns \nothing;
   ensures Strides(1); @/
void one_more_cell(void)
{
    /@ assert \forall State s, u, integer b, n; Clears(s, b, n, u) ==>
         Clears(s, b, n + 1, PutCell(u, b, n, Undefined)); @/
}

/@ requires Strides(Addresses(rank)) && rank >= 0;
   assigns \nothing;
   ensures Strides(Addresses(rank + 1)); @/
void one_more_digit(int rank)
{
    /@ assert \forall integer m, n; Strides(m) && Strides(n) ==> Strides(m + n); @/
    /@ loop invariant Strides((digit + 1) * Addresses(rank));
       loop assigns digit;
       loop variant UINT64_MAX - digit; @/
    for (uint64_t digit = 0; digit != UINT64_MAX; digit++) {
    }
}

/@ assigns \nothing;
   ensures \forall integer n; 0 <= n <= MAX_AXES ==> Clearing(Addresses(n)); @/
void cells_are_cleared(void)
{
    one_more_cell();
    /@ assert Clearing(0); @/
    /@ loop invariant 0 <= rank <= MAX_AXES + 1 && Strides(Addresses(rank));
       loop invariant \forall integer n; 0 <= n < rank ==> Clearing(Addresses(n));
       loop assigns rank;
       loop variant MAX_AXES - rank; @/
    for (int rank = 0; rank <= MAX_AXES; rank++)
        one_more_digit(rank);
}

/@ assigns \nothing;
   ensures \forall State s, integer b, Tuple shape; \length(shape) <= MAX_AXES ==>
     Reshaped(s, b, shape, Shaped(s, b, shape, 1)) &&
     Clears(Shaped(s, b, shape, 1), b, Addresses(\length(shape)), Allocate(s, b, shape)); @/
void allocation_shapes_and_clears(void)
{
    shaping_reshapes();
    cells_are_cleared();
    /@ assert \forall Tuple shape; \length(shape) <= MAX_AXES ==> Clearing(Addresses(\length(shape))); @/
}

void allocation_reshapes(void)
{
    /@ assert \forall State s, u, w, integer b, n, Tuple shape;
         Reshaped(s, b, shape, u) && Clears(u, b, n, w) ==> Reshaped(s, b, shape, w); @/
    allocation_shapes_and_clears();
}

/@ assigns \nothing;
   ensures \forall integer n; 0 <= n <= MAX_AXES ==> Bounding(n); @/
void addresses_are_bounded(void)
{
    /@ loop invariant 0 <= rank <= MAX_AXES + 1 && Bounding(rank);
       loop invariant \forall integer n; 0 <= n < rank ==> Bounding(n);
       loop assigns rank;
       loop variant MAX_AXES - rank; @/
    for (int rank = 0; rank <= MAX_AXES; rank++) {
    }
}

void allocation_is_blank(void)
{
    addresses_are_bounded();
    /@ assert \forall State s, integer b, Tuple shape, index;
         \length(shape) <= MAX_AXES && HasShape(s, b, shape) && Valid(s, b, index) ==>
           Bounding(\length(shape)) && Storage(s, b) == b && Cell(s, b, index) < Addresses(\length(shape)); @/
    allocation_reshapes();
    allocation_shapes_and_clears();
}

void release_restores(void)
{
}

/@ assigns \nothing;
   ensures \forall integer n; 0 <= n <= MAX_AXES ==> Fitting(n); @/
void indices_fit(void)
{
    /@ loop invariant 0 <= rank <= MAX_AXES + 1 && Fitting(rank);
       loop invariant \forall integer n; 0 <= n < rank ==> Fitting(n);
       loop assigns rank;
       loop variant MAX_AXES - rank; @/
    for (int rank = 0; rank <= MAX_AXES; rank++) {
    }
}

void shapes_bound_indices(void)
{
    addresses_are_bounded();
    /@ assert \forall State s, integer b, Tuple shape, index;
         s != Faulted && \length(shape) <= MAX_AXES && HasShape(s, b, shape) ==> Bounding(\length(shape)) &&
           (Valid(s, b, index) <==>
             \length(index) == \length(shape) && Inside(Layouts(s), b, index, \length(shape))); @/
    indices_fit();
    /@ assert \forall Tuple shape; \length(shape) <= MAX_AXES ==> Fitting(\length(shape)); @/
}

/@ assigns \nothing;
   ensures \forall integer n; 0 <= n <= INT32_MAX ==> Agreeing(n); @/
void layouts_decide_bounds(void)
{
    /@ loop invariant 0 <= rank <= INT32_MAX && Agreeing(rank);
       loop invariant \forall integer n; 0 <= n < rank ==> Agreeing(n);
       loop assigns rank;
       loop variant INT32_MAX - rank; @/
    for (int rank = 0; rank != INT32_MAX; rank++) {
    }
}

void buffers_decide_loads(void)
{
    layouts_decide_bounds();
    /@ assert \forall Tuple index; \length(index) <= INT32_MAX ==> Agreeing(\length(index)); @/
    /@ assert \forall State s, u, integer b, Tuple index;
         s != Faulted && u != Faulted && NoWindows(s) && SameLayout(s, u, b) ==>
           Storage(s, b) == b && Storage(u, b) == b && Cell(u, b, index) == Cell(s, b, index); @/
}
*/

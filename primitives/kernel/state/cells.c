/* Indices inside a shape are the digits of their address, so different ones have different addresses. */
#include "primitives/kernel/state/cells.h"

/*@ predicate Digits(integer n) = \forall Buffers layouts, integer b, k, Tuple i;
      Inside(layouts, b, i, n) && 0 <= k < n ==> 0 <= \nth(i, k) <= UINT64_MAX;
    predicate Decodes(integer n) = \forall Buffers layouts, integer b, k, Tuple i, j;
      Inside(layouts, b, i, n) && Inside(layouts, b, j, n) && Address(i, n) == Address(j, n) && 0 <= k < n ==>
        \nth(i, k) == \nth(j, k);
    predicate Decodable(integer n) = Digits(n) && Decodes(n);

    // What a store does, whether or not cells overlap.
    predicate Moved(State s, integer b, Tuple i, integer x, State u) =
      Valid(s, b, i) && (\forall integer c; Storage(u, c) == Storage(s, c)) &&
      (\forall integer c, Tuple j; Cell(u, c, j) == Cell(s, c, j)) &&
      \forall integer c, Tuple j;
        Valid(s, c, j) && Overlap(s, b, i, c, j) ? Load(u, c, j) == x : Load(u, c, j) == Load(s, c, j);
*/

/*@ ghost
/@ assigns \nothing;
   ensures \forall integer n; 0 <= n <= INT32_MAX ==> Decodable(n); @/
void addresses_decode(void)
{
    /@ loop invariant 0 <= rank <= INT32_MAX && Decodable(rank);
       loop invariant \forall integer n; 0 <= n < rank ==> Decodable(n);
       loop assigns rank;
       loop variant INT32_MAX - rank; @/
    for (int rank = 0; rank != INT32_MAX; rank++) {
        /@ assert Digits(rank + 1); @/
        /@ assert Decodes(rank + 1); @/
    }
}

void storage_is_separate(void)
{
    /@ assert \forall State s, integer b, Tuple i; NoWindows(s) && Valid(s, b, i) ==>
         0 <= \length(i) <= INT32_MAX && \length(i) == Slot(Layouts(s), b, SLOT_RANK) &&
         Inside(Layouts(s), b, i, \length(i)) && Storage(s, b) == b &&
         Cell(s, b, i) == Address(i, \length(i)); @/
    addresses_decode();
    /@ assert \forall State s, integer b, Tuple i;
         NoWindows(s) && Valid(s, b, i) ==> Decodable(\length(i)); @/
    /@ assert \forall State s, integer b, Tuple i; NoWindows(s) && Valid(s, b, i) ==> Numeric(i); @/
    /@ assert \forall State s, integer b, Tuple i, j;
         NoWindows(s) && Valid(s, b, i) && Valid(s, b, j) && Cell(s, b, i) == Cell(s, b, j) ==> i == j; @/
}

/@ assigns \nothing;
   ensures \forall State s, integer b, x, Tuple i;
     Store(s, b, i, x) != Faulted ==> Moved(s, b, i, x, Store(s, b, i, x)); @/
void stores_keep_layouts(void)
{
    /@ assert \forall State s, integer b, address, x; s != Faulted ==>
         PutCell(s, b, address, x) != Faulted &&
         [| Layouts(PutCell(s, b, address, x)) |] == [| Layouts(s) |]; @/
}

/@ assigns \nothing;
   ensures \forall State s, u, integer b, x, Tuple i;
     Separate(s) && Moved(s, b, i, x, u) ==> Stored(s, b, i, x, u); @/
void separate_cells_stay(void)
{
    /@ assert \forall State s, u, integer b, x, Tuple i; Moved(s, b, i, x, u) ==>
         Alike(s, u) &&
         \forall integer c, d, Tuple j, k; Overlap(u, c, j, d, k) <==> Overlap(s, c, j, d, k); @/
    /@ assert \forall State s, u, integer b, x, Tuple i;
         Separate(s) && Moved(s, b, i, x, u) ==> Separate(u); @/
}

void stores_change_one_cell(void)
{
    /@ assert StoresFault; @/
    stores_keep_layouts();
    separate_cells_stay();
}
*/

/* Loads and stores, in states where different accesses name different cells. */
#ifndef PRIMITIVES_KERNEL_CELLS_H
#define PRIMITIVES_KERNEL_CELLS_H
#include "spec/meaning/races.h"

/*@ predicate Numeric(Tuple index) = \forall integer k; 0 <= k < \length(index) ==> Number(\nth(index, k));
    predicate Valid(State s, integer b, Tuple index) = Cell(s, b, index) >= 0;
    predicate Overlap(State s, integer b, Tuple i, integer c, Tuple j) =
      Storage(s, b) == Storage(s, c) && Cell(s, b, i) == Cell(s, c, j);
    predicate Separate(State s) =
      (\forall integer b, Tuple i; Valid(s, b, i) ==> Numeric(i)) &&
      (\forall integer b, c, Tuple i, j;
         Valid(s, b, i) && Valid(s, c, j) && Overlap(s, b, i, c, j) ==> b == c && i == j);
    predicate Alike(State s, State t) = \forall integer b, Tuple i; Valid(s, b, i) <==> Valid(t, b, i);

    predicate StoresFault = \forall State s, integer b, x, Tuple i;
      Store(s, b, i, x) == Faulted <==> x == Fault || !Valid(s, b, i);
    predicate Stored(State s, integer b, Tuple i, integer x, State u) =
      Separate(u) && Alike(s, u) &&
      \forall integer c, Tuple j; Load(u, c, j) == (c == b && j == i ? x : Load(s, c, j));
    predicate StoresStore = \forall State s, integer b, x, Tuple i;
      Separate(s) && Store(s, b, i, x) != Faulted ==> Stored(s, b, i, x, Store(s, b, i, x));
*/

/*@ ghost
/@ assigns \nothing;
   ensures \forall State s; NoWindows(s) ==> Separate(s); @/
void storage_is_separate(void);

/@ assigns \nothing;
   ensures StoresFault && StoresStore; @/
void stores_change_one_cell(void);
*/

#endif

/* The items of a list, by position. */
#ifndef PRIMITIVES_KERNEL_LISTS_H
#define PRIMITIVES_KERNEL_LISTS_H
#include "primitives/kernel/logic/scan.h"

enum { MAX_AXES = 64 };

/*@ // Counts n down to 0.
    logic integer Item(integer list, integer n) = n <= 0 ? A(list) : Item(B(list), n - 1);

    predicate Listed(integer list, integer count) = \forall Map e, State s;
      \length(Indices(list, e, s)) == count &&
      \forall integer j; 0 <= j < count ==> \nth(Indices(list, e, s), j) == Index(Item(list, j), e, s);
*/

/*@ requires Models(arena);
    decreases n;
    assigns \nothing;
    ensures item: \result == Item(list, n); */
Id list_at(const Arena *arena, Id list, int n);

/*@ requires Models(arena);
    decreases count;
    assigns \nothing;
    ensures listed: \result ==> 0 <= count <= MAX_AXES && Listed(list, count); */
bool list_has_length(const Arena *arena, Id list, int64_t count);

#endif

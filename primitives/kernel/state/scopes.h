/* The buffers that a statement or a block allocates, and releases at its end. */
#ifndef PRIMITIVES_KERNEL_SCOPES_H
#define PRIMITIVES_KERNEL_SCOPES_H
#include "primitives/kernel/state/allocations.h"

/*@ predicate Allocates(integer b) = OpOf(b) == OP_BUFFER &&
      \forall Map e, State s; Reshaped(s, b, Indices(A(b), e, s), X(b, e, s));
    predicate Opens(integer list) = \forall Map e, State s; X(list, e, s) != Faulted ==>
      s != Faulted && (NoWindows(s) ==> NoWindows(X(list, e, s))) &&
      \forall integer b; Lists(list, b) || SameBuffer(s, X(list, e, s), b);
    predicate Closes(integer list) = \forall State before, s;
      (Closed(list, before, s) == Faulted <==> s == Faulted) &&
      (s != Faulted ==> \forall integer b; Lists(list, b) ? SameBuffer(before, Closed(list, before, s), b) :
                                                            SameBuffer(s, Closed(list, before, s), b));
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures allocates: \result ==> Allocates(id);
    ensures rank: \result ==> \forall Map e, State s; \length(Indices(A(id), e, s)) <= MAX_AXES; */
bool node_is_buffer(const Arena *arena, Id id);

/* Whether the list holds only buffers, none of which is `spared`. */
/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures opens: \result ==> Opens(list);
    ensures closes: \result ==> Closes(list);
    ensures spares: \result ==> !Lists(list, spared); */
bool list_allocates(const Arena *arena, Id list, Id spared, int depth);

#endif

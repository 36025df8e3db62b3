/* An expression over tensors depends only on the variables that it mentions. */
#ifndef PRIMITIVES_KERNEL_MENTIONS_H
#define PRIMITIVES_KERNEL_MENTIONS_H
#include "primitives/kernel/logic/scan.h"

/* The variables older than `fixed`, those from `first` to before `end`, and two more. */
typedef struct {
    Id fixed, first, end, one, other;
} Names;

/*@ predicate Named(Names n, integer v) =
      0 <= v < n.fixed || n.first <= v < n.end || v == n.one || v == n.other;
    predicate Agree(Names n, Map e, Map f) = \forall integer v; 0 <= v && Named(n, v) ==>
      Get(e, v) == Get(f, v);
    predicate Mentions(integer i, Names n) = \forall boolean checked, Map e, f;
      Agree(n, e, f) ==> V(i, checked, e, Faulted) == V(i, checked, f, Faulted);
*/

/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures only: \result ==> Mentions(id, names); */
bool value_mentions_only(const Arena *arena, Id id, Names names, int depth);

/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures only: \result ==>
      \forall Map e, f; Agree(names, e, f) ==> Indices(id, e, Faulted) == Indices(id, f, Faulted); */
bool indices_mention_only(const Arena *arena, Id id, Names names, int depth);

#endif

/* A block's regions contain its accesses: each load or store of a buffer that is in bounds, whatever the
 * buffers hold. An access through a window is one of the window's own buffer, and a pointer is no access. */
#ifndef PRIMITIVES_KERNEL_FOOTPRINTS_H
#define PRIMITIVES_KERNEL_FOOTPRINTS_H
#include "primitives/kernel/state/bindings.h"

/* The loads or the stores of one buffer. Each is to be in one of two regions, either of which may be NIL. */
typedef struct {
    int op; /* OP_LOAD or OP_STORE */
    Id buffer, region, other;
} Footprint;

/*@ predicate InRegion(integer region, Tuple index, Map e) = region != NIL &&
      \forall integer j; 0 <= j < \length(index) ==>
        Int(A(Item(B(region), j)), e) <= \nth(index, j) <
          Int(A(Item(B(region), j)), e) + Int(B(Item(B(region), j)), e);
    predicate Boxed(Footprint w, Tuple index, Map e) =
      !InShape(index, Shape(w.buffer, e)) || InRegion(w.region, index, e) || InRegion(w.other, index, e);

    // Node i is reached in the environment e, and the regions are read in `outer`. Recurs on older nodes.
    predicate Contained(Footprint w, Map outer, integer i, Map e) =
      i <= 0 || OpOf(i) == OP_BUFFER ||
      (A(i) < i && B(i) < i && C(i) < i && D(i) < i &&
       (OpOf(i) == w.op && A(i) == w.buffer ==> \forall State s; Boxed(w, Indices(B(i), e, s), outer)) &&
       (OpOf(i) == OP_IF || OpOf(i) == OP_IF_THEN_ELSE ?
          Contained(w, outer, A(i), e) && \forall boolean checked, State s;
            Contained(w, outer, V(A(i), checked, e, s) != 0 ? B(i) : C(i), e) :
        OpOf(i) == OP_BIND || OpOf(i) == OP_LET ?
          Contained(w, outer, B(i), e) && \forall boolean checked, State s;
            Contained(w, outer, C(i), Bind(e, A(i), V(B(i), checked, e, s))) :
        OpOf(i) == OP_FOR ?
          Contained(w, outer, B(i), e) && \forall State s, integer x;
            Counts(i, x, e, s) ==> Contained(w, outer, C(i), Bind(e, A(i), x)) :
        OpOf(i) == OP_BLOCK ?
          Contained(w, outer, B(i), e) && \forall State s;
            Number(Index(B(i), e, s)) && Index(B(i), e, s) != 0 ==>
              Contained(w, outer, A(i), e) &&
              \forall Map inner; Binds(A(i), e, s, inner) ==> Contained(w, outer, C(i), inner) :
        OpOf(i) == OP_CONS && OpOf(A(i)) == OP_ITERATOR ?
          Contained(w, outer, A(i), e) && \forall State s;
            Number(Index(C(A(i)), e, s)) ==>
              Contained(w, outer, B(i), Bind(e, A(A(i)), Index(C(A(i)), e, s))) :
        Contained(w, outer, A(i), e) && Contained(w, outer, B(i), e) && Contained(w, outer, C(i), e) &&
          Contained(w, outer, D(i), e)));
*/

/* The premises are about the block's iterators and the variables outside it. */
/*@ requires Models(core.arena);
    assigns \nothing;
    ensures contains: \result ==> \forall Map e; Holds(premises, e) ==> Contained(footprint, e, stage, e); */
bool regions_contain(Core core, Facts premises, Footprint footprint, Id stage);

#endif

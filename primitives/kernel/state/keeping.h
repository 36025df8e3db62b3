/* A statement keeps a cell if its parts do. Each rule is about one environment, so it serves both the scan
 * that knows nothing of the variables and the one that learns their ranges. */
#ifndef PRIMITIVES_KERNEL_KEEPING_H
#define PRIMITIVES_KERNEL_KEEPING_H
#include "primitives/kernel/state/scopes.h"

/*@ // From s to u, a fault stays a fault, and neither the cell nor any layout changes.
    predicate Kept(integer b, Tuple index, State s, State u) = u == Faulted ||
      (s != Faulted &&
       (NoWindows(s) ==> [| Layouts(u) |] == [| Layouts(s) |] && Load(u, b, index) == Load(s, b, index)));
    predicate Preserves(integer i, Map e, integer b, Tuple index) = \forall State s;
      Kept(b, index, s, X(i, e, s));
    predicate EntryPreserves(integer list, integer stage, Map e, integer b, Tuple index) =
      \forall boolean first, State s; Kept(b, index, s, Entered(list, stage, first, e, s));
    predicate BodyPreserves(integer loop, Map e, integer b, Tuple index) = \forall State s, integer x;
      Counts(loop, x, e, s) ==> Preserves(C(loop), Bind(e, A(loop), x), b, index);

    predicate Framed(integer i, integer b) = \forall Map e, Tuple index; Preserves(i, e, b, index);
*/

/*@ ghost
/@ requires Means(i) && OpOf(i) == OP_STORE;
   assigns \nothing;
   ensures \forall Map e, integer b, Tuple index;
     b != A(i) || !Numeric(index) || (\forall State s; Indices(B(i), e, s) != index) ==>
       Preserves(i, e, b, index); @/
void store_preserves(Id i);

/@ requires Means(i) && OpOf(i) == OP_SEQUENCE;
   assigns \nothing;
   ensures \forall Map e, integer b, Tuple index;
     Preserves(A(i), e, b, index) && Preserves(B(i), e, b, index) ==> Preserves(i, e, b, index); @/
void sequence_preserves(Id i);

/@ requires Means(i) && (OpOf(i) == OP_NIL || OpOf(i) == OP_EVALUATE);
   assigns \nothing;
   ensures \forall integer b; Framed(i, b); @/
void nothing_preserves(Id i);

/@ requires Means(i) && OpOf(i) == OP_IF;
   assigns \nothing;
   ensures \forall Map e, integer b, Tuple index;
     (\forall State s;
        Data(A(i), e, s) != 0 ? Preserves(B(i), e, b, index) : Preserves(C(i), e, b, index)) ==>
       Preserves(i, e, b, index); @/
void branch_preserves(Id i);

/@ requires Means(i) && OpOf(i) == OP_BIND;
   assigns \nothing;
   ensures \forall Map e, integer b, Tuple index;
     (\forall State s; Preserves(C(i), Bind(e, A(i), Data(B(i), e, s)), b, index)) ==>
       Preserves(i, e, b, index); @/
void let_preserves(Id i);

/@ requires Means(i) && OpOf(i) == OP_BLOCK;
   assigns \nothing;
   ensures \forall Map e, integer b, Tuple index;
     (\forall State s; Number(Index(B(i), e, s)) && Index(B(i), e, s) != 0 ==>
        EntryPreserves(A(i), C(i), e, b, index)) ==> Preserves(i, e, b, index); @/
void block_preserves(Id i);

/@ requires Means(list) && OpOf(list) == OP_CONS;
   assigns \nothing;
   ensures \forall Map e, integer b, Tuple index;
     (\forall State s; Number(Index(C(A(list)), e, s)) ==>
        EntryPreserves(B(list), stage, Bind(e, A(A(list)), Index(C(A(list)), e, s)), b, index)) ==>
       EntryPreserves(list, stage, e, b, index); @/
void iterator_preserves(Id list, Id stage);

/@ requires Means(i) && OpOf(i) == OP_FOR;
   assigns \nothing;
   ensures \forall Map e, integer b, Tuple index;
     BodyPreserves(i, e, b, index) ==> Preserves(i, e, b, index); @/
void loop_preserves(Id i);

/@ requires Means(i) && OpOf(i) == OP_ALLOCATE && Allocates(A(i));
   assigns \nothing;
   ensures \forall Map e, integer b, Tuple index;
     Preserves(C(i), e, b, index) ==> Preserves(i, e, b, index); @/
void allocation_preserves(Id i);

/@ requires Means(list) && OpOf(list) != OP_CONS;
   requires Means(B(stage)) && OpOf(B(stage)) == OP_NIL;
   requires buffers == A(stage) && Opens(buffers) && Closes(buffers);
   assigns \nothing;
   ensures \forall Map e, integer b, Tuple index;
     Preserves(C(stage), e, b, index) && Preserves(D(stage), e, b, index) ==>
       EntryPreserves(list, stage, e, b, index); @/
void stage_preserves(Id list, Id stage, Id buffers);
*/

/* Whether the statement stores nothing to the buffer, and has no matched buffer and no `while`. */
/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures framed: \result ==> Framed(id, buffer); */
bool statement_avoids(const Arena *arena, Id id, Id buffer, int depth);

#endif

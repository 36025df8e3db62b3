/* The serial meaning in ACSL, part 5: what a primitive that makes a loop concurrent must also ensure.
 *
 * [race] Any two iterations of the loop, run one after the other, give the same in either order. */
#ifndef SPEC_MEANING_RACES_H
#define SPEC_MEANING_RACES_H
#include "spec/meaning/contract.h"

/*@ predicate NoWindows(State s) =
      \forall integer b; Slot(Layouts(s), b, SLOT_DEPTH) <= 1 && Slot(Layouts(s), b, SLOT_RANK) <= INT32_MAX;
    predicate Equivalent(State s, State t) = (s == Faulted <==> t == Faulted) && SameResult(s, t);
    predicate Counts(integer loop, integer x, Map e, State s) =
      Runs(loop, e, s) && Start(loop, e, s) <= x < Start(loop, e, s) + Extent(loop, e, s);

    predicate Commute(integer body, Map one, Map other) = \forall State s; NoWindows(s) ==>
      Equivalent(X(body, other, X(body, one, s)), X(body, one, X(body, other, s)));
    predicate IterationsCommute(integer loop, Map e) = \forall State s, integer x, y;
      Counts(loop, x, e, s) && Counts(loop, y, e, s) && x != y ==>
        Commute(C(loop), Bind(e, A(loop), x), Bind(e, A(loop), y));

    // Binding a block's iterators takes e to `inner`. This and the next recur on older nodes only.
    predicate Binds(integer list, Map e, State s, Map inner) =
      OpOf(list) != OP_CONS ? [| inner |] == [| e |] :
      0 <= B(list) < list && Number(Index(C(A(list)), e, s)) &&
        Binds(B(list), Bind(e, A(A(list)), Index(C(A(list)), e, s)), s, inner);

    // Whatever the buffers hold, wherever statement i reaches a vectorized loop that is younger than the
    // node `old`, no window is open and the loop's iterations commute.
    predicate RaceFree(integer i, integer old, Map e) =
      i <= 0 || i <= old ||
      (A(i) < i && B(i) < i && C(i) < i &&
       (OpOf(i) == OP_SEQUENCE ? RaceFree(A(i), old, e) && RaceFree(B(i), old, e) :
        OpOf(i) == OP_IF ? RaceFree(B(i), old, e) && RaceFree(C(i), old, e) :
        OpOf(i) == OP_ALLOCATE ? RaceFree(C(i), old, e) :
        OpOf(i) == OP_BIND ? (\forall integer x; RaceFree(C(i), old, Bind(e, A(i), x))) :
        OpOf(i) == OP_FOR ?
          (K(i) == LOOP_VECTORIZED ==> IterationsCommute(i, e)) &&
          (\forall State s, integer x; Counts(i, x, e, s) ==> RaceFree(C(i), old, Bind(e, A(i), x))) :
        OpOf(i) == OP_BLOCK && B(C(i)) == NIL && C(C(i)) < i && D(C(i)) < i &&
          (\forall State s, Map inner;
             Number(Index(B(i), e, s)) && Index(B(i), e, s) != 0 && Binds(A(i), e, s, inner) ==>
               RaceFree(C(C(i)), old, inner) && RaceFree(D(C(i)), old, inner))));
*/

#endif

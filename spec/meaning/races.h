/* The serial meaning in ACSL, part 5: what a primitive that makes a loop concurrent must also ensure.
 *
 * [race] The loop's iterations are independent, or they form a commutative reduction across threads.
 * Each recursive definition recurs on older nodes only. */
#ifndef SPEC_MEANING_RACES_H
#define SPEC_MEANING_RACES_H
#include "spec/meaning/contract.h"

/*@ predicate NoWindows(State s) =
      \forall integer b; Slot(Layouts(s), b, SLOT_DEPTH) <= 1 && Slot(Layouts(s), b, SLOT_RANK) <= INT32_MAX;
    predicate Counts(integer loop, integer x, Map e, State s) =
      Runs(loop, e, s) && Start(loop, e, s) <= x < Start(loop, e, s) + Extent(loop, e, s);
    predicate Lists(integer list, integer b) =
      OpOf(list) == OP_CONS && (A(list) == b || (0 <= B(list) < list && Lists(B(list), b)));
    predicate OlderParts(integer i) = 0 < i && A(i) < i && B(i) < i && C(i) < i && D(i) < i;
*/

/*@ // From s, one iteration alone leads to u, another alone to w, and the second after the first to `both`.
    // No cell is changed by the two, and the second does just what it does alone. So they commute.
    //
    // [lifetime] Only what the `fresh` buffers hold at the end may differ. Nothing outside the loop accesses
    // those, and each iteration has its own. Even so, it must not matter what another leaves in them.
    predicate SideBySide(integer fresh, State s, State u, State w, State both) =
      (both == Faulted <==> u == Faulted || w == Faulted) &&
      \forall integer b, Tuple index; both != Faulted && !Lists(fresh, b) ==>
        (Load(u, b, index) == Load(s, b, index) && Load(both, b, index) == Load(w, b, index)) ||
        (Load(w, b, index) == Load(s, b, index) && Load(both, b, index) == Load(u, b, index));
    predicate Oblivious(integer body, integer fresh, Map one, Map other) = \forall State s; NoWindows(s) ==>
      SideBySide(fresh, s, X(body, one, s), X(body, other, s), X(body, other, X(body, one, s)));
    predicate IndependentIterations(integer loop, integer fresh, Map e) = \forall State s, integer x, y;
      Counts(loop, x, e, s) && Counts(loop, y, e, s) && x != y ==>
        Oblivious(C(loop), fresh, Bind(e, A(loop), x), Bind(e, A(loop), y));
*/

/*@ // A reduction is a nest of loops around one block, whose body accumulates into one cell or two.
    logic integer BlockIn(integer i) = OpOf(i) == OP_FOR && 0 <= C(i) < i ? BlockIn(C(i)) : i;

    // The buffer is loaded nowhere in i; or in the nest i, by no bound, predicate, binding or T.init.
    predicate Unread(integer b, integer i) =
      i == NIL || (OlderParts(i) && (OpOf(i) != OP_LOAD || A(i) != b) &&
                   Unread(b, A(i)) && Unread(b, B(i)) && Unread(b, C(i)));
    predicate UnreadAround(integer b, integer i) = OlderParts(i) && Unread(b, B(i)) &&
      (OpOf(i) == OP_FOR ? UnreadAround(b, C(i)) :
       OpOf(i) == OP_BLOCK && Unread(b, A(i)) && A(C(i)) == NIL && B(C(i)) == NIL && Unread(b, C(C(i))));

    // The indices, once the iterators in the list are bound.
    logic Tuple IndicesUnder(integer list, integer indices, Map e, State s) =
      OpOf(list) != OP_CONS || !(0 <= B(list) < list) ? Indices(indices, e, s) :
      IndicesUnder(B(list), indices, Bind(e, A(A(list)), Index(C(A(list)), e, s)), s);
    predicate Unmoved(integer list, integer indices, integer v) = \forall Map e, State s, integer x;
      IndicesUnder(list, indices, Bind(e, v, x), s) == IndicesUnder(list, indices, e, s);

    // An accumulator is the cell of a store in T.init, and is the same cell in each thread. Its operator is
    // associative and commutative (laws.h). Each thread starts from the first value, which must bear
    // repeating.
    predicate Accumulator(integer loop, integer store, integer op, integer term) =
      OpOf(store) == OP_STORE && Unmoved(A(BlockIn(loop)), B(store), A(loop)) &&
      Reducer(op, TypeOf(A(store))) && UnreadAround(A(store), loop) && Unread(A(store), term) &&
      \forall Map e, State s; \let first = Data(C(store), e, s);
        Combine(op, TypeOf(A(store)), first, first) == first;

    // Stores `cell op term` in u, where both operands are as in s.
    logic State Accumulate(State u, integer store, integer op, integer term, Map e, State s) =
      \let index = Indices(B(store), e, s);
      Store(u, A(store), index, Combine(op, TypeOf(A(store)), Load(s, A(store), index), Data(term, e, s)));

    predicate CellsInType(State s) = \forall integer b, Tuple index; OfType(TypeOf(b), Load(s, b, index));
    predicate ReducesOne(integer loop, integer store, integer body) = \exists integer op, term;
      Accumulator(loop, store, op, term) &&
      \forall Map e, State s; CellsInType(s) ==> X(body, e, s) == Accumulate(s, store, op, term, e, s);
    predicate ReducesTwo(integer loop, integer one, integer two, integer body) =
      \exists integer op1, term1, op2, term2;
        Accumulator(loop, one, op1, term1) && Accumulator(loop, two, op2, term2) &&
        A(one) != A(two) && Unread(A(one), term2) && Unread(A(two), term1) &&
        \forall Map e, State s; CellsInType(s) ==>
          X(body, e, s) == Accumulate(Accumulate(s, one, op1, term1, e, s), two, op2, term2, e, s);

    // Only the first iteration may run T.init. So all that the others do is to accumulate.
    predicate SkipsInit(integer i, Map e) = OlderParts(i) && \forall State s;
      OpOf(i) == OP_FOR ? (\forall integer x; Counts(i, x, e, s) ==> SkipsInit(C(i), Bind(e, A(i), x))) :
      Number(Index(B(i), e, s)) && Index(B(i), e, s) != 0 ==>
        Entered(A(i), C(i), \true, e, s) == Entered(A(i), C(i), \false, e, s);

    predicate ReducesAcross(integer loop, Map e) =
      \let init = C(C(BlockIn(loop)));
      \let body = D(C(BlockIn(loop)));
      LOOP_THREAD_X <= K(loop) <= LOOP_THREAD_Z &&
      (OpOf(init) == OP_SEQUENCE ? ReducesTwo(loop, A(init), B(init), body) : ReducesOne(loop, init, body)) &&
      \forall State s, integer x;
        Counts(loop, x, e, s) && x != Start(loop, e, s) ==> SkipsInit(C(loop), Bind(e, A(loop), x));
*/

/*@ // Binding a block's iterators takes e to `inner`.
    predicate Binds(integer list, Map e, State s, Map inner) =
      OpOf(list) != OP_CONS ? [| inner |] == [| e |] :
      0 <= B(list) < list && Number(Index(C(A(list)), e, s)) &&
        Binds(B(list), Bind(e, A(A(list)), Index(C(A(list)), e, s)), s, inner);

    // Statement i takes the place of `old`, and only the loop of the variable v has another kind than it had.
    // Wherever that loop is reached, whatever the buffers hold, no window is open and it has no race.
    predicate RaceFree(integer i, integer old, integer v, integer fresh, Map e) =
      i == old ||
      (OlderParts(i) && OpOf(i) == OpOf(old) &&
       (OpOf(i) == OP_SEQUENCE ? RaceFree(A(i), A(old), v, fresh, e) && RaceFree(B(i), B(old), v, fresh, e) :
        OpOf(i) == OP_IF ? RaceFree(B(i), B(old), v, fresh, e) && RaceFree(C(i), C(old), v, fresh, e) :
        OpOf(i) == OP_ALLOCATE ? RaceFree(C(i), C(old), v, fresh, e) :
        OpOf(i) == OP_BIND ? (\forall integer x; RaceFree(C(i), C(old), v, fresh, Bind(e, A(i), x))) :
        OpOf(i) == OP_FOR ?
          A(i) == A(old) &&
          (K(i) == K(old) || (A(i) == v && (IndependentIterations(i, fresh, e) || ReducesAcross(i, e)))) &&
          (\forall State s, integer x;
             Counts(i, x, e, s) ==> RaceFree(C(i), C(old), v, fresh, Bind(e, A(i), x))) :
        OpOf(i) == OP_BLOCK && B(C(i)) == NIL && OlderParts(C(i)) &&
          \forall State s, Map inner;
            Number(Index(B(i), e, s)) && Index(B(i), e, s) != 0 && Binds(A(i), e, s, inner) ==>
              RaceFree(C(C(i)), C(C(old)), v, fresh, inner) &&
              RaceFree(D(C(i)), D(C(old)), v, fresh, inner)));
*/

#endif

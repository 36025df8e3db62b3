/* The serial meaning in ACSL, part 4: an arena, a function's result, and what a primitive must keep. */
#ifndef SPEC_MEANING_CONTRACT_H
#define SPEC_MEANING_CONTRACT_H
#include "spec/meaning/laws.h"

/*@ // A number that is no node's stands for NIL.
    predicate Models(Arena *arena) =
      Readable(arena) && 0 < arena->count && OpOf(NIL) == OP_NIL && FloatsAreTotal && Laws &&
      (\forall integer i; 0 <= i < arena->count ==> Is(arena->nodes[i], i)) &&
      (\forall integer i; i < 0 || i >= arena->count ==> Is(arena->nodes[NIL], i)) &&
      (\forall integer i; Ordered(i) && Means(i)) &&
      (\forall integer t; Finishes(t)) && (\forall integer t; Unrolls(t));

    // [result] The inputs: e gives the scalars, and `cells`, in which nothing is bound yet, the contents of
    // the parameters. At the end only parameters are bound, and an undefined cell in one is a fault.
    predicate Clean(State s) = \forall integer b, address; Get(Cells(s)[b], address) != Fault;
    predicate Unbound(State cells) =
      cells != Faulted && Clean(cells) &&
      \forall integer b; Slot(Layouts(cells), b, SLOT_DEPTH) == 0 && Slot(Layouts(cells), b, SLOT_RANK) == 0;
    logic State Final(integer function, Map e, State cells) =
      X(B(function), e, Declared(A(function), e, cells));
    predicate Succeeds(State s) =
      s != Faulted && \forall integer b, Tuple index; Load(s, b, index) != Undefined;
    predicate SameResult(State s, State t) =
      \forall integer b, Tuple index; Load(s, b, index) == Load(t, b, index);

    // [result] Wherever `before` does not fault, `after` does not, and gives its result. Scalars and Initial
    // are known only to hold values of their types, so they stand for every input.
    predicate RefinesOnInputs(integer after, integer before) =
      OpOf(after) == OP_FUNCTION && A(after) == A(before) &&
      \forall State cells;
        Unbound(cells) && Declared(A(before), Scalars, cells) == Initial &&
        Succeeds(Final(before, Scalars, cells)) ==>
          Succeeds(Final(after, Scalars, cells)) &&
          SameResult(Final(after, Scalars, cells), Final(before, Scalars, cells));
*/

#endif

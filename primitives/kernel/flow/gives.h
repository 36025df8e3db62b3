/* Stores, perhaps under lets, that give a definition's cell the values of two expressions over tensors. */
#ifndef PRIMITIVES_KERNEL_GIVES_H
#define PRIMITIVES_KERNEL_GIVES_H
#include "primitives/kernel/flow/views.h"

/*@ predicate Received(integer t, Tuple index, State s, integer x, integer y) =
      Load(s, A(One(t)), index) == x && (A(Other(t)) == A(One(t)) || Load(s, A(Other(t)), index) == y);
    predicate Gives(Facts facts, Known known, integer own, integer t, integer i, integer one, integer other) =
      \forall Map e, State s, Tuple index;
        Holds(facts, e) && Sane(s) && Knows(known, e, s) && Carries(own, index, e, s) && At(t, index, e) &&
        X(i, e, s) != Faulted ==> Received(t, index, X(i, e, s), Pure(one, e), Pure(other, e));
*/

/* Under its lets the statement is one store, or two of which the second's value loads nothing. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures gives: \result ==> Gives(facts, known, own, t, id, one, other); */
bool stores_give(Core core, Facts facts, Known known, Id own, Id t, Id id, Id one, Id other);

#endif

/* Indices that are data. A *selector* is a definition whose tensor is an input where that is from 0 to below
 * a limit, and 0 elsewhere:
 *
 *   first value  an OP_TENSOR, x
 *   guard        x < 0 or x >= limit, where the limit is over the sizes
 *   next value   0, in one step
 *
 * So each of its cells is in range whatever the inputs are, and the solver can take it for a variable. A
 * *selection* is an OP_TENSOR whose k is not 0, and is meant to read a selector. */
#ifndef PRIMITIVES_KERNEL_SELECTORS_H
#define PRIMITIVES_KERNEL_SELECTORS_H
#include "primitives/kernel/tensors/definitions.h"

/*@ logic integer Limit(integer t) = B(B(A(C(t))));
    logic integer Given(integer t, Tuple index) = Pure(B(One(t)), Point(Scalars, B(t), index, K(t)));
    predicate Selects(integer t, integer fixed) =
      t != NIL && One(t) == Other(t) && Count(t) == 1 && (\forall Map e; Int(C(One(t)), e) == 0) &&
      (\forall Map e; Based(fixed, e) ==> Int(Limit(t), e) == Int(Limit(t), Scalars)) &&
      \forall integer b, Tuple index; Number(Int(Limit(t), Scalars)) ==>
        Version(t, b, index, 1) == (0 <= Given(t, index) < Int(Limit(t), Scalars) ? Given(t, index) : 0);
*/

/* The limit, or ERR if the definition is no selector. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures selects: \result != ERR ==> \result == Limit(t) && Selects(t, fixed); */
Id selector_limit(const Arena *arena, Id t, Id fixed);

/* Adds a fact for each selection in the formula: that it equals an earlier one, or else that it is in
 * range. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: \forall Map e; Holds(facts, e) ==> Holds(\result, e); */
Facts facts_on_selections(Core core, Facts facts, Formula formula);

#endif

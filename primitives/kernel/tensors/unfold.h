/* Two expressions over tensors are equal if they are alike, once tensors that reduce nothing are unfolded. */
#ifndef PRIMITIVES_KERNEL_UNFOLD_H
#define PRIMITIVES_KERNEL_UNFOLD_H
#include "primitives/kernel/tensors/definitions.h"

/*@ predicate SamePure(Facts facts, integer i, integer j) = \forall Map e; Holds(facts, e) ==>
      Pure(i, e) == Pure(j, e);

    predicate PointLacks(integer i, integer first, integer n) =
      \forall boolean checked, Map e, State s, Tuple index;
      V(i, checked, Point(e, first, index, n), s) == V(i, checked, e, s);

    // Binds the variables of t to the indices.
    logic Map Passed(integer t, integer indices, Map e) = Point(e, B(t), Indices(indices, e, Faulted), K(t));
    predicate Passes(Facts inner, Facts outer, integer t, integer indices) = \forall Map e;
      Holds(outer, e) ==>
      Holds(inner, Passed(t, indices, e)) && At(t, Indices(indices, e, Faulted), Passed(t, indices, e));
*/

/* Facts, or the lack of them if `count` is negative. The indices must be scalars that cannot fault, and must
 * not mention the variables of t. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures passes: \result.count >= 0 ==> Usable(\result) && Passes(\result, facts, t, indices); */
Facts facts_in_definition(Core core, Facts facts, Id t, Id indices);

/* Whether the expression mentions none of the variables of t's cell. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures lacks: \result ==> PointLacks(id, B(t), K(t));
    ensures partly: \result ==> \forall integer n; 0 <= n <= K(t) ==> PointLacks(id, B(t), n); */
bool value_lacks_cell(const Arena *arena, Id id, Id t);

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures same: \result ==> SamePure(facts, i, j); */
bool tensors_match(Core core, Facts facts, Id i, Id j, int depth);

#endif

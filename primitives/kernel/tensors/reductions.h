/* A member of a definition, read as a series. */
#ifndef PRIMITIVES_KERNEL_REDUCTIONS_H
#define PRIMITIVES_KERNEL_REDUCTIONS_H
#include "primitives/kernel/tensors/operands.h"
#include "primitives/kernel/tensors/series.h"

/*@ predicate Sums(Facts facts, integer t, integer b, Series s) = \forall Map e, Tuple index;
      Holds(facts, e) && At(t, index, e) ==> Version(t, b, index, Count(t)) == Outcome(s, e) &&
        OfType(s.type, Outcome(s, e));
    predicate Lawful(Facts facts, Series s) =
      Reducer(s.op, s.type) && Commutes(s) && Counted(facts, s.steps.count) && s.steps.left == s.steps.right;
*/

/* Its op is OP_NIL unless each step joins a term to the value so far. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures lawful: \result.op != OP_NIL ==> Lawful(facts, \result);
    ensures sums: \result.op != OP_NIL ==> Sums(facts, t, buffer, \result); */
Series member_as_series(Core core, Facts facts, Id t, Id buffer, Id origin);

#endif

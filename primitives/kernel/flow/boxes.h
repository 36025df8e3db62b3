/* The box of a claim: see known.h. */
#ifndef PRIMITIVES_KERNEL_BOXES_H
#define PRIMITIVES_KERNEL_BOXES_H
#include "primitives/kernel/flow/known.h"

/*@ requires Models(arena);
    assigns \nothing;
    ensures lacks: \result ==> \forall Map e, Tuple index, integer x;
      InBox(claim, index, Bind(e, variable, x)) <==> InBox(claim, index, e); */
bool box_lacks(const Arena *arena, Id claim, Id variable);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures inside: \result ==> \forall Map e, State s;
      Holds(facts, e) ==> InBox(claim, Indices(indices, e, s), e); */
bool box_holds(Core core, Facts facts, Id claim, Id indices);

/*@ predicate Ranges(Facts inner, Facts outer, integer v, integer range) = \forall Map e, integer x;
      Holds(outer, e) && Within(range, x, e) ==> Holds(inner, Bind(e, v, x));
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures ranges: Ranges(\result, facts, variable, id); */
Facts facts_in_range(Core core, Facts facts, Id variable, Id id);

#endif

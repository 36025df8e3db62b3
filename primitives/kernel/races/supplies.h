/* A nest of loops stores to each cell of a box, so what the cells held before does not matter. This is
 * checked by following one cell, which stands for any in the box, down to the store. See owners.h. */
#ifndef PRIMITIVES_KERNEL_SUPPLIES_H
#define PRIMITIVES_KERNEL_SUPPLIES_H
#include "primitives/kernel/races/tracking.h"

/*@ predicate Agrees(integer box, Tuple index, State s, State t) =
      Load(s, D(box), index) == Load(t, D(box), index);
    predicate Supplies(Facts facts, Lanes l, integer i, integer box) = \forall Map e, State s, t, Tuple index;
      Holds(facts, e) && Near(l, e, s, t) && InBox(box, index, e) ==>
        Agrees(box, index, X(i, e, s), X(i, e, t));

    // The same for the one cell that the box's variables name.
    predicate Stocks(Facts facts, Lanes l, integer i, integer box) = \forall Map e, State s, t, Tuple index;
      Holds(facts, e) && Near(l, e, s, t) && At(A(box), index, e) ==>
        Agrees(box, index, X(i, e, s), X(i, e, t));
*/

/* The count is negative if the statement, the lanes or the box mention a variable of the cell. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: \result.count >= 0 ==> Usable(\result);
    ensures supplies:
      \result.count >= 0 && Stocks(\result, lanes, id, box) ==> Supplies(facts, lanes, id, box); */
Facts facts_in_box(Core core, Facts facts, Lanes lanes, Id id, Id box);

/* Whether the loop has the iteration that stocks the cell. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    requires InLoop(inner, facts, id) && ConfinedUnder(inner, lanes, A(id), C(id));
    requires InBinding(chosen, facts, A(id), iteration) && Stocks(chosen, lanes, C(id), box);
    assigns \nothing;
    ensures stocks: \result ==> Stocks(facts, lanes, id, box); */
bool loop_stocks(Core core, Facts facts, Lanes lanes, Id id, Id box, Id iteration)
    /*@ ghost (Facts inner, Facts chosen) */;

/* A store, or a block that holds nothing else. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures stocks: \result ==> Stocks(facts, lanes, id, box); */
bool leaf_stocks(Core core, Facts facts, Lanes lanes, Id id, Id box);

/*@ ghost
/@ requires 0 <= B(supply) < supply && B(supply) == l.supplied && K(supply) == SUPPLY_STORED;
   requires later == { l \with .supplied = supply };
   requires Confined(facts, l, first) && Supplies(facts, l, first, C(supply)) && Confined(facts, later, rest);
   assigns \nothing;
   ensures \forall Map e, State s, t; Holds(facts, e) && Near(l, e, s, t) ==>
     Tracks(l, e, s, t, X(rest, e, X(first, e, s)), X(rest, e, X(first, e, t))); @/
void supply_lasts(Facts facts, Lanes l, Lanes later, Id supply, Id first, Id rest);
*/

#endif

/* An access whose indices are the coordinates of a definition's cell. */
#ifndef PRIMITIVES_KERNEL_ACCESSES_H
#define PRIMITIVES_KERNEL_ACCESSES_H
#include "primitives/kernel/state/cells.h"
#include "primitives/kernel/tensors/definitions.h"

/*@ predicate NamesCell(Facts facts, integer t, integer indices) = \forall Map e, State s, Tuple index;
      Holds(facts, e) && At(t, index, e) ==> Indices(indices, e, s) == index;
*/

/* Whether the facts make each index equal to the definition's variable for that axis. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures names: \result ==> NamesCell(facts, t, indices); */
bool indices_name_cell(Core core, Facts facts, Id t, Id indices);

/* What else is known if the access is to that cell. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: \forall Map e, State s, Tuple index;
      Holds(facts, e) && At(t, index, e) && Numeric(index) && Indices(indices, e, s) == index ==>
        Holds(\result, e); */
Facts facts_at_access(Core core, Facts facts, Id t, Id indices);

#endif

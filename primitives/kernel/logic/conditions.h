/* Facts from expressions that are evaluated as data. Data may wrap and facts may not, so one is learnt only
 * where the solver rules out overflow. */
#ifndef PRIMITIVES_KERNEL_CONDITIONS_H
#define PRIMITIVES_KERNEL_CONDITIONS_H
#include "primitives/kernel/logic/facts.h"

/*@ predicate InBranch(Facts inner, Facts outer, integer condition, integer form) =
      \forall boolean checked, Map e, State s;
        Holds(outer, e) && (form == FORM_TRUE <==> V(condition, checked, e, s) != 0) ==> Holds(inner, e);
    predicate InLet(Facts inner, Facts outer, integer let) =
      \forall Map e, State s; Holds(outer, e) ==> Holds(inner, Bind(e, A(let), Data(B(let), e, s)));
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires side: form == FORM_TRUE || form == FORM_FALSE;
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: InBranch(\result, facts, condition, form); */
Facts facts_in_branch(Core core, Facts facts, Id condition, int form);

/* `let` is an OP_BIND or an OP_LET. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: InLet(\result, facts, let); */
Facts facts_in_let(Core core, Facts facts, Id let);

#endif

/* Which iterations of a nest of loops around one block may run its T.init. */
#ifndef PRIMITIVES_KERNEL_INITS_H
#define PRIMITIVES_KERNEL_INITS_H
#include "primitives/kernel/logic/facts.h"
#include "spec/meaning/races.h"

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures first_only: \result ==> \forall Map e, State s, integer x;
      Holds(facts, e) && Counts(id, x, e, s) && x != Start(id, e, s) ==>
        SkipsInit(C(id), Bind(e, A(id), x)); */
bool loop_inits_first_only(Core core, Facts facts, Id id);

#endif

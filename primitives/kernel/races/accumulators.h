/* [race] A reduction across threads. It needs no plan. */
#ifndef PRIMITIVES_KERNEL_ACCUMULATORS_H
#define PRIMITIVES_KERNEL_ACCUMULATORS_H
#include "primitives/kernel/logic/facts.h"
#include "spec/meaning/races.h"

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures reduces: \result ==> \forall Map e; Holds(facts, e) ==> ReducesAcross(loop, e); */
bool loop_reduces_across(Core core, Facts facts, Id loop);

#endif

/* A series whose terms are partial results joins the terms of those. The renumbering is that of folds.h. */
#ifndef PRIMITIVES_KERNEL_PARTIALS_H
#define PRIMITIVES_KERNEL_PARTIALS_H
#include "primitives/kernel/tensors/regroup.h"

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires Lawful(facts, own) && Lawful(facts, source) && Akin(own, source);
    assigns \nothing;
    ensures regroups: \result ==> Regroups(facts, own, source); */
bool series_factors(Core core, Facts facts, Series own, Series source, Id renumbering);

#endif

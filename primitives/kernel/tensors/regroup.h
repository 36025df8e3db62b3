/* Two series join the same terms. The renumbering is that of folds.h. */
#ifndef PRIMITIVES_KERNEL_REGROUP_H
#define PRIMITIVES_KERNEL_REGROUP_H
#include "primitives/kernel/tensors/reductions.h"

/* Each term of `own` is one of the source's, or changes nothing. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    requires Lawful(facts, own) && Akin(own, source);
    assigns \nothing;
    ensures regroups: \result ==> Regroups(facts, own, source); */
bool series_permutes(Core core, Facts facts, Series own, Series source, Id renumbering);

#endif

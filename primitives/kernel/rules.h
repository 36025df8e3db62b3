/* The entry functions of the sound primitives. Each is given a function and what a planner proposes in its
 * place, and returns the proposal or ERR. So a wrong plan can only lead to a refusal. */
#ifndef PRIMITIVES_KERNEL_RULES_H
#define PRIMITIVES_KERNEL_RULES_H
#include "primitives/kernel/proposal.h"
#include "spec/meaning/races.h"

typedef Id Rule(Core core, Proposal proposal);

/*@ predicate Refines(integer after, integer before, Facts premises) =
      Holds(premises, Scalars) ==> RefinesOnInputs(after, before);
*/

/* The one contract. */
/* clang-format off */
#define REFINES \
    requires Models(core.arena); \
    assigns \nothing; \
    ensures refines: \result != ERR ==> Refines(\result, proposal.before, proposal.premises)
/* clang-format on */

/* The functions differ in annotations and in the kinds of loops. */
/*@ REFINES; */
Id rule_relabel(Core core, Proposal proposal);

/* A nest takes the place of the tiling's loop. */
/*@ REFINES; */
Id rule_split(Core core, Proposal proposal);

/* The tiling's loop takes the place of a nest. */
/*@ REFINES; */
Id rule_fuse(Core core, Proposal proposal);

/* The functions leave the same tensors in their parameters: see dataflow.h. */
/*@ REFINES; */
Id rule_dataflow(Core core, Proposal proposal);

/* A loop is made parallel, vectorized or bound to threads. */
/*@ REFINES;
    ensures race_free: \result != ERR ==> \forall Map e; Holds(proposal.premises, e) ==>
      RaceFree(B(\result), B(proposal.before), proposal.lane, proposal.fresh, e); */
Id rule_concurrent(Core core, Proposal proposal);

#endif

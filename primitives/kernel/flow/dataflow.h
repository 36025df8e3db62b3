/* A function refines another if it cannot fault, and both leave the same tensors in their parameters.
 *
 *   course  a [claim] at the start, b [lesson] of the body before, c [lesson] of the body after,
 *           d plan for safety.h, k the oldest variable that is not a size or a scalar parameter
 *
 * A claim at the start says that a parameter is untouched, or is one that the body before demands
 * (demands.h). For each parameter, both bodies must leave it untouched, or teach a final claim of one
 * definition whose box is the parameter's shape. */
#ifndef PRIMITIVES_KERNEL_DATAFLOW_H
#define PRIMITIVES_KERNEL_DATAFLOW_H
#include "primitives/kernel/proposal.h"

/*@ requires Models(core.arena);
    assigns \nothing;
    ensures refines: \result && Holds(proposal.premises, Scalars) ==>
      RefinesOnInputs(proposal.after, proposal.before); */
bool dataflow_refines(Core core, Proposal proposal);

#endif

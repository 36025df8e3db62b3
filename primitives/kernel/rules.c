#include "primitives/kernel/rules.h"

#include "primitives/kernel/flow/dataflow.h"
#include "primitives/kernel/order/statements.h"
#include "primitives/kernel/races/commute.h"

/*@ requires Models(core.arena);
    assigns \nothing;
    ensures forward: \result ==> Refines(j, i, premises);
    ensures backward: \result ==> Refines(i, j, premises); */
static bool functions_match(Core core, Facts premises, Tiles tiling, Id i, Id j)
{
    Node one = node_fields(core.arena, i);
    Node other = node_fields(core.arena, j);
    return one.op == OP_FUNCTION && other.op == OP_FUNCTION && one.a == other.a &&
           facts_are_usable(core, premises) &&
           statements_match(core, premises, tiling, one.b, other.b, WALK_DEPTH);
}

Id rule_relabel(Core core, Proposal proposal)
{
    Tiles none = {ERR, NIL};
    return functions_match(core, proposal.premises, none, proposal.before, proposal.after) ? proposal.after
                                                                                           : ERR;
}

Id rule_split(Core core, Proposal proposal)
{
    return functions_match(core, proposal.premises, proposal.tiling, proposal.before, proposal.after)
               ? proposal.after
               : ERR;
}

Id rule_fuse(Core core, Proposal proposal)
{
    return functions_match(core, proposal.premises, proposal.tiling, proposal.after, proposal.before)
               ? proposal.after
               : ERR;
}

Id rule_dataflow(Core core, Proposal proposal)
{
    return dataflow_refines(core, proposal) ? proposal.after : ERR;
}

Id rule_concurrent(Core core, Proposal proposal)
{
    Id after = rule_relabel(core, proposal);
    Node plan = node_fields(core.arena, proposal.owners);
    Lanes lanes = {proposal.lane, plan.a, proposal.fresh, plan.b, NIL};
    return after != ERR && facts_are_usable(core, proposal.premises) &&
                   statement_is_race_free(core, proposal.premises, lanes, node_fields(core.arena, after).b,
                                          node_fields(core.arena, proposal.before).b, WALK_DEPTH)
               ? after
               : ERR;
}

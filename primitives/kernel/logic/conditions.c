#include "primitives/kernel/logic/conditions.h"

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures exact: \result ==> \forall boolean checked, Map e, State s; Holds(facts, e) ==>
      Number(Int(id, e)) && V(id, checked, e, s) == Int(id, e); */
static bool value_is_exact(Core core, Facts facts, Id id)
{
    return facts_imply(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, id, id, NIL, NIL});
}

Facts facts_in_branch(Core core, Facts facts, Id condition, int form)
{
    if (!value_is_exact(core, facts, condition))
        return facts;
    Facts inner = facts_with(core, facts, (Formula){form, TYPE_VOID, condition, NIL, NIL, NIL});
    /*@ assert \forall Map e; Holds(facts, e) && (form == FORM_TRUE <==> Int(condition, e) != 0) ==>
          Relates(form, TYPE_VOID, Int(condition, e), Int(NIL, e), Int(NIL, e), Int(NIL, e)); */
    return inner;
}

Facts facts_in_let(Core core, Facts facts, Id let)
{
    Node node = node_fields(core.arena, let);
    if (!value_is_exact(core, facts, node.b))
        return facts_without(core, facts, node.a);
    return facts_in_binding(core, facts, node.a, node.b);
}

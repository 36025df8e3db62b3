/* T.init runs only where each reduce iterator is at its minimum. In a later iteration that is a
 * contradiction. */
#include "primitives/kernel/races/inits.h"

/*@ predicate EntrySkips(Facts facts, integer list, integer stage) = \forall Map e, State s;
      Holds(facts, e) ==> Entered(list, stage, \true, e, s) == Entered(list, stage, \false, e, s);
    predicate NestSkips(Facts facts, integer i) = \forall Map e; Holds(facts, e) ==> SkipsInit(i, e);
*/

/* What is known where the iterator is at its minimum, before it is bound. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: \forall Map e, State s;
      Holds(facts, e) && Number(Index(C(id), e, s)) && Index(C(id), e, s) == Minimum(id, stage, e, s) ==>
        Holds(\result, e); */
static Facts facts_at_minimum(Core core, Facts facts, Id id, Id stage)
{
    Node iterator = node_fields(core.arena, id);
    Node range = node_read(core.arena, iterator.b);
    if (iterator.k != ITERATOR_REDUCE || range.op != OP_RANGE ||
        node_fields(core.arena, node_fields(core.arena, stage).c).op == OP_NIL)
        return facts;
    Facts inner = facts_with(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, range.a, iterator.c, NIL, NIL});
    /*@ assert \forall Map e, State s;
          Number(Index(C(id), e, s)) && Index(C(id), e, s) == Minimum(id, stage, e, s) ==>
            Relates(FORM_EQUAL, TYPE_VOID, Index(range.a, e, s), Index(iterator.c, e, s), Index(NIL, e, s),
                    Index(NIL, e, s)); */
    return inner;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures skips: \result ==> EntrySkips(facts, list, stage); */
static bool entry_skips_init(Core core, Facts facts, Id list, Id stage, int depth)
{
    Node node = node_read(core.arena, list);
    if (node.op != OP_CONS)
        return facts_contradict(core, facts);
    Node iterator = node_fields(core.arena, node.a);
    Facts inner =
        facts_in_binding(core, facts_at_minimum(core, facts, node.a, stage), iterator.a, iterator.c);
    return depth > 0 && entry_skips_init(core, inner, node.b, stage, depth - 1);
}

/*@ ghost
/@ requires OpOf(i) == OP_FOR && OlderParts(i) && InLoop(inner, facts, i) && NestSkips(inner, C(i));
   assigns \nothing;
   ensures NestSkips(facts, i); @/
void iterations_skip_init(Facts facts, Facts inner, Id i)
{
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) != OP_FOR && OlderParts(id);
    assigns \nothing;
    ensures skips: \result ==> NestSkips(facts, id); */
static bool block_skips_init(Core core, Facts facts, Id id)
{
    Node block = node_fields(core.arena, id);
    return entry_skips_init(core, facts_where(core, facts, block.b), block.a, block.c, WALK_DEPTH);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures skips: \result ==> NestSkips(facts, id); */
static bool nest_skips_init(Core core, Facts facts, Id id, int depth)
{
    Node node = node_fields(core.arena, id);
    //@ assert Ordered(id);
    if (depth <= 0 || id <= NIL)
        return false;
    if (node.op != OP_FOR)
        return block_skips_init(core, facts, id);
    Facts inner = facts_in_loop(core, facts, id);
    if (!nest_skips_init(core, inner, node.c, depth - 1))
        return false;
    //@ ghost iterations_skip_init(facts, inner, id);
    return true;
}

/*@ ghost
/@ assigns \nothing;
   ensures \forall Map e, State s, integer x; Counts(loop, x, e, s) ==> Number(x); @/
void counters_are_numbers(Id loop)
{
}
*/

bool loop_inits_first_only(Core core, Facts facts, Id id)
{
    Node loop = node_fields(core.arena, id);
    Id start = node_fields(core.arena, loop.b).a;
    if (!node_is_variable(core.arena, loop.a) || !expression_is_scalar(core.arena, start, SCAN_DEPTH) ||
        !value_lacks(core.arena, start, loop.a, SCAN_DEPTH))
        return false;
    Facts later = facts_comparing(core, facts_in_loop(core, facts, id), FORM_LESS, start, loop.a);
    //@ ghost counters_are_numbers(id);
    /*@ assert \forall Map e, State s, integer x; Counts(id, x, e, s) ==>
          Int(loop.a, Bind(e, A(id), x)) == x && Int(start, Bind(e, A(id), x)) == Start(id, e, s); */
    return nest_skips_init(core, later, loop.c, WALK_DEPTH);
}

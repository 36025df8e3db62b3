#include "primitives/kernel/logic/facts.h"

#include "primitives/kernel/logic/selectors.h"

bool facts_are_usable(Core core, Facts facts)
{
    if (facts.count < 0 || facts.count > MAX_FACTS)
        return false;
    /*@ loop invariant 0 <= i <= facts.count && \forall integer j; 0 <= j < i ==> ScalarFormula(facts.at[j]);
        loop assigns i;
        loop variant facts.count - i; */
    for (int i = 0; i < facts.count; i++)
        if (!formula_is_scalar(core.arena, facts.at[i]))
            return false;
    return true;
}

bool facts_imply(Core core, Facts facts, Formula goal)
{
    return formula_is_scalar(core.arena, goal) &&
           oracle_implies(core, facts_on_selections(core, facts, goal), goal);
}

/* The premises come first and the nearest loops last, so a fact in the middle goes. */
/*@ requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result) && \result.count < MAX_FACTS;
    ensures holds: \forall Map e; Holds(facts, e) ==> Holds(\result, e); */
static Facts facts_with_room(Facts facts)
{
    Facts fewer = facts;
    if (facts.count < MAX_FACTS)
        return facts;
    /*@ loop invariant MAX_FACTS / 2 <= i < MAX_FACTS && fewer.count == MAX_FACTS && Usable(fewer);
        loop invariant fewer.fixed == facts.fixed;
        loop invariant \forall Map e; Holds(facts, e) ==> Holds(fewer, e);
        loop assigns i, fewer;
        loop variant MAX_FACTS - i; */
    for (int i = MAX_FACTS / 2; i < MAX_FACTS - 1; i++)
        fewer.at[i] = facts.at[i + 1];
    fewer.count = MAX_FACTS - 1;
    return fewer;
}

Facts facts_with(Core core, Facts facts, Formula fact)
{
    if (!formula_is_scalar(core.arena, fact))
        return facts;
    Facts kept = facts_with_room(facts_on_selections(core, facts, fact));
    Facts more = kept;
    more.at[kept.count] = fact;
    more.count = kept.count + 1;
    //@ assert \forall Map e; Holds(kept, e) && Satisfied(fact, e) ==> Holds(more, e);
    return more;
}

bool formula_lacks(const Arena *arena, Formula formula, Id variable)
{
    return value_lacks(arena, formula.a, variable, SCAN_DEPTH) &&
           value_lacks(arena, formula.b, variable, SCAN_DEPTH) &&
           value_lacks(arena, formula.c, variable, SCAN_DEPTH) &&
           value_lacks(arena, formula.d, variable, SCAN_DEPTH);
}

/* The facts after the first that mentions the variable go too. */
Facts facts_without(Core core, Facts facts, Id variable)
{
    int i = 0;
    /*@ loop invariant 0 <= i <= facts.count;
        loop invariant \forall integer j; 0 <= j < i ==> FormulaLacks(facts.at[j], variable);
        loop assigns i;
        loop variant facts.count - i; */
    while (i < facts.count && formula_lacks(core.arena, facts.at[i], variable))
        i++;
    Facts kept = facts;
    kept.count = i;
    kept.fixed = variable < facts.fixed ? 0 : facts.fixed;
    return kept;
}

/*@ ghost
/@ requires \forall Map e, State s, integer x; Index(v, Bind(e, v, x), s) == x;
   requires range.a == A(B(loop)) && range.b == B(B(loop));
   requires ValueLacks(range.a, v) && ValueLacks(range.b, v) && NilIsOne;
   assigns \nothing;
   ensures \forall Map e, State s, integer x; \let f = Bind(e, v, x);
     Runs(loop, e, s) && Start(loop, e, s) <= x < Start(loop, e, s) + Extent(loop, e, s) ==>
       Relates(FORM_WITHIN, TYPE_VOID, Index(v, f, s), Index(range.a, f, s), Index(range.b, f, s),
               Index(NIL, f, s)); @/
void counter_is_within(Id loop, Id v, Node range)
{
}
*/

Facts facts_in_loop(Core core, Facts facts, Id loop)
{
    Id variable = node_fields(core.arena, loop).a;
    Node range = node_fields(core.arena, node_fields(core.arena, loop).b);
    Facts outer = facts_without(core, facts, variable);
    if (!node_is_variable(core.arena, variable) || !value_lacks(core.arena, range.a, variable, SCAN_DEPTH) ||
        !value_lacks(core.arena, range.b, variable, SCAN_DEPTH))
        return outer;
    Facts inner = facts_with(core, outer, (Formula){FORM_WITHIN, TYPE_VOID, variable, range.a, range.b, NIL});
    //@ ghost counter_is_within(loop, variable, range);
    return inner;
}

Facts facts_in_binding(Core core, Facts facts, Id variable, Id value)
{
    Facts outer = facts_without(core, facts, variable);
    if (!node_is_variable(core.arena, variable) || !value_lacks(core.arena, value, variable, SCAN_DEPTH))
        return outer;
    Facts inner = facts_with(core, outer, (Formula){FORM_EQUAL, TYPE_VOID, variable, value, NIL, NIL});
    /*@ assert \forall Map e, State s; Number(Index(value, e, s)) ==>
          \let bound = Bind(e, variable, Index(value, e, s));
          Relates(FORM_EQUAL, TYPE_VOID, Index(variable, bound, s), Index(value, bound, s),
                  Index(NIL, bound, s), Index(NIL, bound, s)); */
    return inner;
}

Facts facts_where(Core core, Facts facts, Id condition)
{
    if (condition == NIL)
        return facts;
    Facts inner = facts_with(core, facts, (Formula){FORM_TRUE, TYPE_VOID, condition, NIL, NIL, NIL});
    /*@ assert \forall Map e, State s; Number(Index(condition, e, s)) && Index(condition, e, s) != 0 ==>
          Relates(FORM_TRUE, TYPE_VOID, Index(condition, e, s), Index(NIL, e, s), Index(NIL, e, s),
                  Index(NIL, e, s)); */
    return inner;
}

Facts facts_comparing(Core core, Facts facts, int form, Id a, Id b)
{
    Facts inner = facts_with(core, facts, (Formula){form, TYPE_VOID, a, b, NIL, NIL});
    /*@ assert \forall Map e; Relates(form, TYPE_VOID, Int(a, e), Int(b, e), 1, 1) ==>
          Relates(form, TYPE_VOID, Int(a, e), Int(b, e), Int(NIL, e), Int(NIL, e)); */
    return inner;
}

Facts facts_unless(Core core, Facts facts, Id condition)
{
    Facts inner = facts_with(core, facts, (Formula){FORM_FALSE, TYPE_VOID, condition, NIL, NIL, NIL});
    /*@ assert \forall Map e, State s; Index(condition, e, s) == 0 ==> \let one = Index(NIL, e, s);
          Relates(FORM_FALSE, TYPE_VOID, Index(condition, e, s), one, one, one); */
    return inner;
}

bool facts_contradict(Core core, Facts facts)
{
    return facts_imply(core, facts, (Formula){FORM_FALSE, TYPE_VOID, NIL, NIL, NIL, NIL});
}

bool value_is_number(Core core, Facts facts, Id id)
{
    return facts_imply(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, id, id, NIL, NIL});
}

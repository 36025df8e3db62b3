/* A permutation is a regrouping (series.h) whose parts have one term each, or none where `own` is padded. */
#include "primitives/kernel/tensors/regroup.h"

/*@ predicate Pads(Facts facts, Series own, Steps kept) = \forall Map e, integer n;
      Holds(facts, e) && Live(own.steps, e, n) && !Live(kept, e, n) ==>
        Combine(own.op, own.type, Pure(own.first, e), Term(own, e, n)) == Pure(own.first, e);
    predicate Narrows(Steps kept, Steps all) =
      kept.clock == all.clock && kept.count == all.count && kept.guard == all.guard && all.left == all.right;
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires Reducer(s.op, s.type);
    assigns \nothing;
    ensures absorbs: \result ==> \forall Map e; Holds(facts, e) && Int(condition, e) != Int(NIL, e) ==>
      Combine(s.op, s.type, Pure(s.first, e), Pure(s.term, e)) == Pure(s.first, e); */
static bool term_is_padding(Core core, Facts facts, Series s, Id condition)
{
    return facts_imply(core, facts, (Formula){FORM_SPANS, TYPE_BOOL, condition, NIL, NIL, NIL}) &&
           value_absorbs(core, facts_unless(core, facts, condition), s.op, s.type, s.first, s.term);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires Reducer(own.op, own.type) && Narrows(kept, own.steps) && kept.right == NIL;
    assigns \nothing;
    ensures pads: \result ==> Pads(facts, own, kept); */
static bool series_pads(Core core, Facts facts, Series own, Steps kept)
{
    return kept.left == NIL || (value_lacks(core.arena, own.first, kept.clock, SCAN_DEPTH) &&
                                term_is_padding(core, facts_at_step(core, facts, own.steps), own, kept.left));
}

/*@ ghost
/@ requires Akin(own, source) && Counted(facts, source.steps.count) && kept.clock == own.steps.clock;
   requires Renumbers(facts, kept, source.steps, forth, back);
   requires SameTicks(facts, kept, source.steps, forth, own.term, source.term);
   assigns \nothing;
   ensures \forall Map e, integer n; Holds(facts, e) && Live(kept, e, n) ==> Fill(own, source, back, e, n); @/
void kept_steps_fill(Facts facts, Series own, Steps kept, Series source, Id forth, Id back)
{
    /@ assert \forall Map e, integer n; Holds(facts, e) && Live(kept, e, n) ==>
         Lone(source, back, e, n, n + 1, Tick(kept.clock, forth, e, n)); @/
    /@ assert \forall Map e, integer n; Holds(facts, e) && Live(kept, e, n) ==>
         Picked(source, back, e, n, n + 1, Tick(kept.clock, forth, e, n)); @/
    series_singles(source, back);
}

/@ requires Comparable(facts, own, source) && Maps(facts, source.steps, kept, back) && Pads(facts, own, kept);
   assigns \nothing;
   ensures \forall Map e, integer n;
     Holds(facts, e) && Live(own.steps, e, n) && !Live(kept, e, n) ==> Fill(own, source, back, e, n); @/
void padding_fills(Facts facts, Series own, Steps kept, Series source, Id back)
{
    /@ assert \forall Map e, integer n;
         Holds(facts, e) && !Live(kept, e, n) ==> Lone(source, back, e, n, n + 1, -1); @/
    series_singles(source, back);
    series_absorbs(own);
}

/@ requires Comparable(facts, own, source) && Narrows(kept, own.steps) && Pads(facts, own, kept);
   requires Renumbers(facts, kept, source.steps, forth, back);
   requires SameTicks(facts, kept, source.steps, forth, own.term, source.term);
   assigns \nothing;
   ensures Regroups(facts, own, source); @/
void terms_permute(Facts facts, Series own, Steps kept, Series source, Id forth, Id back)
{
    /@ assert Maps(facts, source.steps, own.steps, back); @/
    kept_steps_fill(facts, own, kept, source, forth, back);
    padding_fills(facts, own, kept, source, back);
    series_regroups(facts, own, source, back);
}
*/

bool series_permutes(Core core, Facts facts, Series own, Series source, Id renumbering)
{
    Node maps = node_fields(core.arena, renumbering);
    Steps kept = series_where(own, maps.c, NIL).steps;
    if (!steps_are_counted(core, facts, source.steps.count) ||
        !steps_renumber(core, facts, kept, source.steps, maps.a, maps.b) ||
        !ticks_match(core, facts, kept, source.steps, maps.a, own.term, source.term) ||
        !series_pads(core, facts, own, kept))
        return false;
    //@ ghost terms_permute(facts, own, kept, source, maps.a, maps.b);
    return true;
}

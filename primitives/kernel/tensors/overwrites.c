#include "primitives/kernel/tensors/overwrites.h"

#include "primitives/kernel/logic/loops.h"
#include "primitives/kernel/logic/mentions.h"

/*@ // The cell's variables and the sizes, which the step's and the accumulators' are not among.
    predicate Timeless(Names names, integer t) =
      names.first == B(t) && names.end == Clock(t) && names.one < 0 && names.other < 0 &&
      names.fixed <= B(t) && K(t) >= 0 &&
      (D(One(t)) < 0 || !Named(names, D(One(t)))) && (D(Other(t)) < 0 || !Named(names, D(Other(t))));
*/

/*@ ghost
/@ requires Timeless(names, t) && Pointed(K(t)) && Unrolls(t);
   requires Mentions(A(C(t)), names) && Mentions(C(Member(t, b)), names);
   assigns \nothing;
   ensures \forall Map e, Tuple index; Based(names.fixed, e) && At(t, index, e) ==>
     Version(t, b, index, 1) ==
       (Int(A(C(t)), e) != 0 ? Pure(C(Member(t, b)), e) : Version(t, b, index, 0)); @/
void one_step_chooses(Id t, Id b, Names names)
{
    /@ assert \forall Map e, Tuple index; Based(names.fixed, e) && At(t, index, e) ==>
         Agree(names, e, Moment(t, index, 0)); @/
    /@ assert \forall Map e, f, integer x, y; Agree(names, e, f) ==>
         Agree(names, e, Bind(Bind(f, D(Other(t)), y), D(One(t)), x)); @/
    /@ assert \forall Map e, Tuple index, integer x, y; Based(names.fixed, e) && At(t, index, e) ==>
         Next(t, b, index, 0, x, y) == Pure(C(Member(t, b)), e); @/
    /@ assert \forall Map e, Tuple index; Based(names.fixed, e) && At(t, index, e) ==>
         (Guard(t, index, 0) <==> Int(A(C(t)), e) != 0); @/
}
*/

/*@ assigns \nothing;
    ensures unnamed: \result && names.one < 0 && names.other < 0 ==>
      variable < 0 || !Named(names, variable); */
static bool names_lack(Names names, Id variable)
{
    return variable >= names.fixed && (variable < names.first || variable >= names.end);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures chooses: \result ==> \forall Map e; Holds(facts, e) ==>
      Pure(id, e) == (Int(A(id), e) != 0 ? Pure(B(id), e) : Pure(C(id), e)); */
static bool value_chooses(Core core, Facts facts, Id id)
{
    Node node = node_read(core.arena, id);
    return node.op == OP_IF_THEN_ELSE && value_is_number(core, facts, node.a);
}

bool member_overwrites(Core core, Facts facts, Id t, Id buffer, Id choice)
{
    const Arena *arena = core.arena;
    Definition d = definition_read(arena, t);
    Node member = buffer == d.one.a ? d.one : d.other;
    Node node = node_fields(arena, choice);
    Names names = {facts.fixed, d.first, d.clock, ERR, ERR};
    if (d.rank < 0 || node.a != d.guard || node.b != member.c || node.c != member.b ||
        facts.fixed > d.first || !names_lack(names, d.one.d) || !names_lack(names, d.other.d) ||
        !value_mentions_only(arena, d.guard, names, SCAN_DEPTH) ||
        !value_mentions_only(arena, member.c, names, SCAN_DEPTH) ||
        !definition_starts(arena, t, facts.fixed) || !definition_ends(arena, t, facts.fixed) ||
        !value_is_one(core, facts, d.count) || !value_chooses(core, facts, choice))
        return false;
    //@ assert \forall Map e; Holds(facts, e) ==> Int(d.count, e) == 1 && Count(t) == 1;
    //@ ghost point_binds(d.rank);
    //@ ghost definition_unrolls(arena, t);
    //@ ghost one_step_chooses(t, buffer, names);
    return true;
}

#include "primitives/kernel/flow/recaps.h"

/*@ predicate Twins(integer i, integer j) =
      A(i) == A(j) && C(i) == C(j) && A(B(i)) == A(B(j)) && C(B(i)) == C(B(j));
    predicate Abreast(integer i, integer j, integer n) = \forall Map e, State s;
      Upto(i, n, e, s) == Upto(j, n, e, s);

    predicate Precedes(Facts facts, integer recap, integer loop, integer key) = \forall Map e, State s;
      Holds(facts, e) && Counts(loop, Int(key, e), e, s) ==>
        Number(Int(key, e)) && X(recap, e, s) == Upto(loop, Int(key, e) - Start(loop, e, s), e, s);
*/

/*@ ghost
/@ requires Twins(i, j);
   assigns \nothing;
   ensures \forall integer n; 0 <= n <= UINT64_MAX ==> Abreast(i, j, n); @/
void twins_keep_abreast(Id i, Id j)
{
    /@ loop invariant Abreast(i, j, done) && \forall integer n; 0 <= n < done ==> Abreast(i, j, n);
       loop assigns done;
       loop variant UINT64_MAX - done; @/
    for (uint64_t done = 0; done != UINT64_MAX; done++);
}

/@ requires Twins(recap, loop) && Means(recap) && OpOf(recap) == OP_FOR;
   requires \forall Map e, State s; Holds(facts, e) ==> Number(Int(key, e)) && Number(Extent(recap, e, s)) &&
     Int(key, e) == Start(loop, e, s) + Extent(recap, e, s);
   assigns \nothing;
   ensures Precedes(facts, recap, loop, key); @/
void twin_precedes(Facts facts, Id recap, Id loop, Id key)
{
    twins_keep_abreast(recap, loop);
    /@ assert \forall Map e, State s; Holds(facts, e) && Counts(loop, Int(key, e), e, s) ==>
         Runs(recap, e, s) && Abreast(recap, loop, Extent(recap, e, s)); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures precedes: \result ==> recap != NIL && Precedes(facts, recap, loop, key); */
static bool recap_precedes(Core core, Facts facts, Id recap, Id loop, Id key)
{
    Node part = node_read(core.arena, recap);
    Node whole = node_fields(core.arena, loop);
    Node some = node_fields(core.arena, part.b);
    Node all = node_fields(core.arena, whole.b);
    if (part.op != OP_FOR || part.a != whole.a || part.c != whole.c || some.a != all.a || some.c != all.c ||
        !facts_imply(core, facts, (Formula){FORM_AFFINE, TYPE_VOID, key, all.a, NIL, some.b}))
        return false;
    //@ ghost twin_precedes(facts, recap, loop, key);
    return true;
}

/*@ ghost
/@ requires Precedes(p.focus, r.loop, loop, key) && Teaches(p.focus, p.known, r.loop, r.known);
   requires InBinding(inner.focus, p.focus, A(loop), key) && inner.all == inner.focus;
   requires Implies(r.known, inner.known) && KnownLacks(inner.known, A(loop));
   requires CellLacks(p.definition, A(loop)) && inner.definition == p.definition;
   assigns \nothing;
   ensures Resumes(p, loop, key, inner); @/
void recap_resumes(Place p, Recap r, Id loop, Id key, Place inner)
{
    /@ assert \forall Map e, State s, u, Tuple index;
         Here(p, index, e, s) && Counts(loop, Int(key, e), e, s) &&
         Sane(u) && u == Upto(loop, Int(key, e) - Start(loop, e, s), e, s) ==>
           u == X(r.loop, e, s) && Knows(r.known, e, u) && Number(Index(key, e, Faulted)); @/
}
*/

Place place_after_recap(Core core, Place place, Id loop, Id key, Recap recap)
{
    Id variable = node_fields(core.arena, loop).a;
    Facts focus = facts_in_binding(core, place.focus, variable, key);
    if (!recap_precedes(core, place.focus, recap.loop, loop, key) ||
        !cell_lacks(core.arena, place.definition, variable))
        return (Place){focus, focus, place.known, ERR};
    Place inner = {focus, focus, known_without(core.arena, recap.known, variable), place.definition};
    //@ ghost recap_resumes(place, recap, loop, key, inner);
    return inner;
}

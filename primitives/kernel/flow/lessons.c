#include "primitives/kernel/flow/lessons.h"

#include "primitives/kernel/flow/boxes.h"
#include "primitives/kernel/tensors/folds.h"

/*@ // At the mark, the cell holds what the claim says.
    predicate Concludes(Place p, integer claim, integer mark) = \forall Map e, State u, Tuple index;
      Holds(p.focus, e) && At(p.definition, index, e) && Has(p.definition, mark, index, e, u) ==>
        Shows(A(claim), index, u, Taken(claim, e));
*/

/*@ ghost
/@ requires Placed(p, facts, known, i, claim, n) && 0 <= n < K(A(claim));
   requires next.definition == p.definition && v == B(p.definition) + n && range == Item(B(claim), n);
   requires Survives(next.all, p.all, v) && Ranges(next.focus, p.focus, v, range) && StatementLacks(i, v);
   requires Implies(p.known, next.known) && KnownLacks(next.known, v);
   requires PointLacks(A(range), B(p.definition), n) && PointLacks(B(range), B(p.definition), n);
   assigns \nothing;
   ensures Placed(next, facts, known, i, claim, n + 1); @/
void axis_is_placed(Place p, Place next, Facts facts, Known known, Id i, Id claim, int n, Id v, Id range)
{
    /@ assert Extends(n); @/
    /@ assert \forall Map e, Tuple index; InBox(claim, index, e) ==>
         Within(range, \nth(index, n), Point(e, B(p.definition), index, n)); @/
}
*/

Place place_in_box(Core core, Facts facts, Known known, Id statement, Id claim, Id own)
{
    const Arena *arena = core.arena;
    Definition d = definition_read(arena, own);
    Node node = node_fields(arena, claim);
    Place place = {facts, facts, known, own};
    if (d.rank < 0 || d.rank != node_fields(arena, node.a).k)
        return (Place){facts, facts, known, ERR};
    /*@ loop invariant 0 <= axis <= d.rank && Ready(place) && place.definition == own;
        loop invariant Placed(place, facts, known, statement, claim, axis);
        loop assigns axis, place;
        loop variant d.rank - axis; */
    for (int axis = 0; axis < d.rank; axis++) {
        Id variable = d.first + axis;
        Id range = list_at(arena, node.b, axis);
        if (!value_lacks_cell(arena, node_fields(arena, range).a, own) ||
            !value_lacks_cell(arena, node_fields(arena, range).b, own) ||
            !statement_lacks(arena, statement, variable, SCAN_DEPTH))
            return (Place){facts, facts, known, ERR};
        Place next = {facts_without(core, place.all, variable),
                      facts_in_range(core, place.focus, variable, range),
                      known_without(arena, place.known, variable), own};
        //@ ghost axis_is_placed(place, next, facts, known, statement, claim, axis, variable, range);
        place = next;
    }
    //@ ghost point_binds(d.rank);
    return place;
}

/*@ ghost
/@ requires Restates(facts, own, other);
   assigns \nothing;
   ensures \forall Map e, State u, Tuple index; Holds(facts, e) && At(own, index, e) &&
     Shows(own, index, u, Count(own)) ==> Shows(other, index, u, Count(other)); @/
void restatement_shows(Facts facts, Id own, Id other)
{
    /@ assert \forall Map e, Tuple index; Holds(facts, e) && At(own, index, e) ==>
         \let b = A(One(other)); \let c = A(Other(other)); Describes(other, b) && Describes(other, c) &&
         Describes(own, b) && Version(own, b, index, Count(own)) == Version(other, b, index, Count(other)) &&
         Describes(own, c) && Version(own, c, index, Count(own)) == Version(other, c, index, Count(other)); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(focus);
    assigns \nothing;
    ensures same: \result ==> \forall Map e, State u, Tuple index;
      Holds(focus, e) && At(own, index, e) && Shows(own, index, u, Int(steps, e)) ==>
        Shows(A(claim), index, u, Taken(claim, e)); */
static bool claim_is_restated(Core core, Facts focus, Id claim, Id own, Id steps, Id plan)
{
    Node node = node_fields(core.arena, claim);
    if (node.a == own)
        return claim_has_taken(core, focus, claim, steps);
    Id count = definition_read(core.arena, own).count;
    if (node.k != CLAIM_FINAL || !definition_ends(core.arena, own, focus.fixed) ||
        !(count == steps ||
          facts_imply(core, focus, (Formula){FORM_EQUAL, TYPE_VOID, count, steps, NIL, NIL})) ||
        !definition_restates(core, focus, own, node.a, plan))
        return false;
    //@ ghost restatement_shows(focus, own, node.a);
    return true;
}

/*@ requires Models(core.arena);
    requires Ready(place);
    assigns \nothing;
    ensures concludes: \result ==> Concludes(place, claim, id); */
static bool mark_concludes(Core core, Place place, Id claim, Id id, Id plan)
{
    Node mark = node_fields(core.arena, id);
    return facts_imply(core, place.focus, (Formula){FORM_LESS, TYPE_VOID, mark.b, mark.a, NIL, NIL}) &&
           claim_is_restated(core, place.focus, claim, place.definition, mark.a, plan);
}

/*@ ghost
/@ requires Placed(p, facts, known, i, claim, K(p.definition)) && Concludes(p, claim, mark);
   requires K(claim) != CLAIM_UNTOUCHED && K(p.definition) == K(A(claim)) && Pointed(K(p.definition));
   requires PointLacks(C(claim), B(p.definition), K(p.definition)) && A(NIL) == B(NIL);
   assigns \nothing;
   ensures Takes(p, i, NIL, mark) ==> Establishes(facts, known, i, claim); @/
void cell_stands_for_box(Place p, Facts facts, Known known, Id i, Id claim, Id mark)
{
    /@ assert \forall Map e, Tuple index; InBox(claim, index, e) ==>
         At(p.definition, index, Point(e, B(p.definition), index, K(p.definition))); @/
    /@ assert \forall Map e, State s, Tuple index; \let f = Point(e, B(p.definition), index, K(p.definition));
         Holds(facts, e) && Sane(s) && Knows(known, e, s) && InBox(claim, index, e) ==>
           Here(p, index, f, s) && Has(p.definition, NIL, index, f, s) && X(i, f, s) == X(i, e, s) &&
           Taken(claim, f) == Taken(claim, e); @/
    /@ assert Takes(p, i, NIL, mark) ==> \forall Map e, State s, Tuple index;
         \let f = Point(e, B(p.definition), index, K(p.definition));
         Holds(facts, e) && Sane(s) && Knows(known, e, s) && InBox(claim, index, e) &&
           X(i, e, s) != Faulted ==>
           Has(p.definition, mark, index, f, X(i, f, s)) &&
             Shows(A(claim), index, X(i, e, s), Taken(claim, e)); @/
}
*/

Goal goal_of_lesson(Core core, Facts facts, Known known, Id statement, Id lesson)
{
    Node node = node_fields(core.arena, lesson);
    Node claim = node_fields(core.arena, node.a);
    Id mark = node_fields(core.arena, node.b).b;
    Place place = place_in_box(core, facts, known, statement, node.a, node.c);
    if (place.definition == ERR || claim.k == CLAIM_UNTOUCHED ||
        !value_lacks_cell(core.arena, claim.c, node.c) || !mark_concludes(core, place, node.a, mark, node.d))
        return (Goal){place, ERR, NIL, NIL, NIL};
    //@ assert Ordered(NIL);
    //@ ghost cell_stands_for_box(place, facts, known, statement, node.a, mark);
    return (Goal){place, statement, NIL, mark, node.b};
}

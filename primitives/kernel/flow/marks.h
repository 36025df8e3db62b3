/* How far one cell has come through the steps of its definition.
 *
 *   mark  a number of steps, b floor
 *
 * If the number is above the floor, the cell holds what the definition gives it after so many steps. If not,
 * nothing is said of it; nor does the mark NIL say anything. The floor is -1 once a cell has its first value.
 * Where T.init is yet to give it, the floor is the first step that the guard allows. */
#ifndef PRIMITIVES_KERNEL_MARKS_H
#define PRIMITIVES_KERNEL_MARKS_H
#include "primitives/kernel/flow/known.h"

/* A place on the way down to the stores of one cell. */
typedef struct {
    Facts all;   /* holds in every iteration of the loops around */
    Facts focus; /* holds in those that matter to the cell, and gives its variables their ranges */
    Known known;
    Id definition;
} Place;

/*@ predicate Reached(integer t, Tuple index, State s, integer n, integer floor) = n > floor ==>
      Shows(t, index, s, n);
    predicate Has(integer t, integer mark, Tuple index, Map e, State s) =
      Reached(t, index, s, Int(A(mark), e), Int(B(mark), e));

    predicate Ready(Place p) = Usable(p.all) && Usable(p.focus);
    predicate Here(Place p, Tuple index, Map e, State s) =
      Holds(p.all, e) && Holds(p.focus, e) && At(p.definition, index, e) && Sane(s) && Knows(p.known, e, s);

    // Unless it faults, the statement takes the cell from one mark to the other.
    predicate Takes(Place p, integer i, integer from, integer to) = \forall Map e, State s, Tuple index;
      Here(p, index, e, s) && Has(p.definition, from, index, e, s) && X(i, e, s) != Faulted ==>
        Has(p.definition, to, index, e, X(i, e, s));

    predicate Entails(Facts focus, integer t, integer from, integer to) = \forall Map e, State s, Tuple index;
      Holds(focus, e) && At(t, index, e) && Has(t, from, index, e, s) ==> Has(t, to, index, e, s);
*/

/* True if `to` says nothing, or if `from` is above its floor and the guard stops each step between them. */
/*@ requires Models(core.arena);
    requires Usable(focus);
    assigns \nothing;
    ensures entails: \result ==> Entails(focus, t, from, to); */
bool mark_entails(Core core, Facts focus, Id t, Id from, Id to);

/* True if a claim with the place's definition covers the cell, and has taken the mark's number of steps.
 * Also at 0 steps, if the buffer is untouched and the definition starts from what it held. */
/*@ requires Models(core.arena);
    requires Ready(place);
    assigns \nothing;
    ensures known: \result ==> \forall Map e, State s, Tuple index;
      Here(place, index, e, s) ==> Has(place.definition, mark, index, e, s); */
bool mark_is_known(Core core, Place place, Id mark);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures taken: \result ==> \forall Map e; Holds(facts, e) ==> Taken(claim, e) == Int(steps, e); */
bool claim_has_taken(Core core, Facts facts, Id claim, Id steps);

#endif

#include "primitives/kernel/flow/known.h"

#include "primitives/kernel/flow/boxes.h"
#include "primitives/kernel/state/frames.h"

/*@ predicate ClaimOutlasts(integer claim, integer i) = \forall Map e, inner, State s;
      Sane(s) && X(i, inner, s) != Faulted && Claimed(claim, e, s) ==> Claimed(claim, e, X(i, inner, s));
    predicate ClaimLacks(integer claim, integer v) =
      \forall Map e, State s, integer x; Claimed(claim, e, s) ==> Claimed(claim, Bind(e, v, x), s);
    predicate Among(Known fewer, Known known) =
      \forall integer j; 0 <= j < MAX_KNOWN ==> fewer.at[j] == NIL || fewer.at[j] == known.at[j];
*/

/*@ ghost
/@ requires claim == NIL || Leaves(i, A(claim));
   assigns \nothing;
   ensures ClaimOutlasts(claim, i); @/
void left_claim_outlasts(Id claim, Id i)
{
    /@ assert \forall Map e, State s, Tuple index, integer n;
         claim != NIL && Sane(s) && X(i, e, s) != Faulted && Shows(A(claim), index, s, n) ==>
           Spares(A(claim), index, s, X(i, e, s)) && Shows(A(claim), index, X(i, e, s), n); @/
    /@ assert \forall Map e, State s, Tuple index;
         claim != NIL && Sane(s) && X(i, e, s) != Faulted && Spares(A(claim), index, Initial, s) ==>
           Spares(A(claim), index, s, X(i, e, s)) && Spares(A(claim), index, Initial, X(i, e, s)); @/
}

/@ requires Among(fewer, known);
   assigns \nothing;
   ensures Implies(known, fewer); @/
void fewer_are_implied(Known fewer, Known known)
{
}
*/

/* The claim, or NIL. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures kept: \result == NIL || \result == claim;
    ensures outlasts: ClaimOutlasts(\result, statement); */
static Id claim_past(const Arena *arena, Id claim, Id statement)
{
    Id kept = claim != NIL && statement_leaves(arena, statement, node_fields(arena, claim).a) ? claim : NIL;
    //@ ghost left_claim_outlasts(kept, statement);
    return kept;
}

Known known_past(const Arena *arena, Known known, Id statement)
{
    Known kept = known;
    /*@ loop invariant 0 <= slot <= MAX_KNOWN && Among(kept, known);
        loop invariant \forall integer j; 0 <= j < slot ==> ClaimOutlasts(kept.at[j], statement);
        loop assigns slot, kept;
        loop variant MAX_KNOWN - slot; */
    for (int slot = 0; slot < MAX_KNOWN; slot++)
        kept.at[slot] = claim_past(arena, known.at[slot], statement);
    //@ ghost fewer_are_implied(kept, known);
    return kept;
}

/* The claim, or NIL. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures kept: \result == NIL || \result == id;
    ensures lacks: ClaimLacks(\result, variable); */
static Id claim_without(const Arena *arena, Id id, Id variable)
{
    Node claim = node_fields(arena, id);
    if (id == NIL || claim.k == CLAIM_UNTOUCHED)
        return id;
    if (claim.k != CLAIM_FINAL && !value_lacks(arena, claim.c, variable, SCAN_DEPTH))
        return NIL;
    //@ assert \forall Map e, integer x; Taken(id, Bind(e, variable, x)) == Taken(id, e);
    return box_lacks(arena, id, variable) ? id : NIL;
}

Known known_without(const Arena *arena, Known known, Id variable)
{
    Known kept = known;
    /*@ loop invariant 0 <= slot <= MAX_KNOWN && Among(kept, known);
        loop invariant \forall integer j; 0 <= j < slot ==> ClaimLacks(kept.at[j], variable);
        loop assigns slot, kept;
        loop variant MAX_KNOWN - slot; */
    for (int slot = 0; slot < MAX_KNOWN; slot++)
        kept.at[slot] = claim_without(arena, known.at[slot], variable);
    //@ ghost fewer_are_implied(kept, known);
    return kept;
}

Known known_with(Known known, Id claim)
{
    Known more = known;
    int slot = 0;
    /*@ loop invariant 0 <= slot <= MAX_KNOWN;
        loop assigns slot;
        loop variant MAX_KNOWN - slot; */
    while (slot < MAX_KNOWN && known.at[slot] != NIL)
        slot++;
    if (slot < MAX_KNOWN)
        more.at[slot] = claim;
    return more;
}

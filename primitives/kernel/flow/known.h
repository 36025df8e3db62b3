/* What buffers are known to hold at a place in a program.
 *
 *   claim  k ClaimKind, a definition, b [range] with one for each axis, c number of steps taken
 *
 * A claim is about each buffer that its definition describes. Its ranges may mention the variables of the
 * loops and blocks around the place. */
#ifndef PRIMITIVES_KERNEL_KNOWN_H
#define PRIMITIVES_KERNEL_KNOWN_H
#include "primitives/kernel/tensors/definitions.h"
#include "spec/meaning/races.h"

typedef enum {
    CLAIM_UNTOUCHED = 1, /* the buffers hold what they held at the start, whatever the box is */
    CLAIM_FINAL,         /* the cells of the box hold the tensor */
    CLAIM_PARTIAL        /* they hold what it is after c steps */
} ClaimKind;

/* NIL in an empty slot. */
enum { MAX_KNOWN = 64 };
typedef struct {
    Id at[MAX_KNOWN];
} Known;

/*@ predicate Sane(State s) = s != Faulted && NoWindows(s);

    predicate Within(integer range, integer x, Map e) =
      Relates(FORM_WITHIN, TYPE_VOID, x, Int(A(range), e), Int(B(range), e), 1);
    predicate InBox(integer claim, Tuple index, Map e) =
      \length(index) == K(A(claim)) &&
      \forall integer j; 0 <= j < K(A(claim)) ==> Within(Item(B(claim), j), \nth(index, j), e);

    // The cell holds what the definition gives it after n steps.
    predicate Shows(integer t, Tuple index, State s, integer n) =
      Load(s, A(One(t)), index) == Version(t, A(One(t)), index, n) &&
      Load(s, A(Other(t)), index) == Version(t, A(Other(t)), index, n);
    // The cell is the same in both states.
    predicate Spares(integer t, Tuple index, State s, State u) =
      Load(u, A(One(t)), index) == Load(s, A(One(t)), index) &&
      Load(u, A(Other(t)), index) == Load(s, A(Other(t)), index);

    logic integer Taken(integer claim, Map e) = K(claim) == CLAIM_FINAL ? Count(A(claim)) : Int(C(claim), e);
    predicate Claimed(integer claim, Map e, State s) =
      claim == NIL ||
      \forall Tuple index; K(claim) == CLAIM_UNTOUCHED ? Spares(A(claim), index, Initial, s) :
                           (InBox(claim, index, e) ==> Shows(A(claim), index, s, Taken(claim, e)));
    predicate Knows(Known known, Map e, State s) =
      \forall integer j; 0 <= j < MAX_KNOWN ==> Claimed(known.at[j], e, s);

    predicate Implies(Known known, Known fewer) = \forall Map e, State s; Knows(known, e, s) ==>
      Knows(fewer, e, s);
    // Running the statement, in whatever environment, keeps the claims true.
    predicate Outlasts(Known known, integer i) = \forall Map e, inner, State s;
      Sane(s) && X(i, inner, s) != Faulted && Knows(known, e, s) ==> Knows(known, e, X(i, inner, s));
    predicate KnownLacks(Known known, integer v) =
      \forall Map e, State s, integer x; Knows(known, e, s) ==> Knows(known, Bind(e, v, x), s);
*/

/* Drops the claims about buffers that the statement may change. It may also be a block's list of buffers to
 * allocate. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures fewer: Implies(known, \result);
    ensures outlasts: Outlasts(\result, statement); */
Known known_past(const Arena *arena, Known known, Id statement);

/* Drops the claims that mention the variable. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures fewer: Implies(known, \result);
    ensures lacks: KnownLacks(\result, variable); */
Known known_without(const Arena *arena, Known known, Id variable);

/* Puts the claim in the first empty slot, if there is one. */
/*@ assigns \nothing;
    ensures more: \forall Map e, State s; Knows(known, e, s) && Claimed(claim, e, s) ==>
      Knows(\result, e, s); */
Known known_with(Known known, Id claim);

#endif

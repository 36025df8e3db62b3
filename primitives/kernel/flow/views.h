/* What a store's value may rely on, beyond the facts: the claims, the cell's values so far, and the lets. */
#ifndef PRIMITIVES_KERNEL_VIEWS_H
#define PRIMITIVES_KERNEL_VIEWS_H
#include "primitives/kernel/flow/known.h"

enum { MAX_LETS = 8 };
typedef struct {
    int count;
    Id at[MAX_LETS]; /* each an OP_BIND or an OP_LET */
} Lets;

typedef struct {
    Known known;
    Id own; /* a definition, or NIL */
    Lets lets;
} View;

/*@ // The variables for the values so far hold those of the cell.
    predicate Carries(integer own, Tuple index, Map e, State s) =
      own == NIL || (At(own, index, e) && Get(e, D(One(own))) == Load(s, A(One(own)), index) &&
                     Get(e, D(Other(own))) == Load(s, A(Other(own)), index));
    predicate Assigned(integer let, Map e, State s) = Get(e, A(let)) == Data(B(let), e, s);
    predicate AllAssigned(Lets lets, Map e, State s) =
      \forall integer j; 0 <= j < lets.count ==> Assigned(lets.at[j], e, s);
    predicate Viewed(View view, Tuple index, Map e, State s) =
      Sane(s) && Knows(view.known, e, s) && Carries(view.own, index, e, s) && AllAssigned(view.lets, e, s);
    predicate ViewInLet(View inner, View outer, integer let) = \forall Map e, State s, Tuple index;
      Viewed(outer, index, e, s) ==> Viewed(inner, index, Bind(e, A(let), Data(B(let), e, s)), s);
*/

/*@ assigns \nothing;
    ensures viewed: \forall Map e, State s, Tuple index;
      Sane(s) && Knows(known, e, s) && Carries(own, index, e, s) ==> Viewed(\result, index, e, s); */
View view_without_lets(Known known, Id own);

/* `own` is ERR if there is no room, or if the view mentions the variable. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures viewed: \result.own != ERR ==> ViewInLet(\result, view, let); */
View view_in_let(const Arena *arena, View view, Id let);

/* The value that a let gave the variable, or ERR. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures value: \result != ERR ==> \forall Map e, State s, Tuple index;
      Viewed(view, index, e, s) ==> Get(e, variable) == Data(\result, e, s); */
Id view_value(const Arena *arena, View view, Id variable);

#endif

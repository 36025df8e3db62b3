/* A definition's equations, in any environment that gives its variables their values. */
#ifndef PRIMITIVES_KERNEL_DEFINITIONS_H
#define PRIMITIVES_KERNEL_DEFINITIONS_H
#include "primitives/kernel/logic/facts.h"
#include "primitives/kernel/logic/lists.h"

/* The fields of a definition, for C. */
typedef struct {
    Node one, other; /* the members */
    Id first, clock; /* variables */
    Id guard, count;
    int rank;
} Definition;

/*@ // The definition's variables name this cell.
    predicate At(integer t, Tuple index, Map e) =
      \length(index) == K(t) && \forall integer v; B(t) <= v < Clock(t) ==>
        Get(e, v) == \nth(index, v - B(t));

    predicate Starts(integer t, integer fixed) = \forall Map e, Tuple index, integer b;
      Based(fixed, e) && At(t, index, e) ==> Version(t, b, index, 0) == Pure(B(Member(t, b)), e);
    predicate Ends(integer t, integer fixed) = \forall Map e; Based(fixed, e) ==> Count(t) == Int(B(C(t)), e);
    predicate Guards(integer t, integer fixed) = \forall Map e, Tuple index;
      Based(fixed, e) && At(t, index, e) ==> (Guard(t, index, Get(e, Clock(t))) <==> Int(A(C(t)), e) != 0);
    predicate Advances(integer t, integer fixed) = \forall Map e, Tuple index, integer b;
      Based(fixed, e) && At(t, index, e) ==>
        Next(t, b, index, Get(e, Clock(t)), Get(e, D(One(t))), Get(e, D(Other(t)))) ==
          Pure(C(Member(t, b)), e);
*/

/* The rank is -1 unless the node is fit to be a definition. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures members: Is(\result.one, One(t)) && Is(\result.other, Other(t));
    ensures schedule: \result.guard == A(C(t)) && \result.count == B(C(t));
    ensures variables: \result.rank >= 0 ==> t != NIL && \result.rank == K(t) && K(t) <= MAX_AXES &&
      0 <= B(t) && \result.first == B(t) && \result.clock == Clock(t) && Clock(t) < INT32_MAX; */
Definition definition_read(const Arena *arena, Id t);

/*@ requires Models(arena);
    assigns \nothing;
    ensures finishes: Finishes(t);
    ensures describes: \result <==> Describes(t, buffer); */
bool definition_describes(const Arena *arena, Id t, Id buffer);

/*@ predicate Extends(integer n) = \forall Map e, Tuple index, integer first;
      [| Point(e, first, index, n + 1) |] == [| Bind(Point(e, first, index, n), first + n, \nth(index, n)) |];
    predicate Pointed(integer n) = \forall Map e, Tuple index, integer first, v;
      Get(Point(e, first, index, n), v) == (first <= v < first + n ? \nth(index, v - first) : Get(e, v));
*/

/* Proofs are faster without the equations that they do not need, so each is asked for by a ghost call. */
/*@ ghost
/@ requires Models(arena);
   assigns \nothing;
   ensures Unrolls(t); @/
void definition_unrolls(const Arena *arena, Id t);

/@ requires 0 <= rank;
   assigns \nothing;
   ensures Pointed(rank); @/
void point_binds(int rank);
*/

/* Each holds if the expressions mention no variable but the definition's own and those older than `fixed`. */

/*@ requires Models(arena);
    assigns \nothing;
    ensures starts: \result ==> Starts(t, fixed); */
bool definition_starts(const Arena *arena, Id t, Id fixed);

/*@ requires Models(arena);
    assigns \nothing;
    ensures ends: \result ==> Ends(t, fixed); */
bool definition_ends(const Arena *arena, Id t, Id fixed);

/*@ requires Models(arena);
    assigns \nothing;
    ensures guards: \result ==> Guards(t, fixed); */
bool definition_guards(const Arena *arena, Id t, Id fixed);

/*@ requires Models(arena);
    assigns \nothing;
    ensures advances: \result ==> Advances(t, fixed); */
bool definition_advances(const Arena *arena, Id t, Id fixed);

/* Whether binding the variable leaves the definition's cell as it is. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures lacks: \result ==>
      \forall Map e, Tuple index, integer x; At(t, index, Bind(e, variable, x)) <==> At(t, index, e); */
bool cell_lacks(const Arena *arena, Id t, Id variable);

#endif

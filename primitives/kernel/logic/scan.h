/* What can be told of a node by looking at it. */
#ifndef PRIMITIVES_KERNEL_SCAN_H
#define PRIMITIVES_KERNEL_SCAN_H
#include "primitives/kernel/logic/formula.h"

/*@ lemma get_bind: \forall Map e, integer u, v, x; Get(Bind(e, u, x), v) == (u == v ? x : Get(e, v));
    lemma bind_swap: \forall Map e, integer u, v, x, y;
      u != v ==> [| Bind(Bind(e, u, x), v, y) |] == [| Bind(Bind(e, v, y), u, x) |];
*/

/*@ // No meaning of node i depends on the variable v.
    predicate ValueLacks(integer i, integer v) = \forall boolean checked, Map e, State s, integer x;
      V(i, checked, Bind(e, v, x), s) == V(i, checked, e, s);
    predicate IndicesLack(integer i, integer v) = \forall Map e, State s, integer x;
      Indices(i, Bind(e, v, x), s) == Indices(i, e, s);
    predicate StatementLacks(integer i, integer v) = \forall Map e, State s, integer x;
      X(i, Bind(e, v, x), s) == X(i, e, s);
    predicate LoopLacks(integer loop, integer v) =
      ValueLacks(A(B(loop)), v) && ValueLacks(B(B(loop)), v) && ValueLacks(C(B(loop)), v) &&
      \forall Map e, State s, integer x, n;
        n <= UINT64_MAX ==> Upto(loop, n, Bind(e, v, x), s) == Upto(loop, n, e, s);
*/

/* The kernel's recursions count down from these, and refuse at 0. A step of a scan is a small frame. */
enum { SCAN_DEPTH = 16000, WALK_DEPTH = 800 };

/* A number that is no node reads as NIL, so a plan may hold any. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures fields: Is(\result, id);
    ensures meaning: Means(id); */
Node node_read(const Arena *arena, Id id);

/* The same without the meaning, which provers would unfold in vain. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures fields: Is(\result, id); */
Node node_fields(const Arena *arena, Id id);

/*@ requires Models(arena);
    assigns \nothing;
    ensures variable: \result ==> \forall Map e, State s, integer x; Index(id, Bind(e, id, x), s) == x; */
bool node_is_variable(const Arena *arena, Id id);

/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures scalar: \result ==> Scalar(id); */
bool expression_is_scalar(const Arena *arena, Id id, int depth);

/*@ predicate NilIsOne = \forall boolean checked, Map e, State s; V(NIL, checked, e, s) == 1;
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures nil: NilIsOne;
    ensures scalar: \result ==>
      Scalar(formula.a) && Scalar(formula.b) && Scalar(formula.c) && Scalar(formula.d); */
bool formula_is_scalar(const Arena *arena, Formula formula);

/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures lacks: \result ==> ValueLacks(id, variable); */
bool value_lacks(const Arena *arena, Id id, Id variable, int depth);

/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures lacks: \result ==> IndicesLack(id, variable); */
bool indices_lack(const Arena *arena, Id id, Id variable, int depth);

/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures lacks: \result ==> StatementLacks(id, variable); */
bool statement_lacks(const Arena *arena, Id id, Id variable, int depth);

/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures lacks: \result ==> LoopLacks(id, variable); */
bool loop_lacks(const Arena *arena, Id id, Id variable, int depth);

#endif

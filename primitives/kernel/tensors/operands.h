/* What the laws of an operator ask of its operands. */
#ifndef PRIMITIVES_KERNEL_OPERANDS_H
#define PRIMITIVES_KERNEL_OPERANDS_H
#include "primitives/kernel/tensors/unwinding.h"

/* A step of these recursions has facts in its frame. */
enum { OPERAND_DEPTH = 64 };

/*@ predicate AlwaysOfType(integer i, integer type) = \forall Map e; OfType(type, Pure(i, e));
    predicate WellTyped(Facts facts, integer i, integer type) =
      \forall Map e; Holds(facts, e) ==> AlwaysOfType(i, type);
    predicate Absorbs(Facts facts, integer op, integer type, integer i, integer j) =
      \forall Map e; Holds(facts, e) ==> Combine(op, type, Pure(i, e), Pure(j, e)) == Pure(i, e);

    predicate Applies(integer i, integer op, integer type) = \forall Map e;
      Pure(i, e) == Operate(op, type, TypeOf(A(i)), 0, \false, Pure(A(i), e), Pure(B(i), e), 1);
    // The expression combines its two operands.
    predicate Joins(integer i, integer op, integer type) = \forall Map e;
      OfType(type, Pure(A(i), e)) && OfType(type, Pure(B(i), e)) ==>
        Pure(i, e) == Combine(op, type, Pure(A(i), e), Pure(B(i), e)) && OfType(type, Pure(i, e));
*/

/*@ assigns \nothing;
    ensures arithmetical: \result <==> Arithmetical(type); */
bool type_is_arithmetical(int type);

/*@ requires Models(arena);
    assigns \nothing;
    ensures variable: \result ==> \forall Map e, State s; Data(id, e, s) == Get(e, id); */
bool value_is_variable(const Arena *arena, Id id);

/*@ requires Models(arena);
    assigns \nothing;
    ensures applies: \result ==> Applies(id, op, type); */
bool value_applies(const Arena *arena, Id id, int op, int type);

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures typed: \result ==> WellTyped(facts, id, type); */
bool value_is_of_type(Core core, Facts facts, Id id, int type, int depth);

/*@ requires Models(arena);
    assigns \nothing;
    ensures reducer: \result ==> Reducer(op, type) && Symmetric(op, type) && Exchanges(op, type);
    ensures joins: \result ==> Joins(id, op, type); */
bool value_joins(const Arena *arena, Id id, int op, int type);

/* Whether joining j to i gives i. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    requires Reducer(op, type);
    assigns \nothing;
    ensures absorbs: \result ==> Absorbs(facts, op, type, i, j); */
bool value_absorbs(Core core, Facts facts, int op, int type, Id i, Id j);

#endif

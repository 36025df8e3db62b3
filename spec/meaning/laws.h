/* The laws of the operators that a reduction may use. They are assumed, since values.h leaves floats open and
 * the provers cannot follow sums, products and bits that wrap. tests/unit/laws.c checks them on the
 * interpreter, and tests/proofs/examples.h derives those of the other integer operators.
 *
 * They have a model. Let every integer but Undefined and Fault be the code of one float, and let Combine be
 * the operator, once each operand that is not OfType is replaced by Fault, or 0 if that is no Reducer.
 * Let Outranks be > for OP_GT and otherwise <, with Undefined and Fault placed anywhere in the order. */
#ifndef SPEC_MEANING_LAWS_H
#define SPEC_MEANING_LAWS_H
#include "spec/meaning/tensors.h"

#define BITS_OF_ONE 0x3FF0000000000000
#define BITS_OF_INFINITY 0x7FF0000000000000

/*@ axiomatic Reducers {
      logic integer Combine(integer op, integer t, integer x, integer y);
      logic boolean Outranks(integer op, integer t, integer x, integer y);
    }

    predicate OfType(integer t, integer x) = !Integral(t) || Fits(t, x) || x == Undefined || x == Fault;
    predicate Arithmetical(integer t) = TYPE_BOOL <= t <= TYPE_FLOAT4_E2M1FN;
    logic integer ZeroOf(integer t) = Integral(t) ? 0 : Literal(t, 0);
    logic integer OneOf(integer t) = Integral(t) ? 1 : Literal(t, BITS_OF_ONE);

    predicate Reducer(integer op, integer t) =
      op == OP_ADD || op == OP_MUL || op == OP_MIN || op == OP_MAX ? Arithmetical(t) :
      OP_BIT_AND <= op <= OP_BIT_XOR ? Integral(t) : (op == OP_AND || op == OP_OR) && t == TYPE_BOOL;

    predicate Combines(integer op, integer t) = Reducer(op, t) ==> \forall integer x, y;
      OfType(t, x) && OfType(t, y) ==>
        Operate(op, t, t, 0, \false, x, y, 1) == Combine(op, t, x, y) && OfType(t, Combine(op, t, x, y));

    // [float] [integer] The order of the operands does not matter, nor does their grouping.
    predicate Symmetric(integer op, integer t) =
      \forall integer x, y; Combine(op, t, x, y) == Combine(op, t, y, x);
    predicate Exchanges(integer op, integer t) = \forall integer x, y, z;
      Combine(op, t, Combine(op, t, x, y), z) == Combine(op, t, Combine(op, t, x, z), y);

    logic integer Neutral(integer op, integer t, integer x) =
      op == OP_ADD || op == OP_BIT_XOR ? ZeroOf(t) : op == OP_MUL ? OneOf(t) : x;
    predicate HasNeutral(integer op, integer t) = Reducer(op, t) ==>
      \forall integer x, y; OfType(t, x) && y == Neutral(op, t, x) ==> Combine(op, t, x, y) == x;

    predicate KeepsZero(integer t, integer source) = Arithmetical(t) && Arithmetical(source) ==>
      Operate(OP_MUL, t, t, 0, \false, ZeroOf(t), ZeroOf(t), 1) == ZeroOf(t) &&
      Operate(OP_CAST, t, source, 0, \false, ZeroOf(source), 1, 1) == ZeroOf(t);

    // [float] Numbers and infinities are in one strict order, which < and > follow.
    logic integer Compared(integer op, integer t, integer x, integer y) =
      x == Fault || y == Fault ? Fault : x == Undefined || y == Undefined ? Undefined :
      (op == OP_EQ ? x == y : Outranks(op, t, x, y)) ? 1 : 0;
    predicate ComparesBy(integer op, integer t) =
      Arithmetical(t) && (op == OP_EQ || op == OP_LT || op == OP_GT) ==>
      \forall integer x, y; Operate(op, TYPE_BOOL, t, 0, \false, x, y, 1) == Compared(op, t, x, y);
    predicate RanksAll(integer op, integer t) =
      (\forall integer x, y; Outranks(op, t, x, y) <==> x != y && !Outranks(op, t, y, x)) &&
      \forall integer x, y, z; Outranks(op, t, x, y) && Outranks(op, t, y, z) ==> Outranks(op, t, x, z);

    // [undefined] Values that are defined can be compared. In a type with infinities, a literal is defined
    // unless it is a NaN.
    predicate Orderable(integer op, integer t) = Arithmetical(t) && OP_EQ <= op <= OP_GE ==>
      \forall integer x, y; \let truth = Operate(op, TYPE_BOOL, t, 0, \false, x, y, 1);
      x != Undefined && y != Undefined && truth != Fault ==> 0 <= truth <= 1;
    predicate Numeral(integer t, integer bits) =
      TYPE_FLOAT16 <= t <= TYPE_FLOAT64 && 0 <= (bits < 0 ? bits - INT64_MIN : bits) <= BITS_OF_INFINITY ==>
        Literal(t, bits) != Undefined;

    // [integer] An operator gives a value of its type. [result] An input holds values of its type.
    predicate StaysInType(integer op, integer t) = OP_ADD <= op <= OP_CAST && op != OP_AND && op != OP_OR ==>
      \forall integer source, k, x, y, z; OfType(t, Operate(op, t, source, k, \false, x, y, z));
    predicate StartsInType(integer b) = \forall Tuple index; OfType(TypeOf(b), Load(Initial, b, index));

    // A prover opens one of these only where a proof names it.
    predicate Laws =
      (\forall integer op, t; Combines(op, t)) && (\forall integer op, t; Symmetric(op, t)) &&
      (\forall integer op, t; Exchanges(op, t)) && (\forall integer op, t; HasNeutral(op, t)) &&
      (\forall integer t, source; KeepsZero(t, source)) && (\forall integer op, t; StaysInType(op, t)) &&
      (\forall integer op, t; ComparesBy(op, t)) && (\forall integer op, t; RanksAll(op, t)) &&
      (\forall integer op, t; Orderable(op, t)) && (\forall integer t, bits; Numeral(t, bits)) &&
      \forall integer b; StartsInType(b);
*/

#endif

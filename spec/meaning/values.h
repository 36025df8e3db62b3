/* The serial meaning in ACSL, part 1: scalars and their operators.
 *
 * A value is an integer. An integer or a bool is itself. A float is a code for an exact number, the same
 * code for the same number, and what floats compute is left open: the proofs hold whatever it is. */
#ifndef SPEC_MEANING_VALUES_H
#define SPEC_MEANING_VALUES_H
#include "spec/dtype.h"
#include "spec/node.h"

/*@ axiomatic Floats {
      // [float] Declarations only. Opaque stands for every operator with a float operand or result, and for
      // the math functions; k is the MathFunction.
      logic integer Literal(integer type, integer bits);
      logic integer Opaque(integer op, integer type, integer source, integer k,
                           integer x, integer y, integer z);
    }

    logic integer Undefined = UINT64_MAX + 1;
    logic integer Fault = UINT64_MAX + 2;
    logic boolean Number(integer x) = INT64_MIN <= x <= UINT64_MAX;

    logic boolean Integral(integer t) = TYPE_BOOL <= t <= TYPE_UINT64;
    logic boolean Signed(integer t) = TYPE_INT4 <= t <= TYPE_INT64;
    logic integer Width(integer t) =
      t == TYPE_BOOL ? 1 : t == TYPE_INT4 || t == TYPE_UINT4 ? 4 : t == TYPE_INT8 || t == TYPE_UINT8 ? 8 :
      t == TYPE_INT16 || t == TYPE_UINT16 ? 16 : t == TYPE_INT32 || t == TYPE_UINT32 ? 32 : 64;
    logic integer Half(integer t) =
      Width(t) == 1 ? 1 : Width(t) == 4 ? 8 : Width(t) == 8 ? 0x80 : Width(t) == 16 ? 0x8000 :
      Width(t) == 32 ? 0x80000000 : INT64_MAX + 1;
    logic integer Modulus(integer t) = 2 * Half(t);
    logic integer Least(integer t) = Signed(t) ? -Half(t) : 0;
    logic boolean Fits(integer t, integer x) = Number(x) && Least(t) <= x < Least(t) + Modulus(t);

    // [integer] Integers wrap at their width, and // and % floor.
    logic integer FloorDiv(integer x, integer y) =
      x / y - ((x % y < 0 && y > 0) || (x % y > 0 && y < 0) ? 1 : 0);
    logic integer FloorMod(integer x, integer y) = x - y * FloorDiv(x, y);
    logic integer Wrap(integer t, integer x) = Least(t) + FloorMod(x - Least(t), Modulus(t));

    logic integer Exact(integer op, integer t, integer x, integer y) =
      op == OP_ADD ? x + y : op == OP_SUB ? x - y : op == OP_MUL ? x * y :
      op == OP_DIV ? x / y : op == OP_MOD ? x % y :
      op == OP_FLOOR_DIV ? FloorDiv(x, y) : op == OP_FLOOR_MOD ? FloorMod(x, y) :
      op == OP_MIN ? \min(x, y) : op == OP_MAX ? \max(x, y) :
      op == OP_BIT_AND ? x & y : op == OP_BIT_OR ? x | y : op == OP_BIT_XOR ? x ^ y :
      op == OP_SHIFT_LEFT ? x << y : op == OP_SHIFT_RIGHT ? x >> y :
      op == OP_EQ ? (x == y ? 1 : 0) : op == OP_NE ? (x != y ? 1 : 0) :
      op == OP_LT ? (x < y ? 1 : 0) : op == OP_LE ? (x <= y ? 1 : 0) :
      op == OP_GT ? (x > y ? 1 : 0) : op == OP_GE ? (x >= y ? 1 : 0) :
      op == OP_NOT || op == OP_BIT_NOT ? (Signed(t) ? -1 : Modulus(t) - 1) - x :
      t == TYPE_BOOL ? (x != 0 ? 1 : 0) : x;

    // [integer] Dividing by zero faults. Overflow faults where `checked`: in an index, extent, binding or
    // predicate.
    logic integer Arithmetic(integer op, integer t, boolean checked, integer x, integer y) =
      OP_DIV <= op <= OP_FLOOR_MOD && y == 0 ? Fault :
      x == Undefined || y == Undefined ? Undefined :
      OP_SHIFT_LEFT <= op <= OP_SHIFT_RIGHT && !(0 <= y < Width(t)) ? Undefined :
      Fits(t, Exact(op, t, x, y)) ? Exact(op, t, x, y) :
      checked ? Fault : Wrap(t, Exact(op, t, x, y));

    // [undefined] It does not spread from an operand that cannot matter to `and`, `or` or T.Select.
    logic integer Connect(integer decisive, integer x, integer y) =
      x == decisive || y == decisive ? decisive : x == Undefined ? Undefined : y;
    logic integer Choose(integer x, integer y, integer z) =
      x != Undefined ? (x != 0 ? y : z) : y == z ? y : Undefined;

    // [bounds] All operands are evaluated. `source` is the type of the first.
    logic integer Operate(integer op, integer t, integer source, integer k, boolean checked,
                          integer x, integer y, integer z) =
      x == Fault || y == Fault || z == Fault ? Fault :
      op == OP_AND ? Connect(0, x, y) : op == OP_OR ? Connect(1, x, y) :
      op == OP_SELECT ? Choose(x, y, z) :
      op == OP_MATH && k == MATH_LIKELY ? x :
      op != OP_MATH && Integral(t) && Integral(source) ? Arithmetic(op, t, checked, x, y) :
      x == Undefined || y == Undefined || z == Undefined ? Undefined : Opaque(op, t, source, k, x, y, z);

    // [float] No literal faults, nor does an operator on floats, a cast or a math function. T.abs of an
    // integer is left out, since it may overflow.
    predicate Total(integer op, integer source, integer k) =
      TYPE_FLOAT16 <= source <= TYPE_FLOAT4_E2M1FN ||
      (Integral(source) && (op == OP_CAST || (op == OP_MATH && k != MATH_FABS)));
    predicate FloatsAreTotal =
      (\forall integer t, bits; Literal(t, bits) != Fault) &&
      \forall integer op, t, source, k, x, y, z;
        Total(op, source, k) ==> Opaque(op, t, source, k, x, y, z) != Fault;
*/

#endif

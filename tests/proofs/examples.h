/* The meaning in ACSL on small cases, each named for its rule. A misplaced operand or sign fails here. */
#include "spec/meaning/races.h"

/*@ logic integer Int8(integer op, boolean checked, integer x, integer y) =
      Operate(op, TYPE_INT8, TYPE_INT8, 0, checked, x, y, 1);

    check lemma integer_wraps: Int8(OP_ADD, \false, 100, 100) == -56;
    check lemma integer_overflows:
      Int8(OP_ADD, \true, 100, 28) == Fault && Int8(OP_ADD, \true, 100, 27) == 127;
    check lemma integer_floors:
      Int8(OP_FLOOR_DIV, \true, -7, 2) == -4 && Int8(OP_FLOOR_MOD, \true, -7, 2) == 1;
    check lemma integer_truncates: Int8(OP_DIV, \true, -7, 2) == -3;
    check lemma integer_divides_by_zero: Int8(OP_FLOOR_DIV, \false, Undefined, 0) == Fault;

    // Some of what laws.h assumes of integers, derived without it.
    logic integer Apply(integer op, integer t, integer x, integer y) = Operate(op, t, t, 0, \false, x, y, 1);
    predicate Obeys(integer op, integer t) = \forall integer x, y, z;
      OfType(t, x) && OfType(t, y) && OfType(t, z) ==>
        Apply(op, t, x, y) == Apply(op, t, y, x) && Apply(op, t, x, Neutral(op, t, x)) == x &&
        Apply(op, t, Apply(op, t, x, y), z) == Apply(op, t, Apply(op, t, x, z), y);
    check lemma integer_extremes_regroup:
      \forall integer t; Integral(t) ==> Obeys(OP_MIN, t) && Obeys(OP_MAX, t);
    check lemma undefined_truths_regroup: Obeys(OP_AND, TYPE_BOOL) && Obeys(OP_OR, TYPE_BOOL);
    check lemma integer_wraps_into_type: \forall integer t, x; Integral(t) ==> Fits(t, Wrap(t, x));

    check lemma undefined_spreads:
      Operate(OP_MUL, TYPE_FLOAT32, TYPE_FLOAT32, 0, \false, 0, Undefined, 1) == Undefined;
    check lemma undefined_cannot_matter:
      Connect(0, Undefined, 0) == 0 && Connect(0, Undefined, 1) == Undefined && Choose(1, 5, Undefined) == 5;

    check lemma bounds_select_evaluates_both:
      Operate(OP_SELECT, TYPE_INT8, TYPE_BOOL, 0, \false, 1, 5, Fault) == Fault;
    check lemma bounds_of_one_axis: \forall State s, integer b, i;
      s != Faulted && Slot(Layouts(s), b, SLOT_DEPTH) == 1 && Slot(Layouts(s), b, SLOT_RANK) == 1 &&
      Slot(Layouts(s), b, SLOT_EXTENTS) == 4 ==> (Cell(s, b, [| i |]) >= 0 <==> 0 <= i < 4);

    check lemma binding_of_buffers:
      \forall State s, integer b, Tuple index; Unbound(s) ==> Load(s, b, index) == Fault;

    check lemma block_loop_steps: \forall integer loop, Map e, State s;
      Start(loop, e, s) == 5 && Step(loop, e, s) == 2 ==>
        Upto(loop, 3, e, s) == X(C(loop), Bind(e, A(loop), 7), X(C(loop), Bind(e, A(loop), 5), s));

    check lemma race_orders_agree: \forall State s, u, w, both, reversed;
      SideBySide(NIL, s, u, w, both) && SideBySide(NIL, s, w, u, reversed) && OpOf(NIL) == OP_NIL ==>
        SameResult(both, reversed);
    check lemma race_of_two_increments: \forall State s, u, both, integer b, Tuple index;
      Load(s, b, index) == 0 && Load(u, b, index) == 1 && Load(both, b, index) == 2 && OpOf(NIL) == OP_NIL ==>
        !SideBySide(NIL, s, u, u, both);
*/

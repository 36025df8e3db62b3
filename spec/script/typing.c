/* The types that TVM gives to literals and operators, and the casts that it adds. */
#include <float.h>
#include <math.h>

#include "spec/script/context.h"

Dtype typed_type(const Reader *r, Id id)
{
    return (Dtype)ir_get(r->ir, id).type;
}

static bool holds_integer(Dtype type, WideInteger value)
{
    return value >= dtype_min(type) && value <= dtype_max(type);
}

/* TVM checks a bfloat16 against the range of float32. */
static bool holds_double(Dtype type, double value)
{
    return !isfinite(value) || fabs(value) <= (type == TYPE_BFLOAT16 ? FLT_MAX : dtypes[type].largest);
}

Id typed_literal(Reader *r, Dtype type, Value number)
{
    if (dtypes[type].lanes > 1)
        return vector_broadcast(r, typed_literal(r, dtype_of_lane(type), number), dtypes[type].lanes,
                                number.at);
    Node node = {.op = dtype_is_float(type) ? OP_FLOAT : OP_INT, .type = (int)type, .at = number.at};
    bool fits;
    if (node.op == OP_FLOAT) {
        double value = number.kind == VALUE_FLOAT ? number.number : (double)number.integer;
        memcpy(&node.k, &value, sizeof value);
        fits = holds_double(type, value);
    } else if (number.kind == VALUE_FLOAT && !(fabs(number.number) < 0x1p64)) {
        fits = false;
    } else {
        WideInteger value = number.kind == VALUE_FLOAT ? (WideInteger)number.number : number.integer;
        node.k = (int64_t)value;
        fits = holds_integer(type, value);
    }
    if (!fits)
        script_fail(r, number.at, "this number is out of the range of %s", dtypes[type].name);
    return script_make(r, node);
}

Id typed_number(Reader *r, int64_t value, Position at)
{
    return typed_expression(r, (Value){.kind = VALUE_INT, .at = at, .integer = value});
}

Id typed_zero(Reader *r, Dtype type, Position at)
{
    return typed_literal(r, type, (Value){.kind = VALUE_INT, .at = at});
}

Id typed_expression(Reader *r, Value value)
{
    switch (value.kind) {
    case VALUE_EXPRESSION: return value.id;
    case VALUE_BOOL: return typed_literal(r, TYPE_BOOL, value);
    case VALUE_INT:
        return typed_literal(r, holds_integer(TYPE_INT32, value.integer) ? TYPE_INT32 : TYPE_INT64, value);
    case VALUE_FLOAT:
        return typed_literal(r, holds_double(TYPE_FLOAT32, value.number) ? TYPE_FLOAT32 : TYPE_FLOAT64,
                             value);
    case VALUE_REGION: return region_load(r, value.id);
    case VALUE_HANDLE: script_unsupported(r, value.at, "a handle used as a value");
    default: script_expected(r, "an expression", value);
    }
}

Id typed_integers(Reader *r, Value value)
{
    Id id = typed_expression(r, value);
    TypeKind kind = dtypes[typed_type(r, id)].kind;
    if (kind != KIND_INT && kind != KIND_UINT)
        script_expected(r, "an integer", value);
    return id;
}

Id typed_integer(Reader *r, Value value)
{
    Id id = typed_integers(r, value);
    if (dtypes[typed_type(r, id)].lanes > 1)
        script_expected(r, "one integer", value);
    return id;
}

Id typed_condition(Reader *r, Value value)
{
    Id id = typed_expression(r, value);
    if (typed_type(r, id) != TYPE_BOOL)
        script_expected(r, "a condition", value);
    return id;
}

/* A literal is written anew in the type, not rounded twice. A cast goes inside a broadcast, and inside a ramp
 * that stays one, whose lanes then wrap in the new type. */
Id typed_cast(Reader *r, Dtype type, Id operand)
{
    Node node = ir_get(r->ir, operand);
    if (node.type == (int)type)
        return operand;
    if (dtypes[node.type].kind == KIND_NONE)
        script_unsupported(r, node.at, "a pointer used as a number");
    if (dtypes[node.type].lanes == 1 && dtypes[type].lanes > 1)
        return vector_broadcast(r, typed_cast(r, dtype_of_lane(type), operand), dtypes[type].lanes, node.at);
    if (dtypes[node.type].lanes != dtypes[type].lanes)
        script_fail(r, node.at, "%s cannot be cast to %s", dtypes[node.type].name, dtypes[type].name);
    Dtype lane = dtype_of_lane(type);
    if (ir_is_call(r->ir, operand, "Broadcast"))
        return typed_cast(r, type, list_item(r->ir, node.a, 0));
    if (ir_is_call(r->ir, operand, "Ramp") && dtype_is_integer(lane) && lane != TYPE_BOOL)
        return vector_ramp(r, typed_cast(r, lane, list_item(r->ir, node.a, 0)), list_item(r->ir, node.a, 1),
                           dtypes[type].lanes, node.at);
    if (node.op == OP_INT)
        return typed_literal(r, type,
                             (Value){.kind = VALUE_INT, .at = node.at, .integer = literal_integer(node)});
    if (node.op == OP_FLOAT)
        return typed_literal(r, type,
                             (Value){.kind = VALUE_FLOAT, .at = node.at, .number = node_float(node)});
    return script_make(r, (Node){.op = OP_CAST, .type = (int)type, .a = operand, .at = node.at});
}

/* An IEEE float beats any other float, and a float any integer; then the wider wins, then the unsigned. */
static int dominance(Dtype vector)
{
    Dtype type = dtype_of_lane(vector);
    bool is_ieee = type == TYPE_FLOAT16 || type == TYPE_FLOAT32 || type == TYPE_FLOAT64;
    return (is_ieee + dtype_is_float(type)) * 256 + dtypes[type].bits * 2 + (dtypes[type].kind == KIND_UINT);
}

static _Noreturn void fail_mismatch(Reader *r, Id left, Id right, Position at)
{
    script_fail(r, at, "the operands must have one type, but are %s and %s", dtypes[typed_type(r, left)].name,
                dtypes[typed_type(r, right)].name);
}

void typed_match(Reader *r, Id *left, Id *right, Position at)
{
    Dtype a = typed_type(r, *left);
    Dtype b = typed_type(r, *right);
    if (dtypes[a].lanes != dtypes[b].lanes) {
        int lanes = dtypes[a].lanes > dtypes[b].lanes ? dtypes[a].lanes : dtypes[b].lanes;
        Dtype common = dtype_with_lanes(dominance(a) > dominance(b) ? a : b, lanes);
        *left = typed_cast(r, common, *left);
        *right = typed_cast(r, common, *right);
    } else if (dominance(a) > dominance(b))
        *right = typed_cast(r, a, *right);
    else if (dominance(a) < dominance(b))
        *left = typed_cast(r, b, *left);
    else if (a != b)
        fail_mismatch(r, *left, *right, at);
}

static bool is_bitwise(Op op)
{
    return (op >= OP_BIT_AND && op <= OP_SHIFT_RIGHT) || op == OP_BIT_NOT;
}

static Dtype result_type(Reader *r, Op op, Dtype operand, Position at)
{
    const OperatorInfo *info = &operator_table[op];
    if (dtypes[operand].kind == KIND_NONE)
        script_unsupported(r, at, "a pointer used as a number");
    if (op >= OP_AND && op <= OP_NOT && dtype_of_lane(operand) != TYPE_BOOL)
        script_fail(r, at, "`%s` takes conditions, not %s", info->symbol, dtypes[operand].name);
    if (dtype_is_float(operand) && (is_bitwise(op) || op == OP_FLOOR_DIV || op == OP_FLOOR_MOD))
        script_fail(r, at, "`%s` takes integers, not %s", info->symbol, dtypes[operand].name);
    if (dtype_is_float(operand) && op == OP_MOD)
        script_unsupported(r, at, "T.truncmod of floats");
    return info->precedence == PRECEDENCE_COMPARISON ? dtype_with_lanes(TYPE_BOOL, dtypes[operand].lanes)
                                                     : operand;
}

/* `right` is NIL for a unary operator. */
Id typed_construct(Reader *r, Op op, Id left, Id right, Position at)
{
    if (right != NIL && typed_type(r, left) != typed_type(r, right))
        fail_mismatch(r, left, right, at);
    Dtype type = result_type(r, op, typed_type(r, left), at);
    return script_make(r, (Node){.op = (int)op, .type = (int)type, .a = left, .b = right, .at = at});
}

Id typed_combine(Reader *r, Op op, Id left, Id right, Position at)
{
    typed_match(r, &left, &right, at);
    result_type(r, op, typed_type(r, left), at);
    Node constant;
    switch (operator_fold(r->ir, op, left, right, &constant)) {
    case FOLD_TO_LEFT: return left;
    case FOLD_TO_RIGHT: return right;
    case FOLD_TO_CONSTANT: constant.at = at; return script_make(r, constant);
    case FOLD_NOTHING:
    case FOLD_REJECTED: break;
    }
    return typed_construct(r, op, left, right, at);
}

static Id operand_like(Reader *r, Value value, Value other)
{
    if (other.kind == VALUE_EXPRESSION &&
        (value.kind == VALUE_INT || (value.kind == VALUE_FLOAT && dtype_is_float(typed_type(r, other.id)))))
        return typed_literal(r, typed_type(r, other.id), value);
    return typed_expression(r, value);
}

/* TVM cuts it to an int32 first, so that `x & 0xFFFFFFFF` is x. Beside a uint32, it refuses what that changes. */
static void check_bare_bits(Reader *r, Value value, Id made)
{
    if (value.kind == VALUE_INT && !holds_integer(TYPE_INT32, value.integer) &&
        dtype_of_lane(typed_type(r, made)) != TYPE_UINT32)
        script_unsupported(r, value.at,
                           "a bare number beyond int32 in a bit operation, where TVM cuts it short,");
}

/* A bare number takes the other operand's type in a bitwise operation, in `==` and `!=`, and on the left of
 * any comparison. Elsewhere it is an int32 or a float32 like any other. */
Id typed_operate(Reader *r, Op op, Value left, Value right, Position at)
{
    bool adapts = is_bitwise(op) || op == OP_EQ || op == OP_NE;
    bool compares = operator_table[op].precedence == PRECEDENCE_COMPARISON;
    Id a = adapts || compares ? operand_like(r, left, right) : typed_expression(r, left);
    Id b = adapts ? operand_like(r, right, left) : typed_expression(r, right);
    if (is_bitwise(op)) {
        check_bare_bits(r, left, a);
        check_bare_bits(r, right, b);
    }
    if (op == OP_AND || op == OP_OR)
        return typed_construct(r, op, a, b, at);
    typed_match(r, &a, &b, at);
    bool stays_unfolded = compares && (adapts || left.kind != VALUE_EXPRESSION);
    return stays_unfolded ? typed_construct(r, op, a, b, at) : typed_combine(r, op, a, b, at);
}

Id typed_choice(Reader *r, Value condition, Value then, Value otherwise, Position at)
{
    Node node = {.op = OP_IF_THEN_ELSE, .a = typed_condition(r, condition), .at = at};
    node.b = typed_expression(r, then);
    node.c = typed_expression(r, otherwise);
    typed_match(r, &node.b, &node.c, at);
    node.type = (int)typed_type(r, node.b);
    Node test = ir_get(r->ir, node.a);
    if (test.op == OP_INT)
        return test.k ? node.b : node.c;
    return script_make(r, node);
}

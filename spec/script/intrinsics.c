/* Calls that make an expression or a constant. */
#include <float.h>
#include <math.h>

#include "spec/script/context.h"
#include "spec/script/text.h"

static Value float_value(double number, Position at)
{
    return (Value){.kind = VALUE_FLOAT, .at = at, .number = number};
}

static Value float_of_string(Reader *r, Value string)
{
    char *end;
    double number = double_from_text(string.text, &end);
    if (*end || end == string.text || strpbrk(string.text, "xX("))
        script_fail(r, string.at, "\"%s\" is not a number", string.text);
    return float_value(isnan(number) ? NAN : number, string.at);
}

static Value converted(Reader *r, Dtype type, Value value, Position at)
{
    value = value.kind == VALUE_STRING ? float_of_string(r, value) : value;
    value.at = at;
    bool is_bare = value.kind == VALUE_BOOL || value.kind == VALUE_INT || value.kind == VALUE_FLOAT;
    return value_of_node(
        r, is_bare ? typed_literal(r, type, value) : typed_cast(r, type, typed_expression(r, value)), at);
}

static Value variable_declare(Reader *r, Dtype type, Position at)
{
    if (!r->function)
        return (Value){.kind = VALUE_SIZE, .at = at, .id = (Id)type};
    Id variable = script_named(r, (Node){.op = OP_VAR, .type = (int)type, .at = at}, "_");
    script_facts(r, variable)->is_unbound = true;
    return value_fresh(r, variable, at);
}

/* T.int32() declares a variable, T.int32(1) is a literal, and T.int32(x) a cast. */
Value call_dtype(Reader *r, Call call)
{
    Dtype type = (Dtype)call.builtin->code;
    if (dtypes[type].kind == KIND_NONE)
        script_unsupported(r, call.at, "a variable of type %s", dtypes[type].name);
    Value arguments[2];
    call_arguments(r, call, "?expr *is_size_var", arguments);
    if (arguments[0].kind != VALUE_NONE)
        return converted(r, type, arguments[0], call.at);
    return variable_declare(r, type, call.at);
}

Value call_var(Reader *r, Call call)
{
    Value type;
    call_arguments(r, call, "dtype", &type);
    return variable_declare(r, value_dtype(r, type), call.at);
}

Value call_immediate(Reader *r, Call call)
{
    Value arguments[2];
    call_arguments(r, call, "dtype value", arguments);
    return converted(r, value_dtype(r, arguments[0]), arguments[1], call.at);
}

Value call_cast(Reader *r, Call call)
{
    Value arguments[2];
    call_arguments(r, call, "value dtype", arguments);
    return converted(r, value_dtype(r, arguments[1]), arguments[0], call.at);
}

Value call_cast_node(Reader *r, Call call)
{
    Value arguments[2];
    call_arguments(r, call, "dtype value", arguments);
    Node node = {.op = OP_CAST, .type = (int)value_dtype(r, arguments[0]), .at = call.at};
    node.a = typed_expression(r, arguments[1]);
    if (dtypes[node.type].lanes != dtypes[typed_type(r, node.a)].lanes)
        script_fail(r, call.at, "T.Cast cannot change the number of lanes");
    return value_of_node(r, script_make(r, node), call.at);
}

/* TVM's constructors want one type, yet after some schedules it prints them on integers of two widths. */
static void widen_integers(Reader *r, Id *left, Id *right, Position at)
{
    if (dtypes[typed_type(r, *left)].kind == KIND_INT && dtypes[typed_type(r, *right)].kind == KIND_INT)
        typed_match(r, left, right, at);
}

Value call_constructor(Reader *r, Call call)
{
    Op op = (Op)call.builtin->code;
    bool is_unary = op == OP_NOT || op == OP_BIT_NOT;
    Value arguments[2];
    call_arguments(r, call, is_unary ? "a" : "a b", arguments);
    Id left = typed_expression(r, arguments[0]);
    Id right = is_unary ? NIL : typed_expression(r, arguments[1]);
    widen_integers(r, &left, &right, call.at);
    return value_of_node(r, typed_construct(r, op, left, right, call.at), call.at);
}

/* Older releases print a `dtype` on calls, and ignore it when they read them. */
Value call_operator(Reader *r, Call call)
{
    if (call.builtin->code == OP_BIT_NOT)
        return call_constructor(r, call);
    Value arguments[3];
    call_arguments(r, call, "a b *dtype", arguments);
    Id result = typed_operate(r, (Op)call.builtin->code, arguments[0], arguments[1], call.at);
    return value_of_node(r, result, call.at);
}

Value call_select(Reader *r, Call call)
{
    Value arguments[3];
    call_arguments(r, call, "condition true_value false_value", arguments);
    Node node = {.op = OP_SELECT, .a = typed_expression(r, arguments[0]), .at = call.at};
    node.b = typed_expression(r, arguments[1]);
    if (typed_type(r, node.a) != dtype_with_lanes(TYPE_BOOL, dtypes[typed_type(r, node.b)].lanes))
        typed_condition(r, arguments[0]);
    node.c = typed_expression(r, arguments[2]);
    widen_integers(r, &node.b, &node.c, call.at);
    node.type = (int)typed_type(r, node.b);
    if (typed_type(r, node.b) != typed_type(r, node.c))
        script_fail(r, call.at, "the values of T.Select must have one type, but are %s and %s",
                    dtypes[node.type].name, dtypes[typed_type(r, node.c)].name);
    return value_of_node(r, script_make(r, node), call.at);
}

Value call_if_then_else(Reader *r, Call call)
{
    Value arguments[4];
    call_arguments(r, call, "cond t f *dtype", arguments);
    return value_of_node(r, typed_choice(r, arguments[0], arguments[1], arguments[2], call.at), call.at);
}

/* T.Let(body, where={x: value}) binds a copy of x, so that one name may serve several lets. */
Value call_let(Reader *r, Call call)
{
    const Syntax *body = call.syntax->b;
    const Syntax *where = syntax_count(body) == 2 ? body->next : NULL;
    where = where && where->kind == SYNTAX_KEYWORD && token_is(where->token, "where") ? where->a : where;
    if (!where || body->kind == SYNTAX_KEYWORD || where->kind != SYNTAX_DICTIONARY ||
        syntax_count(where->a) != 1 || where->a->a->kind != SYNTAX_NAME)
        script_fail(r, call.at, "expected T.Let(body, where={name: value})");
    const Token *name = where->a->a->token;
    Value declared = name_evaluate(r, name);
    if (declared.kind != VALUE_EXPRESSION || ir_get(r->ir, declared.id).op != OP_VAR)
        script_expected(r, "a variable", declared);
    Node node = {.op = OP_LET, .a = script_make(r, ir_get(r->ir, declared.id)), .at = call.at};
    node.b = typed_cast(r, typed_type(r, node.a), typed_expression(r, script_evaluate(r, where->a->b)));
    int kept = r->bindings.count;
    name_define(r, name->text, name->length, value_of_node(r, node.a, name->at));
    node.c = typed_expression(r, script_evaluate(r, body));
    names_release(r, kept);
    node.type = (int)typed_type(r, node.c);
    return value_of_node(r, script_make(r, node), call.at);
}

/* TVM gives these types other limits than their formats have. */
static bool has_disputed_limits(Dtype type)
{
    return type == TYPE_FLOAT8_E3M4 || type == TYPE_FLOAT8_E4M3 || type == TYPE_FLOAT8_E4M3FNUZ ||
           type == TYPE_FLOAT8_E4M3B11FNUZ || type == TYPE_FLOAT8_E5M2FNUZ;
}

Value call_limit(Reader *r, Call call)
{
    Value argument;
    call_arguments(r, call, "dtype", &argument);
    Dtype type = value_dtype(r, argument);
    int limit = call.builtin->code;
    if (limit == LIMIT_INFINITY && !dtypes[type].has_infinity)
        script_fail(r, call.at, "%s has no infinity", dtypes[type].name);
    if (limit != LIMIT_INFINITY && has_disputed_limits(dtype_of_lane(type)))
        script_unsupported(r, call.at, "%s of %s", call.builtin->name, dtypes[type].name);
    if (!dtype_is_float(type)) {
        WideInteger value = limit == LIMIT_LOWEST ? dtype_min(type) : (WideInteger)dtype_max(type);
        return converted(r, type, (Value){.kind = VALUE_INT, .integer = value}, call.at);
    }
    double largest = type == TYPE_BFLOAT16 ? FLT_MAX : dtypes[type].largest; /* as TVM has it */
    double value = limit == LIMIT_INFINITY ? INFINITY : limit == LIMIT_LOWEST ? -largest : largest;
    return converted(r, type, float_value(value, call.at), call.at);
}

Value call_ceildiv(Reader *r, Call call)
{
    Value arguments[2];
    call_arguments(r, call, "lhs rhs", arguments);
    Id dividend = typed_integer(r, arguments[0]);
    Id divisor = typed_integer(r, arguments[1]);
    Id one = typed_number(r, 1, call.at);
    Id raised = typed_combine(r, OP_SUB, typed_combine(r, OP_ADD, dividend, divisor, call.at), one, call.at);
    return value_of_node(r, typed_combine(r, OP_FLOOR_DIV, raised, divisor, call.at), call.at);
}

static Id math_make(Reader *r, MathFunction function, const Id *operands, Position at)
{
    Dtype type = function == MATH_ISNAN ? TYPE_BOOL
                 : function == MATH_CLZ ? TYPE_INT32
                                        : typed_type(r, *operands);
    type = dtype_with_lanes(type, dtypes[typed_type(r, *operands)].lanes);
    return script_make(r,
                       (Node){OP_MATH, (int)type, operands[0], operands[1], operands[2], NIL, function, at});
}

/* The functions that TVM works out as it reads, if it can. NIL if it does not. */
static Id math_fold(Reader *r, MathFunction function, Id operand, Position at)
{
    Node node = ir_get(r->ir, operand);
    bool is_float = dtype_is_float((Dtype)node.type);
    double x = node_float(node);
    if (function == MATH_LIKELY)
        return node.op == OP_INT ? operand : NIL;
    if (function == MATH_ISNAN && dtypes[node.type].lanes == 1 && (!is_float || node.op == OP_FLOAT))
        return typed_expression(r, (Value){.kind = VALUE_BOOL, .at = at, .integer = is_float && isnan(x)});
    switch (function) {
    case MATH_FLOOR: x = floor(x); break;
    case MATH_CEIL: x = ceil(x); break;
    case MATH_TRUNC: x = trunc(x); break;
    case MATH_ROUND:
    case MATH_NEARBYINT: x = nearbyint(x); break;
    default: return NIL;
    }
    if (node.op == OP_FLOAT)
        return typed_literal(r, (Dtype)node.type, float_value(x, at));
    return is_float ? NIL : operand;
}

static Id math_apply(Reader *r, MathFunction function, Id *operands, Position at)
{
    const MathInfo *info = &math_table[function];
    Id folded = math_fold(r, function, operands[0], at);
    if (folded != NIL)
        return folded;
    if (function == MATH_POW)
        typed_match(r, &operands[0], &operands[1], at);
    if (function == MATH_ISNAN && typed_type(r, operands[0]) == TYPE_FLOAT16)
        operands[0] = typed_cast(r, TYPE_FLOAT32, operands[0]);
    Dtype type = typed_type(r, operands[0]);
    if (function != MATH_LIKELY &&
        dtype_is_float(type) == (function == MATH_POPCOUNT || function == MATH_CLZ))
        script_unsupported(r, at, "T.%s of %s", info->name, dtypes[type].name);
    for (int i = 1; i < info->operand_count; i++)
        if (typed_type(r, operands[i]) != type)
            script_unsupported(r, at, "T.%s of operands of different types", info->name);
    return math_make(r, function, operands, at);
}

Value call_math(Reader *r, Call call)
{
    static const char *const parameters[] = {"x *dtype", "x y *dtype", "x y z *dtype"};
    int count = math_table[call.builtin->code].operand_count;
    Value arguments[4];
    call_arguments(r, call, parameters[count - 1], arguments);
    Id operands[3] = {0};
    for (int i = 0; i < count; i++)
        operands[i] = typed_expression(r, arguments[i]);
    return value_of_node(r, math_apply(r, (MathFunction)call.builtin->code, operands, call.at), call.at);
}

static Id absolute(Reader *r, Id x, Position at)
{
    Node node = ir_get(r->ir, x);
    Dtype type = (Dtype)node.type;
    if (node.op == OP_FLOAT)
        return typed_literal(r, type, float_value(fabs(node_float(node)), at));
    if (dtype_is_float(type))
        return math_make(r, MATH_FABS, (Id[3]){x}, at);
    if (dtypes[type].kind != KIND_INT || (node.op == OP_INT && node.k >= 0))
        return x;
    Id zero = typed_zero(r, type, at);
    Id negated = typed_combine(r, OP_SUB, zero, x, at);
    if (node.op == OP_INT)
        return negated;
    return script_make(
        r, (Node){OP_SELECT, node.type, typed_combine(r, OP_GE, x, zero, at), x, negated, NIL, 0, at});
}

Value call_abs(Reader *r, Call call)
{
    Value arguments[2];
    call_arguments(r, call, "x *dtype", arguments);
    return value_of_node(r, absolute(r, typed_expression(r, arguments[0]), call.at), call.at);
}

static Id and_not(Reader *r, Id left, Id right, Position at)
{
    return typed_construct(r, OP_AND, left, typed_construct(r, OP_NOT, right, NIL, at), at);
}

/* T.isinf, or T.isfinite if the code is false. */
Value call_isinf(Reader *r, Call call)
{
    Value argument;
    call_arguments(r, call, "x", &argument);
    Id x = typed_expression(r, argument);
    Node node = ir_get(r->ir, x);
    if (node.op == OP_FLOAT || !dtype_is_float(typed_type(r, x))) {
        double value = node.op == OP_FLOAT ? node_float(node) : 0;
        bool holds = call.builtin->code ? isinf(value) : isfinite(value);
        return converted(r, TYPE_BOOL, (Value){.kind = VALUE_BOOL, .integer = holds}, call.at);
    }
    Id infinity = typed_literal(r, typed_type(r, x), float_value(INFINITY, call.at));
    Id is_nan = math_apply(r, MATH_ISNAN, (Id[3]){x}, call.at);
    Id result =
        and_not(r, typed_combine(r, OP_EQ, absolute(r, x, call.at), infinity, call.at), is_nan, call.at);
    if (!call.builtin->code)
        result = and_not(r, typed_construct(r, OP_NOT, result, NIL, call.at), is_nan, call.at);
    return value_of_node(r, result, call.at);
}

Value call_undef(Reader *r, Call call)
{
    Value ignored;
    call_arguments(r, call, "*dtype", &ignored);
    return value_of_node(r, script_make(r, (Node){.op = OP_UNDEF, .type = TYPE_INT32, .at = call.at}),
                         call.at);
}

Value call_meta_var(Reader *r, Call call)
{
    Value value;
    call_arguments(r, call, "value", &value);
    value.takes_name = value.is_meta = true;
    return value;
}

Value call_type_var(Reader *r, Call call)
{
    Value name;
    call_arguments(r, call, "name", &name);
    value_string(r, name);
    return (Value){.kind = VALUE_SIZE, .at = call.at, .id = TYPE_INT64};
}

Value call_python_float(Reader *r, Call call)
{
    Value value;
    call_arguments(r, call, "x", &value);
    if (value.kind == VALUE_STRING)
        return float_of_string(r, value);
    if (value.kind != VALUE_INT && value.kind != VALUE_FLOAT)
        script_expected(r, "a constant", value);
    return value.kind == VALUE_INT ? float_value((double)value.integer, call.at) : value;
}

Value call_python_extreme(Reader *r, Call call)
{
    Value arguments[2];
    call_arguments(r, call, "a b", arguments);
    if (arguments[0].kind != VALUE_INT || arguments[1].kind != VALUE_INT)
        script_fail(r, call.at, "Python's %s is read only on integer constants: use T.%s", call.builtin->name,
                    call.builtin->name);
    return arguments[(arguments[0].integer > arguments[1].integer) == (call.builtin->code == OP_MIN)];
}

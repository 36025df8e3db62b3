/* The value of each kind of expression. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "spec/script/context.h"
#include "spec/script/text.h"

static bool is_number(Value value)
{
    return value.kind == VALUE_BOOL || value.kind == VALUE_INT || value.kind == VALUE_FLOAT;
}

static double as_double(Value number)
{
    return number.kind == VALUE_FLOAT ? number.number : (double)number.integer;
}

static Value number_literal(Reader *r, const Token *token)
{
    char *digits = pool_alloc(r->pool, (size_t)token->length + 2, 1);
    for (int i = 0, count = 0; i < token->length; i++)
        if (token->text[i] != '_')
            digits[count++] = token->text[i];
    char prefix = (char)(digits[0] == '0' ? digits[1] | 0x20 : 0);
    int base = prefix == 'x' ? 16 : prefix == 'o' ? 8 : prefix == 'b' ? 2 : 10;
    Value value = {.kind = base == 10 && strpbrk(digits, ".eE") ? VALUE_FLOAT : VALUE_INT, .at = token->at};
    const char *start = digits + (base == 10 ? 0 : 2);
    char *end;
    errno = 0;
    if (value.kind == VALUE_FLOAT)
        value.number = double_from_text(start, &end);
    else
        value.integer = strtoull(start, &end, base);
    if (*end || end == start)
        script_fail(r, token->at, "this is not a number");
    if (value.kind == VALUE_INT && errno == ERANGE)
        script_fail(r, token->at, "this integer needs more than 64 bits");
    return value;
}

static Value string_literal(Reader *r, const Token *first)
{
    Writer text = {.pool = r->pool};
    for (const Token *token = first; token->kind == TOKEN_STRING; token++) {
        const char *problem;
        const char *part = string_decode(r->pool, token, &problem);
        if (!part)
            script_fail(r, token->at, "%s", problem);
        writer_add(&text, part, strlen(part));
    }
    return (Value){.kind = VALUE_STRING, .at = first->at, .text = text.bytes};
}

static Value sequence(Reader *r, const Syntax *syntax)
{
    ARRAY(Value) items = {.capacity = syntax_count(syntax->a)};
    items.at = NEW(r->pool, Value, items.capacity);
    FOR_EACH_SYNTAX (item, syntax->a) {
        Value value = script_evaluate(r, item->kind == SYNTAX_STARRED ? item->a : item);
        if (item->kind != SYNTAX_STARRED)
            PUSH(r->pool, items, value);
        else if (value.kind != VALUE_TUPLE || value.count > MAX_RANK)
            script_expected(r, pool_format(r->pool, "a list of at most %d after `*`", MAX_RANK), value);
        else
            for (int i = 0; i < value.count; i++)
                PUSH(r->pool, items, value.items[i]);
    }
    return (Value){.kind = VALUE_TUPLE, .at = syntax->at, .count = items.count, .items = items.at};
}

static Value dictionary(Reader *r, const Syntax *syntax)
{
    Value *items = NEW(r->pool, Value, 2 * syntax_count(syntax->a));
    int count = 0;
    FOR_EACH_SYNTAX (pair, syntax->a) {
        items[count++] = script_evaluate(r, pair->a);
        items[count++] = script_evaluate(r, pair->b);
    }
    return (Value){.kind = VALUE_DICTIONARY, .at = syntax->at, .count = count, .items = items};
}

static Value slice(Reader *r, const Syntax *syntax)
{
    const Syntax *parts[] = {syntax->a, syntax->b, syntax->c};
    Value *items = NEW(r->pool, Value, 3);
    for (int i = 0; i < 3; i++)
        if (parts[i])
            items[i] = script_evaluate(r, parts[i]);
    return (Value){.kind = VALUE_SLICE, .at = syntax->at, .count = 3, .items = items};
}

static Value subscript(Reader *r, const Syntax *syntax)
{
    Value owner = script_evaluate(r, syntax->a);
    Value index = script_evaluate(r, syntax->b);
    Value indices =
        index.kind == VALUE_TUPLE ? index : (Value){.kind = VALUE_TUPLE, .count = 1, .items = &index};
    indices.at = syntax->at;
    if (owner.kind == VALUE_BUFFER)
        return buffer_subscript(r, owner.id, indices);
    if (owner.kind == VALUE_BUILTIN && owner.builtin->role == ROLE_BUFFER)
        return buffer_of_subscript(r, index);
    if (owner.kind == VALUE_BUILTIN && owner.builtin->role == ROLE_DTYPE)
        script_unsupported(r, syntax->at, "a local vector, %s[...],", owner.builtin->name);
    if (owner.kind == VALUE_OPAQUE && token_is(syntax->a->token, "metadata"))
        script_unsupported(r, syntax->at, "a value from the module's metadata");
    if (owner.kind == VALUE_PATH)
        script_builtin(r, syntax->a);
    if (owner.kind != VALUE_TUPLE)
        script_expected(r, "a buffer", owner);
    if (index.kind != VALUE_INT || index.integer < -owner.count || index.integer >= owner.count)
        script_fail(r, syntax->b->at, "expected a constant index into a list of %d", owner.count);
    Value item = owner.items[index.integer < 0 ? index.integer + owner.count : index.integer];
    item.at = syntax->at;
    return item;
}

static bool integer_power(WideInteger base, WideInteger exponent, WideInteger *result)
{
    *result = 1;
    for (int i = 0; i < exponent && exponent <= 64; i++)
        if (!integers_combine(OP_MUL, *result, base, result))
            return false;
    return exponent <= 64;
}

/* Arithmetic on two Python numbers. OP_NIL stands for `**`. */
static Value constants_apply(Reader *r, const Token *symbol, Op op, Value left, Value right)
{
    bool compares = operator_table[op].precedence == PRECEDENCE_COMPARISON;
    bool stays_bool =
        left.kind == VALUE_BOOL && right.kind == VALUE_BOOL && op >= OP_BIT_AND && op <= OP_BIT_XOR;
    Value result = {.kind = compares || stays_bool ? VALUE_BOOL : VALUE_INT, .at = left.at};
    if (op >= OP_DIV && op <= OP_FLOOR_MOD && as_double(right) == 0)
        script_fail(r, symbol->at, "division of a constant by zero");
    if (left.kind != VALUE_FLOAT && right.kind != VALUE_FLOAT && op != OP_DIV && (op || right.integer >= 0)) {
        bool fits = op ? integers_combine(op, left.integer, right.integer, &result.integer)
                       : integer_power(left.integer, right.integer, &result.integer);
        if (!fits || result.integer > UINT64_MAX || result.integer < -(WideInteger)UINT64_MAX)
            script_fail(r, symbol->at, "this constant needs more than 64 bits");
        return result;
    }
    if (op > OP_DIV && !compares)
        script_fail(r, symbol->at, "`%.*s` takes integers", symbol->length, symbol->text);
    double value =
        op ? doubles_combine(op, as_double(left), as_double(right)) : pow(as_double(left), as_double(right));
    if (!op && !isfinite(value))
        script_fail(r, symbol->at, "this power is not a finite number");
    result.integer = value != 0;
    return compares ? result : (Value){.kind = VALUE_FLOAT, .at = left.at, .number = value};
}

Value script_apply(Reader *r, const Token *symbol, Op op, Value left, Value right)
{
    bool is_logical = op == OP_AND || op == OP_OR;
    if (is_number(left) && is_number(right) && is_logical)
        return (as_double(left) != 0) == (op == OP_AND) ? right : left;
    if (is_number(left) && is_number(right))
        return constants_apply(r, symbol, op, left, right);
    if (op == OP_NIL)
        script_fail(r, symbol->at, "`%.*s` does not apply to TIR expressions", symbol->length, symbol->text);
    Id result = typed_operate(r, op, left, right, left.at);
    if (op == OP_DIV && dtypes[typed_type(r, result)].kind == KIND_INT)
        script_fail(r, symbol->at, "`/` on integers is ambiguous: use `//` or T.truncdiv");
    return value_of_node(r, result, left.at);
}

static Value binary(Reader *r, const Syntax *syntax)
{
    Op op = syntax->token->op;
    Value left = script_evaluate(r, syntax->a);
    if (left.kind == VALUE_BOOL && op == (left.integer ? OP_OR : OP_AND))
        return left;
    return script_apply(r, syntax->token, op, left, script_evaluate(r, syntax->b));
}

static Value comparison(Reader *r, const Syntax *syntax)
{
    Value left = script_evaluate(r, syntax->a);
    Value result = {0};
    FOR_EACH_SYNTAX (link, syntax->b) {
        Value right = script_evaluate(r, link->a);
        Value test = script_apply(r, link->token, link->token->op, left, right);
        result = link == syntax->b ? test : script_apply(r, link->token, OP_AND, result, test);
        left = right;
    }
    return result;
}

static Value unary(Reader *r, const Syntax *syntax)
{
    Op op = syntax->token->op;
    Value operand = script_evaluate(r, syntax->a);
    Value factor = {.kind = VALUE_INT, .at = syntax->at, .integer = op == OP_ADD ? 1 : -1};
    operand.at = syntax->at;
    if (op == OP_ADD || op == OP_SUB) {
        if (operand.kind == VALUE_EXPRESSION && dtypes[typed_type(r, operand.id)].kind == KIND_INT)
            factor = value_of_node(r, typed_literal(r, typed_type(r, operand.id), factor), syntax->at);
        return script_apply(r, syntax->token, OP_MUL, operand, factor);
    }
    if (is_number(operand) && op == OP_NOT)
        return (Value){.kind = VALUE_BOOL, .at = syntax->at, .integer = as_double(operand) == 0};
    if (is_number(operand))
        return script_apply(r, syntax->token, OP_BIT_XOR, operand, factor);
    return value_of_node(r, typed_construct(r, op, typed_expression(r, operand), NIL, syntax->at),
                         syntax->at);
}

static Value conditional(Reader *r, const Syntax *syntax)
{
    Value condition = script_evaluate(r, syntax->a);
    if (condition.kind == VALUE_BOOL)
        return script_evaluate(r, condition.integer ? syntax->b : syntax->c);
    Value then = script_evaluate(r, syntax->b);
    Value otherwise = script_evaluate(r, syntax->c);
    return value_of_node(r, typed_choice(r, condition, then, otherwise, syntax->at), syntax->at);
}

static Value attribute(Reader *r, const Syntax *syntax)
{
    /* TVM prints the type of a pointer as T.handle(...).ty. */
    if (token_is(syntax->token, "ty") && syntax->a->kind == SYNTAX_CALL) {
        const Builtin *builtin = script_builtin(r, syntax->a);
        if (builtin && builtin->role == ROLE_DTYPE)
            return (Value){.kind = VALUE_STRING, .at = syntax->at, .text = dtypes[builtin->code].name};
    }
    return script_member(r, script_evaluate(r, syntax->a), syntax->token);
}

Value script_evaluate(Reader *r, const Syntax *syntax)
{
    static Value (*const rules[])(Reader *, const Syntax *) = {
        [SYNTAX_ATTRIBUTE] = attribute, [SYNTAX_CALL] = script_call,      [SYNTAX_SUBSCRIPT] = subscript,
        [SYNTAX_TUPLE] = sequence,      [SYNTAX_DICTIONARY] = dictionary, [SYNTAX_UNARY] = unary,
        [SYNTAX_BINARY] = binary,       [SYNTAX_COMPARISON] = comparison, [SYNTAX_CONDITIONAL] = conditional,
        [SYNTAX_SLICE] = slice};
    switch (syntax->kind) {
    case SYNTAX_NAME: return name_evaluate(r, syntax->token);
    case SYNTAX_NUMBER: return number_literal(r, syntax->token);
    case SYNTAX_STRING: return string_literal(r, syntax->token);
    case SYNTAX_LAMBDA: script_unsupported(r, syntax->at, "a lambda");
    case SYNTAX_STARRED: script_fail(r, syntax->at, "`*` is read only within a list or an index");
    default: return rules[syntax->kind](r, syntax);
    }
}

static void evaluate_into(Reader *r, void *argument)
{
    Value *value = argument;
    const Syntax *syntax = syntax_of_expression(r->pool, value->text, &r->error);
    if (syntax)
        *value = script_evaluate(r, syntax);
}

/* A dimension written as a string. Positions inside it become that of the string. */
Value script_quoted(Reader *r, Value string)
{
    if (r->quote_depth)
        script_fail(r, string.at, "a quoted dimension holds another");
    Value value = string;
    Id first = r->ir->arena.count;
    r->quote_depth++;
    if (!script_attempt(r, evaluate_into, &value)) {
        r->error.at = string.at;
        longjmp(*r->on_error, 1);
    }
    r->quote_depth--;
    for (Id id = first; id < r->ir->arena.count; id++)
        r->ir->arena.nodes[id].at = string.at;
    value.at = string.at;
    return value;
}

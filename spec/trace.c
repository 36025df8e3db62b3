/* Traces as Python: calls of a schedule's methods, alone or in one function. */
#include "spec/trace.h"

#include "spec/script/syntax.h"
#include "spec/script/text.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    Pool *pool;
    Diagnostic *error;
} TraceReader;

static Argument argument_of(const TraceReader *r, const Syntax *syntax);

static Argument fail(const TraceReader *r, Position at, const char *message)
{
    if (r->error->status == READ_OK)
        *r->error = (Diagnostic){READ_INVALID, at, message};
    return (Argument){0};
}

static const char *spelling(const TraceReader *r, const Token *token)
{
    return pool_text(r->pool, token->text, (size_t)token->length);
}

static Argument name_of(const TraceReader *r, const Token *token)
{
    if (token_is(token, "None"))
        return (Argument){0};
    if (token_is(token, "True") || token_is(token, "False"))
        return (Argument){.kind = ARGUMENT_BOOL, .integer = token_is(token, "True")};
    return (Argument){.kind = ARGUMENT_NAME, .text = spelling(r, token)};
}

static Argument number_of(const TraceReader *r, const Token *token)
{
    const char *digits = spelling(r, token);
    Argument number = {.kind = strpbrk(digits, ".eE") ? ARGUMENT_FLOAT : ARGUMENT_INTEGER};
    char *end;
    errno = 0;
    if (number.kind == ARGUMENT_FLOAT)
        number.number = double_from_text(digits, &end);
    else
        number.integer = strtoll(digits, &end, 10);
    return *end || errno ? fail(r, token->at, "expected a decimal number that fits in 64 bits") : number;
}

static Argument string_of(const TraceReader *r, const Token *token)
{
    const char *problem = "expected one string";
    const char *text = token[1].kind == TOKEN_STRING ? NULL : string_decode(r->pool, token, &problem);
    return text ? (Argument){.kind = ARGUMENT_STRING, .text = text} : fail(r, token->at, problem);
}

static Argument with_room(const TraceReader *r, ArgumentKind kind, int count)
{
    return (Argument){.kind = kind, .items = NEW(r->pool, Argument, count)};
}

static Argument list_of(const TraceReader *r, const Syntax *items)
{
    Argument list = with_room(r, ARGUMENT_LIST, syntax_count(items));
    FOR_EACH_SYNTAX (item, items)
        list.items[list.count++] = argument_of(r, item);
    return list;
}

static Argument dictionary_of(const TraceReader *r, const Syntax *pairs)
{
    Argument dictionary = with_room(r, ARGUMENT_DICTIONARY, syntax_count(pairs));
    FOR_EACH_SYNTAX (pair, pairs) {
        if (pair->kind != SYNTAX_PAIR || pair->a->kind != SYNTAX_STRING || !pair->b)
            return fail(r, pair->at, "expected a string as the key");
        dictionary.items[dictionary.count] = argument_of(r, pair->b);
        dictionary.items[dictionary.count++].keyword = string_of(r, pair->a->token).text;
    }
    return dictionary;
}

static Argument lambda_of(const TraceReader *r, const Syntax *syntax)
{
    Argument lambda = with_room(r, ARGUMENT_LAMBDA, syntax_count(syntax->a) + 1);
    FOR_EACH_SYNTAX (parameter, syntax->a) {
        if (parameter->kind != SYNTAX_PARAMETER || parameter->token->kind != TOKEN_NAME)
            return fail(r, parameter->at, "expected the name of a parameter");
        lambda.items[lambda.count++] =
            (Argument){.kind = ARGUMENT_NAME, .text = spelling(r, parameter->token)};
    }
    lambda.items[lambda.count++] = argument_of(r, syntax->b);
    return lambda;
}

static Argument operation(const TraceReader *r, Op op, Argument left, Argument right)
{
    Argument made = {.kind = ARGUMENT_OPERATION, .op = op, .count = 2};
    made.items = pool_copy(r->pool, (Argument[]){left, right}, 2, sizeof left);
    return made;
}

static Argument negation_of(const TraceReader *r, const Syntax *syntax)
{
    Argument operand = argument_of(r, syntax->a);
    if (!token_is(syntax->token, "-"))
        return fail(r, syntax->at, "this operator has no meaning in a trace");
    if (operand.kind != ARGUMENT_INTEGER && operand.kind != ARGUMENT_FLOAT)
        return operation(r, OP_SUB, (Argument){.kind = ARGUMENT_INTEGER}, operand);
    operand.integer = -operand.integer;
    operand.number = -operand.number;
    return operand;
}

static Argument cast(const TraceReader *r, Dtype type, Argument operand)
{
    if (operand.kind == ARGUMENT_INTEGER && dtype_is_float(type))
        operand = (Argument){.kind = ARGUMENT_FLOAT, .number = (double)operand.integer};
    if (operand.kind != ARGUMENT_INTEGER && operand.kind != ARGUMENT_FLOAT && operand.kind != ARGUMENT_BOOL) {
        operand = operation(r, OP_CAST, operand, (Argument){0});
        operand.count = 1;
    }
    operand.type = type;
    return operand;
}

/* T.int64(1), T.Cast("int64", x), T.min(x, y) and the like. */
static Argument call_of(const TraceReader *r, const Syntax *syntax)
{
    static const struct {
        const char *name;
        Op op;
    } operators[] = {{"min", OP_MIN},
                     {"max", OP_MAX},
                     {"floordiv", OP_FLOOR_DIV},
                     {"floormod", OP_FLOOR_MOD},
                     {"bitwise_and", OP_BIT_AND},
                     {"bitwise_or", OP_BIT_OR},
                     {"bitwise_xor", OP_BIT_XOR},
                     {"shift_left", OP_SHIFT_LEFT},
                     {"shift_right", OP_SHIFT_RIGHT}};
    const Token *name = syntax->a->token;
    if (syntax->a->kind == SYNTAX_ATTRIBUTE && token_is(name, "from_func") && syntax->b &&
        syntax->b->kind == SYNTAX_LAMBDA)
        return lambda_of(r, syntax->b);
    if (syntax->a->kind == SYNTAX_ATTRIBUTE && token_is(name, "undef"))
        return (Argument){.kind = ARGUMENT_OPERATION, .op = OP_UNDEF};
    Argument given = list_of(r, syntax->b);
    Dtype type;
    if (syntax->a->kind != SYNTAX_ATTRIBUTE && syntax->a->kind != SYNTAX_NAME)
        return fail(r, syntax->at, "expected the name of a function");
    if (given.count == 1 && dtype_named(name->text, (size_t)name->length, &type))
        return cast(r, type, given.items[0]);
    if (given.count == 2 && token_is(name, "Cast") && given.items[0].kind == ARGUMENT_STRING &&
        dtype_named(given.items[0].text, strlen(given.items[0].text), &type))
        return cast(r, type, given.items[1]);
    for (size_t i = 0; given.count == 2 && i < sizeof operators / sizeof *operators; i++)
        if (token_is(name, operators[i].name))
            return operation(r, operators[i].op, given.items[0], given.items[1]);
    return fail(r, syntax->at, "this call has no meaning in a trace; pass the output of `print(sch.trace)`");
}

static Argument argument_of(const TraceReader *r, const Syntax *syntax)
{
    switch (syntax->kind) {
    case SYNTAX_NAME: return name_of(r, syntax->token);
    case SYNTAX_NUMBER: return number_of(r, syntax->token);
    case SYNTAX_STRING: return string_of(r, syntax->token);
    case SYNTAX_TUPLE: return list_of(r, syntax->a);
    case SYNTAX_DICTIONARY: return dictionary_of(r, syntax->a);
    case SYNTAX_LAMBDA: return lambda_of(r, syntax);
    case SYNTAX_UNARY: return negation_of(r, syntax);
    case SYNTAX_CALL: return call_of(r, syntax);
    default: break;
    }
    if (syntax->kind == SYNTAX_BINARY && syntax->token->op != OP_NIL)
        return operation(r, (Op)syntax->token->op, argument_of(r, syntax->a), argument_of(r, syntax->b));
    return fail(r, syntax->at, "this has no meaning in a trace; pass the output of `print(sch.trace)`");
}

Argument argument_read(Pool *pool, const char *text, Diagnostic *error)
{
    const TraceReader r = {pool, error};
    const Syntax *syntax = syntax_of_expression(pool, text, error);
    return syntax ? argument_of(&r, syntax) : fail(&r, (Position){0}, "expected an expression");
}

static void read_results(const TraceReader *r, Instruction *instruction, const Syntax *target)
{
    instruction->unpacks = target->kind == SYNTAX_TUPLE;
    FOR_EACH_SYNTAX (name, instruction->unpacks ? target->a : target) {
        if (name->kind != SYNTAX_NAME || target->next)
            fail(r, name->at, "expected a name for the result");
        else
            PUSH(r->pool, instruction->results, spelling(r, name->token));
    }
}

static void read_statement(const TraceReader *r, Trace *trace, const Syntax *statement)
{
    bool is_docstring = statement->kind == SYNTAX_EXPRESSION && statement->a->kind == SYNTAX_STRING;
    if (is_docstring || statement->kind == SYNTAX_IMPORT ||
        (statement->kind == SYNTAX_OTHER && token_is(statement->token, "pass")))
        return;
    const Syntax *call = statement->kind == SYNTAX_ASSIGN       ? statement->b
                         : statement->kind == SYNTAX_EXPRESSION ? statement->a
                                                                : NULL;
    if (!call || call->kind != SYNTAX_CALL || call->a->kind != SYNTAX_ATTRIBUTE ||
        call->a->a->kind != SYNTAX_NAME) {
        fail(r, statement->at,
             statement->kind == SYNTAX_ERROR ? statement->message
                                             : "expected an instruction, such as `sch.unroll(loop=l1)`");
        return;
    }
    Instruction instruction = {.name = spelling(r, call->a->token), .at = call->a->token->at};
    if (statement->kind == SYNTAX_ASSIGN)
        read_results(r, &instruction, statement->a);
    FOR_EACH_SYNTAX (given, call->b) {
        Argument argument = argument_of(r, given->kind == SYNTAX_KEYWORD ? given->a : given);
        argument.keyword = given->kind == SYNTAX_KEYWORD ? spelling(r, given->token) : NULL;
        PUSH(r->pool, instruction.arguments, argument);
    }
    PUSH(r->pool, trace->instructions, instruction);
}

void trace_read_python(Pool *pool, Trace *trace)
{
    const TraceReader r = {pool, &trace->error};
    FOR_EACH_SYNTAX (statement, syntax_of_file(pool, trace->text, &trace->error)) {
        if (statement->kind != SYNTAX_DEF || statement->next)
            read_statement(&r, trace, statement);
        else
            FOR_EACH_SYNTAX (inner, statement->c)
                read_statement(&r, trace, inner);
    }
}

Trace trace_read(Pool *pool, const char *text, size_t length)
{
    size_t mark = byte_order_mark_length(text, length);
    Trace trace = {.text = pool_text(pool, length ? text + mark : "", length - mark)};
    char first = trace.text[strspn(trace.text, " \t\r\n")];
    if (length > MAX_TEXT_BYTES)
        trace.error = (Diagnostic){READ_INVALID, {0}, "the trace is longer than 32 MiB"};
    else if (strlen(trace.text) != length - mark)
        trace.error = (Diagnostic){
            READ_INVALID, {0}, "the text holds a NUL byte: it must be UTF-8, not UTF-16 or binary"};
    else if (first == '\0')
        trace.error = (Diagnostic){READ_INVALID, {0}, "the file is empty"};
    else if (first == '[')
        trace_read_json(pool, &trace);
    else
        trace_read_python(pool, &trace);
    return trace;
}

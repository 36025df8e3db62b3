#include "spec/assume.h"

#include "spec/script/context.h"

typedef struct {
    Signature signature;
    Assumption *assumption;
} Reading;

static bool reads_cells(const Ir *ir, Id id)
{
    Node node = ir_get(ir, id);
    return id != NIL && (node.op == OP_LOAD || node.op == OP_UNDEF || reads_cells(ir, node.a) ||
                         reads_cells(ir, node.b) || reads_cells(ir, node.c));
}

static Id over_scalars(Reader *r, Id expression, Position at)
{
    if (reads_cells(r->ir, expression))
        script_fail(r, at, "an assumption may use sizes, scalars and whole buffers, but not single cells");
    return expression;
}

static int buffer_number(Reader *r, const Reading *reading, Value buffer)
{
    for (int i = 0; buffer.kind == VALUE_BUFFER && i < reading->signature.buffers.count; i++)
        if (reading->signature.buffers.at[i] == buffer.id)
            return i;
    script_expected(r, "a parameter buffer", buffer);
}

/* Narrows the range by `cell op bound`. Between integers a strict bound moves by one. */
static void bound_add(Reader *r, Assumption *range, Dtype cell_type, Op op, Value bound)
{
    bool is_strict = op == OP_LT || op == OP_GT;
    bool is_bare = bound.kind == VALUE_INT || bound.kind == VALUE_FLOAT;
    if (op == OP_NE || (is_strict && dtype_is_float(cell_type)))
        script_fail(r, bound.at, "a range takes `<=`, `>=` or `==`, and on integers also `<` or `>`");
    Id id = dtype_is_float(cell_type) ? typed_expression(r, bound) : typed_integer(r, bound);
    if (dtype_is_float(cell_type) && is_bare)
        id = typed_literal(r, cell_type, bound);
    if (is_strict) {
        Id one = ir_int(r->ir, TYPE_INT64, 1); /* in the bound's own type, it might wrap */
        id = typed_combine(r, op == OP_LT ? OP_SUB : OP_ADD, id, one, bound.at);
    }
    over_scalars(r, id, bound.at);
    if (op != OP_LT && op != OP_LE)
        range->lowest = range->lowest == NIL ? id : typed_combine(r, OP_MAX, range->lowest, id, bound.at);
    if (op != OP_GT && op != OP_GE)
        range->highest = range->highest == NIL ? id : typed_combine(r, OP_MIN, range->highest, id, bound.at);
}

static Op mirrored(Op op)
{
    return op == OP_LT ? OP_GT : op == OP_LE ? OP_GE : op == OP_GT ? OP_LT : op == OP_GE ? OP_LE : op;
}

/* False if the comparison is not about a buffer. */
static bool range_read(Reader *r, const Reading *reading, const Syntax *comparison)
{
    Assumption *range = reading->assumption;
    int bounds = 0;
    Value left = script_evaluate(r, comparison->a);
    FOR_EACH_SYNTAX (link, comparison->b) {
        Value right = script_evaluate(r, link->a);
        bool is_left = left.kind == VALUE_BUFFER;
        if (is_left || right.kind == VALUE_BUFFER) {
            Value buffer = is_left ? left : right;
            int number = buffer_number(r, reading, buffer);
            if (bounds++ && number != range->buffer)
                script_fail(r, buffer.at, "give each buffer's range as an assumption of its own");
            range->buffer = number;
            bound_add(r, range, typed_type(r, buffer.id),
                      is_left ? link->token->op : mirrored(link->token->op), is_left ? right : left);
        }
        left = right;
    }
    if (bounds && bounds != syntax_count(comparison->b))
        script_fail(r, comparison->at, "give a range and a relation between scalars as two assumptions");
    return bounds;
}

static void assumption_parse(Reader *r, void *argument)
{
    const Reading *reading = argument;
    Assumption *out = reading->assumption;
    const Syntax *syntax = syntax_of_expression(r->pool, out->text, &r->error);
    if (!syntax)
        return;
    const Token *callee = syntax->kind == SYNTAX_CALL ? syntax->a->token : syntax->token;
    if (syntax->kind == SYNTAX_CALL && (token_is(callee, "distinct") || token_is(callee, "sorted"))) {
        out->kind = token_is(callee, "sorted") ? ASSUME_SORTED : ASSUME_DISTINCT;
        Builtin property = {.name = out->kind == ASSUME_SORTED ? "sorted" : "distinct"};
        Value buffer;
        call_arguments(r, (Call){&property, syntax, syntax->at}, "buffer", &buffer);
        out->buffer = buffer_number(r, reading, buffer);
    } else if (syntax->kind == SYNTAX_COMPARISON && range_read(r, reading, syntax)) {
        out->kind = ASSUME_RANGE;
    } else {
        out->kind = ASSUME_RELATION;
        out->relation = over_scalars(r, typed_condition(r, script_evaluate(r, syntax)), syntax->at);
    }
}

bool assumption_read(Pool *pool, Ir *ir, Id function, const char *text, Assumption *out, Diagnostic *error)
{
    *out = (Assumption){.text = pool_text(pool, text, strlen(text))};
    Reading reading = {signature_of(pool, (Function){ir, function}), out};
    return function_attempt(ir, function, assumption_parse, &reading, error);
}

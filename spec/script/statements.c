/* Statements. Each pushes what it makes onto the reader's stack. */
#include "spec/script/context.h"

static void emit(Reader *r, Id statement)
{
    PUSH(r->pool, r->stack, statement);
}

void store_emit(Reader *r, Value cell, Value value, Position at)
{
    Id load = typed_expression(r, cell);
    Node node = ir_get(r->ir, load);
    Id stored = typed_cast(r, (Dtype)node.type, typed_expression(r, value));
    emit(r, script_make(r, (Node){.op = OP_STORE, .a = node.a, .b = node.b, .c = stored, .at = at}));
}

static Value only_cell(Reader *r, Id buffer, Position at)
{
    return buffer_subscript(r, buffer, (Value){.kind = VALUE_INT, .at = at});
}

static void let_define(Reader *r, const Token *name, Id value)
{
    if (dtypes[typed_type(r, value)].kind == KIND_NONE)
        script_unsupported(r, name->at, "a let of a pointer");
    Id variable =
        script_named(r, (Node){.op = OP_VAR, .type = (int)typed_type(r, value), .at = name->at}, "_");
    emit(r, script_make(r, (Node){.op = OP_BIND, .a = variable, .b = value, .at = name->at}));
    name_define(r, name->text, name->length, value_fresh(r, variable, name->at));
}

static void scalar_define(Reader *r, const Token *name, Dtype type, Value value)
{
    if (r->function->assignment_is_let || dtypes[type].kind == KIND_NONE) {
        let_define(r, name, typed_cast(r, type, typed_expression(r, value)));
        return;
    }
    Id buffer = scalar_allocate(r, type, name->at);
    name_define(r, name->text, name->length, (Value){.kind = VALUE_SCALAR, .takes_name = true, .id = buffer});
    if (value.kind != VALUE_NONE)
        store_emit(r, only_cell(r, buffer, name->at), value, name->at);
}

/* The buffer of one cell that the value is, or is a load of. NIL if there is none. */
static Id one_cell_buffer(const Reader *r, Value value)
{
    bool is_load = value.kind == VALUE_EXPRESSION && ir_get(r->ir, value.id).op == OP_LOAD;
    if (value.kind != VALUE_SCALAR && value.kind != VALUE_BUFFER && !is_load)
        return NIL;
    Id buffer = is_load ? ir_get(r->ir, value.id).a : value.id;
    Node shape = ir_get(r->ir, ir_get(r->ir, buffer).a);
    Node extent = ir_get(r->ir, shape.a);
    return shape.b == NIL && extent.op == OP_INT && extent.k == 1 ? buffer : NIL;
}

/* `n = T.int64()` at the top of a function repeats a size of the signature, if there is one of that name. */
static bool repeats_size(Reader *r, const Token *name, Value value)
{
    Id size = *lookup_name(r->pool, &r->function->sizes, name->text, (size_t)name->length);
    if (size == NIL || value.kind != VALUE_EXPRESSION || !script_facts(r, value.id)->is_unbound ||
        !r->block->is_root || r->function->loop_depth)
        return false;
    if (typed_type(r, size) != typed_type(r, value.id))
        script_fail(r, name->at, "`%.*s` is already a size of type %s", name->length, name->text,
                    dtypes[typed_type(r, size)].name);
    if ((*lookup_node(r->pool, &r->function->declared, size))++)
        script_fail(r, name->at, "`%.*s` is declared twice", name->length, name->text);
    return true;
}

static void name_assign(Reader *r, const Token *name, Value value)
{
    bool is_computed = value.kind == VALUE_BOOL || value.kind == VALUE_INT || value.kind == VALUE_FLOAT ||
                       value.kind == VALUE_EXPRESSION;
    if (value.kind == VALUE_REGION && !value.takes_name)
        script_facts(r, value.id)->is_named = true;
    if (r->function && value.takes_name && repeats_size(r, name, value))
        value = value_of_node(r, name_size(r, name, TYPE_VOID), name->at);
    else if (r->function && is_computed && !value.takes_name) {
        scalar_define(r, name, typed_type(r, typed_expression(r, value)), value);
        return;
    }
    name_define(r, name->text, name->length, value);
}

void target_bind(Reader *r, const Syntax *target, Value value)
{
    if (target->kind == SYNTAX_NAME) {
        name_assign(r, target->token, value);
        return;
    }
    if (target->kind != SYNTAX_TUPLE)
        script_fail(r, target->at, "expected a name to assign to");
    int count = syntax_count(target->a);
    if ((value.kind == VALUE_TUPLE ? value.count : 1) != count)
        script_expected(r, pool_format(r->pool, "%d value%s", count, count == 1 ? "" : "s"), value);
    const Value *items = value.kind == VALUE_TUPLE ? value.items : &value;
    FOR_EACH_SYNTAX (part, target->a) {
        Value item = *items++;
        item.takes_name |= value.takes_name;
        target_bind(r, part, item);
    }
}

/* Assigning to the name of any one-cell buffer, or of its cell, stores into it, unless T.meta_var wraps the value. */
static void assign(Reader *r, const Syntax *target, Value value)
{
    const Value *old =
        target->kind == SYNTAX_NAME ? name_find(r, target->token->text, target->token->length) : NULL;
    Id stored = old && !r->function->assignment_is_let ? one_cell_buffer(r, *old) : NIL;
    if (target->kind == SYNTAX_SUBSCRIPT) {
        Value owner = script_evaluate(r, target->a);
        if (owner.kind != VALUE_BUFFER)
            script_expected(r, "a buffer", owner);
        store_emit(r, script_evaluate(r, target), value, target->at);
    } else if (stored != NIL && value.kind != VALUE_BUFFER && !value.is_meta) {
        store_emit(r, only_cell(r, stored, target->at), value, target->at);
    } else {
        target_bind(r, target, value);
    }
}

static void assignment_read(Reader *r, const Syntax *syntax)
{
    if (syntax->a->next)
        script_fail(r, syntax->at, "TVMScript has no chained assignment");
    Id first = r->ir->arena.count;
    Value value = script_evaluate(r, syntax->b);
    /* TVM evaluates each item of a named list there, and again wherever the item is used. */
    if (value.kind == VALUE_TUPLE && !value.is_meta && syntax->a->kind == SYNTAX_NAME)
        for (Id id = first; id < r->ir->arena.count; id++)
            if (ir_get(r->ir, id).op == OP_CALL)
                script_unsupported(r, value.at, "a call or a vector in a list that is assigned to one name");
    assign(r, syntax->a, value);
}

static void update_read(Reader *r, const Syntax *syntax)
{
    Token symbol = *syntax->token;
    symbol.length--;
    Op op = OP_SHIFT_RIGHT;
    while (op >= OP_ADD && !(operator_table[op].symbol && token_is(&symbol, operator_table[op].symbol)))
        op--;
    Value old = script_evaluate(r, syntax->a);
    assign(r, syntax->a,
           script_apply(r, &symbol, op < OP_ADD ? OP_NIL : op, old, script_evaluate(r, syntax->b)));
}

static Dtype annotation_dtype(Reader *r, const Syntax *annotation)
{
    script_builtin(r, annotation);
    return value_dtype(r, script_evaluate(r, annotation));
}

/* x: T.let = v, x: T.let[T.int32] = v, or x: T.int32 = v for a mutable scalar. */
static void declaration_read(Reader *r, const Syntax *syntax)
{
    if (syntax->a->kind != SYNTAX_NAME)
        script_fail(r, syntax->at, "expected a name to declare");
    bool has_subscript = syntax->c->kind == SYNTAX_SUBSCRIPT;
    const Builtin *head = script_builtin(r, has_subscript ? syntax->c->a : syntax->c);
    bool is_let = head && head->role == ROLE_LET;
    Dtype type =
        is_let && !has_subscript ? TYPE_VOID : annotation_dtype(r, is_let ? syntax->c->b : syntax->c);
    Value value = syntax->b ? script_evaluate(r, syntax->b) : (Value){.at = syntax->at};
    if (!is_let) {
        scalar_define(r, syntax->a->token, type, value);
        return;
    }
    if (value.kind == VALUE_TUPLE || value.kind == VALUE_STRING)
        script_unsupported(r, value.at, "a let of a tuple or a string");
    Id id = typed_expression(r, value);
    let_define(r, syntax->a->token, type == TYPE_VOID ? id : typed_cast(r, type, id));
}

/* A literal does nothing: T.evaluate(0) is how TVM prints an empty statement. */
static void evaluation_emit(Reader *r, Value value)
{
    Id id = typed_expression(r, value);
    if (ir_get(r->ir, id).op != OP_INT)
        emit(r, script_make(r, (Node){.op = OP_EVALUATE, .a = id, .at = value.at}));
}

Value call_evaluate(Reader *r, Call call)
{
    block_around(r, call);
    Value value;
    call_arguments(r, call, "value", &value);
    evaluation_emit(r, value);
    return (Value){.at = call.at};
}

static void expression_statement_read(Reader *r, const Syntax *syntax)
{
    if (syntax->kind == SYNTAX_STRING)
        return;
    Value value = script_evaluate(r, syntax);
    if (value.kind != VALUE_NONE && value.kind != VALUE_BUFFER && !value.takes_name)
        evaluation_emit(r, value);
}

static void statements_read(Reader *r, const Syntax *statements);

static Id test_read(Reader *r, Value test)
{
    Id id = typed_expression(r, test);
    if (dtype_of_lane(typed_type(r, id)) != TYPE_BOOL)
        id = typed_combine(r, OP_NE, id, typed_zero(r, typed_type(r, id), test.at), test.at);
    return typed_condition(r, value_of_node(r, id, test.at));
}

static void while_read(Reader *r, const Syntax *syntax)
{
    Node node = {.op = OP_WHILE, .a = test_read(r, script_evaluate(r, syntax->a)), .at = syntax->at};
    node.b = body_read(r, syntax->b);
    emit(r, script_make(r, node));
}

static void assert_read(Reader *r, const Syntax *syntax)
{
    Value condition = script_evaluate(r, syntax->a);
    condition = value_of_node(r, test_read(r, condition), condition.at);
    Value message = syntax->b ? script_evaluate(r, syntax->b) : (Value){.kind = VALUE_STRING, .text = ""};
    evaluation_emit(r, value_of_node(r, assertion_make(r, condition, message, syntax->at), syntax->at));
}

/* A test on Python constants picks a branch as the text is read. */
static void if_read(Reader *r, const Syntax *syntax)
{
    Value test = script_evaluate(r, syntax->a);
    if (test.kind == VALUE_BOOL) {
        statements_read(r, test.integer ? syntax->b : syntax->c);
        return;
    }
    Node node = {.op = OP_IF, .a = test_read(r, test), .at = syntax->at};
    node.b = body_read(r, syntax->b);
    node.c = body_read(r, syntax->c);
    emit(r, script_make(r, node));
}

static void other_read(Reader *r, const Token *keyword)
{
    if (token_is(keyword, "return") || token_is(keyword, "break") || token_is(keyword, "continue"))
        script_unsupported(r, keyword->at, "`%.*s`", keyword->length, keyword->text);
    if (!token_is(keyword, "pass"))
        script_fail(r, keyword->at, "this statement is not TVMScript" ADVICE_TO_PRINT);
}

static void statements_read(Reader *r, const Syntax *statements)
{
    FOR_EACH_SYNTAX (syntax, statements)
        switch (syntax->kind) {
        case SYNTAX_EXPRESSION: expression_statement_read(r, syntax->a); break;
        case SYNTAX_ASSIGN: assignment_read(r, syntax); break;
        case SYNTAX_UPDATE: update_read(r, syntax); break;
        case SYNTAX_DECLARE: declaration_read(r, syntax); break;
        case SYNTAX_FOR: emit(r, for_read(r, syntax)); break;
        case SYNTAX_WITH: emit(r, with_read(r, syntax)); break;
        case SYNTAX_IF: if_read(r, syntax); break;
        case SYNTAX_WHILE: while_read(r, syntax); break;
        case SYNTAX_ASSERT: assert_read(r, syntax); break;
        case SYNTAX_ERROR: script_fail(r, syntax->at, "%s", syntax->message);
        default: other_read(r, syntax->token);
        }
}

/* A let, an allocation or a T.attr waits on the stack without a body, and takes all that follows it. */
Id body_close(Reader *r, int first)
{
    Id rest = NIL;
    while (r->stack.count > first) {
        Id statement = r->stack.at[--r->stack.count];
        Node node = ir_get(r->ir, statement);
        if ((node.op == OP_BIND || node.op == OP_ALLOCATE) && node.c == NIL) {
            node.c = rest;
            rest = script_make(r, node);
        } else if (node.op == OP_IF && node.a == NIL) {
            node.a = typed_expression(r, (Value){.kind = VALUE_BOOL, .at = node.at, .integer = true});
            node.b = rest;
            rest = script_make(r, node);
        } else {
            rest = ir_sequence(r->ir, (Id[]){statement, rest}, 2);
        }
    }
    return rest;
}

Id body_read(Reader *r, const Syntax *statements)
{
    int first = r->stack.count;
    int kept = r->bindings.count;
    r->block->depth++;
    statements_read(r, statements);
    r->block->depth--;
    names_release(r, kept);
    return body_close(r, first);
}

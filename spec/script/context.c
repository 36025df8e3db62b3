/* Errors, limits, names and values. */
#include "spec/script/context.h"

Reader *script_reader_new(Pool *pool, Ir *ir)
{
    static const char *const predefined[][2] = {
        {"T", "T"},         {"I", "I"},         {"R", "R"},     {"tvm", "tvm"}, {"TypeVar", "typing.TypeVar"},
        {"range", "range"}, {"float", "float"}, {"min", "min"}, {"max", "max"}};
    Reader *r = NEW(pool, Reader, 1);
    *r = (Reader){.pool = pool, .ir = ir};
    for (size_t i = 0; i < sizeof predefined / sizeof *predefined; i++)
        name_define(r, predefined[i][0], (int)strlen(predefined[i][0]),
                    script_path(r, predefined[i][1], (Position){0}));
    name_define(r, "True", 4, (Value){.kind = VALUE_BOOL, .integer = 1});
    name_define(r, "False", 5, (Value){.kind = VALUE_BOOL});
    name_define(r, "metadata", 8, (Value){.kind = VALUE_OPAQUE});
    name_define(r, "None", 4, (Value){.kind = VALUE_NONE});
    return r;
}

bool script_attempt(Reader *r, void (*work)(Reader *, void *), void *argument)
{
    const Reader before = *r;
    jmp_buf on_error;
    r->on_error = &on_error;
    r->error = (Diagnostic){0};
    if (setjmp(on_error)) {
        names_release(r, before.bindings.count);
        r->stack.count = before.stack.count;
        r->quote_depth = before.quote_depth;
        r->function = before.function;
        r->block = before.block;
    } else {
        work(r, argument);
    }
    r->on_error = before.on_error;
    return r->error.status == READ_OK;
}

Diagnostic script_error(const Reader *r)
{
    Diagnostic error = r->error;
    error.message = error.message ? pool_text(r->ir->pool, error.message, strlen(error.message)) : NULL;
    return error;
}

_Noreturn void script_fail(Reader *r, Position at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    r->error = (Diagnostic){READ_INVALID, at, pool_vformat(r->pool, format, arguments)};
    va_end(arguments);
    longjmp(*r->on_error, 1);
}

_Noreturn void script_unsupported(Reader *r, Position at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *construct = pool_vformat(r->pool, format, arguments);
    va_end(arguments);
    r->error =
        (Diagnostic){READ_UNSUPPORTED, at, pool_format(r->pool, "%s has no meaning here yet", construct)};
    longjmp(*r->on_error, 1);
}

static const char *value_describe(Reader *r, Value value)
{
    switch (value.kind) {
    case VALUE_NONE: return "nothing";
    case VALUE_BOOL: return "a bool";
    case VALUE_INT: return "an integer";
    case VALUE_FLOAT: return "a float";
    case VALUE_STRING: return "a string";
    case VALUE_TUPLE: return pool_format(r->pool, "a list of %d", value.count);
    case VALUE_DICTIONARY: return "a dictionary";
    case VALUE_SLICE: return "a slice";
    case VALUE_EXPRESSION:
        return pool_format(r->pool, "an expression of type %s", dtypes[typed_type(r, value.id)].name);
    case VALUE_BUFFER:
    case VALUE_SCALAR: return "a whole buffer";
    case VALUE_REGION: return "a region";
    case VALUE_HANDLE: return "a handle";
    case VALUE_SIZE: return "a symbolic size";
    case VALUE_BUILTIN: return pool_format(r->pool, "`%s`", value.builtin->name);
    case VALUE_PATH: return pool_format(r->pool, "`%s`" ADVICE_TO_PRINT, value.text);
    case VALUE_OPAQUE: break;
    }
    return "a Python object" ADVICE_TO_PRINT;
}

_Noreturn void script_expected(Reader *r, const char *wanted, Value found)
{
    script_fail(r, found.at, "expected %s, found %s", wanted, value_describe(r, found));
}

/* The rest of a list or sequence adds no height, since those are walked with a loop. */
static NodeFacts measure(const Reader *r, Node node)
{
    NodeFacts facts = {.weight = 1};
    bool is_list = node.op == OP_CONS || node.op == OP_SEQUENCE;
    const Id children[] = {node.a, node.b, node.c, node.d};
    for (int i = 0; i < 4; i++) {
        NodeFacts child = children[i] == NIL ? (NodeFacts){0} : r->facts.at[children[i]];
        int height = child.height + !is_list;
        facts.height = height > facts.height ? height : facts.height;
        facts.weight += child.weight > MAX_EXPANDED_NODES ? MAX_EXPANDED_NODES : child.weight;
    }
    return facts;
}

NodeFacts *script_facts(Reader *r, Id id)
{
    while (r->facts.count <= id)
        PUSH(r->pool, r->facts, measure(r, ir_get(r->ir, r->facts.count)));
    return &r->facts.at[id];
}

Id script_make(Reader *r, Node node)
{
    Id id = ir_make(r->ir, node);
    const NodeFacts *facts = script_facts(r, id);
    if (facts->height > MAX_NESTING)
        script_fail(r, node.at, "the program is nested more than %d deep", MAX_NESTING);
    if (facts->weight > MAX_EXPANDED_NODES || id > MAX_EXPANDED_NODES)
        script_fail(r, node.at, "the program expands to more than %d nodes", MAX_EXPANDED_NODES);
    return id;
}

Id script_named(Reader *r, Node node, const char *name)
{
    node.k = ir_add_text(r->ir, name, strlen(name));
    return script_make(r, node);
}

void name_define(Reader *r, const char *name, int length, Value value)
{
    if (value.takes_name && (value.kind == VALUE_BUFFER || value.kind == VALUE_SCALAR ||
                             (value.kind == VALUE_EXPRESSION && ir_get(r->ir, value.id).op == OP_VAR))) {
        const char **text = &r->ir->strings.at[ir_get(r->ir, value.id).k];
        *text = strcmp(*text, "_") == 0 ? pool_text(r->ir->pool, name, (size_t)length) : *text;
    }
    value.takes_name = value.is_meta = false;
    int *innermost = lookup_name(r->pool, &r->binding_of, name, (size_t)length);
    PUSH(r->pool, r->bindings, (Binding){name, length, *innermost, value});
    *innermost = r->bindings.count;
}

const Value *name_find(Reader *r, const char *name, int length)
{
    int number = *lookup_name(r->pool, &r->binding_of, name, (size_t)length);
    return number ? &r->bindings.at[number - 1].value : NULL;
}

void names_release(Reader *r, int kept)
{
    while (r->bindings.count > kept) {
        const Binding *binding = &r->bindings.at[--r->bindings.count];
        ValueKind kind = binding->value.kind;
        *lookup_name(r->pool, &r->binding_of, binding->name, (size_t)binding->length) = binding->hidden;
        if (r->function && (kind == VALUE_BUFFER || kind == VALUE_EXPRESSION))
            *lookup_name(r->pool, &r->function->expired, binding->name, (size_t)binding->length) =
                binding->value.id;
    }
}

Id name_size(Reader *r, const Token *name, Dtype type)
{
    int *size = lookup_name(r->pool, &r->function->sizes, name->text, (size_t)name->length);
    if (*size == NIL) {
        int64_t text = ir_add_text(r->ir, name->text, (size_t)name->length);
        *size = script_make(r, (Node){.op = OP_VAR, .type = (int)type, .k = text, .at = name->at});
        script_facts(r, *size)->is_unbound = true;
    }
    return *size;
}

/* [binding] A name used after its scope has ended stands for a copy that nothing binds. */
static Value name_out_of_scope(Reader *r, const Token *name)
{
    if (r->function) {
        size_t length = (size_t)name->length;
        if (*lookup_name(r->pool, &r->function->sizes, name->text, length) != NIL ||
            (r->function->in_signature && r->quote_depth))
            return value_of_node(r, name_size(r, name, TYPE_INT32), name->at);
        Node expired = ir_get(r->ir, *lookup_name(r->pool, &r->function->expired, name->text, length));
        if (expired.op == OP_VAR || expired.op == OP_BUFFER) {
            expired.b = expired.c = NIL; /* a window's strides and offset ended with it */
            Id copy = script_make(r, expired);
            if (expired.op == OP_BUFFER)
                buffer_check_unbound(r, copy, name->at);
            return value_of_node(r, copy, name->at);
        }
    }
    script_fail(r, name->at, "`%.*s` is not defined%s", name->length, name->text,
                token_is(name + 1, "(") ? ADVICE_TO_PRINT : "");
}

Value name_evaluate(Reader *r, const Token *name)
{
    const Value *found = name_find(r, name->text, name->length);
    if (!found)
        return name_out_of_scope(r, name);
    Value value = *found;
    value.at = name->at;
    if (value.kind == VALUE_SIZE && r->function)
        return value_of_node(r, name_size(r, name, (Dtype)value.id), name->at);
    if (value.kind == VALUE_SCALAR)
        return buffer_subscript(r, value.id, (Value){.kind = VALUE_INT, .at = name->at});
    return value;
}

Value value_of_node(Reader *r, Id id, Position at)
{
    Op op = (Op)ir_get(r->ir, id).op;
    ValueKind kind = op == OP_BUFFER ? VALUE_BUFFER : op == OP_REGION ? VALUE_REGION : VALUE_EXPRESSION;
    return (Value){.kind = kind, .at = at, .id = id};
}

Value value_fresh(Reader *r, Id id, Position at)
{
    Value value = value_of_node(r, id, at);
    value.takes_name = true;
    return value;
}

const char *value_string(Reader *r, Value value)
{
    if (value.kind != VALUE_STRING)
        script_expected(r, "a string", value);
    return value.text;
}

static bool looks_like_dtype(const char *name)
{
    static const char *const stems[] = {"int", "uint", "float", "bfloat", "bool", "handle", "void", "custom"};
    for (size_t i = 0; i < sizeof stems / sizeof *stems; i++)
        if (strncmp(name, stems[i], strlen(stems[i])) == 0)
            return true;
    return false;
}

Dtype value_dtype(Reader *r, Value value)
{
    if (value.kind == VALUE_BUILTIN && value.builtin->role == ROLE_DTYPE)
        value = (Value){.kind = VALUE_STRING, .at = value.at, .text = dtypes[value.builtin->code].name};
    if (value.kind != VALUE_STRING)
        script_expected(r, "a dtype", value);
    Dtype type;
    if (dtype_named(value.text, strlen(value.text), &type) && dtypes[type].kind != KIND_NONE)
        return type;
    if (!looks_like_dtype(value.text))
        script_fail(r, value.at, "\"%s\" is not a dtype", value.text);
    script_unsupported(r, value.at, "the %sdtype %s", strchr(value.text, 'x') ? "vector " : "", value.text);
}

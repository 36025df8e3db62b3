/* A PrimFunc: its decorator, its signature and its sizes. */
#include "spec/script/context.h"
#include "spec/signature.h"

static void mark_bound(Reader *r, Id id)
{
    Node node = ir_get(r->ir, id);
    script_facts(r, id)->is_unbound = false;
    if (id != NIL) {
        mark_bound(r, node.a);
        mark_bound(r, node.b);
        mark_bound(r, node.c);
    }
}

void parameter_match(Reader *r, Value handle, Id buffer)
{
    if (r->function->parameters.at[handle.id] != NIL)
        script_fail(r, handle.at, "this parameter is already matched to a buffer");
    r->function->parameters.at[handle.id] = buffer;
    buffer_check_parameter(r, buffer);
    mark_bound(r, buffer);
}

/* The dtype that `T.int64` or `T.int64()` names, or TYPE_VOID. */
static Dtype declared_type(Reader *r, const Syntax *syntax)
{
    const Syntax *callee = syntax->kind == SYNTAX_CALL && !syntax->b ? syntax->a : syntax;
    if (callee->kind != SYNTAX_ATTRIBUTE || callee->a->kind != SYNTAX_NAME ||
        !name_find(r, callee->a->token->text, callee->a->token->length))
        return TYPE_VOID;
    Value value = script_evaluate(r, callee);
    return value.kind == VALUE_BUILTIN && value.builtin->role == ROLE_DTYPE ? (Dtype)value.builtin->code
                                                                            : TYPE_VOID;
}

static void size_declare(Reader *r, const Syntax *target, const Syntax *value)
{
    if (target->kind == SYNTAX_TUPLE && value->kind == SYNTAX_TUPLE)
        for (const Syntax *name = target->a, *item = value->a; name && item;
             name = name->next, item = item->next)
            size_declare(r, name, item);
    Dtype type =
        target->kind == SYNTAX_NAME && value->kind == SYNTAX_CALL ? declared_type(r, value) : TYPE_VOID;
    if (dtypes[type].kind != KIND_NONE)
        name_size(r, target->token, type);
}

static bool is_constant(Reader *r, const Token *name)
{
    const Value *value = name_find(r, name->text, name->length);
    return value && value->kind == VALUE_INT;
}

/* A shape may name a later parameter, unless a constant has that name, or a size that the body declares. */
static void sizes_declare(Reader *r, const Syntax *definition)
{
    FOR_EACH_SYNTAX (parameter, definition->b) {
        if (parameter->kind != SYNTAX_PARAMETER || !parameter->a || parameter->b)
            script_fail(r, parameter->at, "each parameter needs a name and a type, and takes no default");
        Dtype type = declared_type(r, parameter->a);
        if (dtypes[type].kind != KIND_NONE && !is_constant(r, parameter->token))
            name_define(r, parameter->token->text, parameter->token->length,
                        value_of_node(r, name_size(r, parameter->token, type), parameter->at));
    }
    FOR_EACH_SYNTAX (generic, definition->d)
        name_define(r, generic->token->text, generic->token->length,
                    (Value){.kind = VALUE_SIZE, .id = TYPE_INT64});
    FOR_EACH_SYNTAX (statement, definition->c)
        if (statement->kind == SYNTAX_ASSIGN)
            size_declare(r, statement->a, statement->b);
}

static Value parameter_read(Reader *r, const Syntax *parameter)
{
    const Syntax *annotation = parameter->a;
    const Builtin *head = annotation->kind == SYNTAX_SUBSCRIPT ? NULL : script_builtin(r, annotation);
    if (head && head->role == ROLE_DTYPE && head->code == TYPE_HANDLE)
        return (Value){.kind = VALUE_HANDLE, .id = r->function->parameters.count};
    if (head && head->role == ROLE_DTYPE) {
        Dtype type = value_dtype(r, (Value){.kind = VALUE_BUILTIN, .at = annotation->at, .builtin = head});
        return value_of_node(r, name_size(r, parameter->token, type), parameter->at);
    }
    Value buffer = script_evaluate(r, annotation);
    if (buffer.kind != VALUE_BUFFER || !buffer.takes_name)
        script_expected(r, "T.Buffer(...), T.handle or a scalar type", buffer);
    buffer_check_parameter(r, buffer.id);
    return buffer;
}

/* The annotations after a buffer may name it, as in `A.strides[0]`, but it hides nothing from them. */
static void parameters_read(Reader *r, const Syntax *parameters)
{
    Lookup seen = {0};
    Value *values = NEW(r->pool, Value, syntax_count(parameters));
    Ids *ids = &r->function->parameters;
    r->function->in_signature = true;
    FOR_EACH_SYNTAX (parameter, parameters) {
        const Token *name = parameter->token;
        if ((*lookup_name(r->pool, &seen, name->text, (size_t)name->length))++)
            script_fail(r, name->at, "two parameters are named `%.*s`", name->length, name->text);
        Value value = values[ids->count] = parameter_read(r, parameter);
        PUSH(r->pool, *ids, value.kind == VALUE_HANDLE ? NIL : value.id);
        mark_bound(r, ids->at[ids->count - 1]);
        bool hides = name_find(r, name->text, name->length) ||
                     *lookup_name(r->pool, &r->function->sizes, name->text, (size_t)name->length) != NIL;
        if (value.kind == VALUE_EXPRESSION || (value.kind == VALUE_BUFFER && !hides))
            name_define(r, name->text, name->length, value);
    }
    r->function->in_signature = false;
    FOR_EACH_SYNTAX (parameter, parameters)
        name_define(r, parameter->token->text, parameter->token->length, *values++);
}

static bool calls(const Syntax *definition, const char *member)
{
    for (const Token *token = definition->token; token + 2 < definition->end; token++)
        if (*token->text == '.' && token_is(token + 1, member) && token_is(token + 2, "("))
            return true;
    return false;
}

/* Keeps what differs from `@T.prim_func(s_tir=True)`, which is how a function with blocks must be printed. */
static Id decorator_read(Reader *r, const Syntax *definition, const Syntax *decorator)
{
    enum { PRIVATE, CHECK_WELL_FORMED, S_TIR, PERSISTENT, COUNT };
    Value options[COUNT];
    Call call = {script_builtin(r, decorator), decorator, decorator->at};
    call_arguments(r, call, "?private check_well_formed s_tir persistent", options);
    for (int i = 0; i < COUNT; i++)
        if (options[i].kind != VALUE_NONE && options[i].kind != VALUE_BOOL)
            script_expected(r, "True or False", options[i]);
    if (options[PERSISTENT].integer)
        script_unsupported(r, options[PERSISTENT].at, "a persistent kernel");
    Ids attributes = {0};
    if (options[PRIVATE].integer)
        attribute_add(r, &attributes, "private", options[PRIVATE]);
    if (!options[S_TIR].integer) {
        r->function->assignment_is_let = calls(definition, "block");
        r->function->alloc_is_for_block = r->function->assignment_is_let || calls(definition, "sblock");
        if (!r->function->alloc_is_for_block && !calls(definition, "sblock_alloc_buffer"))
            attribute_add(r, &attributes, "s_tir", (Value){.kind = VALUE_BOOL, .at = decorator->at});
    }
    return attributes_list(r, attributes);
}

/* A root with windows or attributes is printed as a block, though the text may have had none. */
static Id options_of_blocks(Reader *r, Id options)
{
    Ids kept = {0};
    FOR_EACH (option, r->ir, options)
        if (strcmp(ir_text(r->ir, option), "s_tir") != 0)
            PUSH(r->pool, kept, option);
    return attributes_list(r, kept);
}

Id function_read(Reader *r, const Syntax *definition, const Syntax *decorator)
{
    int kept = r->bindings.count;
    OpenFunction *open = r->function = NEW(r->pool, OpenFunction, 1);
    Node node = {.op = OP_FUNCTION, .d = decorator_read(r, definition, decorator), .at = definition->at};
    sizes_declare(r, definition);
    parameters_read(r, definition->b);
    node.b = root_read(r, definition->c, definition->at);
    if (block_of(r->ir, node.b).declares)
        node.d = options_of_blocks(r, node.d);
    const Id *parameter = open->parameters.at;
    FOR_EACH_SYNTAX (syntax, definition->b)
        if (*parameter++ == NIL)
            script_unsupported(r, syntax->at, "the handle `%.*s`, which is matched to no buffer,",
                               syntax->token->length, syntax->token->text);
    node.a = ir_list(r->ir, open->parameters.at, open->parameters.count);
    node.c = attributes_list(r, open->attributes);
    node.k = ir_add_text(r->ir, definition->token->text, (size_t)definition->token->length);
    names_release(r, kept);
    r->function = NULL;
    return script_make(r, node);
}

static void define_all(Reader *r, const Id *ids, int count)
{
    for (int i = 0; i < count; i++) {
        const char *name = ir_text(r->ir, ids[i]);
        name_define(r, name, (int)strlen(name), value_of_node(r, ids[i], (Position){0}));
    }
}

bool function_attempt(Ir *ir, Id function, void (*work)(Reader *, void *), void *argument, Diagnostic *error)
{
    Reader *r = script_reader_new(pool_new(ir->pool), ir);
    Signature signature = signature_of(r->pool, (Function){ir, function});
    define_all(r, signature.scalars.at, signature.scalars.count);
    define_all(r, signature.buffers.at, signature.buffers.count);
    bool succeeded = script_attempt(r, work, argument);
    *error = script_error(r);
    pool_free(r->pool);
    return succeeded;
}

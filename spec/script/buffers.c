/* Declaring, allocating and matching buffers. */
#include "spec/script/context.h"

#define BUFFER_PARAMETERS "shape dtype data strides elem_offset scope align offset_factor layout"
#define REQUIRING_SHAPE "shape ?dtype data strides elem_offset scope align offset_factor layout"
enum { SHAPE, DTYPE, DATA, STRIDES, ELEM_OFFSET, SCOPE, ALIGN, OFFSET_FACTOR, LAYOUT, ARGUMENT_COUNT };

static Value string_value(const char *text, Position at)
{
    return (Value){.kind = VALUE_STRING, .at = at, .text = text};
}

/* A quoted stride is a variable of its own, which has no name in the program, whatever else is spelt so. */
static Id size_read(Reader *r, Value size, Dtype quoted_type)
{
    if (size.kind == VALUE_STRING && quoted_type != TYPE_VOID)
        return script_named(r, (Node){.op = OP_VAR, .type = (int)quoted_type, .at = size.at}, size.text);
    return typed_integer(r, size.kind == VALUE_STRING ? script_quoted(r, size) : size);
}

static Id sizes_read(Reader *r, Value sizes, Dtype quoted_type)
{
    if (sizes.kind != VALUE_TUPLE)
        return ir_list(r->ir, &(Id){size_read(r, sizes, quoted_type)}, 1);
    if (sizes.count > MAX_RANK)
        script_fail(r, sizes.at, "a buffer may have at most %d dimensions", MAX_RANK);
    Id items[MAX_RANK];
    for (int i = 0; i < sizes.count; i++)
        items[i] = size_read(r, sizes.items[i], quoted_type);
    return ir_list(r->ir, items, sizes.count);
}

static Id buffer_attributes(Reader *r, const Value *arguments)
{
    Ids attributes = {0};
    if (arguments[SCOPE].kind != VALUE_NONE && *value_string(r, arguments[SCOPE]) &&
        strcmp(arguments[SCOPE].text, "global") != 0)
        attribute_add(r, &attributes, "scope", arguments[SCOPE]);
    for (int i = ALIGN; i <= OFFSET_FACTOR; i++) {
        if (arguments[i].kind != VALUE_NONE && arguments[i].kind != VALUE_INT)
            script_expected(r, "an integer constant", arguments[i]);
        if (arguments[i].kind == VALUE_INT && arguments[i].integer > 0)
            attribute_add(r, &attributes, i == ALIGN ? "align" : "offset_factor", arguments[i]);
    }
    return attributes_list(r, attributes);
}

static Id buffer_make(Reader *r, const Value *arguments, Position at)
{
    if (!r->function)
        script_fail(r, at, "a buffer is declared outside any function" ADVICE_TO_PRINT);
    if (arguments[DATA].kind != VALUE_NONE)
        script_unsupported(r, arguments[DATA].at, "`data=` on a parameter, a window or an allocation");
    Value layout = arguments[LAYOUT];
    if (layout.kind != VALUE_NONE && (layout.kind != VALUE_STRING || strcmp(layout.text, "default") != 0))
        script_unsupported(r, layout.at, "a buffer with a `layout=`");
    Node node = {.op = OP_BUFFER, .a = sizes_read(r, arguments[SHAPE], TYPE_VOID), .at = at};
    node.type = (int)(arguments[DTYPE].kind == VALUE_NONE ? TYPE_FLOAT32 : value_dtype(r, arguments[DTYPE]));
    FOR_EACH (extent, r->ir, node.a)
        if (ir_get(r->ir, extent).op == OP_INT && ir_get(r->ir, extent).k < 0)
            script_fail(r, ir_get(r->ir, extent).at, "a dimension must be between 0 and 2^63");
    bool in_signature = r->function->in_signature;
    Dtype index_type = node.a == NIL || in_signature ? TYPE_INT32 : typed_type(r, ir_get(r->ir, node.a).a);
    if (arguments[STRIDES].kind != VALUE_NONE)
        node.b = sizes_read(r, arguments[STRIDES], index_type);
    if (arguments[ELEM_OFFSET].kind != VALUE_NONE)
        node.c = size_read(r, arguments[ELEM_OFFSET], in_signature ? TYPE_VOID : index_type);
    node.d = buffer_attributes(r, arguments);
    return script_named(r, node, "_");
}

/* Only for parameters and windows: TVM's cache_index allocates buffers of any rank with one stride. */
void buffer_check_strides(Reader *r, Id buffer)
{
    Node node = ir_get(r->ir, buffer);
    if (node.b != NIL && list_length(r->ir, node.b) != list_length(r->ir, node.a))
        script_fail(r, node.at, "expected one stride for each dimension");
}

/* Whether an axis may step less far than those with smaller strides reach. Only constants are looked at. */
static bool axis_overlaps(const Ir *ir, Node buffer, int axis)
{
    Node stride = ir_get(ir, list_item(ir, buffer.b, axis));
    WideInteger step = stride.k < 0 ? -(WideInteger)stride.k : stride.k;
    WideInteger reach = 0;
    for (int i = 0; i < list_length(ir, buffer.b) && reach < step; i++) {
        Node other = ir_get(ir, list_item(ir, buffer.b, i));
        Node extent = ir_get(ir, list_item(ir, buffer.a, i));
        WideInteger length = other.k < 0 ? -(WideInteger)other.k : other.k;
        if (i != axis && other.op == OP_INT && extent.op == OP_INT && extent.k > 0 && length <= step)
            reach += length * (extent.k - 1);
    }
    Node extent = ir_get(ir, list_item(ir, buffer.a, axis));
    return stride.op == OP_INT && (extent.op != OP_INT || extent.k > 1) && reach >= step;
}

/* [result] The cells of a parameter are separate, and its place is its own. */
void buffer_check_parameter(Reader *r, Id buffer)
{
    Node node = ir_get(r->ir, buffer);
    buffer_check_strides(r, buffer);
    if (ir_holds(r->ir, buffer, OP_MEMBER) || ir_holds(r->ir, buffer, OP_LOAD))
        script_unsupported(r, node.at, "a parameter laid out by another's data or open offset");
    for (int axis = 0; axis < list_length(r->ir, node.b); axis++)
        if (axis_overlaps(r->ir, node, axis))
            script_unsupported(r, node.at, "a parameter whose strides may give two cells one place");
}

static Value alias_make(Reader *r, Value *arguments, Position at)
{
    Value data = arguments[DATA];
    arguments[DATA] = (Value){0};
    Id alias = buffer_make(r, arguments, at);
    alias_declare(r, alias, data);
    return value_fresh(r, alias, at);
}

/* Whether it could stand at the top of the function, where such declarations are printed. */
static bool is_over_sizes(Reader *r, Id id)
{
    Node node = ir_get(r->ir, id);
    if (node.op != OP_VAR)
        return id == NIL || (node.op != OP_LOAD && node.op != OP_MEMBER && is_over_sizes(r, node.a) &&
                             is_over_sizes(r, node.b) && is_over_sizes(r, node.c));
    const char *name = ir_text(r->ir, id);
    return script_facts(r, id)->is_unbound ||
           *lookup_name(r->pool, &r->function->sizes, name, strlen(name)) == id;
}

void buffer_check_unbound(Reader *r, Id buffer, Position at)
{
    if (!is_over_sizes(r, buffer))
        script_unsupported(r, at, "a buffer that nothing binds, with a layout that is computed,");
}

Value call_buffer(Reader *r, Call call)
{
    Value arguments[ARGUMENT_COUNT];
    call_arguments(r, call, REQUIRING_SHAPE, arguments);
    if (arguments[DATA].kind != VALUE_NONE && call.builtin->role == ROLE_BUFFER)
        return alias_make(r, arguments, call.at);
    Id buffer = buffer_make(r, arguments, call.at);
    if (call.builtin->role == ROLE_BUFFER && !r->function->in_signature)
        buffer_check_unbound(r, buffer, call.at);
    return value_fresh(r, buffer, call.at);
}

/* A.view(4, 8), which is how TVM prints an alias that only has another shape. */
Value buffer_view(Reader *r, const Syntax *syntax, Value buffer)
{
    if (buffer.kind != VALUE_BUFFER)
        script_expected(r, "a buffer", buffer);
    Value shape = call_positional(r, (Call){&(Builtin){.name = ".view"}, syntax, syntax->at});
    bool is_plain = buffer_is_dense(r, buffer.id);
    for (int i = 0; i < shape.count; i++)
        is_plain &= shape.items[i].kind == VALUE_EXPRESSION ||
                    (shape.items[i].kind == VALUE_INT && shape.items[i].integer >= 0);
    if (!is_plain)
        script_unsupported(r, syntax->at,
                           "a view that is not a new shape, given in full, for a dense buffer");
    Value arguments[ARGUMENT_COUNT] = {shape, string_value(dtypes[typed_type(r, buffer.id)].name, syntax->at),
                                       opaque_member(r, buffer, "data")};
    return alias_make(r, arguments, syntax->at);
}

/* T.Buffer[shape, dtype] */
Value buffer_of_subscript(Reader *r, Value arguments)
{
    Value all[ARGUMENT_COUNT] = {arguments};
    if (arguments.kind == VALUE_TUPLE && arguments.count == 2 && arguments.items[1].kind == VALUE_STRING)
        memcpy(all, arguments.items, 2 * sizeof *all);
    return value_fresh(r, buffer_make(r, all, arguments.at), arguments.at);
}

/* It belongs to the nearest block, whatever loops lie between. */
Value call_block_allocate(Reader *r, Call call)
{
    OpenBlock *block = block_around(r, call);
    Value buffer = call_buffer(r, call);
    PUSH(r->pool, block->allocations, buffer.id);
    return buffer;
}

static Id allocate(Reader *r, Id buffer, Position at)
{
    PUSH(r->pool, r->stack, script_make(r, (Node){.op = OP_ALLOCATE, .a = buffer, .at = at}));
    return buffer;
}

Value call_allocate(Reader *r, Call call)
{
    block_around(r, call);
    Scope scope = (Scope)call.builtin->code;
    if (scope == SCOPE_OTHER && r->function->alloc_is_for_block)
        return call_block_allocate(r, call);
    Value arguments[ARGUMENT_COUNT];
    call_arguments(r, call, REQUIRING_SHAPE, arguments);
    if (arguments[DATA].kind != VALUE_NONE && scope == SCOPE_GLOBAL)
        return alias_make(r, arguments, call.at);
    if (arguments[SCOPE].kind == VALUE_NONE && (scope == SCOPE_SHARED || scope == SCOPE_LOCAL))
        arguments[SCOPE] = string_value(scope == SCOPE_SHARED ? "shared" : "local", call.at);
    return value_fresh(r, allocate(r, buffer_make(r, arguments, call.at), call.at), call.at);
}

Id scalar_allocate(Reader *r, Dtype type, Position at)
{
    Ids attributes = {0};
    attribute_add(r, &attributes, "scalar", (Value){.kind = VALUE_BOOL, .at = at, .integer = 1});
    attribute_add(r, &attributes, "scope", string_value("local", at));
    Node node = {.op = OP_BUFFER, .type = (int)type, .d = attributes_list(r, attributes), .at = at};
    node.a = sizes_read(r, (Value){.kind = VALUE_INT, .at = at, .integer = 1}, TYPE_VOID);
    return allocate(r, script_named(r, node, "_"), at);
}

/* A window binds copies of the declared sizes that it names, so that one name may serve several windows. */
static void bind_window_sizes(Reader *r, const Syntax *arguments)
{
    FOR_EACH_SYNTAX (argument, arguments) {
        if (argument->kind == SYNTAX_KEYWORD || argument->kind == SYNTAX_TUPLE)
            bind_window_sizes(r, argument->a);
        if (argument->kind != SYNTAX_NAME)
            continue;
        Value size = name_evaluate(r, argument->token);
        if (size.kind == VALUE_EXPRESSION && script_facts(r, size.id)->is_unbound)
            name_define(r, argument->token->text, argument->token->length,
                        value_of_node(r, script_make(r, ir_get(r->ir, size.id)), size.at));
    }
}

static void check_window(Reader *r, Id window, Node region)
{
    Position at = ir_get(r->ir, window).at;
    buffer_check_strides(r, window);
    if (alias_source(r, region.a) != NIL)
        script_unsupported(r, at, "a window onto an alias");
    if (typed_type(r, window) != typed_type(r, region.a))
        script_fail(r, at, "a buffer of %s cannot match a region of %s", dtypes[typed_type(r, window)].name,
                    dtypes[typed_type(r, region.a)].name);
    if (buffer_rank(r->ir, window) > buffer_rank(r->ir, region.a))
        script_fail(r, at, "the matched buffer has more dimensions than its region");
}

/* What the call leaves out, the window takes from its region. */
static Id window_make(Reader *r, Value *arguments, Node region, Position at)
{
    if (arguments[SHAPE].kind == VALUE_NONE) {
        Value *extents = NEW(r->pool, Value, MAX_RANK);
        arguments[SHAPE] = (Value){.kind = VALUE_TUPLE, .at = at, .items = extents};
        FOR_EACH (range, r->ir, region.b)
            extents[arguments[SHAPE].count++] = value_of_node(r, ir_get(r->ir, range).b, at);
        arguments[DTYPE] = string_value(dtypes[typed_type(r, region.a)].name, at);
    }
    Id scope = attribute_find(r->ir, ir_get(r->ir, region.a).d, "scope");
    if (arguments[SCOPE].kind == VALUE_NONE && scope != NIL)
        arguments[SCOPE] = string_value(ir_text(r->ir, scope), at);
    Id window = buffer_make(r, arguments, at);
    check_window(r, window, region);
    script_facts(r, window)->is_window = true;
    return window;
}

Value call_match_buffer(Reader *r, Call call)
{
    OpenBlock *block = block_directly_around(r, call);
    const Syntax *first = call.syntax->b;
    if (first && first->kind != SYNTAX_KEYWORD &&
        (first->kind != SYNTAX_NAME || name_evaluate(r, first->token).kind != VALUE_HANDLE))
        bind_window_sizes(r, first->next);
    Value arguments[1 + ARGUMENT_COUNT];
    call_arguments(r, call, "param ?" BUFFER_PARAMETERS, arguments);
    if (arguments[0].kind == VALUE_HANDLE) {
        Id buffer = buffer_make(r, arguments + 1, call.at);
        parameter_match(r, arguments[0], buffer);
        return value_fresh(r, buffer, call.at);
    }
    Node match = {.op = OP_MATCH, .b = region_of(r, arguments[0]), .at = call.at};
    match.a = window_make(r, arguments + 1, ir_get(r->ir, match.b), call.at);
    PUSH(r->pool, block->matches, script_make(r, match));
    return value_fresh(r, match.a, call.at);
}

Value buffer_member(Reader *r, Value buffer, const Token *name)
{
    Node node = ir_get(r->ir, buffer.id);
    if (token_is(name, "elem_offset") && node.c != NIL)
        return value_of_node(r, node.c, buffer.at);
    if (token_is(name, "data") || token_is(name, "elem_offset"))
        return opaque_member(r, buffer, token_is(name, "data") ? "data" : "elem_offset");
    if (!token_is(name, "shape") && !token_is(name, "strides"))
        script_unsupported(r, buffer.at, "`%s.%.*s`", ir_text(r->ir, buffer.id), name->length, name->text);
    Value *items = NEW(r->pool, Value, buffer_rank(r->ir, buffer.id));
    int count = 0;
    FOR_EACH (size, r->ir, token_is(name, "shape") ? node.a : node.b)
        items[count++] = value_of_node(r, size, buffer.at);
    return (Value){.kind = VALUE_TUPLE, .at = buffer.at, .count = count, .items = items};
}

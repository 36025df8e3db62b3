/* Calls that are kept as they are written, and pointers. spec/expand/ gives them their meaning. */
#include "spec/script/context.h"

#include <stdio.h>

static bool holds_pointer(const Ir *ir, Id id)
{
    Node node = ir_get(ir, id);
    FOR_EACH (argument, ir, node.op == OP_CALL ? node.a : NIL)
        if (holds_pointer(ir, argument))
            return true;
    return (node.op == OP_MEMBER && node.type == TYPE_HANDLE) || ir_is_call(ir, id, "address_of");
}

static Id string_make(Reader *r, const char *text, Position at)
{
    return script_named(r, (Node){.op = OP_STRING, .at = at}, text);
}

Id call_make(Reader *r, const char *name, Dtype type, const Id *arguments, int count, Position at)
{
    Node node = {.op = OP_CALL, .type = (int)type, .a = ir_list(r->ir, arguments, count), .at = at};
    return script_named(r, node, name);
}

Id call_argument(Reader *r, Value value)
{
    if (value.kind == VALUE_STRING)
        return string_make(r, value.text, value.at);
    if (value.kind == VALUE_BUFFER)
        script_unsupported(r, value.at, "a whole buffer as the argument of a call");
    if (value.kind != VALUE_TUPLE)
        return typed_expression(r, value);
    Id *items = NEW(r->pool, Id, value.count);
    for (int i = 0; i < value.count; i++)
        items[i] = call_argument(r, value.items[i]);
    return script_make(r, (Node){.op = OP_TUPLE, .a = ir_list(r->ir, items, value.count), .at = value.at});
}

static bool is_listed(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

/* These take the type of their result first. Older releases give it last, as `dtype=`. */
static bool takes_type(const char *name)
{
    static const char *const names[] = {"call_extern",           "call_pure_extern", "call_llvm_intrin",
                                        "call_llvm_pure_intrin", "type_annotation",  NULL};
    return is_listed(name, names);
}

static Ids arguments_read(Reader *r, const Syntax *syntax, const char *name)
{
    Ids ids = {0};
    FOR_EACH_SYNTAX (argument, syntax->b)
        if (argument->kind == SYNTAX_KEYWORD && !token_is(argument->token, "dtype"))
            script_unsupported(r, argument->at, "T.%s with a keyword argument", name);
        else if (argument->kind == SYNTAX_KEYWORD && takes_type(name))
            PUSH(r->pool, ids, call_argument(r, script_evaluate(r, argument->a)));
    FOR_EACH_SYNTAX (argument, syntax->b)
        if (argument->kind != SYNTAX_KEYWORD)
            PUSH(r->pool, ids, call_argument(r, script_evaluate(r, argument)));
    return ids;
}

static Dtype result_type(Reader *r, const char *name, Ids arguments, Position at)
{
    if (!takes_type(name))
        return strcmp(name, "call_packed") == 0 ? TYPE_INT32 : TYPE_HANDLE;
    if (!arguments.count || ir_get(r->ir, *arguments.at).op != OP_STRING)
        script_fail(r, at, "T.%s needs a dtype", name);
    const char *text = ir_text(r->ir, *arguments.at);
    if (is_listed(text, (const char *[]){"", "void", "handle", NULL}) || strcmp(name, "type_annotation") == 0)
        return TYPE_HANDLE;
    return value_dtype(r, (Value){.kind = VALUE_STRING, .at = at, .text = text});
}

/* TVM prints an overloaded intrinsic without the vector types that end its name, as in `.v4i32`. */
static const char *llvm_base_name(Reader *r, const char *name)
{
    char *base = pool_text(r->pool, name, strlen(name));
    for (char *dot; (dot = strrchr(base, '.')); *dot = 0) {
        int length = 0;
        if (sscanf(dot, ".v%*[0-9]%*1[if]%*[0-9]%n", &length) != 0 || !length || dot[length])
            break;
    }
    return base;
}

Value opaque_call(Reader *r, const Syntax *syntax, const char *name)
{
    static const char *const without_pointers[] = {"call_packed", "tvm_stack_make_shape",
                                                   "llvm_lookup_intrinsic_id", NULL};
    Ids ids = arguments_read(r, syntax, name);
    Id call = call_make(r, name, result_type(r, name, ids, syntax->at), ids.at, ids.count, syntax->at);
    if (!holds_pointer(r->ir, call) && !takes_type(name) && !is_listed(name, without_pointers))
        script_unsupported(r, syntax->at, "T.%s", name);
    if (strcmp(name, "llvm_lookup_intrinsic_id") == 0 && ids.count == 1 &&
        ir_get(r->ir, *ids.at).op == OP_STRING)
        return (Value){
            .kind = VALUE_STRING, .at = syntax->at, .text = llvm_base_name(r, ir_text(r->ir, *ids.at))};
    return value_of_node(r, call, syntax->at);
}

/* T.q_multiply_shift, or its form per axis if the code is true. */
Value call_fixed_point(Reader *r, Call call)
{
    Value arguments[8];
    Id ids[7];
    int count = call.builtin->code ? 7 : 4;
    call_arguments(r, call,
                   call.builtin->code ? "x y ls rs q is_lshift_required is_rshift_required *dtype"
                                      : "x y q s *dtype",
                   arguments);
    int lanes = dtypes[typed_type(r, typed_integers(r, arguments[0]))].lanes;
    for (int i = 0; i < count; i++) {
        ids[i] = typed_expression(r, arguments[i]);
        const DtypeInfo *type = &dtypes[typed_type(r, ids[i])];
        if (!dtype_is_integer(typed_type(r, ids[i])) || (type->lanes != 1 && type->lanes != lanes))
            script_expected(r, "an integer", arguments[i]);
    }
    Dtype type = dtype_with_lanes(TYPE_INT32, lanes);
    return value_of_node(r, call_make(r, call.builtin->name + 2, type, ids, count, call.at), call.at);
}

Value call_assume(Reader *r, Call call)
{
    Value arguments[2];
    call_arguments(r, call, "cond *dtype", arguments);
    Id condition = typed_condition(r, arguments[0]);
    return value_of_node(r, call_make(r, "assume", TYPE_BOOL, &condition, 1, call.at), call.at);
}

/* The message is a string, or the kind of an error and a list of strings. */
Id assertion_make(Reader *r, Value condition, Value message, Position at)
{
    Value parts[2] = {{.kind = VALUE_STRING, .at = at, .text = "RuntimeError"},
                      {.kind = VALUE_TUPLE, .at = at, .count = 1, .items = &message}};
    if (message.kind == VALUE_TUPLE && message.count == 2 && message.items[1].kind == VALUE_TUPLE)
        memcpy(parts, message.items, sizeof parts);
    value_string(r, parts[0]);
    for (int i = 0; i < parts[1].count; i++)
        value_string(r, parts[1].items[i]);
    Id arguments[3] = {typed_condition(r, condition)};
    arguments[1] = call_argument(r, parts[0]);
    arguments[2] = call_argument(r, parts[1]);
    return call_make(r, "assert", TYPE_VOID, arguments, 3, at);
}

/* An offset has the type of the buffer's extents. */
Value opaque_member(Reader *r, Value buffer, const char *name)
{
    if (alias_source(r, buffer.id) != NIL && strcmp(name, "data") != 0)
        return value_of_node(r, typed_number(r, 0, buffer.at), buffer.at);
    buffer.id = alias_source(r, buffer.id) != NIL ? alias_source(r, buffer.id) : buffer.id;
    Id shape = ir_get(r->ir, buffer.id).a;
    Dtype type = strcmp(name, "data") == 0 ? TYPE_HANDLE
                 : shape == NIL            ? TYPE_INT32
                                           : typed_type(r, ir_get(r->ir, shape).a);
    Node node = {.op = OP_MEMBER, .type = (int)type, .a = buffer.id, .at = buffer.at};
    return value_of_node(r, script_named(r, node, name), buffer.at);
}

static Id element_extent(Reader *r, Node buffer, Position at)
{
    if (buffer.b != NIL)
        return typed_combine(r, OP_MUL, ir_get(r->ir, buffer.b).a, ir_get(r->ir, buffer.a).a, at);
    Id extent = typed_number(r, 1, at);
    FOR_EACH (dimension, r->ir, buffer.a)
        extent = typed_combine(r, OP_MUL, extent, dimension, at);
    return extent;
}

static int mask_read(Reader *r, Value mask)
{
    if (mask.kind == VALUE_INT && mask.integer >= 0 && mask.integer <= 3)
        return (int)mask.integer;
    const char *letters = value_string(r, mask);
    if (letters[strspn(letters, "rw")])
        script_fail(r, mask.at, "a mask is made of the letters r and w");
    return (strchr(letters, 'r') ? 1 : 0) | (strchr(letters, 'w') ? 2 : 0);
}

/* A.access_ptr("rw") is T.tvm_access_ptr on the whole of A, or on the rest of it after an offset. */
Value opaque_access_pointer(Reader *r, const Syntax *syntax, Value buffer)
{
    enum { MASK, POINTER_TYPE, LANES, OFFSET, EXTENT, COUNT };
    Position at = syntax->at;
    if (buffer.kind != VALUE_BUFFER)
        script_expected(r, "a buffer", buffer);
    Value given[COUNT];
    call_arguments(r, (Call){&(Builtin){.name = ".access_ptr"}, syntax, at},
                   "access_mask ?ptr_type content_lanes offset extent", given);
    if (given[LANES].kind != VALUE_NONE)
        script_unsupported(r, given[LANES].at, "`content_lanes`");
    Node node = ir_get(r->ir, buffer.id);
    Id offset = given[OFFSET].kind == VALUE_NONE ? typed_number(r, 0, at) : typed_integer(r, given[OFFSET]);
    Id type = string_make(r, dtypes[node.type].name, at);
    Id arguments[5] = {call_make(r, "type_annotation", TYPE_HANDLE, &type, 1, at)};
    arguments[1] = opaque_member(r, buffer, "data").id;
    Id first = node.c != NIL ? node.c : opaque_member(r, buffer, "elem_offset").id;
    arguments[2] = typed_combine(r, OP_ADD, first, offset, at);
    arguments[3] = given[EXTENT].kind == VALUE_NONE
                       ? typed_combine(r, OP_SUB, element_extent(r, node, at), offset, at)
                       : typed_integer(r, given[EXTENT]);
    arguments[4] = typed_number(r, mask_read(r, given[MASK]), at);
    return value_of_node(r, call_make(r, "tvm_access_ptr", TYPE_HANDLE, arguments, 5, at), at);
}

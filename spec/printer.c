/* Functions and modules. */
#include "spec/printer.h"

#include <string.h>

#include "spec/forms.h"
#include "spec/script/printing.h"
#include "spec/signature.h"

/* What stands before the functions: a TypeVar for each size that a signature names. */
typedef struct {
    Writer text;
    Lookup declared;
} Preamble;

static bool is_all_named(Printer *p, Id id)
{
    Node node = ir_get(p->ir, id);
    if (node.op == OP_VAR)
        return printer_has_named(p, id);
    return id == NIL || (is_all_named(p, node.a) && is_all_named(p, node.b) && is_all_named(p, node.c));
}

static bool is_parameter(const Ir *ir, Id parameters, Id variable)
{
    FOR_EACH (parameter, ir, parameters)
        if (parameter == variable)
            return true;
    return false;
}

/* Only an int64 can be a TypeVar. Returns whether every size is one, or a parameter that comes
 * early enough. */
static bool sizes_fit_signature(Pool *pool, Function function, Signature signature)
{
    Printer trial = {.pool = pool, .ir = function.ir, .out.pool = pool};
    Id parameters = ir_get(function.ir, function.id).a;
    for (int i = 0; i < signature.size_count; i++) {
        Id size = signature.scalars.at[i];
        if (ir_get(function.ir, size).type == TYPE_INT64 && !is_parameter(function.ir, parameters, size))
            printer_bind(&trial, size);
    }
    FOR_EACH (parameter, function.ir, parameters) {
        if (ir_get(function.ir, parameter).op == OP_VAR)
            printer_bind(&trial, parameter);
        else if (!is_all_named(&trial, parameter))
            return false;
    }
    return true;
}

static void declare_type_vars(Printer *p, Function function, Preamble *preamble)
{
    Signature signature = signature_of(p->pool, function);
    if (!signature.size_count || !sizes_fit_signature(p->pool, function, signature))
        return;
    for (int i = 0; i < signature.size_count; i++) {
        if (is_parameter(p->ir, ir_get(p->ir, function.id).a, signature.scalars.at[i]))
            continue;
        const char *name = printer_bind(p, signature.scalars.at[i]);
        const char *line = pool_format(p->pool, "%s = TypeVar(\"%s\")\n", name, name);
        if (!(*lookup_name(p->pool, &preamble->declared, name, strlen(name)))++)
            writer_add(&preamble->text, line, strlen(line));
    }
}

typedef struct {
    Id buffer;
    const char *handle;
} Match;

typedef ARRAY(Match) Matches;

/* A buffer whose sizes have no names yet is a handle, to be matched in the body. */
static Matches print_parameters(Printer *p, Id parameters)
{
    Matches matches = {0};
    FOR_EACH (parameter, p->ir, parameters) {
        Node node = ir_get(p->ir, parameter);
        const char *name = printer_bind(p, parameter);
        print_text(p, parameter_rest == parameters ? "" : ", ");
        if (node.op == OP_BUFFER && !is_all_named(p, parameter)) {
            PUSH(p->pool, matches,
                 (Match){parameter, printer_reserve(p, pool_format(p->pool, "var_%s", name))});
            name = matches.at[matches.count - 1].handle;
            node = (Node){.type = TYPE_HANDLE};
        }
        print_text(p, name);
        print_text(p, ": T.");
        print_text(p, node.op == OP_BUFFER ? "Buffer(" : dtypes[node.type].name);
        if (node.op == OP_BUFFER)
            print_buffer_arguments(p, parameter, true);
    }
    return matches;
}

static void print_decorator(Printer *p, Id options)
{
    bool is_private = attribute_find(p->ir, options, "private") != NIL;
    bool is_s_tir = !printer_is_literal(p, attribute_find(p->ir, options, "s_tir"), 0);
    print_line_start(p, "@T.prim_func");
    if (is_s_tir)
        print_text(p, is_private ? "(private=True, s_tir=True)" : "(s_tir=True)");
    else if (is_private)
        print_text(p, "(private=True)");
}

/* The root goes unwritten if reading would put it back. */
static void print_root(Printer *p, Id id)
{
    Block root = block_of(p->ir, id);
    Node body = ir_get(p->ir, root.body);
    bool says_nothing = strcmp(ir_text(p->ir, id), "root") == 0 && !root.iterators && !root.predicate &&
                        !root.matches && !root.init && !root.declares && !root.attributes;
    if (says_nothing && (root.allocations || body.op != OP_BLOCK || body.a != NIL))
        print_block_contents(p, id);
    else
        print_block(p, id);
}

static void print_function_body(Printer *p, Node function, Matches matches)
{
    for (int i = 0; i < matches.count; i++) {
        print_line_start(p, "");
        print_name(p, matches.at[i].buffer);
        print_text(p, pool_format(p->pool, " = T.match_buffer(%s, ", matches.at[i].handle));
        print_buffer_arguments(p, matches.at[i].buffer, false);
    }
    if (function.c != NIL) {
        print_line_start(p, "T.func_attr(");
        print_attributes(p, function.c);
        print_text(p, ")");
    }
    print_root(p, function.b);
}

/* Variables come first. A buffer's shape may bring more of them, so buffers are printed aside. */
static void print_declarations(Printer *p)
{
    Writer head = p->out;
    p->out = (Writer){.pool = p->pool};
    for (int i = 0; i < p->undeclared.count; i++)
        if (ir_get(p->ir, p->undeclared.at[i]).op == OP_BUFFER) {
            print_line_start(p, "");
            print_name(p, p->undeclared.at[i]);
            print_text(p, " = T.Buffer(");
            print_buffer_arguments(p, p->undeclared.at[i], false);
        }
    Writer buffers = p->out;
    p->out = head;
    for (int i = 0; i < p->undeclared.count; i++) {
        Node node = ir_get(p->ir, p->undeclared.at[i]);
        if (node.op == OP_VAR) {
            print_line_start(p, "");
            print_name(p, p->undeclared.at[i]);
            print_text(p, pool_format(p->pool, " = T.%s()", dtypes[node.type].name));
        }
    }
    print_text(p, buffers.length ? buffers.bytes : "");
}

/* Appends to `out`. The declarations are known only once the body has been printed. */
static void print_function(Pool *pool, Writer *out, Function function, int indent, Preamble *preamble)
{
    Printer *p = &(Printer){.pool = pool, .ir = function.ir, .out = *out, .indent = indent};
    Node node = ir_get(p->ir, function.id);
    declare_type_vars(p, function, preamble);
    print_decorator(p, node.d);
    print_line_start(p, pool_format(pool, "def %s(", ir_text(p->ir, function.id)));
    Matches matches = print_parameters(p, node.a);
    print_text(p, "):");
    p->indent++;
    Writer head = p->out;
    p->out = (Writer){.pool = p->pool};
    print_function_body(p, node, matches);
    const char *body = p->out.bytes;
    p->out = head;
    print_declarations(p);
    print_text(p, body);
    print_text(p, "\n");
    *out = p->out;
}

static char *print_file(Pool *pool, const Ir *ir, const Kernel *kernels, int count, bool is_module)
{
    Pool *scratch = pool_new(pool);
    Preamble preamble = {.text.pool = scratch};
    Writer functions = {.pool = scratch};
    for (int i = 0; i < count; i++)
        print_function(scratch, &functions, (Function){ir, kernel_as_written(&kernels[i])}, is_module,
                       &preamble);
    bool has_sizes = preamble.text.length;
    char *text =
        pool_format(pool, "%s%s# from tvm.script import tirx as T\n%s%s%s%s",
                    has_sizes ? "# from typing import TypeVar\n" : "",
                    is_module ? "# from tvm.script import ir as I\n" : "", has_sizes ? "\n" : "",
                    has_sizes ? preamble.text.bytes : "", is_module ? "\n@I.ir_module\nclass Module:" : "",
                    count ? functions.bytes : "\n    pass\n");
    pool_free(scratch);
    return text;
}

char *module_print(Pool *pool, const Module *module)
{
    return print_file(pool, module->ir, module->kernels.at, module->kernels.count, module->is_module);
}

char *function_print(Pool *pool, Function function)
{
    return print_file(pool, function.ir, &(Kernel){.function = function.id}, 1, false);
}

char *expression_print(Pool *pool, const Ir *ir, Id expression)
{
    Printer printer = {.pool = pool, .ir = ir, .out.pool = pool, .for_message = true};
    print_expression(&printer, expression, PRECEDENCE_NONE);
    return printer.out.bytes;
}

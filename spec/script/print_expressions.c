/* Expressions, regions, annotations and the arguments of buffers. */
#include <math.h>
#include <string.h>

#include "spec/script/printing.h"

bool printer_is_scalar(const Printer *p, Id buffer)
{
    return attribute_find(p->ir, ir_get(p->ir, buffer).d, "scalar") != NIL;
}

/* A block's regions may name a scalar of its body, which is out of scope there and is declared as a buffer. */
static bool is_scalar_in_scope(Printer *p, Id buffer)
{
    return printer_is_scalar(p, buffer) && (p->for_message || printer_has_bound(p, buffer));
}

bool printer_is_literal(const Printer *p, Id id, int64_t value)
{
    return ir_get(p->ir, id).op == OP_INT && ir_get(p->ir, id).k == value;
}

static void print_call_start(Printer *p, const char *name)
{
    print_text(p, "T.");
    print_text(p, name);
    print_text(p, "(");
}

static void print_digits(Printer *p, WideInteger value)
{
    char digits[24] = {0};
    char *start = digits + sizeof digits - 1;
    uint64_t rest = (uint64_t)(value < 0 ? -value : value);
    do
        *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    *--start = '-';
    print_text(p, start + (value >= 0));
}

static void print_bare(Printer *p, Node literal)
{
    char text[DOUBLE_TEXT_SIZE];
    double number = node_float(literal);
    if (literal.op == OP_FLOAT && isfinite(number)) {
        double_to_text(number, text);
        print_text(p, text);
    } else if (literal.op == OP_FLOAT) {
        print_string(p, isnan(number) ? "nan" : number < 0 ? "-inf" : "inf");
    } else if (literal.type == TYPE_BOOL) {
        print_text(p, literal.k ? "True" : "False");
    } else {
        print_digits(p, literal_integer(literal));
    }
}

/* TVM has no T.int4, its T.uint64 stops at 2^63, and its T.float64 where float32 does. */
static bool needs_immediate(Node literal)
{
    if (literal.op == OP_INT)
        return dtypes[literal.type].bits == 4 || literal_integer(literal) > INT64_MAX;
    return isfinite(node_float(literal)) && fabs(node_float(literal)) > dtypes[TYPE_FLOAT32].largest;
}

static void print_literal(Printer *p, Node literal)
{
    bool is_integer = literal.op == OP_INT;
    if (is_integer && (p->for_message || literal.type == TYPE_INT32)) {
        print_bare(p, literal);
        return;
    }
    bool lacks_function = needs_immediate(literal);
    print_call_start(p, !lacks_function ? dtypes[literal.type].name : is_integer ? "IntImm" : "FloatImm");
    if (lacks_function) {
        print_string(p, dtypes[literal.type].name);
        print_text(p, ", ");
    }
    print_bare(p, literal);
    print_text(p, ")");
}

static void print_call(Printer *p, const char *name, Node node)
{
    print_call_start(p, name);
    const Id operands[] = {node.a, node.b, node.c};
    for (int i = 0; i < 3 && operands[i] != NIL; i++) {
        print_text(p, i ? ", " : "");
        print_expression(p, operands[i], PRECEDENCE_NONE);
    }
    print_text(p, ")");
}

static void print_symbolic(Printer *p, Node node, Precedence context)
{
    const OperatorInfo *info = &operator_table[node.op];
    print_text(p, info->precedence < context ? "(" : "");
    if (node.b == NIL) {
        print_text(p, node.op == OP_NOT ? "not " : info->symbol);
        print_expression(p, node.a, info->precedence);
    } else {
        print_expression(p, node.a, info->precedence + (info->precedence == PRECEDENCE_COMPARISON));
        print_text(p, " ");
        print_text(p, info->symbol);
        print_text(p, " ");
        print_expression(p, node.b, info->precedence + 1);
    }
    print_text(p, info->precedence < context ? ")" : "");
}

/* Where reading the symbol would fold the node away, its constructor stands instead. */
static void print_operator(Printer *p, Node node, Precedence context)
{
    const OperatorInfo *info = &operator_table[node.op];
    Node constant;
    bool folds = node.b == NIL ? node.op == OP_BIT_NOT && ir_get(p->ir, node.a).op == OP_INT
                               : operator_fold(p->ir, (Op)node.op, node.a, node.b, &constant) != FOLD_NOTHING;
    if (folds && !p->for_message)
        print_call(p, info->constructor, node);
    else if (!info->symbol || (node.op == OP_DIV && !dtype_is_float((Dtype)node.type)))
        print_call(p, info->function, node);
    else
        print_symbolic(p, node, context);
}

static void print_let(Printer *p, Node let)
{
    print_call_start(p, "Let");
    print_expression(p, let.c, PRECEDENCE_NONE);
    print_text(p, ", where={");
    print_name(p, let.a);
    print_text(p, ": ");
    print_expression(p, let.b, PRECEDENCE_NONE);
    print_text(p, "})");
}

static void print_cast(Printer *p, Node cast)
{
    print_call_start(p, "Cast");
    print_string(p, dtypes[cast.type].name);
    print_text(p, ", ");
    print_expression(p, cast.a, PRECEDENCE_NONE);
    print_text(p, ")");
}

static void print_opaque_call(Printer *p, Id call)
{
    print_call_start(p, ir_text(p->ir, call));
    print_expressions(p, ir_get(p->ir, call).a);
    print_text(p, ")");
}

void print_expression(Printer *p, Id id, Precedence context)
{
    Node node = ir_get(p->ir, id);
    switch (node.op) {
    case OP_INT:
    case OP_FLOAT: print_literal(p, node); break;
    case OP_VAR:
    case OP_BUFFER: print_name(p, id); break;
    case OP_UNDEF: print_call(p, "undef", node); break;
    case OP_LOAD: print_cell(p, node.a, node.b); break;
    case OP_CAST: print_cast(p, node); break;
    case OP_SELECT: print_call(p, "Select", node); break;
    case OP_IF_THEN_ELSE: print_call(p, "if_then_else", node); break;
    case OP_LET: print_let(p, node); break;
    case OP_MATH: print_call(p, math_table[node.k].name, node); break;
    case OP_CALL: print_opaque_call(p, id); break;
    case OP_MEMBER:
        print_name(p, node.a);
        print_text(p, ".");
        print_text(p, ir_text(p->ir, id));
        break;
    case OP_STRING: print_string(p, ir_text(p->ir, id)); break;
    case OP_TUPLE:
        print_text(p, "[");
        print_expressions(p, node.a);
        print_text(p, "]");
        break;
    case OP_FAULT: print_text(p, "<fault>"); break;
    case OP_REGION: print_region(p, id); break;
    default: print_operator(p, node, context);
    }
}

void print_expressions(Printer *p, Id list)
{
    FOR_EACH (item, p->ir, list) {
        print_text(p, item_rest == list ? "" : ", ");
        print_expression(p, item, PRECEDENCE_NONE);
    }
}

void print_range_end(Printer *p, Id start, Id extent)
{
    Node first = ir_get(p->ir, start);
    Node count = ir_get(p->ir, extent);
    if (printer_is_literal(p, start, 0)) {
        print_expression(p, extent, PRECEDENCE_NONE);
        return;
    }
    Node sum = {.op = OP_ADD, .type = first.type, .a = start, .b = extent};
    WideInteger end = literal_integer(first) + literal_integer(count);
    Dtype type = (Dtype)first.type;
    if (first.op == OP_INT && count.op == OP_INT && end >= dtype_min(type) && end <= dtype_max(type))
        print_literal(p, (Node){.op = OP_INT, .type = first.type, .k = (int64_t)end});
    else
        print_operator(p, sum, PRECEDENCE_NONE);
}

static void print_subscript_start(Printer *p, Id buffer, Id indices)
{
    print_name(p, buffer);
    print_text(p, is_scalar_in_scope(p, buffer) ? ".source[" : indices == NIL ? "[()" : "[");
}

void print_cell(Printer *p, Id buffer, Id indices)
{
    Id first = ir_get(p->ir, indices).a;
    if (printer_is_literal(p, first, 0) && ir_get(p->ir, first).type == TYPE_INT32 &&
        is_scalar_in_scope(p, buffer)) {
        print_name(p, buffer);
        return;
    }
    print_subscript_start(p, buffer, indices);
    print_expressions(p, indices);
    print_text(p, "]");
}

void print_region(Printer *p, Id region)
{
    Node node = ir_get(p->ir, region);
    print_subscript_start(p, node.a, node.b);
    FOR_EACH (id, p->ir, node.b) {
        Node range = ir_get(p->ir, id);
        print_text(p, id_rest == node.b ? "" : ", ");
        print_expression(p, range.a, PRECEDENCE_NONE);
        if (!printer_is_literal(p, range.b, 1)) {
            print_text(p, ":");
            print_range_end(p, range.a, range.b);
        }
    }
    print_text(p, "]");
}

void print_value(Printer *p, Id id)
{
    Node node = ir_get(p->ir, id);
    if (node.op == OP_TUPLE) {
        print_text(p, "[");
        FOR_EACH (item, p->ir, node.a) {
            print_text(p, item_rest == node.a ? "" : ", ");
            print_value(p, item);
        }
        print_text(p, "]");
    } else if (node.op == OP_DICTIONARY && list_length(p->ir, node.a) == 1 &&
               attribute_find(p->ir, node.a, "T.target") != NIL) {
        print_call_start(p, "target");
        print_value(p, attribute_find(p->ir, node.a, "T.target"));
        print_text(p, ")");
    } else if (node.op == OP_DICTIONARY) {
        print_attributes(p, node.a);
    } else if (node.op == OP_STRING) {
        print_string(p, ir_text(p->ir, id));
    } else if (id == NIL) {
        print_text(p, "None");
    } else if ((node.op == OP_INT && node.type == TYPE_BOOL) ||
               (node.op == OP_FLOAT && node.type == TYPE_FLOAT64 && isfinite(node_float(node)))) {
        print_bare(p, node);
    } else {
        print_expression(p, id, PRECEDENCE_NONE);
    }
}

void print_attributes(Printer *p, Id attributes)
{
    print_text(p, "{");
    FOR_EACH (attribute, p->ir, attributes) {
        print_text(p, attribute_rest == attributes ? "" : ", ");
        print_string(p, ir_text(p->ir, attribute));
        print_text(p, ": ");
        print_value(p, ir_get(p->ir, attribute).a);
    }
    print_text(p, "}");
}

static void print_tuple(Printer *p, Id list)
{
    print_text(p, "(");
    print_expressions(p, list);
    print_text(p, list_length(p->ir, list) == 1 ? ",)" : ")");
}

void print_buffer_arguments(Printer *p, Id buffer, bool shows_dtype)
{
    static const char *const keywords[] = {"scope", "align", "offset_factor"};
    Node node = ir_get(p->ir, buffer);
    print_tuple(p, node.a);
    if (shows_dtype || node.type != TYPE_FLOAT32) {
        print_text(p, ", ");
        print_string(p, dtypes[node.type].name);
    }
    if (node.b != NIL) {
        print_text(p, ", strides=");
        print_tuple(p, node.b);
    }
    if (node.c != NIL) {
        print_text(p, ", elem_offset=");
        print_expression(p, node.c, PRECEDENCE_NONE);
    }
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++) {
        Id value = attribute_find(p->ir, node.d, keywords[i]);
        if (value != NIL) {
            print_text(p, pool_format(p->pool, ", %s=", keywords[i]));
            print_value(p, value);
        }
    }
    print_text(p, ")");
}

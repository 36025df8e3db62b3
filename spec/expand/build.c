/* Making nodes, and small questions about them. */
#include "spec/expand/expander.h"

int *expander_entry(Expander *x, Lookup *lookup, Id node)
{
    return lookup_node(x->r->pool, lookup, node);
}

_Noreturn void expander_refuse(Expander *x, const char *construct)
{
    script_unsupported(x->r, x->at, "%s", construct);
}

void names_add(Expander *x, Texts *names, const char *name)
{
    texts_add_once(x->ir->pool, names, pool_text(x->ir->pool, name, strlen(name)));
}

Dtype node_type(const Expander *x, Id id)
{
    return typed_type(x->r, id);
}

int node_lanes(const Expander *x, Id id)
{
    return dtypes[node_type(x, id)].lanes;
}

Id argument_at(const Expander *x, Id call, int place)
{
    return list_item(x->ir, ir_get(x->ir, call).a, place);
}

bool is_integer_literal(const Expander *x, Id id, int64_t value)
{
    return ir_get(x->ir, id).op == OP_INT && ir_get(x->ir, id).k == value;
}

Id build(Expander *x, Node node)
{
    node.at = x->at;
    return script_make(x->r, node);
}

Id build_integer(Expander *x, Dtype type, int64_t value)
{
    return build(x, (Node){.op = OP_INT, .type = (int)type, .k = value});
}

Id build_index(Expander *x, int64_t value)
{
    return build_integer(x, TYPE_INT64, value);
}

/* A literal is written anew only where that changes nothing. */
Id build_cast(Expander *x, Dtype type, Id operand)
{
    Node node = ir_get(x->ir, operand);
    bool fits = node.op == OP_INT && dtype_is_integer(type) && literal_integer(node) >= dtype_min(type) &&
                literal_integer(node) <= dtype_max(type);
    if (node.type == (int)type || fits || ((node.op == OP_INT || node.op == OP_FLOAT) && node.k == 0))
        return typed_cast(x->r, type, operand);
    return build(x, (Node){.op = OP_CAST, .type = (int)type, .a = operand});
}

Id build_binary(Expander *x, Op op, Id left, Id right)
{
    typed_match(x->r, &left, &right, x->at);
    Node constant;
    Folding folding = operator_fold(x->ir, op, left, right, &constant);
    /* [bounds] A fold must not drop a load. */
    bool drops = (folding != FOLD_TO_LEFT && folding != FOLD_NOTHING && ir_holds(x->ir, left, OP_LOAD)) ||
                 (folding != FOLD_TO_RIGHT && folding != FOLD_NOTHING && ir_holds(x->ir, right, OP_LOAD));
    return (drops ? typed_construct : typed_combine)(x->r, op, left, right, x->at);
}

Id build_by(Expander *x, Op op, Id left, int64_t right)
{
    return build_binary(x, op, left, build_integer(x, node_type(x, left), right));
}

Id build_scaled_sum(Expander *x, Id high, Id scale, Id low)
{
    return build_binary(x, OP_ADD, build_binary(x, OP_MUL, high, scale), low);
}

Id build_select(Expander *x, Id condition, Id then, Id otherwise)
{
    return build(x, (Node){.op = OP_SELECT, .type = (int)node_type(x, then), condition, then, otherwise});
}

Id build_math(Expander *x, MathFunction function, Dtype type, Id first, Id second)
{
    return build(x, (Node){.op = OP_MATH, .type = (int)type, .a = first, .b = second, .k = function});
}

Id build_also(Expander *x, Id unused, Id value)
{
    Id name = build_variable(x, "unused", node_type(x, unused));
    return build(x, (Node){.op = OP_LET, .type = (int)node_type(x, value), name, unused, value});
}

Id build_variable(Expander *x, const char *name, Dtype type)
{
    return script_named(x->r, (Node){.op = OP_VAR, .type = (int)type, .at = x->at}, name);
}

Id build_buffer(Expander *x, const char *name, Dtype type, int64_t length, const char *scope)
{
    Ids attributes = {0};
    attribute_add(x->r, &attributes, "scope", (Value){.kind = VALUE_STRING, .at = x->at, .text = scope});
    Node node = {.op = OP_BUFFER, .type = (int)type, .d = attributes_list(x->r, attributes), .at = x->at};
    node.a = ir_list(x->ir, &(Id){build_index(x, length)}, 1);
    return script_named(x->r, node, name);
}

Id build_load(Expander *x, Id buffer, const Id *indices)
{
    Id list = ir_list(x->ir, indices, buffer_rank(x->ir, buffer));
    return build(x, (Node){.op = OP_LOAD, .type = (int)node_type(x, buffer), .a = buffer, .b = list});
}

Id build_store(Expander *x, Id load, Id value)
{
    Node cell = ir_get(x->ir, load);
    return build(x, (Node){.op = OP_STORE, .a = cell.a, cell.b, build_cast(x, (Dtype)cell.type, value)});
}

Id build_loop(Expander *x, Id variable, Id extent, Id body)
{
    Loop loop = {.kind = LOOP_SERIAL, .variable = variable, .body = body, .at = x->at};
    loop.start = build_integer(x, node_type(x, variable), 0);
    loop.extent = build_cast(x, node_type(x, variable), extent);
    return loop_make(x->ir, loop);
}

Id build_then(Expander *x, Id first, Id second)
{
    return ir_sequence(x->ir, (Id[]){first, second}, 2);
}

Id build_fault(Expander *x, const char *message)
{
    Id fault = script_named(x->r, (Node){.op = OP_FAULT, .type = TYPE_BOOL, .at = x->at}, message);
    return build(x, (Node){.op = OP_EVALUATE, .a = fault});
}

Id build_check(Expander *x, Id condition, const char *message)
{
    if (is_integer_literal(x, condition, true))
        return NIL;
    return build(x, (Node){.op = OP_IF, .a = condition, .c = build_fault(x, message)});
}

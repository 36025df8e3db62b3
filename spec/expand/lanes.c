/* Expressions, one lane at a time. [bounds] Between them, the lanes of a result evaluate every lane of its
 * operands, so a load faults even if its value is dropped. */
#include "spec/expand/expander.h"

/* A buffer of vectors has one more dimension, for the lanes. */
Id expand_buffer(Expander *x, Id buffer)
{
    Id known = *expander_entry(x, &x->replacement, buffer);
    if (known != NIL)
        return known;
    Node node = ir_get(x->ir, buffer);
    int lanes = dtypes[node.type].lanes;
    if (lanes == 1 && !ir_holds(x->ir, node.a, OP_CALL) && !ir_holds(x->ir, node.a, OP_MEMBER))
        return buffer;
    if (node.b != NIL || buffer_rank(x->ir, buffer) == MAX_RANK)
        script_unsupported(x->r, node.at, "a buffer of vectors with strides, or of the highest rank,");
    Id shape[MAX_RANK];
    int rank = 0;
    FOR_EACH (extent, x->ir, node.a)
        shape[rank++] = expand_scalar(x, extent);
    if (lanes > 1)
        shape[rank++] = build_index(x, lanes);
    node.type = (int)dtype_of_lane((Dtype)node.type);
    node.a = ir_list(x->ir, shape, rank);
    Id made = script_make(x->r, node);
    *expander_entry(x, &x->replacement, buffer) = made;
    return made;
}

/* TVM's intrinsics load all of a window as one vector, along a row that is shorter than that. */
static bool runs_past_its_row(Expander *x, Node access)
{
    int last = buffer_rank(x->ir, access.a) - 1;
    Id ramp = list_item(x->ir, access.b, last);
    Node length = ir_get(x->ir, list_item(x->ir, ir_get(x->ir, access.a).a, last));
    return last > 0 && node_lanes(x, access.a) == 1 && ir_is_call(x->ir, ramp, "Ramp") &&
           is_integer_literal(x, argument_at(x, ramp, 1), 1) && length.op == OP_INT &&
           node_lanes(x, ramp) > length.k && storage_of(x, access.a) != access.a;
}

Id expand_cell(Expander *x, Id access, Id lane)
{
    Node node = ir_get(x->ir, access);
    int width = node_lanes(x, node.a);
    Id buffer = expand_buffer(x, node.a);
    Id indices[MAX_RANK] = {0};
    int rank = 0;
    bool is_spread = false;
    FOR_EACH (index, x->ir, node.b) {
        is_spread = node_lanes(x, index) > 1;
        indices[rank++] = expand_lane(x, index, is_spread ? build_by(x, OP_FLOOR_DIV, lane, width) : NIL);
    }
    if (width > 1)
        indices[rank++] = is_spread ? build_by(x, OP_FLOOR_MOD, lane, width) : lane;
    if (is_spread && runs_past_its_row(x, node))
        return layout_cell(x, node.a, layout_offset(x, node.a, indices));
    Node load = {.op = OP_LOAD, .type = (int)node_type(x, buffer), .a = buffer, .at = node.at};
    load.b = ir_list(x->ir, indices, rank);
    return script_make(x->r, load);
}

Id defined_value(Expander *x, Id id)
{
    Node node = ir_get(x->ir, id);
    Id value = node.op == OP_LOAD  ? *expander_entry(x, &x->definition, node.a)
               : node.op == OP_VAR ? *expander_entry(x, &x->definition, id)
                                   : NIL;
    return value == NIL ? id : defined_value(x, value);
}

static Id expand_ramp(Expander *x, Id call, Id lane)
{
    Id base = expand_scalar(x, argument_at(x, call, 0));
    Id stride = expand_scalar(x, argument_at(x, call, 1));
    return build_binary(x, OP_ADD, base,
                        build_binary(x, OP_MUL, build_cast(x, node_type(x, base), lane), stride));
}

static Id expand_half(Expander *x, Id call, Id lane)
{
    Id whole = argument_at(x, call, 1);
    Id low = expand_lane(x, whole, lane);
    Id high = expand_lane(x, whole, build_by(x, OP_ADD, lane, node_lanes(x, call)));
    return ir_is_call(x->ir, call, "vectorlow") ? build_also(x, high, low) : build_also(x, low, high);
}

static Id expand_combination(Expander *x, Id call, Id lane)
{
    int half = node_lanes(x, call) / 2;
    Id within = build_by(x, OP_FLOOR_MOD, lane, half);
    Id low = expand_lane(x, argument_at(x, call, 1), within);
    Id high = expand_lane(x, argument_at(x, call, 2), within);
    return build_select(x, build_by(x, OP_LT, lane, half), low, high);
}

/* Names every lane of the operands, and then chooses among the names. */
static Id expand_shuffle(Expander *x, Id call, Id lane)
{
    Ids values = {0};
    Ids names = {0};
    FOR_EACH (vector, x->ir, ir_get(x->ir, argument_at(x, call, 0)).a)
        for (int i = 0; i < node_lanes(x, vector); i++) {
            PUSH(x->r->pool, values, expand_lane(x, vector, build_index(x, i)));
            PUSH(x->r->pool, names, build_variable(x, "lane", dtype_of_lane(node_type(x, call))));
        }
    Id chosen = NIL;
    int place = 0;
    FOR_EACH (index, x->ir, names.at ? ir_get(x->ir, argument_at(x, call, 1)).a : NIL) {
        Id name = names.at[ir_get(x->ir, index).k];
        chosen = chosen == NIL ? name : build_select(x, build_by(x, OP_EQ, lane, place), name, chosen);
        place++;
    }
    for (int i = names.count - 1; i >= 0; i--)
        chosen = build(
            x, (Node){.op = OP_LET, .type = (int)node_type(x, chosen), names.at[i], values.at[i], chosen});
    return chosen;
}

static Id expand_call(Expander *x, Id call, Id lane)
{
    const Ir *ir = x->ir;
    if (ir_is_call(ir, call, "Ramp"))
        return expand_ramp(x, call, lane);
    if (ir_is_call(ir, call, "Broadcast"))
        return expand_scalar(x, argument_at(x, call, 0));
    if (ir_is_call(ir, call, "Shuffle"))
        return expand_shuffle(x, call, lane);
    if (ir_is_call(ir, call, "vectorlow") || ir_is_call(ir, call, "vectorhigh"))
        return expand_half(x, call, lane);
    if (ir_is_call(ir, call, "vectorcombine"))
        return expand_combination(x, call, lane);
    if (ir_is_call(ir, call, "reinterpret"))
        return expand_piece(x, argument_at(x, call, 1), dtype_of_lane(node_type(x, call)), lane);
    Id known = *expander_entry(x, &x->replacement, call);
    *expander_entry(x, &x->replacement, call) = NIL; /* an event's result serves one use */
    known = known != NIL ? known : expand_arithmetic(x, call, lane);
    if (known != NIL)
        return known;
    if (!is_pure_call(x, call))
        script_unsupported(x->r, ir_get(ir, call).at, "T.%s", ir_text(ir, call));
    return expand_pure_call(x, call, lane);
}

static Id expand_variable(Expander *x, Id variable, Id lane)
{
    if (node_lanes(x, variable) == 1)
        return layout_variable(x, variable);
    Id lanes = *expander_entry(x, &x->replacement, variable);
    if (lanes == NIL)
        expander_refuse(x, "a vector that no let statement binds");
    return build_load(x, lanes, &lane);
}

static Id expand_list(Expander *x, Id list)
{
    Ids items = {0};
    FOR_EACH (item, x->ir, list)
        PUSH(x->r->pool, items, expand_scalar(x, item));
    return ir_list(x->ir, items.at, items.count);
}

static Id expand_region(Expander *x, Node region)
{
    Id buffer = expand_buffer(x, region.a);
    Id ranges[MAX_RANK];
    int rank = 0;
    FOR_EACH (range, x->ir, region.b)
        ranges[rank++] = expand_scalar(x, range);
    if (node_lanes(x, region.a) > 1) {
        Id start = build_index(x, 0);
        ranges[rank++] =
            build(x, (Node){.op = OP_RANGE, .a = start, .b = build_index(x, node_lanes(x, region.a))});
    }
    region.a = buffer;
    region.b = ir_list(x->ir, ranges, rank);
    return script_make(x->r, region);
}

static Id expand_operands(Expander *x, Id id, Id lane)
{
    Node node = ir_get(x->ir, id);
    Node made = node;
    made.type = (int)dtype_of_lane((Dtype)node.type);
    made.a = expand_lane(x, node.a, lane);
    made.b = expand_lane(x, node.b, lane);
    made.c = expand_lane(x, node.c, lane);
    bool is_same = made.type == node.type && made.a == node.a && made.b == node.b && made.c == node.c;
    return is_same ? id : script_make(x->r, made);
}

Id expand_lane(Expander *x, Id id, Id lane)
{
    if (id == NIL)
        return NIL;
    id = defined_value(x, id);
    Node node = ir_get(x->ir, id);
    bool takes_lane = node.op == OP_CALL || node.op == OP_LOAD;
    lane = takes_lane && dtypes[node.type].lanes == 1 ? build_index(x, 0) : lane;
    switch (node.op) {
    case OP_CONS: return expand_list(x, id);
    case OP_REGION: return expand_region(x, node);
    case OP_VAR: return expand_variable(x, id, lane);
    case OP_LOAD: return expand_cell(x, id, lane);
    case OP_CALL: return expand_call(x, id, lane);
    case OP_MEMBER:
        if (node.type == TYPE_HANDLE)
            script_unsupported(x->r, node.at, "a pointer used as a number");
        return build_cast(x, (Dtype)node.type, layout_offset(x, node.a, NULL));
    case OP_STRING:
    case OP_TUPLE: script_fail(x->r, node.at, "expected an expression");
    default: return expand_operands(x, id, lane);
    }
}

Id expand_scalar(Expander *x, Id id)
{
    if (node_lanes(x, id) > 1)
        script_fail(x->r, ir_get(x->ir, id).at, "expected a scalar, found %s", dtypes[node_type(x, id)].name);
    return expand_lane(x, id, NIL);
}

Id expand_index(Expander *x, Id id)
{
    if (!dtype_is_integer(node_type(x, id)))
        script_fail(x->r, x->at, "an offset, a stride or an index must be an integer");
    return build_cast(x, TYPE_INT64, expand_scalar(x, id));
}

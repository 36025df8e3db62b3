/* A buffer declared over another's data. An access to it is read as one to that source, so the IR holds no
 * two names for one cell. */
#include "spec/same.h"
#include "spec/script/context.h"

bool buffer_is_dense(Reader *r, Id buffer)
{
    Node node = ir_get(r->ir, buffer);
    return node.a != NIL && node.b == NIL && node.c == NIL && !script_facts(r, buffer)->is_window &&
           attribute_find(r->ir, node.d, "offset_factor") == NIL;
}

Id alias_source(Reader *r, Id buffer)
{
    return script_facts(r, buffer)->source;
}

void alias_declare(Reader *r, Id alias, Value data)
{
    Node pointer = ir_get(r->ir, data.kind == VALUE_EXPRESSION ? data.id : NIL);
    Node node = ir_get(r->ir, alias);
    if (pointer.op != OP_MEMBER || pointer.type != TYPE_HANDLE)
        script_unsupported(r, data.at, "`data=` of anything but another buffer's data");
    Dtype cell = typed_type(r, pointer.a);
    if (cell != (Dtype)node.type && cell != dtype_of_lane((Dtype)node.type))
        script_unsupported(r, data.at, "an alias of another type than its source");
    if (!buffer_is_dense(r, pointer.a))
        script_unsupported(r, data.at,
                           "an alias of a window, or of a buffer with strides, an offset or no dimension,");
    if (ir_holds(r->ir, alias, OP_LOAD) || ir_holds(r->ir, pointer.a, OP_LOAD) ||
        (node.c == NIL && attribute_find(r->ir, node.d, "offset_factor") != NIL))
        script_unsupported(r, data.at, "an alias whose layout is left open or depends on data");
    buffer_check_strides(r, alias);
    script_facts(r, alias)->source = pointer.a;
}

static Id scaled_sum(Reader *r, Id high, Id scale, Id low, Position at)
{
    return typed_combine(r, OP_ADD, typed_combine(r, OP_MUL, high, scale, at), low, at);
}

static Id offset_of(Reader *r, Node alias, const Id *indices, Position at)
{
    Id offset = typed_number(r, 0, at);
    int axis = 0;
    FOR_EACH (size, r->ir, alias.b == NIL ? alias.a : alias.b) {
        Id index = indices[axis++];
        offset =
            alias.b == NIL ? scaled_sum(r, offset, size, index, at) : scaled_sum(r, index, size, offset, at);
    }
    return alias.c == NIL ? offset : typed_combine(r, OP_ADD, offset, alias.c, at);
}

/* [bounds] The first index takes all that is left, so an offset outside the source faults. */
static void indices_of(Reader *r, Id source, Id offset, Id *indices, Position at)
{
    for (int axis = buffer_rank(r->ir, source) - 1; axis > 0; axis--) {
        Id extent = list_item(r->ir, ir_get(r->ir, source).a, axis);
        indices[axis] = typed_combine(r, OP_FLOOR_MOD, offset, extent, at);
        offset = typed_combine(r, OP_FLOOR_DIV, offset, extent, at);
    }
    indices[0] = offset;
}

/* How many cells in a row the last index takes. It is left as the first of them. */
static int run_of(Reader *r, Node alias, Id *last, Position at)
{
    int lanes = dtypes[typed_type(r, *last)].lanes;
    if (lanes == 1)
        return 1;
    Id parts = ir_get(r->ir, *last).a;
    Node stride = ir_get(r->ir, ir_is_call(r->ir, *last, "Ramp") ? list_item(r->ir, parts, 1) : NIL);
    if (stride.op != OP_INT || stride.k != 1 || alias.b != NIL)
        script_unsupported(r, at, "a vector of an alias's cells that are not side by side");
    *last = list_item(r->ir, parts, 0);
    return lanes;
}

void alias_translate(Reader *r, Id alias, Id *indices, Position at)
{
    Id source = alias_source(r, alias);
    Node own = ir_get(r->ir, alias);
    int width = dtypes[own.type].lanes / dtypes[typed_type(r, source)].lanes;
    if (width == 1 && buffer_is_dense(r, alias) && expressions_same(r->ir, own.a, ir_get(r->ir, source).a))
        return;
    int run = width * (own.a == NIL ? 1 : run_of(r, own, &indices[buffer_rank(r->ir, alias) - 1], at));
    Id offset = typed_combine(r, OP_MUL, offset_of(r, own, indices, at), typed_number(r, width, at), at);
    int last = buffer_rank(r->ir, source) - 1;
    Id row = list_item(r->ir, ir_get(r->ir, source).a, last);
    if (run > 1 && last > 0 && !(is_multiple_of(r->ir, offset, run) && is_multiple_of(r->ir, row, run)))
        script_unsupported(r, at, "a vector of an alias that may cross a row of its source");
    indices_of(r, source, offset, indices, at);
    if (run > 1)
        indices[last] = vector_ramp(r, indices[last], typed_number(r, 1, at), run, at);
}

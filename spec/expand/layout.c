/* Offsets, strides and pointers. A storage is laid out as it is declared: by its strides, or else row
 * by row. */
#include "spec/expand/expander.h"
#include "spec/same.h"

static Node region_behind(Expander *x, Id window)
{
    return ir_get(x->ir, *expander_entry(x, &x->region_of, window));
}

Id storage_of(Expander *x, Id buffer)
{
    while (region_behind(x, buffer).a != NIL)
        buffer = region_behind(x, buffer).a;
    return buffer;
}

static void bind_if_free(Expander *x, Id variable, Id window)
{
    if (ir_get(x->ir, variable).op == OP_VAR && !*expander_entry(x, &x->is_bound, variable) &&
        !*expander_entry(x, &x->window_of, variable))
        *expander_entry(x, &x->window_of, variable) = window;
}

void window_enter(Expander *x, Id match)
{
    Node node = ir_get(x->ir, match);
    Node window = ir_get(x->ir, node.a);
    *expander_entry(x, &x->region_of, node.a) = node.b;
    FOR_EACH (extent, x->ir, window.a)
        *expander_entry(x, &x->is_bound, extent) = true;
    FOR_EACH (stride, x->ir, window.b)
        bind_if_free(x, stride, node.a);
    bind_if_free(x, window.c, node.a);
}

/* A size or a start is evaluated once, and a layout evaluates it again. */
static Id steady_index(Expander *x, Id id)
{
    if (ir_holds(x->ir, id, OP_LOAD) || ir_holds(x->ir, id, OP_MEMBER))
        expander_refuse(x, "an offset into a buffer whose place or shape depends on data");
    return expand_index(x, id);
}

static bool has_strides(const Expander *x, Id buffer)
{
    Id strides = ir_get(x->ir, buffer).b;
    return strides != NIL && list_length(x->ir, strides) == buffer_rank(x->ir, buffer);
}

Id layout_stride(Expander *x, Id buffer, int axis)
{
    Id storage = storage_of(x, buffer);
    Node node = ir_get(x->ir, storage);
    int rank = buffer_rank(x->ir, storage);
    axis += rank - buffer_rank(x->ir, buffer);
    if (has_strides(x, storage))
        return steady_index(x, list_item(x->ir, node.b, axis));
    Id stride = build_index(x, 1);
    while (++axis < rank)
        stride = build_binary(x, OP_MUL, stride, steady_index(x, list_item(x->ir, node.a, axis)));
    return stride;
}

static Id storage_start(Expander *x, Id storage)
{
    Node node = ir_get(x->ir, storage);
    if (node.c != NIL)
        return steady_index(x, node.c);
    if (attribute_find(x->ir, node.d, "offset_factor") != NIL)
        names_add(x, &x->kernel->unshifted, ir_text(x->ir, storage));
    return build_index(x, 0);
}

Id layout_offset(Expander *x, Id buffer, const Id *indices)
{
    Id offset = storage_start(x, storage_of(x, buffer));
    for (Node region = region_behind(x, buffer); region.a != NIL; region = region_behind(x, region.a)) {
        int axis = 0;
        FOR_EACH (range, x->ir, region.b) {
            Id start = steady_index(x, ir_get(x->ir, range).a);
            offset = build_scaled_sum(x, start, layout_stride(x, region.a, axis++), offset);
        }
    }
    for (int axis = 0; indices && axis < buffer_rank(x->ir, buffer); axis++)
        offset = build_scaled_sum(x, indices[axis], layout_stride(x, buffer, axis), offset);
    return offset;
}

/* [bounds] The first index takes all that is left, so an offset outside the storage faults. */
Id layout_cell(Expander *x, Id buffer, Id offset)
{
    Id storage = storage_of(x, buffer);
    int rank = buffer_rank(x->ir, storage);
    if (has_strides(x, storage) || rank == 0 || node_lanes(x, storage) > 1)
        expander_refuse(x, "an offset into a buffer with strides, with vectors or without dimensions");
    offset = build_binary(x, OP_SUB, offset, storage_start(x, storage));
    Id indices[MAX_RANK];
    for (int axis = rank - 1; axis > 0; axis--) {
        Id extent = steady_index(x, list_item(x->ir, ir_get(x->ir, storage).a, axis));
        indices[axis] = build_binary(x, OP_FLOOR_MOD, offset, extent);
        offset = build_binary(x, OP_FLOOR_DIV, offset, extent);
    }
    indices[0] = offset;
    return build_load(x, expand_buffer(x, storage), indices);
}

Id layout_variable(Expander *x, Id variable)
{
    Id window = *expander_entry(x, &x->window_of, variable);
    if (window == NIL)
        return variable;
    int axis = 0;
    FOR_EACH (stride, x->ir, ir_get(x->ir, window).b) {
        if (stride == variable)
            return build_cast(x, node_type(x, variable), layout_stride(x, window, axis));
        axis++;
    }
    return build_cast(x, node_type(x, variable), layout_offset(x, window, NULL));
}

static Id without_widening(const Expander *x, Id id)
{
    Node node = ir_get(x->ir, id);
    return node.op == OP_CAST && dtype_holds((Dtype)node.type, node_type(x, node.a)) ? node.a : id;
}

bool names_offset(Expander *x, Id id, Id buffer)
{
    id = without_widening(x, id);
    Node node = ir_get(x->ir, id);
    if (node.op == OP_MEMBER)
        return node.a == buffer && node.type != TYPE_HANDLE;
    return id == ir_get(x->ir, buffer).c && *expander_entry(x, &x->window_of, id) == buffer;
}

bool names_row_stride(Expander *x, Id id, Id buffer)
{
    int rank = buffer_rank(x->ir, buffer);
    return rank >= 2 && dtype_is_integer(node_type(x, id)) &&
           ((without_widening(x, id) == list_item(x->ir, ir_get(x->ir, buffer).b, rank - 2) &&
             *expander_entry(x, &x->window_of, without_widening(x, id)) == buffer) ||
            expressions_same(x->ir, expand_index(x, id), layout_stride(x, buffer, rank - 2)));
}

static void access_pointer_read(Expander *x, Id call, Pointer *pointer)
{
    enum { TYPE, DATA, OFFSET, EXTENT, MASK, COUNT };
    Node data = ir_get(x->ir, argument_at(x, call, DATA));
    Node mask = ir_get(x->ir, argument_at(x, call, MASK));
    if (list_length(x->ir, ir_get(x->ir, call).a) != COUNT || data.op != OP_MEMBER ||
        data.type != TYPE_HANDLE || mask.op != OP_INT)
        expander_refuse(x, "T.tvm_access_ptr of anything but a buffer's data, with a constant mask,");
    Id type = argument_at(x, call, TYPE);
    type = ir_is_call(x->ir, type, "type_annotation") ? argument_at(x, type, 0) : type;
    if (ir_get(x->ir, type).op != OP_STRING ||
        strcmp(ir_text(x->ir, type), dtypes[node_type(x, data.a)].name) != 0)
        expander_refuse(x, "a pointer to another type than its buffer's");
    *pointer = (Pointer){
        .buffer = data.a, .offset = argument_at(x, call, OFFSET), .reads = mask.k & 1, .writes = mask.k & 2};
}

bool pointer_read(Expander *x, Id id, Pointer *pointer)
{
    Node node = ir_get(x->ir, id);
    *pointer = (Pointer){.reads = true, .writes = true, .is_bare = true};
    if (node.op == OP_MEMBER && node.type == TYPE_HANDLE) {
        pointer->buffer = node.a;
    } else if (ir_is_call(x->ir, id, "tvm_access_ptr")) {
        access_pointer_read(x, id, pointer);
    } else if (ir_is_call(x->ir, id, "address_of") && ir_get(x->ir, argument_at(x, id, 0)).op == OP_LOAD) {
        pointer->cell = argument_at(x, id, 0);
        pointer->buffer = ir_get(x->ir, pointer->cell).a;
    }
    return pointer->buffer != NIL;
}

Id pointer_offset(Expander *x, Pointer pointer)
{
    if (pointer.cell == NIL)
        return pointer.offset == NIL ? build_index(x, 0) : expand_index(x, pointer.offset);
    Id indices[MAX_RANK] = {0};
    int rank = 0;
    FOR_EACH (index, x->ir, ir_get(x->ir, pointer.cell).b)
        indices[rank++] = expand_index(x, index);
    return layout_offset(x, pointer.buffer, indices);
}

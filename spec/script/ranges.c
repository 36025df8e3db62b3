/* Ranges, regions and loads. */
#include "spec/same.h"
#include "spec/script/context.h"

enum { MAX_TERMS = 64 };

/* A sum of multiples of expressions, modulo 2^64. */
typedef struct {
    Id terms[MAX_TERMS];
    uint64_t factors[MAX_TERMS], constant;
    int count;
} Sum;

static bool sum_add(const Ir *ir, Sum *sum, Id id, uint64_t factor)
{
    Node node = ir_get(ir, id);
    if (node.op == OP_INT) {
        sum->constant += factor * (uint64_t)node.k;
        return true;
    }
    if (node.op == OP_ADD || node.op == OP_SUB)
        return sum_add(ir, sum, node.a, factor) &&
               sum_add(ir, sum, node.b, node.op == OP_ADD ? factor : -factor);
    if (node.op == OP_MUL && ir_get(ir, node.b).op == OP_INT)
        return sum_add(ir, sum, node.a, factor * (uint64_t)ir_get(ir, node.b).k);
    if (node.op == OP_MUL && ir_get(ir, node.a).op == OP_INT)
        return sum_add(ir, sum, node.b, factor * (uint64_t)ir_get(ir, node.a).k);
    int i = 0;
    while (i < sum->count && !expressions_same(ir, sum->terms[i], id))
        i++;
    if (i == MAX_TERMS)
        return false;
    sum->count += i == sum->count;
    sum->terms[i] = id;
    sum->factors[i] += factor;
    return true;
}

static bool differ_by_constant(const Ir *ir, Id start, Id stop, int64_t *difference)
{
    Sum sum = {0};
    if (!sum_add(ir, &sum, stop, 1) || !sum_add(ir, &sum, start, UINT64_MAX))
        return false;
    for (int i = 0; i < sum.count; i++)
        if (sum.factors[i])
            return false;
    *difference = (int64_t)sum.constant;
    return true;
}

/* TVM prints a range by its end, as start + extent; this undoes the addition. */
static Id extent_between(Reader *r, Id start, Id stop, Position at)
{
    Node begin = ir_get(r->ir, start);
    Node end = ir_get(r->ir, stop);
    int64_t difference;
    if (begin.op == OP_INT && begin.k == 0)
        return stop;
    if (end.op == OP_ADD && expressions_same(r->ir, start, end.a))
        return end.b;
    if (differ_by_constant(r->ir, start, stop, &difference))
        return typed_literal(r, (Dtype)end.type, (Value){.kind = VALUE_INT, .at = at, .integer = difference});
    return typed_combine(r, OP_SUB, stop, start, at);
}

Id range_between(Reader *r, Id start, Id stop, Position at)
{
    typed_match(r, &start, &stop, at);
    return script_make(r,
                       (Node){.op = OP_RANGE, .a = start, .b = extent_between(r, start, stop, at), .at = at});
}

static Id range_of_point(Reader *r, Id index, Position at)
{
    if (ir_is_call(r->ir, index, "Ramp")) {
        Id parts = ir_get(r->ir, index).a;
        Id span = typed_combine(r, OP_MUL, list_item(r->ir, parts, 1), list_item(r->ir, parts, 2), at);
        return script_make(r, (Node){.op = OP_RANGE, .a = list_item(r->ir, parts, 0), .b = span, .at = at});
    }
    if (dtypes[typed_type(r, index)].lanes > 1)
        script_unsupported(r, at, "a region at a vector of indices");
    Id one = typed_literal(r, typed_type(r, index), (Value){.kind = VALUE_INT, .at = at, .integer = 1});
    return script_make(r, (Node){.op = OP_RANGE, .a = index, .b = one, .at = at});
}

static Id range_of_index(Reader *r, Value index, Id dimension)
{
    if (index.kind != VALUE_SLICE)
        return range_of_point(r, typed_integer(r, index), index.at);
    const Value *parts = index.items;
    if (parts[2].kind != VALUE_NONE && !(parts[2].kind == VALUE_INT && parts[2].integer == 1))
        script_unsupported(r, index.at, "a slice with a step");
    Id start = parts[0].kind == VALUE_NONE ? typed_zero(r, TYPE_INT32, index.at) : typed_integer(r, parts[0]);
    return range_between(r, start, parts[1].kind == VALUE_NONE ? dimension : typed_integer(r, parts[1]),
                         index.at);
}

static Id region_make(Reader *r, Id buffer, const Id *ranges, Position at)
{
    Id list = ir_list(r->ir, ranges, buffer_rank(r->ir, buffer));
    return script_make(r, (Node){.op = OP_REGION, .a = buffer, .b = list, .at = at});
}

Id region_of(Reader *r, Value value)
{
    if (value.kind == VALUE_REGION)
        return value.id;
    bool is_whole = value.kind == VALUE_BUFFER;
    if (!is_whole && (value.kind != VALUE_EXPRESSION || ir_get(r->ir, value.id).op != OP_LOAD))
        script_expected(r, "a region of a buffer", value);
    Node node = ir_get(r->ir, value.id);
    Id ranges[MAX_RANK];
    int rank = 0;
    FOR_EACH (item, r->ir, is_whole ? node.a : node.b)
        ranges[rank++] = is_whole ? range_between(r, typed_zero(r, TYPE_INT32, value.at), item, value.at)
                                  : range_of_point(r, item, value.at);
    return region_make(r, is_whole ? value.id : node.a, ranges, value.at);
}

/* Only the last index may be a vector. */
static Id load_make(Reader *r, Id buffer, Id indices[MAX_RANK], Position at)
{
    if (alias_source(r, buffer) != NIL) {
        alias_translate(r, buffer, indices, at);
        buffer = alias_source(r, buffer);
    }
    int rank = buffer_rank(r->ir, buffer);
    Dtype type = typed_type(r, buffer);
    int lanes = rank ? dtypes[typed_type(r, indices[rank - 1])].lanes : 1;
    type = lanes == 1 ? type : vector_type(r, type, (int64_t)lanes * dtypes[type].lanes, at);
    return script_make(
        r,
        (Node){.op = OP_LOAD, .type = (int)type, .a = buffer, .b = ir_list(r->ir, indices, rank), .at = at});
}

static Id ramp_of_range(Reader *r, Id id, int64_t step)
{
    Node range = ir_get(r->ir, id);
    Node extent = ir_get(r->ir, range.b);
    if (extent.op != OP_INT || extent.k < 1)
        script_fail(r, range.at, "a slice used as a vector needs a constant, positive length");
    int64_t lanes = (extent.k - 1) / step + 1;
    return lanes == 1 ? range.a : vector_ramp(r, range.a, typed_number(r, step, range.at), lanes, range.at);
}

Id region_load(Reader *r, Id region)
{
    Node node = ir_get(r->ir, region);
    /* Releases differ on whether assigning a slice loads it. */
    if (script_facts(r, region)->is_named)
        script_unsupported(r, node.at, "a slice that is assigned without a type, and then used as a value,");
    Id indices[MAX_RANK] = {0};
    int rank = 0;
    FOR_EACH (range, r->ir, node.b) {
        indices[rank++] = ramp_of_range(r, range, 1);
        if (ir_get(r->ir, range_rest).b != NIL && indices[rank - 1] != ir_get(r->ir, range).a)
            script_fail(r, node.at, "only the last index of a load or a store may be a slice");
    }
    return load_make(r, node.a, indices, node.at);
}

static bool has_step(Value index)
{
    return index.kind == VALUE_SLICE && index.items[2].kind == VALUE_INT && index.items[2].integer > 1 &&
           index.items[2].integer <= INT32_MAX;
}

static Id last_index(Reader *r, Value index, Id dimension)
{
    if (!has_step(index))
        return typed_integers(r, index);
    int64_t step = (int64_t)index.items[2].integer;
    const Value bounds[3] = {index.items[0], index.items[1]};
    index.items = bounds;
    return ramp_of_range(r, range_of_index(r, index, dimension), step);
}

/* A load, or a region if there is a slice. */
Value buffer_subscript(Reader *r, Id buffer, Value subscript)
{
    const Value *indices = subscript.kind == VALUE_TUPLE ? subscript.items : &subscript;
    int count = subscript.kind == VALUE_TUPLE ? subscript.count : 1;
    int rank = buffer_rank(r->ir, buffer);
    if (count != rank)
        script_fail(r, subscript.at, "`%s` has rank %d, but %d %s given", ir_text(r->ir, buffer), rank, count,
                    count == 1 ? "index is" : "indices are");
    bool is_region = false;
    for (int i = 0; i < rank; i++)
        is_region |= indices[i].kind == VALUE_SLICE && !(i == rank - 1 && has_step(indices[i]));
    Id parts[MAX_RANK] = {0};
    int i = 0;
    FOR_EACH (dimension, r->ir, ir_get(r->ir, buffer).a) {
        parts[i] = is_region       ? range_of_index(r, indices[i], dimension)
                   : i == rank - 1 ? last_index(r, indices[i], dimension)
                                   : typed_integer(r, indices[i]);
        i++;
    }
    Id made =
        is_region ? region_make(r, buffer, parts, subscript.at) : load_make(r, buffer, parts, subscript.at);
    return value_of_node(r, made, subscript.at);
}

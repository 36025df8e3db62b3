/* Calls that make vectors and take them apart. Each is kept as an OP_CALL, spelt as TVM 0.27 prints it. */
#include <inttypes.h>

#include "spec/script/context.h"

Dtype vector_type(Reader *r, Dtype lane, int64_t lanes, Position at)
{
    Dtype type = dtype_with_lanes(lane, lanes);
    if (dtypes[type].kind == KIND_NONE)
        script_unsupported(r, at, "the vector dtype %sx%" PRId64, dtypes[dtype_of_lane(lane)].name, lanes);
    return type;
}

static int lanes_of(const Reader *r, Id id)
{
    return dtypes[typed_type(r, id)].lanes;
}

Id vector_ramp(Reader *r, Id base, Id stride, int64_t lanes, Position at)
{
    Dtype type = vector_type(r, typed_type(r, base), lanes, at);
    Id arguments[3] = {base, typed_cast(r, typed_type(r, base), stride)};
    arguments[2] = typed_number(r, lanes, at);
    return call_make(r, "Ramp", type, arguments, 3, at);
}

Id vector_broadcast(Reader *r, Id scalar, int64_t lanes, Position at)
{
    if (lanes_of(r, scalar) > 1)
        script_fail(r, at, "only a scalar can be broadcast");
    Dtype type = vector_type(r, typed_type(r, scalar), lanes, at);
    return call_make(r, "Broadcast", type, (Id[]){scalar, typed_number(r, lanes, at)}, 2, at);
}

static int64_t lanes_read(Reader *r, Value lanes)
{
    Node node = ir_get(r->ir, typed_integer(r, lanes));
    if (node.op != OP_INT)
        script_unsupported(r, lanes.at, "a scalable vector");
    if (node.k < 2)
        script_fail(r, lanes.at, "a vector has at least two lanes");
    return node.k;
}

Value call_ramp(Reader *r, Call call)
{
    Value arguments[3];
    call_arguments(r, call, "base stride lanes", arguments);
    Id base = typed_integer(r, arguments[0]);
    Id stride = typed_integer(r, arguments[1]);
    return value_of_node(r, vector_ramp(r, base, stride, lanes_read(r, arguments[2]), call.at), call.at);
}

Value call_broadcast(Reader *r, Call call)
{
    Value arguments[2];
    call_arguments(r, call, "value lanes", arguments);
    Id scalar = typed_expression(r, arguments[0]);
    return value_of_node(r, vector_broadcast(r, scalar, lanes_read(r, arguments[1]), call.at), call.at);
}

Value call_shuffle(Reader *r, Call call)
{
    Value arguments[2];
    Id lists[2];
    call_arguments(r, call, "vectors indices", arguments);
    for (int i = 0; i < 2; i++) {
        if (arguments[i].kind != VALUE_TUPLE || !arguments[i].count)
            script_expected(r, "a list that is not empty", arguments[i]);
        lists[i] = call_argument(r, arguments[i]);
    }
    Id vectors = ir_get(r->ir, lists[0]).a;
    Dtype lane = dtype_of_lane(typed_type(r, ir_get(r->ir, vectors).a));
    int64_t total = 0;
    FOR_EACH (vector, r->ir, vectors) {
        if (dtype_of_lane(typed_type(r, vector)) != lane)
            script_fail(r, call.at, "the vectors of T.Shuffle must have lanes of one type");
        total += lanes_of(r, vector);
    }
    FOR_EACH (item, r->ir, ir_get(r->ir, lists[1]).a) {
        Node index = ir_get(r->ir, item);
        if (index.op != OP_INT)
            script_unsupported(r, index.at, "an index of T.Shuffle that is no constant");
        if (index.k < 0 || index.k >= total)
            script_fail(r, index.at, "there are only %" PRId64 " lanes to choose from", total);
    }
    Dtype type = vector_type(r, lane, arguments[1].count, call.at);
    return value_of_node(r, call_make(r, "Shuffle", type, lists, 2, call.at), call.at);
}

/* The dtype comes first, or else last as `dtype=`. */
static Id typed_call(Reader *r, Call call, int operand_count)
{
    static const char *const parameters[][2] = {{"dtype value", "value dtype"},
                                                {"dtype vec1 vec2", "vec1 vec2 dtype"}};
    bool comes_last = false;
    FOR_EACH_SYNTAX (argument, call.syntax->b)
        comes_last |= argument->kind == SYNTAX_KEYWORD && token_is(argument->token, "dtype");
    Value arguments[3];
    call_arguments(r, call, parameters[operand_count - 1][comes_last], arguments);
    Dtype type = value_dtype(r, arguments[comes_last ? operand_count : 0]);
    Id ids[3] = {call_argument(r, (Value){.kind = VALUE_STRING, .at = call.at, .text = dtypes[type].name})};
    for (int i = 1; i <= operand_count; i++)
        ids[i] = typed_expression(r, arguments[i - comes_last]);
    return call_make(r, call.builtin->name + 2, type, ids, 1 + operand_count, call.at);
}

Value call_vector_part(Reader *r, Call call)
{
    bool combines = call.builtin->code == VECTOR_COMBINE;
    Id id = typed_call(r, call, 1 + combines);
    FOR_EACH (operand, r->ir, ir_get(r->ir, ir_get(r->ir, id).a).b) {
        Dtype whole = typed_type(r, combines ? id : operand);
        Dtype half = typed_type(r, combines ? operand : id);
        if (dtype_with_lanes(half, 2 * (int64_t)dtypes[half].lanes) != whole)
            script_fail(r, call.at, "%s is not half of %s", dtypes[half].name, dtypes[whole].name);
    }
    return value_of_node(r, id, call.at);
}

Value call_reinterpret(Reader *r, Call call)
{
    Id id = typed_call(r, call, 1);
    Id operand = list_item(r->ir, ir_get(r->ir, id).a, 1);
    const DtypeInfo *to = &dtypes[typed_type(r, id)];
    const DtypeInfo *from = &dtypes[typed_type(r, operand)];
    if (from->kind == KIND_NONE || from->kind == KIND_BOOL || to->kind == KIND_BOOL)
        script_unsupported(r, call.at, "T.reinterpret of %s as %s", from->name, to->name);
    if (to->bits * to->lanes != from->bits * from->lanes)
        script_fail(r, call.at, "%s and %s differ in size", from->name, to->name);
    return value_of_node(r, to == from ? operand : id, call.at);
}

Value vector_method(Reader *r, const Syntax *syntax, Value buffer)
{
    bool stores = token_is(syntax->a->token, "vstore");
    Call call = {&(Builtin){.name = stores ? ".vstore" : ".vload"}, syntax, syntax->at};
    if (buffer.kind != VALUE_BUFFER)
        script_expected(r, "a buffer", buffer);
    Value arguments[2];
    call_arguments(r, call, stores ? "begin value" : "begin ?dtype", arguments);
    Dtype cell = typed_type(r, buffer.id);
    Dtype type = stores                            ? typed_type(r, typed_expression(r, arguments[1]))
                 : arguments[1].kind == VALUE_NONE ? cell
                                                   : value_dtype(r, arguments[1]);
    if (dtype_of_lane(type) != dtype_of_lane(cell) || dtypes[type].lanes % dtypes[cell].lanes)
        script_fail(r, call.at, "a buffer of %s holds no %s", dtypes[cell].name, dtypes[type].name);
    Value begin = arguments[0];
    int count = begin.kind == VALUE_TUPLE ? begin.count : 1;
    Value *indices =
        pool_copy(r->pool, begin.kind == VALUE_TUPLE ? begin.items : &begin, (size_t)count, sizeof begin);
    if (type != cell && count > 0) {
        Id base = typed_integer(r, indices[count - 1]);
        Id ramp = vector_ramp(r, base, typed_number(r, 1, call.at), dtypes[type].lanes / dtypes[cell].lanes,
                              call.at);
        indices[count - 1] = value_of_node(r, ramp, call.at);
    }
    Value load = buffer_subscript(
        r, buffer.id, (Value){.kind = VALUE_TUPLE, .at = call.at, .count = count, .items = indices});
    if (!stores)
        return load;
    store_emit(r, load, arguments[1], call.at);
    return (Value){.at = call.at};
}

/* Calls without a known meaning. A pure one is an arbitrary function of its name and arguments. An impure one
 * is an event: all that it is given goes into a record, which is part of the result, and all that it gives
 * back is an arbitrary function of that record. */
#include "spec/expand/expander.h"

bool is_pure_call(const Expander *x, Id id)
{
    return ir_is_call(x->ir, id, "call_pure_extern") || ir_is_call(x->ir, id, "call_llvm_pure_intrin");
}

bool is_impure_call(const Expander *x, Id id)
{
    return ir_is_call(x->ir, id, "call_extern") || ir_is_call(x->ir, id, "call_llvm_intrin") ||
           ir_is_call(x->ir, id, "call_packed");
}

bool holds_event(const Expander *x, Id id)
{
    for (; id != NIL; id = ir_get(x->ir, id).b)
        if (is_impure_call(x, id) || holds_event(x, ir_get(x->ir, id).a) ||
            holds_event(x, ir_get(x->ir, id).c))
            return true;
    return false;
}

const char *external_name(const Expander *x, Id call)
{
    Id name = argument_at(x, call, ir_is_call(x->ir, call, "call_packed") ? 0 : 1);
    return ir_text(x->ir, ir_get(x->ir, name).op == OP_STRING ? name : call);
}

typedef struct {
    MathFunction function;
    Id id;
} Key;

static void key_add(Expander *x, Key *key, Id value)
{
    key->id = build_math(x, key->function, TYPE_UINT64, key->id, value);
}

/* Seven bytes at a time, after the length, so that no two texts give one key. */
static void key_add_text(Expander *x, Key *key, const char *text)
{
    key_add(x, key, build_index(x, (int64_t)strlen(text)));
    while (*text) {
        int64_t bytes = 0;
        for (int i = 0; i < 7 && *text; i++)
            bytes = bytes << 8 | (unsigned char)*text++;
        key_add(x, key, build_index(x, bytes));
    }
}

static void key_add_argument(Expander *x, Key *key, Id argument)
{
    key_add(x, key, build_index(x, node_type(x, argument)));
    if (ir_get(x->ir, argument).op == OP_STRING)
        key_add_text(x, key, ir_text(x->ir, argument));
    else
        for (int i = 0; i < node_lanes(x, argument); i++)
            key_add(x, key, expand_lane(x, argument, build_index(x, i)));
}

static void key_add_call(Expander *x, Key *key, Id call)
{
    key_add_text(x, key, ir_text(x->ir, call));
    key_add(x, key, build_index(x, list_length(x->ir, ir_get(x->ir, call).a)));
}

static Key key_of_call(Expander *x, MathFunction function, Id start, Id call)
{
    names_add(x, &x->kernel->externals, external_name(x, call));
    Key key = {function, start};
    key_add_call(x, &key, call);
    return key;
}

Id expand_pure_call(Expander *x, Id call, Id lane)
{
    if (node_type(x, call) == TYPE_HANDLE)
        expander_refuse(x, "a pure call that gives no number");
    Key key = key_of_call(x, MATH_EXTERNAL, build_integer(x, TYPE_UINT64, 0), call);
    FOR_EACH (argument, x->ir, ir_get(x->ir, call).a) {
        if (node_type(x, argument) == TYPE_HANDLE)
            expander_refuse(x, "a pure call that takes a pointer");
        key_add_argument(x, &key, argument);
    }
    return build_math(x, MATH_EXTERNAL, dtype_of_lane(node_type(x, call)), key.id, lane);
}

static Id record_load(Expander *x)
{
    if (x->events == NIL)
        x->events = build_buffer(x, "external_calls", TYPE_UINT64, 1, "global");
    return build_load(x, x->events, &(Id){build_index(x, 0)});
}

static bool regions_name(Expander *x, Id regions, Id buffer)
{
    FOR_EACH (region, x->ir, regions)
        if (storage_of(x, ir_get(x->ir, region).a) == storage_of(x, buffer))
            return true;
    return false;
}

/* Only its block says what a call does through a pointer without a mask. */
static void pointer_narrow(Expander *x, Pointer *pointer)
{
    Block block = block_of(x->ir, x->block);
    bool reads = regions_name(x, block.reads, pointer->buffer);
    bool writes = regions_name(x, block.writes, pointer->buffer);
    if (pointer->is_bare && (reads || writes)) {
        pointer->reads = reads || !(block.declares & DECLARES_READS);
        pointer->writes = writes || !(block.declares & DECLARES_WRITES);
    }
}

/* A pointer reaches the whole of its buffer or window. */
static Id reach_loops(Expander *x, Id written, int place, bool writes)
{
    Id buffer = expand_buffer(x, written);
    int rank = buffer_rank(x->ir, buffer);
    Id indices[MAX_RANK] = {0};
    Key key = {MATH_EVENT, record_load(x)};
    key_add(x, &key, build_index(x, place));
    for (int i = 0; i < rank; i++) {
        indices[i] = build_variable(x, "cell", TYPE_INT64);
        key_add(x, &key, indices[i]);
    }
    Id cell = build_load(x, buffer, indices);
    Id body =
        writes
            ? build_store(x, cell, build_math(x, MATH_EVENT, node_type(x, cell), key.id, build_index(x, 0)))
            : build_store(x, record_load(x), build_math(x, MATH_EVENT, TYPE_UINT64, record_load(x), cell));
    while (rank-- > 0)
        body = build_loop(x, indices[rank], list_item(x->ir, ir_get(x->ir, buffer).a, rank), body);
    return body;
}

static void key_add_pointer(Expander *x, Key *key, Pointer pointer)
{
    key_add_text(x, key, dtypes[node_type(x, pointer.buffer)].name);
    key_add(x, key, pointer_offset(x, pointer));
    key_add(x, key, layout_offset(x, pointer.buffer, NULL));
    int axis = 0;
    FOR_EACH (extent, x->ir, ir_get(x->ir, pointer.buffer).a) {
        key_add(x, key, expand_index(x, extent));
        key_add(x, key, layout_stride(x, pointer.buffer, axis++));
    }
}

typedef struct {
    Key key;
    Id call, around; /* as written; the second holds all that its statement evaluates */
    Id reading, writing;
    int place;
} Event;

static bool loads_beside(Expander *x, Id id, Id call, Id storage)
{
    for (; id != NIL && id != call; id = ir_get(x->ir, id).b) {
        Node node = ir_get(x->ir, id);
        if ((node.op == OP_LOAD && storage_of(x, node.a) == storage) ||
            loads_beside(x, node.a, call, storage) || loads_beside(x, node.c, call, storage))
            return true;
    }
    return false;
}

/* A tensor for a packed call is known by its parts. */
static void event_add_arguments(Expander *x, Event *event, Id call)
{
    FOR_EACH (argument, x->ir, ir_get(x->ir, call).a) {
        Pointer pointer;
        event->place++;
        if (ir_is_call(x->ir, argument, "tvm_stack_make_array") ||
            ir_is_call(x->ir, argument, "tvm_stack_make_shape")) {
            key_add_call(x, &event->key, argument);
            event_add_arguments(x, event, argument);
        } else if (pointer_read(x, argument, &pointer)) {
            pointer_narrow(x, &pointer);
            if (pointer.writes && loads_beside(x, event->around, event->call, storage_of(x, pointer.buffer)))
                expander_refuse(x, "a load beside a call that may write it, which leaves their order open,");
            key_add_pointer(x, &event->key, pointer);
            if (pointer.reads)
                event->reading =
                    build_then(x, event->reading, reach_loops(x, pointer.buffer, event->place, false));
            if (pointer.writes)
                event->writing =
                    build_then(x, event->writing, reach_loops(x, pointer.buffer, event->place, true));
        } else {
            key_add_argument(x, &event->key, argument);
        }
    }
}

static Id expand_event(Expander *x, Id call, Id around)
{
    Event event = {.call = call, .around = around, .key = key_of_call(x, MATH_EVENT, record_load(x), call)};
    event_add_arguments(x, &event, call);
    Dtype type = node_type(x, call);
    if (dtypes[type].kind != KIND_NONE && dtypes[type].lanes == 1) {
        Id result = build_math(x, MATH_EVENT, type, record_load(x), build_index(x, -1));
        *expander_entry(x, &x->replacement, call) = result;
    }
    return ir_sequence(x->ir,
                       (Id[]){build_store(x, record_load(x), event.key.id), event.reading, event.writing}, 3);
}

/* Only a statement's one impure call has a known place in the order, and only if nothing may skip it. */
static void find_event(Expander *x, Id id, bool may_be_skipped, Id *found)
{
    for (; id != NIL; id = ir_get(x->ir, id).b) {
        Node node = ir_get(x->ir, id);
        if (is_impure_call(x, id) && (*found != NIL || may_be_skipped))
            expander_refuse(x, "an impure call beside another, or under T.if_then_else or T.Let,");
        *found = is_impure_call(x, id) ? id : *found;
        may_be_skipped |= node.op == OP_IF_THEN_ELSE || node.op == OP_LET;
        find_event(x, node.a, may_be_skipped, found);
        find_event(x, node.c, may_be_skipped, found);
    }
}

Id expand_events(Expander *x, Id expression, Id around)
{
    Id call = NIL;
    find_event(x, expression, false, &call);
    return call == NIL ? NIL : expand_event(x, call, around);
}

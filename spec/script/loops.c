/* Loops. */
#include "spec/script/context.h"

enum { START, STOP, STEP_OR_THREAD, ANNOTATIONS, DTYPE, UNROLL, ARGUMENT_COUNT };

static LoopKind thread_axis(Reader *r, Value thread)
{
    for (LoopKind kind = LOOP_BLOCK_X; kind <= LOOP_VTHREAD_Z; kind++)
        if (strcmp(loop_kind_name(kind), value_string(r, thread)) == 0)
            return kind;
    script_unsupported(r, thread.at, "the thread axis \"%s\"", thread.text);
}

static Id step_read(Reader *r, Value step, Dtype type)
{
    if (step.kind == VALUE_NONE)
        return NIL;
    Id id = typed_cast(r, type, typed_integer(r, step));
    Node node = ir_get(r->ir, id);
    if (node.op == OP_INT && node.k <= 0)
        script_unsupported(r, step.at, "a loop whose step is not positive");
    return node.op == OP_INT && node.k == 1 ? NIL : id;
}

static Id loop_attributes(Reader *r, const Value *arguments)
{
    Ids attributes = {0};
    attributes_add(r, &attributes, arguments[ANNOTATIONS]);
    Value unroll = arguments[UNROLL];
    if (unroll.kind == VALUE_BOOL && !unroll.integer)
        attribute_add(r, &attributes, "disable_unroll",
                      (Value){.kind = VALUE_BOOL, .at = unroll.at, .integer = 1});
    else if (unroll.kind != VALUE_NONE)
        attribute_add(r, &attributes, "pragma_unroll", unroll);
    return attributes_list(r, attributes);
}

/* As wide as the wider bound, and unsigned if either is; but a thread's variable has the sign of its start. */
static Dtype variable_type(LoopKind kind, Dtype start, Dtype stop)
{
    int bits = dtypes[start].bits > dtypes[stop].bits ? dtypes[start].bits : dtypes[stop].bits;
    bool is_unsigned =
        dtypes[start].kind == KIND_UINT || (dtypes[stop].kind == KIND_UINT && !loop_is_bound(kind));
    Dtype type = is_unsigned ? TYPE_UINT4 : TYPE_INT4;
    while (dtypes[type].bits < bits)
        type++;
    return type;
}

static void range_read(Reader *r, Call call, const Value *arguments, Loop *loop)
{
    bool has_start = arguments[STOP].kind != VALUE_NONE;
    Id start = has_start ? typed_integer(r, arguments[START]) : NIL;
    Id stop = typed_integer(r, arguments[has_start ? STOP : START]);
    if (!has_start)
        start = typed_zero(r, call.builtin->role == ROLE_RANGE ? TYPE_INT32 : typed_type(r, stop), call.at);
    Dtype type = arguments[DTYPE].kind == VALUE_NONE
                     ? variable_type(loop->kind, typed_type(r, start), typed_type(r, stop))
                     : value_dtype(r, arguments[DTYPE]);
    start = typed_integer(r, value_of_node(r, typed_cast(r, type, start), arguments[DTYPE].at));
    Node range = ir_get(r->ir, range_between(r, start, typed_cast(r, type, stop), call.at));
    loop->start = range.a;
    loop->extent = range.b;
}

static Loop loop_read(Reader *r, Call call)
{
    Loop loop = {.kind = (LoopKind)call.builtin->code};
    Value arguments[ARGUMENT_COUNT] = {0};
    if (loop_is_bound(loop.kind)) {
        call_arguments(r, call, "start ?stop thread annotations", arguments);
        Value *thread = &arguments[arguments[STEP_OR_THREAD].kind == VALUE_NONE ? STOP : STEP_OR_THREAD];
        loop.kind = thread_axis(r, *thread);
        thread->kind = VALUE_NONE;
    } else {
        call_arguments(r, call, "start ?stop step annotations dtype unroll", arguments);
    }
    range_read(r, call, arguments, &loop);
    loop.step = step_read(r, arguments[STEP_OR_THREAD], typed_type(r, loop.start));
    loop.attributes = loop_attributes(r, arguments);
    return loop;
}

/* An extent, or a start and an extent that takes its type. */
static Loop grid_loop(Reader *r, Value item)
{
    bool has_start = item.kind == VALUE_TUPLE && item.count == 2;
    Loop loop = {.kind = LOOP_SERIAL, .extent = typed_integer(r, has_start ? item.items[1] : item)};
    loop.start =
        has_start ? typed_integer(r, item.items[0]) : typed_zero(r, typed_type(r, loop.extent), item.at);
    loop.extent = typed_cast(r, typed_type(r, loop.start), loop.extent);
    return loop;
}

static Value variable_make(Reader *r, Loop *loop, Position at)
{
    loop->at = at;
    loop->variable =
        script_named(r, (Node){.op = OP_VAR, .type = (int)typed_type(r, loop->start), .at = at}, "_");
    Id range = script_make(r, (Node){.op = OP_RANGE, .a = loop->start, .b = loop->extent, .at = at});
    script_facts(r, loop->variable)->loop_range = range;
    return value_fresh(r, loop->variable, at);
}

Id for_read(Reader *r, const Syntax *syntax)
{
    Call call = {script_builtin(r, syntax->b), syntax->b, syntax->b->at};
    Role role = call.builtin && syntax->b->kind == SYNTAX_CALL ? call.builtin->role : ROLE_VALUE;
    if (role != ROLE_LOOP && role != ROLE_RANGE && role != ROLE_GRID)
        script_fail(r, call.at, "expected range, T.grid or another loop of TVMScript" ADVICE_TO_PRINT);
    Value grid = role == ROLE_GRID ? call_positional(r, call) : (Value){.count = 1};
    int count = grid.count;
    if ((r->function->loop_depth += count) > MAX_LOOP_DEPTH)
        script_fail(r, syntax->at, "loops are nested more than %d deep", MAX_LOOP_DEPTH);
    Loop *loops = NEW(r->pool, Loop, count);
    Value *variables = NEW(r->pool, Value, count);
    for (int i = 0; i < count; i++) {
        loops[i] = role == ROLE_GRID ? grid_loop(r, grid.items[i]) : loop_read(r, call);
        variables[i] = variable_make(r, &loops[i], syntax->at);
    }
    int kept = r->bindings.count;
    Value all = {.kind = VALUE_TUPLE, .at = call.at, .count = count, .items = variables};
    target_bind(r, syntax->a, count == 1 && syntax->a->kind != SYNTAX_TUPLE ? variables[0] : all);
    Id body = body_read(r, syntax->c);
    names_release(r, kept);
    r->function->loop_depth -= count;
    while (count-- > 0) {
        loops[count].body = body;
        body = loop_make(r->ir, loops[count]);
    }
    return body;
}

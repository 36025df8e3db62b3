#include "primitives/schedule/footprints.h"

#include "primitives/kernel/logic/oracle.h"
#include "primitives/kernel/state/footprints.h"
#include "primitives/schedule/blocks.h"
#include "primitives/schedule/build.h"
#include "primitives/schedule/verify.h"

typedef struct {
    Schedule *s;
    Core core;
    Id stage;
    IdList inner; /* the variables and buffers that are bound in the stage */
    Facts premises;
} Widener;

static IdList bound_in(const Schedule *s, Id stage)
{
    static const Op binders[] = {OP_FOR, OP_ITERATOR, OP_BIND, OP_LET, OP_ALLOCATE, OP_MATCH};
    IdList bound = {0};
    for (size_t i = 0; i < sizeof binders / sizeof *binders; i++) {
        IdList nodes = nodes_of_kind(s, stage, binders[i]);
        for (int j = 0; j < nodes.count; j++)
            PUSH(s->pool, bound, ir_get(s->ir, nodes.at[j]).a);
    }
    IdList stages = nodes_of_kind(s, stage, OP_STAGE);
    for (int i = 0; i < stages.count; i++)
        FOR_EACH (buffer, s->ir, ir_get(s->ir, stages.at[i]).a)
            PUSH(s->pool, bound, buffer);
    return bound;
}

static bool is_assumed(const Widener *w, Id variable)
{
    for (int i = 0; i < w->premises.count; i++)
        if (w->premises.at[i].a == variable)
            return true;
    return false;
}

static void assume_variables(Widener *w, Id id);

/* Without a range, it is any value of its type. */
static void assume_range(Widener *w, Id variable, Id range)
{
    Schedule *s = w->s;
    Node node = ir_get(s->ir, range);
    if (!dtype_is_integer(type_of(s, variable)) || is_assumed(w, variable) || ids_contain(w->inner, variable))
        return;
    assume_variables(w, range);
    w->premises = facts_with(w->core, w->premises,
                             range == NIL ? (Formula){FORM_SPANS, (int)type_of(s, variable), .a = variable}
                                          : (Formula){FORM_WITHIN, TYPE_VOID, variable, node.a, node.b, NIL});
}

static void assume_variables(Widener *w, Id id)
{
    IdList variables = nodes_of_kind(w->s, id, OP_VAR);
    for (int i = 0; i < variables.count; i++)
        assume_range(w, variables.at[i], variable_range(w->s, variables.at[i]));
}

static Id whole_region(Schedule *s, Id buffer)
{
    IdList ranges = {0};
    FOR_EACH (extent, s->ir, ir_get(s->ir, buffer).a)
        PUSH(s->pool, ranges, make_range(s, make_int(s, type_of(s, extent), 0), extent));
    return ir_make(s->ir, (Node){.op = OP_REGION, .a = buffer, .b = make_list(s, ranges)});
}

static Id regions_widened(Widener *w, Op op, Id regions, Id others)
{
    Schedule *s = w->s;
    IdList accesses = nodes_of_kind(s, w->stage, op);
    IdList seen = {0};
    for (int i = 0; i < accesses.count; i++) {
        Id buffer = ir_get(s->ir, accesses.at[i]).a;
        if (ids_contain(seen, buffer) || ids_contain(w->inner, buffer))
            continue;
        PUSH(s->pool, seen, buffer);
        Footprint footprint = {(int)op, buffer, region_of_buffer(s, regions, buffer),
                               region_of_buffer(s, others, buffer)};
        if (regions_contain(w->core, w->premises, footprint, w->stage))
            continue;
        Id whole = whole_region(s, buffer);
        regions = footprint.region == NIL ? list_append(s, regions, whole)
                                          : substitute_one(s, regions, footprint.region, whole);
    }
    return regions;
}

static bool has_init(const Schedule *s, Id stage)
{
    IdList stages = nodes_of_kind(s, stage, OP_STAGE);
    for (int i = 0; i < stages.count; i++)
        if (ir_get(s->ir, stages.at[i]).c != NIL)
            return true;
    return false;
}

Block block_widened(Schedule *s, Block block)
{
    Oracle oracle = {pool_new(s->pool), .deadline = s->deadline};
    Id stage = ir_get(s->ir, block_make(s->ir, block)).c;
    Widener w = {s,
                 {&s->ir->arena, &oracle},
                 stage,
                 bound_in(s, stage),
                 function_premises(s, schedule_function(s), (VerifyOptions){.deadline = s->deadline})};
    FOR_EACH (iterator, s->ir, block.iterators)
        assume_range(&w, ir_get(s->ir, iterator).a, ir_get(s->ir, iterator).b);
    assume_variables(&w, stage);
    block.writes = regions_widened(&w, OP_STORE, block.writes, NIL);
    block.reads = regions_widened(&w, OP_LOAD, block.reads, has_init(s, stage) ? block.writes : NIL);
    pool_free(oracle.pool);
    return block;
}

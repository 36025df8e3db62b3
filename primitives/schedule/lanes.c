#include "primitives/kernel/races/owners.h"
#include "primitives/primitive.h"

/* A store as seen from outside one of the loops around it. */
typedef struct {
    Id buffer;
    IdList indices;
    Id guard;         /* the predicates of the blocks in between */
    IdList variables; /* of that loop and those in between, outermost first */
} Footprint;

typedef struct {
    const Site *site;
    Id id;
} Supply;

typedef struct {
    Schedule *s;
    const Site *loop;
    IdList owned, allocated, scratch; /* the buffers that it writes */
    IdList entries;
    ARRAY(Supply) supplies;
} LanePlan;

static Footprint footprint_of(Schedule *s, const Site *store, const Site *outermost)
{
    Node access = ir_get(s->ir, store->id);
    Id parts = ir_make(s->ir, (Node){OP_PLAN, .a = access.b}); /* the indices, and the guard */
    IdList inner_first = {0};
    for (const Site *site = store; site != outermost->parent; site = site->parent) {
        Node node = ir_get(s->ir, site->id);
        if (site->op == OP_FOR) {
            PUSH(s->pool, inner_first, site->loop.variable);
        } else if (site->op == OP_BLOCK) {
            Substitution bindings = block_bindings(s, site->block);
            Node inside = ir_get(s->ir, substitute(s, &bindings, parts));
            inside.b = make_and(s, inside.b, site->block.predicate);
            parts = ir_make(s->ir, inside);
        } else if (site->op == OP_BIND) {
            parts = substitute_one(s, parts, node.a, node.b);
        }
    }
    Footprint footprint = {access.a, list_items(s, ir_get(s->ir, parts).a), .guard = ir_get(s->ir, parts).b};
    for (int i = inner_first.count; i-- > 0;)
        PUSH(s->pool, footprint.variables, inner_first.at[i]);
    return footprint;
}

static Id supply_in_force(const LanePlan *plan, const Site *site)
{
    for (int i = plan->supplies.count; i-- > 0;) {
        Supply supply = plan->supplies.at[i];
        if (ir_get(plan->s->ir, supply.id).k == SUPPLY_ALLOCATED
                ? site_holds(supply.site, site)
                : site_holds(supply.site->parent, site) && site->number >= supply.site->end)
            return supply.id;
    }
    return NIL;
}

static void supply_add(LanePlan *plan, const Site *site, Node supply)
{
    supply.op = OP_PLAN;
    supply.b = supply_in_force(plan, site);
    PUSH(plan->s->pool, plan->supplies, (Supply){site, ir_make(plan->s->ir, supply)});
}

static void plan_allocations(LanePlan *plan, const Site *site, Id subject, Id buffers)
{
    if (buffers != NIL)
        supply_add(plan, site, (Node){.k = SUPPLY_ALLOCATED, .a = subject, .c = buffers});
    FOR_EACH (buffer, plan->s->ir, buffers)
        PUSH(plan->s->pool, plan->allocated, buffer);
}

/* Empty if an index is not bounded. */
static IdList ranges_stored(Schedule *s, Footprint footprint)
{
    Relaxation nest = {.guard = footprint.guard};
    Relaxation none = {0};
    for (int i = 0; i < footprint.variables.count; i++) {
        Id variable = footprint.variables.at[i];
        relax(s, &nest, variable, span_of_range(s, &none, variable_range(s, variable)));
    }
    IdList ranges = {0};
    for (int i = 0; i < footprint.indices.count; i++) {
        IndexSpan span = span_of(s, &nest, footprint.indices.at[i]);
        if (!span.lo)
            return (IdList){0};
        Dtype type = type_of(s, footprint.indices.at[i]);
        PUSH(s->pool, ranges,
             make_range(s, expression_of(s, span.lo, type), expression_of(s, span_extent(s, span), type)));
    }
    return ranges;
}

/* The nest that holds nothing but the store supplies the box around the cells that it stores to. */
static void plan_box(LanePlan *plan, const Site *store)
{
    Schedule *s = plan->s;
    bool is_wrapped = store->parent->op == OP_BLOCK && store->parent->children.count == 1;
    const Site *nest = site_own_nest(is_wrapped ? store->parent : store);
    if (site_holds(nest, plan->loop))
        return;
    Footprint footprint = footprint_of(s, store, nest);
    IdList ranges = ranges_stored(s, footprint);
    if (ranges.count != footprint.indices.count)
        return;
    int64_t name = make_name(s, "cell");
    Id first = s->ir->arena.count;
    IdList cell = {0};
    for (int i = 0; i < ranges.count; i++) {
        Dtype type = type_of(s, ir_get(s->ir, ranges.at[i]).b);
        PUSH(s->pool, cell, ir_make(s->ir, (Node){OP_VAR, (int)type, .k = name}));
        *lookup_node(s->pool, &s->domains, cell.at[i]) = ranges.at[i];
    }
    Id definition = ir_make(s->ir, (Node){OP_PLAN, .b = cell.count > 0 ? first : NIL, .k = cell.count});
    Id box =
        ir_make(s->ir, (Node){OP_PLAN, .a = definition, .b = make_list(s, ranges), .d = footprint.buffer});
    Id iterations = make_list(s, solve_for(s, footprint.variables, footprint.indices, cell));
    supply_add(plan, nest, (Node){.k = SUPPLY_STORED, .a = nest->id, .c = box, .d = iterations});
}

/* Inverts the first store to a buffer. If iterations may share its cells, it is scratch if it can be. */
static void plan_buffer(LanePlan *plan, const Site *store)
{
    Schedule *s = plan->s;
    Id lane = plan->loop->loop.variable;
    Footprint footprint = footprint_of(s, store, plan->loop);
    AccessInverse inverse = access_inverse(s, footprint.variables, footprint.buffer, footprint.indices);
    Substitution cell = substitution_between(s, inverse.cell, footprint.indices);
    Id owner = inverse.values.at[0];
    if (!inverse.is_exact &&
        !surely(s, footprint.guard, make_binary(s, OP_EQ, substitute(s, &cell, owner), lane)) &&
        ids_contain(buffers_fresh_in(s, schedule_function(s), lane), footprint.buffer)) {
        PUSH(s->pool, plan->scratch, footprint.buffer);
        return;
    }
    Node entry = {OP_PLAN, .a = footprint.buffer, make_list(s, inverse.cell), owner, .k = inverse.cell.count};
    PUSH(s->pool, plan->owned, footprint.buffer);
    PUSH(s->pool, plan->entries, ir_make(s->ir, entry));
}

static void plan_site(LanePlan *plan, const Site *site)
{
    Node node = ir_get(plan->s->ir, site->id);
    if (site->op == OP_BLOCK)
        plan_allocations(plan, site, node.c, site->block.allocations);
    if (site->op == OP_ALLOCATE)
        plan_allocations(plan, site, site->id, ir_list(plan->s->ir, &node.a, 1));
    if (site->op != OP_STORE || ids_contain(plan->owned, node.a) || ids_contain(plan->allocated, node.a))
        return;
    if (!ids_contain(plan->scratch, node.a))
        plan_buffer(plan, site);
    if (ids_contain(plan->scratch, node.a))
        plan_box(plan, site);
}

void loop_make_concurrent(Schedule *s, const Site *loop, LoopKind kind)
{
    loop_set_kind(s, loop, kind);
    LanePlan plan = {s, .loop = site_now(s, loop)};
    FOR_EACH_SITE (site, plan.loop)
        plan_site(&plan, site);
    IdList supplies = {0};
    for (int i = 0; i < plan.supplies.count; i++)
        PUSH(s->pool, supplies, plan.supplies.at[i].id);
    s->owners = ir_make(s->ir, (Node){OP_PLAN, .a = make_list(s, plan.entries), make_list(s, supplies),
                                      loop->loop.variable, .k = plan.allocated.count + plan.scratch.count});
}

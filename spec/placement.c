#include "spec/placement.h"

#include "spec/reduction.h"

/* A loop of the function. The root stands for what is outside all loops. */
typedef struct Nest {
    const struct Nest *parent;
    Id loop;
    LoopKind kind;
    int depth;
} Nest;

/* Some of the loops around a point, by depth. */
typedef struct {
    uint64_t bits[MAX_LOOP_DEPTH / 64 + 1];
} LoopSet;

typedef struct {
    const Nest *nest;     /* a loop: itself; a buffer: where it is allocated */
    const Nest *accesses; /* a buffer: the innermost loop around all its accesses so far */
    Id source;            /* a matched buffer: the buffer that it is a window onto */
    LoopSet feeders;      /* a variable: what it depends on; a reduction: what feeds its reduce iterators */
    LoopSet choosers;     /* a reduction: what the indices of its accumulators depend on */
} Facts;

struct Placement {
    Pool *pool;
    const Ir *ir;
    Facts **facts; /* by node, where there are any */
    int node_count;
};

/* Where the walk is, and the loop that a write from there counts as being in. */
typedef struct {
    const Nest *nest, *writes;
} Place;

static Facts *facts_make(Placement *placement, Id id)
{
    if (!placement->facts[id])
        placement->facts[id] = NEW(placement->pool, Facts, 1);
    return placement->facts[id];
}

static const Facts *facts_of(const Placement *placement, Id id)
{
    static const Facts none;
    return id < placement->node_count && placement->facts[id] ? placement->facts[id] : &none;
}

static bool set_has(const LoopSet *set, int depth)
{
    return (set->bits[depth / 64] >> depth % 64) & 1;
}

static void set_join(LoopSet *set, const LoopSet *more)
{
    for (size_t i = 0; i < sizeof set->bits / sizeof *set->bits; i++)
        set->bits[i] |= more->bits[i];
}

static const Nest *common_nest(const Nest *left, const Nest *right)
{
    while (left != right && left && right)
        if (left->depth > right->depth)
            left = left->parent;
        else
            right = right->parent;
    return left;
}

static void note_access(Placement *placement, Id buffer, const Nest *nest)
{
    while (facts_of(placement, buffer)->source != NIL)
        buffer = facts_of(placement, buffer)->source;
    Facts *facts = facts_make(placement, buffer);
    facts->accesses = facts->accesses ? common_nest(facts->accesses, nest) : nest;
}

/* Notes the loads of an expression, a range or a list of them, and adds the loops that it depends on. */
static void visit_value(Placement *placement, Id id, const Nest *nest, LoopSet *feeders)
{
    Node node = ir_get(placement->ir, id);
    if (node.op == OP_CONS) {
        FOR_EACH (item, placement->ir, id)
            visit_value(placement, item, nest, feeders);
    } else if (node.op == OP_VAR) {
        set_join(feeders, &facts_of(placement, id)->feeders);
    } else if (node.op == OP_LOAD || node.op == OP_MEMBER) {
        note_access(placement, node.a, nest);
        visit_value(placement, node.b, nest, feeders);
    } else if (node.op != OP_NIL && node.op != OP_INT) {
        visit_value(placement, node.a, nest, feeders);
        visit_value(placement, node.b, nest, feeders);
        visit_value(placement, node.c, nest, feeders);
    }
}

static void visit_loads(Placement *placement, Id id, const Nest *nest)
{
    LoopSet unused = {0};
    visit_value(placement, id, nest, &unused);
}

static void visit_statements(Placement *placement, Id sequence, Place place);

static void visit_loop(Placement *placement, Id id, Place place)
{
    Node loop = ir_get(placement->ir, id);
    Nest *nest = NEW(placement->pool, Nest, 1);
    *nest = (Nest){place.nest, id, (LoopKind)loop.k, place.nest->depth + 1};
    facts_make(placement, id)->nest = nest;
    facts_make(placement, loop.a)->feeders.bits[nest->depth / 64] |= UINT64_C(1) << nest->depth % 64;
    visit_loads(placement, loop.b, place.nest);
    visit_statements(placement, loop.c, (Place){nest, place.writes == place.nest ? nest : place.writes});
}

static bool inside_thread_loop(const Nest *nest)
{
    while (nest && !loop_is_thread_axis(nest->kind))
        nest = nest->parent;
    return nest != NULL;
}

static void note_reduction(Placement *placement, Id block, const Nest *nest, LoopSet reduced)
{
    Reduction reduction = reduction_across_threads(placement->pool, placement->ir, block);
    if (reduction.failed_condition)
        return;
    Facts *facts = facts_make(placement, block);
    facts->feeders = reduced;
    visit_value(placement, reduction.accumulators.at->indices, nest, &facts->choosers);
}

/* [lifetime] A write by a block with reduce or opaque iterators is outside the loops that feed them. */
static void visit_block(Placement *placement, Id id, Place place)
{
    const Ir *ir = placement->ir;
    Block block = block_of(ir, id);
    LoopSet carried = {0};
    LoopSet reduced = {0};
    visit_loads(placement, block.predicate, place.nest);
    FOR_EACH (item, ir, block.iterators) {
        Node iterator = ir_get(ir, item);
        LoopSet *feeders = &facts_make(placement, iterator.a)->feeders;
        visit_value(placement, iterator.c, place.nest, feeders);
        if (iterator.k != ITERATOR_SPATIAL)
            set_join(&carried, feeders);
        if (iterator.k == ITERATOR_REDUCE)
            set_join(&reduced, feeders);
    }
    for (const Nest *nest = place.nest; nest->parent; nest = nest->parent)
        if (set_has(&carried, nest->depth) && nest->parent->depth < place.writes->depth)
            place.writes = nest->parent;
    if (block.init != NIL && inside_thread_loop(place.nest))
        note_reduction(placement, id, place.nest, reduced);
    FOR_EACH (buffer, ir, block.allocations)
        facts_make(placement, buffer)->nest = place.nest;
    FOR_EACH (item, ir, block.matches) {
        Node region = ir_get(ir, ir_get(ir, item).b);
        note_access(placement, region.a, place.nest);
        visit_loads(placement, region.b, place.nest);
        facts_make(placement, ir_get(ir, item).a)->source = region.a;
    }
    visit_statements(placement, block.init, place);
    visit_statements(placement, block.body, place);
}

static void visit_statements(Placement *placement, Id sequence, Place place)
{
    FOR_EACH_STATEMENT (id, placement->ir, sequence) {
        Node node = ir_get(placement->ir, id);
        if (node.op == OP_FOR) {
            visit_loop(placement, id, place);
        } else if (node.op == OP_BLOCK) {
            visit_block(placement, id, place);
        } else if (node.op == OP_EVALUATE && ir_get(placement->ir, node.a).op == OP_CALL) {
            visit_loads(placement, node.a, place.writes);
        } else if (node.op == OP_STORE) {
            note_access(placement, node.a, place.writes);
            visit_loads(placement, node.b, place.nest);
            visit_loads(placement, node.c, place.nest);
        } else if (node.op == OP_BIND) {
            visit_value(placement, node.b, place.nest, &facts_make(placement, node.a)->feeders);
            visit_statements(placement, node.c, place);
        } else if (node.op == OP_ALLOCATE) {
            /* Lowering moves only the allocations of blocks. */
            facts_make(placement, node.a)->nest = place.nest;
            note_access(placement, node.a, place.nest);
            visit_statements(placement, node.c, place);
        } else {
            visit_loads(placement, node.a, place.nest);
            visit_statements(placement, node.b, place);
            visit_statements(placement, node.c, place);
        }
    }
}

Placement *placement_of(Pool *pool, Function function)
{
    Placement *placement = NEW(pool, Placement, 1);
    int node_count = function.id + 1;
    *placement = (Placement){pool, function.ir, NEW(pool, Facts *, node_count), node_count};
    const Nest *root = NEW(pool, Nest, 1);
    visit_statements(placement, ir_get(function.ir, function.id).b, (Place){root, root});
    return placement;
}

Id placement_home(const Placement *placement, Id buffer)
{
    const Facts *facts = facts_of(placement, buffer);
    if (!facts->nest)
        return NIL;
    Scope scope = buffer_scope(placement->ir, buffer);
    const Nest *home = facts->accesses ? facts->accesses : facts->nest;
    for (const Nest *nest = home; nest->parent; nest = nest->parent)
        if ((scope == SCOPE_GLOBAL && loop_is_block_axis(nest->kind)) ||
            (scope == SCOPE_SHARED && loop_is_thread_axis(nest->kind)))
            home = nest->parent;
    return home->depth > facts->nest->depth ? home->loop : facts->nest->loop;
}

bool placement_is_fresh_in(const Placement *placement, Id buffer, Id variable)
{
    const Nest *nest = facts_of(placement, placement_home(placement, buffer))->nest;
    while (nest && nest->parent && ir_get(placement->ir, nest->loop).a != variable)
        nest = nest->parent;
    return nest && nest->parent;
}

bool placement_feeds_reduction(const Placement *placement, Id block, Id loop)
{
    const Nest *nest = facts_of(placement, loop)->nest;
    return nest && set_has(&facts_of(placement, block)->feeders, nest->depth);
}

/* [race] Lowering merges all the threads of an axis, so one that chooses among accumulators reduces none. */
bool placement_reduces_across(const Placement *placement, Id block, Id loop)
{
    const Nest *nest = facts_of(placement, loop)->nest;
    return placement_feeds_reduction(placement, block, loop) && loop_is_thread_axis(nest->kind) &&
           !set_has(&facts_of(placement, block)->choosers, nest->depth);
}

/* [rfactor] Factors a reduction over one of its reduce loops. A block `<name>_rf` reduces over the other
 * loops, into a buffer with one more axis; the old block then combines the partial results along that axis.
 *
 * Where a guard leaves a partial result without any operand, it is never written, so the second block is
 * guarded by what the guard says at the first step of the other loops. */
#include "primitives/primitive.h"
#include "primitives/schedule/combiners.h"
#include "primitives/schedule/nests.h"

typedef struct {
    Schedule *s;
    const Site *block, *loop;
    Sites loops;
    Combiner combiner;
    int axis;
    IdList partials; /* a buffer for each accumulator */
} Factoring;

static bool feeds(const Factoring *f, IteratorKind kind, const Site *loop)
{
    return block_binds_from(f->s, f->block->block, kind, loop->loop.variable);
}

static const Site *reduction_under(Schedule *s, const Site *loop)
{
    Sites blocks = site_child_blocks(s, loop);
    const Site *site = blocks.count > 0 ? blocks.at[0] : NULL;
    if (!site || !site_holds(site_own_nest(site), loop))
        refuse(s, loop, "perfect_nest", "loop %s holds more than loops around one block", site_name(s, loop));
    Block block = site->block;
    if (block.init == NIL || block.allocations != NIL || block.matches != NIL ||
        !block_has_only(s, block, ITERATOR_SPATIAL, ITERATOR_REDUCE))
        refuse(s, site, "reduction", "block %s is not a plain reduction", site_name(s, site));
    return site;
}

static void require_reduce_loop(const Factoring *f)
{
    Schedule *s = f->s;
    if (feeds(f, ITERATOR_SPATIAL, f->loop))
        refuse(s, f->loop, "reduce_loop", "loop %s feeds a spatial iterator", site_name(s, f->loop));
    for (int i = 0; i < f->loops.count; i++) {
        const Site *loop = f->loops.at[i];
        if (feeds(f, ITERATOR_SPATIAL, loop) && feeds(f, ITERATOR_REDUCE, loop))
            refuse(s, loop, "unmixed_loops", "loop %s feeds both spatial and reduce iterators",
                   site_name(s, loop));
        if (mentions(s, f->loop->loop.extent, loop->loop.variable))
            refuse(s, f->loop, "rectangular", "the extent of loop %s depends on loop %s",
                   site_name(s, f->loop), site_name(s, loop));
    }
}

static Id with_axis(const Factoring *f, Id list, Id item)
{
    IdList items = list_items(f->s, list);
    PUSH(f->s->pool, items, item);
    for (int i = items.count - 1; i > f->axis; i--) {
        items.at[i] = items.at[i - 1];
        items.at[i - 1] = item;
    }
    return make_list(f->s, items);
}

static void make_partials(Factoring *f, int64_t axis)
{
    Schedule *s = f->s;
    int rank = buffer_rank(s->ir, f->combiner.reduction.accumulators.at[0].buffer);
    if (axis < -rank - 1 || axis > rank || rank == MAX_RANK)
        refuse(s, f->block, "factor_axis", "the new axis must be from %d to %d, among at most %d", -rank - 1,
               rank, MAX_RANK);
    f->axis = (int)(axis < 0 ? axis + rank + 1 : axis);
    for (int i = 0; i < f->combiner.count; i++) {
        Id buffer = f->combiner.reduction.accumulators.at[i].buffer;
        Id shape = with_axis(f, ir_get(s->ir, buffer).a, f->loop->loop.extent);
        PUSH(s->pool, f->partials,
             buffer_like(s, buffer, make_name(s, "%s.rf", ir_text(s->ir, buffer)), shape, NULL));
    }
}

/* An iterator `v<loop>` that is bound to the loop. */
static Id iterator_for(Schedule *s, const Site *site, IteratorKind kind, IdList *iterators)
{
    Loop loop = site->loop;
    Id variable = make_variable(s, make_name(s, "v%s", site_name(s, site)), type_of(s, loop.variable),
                                loop.start, loop.extent);
    PUSH(s->pool, *iterators, make_iterator(s, kind, variable, loop.variable));
    return variable;
}

static Id *partial_cells(const Factoring *f, Id factor)
{
    Schedule *s = f->s;
    Id *cells = NEW(s->pool, Id, f->combiner.count);
    Id index = make_binary(s, OP_SUB, factor, f->loop->loop.start);
    for (int i = 0; i < f->combiner.count; i++)
        cells[i] = make_load(s, f->partials.at[i],
                             with_axis(f, f->combiner.reduction.accumulators.at[i].indices, index));
    return cells;
}

static Id init_of(const Factoring *f, const Id *cells)
{
    Id *values = NEW(f->s->pool, Id, f->combiner.count);
    for (int i = 0; i < f->combiner.count; i++)
        values[i] = f->combiner.reduction.accumulators.at[i].init;
    return cells_assigned(f->s, cells, values, f->combiner.count);
}

/* A reduce iterator that the factored loop feeds gives way to one iterator for each loop in its binding. */
static void replace_iterator(const Factoring *f, Node iterator, IdList *iterators, Substitution *by_iterators,
                             Substitution *replaced)
{
    Schedule *s = f->s;
    IdList mentioned = nodes_of_kind(s, iterator.c, OP_VAR);
    for (int i = 0; i < mentioned.count; i++) {
        const Site *loop = loop_site(s, mentioned.at[i]);
        if (sites_contain(f->loops, loop) && substitute(s, by_iterators, mentioned.at[i]) == mentioned.at[i])
            substitution_add(s, by_iterators, mentioned.at[i],
                             iterator_for(s, loop, ITERATOR_REDUCE, iterators));
    }
    substitution_add(s, replaced, iterator.a, substitute(s, by_iterators, iterator.c));
}

/* With nothing left to reduce over, it just stores the operands. */
static Block partial_block(const Factoring *f)
{
    Schedule *s = f->s;
    Block block = f->block->block;
    IdList iterators = {0};
    Substitution by_iterators = {0};
    Substitution replaced = {0};
    Id factor = iterator_for(s, f->loop, ITERATOR_SPATIAL, &iterators);
    substitution_add(s, &by_iterators, f->loop->loop.variable, factor);
    FOR_EACH (iterator, s->ir, block.iterators) {
        if (mentions(s, ir_get(s->ir, iterator).c, f->loop->loop.variable))
            replace_iterator(f, ir_get(s->ir, iterator), &iterators, &by_iterators, &replaced);
        else
            PUSH(s->pool, iterators, iterator);
    }
    block.iterators = make_list(s, iterators);
    block.name = make_name(s, "%s_rf", site_name(s, f->block));
    bool reduces = !block_has_only(s, block, ITERATOR_SPATIAL, ITERATOR_SPATIAL);
    const Id *cells = partial_cells(f, factor);
    block.init = reduces ? substitute(s, &replaced, init_of(f, cells)) : NIL;
    block.body = substitute(s, &replaced,
                            reduces ? combiner_update(s, &f->combiner, cells, f->combiner.operands)
                                    : cells_assigned(s, cells, f->combiner.operands, f->combiner.count));
    return block_declared(s, block);
}

static Block combining_block(const Factoring *f, Substitution *first_step)
{
    Schedule *s = f->s;
    Block block = f->block->block;
    IdList iterators = {0};
    Id factor = iterator_for(s, f->loop, ITERATOR_REDUCE, &iterators);
    FOR_EACH (iterator, s->ir, block.iterators)
        if (ir_get(s->ir, iterator).k == ITERATOR_SPATIAL)
            PUSH(s->pool, iterators, iterator);
    Id *cells = NEW(s->pool, Id, f->combiner.count);
    for (int i = 0; i < f->combiner.count; i++)
        cells[i] = make_load(s, f->combiner.reduction.accumulators.at[i].buffer,
                             f->combiner.reduction.accumulators.at[i].indices);
    block.iterators = make_list(s, iterators);
    block.predicate = simplified_condition(s, substitute(s, first_step, block.predicate));
    block.body = combiner_update(s, &f->combiner, cells, partial_cells(f, factor));
    return block_declared(s, block);
}

static bool is_dropped(const Factoring *f, const Site *loop)
{
    return loop != f->loop && feeds(f, ITERATOR_REDUCE, loop);
}

/* The loops from `top` down. */
static Id nest_around(const Factoring *f, Block block, const Site *top, bool drops_loops)
{
    Id nest = block_make(f->s->ir, block);
    for (int i = f->loops.count; i-- > 0 && site_holds(top, f->loops.at[i]);)
        if (!drops_loops || !is_dropped(f, f->loops.at[i]))
            nest = loop_around(f->s, f->loops.at[i], nest);
    return nest;
}

static const Site *outermost_reduce_loop(const Factoring *f)
{
    const Site *const *loop = f->loops.at;
    while (*loop != f->loop && !is_dropped(f, *loop))
        loop++;
    reduction_under(f->s, *loop);
    return *loop;
}

/* The partial results come before the outermost loop that computes nothing they need. */
static const Site *outermost_free_loop(const Factoring *f, const Site *reduce_loop)
{
    Sites producers = block_producers(f->s, f->block);
    const Site *top = reduce_loop;
    for (; top->parent->op == OP_FOR; top = top->parent)
        for (int i = 0; i < producers.count; i++)
            if (site_holds(top->parent, producers.at[i]))
                return top;
    return top;
}

static void rfactor(Schedule *s)
{
    Factoring f = {.s = s, .loop = argument_loop(s, "loop")};
    f.block = reduction_under(s, f.loop);
    f.loops = site_loops(s, f.block);
    require_reduce_loop(&f);
    f.combiner = combiner_of(s, f.block);
    make_partials(&f, as_integer(s, argument(s, "factor_axis")));

    Substitution first_step = {0};
    bool reorders = false;
    for (int i = 0; i < f.loops.count; i++) {
        Loop loop = f.loops.at[i]->loop;
        if (!is_dropped(&f, f.loops.at[i]))
            continue;
        substitution_add(s, &first_step, loop.variable, substitute(s, &first_step, loop.start));
        reorders |= site_holds(f.loops.at[i], f.loop) && !is_constant(s, loop.extent, 1);
    }
    Block partial = partial_block(&f);
    combiner_require_laws(s, &f.combiner, reorders, partial.init != NIL);
    const Site *reduce_loop = outermost_reduce_loop(&f);
    const Site *top = outermost_free_loop(&f, reduce_loop);
    Id first = statement_copy(s, &(Substitution){0}, nest_around(&f, partial, top, false));
    Id second = nest_around(&f, combining_block(&f, &first_step), reduce_loop, true);
    site_insert_before(s, top, first);
    site_replace(s, reduce_loop, second);
    for (int i = 0; i < f.partials.count; i++)
        buffer_allocate(s, site_scope(f.block), f.partials.at[i]);
    give_block(s, ir_get(s->ir, nodes_of_kind(s, first, OP_BLOCK).at[0]).k);
}

const Primitive rfactor_primitive = {
    "rfactor", "RFactor", "loop factor_axis", .run = rfactor, .rule = rule_dataflow, .regroups = true};

/* [decompose_reduction] Takes a block's init out into a block `<name>_init` just before a loop, with copies
 * of the loops from there down that feed its spatial iterators. What stays becomes `<name>_update`. */
#include "primitives/primitive.h"

static void require_decomposable(Schedule *s, const Site *block, const Site *loop)
{
    const char *name = site_name(s, block);
    if (block->block.init == NIL || !block_has_only(s, block->block, ITERATOR_SPATIAL, ITERATOR_REDUCE))
        refuse(s, block, "reduction",
               "block %s has no init, or an iterator that is neither spatial nor reduce", name);
    if (!sites_contain(site_loops(s, block), loop))
        refuse(s, loop, "loop_around", "loop %s is not around block %s", site_name(s, loop), name);
    Sites outer = site_loops(s, loop);
    for (int i = 0; i < outer.count; i++)
        if (!is_constant(s, outer.at[i]->loop.extent, 1) &&
            block_binds_from(s, block->block, ITERATOR_REDUCE, outer.at[i]->loop.variable))
            refuse(s, outer.at[i], "above_reduce_loops", "reduce loop %s is outside loop %s",
                   site_name(s, outer.at[i]), site_name(s, loop));
}

/* The loops to copy, with new variables. The others are replaced by their first values. */
static Sites init_loops(Schedule *s, const Site *block, const Site *top, Substitution *substitution)
{
    Sites loops = site_loops(s, block);
    Sites kept = {0};
    for (int i = 0; i < loops.count; i++) {
        Loop loop = loops.at[i]->loop;
        if (!site_holds(top, loops.at[i]))
            continue;
        Id image = substitute(s, substitution, loop.start);
        if (block_binds_from(s, block->block, ITERATOR_SPATIAL, loop.variable)) {
            image = make_variable(s, make_name(s, "%s_init", site_name(s, loops.at[i])),
                                  type_of(s, loop.variable), image, substitute(s, substitution, loop.extent));
            PUSH(s->pool, kept, loops.at[i]);
        }
        substitution_add(s, substitution, loop.variable, image);
    }
    return kept;
}

/* An empty reduction leaves its output as it was, so the init must not run either. */
static Id is_not_empty(Schedule *s, const Site *block)
{
    Id condition = NIL;
    FOR_EACH (iterator, s->ir, block_is_output(s, block) ? block->block.iterators : NIL) {
        Id extent = ir_get(s->ir, ir_get(s->ir, iterator).b).b;
        if (ir_get(s->ir, iterator).k == ITERATOR_REDUCE)
            condition = make_and(s, condition, make_binary(s, OP_GT, extent, make_int(s, TYPE_INT32, 0)));
    }
    return condition;
}

static Id init_block(Schedule *s, const Site *site, int64_t name, Substitution *substitution)
{
    Block block = site->block;
    IdList spatial = {0};
    FOR_EACH (iterator, s->ir, block.iterators) {
        Node node = ir_get(s->ir, iterator);
        if (node.k == ITERATOR_SPATIAL)
            PUSH(s->pool, spatial, iterator);
        else
            substitution_add(s, substitution, node.a, ir_get(s->ir, node.b).a);
    }
    Block init = {.iterators = make_list(s, spatial),
                  .predicate = make_and(s, block.predicate, is_not_empty(s, site)),
                  .body = block.init,
                  .attributes = block.attributes,
                  .name = name,
                  .at = block.at};
    FOR_EACH (match, s->ir, block.matches)
        if (mentions(s, block.init, ir_get(s->ir, match).a))
            init.matches = list_append(s, init.matches, match);
    init = block_of(s->ir, statement_copy(s, substitution, block_make(s->ir, init)));
    init.name = name;
    init.predicate = simplified_condition(s, init.predicate);
    return block_make(s->ir, block_declared(s, init));
}

/* Without its init, the block reads what it writes. */
static Block update_block(Schedule *s, const Site *site)
{
    Block block = site->block;
    IdList reads = {0};
    block.reads = block_reads(s, site);
    block.writes = block_writes(s, site);
    FOR_EACH (region, s->ir, block.writes)
        if (region_of_buffer(s, block.reads, ir_get(s->ir, region).a) == NIL)
            PUSH(s->pool, reads, region);
    FOR_EACH (region, s->ir, block.reads)
        PUSH(s->pool, reads, region);
    block.reads = make_list(s, reads);
    block.declares = DECLARES_READS | DECLARES_WRITES;
    block.name = make_name(s, "%s_update", site_name(s, site));
    block.init = NIL;
    return block;
}

static void decompose_reduction(Schedule *s)
{
    const Site *block = argument_block(s, "block");
    const Site *top = argument_loop(s, "loop");
    require_decomposable(s, block, top);

    Substitution substitution = {0};
    Sites loops = init_loops(s, block, top, &substitution);
    int64_t name = make_name(s, "%s_init", site_name(s, block));
    Id nest = init_block(s, block, name, &substitution);
    for (int i = loops.count; i-- > 0;) {
        Loop old = loops.at[i]->loop;
        Loop loop = loop_of(s->ir, make_loop(s, substitute(s, &substitution, old.variable), nest, old.at));
        loop.kind = old.kind;
        loop.step = substitute(s, &substitution, old.step);
        nest = loop_make(s->ir, loop);
    }
    Block update = update_block(s, block);
    site_replace(s, block, block_make(s->ir, update));
    site_insert_before(s, top, nest);
    handles_retarget(s, HANDLE_BLOCK, block->block.name, update.name);
    give_block(s, name);
}

const Primitive decompose_reduction_primitive = {"decompose_reduction", "DecomposeReduction", "block loop",
                                                 .run = decompose_reduction, .rule = rule_dataflow};

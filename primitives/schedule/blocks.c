#include "primitives/primitive.h"
#include "primitives/schedule/footprints.h"
#include "primitives/schedule/nests.h"
#include "proofs/analysis/regions.h"

Substitution block_bindings(Schedule *s, Block block)
{
    Substitution bindings = {0};
    FOR_EACH (iterator, s->ir, block.iterators)
        substitution_add(s, &bindings, ir_get(s->ir, iterator).a, ir_get(s->ir, iterator).c);
    return bindings;
}

IdList block_variables(const Schedule *s, Block block)
{
    IdList variables = {0};
    FOR_EACH (iterator, s->ir, block.iterators)
        PUSH(s->pool, variables, ir_get(s->ir, iterator).a);
    return variables;
}

IdList block_values(const Schedule *s, Block block)
{
    IdList values = {0};
    FOR_EACH (iterator, s->ir, block.iterators)
        PUSH(s->pool, values, ir_get(s->ir, iterator).c);
    return values;
}

bool block_binds_from(const Schedule *s, Block block, IteratorKind kind, Id variable)
{
    FOR_EACH (iterator, s->ir, block.iterators)
        if (ir_get(s->ir, iterator).k == kind && mentions(s, ir_get(s->ir, iterator).c, variable))
            return true;
    return false;
}

bool block_has_only(const Schedule *s, Block block, IteratorKind kind, IteratorKind other_kind)
{
    FOR_EACH (iterator, s->ir, block.iterators)
        if (ir_get(s->ir, iterator).k != kind && ir_get(s->ir, iterator).k != other_kind)
            return false;
    return true;
}

/* What is touched opaquely counts as both read and written. */
static Id with_opaque(Schedule *s, Id regions, Id opaque)
{
    FOR_EACH (region, s->ir, opaque)
        regions = list_append(s, regions, region);
    return regions;
}

Block block_declared(Schedule *s, Block block)
{
    Id function = schedule_function(s);
    Regions regions =
        regions_of_block(s->pool, (Surroundings){s->ir, &function, 1, s->deadline}, block_make(s->ir, block));
    if (regions.failure)
        schedule_stop(s, REPLAY_UNDECIDED, "%s", regions.failure);
    block.reads = with_opaque(s, regions.reads, regions.opaque);
    block.writes = with_opaque(s, regions.writes, regions.opaque);
    block.declares = DECLARES_READS | DECLARES_WRITES;
    return block_widened(s, block);
}

static Id redeclared(Schedule *s, void *unchanged, Id id)
{
    Node node = ir_get(s->ir, id);
    if (node.op != OP_BLOCK || node.k == s->root->block.name || ids_contain(*(IdList *)unchanged, node.c))
        return id;
    return block_make(s->ir, block_declared(s, block_of(s->ir, id)));
}

Id blocks_redeclared(Schedule *s, Id statement, Id earlier)
{
    IdList unchanged = nodes_of_kind(s, earlier, OP_STAGE);
    return rewrite(s, statement, redeclared, &unchanged);
}

Id block_reads(Schedule *s, const Site *block)
{
    return block->block.declares & DECLARES_READS ? block->block.reads
                                                  : block_declared(s, block->block).reads;
}

Id block_writes(Schedule *s, const Site *block)
{
    return block->block.declares & DECLARES_WRITES ? block->block.writes
                                                   : block_declared(s, block->block).writes;
}

Id region_of_buffer(const Schedule *s, Id regions, Id buffer)
{
    FOR_EACH (region, s->ir, regions)
        if (ir_get(s->ir, region).a == buffer)
            return region;
    return NIL;
}

Id region_at(Schedule *s, const Site *block, Id regions, int64_t index)
{
    int count = list_length(s->ir, regions);
    if (index < 0 || index >= count)
        refuse(s, block, "buffer_index", "block %s has %d such regions, so none at index %lld",
               site_name(s, block), count, (long long)index);
    return list_item(s->ir, regions, (int)index);
}

const Site *scope_of_block(Schedule *s, const Site *block)
{
    if (!block->parent)
        refuse(s, block, "not_root", "the root block is in no scope");
    return site_scope(block);
}

static Sites users_of(Schedule *s, const Site *scope, Id buffer, Id (*regions_of)(Schedule *, const Site *))
{
    Sites blocks = site_child_blocks(s, scope);
    Sites users = {0};
    for (int i = 0; i < blocks.count; i++)
        if (region_of_buffer(s, regions_of(s, blocks.at[i]), buffer) != NIL)
            PUSH(s->pool, users, blocks.at[i]);
    return users;
}

Sites writers_of(Schedule *s, const Site *scope, Id buffer)
{
    return users_of(s, scope, buffer, block_writes);
}

Sites readers_of(Schedule *s, const Site *scope, Id buffer)
{
    return users_of(s, scope, buffer, block_reads);
}

bool sites_contain(Sites sites, const Site *site)
{
    for (int i = 0; i < sites.count; i++)
        if (sites.at[i] == site)
            return true;
    return false;
}

static void add_earlier_writers(Schedule *s, const Site *block, Id regions, Sites *found)
{
    FOR_EACH (region, s->ir, regions) {
        Sites writers = writers_of(s, site_scope(block), ir_get(s->ir, region).a);
        for (int i = 0; i < writers.count; i++)
            if (writers.at[i]->number < block->number && !sites_contain(*found, writers.at[i]))
                PUSH(s->pool, *found, writers.at[i]);
    }
}

Sites block_producers(Schedule *s, const Site *block)
{
    Sites producers = {0};
    scope_of_block(s, block);
    add_earlier_writers(s, block, block_reads(s, block), &producers);
    add_earlier_writers(s, block, block_writes(s, block), &producers);
    return producers;
}

static bool shares_buffer(const Schedule *s, Id regions, Id other_regions)
{
    FOR_EACH (region, s->ir, regions)
        if (region_of_buffer(s, other_regions, ir_get(s->ir, region).a) != NIL)
            return true;
    return false;
}

Sites block_consumers(Schedule *s, const Site *block)
{
    Sites blocks = site_child_blocks(s, scope_of_block(s, block));
    Id written = block_writes(s, block);
    Sites consumers = {0};
    for (int i = 0; i < blocks.count; i++)
        if (blocks.at[i]->number > block->number &&
            (shares_buffer(s, written, block_reads(s, blocks.at[i])) ||
             shares_buffer(s, written, block_writes(s, blocks.at[i]))))
            PUSH(s->pool, consumers, blocks.at[i]);
    return consumers;
}

bool block_is_output(Schedule *s, const Site *block)
{
    IdList allocated = list_items(s, scope_of_block(s, block)->block.allocations);
    FOR_EACH (region, s->ir, block_writes(s, block))
        if (!ids_contain(allocated, ir_get(s->ir, region).a))
            return true;
    return false;
}

void buffer_allocate(Schedule *s, const Site *scope, Id buffer)
{
    Block block = site_now(s, scope)->block;
    block.allocations = list_append(s, block.allocations, buffer);
    site_replace(s, scope, block_make(s->ir, block));
}

void buffer_release(Schedule *s, Id buffer)
{
    FOR_EACH_SITE (site, s->root) {
        Block block = site->block;
        if (site->op != OP_BLOCK || !mentions(s, block.allocations, buffer))
            continue;
        block.allocations = list_without(s, block.allocations, buffer);
        Id released = block_make(s->ir, block);
        if (!mentions(s, released, buffer))
            site_replace(s, site, released);
        return;
    }
}

void block_remove(Schedule *s, const Site *block)
{
    site_replace(s, site_own_nest(site_now(s, block)), NIL);
}

Node block_single_store(Schedule *s, const Site *block)
{
    Block parts = block->block;
    Node store = ir_get(s->ir, parts.body);
    if (store.op != OP_STORE || parts.init != NIL || parts.allocations != NIL || parts.matches != NIL)
        refuse(s, block, "single_store", "block %s is more than one store", site_name(s, block));
    return store;
}

Id block_own_condition(Schedule *s, const Site *block)
{
    IdList conjuncts = conjuncts_of(s, block->block.predicate);
    if (conjuncts.count == 0)
        return NIL;
    IdList counters = loop_variables(s, site_loops(s, block));
    IdList values = solve_for(s, counters, block_values(s, block->block), block_variables(s, block->block));
    Substitution backward = substitution_between(s, counters, values);
    Substitution forward = block_bindings(s, block->block);
    Id in_domain = NIL;
    FOR_EACH (iterator, s->ir, block->block.iterators)
        in_domain =
            make_and(s, in_domain, within_range(s, ir_get(s->ir, iterator).c, ir_get(s->ir, iterator).b));

    Id own = NIL;
    for (int i = 0; i < conjuncts.count; i++) {
        if (surely(s, in_domain, conjuncts.at[i]))
            continue;
        Id carried = simplified(s, substitute(s, &backward, conjuncts.at[i]));
        Id again = simplified(s, substitute(s, &forward, carried));
        if (as_term(s, again) == as_term(s, simplified(s, conjuncts.at[i])))
            own = make_and(s, own, carried);
    }
    return own;
}

Id statement_guarded(Schedule *s, Id statement, Id condition)
{
    if (condition == NIL)
        return statement;
    IdList parts = {0};
    FOR_EACH_STATEMENT (part, s->ir, statement) {
        Node node = ir_get(s->ir, part);
        bool reads_data = node.op != OP_STORE && nodes_of_kind(s, node.b, OP_LOAD).count > 0;
        if (node.op == OP_BLOCK && !reads_data)
            node.b = make_and(s, condition, node.b);
        else if (node.op == OP_FOR && !reads_data)
            node.c = statement_guarded(s, node.c, condition);
        else
            node = (Node){.op = OP_IF, .a = condition, .b = part, .at = node.at};
        Id guarded = ir_make(s->ir, node);
        PUSH(s->pool, parts, guarded);
    }
    return ir_sequence(s->ir, parts.at, parts.count);
}

static Id with_simple_bindings(Schedule *s, void *unchanged, Id id)
{
    Node node = ir_get(s->ir, id);
    if (node.op == OP_ITERATOR && !ids_contain(*(IdList *)unchanged, id))
        node.c = simplified_binding(s, node.c);
    else if (node.op == OP_BLOCK && node.b != NIL)
        node.b = simplified_condition(s, node.b);
    else
        return id;
    return ir_make(s->ir, node);
}

Id statement_reindexed(Schedule *s, Id statement, Substitution *substitution)
{
    IdList unchanged = nodes_of_kind(s, statement, OP_ITERATOR);
    return rewrite(s, substitute(s, substitution, statement), with_simple_bindings, &unchanged);
}

void require_plain_loop(Schedule *s, const Site *loop)
{
    const char *name = site_name(s, loop);
    if (loop->loop.attributes != NIL || loop_is_bound(loop->loop.kind))
        refuse(s, loop, "plain_loop", "loop %s has an annotation or a thread binding", name);
    if (!surely_equal(s, loop->loop.start, make_int(s, TYPE_INT32, 0)) ||
        (loop->loop.step != NIL && !is_constant(s, loop->loop.step, 1)))
        refuse(s, loop, "plain_loop", "loop %s does not count from 0 in steps of 1", name);
}

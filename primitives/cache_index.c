/* [cache_index] Puts in tables, before a block's nest, what its stored values compute from its iterators
 * alone: each largest such expression that occurs `cse_thresh` times or more. */
#include "primitives/primitive.h"
#include "primitives/schedule/caches.h"
#include "primitives/schedule/maps.h"
#include "primitives/schedule/nests.h"

typedef struct {
    IdList iterators, locals;
    Id store;
    int64_t threshold;
    IdList chosen;
} Search;

static int size_of(const Schedule *s, Id id)
{
    Node node = ir_get(s->ir, id);
    return id == NIL ? 0 : 1 + size_of(s, node.a) + size_of(s, node.b) + size_of(s, node.c);
}

static int64_t occurrences(const Schedule *s, Id id, Id part)
{
    Node node = ir_get(s->ir, id);
    if (id == NIL || node.op == OP_BUFFER)
        return 0;
    if (expressions_same(s->ir, id, part))
        return 1;
    return occurrences(s, node.a, part) + occurrences(s, node.b, part) + occurrences(s, node.c, part);
}

static bool is_worth_a_table(const Schedule *s, const Search *search, Id id)
{
    Op op = (Op)ir_get(s->ir, id).op;
    return OP_ADD <= op && op <= OP_MATH && nodes_of_kind(s, id, OP_BUFFER).count == 0 &&
           mentions_any(s, id, search->iterators) && !mentions_any(s, id, search->locals) &&
           occurrences(s, search->store, id) >= search->threshold;
}

static void choose(Schedule *s, Search *search, Id id)
{
    Node node = ir_get(s->ir, id);
    if (id == NIL || node.op == OP_BUFFER || node.op == OP_LET)
        return;
    if (!is_worth_a_table(s, search, id)) {
        choose(s, search, node.a);
        choose(s, search, node.b);
        choose(s, search, node.c);
        return;
    }
    for (int i = 0; i < search->chosen.count; i++)
        if (expressions_same(s->ir, search->chosen.at[i], id))
            return;
    PUSH(s->pool, search->chosen, id);
    for (int i = search->chosen.count - 1; i > 0 && size_of(s, search->chosen.at[i - 1]) < size_of(s, id);
         i--) {
        search->chosen.at[i] = search->chosen.at[i - 1];
        search->chosen.at[i - 1] = id;
    }
}

/* The largest first. */
static IdList expressions_chosen(Schedule *s, const Site *block)
{
    Search search = {block_variables(s, block->block),
                     .threshold = as_integer_or(s, argument(s, "cse_thresh"), 0)};
    FOR_EACH_SITE (site, block) {
        if (site->op == OP_FOR || site->op == OP_BIND)
            PUSH(s->pool, search.locals, ir_get(s->ir, site->id).a);
        if (site->op != OP_STORE || site_scope(site) != block)
            continue;
        search.store = site->id;
        choose(s, &search, ir_get(s->ir, site->id).c);
    }
    return search.chosen;
}

/* `context` is an expression, and then the load that stands for it. */
static Id looked_up(Schedule *s, void *context, Id id)
{
    const Id *entry = context;
    return expressions_same(s->ir, id, entry[0]) ? entry[1] : id;
}

static Id region_of_cell(Schedule *s, Id buffer, IdList cell)
{
    IdList ranges = {0};
    for (int i = 0; i < cell.count; i++)
        PUSH(s->pool, ranges, make_range(s, cell.at[i], make_int(s, TYPE_INT32, 1)));
    return ir_make(s->ir, (Node){.op = OP_REGION, .a = buffer, .b = make_list(s, ranges)});
}

/* The loops that bind the table's indices come in the order of those, as ax0, ax1, ... */
static Id table_nest(Schedule *s, int64_t name, const Site *block, IdList cell, Id store)
{
    Substitution bindings = block_bindings(s, block->block);
    IdList counters = nodes_of_kind(s, substitute(s, &bindings, make_list(s, cell)), OP_VAR);
    Sites loops = {0};
    for (int i = 0; i < counters.count; i++)
        if (sites_contain(site_loops(s, block), loop_site(s, counters.at[i])))
            PUSH(s->pool, loops, loop_site(s, counters.at[i]));
    Sites all = site_loops(s, block);
    for (int i = 0; i < all.count; i++)
        if (!sites_contain(loops, all.at[i]))
            PUSH(s->pool, loops, all.at[i]);
    Id nest = shadow_nest(s, name, block, loops, store);
    IdList copies = nodes_of_kind(s, nest, OP_FOR);
    for (int i = 0; i < copies.count; i++) {
        Id old = ir_get(s->ir, copies.at[i]).a;
        nest = substitute_one(
            s, nest, old,
            ir_make(s->ir, (Node){.op = OP_VAR, .type = (int)type_of(s, old), .k = make_name(s, "ax%d", i)}));
    }
    return nest;
}

static void cache_index(Schedule *s)
{
    const Site *site = argument_block(s, "block");
    const Site *scope = scope_of_block(s, site);
    const char *storage = as_text(s, argument(s, "storage_scope"));
    IdList chosen = expressions_chosen(s, site);
    Block block = site->block;
    Id tables = NIL;
    for (int i = 0; i < chosen.count; i++) {
        IdList cell = {0};
        IdList variables = nodes_of_kind(s, chosen.at[i], OP_VAR);
        for (int j = 0; j < variables.count; j++)
            if (ids_contain(block_variables(s, block), variables.at[j]))
                PUSH(s->pool, cell, variables.at[j]);
        Node model = {.op = OP_BUFFER,
                      .type = (int)type_of(s, chosen.at[i]),
                      .k = make_name(s, "index_var_%d", i),
                      .a = make_list(s, shape_reached(s, site, cell, cell))};
        model.d = ir_get(s->ir, cache_buffer(s, site, ir_make(s->ir, model), storage)).d;
        Id table = ir_make(s->ir, model);
        int64_t name = make_name(s, "index_%d", i);
        tables = make_pair(s, tables,
                           table_nest(s, name, site_now(s, site), cell,
                                      make_store(s, table, make_list(s, cell), chosen.at[i])));
        Id entry[] = {chosen.at[i], make_load(s, table, make_list(s, cell))};
        block.init = rewrite(s, block.init, looked_up, entry);
        block.body = rewrite(s, block.body, looked_up, entry);
        if (block.declares & DECLARES_READS)
            block.reads = list_append(s, block.reads, region_of_cell(s, table, cell));
        buffer_allocate(s, scope, table);
        give_block(s, name);
    }
    site_insert_before(s, site_child_towards(scope, site), tables);
    site_replace(s, site, block_make(s->ir, block));
}

const Primitive cache_index_primitive = {
    "cache_index",      "CacheIndex",          "block storage_scope cse_thresh",
    .run = cache_index, .rule = rule_dataflow, .gives_list = true};

/* [cache_write] Makes a block write a new buffer, which is copied to the old one before anything reads that.
 * `consumer_blocks` read the new buffer instead. */
#include "primitives/primitive.h"
#include "primitives/schedule/caches.h"

static void cache_write(Schedule *s)
{
    const Site *block = argument_block(s, "block");
    const Site *scope = scope_of_block(s, block);
    Id region = region_at(s, block, block_writes(s, block), as_integer(s, argument(s, "write_buffer_index")));
    Id buffer = ir_get(s->ir, region).a;
    Id cache = cache_buffer(s, block, buffer, as_text(s, argument(s, "storage_scope")));
    single_writer(s, scope, buffer);

    Sites consumers = as_blocks(s, argument(s, "consumer_blocks"));
    Sites all = block_consumers(s, block);
    Sites others = {0};
    for (int i = 0; i < all.count; i++)
        if (!sites_contain(consumers, all.at[i]))
            PUSH(s->pool, others, all.at[i]);
    CopyPlace place = copy_place(block, others);
    const IndexSpan *spans = region_relaxed(s, block, region, place.outer, buffer_scope(s->ir, buffer), true);

    int64_t name = block_name_for(s, cache);
    copy_insert(s, place, copy_nest(s, name, cache, buffer, spans, block->block.at));
    block_redirect(s, block, buffer, cache);
    for (int i = 0; i < consumers.count; i++)
        block_redirect(s, consumers.at[i], buffer, cache);
    buffer_allocate(s, scope, cache);
    give_block(s, name);
}

const Primitive cache_write_primitive = {"cache_write",
                                         "CacheWrite",
                                         "block write_buffer_index storage_scope consumer_blocks",
                                         "block consumer_blocks write_buffer_index storage_scope",
                                         .run = cache_write,
                                         .rule = rule_dataflow};

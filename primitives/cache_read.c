/* [cache_read] Copies a buffer that a block reads into a new one, which its readers then use: all of them, or
 * only `consumer_blocks`. The copy follows the buffer's writer, or comes first in the scope if it has none.
 */
#include "primitives/primitive.h"
#include "primitives/schedule/caches.h"

/* The blocks of the scope that hold the consumers, without the buffer's writer. */
static Sites readers_to_redirect(Schedule *s, const Site *scope, Id buffer, const Site *writer)
{
    Sites chosen = as_blocks(s, argument(s, "consumer_blocks"));
    Sites all = readers_of(s, scope, buffer);
    Sites readers = {0};
    for (int i = 0; i < all.count; i++) {
        bool is_chosen = chosen.count == 0;
        for (int j = 0; j < chosen.count; j++)
            is_chosen |= site_holds(all.at[i], chosen.at[j]);
        if (is_chosen && !(writer && all.at[i]->number <= writer->number))
            PUSH(s->pool, readers, all.at[i]);
    }
    return readers;
}

/* What the scope reads of a buffer that nothing in it writes. */
static const IndexSpan *spans_read_by(Schedule *s, const Site *scope, Id buffer)
{
    Id region = scope->parent ? region_of_buffer(s, block_reads(s, scope), buffer) : NIL;
    if (region == NIL)
        return NULL;
    IdList ranges = list_items(s, ir_get(s->ir, region).b);
    IndexSpan *spans = NEW(s->pool, IndexSpan, ranges.count);
    for (int i = 0; i < ranges.count; i++)
        spans[i] = span_of_range(s, &(Relaxation){0}, ranges.at[i]);
    return spans;
}

static void cache_read(Schedule *s)
{
    const Site *block = argument_block(s, "block");
    const Site *scope = scope_of_block(s, block);
    Id region = region_at(s, block, block_reads(s, block), as_integer(s, argument(s, "read_buffer_index")));
    Id buffer = ir_get(s->ir, region).a;
    Id cache = cache_buffer(s, block, buffer, as_text(s, argument(s, "storage_scope")));
    const Site *writer = single_writer(s, scope, buffer);
    Sites readers = readers_to_redirect(s, scope, buffer, writer);

    CopyPlace place = {scope, site_body(s, scope)};
    const IndexSpan *spans = spans_read_by(s, scope, buffer);
    if (writer) {
        place = copy_place(
            writer, argument_list(s, "consumer_blocks").count > 0 ? readers : block_consumers(s, writer));
        spans = region_relaxed(s, writer, region_of_buffer(s, block_writes(s, writer), buffer), place.outer,
                               buffer_scope(s->ir, buffer), true);
    }
    int64_t name = block_name_for(s, cache);
    copy_insert(s, place, copy_nest(s, name, buffer, cache, spans, block->block.at));
    for (int i = 0; i < readers.count; i++)
        block_redirect(s, readers.at[i], buffer, cache);
    buffer_allocate(s, scope, cache);
    give_block(s, name);
}

const Primitive cache_read_primitive = {"cache_read",
                                        "CacheRead",
                                        "block read_buffer_index storage_scope consumer_blocks",
                                        "block consumer_blocks read_buffer_index storage_scope",
                                        .run = cache_read,
                                        .rule = rule_dataflow};

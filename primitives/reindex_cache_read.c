/* [reindex_cache_read] Copies what a block reads into a new buffer, laid out by a map of the block's
 * iterators. */
#include "primitives/primitive.h"
#include "primitives/schedule/staging.h"

static void reindex_cache_read(Schedule *s)
{
    operand_stage_by_map(s, false);
}

const Primitive reindex_cache_read_primitive = {"reindex_cache_read",
                                                "ReindexCacheRead",
                                                "block read_buffer_index storage_scope index_map",
                                                "block index_map read_buffer_index storage_scope",
                                                .run = reindex_cache_read,
                                                .rule = rule_dataflow};

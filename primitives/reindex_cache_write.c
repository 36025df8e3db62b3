/* [reindex_cache_write] Makes a block write a new buffer, laid out by a map of its iterators, which is copied
 * to the old one before anything reads that. */
#include "primitives/primitive.h"
#include "primitives/schedule/staging.h"

static void reindex_cache_write(Schedule *s)
{
    operand_stage_by_map(s, true);
}

const Primitive reindex_cache_write_primitive = {"reindex_cache_write",
                                                 "ReindexCacheWrite",
                                                 "block write_buffer_index storage_scope index_map",
                                                 "block index_map write_buffer_index storage_scope",
                                                 .run = reindex_cache_write,
                                                 .rule = rule_dataflow};

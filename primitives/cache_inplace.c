/* [cache_inplace] Makes a block update a new buffer, which is filled just before each instance and copied
 * back just after. */
#include "primitives/primitive.h"
#include "primitives/schedule/caches.h"
#include "primitives/schedule/storage.h"

static void cache_inplace(Schedule *s)
{
    const Site *block = argument_block(s, "block");
    const Site *scope = scope_of_block(s, block);
    Operand operand = as_operand(s, block, false, argument(s, "read_buffer_index"));
    Id written = region_of_buffer(s, block_writes(s, block), operand.buffer);
    if (written == NIL)
        refuse(s, block, "in_place", "block %s does not write %s", site_name(s, block),
               ir_text(s->ir, operand.buffer));
    Id cache = cache_buffer(s, block, operand.buffer, as_text(s, argument(s, "storage_scope")));
    int64_t names[] = {block_name_for(s, cache), block_name_for(s, cache)};
    Id fill = copy_nest(s, names[0], operand.buffer, cache,
                        region_relaxed(s, block, operand.region, block->parent, SCOPE_GLOBAL, false),
                        block->block.at);
    Id drain =
        copy_nest(s, names[1], cache, operand.buffer,
                  region_relaxed(s, block, written, block->parent, SCOPE_GLOBAL, false), block->block.at);
    site_insert_before(s, block, statement_guarded(s, fill, block->block.predicate));
    site_insert_after(s, block, statement_guarded(s, drain, block->block.predicate));
    block_redirect(s, block, operand.buffer, cache);
    buffer_allocate(s, scope, cache);
    give_block(s, names[0]);
    give_block(s, names[1]);
}

const Primitive cache_inplace_primitive = {"cache_inplace", "CacheInplace",
                                           "block read_buffer_index storage_scope", .run = cache_inplace,
                                           .gives_list = true};

#include "fuzz/instructions.h"

#include "fuzz/draft.h"
#include "fuzz/moves.h"
#include "fuzz/proposal.h"
#include "spec/forms.h"

#include <string.h>

enum { ATTEMPTS = 4 };

static const char *any_loop(Proposal *p)
{
    const Outlined *block = any_block(p);
    return loop_mention(p, block, below(p, block->loops.count));
}

/* Mostly one that is around the block. */
static const char *near_loop(Proposal *p)
{
    return percent(p, 2 * WILD) ? any_loop(p) : the_loop(p);
}

static const char *on_block(Proposal *p)
{
    return TEXT("block=%s", the_block(p));
}

static const char *on_loop(Proposal *p)
{
    return TEXT("loop=%s", the_loop(p));
}

static const char *on_either(Proposal *p)
{
    return TEXT("block_or_loop=%s", percent(p, 50) ? the_block(p) : the_loop(p));
}

static const char *on_producer(Proposal *p)
{
    any_neighbour(p, true);
    return on_block(p);
}

static const char *on_consumer(Proposal *p)
{
    any_neighbour(p, false);
    return on_block(p);
}

static const char *on_block_and_loop(Proposal *p)
{
    const char *block = the_block(p);
    return TEXT("block=%s, loop=%s", block, near_loop(p));
}

static const char *on_reduction(Proposal *p)
{
    wants_reduction(p);
    return on_block_and_loop(p);
}

static const char *for_split(Proposal *p)
{
    int extent = the_extent(p), factor = PICK(p->chance, int, 1, 2, 2, 2, 3, 3, 4, 4, extent, extent + 1);
    const char *factors =
        ONE_OF(TEXT("None, %d", factor), TEXT("None, %d", factor), TEXT("%d, None", factor),
               TEXT("None, 2, %d", factor), TEXT("%d, %d", factor, extent / factor + (factor & 1)));
    if (is_wild(p))
        factors = ONE_OF("None, 0", "None, -2", "-2, -2", "None, None", "", "None, 4294967298",
                         "None, 1099511627776, 1099511627776");
    return TEXT("loop=%s, factors=[%s]%s", the_loop(p), factors, maybe_without_units(p));
}

static const char *for_partition(Proposal *p)
{
    int first = 1 + below(p, the_extent(p));
    const char *rest =
        is_wild(p) ? ONE_OF("None, None", "0, None", "-1, None") : ONE_OF("None", "None", "1, None", "1");
    return TEXT("loop=%s, factors=[%d, %s]", the_loop(p), first, rest);
}

static const char *any_two_loops(Proposal *p)
{
    return percent(p, 10) ? "" : TEXT("%s, %s", the_loop(p), any_loop(p));
}

static const char *for_fuse(Proposal *p)
{
    if (is_wild(p))
        return any_two_loops(p);
    int first = below(p, p->block->loops.count - 1);
    const char *third = first + 2 < p->block->loops.count && percent(p, 30)
                            ? TEXT(", %s", loop_mention(p, p->block, first + 2))
                            : "";
    return TEXT("%s, %s%s%s", loop_mention(p, p->block, first), loop_mention(p, p->block, first + 1), third,
                maybe_without_units(p));
}

static const char *for_reorder(Proposal *p)
{
    if (is_wild(p))
        return any_two_loops(p);
    int count = p->block->loops.count, inner = 1 + below(p, count - 1), outer = below(p, inner);
    if (count > 2 && count <= MOST_LISTED && percent(p, 40))
        return order_text(p, count, block_mention(p, p->block));
    return TEXT("%s, %s", loop_mention(p, p->block, inner), loop_mention(p, p->block, outer));
}

static const char *for_merge(Proposal *p)
{
    if (is_wild(p))
        return any_two_loops(p);
    const Outlined *other = any_block(p);
    p->lacks_something |= other == p->block || (other < p->block && percent(p, 80));
    return TEXT("%s, %s", the_loop(p), loop_mention(p, other, p->loop));
}

static const char *for_bind(Proposal *p)
{
    return TEXT("loop=%s, thread_axis=\"%s\"", the_loop(p),
                is_wild(p) ? "threadIdx.w"
                           : ONE_OF("threadIdx.x", "threadIdx.x", "threadIdx.y", "blockIdx.x", "vthread.x"));
}

static const char *moved_to(Proposal *p, bool consumer)
{
    const Outlined *host = any_neighbour(p, consumer);
    const char *loop = loop_mention(p, host, below(p, host->loops.count));
    const char *option =
        ONE_OF("", "", "", "", ", preserve_unit_loops=True", ", index=-2", ", index=0", ", index=1");
    return TEXT("block=%s, loop=%s%s", the_block(p), loop, option);
}

static const char *for_compute_at(Proposal *p)
{
    return moved_to(p, true);
}

static const char *for_reverse_compute_at(Proposal *p)
{
    return moved_to(p, false);
}

static const char *staged(Proposal *p, bool written)
{
    int index = buffer_choose(p, written, NULL);
    const char *block = the_block(p);
    return TEXT("block=%s, %s_buffer_index=%d, storage_scope=%s", block, written ? "write" : "read", index,
                any_scope(p));
}

static const char *cached(Proposal *p, bool written)
{
    const char *arguments = staged(p, written);
    if (percent(p, 75))
        return arguments;
    const Outlined *other = written ? any_neighbour(p, true) : any_block(p);
    return TEXT("%s, consumer_blocks=[%s%s]", arguments,
                written || other == p->block ? "" : TEXT("%s, ", block_mention(p, p->block)),
                block_mention(p, other));
}

static const char *for_cache_read(Proposal *p)
{
    return cached(p, false);
}

static const char *for_cache_write(Proposal *p)
{
    return cached(p, true);
}

static const char *for_cache_inplace(Proposal *p)
{
    return staged(p, false);
}

static const char *for_read_at(Proposal *p)
{
    const char *loop = near_loop(p);
    return TEXT("loop=%s, %s", loop, staged(p, false));
}

static const char *for_write_at(Proposal *p)
{
    const char *loop = near_loop(p);
    return TEXT("loop=%s, %s", loop, staged(p, true));
}

static const char *reindexed(Proposal *p, bool written)
{
    const char *arguments = staged(p, written);
    return TEXT("%s, index_map=%s", arguments, any_index_map(p, the_iterator_count(p), true));
}

static const char *for_reindex_cache_read(Proposal *p)
{
    return reindexed(p, false);
}

static const char *for_reindex_cache_write(Proposal *p)
{
    return reindexed(p, true);
}

static const char *on_buffer(Proposal *p, int *rank)
{
    bool written = percent(p, 50);
    return TEXT("block=%s, buffer=(\"%s\", %d)", the_block(p), written ? "write" : "read",
                buffer_choose(p, written, rank));
}

static const char *for_reindex(Proposal *p)
{
    return on_buffer(p, NULL);
}

/* A parameter's layout is the caller's business, so one is asked for only if its strides forbid it. */
static const char *for_transform_layout(Proposal *p)
{
    int rank, index = buffer_choose(p, true, &rank);
    if (p->lacks_something)
        return "";
    Id buffer = p->block->writes.at[index];
    p->lacks_something |=
        outline_has_parameter(p->outline, p->block->writes) && ir_get(p->ir, buffer).b == NIL;
    const char *map = any_index_map(p, rank, false),
               *zero = dtype_is_float(ir_get(p->ir, buffer).type) ? "0.0" : "0";
    if (percent(p, 2 * WILD))
        zero = ONE_OF("0.5", "lambda a, b, c, d, e: e");
    return TEXT("block=%s, buffer=(\"write\", %d), index_map=%s%s", the_block(p), index, map,
                percent(p, 40) ? TEXT(", pad_value=%s", zero) : "");
}

static const char *for_block_layout(Proposal *p)
{
    return TEXT("block=%s, index_map=%s", the_block(p), any_index_map(p, the_iterator_count(p), false));
}

static const char *for_cache_index(Proposal *p)
{
    return TEXT("block=%s, storage_scope=\"global\", cse_thresh=%d", the_block(p), below(p, 3));
}

static const char *for_epilogue(Proposal *p)
{
    wants_reduction(p);
    return TEXT("reduction_block=%s, epilogue_block=%s", the_block(p),
                block_mention(p, any_neighbour(p, true)));
}

static const char *for_rfactor(Proposal *p)
{
    wants_reduction(p);
    int loop = percent(p, 50) && p->block->loops.count ? p->block->loops.count - 1 : p->loop;
    return TEXT("loop=%s, factor_axis=%d", loop_mention(p, p->block, loop),
                is_wild(p) ? PICK(p->chance, int, 5, -6) : PICK(p->chance, int, 0, 0, 1, -1));
}

static const char *for_blockize(Proposal *p)
{
    if (percent(p, 70))
        return TEXT("target=%s%s", the_loop(p), maybe_without_units(p));
    if (percent(p, 25))
        return TEXT("target=[%s]", the_block(p));
    const Outlined *other = any_block(p);
    p->lacks_something |= other <= p->block;
    return TEXT("target=[%s, %s]", the_block(p), block_mention(p, other));
}

static const char *for_tensorize(Proposal *p)
{
    Block block = block_of(p->ir, p->block->id);
    bool reduces = block.init != NIL;
    if (p->block->loops.count <= reduces) {
        p->lacks_something = true;
        return "";
    }
    p->loop = p->block->loops.count - 1;
    int width = the_extent(p);
    p->loop -= reduces;
    const char *name = reduces ? TEXT("%s_%d_%d", ONE_OF("sum", "add"), the_extent(p), width)
                               : TEXT("%s_%d", percent(p, 70) ? "copy" : "next", width);
    return TEXT("block_or_loop=%s, tensor_intrin=\"%s_%s\"", the_loop(p), is_wild(p) ? "absent" : "fuzz",
                name);
}

static const char *for_pad_einsum(Proposal *p)
{
    Draft padding = {.pool = p->pool};
    for (int i = the_iterator_count(p) + is_wild(p); i > 0; i--)
        draft_list(&padding, is_wild(p) ? ONE_OF("0", "-2", "4294967298") : ONE_OF("1", "1", "2", "3", "4"));
    return TEXT("block=%s, padding=[%s]", the_block(p), draft_text(&padding));
}

static const char *for_rolling_buffer(Proposal *p)
{
    const Outlined *consumer = any_neighbour(p, true);
    if (!consumer->loops.count || nodes_find(p->block->loops, consumer->loops.at[0]) < 0)
        p->lacks_something |= percent(p, 99);
    return TEXT("block=%s, write_buffer_index=0", the_block(p));
}

static const char *on_output(Proposal *p, int *rank)
{
    return TEXT("block=%s, buffer_index=%d", the_block(p), buffer_choose(p, true, rank));
}

static const char *for_set_scope(Proposal *p)
{
    const char *output = on_output(p, NULL);
    return TEXT("%s, storage_scope=%s", output, any_scope(p));
}

static const char *for_set_dtype(Proposal *p)
{
    const char *output = on_output(p, NULL);
    return TEXT("%s, dtype=\"%s\"", output, is_wild(p) ? "float13" : ONE_OF("float16", "float64", "int32"));
}

static const char *for_storage_align(Proposal *p)
{
    int rank;
    const char *output = on_output(p, &rank);
    int axis = is_wild(p) ? rank : below(p, rank + 1) - 1, factor = is_wild(p) ? 0 : 4;
    return TEXT("%s, axis=%d, factor=%d, offset=%d", output, axis, factor, below(p, 3));
}

static const char *for_iterator_order(Proposal *p)
{
    const char *order = is_wild(p) ? ONE_OF("0, 0", "1", "0, 5") : order_text(p, the_iterator_count(p), "");
    return TEXT("block=%s, new_order=[%s]", the_block(p), order);
}

static const char *for_unannotate(Proposal *p)
{
    bool is_loop = p->block->loops.count && loop_of(p->ir, p->block->loops.at[p->loop]).attributes != NIL;
    if (!is_loop && block_of(p->ir, p->block->id).attributes == NIL)
        p->lacks_something |= percent(p, 90);
    return TEXT("block_or_loop=%s, ann_key=\"" INERT_KEY "\"", is_loop ? the_loop(p) : the_block(p));
}

static const char *for_annotate(Proposal *p)
{
    const char *key = percent(p, 25) ? "buffer_dim_align" : INERT_KEY;
    return TEXT("%s, ann_key=\"%s\", ann_val=16", on_either(p), key);
}

static const char *for_hiding(Proposal *p)
{
    bool written = percent(p, 50);
    return TEXT("block=%s, buf_type=\"%s\", buf_index_array=[%d]", the_block(p), written ? "write" : "read",
                buffer_choose(p, written, NULL));
}

static const char *for_buffer_access(Proposal *p)
{
    int rank;
    const char *output = on_output(p, &rank);
    Draft names = {.pool = p->pool};
    for (int i = 0; i < rank; i++)
        draft_list(&names, TEXT("x%d", i));
    p->lacks_something |= !rank || rank != the_iterator_count(p);
    return TEXT("%s, buf_type=\"write\", gen_new_ranges=lambda %s: (%s%s,)", output, draft_text(&names),
                draft_text(&names), percent(p, 20) ? ONE_OF(" + 1", ", 0") : "");
}

const Transform transforms[TRANSFORM_COUNT] = {
    {"add_unit_loop", "AddUnitLoop", on_either, 2, 30, THEME_NONE, false},
    {"annotate", "Annotate", for_annotate, 1, 30, THEME_NONE, false},
    {"annotate_buffer_access", "AnnotateBufferAccess", for_buffer_access, 1, 0, THEME_NONE, true},
    {"bind", "Bind", for_bind, 6, 50, THEME_NONE, false},
    {"blockize", "Blockize", for_blockize, 8, 40, THEME_NONE, false},
    {"cache_index", "CacheIndex", for_cache_index, 4, 20, THEME_NONE, false},
    {"cache_inplace", "CacheInplace", for_cache_inplace, 4, 30, THEME_UPDATE, false},
    {"cache_read", "CacheRead", for_cache_read, 7, 40, THEME_NONE, false},
    {"cache_write", "CacheWrite", for_cache_write, 7, 40, THEME_NONE, false},
    {"compute_at", "ComputeAt", for_compute_at, 20, 90, THEME_NONE, false},
    {"compute_inline", "ComputeInline", on_producer, 6, 40, THEME_WINDOW, false},
    {"decompose_padding", "DecomposePadding", on_block_and_loop, 5, 40, THEME_PADDING, false},
    {"decompose_reduction", "DecomposeReduction", on_reduction, 8, 60, THEME_REDUCTION, false},
    {"fuse", "Fuse", for_fuse, 7, 70, THEME_NONE, false},
    {"fuse_reduction_epilogue", "FuseReductionEpilogue", for_epilogue, 8, 30,
     THEME_REDUCTION | THEME_EPILOGUE, false},
    {"loop_partition", "LoopPartition", for_partition, 4, 30, THEME_NONE, false},
    {"merge", "Merge", for_merge, 6, 70, THEME_NONE, false},
    {"pad_einsum", "PadEinsum", for_pad_einsum, 5, 30, THEME_NONE, false},
    {"parallel", "Parallel", on_loop, 5, 40, THEME_NONE, false},
    {"read_at", "ReadAt", for_read_at, 4, 20, THEME_UPDATE, false},
    {"reindex", "ReIndex", for_reindex, 5, 25, THEME_NONE, false},
    {"reindex_cache_read", "ReindexCacheRead", for_reindex_cache_read, 5, 20, THEME_NONE, false},
    {"reindex_cache_write", "ReindexCacheWrite", for_reindex_cache_write, 5, 20, THEME_NONE, false},
    {"reorder", "Reorder", for_reorder, 7, 70, THEME_NONE, false},
    {"reorder_block_iter_var", "ReorderBlockIterVar", for_iterator_order, 2, 40, THEME_NONE, false},
    {"reverse_compute_at", "ReverseComputeAt", for_reverse_compute_at, 14, 80, THEME_NONE, false},
    {"reverse_compute_inline", "ReverseComputeInline", on_consumer, 8, 40, THEME_WINDOW | THEME_UPDATE,
     false},
    {"rfactor", "RFactor", for_rfactor, 8, 60, THEME_REDUCTION | THEME_TUPLE, false},
    {"rolling_buffer", "RollingBuffer", for_rolling_buffer, 24, 40, THEME_TILES, false},
    {"set_scope", "SetScope", for_set_scope, 3, 30, THEME_NONE, false},
    {"split", "Split", for_split, 12, 90, THEME_NONE, false},
    {"storage_align", "StorageAlign", for_storage_align, 1, 15, THEME_NONE, false},
    {"tensorize", "Tensorize", for_tensorize, 5, 20, THEME_COPY | THEME_REDUCTION, false},
    {"transform_block_layout", "TransformBlockLayout", for_block_layout, 6, 40, THEME_NONE, false},
    {"transform_layout", "TransformLayout", for_transform_layout, 7, 40, THEME_NONE, false},
    {"unannotate", "Unannotate", for_unannotate, 1, 10, THEME_NONE, false},
    {"unroll", "Unroll", on_loop, 1, 20, THEME_NONE, false},
    {"unsafe_hide_buffer_access", "UnsafeHideBufferAccess", for_hiding, 1, 0, THEME_NONE, true},
    {"unsafe_set_dtype", "UnsafeSetDType", for_set_dtype, 1, 0, THEME_NONE, true},
    {"vectorize", "Vectorize", on_loop, 3, 30, THEME_NONE, false},
    {"write_at", "WriteAt", for_write_at, 4, 20, THEME_TILES, false},
};

const Transform *transform_prelude(Chance *chance, const Transform *transform)
{
    static const char *const preludes[][2] = {{"rfactor", "fuse"},
                                              {"rolling_buffer", "compute_at"},
                                              {"storage_align", "annotate"},
                                              {"unannotate", "annotate"}};
    for (int i = 0; i < COUNT_OF(preludes); i++)
        if (!strcmp(preludes[i][0], transform->name) && chance_percent(chance, 50))
            return transform_named(preludes[i][1]);
    return transform_named("split");
}

const Transform *transform_named(const char *name)
{
    for (int i = 0; i < TRANSFORM_COUNT; i++)
        if (!strcmp(transforms[i].name, name))
            return &transforms[i];
    return NULL;
}

const char *transform_propose(Pool *pool, Chance *chance, const Transform *transform, const Outline *outline)
{
    for (int i = 0; i < ATTEMPTS && outline->blocks.count; i++) {
        Proposal p = {.pool = pool, .chance = chance, .outline = outline, .ir = outline->ir};
        p.block = any_block(&p);
        p.loop = chance_below(chance, p.block->loops.count);
        p.misnomer =
            percent(&p, 1) ? PICK(chance, const char *, ROOT_MENTION, ROOT_MENTION, "\"nowhere\"") : NULL;
        const char *arguments = transform->arguments(&p);
        if (!p.lacks_something)
            return pool_format(pool, "sch.%s(%s)", transform->name, arguments);
    }
    return NULL;
}

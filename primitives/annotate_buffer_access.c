/* [annotate_buffer_access] Replaces one of a block's declared regions, and tells lowering to believe it. */
#include "primitives/primitive.h"
#include "primitives/schedule/maps.h"
#include "primitives/schedule/storage.h"

/* As begin, end, begin, end, ...: the JSON has them so, and Python has a pair or a point for each axis. */
static IndexMap bounds_given(Schedule *s)
{
    IndexMap map = argument_map(s, "gen_new_ranges");
    if (argument(s, "gen_new_ranges").kind == ARGUMENT_STRING)
        return map;
    Argument *bounds = NEW(s->pool, Argument, 2 * map.result_count);
    for (int i = 0; i < map.result_count; i++) {
        Argument given = map.results[i];
        bool is_pair = given.kind == ARGUMENT_LIST && given.count == 2;
        Argument *sum = pool_copy(s->pool, (Argument[]){given, {.kind = ARGUMENT_INTEGER, .integer = 1}}, 2,
                                  sizeof given);
        Argument *pair = bounds + 2 * (size_t)i;
        pair[0] = is_pair ? given.items[0] : given;
        pair[1] = is_pair ? given.items[1]
                          : (Argument){.kind = ARGUMENT_OPERATION, .op = OP_ADD, .items = sum, .count = 2};
    }
    map.results = bounds;
    map.result_count *= 2;
    return map;
}

/* An axis of which the analysis knows nothing, as where an index depends on data, is the user's to narrow. */
static void require_cover(Schedule *s, const Site *block, Operand operand, IdList ranges)
{
    Block real = block_declared(s, block->block);
    Id region = region_of_buffer(s, operand.is_write ? real.writes : real.reads, operand.buffer);
    IdList touched = list_items(s, region == NIL ? NIL : ir_get(s->ir, region).b);
    IdList shape = list_items(s, ir_get(s->ir, operand.buffer).a);
    for (int i = 0; i < touched.count && i < ranges.count; i++) {
        Node range = ir_get(s->ir, touched.at[i]);
        Id index = make_variable(s, make_name(s, "index"), type_of(s, range.a), range.a, range.b);
        if (!surely_equal(s, range.b, shape.at[i]) && !surely(s, NIL, within_range(s, index, ranges.at[i])))
            refuse(s, block, "covers", "block %s may access %s outside the new range of axis %d",
                   site_name(s, block), ir_text(s->ir, operand.buffer), i);
    }
}

static Id attributes_marking(Schedule *s, Id attributes, Operand operand)
{
    const char *key = operand.is_write ? "explicit_write_region" : "explicit_read_region";
    Node earlier = ir_get(s->ir, attribute_find(s->ir, attributes, key));
    Id marked = earlier.op == OP_TUPLE ? earlier.a : NIL;
    FOR_EACH (index, s->ir, marked)
        if (is_constant(s, index, operand.index))
            return attributes;
    marked = list_append(s, marked, make_int(s, TYPE_INT32, operand.index));
    return attributes_with(s, attributes, key, ir_make(s->ir, (Node){.op = OP_TUPLE, .a = marked}));
}

static void annotate_buffer_access(Schedule *s)
{
    const Site *site = argument_block(s, "block");
    Operand operand =
        as_operand(s, site, as_is_write(s, argument(s, "buf_type")), argument(s, "buffer_index"));
    IdList bounds = map_apply(s, site, bounds_given(s), block_variables(s, site->block));
    if (bounds.count != 2 * buffer_rank(s->ir, operand.buffer))
        refuse(s, site, "map_rank", "%s needs one range for each of its %d axes",
               ir_text(s->ir, operand.buffer), buffer_rank(s->ir, operand.buffer));
    IdList ranges = {0};
    for (int i = 0; i < bounds.count; i += 2) {
        Id range = make_range(s, bounds.at[i],
                              simplified_binding(s, make_binary(s, OP_SUB, bounds.at[i + 1], bounds.at[i])));
        PUSH(s->pool, ranges, range);
    }
    require_cover(s, site, operand, ranges);
    IdList regions = list_items(s, operand.is_write ? block_writes(s, site) : block_reads(s, site));
    regions.at[operand.index] =
        ir_make(s->ir, (Node){.op = OP_REGION, .a = operand.buffer, .b = make_list(s, ranges)});
    Block block = block_with_regions(s, site, operand.is_write, make_list(s, regions));
    block.attributes = attributes_marking(s, block.attributes, operand);
    site_replace(s, site, block_make(s->ir, block));
}

const Primitive annotate_buffer_access_primitive = {"annotate_buffer_access", "AnnotateBufferAccess",
                                                    "block buffer_index buf_type gen_new_ranges",
                                                    .run = annotate_buffer_access, .rule = rule_relabel};

/* [storage_align] Asks lowering, by an annotation, to make an axis's stride `offset` modulo `factor`. */
#include "primitives/primitive.h"
#include "primitives/schedule/storage.h"

static Id make_tuple(Schedule *s, Id items)
{
    return ir_make(s->ir, (Node){.op = OP_TUPLE, .a = items});
}

/* An entry is (buffer, axis, factor, offset), and replaces an earlier one for that axis. */
static Id entries_with(Schedule *s, const Site *block, const int64_t *numbers)
{
    IdList fields = {0};
    for (int i = 0; i < 4; i++)
        PUSH(s->pool, fields, make_int(s, TYPE_INT32, numbers[i]));
    Id entry = make_tuple(s, make_list(s, fields));
    Node earlier = ir_get(s->ir, attribute_find(s->ir, block->block.attributes, "buffer_dim_align"));
    IdList entries = list_items(s, earlier.op == OP_TUPLE ? earlier.a : NIL);
    bool is_valid = earlier.op == OP_TUPLE || earlier.op == OP_NIL;
    for (int i = 0; i < entries.count; i++) {
        Node old = ir_get(s->ir, entries.at[i]);
        is_valid &= old.op == OP_TUPLE && list_length(s->ir, old.a) == 4;
        if (is_valid && is_constant(s, list_item(s->ir, old.a, 0), numbers[0]) &&
            is_constant(s, list_item(s->ir, old.a, 1), numbers[1]))
            entries.at[i] = entry;
    }
    if (!is_valid)
        refuse(s, block, "annotation", "buffer_dim_align of block %s is not a list of fours",
               site_name(s, block));
    if (!ids_contain(entries, entry))
        PUSH(s->pool, entries, entry);
    return make_tuple(s, make_list(s, entries));
}

static void storage_align(Schedule *s)
{
    const Site *block = argument_block(s, "block");
    Operand operand = as_operand(s, block, true, argument(s, "buffer_index"));
    int64_t axis = as_integer(s, argument(s, "axis"));
    int64_t factor = as_integer(s, argument(s, "factor"));
    int64_t offset = as_integer(s, argument(s, "offset"));
    int rank = buffer_rank(s->ir, operand.buffer);
    if (axis < -rank || axis >= rank)
        refuse(s, block, "axis", "%s has no axis %lld", ir_text(s->ir, operand.buffer), (long long)axis);
    if (factor <= 0)
        refuse(s, block, "positive", "the factor %lld is not positive", (long long)factor);
    require_intermediate(s, block, operand.buffer);
    Id entries = entries_with(
        s, block, (int64_t[]){operand.index, axis < 0 ? axis + rank : axis, factor, offset % factor});
    site_set_attributes(s, block, attributes_with(s, block->block.attributes, "buffer_dim_align", entries));
}

const Primitive storage_align_primitive = {"storage_align", "StorageAlign",
                                           "block buffer_index axis factor offset", .run = storage_align,
                                           .rule = rule_relabel};

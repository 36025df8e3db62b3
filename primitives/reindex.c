/* [reindex] Stages one operand of a block in a buffer that the block's iterators index directly. The copy
 * comes just before the block's nest, or just after it for an output. */
#include "primitives/primitive.h"
#include "primitives/schedule/maps.h"
#include "primitives/schedule/nests.h"
#include "primitives/schedule/storage.h"

/* The iterators that the indices depend on; one of a single value counts only as a whole index. */
static IdList iterators_used(Schedule *s, const Site *block, IdList indices)
{
    for (int i = 0; i < indices.count; i++) {
        Id simpler = simplified(s, indices.at[i]);
        indices.at[i] = ir_get(s->ir, simpler).op == OP_INT ? indices.at[i] : simpler;
    }
    IdList all = block_variables(s, block->block);
    IdList used = {0};
    for (int i = 0; i < all.count; i++)
        if (mentions(s, make_list(s, indices), all.at[i]))
            PUSH(s->pool, used, all.at[i]);
    return used;
}

static void reindex(Schedule *s)
{
    const Site *block = argument_block(s, "block");
    const Site *scope = scope_of_block(s, block);
    Operand operand = argument_operand(s, block);
    IdList indices = block_sole_indices(s, block, operand.buffer);
    IdList used = iterators_used(s, block, indices);
    IdList shape = shape_reached(s, block, used, used);
    Id staged = buffer_like(s, operand.buffer, make_name(s, "%s_reindex", ir_text(s->ir, operand.buffer)),
                            make_list(s, shape), NULL);

    IdList cell = {0};
    for (int i = 0; i < used.count; i++) {
        Node range = ir_get(s->ir, variable_range(s, used.at[i]));
        PUSH(s->pool, cell,
             make_variable(s, make_name(s, "v%d", i), type_of(s, used.at[i]), range.a, range.b));
    }
    Substitution in_copy = substitution_between(s, used, cell);
    Id there = substitute(s, &in_copy, make_list(s, indices));
    Id here = make_list(s, cell);
    Id copy = operand.is_write ? make_store(s, operand.buffer, there, make_load(s, staged, here))
                               : make_store(s, staged, here, make_load(s, operand.buffer, there));
    int64_t name = block_name_for(s, staged);
    if (!operand.is_write)
        name = make_name(s, "%s_reindex", s->ir->strings.at[name]);
    Id nest = cell_nest(s, name, "ax", cell, NIL, copy, block->block.at);

    Id redirected = statement_relocated(s, block, (Relocation){operand.buffer, staged, .indices = used});
    (operand.is_write ? site_insert_after : site_insert_before)(s, site_child_towards(scope, block), nest);
    site_replace(s, block, redirected);
    buffer_allocate(s, scope, staged);
    give_block(s, name);
}

const Primitive reindex_primitive = {"reindex",      "ReIndex",
                                     "block buffer", "block buffer_index buffer_type",
                                     .run = reindex, .rule = rule_dataflow};

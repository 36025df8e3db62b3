/* [pad_einsum] Rounds the extent of each iterator of a block up to a multiple of its padding. An operand that
 * such an iterator indexes is staged in a larger buffer, where an input is padded with zeros. */
#include "primitives/primitive.h"
#include "primitives/schedule/maps.h"
#include "primitives/schedule/nests.h"
#include "primitives/schedule/storage.h"

/* Variables of iterators and of their loops, with their new extents. */
typedef struct {
    IdList variables, extents;
} Padding;

static Id padded_extent(const Padding *padding, Id variable)
{
    for (int i = 0; i < padding->variables.count; i++)
        if (padding->variables.at[i] == variable)
            return padding->extents.at[i];
    return NIL;
}

static void padding_add(Schedule *s, Padding *padding, Id variable, Id extent)
{
    PUSH(s->pool, padding->variables, variable);
    PUSH(s->pool, padding->extents, extent);
}

static Padding padding_of(Schedule *s, const Site *block)
{
    Terms *terms = schedule_terms(s);
    Argument given = argument_list(s, "padding");
    IdList iterators = list_items(s, block->block.iterators);
    if (given.count != iterators.count)
        refuse(s, block, "padding_count", "block %s has %d iterators, not %d", site_name(s, block),
               iterators.count, given.count);
    Padding padding = {0};
    for (int i = 0; i < given.count; i++) {
        int64_t multiple = as_integer(s, given.items[i]);
        if (multiple <= 0)
            refuse(s, block, "positive", "padding %d is not positive", i);
        Node iterator = ir_get(s->ir, iterators.at[i]);
        Id old = ir_get(s->ir, iterator.b).b;
        Term *tiles = term_div(terms, term_offset(terms, as_term(s, old), multiple - 1),
                               term_constant(terms, multiple));
        Id extent = expression_of(s, term_scale(terms, tiles, multiple), type_of(s, old));
        if (surely_equal(s, extent, old))
            continue;
        if (type_of(s, extent) != type_of(s, old))
            refuse(s, block, "index_fits", "padding %d does not fit in %s", i, dtypes[type_of(s, old)].name);
        padding_add(s, &padding, iterator.a, extent);
        if (ids_contain(loop_variables(s, site_loops(s, block)), iterator.c))
            padding_add(s, &padding, iterator.c, extent);
    }
    return padding;
}

static void require_einsum(Schedule *s, const Site *block, IdList regions)
{
    IdList buffers = {0};
    for (int i = 0; i < regions.count; i++) {
        Node region = ir_get(s->ir, regions.at[i]);
        if (ids_contain(buffers, region.a))
            refuse(s, block, "einsum", "%s is an operand of block %s twice", ir_text(s->ir, region.a),
                   site_name(s, block));
        PUSH(s->pool, buffers, region.a);
        FOR_EACH (range, s->ir, region.b) {
            Op start = (Op)ir_get(s->ir, ir_get(s->ir, range).a).op;
            if ((start != OP_VAR && start != OP_INT) || !is_constant(s, ir_get(s->ir, range).b, 1))
                refuse(s, block, "einsum", "an index of %s is neither an iterator nor a constant",
                       ir_text(s->ir, region.a));
        }
    }
}

static IdList padded_shape(Schedule *s, const Padding *padding, Node region)
{
    IdList shape = list_items(s, ir_get(s->ir, region.a).a);
    IdList ranges = list_items(s, region.b);
    for (int i = 0; i < shape.count; i++) {
        Id index = ir_get(s->ir, ranges.at[i]).a;
        if (padded_extent(padding, index) != NIL)
            shape.at[i] = padded_extent(padding, index);
        else if (is_constant(s, index, 0))
            shape.at[i] = make_int(s, type_of(s, index), 1);
    }
    return shape;
}

static Id copy_in(Schedule *s, Id buffer, Id padded, Position at)
{
    IdList shape = list_items(s, ir_get(s->ir, buffer).a);
    IdList cell = variables_over(s, "v", list_items(s, ir_get(s->ir, padded).a));
    Id inside = NIL;
    for (int i = 0; i < cell.count; i++)
        inside = make_and(s, inside, make_binary(s, OP_LT, cell.at[i], shape.at[i]));
    inside = simplified_condition(s, inside);
    Dtype type = type_of(s, buffer);
    Id value = make_load(s, buffer, make_list(s, cell));
    Id zero = dtype_is_float(type) ? ir_float(s->ir, type, 0) : ir_int(s->ir, type, 0);
    if (inside != NIL)
        value = ir_make(s->ir,
                        (Node){.op = OP_IF_THEN_ELSE, .type = (int)type, .a = inside, .b = value, .c = zero});
    return cell_nest(s, block_name_for(s, padded), "i", cell, NIL,
                     make_store(s, padded, make_list(s, cell), value), at);
}

static Id copy_out(Schedule *s, Id buffer, Id padded, Position at)
{
    IdList cell = variables_over(s, "v", list_items(s, ir_get(s->ir, buffer).a));
    Id indices = make_list(s, cell);
    return cell_nest(s, block_name_for(s, padded), "i", cell, NIL,
                     make_store(s, buffer, indices, make_load(s, padded, indices)), at);
}

static Id with_padded_range(Schedule *s, void *padding, Id id)
{
    Node node = ir_get(s->ir, id);
    if ((node.op != OP_FOR && node.op != OP_ITERATOR) || padded_extent(padding, node.a) == NIL)
        return id;
    Node range = ir_get(s->ir, node.b);
    range.b = make_cast(s, type_of(s, range.b), padded_extent(padding, node.a));
    node.b = ir_make(s->ir, range);
    return ir_make(s->ir, node);
}

static void pad_einsum(Schedule *s)
{
    const Site *block = argument_block(s, "block");
    const Site *scope = scope_of_block(s, block);
    Padding padding = padding_of(s, block);
    IdList regions = list_items(s, block_reads(s, block));
    int read_count = regions.count;
    FOR_EACH (region, s->ir, block_writes(s, block))
        PUSH(s->pool, regions, region);
    require_einsum(s, block, regions);

    Substitution staged = {0};
    IdList buffers = {0};
    Id before = NIL;
    Id after = NIL;
    for (int i = 0; i < regions.count; i++) {
        Node region = ir_get(s->ir, regions.at[i]);
        if (!mentions_any(s, region.b, padding.variables))
            continue;
        Id padded = buffer_like(s, region.a, make_name(s, "%s_pad", ir_text(s->ir, region.a)),
                                make_list(s, padded_shape(s, &padding, region)), NULL);
        substitution_add(s, &staged, region.a, padded);
        PUSH(s->pool, buffers, padded);
        if (i < read_count)
            before = make_pair(s, before, copy_in(s, region.a, padded, block->block.at));
        else
            after = make_pair(s, after, copy_out(s, region.a, padded, block->block.at));
    }
    const Site *top = site_child_towards(scope, block);
    Id nest = rewrite(s, substitute(s, &staged, top->id), with_padded_range, &padding);
    site_replace(s, top, ir_sequence(s->ir, (Id[]){before, nest, after}, 3));
    for (int i = 0; i < buffers.count; i++)
        buffer_allocate(s, scope, buffers.at[i]);
}

const Primitive pad_einsum_primitive = {"pad_einsum", "PadEinsum", "block padding", .run = pad_einsum,
                                        .rule = rule_dataflow};

/* [rolling_buffer] Where a block writes overlapping tiles of a buffer, one in each iteration of a loop, keeps
 * only one tile's extent of the outermost such axis, as a ring, and skips the cells that the tile before has
 * written. */
#include "primitives/primitive.h"
#include "primitives/schedule/maps.h"
#include "primitives/schedule/nests.h"
#include "primitives/schedule/storage.h"

/* An axis along which each iteration of `loop` moves the tile by less than its extent. */
typedef struct {
    const Site *loop;
    Wide overlap;
} Roll;

static Roll roll_of(Schedule *s, Sites loops, IndexSpan span)
{
    Term *extent = span.lo ? span_extent(s, span) : NULL;
    if (!extent || extent->kind != TERM_CONSTANT || addend_count(span.lo) != 1)
        return (Roll){0};
    for (int i = 0; i < loops.count; i++) {
        Wide stride = coefficient_of(span.lo, as_term(s, loops.at[i]->loop.variable));
        if (0 < stride && stride < extent->k)
            return (Roll){loops.at[i], extent->k - stride};
    }
    return (Roll){0};
}

/* The loop that holds the block and its consumers. */
static const Site *loop_of_tiles(Schedule *s, const Site *block, Id buffer)
{
    Sites readers = readers_of(s, site_scope(block), buffer);
    const Site *common = block;
    for (int i = 0; i < readers.count; i++)
        common = sites_common_ancestor(common, readers.at[i]);
    if (common->op != OP_FOR)
        refuse(s, block, "overlap", "block %s shares no loop with the readers of %s", site_name(s, block),
               ir_text(s->ir, buffer));
    return common;
}

/* [lifetime] An opaque iterator keeps the buffer alive from one iteration of its loops to the next. */
static Id with_opaque_iterator(Schedule *s, void *loop, Id id)
{
    Node node = ir_get(s->ir, id);
    if (node.op != OP_ITERATOR || node.k != ITERATOR_SPATIAL || !mentions(s, node.c, *(Id *)loop))
        return id;
    node.k = ITERATOR_OPAQUE;
    return ir_make(s->ir, node);
}

/* In the first tile, or past the overlap. */
static Id is_new(Schedule *s, Roll roll, IndexSpan span, Id index)
{
    Terms *terms = schedule_terms(s);
    Term *offset = term_sub(terms, as_term(s, index), span.lo);
    Id past = make_binary(s, OP_LE, make_int(s, type_of(s, index), (int64_t)roll.overlap),
                          expression_of(s, offset, type_of(s, index)));
    return make_binary(s, OP_OR, make_binary(s, OP_LE, roll.loop->loop.variable, roll.loop->loop.start),
                       past);
}

static void rolling_buffer(Schedule *s)
{
    const Site *site = argument_block(s, "block");
    Operand operand = as_operand(s, site, true, argument(s, "write_buffer_index"));
    require_intermediate(s, site, operand.buffer);
    const Site *common = loop_of_tiles(s, site, operand.buffer);
    const IndexSpan *spans = region_relaxed(s, site, operand.region, common, SCOPE_GLOBAL, false);
    IdList indices = block_sole_indices(s, site, operand.buffer);
    Substitution bindings = block_bindings(s, site->block);
    Block block = site->block;
    const Site *outermost = NULL;
    int axis = 0;
    for (int i = 0; i < indices.count; i++) {
        Roll roll = roll_of(s, site_loops(s, site), spans[i]);
        if (!roll.loop)
            continue;
        block.predicate =
            make_and(s, block.predicate, is_new(s, roll, spans[i], substitute(s, &bindings, indices.at[i])));
        axis = outermost && outermost->number <= roll.loop->number ? axis : i;
        outermost = axis == i ? roll.loop : outermost;
    }
    if (!outermost)
        refuse(s, site, "overlap", "the tiles of %s overlap along no axis", ir_text(s->ir, operand.buffer));

    Node ring = ir_get(s->ir, operand.buffer);
    IdList shape = list_items(s, ring.a);
    Relocation move = {.old = operand.buffer, .cell = variables_over(s, "i", shape)};
    move.indices = list_items(s, make_list(s, move.cell));
    shape.at[axis] = expression_of(s, span_extent(s, spans[axis]), type_of(s, shape.at[axis]));
    move.indices.at[axis] = make_binary(s, OP_FLOOR_MOD, move.cell.at[axis], shape.at[axis]);
    ring.a = make_list(s, shape);
    move.fresh = ir_make(s->ir, ring);
    site_replace(s, site, block_make(s->ir, block));
    Id variable = outermost->loop.variable;
    site_replace(s, s->root,
                 rewrite(s, statement_relocated(s, s->root, move), with_opaque_iterator, &variable));
}

/* Iterations now share the cells of the ring, so a loop that was concurrent already may race. */
const Primitive rolling_buffer_primitive = {"rolling_buffer", "RollingBuffer", "block write_buffer_index",
                                            .run = rolling_buffer, .adds_concurrency = true};

/* [transform_block_layout] Gives a block the iterators that a bijection makes of its old ones, and one new
 * loop for each in place of its nest. */
#include "primitives/primitive.h"
#include "primitives/schedule/maps.h"
#include "primitives/schedule/nests.h"
#include "primitives/schedule/storage.h"

/* Returns the outermost loop, or the block if it has none. */
static const Site *require_trivial_nest(Schedule *s, const Site *block)
{
    Sites loops = site_loops(s, block);
    const Site *top = loops.count > 0 ? loops.at[0] : block;
    if (site_own_nest(block) != top)
        refuse(s, block, "own_nest", "the loops around block %s hold other statements", site_name(s, block));
    IdList counters = loop_variables(s, loops);
    FOR_EACH (iterator, s->ir, block->block.iterators) {
        Node node = ir_get(s->ir, iterator);
        if (!ids_contain(counters, node.c) && !is_constant(s, ir_get(s->ir, node.b).b, 1))
            refuse(s, block, "trivial_binding", "iterator %s is not bound to a loop's variable",
                   ir_text(s->ir, node.a));
    }
    return top;
}

static IteratorKind kind_of(Schedule *s, const Site *block, Id index)
{
    int64_t kind = -1;
    FOR_EACH (iterator, s->ir, block->block.iterators) {
        Node node = ir_get(s->ir, iterator);
        if (!mentions(s, index, node.a))
            continue;
        if (kind >= 0 && kind != node.k)
            refuse(s, block, "one_kind", "a new iterator would mix iterators of different kinds");
        kind = node.k;
    }
    return kind < 0 ? ITERATOR_SPATIAL : (IteratorKind)kind;
}

/* Each old loop's variable, given the values of the old iterators. */
static Substitution counters_at(Schedule *s, const Site *block, Substitution values)
{
    Substitution counters = {0};
    Sites loops = site_loops(s, block);
    for (int i = 0; i < loops.count; i++) {
        Id value = loops.at[i]->loop.start;
        FOR_EACH (iterator, s->ir, block->block.iterators)
            if (ir_get(s->ir, iterator).c == loops.at[i]->loop.variable)
                value = substitute(s, &values, ir_get(s->ir, iterator).a);
        substitution_add(s, &counters, loops.at[i]->loop.variable, value);
    }
    return counters;
}

static void transform_block_layout(Schedule *s)
{
    const Site *site = argument_block(s, "block");
    scope_of_block(s, site);
    const Site *top = require_trivial_nest(s, site);
    IdList old = block_variables(s, site->block);
    IdList indices = map_apply(s, site, argument_map(s, "index_map"), old);
    IdList shape = shape_reached(s, site, old, indices);
    IdList loops = variables_over(s, "ax", shape);
    IdList variables = variables_over(s, "v", shape);
    IdList iterators = {0};
    for (int i = 0; i < indices.count; i++) {
        Id iterator = make_iterator(s, kind_of(s, site, indices.at[i]), variables.at[i], loops.at[i]);
        PUSH(s->pool, iterators, iterator);
    }
    AccessInverse inverse = map_inverse(s, old, indices, shape);
    if (!inverse.is_exact || map_reaches(s, &inverse, indices, variables) != NIL)
        refuse(s, site, "bijective", "the map is not known to pair the old instances with the new ones");

    Block block = site->block;
    block.iterators = NIL;
    Substitution values = inverse_at(s, &inverse, variables);
    Substitution counters = counters_at(s, site, inverse_at(s, &inverse, loops));
    block = block_of(
        s->ir,
        indices_simplified(s, substitute(s, &counters, substitute(s, &values, block_make(s->ir, block)))));
    block.iterators = make_list(s, iterators);
    site_replace(s, top, make_nest(s, loops, block_make(s->ir, block), site_position(s, top)));
}

const Primitive transform_block_layout_primitive = {"transform_block_layout", "TransformBlockLayout",
                                                    "block index_map", .run = transform_block_layout,
                                                    .rule = rule_dataflow};

/* [loop_partition]  for i in 0..a + b: S  ==>  for i0 in 0..a: S; for i1 in a..a + b: S
 * Each part is in a block of its own, and all are in one more. A factor of None, or else one more part, takes
 * the rest. Reduce iterators keep their domains, so an init still runs once. */
#include "primitives/primitive.h"

static IdList extents_of(Schedule *s, const Site *loop)
{
    Argument given = argument_list(s, "factors");
    Dtype type = type_of(s, loop->loop.variable);
    IdList extents = {0};
    Id total = make_int(s, TYPE_INT64, 0);
    int open = given.count;
    for (int i = 0; i < given.count; i++) {
        Id factor = as_expression(s, given.items[i]);
        if (factor == NIL && open < i)
            refuse(s, loop, "one_open_factor", "more than one factor is None");
        if (factor != NIL && !surely(s, NIL, make_binary(s, OP_GT, factor, make_int(s, type, 0))))
            refuse(s, loop, "positive", "factor %d is not positive", i);
        open = factor == NIL ? i : open;
        total = factor == NIL ? total : make_binary(s, OP_ADD, total, factor);
        PUSH(s->pool, extents, factor == NIL ? NIL : make_cast(s, type, factor));
    }
    if (!surely(s, NIL, make_binary(s, OP_LE, total, loop->loop.extent)))
        refuse(s, loop, "within_extent", "the factors' sum may exceed the extent of loop %s",
               site_name(s, loop));
    if (open == given.count)
        PUSH(s->pool, extents, NIL);
    extents.at[open] = expression_of(s, as_term(s, make_binary(s, OP_SUB, loop->loop.extent, total)), type);
    return extents;
}

static Id in_part(Schedule *s, void *variable, Id id)
{
    Node node = ir_get(s->ir, id);
    if (node.op == OP_ITERATOR && node.k == ITERATOR_SPATIAL && node.c == *(Id *)variable) {
        node.b = variable_range(s, node.c);
        return ir_make(s->ir, node);
    }
    if (node.op != OP_BLOCK)
        return id;
    node.k = make_name(s, "%s_%s", ir_text(s->ir, id), ir_text(s->ir, *(Id *)variable));
    return ir_make(s->ir, node);
}

static Id plain_block(Schedule *s, int64_t name, Id body, Position at)
{
    return block_make(s->ir, block_declared(s, (Block){.name = name, .body = body, .at = at}));
}

static void loop_partition(Schedule *s)
{
    const Site *site = argument_loop(s, "loop");
    Loop loop = site->loop;
    require_plain_loop(s, site);
    IdList extents = extents_of(s, site);
    Sites blocks = site_child_blocks(s, site);
    const char *stem =
        pool_format(s->pool, "%s_%s", blocks.count > 0 ? site_name(s, blocks.at[0]) : "", site_name(s, site));

    Id start = loop.start;
    IdList parts = {0};
    for (int i = 0; i < extents.count; i++) {
        Id variable = make_variable(s, make_name(s, "%s%d", site_name(s, site), i), type_of(s, loop.variable),
                                    start, extents.at[i]);
        Substitution renaming = {0};
        substitution_add(s, &renaming, loop.variable, variable);
        Id body = rewrite(s, statement_copy(s, &renaming, loop.body), in_part, &variable);
        Id part = plain_block(s, make_name(s, "%s%d_partition", stem, i),
                              make_loop(s, variable, body, loop.at), loop.at);
        PUSH(s->pool, parts, part);
        give_loop(s, variable);
        start = simplified(s, make_binary(s, OP_ADD, start, extents.at[i]));
    }
    site_replace(
        s, site,
        plain_block(s, make_name(s, "%s_common", stem), ir_sequence(s->ir, parts.at, parts.count), loop.at));
}

const Primitive loop_partition_primitive = {"loop_partition",
                                            "LoopPartition",
                                            "loop factors preserve_unit_iters",
                                            "loop *factors preserve_unit_iters",
                                            loop_partition,
                                            .gives_list = true,
                                            .rule = rule_dataflow};

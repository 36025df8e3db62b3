/* [blockize] Makes a loop into a block. Each iterator v of the block inside becomes v_o * extent + v_i, where
 * v_o belongs to the new block and is bound to the loops outside; the init moves out too. Given blocks
 * instead, it puts one block around their nests. */
#include "primitives/primitive.h"
#include "primitives/schedule/maps.h"
#include "primitives/schedule/nests.h"
#include "primitives/schedule/storage.h"

typedef struct {
    const Site *block;
    Sites loops; /* the inner ones */
    IdList inner, outer;
    Substitution inner_first, outer_first; /* from the variables of those loops to their starts */
    bool keeps_units;

    IdList inner_iterators, outer_iterators;
    Substitution values; /* of the old iterators */
} Tiling;

static Substitution starts_of(Schedule *s, IdList variables)
{
    Substitution starts = {0};
    for (int i = 0; i < variables.count; i++)
        substitution_add(s, &starts, variables.at[i],
                         substitute(s, &starts, ir_get(s->ir, variable_range(s, variables.at[i])).a));
    return starts;
}

static Id add_iterator(Schedule *s, IdList *iterators, Node old, const char *suffix, Id range, Id binding)
{
    Id variable = make_variable(s, make_name(s, "%s%s", ir_text(s->ir, old.a), suffix), type_of(s, old.a),
                                ir_get(s->ir, range).a, ir_get(s->ir, range).b);
    PUSH(s->pool, *iterators, make_iterator(s, (IteratorKind)old.k, variable, binding));
    return variable;
}

/* From 0 to the greatest value while the variables run. */
static Id range_reached(Schedule *s, const Tiling *tiling, IdList variables, Id expression)
{
    Relaxation relaxation = relaxation_of(s, variables);
    relaxation.guard = tiling->block->block.predicate;
    IndexSpan span = span_of(s, &relaxation, expression);
    if (!span.lo)
        refuse(s, tiling->block, "divisible", "a binding of block %s has no known bound",
               site_name(s, tiling->block));
    span.lo = schedule_terms(s)->zero;
    return range_of_span(s, span, expression);
}

/* The value of an iterator that both the inner and the outer loops move. */
static Id divide_in_two(Schedule *s, Tiling *tiling, Node old, Id base)
{
    Id first = substitute(s, &tiling->outer_first, base);
    Id offset =
        simplified_binding(s, make_binary(s, OP_SUB, substitute(s, &tiling->outer_first, old.c), first));
    Id inner_range = range_reached(s, tiling, tiling->inner, offset);
    Id extent = ir_get(s->ir, inner_range).b;
    Id tile = simplified_binding(s, make_binary(s, OP_FLOOR_DIV, base, extent));
    if (!surely_equal(s, old.c, make_binary(s, OP_ADD, make_binary(s, OP_MUL, tile, extent), offset)))
        refuse(s, tiling->block, "divisible", "the binding of %s is not outer loops * extent + inner loops",
               ir_text(s->ir, old.a));
    Id outer = add_iterator(s, &tiling->outer_iterators, old, "_o",
                            range_reached(s, tiling, tiling->outer, tile), tile);
    Id inner = add_iterator(s, &tiling->inner_iterators, old, "_i", inner_range, offset);
    return make_binary(s, OP_ADD, make_binary(s, OP_MUL, outer, extent), inner);
}

static Id divide(Schedule *s, Tiling *tiling, Node old)
{
    Id base = simplified_binding(s, substitute(s, &tiling->inner_first, old.c));
    Id alone = simplified_binding(s, substitute(s, &tiling->outer_first, old.c));
    if (surely_equal(s, old.c, base)) {
        Id outer = add_iterator(s, &tiling->outer_iterators, old, "_o", old.b, base);
        return tiling->keeps_units ? outer : simplified(s, outer);
    }
    if (!surely_equal(s, old.c, alone))
        return divide_in_two(s, tiling, old, base);
    Id zero = make_int(s, type_of(s, old.a), 0);
    add_iterator(s, &tiling->outer_iterators, old, "_o",
                 make_range(s, zero, make_int(s, type_of(s, old.a), 1)), zero);
    return add_iterator(s, &tiling->inner_iterators, old, "_i", old.b, alone);
}

/* A conjunct that needs both kinds of loop can stay inside if it bounds an iterator. */
static Id inner_conjunct(Schedule *s, Tiling *tiling, Id conjunct)
{
    Id alone = substitute(s, &tiling->outer_first, conjunct);
    if (as_term(s, alone) == as_term(s, conjunct))
        return simplified_condition(s, alone);
    Node test = ir_get(s->ir, conjunct);
    Substitution bindings = block_bindings(s, (Block){.iterators = make_list(s, tiling->inner_iterators)});
    FOR_EACH (iterator, s->ir, tiling->block->block.iterators) {
        Node old = ir_get(s->ir, iterator);
        if (test.op == OP_LT && dtype_is_integer(type_of(s, test.a)) &&
            as_term(s, test.a) == as_term(s, old.c))
            return make_binary(s, OP_LT, substitute(s, &bindings, substitute(s, &tiling->values, old.a)),
                               test.b);
    }
    refuse(s, tiling->block, "divisible", "the predicate of block %s mixes inner and outer loops",
           site_name(s, tiling->block));
}

/* The init as a block, in copies of the inner loops that it needs. */
static Id init_nest(Schedule *s, const Tiling *tiling, Block inner)
{
    Block block = {
        .name = make_name(s, "%s_init", site_name(s, tiling->block)), .body = inner.init, .at = inner.at};
    FOR_EACH (iterator, s->ir, inner.iterators)
        if (ir_get(s->ir, iterator).k != ITERATOR_REDUCE &&
            mentions(s, inner.init, ir_get(s->ir, iterator).a))
            block.iterators = list_append(s, block.iterators, iterator);
    IdList dropped = {0};
    for (int i = 0; i < tiling->inner.count; i++)
        if (!mentions(s, block.iterators, tiling->inner.at[i]))
            PUSH(s->pool, dropped, tiling->inner.at[i]);
    block.predicate = condition_without(s, inner.predicate, dropped);
    Id nest = block_make(s->ir, block_declared(s, block));
    for (int i = tiling->loops.count; i-- > 0;)
        if (!ids_contain(dropped, tiling->inner.at[i]))
            nest = loop_around(s, tiling->loops.at[i], nest);
    return statement_copy_keeping(s, nest, block.name);
}

static Tiling tiling_at(Schedule *s, const Site *loop, bool keeps_units)
{
    Tiling tiling = {.block = loop, .keeps_units = keeps_units};
    for (; tiling.block->op == OP_FOR && tiling.block->children.count == 1;
         tiling.block = tiling.block->children.at[0])
        PUSH(s->pool, tiling.loops, tiling.block);
    if (tiling.block->op != OP_BLOCK)
        refuse(s, loop, "single_block", "loop %s holds more than a nest of loops around one block",
               site_name(s, loop));
    tiling.inner = loop_variables(s, tiling.loops);
    tiling.outer = loop_variables(s, site_loops(s, loop));
    tiling.inner_first = starts_of(s, tiling.inner);
    tiling.outer_first = starts_of(s, tiling.outer);
    FOR_EACH (iterator, s->ir, tiling.block->block.iterators) {
        Id value = divide(s, &tiling, ir_get(s->ir, iterator));
        substitution_add(s, &tiling.values, ir_get(s->ir, iterator).a, value);
    }
    return tiling;
}

int64_t loop_blockize(Schedule *s, const Site *loop, bool keeps_units)
{
    Tiling tiling = tiling_at(s, loop, keeps_units);
    Block inner = tiling.block->block;
    Block outer = {.name = make_name(s, "%s_o", site_name(s, tiling.block)),
                   .iterators = make_list(s, tiling.outer_iterators),
                   .predicate = condition_without(s, inner.predicate, tiling.inner),
                   .at = inner.at};
    IdList conjuncts = conjuncts_of(s, inner.predicate);
    inner.iterators = inner.predicate = NIL;
    inner = block_of(s->ir, indices_simplified(s, substitute(s, &tiling.values, block_make(s->ir, inner))));
    inner.iterators = make_list(s, tiling.inner_iterators);
    for (int i = 0; i < conjuncts.count; i++)
        if (mentions_any(s, conjuncts.at[i], tiling.inner))
            inner.predicate = make_and(s, inner.predicate, inner_conjunct(s, &tiling, conjuncts.at[i]));
    if (inner.init != NIL) {
        outer.init = init_nest(s, &tiling, inner);
        inner.init = NIL;
        inner = block_declared(s, inner);
    }
    outer.body = block_make(s->ir, inner);
    for (int i = tiling.loops.count; i-- > 0;)
        outer.body = loop_around(s, tiling.loops.at[i], outer.body);
    site_replace(s, loop, block_make(s->ir, block_declared(s, outer)));
    return outer.name;
}

/* The statements of `parent` that hold the blocks, one each and in a row. */
static Sites nests_in_a_row(Schedule *s, const Site *parent, Sites blocks)
{
    Sites nests = {NEW(s->pool, const Site *, blocks.count), 0, blocks.count};
    for (int i = 0; i < blocks.count; i++) {
        const Site *nest = blocks.at[i] == parent ? NULL : site_child_towards(parent, blocks.at[i]);
        if (!nest || !site_holds(site_own_nest(blocks.at[i]), nest) ||
            (i > 0 && nests.at[i - 1]->end != nest->number))
            refuse(s, blocks.at[i], "consecutive",
                   "the blocks' nests must follow one another, and hold nothing else");
        PUSH(s->pool, nests, nest);
    }
    return nests;
}

/* An iterator whose loop feeds a reduction of one of the blocks is a reduce iterator too. */
static Id iterators_labelled(Schedule *s, Id iterators, Sites blocks)
{
    IdList labelled = list_items(s, iterators);
    for (int i = 0; i < labelled.count; i++) {
        Node iterator = ir_get(s->ir, labelled.at[i]);
        for (int j = 0; j < blocks.count; j++)
            if (block_binds_from(s, blocks.at[j]->block, ITERATOR_REDUCE, iterator.c))
                labelled.at[i] = make_iterator(s, ITERATOR_REDUCE, iterator.a, iterator.c);
    }
    return make_list(s, labelled);
}

static int64_t blocks_blockize(Schedule *s, Sites blocks)
{
    if (blocks.count == 0)
        refuse(s, NULL, "consecutive", "there is no block to put in a block");
    scope_of_block(s, blocks.at[0]);
    const Site *parent = blocks.at[0]->parent;
    for (int i = 1; i < blocks.count; i++)
        parent = sites_common_ancestor(parent, blocks.at[i]);
    Sites nests = nests_in_a_row(s, parent, blocks);
    Sites loops = site_loops(s, nests.at[0]);
    const char *name = "outer_";
    Id body = NIL;
    for (int i = 0; i < blocks.count; i++) {
        name = pool_format(s->pool, "%s%s_", name, site_name(s, blocks.at[i]));
        body = make_pair(s, body, nests.at[i]->id);
    }
    Block outer = block_enclosing(s, make_name(s, "%s", name), loops, body, blocks.at[0]->block.at);
    outer.iterators = iterators_labelled(s, outer.iterators, blocks);
    for (int i = 1; i < nests.count; i++)
        site_replace(s, nests.at[i], NIL);
    site_replace(s, nests.at[0], block_make(s->ir, outer));
    return outer.name;
}

static void blockize(Schedule *s)
{
    Argument target = argument(s, "target");
    if (target.kind == ARGUMENT_LIST)
        give_block(s, blocks_blockize(s, as_blocks(s, target)));
    else
        give_block(s, loop_blockize(s, as_loop(s, target),
                                    as_integer_or(s, argument(s, "preserve_unit_iters"), true)));
}

const Primitive blockize_primitive = {"blockize", "Blockize", "target preserve_unit_iters", .run = blockize,
                                      .rule = rule_dataflow};

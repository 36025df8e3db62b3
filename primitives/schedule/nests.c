#include "primitives/schedule/nests.h"

#include "primitives/primitive.h"
#include "primitives/schedule/maps.h"

Id cell_nest(Schedule *s, int64_t name, const char *prefix, IdList cell, Id condition, Id body, Position at)
{
    IdList loops = {0};
    IdList iterators = {0};
    for (int i = 0; i < cell.count; i++) {
        Node range = ir_get(s->ir, variable_range(s, cell.at[i]));
        Id loop = make_variable(s, make_name(s, "%s%d", prefix, i), type_of(s, cell.at[i]), range.a, range.b);
        PUSH(s->pool, loops, loop);
        PUSH(s->pool, iterators, make_iterator(s, ITERATOR_SPATIAL, cell.at[i], loop));
    }
    Substitution bindings = substitution_between(s, cell, loops);
    Block block = {.name = name,
                   .iterators = make_list(s, iterators),
                   .predicate = substitute(s, &bindings, condition),
                   .body = body,
                   .at = at};
    return make_nest(s, loops, block_make(s->ir, block_declared(s, block)), at);
}

Id condition_without(Schedule *s, Id condition, IdList variables)
{
    IdList conjuncts = conjuncts_of(s, condition);
    Id kept = NIL;
    for (int i = 0; i < conjuncts.count; i++)
        if (!mentions_any(s, conjuncts.at[i], variables))
            kept = make_and(s, kept, conjuncts.at[i]);
    return kept;
}

Id shadow_nest(Schedule *s, int64_t name, const Site *model, Sites loops, Id body)
{
    Block block = {.name = name, .body = body, .at = model->block.at};
    FOR_EACH (iterator, s->ir, model->block.iterators) {
        Node node = ir_get(s->ir, iterator);
        if (mentions(s, body, node.a))
            block.iterators =
                list_append(s, block.iterators, make_iterator(s, ITERATOR_SPATIAL, node.a, node.c));
    }
    IdList kept = {0};
    IdList dropped = {0};
    Id predicate = model->block.predicate;
    for (int i = 0; i < loops.count; i++) {
        Id variable = loops.at[i]->loop.variable;
        if (mentions(s, block.iterators, variable))
            PUSH(s->pool, kept, variable);
        else if (is_constant(s, loops.at[i]->loop.extent, 1) &&
                 ir_get(s->ir, loops.at[i]->loop.start).op == OP_INT)
            predicate = substitute_one(s, predicate, variable, loops.at[i]->loop.start);
        else
            PUSH(s->pool, dropped, variable);
    }
    block.predicate = condition_without(s, predicate, dropped);
    Id nest = make_nest(s, kept, block_make(s->ir, block_declared(s, block)), block.at);
    return statement_copy_keeping(s, nest, name);
}

Block block_enclosing(Schedule *s, int64_t name, Sites loops, Id body, Position at)
{
    Substitution inside = {0};
    IdList iterators = {0};
    for (int i = 0; i < loops.count; i++) {
        Loop loop = loops.at[i]->loop;
        if (!mentions(s, body, loop.variable))
            continue;
        Id variable = make_variable(s, make_name(s, "v%d", iterators.count), type_of(s, loop.variable),
                                    loop.start, loop.extent);
        PUSH(s->pool, iterators, make_iterator(s, ITERATOR_SPATIAL, variable, loop.variable));
        substitution_add(s, &inside, loop.variable, variable);
    }
    return block_declared(s, (Block){.name = name,
                                     .iterators = make_list(s, iterators),
                                     .body = substitute(s, &inside, body),
                                     .at = at});
}

Sites loops_inside(const Schedule *s, const Site *site, const Site *outer)
{
    Sites loops = site_loops(s, site);
    while (loops.count > 0 && loops.at[0]->number <= outer->number)
        loops = (Sites){loops.at + 1, loops.count - 1, loops.count - 1};
    return loops;
}

IdList loop_variables(const Schedule *s, Sites loops)
{
    IdList variables = {0};
    for (int i = 0; i < loops.count; i++)
        PUSH(s->pool, variables, loops.at[i]->loop.variable);
    return variables;
}

Id loop_around(Schedule *s, const Site *loop, Id body)
{
    Loop parts = loop->loop;
    parts.body = body;
    return loop_make(s->ir, parts);
}

static Id with_handle(Schedule *s, void *handle, Id id)
{
    Node node = ir_get(s->ir, id);
    if (node.op != OP_BLOCK || node.k != ((int64_t *)handle)[0])
        return id;
    node.k = ((int64_t *)handle)[1];
    return ir_make(s->ir, node);
}

Id statement_copy_keeping(Schedule *s, Id statement, int64_t name)
{
    Id copy = statement_copy(s, &(Substitution){0}, statement);
    int64_t handles[] = {ir_get(s->ir, nodes_of_kind(s, copy, OP_BLOCK).at[0]).k, name};
    return rewrite(s, copy, with_handle, handles);
}

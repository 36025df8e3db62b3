/* [compute_inline]  B[v] = f(v); ... B[e] ...  ==>  ... f(e) ...   and B goes. */
#include "primitives/primitive.h"
#include "primitives/schedule/moves.h"

typedef struct {
    Node store;
    AccessInverse inverse;
} Definition;

static Id inlined(Schedule *s, void *context, Id id)
{
    const Definition *definition = context;
    Node load = ir_get(s->ir, id);
    if (load.op != OP_LOAD || load.a != definition->store.a)
        return id;
    Substitution iterators = inverse_at(s, &definition->inverse, list_items(s, load.b));
    return statement_copy(s, &iterators, definition->store.c);
}

static Definition definition_of(Schedule *s, const Site *block)
{
    const char *name = site_name(s, block);
    Node store = block_single_store(s, block);
    const char *buffer = ir_text(s->ir, store.a);
    if (block_is_output(s, block))
        refuse(s, block, "not_output", "block %s writes %s, which outlives its scope", name, buffer);
    if (writers_of(s, site_scope(block), store.a).count > 1 || mentions(s, store.c, store.a))
        refuse(s, block, "complete", "block %s reads %s too, or is not its only writer", name, buffer);
    IdList variables = block_variables(s, block->block);
    IdList used = {0};
    for (int i = 0; i < variables.count; i++)
        if (mentions(s, block->block.body, variables.at[i]))
            PUSH(s->pool, used, variables.at[i]);
    AccessInverse inverse = access_inverse(s, used, store.a, list_items(s, store.b));
    if (!inverse.is_exact)
        refuse(s, block, "invertible", "a cell of %s does not determine the iterators of block %s", buffer,
               name);
    return (Definition){store, inverse};
}

void block_inline_into_consumers(Schedule *s, const Site *block)
{
    const Site *scope = scope_of_block(s, block);
    Definition definition = definition_of(s, block);
    block_remove(s, block);
    Id earlier = site_now(s, scope)->id;
    site_replace(s, scope, blocks_redeclared(s, rewrite(s, earlier, inlined, &definition), earlier));
    buffer_release(s, definition.store.a);
    if (mentions(s, s->root->id, definition.store.a))
        refuse(s, block, "complete", "%s is also used through a window or a pointer",
               ir_text(s->ir, definition.store.a));
}

static void compute_inline(Schedule *s)
{
    block_inline_into_consumers(s, argument_block(s, "block"));
}

const Primitive compute_inline_primitive = {"compute_inline", "ComputeInline", "block", .run = compute_inline,
                                            .rule = rule_dataflow};

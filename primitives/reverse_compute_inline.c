/* [reverse_compute_inline]  B[e] = x; C[g(v)] = f(B[v])  ==>  C[g(e)] = f(x)   and B goes.
 * Where the producer writes cells that the consumer does not read, the new store is guarded. */
#include "primitives/primitive.h"
#include "primitives/schedule/moves.h"

typedef struct {
    const Site *block;
    Id buffer;
    IdList loads; /* of that buffer, all at one cell */
    AccessInverse inverse;
    Id condition; /* over its iterators */
} Consumer;

static Id produced_buffer(Schedule *s, const Site *block)
{
    Id found = NIL;
    FOR_EACH (region, s->ir, block_reads(s, block)) {
        Id buffer = ir_get(s->ir, region).a;
        if (buffer == found || writers_of(s, site_scope(block), buffer).count == 0)
            continue;
        if (found != NIL)
            refuse(s, block, "single_producer", "block %s reads both %s and %s from other blocks",
                   site_name(s, block), ir_text(s->ir, found), ir_text(s->ir, buffer));
        found = buffer;
    }
    if (found == NIL)
        refuse(s, block, "single_producer", "block %s reads nothing that another block writes",
               site_name(s, block));
    return found;
}

static Consumer consumer_of(Schedule *s, const Site *block)
{
    block_single_store(s, block);
    Consumer consumer = {.block = block, .buffer = produced_buffer(s, block)};
    const char *buffer = ir_text(s->ir, consumer.buffer);
    IdList loads = nodes_of_kind(s, block->block.body, OP_LOAD);
    for (int i = 0; i < loads.count; i++) {
        if (ir_get(s->ir, loads.at[i]).a != consumer.buffer)
            continue;
        PUSH(s->pool, consumer.loads, loads.at[i]);
        if (!expressions_same(s->ir, loads.at[i], consumer.loads.at[0]))
            refuse(s, block, "one_cell", "block %s reads several cells of %s", site_name(s, block), buffer);
    }
    if (consumer.loads.count == 0)
        refuse(s, block, "one_cell", "block %s loads no cell of %s", site_name(s, block), buffer);
    consumer.inverse = access_inverse(s, block_variables(s, block->block), consumer.buffer,
                                      list_items(s, ir_get(s->ir, consumer.loads.at[0]).b));
    if (!consumer.inverse.is_exact)
        refuse(s, block, "invertible", "a cell of %s does not determine the iterators of block %s", buffer,
               site_name(s, block));
    consumer.condition = block_own_condition(s, block);
    return consumer;
}

static const Site *producer_of(Schedule *s, const Consumer *consumer)
{
    const Site *scope = site_scope(consumer->block);
    const char *buffer = ir_text(s->ir, consumer->buffer);
    Sites writers = writers_of(s, scope, consumer->buffer);
    const Site *producer = writers.at[0];
    if (writers.count > 1 || producer->number >= consumer->block->number || producer->block.init != NIL ||
        region_of_buffer(s, block_reads(s, producer), consumer->buffer) != NIL)
        refuse(s, producer, "complete_producer", "%s is not written once, by one earlier block", buffer);
    if (!mentions(s, scope->block.allocations, consumer->buffer))
        refuse(s, producer, "not_output", "%s outlives its scope", buffer);
    if (readers_of(s, scope, consumer->buffer).count > 1)
        refuse(s, consumer->block, "single_consumer", "another block reads %s too", buffer);
    return producer;
}

/* That some instance of the consumer reads this cell. */
static Id is_consumed(Schedule *s, const Consumer *consumer, Substitution *iterators, IdList cell)
{
    Id condition = consumer->condition;
    FOR_EACH (iterator, s->ir, consumer->block->block.iterators)
        condition =
            make_and(s, condition, within_range(s, ir_get(s->ir, iterator).a, ir_get(s->ir, iterator).b));
    condition = substitute(s, iterators, condition);
    IdList read = list_items(s, substitute(s, iterators, ir_get(s->ir, consumer->loads.at[0]).b));
    for (int i = 0; i < cell.count; i++)
        condition = make_and(s, condition, make_binary(s, OP_EQ, read.at[i], cell.at[i]));
    return simplified_condition(s, condition);
}

static Id consumed(Schedule *s, void *context, Id id)
{
    const Consumer *consumer = context;
    Node store = ir_get(s->ir, id);
    if (store.op != OP_STORE || store.a != consumer->buffer)
        return id;
    IdList cell = list_items(s, store.b);
    Substitution substitution = inverse_at(s, &consumer->inverse, cell);
    Id condition = is_consumed(s, consumer, &substitution, cell);
    for (int i = 0; i < consumer->loads.count; i++)
        substitution_add(s, &substitution, consumer->loads.at[i],
                         statement_copy(s, &(Substitution){0}, store.c));
    return make_if(s, condition, statement_copy(s, &substitution, consumer->block->block.body));
}

void block_inline_into_producer(Schedule *s, const Site *block)
{
    scope_of_block(s, block);
    Consumer consumer = consumer_of(s, block);
    const Site *producer = producer_of(s, &consumer);
    Id fused = blocks_redeclared(s, rewrite(s, producer->id, consumed, &consumer), producer->id);
    if (mentions(s, fused, consumer.buffer))
        refuse(s, producer, "plain_accesses", "%s is also used through a window or a pointer",
               ir_text(s->ir, consumer.buffer));
    site_replace(s, producer, fused);
    block_remove(s, block);
    buffer_release(s, consumer.buffer);
}

static void reverse_compute_inline(Schedule *s)
{
    block_inline_into_producer(s, argument_block(s, "block"));
}

const Primitive reverse_compute_inline_primitive = {"reverse_compute_inline", "ReverseComputeInline", "block",
                                                    .run = reverse_compute_inline, .rule = rule_dataflow};

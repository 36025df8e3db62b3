/* [fuse_reduction_epilogue] Folds the block `D = g(t)` into the reduction that computes t.
 *
 * A bias on a sum, D = t + C, becomes a sum into D that starts from C. Any other epilogue is applied once,
 * after the last step. Either way t goes, unless D cannot hold the running value: it has another type, or g
 * reads it. */
#include "primitives/primitive.h"
#include "spec/reduction.h"

typedef struct {
    Schedule *s;
    const Site *reduction, *epilogue;
    Accumulator accumulator;
    Id load; /* of t, in the epilogue */
} Fusion;

static int count_loads(const Schedule *s, Id id, Id buffer, Id *found)
{
    Node node = ir_get(s->ir, id);
    if (id == NIL || node.op == OP_BUFFER)
        return 0;
    bool is_one = node.op == OP_LOAD && node.a == buffer;
    *found = is_one ? id : *found;
    return is_one + count_loads(s, node.a, buffer, found) + count_loads(s, node.b, buffer, found) +
           count_loads(s, node.c, buffer, found);
}

static void require_fusible(Fusion *f)
{
    Schedule *s = f->s;
    Sites consumers = block_consumers(s, f->reduction);
    const char *name = site_name(s, f->epilogue);
    Reduction reduction = reduction_of(s->pool, s->ir, f->reduction->id);
    if (reduction.failed_condition || reduction.accumulators.count != 1)
        refuse(s, f->reduction, "reduction", "block %s is not a reduction into one buffer",
               site_name(s, f->reduction));
    f->accumulator = reduction.accumulators.at[0];
    Id buffer = f->accumulator.buffer;
    block_single_store(s, f->epilogue);
    if (!sites_contain(consumers, f->epilogue))
        refuse(s, f->epilogue, "single_consumer", "block %s is no consumer of the reduction in its scope",
               name);
    if (block_own_condition(s, f->epilogue) != NIL)
        refuse(s, f->epilogue, "unguarded", "block %s has a predicate", name);
    if (count_loads(s, f->epilogue->block.body, buffer, &f->load) != 1)
        refuse(s, f->epilogue, "single_use", "block %s does not use %s exactly once", name,
               ir_text(s->ir, buffer));
    if (block_is_output(s, f->reduction) || consumers.count != 1)
        refuse(s, f->reduction, "single_consumer", "more than block %s needs %s", name,
               ir_text(s->ir, buffer));
    Sites producers = block_producers(s, f->epilogue);
    for (int i = 0; i < producers.count; i++)
        if (producers.at[i]->number > f->reduction->number)
            refuse(s, producers.at[i], "ready", "block %s needs block %s, which follows the reduction", name,
                   site_name(s, producers.at[i]));
}

/* The epilogue's iterators, over the reduction's. Both must visit the same cells of t, once each. */
static Substitution iterators_matched(const Fusion *f)
{
    Schedule *s = f->s;
    Id buffer = f->accumulator.buffer;
    IdList written = list_items(s, f->accumulator.indices);
    IdList read = list_items(s, ir_get(s->ir, f->load).b);
    AccessInverse inverse = access_inverse(s, block_variables(s, f->epilogue->block), buffer, read);
    Relaxation domains = {0};
    for (int side = 0; side < 2; side++)
        FOR_EACH (iterator, s->ir, (side ? f->epilogue : f->reduction)->block.iterators)
            relax(s, &domains, ir_get(s->ir, iterator).a,
                  span_of_range(s, &domains, ir_get(s->ir, iterator).b));
    bool matches = inverse.is_exact;
    for (int i = 0; matches && i < read.count; i++) {
        IndexSpan a = span_of(s, &domains, written.at[i]);
        IndexSpan b = span_of(s, &domains, read.at[i]);
        matches = a.lo && a.lo == b.lo && a.hi == b.hi;
    }
    if (!matches)
        refuse(s, f->epilogue, "same_iterators",
               "block %s does not read each cell of %s that is written, once", site_name(s, f->epilogue),
               ir_text(s->ir, buffer));
    return inverse_at(s, &inverse, written);
}

/* The other operand, if `sum` adds something to a load of the buffer; else NIL. */
static Id added_to(const Schedule *s, Id sum, Id buffer)
{
    Node node = ir_get(s->ir, sum);
    for (int side = 0; node.op == OP_ADD && side < 2; side++) {
        Node operand = ir_get(s->ir, side ? node.b : node.a);
        Id other = side ? node.a : node.b;
        if (operand.op == OP_LOAD && operand.a == buffer && !mentions(s, other, buffer))
            return other;
    }
    return NIL;
}

static Id is_last_step(Schedule *s, Block block)
{
    Id condition = NIL;
    FOR_EACH (iterator, s->ir, block.iterators) {
        Node node = ir_get(s->ir, iterator);
        Node range = ir_get(s->ir, node.b);
        Id last =
            make_binary(s, OP_SUB, make_binary(s, OP_ADD, range.a, range.b), make_int(s, TYPE_INT32, 1));
        if (node.k == ITERATOR_REDUCE)
            condition = make_and(s, condition, make_binary(s, OP_EQ, node.a, last));
    }
    return condition;
}

typedef struct {
    Id buffer;
    Node output; /* the store whose cell takes that buffer's place */
} Relocation;

static Id relocated(Schedule *s, void *context, Id id)
{
    const Relocation *relocation = context;
    Node node = ir_get(s->ir, id);
    if ((node.op != OP_LOAD && node.op != OP_STORE) || node.a != relocation->buffer)
        return id;
    node.a = relocation->output.a;
    node.b = relocation->output.b;
    return ir_make(s->ir, node);
}

static void fuse_reduction_epilogue(Schedule *s)
{
    Fusion f = {.s = s, .reduction = argument_block(s, "reduction_block")};
    f.epilogue = argument_block(s, "epilogue_block");
    require_fusible(&f);
    Substitution iterators = iterators_matched(&f);
    Id finish = substitute(s, &iterators, f.epilogue->block.body);
    Relocation relocation = {f.accumulator.buffer, ir_get(s->ir, finish)};
    Node output = relocation.output;

    Block block = f.reduction->block;
    Id bias = added_to(s, output.c, relocation.buffer);
    bool is_biased_sum = bias != NIL && added_to(s, f.accumulator.combiner, relocation.buffer) != NIL;
    if (is_biased_sum) {
        Id start =
            is_constant(s, f.accumulator.init, 0) || (ir_get(s->ir, f.accumulator.init).op == OP_FLOAT &&
                                                      ir_get(s->ir, f.accumulator.init).k == 0)
                ? bias
                : make_binary(s, OP_ADD, f.accumulator.init, bias);
        block.init = make_store(s, relocation.buffer, f.accumulator.indices, start);
    } else {
        block.body = make_pair(s, block.body, make_if(s, is_last_step(s, block), finish));
    }
    if (is_biased_sum ||
        (type_of(s, output.a) == type_of(s, relocation.buffer) && !mentions(s, output.c, output.a)))
        block = block_of(s->ir, rewrite(s, block_make(s->ir, block), relocated, &relocation));
    site_replace(s, f.reduction, block_make(s->ir, block_declared(s, block)));
    block_remove(s, f.epilogue);
    buffer_release(s, relocation.buffer);
}

const Primitive fuse_reduction_epilogue_primitive = {"fuse_reduction_epilogue", "FuseReductionEpilogue",
                                                     "reduction_block epilogue_block",
                                                     .run = fuse_reduction_epilogue, .rule = rule_dataflow};

#include "fuzz/traits.h"

#include "spec/forms.h"
#include "spec/same.h"

#include <math.h>

const char *trait_name(Trait trait)
{
#define TRAIT_TEXT(name, text) text,
    static const char *const names[] = {TRAITS(TRAIT_TEXT)};
#undef TRAIT_TEXT
    return names[trait];
}

typedef struct {
    Pool *pool;
    const Ir *ir;
    const Outlined *outlined;
    Block block;
} Subject;

static Traits when(bool condition, Traits traits)
{
    return condition ? traits : 0;
}

static Op op_of(const Subject *s, Id id)
{
    return (Op)ir_get(s->ir, id).op;
}

static bool is_integer(const Subject *s, Id id, int64_t value)
{
    return op_of(s, id) == OP_INT && ir_get(s->ir, id).k == value;
}

static bool holds_node(const Subject *s, Id root, Id node)
{
    return nodes_find(nodes_under(s->pool, s->ir, root), node) >= 0;
}

static bool holds_op(const Subject *s, Id root, Op op)
{
    Nodes nodes = nodes_under(s->pool, s->ir, root);
    for (int i = 0; i < nodes.count; i++)
        if (op_of(s, nodes.at[i]) == op)
            return true;
    return false;
}

static Traits arithmetic_traits(const Subject *s, Id expression, Traits if_folded)
{
    Nodes nodes = nodes_under(s->pool, s->ir, expression);
    Traits traits = 0;
    for (int i = 0; i < nodes.count; i++) {
        Node node = ir_get(s->ir, nodes.at[i]);
        traits |= when(node.op == OP_FLOOR_DIV || node.op == OP_FLOOR_MOD, if_folded);
        traits |= when(node.op == OP_SUB && op_of(s, node.b) != OP_INT, HAS(REVERSED));
        traits |= when(node.op == OP_LOAD, HAS(GATHER));
    }
    return traits;
}

static Traits loop_traits(const Subject *s, Loop loop)
{
    Traits traits = when(loop.step != NIL && !is_integer(s, loop.step, 1), HAS(STEP)) |
                    when(!is_integer(s, loop.start, 0), HAS(START)) |
                    when(loop_is_concurrent(loop.kind), HAS(CONCURRENT)) |
                    when(s->block.iterators != NIL && !is_integer(s, loop.extent, 1) &&
                             !holds_node(s, s->block.iterators, loop.variable),
                         HAS(IDLE_LOOP));
    bool is_triangle = false;
    for (int i = 0; i < s->outlined->loops.count; i++)
        is_triangle |= holds_node(s, loop.extent, ir_get(s->ir, s->outlined->loops.at[i]).a);
    traits |= when(op_of(s, loop.extent) == OP_INT && ir_get(s->ir, loop.extent).k > INT16_MAX, HAS(HUGE));
    return traits | when(is_triangle, HAS(TRIANGLE)) |
           when(!is_triangle && op_of(s, loop.extent) != OP_INT, HAS(SYMBOLIC));
}

typedef struct {
    double low, high;
} Span;

/* Of a binding, over the block's loops; NaN where it cannot tell. */
static Span span_of(const Subject *s, Id id)
{
    Node node = ir_get(s->ir, id);
    if (node.op == OP_INT)
        return (Span){(double)node.k, (double)node.k};
    for (int i = 0; node.op == OP_VAR && i < s->outlined->loops.count; i++) {
        Loop loop = loop_of(s->ir, s->outlined->loops.at[i]);
        if (loop.variable == id)
            return (Span){span_of(s, loop.start).low,
                          span_of(s, loop.start).high + span_of(s, loop.extent).high - 1};
    }
    if (node.op < OP_ADD || node.op > OP_FLOOR_MOD)
        return (Span){NAN, NAN};
    Span a = span_of(s, node.a), b = span_of(s, node.b);
    return node.op == OP_ADD         ? (Span){a.low + b.low, a.high + b.high}
           : node.op == OP_SUB       ? (Span){a.low - b.high, a.high - b.low}
           : node.op == OP_MUL       ? (Span){a.low * b.low, a.high * b.high}
           : node.op == OP_FLOOR_DIV ? (Span){floor(a.low / b.high), floor(a.high / b.low)}
                                     : (Span){0, a.low >= 0 ? fmin(a.high, b.high - 1) : b.high - 1};
}

/* It is dubious for a binding to leave its domain unguarded, or to be a loop that another binding uses. */
static Traits binding_traits(const Subject *s, Node iterator)
{
    Span span = span_of(s, iterator.c);
    Node domain = ir_get(s->ir, iterator.b);
    double low = span_of(s, domain.a).low, high = low + span_of(s, domain.b).high - 1;
    Traits traits = when(s->block.predicate == NIL && !s->outlined->is_conditional &&
                             (span.low < low || span.high > high),
                         HAS(DUBIOUS)) |
                    when(span.low > low || span.high < high, HAS(NARROW));
    FOR_EACH (other, s->ir, s->block.iterators)
        traits |= when(op_of(s, iterator.c) == OP_VAR && ir_get(s->ir, other).a != iterator.a &&
                           holds_node(s, ir_get(s->ir, other).c, iterator.c),
                       HAS(DUBIOUS));
    return traits;
}

/* Its place among the block's iterators, or -1; and its domain's extent. */
static int iterator_place(const Subject *s, Id variable, Id *extent)
{
    int place = 0;
    FOR_EACH (id, s->ir, s->block.iterators) {
        *extent = ir_get(s->ir, ir_get(s->ir, id).b).b;
        if (ir_get(s->ir, id).a == variable)
            return place;
        place++;
    }
    return -1;
}

static Traits load_traits(const Subject *s, Node load)
{
    Traits traits = 0;
    int dimension = 0, last_place = -1;
    FOR_EACH (index, s->ir, load.b) {
        Id extent = NIL, size = list_item(s->ir, ir_get(s->ir, load.a).a, dimension++);
        int place = iterator_place(s, index, &extent);
        Traits arithmetic = arithmetic_traits(s, index, HAS(FOLDED_INDEX));
        traits |=
            arithmetic | when(op_of(s, index) == OP_INT && !is_integer(s, size, 1), HAS(CONSTANT_INDEX)) |
            when(!arithmetic && op_of(s, index) != OP_INT && op_of(s, index) != OP_VAR, HAS(COMPUTED_INDEX)) |
            when(place >= 0 && place <= last_place, HAS(PERMUTED)) |
            when(place >= 0 && !expressions_same(s->ir, extent, size), HAS(PARTIAL_READ));
        last_place = place >= 0 ? place : last_place;
    }
    if (holds_node(s, s->block.allocations, load.a))
        return 0;
    bool is_output = nodes_find(s->outlined->writes, load.a) >= 0;
    FOR_EACH (id, s->ir, s->block.iterators)
        traits |= when(!is_output && !holds_node(s, load.b, ir_get(s->ir, id).a), HAS(BROADCAST));
    return traits | when(is_output && s->block.init == NIL, HAS(IN_PLACE));
}

static Traits store_traits(const Subject *s, Node store)
{
    if (holds_node(s, s->block.allocations, store.a))
        return 0;
    Traits traits = when(buffer_scope(s->ir, store.a) != SCOPE_GLOBAL, HAS(SCOPED)) |
                    when(s->block.init != NIL && op_of(s, store.c) != OP_ADD, HAS(NOT_A_SUM));
    FOR_EACH (index, s->ir, store.b)
        traits |= when(op_of(s, index) != OP_VAR && op_of(s, index) != OP_INT, HAS(SPREAD));
    FOR_EACH (id, s->ir, s->block.iterators) {
        Node iterator = ir_get(s->ir, id);
        traits |= when(!is_integer(s, ir_get(s->ir, iterator.b).b, 1) &&
                           holds_node(s, store.b, iterator.a) != (iterator.k == ITERATOR_SPATIAL),
                       HAS(DUBIOUS));
    }
    return traits;
}

static bool indices_differ(const Subject *s, Node left, Node right)
{
    for (int i = 0; left.a == right.a && i < buffer_rank(s->ir, left.a); i++)
        if (!expressions_same(s->ir, list_item(s->ir, left.b, i), list_item(s->ir, right.b, i)))
            return true;
    return false;
}

/* A cell that is stored to itself, or a comparison of constants: nobody would take the example seriously. */
static bool is_pointless(const Subject *s, Node node)
{
    if (node.op == OP_STORE) {
        Node value = ir_get(s->ir, node.c);
        return value.op == OP_LOAD && value.a == node.a && !indices_differ(s, node, value);
    }
    return node.op >= OP_EQ && node.op <= OP_GE && op_of(s, node.a) == OP_INT && op_of(s, node.b) == OP_INT;
}

static Traits body_traits(const Subject *s)
{
    Nodes nodes = nodes_under(s->pool, s->ir, s->block.body);
    Traits traits = 0;
    if (holds_op(s, s->block.body, OP_BLOCK))
        return HAS(NESTED);
    for (int i = 0; i < nodes.count; i++) {
        Node node = ir_get(s->ir, nodes.at[i]);
        traits |= when(node.op == OP_IF, HAS(BRANCH)) | when(node.op == OP_IF_THEN_ELSE, HAS(PADDING)) |
                  when(node.op == OP_BIND, HAS(LET)) |
                  when(node.op == OP_BUFFER && node.b != NIL, HAS(STRIDES)) |
                  when(node.op == OP_CAST, HAS(CAST)) | when(is_pointless(s, node), HAS(DUBIOUS));
        traits |= node.op == OP_LOAD ? load_traits(s, node) : node.op == OP_STORE ? store_traits(s, node) : 0;
        for (int j = 0; node.op == OP_LOAD && j < i; j++)
            traits |=
                when(op_of(s, nodes.at[j]) == OP_LOAD && indices_differ(s, node, ir_get(s->ir, nodes.at[j])),
                     HAS(TWICE_READ));
    }
    return traits | when(s->block.iterators == NIL, HAS(OPAQUE)) |
           when(s->outlined->writes.count > 1, HAS(OUTPUTS));
}

/* Whether a reduction's body reads and writes each of its outputs. */
static bool accumulates(const Subject *s)
{
    Nodes nodes = nodes_under(s->pool, s->ir, s->block.body);
    for (int i = 0; i < s->outlined->writes.count; i++) {
        bool loads = false, stores = false;
        for (int j = 0; j < nodes.count; j++) {
            Node node = ir_get(s->ir, nodes.at[j]);
            loads |= node.op == OP_LOAD && node.a == s->outlined->writes.at[i];
            stores |= node.op == OP_STORE && node.a == s->outlined->writes.at[i];
        }
        if (!loads || !stores)
            return false;
    }
    return true;
}

static Traits sharing_traits(const Outline *outline, const Outlined *block)
{
    Traits traits = 0;
    int readers = 0;
    for (const Outlined *other = outline->blocks.at; other < outline->blocks.at + outline->blocks.count;
         other++) {
        if (other == block || other->parent != block->parent)
            continue;
        const Outlined *earlier = other < block ? other : block, *later = other < block ? block : other;
        readers += other > block && outlined_feeds(block, other);
        traits |=
            when(outlined_feeds(later, earlier), HAS(OVERWRITE)) |
            when(block->loops.count && nodes_find(other->loops, block->loops.at[0]) >= 0, HAS(SHARED_LOOP));
        for (int i = 0; i < later->writes.count; i++)
            traits |= when(nodes_find(earlier->writes, later->writes.at[i]) >= 0, HAS(OVERWRITE));
    }
    return traits | when(readers > 1, HAS(READERS));
}

Traits block_traits(Pool *pool, const Outline *outline, const Outlined *block)
{
    Subject subject = {pool_new(pool), outline->ir, block, block_of(outline->ir, block->id)}, *s = &subject;
    Traits traits = body_traits(s) | sharing_traits(outline, block) |
                    when(block->parent != NIL, HAS(NESTED)) | when(s->block.matches != NIL, HAS(WINDOW)) |
                    when(s->block.predicate != NIL, HAS(GUARD)) |
                    when(block->is_conditional, HAS(CONDITIONAL)) |
                    when(holds_op(s, s->block.predicate, OP_LOAD), HAS(MASK)) |
                    when(s->block.allocations != NIL, HAS(SCRATCH)) |
                    when(holds_op(s, s->block.init, OP_LOAD), HAS(LOADED_INIT));
    for (int i = 0; i < block->loops.count; i++)
        traits |= loop_traits(s, loop_of(s->ir, block->loops.at[i]));
    FOR_EACH (id, s->ir, s->block.iterators) {
        Node iterator = ir_get(s->ir, id);
        traits |= binding_traits(s, iterator) | arithmetic_traits(s, iterator.c, HAS(FOLDED_BINDING)) |
                  when(iterator.k == ITERATOR_REDUCE, HAS(REDUCTION)) |
                  when(!is_integer(s, ir_get(s->ir, iterator.b).a, 0), HAS(OFFSET)) |
                  when(is_integer(s, ir_get(s->ir, iterator.b).b, 1), HAS(UNIT));
    }
    traits |= when(!block->writes.count || op_of(s, s->block.body) == OP_EVALUATE || s->block.body == NIL,
                   HAS(DUBIOUS));
    FOR_EACH_STATEMENT (store, s->ir, s->block.init) {
        Node value = ir_get(s->ir, ir_get(s->ir, store).c);
        traits |= when((value.op != OP_INT && value.op != OP_FLOAT) || value.k, HAS(NONZERO_INIT));
    }
    traits |= when(traits & HAS(REDUCTION) && !accumulates(s), HAS(DUBIOUS));
    traits |= when(s->block.init != NIL && !(traits & (HAS(REDUCTION) | HAS(NESTED))), HAS(DUBIOUS));
    pool_free(s->pool);
    return traits;
}

static bool holds_bare_store(const Ir *ir, Id statements)
{
    FOR_EACH_STATEMENT (id, ir, statements) {
        Node node = ir_get(ir, id);
        if (node.op == OP_STORE || (node.op == OP_FOR && holds_bare_store(ir, node.c)))
            return true;
    }
    return false;
}

Traits program_traits(Pool *pool, const Outline *outline)
{
    Traits traits = 0;
    for (int i = 0; i < outline->blocks.count; i++)
        traits |= block_traits(pool, outline, &outline->blocks.at[i]);
    Id body = ir_get(outline->ir, outline->function).b;
    bool has_root = ir_get(outline->ir, body).op == OP_BLOCK &&
                    (!outline->blocks.count || outline->blocks.at->id != body);
    return traits | when(holds_bare_store(outline->ir, has_root ? block_of(outline->ir, body).body : body),
                         HAS(BARE_STORE));
}

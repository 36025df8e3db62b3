#include "fuzz/outline.h"

#include "fuzz/draft.h"
#include "spec/lookup.h"

#include <string.h>

int nodes_find(Nodes nodes, Id node)
{
    for (int i = 0; i < nodes.count; i++)
        if (nodes.at[i] == node)
            return i;
    return -1;
}

static void nodes_collect(Pool *pool, const Ir *ir, Id id, Lookup *seen, Nodes *nodes)
{
    while (id != NIL && !(*lookup_node(pool, seen, id))++) {
        Node node = ir_get(ir, id);
        if (node.op == OP_CONS || node.op == OP_SEQUENCE) {
            nodes_collect(pool, ir, node.a, seen, nodes);
            id = node.b;
            continue;
        }
        PUSH(pool, *nodes, id);
        nodes_collect(pool, ir, node.a, seen, nodes);
        nodes_collect(pool, ir, node.b, seen, nodes);
        nodes_collect(pool, ir, node.c, seen, nodes);
        id = node.op == OP_BLOCK ? NIL : node.d;
    }
}

Nodes nodes_under(Pool *pool, const Ir *ir, Id root)
{
    Lookup seen = {0};
    Nodes nodes = {0};
    nodes_collect(pool, ir, root, &seen, &nodes);
    return nodes;
}

int64_t loop_constant_extent(const Ir *ir, Id loop)
{
    Node extent = ir_get(ir, ir_get(ir, ir_get(ir, loop).b).b);
    return extent.op == OP_INT ? extent.k : 0;
}

typedef struct {
    Pool *pool;
    Outline outline;
    Lookup sources; /* of windows */
} Walk;

static void buffer_note(Walk *walk, Nodes *buffers, Id buffer)
{
    for (Id source; (source = *lookup_node(walk->pool, &walk->sources, buffer));)
        buffer = source;
    if (nodes_find(*buffers, buffer) < 0)
        PUSH(walk->pool, *buffers, buffer);
}

static void accesses_note(Walk *walk, Outlined *block)
{
    const Ir *ir = walk->outline.ir;
    Id stage = ir_get(ir, block->id).c;
    Nodes nodes = nodes_under(walk->pool, ir, stage), own = nodes_under(walk->pool, ir, ir_get(ir, stage).a);
    for (int i = 0; i < nodes.count; i++) {
        Node node = ir_get(ir, nodes.at[i]);
        if (node.op == OP_MATCH)
            *lookup_node(walk->pool, &walk->sources, node.a) = ir_get(ir, node.b).a;
        if (nodes_find(own, node.a) >= 0)
            continue;
        if (node.op == OP_STORE)
            buffer_note(walk, &block->writes, node.a);
        if (node.op == OP_LOAD && !(ir_get(ir, stage).c != NIL && nodes_find(block->writes, node.a) >= 0))
            buffer_note(walk, &block->reads, node.a);
    }
}

/* `around` has the parent, the loops and the conditions. */
static void statements_walk(Walk *walk, Id statements, Outlined around)
{
    const Ir *ir = walk->outline.ir;
    FOR_EACH_STATEMENT (id, ir, statements) {
        Node node = ir_get(ir, id);
        Outlined inner = around;
        if (node.op == OP_FOR) {
            inner.loops = (Nodes){0};
            for (int i = 0; i <= around.loops.count; i++)
                PUSH(walk->pool, inner.loops, i < around.loops.count ? around.loops.at[i] : id);
            statements_walk(walk, node.c, inner);
        } else if (node.op == OP_BLOCK) {
            inner.id = id;
            inner.name = text_for_move(walk->pool, ir_text(ir, id));
            bool is_root = id == ir_get(ir, walk->outline.function).b && !strcmp(inner.name, "root");
            if (!is_root) {
                accesses_note(walk, &inner);
                PUSH(walk->pool, walk->outline.blocks, inner);
            }
            statements_walk(walk, ir_get(ir, node.c).c, (Outlined){.parent = id});
            statements_walk(walk, ir_get(ir, node.c).d, (Outlined){.parent = is_root ? NIL : id});
        } else if (node.op == OP_IF || node.op == OP_BIND || node.op == OP_ALLOCATE) {
            inner.is_conditional |= node.op == OP_IF;
            statements_walk(walk, node.op == OP_IF ? node.b : NIL, inner);
            statements_walk(walk, node.c, inner);
        }
    }
}

Outline outline_of(Pool *pool, Function function)
{
    Walk walk = {.pool = pool, .outline = {.ir = function.ir, .function = function.id}};
    statements_walk(&walk, ir_get(function.ir, function.id).b, (Outlined){.parent = NIL});
    return walk.outline;
}

const Outlined *outline_find(const Outline *outline, const char *name, size_t length)
{
    for (int i = 0; i < outline->blocks.count; i++)
        if (!strncmp(outline->blocks.at[i].name, name, length) && !outline->blocks.at[i].name[length])
            return &outline->blocks.at[i];
    return NULL;
}

bool outline_has_parameter(const Outline *outline, Nodes buffers)
{
    FOR_EACH (parameter, outline->ir, ir_get(outline->ir, outline->function).a)
        if (nodes_find(buffers, parameter) >= 0)
            return true;
    return false;
}

bool outlined_feeds(const Outlined *writer, const Outlined *reader)
{
    for (int i = 0; i < writer->writes.count; i++)
        if (writer != reader && nodes_find(reader->reads, writer->writes.at[i]) >= 0)
            return true;
    return false;
}

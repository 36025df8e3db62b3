#include "spec/annotations.h"

#include <string.h>

#include "spec/forms.h"

static bool starts_with_any(const char *key, const char *const *prefixes)
{
    while (*prefixes && strncmp(key, *prefixes, strlen(*prefixes)) != 0)
        prefixes++;
    return *prefixes;
}

bool annotation_is_active(const char *key)
{
    static const char *const prefixes[] = {"software_pipeline",        "double_buffer", "rolling_buffer",
                                           "pragma_debug_skip_region", "pragma_import", NULL};
    return starts_with_any(key, prefixes);
}

bool annotation_changes_statement(const char *key)
{
    static const char *const prefixes[] = {
        "thread_extent",     "virtual_thread",      "hand_threaded", "async_",          "reduce_scope",
        "buffer_bind_scope", "pipeline_exec_scope", "coproc_",       "pragma_parallel", NULL};
    return annotation_is_active(key) || starts_with_any(key, prefixes);
}

static void add_active(Pool *pool, const Ir *ir, Id attributes, Id owner, Annotations *found)
{
    FOR_EACH (attribute, ir, attributes)
        if (annotation_is_active(ir_text(ir, attribute)))
            PUSH(pool, *found, (Annotation){ir_text(ir, attribute), owner});
}

static void search(Pool *pool, const Ir *ir, Id statements, Annotations *found)
{
    FOR_EACH_STATEMENT (statement, ir, statements) {
        Node node = ir_get(ir, statement);
        if (node.op == OP_BLOCK) {
            Block block = block_of(ir, statement);
            add_active(pool, ir, block.attributes, statement, found);
            search(pool, ir, block.init, found);
            search(pool, ir, block.body, found);
        } else if (node.op != OP_STORE) {
            add_active(pool, ir, node.d, statement, found);
            search(pool, ir, node.op == OP_IF ? node.b : NIL, found);
            search(pool, ir, node.c, found);
        }
    }
}

Annotations annotations_active(Pool *pool, Function function)
{
    Annotations found = {0};
    search(pool, function.ir, ir_get(function.ir, function.id).b, &found);
    return found;
}

/* [set_scope] Moves an intermediate buffer, with the windows onto it, to another storage scope,
 * which its name gains. */
#include "primitives/primitive.h"
#include "primitives/schedule/caches.h"
#include "primitives/schedule/storage.h"

static void set_scope(Schedule *s)
{
    const Site *block = argument_block(s, "block");
    Id buffer = as_operand(s, block, true, argument(s, "buffer_index")).buffer;
    Id model = cache_buffer(s, block, buffer, as_text(s, argument(s, "storage_scope")));
    Id scope = attribute_find(s->ir, ir_get(s->ir, model).d, "scope");
    Node moved = ir_get(s->ir, buffer);
    if (expressions_same(s->ir, scope, attribute_find(s->ir, moved.d, "scope")))
        return;
    require_intermediate(s, block, buffer);
    moved.k = ir_get(s->ir, model).k;
    moved.d =
        scope == NIL ? attributes_without(s, moved.d, "scope") : attributes_with(s, moved.d, "scope", scope);
    block_redirect(s, s->root, buffer, ir_make(s->ir, moved));
}

const Primitive set_scope_primitive = {"set_scope", "SetScope", "block buffer_index storage_scope",
                                       .run = set_scope, .rule = rule_dataflow};

/* [tensorize] Replaces the body of a block, or of a loop made into one, by an intrinsic's implementation, on
 * windows onto the block's operands. The body must equal the intrinsic's description. */
#include "primitives/primitive.h"
#include "primitives/schedule/nests.h"

#include <string.h>

/* Where one parameter of the description lies. */
typedef struct {
    Id parameter, buffer;
    IdList origin; /* an index for each axis of the buffer; the window has the last ones */
} Window;

typedef struct {
    Schedule *s;
    const Site *block;
    const char *name;
    Window *windows;
    int window_count;
    Substitution ours; /* from the description's variables and allocations */
    IdList bound;      /* our variables that the body binds */
} Matching;

static Id intrinsic_part(Schedule *s, const char *name, const char *suffix)
{
    const char *wanted = pool_format(s->pool, "%s_%s", name, suffix);
    const Kernel *found = NULL;
    for (int i = 0; !found && s->intrinsics && i < s->intrinsics->kernels.count; i++)
        if (strcmp(s->intrinsics->kernels.at[i].name, wanted) == 0)
            found = &s->intrinsics->kernels.at[i];
    if (!found)
        refuse(s, NULL, "intrinsic", "there is no function %.80s; give its file with --intrinsics", wanted);
    return kernel_as_written(found);
}

/* What a function does, as a block without iterators. */
static Block root_of(Schedule *s, Id function)
{
    Id body = ir_get(s->ir, function).b;
    bool is_root = ir_get(s->ir, body).op == OP_BLOCK && ir_get(s->ir, body).a == NIL &&
                   ir_get(s->ir, body).b == NIL && block_of(s->ir, body).init == NIL;
    return is_root ? block_of(s->ir, body) : (Block){.body = body};
}

static void require_match(const Matching *m, bool matches, const char *what)
{
    if (!matches)
        refuse(m->s, m->block, "description", "block %s and the description of %.80s differ in %s",
               site_name(m->s, m->block), m->name, what);
}

static void match(Matching *m, Id pattern, Id id);

static void match_index(Matching *m, Id pattern, Id id, const char *what)
{
    require_match(
        m, (pattern == NIL) == (id == NIL) && surely_equal(m->s, substitute(m->s, &m->ours, pattern), id),
        what);
}

/* The first access to a parameter places its window. */
static void place_window(Matching *m, Window *window, Id buffer, IdList offsets, IdList indices)
{
    Schedule *s = m->s;
    require_match(m, type_of(s, buffer) == type_of(s, window->parameter), "the type of a buffer");
    require_match(m,
                  expressions_same(s->ir, attribute_find(s->ir, ir_get(s->ir, buffer).d, "scope"),
                                   attribute_find(s->ir, ir_get(s->ir, window->parameter).d, "scope")),
                  "the scope of a buffer");
    window->buffer = buffer;
    for (int i = 0; i < indices.count; i++) {
        Id start = simplified_binding(s, make_binary(s, OP_SUB, indices.at[i], offsets.at[i]));
        start = mentions_any(s, start, m->bound) ? simplified(s, start) : start;
        require_match(m, !mentions_any(s, start, m->bound), "an index");
        PUSH(s->pool, window->origin, start);
    }
}

static void match_access(Matching *m, Node pattern, Node access)
{
    Schedule *s = m->s;
    Window *window = m->windows;
    while (window < m->windows + m->window_count && window->parameter != pattern.a)
        window++;
    if (window == m->windows + m->window_count) {
        require_match(m, substitute(s, &m->ours, pattern.a) == access.a, "a buffer");
        match(m, pattern.b, access.b);
        return;
    }
    IdList indices = list_items(s, access.b);
    IdList offsets = {NEW(s->pool, Id, MAX_RANK), 0, MAX_RANK};
    for (int i = list_length(s->ir, pattern.b); i < indices.count; i++)
        PUSH(s->pool, offsets, make_int(s, TYPE_INT32, 0));
    FOR_EACH (index, s->ir, substitute(s, &m->ours, pattern.b))
        PUSH(s->pool, offsets, index);
    require_match(m, offsets.count == indices.count, "the rank of a buffer");
    if (window->buffer == NIL)
        place_window(m, window, access.a, offsets, indices);
    require_match(m, window->buffer == access.a, "a buffer");
    for (int i = 0; i < indices.count; i++)
        require_match(
            m, surely_equal(s, indices.at[i], make_binary(s, OP_ADD, window->origin.at[i], offsets.at[i])),
            "an index");
}

static void match_binder(Matching *m, Id pattern, Id id)
{
    substitution_add(m->s, &m->ours, pattern, id);
    PUSH(m->s->pool, m->bound, id);
}

static void match_range(Matching *m, Id pattern, Id id)
{
    Node a = ir_get(m->s->ir, pattern);
    Node b = ir_get(m->s->ir, id);
    match_index(m, a.a, b.a, "a range");
    match_index(m, a.b, b.b, "a range");
    match_index(m, a.c, b.c, "a range");
}

static void match_allocations(Matching *m, Id patterns, Id buffers)
{
    Schedule *s = m->s;
    require_match(m, list_length(s->ir, patterns) == list_length(s->ir, buffers), "their allocations");
    FOR_EACH (pattern, s->ir, patterns) {
        Id buffer = ir_get(s->ir, buffers).a;
        require_match(m, type_of(s, pattern) == type_of(s, buffer), "the type of a buffer");
        match(m, ir_get(s->ir, pattern).a, ir_get(s->ir, buffer).a);
        match_binder(m, pattern, buffer);
        buffers = ir_get(s->ir, buffers).b;
    }
}

static bool is_index(const Schedule *s, Id id)
{
    Dtype type = type_of(s, id);
    return (type == TYPE_INT32 || type == TYPE_INT64) && nodes_of_kind(s, id, OP_BUFFER).count == 0;
}

/* Names, annotations and declared regions do not count. */
static void match_parts(Matching *m, Id pattern, Id id)
{
    Schedule *s = m->s;
    Node a = ir_get(s->ir, pattern);
    Node b = ir_get(s->ir, id);
    bool has_text = a.op == OP_CALL || a.op == OP_MEMBER || a.op == OP_STRING;
    require_match(m,
                  has_text ? strcmp(ir_text(s->ir, pattern), ir_text(s->ir, id)) == 0
                           : a.op == OP_BLOCK || a.op == OP_VAR || a.k == b.k,
                  "a constant, a function or a kind");
    if (a.op == OP_VAR || a.op == OP_BUFFER) {
        require_match(m, substitute(s, &m->ours, pattern) == id, "a variable");
    } else if (a.op == OP_LOAD || a.op == OP_STORE) {
        match_access(m, a, b);
    } else if (a.op == OP_FOR || a.op == OP_ITERATOR) {
        match_range(m, a.b, b.b);
        match_binder(m, a.a, b.a);
    } else if (a.op == OP_LET || a.op == OP_BIND) {
        match(m, a.b, b.b);
        match_binder(m, a.a, b.a);
    } else if (a.op == OP_STAGE) {
        require_match(m, a.c != NIL || b.c == NIL, "an init");
        a.c = b.c == NIL ? NIL
                         : a.c; /* blockize has moved ours out; the checker says whether a second does harm */
        match_allocations(m, a.a, b.a);
        match(m, a.b, b.b);
        match(m, a.d, b.d);
    } else {
        match(m, a.a, b.a);
        match(m, a.b, b.b);
    }
    match(m, a.c, b.c);
}

static void match(Matching *m, Id pattern, Id id)
{
    Schedule *s = m->s;
    Node a = ir_get(s->ir, pattern);
    Node b = ir_get(s->ir, id);
    while (a.op == b.op && (a.op == OP_CONS || a.op == OP_SEQUENCE)) {
        match(m, a.a, b.a);
        a = ir_get(s->ir, pattern = a.b);
        b = ir_get(s->ir, id = b.b);
    }
    if (is_index(s, pattern) && is_index(s, id)) {
        match_index(m, pattern, id, "an index or a constant");
        return;
    }
    require_match(m, a.op == b.op, "their form");
    require_match(m, a.type == b.type, "a type");
    if (pattern != NIL)
        match_parts(m, pattern, id);
}

static Id region_of_window(Schedule *s, const Window *window)
{
    IdList shape = list_items(s, ir_get(s->ir, window->parameter).a);
    IdList ranges = {0};
    for (int i = 0; i < window->origin.count; i++) {
        int axis = i - (window->origin.count - shape.count);
        Id extent = axis < 0 ? make_int(s, TYPE_INT32, 1) : shape.at[axis];
        PUSH(s->pool, ranges, make_range(s, window->origin.at[i], extent));
    }
    return ir_make(s->ir, (Node){.op = OP_REGION, .a = window->buffer, .b = make_list(s, ranges)});
}

/* An intrinsic may be used many times, and each window binds its own strides and offset. */
static Id window_for(Schedule *s, Substitution *renaming, Id parameter)
{
    Node buffer = ir_get(s->ir, parameter);
    IdList sizes =
        nodes_of_kind(s, ir_make(s->ir, (Node){.op = OP_CONS, .a = buffer.c, .b = buffer.b}), OP_VAR);
    for (int i = 0; i < sizes.count; i++)
        if (substitute(s, renaming, sizes.at[i]) == sizes.at[i])
            substitution_add(s, renaming, sizes.at[i], ir_make(s->ir, ir_get(s->ir, sizes.at[i])));
    buffer.b = substitute(s, renaming, buffer.b);
    buffer.c = substitute(s, renaming, buffer.c);
    Id window = ir_make(s->ir, buffer);
    substitution_add(s, renaming, parameter, window);
    return window;
}

/* The intrinsic's own positions are in another file. */
static Id placed_at(Schedule *s, void *at, Id id)
{
    Node node = ir_get(s->ir, id);
    if (node.op == OP_VAR || node.op == OP_BUFFER)
        return id;
    node.at = *(Position *)at;
    return ir_make(s->ir, node);
}

static Block implemented(const Matching *m, Id implementation)
{
    Schedule *s = m->s;
    Block block = m->block->block;
    Substitution renaming = {0};
    IdList parameters = list_items(s, ir_get(s->ir, implementation).a);
    for (int i = 0; i < parameters.count; i++) {
        require_match(m, m->windows[i].buffer != NIL, "the buffers that they use");
        Node window = {.op = OP_MATCH,
                       .a = window_for(s, &renaming, parameters.at[i]),
                       .b = region_of_window(s, &m->windows[i]),
                       .at = block.at};
        block.matches = list_append(s, block.matches, ir_make(s->ir, window));
    }
    Block root = root_of(s, implementation);
    root.name = block.name;
    root = block_of(s->ir,
                    rewrite(s, statement_copy(s, &renaming, block_make(s->ir, root)), placed_at, &block.at));
    block.allocations = root.allocations;
    block.body = root.body;
    FOR_EACH (window, s->ir, root.matches)
        block.matches = list_append(s, block.matches, window);
    FOR_EACH (attribute, s->ir, root.attributes)
        block.attributes =
            attributes_with(s, block.attributes, ir_text(s->ir, attribute), ir_get(s->ir, attribute).a);
    return block;
}

static void tensorize(Schedule *s)
{
    const Site *site = as_block_or_loop(s, argument(s, "block_or_loop"));
    const char *name = as_text(s, argument(s, "tensor_intrin"));
    Id implementation = intrinsic_part(s, name, "impl");
    Id description = intrinsic_part(s, name, "desc");
    if (site->op == OP_FOR)
        site =
            block_site(s, loop_blockize(s, site, as_integer_or(s, argument(s, "preserve_unit_iters"), true)));

    IdList parameters = list_items(s, ir_get(s->ir, description).a);
    Matching matching = {s, site, name, NEW(s->pool, Window, parameters.count),
                         .window_count = parameters.count};
    for (int i = 0; i < parameters.count; i++)
        matching.windows[i].parameter = parameters.at[i];
    Block root = root_of(s, description);
    require_match(&matching, root.matches == NIL, "their windows");
    match_allocations(&matching, root.allocations, site->block.allocations);
    match(&matching, root.body, site->block.body);
    site_replace(s, site, block_make(s->ir, implemented(&matching, implementation)));
}

const Primitive tensorize_primitive = {"tensorize", "Tensorize",
                                       "block_or_loop tensor_intrin preserve_unit_iters", .run = tensorize};

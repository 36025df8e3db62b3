/* Statements, and the function as a whole. */
#include "spec/expand/expander.h"
#include "spec/printer.h"
#include "spec/signature.h"

static Id expand_statements(Expander *x, Id statements);

static void mark_bound(Expander *x, Id name)
{
    *expander_entry(x, &x->is_bound, name) = true;
}

static Id expand_buffers(Expander *x, Id list)
{
    Ids items = {0};
    FOR_EACH (item, x->ir, list) {
        mark_bound(x, item);
        bool is_buffer = ir_get(x->ir, item).op == OP_BUFFER;
        PUSH(x->r->pool, items, is_buffer ? expand_buffer(x, item) : expand_scalar(x, item));
    }
    return ir_list(x->ir, items.at, items.count);
}

static Id expand_matches(Expander *x, Id list)
{
    Ids items = {0};
    FOR_EACH (item, x->ir, list) {
        Node match = ir_get(x->ir, item);
        match.b = expand_scalar(x, match.b);
        match.a = expand_buffer(x, match.a);
        mark_bound(x, ir_get(x->ir, item).a);
        window_enter(x, item);
        PUSH(x->r->pool, items, script_make(x->r, match));
    }
    return ir_list(x->ir, items.at, items.count);
}

/* Declared regions are no part of the meaning, and are left out. */
static Id expand_block(Expander *x, Id id)
{
    Block block = block_of(x->ir, id);
    Id body = described_body(x, block);
    const Module *intrinsics = x->intrinsics;
    Id outer = x->block;
    x->block = id;
    block.predicate = expand_scalar(x, block.predicate);
    FOR_EACH (iterator, x->ir, block.iterators)
        mark_bound(x, ir_get(x->ir, iterator).a);
    block.iterators = expand_scalar(x, block.iterators);
    block.allocations = expand_buffers(x, block.allocations);
    block.matches = expand_matches(x, block.matches);
    block.init = expand_statements(x, block.init);
    x->intrinsics = body == block.body ? intrinsics : NULL;
    block.body = expand_statements(x, body);
    x->intrinsics = intrinsics;
    x->block = outer;
    block.declares = 0;
    block.reads = block.writes = NIL;
    return block_make(x->ir, block);
}

static Id expand_loop(Expander *x, Node loop)
{
    if (++x->loop_depth > MAX_LOOP_DEPTH - MAX_RANK)
        expander_refuse(x, "a call or a vector in a function with loops this deep");
    mark_bound(x, loop.a);
    loop.b = expand_scalar(x, loop.b);
    loop.c = expand_statements(x, loop.c);
    x->loop_depth--;
    return script_make(x->r, loop);
}

static Id expand_branch(Expander *x, Node node)
{
    node.a = expand_scalar(x, node.a);
    node.b = expand_statements(x, node.b);
    node.c = expand_statements(x, node.c);
    return script_make(x->r, node);
}

/* A name for a value, with the statements in its scope: a let, or a mutable scalar that is set at once. */
typedef struct {
    Id name, value, rest;
} Definition;

static Definition definition_of(Expander *x, Id statement)
{
    Node node = ir_get(x->ir, statement);
    if (node.op == OP_BIND)
        return (Definition){node.a, node.b, node.c};
    Id rest = node.op == OP_ALLOCATE ? node.c : NIL;
    Node store = ir_get(x->ir, sequence_next(x->ir, &rest));
    bool is_one = store.op == OP_STORE && store.a == node.a &&
                  attribute_find(x->ir, ir_get(x->ir, node.a).d, "scalar") != NIL &&
                  is_integer_literal(x, ir_get(x->ir, store.b).a, 0) && !reads_storage(x, store.c, node.a);
    return is_one ? (Definition){node.a, store.c, rest} : (Definition){0};
}

/* How often the expression uses the name; negative if it does so in any way but by evaluating all of it. */
static int uses_of(Expander *x, Id id, Id name)
{
    Node node = ir_get(x->ir, id);
    if (id == name)
        return node.op == OP_VAR ? 1 : -1;
    if (node.op == OP_LOAD && node.a == name)
        return is_integer_literal(x, ir_get(x->ir, node.b).a, 0) ? 1 : -1;
    int total = 0;
    for (Id rest = id; rest != NIL; rest = node.op == OP_CONS ? ir_get(x->ir, rest).b : NIL) {
        Node part = ir_get(x->ir, rest);
        const Id children[] = {part.a, node.op == OP_CONS ? NIL : part.b, part.c};
        for (int i = 0; i < 3; i++) {
            int uses = children[i] == NIL ? 0 : uses_of(x, children[i], name);
            if (uses < 0 || (uses > 0 && node.op == OP_IF_THEN_ELSE))
                return -1;
            total += uses;
        }
    }
    return total;
}

/* Intrinsics name vectors on the way to one store. Such a name can stand for its value, since nothing is
 * written in between, and the bits that it packs are then never packed. */
static bool can_stand_for_value(Expander *x, Definition definition)
{
    enum { MOST_NAMES = 16, MOST_USES = 2 }; /* each use is a copy */
    Id last = definition.rest;
    for (int i = 1; i < MOST_NAMES && definition_of(x, last).name != NIL; i++)
        last = definition_of(x, last).rest;
    Node store = ir_get(x->ir, last);
    if (definition.name == NIL || store.op != OP_STORE || !ir_holds(x->ir, store.c, OP_CALL) ||
        holds_event(x, definition.value) || holds_event(x, definition.rest) ||
        ir_holds(x->ir, definition.value, OP_LET))
        return false;
    int uses = uses_of(x, definition.rest, definition.name);
    return uses > 0 && uses <= MOST_USES;
}

static Id expand_let(Expander *x, Node let)
{
    mark_bound(x, let.a);
    int lanes = node_lanes(x, let.a);
    if (lanes == 1) {
        let.b = expand_scalar(x, let.b);
        let.c = expand_statements(x, let.c);
        return script_make(x->r, let);
    }
    Id buffer = build_buffer(x, ir_text(x->ir, let.a), dtype_of_lane(node_type(x, let.a)), lanes, "local");
    Id lane = build_variable(x, "lane", TYPE_INT64);
    Id value = expand_lane(x, let.b, lane);
    Id store = build_store(x, build_load(x, buffer, &lane), value);
    Id filling = build_loop(x, lane, build_index(x, lanes), store);
    *expander_entry(x, &x->replacement, let.a) = buffer;
    Id body = build_then(x, filling, expand_statements(x, let.c));
    return script_make(x->r, (Node){.op = OP_ALLOCATE, .a = buffer, .c = body, .at = let.at});
}

static Id expand_scope(Expander *x, Id id)
{
    Node node = ir_get(x->ir, id);
    Definition definition = definition_of(x, id);
    if (can_stand_for_value(x, definition)) {
        *expander_entry(x, &x->definition, definition.name) = definition.value;
        return expand_statements(x, definition.rest);
    }
    if (node.op == OP_BIND) {
        Id event = expand_events(x, node.b, node.b);
        return build_then(x, event, expand_let(x, node));
    }
    mark_bound(x, node.a);
    node.a = expand_buffer(x, node.a);
    node.c = expand_statements(x, node.c);
    return script_make(x->r, node);
}

/* [assertion] An assumption about an undefined value says nothing. */
static Id expand_assertion(Expander *x, Id call)
{
    Id condition = argument_at(x, call, 0);
    bool is_assumed = ir_is_call(x->ir, call, "assume");
    if (is_assumed && ir_holds(x->ir, condition, OP_UNDEF))
        return NIL;
    const char *message =
        pool_format(x->r->pool, "%s `%s` fails", is_assumed ? "the assumption" : "the assertion",
                    expression_print(x->r->pool, x->ir, condition));
    return build_check(x, expand_scalar(x, condition), message);
}

/* [binding] A load from a buffer that nothing binds is the fault. */
static Id check_bound(Expander *x, Id buffer)
{
    if (*expander_entry(x, &x->is_bound, buffer))
        return NIL;
    Id indices[MAX_RANK];
    for (int i = 0; i < MAX_RANK; i++)
        indices[i] = build_index(x, 0);
    return build(x, (Node){.op = OP_EVALUATE, .a = build_load(x, expand_buffer(x, buffer), indices)});
}

/* Making a pointer touches no cell. */
static Id expand_unused(Expander *x, Id value)
{
    Node node = ir_get(x->ir, value);
    if (node.op == OP_MEMBER)
        return check_bound(x, node.a);
    if (node.op == OP_STRING || ir_is_call(x->ir, value, "type_annotation"))
        return NIL;
    bool is_address =
        ir_is_call(x->ir, value, "address_of") && ir_get(x->ir, argument_at(x, value, 0)).op == OP_LOAD;
    if (is_address || ir_is_call(x->ir, value, "tvm_access_ptr")) {
        Id all = is_address ? check_bound(x, ir_get(x->ir, argument_at(x, value, 0)).a) : NIL;
        FOR_EACH (part, x->ir, is_address ? ir_get(x->ir, argument_at(x, value, 0)).b : node.a)
            all = build_then(x, all, expand_unused(x, part));
        return all;
    }
    if (node.op == OP_INT)
        return NIL;
    Id lane = node_lanes(x, value) > 1 ? build_variable(x, "lane", TYPE_INT64) : NIL;
    Id evaluation = build(x, (Node){.op = OP_EVALUATE, .a = expand_lane(x, value, lane)});
    return lane == NIL ? evaluation : build_loop(x, lane, build_index(x, node_lanes(x, value)), evaluation);
}

static Id expand_evaluation(Expander *x, Id value)
{
    if (is_fragment_call(x, value))
        return expand_fragment_call(x, value);
    if (ir_is_call(x->ir, value, "assert") || ir_is_call(x->ir, value, "assume"))
        return expand_assertion(x, value);
    Id event = expand_events(x, value, value);
    return is_impure_call(x, value) ? event : build_then(x, event, expand_unused(x, value));
}

static Id expand_statement(Expander *x, Id id)
{
    Node node = ir_get(x->ir, id);
    x->at = node.at;
    switch (node.op) {
    case OP_BLOCK: return expand_block(x, id);
    case OP_FOR: return expand_loop(x, node);
    case OP_IF:
    case OP_WHILE: return expand_branch(x, node);
    case OP_BIND:
    case OP_ALLOCATE: return expand_scope(x, id);
    case OP_EVALUATE: return expand_evaluation(x, node.a);
    default: {
        Id event = expand_events(x, node.c, id);
        return build_then(x, event, expand_store(x, id));
    }
    }
}

/* [annotation] A software pipeline numbers the statements of its loop, so each must stay one. */
static Id as_one_statement(Expander *x, Id statements)
{
    if (statements != NIL && ir_get(x->ir, statements).op != OP_SEQUENCE)
        return statements;
    return build(x, (Node){.op = OP_IF, .a = build_integer(x, TYPE_BOOL, true), .b = statements});
}

static Id expand_statements(Expander *x, Id statements)
{
    Ids all = {0};
    FOR_EACH_STATEMENT (statement, x->ir, statements)
        PUSH(x->r->pool, all, as_one_statement(x, expand_statement(x, statement)));
    return ir_sequence(x->ir, all.at, all.count);
}

static void expand_function(Reader *r, void *argument)
{
    Expander *x = argument;
    Node function = ir_get(x->ir, x->kernel->written);
    Signature signature = signature_of(r->pool, (Function){x->ir, x->kernel->written});
    for (int i = 0; i < signature.scalars.count; i++)
        mark_bound(x, signature.scalars.at[i]);
    x->at = function.at;
    Ids parameters = {0};
    FOR_EACH (parameter, x->ir, expand_buffers(x, function.a))
        PUSH(r->pool, parameters, parameter);
    fragments_survey(x, function.b);
    function.b = expand_statement(x, function.b);
    if (x->events != NIL)
        PUSH(r->pool, parameters, x->events);
    function.a = ir_list(x->ir, parameters.at, parameters.count);
    x->kernel->function = script_make(r, function);
    x->kernel->has_events = x->events != NIL;
}

bool nodes_need_expanding(const Ir *ir, Id first, Id last)
{
    for (Id id = first; id <= last; id++) {
        Node node = ir_get(ir, id);
        if (node.op == OP_CALL || node.op == OP_MEMBER || node.op == OP_WHILE || dtypes[node.type].lanes > 1)
            return true;
    }
    return false;
}

bool tree_needs_expanding(const Ir *ir, Id id)
{
    for (; id != NIL; id = ir_get(ir, id).b) {
        Node node = ir_get(ir, id);
        if (nodes_need_expanding(ir, id, id) || tree_needs_expanding(ir, node.a) ||
            tree_needs_expanding(ir, node.c) || tree_needs_expanding(ir, node.d))
            return true;
    }
    return false;
}

void kernel_expand(Ir *ir, Kernel *kernel, const Module *intrinsics)
{
    Reader *r = script_reader_new(pool_new(ir->pool), ir);
    Expander x = {.r = r, .ir = ir, .kernel = kernel, .intrinsics = intrinsics};
    if (!script_attempt(r, expand_function, &x))
        kernel->unsupported = script_error(r);
    pool_free(r->pool);
}

/* Blocks, and the calls that declare their parts. */
#include "spec/script/context.h"

OpenBlock *block_around(Reader *r, Call call)
{
    if (!r->block)
        script_fail(r, call.at, "%s belongs in the body of a function", call.builtin->name);
    return r->block;
}

/* A part of a block cannot depend on a branch or a loop within that block. */
OpenBlock *block_directly_around(Reader *r, Call call)
{
    if (block_around(r, call)->depth > 1)
        script_fail(r, call.at, "%s belongs directly in a block, not in a statement of one",
                    call.builtin->name);
    return r->block;
}

static OpenBlock *written_block_around(Reader *r, Call call)
{
    if (block_around(r, call)->is_root)
        script_fail(r, call.at, "%s belongs in a block", call.builtin->name);
    return block_directly_around(r, call);
}

static Value iterator_add(Reader *r, Call call, Node iterator, Dtype type)
{
    iterator.op = OP_ITERATOR;
    iterator.at = call.at;
    iterator.a = script_named(r, (Node){.op = OP_VAR, .type = (int)type, .at = call.at}, "_");
    OpenBlock *block = written_block_around(r, call);
    PUSH(r->pool, block->iterators, script_make(r, iterator));
    return value_fresh(r, iterator.a, call.at);
}

static Id domain_read(Reader *r, Value domain)
{
    if (domain.kind != VALUE_TUPLE)
        return range_between(r, typed_zero(r, TYPE_INT32, domain.at), typed_integer(r, domain), domain.at);
    if (domain.count != 2)
        script_expected(r, "an extent, or a start and a stop", domain);
    Id start = typed_integer(r, domain.items[0]);
    return range_between(r, start, typed_integer(r, domain.items[1]), domain.at);
}

/* The iterator has the type of its domain. Its binding keeps its own. */
Value call_axis(Reader *r, Call call)
{
    Value arguments[3];
    call_arguments(r, call, "dom binding ?dtype", arguments);
    Node iterator = {.k = call.builtin->code, .b = domain_read(r, arguments[0])};
    iterator.c = typed_integer(r, arguments[1]);
    Dtype type = typed_type(r, ir_get(r->ir, iterator.b).b);
    if (arguments[2].kind != VALUE_NONE && dtypes[value_dtype(r, arguments[2])].bits > dtypes[type].bits)
        script_unsupported(r, arguments[2].at, "an iterator wider than its domain");
    return iterator_add(r, call, iterator, type);
}

Value call_remap(Reader *r, Call call)
{
    Value arguments[3];
    call_arguments(r, call, "kinds bindings ?dtype", arguments);
    const char *kinds = value_string(r, arguments[0]);
    Value bindings = arguments[1];
    if (kinds[strspn(kinds, "SR")])
        script_fail(r, arguments[0].at, "each kind must be S or R");
    if (bindings.kind != VALUE_TUPLE || (size_t)bindings.count != strlen(kinds))
        script_expected(r, pool_format(r->pool, "a list of %zu loop variables", strlen(kinds)), bindings);
    Value *variables = NEW(r->pool, Value, bindings.count);
    for (int i = 0; i < bindings.count; i++) {
        Node iterator = {.k = kinds[i] == 'S' ? ITERATOR_SPATIAL : ITERATOR_REDUCE};
        iterator.c = typed_integer(r, bindings.items[i]);
        iterator.b = script_facts(r, iterator.c)->loop_range;
        if (iterator.b == NIL)
            script_expected(r, "the variable of a loop around this block", bindings.items[i]);
        variables[i] = iterator_add(r, call, iterator, typed_type(r, iterator.c));
    }
    Value all = {.kind = VALUE_TUPLE, .at = call.at, .count = bindings.count, .items = variables};
    return bindings.count == 1 ? variables[0] : all;
}

Value call_where(Reader *r, Call call)
{
    Block *block = &written_block_around(r, call)->block;
    Value predicate;
    call_arguments(r, call, "predicate", &predicate);
    if (block->predicate != NIL)
        script_fail(r, call.at, "this block already has a T.where");
    block->predicate =
        predicate.kind == VALUE_INT ? typed_literal(r, TYPE_BOOL, predicate) : typed_condition(r, predicate);
    return (Value){.at = call.at};
}

/* A box of an alias is no box of its source, so it claims the whole. */
static Id claim_read(Reader *r, Value value)
{
    Id region = region_of(r, value);
    Id source = alias_source(r, ir_get(r->ir, region).a);
    return source == NIL ? region : region_of(r, value_of_node(r, source, value.at));
}

Value call_regions(Reader *r, Call call)
{
    Block *block = &written_block_around(r, call)->block;
    if (block->declares & call.builtin->code)
        script_fail(r, call.at, "this block already has a %s", call.builtin->name);
    block->declares |= call.builtin->code;
    Value given = call_positional(r, call);
    given = given.count == 1 && given.items[0].kind == VALUE_TUPLE ? given.items[0] : given;
    Id *regions = NEW(r->pool, Id, given.count);
    for (int i = 0; i < given.count; i++)
        regions[i] = claim_read(r, given.items[i]);
    *(call.builtin->code == DECLARES_READS ? &block->reads : &block->writes) =
        ir_list(r->ir, regions, given.count);
    return (Value){.at = call.at};
}

static Block block_read(Reader *r, const char *name, const Syntax *statements, Position at)
{
    OpenBlock *outer = r->block;
    OpenBlock *open = r->block = NEW(r->pool, OpenBlock, 1);
    open->is_root = !outer;
    Id body = body_read(r, statements);
    r->block = outer;
    Block block = open->block;
    block.name = ir_add_text(r->ir, name, strlen(name));
    block.body = body;
    block.at = at;
    block.iterators = ir_list(r->ir, open->iterators.at, open->iterators.count);
    block.allocations = ir_list(r->ir, open->allocations.at, open->allocations.count);
    block.matches = ir_list(r->ir, open->matches.at, open->matches.count);
    block.attributes = attributes_list(r, open->attributes);
    Node predicate = ir_get(r->ir, block.predicate);
    block.predicate = predicate.op == OP_INT && predicate.k ? NIL : block.predicate;
    return block;
}

/* As in TVM, a lone block without iterators is the root itself, and its regions are not inferred. */
Id root_read(Reader *r, const Syntax *statements, Position at)
{
    Block root = block_read(r, "root", statements, at);
    Node body = ir_get(r->ir, root.body);
    if (body.op == OP_BLOCK && body.a == NIL && !root.allocations && !root.matches && !root.attributes)
        root = block_of(r->ir, root.body);
    else if (!root.matches && !root.attributes)
        return block_make(r->ir, root);
    root.declares = DECLARES_READS | DECLARES_WRITES;
    return block_make(r->ir, root);
}

Id with_read(Reader *r, const Syntax *syntax)
{
    const Builtin *builtin = NULL;
    FOR_EACH_SYNTAX (item, syntax->a)
        builtin = script_builtin(r, item->a);
    if (builtin && builtin->role == ROLE_LET)
        script_unsupported(r, syntax->at, "`with T.let`");
    if (!builtin ||
        (builtin->role != ROLE_BLOCK && builtin->role != ROLE_INIT && builtin->role != ROLE_ATTRIBUTE) ||
        syntax->a->next || syntax->a->b || syntax->a->a->kind != SYNTAX_CALL)
        script_fail(r, syntax->at, "expected `with T.sblock(...):`, `with T.init():` or `with T.attr(...):`");
    Call call = {builtin, syntax->a->a, syntax->a->at};
    if (builtin->role == ROLE_ATTRIBUTE) {
        int first = r->stack.count;
        builtin->call(r, call);
        Id body = body_read(r, syntax->c);
        PUSH(r->pool, r->stack, body);
        return body_close(r, first);
    }
    Value arguments[2];
    if (builtin->role == ROLE_BLOCK) {
        call_arguments(r, call, "?name", arguments);
        const char *name = arguments[0].kind == VALUE_NONE ? "" : value_string(r, arguments[0]);
        return block_make(r->ir, block_read(r, name, syntax->c, syntax->at));
    }
    call_arguments(r, call, "", arguments);
    OpenBlock *open = written_block_around(r, call);
    if (open->has_init)
        script_fail(r, call.at, "this block already has a T.init");
    open->has_init = true;
    open->block.init = body_read(r, syntax->c);
    return NIL;
}

#include "primitives/certify/outline.h"

#include "primitives/kernel/flow/views.h"

#include <string.h>

/* The planner's time grows with a power of this, and the kernel keeps far fewer claims. */
enum { MAX_SPOTS = 4096, MAX_STORES = 256 };

Id plan_node(Ir *ir, int64_t k, Id a, Id b, Id c, Id d)
{
    return ir_make(ir, (Node){.op = OP_PLAN, .k = k, .a = a, .b = b, .c = c, .d = d});
}

static Term *operation_term(Outline *outline, Node node)
{
    Terms *terms = outline->terms;
    Term *args[] = {outline_term(outline, node.a), outline_term(outline, node.b),
                    outline_term(outline, node.c)};
    if (!args[0] || !args[1] || !args[2])
        return NULL;
    switch (node.op) {
    case OP_AND: return term_and(terms, args[0], args[1]);
    case OP_OR: return term_or(terms, args[0], args[1]);
    case OP_NOT: return term_not(terms, args[0]);
    case OP_SELECT:
    case OP_IF_THEN_ELSE: return term_choice(terms, args[0], args[1], args[2]);
    case OP_MATH: return node.k == MATH_LIKELY ? args[0] : NULL;
    default: return operation_as_index(terms, (Op)node.op, args);
    }
}

Term *outline_term(Outline *outline, Id expression)
{
    Node node = ir_get(outline->ir, expression);
    if (expression == NIL)
        return outline->terms->one;
    if (!dtype_is_integer((Dtype)node.type) || node.op == OP_LOAD || node.op == OP_LET || node.op == OP_UNDEF)
        return NULL;
    if (node.op == OP_INT)
        return term_constant(outline->terms, node.k);
    if (node.op != OP_VAR)
        return operation_term(outline, node);
    int number = *lookup_node(outline->pool, &outline->meanings, expression);
    return number ? outline->values.at[number - 1] : NULL;
}

static Term *required_term(Outline *outline, Id expression)
{
    Term *term = outline_term(outline, expression);
    if (!term)
        terms_give_up(outline->terms, "a loop, a condition or the index of a store depends on data");
    return term;
}

Term *outline_tuple(Outline *outline, Id list)
{
    TermList items = {0};
    FOR_EACH (item, outline->ir, list)
        PUSH(outline->pool, items, required_term(outline, item));
    return term_tuple(outline->terms, items.at, items.count);
}

static Id expressed(Outline *outline, Term *term, Dtype type)
{
    int key = 2 * term->id + 1 + (type == TYPE_BOOL);
    Id *node = lookup_node(outline->pool, &outline->expressed, key);
    if (*node == NIL)
        *node = term_express(&outline->names, term, type);
    if (*node == ERR)
        terms_give_up(outline->terms, "an index of the plan cannot be written");
    return *node;
}

Id outline_index(Outline *outline, Term *term)
{
    return expressed(outline, term, TYPE_INT64);
}

Id outline_condition(Outline *outline, Term *condition)
{
    return condition == outline->terms->one ? NIL : expressed(outline, condition, TYPE_BOOL);
}

static Term *named(Outline *outline, Term *term, Id expression)
{
    Ir *ir = outline->ir;
    if (term->kind != TERM_VARIABLE)
        return term;
    if (ir_get(ir, expression).type != TYPE_INT64)
        expression = ir_make(ir, (Node){.op = OP_CAST, .type = TYPE_INT64, .a = expression});
    PUSH(outline->pool, outline->names.names, (Name){term, expression});
    return term;
}

Term *outline_counter(Outline *outline, Id expression, Term *extent)
{
    Node node = ir_get(outline->ir, expression);
    const char *name = node.op == OP_VAR ? ir_text(outline->ir, expression) : "counter";
    return named(outline, term_counter(outline->terms, name, extent), expression);
}

bool outline_proves(Outline *outline, Term *given, Term *goal)
{
    return solver_proves(outline->solver, given, goal, EFFORT_QUICK);
}

Term *outline_unproved(Outline *outline, Term *given, Term *goal)
{
    Term *open = outline->terms->one;
    for (int i = 0; i < conjunct_count(goal); i++)
        if (!outline_proves(outline, given, conjunct(goal, i)))
            open = term_and(outline->terms, open, conjunct(goal, i));
    return open;
}

static void define(Outline *outline, Id variable, Term *term)
{
    PUSH(outline->pool, outline->values, term);
    *lookup_node(outline->pool, &outline->meanings, variable) = outline->values.count;
}

static void read_premise(Outline *outline, Formula fact)
{
    Ir *ir = outline->ir;
    if (ir_get(ir, fact.a).op != OP_VAR || dtype_is_float((Dtype)ir_get(ir, fact.a).type) ||
        outline_term(outline, fact.a))
        return;
    Dtype type = (Dtype)ir_get(ir, fact.a).type;
    Interval range = interval_of_type(type);
    if (fact.form == FORM_WITHIN) {
        Interval offsets = {0, required_term(outline, fact.c)->range.hi - 1};
        range = interval_add(required_term(outline, fact.b)->range, offsets);
    }
    define(outline, fact.a,
           named(outline, term_size(outline->terms, ir_text(ir, fact.a), type, range), fact.a));
}

Target *outline_target(const Outline *outline, Id buffer)
{
    for (int i = 0; i < outline->targets.count; i++)
        if (outline->targets.at[i]->buffers[0] == buffer || outline->targets.at[i]->buffers[1] == buffer)
            return outline->targets.at[i];
    return NULL;
}

static Target *add_target(Outline *outline, Id one, Id other)
{
    Ir *ir = outline->ir;
    Target *target = NEW(outline->pool, Target, 1);
    *target = (Target){.buffers = {one, other}, .count = one == other ? 1 : 2};
    PUSH(outline->pool, outline->targets, target);
    target->variables = ir->arena.count;
    for (int i = 0, rank = list_length(ir, ir_get(ir, one).a); i <= rank; i++) {
        const char *name = i == rank ? "clock" : pool_format(outline->pool, "cell%d", i);
        ir_make(ir, (Node){.op = OP_VAR, .type = TYPE_INT64, .k = ir_add_text(ir, name, strlen(name))});
    }
    return target;
}

/* The shape may mention the loops around the allocation, so it is read at the first write. */
static void shape_target(Outline *outline, Target *target)
{
    target->shape = outline_tuple(outline, ir_get(outline->ir, target->buffers[0]).a);
    Term **cell = NEW(outline->pool, Term *, target->shape->count);
    for (int i = 0; i < target->shape->count; i++)
        cell[i] = outline_counter(outline, target->variables + i, target->shape->args[i]);
    target->cell = term_tuple(outline->terms, cell, target->shape->count);
}

static bool are_two_stores(const Ir *ir, Node node)
{
    return node.op == OP_SEQUENCE && ir_get(ir, node.a).op == OP_STORE && ir_get(ir, node.b).op == OP_STORE;
}

static Node under_lets(const Ir *ir, Id statement)
{
    Node node = ir_get(ir, statement);
    while (node.op == OP_BIND)
        node = ir_get(ir, node.c);
    return node;
}

/* Two stores under lets are the update of a pair. */
static void find_pairs(Outline *outline, Id statement)
{
    Ir *ir = outline->ir;
    FOR_EACH_STATEMENT (part, ir, statement) {
        Node node = ir_get(ir, part);
        if (node.op == OP_BIND && are_two_stores(ir, under_lets(ir, part))) {
            Id one = ir_get(ir, under_lets(ir, part).a).a;
            Id other = ir_get(ir, under_lets(ir, part).b).a;
            if (!outline_target(outline, one) && !outline_target(outline, other))
                add_target(outline, one, other);
        } else if (node.op == OP_BLOCK) {
            find_pairs(outline, ir_get(ir, node.c).d);
        } else if (node.op == OP_FOR || node.op == OP_IF) {
            find_pairs(outline, node.c);
            find_pairs(outline, node.op == OP_IF ? node.b : NIL);
        }
    }
}

static void add_let(Outline *outline, Spot *write, Node let)
{
    Id *value = lookup_node(outline->pool, &outline->lets, let.a);
    if (*value != let.b && ++write->let_count > MAX_LETS)
        terms_give_up(outline->terms, "a store is under too many lets");
    *value = let.b;
}

static void find_loads(Outline *outline, Spot *write, Id id)
{
    Node node = ir_get(outline->ir, id);
    if (id == NIL || node.op == OP_BUFFER)
        return;
    if (node.op == OP_LET)
        add_let(outline, write, node);
    if (node.op == OP_LOAD)
        PUSH(outline->pool, write->loads, id);
    if (node.op == OP_VAR)
        find_loads(outline, write, *lookup_node(outline->pool, &outline->lets, id));
    find_loads(outline, write, node.a);
    find_loads(outline, write, node.b);
    find_loads(outline, write, node.c);
}

static void read_write(Outline *outline, Spot *write, Node one, Node other)
{
    Target *target = outline_target(outline, one.a);
    if (!target)
        target = add_target(outline, one.a, one.a);
    if (!target->cell)
        shape_target(outline, target);
    write->kind = SPOT_WRITE;
    write->target = target;
    write->indices = one.b;
    write->index = outline_tuple(outline, one.b);
    if (target->buffers[0] != one.a || target->buffers[1] != other.a ||
        write->index != outline_tuple(outline, other.b))
        terms_give_up(outline->terms, "two buffers are not always stored to together");
    write->values[0] = one.c;
    write->values[1] = other.c;
    for (int i = 0; i < target->count; i++)
        find_loads(outline, write, write->values[i]);
    PUSH(outline->pool, outline->writes, write);
}

static Spot *read_statement(Outline *outline, Spot *parent, Id id);

static void read_loop(Outline *outline, Spot *loop, Node node)
{
    Ir *ir = outline->ir;
    Terms *terms = outline->terms;
    Node range = ir_get(ir, node.b);
    if (required_term(outline, range.c) != terms->one)
        terms_give_up(terms, "a loop has a step");
    loop->kind = SPOT_LOOP;
    loop->start = required_term(outline, range.a);
    loop->extent = required_term(outline, range.b);
    Node offset = {.op = OP_SUB, .type = ir_get(ir, node.a).type, .a = node.a, .b = range.a};
    loop->counter =
        outline_counter(outline, loop->start == terms->zero ? node.a : ir_make(ir, offset), loop->extent);
    define(outline, node.a, term_add(terms, loop->start, loop->counter));
    read_statement(outline, loop, node.c)->condition = term_lt(terms, loop->counter, loop->extent);
}

static void read_block(Outline *outline, Spot *block, Node node)
{
    Ir *ir = outline->ir;
    Terms *terms = outline->terms;
    Node stage = ir_get(ir, node.c);
    if (stage.b != NIL)
        terms_give_up(terms, "a block matches a buffer");
    block->kind = SPOT_BLOCK;
    Term *predicate = required_term(outline, node.b);
    TermList offsets = {0};
    FOR_EACH (item, ir, node.a) {
        Node iterator = ir_get(ir, item);
        Term *value = required_term(outline, iterator.c);
        define(outline, iterator.a, value);
        *lookup_node(outline->pool, &outline->bindings, iterator.a) = iterator.c;
        if (iterator.k == ITERATOR_REDUCE && stage.c != NIL)
            PUSH(outline->pool, offsets,
                 term_sub(terms, value, required_term(outline, ir_get(ir, iterator.b).a)));
    }
    Spot *init = read_statement(outline, block, stage.c);
    init->condition = predicate;
    init->offsets = term_tuple(terms, offsets.at, offsets.count);
    read_statement(outline, block, stage.d)->condition = predicate;
}

static void read_branches(Outline *outline, Spot *spot, Node node)
{
    Term *condition = required_term(outline, node.a);
    spot->kind = SPOT_IF;
    read_statement(outline, spot, node.b)->condition = condition;
    read_statement(outline, spot, node.c)->condition = term_not(outline->terms, condition);
}

static void read_lets(Outline *outline, Spot *spot)
{
    Ir *ir = outline->ir;
    Node node = ir_get(ir, spot->id);
    for (; node.op == OP_BIND; node = ir_get(ir, node.c))
        add_let(outline, spot, node);
    if (node.op == OP_STORE)
        read_write(outline, spot, node, node);
    else if (are_two_stores(ir, node))
        read_write(outline, spot, ir_get(ir, node.a), ir_get(ir, node.b));
    else
        terms_give_up(outline->terms, "a let is around more than the stores of a reduction");
}

static void read_sequence(Outline *outline, Spot *spot, Node node)
{
    Ir *ir = outline->ir;
    const Target *target = are_two_stores(ir, node) ? outline_target(outline, ir_get(ir, node.a).a) : NULL;
    if (target && target->count == 2) {
        read_lets(outline, spot);
        return;
    }
    spot->kind = SPOT_SEQUENCE;
    FOR_EACH_STATEMENT (part, ir, spot->id)
        read_statement(outline, spot, part);
}

static Spot *read_statement(Outline *outline, Spot *parent, Id id)
{
    Node node = ir_get(outline->ir, id);
    Spot *spot = NEW(outline->pool, Spot, 1);
    *spot = (Spot){SPOT_OTHER, id, outline->spot_count++, .parent = parent, .condition = outline->terms->one};
    if (outline->spot_count > MAX_SPOTS || outline->writes.count > MAX_STORES)
        terms_give_up(outline->terms, "the function has too many statements");
    if (parent)
        PUSH(outline->pool, parent->parts, spot);
    switch (node.op) {
    case OP_NIL:
    case OP_EVALUATE: break;
    case OP_STORE:
    case OP_BIND: read_lets(outline, spot); break;
    case OP_SEQUENCE: read_sequence(outline, spot, node); break;
    case OP_FOR: read_loop(outline, spot, node); break;
    case OP_BLOCK: read_block(outline, spot, node); break;
    case OP_IF: read_branches(outline, spot, node); break;
    default: terms_give_up(outline->terms, "a statement is of a kind that no route passes");
    }
    spot->end = outline->spot_count;
    return spot;
}

void outline_read(Outline *outline, const Facts *premises, Id function)
{
    outline->solver = solver_new(outline->terms, NULL);
    outline->names = (Names){.terms = outline->terms, .ir = outline->ir};
    for (int i = 0; i < premises->count; i++)
        read_premise(outline, premises->at[i]);
    Id body = ir_get(outline->ir, function).b;
    find_pairs(outline, body);
    outline->root = read_statement(outline, NULL, body);
    int live = 0;
    for (int i = 0; i < outline->writes.count; i++)
        if (spot_runs(outline, outline->root, outline->writes.at[i]) != outline->terms->zero)
            outline->writes.at[live++] = outline->writes.at[i];
    outline->writes.count = live;
}

Term *spot_conditions(Outline *outline, const Spot *top, const Spot *write)
{
    Term *all = outline->terms->one;
    for (const Spot *spot = write; spot != top; spot = spot->parent)
        all = term_and(outline->terms, all, spot->condition);
    return all;
}

Term *spot_offsets(Outline *outline, const Spot *top, const Spot *write)
{
    Term *all = term_tuple(outline->terms, NULL, 0);
    for (const Spot *spot = write; spot != top; spot = spot->parent)
        all = spot->offsets ? tuple_join(outline->terms, all, spot->offsets) : all;
    return all;
}

SpotList spot_loops(Outline *outline, Spot *top, Spot *write)
{
    SpotList loops = write == top ? (SpotList){0} : spot_loops(outline, top, write->parent);
    if (write->kind == SPOT_LOOP)
        PUSH(outline->pool, loops, write);
    return loops;
}

Term *loop_counters(Outline *outline, SpotList loops)
{
    Term **counters = NEW(outline->pool, Term *, loops.count);
    for (int i = 0; i < loops.count; i++)
        counters[i] = loops.at[i]->counter;
    return term_tuple(outline->terms, counters, loops.count);
}

bool write_updates(const Outline *outline, const Spot *write)
{
    for (int i = 0; i < write->loads.count; i++)
        if (outline_target(outline, ir_get(outline->ir, write->loads.at[i]).a) == write->target)
            return true;
    return false;
}

Term *spot_runs(Outline *outline, const Spot *top, const Spot *write)
{
    Terms *terms = outline->terms;
    Term *offsets = spot_offsets(outline, top, write);
    return term_and(terms, spot_conditions(outline, top, write),
                    term_eq(terms, offsets, tuple_of_zeros(terms, offsets->count)));
}

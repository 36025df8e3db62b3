#include "proofs/analysis/excerpt.h"

#include "proofs/flow/premises.h"

static bool is_new(Excerpt *excerpt, Id id)
{
    return id != NIL && (*lookup_node(excerpt->names.terms->pool, &excerpt->seen, id))++ == 0;
}

static void name_variable(Excerpt *excerpt, Id variable, Term *term)
{
    is_new(excerpt, variable);
    translator_binding(&excerpt->translator, variable)->value = term;
    PUSH(excerpt->names.terms->pool, excerpt->names.names, (Name){term, variable});
}

/* A variable with one value would become a constant, and so vanish from the regions. */
static void open_variable(Excerpt *excerpt, Id variable, Interval range)
{
    const Ir *ir = excerpt->names.ir;
    Dtype type = (Dtype)ir_get(ir, variable).type;
    range = interval_meet((Interval){range.lo, wide_max(range.hi, range.lo + 1)}, interval_of_type(type));
    if (range.lo >= range.hi)
        range = interval_of_type(type);
    name_variable(excerpt, variable, term_size(excerpt->names.terms, ir_text(ir, variable), type, range));
}

static void open_names(Excerpt *excerpt, Id id);

static void open_inner_buffer(Excerpt *excerpt, Id buffer)
{
    Node node = ir_get(excerpt->names.ir, buffer);
    is_new(excerpt, buffer);
    open_names(excerpt, node.a);
    open_names(excerpt, node.b);
}

static void open_match(Excerpt *excerpt, Node match)
{
    const Ir *ir = excerpt->names.ir;
    open_names(excerpt, match.b);
    FOR_EACH (dimension, ir, ir_get(ir, match.a).a)
        if (ir_get(ir, dimension).op == OP_VAR)
            is_new(excerpt, dimension);
    open_inner_buffer(excerpt, match.a);
}

/* Marks what the node binds, so that it is not taken for a name from outside. */
static void note_binders(Excerpt *excerpt, Node node)
{
    if (node.op == OP_FOR || node.op == OP_ITERATOR || node.op == OP_BIND || node.op == OP_LET)
        is_new(excerpt, node.a);
    else if (node.op == OP_ALLOCATE)
        open_inner_buffer(excerpt, node.a);
    else if (node.op == OP_MATCH)
        open_match(excerpt, node);
    else if (node.op == OP_STAGE)
        FOR_EACH (buffer, excerpt->names.ir, node.a)
            open_inner_buffer(excerpt, buffer);
}

/* Gives a meaning to each variable and buffer that the node uses and does not bind. */
static void open_names(Excerpt *excerpt, Id id)
{
    while (is_new(excerpt, id)) {
        Node node = ir_get(excerpt->names.ir, id);
        if (node.op == OP_VAR) {
            open_variable(excerpt, id, interval_everything());
            return;
        }
        note_binders(excerpt, node);
        open_names(excerpt, node.a);
        if (node.op == OP_BUFFER) {
            translate_parameter(&excerpt->translator, id, excerpt->translator.model->storages.count);
            return;
        }
        id = node.b;
        if (node.op != OP_CONS && node.op != OP_SEQUENCE) {
            open_names(excerpt, node.b);
            open_names(excerpt, node.c);
            id = node.op == OP_STAGE ? node.d : NIL;
        }
    }
}

Term *excerpt_expression(Excerpt *excerpt, Id expression)
{
    open_names(excerpt, expression);
    return translate_index(&excerpt->translator, expression);
}

static Interval range_values(Excerpt *excerpt, Id range)
{
    Terms *terms = excerpt->names.terms;
    Term *start = excerpt_expression(excerpt, ir_get(excerpt->names.ir, range).a);
    Term *extent = excerpt_expression(excerpt, ir_get(excerpt->names.ir, range).b);
    return (Interval){start->range.lo, term_offset(terms, term_add(terms, start, extent), -1)->range.hi};
}

static void enter_function(Excerpt *excerpt, Function function)
{
    Terms *terms = excerpt->names.terms;
    Signature signature = signature_of(terms->pool, function);
    const Term *scalars = premises_new(terms, excerpt->translator.solver, function, NULL)->scalars;
    for (int i = 0; i < signature.scalars.count; i++)
        name_variable(excerpt, signature.scalars.at[i], scalars->args[i]);
}

/* An iterator's domain is only a claim, so its binding counts too. */
static void enter(Excerpt *excerpt, Id id)
{
    const Ir *ir = excerpt->names.ir;
    Node node = ir_get(ir, id);
    if (node.op == OP_FUNCTION)
        enter_function(excerpt, (Function){ir, id});
    else if (node.op == OP_FOR)
        open_variable(excerpt, node.a, range_values(excerpt, node.b));
    else if (node.op == OP_BLOCK)
        FOR_EACH (item, ir, node.a) {
            Node iterator = ir_get(ir, item);
            Interval bound = excerpt_expression(excerpt, iterator.c)->range;
            open_variable(excerpt, iterator.a, interval_hull(bound, range_values(excerpt, iterator.b)));
        }
}

Excerpt *excerpt_new(Terms *terms, Solver *solver, Surroundings surroundings)
{
    Excerpt *excerpt = NEW(terms->pool, Excerpt, 1);
    excerpt->translator = translator_bare(terms, solver, (Function){surroundings.ir, NIL});
    excerpt->names = (Names){.terms = terms, .ir = surroundings.ir};
    for (int i = 0; i < surroundings.around_count; i++)
        enter(excerpt, surroundings.around[i]);
    return excerpt;
}

Model *excerpt_add_statement(Excerpt *excerpt, Id statement)
{
    Model *model = excerpt->translator.model;
    open_names(excerpt, statement);
    excerpt->first = model->accesses.count;
    translate_sequence(&excerpt->translator, statement);
    if (model->unsupported)
        terms_give_up(model->terms,
                      pool_format(model->terms->pool, "the analysis cannot follow %s", model->unsupported));
    return model;
}

Id block_unbound(Ir *ir, Id block)
{
    Block parts = block_of(ir, block);
    parts.iterators = parts.predicate = NIL;
    return block_make(ir, parts);
}

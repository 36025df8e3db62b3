#include "proofs/flow/model.h"

#include "proofs/flow/translate.h"

static bool is_free_variable(const Translator *translator, Id id)
{
    return ir_get(translator->ir, id).op == OP_VAR && !translator_binding(translator, id)->value;
}

/* Cells are told apart by their indices, so strides must not make two of them one. A parameter's cells do not
 * overlap by [result]. */
static void check_strides(Translator *translator, Id buffer, const Term *shape)
{
    Terms *terms = translator->terms;
    const Term *strides = translate_indices(translator, ir_get(translator->ir, buffer).b);
    Term *least = terms->one;
    for (int i = shape->count - 1; i >= 0 && strides->count == shape->count; i--) {
        if (!solver_proves(translator->solver, translator->place.guard,
                           term_le(terms, least, strides->args[i]), EFFORT_QUICK)) {
            translator_refuse(translator, buffer, "strides that are not in row-major order");
            return;
        }
        least = term_mul(terms, strides->args[i], shape->args[i]);
    }
}

static void add_storage(Translator *translator, Id buffer, int parameter)
{
    Terms *terms = translator->terms;
    const Ir *ir = translator->ir;
    Term *shape = translate_indices(translator, ir_get(ir, buffer).a);
    if (shape->flags & HAS_DATA)
        translator_refuse(translator, buffer, "a shape that depends on data");
    Term *cell[MAX_RANK];
    for (int i = 0; i < shape->count; i++) {
        translator_require(translator, FAULT_OUT_OF_BOUNDS, buffer, term_nonnegative(terms, shape->args[i]));
        cell[i] = term_counter(terms, pool_format(terms->pool, "cell%d", i), shape->args[i]);
    }
    if (parameter < 0)
        check_strides(translator, buffer, shape);
    Storage *storage = NEW(terms->pool, Storage, 1);
    *storage = (Storage){.number = translator->model->storages.count,
                         .buffer = buffer,
                         .name = ir_text(ir, buffer),
                         .type = (Dtype)ir_get(ir, buffer).type,
                         .scope = buffer_scope(ir, buffer),
                         .parameter = parameter,
                         .home = translator->place.depth,
                         .shape = shape,
                         .cell = term_tuple(terms, cell, shape->count)};
    PUSH(terms->pool, translator->model->storages, storage);
    translator_binding(translator, buffer)->view =
        pool_copy(terms->pool, &(View){.storage = storage, .shape = shape}, 1, sizeof(View));
}

/* A dimension of a window binds a size that is still free, and otherwise must be the region's. */
static Term *window_shape(Translator *translator, Id match, Term *const *extents)
{
    Terms *terms = translator->terms;
    Term *shape[MAX_RANK];
    int rank = 0;
    FOR_EACH (dimension, translator->ir, ir_get(translator->ir, ir_get(translator->ir, match).a).a) {
        if (is_free_variable(translator, dimension)) {
            translator_binding(translator, dimension)->value = extents[rank];
            PUSH(terms->pool, translator->matched_sizes, dimension);
        }
        shape[rank] = translate_index(translator, dimension);
        translator_require(translator, FAULT_OUT_OF_BOUNDS, match,
                           term_eq(terms, shape[rank], extents[rank]));
        rank++;
    }
    return term_tuple(terms, shape, rank);
}

static void add_window(Translator *translator, Id match)
{
    Terms *terms = translator->terms;
    const Ir *ir = translator->ir;
    Id buffer = ir_get(ir, match).a;
    Node region = ir_get(ir, ir_get(ir, match).b);
    const View *source = translator_binding(translator, region.a)->view;
    if (!source) {
        translator_require(translator, FAULT_ILL_FORMED, match, terms->zero);
        return;
    }
    int leading = source->shape->count - buffer_rank(ir, buffer);
    if (leading < 0 || list_length(ir, region.b) != source->shape->count ||
        ir_get(ir, buffer).type != (int)source->storage->type) {
        translator_refuse(translator, match, "a matched buffer of another type or a higher rank");
        return;
    }
    Term *starts[MAX_RANK];
    Term *extents[MAX_RANK];
    int at = 0;
    FOR_EACH (range, ir, region.b) {
        starts[at] = translate_index(translator, ir_get(ir, range).a);
        extents[at] = translate_index(translator, ir_get(ir, range).b);
        Term *inside = term_le(terms, term_add(terms, starts[at], extents[at]), source->shape->args[at]);
        Term *sized =
            at < leading ? term_eq(terms, extents[at], terms->one) : term_nonnegative(terms, extents[at]);
        translator_require(
            translator, FAULT_OUT_OF_BOUNDS, match,
            term_and(terms, term_nonnegative(terms, starts[at]), term_and(terms, inside, sized)));
        at++;
    }
    View view = {source->storage, window_shape(translator, match, extents + leading), source,
                 term_tuple(terms, starts, at)};
    translator_binding(translator, buffer)->view = pool_copy(terms->pool, &view, 1, sizeof view);
}

static void add_guarded(Translator *translator, Term *condition, Id statements)
{
    Term *guard = translator->place.guard;
    translator->place.guard = term_and(translator->terms, guard, condition);
    translate_sequence(translator, statements);
    translator->place.guard = guard;
}

Place place_inside(Terms *terms, Place place, Level *level)
{
    Level **levels = NEW(terms->pool, Level *, place.depth + 1);
    for (int i = 0; i < place.depth; i++)
        levels[i] = place.levels[i];
    levels[place.depth++] = level;
    place.levels = levels;
    place.counters = tuple_join(terms, place.counters, TUPLE(terms, level->counter));
    place.guard = term_and(terms, place.guard, term_lt(terms, level->counter, level->trips));
    return place;
}

static void add_loop(Translator *translator, Id id)
{
    Terms *terms = translator->terms;
    Model *model = translator->model;
    Loop loop = loop_of(translator->ir, id);
    Term *start = translate_index(translator, loop.start);
    Term *extent = translate_index(translator, loop.extent);
    Term *step = loop.step == NIL ? terms->one : translate_index(translator, loop.step);
    if (step->range.lo < 1)
        translator_refuse(translator, id, "a step that may not be positive");
    Interval type_range = interval_of_type((Dtype)ir_get(translator->ir, loop.variable).type);
    Term *end = term_add(terms, start, extent);
    translator_require(
        translator, FAULT_OVERFLOW, id,
        term_and(terms, term_within(terms, start, type_range), term_within(terms, end, type_range)));

    Level *level = NEW(terms->pool, Level, 1);
    *level = (Level){
        .loop = id, .kind = loop.kind, .depth = translator->place.depth, .first = model->accesses.count};
    level->trips = term_div(terms, term_offset(terms, term_add(terms, extent, step), -1), step);
    level->counter = term_counter(terms, ir_text(translator->ir, loop.variable), level->trips);
    level->value = term_add(terms, start, term_mul(terms, level->counter, step));
    PUSH(terms->pool, model->levels, level);

    translator->place = place_inside(terms, translator->place, level);
    translator_binding(translator, loop.variable)->value = level->value;
    translate_sequence(translator, loop.body);
    translator_binding(translator, loop.variable)->value = NULL;
    level->end = model->accesses.count;
}

/* [block] The init runs when every reduce iterator is at the start of its domain. */
static Term *init_condition(Translator *translator, Id iterators)
{
    Terms *terms = translator->terms;
    Term *first = terms->one;
    FOR_EACH (item, translator->ir, iterators) {
        Node iterator = ir_get(translator->ir, item);
        if (iterator.k == ITERATOR_REDUCE)
            first = term_and(terms, first,
                             term_eq(terms, translator_binding(translator, iterator.a)->value,
                                     translate_index(translator, ir_get(translator->ir, iterator.b).a)));
    }
    return first;
}

static void leave_block(Translator *translator, Block block)
{
    const Ir *ir = translator->ir;
    FOR_EACH (iterator, ir, block.iterators)
        translator_binding(translator, ir_get(ir, iterator).a)->value = NULL;
    FOR_EACH (buffer, ir, block.allocations)
        translator_binding(translator, buffer)->view = NULL;
    FOR_EACH (match, ir, block.matches)
        translator_binding(translator, ir_get(ir, match).a)->view = NULL;
}

static Visit *enter_visit(Translator *translator, Id block, int reached, Term *bindings)
{
    Model *model = translator->model;
    Visit *visit = NEW(translator->terms->pool, Visit, 1);
    *visit = (Visit){.number = model->visits.count,
                     .block = block,
                     .parent = translator->place.visit,
                     .bindings = bindings,
                     .reached = reached,
                     .first = model->accesses.count,
                     .first_storage = model->storages.count};
    translator->place.visit = visit;
    visit->place = translator->place;
    PUSH(translator->terms->pool, model->visits, visit);
    return visit;
}

/* [block] The predicate comes first, then the bindings, which do not see each other. */
static void add_block(Translator *translator, Id id)
{
    Terms *terms = translator->terms;
    const Ir *ir = translator->ir;
    Block block = block_of(ir, id);
    translator->place.block = id;
    int reached = translator->model->accesses.count;
    if (block.predicate != NIL) {
        Term *predicate = translate_index(translator, block.predicate);
        translator->place.guard = term_and(terms, translator->place.guard, predicate);
    }
    TermList bindings = {0};
    FOR_EACH (iterator, ir, block.iterators) {
        Term *binding = translate_index(translator, ir_get(ir, iterator).c);
        Dtype type = (Dtype)ir_get(ir, ir_get(ir, iterator).a).type;
        translator_require(translator, FAULT_OVERFLOW, iterator,
                           dtype_holds(type, (Dtype)ir_get(ir, ir_get(ir, iterator).c).type)
                               ? terms->one
                               : term_within(terms, binding, interval_of_type(type)));
        PUSH(terms->pool, bindings, binding);
    }
    int bound = 0;
    FOR_EACH (iterator, ir, block.iterators)
        translator_binding(translator, ir_get(ir, iterator).a)->value = bindings.at[bound++];
    Visit *visit = enter_visit(translator, id, reached, term_tuple(terms, bindings.at, bindings.count));
    FOR_EACH (buffer, ir, block.allocations)
        add_storage(translator, buffer, -1);
    int sizes_before = translator->matched_sizes.count;
    FOR_EACH (match, ir, block.matches)
        add_window(translator, match);
    if (translator->observe)
        translator->observe(translator->observer, translator, visit);
    if (block.init != NIL)
        add_guarded(translator, init_condition(translator, block.iterators), block.init);
    visit->body = translator->model->accesses.count;
    translate_sequence(translator, block.body);
    visit->end = translator->model->accesses.count;
    leave_block(translator, block);
    while (translator->matched_sizes.count > sizes_before)
        translator_binding(translator, translator->matched_sizes.at[--translator->matched_sizes.count])
            ->value = NULL;
}

static void add_if(Translator *translator, Node node)
{
    Term *condition = translate_branch(translator, node.a);
    add_guarded(translator, condition, node.b);
    add_guarded(translator, term_not(translator->terms, condition), node.c);
}

static void add_statement(Translator *translator, Id id)
{
    Node node = ir_get(translator->ir, id);
    switch (node.op) {
    case OP_STORE: translate_access(translator, id, translate_value(translator, node.c)); break;
    case OP_IF: add_if(translator, node); break;
    case OP_BIND:
        translator_binding(translator, node.a)->value = translate_value(translator, node.b);
        translate_sequence(translator, node.c);
        translator_binding(translator, node.a)->value = NULL;
        break;
    case OP_ALLOCATE:
        add_storage(translator, node.a, -1);
        translate_sequence(translator, node.c);
        translator_binding(translator, node.a)->view = NULL;
        break;
    case OP_EVALUATE: translate_value(translator, node.a); break;
    case OP_FOR: add_loop(translator, id); break;
    case OP_BLOCK: add_block(translator, id); break;
    case OP_WHILE: translator_refuse(translator, id, "a `while` loop"); break;
    default: translator_refuse(translator, id, "a statement of this kind");
    }
}

void translate_sequence(Translator *translator, Id sequence)
{
    Place outside = translator->place;
    FOR_EACH_STATEMENT (statement, translator->ir, sequence) {
        translator->place.statement = statement;
        add_statement(translator, statement);
        translator->place = outside;
    }
}

/* [lifetime] */
static void move_homes(Model *model)
{
    for (int i = 0; i < model->storages.count; i++) {
        Storage *storage = model->storages.at[i];
        Id home = placement_home(model->placement, storage->buffer);
        const AccessList *accesses = storage->writes.count > 0 ? &storage->writes : &storage->reads;
        for (int depth = 0; accesses->count > 0 && depth < accesses->at[0]->place.depth; depth++)
            if (accesses->at[0]->place.levels[depth]->loop == home)
                storage->home = depth + 1;
    }
}

Translator translator_bare(Terms *terms, Solver *solver, Function function)
{
    Model *model = NEW(terms->pool, Model, 1);
    *model = (Model){.terms = terms, .function = function};
    return (Translator){.terms = terms,
                        .solver = solver,
                        .ir = function.ir,
                        .model = model,
                        .place = {.counters = term_tuple(terms, NULL, 0), .guard = terms->one},
                        .bindings = NEW(terms->pool, NameBindings, 1)};
}

NameBinding *translator_binding(const Translator *translator, Id name)
{
    Pool *pool = translator->terms->pool;
    NameBindings *bindings = translator->bindings;
    int *number = lookup_node(pool, &bindings->number_of, name);
    if (*number == 0) {
        PUSH(pool, bindings->all, NEW(pool, NameBinding, 1));
        *number = bindings->all.count;
    }
    return bindings->all.at[*number - 1];
}

Translator translator_new(Terms *terms, Solver *solver, Function function, const Term *scalars)
{
    Translator translator = translator_bare(terms, solver, function);
    Signature signature = signature_of(terms->pool, function);
    for (int i = 0; i < signature.scalars.count; i++)
        translator_binding(&translator, signature.scalars.at[i])->value = scalars->args[i];
    return translator;
}

void translate_parameter(Translator *translator, Id buffer, int parameter)
{
    add_storage(translator, buffer, parameter);
}

Model *translate_function(Translator *translator, Rules rules)
{
    Pool *pool = translator->terms->pool;
    Function function = translator->model->function;
    Signature signature = signature_of(pool, function);
    terms_allow(translator->terms, function.id);
    for (int i = 0; i < signature.buffers.count; i++)
        add_storage(translator, signature.buffers.at[i], i);
    translate_sequence(translator, ir_get(function.ir, function.id).b);
    if (rules != RULES_SERIAL) {
        translator->model->placement = placement_of(pool, function);
        move_homes(translator->model);
    }
    return translator->model;
}

Model *model_of(Terms *terms, Solver *solver, Function function, const Term *scalars, Rules rules)
{
    Translator translator = translator_new(terms, solver, function, scalars);
    return translate_function(&translator, rules);
}

Term *model_scalar_expression(Terms *terms, Solver *solver, Function function, const Term *scalars,
                              Id expression)
{
    Translator translator = translator_new(terms, solver, function, scalars);
    return translate_index(&translator, expression);
}

int places_common_depth(const Place *a, const Place *b)
{
    int depth = 0;
    while (depth < a->depth && depth < b->depth && a->levels[depth] == b->levels[depth])
        depth++;
    return depth;
}

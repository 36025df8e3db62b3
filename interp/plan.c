/* Statements and buffers. */
#include "interp/planner.h"

/* The room for an allocation whose extent only a run can tell. A run that needs more is unknown. */
enum { UNBOUNDED_EXTENT = 256 };

void planner_bind(Planner *planner, Id name, Meaning meaning)
{
    planner->meanings[name] = meaning;
    PUSH(planner->pool, planner->bound, name);
}

Context planner_save(const Planner *planner)
{
    Context context = planner->here;
    context.fact_count = planner->facts.count;
    context.bound_count = planner->bound.count;
    return context;
}

void planner_restore(Planner *planner, Context context)
{
    while (planner->bound.count > context.bound_count)
        planner->meanings[planner->bound.at[--planner->bound.count]] = (Meaning){0};
    planner->facts.count = context.fact_count;
    planner->here = context;
}

void planner_refuse(Planner *planner, const char *construct, Id id)
{
    planner->plan->unsupported =
        pool_format(planner->pool, "%s, at line %d", construct, ir_get(planner->ir, id).at.line);
}

Step *step_add(Planner *planner, Tail *tail, StepKind kind, Id id)
{
    Step *step = NEW(planner->pool, Step, 1);
    *step = (Step){.kind = kind, .id = id, .level = planner->here.level, .suspects = planner->here.suspects};
    **tail = step;
    *tail = &step->next;
    return step;
}

/* Evaluates it here, and gives a name for the value. */
static Term *plan_value(Planner *planner, Tail *tail, Term *value)
{
    if (value->form.valid || value->kind == TERM_CONSTANT)
        return value;
    Term *name = term_register(planner, value);
    Step *step = step_add(planner, tail, STEP_LET, value->id);
    step->value = term_ready(planner, value);
    step->place = name->place;
    return name;
}

static View *view_new(Planner *planner, Id buffer, int storage)
{
    View *view = NEW(planner->pool, View, 1);
    int rank = buffer_rank(planner->ir, buffer);
    *view = (View){
        .buffer = buffer, .storage = storage, .rank = rank, .extents = NEW(planner->pool, Term *, rank)};
    planner_bind(planner, buffer, (Meaning){.view = view});
    return view;
}

static View *storage_add(Planner *planner, Id buffer, int parameter, const int64_t *shape)
{
    Storage storage = {.buffer = buffer,
                       .type = (Dtype)ir_get(planner->ir, buffer).type,
                       .scope = buffer_scope(planner->ir, buffer),
                       .parameter = parameter,
                       .rank = buffer_rank(planner->ir, buffer),
                       .shape = shape,
                       .count = 1,
                       .home = planner->here.level};
    for (int i = 0; i < storage.rank; i++)
        storage.count = shape[i] ? storage.count * (double)shape[i] : 0;
    if (planner->placement && parameter < 0)
        storage.home_loop = placement_home(planner->placement, buffer);
    PUSH(planner->pool, planner->plan->storages, storage);
    return view_new(planner, buffer, planner->plan->storages.count - 1);
}

static void plan_allocation(Planner *planner, Tail *tail, Id buffer)
{
    int rank = buffer_rank(planner->ir, buffer);
    int64_t *shape = NEW(planner->pool, int64_t, rank);
    Term **extents = NEW(planner->pool, Term *, rank);
    int axis = 0;
    FOR_EACH (item, planner->ir, ir_get(planner->ir, buffer).a) {
        Term *extent = term_of(planner, item, true);
        int64_t most =
            extent->form.valid ? affine_range(planner->slots, extent->form).high : UNBOUNDED_EXTENT;
        shape[axis] = most > 0 ? most : 0;
        extents[axis++] = term_ready_rarely(planner, plan_value(planner, tail, extent));
    }
    storage_add(planner, buffer, -1, shape)->extents = extents;
}

static bool is_free_variable(const Planner *planner, Id expression)
{
    return ir_get(planner->ir, expression).op == OP_VAR && !planner->meanings[expression].term;
}

/* Binds a window's strides and offset, where they are free, to those of a dense storage. */
static void bind_layout(Planner *planner, const View *view)
{
    const Storage *storage = &planner->plan->storages.at[view->storage];
    Node buffer = ir_get(planner->ir, view->buffer);
    Affine stride = affine_constant(1);
    Affine offset = affine_constant(0);
    for (int back = 1; back <= storage->rank; back++) {
        Id name = back <= list_length(planner->ir, buffer.b)
                      ? list_item(planner->ir, buffer.b, view->rank - back)
                      : NIL;
        if (stride.valid && is_free_variable(planner, name))
            planner_bind(planner, name, (Meaning){.term = term_affine(planner, stride)});
        for (const View *window = view; window->source; window = window->source)
            if (back <= window->source->rank)
                offset = affine_add(planner->slots, offset, stride.constant,
                                    window->starts[window->source->rank - back]->form);
        stride = affine_add(planner->slots, affine_constant(0), storage->shape[storage->rank - back], stride);
    }
    if (offset.valid && is_free_variable(planner, buffer.c))
        planner_bind(planner, buffer.c, (Meaning){.term = term_affine(planner, offset)});
}

static void plan_match(Planner *planner, Tail *tail, Id id)
{
    const Ir *ir = planner->ir;
    Node match = ir_get(ir, id);
    Node region = ir_get(ir, match.b);
    const View *source = planner->meanings[region.a].view;
    if (!source)
        return;
    if (ir_get(ir, match.a).type != ir_get(ir, region.a).type || buffer_rank(ir, match.a) > source->rank) {
        planner_refuse(planner, "a matched buffer of another type or a higher rank than its source", id);
        return;
    }
    View *view = view_new(planner, match.a, source->storage);
    view->source = source;
    view->starts = NEW(planner->pool, Term *, source->rank);
    for (int i = 0, axis = view->rank - source->rank; i < source->rank; i++, axis++) {
        Node range = ir_get(ir, list_item(ir, region.b, i));
        view->starts[i] =
            term_ready_rarely(planner, plan_value(planner, tail, term_of(planner, range.a, true)));
        if (source->extents[i]->form.valid)
            planner_note_index(planner, view->starts[i], source->extents[i]->form.constant);
        if (axis < 0)
            continue;
        Id size = list_item(ir, ir_get(ir, match.a).a, axis);
        bool binds = is_free_variable(planner, size);
        view->extents[axis] = term_ready_rarely(
            planner, plan_value(planner, tail, term_of(planner, binds ? range.b : size, true)));
        if (binds)
            planner_bind(planner, size, (Meaning){.term = view->extents[axis]});
    }
    bind_layout(planner, view);
}

static Tail plan_store(Planner *planner, Tail tail, Id id)
{
    Term *value = term_ready(planner, term_of(planner, ir_get(planner->ir, id).c, false));
    Step *step = step_add(planner, &tail, STEP_STORE, id);
    step->value = value;
    step->access = access_of(planner, id);
    step->first_access = planner->here.first_access;
    planner->plan->may_stray |= !step->access;
    return tail;
}

Step *guard_add(Planner *planner, Tail *tail, Term *condition, Id id)
{
    Step *step = step_add(planner, tail, STEP_IF, id);
    step->value = term_ready(planner, condition);
    planner_assume(planner, condition);
    return step;
}

/* `branches` has the children of an OP_IF. */
static Tail plan_branch(Planner *planner, Tail tail, Term *condition, Node branches, Id id)
{
    if (affine_is(condition->form, true) || affine_is(condition->form, false))
        return plan_statements(planner, tail, condition->form.constant ? branches.b : branches.c);
    Context outside = planner_save(planner);
    Step *step = guard_add(planner, &tail, condition, id);
    plan_statements(planner, &step->body, branches.b);
    planner->facts.count = outside.fact_count;
    plan_statements(planner, &step->otherwise, branches.c);
    planner_restore(planner, outside);
    return tail;
}

/* [block] Binds the iterators, and returns whether every reduce iterator is at its domain's minimum. */
static Term *bind_iterators(Planner *planner, Tail *tail, Block block)
{
    Term *first = term_affine(planner, affine_constant(true));
    FOR_EACH (item, planner->ir, block.iterators) {
        Node iterator = ir_get(planner->ir, item);
        Term *value = plan_value(planner, tail, term_of(planner, iterator.c, true));
        planner_bind(planner, iterator.a, (Meaning){.term = value});
        if (iterator.k != ITERATOR_REDUCE || block.init == NIL)
            continue;
        Term *minimum = term_of(planner, ir_get(planner->ir, iterator.b).a, true);
        Term *at_minimum =
            term_condition(planner, OP_EQ, (Dtype)ir_get(planner->ir, iterator.a).type, value, minimum, item);
        first = term_condition(planner, OP_AND, TYPE_BOOL, first, at_minimum, item);
    }
    return first;
}

/* [block] Skip the instance unless T.where holds; bind the iterators; run T.init if it is due; run
 * the body. */
static Tail plan_block(Planner *planner, Tail tail, Id id)
{
    Block block = block_of(planner->ir, id);
    planner->here.first_access = planner->plan->accesses.count;
    Term *predicate = block.predicate == NIL ? NULL : term_of(planner, block.predicate, true);
    if (predicate && affine_is(predicate->form, false))
        return tail;
    Step *guard = predicate && !affine_is(predicate->form, true)
                      ? guard_add(planner, &tail, predicate, block.predicate)
                      : NULL;
    Tail inside = guard ? &guard->body : tail;
    Term *first = bind_iterators(planner, &inside, block);
    FOR_EACH (buffer, planner->ir, block.allocations)
        plan_allocation(planner, &inside, buffer);
    FOR_EACH (match, planner->ir, block.matches)
        plan_match(planner, &inside, match);
    bool reorderable = reduction_enter(planner, id);
    const Regrouping *regroupings = reorderable ? regroupings_plan(planner) : NULL;
    Tail init = inside;
    if (block.init != NIL)
        inside = plan_branch(planner, inside, first, (Node){.b = block.init}, id);
    bool has_init_step = inside != init && (*init)->kind == STEP_IF;
    inside = plan_statements(planner, inside, block.body);
    if (reorderable && has_init_step && planner->plan->accesses.count > 0) {
        (*init)->access = planner->plan->accesses.at[planner->plan->accesses.count - 1];
        (*init)->regroupings = regroupings;
    }
    return guard ? tail : inside;
}

static Tail plan_statement(Planner *planner, Tail tail, Id id)
{
    Node node = ir_get(planner->ir, id);
    switch (node.op) {
    case OP_STORE: return plan_store(planner, tail, id);
    case OP_IF: return plan_branch(planner, tail, term_of(planner, node.a, false), node, node.a);
    case OP_FOR: return plan_loop(planner, tail, id);
    case OP_WHILE: return plan_while(planner, tail, id);
    case OP_BLOCK: return plan_block(planner, tail, id);
    case OP_BIND:
        planner_bind(planner, node.a,
                     (Meaning){.term = plan_value(planner, &tail, term_of(planner, node.b, false))});
        return plan_statements(planner, tail, node.c);
    case OP_ALLOCATE: plan_allocation(planner, &tail, node.a); return plan_statements(planner, tail, node.c);
    default: plan_value(planner, &tail, term_of(planner, node.a, false)); return tail;
    }
}

static unsigned suspects_at(const Suspect *suspect, Id id)
{
    if (!suspect)
        return 0;
    Id other = suspect->other_statement != NIL ? suspect->other_statement : suspect->statement;
    return (suspect->statement == id && suspect->loop_values) |
           (unsigned)(other == id && suspect->other_loop_values) << 1;
}

Tail plan_statements(Planner *planner, Tail tail, Id sequence)
{
    FOR_EACH_STATEMENT (id, planner->ir, sequence) {
        Context outside = planner_save(planner);
        unsigned found_before = planner->found;
        planner->found = suspects_at(planner->suspect, id);
        planner->here.suspects |= planner->found;
        tail = plan_statement(planner, tail, id);
        planner->found |= found_before;
        planner_restore(planner, outside);
    }
    return tail;
}

static void bind_parameters(Planner *planner, const ScalarInput *scalars, const Tensor *shapes)
{
    const Signature *signature = &planner->plan->signature;
    for (int i = 0; i < signature->scalars.count; i++) {
        Dtype type = (Dtype)ir_get(planner->ir, signature->scalars.at[i]).type;
        if (dtypes[type].kind != KIND_NONE)
            planner_bind(
                planner, signature->scalars.at[i],
                (Meaning){.term = plan_constant(planner, value_of_datum(scalars[i].value, type), type)});
    }
    for (int i = 0; i < signature->buffers.count; i++) {
        View *view = storage_add(planner, signature->buffers.at[i], i, shapes[i].shape);
        for (int axis = 0; axis < view->rank; axis++)
            view->extents[axis] = plan_constant(planner, value_integer(shapes[i].shape[axis]), TYPE_INT64);
    }
}

Plan *plan_make(Pool *pool, Function function, Rules rules, const ScalarInput *scalars, const Tensor *shapes,
                const Suspect *suspect)
{
    Plan *plan = NEW(pool, Plan, 1);
    *plan = (Plan){.function = function,
                   .rules = rules,
                   .signature = signature_of(pool, function),
                   .root = NEW(pool, Level, 1)};
    plan->root->trips = 1;
    slots_init(&plan->slots, pool);
    Planner planner = {.pool = pool,
                       .ir = function.ir,
                       .plan = plan,
                       .slots = &plan->slots,
                       .placement = rules == RULES_SERIAL ? NULL : placement_of(pool, function),
                       .suspect = suspect,
                       .meanings = NEW(pool, Meaning, function.id),
                       .here.level = plan->root};
    bind_parameters(&planner, scalars, shapes);
    plan_statements(&planner, &plan->body, ir_get(function.ir, function.id).b);
    plan_finish(plan);
    return plan;
}

/* Expressions and accesses. Whatever has an affine form that fits its type needs no check in a run. */
#include "interp/planner.h"
#include "spec/same.h"

#include <math.h>

enum { MAX_NOTED = 32 };
static const double MAX_DIRECT_CELLS = 1e15;

static Term *term_new(Planner *planner, TermKind kind, Id id)
{
    Term *term = NEW(planner->pool, Term, 1);
    term->kind = kind;
    term->id = id;
    return term;
}

Term *plan_constant(Planner *planner, Value value, Dtype type)
{
    Term *term = term_new(planner, TERM_CONSTANT, NIL);
    term->constant = value;
    if (dtype_is_integer(type) && value_is_defined(value) && (type != TYPE_UINT64 || value.m >= 0))
        term->form = affine_constant(value.m);
    return term;
}

Term *term_affine(Planner *planner, Affine form)
{
    Term *term = term_new(planner, form.count ? TERM_AFFINE : TERM_CONSTANT, NIL);
    term->constant = value_integer(form.constant);
    term->form = form;
    term->lanes = affine_lanes(planner->slots, form);
    return term;
}

static void term_inherit(Term *term, const Term *part)
{
    term->lanes |= part->lanes;
    if (!term->source) {
        term->source = part->source;
        term->follows_source = part->follows_source;
    }
}

Term *term_register(Planner *planner, const Term *value)
{
    Term *term = term_new(planner, TERM_REGISTER, value->id);
    term->place = planner->plan->register_count++;
    term_inherit(term, value);
    return term;
}

Term *term_ready(Planner *planner, Term *term)
{
    planner->mentioned |= term->lanes;
    if (term->kind == TERM_AFFINE) {
        term->kind = TERM_SLOT;
        term->place = affine_need(planner->slots, term->form);
    }
    return term;
}

Term *term_ready_rarely(Planner *planner, Term *term)
{
    planner->mentioned |= term->lanes;
    affine_need_parts(planner->slots, term->form);
    return term;
}

static void assume_slot(Planner *planner, Slot slot)
{
    const SlotInfo *all = planner->slots->all.at;
    for (; all[slot].formula.kind == FORMULA_MIN && planner->facts.count < MAX_NOTED;
         slot = all[slot].formula.a)
        PUSH(planner->pool, planner->facts, all[slot].formula.b);
    PUSH(planner->pool, planner->facts, slot);
}

void planner_assume(Planner *planner, const Term *condition)
{
    planner->here.control |= condition->form.valid ? condition->lanes : ~(Lanes)0;
    if (affine_slot(planner->slots, condition->form))
        assume_slot(planner, condition->form.summands->slot);
}

static Affine unless_known(const Planner *planner, Affine condition)
{
    for (int i = 0; affine_slot(planner->slots, condition) && i < planner->facts.count; i++)
        if (planner->facts.at[i] == condition.summands->slot)
            return affine_constant(true);
    return condition;
}

static Affine within(Planner *planner, Affine so_far, Affine index, Affine extent)
{
    Slots *slots = planner->slots;
    Affine above = unless_known(planner, affine_apply(slots, OP_GE, index, affine_constant(0)));
    Affine below = unless_known(planner, affine_apply(slots, OP_LT, index, extent));
    return affine_apply(slots, OP_AND, affine_apply(slots, OP_AND, so_far, above), below);
}

static void note_stride(const Slots *slots, Access *access, Affine offset)
{
    access->strided = true;
    for (int i = 0; i < offset.count; i++)
        if (offset.summands[i].slot == access->level->counter)
            access->stride = offset.summands[i].factor;
        else if (slots->all.at[offset.summands[i].slot].depth == access->level->depth)
            access->strided = false;
}

/* [bounds] Follows the indices through the windows to the storage. */
static void access_locate(Planner *planner, Access *access)
{
    const Storage *storage = &planner->plan->storages.at[access->storage];
    const View *view = access->view;
    Affine *cell = NEW(planner->pool, Affine, view->rank);
    for (int i = 0; i < view->rank; i++)
        cell[i] = access->indices[i]->form;
    Affine inside = affine_constant(true);
    for (;; view = view->source) {
        for (int i = 0; i < view->rank; i++)
            inside = within(planner, inside, cell[i], view->extents[i]->form);
        if (!view->source)
            break;
        Affine *outer = NEW(planner->pool, Affine, view->source->rank);
        for (int i = 0, inner = view->rank - view->source->rank; i < view->source->rank; i++, inner++)
            outer[i] = affine_add(planner->slots, view->starts[i]->form, 1,
                                  inner < 0 ? affine_constant(0) : cell[inner]);
        cell = outer;
    }
    Affine offset = affine_constant(0);
    for (int i = 0; i < storage->rank; i++) {
        affine_need_parts(planner->slots, cell[i]);
        offset = affine_add(planner->slots, cell[i], storage->shape[i], offset);
    }
    access->cell = cell;
    access->direct = inside.valid && offset.valid && storage->count < MAX_DIRECT_CELLS;
    if (access->direct) {
        access->inside = affine_need(planner->slots, inside);
        access->offset = affine_need(planner->slots, offset);
        note_stride(planner->slots, access, offset);
    }
    planner->plan->may_stray |= access->inside != SLOT_TRUE;
}

static void lower_to(int64_t *least, int64_t extent)
{
    if (*least == 0 || extent < *least)
        *least = extent;
}

void planner_note_index(Planner *planner, const Term *index, int64_t extent)
{
    if (!index->source || extent <= 0)
        return;
    Storage *source = &planner->plan->storages.at[index->source - 1];
    lower_to(&source->reached_extent, extent);
    if (index->follows_source)
        lower_to(&source->direct_extent, extent);
}

/* [race] The accumulator of a reduction does not race across the threads that it reduces over. */
static bool is_accumulator(const Planner *planner, Id id)
{
    const Reduction *reduction = planner->here.reduction;
    return reduction && (ir_get(planner->ir, id).op == OP_STORE ||
                         reduction_accumulator_loaded(planner->ir, reduction, id) >= 0);
}

/* [race] Lowering runs it before any thread's step, so it may not undo another thread's. */
static bool is_init_store(const Reduction *reduction, Id id)
{
    for (int i = 0; i < reduction->accumulators.count; i++)
        if (id == reduction->accumulators.at[i].init_store)
            return true;
    return false;
}

/* The concurrent loops that move a window. */
static Lanes view_lanes(const View *view)
{
    Lanes lanes = 0;
    for (; view->source; view = view->source)
        for (int i = 0; i < view->source->rank; i++)
            lanes |= view->starts[i]->lanes;
    return lanes;
}

Access *access_of(Planner *planner, Id id)
{
    Node node = ir_get(planner->ir, id);
    const View *view = planner->meanings[node.a].view;
    if (!view)
        return NULL;
    Access *access = NEW(planner->pool, Access, 1);
    *access = (Access){.id = id,
                       .storage = view->storage,
                       .is_store = node.op == OP_STORE,
                       .view = view,
                       .indices = NEW(planner->pool, Term *, view->rank),
                       .level = planner->here.level,
                       .exempt = planner->here.twins,
                       .control = planner->here.control};
    int axis = 0;
    FOR_EACH (index, planner->ir, node.b) {
        access->indices[axis] = term_ready_rarely(planner, term_of(planner, index, true));
        if (view->extents[axis]->form.valid)
            planner_note_index(planner, access->indices[axis],
                               affine_range(planner->slots, view->extents[axis]->form).high);
        axis++;
    }
    planner->mentioned |= view_lanes(view);
    if (is_accumulator(planner, id)) {
        access->reduction = planner->here.reduction;
        access->is_init = is_init_store(planner->here.reduction, id);
        access->exempt |= access->is_init ? 0 : planner->here.reduced;
        access->reduction_start = planner->here.reduction_start;
        access->reduced_axes = planner->here.reduced_axes;
    }
    access_locate(planner, access);
    access->number = planner->plan->accesses.count;
    PUSH(planner->pool, planner->plan->accesses, access);
    planner->plan->storages.at[view->storage].stored |= access->is_store;
    return access;
}

/* [binding] Evaluating it is the fault. */
static Term *plan_unbound(Planner *planner, Id id)
{
    planner->plan->may_stray = true;
    return term_new(planner, TERM_UNBOUND, id);
}

static Term *plan_load(Planner *planner, Id id)
{
    Term *replacement = planner->replacement;
    planner->replacement = NULL;
    Access *access = access_of(planner, id);
    planner->replacement = replacement;
    if (!access)
        return plan_unbound(planner, id);
    Term *term = term_new(planner, TERM_LOAD, id);
    term->access = access;
    term->lanes = view_lanes(access->view);
    for (int i = 0; i < access->view->rank; i++)
        term->lanes |= access->indices[i]->lanes;
    const Storage *storage = &planner->plan->storages.at[access->storage];
    term->source = dtype_is_integer(storage->type) ? storage->parameter + 1 : 0;
    term->follows_source = true;
    return term;
}

static Term *plan_if_then_else(Planner *planner, Id id, bool checked)
{
    Node node = ir_get(planner->ir, id);
    Term *condition = term_of(planner, node.a, checked);
    if (condition->kind == TERM_CONSTANT && value_is_defined(condition->constant))
        return term_of(planner, condition->constant.m ? node.b : node.c, checked);
    Term *term = term_new(planner, TERM_IF_THEN_ELSE, id);
    Context outside = planner_save(planner);
    term->operands[0] = term_ready(planner, condition);
    planner_assume(planner, condition);
    term->operands[1] = term_ready(planner, term_of(planner, node.b, checked));
    planner_restore(planner, outside);
    term->operands[2] = term_ready(planner, term_of(planner, node.c, checked));
    for (int i = 2; i >= 0; i--)
        term_inherit(term, term->operands[i]);
    return term;
}

static Term *plan_let(Planner *planner, Id id, bool checked)
{
    Node node = ir_get(planner->ir, id);
    Term *value = term_of(planner, node.b, checked);
    Term *name = value->form.valid ? value : term_register(planner, value);
    Context outside = planner_save(planner);
    planner_bind(planner, node.a, (Meaning){.term = name});
    Term *body = term_of(planner, node.c, checked);
    planner_restore(planner, outside);
    if (name == value)
        return body;
    Term *term = term_new(planner, TERM_LET, id);
    term->place = name->place;
    term->operands[0] = term_ready(planner, value);
    term->operands[1] = term_ready(planner, body);
    term_inherit(term, body);
    return term;
}

/* Notes what the choice of inputs should know. */
static void note_operation(Planner *planner, Operation operation, Term *const *operands)
{
    Plan *plan = planner->plan;
    bool compares =
        operation.op == OP_MIN || operation.op == OP_MAX || (OP_EQ <= operation.op && operation.op <= OP_GE);
    plan->compares_data |= compares;
    plan->uses_functions |= operation.op == OP_MATH;
    plan->rounds |= operation.op == OP_CAST && !dtype_holds(operation.type, operation.operand_type);
    for (int i = 0; compares && i < 2 && operands[i] && plan->constants.count < MAX_NOTED; i++) {
        Value value = operands[i]->constant;
        if (operands[i]->kind == TERM_CONSTANT && value.d == 1 && value.m != 0)
            PUSH(planner->pool, plan->constants, ldexp((double)value.m, value.e));
    }
}

static Affine operation_form(Planner *planner, Operation operation, Term *const *operands)
{
    bool unchanged =
        operation.op == OP_CAST || (operation.op == OP_MATH && operation.function == MATH_LIKELY);
    Affine form = operands[0]->form;
    if (!unchanged)
        form = affine_apply(planner->slots, operation.op, form, operands[1] ? operands[1]->form : form);
    if (!form.valid || !dtype_is_integer(operation.type))
        return (Affine){0};
    Range range = affine_range(planner->slots, form);
    bool fits = range.low >= dtype_min(operation.type) &&
                (range.high < 0 || (uint64_t)range.high <= dtype_max(operation.type));
    return fits ? form : (Affine){0};
}

static TermKind float_kind(Operation operation)
{
    if (!dtype_is_float(operation.type))
        return TERM_OPERATION;
    return operation.op == OP_ADD   ? TERM_ADD
           : operation.op == OP_SUB ? TERM_SUBTRACT
           : operation.op == OP_MUL ? TERM_MULTIPLY
                                    : TERM_OPERATION;
}

static Term *term_operation(Planner *planner, Operation operation, Term *const *operands, Id id, bool checked)
{
    Affine form = operation_form(planner, operation, operands);
    if (form.valid)
        return term_affine(planner, form);
    if (operation.op == OP_CAST && dtype_is_float(operation.operand_type) &&
        dtype_holds(operation.type, operation.operand_type))
        return operands[0];
    note_operation(planner, operation, operands);
    Term *term = term_new(planner, float_kind(operation), id);
    term->operation = operation;
    term->checked = checked;
    for (int i = 0; i < 3 && operands[i]; i++) {
        term->operands[i] = term_ready(planner, operands[i]);
        term_inherit(term, operands[i]);
    }
    term->follows_source &= operation.op == OP_CAST || (OP_ADD <= operation.op && operation.op <= OP_MUL);
    planner->plan->may_stray |= dtype_is_integer(operation.type) &&
                                (checked || (OP_DIV <= operation.op && operation.op <= OP_FLOOR_MOD));
    if (term->kind == TERM_ADD && operands[1] && operands[1]->kind == TERM_MULTIPLY) {
        term->kind = TERM_MULTIPLY_ADD;
        term->operands[1] = operands[1]->operands[0];
        term->operands[2] = operands[1]->operands[1];
    }
    return term;
}

Term *term_condition(Planner *planner, Op op, Dtype operand_type, Term *left, Term *right, Id id)
{
    Operation operation = {.op = op, .type = TYPE_BOOL, .operand_type = operand_type};
    return term_operation(planner, operation, (Term *[]){left, right, NULL}, id, true);
}

/* A size is worth trying past a constant that divides, lessens or bounds it, and past the reach of an index that it
 * bounds. */
static void note_tile(Planner *planner, Node node, Term *const *operands)
{
    bool splits = node.op == OP_FLOOR_DIV || node.op == OP_SUB || node.op == OP_MIN || node.op == OP_MAX ||
                  (OP_LT <= node.op && node.op <= OP_GE);
    if (!splits || !operands[0]->form.valid || operands[1]->kind != TERM_CONSTANT)
        return;
    Node right = ir_get(planner->ir, node.b);
    int64_t tile = 0;
    if (right.op == OP_INT && operands[0]->kind == TERM_CONSTANT)
        tile = right.k;
    else if (right.op != OP_INT && node.op == OP_LT)
        tile = affine_range(planner->slots, operands[0]->form).high + 1;
    if (tile > 1 && planner->plan->tiles.count < MAX_NOTED)
        PUSH(planner->pool, planner->plan->tiles, tile);
}

static Term *plan_operation(Planner *planner, Id id, bool checked)
{
    Node node = ir_get(planner->ir, id);
    Term *operands[3] = {term_of(planner, node.a, checked)};
    operands[1] = node.b != NIL ? term_of(planner, node.b, checked) : NULL;
    operands[2] = node.c != NIL ? term_of(planner, node.c, checked) : NULL;
    if (operands[1])
        note_tile(planner, node, operands);
    return term_operation(planner, operation_of(planner->ir, id), operands, id, checked);
}

Term *term_of(Planner *planner, Id expression, bool checked)
{
    Node node = ir_get(planner->ir, expression);
    if (planner->replacement && expressions_same(planner->ir, expression, planner->replaced))
        return planner->replacement;
    switch (node.op) {
    case OP_INT:
    case OP_FLOAT: return plan_constant(planner, value_of_literal(node), (Dtype)node.type);
    case OP_UNDEF: return plan_constant(planner, value_undefined(CAUSE_UNDEF, expression), (Dtype)node.type);
    case OP_VAR: {
        Term *term = planner->meanings[expression].term;
        return term ? term : plan_unbound(planner, expression);
    }
    case OP_FAULT: return plan_unbound(planner, expression);
    case OP_LOAD: return plan_load(planner, expression);
    case OP_IF_THEN_ELSE: return plan_if_then_else(planner, expression, checked);
    case OP_LET: return plan_let(planner, expression, checked);
    default: return plan_operation(planner, expression, checked);
    }
}

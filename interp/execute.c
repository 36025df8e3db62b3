/* The serial meaning, one function for each construct. */
#include "interp/machine.h"
#include "spec/printer.h"

#include <inttypes.h>

typedef Value Evaluator(Machine *machine, const Term *term);
static Evaluator evaluate_constant, evaluate_affine, evaluate_slot, evaluate_register, evaluate_unbound,
    evaluate_load, evaluate_add, evaluate_subtract, evaluate_multiply, evaluate_multiply_add,
    evaluate_operation, evaluate_if_then_else, evaluate_let;

/* By TermKind. */
static Evaluator *const evaluators[] = {
    evaluate_constant,  evaluate_affine,       evaluate_slot,     evaluate_register, evaluate_unbound,
    evaluate_load,      evaluate_add,          evaluate_subtract, evaluate_multiply, evaluate_multiply_add,
    evaluate_operation, evaluate_if_then_else, evaluate_let};

/* The cell, if the access is in bounds and needs no bookkeeping. */
static inline Value *plain_cell(const Machine *machine, const Access *access)
{
    Value *cells = machine->memories[access->storage].plain;
    return cells && machine->slots[access->inside] ? &cells[machine->slots[access->offset]] : NULL;
}

static inline Value evaluate(Machine *machine, const Term *term)
{
    const Value *cell = term->kind == TERM_LOAD ? plain_cell(machine, term->access) : NULL;
    return cell ? *cell : evaluators[term->kind](machine, term);
}

static const char *text_of(Machine *machine, Id expression)
{
    return expression_print(machine->pool, machine->plan->function.ir, expression);
}

/* [undefined] An undefined value is a fault on reaching an index or a branch. */
static int64_t evaluate_decisive(Machine *machine, const Term *term, const char *use, Id where)
{
    if (term->kind == TERM_SLOT)
        return machine->slots[term->place];
    Value value = evaluate(machine, term);
    if (!value_is_defined(value))
        machine_fault_undefined(machine, value, pool_format(machine->pool, "%s is undefined", use), where);
    return value.m;
}

/* [bounds] Out of bounds faults, even if the value is unused. */
static void check_bounds(Machine *machine, const Access *access, const View *view, const int64_t *indices)
{
    int64_t extents[MAX_RANK];
    bool inside = true;
    for (int axis = 0; axis < view->rank; axis++) {
        extents[axis] = evaluate_decisive(machine, view->extents[axis], "an extent", access->id);
        inside = inside && 0 <= indices[axis] && indices[axis] < extents[axis];
    }
    const Ir *ir = machine->plan->function.ir;
    if (!inside)
        machine_fault(
            machine, FAULT_OUT_OF_BOUNDS, "bounds", access->id, "%s is %s out of bounds: the shape is %s",
            cell_text(machine->pool, ir, view->buffer, indices), access->is_store ? "written" : "read",
            indices_text(machine->pool, view->rank, extents));
}

void storage_indices(Machine *machine, const Access *access, int64_t *indices)
{
    const View *view = access->view;
    const Storage *storage = &machine->plan->storages.at[access->storage];
    if (machine->slots[access->inside]) {
        for (int axis = 0; axis < storage->rank; axis++)
            indices[axis] = affine_value(access->cell[axis], machine->slots);
        return;
    }
    for (int axis = 0; axis < view->rank; axis++)
        indices[axis] = evaluate_decisive(machine, access->indices[axis], "an index", access->id);
    for (check_bounds(machine, access, view, indices); view->source;
         check_bounds(machine, access, view, indices)) {
        for (int axis = view->source->rank - 1, inner = view->rank - 1; axis >= 0; axis--, inner--) {
            uint64_t start = (uint64_t)evaluate_decisive(machine, view->starts[axis], "an index", access->id);
            indices[axis] = (int64_t)(start + (uint64_t)(inner < 0 ? 0 : indices[inner]));
        }
        view = view->source;
    }
    for (int axis = 0; axis < storage->rank; axis++)
        if (indices[axis] >= storage->shape[axis])
            machine_give_up(machine, "a buffer whose extent depends on data is too large");
}

static inline int64_t storage_offset(Machine *machine, const Access *access)
{
    if (machine->slots[access->inside])
        return machine->slots[access->offset];
    int64_t indices[MAX_RANK];
    const Storage *storage = &machine->plan->storages.at[access->storage];
    storage_indices(machine, access, indices);
    return offset_of_indices(storage->rank, storage->shape, indices);
}

static Value cell_load(Machine *machine, const Access *access, int64_t offset)
{
    const Memory *memory = &machine->memories[access->storage];
    Value value = memory->histories ? history_load(machine, access, offset) : memory->cells[offset];
    return value_is_defined(value) || value_origin(value) != NIL
               ? value
               : value_undefined(value_cause(value), access->id);
}

static Value focused_load(Machine *machine, const Access *access)
{
    const Storage *storage = &machine->plan->storages.at[access->storage];
    int64_t indices[MAX_RANK];
    storage_indices(machine, access, indices);
    machine->numbers->work += 3;
    if (!storage->stored)
        return initial_value(machine, access->storage, indices, access->id);
    int64_t offset = focus_offset(machine->focus, access->storage, indices);
    if (offset >= 0)
        return cell_load(machine, access, offset);
    focus_want(machine->focus, access->storage, indices);
    return value_undefined(CAUSE_UNWRITTEN, access->id);
}

static Value evaluate_load(Machine *machine, const Term *term)
{
    const Access *access = term->access;
    return machine->focus ? focused_load(machine, access)
                          : cell_load(machine, access, storage_offset(machine, access));
}

static Value evaluate_constant(Machine *machine, const Term *term)
{
    (void)machine;
    return term->constant;
}

static Value evaluate_affine(Machine *machine, const Term *term)
{
    return value_integer(affine_value(term->form, machine->slots));
}

static Value evaluate_slot(Machine *machine, const Term *term)
{
    return value_integer(machine->slots[term->place]);
}

static Value evaluate_register(Machine *machine, const Term *term)
{
    return machine->registers[term->place];
}

/* [binding] A variable or buffer that is evaluated, loaded or stored must be bound. */
_Noreturn static void fault_unbound(Machine *machine, Id use)
{
    const Ir *ir = machine->plan->function.ir;
    bool is_variable = ir_get(ir, use).op == OP_VAR;
    machine_fault(machine, FAULT_ILL_FORMED, "binding", is_variable ? machine->statement : use,
                  "nothing binds the %s %s", is_variable ? "variable" : "buffer",
                  ir_text(ir, is_variable ? use : ir_get(ir, use).a));
}

static Value evaluate_unbound(Machine *machine, const Term *term)
{
    const Ir *ir = machine->plan->function.ir;
    if (ir_get(ir, term->id).op == OP_FAULT)
        machine_fault(machine, FAULT_ILL_FORMED, "assertion", term->id, "%s", ir_text(ir, term->id));
    fault_unbound(machine, term->id);
}

static Value evaluate_add(Machine *machine, const Term *term)
{
    Value left = evaluate(machine, term->operands[0]);
    return value_add(machine->numbers, left, evaluate(machine, term->operands[1]));
}

static Value evaluate_subtract(Machine *machine, const Term *term)
{
    Value left = evaluate(machine, term->operands[0]);
    return value_subtract(machine->numbers, left, evaluate(machine, term->operands[1]));
}

static Value evaluate_multiply(Machine *machine, const Term *term)
{
    Value left = evaluate(machine, term->operands[0]);
    return value_multiply(machine->numbers, left, evaluate(machine, term->operands[1]));
}

static Value evaluate_multiply_add(Machine *machine, const Term *term)
{
    Value sum = evaluate(machine, term->operands[0]);
    Value left = evaluate(machine, term->operands[1]);
    return value_add(machine->numbers, sum,
                     value_multiply(machine->numbers, left, evaluate(machine, term->operands[2])));
}

/* [bounds] T.Select, `and` and `or` evaluate all their operands.
 * [integer] Dividing by zero faults, and so does overflow in an index, extent, binding or predicate. */
static Value evaluate_operation(Machine *machine, const Term *term)
{
    Value operands[3];
    for (int i = 0; i < 3 && term->operands[i]; i++)
        operands[i] = evaluate(machine, term->operands[i]);
    Fault fault = FAULT_NONE;
    Value value = operation_apply(machine->numbers, term->operation, operands, &fault);
    if (fault == FAULT_DIVISION_BY_ZERO)
        machine_fault(machine, fault, "integer", term->id, "%s divides by zero", text_of(machine, term->id));
    if (fault == FAULT_OVERFLOW && term->checked)
        machine_fault(machine, fault, "integer", term->id, "%s overflows %s", text_of(machine, term->id),
                      dtypes[term->operation.type].name);
    return value;
}

/* [bounds] T.if_then_else evaluates one side. */
static Value evaluate_if_then_else(Machine *machine, const Term *term)
{
    return evaluate(
        machine,
        term->operands[evaluate_decisive(machine, term->operands[0], "a condition", term->id) ? 1 : 2]);
}

static Value evaluate_let(Machine *machine, const Term *term)
{
    machine->registers[term->place] = evaluate(machine, term->operands[0]);
    return evaluate(machine, term->operands[1]);
}

static void cell_store(Machine *machine, const Step *step, int64_t offset, Value value)
{
    const Access *access = step->access;
    const Memory *memory = &machine->memories[access->storage];
    if (offset == machine->watched_offset && access->storage == machine->conditions.watched.buffer)
        machine->execution.writer = step->id;
    if (memory->histories)
        history_store(machine, access, offset, value);
    else
        memory->cells[offset] = value;
}

/* A store to an untracked cell is left out, unless the focus is on the store itself. */
static void focused_store(Machine *machine, const Step *step)
{
    int storage = step->access->storage;
    int64_t indices[MAX_RANK];
    bool forced = focus_forces(machine, step);
    if (!forced && !machine->slots[step->access->inside] && !focus_needs_step(machine, step))
        return;
    storage_indices(machine, step->access, indices);
    machine->numbers->work += 3;
    int64_t offset = focus_offset(machine->focus, storage, indices);
    if (offset < 0 && !forced)
        return;
    Value value = evaluate(machine, step->value);
    if (offset >= 0)
        cell_store(machine, step, offset, value);
    else if (!machine->conditions.hunting)
        focus_want(machine->focus, storage, indices);
}

static inline void run_store(Machine *machine, const Step *step)
{
    if (!step->access)
        fault_unbound(machine, step->id);
    if (machine->focus) {
        focused_store(machine, step);
        return;
    }
    Value value = evaluate(machine, step->value);
    Value *cell = plain_cell(machine, step->access);
    if (cell)
        *cell = value;
    else
        cell_store(machine, step, storage_offset(machine, step->access), value);
}

static bool another_thread_wrote(const Machine *machine, Lanes threads, const History *history)
{
    for (; threads; threads &= threads - 1) {
        int lane = __builtin_ctzll(threads);
        if (machine->lanes[lane].start <= history->written &&
            history->written < machine->lanes[lane].iteration)
            return true;
    }
    return false;
}

static void check_regrouping(Machine *machine, const Regrouping *regrouping)
{
    Value direct = evaluate(machine, regrouping->direct);
    Value merged = evaluate(machine, regrouping->merged);
    if (!value_is_defined(direct) || !value_is_defined(merged) ||
        !values_differ(machine->numbers, direct, merged))
        return;
    const Ir *ir = machine->plan->function.ir;
    Id buffer = ir_get(ir, regrouping->store).a;
    Dtype type = (Dtype)ir_get(ir, buffer).type;
    machine->execution.cannot_regroup = true;
    machine_fault(
        machine, FAULT_RACE, "race", regrouping->store,
        "threads cannot share this reduction: a step leaves %s in %s, but %s if its thread starts from "
        "the init and then merges its result",
        value_text(machine->pool, machine->numbers, direct, type), ir_text(ir, buffer),
        value_text(machine->pool, machine->numbers, merged, type));
}

/* [race] In another order, the init is due where the reduction has not yet written its accumulator. */
static bool init_is_due(Machine *machine, const Step *init)
{
    const Access *accumulator = init->access;
    int64_t indices[MAX_RANK];
    storage_indices(machine, accumulator, indices);
    const Storage *storage = &machine->plan->storages.at[accumulator->storage];
    const Memory *memory = &machine->memories[accumulator->storage];
    int64_t offset = machine->focus ? focus_offset(machine->focus, accumulator->storage, indices)
                                    : offset_of_indices(storage->rank, storage->shape, indices);
    if (offset < 0 || !reduction_has_written(machine, accumulator, offset))
        return true;
    for (const Regrouping *regrouping = init->regroupings; regrouping; regrouping = regrouping->next)
        if (machine->conditions.order == THREADS_BACKWARD &&
            another_thread_wrote(machine, regrouping->threads, &memory->histories[offset]))
            check_regrouping(machine, regrouping);
    return false;
}

static bool condition_holds(Machine *machine, const Step *step)
{
    if (step->access && machine->conditions.order != THREADS_AS_WRITTEN)
        return init_is_due(machine, step);
    return evaluate_decisive(machine, step->value, "a condition", step->id);
}

static inline void run_if(Machine *machine, const Step *step)
{
    bool plain = step->value->kind == TERM_SLOT && !step->access;
    if (!plain && machine->focus && !focus_needs_step(machine, step))
        return;
    const Step *branch = (plain ? machine->slots[step->value->place] : condition_holds(machine, step))
                             ? step->body
                             : step->otherwise;
    if (branch)
        steps_run(machine, branch);
    while (branch && step->repeats && condition_holds(machine, step))
        steps_run(machine, branch);
}

static void run_loop(Machine *machine, const Step *step);

/* [scope] Under two nested loops on one thread axis, nothing may depend on the outer one. */
_Noreturn static void fault_twin(Machine *machine, const Step *step)
{
    machine_fault(
        machine, FAULT_SCOPE, "scope", step->id,
        "this loop lies in another on %s, and its body depends on that one; lowering merges the two",
        loop_kind_name((LoopKind)ir_get(machine->plan->function.ir, step->id).k));
}

static inline __attribute__((always_inline)) void run_steps(Machine *machine, const Step *step)
{
    for (; step; step = step->next) {
        machine->statement = step->id;
        if (step->kind == STEP_STORE) {
            run_store(machine, step);
        } else if (step->kind == STEP_IF) {
            run_if(machine, step);
        } else if (step->kind == STEP_LOOP) {
            run_loop(machine, step);
        } else if (step->kind == STEP_LET) {
            if (machine->focus && !focus_needs_rest(machine, step))
                return;
            machine->registers[step->place] = evaluate(machine, step->value);
        } else {
            fault_twin(machine, step);
        }
    }
}

void steps_run(Machine *machine, const Step *steps)
{
    run_steps(machine, steps);
}

/* [lifetime] A buffer is fresh in each iteration of the loop that it lives in. */
static inline void begin_iteration(Machine *machine, const Level *level, int64_t number)
{
    machine->clock++;
    for (int i = 0; i < level->fresh.count; i++)
        machine->memories[level->fresh.at[i]].born = machine->clock;
    if (level->concurrent) {
        machine->lanes[level->lanes - 1].iteration = machine->clock;
        machine->later = number ? machine->later | level_lane(level) : machine->later & ~level_lane(level);
    }
    if (level->picks_thread) {
        Name *name = level->kind >= LOOP_THREAD_X ? &machine->thread : &machine->block;
        Name index = (Name)number % ((1 << AXIS_BITS) - 1) + 1;
        *name = (*name & ~axis_mask(level->kind)) | index << axis_shift(level->kind);
    }
}

void iterations_run(Machine *machine, const Iterations *iterations, int64_t first, int64_t count)
{
    const Level *level = iterations->loop->level;
    const Step *body = iterations->loop->body;
    const Formula *prologue = level->prologue.at;
    int formula_count = level->prologue.count;
    bool timed = level->concurrent || level->picks_thread || level->fresh.count > 0;
    int64_t *slots = machine->slots;
    int64_t direction = iterations->backward ? -1 : 1;
    for (int64_t number = iterations->backward ? first + count - 1 : first; count > 0;
         count--, number += direction) {
        if (++machine->numbers->work >= machine->next_poll)
            machine_poll(machine);
        slots[level->counter] = iterations->start + number * iterations->stride;
        for (int i = 0; i < formula_count; i++)
            slots[prologue[i].target] = formula_value(&prologue[i], slots);
        if (timed)
            begin_iteration(machine, level, number);
        run_steps(machine, body);
    }
}

/* [block] A loop goes from its start, by its step, while below start + extent. */
static int64_t loop_bounds(Machine *machine, const Step *step, Iterations *iterations)
{
    iterations->start = evaluate_decisive(machine, step->start, "the start of a loop", step->id);
    int64_t extent = evaluate_decisive(machine, step->extent, "an extent", step->id);
    iterations->stride = evaluate_decisive(machine, step->stride, "the step of a loop", step->id);
    if (!step->cannot_fault) {
        const Ir *ir = machine->plan->function.ir;
        Dtype type = (Dtype)ir_get(ir, ir_get(ir, step->id).a).type;
        __int128 last = (__int128)iterations->start + extent - 1;
        if (iterations->stride <= 0)
            machine_fault(machine, FAULT_ILL_FORMED, "block", step->id, "the step of this loop is %" PRId64,
                          iterations->stride);
        if (extent > 0 && (last > dtype_max(type) || last > INT64_MAX))
            machine_fault(machine, FAULT_OVERFLOW, "integer", step->id, "the end of this loop overflows %s",
                          dtypes[type].name);
    }
    if (step->end) {
        int64_t live = evaluate(machine, step->end).m - iterations->start;
        extent = live < extent ? live : extent;
    }
    return extent <= 0 || iterations->stride == 1 ? extent : (extent - 1) / iterations->stride + 1;
}

static void run_loop(Machine *machine, const Step *step)
{
    enum { LEAST_PRODUCTS = 8 };
    const Level *level = step->level;
    if ((level->fetched & machine->later) && !machine->repeat_fetches)
        return;
    if (machine->focus && !step->cannot_fault && !focus_needs_step(machine, step))
        return;
    Iterations iterations = {step,
                             .backward = level->reorderable && machine->conditions.order == THREADS_BACKWARD};
    int64_t count = loop_bounds(machine, step, &iterations);
    Name thread = machine->thread;
    Name block = machine->block;
    if (level->starts_kernel)
        machine->kernel_start = ++machine->clock;
    if (level->starts_reduction)
        machine->reduction_starts[level->depth] = ++machine->clock;
    if (level->concurrent)
        machine->lanes[level->lanes - 1].start = machine->clock + 1;
    if (machine->focus)
        focus_run_loop(machine, &iterations, 0, count);
    else if (level->sums_products && count >= LEAST_PRODUCTS)
        products_run(machine, &iterations, count);
    else
        iterations_run(machine, &iterations, 0, count);
    machine->thread = thread;
    machine->block = block;
}

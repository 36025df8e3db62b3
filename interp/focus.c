/* Focused runs. Each storage has a box of tracked cells, and only iterations that may change one are run. A
 * run that never reads outside the boxes gives those cells the values that a full run would. */
#include "interp/machine.h"
#include "interp/survey.h"

enum {
    PATIENT_GROWTHS = 4, /* after that a box doubles, or a recurrence would take a run for each cell */
    SHORT_STRETCH = 16   /* of an innermost loop: cheaper to run than to halve */
};

typedef struct {
    bool tracked, wanted;
    int growths;
    Range *box, *next;
} Tracking;

struct Focus {
    const Plan *plan;
    Tracking *trackings; /* by storage */
    Survey survey;
    bool later; /* the surveyed stretch leaves out the first iteration */
    bool missed;
    bool sparse; /* most stores change nothing, and it pays to show that */
};

Focus *focus_new(Pool *pool, const Plan *plan, Conditions conditions)
{
    Focus *focus = NEW(pool, Focus, 1);
    focus->plan = plan;
    focus->trackings = NEW(pool, Tracking, plan->storages.count);
    focus->survey = (Survey){.plan = plan};
    for (int i = 0; i < plan->storages.count; i++) {
        focus->trackings[i].box = NEW(pool, Range, plan->storages.at[i].rank);
        focus->trackings[i].next = NEW(pool, Range, plan->storages.at[i].rank);
        focus->sparse |=
            plan->storages.at[i].parameter >= 0 && conditions.sources[i].pattern >= PATTERN_SPARSE;
    }
    if (conditions.watched.indices)
        focus_want(focus, conditions.watched.buffer, conditions.watched.indices);
    return focus;
}

bool focus_missed(const Focus *focus)
{
    return focus->missed;
}

void focus_want(Focus *focus, int storage, const int64_t *indices)
{
    Tracking *tracking = &focus->trackings[storage];
    for (int axis = 0; axis < focus->plan->storages.at[storage].rank; axis++) {
        Range *range = &tracking->next[axis];
        bool first = !tracking->tracked && !tracking->wanted;
        range->low = first || indices[axis] < range->low ? indices[axis] : range->low;
        range->high = first || indices[axis] > range->high ? indices[axis] : range->high;
    }
    tracking->wanted = focus->missed = true;
}

static void widen(Range *next, Range box, int64_t extent)
{
    int64_t width = next->high - next->low + 1;
    if (next->low < box.low)
        next->low = next->low > width ? next->low - width : 0;
    if (next->high > box.high)
        next->high = extent - 1 - next->high > width ? next->high + width : extent - 1;
}

void focus_begin(Focus *focus)
{
    for (int i = 0; i < focus->plan->storages.count; i++) {
        const Storage *storage = &focus->plan->storages.at[i];
        Tracking *tracking = &focus->trackings[i];
        if (!tracking->wanted)
            continue;
        tracking->growths++;
        for (int axis = 0; axis < storage->rank; axis++) {
            if (tracking->growths > PATIENT_GROWTHS)
                widen(&tracking->next[axis], tracking->box[axis], storage->shape[axis]);
            tracking->box[axis] = tracking->next[axis];
        }
        tracking->tracked = true;
        tracking->wanted = false;
    }
    focus->missed = false;
}

double focus_cell_count(const Focus *focus, int storage)
{
    const Tracking *tracking = &focus->trackings[storage];
    double count = tracking->tracked;
    for (int axis = 0; axis < focus->plan->storages.at[storage].rank; axis++)
        count *= (double)(tracking->box[axis].high - tracking->box[axis].low + 1);
    return count;
}

void focus_cell_at(const Focus *focus, int storage, int64_t offset, int64_t *indices)
{
    const Range *box = focus->trackings[storage].box;
    for (int axis = focus->plan->storages.at[storage].rank - 1; axis >= 0; axis--) {
        int64_t width = box[axis].high - box[axis].low + 1;
        indices[axis] = box[axis].low + offset % width;
        offset /= width;
    }
}

int64_t focus_offset(const Focus *focus, int storage, const int64_t *indices)
{
    const Range *box = focus->trackings[storage].box;
    int64_t offset = focus->trackings[storage].tracked ? 0 : -1;
    for (int axis = 0; offset >= 0 && axis < focus->plan->storages.at[storage].rank; axis++) {
        bool inside = box[axis].low <= indices[axis] && indices[axis] <= box[axis].high;
        offset = inside ? offset * (box[axis].high - box[axis].low + 1) + indices[axis] - box[axis].low : -1;
    }
    return offset;
}

/* What the cells of an access now hold, if that is plainly one value, and no placement rule needs to
 * see it. */
static bool present_value(Machine *machine, const Access *access, Value *value)
{
    const Focus *focus = machine->focus;
    const Storage *storage = &machine->plan->storages.at[access->storage];
    Range box[MAX_RANK];
    int64_t indices[MAX_RANK] = {0};
    bool single = true;
    bool concurrent =
        machine->plan->rules != RULES_SERIAL && (access->level->lanes > 0 || access->level->in_kernel);
    if (survey_slot(&focus->survey, access->inside).low == 0 ||
        (storage->stored && (concurrent || storage->fetched)) || storage->home->depth >= focus->survey.depth)
        return false;
    for (int axis = 0; axis < storage->rank; axis++) {
        box[axis] = survey_form(&focus->survey, access->cell[axis]);
        indices[axis] = box[axis].low;
        single = single && box[axis].low == box[axis].high;
        if (box[axis].low < 0 || box[axis].low >= storage->shape[axis])
            return false;
    }
    if (!storage->stored) {
        *value = initial_value(machine, access->storage, indices, NIL);
        return single || (storage->parameter >= 0 &&
                          source_is_blank(&machine->conditions.sources[access->storage], box));
    }
    int64_t offset = single ? focus_offset(focus, access->storage, indices) : -1;
    const Memory *memory = &machine->memories[access->storage];
    if (offset < 0 || (memory->histories && memory->histories[offset].written < memory->born))
        return false;
    *value = memory->cells[offset];
    return true;
}

/* The one value that a term has throughout the survey, as long as no tracked cell changes. */
static bool steady_value(Machine *machine, const Term *term, Value *value)
{
    Value operands[3] = {0};
    Fault fault = FAULT_NONE;
    machine->focus->survey.work += 2;
    if (term->kind == TERM_CONSTANT) {
        *value = term->constant;
        return true;
    }
    if (term->kind == TERM_LOAD)
        return present_value(machine, term->access, value);
    if (term->kind < TERM_ADD || term->kind > TERM_OPERATION)
        return false;
    for (int i = 0; i < 3 && term->operands[i]; i++)
        if (!steady_value(machine, term->operands[i], &operands[i]))
            return false;
    if (term->kind == TERM_MULTIPLY_ADD)
        operands[1] = value_multiply(machine->numbers, operands[1], operands[2]);
    *value = operation_apply(machine->numbers, term->operation, operands, &fault);
    return fault == FAULT_NONE;
}

/* If every store of a stretch would leave its cell as it is now, then so does the stretch. */
static bool changes_nothing(Machine *machine, const Step *store)
{
    Value old;
    Value new;
    return present_value(machine, store->access, &old) && value_is_defined(old) &&
           steady_value(machine, store->value, &new) && value_is_defined(new) &&
           value_order(machine->numbers, old, new) == ORDER_EQUAL;
}

static bool may_be_suspect(const Focus *focus, const Step *step)
{
    for (int i = 0; i < MAX_SUSPECTS; i++) {
        bool pinned = step->suspects >> i & 1;
        for (int j = 0; pinned && j < focus->plan->pins[i].count; j++) {
            Pin pin = focus->plan->pins[i].at[j];
            Range range = survey_slot(&focus->survey, pin.counter);
            pinned = range.low <= pin.value && pin.value <= range.high;
        }
        if (pinned)
            return true;
    }
    return false;
}

static bool may_stray(const Focus *focus, const Step *store)
{
    for (int i = store->first_access; i <= store->access->number; i++) {
        const Access *access = focus->plan->accesses.at[i];
        if (access->level == store->level && access->direct &&
            survey_slot(&focus->survey, access->inside).low == 0)
            return true;
    }
    return false;
}

static bool may_be_forced(const Machine *machine, const Step *step)
{
    return (step->suspects && may_be_suspect(machine->focus, step)) ||
           (machine->conditions.hunting && step->kind == STEP_STORE && step->access &&
            may_stray(machine->focus, step));
}

/* [lifetime] A store to a buffer that lives inside the stretch is not seen outside it. */
static bool store_matters(Machine *machine, const Step *store)
{
    const Focus *focus = machine->focus;
    if (!store->access)
        return true;
    const Tracking *tracking = &focus->trackings[store->access->storage];
    return tracking->tracked &&
           machine->plan->storages.at[store->access->storage].home->depth < focus->survey.depth &&
           survey_may_touch(&focus->survey, store->access, tracking->box) &&
           !(focus->sparse && changes_nothing(machine, store));
}

/* Whether only threads that leave the fetch to the first are surveyed. */
static bool fetch_is_done(const Machine *machine, const Level *copy)
{
    for (const Level *level = copy; copy->fetched && !machine->repeat_fetches && level; level = level->parent)
        if (copy->fetched & level_lane(level)) {
            bool running = level->depth < machine->focus->survey.depth;
            if (running ? machine->later & level_lane(level)
                        : level->depth == machine->focus->survey.depth && machine->focus->later)
                return true;
        }
    return false;
}

static bool steps_matter(Machine *machine, const Step *steps);

static bool step_matters(Machine *machine, const Step *step)
{
    Survey *survey = &machine->focus->survey;
    survey->work++;
    if (may_be_forced(machine, step))
        return true;
    switch (step->kind) {
    case STEP_STORE: return store_matters(machine, step);
    case STEP_LOOP:
        return !fetch_is_done(machine, step->level) && survey_enter_loop(survey, step) &&
               steps_matter(machine, step->body);
    case STEP_IF: {
        bool known = step->value->kind == TERM_SLOT && !step->access;
        Range truth = known ? survey_slot(survey, step->value->place) : (Range){0, 1};
        return (truth.high && steps_matter(machine, step->body)) ||
               (!truth.low && steps_matter(machine, step->otherwise));
    }
    case STEP_LET:
        /* [assertion] Inputs that break an assertion of BEFORE show nothing, whichever cell is watched. */
        return step->value->kind == TERM_UNBOUND &&
               ir_get(machine->plan->function.ir, step->id).op == OP_FAULT;
    case STEP_DEPENDS_ON_TWIN: break;
    }
    return false;
}

static bool steps_matter(Machine *machine, const Step *steps)
{
    while (steps && !step_matters(machine, steps))
        steps = steps->next;
    return steps != NULL;
}

static void survey_from(Machine *machine, int depth)
{
    Survey *survey = &machine->focus->survey;
    machine->numbers->work += survey->work;
    machine->focus->later = false;
    *survey = (Survey){survey->plan, machine->slots, depth, machine->ranges, 0};
}

static void survey_at(Machine *machine, const Step *step)
{
    survey_from(machine, step->kind == STEP_LOOP ? step->level->depth : step->level->depth + 1);
}

bool focus_needs_step(Machine *machine, const Step *step)
{
    survey_at(machine, step);
    return step_matters(machine, step);
}

bool focus_needs_rest(Machine *machine, const Step *steps)
{
    survey_at(machine, steps);
    return steps_matter(machine, steps);
}

bool focus_forces(Machine *machine, const Step *step)
{
    if (!step->suspects && !machine->conditions.hunting)
        return false;
    survey_at(machine, step);
    return may_be_forced(machine, step);
}

static bool has_loops(const Step *steps)
{
    while (steps && steps->kind != STEP_LOOP && !has_loops(steps->body) && !has_loops(steps->otherwise))
        steps = steps->next;
    return steps != NULL;
}

void focus_run_loop(Machine *machine, const Iterations *iterations, int64_t first, int64_t count)
{
    const Step *loop = iterations->loop;
    if (count <= 0)
        return;
    survey_from(machine, loop->level->depth);
    if (machine->numbers->work >= machine->next_poll)
        machine_poll(machine);
    /* Undefined values stand in for those that were missed, and nothing is steady on them: better to start
     * again. */
    if (machine->focus->sparse && machine->focus->missed)
        machine_abandon(machine);
    machine->focus->later = first > 0;
    int64_t low = iterations->start + first * iterations->stride;
    survey_enter(&machine->focus->survey, loop->level, (Range){low, low + (count - 1) * iterations->stride});
    if (!steps_matter(machine, loop->body))
        return;
    if (count == 1 || (count <= SHORT_STRETCH && !machine->focus->sparse && !has_loops(loop->body))) {
        iterations_run(machine, iterations, first, count);
        return;
    }
    /* With sparse data it is mostly the first iteration that matters. */
    int64_t half = machine->focus->sparse && first == 0 ? 1 : count / 2;
    for (int part = 0; part < 2; part++) {
        bool upper = part != iterations->backward;
        focus_run_loop(machine, iterations, upper ? first + half : first, upper ? count - half : half);
    }
}

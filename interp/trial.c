#include "interp/trial.h"

#include <string.h>

static const Plan *plan_of(const Pair *pair, bool is_after, Rules rules)
{
    const Question *question = pair->question;
    return plan_make(pair->pool, is_after ? question->after : question->before, rules, pair->sizes.scalars,
                     pair->sizes.shapes, is_after ? pair->suspect : NULL);
}

void pair_plan(Pair *pair)
{
    pair->before = plan_of(pair, false, RULES_SERIAL);
    pair->after = plan_of(pair, true, pair->question->rules);
}

const char *run_obstacle(Pool *pool, double cost, double bytes, const Tensor *shapes, int count,
                         size_t memory_limit, Deadline deadline)
{
    const double seconds_per_unit = 1e-8;
    const double unnoticed = 0.01;
    for (int i = 0; i < count; i++)
        bytes += (double)shapes[i].count * 2 * sizeof(Datum);
    if (bytes > (double)memory_limit)
        return pool_format(pool, "an exact run would need about %.0f MB", bytes / (1 << 20));
    double seconds = cost * seconds_per_unit;
    if (seconds > unnoticed && seconds > deadline_left(deadline))
        return pool_format(pool, "running exactly would take about %.2g s, which is past the time limit",
                           seconds);
    return NULL;
}

/* One attempt at a trial, with one meaning for the math functions. */
typedef struct {
    Pool *pool; /* for what outlasts the runs */
    Pair *pair;
    Conditions conditions;
    Execution reference;
    int64_t work;
    bool used_functions;
} Attempt;

static Execution attempt_execute(Attempt *attempt, Pool *pool, const Plan *plan, Conditions conditions)
{
    Execution execution = execute(pool, plan, conditions);
    attempt->work += execution.numbers->work;
    attempt->used_functions |= execution.numbers->used_functions;
    return execution;
}

static Trial trial_of_ending(Pool *pool, const Execution *execution, TrialOutcome on_fault)
{
    Trial trial = {.violation = execution->violation, .reason = execution->reason};
    switch (execution->ending) {
    case ENDED_WELL: trial.outcome = TRIAL_SAME; break;
    case ENDED_UNSURE: trial.outcome = TRIAL_UNSURE; break;
    case ENDED_AT_LIMIT: trial.outcome = TRIAL_AT_LIMIT; break;
    case ENDED_IN_FAULT:
        trial.outcome = on_fault;
        trial.violation.message = pool_text(pool, trial.violation.message, strlen(trial.violation.message));
    }
    return trial;
}

static void difference_describe(Attempt *attempt, Difference *difference, Cell cell, Value before,
                                Value after)
{
    Pool *pool = attempt->pool;
    Tensor tensor = attempt->pair->sizes.shapes[cell.buffer];
    difference->buffer = cell.buffer;
    difference->rank = tensor.rank;
    difference->shape = pool_copy(pool, tensor.shape, (size_t)tensor.rank, sizeof(int64_t));
    difference->cell = pool_copy(pool, cell.indices, (size_t)tensor.rank, sizeof(int64_t));
    difference->before = value_text(pool, attempt->reference.numbers, before, tensor.type);
    difference->after = value_text(pool, attempt->reference.numbers, after, tensor.type);
    difference->approximate = value_is(before, VALUE_ENCLOSED) || value_is(after, VALUE_ENCLOSED);
}

static TrialOutcome cells_compare(Numbers *numbers, Value left, Value right)
{
    Order order =
        value_is_defined(left) && value_is_defined(right) ? value_order(numbers, left, right) : ORDER_LESS;
    return order == ORDER_EQUAL ? TRIAL_SAME : order == ORDER_UNSURE ? TRIAL_UNSURE : TRIAL_REFUTED;
}

/* `first` is the offset of the cell to describe. */
static void difference_map(Attempt *attempt, Difference *difference, int buffer, int64_t first,
                           const Value *before, const Value *after)
{
    Tensor tensor = attempt->pair->sizes.shapes[buffer];
    bool *wrong = NEW(attempt->pool, bool, tensor.count);
    for (int64_t i = 0; i < tensor.count; i++) {
        wrong[i] = values_differ(attempt->reference.numbers, before[i], after[i]);
        difference->wrong_count += wrong[i];
    }
    difference->wrong = wrong;
    Cell cell = {buffer, indices_of_offset(attempt->pool, tensor.rank, tensor.shape, first)};
    difference_describe(attempt, difference, cell, before[first], after[first]);
}

/* [result] Both must leave the same in every parameter. */
static TrialOutcome results_compare(Attempt *attempt, const Execution *left, const Execution *right,
                                    Difference *difference)
{
    const Pair *pair = attempt->pair;
    Cell watched = attempt->conditions.watched;
    TrialOutcome outcome = TRIAL_SAME;
    if (attempt->conditions.focused) {
        outcome = watched.indices ? cells_compare(left->numbers, left->watched, right->watched) : TRIAL_SAME;
        if (outcome == TRIAL_REFUTED)
            difference_describe(attempt, difference, watched, left->watched, right->watched);
        return outcome;
    }
    for (int buffer = 0; buffer < pair->before->signature.buffers.count; buffer++) {
        bool stored = pair->before->storages.at[buffer].stored || pair->after->storages.at[buffer].stored;
        for (int64_t i = 0; stored && i < pair->sizes.shapes[buffer].count; i++) {
            TrialOutcome cell =
                cells_compare(left->numbers, left->results[buffer][i], right->results[buffer][i]);
            outcome = cell == TRIAL_SAME ? outcome : cell;
            if (cell == TRIAL_REFUTED) {
                difference_map(attempt, difference, buffer, i, left->results[buffer], right->results[buffer]);
                return outcome;
            }
        }
    }
    return outcome;
}

static const char *difference_cell_text(const Attempt *attempt, const Plan *plan,
                                        const Difference *difference)
{
    return cell_text(attempt->pool, plan->function.ir, plan->storages.at[difference->buffer].buffer,
                     difference->cell);
}

static Position reordered_position(const Plan *plan)
{
    return ir_get(plan->function.ir, plan->reorderable).at;
}

/* [race] The threads of a reduction may combine in any order, so two orders must agree. */
static Trial judge_orders(Attempt *attempt, const Plan *plan)
{
    Pool *pool = pool_new(attempt->pool);
    Conditions conditions = attempt->conditions;
    conditions.order = THREADS_FORWARD;
    Execution forward = attempt_execute(attempt, pool, plan, conditions);
    conditions.order = THREADS_BACKWARD;
    Execution backward = attempt_execute(attempt, pool, plan, conditions);
    Trial trial = {.outcome = TRIAL_SAME};
    Difference difference = {0};
    if (forward.ending == ENDED_AT_LIMIT || backward.ending == ENDED_AT_LIMIT)
        trial =
            (Trial){.outcome = TRIAL_AT_LIMIT, .reason = forward.reason ? forward.reason : backward.reason};
    else if (forward.ending == ENDED_WELL && backward.cannot_regroup)
        trial = trial_of_ending(attempt->pool, &backward, TRIAL_REFUTED);
    else if (forward.ending == ENDED_WELL && backward.ending == ENDED_WELL)
        trial.outcome = results_compare(attempt, &forward, &backward, &difference);
    if (trial.outcome == TRIAL_REFUTED && !backward.cannot_regroup)
        trial.violation = (Violation){FAULT_RACE, "race", reordered_position(plan),
                                      pool_format(attempt->pool,
                                                  "this reduction depends on the order in which its threads "
                                                  "combine: %s is %s in one order and %s in another",
                                                  difference_cell_text(attempt, plan, &difference),
                                                  difference.before, difference.after)};
    pool_free(pool);
    return trial;
}

Trial trial_of_orders(Pool *pool, const Plan *plan, Sizes sizes, Conditions conditions)
{
    Pair pair = {.sizes = sizes, .before = plan, .after = plan};
    Attempt attempt = {.pool = pool, .pair = &pair, .conditions = conditions};
    attempt.reference.numbers = numbers_new(pool, conditions.functions, conditions.deadline);
    return plan->reorderable ? judge_orders(&attempt, plan) : (Trial){.outcome = TRIAL_SAME};
}

/* Finds the store that left the wrong cell, or the read that made it undefined. */
static void locate_violation(Attempt *attempt, const Plan *plan, Trial *trial)
{
    Pool *pool = pool_new(attempt->pool);
    const Difference *difference = &trial->difference;
    Conditions conditions = attempt->conditions;
    conditions.watched = (Cell){difference->buffer, difference->cell};
    Execution execution = attempt_execute(attempt, pool, plan, conditions);
    if (execution.ending == ENDED_IN_FAULT && trial->violation.fault == FAULT_UNINITIALISED)
        trial->violation = trial_of_ending(attempt->pool, &execution, TRIAL_REFUTED).violation;
    else if (execution.ending == ENDED_WELL && execution.writer != NIL)
        trial->violation.at = ir_get(plan->function.ir, execution.writer).at;
    pool_free(pool);
}

static Violation violation_of_difference(const Attempt *attempt, const Plan *plan,
                                         const Difference *difference, Id writer)
{
    const char *message = pool_format(
        attempt->pool, "%s is %s%s before and %s after", difference_cell_text(attempt, plan, difference),
        difference->approximate ? "about " : "", difference->before, difference->after);
    return (Violation){FAULT_DIFFERS, "result",
                       ir_get(plan->function.ir, writer != NIL ? writer : plan->function.id).at, message};
}

/* Runs the plan, and holds it against the reference. */
static Trial judge_plan(Attempt *attempt, const Plan *plan)
{
    Pool *pool = pool_new(attempt->pool);
    Execution execution = attempt_execute(attempt, pool, plan, attempt->conditions);
    Trial trial = trial_of_ending(attempt->pool, &execution, TRIAL_REFUTED);
    Cell undefined = execution.undefined;
    if (trial.outcome == TRIAL_SAME) {
        trial.outcome = results_compare(attempt, &attempt->reference, &execution, &trial.difference);
        if (trial.outcome == TRIAL_REFUTED)
            trial.violation = violation_of_difference(attempt, plan, &trial.difference, execution.writer);
    } else if (trial.outcome == TRIAL_REFUTED && undefined.indices && attempt->conditions.focused) {
        difference_describe(attempt, &trial.difference, undefined, attempt->reference.watched,
                            execution.watched);
    } else if (trial.outcome == TRIAL_REFUTED && undefined.indices) {
        Tensor tensor = attempt->pair->sizes.shapes[undefined.buffer];
        difference_map(attempt, &trial.difference, undefined.buffer,
                       offset_of_indices(tensor.rank, tensor.shape, undefined.indices),
                       attempt->reference.results[undefined.buffer], execution.results[undefined.buffer]);
    }
    pool_free(pool);
    if (trial.difference.wrong)
        locate_violation(attempt, plan, &trial);
    return trial.outcome == TRIAL_SAME && plan->reorderable ? judge_orders(attempt, plan) : trial;
}

/* A focused run saw little of BEFORE, so look for a fault on the way to a few other cells. */
static bool faults_elsewhere(Attempt *attempt, const Plan *plan)
{
    enum { PROBES = 8, PROBE_WORK = 1 << 16, MAX_PROBING_WORK = 1 << 21 };
    Conditions conditions = attempt->conditions;
    conditions.hunting = false;
    conditions.work_limit = PROBE_WORK;
    int count = plan->signature.buffers.count;
    int64_t work_limit = attempt->work + MAX_PROBING_WORK;
    bool faults = false;
    for (int i = 0; i < PROBES * count && !faults && attempt->work < work_limit; i++) {
        Tensor tensor = attempt->pair->sizes.shapes[i % count];
        if (tensor.count == 0 || !plan->storages.at[i % count].stored)
            continue;
        Pool *pool = pool_new(attempt->pool);
        int64_t offset = (int64_t)(hash_mix(0, (uint64_t)i) % (uint64_t)tensor.count);
        conditions.watched = (Cell){i % count, indices_of_offset(pool, tensor.rank, tensor.shape, offset)};
        faults = attempt_execute(attempt, pool, plan, conditions).ending == ENDED_IN_FAULT;
        pool_free(pool);
    }
    return faults;
}

static bool may_be_placement(const Trial *trial)
{
    Fault fault = trial->violation.fault;
    return trial->outcome == TRIAL_REFUTED &&
           (fault == FAULT_RACE || fault == FAULT_SCOPE || fault == FAULT_UNINITIALISED);
}

/* Placement counts against AFTER only where BEFORE keeps it. */
static Trial judge_after(Attempt *attempt)
{
    Pair *pair = attempt->pair;
    Trial trial = judge_plan(attempt, pair->after);
    if (pair->question->rules == RULES_SERIAL || !may_be_placement(&trial))
        return trial;
    if (!pair->before_placed)
        pair->before_placed = plan_of(pair, false, pair->question->rules);
    Trial before = judge_plan(attempt, pair->before_placed);
    if (before.outcome == TRIAL_AT_LIMIT)
        return before;
    if (before.outcome != TRIAL_REFUTED &&
        !(attempt->conditions.focused && faults_elsewhere(attempt, pair->before_placed)))
        return trial;
    if (!pair->after_serial)
        pair->after_serial = plan_of(pair, true, RULES_SERIAL);
    return judge_plan(attempt, pair->after_serial);
}

/* Looks for a stray access in the part of BEFORE that a focused run left out. */
static bool before_strays(Attempt *attempt, Pool *pool)
{
    enum { MAX_HUNT_WORK = 1 << 20 };
    Conditions conditions = attempt->conditions;
    conditions.watched = (Cell){0};
    conditions.hunting = true;
    conditions.work_limit = MAX_HUNT_WORK;
    return attempt->pair->before->may_stray &&
           attempt_execute(attempt, pool, attempt->pair->before, conditions).ending == ENDED_IN_FAULT;
}

/* [result] Wherever BEFORE does not fault, AFTER must not, and must give the same result. */
static Trial attempt_run(Attempt *attempt)
{
    Pool *pool = pool_new(attempt->pool);
    const Pair *pair = attempt->pair;
    double share = pair->before->bytes / (1 + pair->before->bytes + pair->after->bytes);
    share = attempt->conditions.focused || pair->after->reorderable ? 1.0 / 3 : 0.1 + 0.8 * share;
    attempt->conditions.memory_limit = (size_t)((double)pair->memory_limit * share);
    attempt->reference = attempt_execute(attempt, pool, pair->before, attempt->conditions);
    if (!attempt->conditions.focused && !pair->after->reorderable)
        attempt->conditions.memory_limit = pair->memory_limit - attempt->conditions.memory_limit;
    Trial trial = trial_of_ending(attempt->pool, &attempt->reference, TRIAL_SKIPPED);
    if (trial.outcome == TRIAL_SAME)
        trial = judge_after(attempt);
    if (trial.outcome == TRIAL_REFUTED && attempt->conditions.focused &&
        (before_strays(attempt, pool) || faults_elsewhere(attempt, pair->before)))
        trial = (Trial){.outcome = TRIAL_SKIPPED};
    pool_free(pool);
    return trial;
}

/* [float] Whatever may hang on the made-up values of math functions is confirmed with their real ones. */
Trial trial_run(Pool *pool, Pair *pair, Conditions conditions)
{
    Attempt attempt = {.pool = pool, .pair = pair, .conditions = conditions};
    Trial trial = attempt_run(&attempt);
    bool made_up = conditions.functions == FUNCTIONS_OPAQUE && attempt.used_functions;
    if (made_up && (trial.outcome == TRIAL_REFUTED || trial.outcome == TRIAL_SKIPPED)) {
        enum { REAL_SLOWDOWN = 16 };
        attempt.conditions.functions = FUNCTIONS_ENCLOSED;
        attempt.conditions.work_limit *= REAL_SLOWDOWN;
        bool differed = trial.outcome == TRIAL_REFUTED;
        trial = attempt_run(&attempt);
        if (trial.outcome == TRIAL_UNSURE && !differed)
            trial.outcome = TRIAL_VOID;
    }
    trial.work = attempt.work;
    return trial;
}

#include "primitives/replay.h"

#include "primitives/schedule/arguments.h"
#include "primitives/schedule/verify.h"
#include "spec/same.h"

#include <math.h>

/* Steps that are hard to judge one by one soon give way to a look at the whole, with a share of the time. */
static const double first_look_seconds = 1, whole_share = 0.5;

/* The kernel's time. Where the checker can stand in for it, it has less, and at most so many seconds. */
static const double kernel_only_share = 0.75, kernel_first_share = 0.25, kernel_first_seconds = 4;

/* An instruction that changed one function. For the checker it takes in any inert changes that follow it. */
typedef struct {
    const Primitive *primitive;
    int instruction;
    Change change;
    Kernel before, after;
    Position subject;
    Refusal doubt;
    int first_layout, layout_end; /* its own among the schedule's */
} Step;
typedef ARRAY(Step) Steps;

typedef struct {
    Id before, after;
    Rules rules;
    Judgement judgement;
} Precedent;

typedef struct {
    Pool *pool;
    ReplayOptions options;
    Schedule *schedule;
    Steps *steps;                /* for each kernel */
    ARRAY(Precedent) precedents; /* the judgements that more time would not change */
    Replay replay;
} Replayer;

static bool passes(Judgement judgement)
{
    return judgement.verdict == VERDICT_PROVED || judgement.verdict == VERDICT_TESTED;
}

static bool is_proved(const Step *step)
{
    return step->change.answer == KERNEL_PROVED;
}

static Judgement judge_anew(const Replayer *r, const Step *first, const Step *last, Rules rules,
                            Deadline deadline)
{
    const Schedule *s = r->schedule;
    Kernel *after = pool_copy(r->pool, &last->after, 1, sizeof *after);
    Layouts layouts = {0};
    for (int i = first->first_layout; i < last->layout_end; i++)
        PUSH(r->pool, layouts, s->layouts.at[i]);
    const char *error =
        layouts_undo(r->pool, layouts, (Function){s->ir, first->before.function}, s->ir, after);
    if (error)
        return (Judgement){.verdict = VERDICT_UNSUPPORTED, .message = error};
    return r->options.judge(r->options.context, &first->before, after, rules, deadline);
}

static Judgement judge(Replayer *r, const Step *first, const Step *last, Rules rules, Deadline deadline)
{
    Precedent asked = {first->before.function, last->after.function, .rules = rules};
    for (const Precedent *p = r->precedents.at; p < r->precedents.at + r->precedents.count; p++)
        if (p->before == asked.before && p->after == asked.after && p->rules == rules)
            return p->judgement;
    asked.judgement = judge_anew(r, first, last, rules, deadline);
    if (asked.judgement.verdict != VERDICT_TESTED && asked.judgement.verdict != VERDICT_UNKNOWN)
        PUSH(r->pool, r->precedents, asked);
    return asked.judgement;
}

/* Always false. Without a step, the fault is the finished program's. */
static bool stop_at(Replayer *r, const Step *step, Judgement judgement)
{
    Refusal refusal = {.message = judgement.message,
                       .instruction = step ? step->instruction : -1,
                       .at = step && step->subject.line ? step->subject : judgement.at,
                       .evidence = judgement.evidence};
    refusal.status = judgement.verdict == VERDICT_REFUTED       ? REPLAY_REFUSED
                     : judgement.verdict == VERDICT_INVALID     ? REPLAY_INVALID
                     : judgement.verdict == VERDICT_UNSUPPORTED ? REPLAY_UNSUPPORTED
                                                                : REPLAY_UNDECIDED;
    /* A broken original is no step's fault. */
    if (refusal.status == REPLAY_INVALID)
        refusal = (Refusal){REPLAY_INVALID, judgement.rule,    judgement.message, -1,
                            judgement.at,   judgement.evidence};
    if (refusal.status == REPLAY_REFUSED)
        refusal.condition =
            pool_format(r->pool, "%s.%s", step ? step->primitive->name : "placement", judgement.rule);
    r->replay.refusal = refusal;
    return false;
}

static bool doubts_are_settled(Replayer *r, Steps steps)
{
    for (const Step *step = steps.at; step < steps.at + steps.count; step++) {
        if (step->doubt.status == REPLAY_DONE || is_proved(step))
            continue;
        Judgement judgement = judge(r, step, step, RULES_SERIAL, r->options.deadline);
        if (judgement.verdict == VERDICT_INVALID)
            return stop_at(r, NULL, judgement);
        if (judgement.verdict == VERDICT_PROVED)
            continue;
        r->replay.refusal = step->doubt;
        r->replay.refusal.instruction = step->instruction;
        r->replay.refusal.evidence = judgement.verdict == VERDICT_REFUTED ? judgement.evidence : NULL;
        return false;
    }
    return true;
}

/* A step in the serial meaning, and a new concurrent loop for races too. */
static bool step_passes(Replayer *r, const Step *step, Deadline deadline)
{
    Judgement judgement =
        judge(r, step, step, step->primitive->adds_concurrency ? RULES_UNFINISHED : RULES_SERIAL, deadline);
    PUSH(r->pool, r->replay.passes, judgement);
    return passes(judgement) || stop_at(r, step, judgement);
}

/* The last step is judged for placement too. */
static bool steps_pass(Replayer *r, Steps steps, Rules rules, Deadline deadline)
{
    const Step *last = steps.at + steps.count - 1;
    for (const Step *step = steps.at; step < last; step++)
        if (!step_passes(r, step, deadline))
            return false;
    Judgement finished = judge(r, last, last, rules, deadline);
    PUSH(r->pool, r->replay.passes, finished);
    if (passes(finished))
        return true;
    if (finished.verdict != VERDICT_REFUTED)
        return stop_at(r, last, finished);
    return step_passes(r, last, deadline) && stop_at(r, NULL, finished);
}

/* Runs excuse any fault of placement that the program had before the step, and so may have hidden one. */
static bool all_proved(const Replay *replay, int from)
{
    for (int i = from; i < replay->passes.count; i++)
        if (replay->passes.at[i].verdict != VERDICT_PROVED || replay->passes.at[i].inherits_fault)
            return false;
    return true;
}

/* The series passes as a whole. Only a proof outweighs a refuted step, which a later one then repaired. */
static bool whole_outweighs(Replayer *r, Judgement whole, int earlier)
{
    bool has_wrong_step = r->replay.refusal.status == REPLAY_REFUSED;
    if (has_wrong_step ? whole.verdict != VERDICT_PROVED : !passes(whole))
        return false;
    if (has_wrong_step)
        PUSH(r->pool, r->replay.repaired, r->replay.refusal);
    r->replay.refusal = (Refusal){0};
    r->replay.passes.count = earlier;
    PUSH(r->pool, r->replay.passes, whole);
    return true;
}

/* The steps that the kernel has left, and the finished program. It is judged against the original, which so is
 * shown not to fault; or if that is too hard, the first and the last step are. */
static bool rest_is_proved(Replayer *r, Steps steps, Rules rules)
{
    Deadline deadline = deadline_within(r->options.deadline, first_look_seconds);
    const Step *last = steps.at + steps.count - 1;
    int earlier = r->replay.passes.count;
    for (const Step *step = steps.at; step <= last; step++)
        if (!is_proved(step) && !(step_passes(r, step, deadline) && all_proved(&r->replay, earlier)))
            return false;
    Judgement whole = judge(r, steps.at, last, rules, deadline);
    if (whole.verdict == VERDICT_PROVED) {
        PUSH(r->pool, r->replay.passes, whole);
        return true;
    }
    if (steps.count == 1 || whole.verdict == VERDICT_REFUTED || whole.verdict == VERDICT_INVALID)
        return false;
    deadline = deadline_within(r->options.deadline, first_look_seconds);
    return step_passes(r, steps.at, deadline) &&
           steps_pass(r, (Steps){.at = steps.at + steps.count - 1, .count = 1}, rules, deadline) &&
           all_proved(&r->replay, earlier);
}

/* Once each step has passed: a proof of the last one covers the placement of the whole. */
static bool last_pass_settles_placement(const Replay *replay)
{
    return all_proved(replay, replay->passes.count - 1);
}

static bool every_step_passes(Replayer *r, Steps steps, Rules rules)
{
    if (!steps_pass(r, steps, rules, r->options.deadline))
        return false;
    if (steps.count == 1 || rules == RULES_SERIAL || last_pass_settles_placement(&r->replay))
        return true;
    Judgement whole = judge(r, steps.at, steps.at + steps.count - 1, rules, r->options.deadline);
    PUSH(r->pool, r->replay.passes, whole);
    return passes(whole) || stop_at(r, NULL, whole);
}

/* As if there were no kernel, so that a fault is laid to the same step. */
static bool checker_passes(Replayer *r, Steps steps, Rules rules)
{
    Deadline deadline = r->options.deadline;
    if (r->options.every_step || steps.count == 1)
        return every_step_passes(r, steps, rules);
    int earlier = r->replay.passes.count;
    bool each_passes = steps_pass(r, steps, rules, deadline_within(deadline, first_look_seconds));
    if (each_passes && all_proved(&r->replay, earlier))
        return true;
    Judgement whole = judge(r, steps.at, steps.at + steps.count - 1, rules,
                            deadline_within(deadline, deadline_left(deadline) * whole_share));
    if (whole_outweighs(r, whole, earlier))
        return true;
    if (whole.verdict == VERDICT_INVALID)
        return stop_at(r, NULL, whole);
    if (r->replay.refusal.status == REPLAY_UNDECIDED) {
        r->replay.refusal = (Refusal){0};
        r->replay.passes.count = earlier;
        each_passes = steps_pass(r, steps, rules, deadline);
    }
    if (whole.verdict == VERDICT_REFUTED && r->replay.refusal.status != REPLAY_REFUSED)
        return stop_at(r, NULL, whole);
    return each_passes &&
           (rules == RULES_SERIAL || last_pass_settles_placement(&r->replay) || stop_at(r, NULL, whole));
}

static bool is_inert(const Replayer *r, const Step *step)
{
    const Ir *ir = r->schedule->ir;
    Pool *scratch = pool_new(r->pool);
    bool same = step->first_layout == step->layout_end &&
                functions_same(scratch, (Function){ir, step->before.function},
                               (Function){ir, step->after.function}, SAME_BUT_FOR_INERT);
    pool_free(scratch);
    return same;
}

static Steps with_inert_merged(const Replayer *r, Steps steps)
{
    Steps merged = {0};
    for (const Step *step = steps.at; step < steps.at + steps.count; step++)
        if (merged.count > 0 && is_inert(r, step))
            merged.at[merged.count - 1].after = step->after;
        else
            PUSH(r->pool, merged, *step);
    return merged;
}

static void kernel_ask(Replayer *r, Steps steps)
{
    ReplayOptions options = r->options;
    double left = deadline_left(options.deadline);
    Deadline deadline =
        options.kernel_use == KERNEL_ONLY
            ? deadline_within(options.deadline, left * kernel_only_share)
            : deadline_within(options.deadline, fmin(left * kernel_first_share, kernel_first_seconds));
    Change *changes = NEW(r->pool, Change, steps.count);
    for (int i = 0; i < steps.count; i++)
        changes[i] = steps.at[i].change;
    changes_verify(r->schedule, changes, steps.count,
                   (VerifyOptions){deadline, options.every_step, options.size_fixer, options.context});
    for (int i = 0; i < steps.count; i++)
        steps.at[i].change = changes[i];
}

static bool series_passes(Replayer *r, Steps steps, Rules rules)
{
    if (r->options.kernel_use != KERNEL_UNUSED)
        kernel_ask(r, steps);
    bool has_proof = false;
    for (const Step *step = steps.at; step < steps.at + steps.count; step++) {
        StepIndices *tally = is_proved(step) ? &r->replay.proved : &r->replay.validated;
        PUSH(r->pool, *tally, step->instruction);
        has_proof |= is_proved(step);
    }
    steps = with_inert_merged(r, steps);
    if (!doubts_are_settled(r, steps))
        return false;
    int earlier = r->replay.passes.count;
    if (steps.count == 0 || (has_proof && rest_is_proved(r, steps, rules)))
        return true;
    r->replay.refusal = (Refusal){0};
    r->replay.passes.count = earlier;
    return checker_passes(r, steps, rules);
}

/* A step that promises nothing parts the steps before it from those after. */
static bool function_passes(Replayer *r, Steps steps)
{
    Steps series = {.at = steps.at};
    for (int i = 0; i < steps.count; i++) {
        if (!steps.at[i].primitive->promises_nothing) {
            series.count++;
            continue;
        }
        if (!series_passes(r, series, i == steps.count - 1 ? r->options.rules : RULES_SERIAL))
            return false;
        PUSH(r->pool, r->replay.unchecked, steps.at[i].primitive->name);
        series = (Steps){.at = steps.at + i + 1};
    }
    return series_passes(r, series, r->options.rules);
}

/* Asked last, since a fault and its witness say more. */
static bool all_are_sound(Replayer *r, Steps steps)
{
    for (const Step *step = steps.at; step < steps.at + steps.count; step++) {
        if (is_proved(step))
            continue;
        Refusal refusal = {REPLAY_UNDECIDED, NULL, "the kernel ran out of time on this step",
                           step->instruction, .at = step->subject};
        if (step->change.answer != KERNEL_RAN_OUT) {
            refusal.status = REPLAY_REFUSED;
            refusal.condition = pool_format(r->pool, "%s.sound", step->primitive->name);
            refusal.message = "the kernel did not prove this step";
        }
        r->replay.refusal = refusal;
        return false;
    }
    return true;
}

static void record_step(Replayer *r, int instruction, Kernel *latest, int first_layout)
{
    const Schedule *s = r->schedule;
    Kernel before = latest[s->kernel];
    Kernel after = latest[s->kernel] = s->module->kernels.at[s->kernel];
    if (before.function != after.function)
        PUSH(r->pool, r->steps[s->kernel],
             (Step){s->primitive, instruction, schedule_change(s, before.function), before, after, s->subject,
                    s->doubt, first_layout, s->layouts.count});
}

static bool instructions_run(Replayer *r, const Trace *trace)
{
    const Module *module = r->schedule->module;
    Kernel *latest = pool_copy(r->pool, module->kernels.at, (size_t)module->kernels.count, sizeof *latest);
    for (int i = 0; i < trace->instructions.count; i++) {
        int first_layout = r->schedule->layouts.count;
        r->replay.refusal = schedule_step(r->schedule, &trace->instructions.at[i]);
        r->replay.refusal.instruction = i;
        if (r->replay.refusal.status != REPLAY_DONE)
            return false;
        record_step(r, i, latest, first_layout);
    }
    return true;
}

Replay trace_replay(Pool *pool, const Module *module, const Trace *trace, ReplayOptions options)
{
    Replayer r = {.pool = pool,
                  .options = options,
                  .schedule = schedule_new(pool, module, options.deadline),
                  .steps = NEW(pool, Steps, module->kernels.count)};
    r.schedule->intrinsics = options.intrinsics;
    if (options.kernel >= 0)
        r.schedule->worked_on = options.kernel;
    bool passed = instructions_run(&r, trace);
    for (int i = 0; passed && i < module->kernels.count; i++) {
        r.schedule->kernel = i;
        passed = function_passes(&r, r.steps[i]);
    }
    for (int i = 0; passed && options.kernel_use == KERNEL_ONLY && i < module->kernels.count; i++)
        passed = all_are_sound(&r, r.steps[i]);
    r.replay.module = passed ? r.schedule->module : NULL;
    return r.replay;
}

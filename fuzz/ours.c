#include "fuzz/ours.h"

#include "fuzz/intrinsics.h"
#include "primitives/schedule/verify.h"
#include "spec/printer.h"

#include <string.h>

/* The kernel accepts so small a pair at once, or else may take all the time it is given. */
static const double kernel_seconds = 1;

typedef struct {
    Pool *pool;
    const Lab *lab;
    Module *module;
    Trace trace;
    Deadline deadline;
    const Module *intrinsics;
} Attempt;

static Attempt attempt_read(Pool *pool, const Lab *lab, const char *program, const char *trace)
{
    Module *module = module_read(pool, program, strlen(program));
    const char *intrinsics = intrinsics_module(pool, trace);
    return (Attempt){pool,
                     lab,
                     module,
                     trace_read(pool, trace, strlen(trace)),
                     deadline_within(lab->deadline, lab->timeout),
                     *intrinsics ? intrinsics_read(pool, module->ir, intrinsics) : NULL};
}

static Judgement attempt_judge(void *context, const Kernel *before, const Kernel *after, Rules rules,
                               Deadline deadline)
{
    (void)deadline; /* the referee has its own */
    const Attempt *attempt = context;
    const Ir *ir = attempt->module->ir;
    Ruling ruling =
        attempt->lab->referee(attempt->lab->context, attempt->pool, (Function){ir, before->function},
                              (Function){ir, after->function}, rules, ENGINE_BOTH);
    return (Judgement){.verdict = ruling.verdict, .rule = ruling.rule, .message = ruling.message};
}

static Reply reply_of(Pool *pool, Refusal refusal, const Module *module)
{
    if (refusal.status == REPLAY_DONE)
        return (Reply){REPLY_ACCEPTED, .program = module_print(pool, module)};
    return refusal.status == REPLAY_REFUSED ? (Reply){REPLY_REFUSED, .reason = refusal.condition}
                                            : (Reply){REPLY_INVALID, .reason = refusal.message};
}

Reply ours_apply(Pool *pool, const Lab *lab, const char *program, const char *trace, Rules rules)
{
    Attempt attempt = attempt_read(pool, lab, program, trace);
    if (attempt.trace.error.status != READ_OK)
        return (Reply){.reason = attempt.trace.error.message};
    ReplayOptions options = {.judge = attempt_judge,
                             .context = &attempt,
                             .kernel = -1,
                             .rules = rules,
                             .deadline = attempt.deadline,
                             .intrinsics = attempt.intrinsics};
    Replay replay = trace_replay(pool, attempt.module, &attempt.trace, options);
    return reply_of(pool, replay.refusal, replay.module);
}

typedef struct {
    Schedule *schedule;
    Refusal refusal;
    ARRAY(Change) changes;
} Plans;

static Plans attempt_plan(const Attempt *attempt, const char *waived)
{
    Schedule *schedule = schedule_new(attempt->pool, attempt->module, attempt->deadline);
    Plans plans = {.schedule = schedule};
    schedule->intrinsics = attempt->intrinsics;
    schedule->waived = waived ? strchr(waived, '.') + 1 : NULL;
    for (int i = 0; i < attempt->trace.instructions.count && plans.refusal.status == REPLAY_DONE; i++) {
        Id before = schedule_function(schedule);
        plans.refusal = schedule_step(schedule, &attempt->trace.instructions.at[i]);
        if (before != schedule_function(schedule))
            PUSH(attempt->pool, plans.changes, schedule_change(schedule, before));
    }
    return plans;
}

Reply ours_plan(Pool *pool, const Lab *lab, const char *program, const char *trace, const char *waived)
{
    Attempt attempt = attempt_read(pool, lab, program, trace);
    if (attempt.trace.error.status != READ_OK)
        return (Reply){.reason = attempt.trace.error.message};
    Plans plans = attempt_plan(&attempt, waived);
    Reply reply = reply_of(pool, plans.refusal, plans.schedule->module);
    if (reply.status == REPLY_ACCEPTED)
        reply.reason = plans.schedule->doubt.condition;
    return reply;
}

Symptom ours_ask_kernel(Pool *pool, const Lab *lab, const Snapshot *snapshot, const char *waived)
{
    Attempt attempt = attempt_read(pool, lab, snapshot->root->reply.program, snapshot_trace(pool, snapshot));
    Plans plans = attempt_plan(&attempt, waived);
    if (plans.refusal.status != REPLAY_DONE || plans.changes.count == 0)
        return (Symptom){0};
    changes_verify(plans.schedule, plans.changes.at, plans.changes.count,
                   (VerifyOptions){.deadline = deadline_within(attempt.deadline, kernel_seconds)});
    Change last = plans.changes.at[plans.changes.count - 1];
    if (last.answer != KERNEL_PROVED)
        return (Symptom){0};
    const Ir *ir = plans.schedule->ir;
    Ruling run = lab->referee(lab->context, pool, (Function){ir, last.before}, (Function){ir, last.after},
                              RULES_SERIAL, ENGINE_RUN);
    return (Symptom){run.verdict == VERDICT_REFUTED ? SYMPTOM_DISAGREEMENT : SYMPTOM_NONE, "kernel",
                     run.message, NULL};
}

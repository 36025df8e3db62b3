#include "fuzz/ours.h"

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
} Attempt;

static Attempt attempt_read(Pool *pool, const Lab *lab, const char *program, const char *trace)
{
    return (Attempt){pool, lab, module_read(pool, program, strlen(program)),
                     trace_read(pool, trace, strlen(trace)), deadline_within(lab->deadline, lab->timeout)};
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
                             .deadline = attempt.deadline};
    Replay replay = trace_replay(pool, attempt.module, &attempt.trace, options);
    return reply_of(pool, replay.refusal, replay.module);
}

typedef ARRAY(Change) Changes;

static Refusal attempt_force(Attempt *attempt, Schedule *schedule, const char *condition, Changes *changes)
{
    Refusal refusal = {0};
    schedule->waived = condition ? strchr(condition, '.') + 1 : NULL;
    for (int i = 0; i < attempt->trace.instructions.count && refusal.status == REPLAY_DONE; i++) {
        Id before = schedule_function(schedule);
        refusal = schedule_step(schedule, &attempt->trace.instructions.at[i]);
        if (before != schedule_function(schedule))
            PUSH(attempt->pool, *changes, schedule_change(schedule, before));
    }
    return refusal;
}

Reply ours_force(Pool *pool, const Lab *lab, const char *program, const char *trace, const char *condition)
{
    Attempt attempt = attempt_read(pool, lab, program, trace);
    Schedule *schedule = schedule_new(pool, attempt.module, attempt.deadline);
    return reply_of(pool, attempt_force(&attempt, schedule, condition, &(Changes){0}), schedule->module);
}

const char *ours_contradict_kernel(Pool *pool, const Lab *lab, const char *program, const char *trace,
                                   const char *condition)
{
    Attempt attempt = attempt_read(pool, lab, program, trace);
    Schedule *schedule = schedule_new(pool, attempt.module, attempt.deadline);
    Changes changes = {0};
    if (attempt_force(&attempt, schedule, condition, &changes).status != REPLAY_DONE || changes.count == 0)
        return NULL;
    changes_verify(schedule, changes.at, changes.count,
                   (VerifyOptions){.deadline = deadline_within(attempt.deadline, kernel_seconds)});
    Change last = changes.at[changes.count - 1];
    if (!last.is_proved)
        return NULL;
    Ruling ruling = lab->referee(lab->context, pool, (Function){schedule->ir, last.before},
                                 (Function){schedule->ir, last.after}, RULES_SERIAL, ENGINE_RUN);
    return ruling.verdict == VERDICT_REFUTED ? ruling.message : NULL;
}

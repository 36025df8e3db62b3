#include "fuzz/ours.h"

#include "fuzz/intrinsics.h"
#include "primitives/schedule/schedule.h"
#include "spec/printer.h"

#include <string.h>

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

Reply ours_plan(Pool *pool, const Lab *lab, const char *program, const char *trace, const char *waived)
{
    Attempt attempt = attempt_read(pool, lab, program, trace);
    if (attempt.trace.error.status != READ_OK)
        return (Reply){.reason = attempt.trace.error.message};
    Schedule *schedule = schedule_new(pool, attempt.module, attempt.deadline);
    Refusal refusal = {0};
    schedule->intrinsics = attempt.intrinsics;
    schedule->waived = waived ? strchr(waived, '.') + 1 : NULL;
    for (int i = 0; i < attempt.trace.instructions.count && refusal.status == REPLAY_DONE; i++)
        refusal = schedule_step(schedule, &attempt.trace.instructions.at[i]);
    Reply reply = reply_of(pool, refusal, schedule->module);
    if (reply.status == REPLY_ACCEPTED)
        reply.reason = schedule->doubt.condition;
    return reply;
}

#include "fuzz/legality.h"

#include "fuzz/chance.h"
#include "fuzz/ours.h"
#include "fuzz/rehearsal.h"

#include <string.h>

/* A planner takes a millisecond, unless it has run away. */
static const double FORCED_SECONDS = 0.25;

static const struct {
    const char *condition, *request;
} senseless[] = {
#include "fuzz/senseless.inc"
};

/* What is wrong with any request that the condition refuses, or NULL if it may make sense. */
static const char *request_flaw(const char *condition)
{
    for (int i = 0; i < COUNT_OF(senseless); i++) {
        const char *listed = senseless[i].condition;
        if (!strcmp(listed, *listed == '.' ? strchr(condition, '.') : condition))
            return senseless[i].request;
    }
    return NULL;
}

typedef struct {
    Pool *pool;
    const Lab *lab;
    const Snapshot *snapshot;
    Reply reply;
} Forcing;

static void forcing_carry_out(void *argument)
{
    Forcing *f = argument;
    f->reply = ours_plan(f->pool, f->lab, f->snapshot->root->reply.program,
                         snapshot_trace(f->pool, f->snapshot), f->snapshot->reply.reason);
}

static Symptom forced_examine(Pool *pool, const Lab *lab, const Snapshot *snapshot, const char *program)
{
    const char *condition = snapshot->reply.reason;
    Function after = function_of_text(pool, program);
    if (after.id == NIL)
        return (Symptom){SYMPTOM_BREAKS, condition, "the result is no program", NULL};
    const char *flaw = request_flaw(condition);
    Symptom unasked = {0};
    if (flaw)
        unasked = (Symptom){SYMPTOM_SENSELESS, condition,
                            pool_format(pool, "it is accepted, though %s", flaw), program};
    if (!snapshot_is_judged(pool, snapshot))
        return unasked;
    Symptom contradiction = lab->asks_kernel ? ours_ask_kernel(pool, lab, snapshot, condition) : (Symptom){0};
    if (contradiction.kind)
        return contradiction;
    Ruling run = snapshot_ruling(pool, lab, snapshot, after, RULES_UNFINISHED, ENGINE_RUN);
    if (run.verdict == VERDICT_REFUTED)
        return (Symptom){SYMPTOM_NEEDED, condition, run.message, program};
    if (flaw)
        return unasked;
    if (snapshot_ruling(pool, lab, snapshot, after, RULES_UNFINISHED, ENGINE_PROOF).verdict == VERDICT_PROVED)
        return (Symptom){SYMPTOM_WRONG_REFUSAL, condition, "forced through, the step is proved", program};
    return (Symptom){0};
}

Symptom legality_force(Pool *pool, const Lab *lab, const Snapshot *snapshot)
{
    const char *condition = snapshot->reply.reason;
    Forcing forcing = {pool, lab, snapshot, {0}};
    const char *death = rehearse(forcing_carry_out, &forcing, FORCED_SECONDS);
    if (death)
        return (Symptom){SYMPTOM_BREAKS, condition, death, NULL};
    forcing_carry_out(&forcing);
    Reply forced = forcing.reply;
    if (forced.status == REPLY_ACCEPTED)
        return forced_examine(pool, lab, snapshot, forced.program);
    if (forced.status == REPLY_INVALID)
        return (Symptom){SYMPTOM_BREAKS, condition, forced.reason, NULL};
    if (!strcmp(forced.reason, condition)) /* this build cannot switch it off */
        return (Symptom){0};
    return (Symptom){SYMPTOM_MASKED, condition, pool_format(pool, "it is then stopped by: %s", forced.reason),
                     NULL};
}

Symptom legality_compare(Pool *pool, const Lab *lab, const Snapshot *snapshot)
{
    Reply ours = ours_plan(pool, lab, snapshot->parent->reply.program, snapshot->code, NULL);
    Symptom symptom = {SYMPTOM_STRICTER, ours.reason, "we refuse a step that it makes rightly", NULL};
    if (ours.status != REPLY_ACCEPTED)
        return ours.status == REPLY_REFUSED && !request_flaw(ours.reason) ? symptom : (Symptom){0};
    Function after = function_of_text(pool, ours.program);
    if (after.id == NIL)
        return (Symptom){0};
    Ruling run = snapshot_ruling(pool, lab, snapshot, after, RULES_UNFINISHED, ENGINE_RUN);
    symptom.cause = pool_format(pool, "%s.%s", move_instruction(pool, snapshot->move), run.rule);
    return run.verdict == VERDICT_REFUTED ? symptom : (Symptom){0};
}

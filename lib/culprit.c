#include "lib/culprit.h"

#include "lib/diff.h"

static Decision step_decide(Pool *pool, Pair pair, int step)
{
    Obstacle obstacle = step_load(pool, pair.job, pair.steps.at[step], &pair.before, &pair.after);
    if (obstacle_exists(obstacle))
        return decision_blocked(obstacle);
    pair.steps.count = 0;
    pair.wants_witness = false;
    pair.name = pool_format(pool, "%s-step%d-rules%d", pair.name, step, pair.rules);
    return pair_decide(pool, &pair);
}

static Verdict step_verdict(Pool *pool, const Pair *pair, int step)
{
    Pool *scratch = pool_new(pool);
    Verdict verdict = step_decide(scratch, *pair, step).verdict;
    pool_free(scratch);
    return verdict;
}

/* How to look for the same trouble in earlier steps: by the engine, and first at the integers, that showed it.
 * [scope] is broken on the way by most GPU schedules, so it counts only if nothing else is wrong at
 * the end. */
static Pair search_for(Pool *pool, const Pair *pair, const Decision *refutation)
{
    const Witness *witness = &refutation->comparison.witness;
    const Signature *signature = &refutation->arguments.signature;
    Pair search = *pair;
    search.method = witness->focused || !witness->inputs.scalars ? pair->method : METHOD_RUN;
    search.also_sizes = (NamedSizes){0};
    const Ir *ir = pair->before.module->ir;
    for (int i = 0; witness->inputs.scalars && i < signature->scalars.count; i++) {
        Dtype type = (Dtype)ir_get(ir, signature->scalars.at[i]).type;
        int64_t value = witness->inputs.scalars[i].value.integer;
        if (dtype_is_integer(type) && value >= dtype_min(type))
            PUSH(pool, search.also_sizes, (NamedSize){ir_text(ir, signature->scalars.at[i]), value});
    }
    search.rules = RULES_UNFINISHED;
    if (refutation->comparison.violation.fault == FAULT_SCOPE && pair->steps.count > 1 &&
        step_verdict(pool, &search, pair->steps.count - 1) != VERDICT_REFUTED)
        search.rules = RULES_ALL;
    return search;
}

void report_culprit(Pool *pool, json_t *json, const Pair *pair, const Decision *refutation)
{
    Pair search = search_for(pool, pair, refutation);
    int first_wrong = pair->steps.count - 1, last_right = first_wrong - 1;
    for (; last_right >= 0; last_right--) {
        Verdict verdict =
            deadline_passed(search.deadline) ? VERDICT_UNKNOWN : step_verdict(pool, &search, last_right);
        if (verdict_passes(verdict))
            break;
        if (verdict == VERDICT_REFUTED)
            first_wrong = last_right;
    }
    if (last_right + 1 < first_wrong) {
        json_put_integers(json, "culprit_among", (int64_t[]){last_right + 1, first_wrong}, 2);
        return;
    }
    const Step *step = &pair->steps.at[first_wrong];
    json_put(json, "culprit", json_integer(first_wrong));
    json_put_text(json, "instruction", step->instruction);
    json_put_text(
        json, "diff",
        texts_diff(pool, first_wrong ? step[-1].after.bytes : pair->before.module->text, step->after.bytes));
}

static void report_step(Pool *pool, json_t *json, Pair pair, int step)
{
    pair.deadline = job_deadline(pair.job);
    Decision decision = step_decide(pool, pair, step);
    if (decision.comparison.violation.fault == FAULT_SCOPE) { /* which may hide a graver fault */
        pair.rules = RULES_UNFINISHED;
        Decision waived = step_decide(pool, pair, step);
        if (waived.verdict == VERDICT_REFUTED)
            decision = waived;
    }
    json_put(json, "step", json_integer(step));
    json_put_text(json, "instruction", pair.steps.at[step].instruction);
    json_put_text(json, "verdict", verdict_name(decision.verdict));
    if (decision.verdict == VERDICT_REFUTED)
        json_put_text(json, "fault", fault_name(decision.comparison.violation.fault));
    if (!verdict_passes(decision.verdict))
        report_remark(pool, json, decision.remark);
}

void report_every_step(Pool *pool, json_t *json, const Pair *pair)
{
    json_t *steps = json_put(json, "steps", json_array());
    for (int step = 0; step < pair->steps.count; step++) {
        Pool *scratch = pool_new(pool);
        report_step(scratch, json_put(steps, NULL, json_object()), *pair, step);
        pool_free(scratch);
    }
}

#include "lib/laboratory.h"

#include "fuzz/finding.h"
#include "lib/text.h"

#include <math.h>

/* A proof of so small a pair takes a millisecond, or else may take all the time it is given. */
static const double PROOF_SECONDS = 3;

/* The referee's context. */
typedef struct {
    TirproofJob job;
    NamedSizes sizes;
} Brief;

static Program program_of(Pool *pool, Function function)
{
    Module *module = NEW(pool, Module, 1);
    *module = (Module){.ir = (Ir *)function.ir, .text = ""}; /* only an assumption would be added to it */
    PUSH(pool, module->kernels, (Kernel){.name = "main", .function = function.id});
    return (Program){"", module, module->kernels.at};
}

static Proof proof_at(Pool *pool, const Pair *pair, NamedSizes sizes, bool hurries)
{
    Arguments arguments = {0};
    Obstacle obstacle =
        sizes.count ? arguments_bind(pool, pair->job, sizes, &pair->before, &arguments) : (Obstacle){0};
    Question question = pair_question(pair, &arguments);
    question.deadline = deadline_within(question.deadline, PROOF_SECONDS);
    const char *how = obstacle_exists(obstacle) ? obstacle.remark.message
                                                : signatures_differ(pool, question.before, question.after);
    return how ? (Proof){.reason = how}
               : prove_equivalence(pool, &question,
                                   (ProofOptions){.skips_suspects = true, .hurries = hurries});
}

static Ruling pair_rule(Pool *pool, const Pair *pair, Engine engine)
{
    if (engine != ENGINE_RUN) {
        bool hurries = engine == ENGINE_QUICK_PROOF;
        Proof proof = proof_at(pool, pair, (NamedSizes){0}, hurries);
        if (proof.proved && pair->also_sizes.count) /* they may lie outside what that proof assumes */
            proof = proof_at(pool, pair, pair->also_sizes, hurries);
        if (proof.proved || engine != ENGINE_BOTH)
            return (Ruling){proof.proved ? VERDICT_PROVED : VERDICT_UNKNOWN, .message = proof.reason};
    }
    Decision decision = pair_decide(pool, pair);
    return (Ruling){decision.verdict,
                    decision.verdict == VERDICT_REFUTED ? fault_name(decision.comparison.violation.fault)
                                                        : NULL,
                    decision.remark.rule, decision.remark.message};
}

static const char *text_kept(Pool *pool, const char *text)
{
    return pool_format(pool, "%s", text ? text : "");
}

static Ruling referee(const void *context, Pool *pool, Function before, Function after, Rules rules,
                      Engine engine)
{
    Pool *scratch = pool_new(pool);
    const Brief *brief = context;
    Pair pair = {.job = &brief->job,
                 .also_sizes = brief->sizes,
                 .before = program_of(scratch, before),
                 .after = program_of(scratch, after),
                 .method = METHOD_RUN,
                 .rules = rules,
                 .deadline = job_deadline(&brief->job),
                 .name = "main"};
    Ruling ruling = pair_rule(scratch, &pair, engine);
    ruling.rule = text_kept(pool, ruling.rule);
    ruling.message = text_kept(pool, ruling.message);
    pool_free(scratch);
    return ruling;
}

static void adapter_release(void *adapter)
{
    adapter_stop(adapter);
}

Obstacle lab_set_up(Call *call, Lab *lab)
{
    const TirproofJob *job = call->job;
    if (job->against && job->kernel)
        return obstacle_invalid("--kernel is for our own primitives, so not for use with --against");
    if (job->python && !job->against)
        return obstacle_invalid("--python needs --against tvm");
    if (job->compiled && (!job->against || job->force))
        return obstacle_invalid(job->against ? "--compiled is not for use with --force"
                                             : "--compiled needs --against");
    /* The seed chooses the programs. Their inputs are always the same, so `audit` confirms any finding. */
    Brief *brief = NEW(call->pool, Brief, 1);
    brief->job = *job;
    brief->job.seed = 0;
    *lab = (Lab){.referee = referee,
                 .context = brief,
                 .deadline = {INFINITY, job->cancelled},
                 .timeout = job->timeout,
                 .cross_checks = job->cross_check || (!job->against && !job->force),
                 .applies = job->cross_check && !job->against,
                 .asks_kernel = job->kernel,
                 .compiles = job->compiled,
                 .forces = job->force,
                 .reports_unproved = job->unproved};
    if (job->against) {
        lab->adapter = NEW(call->pool, Adapter, 1);
        *lab->adapter = (Adapter){job->against, job->python ? job->python : "python3", job->timeout,
                                  .cancelled = job->cancelled};
        pool_defer(call->pool, adapter_release, lab->adapter);
    }
    return (Obstacle){0};
}

Lab lab_at_sizes(Pool *pool, Lab lab, NamedSizes sizes)
{
    Brief *brief = pool_copy(pool, lab.context, 1, sizeof *brief);
    brief->sizes = sizes;
    lab.context = brief;
    return lab;
}

const char *finding_headline(Pool *pool, const json_t *record)
{
    return pool_format(pool, "%s\n",
                       text_for_terminal(pool, pool_format(pool, "%s: %s", record_text(record, "signature"),
                                                           record_text(record, "detail"))));
}

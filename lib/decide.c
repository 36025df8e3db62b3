#include "lib/decide.h"

#include "lib/externals.h"
#include "lib/files.h"
#include "spec/same.h"

#include <math.h>
#include <string.h>

/* How much of the time left each stage may take, and for the optional ones how many seconds at most. */
static const double PROOF_SHARE = 0.5, PROOF_ALONE_SHARE = 0.75, SUSPECTS_SHARE = 0.4, SIZES_SHARE = 0.5;
static const double SEARCH_SECONDS = 2, WITNESS_SECONDS = 0.5, CHAIN_SECONDS = 10;

static Deadline share_of(Deadline deadline, double share)
{
    return deadline_within(deadline, deadline_left(deadline) * share);
}

bool verdict_passes(Verdict verdict)
{
    return verdict == VERDICT_PROVED || verdict == VERDICT_TESTED;
}

Decision decision_blocked(Obstacle obstacle)
{
    return (Decision){.verdict = obstacle.verdict, .remark = obstacle.remark};
}

Question pair_question(const Pair *pair, const Arguments *arguments)
{
    return (Question){.before = program_function(&pair->before),
                      .after = program_function(&pair->after),
                      .rules = pair->rules,
                      .scalars = arguments->scalars,
                      .assumptions = arguments->assumptions.at,
                      .assumption_count = arguments->assumptions.count,
                      .seed = pair->job->seed,
                      .deadline = pair->deadline};
}

Proof pair_prove(Pool *pool, const Pair *pair, const Question *question, bool wants_suspects)
{
    const char *folder = pair->job->smt_folder;
    const char *error = folder ? folder_make(pool, folder) : NULL;
    if (error)
        return (Proof){.error = error};
    return prove_equivalence(pool, question,
                             (ProofOptions){.dump_directory = folder,
                                            .dump_prefix = pair->name,
                                            .skips_suspects = !wants_suspects});
}

static CompareOptions compare_options(const Pair *pair)
{
    return (CompareOptions){.simplify_seconds = pair->wants_witness ? WITNESS_SECONDS : 0};
}

static void take_comparison(const Pair *pair, Comparison comparison, Decision *decision)
{
    Violation violation = comparison.violation;
    const Program *faulty = comparison.verdict == VERDICT_INVALID ? &pair->before : &pair->after;
    decision->comparison = comparison;
    decision->verdict = comparison.verdict;
    decision->remark = violation.fault == FAULT_NONE
                           ? (Remark){.message = comparison.reason}
                           : program_remark(faulty, violation.at, violation.rule, violation.message);
}

/* A focused witness has no map of the wrong cells and no inputs to save. A small program can have both. */
static Comparison witness_completed(Pool *pool, const Pair *pair, Question question, Comparison focused,
                                    const Arguments *arguments)
{
    FixedScalar *scalars =
        pool_copy(pool, arguments->scalars, (size_t)arguments->signature.scalars.count, sizeof *scalars);
    for (int i = 0; i < arguments->signature.size_count; i++)
        scalars[i] = (FixedScalar){true, focused.witness.inputs.scalars[i].value.integer};
    question.scalars = scalars;
    question.deadline = deadline_within(pair->deadline, 2 * WITNESS_SECONDS);
    Comparison whole = compare_by_running(pool, &question, compare_options(pair));
    return whole.verdict == VERDICT_REFUTED && !whole.witness.focused ? whole : focused;
}

static bool confirm_suspects(Pool *pool, const Pair *pair, Question question, Decision *decision)
{
    Deadline deadline = share_of(pair->deadline, SUSPECTS_SHARE);
    for (int i = 0; i < decision->proof.suspects.count && !deadline_passed(deadline); i++) {
        Pool *attempt = pool_new(pool);
        question.deadline = i + 1 < decision->proof.suspects.count ? share_of(deadline, 0.5) : deadline;
        Comparison found =
            compare_at_suspect(attempt, &question, &decision->proof.suspects.at[i], compare_options(pair));
        if (found.verdict == VERDICT_REFUTED) {
            if (found.witness.focused && pair->wants_witness)
                found = witness_completed(pool, pair, question, found, &decision->arguments);
            take_comparison(pair, found, decision);
            return true;
        }
        pool_free(attempt);
    }
    return false;
}

/* Whether the prover, or a suspect of its, has settled the matter. */
static bool try_proof(Pool *pool, const Pair *pair, Question question, Decision *decision)
{
    question.deadline =
        share_of(pair->deadline, pair->method == METHOD_PROOF ? PROOF_ALONE_SHARE : PROOF_SHARE);
    decision->proof = pair_prove(pool, pair, &question, true);
    if (decision->proof.error)
        *decision = decision_blocked(obstacle_invalid(decision->proof.error));
    else if (decision->proof.proved)
        decision->verdict = VERDICT_PROVED;
    else
        return confirm_suspects(pool, pair, question, decision);
    return true;
}

static void run_given_inputs(Pool *pool, const Pair *pair, const Question *question, Decision *decision)
{
    Inputs *inputs = NEW(pool, Inputs, 1);
    Obstacle obstacle = inputs_load(pool, pair->job, question->before, &decision->arguments, inputs);
    CompareOptions options = compare_options(pair);
    options.inputs = inputs;
    if (obstacle_exists(obstacle))
        *decision = decision_blocked(obstacle);
    else
        take_comparison(pair, compare_by_running(pool, question, options), decision);
}

static bool is_faulty(Verdict verdict)
{
    return verdict == VERDICT_REFUTED || verdict == VERDICT_INVALID;
}

static void ask_engines(Pool *pool, const Pair *pair, Decision *decision)
{
    Question question = pair_question(pair, &decision->arguments);
    /* The user's inputs come first, since they may lie outside what a proof assumes. */
    bool has_inputs = job_has_inputs(pair->job);
    if (has_inputs) {
        run_given_inputs(pool, pair, &question, decision);
        if (is_faulty(decision->verdict))
            return;
    }
    if (pair->method != METHOD_RUN && try_proof(pool, pair, question, decision))
        return;
    if (pair->method == METHOD_PROOF)
        question.deadline = deadline_within(pair->deadline, SEARCH_SECONDS);
    if (!has_inputs)
        take_comparison(pair, compare_by_running(pool, &question, compare_options(pair)), decision);
    if (pair->method == METHOD_RUN || is_faulty(decision->verdict))
        return;
    if (pair->method == METHOD_PROOF && decision->verdict != VERDICT_UNSUPPORTED) {
        decision->verdict = VERDICT_UNKNOWN;
        decision->remark = (Remark){.message = "neither proved nor refuted"};
    }
    Pair chain = *pair;
    chain.deadline = deadline_within(pair->deadline, CHAIN_SECONDS);
    pair_prove_in_steps(pool, &chain, decision);
}

/* [annotation] Neither engine runs a pipeline, so a pass stands only if AFTER's keep its dependences. */
static void check_annotations(Pool *pool, const Pair *pair, Decision *decision)
{
    Question question = pair_question(pair, &decision->arguments);
    AnnotationCheck check = annotations_check(pool, &question, question.after);
    decision->unchecked = check.unchecked;
    if (!check.broken || annotations_check(pool, &question, question.before).broken)
        return;
    Violation violation = {FAULT_ANNOTATION, "annotation", check.at, check.broken};
    take_comparison(pair, (Comparison){.verdict = VERDICT_REFUTED, .violation = violation}, decision);
}

static Decision decide_at(Pool *pool, const Pair *pair, NamedSizes sizes)
{
    Decision decision = {.verdict = VERDICT_UNKNOWN};
    Obstacle obstacle = arguments_bind(pool, pair->job, sizes, &pair->before, &decision.arguments);
    if (obstacle_exists(obstacle))
        return decision_blocked(obstacle);
    if (!job_is_cancelled(pair->job))
        ask_engines(pool, pair, &decision);
    if (verdict_passes(decision.verdict) && pair->rules != RULES_SERIAL)
        check_annotations(pool, pair, &decision);
    if (decision.verdict == VERDICT_UNKNOWN && job_is_cancelled(pair->job))
        decision.remark = (Remark){.message = "cancelled"};
    return decision;
}

/* The particular sizes may lie outside what a proof for all sizes assumes, so both questions are asked. */
static Decision decide_with_sizes(Pool *pool, const Pair *pair)
{
    Pair particular = *pair;
    particular.deadline = share_of(pair->deadline, SIZES_SHARE);
    particular.name = pool_format(pool, "%s-sizes", pair->name);
    Decision *at_sizes = NEW(pool, Decision, 1);
    *at_sizes = decide_at(pool, &particular, pair->also_sizes);
    if (at_sizes->verdict == VERDICT_REFUTED)
        return *at_sizes;
    Decision general = decide_at(pool, pair, (NamedSizes){0});
    if (!verdict_passes(general.verdict))
        return general;
    general.at_sizes = at_sizes;
    return verdict_passes(at_sizes->verdict) ? general : *at_sizes;
}

static bool is_unchanged(Pool *pool, const Program *before, const Program *after)
{
    Function left = {before->module->ir, kernel_as_written(before->kernel)};
    Function right = {after->module->ir, kernel_as_written(after->kernel)};
    if (left.id != NIL && right.id != NIL)
        return functions_same(pool, left, right, SAME_BUT_FOR_INERT);
    return left.id == right.id && !strcmp(before->kernel->fingerprint, after->kernel->fingerprint);
}

static Obstacle pair_obstacle(Pool *pool, const Pair *pair)
{
    if (pair->before.kernel->function == NIL)
        return program_obstacle(&pair->before);
    if (pair->after.kernel->function == NIL)
        return program_obstacle(&pair->after);
    Obstacle obstacle = externals_obstacle(pool, &pair->after, &pair->before);
    obstacle = obstacle_exists(obstacle) ? obstacle : externals_obstacle(pool, &pair->before, &pair->after);
    if (obstacle_exists(obstacle))
        return obstacle;
    const char *how =
        signatures_differ(pool, program_function(&pair->before), program_function(&pair->after));
    return (Obstacle){VERDICT_UNSUPPORTED,
                      {.message = how ? pool_format(pool, "a change of parameters: %s", how) : NULL}};
}

Decision pair_decide(Pool *pool, const Pair *pair)
{
    if (is_unchanged(pool, &pair->before, &pair->after))
        return (Decision){.verdict = VERDICT_PROVED, .unchanged = true};
    Obstacle obstacle = pair_obstacle(pool, pair);
    if (obstacle_exists(obstacle))
        return decision_blocked(obstacle);
    Decision decision =
        pair->also_sizes.count ? decide_with_sizes(pool, pair) : decide_at(pool, pair, (NamedSizes){0});
    externals_qualify(pool, pair, &decision);
    return decision;
}

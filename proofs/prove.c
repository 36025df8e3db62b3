#include "proofs/prove.h"

#include "proofs/flow/safety.h"
#include "proofs/flow/threads.h"
#include "proofs/results.h"
#include "proofs/terms/replace.h"

#include <string.h>

typedef struct {
    const Question *question;
    Terms *terms;
    Solver *solver;
    Premises *premises;
    Flow *before, *after;
    Agreement agreement;
    Doubt doubt;
    ARRAY(Doubt) leads; /* doubts whose places are worth a concrete look */
    Pool *pool;         /* the caller's */
    Proof proof;
} Attempt;

static bool doubts(Attempt *attempt, Doubt doubt)
{
    if (!doubt.rule)
        return false;
    attempt->doubt = doubt;
    if (doubt.where && (doubt.result || doubt.model == attempt->after->model))
        PUSH(attempt->terms->pool, attempt->leads, doubt);
    return true;
}

static Doubt unsupported_doubt(Terms *terms, const Model *model)
{
    if (!model->unsupported)
        return (Doubt){0};
    return (Doubt){.rule = "limit",
                   .model = model,
                   .node = model->unsupported_node,
                   .reason = pool_format(terms->pool, "the prover cannot follow %s", model->unsupported)};
}

static Doubt shapes_doubt(const Model *before, const Model *after)
{
    for (int i = 0; i < after->storages.count && after->storages.at[i]->parameter >= 0; i++)
        if (before->storages.at[i]->shape != after->storages.at[i]->shape)
            return (Doubt){.rule = "result",
                           .reason = "the shapes of a parameter differ",
                           .model = after,
                           .node = after->storages.at[i]->buffer};
    return (Doubt){0};
}

static Doubt vacuity_doubt(const Attempt *attempt)
{
    if (premises_are_satisfiable(attempt->premises, attempt->before->model))
        return (Doubt){0};
    return (Doubt){.rule = "result", .reason = "no arguments were found that meet all the assumptions"};
}

/* Everything but the results. */
static void check_conditions(void *argument)
{
    Attempt *attempt = argument;
    const Question *question = attempt->question;
    Terms *terms = attempt->terms;
    Solver *solver = attempt->solver;
    Premises *premises = attempt->premises = premises_new(terms, solver, question->before, question->scalars);
    Gaps *gaps = NEW(terms->pool, Gaps, 1);
    Model *before = model_of(terms, solver, question->before, premises->scalars, RULES_SERIAL);
    premises_bound_buffers(premises, before);
    for (int i = 0; i < question->assumption_count; i++)
        premises_add_user(premises, before, &question->assumptions[i]);
    Model *after = model_of(terms, solver, question->after, premises->scalars, question->rules);
    attempt->before = flow_new(solver, before, gaps);
    attempt->after = flow_new(solver, after, gaps);
    if (doubts(attempt, unsupported_doubt(terms, before)) ||
        doubts(attempt, unsupported_doubt(terms, after)) || doubts(attempt, shapes_doubt(before, after)) ||
        doubts(attempt, safety_doubt(attempt->before, premises, true)) ||
        doubts(attempt, safety_doubt(attempt->after, premises, false)) ||
        doubts(attempt, vacuity_doubt(attempt)))
        return;
    flow_prepare(attempt->before);
    flow_prepare(attempt->after);
    if (question->rules != RULES_SERIAL && !doubts(attempt, races_doubt(attempt->after)) &&
        question->rules == RULES_ALL)
        doubts(attempt, scopes_doubt(attempt->after));
}

static void compare_at_once(void *argument)
{
    Attempt *attempt = argument;
    attempt->agreement = results_agree(attempt->before, attempt->after);
    doubts(attempt, attempt->agreement.doubt);
}

static void compare_unrolled(void *argument)
{
    Attempt *attempt = argument;
    Agreement agreement = results_agree_unrolled(attempt->before, attempt->after);
    if (agreement.match > attempt->agreement.match)
        attempt->agreement = agreement;
    if (agreement.doubt.rule) {
        attempt->leads.count = 0;
        PUSH(attempt->terms->pool, attempt->leads, agreement.doubt);
    }
}

static Term *loop_values(Terms *terms, const Place *place, const Term *counters)
{
    Term **values = NEW(terms->pool, Term *, place ? place->depth : 0);
    for (int i = 0; place && i < place->depth; i++)
        values[i] = term_replace(terms, place->levels[i]->value, place->counters,
                                 counters ? counters : place->counters);
    return term_tuple(terms, values, place ? place->depth : 0);
}

/* A point that is already fixed needs no solver. */
static bool read_constants(const Term *wanted, int64_t *values)
{
    for (int i = 0; i < wanted->count; i++) {
        if (wanted->args[i]->kind != TERM_CONSTANT && !term_is_float(wanted->args[i]))
            return false;
        values[i] = (int64_t)wanted->args[i]->k;
    }
    return true;
}

static void add_suspect(Attempt *attempt, Doubt lead)
{
    Terms *terms = attempt->terms;
    const Term *scalars = attempt->premises->scalars;
    const Term *first = loop_values(terms, lead.place, NULL);
    const Term *second = loop_values(terms, lead.other_place, lead.other_counters);
    Term *wanted = tuple_join(terms, tuple_join(terms, scalars, first),
                              tuple_join(terms, second, lead.cell ? lead.cell : term_tuple(terms, NULL, 0)));
    int64_t *values = NEW(attempt->pool, int64_t, wanted->count + 1);
    if (!read_constants(wanted, values) &&
        solver_find(attempt->solver, lead.where, wanted, values) != ANSWER_POSSIBLE)
        return;
    const int64_t *rest = values + scalars->count;
    PUSH(attempt->pool, attempt->proof.suspects,
         (Suspect){.scalars = values,
                   .statement = lead.place ? lead.place->statement : NIL,
                   .loop_values = rest,
                   .other_statement = lead.other_place ? lead.other_place->statement : NIL,
                   .other_loop_values = lead.other_place ? rest + first->count : NULL,
                   .buffer = lead.result ? lead.result->parameter : 0,
                   .cell = lead.cell ? rest + first->count + second->count : NULL});
}

static void find_suspects(void *argument)
{
    Attempt *attempt = argument;
    for (int i = 0; i < attempt->leads.count; i++)
        add_suspect(attempt, attempt->leads.at[i]);
}

static bool run_stage(Attempt *attempt, void (*stage)(void *))
{
    if (terms_attempt(attempt->terms, stage, attempt))
        return true;
    if (!attempt->doubt.rule)
        attempt->doubt = (Doubt){.rule = "limit", .reason = attempt->terms->limit_reached};
    return false;
}

static const char *kept(const Attempt *attempt, const char *text)
{
    return text ? pool_text(attempt->pool, text, strlen(text)) : NULL;
}

static void report_proof(Attempt *attempt)
{
    Proof *proof = &attempt->proof;
    Premises *premises = attempt->premises;
    if (attempt->agreement.may_be_undefined)
        premises_state(premises,
                       "no operation makes BEFORE's result undefined (where one does, it does in AFTER too)");
    proof->proved = true;
    bool regrouped = attempt->before->regrouped || attempt->after->regrouped;
    proof->numerics =
        attempt->agreement.match == MATCH_IDENTICAL && !regrouped ? NUMERICS_IDENTICAL : NUMERICS_EXACT;
    proof->for_all_sizes = premises->has_open_sizes;
    for (int i = 0; i < premises->stated.count; i++)
        PUSH(attempt->pool, proof->assumptions, kept(attempt, premises->stated.at[i]));
}

static void report_doubt(Attempt *attempt)
{
    Proof *proof = &attempt->proof;
    const Model *model = attempt->doubt.model;
    proof->rule = attempt->doubt.rule;
    proof->reason = kept(attempt, attempt->doubt.reason);
    proof->in_before = model && model == attempt->before->model;
    proof->at = model ? ir_get(model->function.ir, attempt->doubt.node).at : (Position){0};
}

Proof prove_equivalence(Pool *pool, const Question *question, ProofOptions options)
{
    Pool *scratch = pool_new(pool);
    Attempt attempt = {.question = question, .terms = terms_new(scratch, question->deadline), .pool = pool};
    const char *dump_path = options.dump_directory
                                ? pool_format(scratch, "%s/%s", options.dump_directory,
                                              options.dump_prefix ? options.dump_prefix : "")
                                : NULL;
    attempt.solver = solver_new(attempt.terms, dump_path);
    if (options.hurries)
        solver_hurry(attempt.solver);
    if (run_stage(&attempt, check_conditions) && !attempt.doubt.rule) {
        run_stage(&attempt, compare_at_once);
        Match match = attempt.agreement.match;
        if (!options.hurries &&
            (match == MATCH_NONE || (match == MATCH_EXACT && attempt.after->read_partial_result)))
            run_stage(&attempt, compare_unrolled);
    }
    if (attempt.agreement.match == MATCH_NONE)
        report_doubt(&attempt);
    else
        report_proof(&attempt);
    if (!attempt.proof.proved && !options.skips_suspects)
        run_stage(&attempt, find_suspects);
    attempt.proof.error = kept(&attempt, solver_dump_error(attempt.solver));
    pool_free(scratch);
    return attempt.proof;
}

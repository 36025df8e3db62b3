#include "lib/report.h"

#include "lib/evidence.h"
#include "lib/render.h"
#include "spec/annotations.h"

#include <string.h>

const char *verdict_name(Verdict verdict)
{
    switch (verdict) {
    case VERDICT_PROVED: return "proved";
    case VERDICT_TESTED: return "tested";
    case VERDICT_REFUTED: return "refuted";
    case VERDICT_INVALID: return "invalid";
    case VERDICT_UNSUPPORTED: return "unsupported";
    case VERDICT_UNKNOWN: break;
    }
    return "unknown";
}

const char *fault_name(Fault fault)
{
    switch (fault) {
    case FAULT_DIFFERS: return "differs";
    case FAULT_UNINITIALISED: return "uninitialised";
    case FAULT_OUT_OF_BOUNDS: return "out-of-bounds";
    case FAULT_RACE: return "race";
    case FAULT_SCOPE: return "scope";
    case FAULT_ILL_FORMED: return "ill-formed";
    case FAULT_DIVISION_BY_ZERO: return "division-by-zero";
    case FAULT_OVERFLOW: return "overflow";
    case FAULT_ANNOTATION: return "annotation";
    case FAULT_NONE: break;
    }
    return NULL;
}

static TirproofStatus verdict_status(Verdict verdict)
{
    if (verdict_passes(verdict))
        return TIRPROOF_PASSED;
    if (verdict == VERDICT_REFUTED)
        return TIRPROOF_REFUTED;
    return verdict == VERDICT_INVALID ? TIRPROOF_INVALID : TIRPROOF_UNDECIDED;
}

Report report_new(Pool *pool)
{
    return (Report){.json = json_new_object(pool)};
}

static void report_verdict(Report *report, Verdict verdict)
{
    json_put_text(report->json, "verdict", verdict_name(verdict));
    report->status = verdict_status(verdict);
}

void report_remark(Pool *pool, json_t *json, Remark remark)
{
    json_put_text(json, "message", remark.message);
    json_put_text(json, "rule", remark.rule);
    json_put_text(json, "file", remark.file);
    if (!remark.at.line)
        return;
    json_put(json, "line", json_integer(remark.at.line));
    json_put(json, "column", json_integer(remark.at.column));
    json_put_text(json, "source", source_line(pool, remark.text, remark.at.line));
}

void report_obstacle(Pool *pool, Report *report, Obstacle obstacle)
{
    report_verdict(report, obstacle.verdict);
    report_remark(pool, report->json, obstacle.remark);
}

void report_arrays(Pool *pool, Report *report, const TirproofJob *job, const char *folder, Function function,
                   Inputs arrays)
{
    if (!folder && !job->arrays)
        return;
    Arrays encoded = inputs_encode(pool, function, arrays);
    if (job->arrays)
        report->arrays = encoded;
    if (!folder || !encoded.count)
        return;
    const char *error = arrays_save(pool, folder, encoded);
    json_put_text(report->json, error ? "error" : "saved", error ? error : folder);
    if (error)
        report->status = status_gravest(report->status, TIRPROOF_INVALID);
}

void report_fixed_sizes(json_t *json, const Ir *ir, const Arguments *arguments)
{
    json_t *sizes = NULL;
    for (int i = 0; i < arguments->signature.scalars.count; i++) {
        if (!arguments->scalars[i].fixed)
            continue;
        sizes = sizes ? sizes : json_put(json, "sizes", json_object());
        json_put(sizes, ir_text(ir, arguments->signature.scalars.at[i]),
                 json_integer(arguments->scalars[i].value));
    }
}

void decision_add_assumptions(Pool *pool, const Decision *decision, Texts *texts)
{
    for (int i = 0; i < decision->arguments.assumptions.count; i++)
        texts_add_once(pool, texts, decision->arguments.assumptions.at[i].text);
    for (int i = 0; decision->verdict == VERDICT_PROVED && i < decision->proof.assumptions.count; i++)
        texts_add_once(pool, texts, decision->proof.assumptions.at[i]);
    for (int i = 0; i < decision->trusted.count; i++)
        texts_add_once(pool, texts, decision->trusted.at[i]);
}

static void report_assumptions(Pool *pool, json_t *json, const Decision *decision)
{
    Texts texts = {0};
    decision_add_assumptions(pool, decision, &texts);
    json_put_texts(json, "assumptions", texts.at, texts.count);
    json_put_texts(json, "ignored", decision->arguments.ignored.at, decision->arguments.ignored.count);
}

static void report_proof(json_t *json, const Decision *decision)
{
    if (decision->unchanged)
        json_put(json, "unchanged", json_true());
    else
        json_put(json, "all_sizes", json_boolean(decision->proof.for_all_sizes));
    bool identical = decision->unchanged || decision->proof.numerics == NUMERICS_IDENTICAL;
    json_put_text(json, "numerics", identical ? "identical" : "exact");
    json_t *through = decision->through.count ? json_put(json, "through", json_array()) : NULL;
    for (int i = 0; i < decision->through.count; i++)
        json_put(through, NULL, json_integer(decision->through.at[i]));
}

static void report_runs(json_t *json, const Ir *ir, const Decision *decision)
{
    const Comparison *comparison = &decision->comparison;
    const Signature *signature = &decision->arguments.signature;
    json_put(json, "runs", json_integer(comparison->runs));
    if (comparison->skipped)
        json_put(json, "skipped", json_integer(comparison->skipped));
    json_put_text(json, "numerics", "not-established");
    json_t *tried = signature->size_count ? json_put(json, "sizes_run", json_array()) : NULL;
    for (int run = 0; tried && run < comparison->sizes.count; run++) {
        json_t *sizes = json_put(tried, NULL, json_object());
        for (int i = 0; i < signature->size_count; i++)
            json_put(sizes, ir_text(ir, signature->scalars.at[i]),
                     json_integer(comparison->sizes.at[run][i]));
    }
}

static void report_evidence(Pool *pool, Report *report, const Pair *pair, const Comparison *comparison,
                            const char *subfolder)
{
    Function before = program_function(&pair->before);
    if (comparison->difference.cell || comparison->violation.fault == FAULT_DIFFERS)
        evidence_difference(pool, json_put(report->json, "difference", json_object()), before,
                            &comparison->difference);
    evidence_witness(pool, json_put(report->json, "witness", json_object()), before, &comparison->witness);
    json_put_text(report->json, "remedy", comparison->remedy);
    const char *folder = pair->job->witness_folder;
    if (folder && subfolder)
        folder = pool_format(pool, "%s/%s", folder, subfolder);
    report_arrays(pool, report, pair->job, folder, before, comparison->witness.inputs);
}

/* [annotation] Each key once. */
static void report_annotations(Pool *pool, json_t *json, Annotations annotations)
{
    Texts keys = {0};
    for (int i = 0; i < annotations.count; i++)
        texts_add_once(pool, &keys, annotations.at[i].key);
    json_put_texts(json, "unchecked_annotations", keys.at, keys.count);
}

/* What a pass, or the lack of a verdict, leaves open. */
static void report_limits(Pool *pool, json_t *json, const Pair *pair, const Decision *decision)
{
    const Proof *proof = &decision->proof;
    if (decision->verdict != VERDICT_PROVED && proof->reason)
        report_remark(pool, json_put(json, "not_proved", json_object()),
                      program_remark(proof->in_before ? &pair->before : &pair->after, proof->at, proof->rule,
                                     proof->reason));
    if (decision->at_sizes) {
        json_t *also = json_put(json, "also", json_object());
        json_put_text(also, "verdict", verdict_name(decision->at_sizes->verdict));
        report_fixed_sizes(also, pair->before.module->ir, &decision->at_sizes->arguments);
    }
    if (!verdict_passes(decision->verdict) || decision->unchanged)
        return;
    report_annotations(pool, json, decision->unchecked);
    if (pair->rules == RULES_UNFINISHED)
        json_put(json, "unfinished", json_true());
}

void report_decision(Pool *pool, Report *report, const Pair *pair, const Decision *decision,
                     const char *subfolder)
{
    json_t *json = report->json;
    const Ir *ir = pair->before.module->ir;
    Fault fault = decision->comparison.violation.fault;
    report_verdict(report, decision->verdict);
    json_put_text(json, decision->verdict == VERDICT_REFUTED ? "fault" : "before_fault", fault_name(fault));
    if (decision->verdict == VERDICT_PROVED)
        report_proof(json, decision);
    else if (decision->verdict == VERDICT_TESTED)
        report_runs(json, ir, decision);
    else
        report_remark(pool, json, decision->remark);
    report_fixed_sizes(json, ir, &decision->arguments);
    report_assumptions(pool, json, decision);
    /* The message of a broken annotation is its whole evidence: it holds on any input. */
    if (fault != FAULT_NONE && fault != FAULT_ANNOTATION)
        report_evidence(pool, report, pair, &decision->comparison, subfolder);
    else if (fault == FAULT_NONE)
        report_limits(pool, json, pair, decision);
}

TirproofAnswer report_answer(Pool *pool, const TirproofJob *job, const Report *report)
{
    return (TirproofAnswer){.kind = TIRPROOF_RESULT,
                            .status = report->status,
                            .text = report_render(pool, report->json, job->colour),
                            .json = json_print(pool, report->json),
                            .arrays = report->arrays.at,
                            .array_count = (size_t)report->arrays.count};
}

bool call_is_blocked(Call *call, Obstacle obstacle)
{
    if (!obstacle_exists(obstacle))
        return false;
    Report report = report_new(call->pool);
    report_obstacle(call->pool, &report, obstacle);
    TirproofAnswer answer = report_answer(call->pool, call->job, &report);
    answer.kind = TIRPROOF_ERROR;
    call_deliver(call, answer);
    return true;
}

#include "lib/files.h"
#include "lib/findings.h"
#include "lib/report.h"

#include <string.h>

static int wrong_declarations(const Analysis *analysis)
{
    int count = 0;
    for (int i = 0; i < analysis->blocks.count; i++)
        for (int j = 0; j < analysis->blocks.at[i].objections.count; j++)
            count += analysis->blocks.at[i].objections.at[j].finding.truth == TRUTH_NO;
    return count;
}

static void report_analysis(Pool *pool, Report *report, const Analysis *analysis, bool was_cut_short)
{
    int wrong = wrong_declarations(analysis);
    report->status = wrong ? TIRPROOF_REFUTED : was_cut_short ? TIRPROOF_UNDECIDED : TIRPROOF_PASSED;
    json_put_text(report->json, "verdict", wrong ? "contradicted" : was_cut_short ? "unknown" : "analysed");
    json_put_text(report->json, "message", was_cut_short ? "the time limit was reached" : NULL);
    json_put(report->json, "wrong_declarations", json_integer(wrong));
    json_put_text(report->json, "error", analysis->dump_error);
    if (analysis->dump_error)
        report->status = status_gravest(report->status, TIRPROOF_INVALID);
    json_t *blocks = json_put(report->json, "blocks", json_array());
    for (int i = 0; i < analysis->blocks.count; i++)
        findings_put_block(pool, json_put(blocks, NULL, json_object()), &analysis->blocks.at[i]);
}

static Obstacle analyse_function(Pool *pool, const TirproofJob *job, const Program *program, Report *report)
{
    Arguments arguments;
    Obstacle obstacle = program_obstacle(program);
    if (!obstacle_exists(obstacle))
        obstacle = arguments_bind(pool, job, (NamedSizes){0}, program, &arguments);
    if (obstacle_exists(obstacle))
        return obstacle;
    AnalysisOptions options = {.scalars = arguments.scalars, .deadline = job_deadline(job)};
    if (job->smt_folder)
        options.dump_path =
            pool_format(pool, "%s/%s-", job->smt_folder, text_for_file_name(pool, program->kernel->name));
    Analysis analysis = function_analyse(pool, program->module->ir, program->kernel->function, options);
    if (analysis.failure)
        return (Obstacle){analysis.is_unsupported ? VERDICT_UNSUPPORTED : VERDICT_UNKNOWN,
                          program_remark(program, analysis.at, NULL, analysis.failure)};
    report_fixed_sizes(report->json, program->module->ir, &arguments);
    report_analysis(pool, report, &analysis, deadline_passed(options.deadline));
    return (Obstacle){0};
}

static void answer_for(Call *call, const Program *program)
{
    Pool *pool = pool_new(call->pool);
    Report report = report_new(pool);
    json_put_text(report.json, "function", program->kernel->name);
    Obstacle obstacle = analyse_function(pool, call->job, program, &report);
    if (obstacle_exists(obstacle)) {
        report_obstacle(pool, &report, obstacle);
        call_deliver(call, report_answer(pool, call->job, &report));
    } else {
        call_deliver(call, (TirproofAnswer){.kind = TIRPROOF_RESULT,
                                            .status = report.status,
                                            .text = findings_render(pool, report.json, call->job->colour),
                                            .json = json_print(pool, report.json)});
    }
    pool_free(pool);
}

static void analyze(Call *call)
{
    Pool *pool = call->pool;
    const TirproofJob *job = call->job;
    Program program;
    if (call_is_blocked(call, program_load(pool, job, *call->files, &program)))
        return;
    program_admit_calls(&program);
    bool missing = job->function && !program_choose(program, job->function).kernel;
    if ((missing && call_is_blocked(call, program_lacks(pool, &program, job->function))) ||
        call_is_blocked(call, arguments_check_names(pool, &program, job->sizes, (Texts){0})) ||
        call_is_blocked(call, obstacle_invalid(job->smt_folder ? folder_make(pool, job->smt_folder) : NULL)))
        return;
    for (int i = 0; i < program.module->kernels.count && !call->stopped; i++) {
        program.kernel = &program.module->kernels.at[i];
        if (!job->function || strcmp(job->function, program.kernel->name) == 0)
            answer_for(call, &program);
    }
}

TirproofStatus tirproof_analyze(const TirproofJob *job, const TirproofFile *program)
{
    return job_call(job, analyze, program);
}

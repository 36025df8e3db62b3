#include "interp/run.h"
#include "lib/evidence.h"
#include "lib/externals.h"
#include "lib/report.h"

#include <unistd.h>

enum { MOST_VALUES = 1 << 16 };

static Obstacle choose_function(Pool *pool, const TirproofJob *job, Program *program)
{
    const Module *module = program->module;
    if (job->function || module->kernels.count == 1)
        *program = program_choose(*program, job->function ? job->function : module->kernels.at->name);
    if (program->kernel)
        return program->kernel->function == NIL ? program_obstacle(program)
                                                : externals_obstacle(pool, program, NULL);
    if (job->function)
        return program_lacks(pool, program, job->function);
    return obstacle_invalid(pool_format(pool, "%s has %d functions; choose one, as in --function %s",
                                        program->file, module->kernels.count, module->kernels.at->name));
}

static void report_outputs(Pool *pool, Report *report, const TirproofJob *job, Function function,
                           const Run *run, Inputs given)
{
    Signature signature = signature_of(pool, function);
    Tensor *tensors = NEW(pool, Tensor, signature.buffers.count);
    Texts seeded = {0};
    json_put_text(report->json, "verdict", "finished");
    evidence_scalars(pool, json_put(report->json, "scalars", json_object()), function, run->inputs.scalars);
    json_t *outputs = json_put(report->json, "outputs", json_array());
    for (int i = 0; i < signature.buffers.count; i++) {
        const RunOutput *output = &run->outputs[i];
        const char *name = ir_text(function.ir, signature.buffers.at[i]);
        if (!given.tensors[i].cells)
            PUSH(pool, seeded, name);
        if (!output->written)
            continue;
        tensors[i] = output->tensor;
        evidence_tensor(json_put(outputs, NULL, json_object()), name, &output->tensor, MOST_VALUES,
                        job->exact ? output->exact : NULL);
    }
    json_put_texts(report->json, "seeded", seeded.at, seeded.count);
    report_arrays(pool, report, job, job->outputs_folder, function, (Inputs){.tensors = tensors});
}

static void report_fault(Pool *pool, Report *report, const Program *program, Violation violation)
{
    report->status = TIRPROOF_REFUTED;
    json_put_text(report->json, "verdict", "faulted");
    json_put_text(report->json, "fault", fault_name(violation.fault));
    report_remark(pool, report->json,
                  program_remark(program, violation.at, violation.rule, violation.message));
}

static Obstacle run_obstacle(const Run *run)
{
    switch (run->status) {
    case RUN_BAD_INPUTS: return obstacle_invalid(run->reason);
    case RUN_UNKNOWN: return (Obstacle){VERDICT_UNKNOWN, {.message = run->reason}};
    case RUN_UNSUPPORTED: return (Obstacle){VERDICT_UNSUPPORTED, {.message = run->reason}};
    case RUN_FINISHED:
    case RUN_FAULTED: break;
    }
    return (Obstacle){0};
}

static Obstacle save_inputs(Pool *pool, const char *folder, Function function, Inputs inputs)
{
    return obstacle_invalid(folder ? arrays_save(pool, folder, inputs_encode(pool, function, inputs)) : NULL);
}

static void run_program(Call *call)
{
    Pool *pool = call->pool;
    const TirproofJob *job = call->job;
    Program program;
    Arguments arguments;
    RunOptions options = {.rules = job_rules(job), .seed = job->seed, .exact_texts = job->exact};
    if (call_is_blocked(call, program_load(pool, job, *call->files, &program)) ||
        call_is_blocked(call, choose_function(pool, job, &program)) ||
        call_is_blocked(call, arguments_check_names(pool, &program, job->sizes, (Texts){0})) ||
        call_is_blocked(call, arguments_bind(pool, job, (NamedSizes){0}, &program, &arguments)))
        return;
    Function function = program_function(&program);
    if (call_is_blocked(call, inputs_load(pool, job, function, &arguments, &options.inputs)))
        return;
    options.deadline = job_deadline(job);
    options.memory_limit = (size_t)sysconf(_SC_PHYS_PAGES) / 2 * (size_t)sysconf(_SC_PAGESIZE);
    Run run = run_function(pool, function, options);
    if (call_is_blocked(call, run_obstacle(&run)) ||
        call_is_blocked(call, save_inputs(pool, job->witness_folder, function, run.inputs)))
        return;
    Report report = report_new(pool);
    if (run.status == RUN_FAULTED)
        report_fault(pool, &report, &program, run.violation);
    else
        report_outputs(pool, &report, job, function, &run, options.inputs);
    call_deliver(call, report_answer(pool, job, &report));
}

TirproofStatus tirproof_run(const TirproofJob *job, const TirproofFile *program)
{
    return job_call(job, run_program, program);
}

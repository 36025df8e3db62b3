#include "lib/files.h"
#include "lib/page.h"
#include "lib/report.h"
#include "primitives/replay.h"
#include "spec/expand/expand.h"
#include "spec/printer.h"

#include <string.h>

typedef struct {
    Call *call;
    Program program;
    const char *trace_file;
    Trace trace;
    const Module *intrinsics;
} Application;

typedef struct {
    Pair pair;
    Decision decision;
} Evidence;

/* The primitives work on functions as they are written. A description is trusted only for lack of
 * a meaning. */
static const Kernel *with_meaning(const Application *application, const Kernel *scheduled)
{
    Ir *ir = application->program.module->ir;
    Kernel *kernel = NEW(application->call->pool, Kernel, 1);
    *kernel = (Kernel){.name = scheduled->name, .function = scheduled->function};
    if (!tree_needs_expanding(ir, scheduled->function))
        return kernel;
    const Kernel unexpanded = {.name = scheduled->name, .written = scheduled->function};
    *kernel = unexpanded;
    kernel_expand(ir, kernel, NULL);
    if (application->intrinsics && (kernel->function == NIL || kernel->externals.count > 0)) {
        *kernel = unexpanded;
        kernel_expand(ir, kernel, application->intrinsics);
    }
    return kernel;
}

/* [annotation] Even a proof excuses an annotation that BEFORE breaks too. */
static bool passes_with_broken_annotation(Pool *pool, const Evidence *evidence)
{
    const Decision *decision = &evidence->decision;
    if (!verdict_passes(decision->verdict) || decision->unchanged || evidence->pair.rules == RULES_SERIAL)
        return false;
    Question question = pair_question(&evidence->pair, &decision->arguments);
    return annotations_check(pool, &question, question.after).broken;
}

static Judgement judge(void *context, const Kernel *before, const Kernel *after, Rules rules,
                       Deadline deadline)
{
    const Application *application = context;
    Pool *pool = application->call->pool;
    Evidence *evidence = NEW(pool, Evidence, 1);
    evidence->pair = (Pair){.job = application->call->job,
                            .before = application->program,
                            .after = application->program,
                            .rules = rules,
                            .deadline = deadline,
                            .wants_witness = true,
                            .name = before->name};
    evidence->pair.before.kernel = with_meaning(application, before);
    evidence->pair.after.kernel = with_meaning(application, after);
    evidence->decision = pair_decide(pool, &evidence->pair);
    Remark remark = evidence->decision.remark;
    return (Judgement){evidence->decision.verdict,
                       remark.rule,
                       remark.message,
                       remark.at,
                       evidence,
                       passes_with_broken_annotation(pool, evidence)};
}

static FixedScalar size_fixer(void *context, const char *name)
{
    NamedSizes sizes = ((const Application *)context)->call->job->sizes;
    for (int i = sizes.count; i-- > 0;)
        if (!strcmp(sizes.at[i].name, name))
            return (FixedScalar){true, sizes.at[i].value};
    return (FixedScalar){0};
}

static Obstacle trace_load(Application *application, TirproofFile file)
{
    Call *call = application->call;
    const char *error = file_load(call->pool, &file, MAX_PROGRAM_MIB, call->job->cancelled);
    if (error)
        return obstacle_invalid(error);
    application->trace_file = file.name;
    application->trace = trace_read(call->pool, file.bytes, file.length);
    Diagnostic problem = application->trace.error;
    return (Obstacle){VERDICT_INVALID,
                      {problem.message, NULL, file.name, application->trace.text, problem.at}};
}

/* Every function is printed again, so each must have been read. */
static Obstacle functions_obstacle(Application *application, int *chosen)
{
    const char *wanted = application->call->job->function;
    Program program = application->program;
    *chosen = -1;
    for (int i = 0; i < program.module->kernels.count; i++) {
        program.kernel = &program.module->kernels.at[i];
        if (obstacle_exists(program_obstacle(&program)))
            return program_obstacle(&program);
        if (wanted && !strcmp(program.kernel->name, wanted))
            *chosen = i;
    }
    return wanted && *chosen < 0 ? program_lacks(application->call->pool, &program, wanted) : (Obstacle){0};
}

static void report_instruction(const Application *application, json_t *json, int index)
{
    const Instruction *instruction = &application->trace.instructions.at[index];
    json_t *place = json_put(json, "trace", json_object());
    json_put(place, "at", json_integer(index));
    json_put_text(place, "instruction", instruction->name);
    report_remark(application->call->pool, place,
                  (Remark){NULL, NULL, application->trace_file, application->trace.text, instruction->at});
}

static Verdict verdict_of(ReplayStatus status)
{
    switch (status) {
    case REPLAY_REFUSED: return VERDICT_REFUTED;
    case REPLAY_INVALID: return VERDICT_INVALID;
    case REPLAY_UNSUPPORTED: return VERDICT_UNSUPPORTED;
    case REPLAY_DONE:
    case REPLAY_UNDECIDED: break;
    }
    return VERDICT_UNKNOWN;
}

static void deliver_refusal(const Application *application, Refusal refusal)
{
    Pool *pool = application->call->pool;
    Report report = report_new(pool);
    const Evidence *evidence = refusal.evidence;
    if (evidence)
        report_decision(pool, &report, &evidence->pair, &evidence->decision, NULL);
    Remark remark = program_remark(&application->program, refusal.at, refusal.condition, refusal.message);
    report_obstacle(pool, &report, (Obstacle){verdict_of(refusal.status), remark});
    if (refusal.status == REPLAY_REFUSED)
        json_put_text(report.json, "verdict", "refused");
    if (refusal.instruction >= 0)
        report_instruction(application, report.json, refusal.instruction);
    TirproofAnswer answer = report_answer(pool, application->call->job, &report);
    answer.kind = TIRPROOF_ERROR;
    call_deliver(application->call, answer);
}

/* What stands between the result and a proof for all inputs. */
typedef struct {
    bool is_tested;
    Texts assumptions, annotations, instructions, warnings;
} Reservations;

static Reservations reservations_of(Pool *pool, const TirproofJob *job, const Replay *replay)
{
    Reservations reservations = {0};
    for (int i = 0; i < job->sizes.count; i++)
        texts_add_once(
            pool, &reservations.assumptions,
            pool_format(pool, "%s == %lld", job->sizes.at[i].name, (long long)job->sizes.at[i].value));
    for (int i = 0; i < replay->passes.count; i++) {
        const Evidence *evidence = replay->passes.at[i].evidence;
        reservations.is_tested |= evidence->decision.verdict != VERDICT_PROVED;
        decision_add_assumptions(pool, &evidence->decision, &reservations.assumptions);
        if (evidence->pair.rules != job_rules(job))
            continue;
        Report report = report_new(pool);
        report_decision(pool, &report, &evidence->pair, &evidence->decision, NULL);
        const json_t *keys = json_object_get(report.json, "unchecked_annotations");
        for (size_t j = 0; j < json_array_size(keys); j++)
            texts_add_once(pool, &reservations.annotations, json_string_value(json_array_get(keys, j)));
    }
    for (int i = 0; i < replay->unchecked.count; i++)
        texts_add_once(pool, &reservations.instructions, replay->unchecked.at[i]);
    for (int i = 0; i < replay->repaired.count; i++)
        texts_add_once(pool, &reservations.warnings,
                       pool_format(pool, "a later instruction repairs instruction %d [%s]",
                                   replay->repaired.at[i].instruction, replay->repaired.at[i].condition));
    return reservations;
}

static void write_comments(Page *page, const char *label, Texts texts)
{
    for (int i = 0; i < texts.count; i++) {
        page_write(page, INK_PLAIN, "# tirproof: %s %s", label, texts.at[i]);
        page_end_line(page);
    }
}

static void write_steps(Page *page, const Replay *replay)
{
    if (replay->proved.count + replay->validated.count == 0)
        return;
    page_write(page, INK_PLAIN, "# tirproof: steps: %d proved by the kernel, %d only validated",
               replay->proved.count, replay->validated.count);
    page_end_line(page);
}

static void json_put_steps(json_t *json, const char *key, StepIndices steps)
{
    json_t *list = json_put(json, key, json_array());
    for (int i = 0; i < steps.count; i++)
        json_put(list, NULL, json_integer(steps.at[i]));
}

/* The reservations stand above the program, as comments. */
static void deliver_program(const Application *application, const Replay *replay)
{
    Pool *pool = application->call->pool;
    Reservations reservations = reservations_of(pool, application->call->job, replay);
    Page page = {pool, {.pool = pool}, false};
    write_steps(&page, replay);
    write_comments(&page, "tested",
                   (Texts){(const char *[]){"by exact runs, not proved"}, reservations.is_tested, 1});
    write_comments(&page, "assuming", reservations.assumptions);
    write_comments(&page, "did not check the annotation", reservations.annotations);
    write_comments(&page, "nothing is promised by", reservations.instructions);
    write_comments(&page, "warning:", reservations.warnings);
    const char *text = pool_format(pool, "%s%s", writer_text(&page.text), module_print(pool, replay->module));

    json_t *json = json_new_object(pool);
    json_put_text(json, "verdict", "applied");
    json_put_text(json, "checked", verdict_name(reservations.is_tested ? VERDICT_TESTED : VERDICT_PROVED));
    json_put_steps(json, "proved_steps", replay->proved);
    json_put_steps(json, "validated_steps", replay->validated);
    json_put_texts(json, "assumptions", reservations.assumptions.at, reservations.assumptions.count);
    json_put_texts(json, "unchecked_annotations", reservations.annotations.at,
                   reservations.annotations.count);
    json_put_texts(json, "unchecked_instructions", reservations.instructions.at,
                   reservations.instructions.count);
    json_put_texts(json, "warnings", reservations.warnings.at, reservations.warnings.count);
    json_put_text(json, "program", text);
    call_deliver(application->call,
                 (TirproofAnswer){.kind = TIRPROOF_RESULT, .text = text, .json = json_print(pool, json)});
}

static void apply(Call *call)
{
    const TirproofJob *job = call->job;
    Application application = {.call = call};
    ReplayOptions options = {judge,
                             size_fixer,
                             &application,
                             job->sound ? KERNEL_ONLY : KERNEL_FIRST,
                             .rules = job_rules(job),
                             .every_step = job->every_step};
    if (call_is_blocked(call, program_load(call->pool, job, call->files[0], &application.program)) ||
        call_is_blocked(call, trace_load(&application, call->files[1])) ||
        call_is_blocked(call, functions_obstacle(&application, &options.kernel)) ||
        call_is_blocked(
            call, arguments_check_names(call->pool, &application.program, job->sizes, job->assumptions)))
        return;
    Module *module = application.program.module;
    for (int i = 0; i < module->kernels.count; i++)
        module->kernels.at[i] = (Kernel){.name = module->kernels.at[i].name,
                                         .function = kernel_as_written(&module->kernels.at[i])};
    if (job->intrinsics)
        options.intrinsics = application.intrinsics =
            intrinsics_read(call->pool, module->ir, job->intrinsics);
    options.deadline = job_deadline(job);
    Replay replay = trace_replay(call->pool, module, &application.trace, options);
    if (replay.module)
        deliver_program(&application, &replay);
    else
        deliver_refusal(&application, replay.refusal);
}

TirproofStatus tirproof_apply(const TirproofJob *job, const TirproofFile *program, const TirproofFile *trace)
{
    return job_call(job, apply, (TirproofFile[]){*program, *trace});
}

#include "lib/program.h"

#include "lib/files.h"

#include <string.h>

Obstacle obstacle_invalid(const char *message)
{
    return (Obstacle){VERDICT_INVALID, {.message = message}};
}

Remark program_remark(const Program *program, Position at, const char *rule, const char *message)
{
    return (Remark){message, rule, program->file, program->module->text, at};
}

static Obstacle obstacle_from(const Program *program, Diagnostic diagnostic)
{
    if (diagnostic.status == READ_OK)
        return (Obstacle){0};
    return (Obstacle){diagnostic.status == READ_INVALID ? VERDICT_INVALID : VERDICT_UNSUPPORTED,
                      program_remark(program, diagnostic.at, NULL, diagnostic.message)};
}

const char *intrinsics_load(TirproofJob *job, const char *path)
{
    TirproofFile file = {.name = path};
    const char *error = file_load(job->pool, &file, MAX_PROGRAM_MIB, job->cancelled);
    if (error)
        return error;
    const Module *module = module_read(job->pool, file.bytes, file.length);
    Diagnostic problem =
        module->error.status == READ_OK ? intrinsics_check(job->pool, module) : module->error;
    if (problem.status != READ_OK)
        return pool_format(job->pool, "%s:%d: %s", file.name, problem.at.line, problem.message);
    job->intrinsics = module->text;
    return NULL;
}

Obstacle program_load(Pool *pool, const TirproofJob *job, TirproofFile file, Program *program)
{
    const char *error = file_load(pool, &file, MAX_PROGRAM_MIB, job->cancelled);
    if (error)
        return obstacle_invalid(error);
    *program = (Program){file.name, module_read_with(pool, file.bytes, file.length, job->intrinsics), NULL};
    if (program->module->error.status == READ_OK && !program->module->kernels.count)
        return obstacle_invalid(pool_format(pool, "%s holds no PrimFunc", file.name));
    return obstacle_from(program, program->module->error);
}

Program program_choose(Program program, const char *name)
{
    program.kernel = NULL;
    for (int i = 0; i < program.module->kernels.count; i++)
        if (!strcmp(program.module->kernels.at[i].name, name))
            program.kernel = &program.module->kernels.at[i];
    return program;
}

Obstacle program_lacks(Pool *pool, const Program *program, const char *name)
{
    return obstacle_invalid(pool_format(pool, "%s has no function named %s", program->file, name));
}

Program program_partner(const Program *program, Program other)
{
    if (program->module->kernels.count > 1 || other.module->kernels.count > 1)
        return program_choose(other, program->kernel->name);
    other.kernel = other.module->kernels.at;
    return other;
}

void program_admit_calls(Program *program)
{
    for (int i = 0; i < program->module->kernels.count; i++) {
        Kernel *kernel = &program->module->kernels.at[i];
        kernel->function = kernel_as_written(kernel);
    }
}

Obstacle program_obstacle(const Program *program)
{
    return program->kernel->function == NIL ? obstacle_from(program, program->kernel->unsupported)
                                            : (Obstacle){0};
}

Function program_function(const Program *program)
{
    return (Function){program->module->ir, program->kernel->function};
}

#include "cli/command.h"

static const Option every_step = {"every-step", NULL, "refuse a wrong step even if a later one repairs it"};
static const Option sound = {"sound", NULL, "refuse a step that the kernel does not prove"};

static TirproofStatus apply(const TirproofJob *job, const TirproofFile *files)
{
    return tirproof_apply(job, &files[0], &files[1]);
}

const Command apply_command = {
    .name = "apply",
    .files = {"PROGRAM", "TRACE"},
    .summary = "Print the program after a trace's primitives, or the refusal",
    .options = {&every_step, &sound, &size_option, &assume_option, &intrinsics_option, &timeout_option,
                &unfinished_option, &function_option, &save_inputs_option, &seed_option},
    .run = apply,
};

#include "lib/steps.h"

#include "lib/layouts.h"

Obstacle step_load(Pool *pool, const TirproofJob *job, Step step, const Program *before, Program *after)
{
    Obstacle obstacle = program_load(pool, job, step.after, after);
    if (obstacle_exists(obstacle))
        return obstacle;
    *after = program_partner(before, *after);
    if (!after->kernel)
        return program_lacks(pool, after, before->kernel->name);
    return program_undo_layouts(pool, step.layouts, before, after);
}

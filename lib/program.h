/* Programs with the names of their files. */
#ifndef LIB_PROGRAM_H
#define LIB_PROGRAM_H
#include "lib/job.h"
#include "spec/reader.h"

/* One function of a file; `kernel` is NULL until one is chosen. */
typedef struct {
    const char *file;
    Module *module;
    const Kernel *kernel;
} Program;

/* Something to tell the user, about a place if `at` has a line. */
typedef struct {
    const char *message;
    const char *rule; /* may be NULL */
    const char *file, *text;
    Position at;
} Remark;

/* Why there is no answer: VERDICT_INVALID, VERDICT_UNKNOWN or VERDICT_UNSUPPORTED. None without a message. */
typedef struct {
    Verdict verdict;
    Remark remark;
} Obstacle;

static inline bool obstacle_exists(Obstacle obstacle)
{
    return obstacle.remark.message;
}

/* No obstacle if `message` is NULL. */
Obstacle obstacle_invalid(const char *message);

Remark program_remark(const Program *program, Position at, const char *rule, const char *message);
const char *intrinsics_load(TirproofJob *job, const char *path); /* NULL, or what is wrong */
Obstacle program_load(Pool *pool, const TirproofJob *job, TirproofFile file, Program *program);

/* With the function of that name, or with none. */
Program program_choose(Program program, const char *name);

/* Says that the file has no function of that name. */
Obstacle program_lacks(Pool *pool, const Program *program, const char *name);

/* The function of `other` that goes with the chosen one: by name, unless each file has only one. */
Program program_partner(const Program *program, Program other);

/* For a command that needs no meaning: lets calls that take pointers stand in every function. */
void program_admit_calls(Program *program);

/* What keeps the chosen function from having a meaning. */
Obstacle program_obstacle(const Program *program);
Function program_function(const Program *program);

#endif

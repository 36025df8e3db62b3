/* Options by name, so that every front end checks them alike. */
#include "lib/job.h"
#include "lib/program.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_JOBS = 1024, MAX_SHARDS = 1000000 };

static bool integer_parse(const char *text, int64_t lowest, int64_t highest, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return !errno && end != text && !*end && lowest <= *value && *value <= highest;
}

static const char *keep(TirproofJob *job, const char *text)
{
    return pool_text(job->pool, text, strlen(text));
}

/* Of NAME=VALUE; NULL if either is missing. */
static const char *split_name(TirproofJob *job, const char *text, const char **value)
{
    const char *sign = strchr(text, '=');
    if (!sign || sign == text || !sign[1])
        return NULL;
    *value = sign + 1;
    return pool_text(job->pool, text, (size_t)(sign - text));
}

static bool set_size(TirproofJob *job, const char *text)
{
    NamedSize size = {.name = split_name(job, text, &text)};
    if (!size.name || !integer_parse(text, INT64_MIN, INT64_MAX, &size.value))
        return false;
    PUSH(job->pool, job->sizes, size);
    return true;
}

static bool set_input(TirproofJob *job, const char *text)
{
    const char *parameter = split_name(job, text, &text);
    if (parameter)
        PUSH(job->pool, job->inputs, (NamedInput){parameter, {.name = keep(job, text)}});
    return parameter;
}

static bool set_layout(TirproofJob *job, const char *text)
{
    const char *parameter = split_name(job, text, &text);
    if (parameter)
        PUSH(job->pool, job->layouts, (NamedText){parameter, keep(job, text)});
    return parameter;
}

static bool set_assumption(TirproofJob *job, const char *text)
{
    PUSH(job->pool, job->assumptions, keep(job, text));
    return true;
}

static bool set_method(TirproofJob *job, const char *text)
{
    if (!strcmp(text, "run"))
        job->method = METHOD_RUN;
    else if (!strcmp(text, "proof"))
        job->method = METHOD_PROOF;
    else
        return false;
    return true;
}

static bool seconds_parse(const char *text, double *value)
{
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !isfinite(seconds) || seconds <= 0)
        return false;
    *value = seconds;
    return true;
}

static bool set_timeout(TirproofJob *job, const char *text)
{
    return seconds_parse(text, &job->timeout);
}

static bool set_seconds(TirproofJob *job, const char *text)
{
    return seconds_parse(text, &job->seconds);
}

static bool set_count(TirproofJob *job, const char *text)
{
    int64_t count;
    if (!integer_parse(text, 1, INT64_MAX, &count))
        return false;
    job->count = count;
    return true;
}

static bool set_shard(TirproofJob *job, const char *text)
{
    const char *slash = strchr(text, '/');
    int64_t shard, count;
    if (!slash || !integer_parse(slash + 1, 1, MAX_SHARDS, &count) ||
        !integer_parse(pool_text(job->pool, text, (size_t)(slash - text)), 1, count, &shard))
        return false;
    job->shard = (int)shard - 1;
    job->shard_count = (int)count;
    return true;
}

static bool set_merged(TirproofJob *job, const char *text)
{
    PUSH(job->pool, job->merged, keep(job, text));
    return true;
}

static bool set_seed(TirproofJob *job, const char *text)
{
    int64_t seed;
    if (!integer_parse(text, 0, INT64_MAX, &seed))
        return false;
    job->seed = (uint64_t)seed;
    return true;
}

static bool set_jobs(TirproofJob *job, const char *text)
{
    int64_t jobs;
    if (!integer_parse(text, 1, MAX_JOBS, &jobs))
        return false;
    job->jobs = (int)jobs;
    return true;
}

typedef struct {
    const char *name;
    const char *wants;                        /* NULL for a flag */
    bool (*set)(TirproofJob *, const char *); /* NULL for a flag, or a text that is kept as it is */
    size_t field;                             /* where those go */
} Option;

static const Option options[] = {
    {"size", "NAME=INTEGER", set_size, 0},
    {"input", "NAME=FILE.npy", set_input, 0},
    {"layout", "NAME=LAMBDA", set_layout, 0},
    {"assume", "a condition", set_assumption, 0},
    {"method", "run or proof", set_method, 0},
    {"timeout", "a positive number of seconds", set_timeout, 0},
    {"seed", "an integer from 0", set_seed, 0},
    {"jobs", "an integer from 1 to 1024", set_jobs, 0},
    {"seconds", "a positive number of seconds", set_seconds, 0},
    {"count", "an integer from 1", set_count, 0},
    {"shard", "K/N, with K from 1 to N", set_shard, 0},
    {"merge", "a folder", set_merged, 0},
    {"against", "tvm or a command", NULL, offsetof(TirproofJob, against)},
    {"python", "a program", NULL, offsetof(TirproofJob, python)},
    {"only", "an instruction", NULL, offsetof(TirproofJob, only)},
    {"out", "a folder", NULL, offsetof(TirproofJob, out_folder)},
    {"compiled", NULL, NULL, offsetof(TirproofJob, compiled)},
    {"cross-check", NULL, NULL, offsetof(TirproofJob, cross_check)},
    {"unproved", NULL, NULL, offsetof(TirproofJob, unproved)},
    {"force", NULL, NULL, offsetof(TirproofJob, force)},
    {"kernel", NULL, NULL, offsetof(TirproofJob, kernel)},
    {"function", "a name", NULL, offsetof(TirproofJob, function)},
    {"intrinsics", "a file", NULL, offsetof(TirproofJob, intrinsics)},
    {"baseline", "a file", NULL, offsetof(TirproofJob, baseline)},
    {"inputs", "a folder", NULL, offsetof(TirproofJob, inputs_folder)},
    {"save-inputs", "a folder", NULL, offsetof(TirproofJob, witness_folder)},
    {"outputs", "a folder", NULL, offsetof(TirproofJob, outputs_folder)},
    {"dump-smt", "a folder", NULL, offsetof(TirproofJob, smt_folder)},
    {"unfinished", NULL, NULL, offsetof(TirproofJob, unfinished)},
    {"every-step", NULL, NULL, offsetof(TirproofJob, every_step)},
    {"sound", NULL, NULL, offsetof(TirproofJob, sound)},
    {"exact", NULL, NULL, offsetof(TirproofJob, exact)},
    {"arrays", NULL, NULL, offsetof(TirproofJob, arrays)},
    {"colour", NULL, NULL, offsetof(TirproofJob, colour)},
};

static const char *option_set(TirproofJob *job, const Option *option, const char *value)
{
    void *field = (char *)job + option->field;
    if (!option->wants) {
        if (value)
            return pool_format(job->pool, "--%s takes no value", option->name);
        *(bool *)field = true;
        return NULL;
    }
    if (!value || !*value || (option->set && !option->set(job, value)))
        return pool_format(job->pool, "--%s wants %s, not '%s'", option->name, option->wants,
                           value ? value : "");
    if (!option->set)
        *(const char **)field = keep(job, value);
    return NULL;
}

typedef struct {
    TirproofJob *job;
    const char *name, *value;
    size_t length;
    const char *error;
} Setting;

static void setting_apply(void *argument)
{
    Setting *setting = argument;
    if (!strcmp(setting->name, "intrinsics") && setting->value && *setting->value) {
        setting->error = intrinsics_load(setting->job, setting->value);
        return;
    }
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        if (!strcmp(options[i].name, setting->name)) {
            setting->error = option_set(setting->job, &options[i], setting->value);
            return;
        }
    setting->error = pool_format(setting->job->pool, "there is no option --%s", setting->name);
}

static void input_add(void *argument)
{
    const Setting *setting = argument;
    TirproofJob *job = setting->job;
    const char *name = keep(job, setting->name);
    TirproofFile npy = {name, pool_text(job->pool, setting->value, setting->length), setting->length};
    PUSH(job->pool, job->inputs, (NamedInput){name, npy});
}

const char *tirproof_job_set(TirproofJob *job, const char *option, const char *value)
{
    Setting setting = {.job = job, .name = option, .value = value};
    return memory_guard(setting_apply, &setting) ? setting.error : "out of memory";
}

const char *tirproof_job_add_input(TirproofJob *job, const char *parameter, const char *npy, size_t length)
{
    Setting setting = {.job = job, .name = parameter, .value = npy, .length = length};
    return memory_guard(input_add, &setting) ? NULL : "out of memory";
}

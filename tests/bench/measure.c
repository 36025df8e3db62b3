/* measure COMMAND [OPTION VALUE]... < RECORDS
 *
 * Calls the library on each record, or on the parts of it that the command takes; `stream` is one audit of them
 * all. Prints the CPU seconds, the last verdict and the peak memory so far in MB. */
#include "lib/tirproof.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static bool keep_json(void *kept, const TirproofAnswer *answer)
{
    if (answer->json) {
        free(*(char **)kept);
        *(char **)kept = strdup(answer->json);
    }
    return true;
}

static TirproofFile program_at(const json_t *object, const char *key)
{
    const json_t *text = json_object_get(object, key);
    return (TirproofFile){key, json_string_value(text), json_string_length(text)};
}

static double seconds_of(const char *command, const TirproofJob *job, const char *line)
{
    json_t *record = json_loads(line, 0, NULL), *steps = json_object_get(record, "steps");
    char *dumped = json_dumps(json_object_get(record, "trace"), 0);
    TirproofFile whole = {"record", line, strlen(line)}, before = program_at(record, "before"),
                 after = program_at(json_array_get(steps, json_array_size(steps) - 1), "after"),
                 trace = {"trace", dumped ? dumped : "", dumped ? strlen(dumped) : 0};
    clock_t start = clock();
    if (!strcmp(command, "fmt"))
        tirproof_format(job, &after);
    else if (!strcmp(command, "check"))
        tirproof_check(job, &before, &after);
    else if (!strcmp(command, "run"))
        tirproof_run(job, &after);
    else if (!strcmp(command, "analyze"))
        tirproof_analyze(job, &after);
    else if (!strcmp(command, "apply"))
        tirproof_apply(job, &before, &trace);
    else
        tirproof_audit(job, &whole);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    free(dumped);
    json_decref(record);
    return seconds;
}

/* getrusage would count the process that started this one. */
static double peak_megabytes(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    double kibibytes = 0;
    for (char line[256]; status && fgets(line, sizeof line, status);)
        if (!strncmp(line, "VmHWM:", 6))
            kibibytes = strtod(line + 6, NULL);
    if (status)
        fclose(status);
    return kibibytes * 1024 / 1e6;
}

static void report(double seconds, const char *answer)
{
    json_t *json = json_loads(answer, 0, NULL);
    printf("%.6f %s %.1f\n", seconds, json_string_value(json_object_get(json, "verdict")), peak_megabytes());
    json_decref(json);
}

int main(int argc, char **argv)
{
    char *answer = NULL, *line = NULL;
    TirproofJob *job = tirproof_job_new(keep_json, &answer);
    const char *error = argc % 2 || !job ? "usage: measure COMMAND [OPTION VALUE]..." : NULL;
    if (!error)
        error = tirproof_job_set(job, "jobs", "1");
    for (int i = 2; i < argc && !error; i += 2)
        error = tirproof_job_set(job, argv[i], *argv[i + 1] ? argv[i + 1] : NULL);
    size_t capacity = 0;
    if (!error && !strcmp(argv[1], "stream")) {
        clock_t start = clock();
        tirproof_audit(job, &(TirproofFile){.name = "-"});
        report((double)(clock() - start) / CLOCKS_PER_SEC, answer);
    }
    while (!error && getline(&line, &capacity, stdin) > 0) {
        double seconds = seconds_of(argv[1], job, line);
        report(seconds, answer);
    }
    if (error)
        fprintf(stderr, "%s\n", error);
    free(line);
    free(answer);
    tirproof_job_free(job);
    return error != NULL;
}

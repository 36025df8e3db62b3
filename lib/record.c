#include "lib/record.h"

#include "lib/layouts.h"
#include "lib/page.h"
#include "lib/schedule.h"

#include <string.h>

static Obstacle line_parse(Pool *pool, Line line, json_t **object)
{
    *object = NULL;
    if (line.too_long)
        return obstacle_invalid(
            pool_format(pool, "line %ld is longer than the limit of %d MiB", line.number, MAX_RECORD_MIB));
    json_error_t error = {0};
    *object = json_own(pool, json_loadb(line.bytes, line.length, 0, &error));
    if (!*object && (!*error.text || json_error_code(&error) == json_error_out_of_memory))
        memory_exhausted();
    if (json_is_object(*object))
        return (Obstacle){0};
    if (memchr(line.bytes, '\0', line.length))
        return obstacle_invalid(
            pool_format(pool, "line %ld holds a NUL byte: the file must be UTF-8, not UTF-16 or compressed",
                        line.number));
    return obstacle_invalid(
        pool_format(pool, "line %ld is not a JSON object%s%s%s", line.number, *object ? "" : ": ",
                    *object ? "" : error.text,
                    line.number == 1 ? "; the file must be JSON Lines, with one record on each line" : ""));
}

/* Without bytes unless the value is a string. */
static TirproofFile program_file(const char *name, const json_t *text)
{
    return (TirproofFile){name, json_string_value(text), json_string_length(text)};
}

static const char *read_steps(Pool *pool, const json_t *list, Steps *steps)
{
    if (!json_is_array(list))
        return "a record needs \"steps\", a list";
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        Step step = {.instruction = json_text_at(item, "instruction"),
                     .after =
                         program_file(pool_format(pool, "steps[%zu]", i), json_object_get(item, "after"))};
        if (!step.after.bytes)
            return pool_format(pool, "%s needs \"after\", a program as a string", step.after.name);
        PUSH(pool, *steps, step);
    }
    return NULL;
}

const char *record_sizes_read(Pool *pool, json_t *object, NamedSizes *sizes)
{
    if (object && !json_is_null(object) && !json_is_object(object))
        return "\"sizes\" must be an object, as {\"n\": 5}";
    const char *name;
    json_t *value;
    json_object_foreach (object, name, value) {
        if (!json_is_integer(value))
            return pool_format(pool, "the size %s must be an integer", name);
        PUSH(pool, *sizes, (NamedSize){name, json_integer_value(value)});
    }
    return NULL;
}

static Obstacle schedule_read(Pool *pool, const json_t *record, Schedule *schedule)
{
    TirproofFile before = program_file("before", json_object_get(record, "before"));
    const char *error = before.bytes ? read_steps(pool, json_object_get(record, "steps"), &schedule->steps)
                                     : "a record needs \"before\", a program as a string";
    if (!error)
        error = record_sizes_read(pool, json_object_get(record, "sizes"), &schedule->sizes);
    if (error)
        return obstacle_invalid(error);
    TirproofFile after = schedule->steps.count ? schedule->steps.at[schedule->steps.count - 1].after : before;
    Obstacle obstacle = program_load(pool, schedule->job, before, &schedule->before);
    if (!obstacle_exists(obstacle))
        obstacle = program_load(pool, schedule->job, after, &schedule->after);
    if (!obstacle_exists(obstacle))
        obstacle = arguments_check_names(pool, &schedule->before, schedule->sizes, (Texts){0});
    if (!obstacle_exists(obstacle))
        obstacle = layouts_of_record(pool, schedule->job, record, &schedule->before, schedule->steps);
    if (schedule->steps.count)
        schedule->layouts = schedule->steps.at[schedule->steps.count - 1].layouts;
    return obstacle;
}

/* Of two reports on functions, whether the first should speak for the module. */
static bool is_graver(const Report *left, const Report *right)
{
    if (left->status != right->status)
        return status_gravest(left->status, right->status) == left->status;
    return report_verdict_of(left->json) > report_verdict_of(right->json) ||
           (json_true_at(right->json, "unchanged") && !json_true_at(left->json, "unchanged"));
}

/* A record of modules takes after its gravest function, and lists them all. */
static void judge_modules(Pool *pool, const Schedule *schedule, Pairings pairings, Report *report)
{
    json_t *functions = json_put(json_new_object(pool), "functions", json_array());
    Report gravest = {0};
    for (int i = 0; i < pairings.count; i++) {
        Pool *scratch = pool_new(pool);
        Report one = {.json = json_put(functions, NULL, json_object())};
        schedule_judge(scratch, schedule, pairings.at[i], &one);
        bool leads = i == 0 || is_graver(&one, &gravest);
        if (leads)
            gravest = one;
        if (!leads || !one.arrays.count)
            pool_free(scratch);
    }
    if (json_object_update(report->json, gravest.json))
        memory_exhausted();
    json_put(report->json, "functions", json_incref(functions));
    report->status = gravest.status;
    report->arrays = gravest.arrays;
}

void record_judge(Pool *pool, const TirproofJob *job, Line line, Report *report)
{
    json_t *record;
    Obstacle obstacle = line_parse(pool, line, &record);
    json_t *id = json_object_get(record, "id");
    Schedule schedule = {.job = job, .name = pool_format(pool, "%ld", line.number)};
    if (id) {
        json_put(report->json, "id", json_incref(id));
        schedule.name =
            pool_format(pool, "%ld-%s", line.number, text_for_file_name(pool, item_text(pool, id)));
    }
    Pairings pairings = {0};
    if (!obstacle_exists(obstacle))
        obstacle = schedule_read(pool, record, &schedule);
    if (!obstacle_exists(obstacle))
        obstacle = schedule_pair_up(pool, &schedule, &pairings);
    if (obstacle_exists(obstacle))
        report_obstacle(pool, report, obstacle);
    else if (pairings.count == 1)
        schedule_judge(pool, &schedule, pairings.at[0], report);
    else
        judge_modules(pool, &schedule, pairings, report);
}

/* What a baseline keeps of a report. */
static json_t *outcome_of(Pool *pool, const json_t *report)
{
    json_t *outcome = json_new_object(pool);
    json_put_text(outcome, "verdict", json_text_at(report, "verdict"));
    json_put_text(outcome, "fault", json_text_at(report, "fault"));
    return outcome;
}

Obstacle baseline_load(Pool *pool, const TirproofJob *job, json_t **baseline)
{
    Lines *lines;
    const char *error = lines_open(pool, &(TirproofFile){.name = job->baseline}, job->cancelled, &lines);
    *baseline = json_new_object(pool);
    for (bool more = !error; more;) {
        Pool *scratch = pool_new(pool);
        Line line;
        json_t *old;
        more = lines_next(lines, scratch, &line);
        if (more && (obstacle_exists(line_parse(scratch, line, &old)) || !json_object_get(old, "id") ||
                     !json_text_at(old, "verdict") || json_object_get(old, "before")))
            return obstacle_invalid(pool_format(pool, "line %ld of %s was not printed by audit --json",
                                                line.number, job->baseline));
        if (more)
            json_put(*baseline, json_print(scratch, json_object_get(old, "id")),
                     json_incref(outcome_of(scratch, old)));
        pool_free(scratch);
    }
    return obstacle_invalid(error ? error : lines_error(lines, pool));
}

bool baseline_compare(Pool *pool, const json_t *baseline, json_t *report)
{
    const json_t *was = json_object_get(baseline, json_print(pool, json_object_get(report, "id")));
    if (json_equal(was, outcome_of(pool, report)))
        return false;
    json_put(report, "was", was ? json_incref(outcome_of(pool, was)) : json_null());
    return true;
}

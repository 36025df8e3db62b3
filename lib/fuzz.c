#include "fuzz/campaign.h"
#include "fuzz/finding.h"
#include "lib/files.h"
#include "lib/laboratory.h"
#include "lib/page.h"
#include "lib/text.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>

enum { DEFAULT_SECONDS = 60 };

typedef struct {
    Call *call;
    const char *folder;
    Journal *journal;
    int saved_entries;
} Fuzzing;

static const char *text_save(Pool *pool, const char *folder, const char *name, const char *text)
{
    return file_save(pool, folder, (TirproofFile){name, text, strlen(text)});
}

static const char *records_save(Pool *pool, const char *folder, Records records)
{
    Writer lines = {.pool = pool};
    for (int i = 0; i < records.count; i++)
        writer_format(&lines, "%s", json_line(pool, records.at[i]));
    return text_save(pool, folder, "findings.jsonl", writer_text(&lines));
}

static const char *effort_text(Pool *pool, Effort effort, int findings)
{
    return pool_format(pool, "%lld program%s, %lld steps, %lld accepted: %d finding%s", effort.programs,
                       plural(effort.programs), effort.steps, effort.accepted, findings, plural(findings));
}

/* What a campaign has not tested, unless it was aimed. */
static const char *gaps_text(Pool *pool, const Journal *journal)
{
    Writer names = {.pool = pool};
    bool is_aimed = journal->settings && strstr(journal->settings, " --only ");
    for (int i = 0, count = 0; i < TRANSFORM_COUNT; i++)
        if (!journal->effort.accepted_of[i] && !is_aimed)
            writer_format(&names, "%s%s", count++ ? ", " : "; never accepted: ", transforms[i].name);
    return writer_text(&names);
}

static bool progress_show(void *context)
{
    Fuzzing *fuzzing = context;
    Pool *scratch = pool_new(fuzzing->call->pool);
    Records records = journal_findings(scratch, fuzzing->journal);
    /* If this fails it is tried again, and the last attempt is reported. */
    if (fuzzing->saved_entries != fuzzing->journal->entries.count &&
        !records_save(scratch, fuzzing->folder, records))
        fuzzing->saved_entries = fuzzing->journal->entries.count;
    const char *text = effort_text(scratch, fuzzing->journal->effort, records.count);
    call_deliver(fuzzing->call, (TirproofAnswer){.kind = TIRPROOF_PROGRESS, .text = text});
    pool_free(scratch);
    return !fuzzing->call->stopped;
}

/* All that a campaign's outcome depends on, but for its length. */
static const char *settings_text(Pool *pool, const TirproofJob *job)
{
    return text_for_terminal(pool,
                             pool_format(pool, "tirproof %s --seed %" PRIu64 "%s%s%s%s%s%s%s%s%s",
                                         TIRPROOF_VERSION, job->seed, job->against ? " --against " : "",
                                         job->against ? text_for_file_name(pool, job->against) : "",
                                         job->only ? " --only " : "", job->only ? job->only : "",
                                         job->compiled ? " --compiled" : "", job->force ? " --force" : "",
                                         job->cross_check ? " --cross-check" : "",
                                         job->unproved ? " --unproved" : "", job->kernel ? " --kernel" : ""));
}

static Obstacle campaign_carry_out(Fuzzing *fuzzing)
{
    Pool *pool = fuzzing->call->pool;
    const TirproofJob *job = fuzzing->call->job;
    Lab lab;
    double seconds = job->seconds ? job->seconds : job->count ? INFINITY : DEFAULT_SECONDS;
    Campaign campaign = {
        .expedition = {&lab, fuzzing->journal, job->seed, job->only ? transform_named(job->only) : NULL},
        .count = job->count ? job->count : LLONG_MAX / 2,
        .shard = job->shard,
        .shard_count = job->shard_count ? job->shard_count : 1,
        .jobs = job_worker_count(job),
        .deadline = {clock_seconds() + seconds, job->cancelled},
        .progress = progress_show,
        .context = fuzzing};
    if (job->only && !campaign.expedition.only)
        return obstacle_invalid(
            pool_format(pool, "--only wants an instruction, such as cache_read, not '%s'", job->only));
    Obstacle obstacle = lab_set_up(fuzzing->call, &lab);
    if (obstacle_exists(obstacle))
        return obstacle;
    const char *path = pool_format(pool, "%s/journal-%d-of-%d.jsonl", fuzzing->folder, campaign.shard + 1,
                                   campaign.shard_count);
    const char *error = folder_make(pool, fuzzing->folder);
    error = error ? error : journal_open(fuzzing->journal, path, settings_text(pool, job));
    return obstacle_invalid(error ? error : campaign_run(pool, &campaign));
}

/* pytest imports the file by its name. */
static const char *test_name(Pool *pool, const json_t *record)
{
    char *name = pool_format(pool, "%s", text_for_file_name(pool, record_text(record, "signature")));
    for (char *at = name; (at = strpbrk(at, ".-%+"));)
        *at = '_';
    return pool_format(pool, "test_%s.py", name);
}

static const char *findings_save(Pool *pool, const char *folder, Records records)
{
    const char *error = records_save(pool, folder, records);
    for (int i = 0; i < records.count && !error; i++)
        if (json_object_get(records.at[i], "tvm"))
            error =
                text_save(pool, folder, test_name(pool, records.at[i]), record_as_test(pool, records.at[i]));
    return error;
}

static void findings_deliver(Call *call, Records records)
{
    for (int i = 0; i < records.count; i++)
        call_deliver(call, (TirproofAnswer){.kind = TIRPROOF_RESULT,
                                            .status = TIRPROOF_REFUTED,
                                            .text = finding_headline(call->pool, records.at[i]),
                                            .json = json_print(call->pool, records.at[i])});
}

static void fuzz(Call *call)
{
    Pool *pool = call->pool;
    const TirproofJob *job = call->job;
    Fuzzing fuzzing = {call, job->out_folder ? job->out_folder : "findings", NEW(pool, Journal, 1), 0};
    Journal *journal = fuzzing.journal;
    journal->pool = pool;
    if (!job->merged.count &&
        (call_is_blocked(call, campaign_carry_out(&fuzzing)) ||
         call_is_blocked(call, obstacle_invalid(journal_merge(journal, fuzzing.folder)))))
        return;
    for (int i = 0; i < job->merged.count; i++)
        if (call_is_blocked(call, obstacle_invalid(journal_merge(journal, job->merged.at[i]))))
            return;
    Records records = journal_findings(pool, journal);
    if (call_is_blocked(call, obstacle_invalid(findings_save(pool, fuzzing.folder, records))))
        return;
    findings_deliver(call, records);
    /* A campaign in which nothing was checked has not passed. */
    call_deliver(call,
                 (TirproofAnswer){.kind = TIRPROOF_SUMMARY,
                                  .status = journal->effort.accepted ? TIRPROOF_PASSED : TIRPROOF_UNDECIDED,
                                  .text = pool_format(pool, "%s%s\n",
                                                      effort_text(pool, journal->effort, records.count),
                                                      gaps_text(pool, journal))});
}

TirproofStatus tirproof_fuzz(const TirproofJob *job)
{
    return job_call(job, fuzz, NULL);
}

/* Workers take turns to read a line, and each judges its own. The calling thread hands out their answers in
 * order. Only a window of answers waits for it, so memory does not grow with the file. */
#include "lib/record.h"
#include "lib/schedule.h"

#include <mpfr.h>
#include <pthread.h>
#include <string.h>

enum { WINDOW_PER_WORKER = 256, WORKER_STACK = 16 << 20 };
enum { NANOSECONDS = 1000000000, CANCEL_CHECK_NANOSECONDS = NANOSECONDS / 20 };

typedef struct {
    bool ready;
    Pool *pool; /* holds the answer; NULL if memory ran out even for that */
    TirproofAnswer answer;
    Verdict verdict;
    bool shown;
    double progress;
} Slot;

typedef struct {
    TirproofJob *job; /* a copy, which can be cancelled without the caller's */
    json_t *baseline;

    pthread_mutex_t reading; /* guards `lines`; taken before `lock` */
    Lines *lines;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    Slot *slots;
    long window, started, delivered;
    int working;
    bool lost_line; /* memory ran out while reading */

    pthread_t *workers;
    int worker_count;
} Audit;

typedef struct {
    Audit *audit;
    Pool *pool, *scratch;
    Line line;
    bool has_line;
    Report report;
    Slot slot;
} Task;

static void task_read(void *argument)
{
    Task *task = argument;
    task->pool = pool_new(NULL);
    task->has_line = lines_next(task->audit->lines, task->pool, &task->line);
}

static const char *text_copy(Pool *pool, const char *text)
{
    return pool_text(pool, text, strlen(text));
}

static TirproofAnswer answer_copy(Pool *pool, TirproofAnswer answer)
{
    TirproofFile *arrays = NEW(pool, TirproofFile, answer.array_count);
    for (size_t i = 0; i < answer.array_count; i++) {
        TirproofFile array = answer.arrays[i];
        arrays[i] = (TirproofFile){text_copy(pool, array.name), pool_text(pool, array.bytes, array.length),
                                   array.length};
    }
    answer.arrays = arrays;
    answer.text = text_copy(pool, answer.text);
    answer.json = text_copy(pool, answer.json);
    return answer;
}

static void task_answer(Task *task)
{
    const Audit *audit = task->audit;
    Slot *slot = &task->slot;
    slot->verdict = report_verdict_of(task->report.json);
    slot->shown = !audit->baseline || baseline_compare(task->pool, audit->baseline, task->report.json);
    TirproofAnswer answer = report_answer(task->pool, audit->job, &task->report);
    slot->pool = pool_new(NULL);
    slot->answer = answer_copy(slot->pool, answer);
}

static void task_judge(void *argument)
{
    Task *task = argument;
    task->report = report_new(task->pool);
    json_put_text(task->report.json, "id", pool_format(task->pool, "line %ld", task->line.number));
    task->scratch = pool_new(task->pool);
    record_judge(task->scratch, task->audit->job, task->line, &task->report);
    task_answer(task);
}

static void task_give_up(void *argument)
{
    Task *task = argument;
    json_t *id = json_object_get(task->report.json, "id");
    task->report = report_new(task->pool);
    json_put(task->report.json, "id", json_incref(id));
    report_obstacle(task->pool, &task->report, (Obstacle){VERDICT_UNKNOWN, {.message = "out of memory"}});
    task_answer(task);
}

static void task_finish(Task *task)
{
    if (memory_guard(task_judge, task))
        return;
    pool_free(task->scratch);
    pool_free(task->slot.pool);
    task->slot.pool = NULL;
    if (memory_guard(task_give_up, task))
        return;
    pool_free(task->slot.pool);
    task->slot.pool = NULL;
}

/* Waits for room in the window, and reads a line. Returns its place in the order, or -1 at the end. */
static long task_start(Task *task)
{
    Audit *audit = task->audit;
    pthread_mutex_lock(&audit->reading);
    pthread_mutex_lock(&audit->lock);
    while (audit->started - audit->delivered == audit->window && !job_is_cancelled(audit->job))
        pthread_cond_wait(&audit->changed, &audit->lock);
    bool wanted = !audit->lost_line && !job_is_cancelled(audit->job);
    pthread_mutex_unlock(&audit->lock);

    bool lost = wanted && !memory_guard(task_read, task);

    pthread_mutex_lock(&audit->lock);
    audit->lost_line |= lost;
    long place = task->has_line ? audit->started++ : -1;
    pthread_mutex_unlock(&audit->lock);
    pthread_mutex_unlock(&audit->reading);
    return place;
}

static void *work(void *argument)
{
    Audit *audit = argument;
    for (long place = 0; place >= 0;) {
        Task task = {.audit = audit};
        place = task_start(&task);
        if (place >= 0)
            task_finish(&task);
        pool_free(task.pool);
        task.slot.ready = true;
        task.slot.progress = task.line.progress;
        pthread_mutex_lock(&audit->lock);
        if (place >= 0)
            audit->slots[place % audit->window] = task.slot;
        else
            audit->working--;
        pthread_cond_broadcast(&audit->changed);
        pthread_mutex_unlock(&audit->lock);
    }
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    return NULL;
}

/* Also runs when the audit is abandoned, so no worker outlives what it uses. */
static void workers_stop(void *argument)
{
    Audit *audit = argument;
    pthread_mutex_lock(&audit->lock);
    tirproof_job_cancel(audit->job);
    pthread_cond_broadcast(&audit->changed);
    pthread_mutex_unlock(&audit->lock);
    for (int i = 0; i < audit->worker_count; i++)
        pthread_join(audit->workers[i], NULL);
    for (long i = 0; i < audit->window; i++)
        pool_free(audit->slots[i].pool);
}

static void workers_start(Pool *pool, Audit *audit)
{
    int wanted = job_worker_count(audit->job);
    audit->window = (long)wanted * WINDOW_PER_WORKER;
    audit->slots = NEW(pool, Slot, audit->window);
    audit->workers = NEW(pool, pthread_t, wanted);
    pool_defer(pool, workers_stop, audit);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK);
    pthread_mutex_lock(&audit->lock);
    while (audit->worker_count < wanted &&
           !pthread_create(&audit->workers[audit->worker_count], &attributes, work, audit))
        audit->working = ++audit->worker_count;
    pthread_mutex_unlock(&audit->lock);
    pthread_attr_destroy(&attributes);
    if (!audit->worker_count)
        memory_exhausted();
}

/* The next answer in order, or NULL after the last. Passes on the caller's cancellation while it waits. */
static Slot *slot_await(Audit *audit, const TirproofJob *callers_job)
{
    Slot *slot = &audit->slots[audit->delivered % audit->window];
    pthread_mutex_lock(&audit->lock);
    for (;;) {
        if (job_is_cancelled(callers_job))
            tirproof_job_cancel(audit->job);
        if (slot->ready || !audit->working)
            break;
        struct timespec until;
        clock_gettime(CLOCK_MONOTONIC, &until);
        until.tv_sec += (until.tv_nsec + CANCEL_CHECK_NANOSECONDS) / NANOSECONDS;
        until.tv_nsec = (until.tv_nsec + CANCEL_CHECK_NANOSECONDS) % NANOSECONDS;
        pthread_cond_clockwait(&audit->changed, &audit->lock, CLOCK_MONOTONIC, &until);
    }
    pthread_mutex_unlock(&audit->lock);
    return slot->ready ? slot : NULL;
}

static void slot_release(Audit *audit, Slot *slot)
{
    pool_free(slot->pool);
    pthread_mutex_lock(&audit->lock);
    *slot = (Slot){0};
    audit->delivered++;
    pthread_cond_broadcast(&audit->changed);
    pthread_mutex_unlock(&audit->lock);
}

static void deliver_answers(Call *call, Audit *audit)
{
    Tally tally = {0};
    long shown = 0;
    for (Slot *slot; !call->stopped && (slot = slot_await(audit, call->job)); slot_release(audit, slot)) {
        if (!slot->pool)
            memory_exhausted();
        tally.counts[slot->verdict]++;
        shown += slot->shown;
        if (slot->shown)
            call_deliver(call, slot->answer);
        const char *text = tally_text(slot->pool, &tally, "record");
        if (slot->progress > 0)
            text = pool_format(slot->pool, "%3.0f%%  %s", 100 * slot->progress, text);
        call_deliver(call, (TirproofAnswer){.kind = TIRPROOF_PROGRESS, .text = text});
    }
    const char *changes = audit->baseline ? pool_format(call->pool, "; %ld changed", shown) : "";
    const char *summary =
        pool_format(call->pool, "%s%s\n", tally_text(call->pool, &tally, "record"), changes);
    if (audit->delivered > 1 || audit->baseline)
        call_deliver(call, (TirproofAnswer){.kind = TIRPROOF_SUMMARY, .text = summary});
}

/* Why the answers are not all that was asked for. */
static Obstacle audit_shortfall(Pool *pool, const Audit *audit, const TirproofFile *file)
{
    if (audit->lost_line || job_is_cancelled(audit->job))
        return (Obstacle){VERDICT_UNKNOWN, {.message = audit->lost_line ? "out of memory" : "cancelled"}};
    const char *error = lines_error(audit->lines, pool);
    if (!error && !audit->delivered)
        error = pool_format(pool, "%s holds no record", file_label(file));
    return obstacle_invalid(error);
}

static void audit_file(Call *call)
{
    Pool *pool = call->pool;
    Audit *audit = NEW(pool, Audit, 1);
    *audit = (Audit){.job = job_copy(pool, call->job),
                     .reading = PTHREAD_MUTEX_INITIALIZER,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER};
    if (call_is_blocked(
            call, obstacle_invalid(lines_open(pool, call->files, audit->job->cancelled, &audit->lines))) ||
        (call->job->baseline && call_is_blocked(call, baseline_load(pool, call->job, &audit->baseline))))
        return;
    workers_start(pool, audit);
    deliver_answers(call, audit);
    if (!call->stopped)
        call_is_blocked(call, audit_shortfall(pool, audit, call->files));
}

TirproofStatus tirproof_audit(const TirproofJob *job, const TirproofFile *records)
{
    return job_call(job, audit_file, records);
}

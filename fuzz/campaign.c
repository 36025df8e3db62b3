#include "fuzz/campaign.h"

#include "fuzz/finding.h"
#include "fuzz/rehearsal.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOTE_SIZE = 1 << 15, TICK_MICROSECONDS = 20000, TICKS_PER_REPORT = 10, TIMEOUTS_PER_STEP = 10 };

enum {
    KEPT_BYTES = 256 << 20,
    LARGEST_HEAP_BLOCK = 32 << 20,
    FORCED_BYTES = 1 << 30 /* a forced step may run away */
};

/* What a worker shares with the campaign. */
typedef struct {
    pid_t process; /* 0 while none runs */
    Adapter adapter;
    long long program; /* in progress, or -1 */
    bool rehearses;    /* the program has killed a worker already */
    Effort effort;
    long long announced; /* counts up while it makes progress */
    char instruction[64], before[NOTE_SIZE], trace[NOTE_SIZE];
    char error[NOTE_SIZE];
    bool has_finished;

    /* The campaign's own */
    long long last_seen;
    double last_seen_at;
} Desk;

typedef struct {
    long long turns; /* taken so far */
    Desk desks[];
} Office;

typedef struct {
    const Campaign *campaign;
    Office *office;
    Desk *desk;
} Worker;

static void step_announce(void *listener, Pool *pool, const Snapshot *step)
{
    Desk *desk = listener;
    snprintf(desk->instruction, sizeof desk->instruction, "%s", move_instruction(pool, step->move));
    snprintf(desk->before, sizeof desk->before, "%s", step->root->reply.program);
    snprintf(desk->trace, sizeof desk->trace, "%s", snapshot_trace(pool, step));
    __atomic_add_fetch(&desk->announced, 1, __ATOMIC_RELAXED);
}

static const char *program_work(Pool *pool, const Expedition *expedition, Desk *desk)
{
    double start = clock_seconds(), waited = desk->adapter.seconds;
    desk->effort = (Effort){0};
    const char *error = program_explore(pool, expedition, desk->program, &desk->effort);
    desk->effort.seconds = clock_seconds() - start;
    desk->effort.adapter_seconds = desk->adapter.seconds - waited;
    return error ? error : journal_add_program(pool, expedition->journal, desk->program, desk->effort);
}

static void worker_work(void *argument)
{
    const Worker *worker = argument;
    const Campaign *campaign = worker->campaign;
    Desk *desk = worker->desk;
    Lab lab = *campaign->expedition.lab;
    Expedition expedition = campaign->expedition;
    expedition.lab = &lab;
    lab.announce = step_announce;
    lab.listener = desk;
    if (lab.adapter)
        lab.adapter = &desk->adapter;
    for (const char *error = NULL; !error;) {
        lab.rehearses = desk->rehearses;
        long long program =
            desk->rehearses
                ? desk->program
                : __atomic_fetch_add(&worker->office->turns, 1, __ATOMIC_RELAXED) * campaign->shard_count +
                      campaign->shard;
        if (program >= campaign->count)
            break;
        if (journal_has_finished(expedition.journal, program))
            continue;
        Pool *pool = pool_new(NULL);
        if (campaign->expedition.lab->adapter && !adapter_start(&desk->adapter))
            error = desk->adapter.failure;
        desk->program = program;
        error = error ? error : program_work(pool, &expedition, desk);
        desk->program = -1;
        desk->rehearses = false;
        snprintf(desk->error, sizeof desk->error, "%s", error ? error : "");
        pool_free(pool);
    }
    adapter_stop(&desk->adapter);
    desk->has_finished = true;
}

/* It starts with the program `repeated`, rehearsing each step, unless that is -1. */
static const char *worker_start(Pool *pool, Worker worker, long long repeated)
{
    const Adapter *adapter = worker.campaign->expedition.lab->adapter;
    *worker.desk = (Desk){.adapter = adapter ? *adapter : (Adapter){0},
                          .program = repeated,
                          .rehearses = repeated >= 0,
                          .last_seen_at = clock_seconds()};
    pid_t campaign = getpid(), process = fork();
    if (process < 0)
        return pool_format(pool, "cannot start a worker: %s", strerror(errno));
    if (process) {
        worker.desk->process = process;
        return NULL;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    if (worker.campaign->expedition.lab->forces)
        setrlimit(RLIMIT_DATA, &(struct rlimit){FORCED_BYTES, FORCED_BYTES});
    /* Z3 takes and frees megabytes for each query; giving them back each time would cost more than the work.
     */
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
    signal(SIGINT, SIG_IGN); /* the campaign ends its workers itself */
    if (getppid() == campaign)
        memory_guard(worker_work, &worker);
    _exit(0);
}

/* Its process has been waited for, or `is_alive`. */
static void worker_end(Desk *desk, bool is_alive)
{
    if (is_alive) {
        kill(desk->process, SIGKILL);
        waitpid(desk->process, NULL, 0);
    }
    if (desk->adapter.process)
        kill(-desk->adapter.process, SIGKILL);
    desk->process = 0;
}

/* It is kept as it is, in case it does not come again. If it does, the reduced finding has the same
 * signature, and is smaller. */
static const char *death_report(Pool *pool, Journal *journal, const Desk *desk, const char *how)
{
    const char *kind = symptom_name(SYMPTOM_CRASH);
    const char *signature = pool_format(pool, "%s.%s.%s", kind, desk->instruction, OUR_CRASH);
    json_t *record = json_kept(pool, json_pack("{s:s, s:s, s:s, s:s, s:s, s:s, s:s, s:s, s:[]}", "id",
                                               signature, "signature", signature, "kind", kind, "origin",
                                               "fuzz", "against", "tirproof", "detail", how, "before",
                                               desk->before, "trace_py", desk->trace, "steps"));
    return journal_add_finding(pool, journal,
                               (Entry){pool_format(pool, "%s death", signature), desk->program, record});
}

static bool worker_is_stuck(Desk *desk, double timeout)
{
    long long announced = __atomic_load_n(&desk->announced, __ATOMIC_RELAXED);
    if (announced != desk->last_seen || desk->program < 0) {
        desk->last_seen = announced;
        desk->last_seen_at = clock_seconds();
    }
    return clock_seconds() - desk->last_seen_at > TIMEOUTS_PER_STEP * timeout;
}

static const char *worker_check(Pool *pool, Worker worker)
{
    const Expedition *expedition = &worker.campaign->expedition;
    Desk *desk = worker.desk;
    int status = 0;
    bool is_alive = !waitpid(desk->process, &status, WNOHANG);
    if (is_alive && !worker_is_stuck(desk, expedition->lab->timeout))
        return NULL;
    worker_end(desk, is_alive);
    if (desk->has_finished)
        return desk->error[0] ? pool_format(pool, "%s", desk->error) : NULL;
    if (desk->program < 0 ||
        (WIFSIGNALED(status) && (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM)))
        return "a worker was killed; the same command resumes the campaign";
    const char *error = death_report(pool, expedition->journal, desk, is_alive ? "hang" : death_name(status));
    bool repeats = !desk->rehearses && !expedition->lab->adapter;
    if (!error && !repeats)
        error = journal_add_program(pool, expedition->journal, desk->program, desk->effort);
    return error ? error : worker_start(pool, worker, repeats ? desk->program : -1);
}

const char *campaign_run(Pool *pool, const Campaign *campaign)
{
    size_t size = sizeof(Office) + (size_t)campaign->jobs * sizeof(Desk);
    Office *office = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (office == MAP_FAILED)
        memory_exhausted();
    const char *error = NULL;
    for (int i = 0; i < campaign->jobs && !error; i++)
        error = worker_start(pool, (Worker){campaign, office, &office->desks[i]}, -1);
    bool goes_on = true;
    for (long long tick = 1; goes_on && !error && !deadline_passed(campaign->deadline); tick++) {
        usleep(TICK_MICROSECONDS);
        goes_on = false;
        for (Desk *desk = office->desks; desk < office->desks + campaign->jobs && !error; desk++) {
            error = desk->process ? worker_check(pool, (Worker){campaign, office, desk}) : NULL;
            goes_on |= desk->process != 0;
        }
        if (!error && tick % TICKS_PER_REPORT == 0) {
            error = journal_update(campaign->expedition.journal);
            goes_on &= campaign->progress(campaign->context);
        }
    }
    for (Desk *desk = office->desks; desk < office->desks + campaign->jobs; desk++)
        if (desk->process)
            worker_end(desk, true);
    munmap(office, size);
    return error;
}

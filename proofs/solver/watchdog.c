#include "proofs/solver/watchdog.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

/* A job can be cancelled at any time, so the deadline is polled. */
enum { POLL_NANOSECONDS = 10000000, NANOSECONDS = 1000000000, POLLS_OF_GRACE = 20, STACK_BYTES = 8 << 20 };

typedef struct {
    Task task;
    atomic_bool is_left; /* by its thread or by the caller; the second to leave cleans up */
} Watched;

static void discard(Watched *watched)
{
    watched->task.discard(watched->task.work);
    free(watched);
}

static void *carry_out(void *argument)
{
    Watched *watched = argument;
    watched->task.run(watched->task.work);
    if (atomic_exchange(&watched->is_left, true))
        discard(watched);
    return NULL;
}

static bool start(pthread_t *thread, Watched *watched)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = pthread_create(thread, &attributes, carry_out, watched) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static bool ends_within_poll(pthread_t thread)
{
    struct timespec next;
    clock_gettime(CLOCK_MONOTONIC, &next);
    next.tv_sec += (next.tv_nsec + POLL_NANOSECONDS) / NANOSECONDS;
    next.tv_nsec = (next.tv_nsec + POLL_NANOSECONDS) % NANOSECONDS;
    return pthread_clockjoin_np(thread, NULL, CLOCK_MONOTONIC, &next) == 0;
}

static void abandon(pthread_t thread, Watched *watched)
{
    pthread_setschedparam(thread, SCHED_IDLE, &(struct sched_param){0});
    pthread_detach(thread);
    if (atomic_exchange(&watched->is_left, true))
        discard(watched);
}

bool watchdog_run(Task task, Deadline deadline)
{
    pthread_t thread;
    Watched *watched = malloc(sizeof *watched);
    if (watched)
        *watched = (Watched){task, false};
    bool started = watched && start(&thread, watched);
    int interrupts = 0;
    while (started && !ends_within_poll(thread)) {
        if (interrupts == POLLS_OF_GRACE) {
            abandon(thread, watched);
            return false;
        }
        if (interrupts > 0 || deadline_passed(deadline)) {
            task.interrupt(task.work);
            interrupts++;
        }
    }
    free(watched);
    if (started && interrupts == 0)
        return true;
    task.discard(task.work);
    return false;
}

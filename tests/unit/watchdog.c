/* The deadline holds, whether or not the work heeds an interrupt. */
#include "proofs/solver/watchdog.h"

#include <math.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

typedef struct {
    sem_t may_end, discarded;
} Work;

static void run(void *work)
{
    sem_wait(&((Work *)work)->may_end);
}

static void heed(void *work)
{
    sem_post(&((Work *)work)->may_end);
}

static void ignore(void *work)
{
    (void)work;
}

static void discard(void *work)
{
    sem_post(&((Work *)work)->discarded);
}

static Task task_of(Work *work, void (*interrupt)(void *))
{
    sem_init(&work->may_end, 0, 0);
    sem_init(&work->discarded, 0, 0);
    return (Task){work, run, interrupt, discard};
}

static void work_that_ends_in_time_is_kept(void **state)
{
    (void)state;
    Work work;
    Task task = task_of(&work, ignore);
    heed(&work);
    assert_true(watchdog_run(task, (Deadline){.at = INFINITY}));
    assert_int_not_equal(sem_trywait(&work.discarded), 0);
}

static void interrupted_work_is_discarded(void **state)
{
    (void)state;
    static Work work;
    assert_false(watchdog_run(task_of(&work, heed), (Deadline){.at = 0}));
    assert_int_equal(sem_wait(&work.discarded), 0);
}

static void deaf_work_is_left_and_discarded_when_it_ends(void **state)
{
    (void)state;
    static Work work;
    assert_false(watchdog_run(task_of(&work, ignore), (Deadline){.at = 0}));
    assert_int_not_equal(sem_trywait(&work.discarded), 0);
    heed(&work);
    assert_int_equal(sem_wait(&work.discarded), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(work_that_ends_in_time_is_kept),
                                       cmocka_unit_test(interrupted_work_is_discarded),
                                       cmocka_unit_test(deaf_work_is_left_and_discarded_when_it_ends)};
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, NULL, NULL);
}

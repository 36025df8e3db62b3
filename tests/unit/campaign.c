/* A campaign on our own code, with faults planted in the referee. */
#include "fuzz/campaign.h"

#include "fuzz/finding.h"
#include "spec/printer.h"

#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

enum { PROGRAMS = 2 };

static bool is_unrolled(Pool *pool, Function function)
{
    return strstr(function_print(pool, function), "T.unroll");
}

static Ruling dying_referee(const void *context, Pool *pool, Function before, Function after, Rules rules,
                            Engine engine)
{
    (void)context, (void)before, (void)rules, (void)engine;
    if (is_unrolled(pool, after))
        (void)raise(SIGUSR2);
    return (Ruling){.verdict = VERDICT_TESTED};
}

/* Its runs refute what the checker of `apply` passes. `context` is the prover's verdict. */
static Ruling lax_referee(const void *context, Pool *pool, Function before, Function after, Rules rules,
                          Engine engine)
{
    (void)before, (void)rules;
    if (engine == ENGINE_RUN && is_unrolled(pool, after))
        return (Ruling){VERDICT_REFUTED, "differs", "result", "planted"};
    return (Ruling){.verdict = engine == ENGINE_PROOF ? *(const Verdict *)context : VERDICT_TESTED};
}

static bool goes_on(void *context)
{
    (void)context;
    return true;
}

/* Of a campaign aimed at unroll, which must get through all its programs. */
static const json_t *sole_finding(Pool *pool, Referee *referee, Verdict proof)
{
    char path[] = "/tmp/tirproof-journal-XXXXXX";
    close(mkstemp(path));
    Journal *journal = NEW(pool, Journal, 1);
    journal->pool = pool;
    assert_null(journal_open(journal, path, "planted"));
    unlink(path);
    Lab lab = {referee, &proof, {INFINITY, NULL}, .timeout = 60, .cross_checks = true};
    Campaign campaign = {{&lab, journal, 1, transform_named("unroll")},
                         PROGRAMS,
                         .shard_count = 1,
                         .jobs = 1,
                         .deadline = lab.deadline,
                         .progress = goes_on};
    assert_null(campaign_run(pool, &campaign));
    assert_null(journal_update(journal));
    assert_int_equal(journal->effort.programs, PROGRAMS);
    Records records = journal_findings(pool, journal);
    assert_int_equal(records.count, 1);
    return records.at[0];
}

static int occurrences(const json_t *record, const char *key, const char *part)
{
    int count = 0;
    for (const char *at = record_text(record, key); (at = strstr(at, part)); at++)
        count++;
    return count;
}

static void a_crash_of_our_own_is_reduced(void **state)
{
    const json_t *record = sole_finding(*state, dying_referee, VERDICT_UNKNOWN);
    assert_string_equal(record_text(record, "signature"), "crash.unroll.in-tirproof");
    assert_string_equal(record_text(record, "detail"), strsignal(SIGUSR2));
    assert_int_equal(json_array_size(json_object_get(record, "steps")), 1);
    assert_int_equal(occurrences(record, "before", "for "), 1);
    assert_int_equal(occurrences(record, "before", "range(2)"), 1);
}

static void a_wrong_plan_that_apply_accepts_is_wrong_code(void **state)
{
    assert_string_equal(record_text(sole_finding(*state, lax_referee, VERDICT_UNKNOWN), "kind"),
                        "wrong-code");
}

static void a_wrong_plan_that_is_proved_is_a_disagreement(void **state)
{
    assert_string_equal(record_text(sole_finding(*state, lax_referee, VERDICT_PROVED), "kind"),
                        "disagreement");
}

static int pool_make(void **state)
{
    *state = pool_new(NULL);
    return 0;
}

static int pool_release(void **state)
{
    pool_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_crash_of_our_own_is_reduced),
                                       cmocka_unit_test(a_wrong_plan_that_apply_accepts_is_wrong_code),
                                       cmocka_unit_test(a_wrong_plan_that_is_proved_is_a_disagreement)};
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, pool_make, pool_release);
}

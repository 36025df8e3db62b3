/* tirproof: checks that a TensorIR schedule keeps what a program computes.
 *
 * Make a job, set its options, and give it to a command, which hands its answers to the job's receiver.
 * Commands do not change the job, so any number of threads may run them at once, on one job or on several.
 * The options and the JSON are those of the command line: see tirproof(1). */
#ifndef TIRPROOF_H
#define TIRPROOF_H
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TIRPROOF_VERSION "0.1.0"
#define TIRPROOF_API __attribute__((visibility("default")))

/* The exit codes of the command line. Of several, the gravest is 1, then 2, then 3. */
typedef enum {
    TIRPROOF_PASSED = 0,
    TIRPROOF_REFUTED = 1,
    TIRPROOF_INVALID = 2,
    TIRPROOF_UNDECIDED = 3
} TirproofStatus;

/* If `bytes` is NULL, `name` is a path to read, or "-" for standard input. Otherwise it is only a label. */
typedef struct {
    const char *name;
    const char *bytes;
    size_t length;
} TirproofFile;

typedef enum {
    TIRPROOF_RESULT,   /* a verdict, a run's outcome or a program */
    TIRPROOF_ERROR,    /* the command could not do its work */
    TIRPROOF_PROGRESS, /* one line without an ending, to be overwritten */
    TIRPROOF_SUMMARY   /* ends a series of results */
} TirproofKind;

typedef struct {
    TirproofKind kind;
    TirproofStatus status;
    const char *text; /* for people, in UTF-8 */
    const char *json; /* one line without an ending; NULL for progress and summaries */
    /* With the option "arrays": a witness's inputs or a run's outputs as .npy, by their parameters' names. */
    const TirproofFile *arrays;
    size_t array_count;
} TirproofAnswer;

/* Called on the thread that called the command. The answer lasts until it returns. Returning false stops the
 * command, which then returns TIRPROOF_INVALID. */
typedef bool TirproofReceiver(void *context, const TirproofAnswer *answer);

typedef struct TirproofJob TirproofJob;

TIRPROOF_API const char *tirproof_version(void);

/* NULL if memory runs out. */
TIRPROOF_API TirproofJob *tirproof_job_new(TirproofReceiver *receiver, void *context);
TIRPROOF_API void tirproof_job_free(TirproofJob *job);

/* Sets an option by its long name, as ("timeout", "5"); `value` is NULL for one that takes none. "size",
 * "assume", "layout", "input" and "merge" add to the earlier ones. Two are the library's own: "arrays"
 * fills in TirproofAnswer.arrays, and "colour" puts a terminal's colours in the text.
 *
 * Returns NULL, or what is wrong, in a string that the job owns. Not to be called while a command runs. */
TIRPROOF_API const char *tirproof_job_set(TirproofJob *job, const char *option, const char *value);

/* As the option "input", from a .npy file in memory, which is copied. */
TIRPROOF_API const char *tirproof_job_add_input(TirproofJob *job, const char *parameter, const char *npy,
                                                size_t length);

/* Makes the job's running and future commands end soon, undecided. Safe in any thread or signal handler. */
TIRPROOF_API void tirproof_job_cancel(TirproofJob *job);

/* One result for each function. */
TIRPROOF_API TirproofStatus tirproof_check(const TirproofJob *job, const TirproofFile *before,
                                           const TirproofFile *after);

/* One result for each line of `records`, in order. */
TIRPROOF_API TirproofStatus tirproof_audit(const TirproofJob *job, const TirproofFile *records);

/* One result for each function. TIRPROOF_REFUTED means that its accesses contradict a declaration. */
TIRPROOF_API TirproofStatus tirproof_analyze(const TirproofJob *job, const TirproofFile *program);

/* The program after the trace's instructions as a result, or the refusal as an error. */
TIRPROOF_API TirproofStatus tirproof_apply(const TirproofJob *job, const TirproofFile *program,
                                           const TirproofFile *trace);

/* One result for each finding, and then TIRPROOF_REFUTED. Its workers are forked, so no other thread may be
 * inside the library meanwhile. */
TIRPROOF_API TirproofStatus tirproof_fuzz(const TirproofJob *job);

/* One smaller record for each line of `records`. */
TIRPROOF_API TirproofStatus tirproof_reduce(const TirproofJob *job, const TirproofFile *records);

TIRPROOF_API TirproofStatus tirproof_run(const TirproofJob *job, const TirproofFile *program);
TIRPROOF_API TirproofStatus tirproof_format(const TirproofJob *job, const TirproofFile *program);

#ifdef __cplusplus
}
#endif
#endif

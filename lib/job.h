/* A job's options, and the way in and out of a command. */
#ifndef LIB_JOB_H
#define LIB_JOB_H
#include "lib/tirproof.h"
#include "spec/question.h"
#include "spec/texts.h"

typedef enum { METHOD_BOTH, METHOD_RUN, METHOD_PROOF } Method;

typedef struct {
    const char *name;
    int64_t value;
} NamedSize;
typedef ARRAY(NamedSize) NamedSizes;

typedef struct {
    const char *parameter;
    TirproofFile npy;
} NamedInput;

typedef struct {
    const char *name, *text;
} NamedText;

struct TirproofJob {
    Pool *pool;
    TirproofReceiver *receiver;
    void *context;
    int *cancelled;

    NamedSizes sizes;
    Texts assumptions;
    ARRAY(NamedInput) inputs;
    ARRAY(NamedText) layouts;
    Method method;
    double timeout;
    uint64_t seed;
    int jobs; /* 0 for one on each core */
    bool unfinished, every_step, sound, exact, arrays, colour;
    const char *function, *baseline;
    const char *intrinsics; /* the text of their file */
    const char *inputs_folder, *witness_folder, *outputs_folder, *smt_folder;

    /* For fuzz and reduce */
    const char *against, *python, *only, *out_folder;
    Texts merged;
    double seconds; /* 0 if not given, as are the next two */
    int64_t count;
    int shard_count, shard; /* the shard counts from 0 */
    bool compiled, cross_check, unproved, force, kernel;
};

/* With the same options, but cancelled apart. */
TirproofJob *job_copy(Pool *pool, const TirproofJob *job);

/* The job's time limit, starting now. */
Deadline job_deadline(const TirproofJob *job);
bool job_is_cancelled(const TirproofJob *job);
int job_worker_count(const TirproofJob *job);
Rules job_rules(const TirproofJob *job);

/* One call of a command. */
typedef struct {
    const TirproofJob *job;
    const TirproofFile *files;
    Pool *pool;
    TirproofStatus status; /* the gravest so far */
    bool stopped;          /* by the receiver */
} Call;

/* Runs a command under a memory guard, with a pool of its own. */
TirproofStatus job_call(const TirproofJob *job, void (*command)(Call *), const TirproofFile *files);
void call_deliver(Call *call, TirproofAnswer answer);

TirproofStatus status_gravest(TirproofStatus left, TirproofStatus right);

#endif

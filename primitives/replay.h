/* Replays a trace with our own primitives. Each step is proved by the kernel or passed by the checker, alone
 * or in a series, and the checker judges the end of each series. Only the steps that promise nothing go
 * unchecked: they part one series from the next. */
#ifndef PRIMITIVES_REPLAY_H
#define PRIMITIVES_REPLAY_H
#include "spec/question.h"
#include "spec/trace.h"

/* The checker's answer. */
typedef struct {
    Verdict verdict;
    const char *rule, *message; /* unless it is a pass; `rule` only with a fault */
    Position at;
    const void *evidence; /* the judge's own */
    bool inherits_fault;  /* a pass, though `after` breaks a rule of placement, since `before` does too */
} Judgement;

/* Does `after` compute what `before` does? */
typedef Judgement Judge(void *context, const Kernel *before, const Kernel *after, Rules rules,
                        Deadline deadline);

/* The value that the user has given a size, if any. */
typedef FixedScalar SizeFixer(void *context, const char *name);

typedef enum {
    KERNEL_UNUSED, /* the checker judges every step */
    KERNEL_FIRST,  /* the checker judges those that the kernel does not accept */
    KERNEL_ONLY    /* those are refused */
} KernelUse;

typedef struct {
    Judge *judge;
    SizeFixer *size_fixer; /* may be NULL */
    void *context;
    KernelUse kernel_use;
    int kernel;      /* the function to work on at first, or -1 */
    Rules rules;     /* for the finished program */
    bool every_step; /* refuse a wrong step even if the whole is proved */
    Deadline deadline;
    const Module *intrinsics; /* for tensorize, in the module's IR; or NULL */
} ReplayOptions;

typedef enum {
    REPLAY_DONE,
    REPLAY_REFUSED,
    REPLAY_INVALID,     /* the trace is wrong whatever the primitives do, or the program faults already */
    REPLAY_UNSUPPORTED, /* an instruction or a construct that we lack */
    REPLAY_UNDECIDED    /* a limit was reached */
} ReplayStatus;

/* Why a replay stopped. */
typedef struct {
    ReplayStatus status;
    const char *condition; /* "split.positive", if refused */
    const char *message;
    int instruction;      /* an index into the trace, or -1 */
    Position at;          /* in the program's text: the loop or block, or what it was made from */
    const void *evidence; /* the judge's, if it found the fault or reached a limit */
} Refusal;

/* Indices into the trace. */
typedef ARRAY(int) StepIndices;

typedef struct {
    Refusal refusal;
    Module *module;                /* shares the original's IR; NULL unless done */
    ARRAY(Judgement) passes;       /* with the kernel's proofs, they lead from the original to the result */
    StepIndices proved, validated; /* by the kernel; by the checker alone */
    ARRAY(Refusal) repaired;       /* the first wrong step of each series that is proved as a whole */
    ARRAY(const char *) unchecked; /* the instructions among the steps that promise nothing */
} Replay;

/* Appends to the module's IR, and changes nothing else of it. */
Replay trace_replay(Pool *pool, const Module *module, const Trace *trace, ReplayOptions options);

#endif

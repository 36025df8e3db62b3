/* Making moves on an implementation, and seeing what is wrong with the results. */
#ifndef FUZZ_LAB_H
#define FUZZ_LAB_H
#include "fuzz/adapter.h"
#include "fuzz/moves.h"
#include "spec/question.h"

typedef enum { ENGINE_RUN, ENGINE_PROOF, ENGINE_QUICK_PROOF, ENGINE_BOTH } Engine;

typedef struct {
    Verdict verdict;
    const char *fault, *rule; /* if refuted */
    const char *message;      /* unless it is a pass */
} Ruling;

/* The checker. The prover alone runs nothing, and so never refutes. */
typedef Ruling Referee(const void *context, Pool *pool, Function before, Function after, Rules rules,
                       Engine engine);

typedef struct Snapshot Snapshot;

typedef struct Lab {
    Referee *referee;
    const void *context;
    Deadline deadline; /* only its cancelling counts */
    double timeout;
    Adapter *adapter;  /* NULL for our own primitives */
    bool cross_checks; /* both engines judge each step */
    bool applies;      /* each of our steps is checked as by `apply`, and not only planned */
    bool rehearses;    /* each is first tried in a copy of the process, so that a crash is a symptom */
    bool asks_kernel;  /* about each plan of ours, right or wrong */
    bool compiles, forces, reports_unproved;

    /* Told of each step before it is made. May be NULL. */
    void (*announce)(void *listener, Pool *pool, const Snapshot *step);
    void *listener;
} Lab;

/* A program, or the answer to a move on an earlier snapshot. */
struct Snapshot {
    const Snapshot *parent, *root;
    int depth, variables;
    const char *move, *code;
    Reply reply;
    Outline outline;   /* its function is NIL unless the program could be read */
    bool is_right;     /* set by snapshot_examine */
    bool breaks_scope; /* but is right as an unfinished schedule */
};

typedef enum {
    SYMPTOM_NONE,
    SYMPTOM_WRONG_CODE,
    SYMPTOM_CRASH,
    SYMPTOM_WRONG_REFUSAL,
    SYMPTOM_MISCOMPILED,
    SYMPTOM_DISAGREEMENT, /* the prover or the kernel proves what a run refutes */
    SYMPTOM_UNPROVED,

    /* Once a step of ours is forced past a condition */
    SYMPTOM_NEEDED,    /* its result is wrong */
    SYMPTOM_BREAKS,    /* the planner dies, or gives no program */
    SYMPTOM_MASKED,    /* another condition refuses it */
    SYMPTOM_SENSELESS, /* it is not forced, since the request made no sense */

    SYMPTOM_STRICTER /* we refuse what another implementation does rightly */
} SymptomKind;

typedef struct {
    SymptomKind kind;
    const char *cause; /* the fault, or a word or two that alike symptoms share */
    const char *detail;
    const char *forced; /* the program that a refused step should, or would, have given */
} Symptom;

/* The cause of any crash of our own. */
#define OUR_CRASH "in-tirproof"

const char *symptom_name(SymptomKind kind);
Function snapshot_function(const Snapshot *snapshot);

/* Its id is NIL unless the text is one function that we can read. */
Function function_of_text(Pool *pool, const char *text);

/* In canonical form. NULL unless the text is one function that we can read. */
Snapshot *snapshot_start(Pool *pool, const char *program);

/* Whether it faults on no input tried. */
bool snapshot_is_defined(Pool *pool, const Lab *lab, const Snapshot *snapshot);

/* NULL if the program lacks something that the move mentions. */
Snapshot *snapshot_advance(Pool *pool, const Lab *lab, const Snapshot *from, const char *move);

/* Whether its move must keep the meaning. */
bool snapshot_is_judged(Pool *pool, const Snapshot *snapshot);

/* On `after`, against the snapshot's root. */
Ruling snapshot_ruling(Pool *pool, const Lab *lab, const Snapshot *snapshot, Function after, Rules rules,
                       Engine engine);

/* Judges it against the root. A plan of ours that is refuted becomes a refusal. What is `costly` is looked
 * for too: wrong refusals, miscompiling, and whether `apply` lets such a plan through. */
Symptom snapshot_examine(Pool *pool, const Lab *lab, Snapshot *snapshot, bool costly);

/* The code of all its moves. */
const char *snapshot_trace(Pool *pool, const Snapshot *snapshot);

/* The request that leads to it. */
json_t *snapshot_request(Pool *pool, const Snapshot *snapshot);

#endif

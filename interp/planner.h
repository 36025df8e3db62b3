/* What the parts of plan_make share. */
#ifndef INTERP_PLANNER_H
#define INTERP_PLANNER_H
#include "interp/plan.h"
#include "spec/placement.h"
#include "spec/reduction.h"

/* What a variable or a buffer stands for, while it is in scope. */
typedef union {
    Term *term;
    const View *view;
} Meaning;

/* What holds where the planner is. A statement restores it when it ends. */
typedef struct {
    Level *level;
    int loop_depth;  /* in the text */
    int fact_count;  /* of Planner.facts */
    int bound_count; /* of Planner.bound */
    int first_access;
    Lanes control, twins;
    unsigned suspects;

    /* Inside a block that reduces across threads. */
    const Reduction *reduction;
    Level *reduction_start;
    Lanes reduced;
    uint64_t reduced_axes;
} Context;

typedef struct {
    Pool *pool;
    const Ir *ir;
    Plan *plan;
    Slots *slots;
    Placement *placement; /* NULL in the serial meaning */
    const Suspect *suspect;
    Meaning *meanings; /* by node */
    ARRAY(Id) bound;
    ARRAY(Slot) facts; /* conditions that hold */
    Context here;
    Lanes mentioned;
    unsigned wide_axes; /* a bit for each axis along which this kernel has had several threads so far */
    unsigned found;     /* suspect statements */

    /* Unless NULL, it stands for each copy of `replaced` that is not in an index. */
    Term *replacement;
    Id replaced;
} Planner;

void planner_bind(Planner *planner, Id name, Meaning meaning);
Context planner_save(const Planner *planner);
void planner_restore(Planner *planner, Context context);
void planner_assume(Planner *planner, const Term *condition);
void planner_refuse(Planner *planner, const char *construct, Id id);

/* Where the next step of a sequence goes. */
typedef Step **Tail;

Step *step_add(Planner *planner, Tail *tail, StepKind kind, Id id);
Step *guard_add(Planner *planner, Tail *tail, Term *condition, Id id);

Tail plan_statements(Planner *planner, Tail tail, Id sequence);
Tail plan_loop(Planner *planner, Tail tail, Id id);
Tail plan_while(Planner *planner, Tail tail, Id id);

/* A term is made ready before a run may evaluate it: often, or only on slow paths. */
Term *term_of(Planner *planner, Id expression, bool checked);
Term *term_ready(Planner *planner, Term *term);
Term *term_ready_rarely(Planner *planner, Term *term);

Term *plan_constant(Planner *planner, Value value, Dtype type);
Term *term_affine(Planner *planner, Affine form);
Term *term_register(Planner *planner, const Term *value);
Term *term_condition(Planner *planner, Op op, Dtype operand_type, Term *left, Term *right, Id id);

/* Of an OP_LOAD or an OP_STORE; NULL if nothing binds the buffer. */
Access *access_of(Planner *planner, Id id);
void planner_note_index(Planner *planner, const Term *index, int64_t extent);

/* [race] Notes the threads that the block reduces across. Returns whether other orders must be tried. */
bool reduction_enter(Planner *planner, Id block);
const Regrouping *regroupings_plan(Planner *planner);

/* Where the loop's remaining iterations are all guarded off; invalid if that is not known. */
Affine loop_live_end(Slots *slots, const Step *loop);

/* Decides what takes the whole plan: which fetches run once, which storages need a history, and the cost. */
void plan_finish(Plan *plan);

#endif

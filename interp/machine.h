/* The state of a run. execute.c has the serial meaning, history.c placement, and focus.c focused runs. */
#ifndef INTERP_MACHINE_H
#define INTERP_MACHINE_H
#include "interp/execute.h"

#include <setjmp.h>

/* Counts the iterations of concurrent loops, and of loops that buffers live in. 0 is before the run. */
typedef uint32_t Time;

/* A thread or a thread block: on each axis its index plus one, or 0 for all of them. */
typedef uint64_t Name;

typedef struct {
    Time written, touched; /* the second stays at the first access by another iteration, while there is one */
    const Access *writer;
    Name thread, block;
    int64_t stage;
} History;

typedef struct {
    Value *plain; /* the cells, if an access to them needs no bookkeeping */
    Value *cells;
    History *histories;
    int64_t count;
    Time born;
} Memory;

typedef struct {
    Time start, iteration;
} Lane;

typedef struct Focus Focus;

typedef struct {
    int64_t *slots;
    Range *ranges; /* by slot, for surveys */
    Value *registers;
    Memory *memories;
    Numbers *numbers;
    int64_t next_poll; /* in Numbers.work */
    Id statement;

    Time clock, kernel_start;
    Name thread, block;
    Lane lanes[MAX_LANES];
    Lanes later;         /* the concurrent loops that are past their first iteration */
    bool repeat_fetches; /* every thread runs every fetch */

    Pool *pool;
    const Plan *plan;
    Conditions conditions;
    Focus *focus; /* NULL in a full run */
    size_t cell_bytes, collect_at;
    int64_t watched_offset;
    Execution execution;
    bool restart;
    jmp_buf stop;
    Time reduction_starts[MAX_LOOP_DEPTH + 1]; /* by the depth of the reduction's outermost loop */
} Machine;

/* Each ends the run. */
_Noreturn void machine_fault(Machine *machine, Fault fault, const char *rule, Id where, const char *format,
                             ...) __attribute__((format(printf, 5, 6)));
_Noreturn void machine_fault_undefined(Machine *machine, Value undefined, const char *what, Id where);
_Noreturn void machine_give_up(Machine *machine, const char *reason);
_Noreturn void machine_restart(Machine *machine); /* with every thread running every fetch */
_Noreturn void machine_abandon(Machine *machine); /* a void focused run */

void machine_poll(Machine *machine);

/* What a cell holds before the run; `reader` is the load that asks, or NIL. */
Value initial_value(const Machine *machine, int storage, const int64_t *indices, Id reader);

/* The iterations of a running loop: the variable is start + i * stride. */
typedef struct {
    const Step *loop;
    int64_t start, stride;
    bool backward;
} Iterations;

void iterations_run(Machine *machine, const Iterations *iterations, int64_t first, int64_t count);
void products_run(Machine *machine, const Iterations *iterations, int64_t count);
void steps_run(Machine *machine, const Step *steps);

/* [bounds] The cell of its storage that an access names. */
void storage_indices(Machine *machine, const Access *access, int64_t *indices);

/* Reading and writing a cell that has a history. `offset` is into Memory.cells. */
Value history_load(Machine *machine, const Access *access, int64_t offset);
void history_store(Machine *machine, const Access *access, int64_t offset, Value value);

/* [race] Whether the cross-thread reduction that `accumulator` belongs to has written the cell since it began. */
bool reduction_has_written(const Machine *machine, const Access *accumulator, int64_t offset);

/* Tracks a box of cells in each storage. A run that reads outside them is void, and they grow for
 * the next. */
Focus *focus_new(Pool *pool, const Plan *plan, Conditions conditions);
bool focus_missed(const Focus *focus);
void focus_begin(Focus *focus);
double focus_cell_count(const Focus *focus, int storage);
void focus_cell_at(const Focus *focus, int storage, int64_t offset, int64_t *indices);

/* The offset of a tracked cell, or -1. focus_want then has the next run track it. */
int64_t focus_offset(const Focus *focus, int storage, const int64_t *indices);
void focus_want(Focus *focus, int storage, const int64_t *indices);

/* Whether the step, or any from it on, may matter where the run now is. */
bool focus_needs_step(Machine *machine, const Step *step);
bool focus_needs_rest(Machine *machine, const Step *steps);
bool focus_forces(Machine *machine, const Step *step);
void focus_run_loop(Machine *machine, const Iterations *iterations, int64_t first, int64_t count);

#endif

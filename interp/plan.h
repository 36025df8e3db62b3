/* A function made ready to run at given scalars: names resolved, sizes folded, index arithmetic hoisted. */
#ifndef INTERP_PLAN_H
#define INTERP_PLAN_H
#include "interp/operators.h"
#include "interp/slots.h"
#include "spec/reduction.h"

enum { MAX_LANES = 64, MAX_SUSPECTS = 2 };

typedef struct Term Term;
typedef struct Step Step;

/* A loop that the plan keeps. The root, of depth 0, stands for what is outside them all. */
typedef struct Level {
    struct Level *parent;
    Id loop;
    LoopKind kind;
    int depth;
    Slot counter;
    Prologue prologue;
    double trips; /* at most */

    int lanes; /* the concurrent loops around its body */
    bool concurrent, in_kernel, starts_kernel;
    bool picks_thread;     /* [scope] its iteration says which thread, or thread block, is running */
    bool reorderable;      /* [race] a combiner that may depend on the order reduces across it */
    bool starts_reduction; /* [race] it is the outermost loop of a reduction across threads */
    bool sums_products;    /* its body is guarded steps, then one strided multiply-add */
    Lanes twins;           /* [scope] the loops around it on its axis */
    Lanes fetched;         /* those across which it runs only once */
    Lanes mentioned;       /* the loops whose variables its body uses */
    ARRAY(int) fresh;      /* [lifetime] the storages that are fresh in each iteration */
} Level;

typedef struct Access Access;

/* The cells of a parameter or of an allocation. */
typedef struct {
    Id buffer;
    Dtype type;
    Scope scope;
    int parameter; /* an index into Signature.buffers, or -1 */
    int rank;
    const int64_t *shape; /* the largest that it takes */
    double count;
    Id home_loop;
    Level *home;
    bool stored;
    bool shadowed; /* runs keep a history of each cell */

    /* [scope] A cooperative fetch that runs once per thread block fills it. `stage` counts the iterations of
     * the loops between the threads and the fetch. */
    Lanes fetched;
    Affine stage;

    /* Of an integer parameter: the least extent that it indexes, as it is or after any arithmetic; else 0. */
    int64_t direct_extent, reached_extent;
} Storage;

/* A buffer as a name: all of a storage, or a window onto another view. */
typedef struct View {
    Id buffer;
    int storage, rank;
    Term **extents;
    const struct View *source;
    Term **starts; /* in the source */
} View;

/* A load or a store in the text. */
struct Access {
    Id id;
    int storage;
    Slot offset, inside; /* if `direct`: the cell's place in the storage, and whether it is in bounds */
    bool direct, is_store;
    bool strided;   /* the offset is linear in the variable of the innermost loop, */
    int64_t stride; /* with this factor */
    const View *view;
    Term **indices;
    const Affine *cell; /* in the storage; invalid where data decides */
    int number;         /* in Plan.accesses */
    Level *level;
    Lanes exempt;               /* [race] loops across which it does not race */
    Lanes control;              /* loops on whose variables it depends whether this runs */
    uint64_t reduced_axes;      /* [scope] the bits of a thread's name that a cross-thread reduction covers */
    const Reduction *reduction; /* that reduction, or NULL */
    const Level *reduction_start; /* [race] the outermost loop of that reduction */
    bool is_init;
};

typedef enum {
    TERM_CONSTANT,
    TERM_AFFINE,
    TERM_SLOT,
    TERM_REGISTER,
    TERM_UNBOUND,
    TERM_LOAD,
    TERM_ADD, /* this and the next three are on floats */
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_MULTIPLY_ADD, /* operands[0] + operands[1] * operands[2] */
    TERM_OPERATION,
    TERM_IF_THEN_ELSE,
    TERM_LET
} TermKind;

/* An expression. */
struct Term {
    TermKind kind;
    int place; /* a slot or a register */
    Access *access;
    Term *operands[3];
    Value constant;
    Id id;
    Operation operation;
    bool checked;        /* [integer] it is in an index, extent, binding or predicate */
    Affine form;         /* if it has one */
    Lanes lanes;         /* the concurrent loops whose variables it mentions */
    int source;          /* an integer parameter that it depends on, plus one; or 0 */
    bool follows_source; /* it only shifts, scales or casts that */
};

/* [race] A thread starts its share of a reduction from the init, so f(acc, f(init, x)) must be f(acc, x). */
typedef struct Regrouping {
    const struct Regrouping *next;
    Id store;
    Lanes threads;
    Term *direct, *merged;
} Regrouping;

typedef enum { STEP_STORE, STEP_LOOP, STEP_IF, STEP_LET, STEP_DEPENDS_ON_TWIN } StepKind;

/* A statement. A block becomes lets and ifs. */
struct Step {
    StepKind kind;
    Step *next;
    Term *value;            /* stored, tested or bound */
    Access *access;         /* stored to; for an init that is reordered, its accumulator */
    Step *body, *otherwise; /* a loop has a body; a let binds for the steps after it */
    int place;              /* the register of a let */
    Level *level;           /* of a loop, or else around the step */
    Term *start, *extent, *stride;
    Term *end;         /* if not NULL, iterations from this value on do nothing */
    bool cannot_fault; /* the bounds of a loop */
    bool repeats;      /* an if that stands for a `while` */
    Id id;
    const Regrouping *regroupings; /* of an init that is reordered */
    int first_access;              /* a store reads at most the accesses from this one up to its own */
    unsigned suspects;             /* the suspect statements that it is part of */
};

/* The value of a loop around a suspect instance. */
typedef struct {
    Slot counter;
    int64_t value;
} Pin;

typedef struct {
    Function function;
    Rules rules;
    Signature signature;
    const char *unsupported; /* if not NULL, nothing below is of use */

    Slots slots;
    Level *root;
    Step *body;
    ARRAY(Storage) storages; /* the parameters first */
    ARRAY(Access *) accesses;
    int register_count;
    ARRAY(Pin) pins[MAX_SUSPECTS];

    double cost, bytes; /* of a full run, at most: in steps of about ten nanoseconds, and for its cells */
    bool may_stray;     /* it is not plain that every index is in bounds and every check passes */
    Id reorderable;     /* [race] a block whose threads must be tried in a second order, or NIL */
    bool rounds, uses_functions, compares_data;
    ARRAY(double) constants; /* those that meet data */
    ARRAY(int64_t) tiles;    /* what sizes are divided by or compared with */
} Plan;

/* `shapes` are those of the parameters, and every scalar is given. `suspect` may be NULL. */
Plan *plan_make(Pool *pool, Function function, Rules rules, const ScalarInput *scalars, const Tensor *shapes,
                const Suspect *suspect);

/* The part of a thread's or thread block's name that stands for one axis. */
enum { AXIS_BITS = 21 };
static inline int axis_shift(LoopKind kind)
{
    return AXIS_BITS * (int)((unsigned)(kind - LOOP_BLOCK_X) % 3);
}

static inline uint64_t axis_mask(LoopKind kind)
{
    return ((UINT64_C(1) << AXIS_BITS) - 1) << axis_shift(kind);
}

static inline Lanes level_lane(const Level *level)
{
    return level->concurrent ? UINT64_C(1) << (level->lanes - 1) : 0;
}

#endif

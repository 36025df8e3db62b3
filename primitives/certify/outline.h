/* A function's statements as a tree, with its indices and conditions as terms over the loops' counters. */
#ifndef PRIMITIVES_CERTIFY_OUTLINE_H
#define PRIMITIVES_CERTIFY_OUTLINE_H
#include "primitives/kernel/logic/formula.h"
#include "proofs/analysis/express.h"
#include "proofs/solver/solver.h"
#include "proofs/terms/invert.h"
#include "spec/lookup.h"

typedef enum { SPOT_WRITE, SPOT_SEQUENCE, SPOT_LOOP, SPOT_BLOCK, SPOT_IF, SPOT_OTHER } SpotKind;

/* A buffer, or the two that one reduction updates together. */
typedef struct {
    Id buffers[2];
    int count;
    Term *shape, *cell; /* tuples; `cell` has a variable for each axis */
    Id variables;       /* the first of the nodes for the cell and the clock */
} Target;

/* A block has two parts, T.init and the body, and so has an `if`. */
typedef struct Spot Spot;
struct Spot {
    SpotKind kind;
    Id id;
    int number, end; /* those under it are numbered from number + 1 to below end */
    Spot *parent;
    ARRAY(Spot *) parts;
    Term *condition; /* under which the parent runs it, if that is a loop, a block or an `if` */
    Term *offsets;   /* of a T.init: a tuple of how far each reduce iterator is from its minimum */

    Term *counter, *start, *extent; /* of a loop, whose variable is start + counter */

    /* Of a write: one store, or one to each buffer of a pair */
    Target *target;
    Id indices;
    Term *index; /* the same as a tuple */
    Id values[2];
    ARRAY(Id) loads;
    int let_count;
};

typedef ARRAY(Spot *) SpotList;

typedef struct {
    Pool *pool;
    Ir *ir;
    Terms *terms;
    Solver *solver;
    Names names;
    Spot *root;
    int spot_count;
    SpotList writes; /* in order, without those that are seen never to run */
    ARRAY(Target *) targets;
    Lookup meanings; /* from a variable to 1 + an index into `values` */
    TermList values;
    Lookup bindings;  /* from a block's iterator to its binding */
    Lookup lets;      /* from a let's variable to its value */
    Lookup expressed; /* from the id of a term to its node */
    Lookup inverted;  /* from the id of a system of equations to 1 + an index into `inverses` */
    ARRAY(Inverse) inverses;
} Outline;

/* Where a function is beyond the planner, all of these end in terms_give_up. */
void outline_read(Outline *outline, const Facts *premises, Id function);

/* NULL unless it is an integer that depends on no data. */
Term *outline_term(Outline *outline, Id expression);

/* Of a list of such integers; any other ends in terms_give_up. */
Term *outline_tuple(Outline *outline, Id list);

/* In int64. Equal terms give one node. */
Id outline_index(Outline *outline, Term *term);
Id outline_condition(Outline *outline, Term *condition);

/* A new variable from 0 to below the extent, which that expression stands for. */
Term *outline_counter(Outline *outline, Id expression, Term *extent);

/* NULL if nothing writes the buffer. */
Target *outline_target(const Outline *outline, Id buffer);

/* False means not known. */
bool outline_proves(Outline *outline, Term *given, Term *goal);

/* The conjuncts that are not known to follow. */
Term *outline_unproved(Outline *outline, Term *given, Term *goal);

static inline bool spot_holds(const Spot *outer, const Spot *inner)
{
    return outer->number <= inner->number && inner->number < outer->end;
}

/* Whether it loads from its own target. */
bool write_updates(const Outline *outline, const Spot *write);

/* What must hold for the write to run, from `top` down; its loops' counters are taken to be in range. */
Term *spot_conditions(Outline *outline, const Spot *top, const Spot *write);

/* The offsets of each T.init from `top` down to the write. */
Term *spot_offsets(Outline *outline, const Spot *top, const Spot *write);

/* The conditions, and that each of those offsets is 0. */
Term *spot_runs(Outline *outline, const Spot *top, const Spot *write);

/* The loops from `top` down to the write, outermost first. */
SpotList spot_loops(Outline *outline, Spot *top, Spot *write);

/* A tuple. */
Term *loop_counters(Outline *outline, SpotList loops);

/* A node of a plan. */
Id plan_node(Ir *ir, int64_t k, Id a, Id b, Id c, Id d);

#endif

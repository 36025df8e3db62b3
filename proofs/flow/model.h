/* A function as a list of accesses, each with the loops and the guard around it. */
#ifndef PROOFS_FLOW_MODEL_H
#define PROOFS_FLOW_MODEL_H
#include "proofs/solver/solver.h"
#include "spec/placement.h"
#include "spec/question.h"

typedef struct Access Access;
typedef ARRAY(Access *) AccessList;

/* A loop. */
typedef struct {
    Id loop;
    LoopKind kind;
    int depth;     /* how many loops are around it */
    Term *counter; /* numbers its iterations from 0; the constant 0 if there is at most one */
    Term *trips;
    Term *value;    /* of its variable */
    int first, end; /* the numbers of the accesses inside */
} Level;

/* A point of the text. Its instances are the values of the counters that meet the guard. */
typedef struct {
    Level **levels; /* outermost first */
    int depth;
    Term *counters; /* a tuple, one for each level */
    Term *guard;
    Id statement, block;
    const struct Visit *visit; /* the innermost block whose iterators are bound here, or NULL */
} Place;

/* A block. */
typedef struct Visit {
    int number;
    Id block;
    const struct Visit *parent;
    Place place;    /* the guard includes the predicate */
    Term *bindings; /* a tuple, one for each iterator */
    /* The number of the first access: of its predicate and bindings, of its init, of its body, and
     * after it. */
    int reached, first, body, end;
    int first_storage; /* the storages from this one on are not allocated outside it */
} Visit;

/* A parameter or an allocated buffer. An access through a matched buffer is one to its source. */
typedef struct {
    int number;
    Id buffer;
    const char *name;
    Dtype type;
    Scope scope;
    int parameter; /* an index into Signature.buffers, or -1 */
    int home;      /* [lifetime] it is fresh in each iteration of this many loops around its accesses */
    Term *shape;
    Term *cell; /* a variable for each dimension, in its range */
    AccessList reads, writes;
} Storage;

/* What a call may do through a pointer, numbered as in T.tvm_access_ptr. */
typedef enum { MASK_NONE, MASK_READ, MASK_WRITE, MASK_OPAQUE } Mask;

/* Accesses are numbered in the order in which one pass through the text makes them. The guard, the index and
 * the value may hold TERM_LOADED, with the number of an earlier read. */
struct Access {
    int number;
    Id node;
    Storage *storage;
    Place place;
    Term *index; /* a tuple */
    Term *value; /* NULL for a read */
    Mask mask;   /* unless MASK_NONE, it only may happen, at any cell of its loops without an OP_FOR */
};

/* What must hold at every instance of a place, or the function faults there. */
typedef struct {
    Fault fault;
    Id node;
    Place place;
    Term *condition;    /* for FAULT_UNINITIALISED, instead the value that must be defined */
    bool is_precaution; /* the proof needs it, but the function may not fault without it */
} Obligation;

typedef struct {
    Terms *terms;
    Function function;
    const Placement *placement; /* NULL in the serial meaning */
    ARRAY(Storage *) storages;  /* the parameters first */
    ARRAY(Level *) levels;
    ARRAY(Visit *) visits;
    AccessList accesses;
    ARRAY(Obligation) obligations;

    const char *unsupported; /* a construct that the model cannot hold, or NULL */
    Id unsupported_node;
} Model;

/* `scalars` has a term for each of Signature.scalars. */
Model *model_of(Terms *terms, Solver *solver, Function function, const Term *scalars, Rules rules);

/* The value of an expression over the function's scalars alone, where integers do not wrap. */
Term *model_scalar_expression(Terms *terms, Solver *solver, Function function, const Term *scalars,
                              Id expression);

/* How many loops are around both. */
int places_common_depth(const Place *a, const Place *b);

static inline bool obligation_is_assertion(const Model *model, const Obligation *obligation)
{
    return ir_get(model->function.ir, obligation->node).op == OP_FAULT;
}

static inline bool level_holds(const Level *level, const Access *access)
{
    return level->first <= access->number && access->number < level->end;
}

#endif

/* The prover's terms. They are interned, so equal terms are one pointer, and every constructor normalises.
 *
 * Integers are mathematical, and a condition is an integer that is 0 or 1. A variable carries its own
 * range, which is never empty, and which constructors rely on: a term in which a variable was replaced means
 * what it did only where the replacement is in that range (variables_admit). */
#ifndef PROOFS_TERMS_TERM_H
#define PROOFS_TERMS_TERM_H
#include "proofs/terms/interval.h"
#include "spec/deadline.h"
#include "spec/memory.h"

#include <setjmp.h>

typedef enum {
    /* Indices: index.h. Any integer term but a constant or a sum is an atom. */
    TERM_CONSTANT, /* k */
    TERM_VARIABLE,
    TERM_SUM,      /* k + the sum of coefficients[i] * args[i] */
    TERM_PRODUCT,  /* of atoms */
    TERM_QUOTIENT, /* floored, by a positive divisor; a remainder is written with its quotient */
    TERM_MIN,
    TERM_MAX,
    /* Conditions: condition.h */
    TERM_NONNEGATIVE,
    TERM_AND,
    TERM_OR,
    TERM_NOT,    /* of none of the three above */
    TERM_CHOICE, /* args[0] ? args[1] : args[2] */
    /* Values: value.h */
    TERM_FLOAT,       /* k holds the bits of a double */
    TERM_INPUT,       /* the first contents of the cell args[0] of parameter k */
    TERM_LOADED,      /* what access k loads, until dataflow says what that is */
    TERM_UNKNOWN,     /* undefined, or not worked out; k numbers the reason */
    TERM_OPERATION,   /* op, in the type, as the meaning has it; k is the math function, or whether a cast
                         rounds */
    TERM_ACCUMULATOR, /* k; only in a combiner */
    TERM_OPERAND,     /* k; only in a combiner */
    TERM_FOLD,        /* component k; see Fold */
    TERM_NAMED,       /* the cell args[0] of the tensor with the name k; see names.h */
    TERM_TUPLE
} TermKind;

/* What a term holds, at any depth. */
enum {
    HAS_SIZE = 1,
    HAS_COUNTER = 2, /* a variable other than a size */
    HAS_DATA = 4,    /* a cell's contents, or a float */
    HAS_LOADED = 8,
    HAS_UNKNOWN = 16,
    HAS_ACCUMULATOR = 32,
    MAY_BE_INFINITE = 64,
    MAY_BE_UNDEFINED = 128, /* for a reason other than TERM_UNKNOWN */
    HAS_FLOAT = 256,
    COMPUTES_WITH_FLOATS = 512, /* it does more than compare and select them */
    HAS_NAMED = 1024
};

typedef struct Term Term;
struct Term {
    TermKind kind;
    int op;
    Dtype type; /* TYPE_VOID for an index or a condition */
    int count;
    Term **args;
    const Wide *coefficients;
    Wide k;

    Interval range;
    unsigned flags;
    int id, depth;
    uint64_t hash;
    uint64_t leaves; /* a bit for each variable and placeholder in it; several may share one */

    const char *name; /* of a variable */
    Term *limit;      /* of a variable, or NULL: it is below this term, which is over sizes alone */

    /* Caches */
    const struct Remainder *remainder;
    Term *ceiling, *negation, *axioms, *image, *quotient;
    bool dividing;
    unsigned image_stamp, visit_stamp, query;
    int note;
};

typedef ARRAY(Term *) TermList;

typedef struct {
    Pool *pool;
    Deadline deadline;
    Term **table;
    int count, capacity, leaf_count;
    int most; /* the count at which work is given up */
    TermList definitions;
    unsigned stamp;
    Term *zero, *one; /* also false and true */
    jmp_buf *escape;
    const char *limit_reached;
} Terms;

Terms *terms_new(Pool *pool, Deadline deadline);

/* Raises the limit on terms by what a function of this many nodes may need. */
void terms_allow(Terms *terms, int nodes);

/* Runs work(argument), which may use the terms. False, with `limit_reached` set, if it gave up. */
bool terms_attempt(Terms *terms, void (*work)(void *), void *argument);
_Noreturn void terms_give_up(Terms *terms, const char *limit);
void terms_check_deadline(Terms *terms);

/* For the constructors. Takes the identity from `shape` (kind to k), with its range and own flags, and
 * normalises nothing. */
Term *term_intern(Terms *terms, const Term *shape);

Term *term_tuple(Terms *terms, Term *const *items, int count);
#define TUPLE(terms, ...)                                                                                    \
    term_tuple(terms, (Term *[]){__VA_ARGS__}, (int)(sizeof((Term *[]){__VA_ARGS__}) / sizeof(Term *)))
Term *tuple_join(Terms *terms, const Term *first, const Term *second);
Term *tuple_of_zeros(Terms *terms, int count);

/* A place to remember the answer to a question, at first 0. */
typedef enum { NOTE_VALID = 1, NOTE_EQUAL, NOTE_KNOWN, NOTE_ALGEBRA, NOTE_CELL, NOTE_NAME } NoteKind;
int *term_note(Terms *terms, NoteKind kind, const Term *question);

/* Both make a new variable. `limit` may be NULL. A range of one value gives that constant instead. */
Term *term_size(Terms *terms, const char *name, Dtype type, Interval range);
Term *term_variable(Terms *terms, const char *name, Interval range, Term *limit);

static inline bool term_is_float(const Term *term)
{
    return dtype_is_float(term->type);
}

static inline bool term_is_over_sizes(const Term *term)
{
    return !(term->flags & (HAS_COUNTER | HAS_DATA));
}

#endif

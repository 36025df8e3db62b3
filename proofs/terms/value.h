/* Values. What depends on data keeps the shape that the program gave it, so that equal terms are the same
 * operations in the same order. */
#ifndef PROOFS_TERMS_VALUE_H
#define PROOFS_TERMS_VALUE_H
#include "proofs/terms/condition.h"
#include "spec/ir.h"

/* `value` is a value of the type, or infinite. */
Term *term_float(Terms *terms, Dtype type, double value);
double float_of(const Term *constant);

Term *term_input(Terms *terms, int buffer, Dtype type, Term *cell);

/* TERM_LOADED, TERM_UNKNOWN, TERM_ACCUMULATOR or TERM_OPERAND. */
Term *term_placeholder(Terms *terms, TermKind kind, int number, Dtype type);

/* What a cast does to a float, as the `k` of its operation. */
enum { CAST_WIDENS, CAST_ROUNDS };

/* `op` on `count` operands, with a result of `type`. Integers wrap. `k` is as in TERM_OPERATION. Not for
 * `and`, `or`, `not` and the two choices, which are conditions. */
Term *term_operation(Terms *terms, Op op, Dtype type, int k, Term *const *args, int count);

/* The same on integers, as an index that does not wrap; NULL if there is no such index. */
Term *operation_as_index(Terms *terms, Op op, Term *const *args);

/* A value for each cell of a tuple of accumulators: from `starts`, one step for each value of the binders
 * in `domain`, in the lexicographic order of `order`. */
typedef struct {
    Term *combiner; /* a tuple of the next values, over TERM_ACCUMULATOR and TERM_OPERAND alone */
    Term *binders, *domain, *starts, *operands, *order;
    int component;
    Dtype type;          /* of that component */
    bool across_threads; /* the order is only that of the serial meaning */
} Fold;

Term *term_fold(Terms *terms, Fold fold);
Fold fold_of(const Term *term);

/* One step of a combiner. Both take and give tuples. */
Term *combiner_apply(Terms *terms, Term *combiner, const Term *accumulators, const Term *operands);

/* OP_ADD, OP_MUL, OP_MIN or OP_MAX if the combiner is just that, on its first operand; else OP_NIL. */
Op combiner_operator(const Term *combiner);

#endif

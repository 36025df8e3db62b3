/* The IR: an append-only array of nodes, each younger than its children.
 *
 * This header is what Frama-C/WP sees, so a node has no union and no pointer, and is passed by value.
 * A variable or a buffer is its node: two with one name are still two. Each is bound at most once in a
 * function. Expressions may be shared; statements are not. */
#ifndef SPEC_NODE_H
#define SPEC_NODE_H
#include <stdint.h>

typedef int Id;
enum {
    ERR = -1, /* no node: the arena is full, or a child was ERR */
    NIL = 0   /* the empty list, the empty statement and every absent child */
};

/* [x] is a list of x; x? may be NIL; text is an index into the arena's strings. Both operands of a binary
 * operator have one type. */
typedef enum {
    OP_NIL,
    OP_CONS, /* a first, b rest */

    /* Expressions */
    OP_INT,   /* k; a bool is 0 or 1, and a uint64 is stored as its bits */
    OP_FLOAT, /* k holds the bits of the double as written, not yet rounded to the type */
    OP_VAR,   /* k text */
    OP_UNDEF,
    OP_LOAD, /* a buffer, b [index] */
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_DIV, /* exact on floats, truncating on integers */
    OP_MOD, /* the remainder of a truncating division */
    OP_FLOOR_DIV,
    OP_FLOOR_MOD,
    OP_MIN,
    OP_MAX,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_EQ,
    OP_NE,
    OP_LT,
    OP_LE,
    OP_GT,
    OP_GE,
    OP_AND,
    OP_OR,
    OP_NOT,
    OP_BIT_NOT,
    OP_CAST,         /* a, to the node's type */
    OP_SELECT,       /* a ? b : c, evaluating both */
    OP_IF_THEN_ELSE, /* a ? b : c, evaluating one */
    OP_LET,          /* a variable = b in c */
    OP_MATH,         /* k MathFunction, a, b?, c? */

    /* Statements */
    OP_STORE,    /* a buffer, b [index], c value */
    OP_SEQUENCE, /* a then b; a is neither NIL nor a sequence, and b is not NIL */
    OP_IF,       /* a condition, b then?, c else? */
    OP_BIND,     /* a variable = b in the statement c */
    OP_ALLOCATE, /* a buffer in the statement c */
    OP_EVALUATE, /* a */
    OP_FOR,      /* k LoopKind, a variable, b range, c body, d [attribute] */
    OP_BLOCK,    /* k text, a [iterator], b predicate?, c stage, d claims */

    /* Parts */
    OP_RANGE,      /* a start, b extent, c step?: from start while below start + extent */
    OP_ITERATOR,   /* k IteratorKind, a variable, b range, c binding */
    OP_STAGE,      /* a [allocated buffer], b [match], c init?, d body */
    OP_CLAIMS,     /* k ClaimFlags, a [region] read, b [region] written, c [attribute] */
    OP_MATCH,      /* a buffer, a window onto b region; binds the sizes of a that nothing bound before */
    OP_REGION,     /* a buffer, b [range] */
    OP_BUFFER,     /* k text, a [extent], b [stride], c offset?, d [attribute]; the type is its cells'.
                    * Only an allocated one may have strides, but not one for each extent. */
    OP_ATTRIBUTE,  /* k text, a value: an expression, a buffer, a string, a tuple or a dictionary */
    OP_STRING,     /* k text */
    OP_TUPLE,      /* a [value] */
    OP_DICTIONARY, /* a [attribute] */
    OP_FUNCTION,   /* k text, a [buffer or variable], b body, c [attribute], d [attribute] of the decorator */

    /* Expressions found only in Kernel.written */
    OP_CALL,   /* k text, a [expression, string or tuple]; T.Ramp and `assert` are calls too */
    OP_MEMBER, /* a buffer, k text: "data", which is a pointer, or "elem_offset" */

    OP_WHILE, /* a statement: a condition, b body? */
    OP_FAULT, /* found only in an expansion: evaluating it breaks [assertion]; k text says how */

    /* Found only in a plan for the kernel: see spec/meaning/tensors.h */
    OP_TENSOR, /* an expression: a buffer, b [index], c definition? */
    OP_PLAN    /* any other part of a plan */
} Op;

/* clang-format off */
typedef enum {
    LOOP_SERIAL, LOOP_UNROLLED, LOOP_PARALLEL, LOOP_VECTORIZED,
    LOOP_BLOCK_X, LOOP_BLOCK_Y, LOOP_BLOCK_Z,
    LOOP_THREAD_X, LOOP_THREAD_Y, LOOP_THREAD_Z,
    LOOP_VTHREAD, LOOP_VTHREAD_X, LOOP_VTHREAD_Y, LOOP_VTHREAD_Z
} LoopKind;

/* Name, TVM's name, number of operands. */
#define MATH_FUNCTIONS(X) \
    X(EXP, "exp", 1) X(EXP2, "exp2", 1) X(EXP10, "exp10", 1) X(LOG, "log", 1) X(LOG2, "log2", 1) \
    X(LOG10, "log10", 1) X(LOG1P, "log1p", 1) X(SQRT, "sqrt", 1) X(RSQRT, "rsqrt", 1) X(POW, "pow", 2) \
    X(SIGMOID, "sigmoid", 1) X(ERF, "erf", 1) X(HYPOT, "hypot", 2) \
    X(SIN, "sin", 1) X(COS, "cos", 1) X(TAN, "tan", 1) X(ASIN, "asin", 1) X(ACOS, "acos", 1) \
    X(ATAN, "atan", 1) X(ATAN2, "atan2", 2) X(SINH, "sinh", 1) X(COSH, "cosh", 1) X(TANH, "tanh", 1) \
    X(ASINH, "asinh", 1) X(ACOSH, "acosh", 1) X(ATANH, "atanh", 1) \
    X(FABS, "fabs", 1) X(FLOOR, "floor", 1) X(CEIL, "ceil", 1) X(TRUNC, "trunc", 1) X(ROUND, "round", 1) \
    X(NEARBYINT, "nearbyint", 1) X(FMOD, "fmod", 2) X(COPYSIGN, "copysign", 2) X(FMA, "fma", 3) \
    X(ISNAN, "isnan", 1) X(POPCOUNT, "popcount", 1) X(CLZ, "clz", 1) X(LIKELY, "likely", 1) \
    /* Only an expansion makes these: see spec/expand/expand.h. */ \
    X(TO_BITS, "<bits>", 2) X(FROM_BITS, "<float>", 1) X(EXTERNAL, "<external>", 2) X(EVENT, "<event>", 2)
/* clang-format on */

#define MATH_NAME(name, ...) MATH_##name,
typedef enum { MATH_FUNCTIONS(MATH_NAME) } MathFunction;
#undef MATH_NAME

typedef enum { ITERATOR_SPATIAL, ITERATOR_REDUCE, ITERATOR_SCAN, ITERATOR_OPAQUE } IteratorKind;
typedef enum { DECLARES_READS = 1, DECLARES_WRITES = 2 } ClaimFlags;

/* Both from 1, or 0 for a node that no text gave. */
typedef struct {
    int line, column;
} Position;

typedef struct {
    int op;   /* Op */
    int type; /* Dtype */
    Id a, b, c, d;
    int64_t k;
    Position at;
} Node;

typedef struct {
    Node *nodes;
    int count, capacity;
} Arena;

/*@ predicate Readable(Arena *arena) =
      \valid_read(arena) && 0 <= arena->count && \valid_read(arena->nodes + (0 .. arena->count - 1));
*/

/*@ requires readable: Readable(arena) && 0 <= id < arena->count;
    assigns \nothing;
    ensures stored: \result == arena->nodes[id]; */
static inline Node arena_get(const Arena *arena, Id id)
{
    return arena->nodes[id];
}

/*@ requires writable: \valid(arena) && 0 <= arena->count <= arena->capacity &&
      \valid(arena->nodes + (0 .. arena->capacity - 1)) &&
      \separated(arena, arena->nodes + (0 .. arena->capacity - 1));
    assigns arena->count, arena->nodes[arena->count .. arena->capacity - 1];
    ensures refused: \result < 0 ==> \result == ERR && arena->count == \old(arena->count);
    ensures appended: \result >= 0 ==>
      \result == \old(arena->count) && arena->count == \result + 1 <= arena->capacity &&
      arena->nodes[\result] == node; */
static inline Id arena_append(Arena *arena, Node node)
{
    if (node.a < 0 || node.b < 0 || node.c < 0 || node.d < 0 || arena->count == arena->capacity)
        return ERR;
    arena->nodes[arena->count] = node;
    return arena->count++;
}

#endif

/* Exact values, and arithmetic on them as real numbers. interp/operators.h adds the types. */
#ifndef INTERP_VALUE_H
#define INTERP_VALUE_H
#include "spec/deadline.h"
#include "spec/ir.h"

/* With an odd `d`, the number m * 2^e / d, not always in lowest terms. An integer is `m` alone, a uint64 as
 * its bits. If `d` is 0, `e` is a ValueKind. All zeros is an unwritten cell. */
typedef struct {
    union {
        int64_t m;
        struct Box *box;
    };
    int32_t e;
    uint32_t d;
} Value;

typedef enum {
    VALUE_UNDEFINED, /* m holds a Cause and a node */
    VALUE_INFINITE,  /* m is the sign */
    VALUE_WIDE,      /* this and the rest are boxed */
    VALUE_RATIONAL,
    VALUE_ENCLOSED /* a real number that hangs on a math function, known to lie between two bounds */
} ValueKind;

typedef enum {
    CAUSE_UNWRITTEN,
    CAUSE_EXPIRED,
    CAUSE_UNDEF,
    CAUSE_NOT_A_NUMBER,
    CAUSE_DIVIDED_BY_ZERO,
    CAUSE_CAST,
    CAUSE_SHIFT
} Cause;

/* [float] What exp, sqrt and the like give. */
typedef enum {
    FUNCTIONS_OPAQUE,   /* a short number made up from the arguments */
    FUNCTIONS_ENCLOSED, /* rigorous bounds on the real value */
    FUNCTIONS_NEAREST   /* the real value to REAL_BITS bits; for a type under float64, a double may do */
} Functions;

enum { REAL_BITS = 126, MAX_NUMBER_BITS = 1 << 20 };

/* Why results can no longer be trusted. Operations then give undefined values. */
typedef enum { TROUBLE_NONE, TROUBLE_UNSURE, TROUBLE_TOO_LARGE, TROUBLE_DEADLINE } Trouble;

/* The setting of a computation, and the home of its boxed values. */
typedef struct {
    Functions functions;
    bool exact_casts;
    Deadline deadline;

    Trouble trouble;
    bool used_functions;
    int64_t work; /* grows by about one for each ten nanoseconds */
    size_t boxed_bytes;
    Pool *pool, *boxes;
    struct Scratch *scratch;
} Numbers;

Numbers *numbers_new(Pool *pool, Functions functions, Deadline deadline);

/* Frees the boxed values that are in none of the spans, and moves the others. */
typedef struct {
    Value *values;
    int64_t count;
} ValueSpan;
void numbers_collect(Numbers *numbers, const ValueSpan *live, int span_count);

static inline Value value_integer(int64_t integer)
{
    return (Value){.m = integer, .d = 1};
}

/* `origin` is the node that made it, or NIL. */
static inline Value value_undefined(Cause cause, Id origin)
{
    return (Value){.m = (int64_t)origin << 8 | cause};
}

static inline bool value_is(Value value, ValueKind kind)
{
    return value.d == 0 && value.e == (int32_t)kind;
}

static inline bool value_is_defined(Value value)
{
    return !value_is(value, VALUE_UNDEFINED);
}

static inline Cause value_cause(Value undefined)
{
    return (Cause)(undefined.m & 0xff);
}

static inline Id value_origin(Value undefined)
{
    return (Id)(undefined.m >> 8);
}

Value value_of_double(double real);
Value value_of_unsigned(Numbers *numbers, uint64_t integer);

Value value_add_slowly(Numbers *numbers, Value left, Value right);
Value value_multiply_slowly(Numbers *numbers, Value left, Value right);

static inline Value value_add(Numbers *numbers, Value left, Value right)
{
    int32_t e = left.e < right.e ? left.e : right.e;
    int64_t a = 0;
    int64_t b = 0;
    if (left.d == right.d && left.d != 0 && ((left.e - e) | (right.e - e)) < 63 &&
        !__builtin_mul_overflow(left.m, INT64_C(1) << (left.e - e), &a) &&
        !__builtin_mul_overflow(right.m, INT64_C(1) << (right.e - e), &b) &&
        !__builtin_add_overflow(a, b, &a))
        return (Value){.m = a, .e = e, .d = left.d};
    return value_add_slowly(numbers, left, right);
}

static inline Value value_multiply(Numbers *numbers, Value left, Value right)
{
    uint64_t d = (uint64_t)left.d * right.d;
    int32_t e = left.e + right.e;
    int64_t m = 0;
    if (d - 1 < UINT32_MAX && -MAX_NUMBER_BITS < e && e < MAX_NUMBER_BITS &&
        !__builtin_mul_overflow(left.m, right.m, &m))
        return (Value){.m = m, .e = e, .d = (uint32_t)d};
    return value_multiply_slowly(numbers, left, right);
}

static inline Value value_negate(Numbers *numbers, Value value)
{
    return value_multiply(numbers, value, value_integer(-1));
}

static inline Value value_subtract(Numbers *numbers, Value left, Value right)
{
    return value_add(numbers, left, value_negate(numbers, right));
}

Value value_divide(Numbers *numbers, Value left, Value right);

typedef enum { ORDER_LESS = -1, ORDER_EQUAL, ORDER_GREATER, ORDER_UNSURE } Order;

/* Of defined values. Unsure if their bounds overlap. */
Order value_order(Numbers *numbers, Value left, Value right);

/* Whether they are known not to be the same. Undefined values are all alike. */
bool values_differ(Numbers *numbers, Value left, Value right);

/* The lesser for ORDER_LESS, the greater for ORDER_GREATER. */
Value value_extreme(Numbers *numbers, Order which, Value left, Value right);

typedef enum { ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO, ROUND_TO_EVEN } Rounding;
Value value_round_to_integer(Numbers *numbers, Value value, Rounding rounding);

/* To the nearest value of a float type, ties to even. */
Value value_round_to_type(Numbers *numbers, Value value, Dtype type);
double value_nearest(Numbers *numbers, Value value, Dtype type);

/* Whether it is plainly a double, and which. */
bool value_as_double(Value value, double *real);

/* A value that is an integer, in the representation of an integer type; undefined if out of its range. */
Value value_narrow(Numbers *numbers, Value whole, Dtype type);

/* Equal for equal exact values. */
uint64_t value_hash(Numbers *numbers, Value value);

/* "-3/8", "inf" or "undefined"; an enclosed value in decimals. */
const char *value_text(Pool *pool, Numbers *numbers, Value value, Dtype type);

static inline uint64_t hash_mix(uint64_t state, uint64_t item)
{
    uint64_t x = (state ^ item) * UINT64_C(0x9e3779b97f4a7c15) + item + 1;
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

#endif

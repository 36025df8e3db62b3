/* The contents of the parameters. A made-up cell is a function of its place, so no tensor need
 * exist whole. */
#ifndef INTERP_DATA_H
#define INTERP_DATA_H
#include "interp/inputs.h"
#include "interp/slots.h"

typedef enum {
    PATTERN_WIDE,
    PATTERN_TIES,
    PATTERN_NEGATIVE,
    PATTERN_CONSTANTS,
    PATTERN_PRECISE,
    PATTERN_POSITIVE,
    PATTERN_FRACTIONS,
    PATTERN_ABOVE_ONE,
    PATTERN_SPARSE,
    PATTERN_ZEROS
} Pattern;

/* "wide random values" */
const char *pattern_name(Pattern pattern);

/* `real` for cells that are floats, else `integer`. */
typedef struct {
    __int128 integer;
    double real;
} Bound;

typedef struct {
    Tensor tensor; /* its contents are made up from the rest while its `cells` is NULL */
    Pattern pattern;
    uint64_t seed;
    const double *constants;
    int constant_count;
    Bound lowest, highest; /* inclusive */
    bool bounded, distinct, sorted;
    bool has_sentinel; /* a third of the cells then hold `sentinel`, whatever the bounds */
    int64_t sentinel;
} Source;

/* Each narrows the bounds to the values of the source's type that are at least, or at most, `bound`. */
void source_bound_below(Source *source, Bound bound);
void source_bound_above(Source *source, Bound bound);

/* Does nothing unless the value is one of its type that the bounds so far allow. */
void source_add_sentinel(Source *source, double value);

/* Whether any contents meet its bounds and its demand for distinct values. */
bool source_is_feasible(const Source *source);

/* Whether the given cells meet its bounds and demands. */
bool source_admits(Pool *pool, const Source *source);

Datum source_datum(const Source *source, int64_t index);
void source_fill(Pool *pool, Source *source);

/* Whether all the cells of the box are plainly the same. */
bool source_is_blank(const Source *source, const Range *box);

#endif

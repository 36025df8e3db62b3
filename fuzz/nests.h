/* One stage of a random program, and the many loop nests that can hold it. */
#ifndef FUZZ_NESTS_H
#define FUZZ_NESTS_H
#include "fuzz/chance.h"
#include "fuzz/draft.h"

enum { MOST_AXES = 4, SYMBOLIC = 0 /* as an extent: the size n */ };

/* The part of the first axis that a nest covers. */
typedef struct {
    const char *start; /* NULL for the whole */
    int extent;
} Tile;

/* Its iterators are v0, v1 and so on, the spatial ones first. */
typedef struct {
    const char *name;
    int extents[MOST_AXES], axis_count, spatial_count;
    const char *window;  /* a T.match_buffer line over v0 or v1, or NULL */
    const char *scratch; /* a line that allocates a buffer in the block, or NULL */
    const char *mask;    /* an array of integers that says which points of the first axis to visit, or NULL */
    Tile tile;
    const char *init; /* may be NULL */
    const char *body;
    bool may_skip;    /* its outputs hold data already, so it need not visit every point */
    bool keeps_order; /* its instances depend on each other, so it is written without iterators */
} Nest;

const char *extent_text(Pool *pool, int extent);

/* `oddity` is the chance, in percent, of each unusual form. */
const char *nest_write(Pool *pool, Chance *chance, const Nest *nest, int oddity);

#endif

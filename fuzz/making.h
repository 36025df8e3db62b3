/* A random program in the making: a few stages, each of which reads earlier arrays. A stage that may leave
 * cells unwritten, or that reads its own output, writes a parameter, so that no undefined value arises. */
#ifndef FUZZ_MAKING_H
#define FUZZ_MAKING_H
#include "fuzz/nests.h"
#include "fuzz/programs.h"

enum { MOST_DIMENSIONS = 3, MOST_ARRAYS = 46 };

typedef struct {
    const char *name, *type;
    int rank, shape[MOST_DIMENSIONS];
} Shape;

typedef struct {
    Shape shape;
    bool is_parameter, is_read;
} Array;

typedef struct {
    Pool *pool;
    Chance *chance;
    Order order;
    int oddity, usual_extent, stage_count;
    bool is_symbolic;
    const char *type;
    Array arrays[MOST_ARRAYS];
    int array_count;
    Array *latest;

    /* The stage in progress */
    Nest nest;
    Array *source;
    const char *text; /* if it is more than its nest */
} Making;

#define TEXT(...) pool_format(m->pool, __VA_ARGS__)

static inline bool percent(Making *m, int chance)
{
    return chance_percent(m->chance, chance);
}

int extent_choose(Making *m);

/* A dimension of the source with a constant extent of at least `least`, or -1. */
int dimension_choose(Making *m, int least);
void axes_count(Making *m, int spatial, int reduced);

Array *array_add(Making *m, const char *type, int rank, const int *extents, bool is_parameter);

/* Over the spatial axes. */
Array *output_add(Making *m, const char *type);

/* array[v0, v1, ...], with `index` in the place of dimension `odd`. */
const char *cell_with(Making *m, const Array *array, int odd, const char *index);
const char *cell_of(Making *m, const Array *array);
const char *literal_of(Making *m, const char *type, int value);

/* A second operand over the first `rank` axes: an earlier array where one fits, which makes a diamond. */
const char *operand_choose(Making *m, int rank);

/* A name for the row of a matrix that an axis picks, through a window that the stage's block matches. */
const char *row_match(Making *m, const Array *matrix, int axis);

/* Some function of the value. */
const char *value_vary(Making *m, const char *value);

/* Ends a stage that gives each point a value. */
void value_store(Making *m, const char *value);

/* Each kind of stage starts with the source's own axes, and is false if it does not suit the source. */
typedef bool Stage(Making *m);
Stage stage_elementwise, stage_copy, stage_broadcast, stage_transpose, stage_reshape, stage_slice,
    stage_diagonal, stage_stencil, stage_mirror, stage_tiles, stage_padding, stage_concatenation,
    stage_gather, stage_window, stage_two_outputs, stage_update, stage_spread, stage_recurrence;
Stage stage_reduction, stage_matmul, stage_pooling, stage_tuple;

#endif

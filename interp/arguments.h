/* Completes the arguments of a function: scalars, shapes and contents. */
#ifndef INTERP_ARGUMENTS_H
#define INTERP_ARGUMENTS_H
#include "interp/data.h"
#include "interp/plan.h"

enum { DEFAULT_MEMORY_LIMIT = 200 << 20 };

/* What is asked of the arguments. */
typedef struct {
    Function function;
    Signature signature;
    Numbers *numbers;
    ScalarInput *scalars;  /* those that are given or follow from the tensors */
    const Tensor *tensors; /* as in Inputs */
    bool tensors_given;    /* any of them */
    const Assumption *assumptions;
    int assumption_count;
    uint64_t seed;
} Demands;

/* `inputs` and `fixed` may be NULL. Returns why they do not fit the function, or NULL. */
const char *demands_init(Pool *pool, Demands *demands, Function function, const Inputs *inputs,
                         const FixedScalar *fixed);

/* The scalars, and with them the shapes. */
typedef struct {
    const ScalarInput *scalars;
    const Tensor *shapes;
} Sizes;

/* Open sizes are near `size`, and differ from each other if `uneven`. Other integers are near `number`. */
typedef struct {
    int64_t size, number;
    bool uneven;
} Wish;

/* As near the wish as the demands allow. Returns why there are none, or NULL. */
const char *sizes_choose(Pool *pool, const Demands *demands, Wish wish, Sizes *sizes);

typedef struct {
    Pattern pattern;
    uint64_t seed;
    int caution;            /* index tensors get their dimension's range, halved this often */
    bool stray;             /* or rather, one more at each end */
    const double *sentinel; /* unless NULL, many of their cells hold this, as a -1 for "none" */
    bool real;              /* math functions have their real values at once */
} Recipe;

enum { MAX_CAUTION = 8 };

/* One source for each parameter, or NULL if no contents meet the assumptions. `plan` tells which are indices;
 * `other` may be NULL, and adds its constants. */
Source *sources_make(Pool *pool, const Demands *demands, Sizes sizes, const Plan *plan, const Plan *other,
                     Recipe recipe);

bool plan_has_index_tensors(const Plan *plan);

/* The tensors have cells only where the sources do. */
Inputs inputs_of(Pool *pool, const Demands *demands, Sizes sizes, const Source *sources);

#endif

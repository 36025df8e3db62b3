/* [result] Compares through index maps, where a schedule has re-laid parameters. */
#ifndef SPEC_LAYOUT_H
#define SPEC_LAYOUT_H
#include "spec/index_map.h"

/* A parameter's cell has moved to where `map` says. */
typedef struct {
    const char *function; /* NULL for any */
    int parameter;        /* its place among all the parameters */
    IndexMap map;
    /* What the caller puts in the cells that the map does not reach. It has no results if that is open. */
    IndexMap pad;
} Layout;
typedef ARRAY(Layout) Layouts;

Layouts layouts_of(Pool *pool, Layouts all, const char *function, int parameter);

/* A `pad_value`, which is None, a value, or a map to one. */
IndexMap pad_value_read(Pool *pool, Argument given);

/* Gives `after`, which is in `ir`, the parameters of `before`: it then copies each re-laid one in through its
 * maps, in their order, does its work, and copies it back. So a map that merges cells, or leaves the buffer,
 * is a fault like any other. Returns NULL, or why that cannot be done. */
const char *layouts_undo(Pool *pool, Layouts layouts, Function before, Ir *ir, Kernel *after);

/* Which parameter one transform_layout has re-laid, by what changed. */
enum { NO_PARAMETER = -1, UNCLEAR_PARAMETER = -2 };
int parameter_relaid(Pool *pool, Function before, Function after);

#endif

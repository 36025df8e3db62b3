#include "interp/data.h"

#include "interp/operators.h"

#include <math.h>
#include <stdlib.h>

enum { SPARSE_CORNER = 2 };

const char *pattern_name(Pattern pattern)
{
    static const char *const names[] = {"wide random values",
                                        "small values with many ties",
                                        "negative values",
                                        "the program's constants",
                                        "values of full precision",
                                        "positive values",
                                        "values between 0 and 1",
                                        "values above 1",
                                        "zeros, but for the last corner of each input",
                                        "zeros"};
    return names[pattern];
}

static bool holds_floats(const Source *source)
{
    return dtypes[source->tensor.type].kind == KIND_FLOAT;
}

/* The distance from a value of the type to its neighbours, or to the farther of them. */
static double spacing_at(Dtype type, double value)
{
    int exponent =
        value == 0 || ilogb(value) < dtypes[type].least_exponent ? dtypes[type].least_exponent : ilogb(value);
    return ldexp(1, exponent - dtypes[type].precision + 1);
}

static double float_within_type(Dtype type, double value)
{
    return dtype_round(type, fmax(-dtypes[type].largest, fmin(value, dtypes[type].largest)));
}

static void bounds_open(Source *source)
{
    Dtype type = source->tensor.type;
    if (source->bounded)
        return;
    source->bounded = true;
    if (holds_floats(source)) {
        source->lowest.real = -dtypes[type].largest;
        source->highest.real = dtypes[type].largest;
    } else {
        source->lowest.integer = dtype_min(type);
        source->highest.integer = dtype_max(type);
    }
}

void source_bound_below(Source *source, Bound bound)
{
    bounds_open(source);
    if (!holds_floats(source)) {
        source->lowest.integer =
            bound.integer > source->lowest.integer ? bound.integer : source->lowest.integer;
    } else if (bound.real > source->lowest.real) {
        double spacing = isinf(bound.real) ? 1 : spacing_at(source->tensor.type, bound.real);
        source->lowest.real = ceil(bound.real / spacing) * spacing;
    }
}

void source_bound_above(Source *source, Bound bound)
{
    bounds_open(source);
    if (!holds_floats(source)) {
        source->highest.integer =
            bound.integer < source->highest.integer ? bound.integer : source->highest.integer;
    } else if (bound.real < source->highest.real) {
        double spacing = isinf(bound.real) ? 1 : spacing_at(source->tensor.type, bound.real);
        source->highest.real = floor(bound.real / spacing) * spacing;
    }
}

/* Evenly spaced values within the bounds: `unit` times each of `count` integers from `first`. */
typedef struct {
    __int128 first;
    uint64_t count;
    double unit;
} Grid;

/* Near zero where the bounds allow, and about `wanted` long. */
static Grid grid_of(const Source *source, int64_t wanted)
{
    Source bounded = *source;
    bounds_open(&bounded);
    __int128 low = bounded.lowest.integer;
    __int128 high = bounded.highest.integer;
    double unit = 1;
    if (holds_floats(source)) {
        double centre = fmax(bounded.lowest.real, fmin(0, bounded.highest.real));
        double from = fmax(bounded.lowest.real, centre - 32 - fabs(centre) / 2);
        double to = fmin(bounded.highest.real, centre + 32 + fabs(centre) / 2);
        unit = spacing_at(source->tensor.type, fmax(fabs(from), fabs(to)));
        while ((to - from) / unit > 2 * (double)wanted)
            unit *= 2;
        low = (int64_t)ceil(from / unit);
        high = (int64_t)floor(to / unit);
    } else if (high - low > (__int128)wanted << 20) {
        __int128 centre = low > 0 ? low : high < 0 ? high : 0;
        low = low > centre - wanted ? low : centre - wanted;
        high = high < centre + wanted ? high : centre + wanted;
    }
    return (Grid){low, high < low ? 0 : (uint64_t)(high - low + 1), unit};
}

static Datum grid_datum(const Source *source, Grid grid, uint64_t position)
{
    int64_t point = (int64_t)(grid.first + position);
    return holds_floats(source) ? (Datum){.real = (double)point * grid.unit} : (Datum){.integer = point};
}

static Grid ordered_grid(const Source *source)
{
    const int64_t most = INT64_C(1) << 40;
    return grid_of(source, 4 * (source->tensor.count < most ? source->tensor.count : most) + 16);
}

bool source_is_feasible(const Source *source)
{
    if (source->tensor.count == 0 || !(source->bounded || source->distinct))
        return true;
    return ordered_grid(source).count >= (source->distinct ? (uint64_t)source->tensor.count : 1);
}

static uint64_t random_below(uint64_t random, uint64_t count)
{
    return (uint64_t)((unsigned __int128)random * count >> 64);
}

/* Each cell draws from its own stretch of the grid. The stretches are shuffled unless the cells
 * are sorted. */
static Datum ordered_datum(const Source *source, int64_t index, uint64_t random)
{
    const uint64_t prime = UINT64_C(0x1fffffffffffffff);
    Grid grid = ordered_grid(source);
    unsigned __int128 count = (uint64_t)source->tensor.count;
    unsigned __int128 stretch =
        source->sorted ? (uint64_t)index : ((unsigned __int128)index * prime + source->seed) % count;
    uint64_t from = (uint64_t)(stretch * grid.count / count);
    uint64_t width = (uint64_t)((stretch + 1) * grid.count / count) - from + !source->distinct;
    uint64_t position = from + random_below(random, width);
    return grid_datum(source, grid, position < grid.count ? position : grid.count - 1);
}

static double constant_of(const Source *source, uint64_t random)
{
    static const double factors[] = {1, 1, -1, 2, -2, 0.5, 1 + 0x1p-7, 1 - 0x1p-7};
    return source->constants[random % (uint64_t)source->constant_count] * factors[random >> 61];
}

/* From two values in some tensors, and from four in the others. */
static int64_t tie_of(const Source *source, uint64_t random)
{
    return source->seed % 2 ? 1 + (int64_t)(random % 2) : (int64_t)(random % 4) - 1;
}

/* Short significands keep exact sums of products within machine words. */
static double real_of(const Source *source, Pattern pattern, uint64_t random)
{
    double sign = random >> 63 ? -1 : 1;
    double step = (double)(1 + (uint32_t)random % 2047);
    switch (pattern) {
    case PATTERN_TIES: return (double)tie_of(source, random);
    case PATTERN_NEGATIVE: return -step / 128;
    case PATTERN_CONSTANTS: return constant_of(source, random);
    case PATTERN_PRECISE:
        return sign * ldexp((double)(random << 1 >> 12 | UINT64_C(1) << 52), (int)(random % 8) - 56);
    case PATTERN_POSITIVE: return step / 128;
    case PATTERN_FRACTIONS: return (step + 256) / 4096;
    case PATTERN_ABOVE_ONE: return 1.5 + step / 128;
    default: return sign * step / 64;
    }
}

static int64_t integer_of(const Source *source, Pattern pattern, uint64_t random)
{
    switch (pattern) {
    case PATTERN_TIES: return tie_of(source, random);
    case PATTERN_NEGATIVE: return -1 - (int64_t)(random % 100);
    case PATTERN_CONSTANTS:
        return (int64_t)fmax(-0x1p62, fmin(constant_of(source, random), 0x1p62)) +
               (int64_t)((random >> 32) % 3) - 1;
    case PATTERN_PRECISE: return (int64_t)random;
    case PATTERN_POSITIVE: return 1 + (int64_t)(random % 100);
    case PATTERN_FRACTIONS: return (int64_t)(random % 2);
    case PATTERN_ABOVE_ONE: return 2 + (int64_t)(random % 2);
    default: return random >> 63 ? (int64_t)hash_mix(random, 0) : (int64_t)(random % 2001) - 1000;
    }
}

static bool within_bounds(const Source *source, Datum datum)
{
    if (!source->bounded)
        return true;
    if (holds_floats(source))
        return source->lowest.real <= datum.real && datum.real <= source->highest.real;
    __int128 integer = source->tensor.type == TYPE_UINT64 ? (__int128)(uint64_t)datum.integer : datum.integer;
    return source->lowest.integer <= integer && integer <= source->highest.integer;
}

void source_add_sentinel(Source *source, double value)
{
    if (holds_floats(source) || !(fabs(value) < 0x1p63))
        return;
    bounds_open(source);
    source->sentinel = (int64_t)value;
    source->has_sentinel =
        source->lowest.integer <= source->sentinel && source->sentinel <= source->highest.integer;
}

static Datum lowest_datum(const Source *source)
{
    return holds_floats(source) ? (Datum){.real = source->lowest.real}
                                : (Datum){.integer = (int64_t)source->lowest.integer};
}

static bool in_corner(const Tensor *tensor, int64_t index)
{
    for (int axis = tensor->rank - 1; axis >= 0; index /= tensor->shape[axis--])
        if (index % tensor->shape[axis] < tensor->shape[axis] - SPARSE_CORNER)
            return false;
    return true;
}

bool source_is_blank(const Source *source, const Range *box)
{
    bool sparse =
        source->pattern >= PATTERN_SPARSE && !source->tensor.cells && !source->distinct && !source->sorted;
    for (int axis = 0; sparse && axis < source->tensor.rank; axis++)
        if (box[axis].high < source->tensor.shape[axis] - SPARSE_CORNER)
            return true;
    return sparse && source->pattern == PATTERN_ZEROS;
}

Datum source_datum(const Source *source, int64_t index)
{
    if (source->tensor.cells)
        return source->tensor.cells[index];
    uint64_t random = hash_mix(source->seed, (uint64_t)index);
    if (source->distinct || source->sorted)
        return ordered_datum(source, index, random);
    if (source->has_sentinel && hash_mix(random, 1) % 3 == 0)
        return (Datum){.integer = source->sentinel};
    Datum datum = {0};
    if (source->pattern == PATTERN_ZEROS ||
        (source->pattern == PATTERN_SPARSE && !in_corner(&source->tensor, index)))
        return within_bounds(source, datum) ? datum : lowest_datum(source);
    Dtype type = source->tensor.type;
    if (!holds_floats(source)) {
        datum.integer = integer_wrapped(type, (uint64_t)integer_of(source, source->pattern, random));
    } else {
        datum.real = real_of(source, source->pattern, random);
        bool fits = dtypes[type].precision >= 12 && source->pattern != PATTERN_CONSTANTS &&
                    source->pattern != PATTERN_PRECISE;
        datum.real = fits ? datum.real : float_within_type(type, datum.real);
    }
    if (within_bounds(source, datum))
        return datum;
    Grid grid = grid_of(source, 2048);
    random = hash_mix(random, 0);
    return grid_datum(
        source, grid,
        random_below(random, source->pattern == PATTERN_TIES && grid.count > 2 ? 2 : grid.count));
}

void source_fill(Pool *pool, Source *source)
{
    if (source->tensor.cells)
        return;
    Datum *cells = NEW(pool, Datum, source->tensor.count);
    for (int64_t i = 0; i < source->tensor.count; i++)
        cells[i] = source_datum(source, i);
    source->tensor.cells = cells;
}

static int datum_order(const void *left, const void *right, void *type)
{
    Datum a = *(const Datum *)left;
    Datum b = *(const Datum *)right;
    if (dtype_is_float(*(Dtype *)type))
        return (a.real > b.real) - (a.real < b.real);
    if (*(Dtype *)type == TYPE_UINT64)
        return ((uint64_t)a.integer > (uint64_t)b.integer) - ((uint64_t)a.integer < (uint64_t)b.integer);
    return (a.integer > b.integer) - (a.integer < b.integer);
}

bool source_admits(Pool *pool, const Source *source)
{
    Tensor tensor = source->tensor;
    if (source->distinct && !source->sorted) {
        tensor.cells = pool_copy(pool, tensor.cells, (size_t)tensor.count, sizeof(Datum));
        qsort_r(tensor.cells, (size_t)tensor.count, sizeof(Datum), datum_order, &tensor.type);
    }
    for (int64_t i = 0; i < tensor.count; i++) {
        int order = i > 0 ? datum_order(&tensor.cells[i - 1], &tensor.cells[i], &tensor.type) : -1;
        if (!within_bounds(source, tensor.cells[i]) || (source->distinct && order == 0) ||
            (source->sorted && order > 0))
            return false;
    }
    return true;
}

#include "interp/arguments.h"

#include "interp/execute.h"

#include <math.h>
#include <string.h>

enum { MAX_SEARCH = 20000 };

static Value demands_evaluate(const Demands *demands, const ScalarInput *scalars, Id expression)
{
    return constant_evaluate(demands->numbers, demands->function.ir, &demands->signature, scalars,
                             expression);
}

static Dtype scalar_type(const Demands *demands, int scalar)
{
    return (Dtype)ir_get(demands->function.ir, demands->signature.scalars.at[scalar]).type;
}

/* Gives an open size the least value that makes a rising extent `wanted`, if the extent needs no other. */
static bool solve_extent(Demands *demands, Id extent, int64_t wanted)
{
    if (value_is_defined(demands_evaluate(demands, demands->scalars, extent)))
        return false;
    for (int i = 0; i < demands->signature.size_count; i++) {
        ScalarInput *size = &demands->scalars[i];
        if (size->given)
            continue;
        int64_t low = 0;
        for (int64_t high = INT32_MAX; low < high;) {
            *size = (ScalarInput){true, {.integer = low + (high - low) / 2}};
            Value value = demands_evaluate(demands, demands->scalars, extent);
            if (value_is_defined(value) && value.m < wanted)
                low = size->value.integer + 1;
            else
                high = size->value.integer;
        }
        size->value.integer = low;
        size->given = value_is_defined(demands_evaluate(demands, demands->scalars, extent));
        if (size->given)
            return true;
    }
    return false;
}

static bool solve_extents(Demands *demands, bool only_variables)
{
    const Ir *ir = demands->function.ir;
    bool solved = false;
    for (int i = 0; demands->tensors && i < demands->signature.buffers.count; i++) {
        const int64_t *wanted = demands->tensors[i].shape;
        FOR_EACH (extent, ir,
                  demands->tensors[i].cells ? ir_get(ir, demands->signature.buffers.at[i]).a : NIL) {
            if (!only_variables || ir_get(ir, extent).op == OP_VAR)
                solved |= solve_extent(demands, extent, *wanted);
            wanted++;
        }
    }
    return solved;
}

const char *demands_init(Pool *pool, Demands *demands, Function function, const Inputs *inputs,
                         const FixedScalar *fixed)
{
    Signature signature = signature_of(pool, function);
    *demands = (Demands){.function = function,
                         .signature = signature,
                         .numbers = numbers_new(pool, FUNCTIONS_NEAREST, (Deadline){.at = INFINITY}),
                         .scalars = NEW(pool, ScalarInput, signature.scalars.count),
                         .tensors = inputs ? inputs->tensors : NULL};
    for (int i = 0; i < signature.scalars.count; i++) {
        Dtype type = scalar_type(demands, i);
        ScalarInput *scalar = &demands->scalars[i];
        if (inputs && inputs->scalars && inputs->scalars[i].given)
            *scalar = inputs->scalars[i];
        else if (fixed && fixed[i].fixed)
            *scalar = (ScalarInput){true, dtype_is_float(type) ? (Datum){.real = (double)fixed[i].value}
                                                               : (Datum){.integer = fixed[i].value}};
        if (dtype_is_float(type))
            scalar->value.real = dtype_round(type, scalar->value.real);
        else if (dtype_is_integer(type) && type != TYPE_UINT64 &&
                 (scalar->value.integer < (i < signature.size_count ? 0 : dtype_min(type)) ||
                  scalar->value.integer > (int64_t)dtype_max(type)))
            return pool_format(pool, "the value of %s is out of its range",
                               ir_text(function.ir, signature.scalars.at[i]));
    }
    for (int i = 0; demands->tensors && i < signature.buffers.count; i++) {
        const Tensor *tensor = &demands->tensors[i];
        Node buffer = ir_get(function.ir, signature.buffers.at[i]);
        int rank = list_length(function.ir, buffer.a);
        demands->tensors_given |= tensor->cells != NULL;
        if (tensor->cells && (tensor->type != (Dtype)buffer.type || tensor->rank != rank))
            return pool_format(pool, "%s is %s of rank %d, but its input is %s of rank %d",
                               ir_text(function.ir, signature.buffers.at[i]), dtypes[buffer.type].name, rank,
                               dtypes[tensor->type].name, tensor->rank);
    }
    solve_extents(demands, true);
    while (solve_extents(demands, false))
        continue;
    return NULL;
}

static const char *shape_of(Pool *pool, const Demands *demands, const ScalarInput *scalars, int index,
                            Tensor *tensor)
{
    const Ir *ir = demands->function.ir;
    Id buffer = demands->signature.buffers.at[index];
    int64_t *shape = NEW(pool, int64_t, buffer_rank(ir, buffer));
    *tensor = (Tensor){.type = (Dtype)ir_get(ir, buffer).type, .shape = shape, .count = 1};
    FOR_EACH (item, ir, ir_get(ir, buffer).a) {
        Value extent = demands_evaluate(demands, scalars, item);
        if (!value_is_defined(extent) || extent.m < 0 ||
            __builtin_mul_overflow(tensor->count, extent.m, &tensor->count))
            return pool_format(pool, "the shape of %s is negative or overflows", ir_text(ir, buffer));
        shape[tensor->rank++] = extent.m;
    }
    const Tensor *given = demands->tensors ? &demands->tensors[index] : NULL;
    if (given && given->cells && tensor->rank > 0 &&
        memcmp(given->shape, shape, (size_t)tensor->rank * sizeof *shape) != 0)
        return pool_format(pool, "%s has the shape %s, but its input has %s", ir_text(ir, buffer),
                           indices_text(pool, tensor->rank, shape),
                           indices_text(pool, given->rank, given->shape));
    return NULL;
}

static const Assumption *broken_relation(const Demands *demands, const ScalarInput *scalars)
{
    for (int i = 0; i < demands->assumption_count; i++) {
        const Assumption *assumption = &demands->assumptions[i];
        Value holds = assumption->kind == ASSUME_RELATION
                          ? demands_evaluate(demands, scalars, assumption->relation)
                          : value_integer(true);
        if (!value_is_defined(holds) || !holds.m)
            return assumption;
    }
    return NULL;
}

static Datum scalar_datum(Dtype type, int64_t number)
{
    if (dtype_is_float(type))
        return (Datum){.real = dtype_round(type, fmax(-dtypes[type].largest,
                                                      fmin(0.75 * (double)number, dtypes[type].largest)))};
    if (!dtype_is_integer(type) || number < dtype_min(type))
        return (Datum){0};
    return (Datum){.integer =
                       number > 0 && (uint64_t)number > dtype_max(type) ? (int64_t)dtype_max(type) : number};
}

/* Some literal of a relation, or 1. */
static int64_t random_literal(const Ir *ir, Id expression, uint64_t random)
{
    Node node = ir_get(ir, expression);
    for (; node.op >= OP_ADD; random >>= 1)
        node = ir_get(ir, node.b != NIL && random & 1 ? node.b : node.a);
    return node.op == OP_INT && -INT32_MAX < node.k && node.k < INT32_MAX ? node.k : 1;
}

/* A guess that strays further from the wish with each attempt: by a step, or to near a multiple of a literal
 * or of the scalar before. */
static int64_t guess(const Demands *demands, int64_t wished, int64_t previous, int attempt, uint64_t random)
{
    int64_t step = (int64_t)((random >> 8) % (uint64_t)(2 + attempt / 16));
    if (random % 2 || demands->assumption_count == 0)
        return wished + (random >> 63 ? -step : step);
    const Assumption *assumption = &demands->assumptions[(random >> 1) % (uint64_t)demands->assumption_count];
    int64_t literal = random_literal(demands->function.ir, assumption->relation, random >> 32);
    int64_t unit = literal > 0 && random >> 62 ? literal : previous % INT32_MAX;
    int64_t times = random >> 61 & 1 ? literal : 1 + step + (unit > 0 ? wished / unit : 0);
    return unit * (attempt > 64 ? times : 1 + step) + (int64_t)((random >> 24) % 4 + 1) / 2 - 1;
}

static bool scalars_draw(const Demands *demands, Wish wish, int attempt, ScalarInput *scalars)
{
    static const int offsets[] = {0, 2, -1, 1, 4, 3};
    bool any_open = false;
    int64_t value = 1;
    for (int i = 0; i < demands->signature.scalars.count; i++) {
        bool is_size = i < demands->signature.size_count;
        int64_t wished = (is_size ? wish.size : wish.number) + (wish.uneven ? offsets[i % 6] : 0);
        value =
            attempt
                ? guess(demands, wished, value, attempt,
                        hash_mix(demands->seed + (uint64_t)wish.size, (uint64_t)attempt << 16 | (uint64_t)i))
                : wished;
        value = is_size && value < 1 ? 1 : value;
        scalars[i] = demands->scalars[i].given
                         ? demands->scalars[i]
                         : (ScalarInput){true, scalar_datum(scalar_type(demands, i), value)};
        value = dtype_is_integer(scalar_type(demands, i)) ? scalars[i].value.integer : value;
        any_open |= !demands->scalars[i].given;
    }
    return any_open;
}

const char *sizes_choose(Pool *pool, const Demands *demands, Wish wish, Sizes *sizes)
{
    enum { MAX_BAD_SHAPES = 256 };
    ScalarInput *scalars = NEW(pool, ScalarInput, demands->signature.scalars.count);
    Tensor *shapes = NEW(pool, Tensor, demands->signature.buffers.count);
    *sizes = (Sizes){scalars, shapes};
    const char *problem = NULL;
    const Assumption *broken = NULL;
    bool any_open = true;
    for (int attempt = 0, bad_shapes = 0; any_open && attempt < MAX_SEARCH && bad_shapes < MAX_BAD_SHAPES;
         attempt++) {
        any_open = scalars_draw(demands, wish, attempt, scalars);
        broken = broken_relation(demands, scalars);
        if (broken)
            continue;
        problem = NULL;
        for (int i = 0; !problem && i < demands->signature.buffers.count; i++)
            problem = shape_of(pool, demands, scalars, i, &shapes[i]);
        if (!problem)
            return NULL;
        bad_shapes++;
    }
    return problem ? problem
                   : pool_format(pool, "no sizes were found for which %s",
                                 broken ? broken->text : "the shapes hold");
}

/* For floats, the nearest double on the inner side of the bound. */
static bool bound_of(const Demands *demands, Sizes sizes, Dtype type, Id expression, Order inward,
                     Bound *bound)
{
    Numbers *numbers = demands->numbers;
    Value value = demands_evaluate(demands, sizes.scalars, expression);
    if (!value_is_defined(value))
        return false;
    bool is_unsigned = ir_get(demands->function.ir, expression).type == TYPE_UINT64;
    if (!dtype_is_float(type)) {
        bound->integer = is_unsigned ? (__int128)(uint64_t)value.m : value.m;
        return true;
    }
    if (is_unsigned)
        value = value_of_unsigned(numbers, (uint64_t)value.m);
    bound->real = value_nearest(numbers, value, TYPE_FLOAT64);
    if (value_order(numbers, value, value_of_double(bound->real)) == inward)
        bound->real = nextafter(bound->real, inward * (double)INFINITY);
    return true;
}

static bool source_assume(const Demands *demands, Sizes sizes, const Assumption *assumption, Source *source)
{
    Bound bound = {0};
    source->distinct |= assumption->kind == ASSUME_DISTINCT;
    source->sorted |= assumption->kind == ASSUME_SORTED;
    if (assumption->kind == ASSUME_RANGE && assumption->lowest != NIL) {
        if (!bound_of(demands, sizes, source->tensor.type, assumption->lowest, ORDER_GREATER, &bound))
            return false;
        source_bound_below(source, bound);
    }
    if (assumption->kind == ASSUME_RANGE && assumption->highest != NIL) {
        if (!bound_of(demands, sizes, source->tensor.type, assumption->highest, ORDER_LESS, &bound))
            return false;
        source_bound_above(source, bound);
    }
    return true;
}

static void keep_in_range(Source *source, const Storage *storage, Recipe recipe)
{
    int64_t extent = recipe.caution > 0 ? storage->reached_extent : storage->direct_extent;
    if (extent == 0 || source->tensor.cells)
        return;
    Source narrowed = *source;
    if (recipe.sentinel)
        source_add_sentinel(&narrowed, *recipe.sentinel);
    source_bound_below(&narrowed, (Bound){.integer = recipe.stray ? -1 : 0});
    int64_t highest = recipe.caution == MAX_CAUTION ? 0 : (extent - 1) >> recipe.caution;
    source_bound_above(&narrowed, (Bound){.integer = recipe.stray ? extent : highest});
    if (source_is_feasible(&narrowed))
        *source = narrowed;
}

Source *sources_make(Pool *pool, const Demands *demands, Sizes sizes, const Plan *plan, const Plan *other,
                     Recipe recipe)
{
    ARRAY(double) constants = {0};
    for (int i = 0; i < plan->constants.count; i++)
        PUSH(pool, constants, plan->constants.at[i]);
    for (int i = 0; other && i < other->constants.count; i++)
        PUSH(pool, constants, other->constants.at[i]);
    if (constants.count == 0)
        PUSH(pool, constants, 1);
    Source *sources = NEW(pool, Source, demands->signature.buffers.count);
    for (int i = 0; i < demands->signature.buffers.count; i++) {
        Source *source = &sources[i];
        bool is_output = plan->storages.at[i].stored || (other && other->storages.at[i].stored);
        *source = (Source){
            .tensor = demands->tensors && demands->tensors[i].cells ? demands->tensors[i] : sizes.shapes[i],
            .pattern = recipe.pattern >= PATTERN_SPARSE && is_output ? PATTERN_WIDE : recipe.pattern,
            .seed = hash_mix(hash_mix(recipe.seed, recipe.pattern), (uint64_t)i),
            .constants = constants.at,
            .constant_count = constants.count};
        bool assumed = false;
        for (int j = 0; j < demands->assumption_count; j++)
            if (demands->assumptions[j].kind != ASSUME_RELATION && demands->assumptions[j].buffer == i) {
                assumed = true;
                if (!source_assume(demands, sizes, &demands->assumptions[j], source))
                    return NULL;
            }
        if (assumed && !(source->tensor.cells ? source_admits(pool, source) : source_is_feasible(source)))
            return NULL;
        keep_in_range(source, &plan->storages.at[i], recipe);
    }
    return sources;
}

bool plan_has_index_tensors(const Plan *plan)
{
    for (int i = 0; i < plan->signature.buffers.count; i++)
        if (plan->storages.at[i].reached_extent > 0)
            return true;
    return false;
}

Inputs inputs_of(Pool *pool, const Demands *demands, Sizes sizes, const Source *sources)
{
    Tensor *tensors = NEW(pool, Tensor, demands->signature.buffers.count);
    for (int i = 0; i < demands->signature.buffers.count; i++) {
        Tensor tensor = sources[i].tensor;
        tensor.shape = pool_copy(pool, tensor.shape, (size_t)tensor.rank, sizeof *tensor.shape);
        tensor.cells =
            tensor.cells ? pool_copy(pool, tensor.cells, (size_t)tensor.count, sizeof(Datum)) : NULL;
        tensors[i] = tensor;
    }
    return (Inputs){
        pool_copy(pool, sizes.scalars, (size_t)demands->signature.scalars.count, sizeof(ScalarInput)),
        tensors};
}

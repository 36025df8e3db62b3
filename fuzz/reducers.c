/* The stages that reduce. */
#include "fuzz/making.h"

static void accumulate(Making *m, const char *term)
{
    const char *type = m->source->shape.type, *start = literal_of(m, type, 0);
    int form = chance_below(m->chance, 17);
    if (form == 0 || form == 6)
        start = literal_of(m, type, 5);
    else if (form == 1)
        start = operand_choose(m, m->nest.spatial_count);
    const char *more = form == 8 ? TEXT(" + %s", operand_choose(m, m->nest.spatial_count)) : "";
    m->nest.may_skip |= form == 2 || m->is_symbolic;
    const char *sum = cell_of(m, output_add(m, type));
    m->nest.body = TEXT("%s = %s + %s%s", sum, sum, term, more);
    if (form == 3 || form == 4) {
        start = TEXT("T.%s_value(\"%s\")", form == 3 ? "min" : "max", type);
        m->nest.body = TEXT("%s = T.%s(%s, %s)", sum, form == 3 ? "max" : "min", sum, term);
    } else if (form == 5) {
        start = literal_of(m, type, 1);
        m->nest.body = TEXT("%s = %s * %s", sum, sum, term);
    } else if (form == 7) {
        m->nest.body = TEXT("%s = %s - %s", sum, sum, term);
    }
    m->nest.init = form == 2 ? NULL : TEXT("%s = %s", sum, start);
}

bool stage_reduction(Making *m)
{
    const Shape *source = &m->source->shape;
    if (!source->rank)
        return false;
    int reduced = source->rank > 1 && percent(m, 20) ? 2 : 1;
    const char *term = cell_of(m, m->source);
    axes_count(m, source->rank - reduced, reduced);
    if (source->rank == 2 && percent(m, 20)) {
        m->nest.extents[0] = source->shape[1];
        m->nest.extents[1] = source->shape[0];
        bool by_rows = m->order.is_for_us && m->order.themes & THEME_TUPLE && percent(m, 70);
        term = by_rows ? TEXT("%s[v0]", row_match(m, m->source, 1)) : TEXT("%s[v1, v0]", source->name);
    } else if (source->rank == 2 && reduced == 1 && percent(m, m->oddity)) {
        term = TEXT("%s[v1]", row_match(m, m->source, 0));
    }
    accumulate(m, percent(m, 25) ? TEXT("(%s)", value_vary(m, term)) : term);
    return true;
}

bool stage_matmul(Making *m)
{
    const Shape *source = &m->source->shape;
    if (source->rank != 2)
        return false;
    m->nest.extents[1] = percent(m, 50) ? source->shape[0] : extent_choose(m);
    m->nest.extents[2] = source->shape[1];
    axes_count(m, 2, 1);
    const Array *weights = array_add(m, source->type, 2, &m->nest.extents[1], true);
    accumulate(m, TEXT("%s[v0, v2] * %s[v1, v2]", source->name, weights->shape.name));
    return true;
}

bool stage_pooling(Making *m)
{
    int d = dimension_choose(m, 4), rank = m->source->shape.rank;
    int width = 2 + chance_below(m->chance, 2), stride = 1 + chance_below(m->chance, 2);
    if (d < 0)
        return false;
    m->nest.extents[d] = (m->nest.extents[d] - width) / stride + 1;
    m->nest.extents[rank] = width;
    axes_count(m, rank, 1);
    accumulate(m, cell_with(m, m->source, d, TEXT("v%d * %d + v%d", d, stride, rank)));
    return true;
}

/* The lines of a reducer with two accumulators. */
typedef struct {
    const char *inits[2], *lets[2], *targets[2], *values[2];
} Tuple;

/* Breaks one of the conditions on a reducer's form. Its accumulators are parameters, so it stays well
 * defined. */
static void tuple_spoil(Making *m, Tuple *tuple, Array *second)
{
    const Shape *shape = &second->shape;
    const char *other = cell_of(m, array_add(m, shape->type, shape->rank, shape->shape, true));
    switch (chance_below(m->chance, 11)) {
    case 0: tuple->inits[1] = TEXT("if v0 < 1:\n    %s", tuple->inits[1]); break;
    case 1: tuple->inits[1] = tuple->inits[0]; break;
    case 2: tuple->lets[1] = TEXT("%s\nz%d: T.let[T.int32] = v0", tuple->lets[1], m->stage_count); break;
    case 3: tuple->targets[1] = TEXT("if v0 < 1:\n    %s", tuple->targets[1]); break;
    case 4: tuple->values[1] = TEXT("%s\n%s = %s", tuple->values[1], other, tuple->values[1]); break;
    case 5: tuple->values[1] = TEXT("%s + %s", tuple->values[1], literal_of(m, shape->type, 1)); break;
    case 6: tuple->values[1] = tuple->values[0]; break;
    case 7: tuple->targets[1] = tuple->targets[0]; break;
    case 8: tuple->targets[1] = other; break;
    case 9: second->shape.shape[0] += shape->shape[0] != SYMBOLIC; break;
    default: tuple->targets[1] = cell_with(m, second, 0, "0");
    }
}

bool stage_tuple(Making *m)
{
    const char *type = m->source->shape.type, *term = cell_of(m, m->source);
    int last = m->source->shape.rank - 1, id = m->stage_count;
    if (last < 1)
        return false;
    bool is_spoilt = m->order.is_for_us && percent(m, 70), is_argmax = !is_spoilt && percent(m, 60);
    const char *first_type = is_argmax ? "int32" : type, *zero = literal_of(m, type, 0);
    axes_count(m, last, 1);
    m->nest.may_skip |= m->is_symbolic || is_spoilt;
    const char *first = cell_of(m, output_add(m, first_type)), *second = cell_of(m, output_add(m, type));
    const char *keeps = TEXT("%s >= %s", second, term);
    Tuple tuple = {
        {TEXT("%s = %s", first, is_argmax ? "-1" : zero),
         TEXT("%s = %s", second, is_argmax ? TEXT("T.min_value(\"%s\")", type) : zero)},
        {TEXT("x%d: T.let[T.%s] = %s", id, first_type,
              is_argmax ? TEXT("T.Select(%s, %s, v%d)", keeps, first, last) : TEXT("%s + %s", first, term)),
         TEXT("y%d: T.let[T.%s] = %s", id, type,
              is_argmax ? TEXT("T.Select(%s, %s, %s)", keeps, second, term)
                        : TEXT("%s + %s * %s", second, term, term))},
        {first, second},
        {TEXT("x%d", id), TEXT("y%d", id)}};
    if (is_spoilt)
        tuple_spoil(m, &tuple, m->latest);
    m->nest.init = TEXT("%s\n%s", tuple.inits[0], tuple.inits[1]);
    m->nest.body = TEXT("%s\n%s\n%s = %s\n%s = %s", tuple.lets[0], tuple.lets[1], tuple.targets[0],
                        tuple.values[0], tuple.targets[1], tuple.values[1]);
    return true;
}

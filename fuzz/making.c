#include "fuzz/making.h"

#include <string.h>

int extent_choose(Making *m)
{
    if (m->is_symbolic && percent(m, 50))
        return SYMBOLIC;
    return percent(m, 45) ? m->usual_extent : PICK(m->chance, int, 1, 2, 3, 4, 4, 5, 6, 7, 8);
}

int dimension_choose(Making *m, int least)
{
    int dimension = chance_below(m->chance, m->source->shape.rank);
    return m->source->shape.rank && m->source->shape.shape[dimension] >= least ? dimension : -1;
}

void axes_count(Making *m, int spatial, int reduced)
{
    m->nest.spatial_count = spatial;
    m->nest.axis_count = spatial + reduced;
}

Array *array_add(Making *m, const char *type, int rank, const int *extents, bool is_parameter)
{
    Array *array = &m->arrays[m->array_count];
    static const char names[] = "ABCDEFGHJKLMNOPQSUVWXYZ"; /* I, R and T are TVMScript's own */
    int letters = (int)strlen(names), number = m->array_count++;
    *array = (Array){{TEXT("%c%s", names[number % letters], number < letters ? "" : "2"), type, rank, {0}},
                     is_parameter,
                     false};
    memcpy(array->shape.shape, extents, (size_t)rank * sizeof *extents);
    return array;
}

Array *output_add(Making *m, const char *type)
{
    m->latest = array_add(m, type, m->nest.spatial_count, m->nest.extents, m->nest.may_skip);
    m->nest.name = m->latest->shape.name;
    return m->latest;
}

const char *cell_with(Making *m, const Array *array, int odd, const char *index)
{
    Draft indices = {.pool = m->pool};
    for (int i = 0; i < array->shape.rank; i++)
        draft_list(&indices, i == odd ? index : TEXT("v%d", i));
    return TEXT("%s[%s]", array->shape.name, array->shape.rank ? draft_text(&indices) : "()");
}

const char *cell_of(Making *m, const Array *array)
{
    return cell_with(m, array, -1, NULL);
}

const char *literal_of(Making *m, const char *type, int value)
{
    return TEXT("T.%s(%d)", type, value);
}

const char *operand_choose(Making *m, int rank)
{
    const char *type = m->source->shape.type;
    for (int i = 0; i < m->array_count; i++) {
        Array *array = &m->arrays[i];
        if (array != m->source && array->shape.rank <= rank && !strcmp(array->shape.type, type) &&
            !memcmp(array->shape.shape, m->nest.extents, (size_t)array->shape.rank * sizeof(int)) &&
            percent(m, 70)) {
            array->is_read = true;
            return cell_of(m, array);
        }
    }
    if (rank < 2 || percent(m, 60))
        return cell_of(m, array_add(m, type, rank, m->nest.extents, true));
    return cell_with(m, array_add(m, type, 1, &m->nest.extents[rank - 1], true), 0, TEXT("v%d", rank - 1));
}

const char *row_match(Making *m, const Array *matrix, int axis)
{
    const char *width = extent_text(m->pool, matrix->shape.shape[1]), *name = TEXT("row%d", m->stage_count);
    m->nest.window = TEXT("%s = T.match_buffer(%s[v%d, 0:%s], (%s,), \"%s\", offset_factor=1)", name,
                          matrix->shape.name, axis, width, width, matrix->shape.type);
    return name;
}

const char *value_vary(Making *m, const char *value)
{
    const char *type = m->source->shape.type;
    switch (chance_below(m->chance, 12)) {
    case 0:
    case 1:
    case 2: return TEXT("%s + %s", value, operand_choose(m, m->nest.spatial_count));
    case 3: return TEXT("%s * %s", value, operand_choose(m, m->nest.spatial_count));
    case 4:
        return TEXT("T.max(%s + %s, %s)", value, operand_choose(m, m->nest.spatial_count),
                    literal_of(m, type, 0));
    case 5: return TEXT("%s * %s", value, type[0] == 'f' ? literal_of(m, type, 2) : value);
    case 6:
        return type[0] == 'f' ? TEXT("T.exp(%s)", value) : TEXT("%s // %s", value, literal_of(m, type, 3));
    case 7: return m->nest.spatial_count ? TEXT("%s + T.Cast(\"%s\", v0)", value, type) : value;
    case 8:
    case 9: return TEXT("%s + %s", value, literal_of(m, type, 1));
    default: return value;
    }
}

static const char *typed(Making *m, const char *value, const char *from, const char *to)
{
    return strcmp(from, to) ? TEXT("T.Cast(\"%s\", %s)", to, value) : value;
}

/* Through a let, or a buffer of the block's own. */
static const char *detour_write(Making *m, const char *target, const char *type, const char *value)
{
    const char *name = m->nest.name;
    if (percent(m, 60))
        return TEXT("x%s: T.let[T.%s] = %s\n%s = x%s + x%s", name, type, value, target, name, name);
    m->nest.scratch = TEXT("x%s = T.sblock_alloc_buffer((1,), \"%s\")", name, type);
    return TEXT("x%s[0] = %s\n%s = x%s[0] + x%s[0]", name, value, target, name, name);
}

static const char *branch_write(Making *m, const char *target, const char *type, const char *value)
{
    const char *zero = literal_of(m, type, 0);
    const char *test = m->nest.axis_count && percent(m, 50) ? "v0 < 2" : TEXT("%s < (%s)", zero, value);
    const char *branch = TEXT("if %s:\n    %s = %s", test, target, value);
    return m->nest.may_skip ? branch : TEXT("%s\nelse:\n    %s = %s", branch, target, zero);
}

void value_store(Making *m, const char *value)
{
    const char *from = m->source->shape.type, *type = from;
    value = value_vary(m, value);
    if (percent(m, m->oddity))
        type = type[0] == 'f' ? PICK(m->chance, const char *, "float16", "float32", "float64")
                              : PICK(m->chance, const char *, "int8", "int16", "int32", "float32");
    value = typed(m, value, from, type);
    const char *target = cell_of(m, output_add(m, type));
    if (percent(m, m->oddity))
        m->nest.body = detour_write(m, target, type, value);
    else if (percent(m, m->nest.may_skip ? 2 * m->oddity : m->oddity / 2))
        m->nest.body = branch_write(m, target, type, value);
    else
        m->nest.body = TEXT("%s = %s", target, value);
}

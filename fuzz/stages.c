/* The stages that reduce nothing. */
#include "fuzz/making.h"

#include <string.h>

bool stage_elementwise(Making *m)
{
    value_store(m, cell_of(m, m->source));
    return true;
}

/* What an intrinsic of intrinsics.h may match. */
bool stage_copy(Making *m)
{
    const char *type = m->source->shape.type, *value = cell_of(m, m->source);
    const char *more = percent(m, 30) ? TEXT(" + %s", literal_of(m, type, 1)) : "";
    m->nest.body = TEXT("%s = %s%s", cell_of(m, output_add(m, type)), value, more);
    return true;
}

bool stage_broadcast(Making *m)
{
    int rank = m->source->shape.rank;
    if (rank == MOST_DIMENSIONS)
        return false;
    m->nest.extents[rank] = rank == 2 ? 2 : extent_choose(m);
    axes_count(m, rank + 1, 0);
    value_store(m, cell_of(m, m->source));
    return true;
}

bool stage_transpose(Making *m)
{
    const Shape *source = &m->source->shape;
    if (source->rank < 2)
        return false;
    m->nest.extents[0] = source->shape[1];
    m->nest.extents[1] = source->shape[0];
    value_store(m, TEXT("%s[v1, v0%s]", source->name, source->rank == 3 ? ", v2" : ""));
    return true;
}

bool stage_reshape(Making *m)
{
    const Shape *source = &m->source->shape;
    int width = 2 + chance_below(m->chance, 3);
    if (source->rank == 2 && source->shape[0] && source->shape[1]) {
        m->nest.extents[0] = source->shape[0] * source->shape[1];
        axes_count(m, 1, 0);
        value_store(m, TEXT("%s[v0 // %d, v0 %% %d]", source->name, source->shape[1], source->shape[1]));
    } else if (source->rank == 1 && source->shape[0] >= 2 * width) {
        m->nest.extents[0] = source->shape[0] / width;
        m->nest.extents[1] = width;
        axes_count(m, 2, 0);
        value_store(m, TEXT("%s[v0 * %d + v1]", source->name, width));
    } else {
        return false;
    }
    return true;
}

bool stage_slice(Making *m)
{
    int d = dimension_choose(m, 3);
    if (d < 0)
        return false;
    int extent = m->nest.extents[d];
    const struct {
        int extent;
        const char *index;
    } slices[] = {{extent - 1, TEXT("v%d", d)},
                  {extent - 1, TEXT("v%d + 1", d)},
                  {extent / 2, TEXT("v%d * 2", d)},
                  {extent, TEXT("%d - v%d", extent - 1, d)},
                  {extent + 2, TEXT("v%d // 2", d)},
                  {extent, TEXT("(v%d + 1) %% %d", d, extent)},
                  {extent, TEXT("T.min(v%d + 1, %d)", d, extent - 1)},
                  {extent, "2"}};
    int chosen = chance_below(m->chance, COUNT_OF(slices));
    m->nest.extents[d] = slices[chosen].extent;
    if (!strcmp(slices[chosen].index, "2") && d && d + 1 == m->nest.axis_count)
        axes_count(m, d, 0);
    value_store(m, cell_with(m, m->source, d, slices[chosen].index));
    return true;
}

bool stage_diagonal(Making *m)
{
    const Shape *source = &m->source->shape;
    if (source->rank != 2 || source->shape[0] != source->shape[1])
        return false;
    if (percent(m, 50)) {
        value_store(m, TEXT("(%s - %s[v1, v0])", cell_of(m, m->source), source->name));
        return true;
    }
    axes_count(m, 1, 0);
    value_store(m, TEXT("%s[v0, v0]", source->name));
    return true;
}

bool stage_stencil(Making *m)
{
    int d = dimension_choose(m, 3), reach = 1 + chance_below(m->chance, 2);
    if (d < 0)
        return false;
    m->nest.extents[d] -= reach;
    value_store(
        m, TEXT("(%s + %s)", cell_of(m, m->source), cell_with(m, m->source, d, TEXT("v%d + %d", d, reach))));
    return true;
}

/* Reads the source forwards, and backwards too if it can. */
bool stage_mirror(Making *m)
{
    int d = dimension_choose(m, 2);
    const char *mirrored = d < 0 ? cell_of(m, m->source)
                                 : cell_with(m, m->source, d, TEXT("%d - v%d", m->nest.extents[d] - 1, d));
    value_store(m, TEXT("(%s * %s)", mirrored, cell_of(m, m->source)));
    return true;
}

/* A stencil, tile by tile, after the producer of each tile's input. Those inputs overlap unless the reach is
 * 0. */
bool stage_tiles(Making *m)
{
    const Shape *source = &m->source->shape;
    int reach = PICK(m->chance, int, 0, 1, 1, 1, 2, 2), tile = 1 + chance_below(m->chance, 3);
    int tiles = source->rank ? (source->shape[0] - reach) / tile : 0;
    if (tiles < 2)
        return false;
    const char *counter = TEXT("t%d", m->stage_count);
    m->nest.tile = (Tile){TEXT("%s * %d", counter, tile), tile + reach};
    m->nest.extents[0] = tiles * tile + reach;
    m->nest.may_skip = percent(m, 10);
    stage_elementwise(m);
    const char *producer = nest_write(m->pool, m->chance, &m->nest, 0);

    m->source = m->latest;
    m->source->is_read = true;
    m->nest.scratch = NULL;
    m->nest.tile.extent = tile;
    m->nest.extents[0] -= reach;
    value_store(m,
                TEXT("(%s + %s)", cell_of(m, m->source), cell_with(m, m->source, 0, TEXT("v0 + %d", reach))));
    const char *both = TEXT("%s%s", producer, nest_write(m->pool, m->chance, &m->nest, 0));
    m->text = TEXT("for %s in range(%d):\n%s", counter, tiles, text_indented(m->pool, both, 4));
    return true;
}

bool stage_padding(Making *m)
{
    int d = dimension_choose(m, SYMBOLIC), before = chance_below(m->chance, 2);
    if (d < 0)
        return false;
    int extent = m->nest.extents[d];
    const char *limit = extent_text(m->pool, extent), *zero = literal_of(m, m->source->shape.type, 0);
    m->nest.extents[d] = extent ? extent + before + 1 : 6;
    const char *inside = before ? TEXT("1 <= v%d and v%d < %s + 1", d, d, limit) : TEXT("v%d < %s", d, limit);
    const char *value = TEXT("T.if_then_else(%s, %s, %s)", inside,
                             cell_with(m, m->source, d, TEXT("v%d - %d", d, before)), zero);
    if (percent(m, 30))
        value_store(m, value);
    else
        m->nest.body = TEXT("%s = %s", cell_of(m, output_add(m, m->source->shape.type)), value);
    return true;
}

bool stage_concatenation(Making *m)
{
    int d = dimension_choose(m, 1);
    if (d < 0)
        return false;
    Shape shape = m->source->shape;
    int extent = shape.shape[d];
    shape.shape[d] = 1 + chance_below(m->chance, 3);
    const Array *rest = array_add(m, shape.type, shape.rank, shape.shape, true);
    m->nest.extents[d] += shape.shape[d];
    m->nest.body = TEXT("%s = T.if_then_else(v%d < %d, %s, %s)", cell_of(m, output_add(m, shape.type)), d,
                        extent, cell_of(m, m->source), cell_with(m, rest, d, TEXT("v%d - %d", d, extent)));
    return true;
}

bool stage_gather(Making *m)
{
    int d = dimension_choose(m, 2);
    if (d < 0)
        return false;
    int extent = m->nest.extents[d];
    const char *index = TEXT("%d // v%d %% %d", extent, d, extent);
    if (percent(m, 25)) {
        const char *value = cell_with(m, m->source, d, index);
        value_store(m, TEXT("T.if_then_else(0 < v%d, %s * %s, %s)", d, value, value,
                            literal_of(m, m->source->shape.type, 0)));
        return true;
    }
    index = cell_with(m, array_add(m, "int32", 1, &extent, true), 0, TEXT("v%d", d));
    value_store(m, cell_with(m, m->source, d, TEXT("%s %% %d", index, extent)));
    return true;
}

/* Reads a row through a window, or writes one. */
bool stage_window(Making *m)
{
    if (m->source->shape.rank != 2)
        return false;
    if (percent(m, 60)) {
        value_store(m, TEXT("%s[v1]", row_match(m, m->source, 0)));
        return true;
    }
    const char *value = value_vary(m, cell_of(m, m->source));
    m->nest.body = TEXT("%s[v1] = %s", row_match(m, output_add(m, m->source->shape.type), 0), value);
    return true;
}

bool stage_two_outputs(Making *m)
{
    const char *type = m->source->shape.type, *value = cell_of(m, m->source);
    const char *first = cell_of(m, output_add(m, type)), *second = cell_of(m, output_add(m, type));
    m->nest.body = TEXT("%s = %s\n%s = %s * %s", first, value, second, value, value);
    return true;
}

/* Writes an array that holds data already: the source itself, an earlier array or a new parameter. */
bool stage_update(Making *m)
{
    const Shape *source = &m->source->shape;
    Array *target = &m->arrays[chance_below(m->chance, m->array_count)];
    if (target->shape.rank != source->rank || strcmp(target->shape.type, source->type) != 0 ||
        memcmp(target->shape.shape, source->shape, sizeof source->shape) != 0)
        target = array_add(m, source->type, source->rank, source->shape, true);
    const char *old = cell_of(m, target),
               *value = target == m->source ? literal_of(m, source->type, 2) : cell_of(m, m->source);
    m->nest.body = percent(m, 60) ? TEXT("%s = %s + %s", old, old, value) : TEXT("%s = %s", old, value);
    m->nest.name = TEXT("%s%d", target->shape.name, m->stage_count);
    m->nest.may_skip = true;
    m->latest = target;
    target->is_read = false;
    return true;
}

/* Writes each point somewhere else than at its own indices. */
bool stage_spread(Making *m)
{
    int d = dimension_choose(m, 2), form = chance_below(m->chance, 3);
    if (d < 0)
        return false;
    int extent = m->nest.extents[d];
    const char *indices[] = {TEXT("v%d * 2", d), TEXT("v%d + 1", d), TEXT("%d - v%d", extent - 1, d)};
    m->nest.may_skip |= form < 2;
    Array *output = output_add(m, m->source->shape.type);
    output->shape.shape[d] = (int[]){2 * extent, extent + 1, extent}[form];
    m->nest.body = TEXT("%s = %s", cell_with(m, output, d, indices[form]), cell_of(m, m->source));
    return true;
}

bool stage_recurrence(Making *m)
{
    const Shape *source = &m->source->shape;
    if (source->rank != 2 || !source->shape[0] || !source->shape[1])
        return false;
    m->nest.may_skip = m->nest.keeps_order = true;
    Array *output = output_add(m, source->type);
    output->shape.shape[0]++;
    output->shape.shape[1]++;
    m->nest.body =
        TEXT("%s[v0 + 1, v1] = %s[v0, v1 + 1] + %s", m->nest.name, m->nest.name, cell_of(m, m->source));
    return true;
}

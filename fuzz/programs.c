#include "fuzz/making.h"

#include <string.h>

enum { MOST_CELLS = 160, THEME_WEIGHT = 40, ODDEST = 14 };

static Array *input_add(Making *m)
{
    int rank = PICK(m->chance, int, 1, 1, 2, 2, 2, 2, 3), extents[MOST_DIMENSIONS];
    rank += rank < 3 && m->order.themes & THEME_TUPLE &&
            percent(m, 50); /* for a second reduce loop, or a first */
    for (int i = 0; i < rank; i++)
        extents[i] = rank == 3 && i ? 2 + chance_below(m->chance, 3) : extent_choose(m);
    if (rank == 1 && percent(m, 30))
        extents[0] = PICK(m->chance, int, 9, 10, 12, 16);
    return array_add(m, m->type, rank, extents, true);
}

static const struct {
    Stage *make;
    int weight;
    Theme theme;
} stages[] = {{stage_elementwise, 20, THEME_NONE},    {stage_copy, 3, THEME_COPY},
              {stage_broadcast, 4, THEME_NONE},       {stage_transpose, 6, THEME_NONE},
              {stage_reshape, 8, THEME_NONE},         {stage_slice, 12, THEME_NONE},
              {stage_diagonal, 4, THEME_NONE},        {stage_stencil, 7, THEME_NONE},
              {stage_mirror, 2, THEME_NONE},          {stage_tiles, 4, THEME_TILES},
              {stage_padding, 7, THEME_PADDING},      {stage_concatenation, 3, THEME_PADDING},
              {stage_gather, 4, THEME_NONE},          {stage_window, 5, THEME_WINDOW},
              {stage_reduction, 16, THEME_REDUCTION}, {stage_matmul, 6, THEME_NONE},
              {stage_pooling, 6, THEME_NONE},         {stage_tuple, 6, THEME_TUPLE},
              {stage_two_outputs, 2, THEME_NONE},     {stage_update, 8, THEME_UPDATE},
              {stage_spread, 5, THEME_NONE},          {stage_recurrence, 2, THEME_NONE}};

static int cell_count(const Shape *shape)
{
    int cells = 1;
    for (int i = 0; i < shape->rank; i++)
        cells *= shape->shape[i] ? shape->shape[i] : 4;
    return cells;
}

static Stage *stage_choose(Making *m)
{
    int weights[COUNT_OF(stages)];
    for (int i = 0; i < COUNT_OF(stages); i++)
        weights[i] = stages[i].weight + (stages[i].theme & m->order.themes ? THEME_WEIGHT : 0);
    return stages[chance_weighted(m->chance, weights, COUNT_OF(stages))].make;
}

/* Of this kind, if that is not NULL. */
static const char *stage_write(Making *m, Array *source, Stage *kind)
{
    m->source = cell_count(&source->shape) > MOST_CELLS ? &m->arrays[0] : source;
    m->source->is_read = true;
    m->text = NULL;
    do {
        m->nest = (Nest){.may_skip = percent(m, 3 * m->oddity)};
        memcpy(m->nest.extents, m->source->shape.shape, sizeof m->source->shape.shape);
        axes_count(m, m->source->shape.rank, 0);
    } while (!(kind ? kind : stage_choose(m))(m));
    if (!m->nest.axis_count) {
        m->nest.extents[0] = 1;
        axes_count(m, 1, 0);
    }
    if (m->nest.may_skip && !m->text && !m->nest.keeps_order && percent(m, m->oddity))
        m->nest.mask = array_add(m, "int32", 1, m->nest.extents, true)->shape.name;
    m->stage_count++;
    return m->text ? m->text : nest_write(m->pool, m->chance, &m->nest, m->oddity);
}

/* An elementwise stage on the latest array, perhaps after another that reads it or makes an operand. */
static const char *epilogue_write(Making *m)
{
    Array *sums = m->latest;
    const Shape *shape = &sums->shape;
    const char *between = "";
    if (percent(m, 35))
        between =
            stage_write(m, percent(m, 30) ? sums : array_add(m, shape->type, shape->rank, shape->shape, true),
                        stage_copy);
    int oddity = m->oddity;
    m->oddity = percent(m, 25) ? ODDEST : oddity;
    const char *epilogue = stage_write(m, sums, percent(m, 12) ? stage_mirror : stage_elementwise);
    m->oddity = oddity;
    return TEXT("%s%s", between, epilogue);
}

static const char *stages_write(Making *m)
{
    Draft body = {.pool = m->pool};
    for (int count = PICK(m->chance, int, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4); m->stage_count < count;) {
        Array *source = percent(m, 75) ? m->latest : &m->arrays[chance_below(m->chance, m->array_count)];
        draft_add(&body, "%s", stage_write(m, source, NULL));
        if (m->nest.init && percent(m, m->order.themes & THEME_EPILOGUE ? 80 : 15))
            draft_add(&body, "%s", epilogue_write(m));
    }
    return draft_text(&body);
}

static const char *shape_text(Making *m, const Shape *shape, bool quoted)
{
    Draft extents = {.pool = m->pool};
    for (int i = 0; i < shape->rank; i++)
        draft_add(&extents, "%s, ",
                  quoted && !shape->shape[i] ? "\"n\"" : extent_text(m->pool, shape->shape[i]));
    return TEXT("(%s), \"%s\"", draft_text(&extents), shape->type);
}

/* Now and then, rows with a gap between them. */
static const char *strides_text(Making *m, const Shape *shape)
{
    return shape->rank == 2 && shape->shape[1] != SYMBOLIC && percent(m, m->oddity / 2)
               ? TEXT(", strides=(%d, 1)", shape->shape[1] + 2)
               : "";
}

const char *program_generate(Pool *pool, Chance *chance, Order order)
{
    Making making = {.pool = pool, .chance = chance, .order = order}, *m = &making;
    m->oddity = PICK(chance, int, 0, 4, 8, ODDEST);
    m->usual_extent = PICK(chance, int, 3, 4, 4, 5, 6, 8);
    m->is_symbolic = percent(m, 12);
    m->type = percent(m, 80) ? "float32" : PICK(chance, const char *, "int32", "int32", "int8", "float16");
    m->latest = input_add(m);
    const Shape *first = &m->latest->shape;
    m->is_symbolic = false;
    for (int i = 0; i < first->rank; i++)
        m->is_symbolic |= first->shape[i] == SYMBOLIC;

    const char *body = stages_write(m);
    Draft parameters = {.pool = pool}, head = {.pool = pool};
    if (m->is_symbolic)
        draft_add(&head, "n = T.int32()\n");
    for (const Array *array = m->arrays; array < m->arrays + m->array_count; array++)
        if (array->is_parameter || !array->is_read)
            draft_list(&parameters,
                       TEXT("%s: T.Buffer(%s%s)", array->shape.name, shape_text(m, &array->shape, true),
                            order.is_for_us ? strides_text(m, &array->shape) : ""));
        else
            draft_add(&head, "%s = T.sblock_alloc_buffer(%s%s)\n", array->shape.name,
                      shape_text(m, &array->shape, false), strides_text(m, &array->shape));
    return TEXT("@T.prim_func(s_tir=True)\ndef main(%s):\n%s%s", draft_text(&parameters),
                text_indented(pool, draft_text(&head), 4), text_indented(pool, body, 4));
}

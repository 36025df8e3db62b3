#include "fuzz/nests.h"

#include "fuzz/programs.h"

#include <string.h>

typedef struct {
    Pool *pool;
    Chance *chance;
    const Nest *nest;
    int oddity;
    const char *loops[MOST_AXES]; /* each axis's `for` lines, without indentation */
    const char *bindings[MOST_AXES];
    const char *guards[MOST_AXES];
    int starts[MOST_AXES]; /* of the iterators' domains */
    bool guards_by_if;
    bool is_coupled; /* the second axis depends on the first one's loop */
} Writing;

const char *extent_text(Pool *pool, int extent)
{
    return extent == SYMBOLIC ? "n" : pool_format(pool, "%d", extent);
}

static bool is_odd(Writing *w)
{
    return chance_percent(w->chance, w->oddity);
}

static void axis_tile(Writing *w, int axis, int extent)
{
    int tile = 2 + chance_below(w->chance, 3);
    w->loops[axis] =
        pool_format(w->pool, "for i%d, j%d in T.grid(%d, %d):", axis, axis, (extent + tile - 1) / tile, tile);
    w->bindings[axis] = pool_format(w->pool, "i%d * %d + j%d", axis, tile, axis);
    if (extent % tile)
        w->guards[axis] = pool_format(w->pool, "%s < %d", w->bindings[axis], extent);
}

/* Forms that still visit every point once. */
static void axis_disguise(Writing *w, int axis, int extent)
{
    bool is_spatial = axis < w->nest->spatial_count;
    int start = PICK(w->chance, int, 1, 2, 3, -1);
    switch (chance_below(w->chance, is_spatial ? 8 : 5)) {
    case 0:
        w->starts[axis] = start < 0 ? 1 : start;
        w->bindings[axis] = pool_format(w->pool, "i%d + %d", axis, w->starts[axis]);
        break;
    case 1:
    case 2:
        w->loops[axis] = pool_format(w->pool, "for i%d in range(%d, %d):", axis, start, start + extent);
        w->bindings[axis] = pool_format(w->pool, "i%d - %d", axis, start);
        break;
    case 3: axis_tile(w, axis, extent); break;
    case 4:
        w->loops[axis] = pool_format(w->pool, "for i%d in range(%d):", axis, extent + 2);
        w->guards[axis] = pool_format(w->pool, "i%d %s", axis,
                                      start > 1 ? pool_format(w->pool, "< %d", extent)
                                                : pool_format(w->pool, "<= %d", extent - 1));
        break;
    case 5: w->bindings[axis] = pool_format(w->pool, "%d - i%d", extent - 1, axis); break;
    case 6: w->bindings[axis] = pool_format(w->pool, "(i%d + %d) %% %d", axis, start + 2, extent); break;
    default: w->bindings[axis] = pool_format(w->pool, "(%d - i%d) %% %d", extent + start, axis, extent);
    }
}

/* Forms that leave points out. */
static void axis_thin(Writing *w, int axis, int extent)
{
    switch (chance_below(w->chance, 6)) {
    case 0:
    case 1: w->loops[axis] = pool_format(w->pool, "for i%d in range(0, %d, 2):", axis, extent); break;
    case 2: w->loops[axis] = pool_format(w->pool, "for i%d in range(%d):", axis, extent - 1); break;
    case 3: w->loops[axis] = pool_format(w->pool, "for i%d in range(1, %d):", axis, extent); break;
    case 4: w->guards[axis] = pool_format(w->pool, "i%d < %d", axis, extent - 1); break;
    default:
        w->guards[axis] =
            pool_format(w->pool, "i%d %s", axis, PICK(w->chance, const char *, "> 0", "% 2 == 0", "!= 1"));
    }
}

static void axes_plan(Writing *w)
{
    const Nest *nest = w->nest;
    for (int axis = 0; axis < nest->axis_count; axis++) {
        w->loops[axis] =
            pool_format(w->pool, "for i%d in range(%s):", axis, extent_text(w->pool, nest->extents[axis]));
        w->bindings[axis] = pool_format(w->pool, "i%d", axis);
    }
    int axis = chance_below(w->chance, nest->axis_count), extent = nest->extents[axis];
    w->guards_by_if = chance_percent(w->chance, 20);
    if (nest->tile.start) {
        w->loops[0] = pool_format(w->pool, "for i0 in range(%d):", nest->tile.extent);
        w->bindings[0] = pool_format(w->pool, "%s + i0", nest->tile.start);
    } else if (nest->mask) {
        w->guards[0] = pool_format(w->pool, "0 < %s[i0]", nest->mask);
        w->guards_by_if = false; /* no block would declare the read */
    } else if (nest->may_skip && nest->axis_count > 1 && nest->extents[0] == nest->extents[1] &&
               chance_percent(w->chance, 2 * w->oddity)) {
        w->loops[1] = "for i1 in range(i0 + 1):";
        w->is_coupled = true;
    } else if (extent > 1 && nest->may_skip && chance_percent(w->chance, 4 * w->oddity)) {
        axis_thin(w, axis, extent);
    } else if (extent > 1 && chance_percent(w->chance, 2 * w->oddity)) {
        axis_disguise(w, axis, extent);
    } else if (nest->axis_count > 1 && nest->extents[0] > 1 && nest->extents[1] > 1 && is_odd(w)) {
        w->loops[0] = pool_format(w->pool, "for i0 in range(%d):", nest->extents[0] * nest->extents[1]);
        w->loops[1] = NULL;
        w->is_coupled = true;
        w->bindings[0] = pool_format(w->pool, "i0 // %d", nest->extents[1]);
        w->bindings[1] = pool_format(w->pool, "i0 %% %d", nest->extents[1]);
    }
}

static const char *under(Writing *w, const char *head, const char *body)
{
    return head ? pool_format(w->pool, "%s\n%s", head, text_indented(w->pool, body, 4)) : body;
}

static const char *domain_text(Writing *w, int axis)
{
    int start = w->starts[axis], extent = w->nest->extents[axis];
    return start ? pool_format(w->pool, "(%d, %d)", start, start + extent) : extent_text(w->pool, extent);
}

/* With each iterator counted from the start of its domain. */
static const char *text_shifted(Writing *w, const char *text)
{
    Draft shifted = {.pool = w->pool};
    for (const char *at; (at = strchr(text, 'v')); text = at + 1) {
        int start = '0' <= at[1] && at[1] < '0' + MOST_AXES ? w->starts[at[1] - '0'] : 0;
        draft_add(&shifted, "%.*s%s", (int)(at - text), text,
                  start ? pool_format(w->pool, "(%.2s - %d)", at, start) : "v");
        at += start != 0;
    }
    return pool_format(w->pool, "%s%s", draft_text(&shifted), text);
}

/* A block with the axes from `first` to before `end`, in its loops. */
static const char *block_write(Writing *w, const char *name, int first, int end, const char *body)
{
    Draft block = {.pool = w->pool}, guard = {.pool = w->pool};
    for (int axis = first; axis < end; axis++) {
        draft_add(&block, "v%d = T.axis.%s(%s, %s)\n", axis,
                  axis < w->nest->spatial_count ? "spatial" : "reduce", domain_text(w, axis),
                  w->bindings[axis]);
        if (w->guards[axis])
            draft_add(&guard, "%s%s", guard.length ? " and " : "", w->guards[axis]);
    }
    if (guard.length && !w->guards_by_if)
        draft_add(&block, "T.where(%s)\n", draft_text(&guard));
    if (w->nest->window && first == 0)
        draft_add(&block, "%s\n", text_shifted(w, w->nest->window));
    if (is_odd(w))
        draft_add(&block, "T.sblock_attr({\"%s\": 16})\n", INERT_KEY);
    draft_add(&block, "%s", body);
    const char *text = under(w, pool_format(w->pool, "with T.sblock(\"%s\"):", name), draft_text(&block));
    if (guard.length && w->guards_by_if)
        text = under(w, pool_format(w->pool, "if %s:", draft_text(&guard)), text);
    for (int axis = end - 1; axis >= first; axis--)
        text = under(w, w->loops[axis], text);
    return text;
}

static const char *opaque_write(Writing *w)
{
    const char *text = under(w, pool_format(w->pool, "with T.sblock(\"%s\"):", w->nest->name), w->nest->body);
    for (int axis = w->nest->axis_count - 1; axis >= 0; axis--)
        text = under(
            w,
            pool_format(w->pool, "for v%d in range(%s):", axis, extent_text(w->pool, w->nest->extents[axis])),
            text);
    return text;
}

const char *nest_write(Pool *pool, Chance *chance, const Nest *nest, int oddity)
{
    Writing w = {.pool = pool, .chance = chance, .nest = nest, .oddity = oddity};
    if (nest->keeps_order)
        return opaque_write(&w);
    const char *body = nest->init
                           ? pool_format(pool, "%s%s", under(&w, "with T.init():", nest->init), nest->body)
                           : nest->body;
    axes_plan(&w);
    body = pool_format(pool, "%s\n%s", nest->scratch ? nest->scratch : "", text_shifted(&w, body));
    bool can_nest = nest->axis_count > 1 && nest->spatial_count > 0 && !w.is_coupled &&
                    !(nest->window && strstr(nest->window, "[v1"));
    if (can_nest && is_odd(&w)) {
        const char *inner =
            block_write(&w, pool_format(pool, "%s_in", nest->name), 1, nest->axis_count, body);
        return block_write(&w, nest->name, 0, 1, inner);
    }
    return block_write(&w, nest->name, 0, nest->axis_count, body);
}

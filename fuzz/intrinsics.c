#include "fuzz/intrinsics.h"

#include "fuzz/draft.h"

#include <stdlib.h>
#include <string.h>

static const char *intrinsic_text(Pool *pool, const char *function, long rows, const char *shape,
                                  const char *region, const char *kinds, const char *body)
{
    const char *loops = kinds[1] ? "i, k" : "i", *iterators = kinds[1] ? "v, r" : "v";
    return pool_format(pool,
                       "@T.prim_func(s_tir=True)\n"
                       "def %s(x: T.handle, y: T.handle):\n"
                       "    X = T.match_buffer(x, (%s), \"float32\", offset_factor=1)\n"
                       "    Y = T.match_buffer(y, (%ld,), \"float32\", offset_factor=1)\n"
                       "    with T.sblock(\"root\"):\n"
                       "        T.reads(X[%s])\n"
                       "        T.writes(Y[0:%ld])\n"
                       "        for %s in T.grid(%s):\n"
                       "            with T.sblock(\"intrinsic\"):\n"
                       "                %s = T.axis.remap(\"%s\", [%s])\n%s",
                       function, shape, rows, region, rows, loops, shape, iterators, kinds, loops,
                       text_indented(pool, body, 16));
}

static const char *intrinsic_named(Pool *pool, const char *name, const char *function)
{
    char *end;
    long rows = strtol(name + strcspn(name, "0123456789"), &end, 10),
         columns = *end ? strtol(end + 1, NULL, 10) : 0;
    if (columns)
        return intrinsic_text(
            pool, function, rows, pool_format(pool, "%ld, %ld", rows, columns),
            pool_format(pool, "0:%ld, 0:%ld", rows, columns), "SR",
            pool_format(pool, "T.reads(Y[v], X[v, r])\nT.writes(Y[v])\n%sY[v] = Y[v] + X[v, r]",
                        strstr(name, "sum") ? "with T.init():\n    Y[v] = T.float32(0)\n" : ""));
    return intrinsic_text(pool, function, rows, pool_format(pool, "%ld,", rows),
                          pool_format(pool, "0:%ld", rows), "S",
                          strstr(name, "next") ? "Y[v] = X[v] + T.float32(1)" : "Y[v] = X[v]");
}

/* The first name in *code, which it steps over. */
static const char *name_next(Pool *pool, const char **code)
{
    const char *quote = strstr(*code, "\"fuzz_");
    if (!quote)
        return NULL;
    *code = quote + 1;
    return pool_text(pool, *code, strcspn(*code, "\""));
}

const char *intrinsic_used(Pool *pool, const char *code, const char **name)
{
    *name = name_next(pool, &code);
    return *name ? intrinsic_named(pool, *name, "intrinsic") : NULL;
}

const char *intrinsics_module(Pool *pool, const char *trace)
{
    Draft module = {.pool = pool};
    for (const char *name; (name = name_next(pool, &trace));)
        if (!strstr(trace, pool_format(pool, "\"%s\"", name)))
            draft_add(&module, "%s\n%s\n", intrinsic_named(pool, name, pool_format(pool, "%s_desc", name)),
                      intrinsic_named(pool, name, pool_format(pool, "%s_impl", name)));
    return draft_text(&module);
}

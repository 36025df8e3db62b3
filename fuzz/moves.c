#include "fuzz/moves.h"

#include "fuzz/draft.h"

#include <stdlib.h>
#include <string.h>

bool mention_next(const char *text, Mention *mention)
{
    const char *start = strstr(text, "@{"), *close = start ? strchr(start, '}') : NULL;
    if (!close)
        return false;
    *mention = (Mention){start, close + 1, start + 2, (size_t)(close - start - 2), -1};
    if (close[1] >= '0' && close[1] <= '9') {
        char *end;
        mention->loop = (int)strtol(close + 1, &end, 10);
        mention->end = end;
    }
    return true;
}

const char *move_instruction(Pool *pool, const char *move)
{
    const char *name = strstr(move, "sch.") + strlen("sch.");
    return pool_text(pool, name, strcspn(name, "("));
}

typedef struct {
    const Outlined *block;
    int variable, first_loop; /* -1 until its loops are asked for */
} Queried;

typedef struct {
    Draft lines;
    ARRAY(Queried) queried;
    int variables;
} Queries;

static const char *variable_for(Queries *queries, const Outlined *block, int loop)
{
    Pool *pool = queries->lines.pool;
    int known = 0;
    while (known < queries->queried.count && queries->queried.at[known].block != block)
        known++;
    if (known == queries->queried.count) {
        draft_add(&queries->lines, "b%d = sch.get_sblock(name=\"%s\")\n", queries->variables, block->name);
        PUSH(pool, queries->queried, (Queried){block, queries->variables++, -1});
    }
    Queried *queried = &queries->queried.at[known];
    if (loop < 0)
        return pool_format(pool, "b%d", queried->variable);
    if (queried->first_loop < 0) {
        queried->first_loop = queries->variables;
        for (int i = 0; i < block->loops.count; i++)
            draft_add(&queries->lines, "%sl%d", i ? ", " : "", queries->variables++);
        draft_add(&queries->lines, "%s = sch.get_loops(block=b%d)\n", block->loops.count == 1 ? "," : "",
                  queried->variable);
    }
    return pool_format(pool, "l%d", queried->first_loop + loop);
}

const char *move_code(Pool *pool, const char *move, const Outline *outline, int *variables)
{
    Queries queries = {.lines = {.pool = pool}, .variables = *variables};
    Draft call = {.pool = pool};
    static const Outlined root = {.name = "root"};
    for (const char *at; (at = strstr(move, ROOT_MENTION));)
        move = pool_format(pool, "%.*s%s%s", (int)(at - move), move, variable_for(&queries, &root, -1),
                           at + strlen(ROOT_MENTION));
    for (Mention mention; mention_next(move, &mention); move = mention.end) {
        const Outlined *block = outline_find(outline, mention.name, mention.length);
        if (!block || mention.loop >= block->loops.count)
            return NULL;
        draft_add(&call, "%.*s%s", (int)(mention.start - move), move,
                  variable_for(&queries, block, mention.loop));
    }
    *variables = queries.variables;
    return pool_format(pool, "%s%s%s\n", draft_text(&queries.lines), draft_text(&call), move);
}

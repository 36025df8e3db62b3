#include "fuzz/proposal.h"

#include "fuzz/draft.h"

const char *block_mention(Proposal *p, const Outlined *block)
{
    return TEXT("@{%s}", block->name);
}

const char *loop_mention(Proposal *p, const Outlined *block, int loop)
{
    p->lacks_something |= loop >= block->loops.count;
    return TEXT("@{%s}%d", block->name, loop);
}

const char *the_block(Proposal *p)
{
    return p->misnomer ? p->misnomer : block_mention(p, p->block);
}

const char *the_loop(Proposal *p)
{
    return loop_mention(p, p->block, p->loop);
}

int the_extent(Proposal *p)
{
    int64_t extent = p->block->loops.count ? loop_constant_extent(p->ir, p->block->loops.at[p->loop]) : 0;
    return extent > 0 && extent < 1000 ? (int)extent : 4;
}

const Outlined *any_block(Proposal *p)
{
    return &p->outline->blocks.at[below(p, p->outline->blocks.count)];
}

const Outlined *any_neighbour(Proposal *p, bool consumer)
{
    int count = p->outline->blocks.count, start = below(p, count);
    for (int i = 0; i < count; i++) {
        const Outlined *other = &p->outline->blocks.at[(start + i) % count];
        if (consumer ? outlined_feeds(p->block, other) : outlined_feeds(other, p->block))
            return percent(p, 92) ? other : any_block(p);
    }
    p->lacks_something |= percent(p, 90);
    return any_block(p);
}

int the_iterator_count(Proposal *p)
{
    int count = list_length(p->ir, ir_get(p->ir, p->block->id).a);
    p->lacks_something |= count > MOST_LISTED;
    return count > MOST_LISTED ? 0 : count;
}

void wants_reduction(Proposal *p)
{
    if (ir_get(p->ir, ir_get(p->ir, p->block->id).c).c == NIL)
        p->lacks_something |= percent(p, 95);
}

int buffer_choose(Proposal *p, bool written, int *rank)
{
    Nodes buffers = written ? p->block->writes : p->block->reads;
    int index = below(p, buffers.count);
    if (rank)
        *rank = buffers.count ? list_length(p->ir, ir_get(p->ir, buffers.at[index]).a) : 0;
    return !rank && is_wild(p) ? buffers.count : index;
}

const char *any_scope(Proposal *p)
{
    return is_wild(p) ? "\"attic\"" : ONE_OF("\"global\"", "\"global\"", "\"shared\"", "\"local\"");
}

const char *maybe_without_units(Proposal *p)
{
    return percent(p, 15) ? ", preserve_unit_iters=False" : "";
}

const char *order_text(Proposal *p, int count, const char *prefix)
{
    int order[MOST_LISTED];
    Draft list = {.pool = p->pool};
    chance_order(p->chance, order, count);
    for (int i = 0; i < count; i++)
        draft_list(&list, TEXT("%s%d", prefix, order[i]));
    return draft_text(&list);
}

const char *any_index_map(Proposal *p, int rank, bool may_drop)
{
    rank += is_wild(p) ? PICK(p->chance, int, -1, 1) : 0;
    p->lacks_something |= rank < 1 || rank > MOST_LISTED;
    if (p->lacks_something)
        return "";
    int odd = below(p, rank), factor = 2 + below(p, 3), form = below(p, 12);
    Draft parameters = {.pool = p->pool}, results = {.pool = p->pool};
    for (int i = 0; i < rank; i++) {
        const char *x = TEXT("x%d", i), *next = TEXT("x%d", (i + 1) % rank);
        draft_list(&parameters, x);
        if (i != odd) {
            if (!(form == 6 && i == (odd + 1) % rank))
                draft_list(&results, x);
            continue;
        }
        switch (form) {
        case 0:
        case 1: draft_list(&results, TEXT("%s // %d, %s %% %d", x, factor, x, factor)); break;
        case 2: draft_list(&results, TEXT("%s %% %d, %s // %d", x, factor, x, factor)); break;
        case 3: draft_list(&results, TEXT("%s + %d", x, percent(p, 20) ? -1 : factor - 1)); break;
        case 4: draft_list(&results, TEXT("%s %s", x, ONE_OF("* 2", "// 2", "% 2", "% 4"))); break;
        case 5: draft_list(&results, TEXT("%d - %s", 2 * factor - 1, x)); break;
        case 6:
            draft_list(&results, TEXT("%s * %d + %s", x, PICK(p->chance, int, 2, 3, 4, 4, 5, 6, 8), next));
            break;
        case 7: draft_list(&results, TEXT("%s + %s", x, next)); break;
        default:
            if (!may_drop || rank == 1 || form > 9)
                draft_list(&results, x);
        }
    }
    const char *body = form >= (may_drop ? 10 : 8) ? order_text(p, rank, "x") : draft_text(&results);
    return TEXT("lambda %s: (%s,)", draft_text(&parameters), body);
}

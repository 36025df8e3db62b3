#include "fuzz/reduce.h"

#include "fuzz/causes.h"
#include "fuzz/draft.h"
#include "fuzz/instructions.h"
#include "fuzz/shrink.h"
#include "fuzz/traits.h"
#include "spec/lookup.h"

#include <string.h>

enum { REDRAWS = 6, MOST_CANDIDATES = 2000 };

typedef struct {
    Pool *pool;
    const Lab *lab;
    Chance chance;
    Specimen best;
    Pool *best_pool; /* NULL while it is the caller's */
    Lookup tried;
    int candidates;
} Reducer;

static Moves moves_of(Pool *pool, const Snapshot *snapshot)
{
    Moves moves = {NEW(pool, const char *, snapshot->depth), snapshot->depth, snapshot->depth};
    for (; snapshot->parent; snapshot = snapshot->parent)
        moves.at[snapshot->depth - 1] = snapshot->move;
    return moves;
}

static bool is_new(Reducer *r, Pool *pool, const char *program, Moves moves)
{
    Draft all = {.pool = pool};
    for (int i = 0; i <= moves.count; i++)
        draft_list(&all, i ? moves.at[i - 1] : program);
    return !(*lookup_name(r->pool, &r->tried, pool_text(r->pool, all.bytes, all.length), all.length))++ &&
           r->candidates++ < MOST_CANDIDATES && !deadline_passed(r->lab->deadline);
}

static bool shows_symptom(Reducer *r, Pool *pool, Snapshot *before, Snapshot *last, Specimen *found)
{
    if (!last)
        return false;
    *found = (Specimen){last, snapshot_examine(pool, r->lab, last, true)};
    if (found->symptom.kind != r->best.symptom.kind ||
        strcmp(found->symptom.cause, r->best.symptom.cause) != 0)
        return false;
    return !before->parent || (!snapshot_examine(pool, r->lab, before, false).kind && before->is_right &&
                               !(before->breaks_scope && !strcmp(found->symptom.cause, "scope")));
}

/* Takes `pool`. With `redraws`, a last move that is no longer accepted is drawn afresh, and must then
 * show the same cause. */
static bool candidate_try(Reducer *r, Pool *pool, Snapshot *root, Moves moves, bool redraws)
{
    Snapshot *before = root && is_new(r, pool, root->reply.program, moves) ? root : NULL;
    if (before && strcmp(root->reply.program, r->best.snapshot->root->reply.program) != 0 &&
        (program_traits(pool, &root->outline) & ~HAS(PARTIAL_READ) &
             ~program_traits(pool, &r->best.snapshot->root->outline) ||
         !snapshot_is_defined(pool, r->lab, root)))
        before = NULL;
    for (int i = 0; before && i + 1 < moves.count; i++) {
        before = snapshot_advance(pool, r->lab, before, pool_format(pool, "%s", moves.at[i]));
        before = before && before->outline.function != NIL ? before : NULL;
    }
    const char *move = pool_format(pool, "%s", moves.at[moves.count - 1]);
    const Transform *transform = transform_named(move_instruction(pool, move));
    for (int i = 0; before && i <= (redraws && transform ? REDRAWS : 0); i++) {
        move = i ? transform_propose(pool, &r->chance, transform, &before->outline) : move;
        Snapshot *last = move ? snapshot_advance(pool, r->lab, before, move) : NULL;
        Specimen found;
        if (shows_symptom(r, pool, before, last, &found) &&
            (!i || !strcmp(symptom_signature(pool, last, found.symptom),
                           symptom_signature(pool, r->best.snapshot, r->best.symptom)))) {
            pool_free(r->best_pool);
            r->best = found;
            r->best_pool = pool;
            return true;
        }
        redraws &= i || !last || !last->is_right || moves.count < r->best.snapshot->depth;
    }
    pool_free(pool);
    return false;
}

static bool moves_shrink(Reducer *r)
{
    bool shrank = false;
    for (int omitted = r->best.snapshot->depth - 2; omitted >= 0; omitted--) {
        Pool *pool = pool_new(r->pool);
        Moves moves = moves_of(pool, r->best.snapshot);
        moves.count--;
        memmove(moves.at + omitted, moves.at + omitted + 1,
                (size_t)(moves.count - omitted) * sizeof *moves.at);
        shrank |=
            candidate_try(r, pool, snapshot_start(pool, r->best.snapshot->root->reply.program), moves, true);
    }
    return shrank;
}

/* How many of a block's first loops the smaller program lacks, by their names. */
static int loops_lost(const Outline *large, const Outline *small, Mention mention)
{
    const Outlined *was = outline_find(large, mention.name, mention.length),
                   *is = outline_find(small, mention.name, mention.length);
    int kept = 0, lost = 0;
    for (int i = 0; was && is && i < was->loops.count && i < mention.loop; i++)
        if (kept < is->loops.count && !strcmp(ir_text(large->ir, ir_get(large->ir, was->loops.at[i]).a),
                                              ir_text(small->ir, ir_get(small->ir, is->loops.at[kept]).a)))
            kept++;
        else
            lost++;
    return lost;
}

static const char *move_renumbered(Pool *pool, const char *move, const Outline *large, const Outline *small)
{
    Draft text = {.pool = pool};
    for (Mention mention; mention_next(move, &mention); move = mention.end) {
        draft_add(&text, "%.*s}", (int)(mention.name + mention.length - move), move);
        if (mention.loop >= 0)
            draft_add(&text, "%d", mention.loop - loops_lost(large, small, mention));
    }
    return pool_format(pool, "%s%s", draft_text(&text), move);
}

static bool program_shrink(Reducer *r)
{
    bool shrank = false;
    for (int number = 0; r->candidates < MOST_CANDIDATES && !deadline_passed(r->lab->deadline);) {
        Pool *pool = pool_new(r->pool);
        const Snapshot *large = r->best.snapshot->root;
        Variant variant = program_variant(pool, snapshot_function(large), number);
        if (!variant.program)
            break;
        Snapshot *small = snapshot_start(pool, variant.program);
        small = small && strcmp(small->reply.program, large->reply.program) != 0 ? small : NULL;
        Moves moves = moves_of(pool, r->best.snapshot);
        for (int i = 0; small && i < moves.count; i++)
            moves.at[i] = move_renumbered(pool, moves.at[i], &large->outline, &small->outline);
        if (candidate_try(r, pool, small, moves, variant.reshapes))
            shrank = true;
        else
            number++;
    }
    return shrank;
}

/* The move with a mention in place of the earlier result at `name`, if one does the same. */
static const char *name_locate(Pool *pool, const Lab *lab, const Snapshot *step, const char *move,
                               const char *name)
{
    const Outline *outline = &step->parent->outline;
    size_t length = 0;
    while (is_name_character(name[length]))
        length++;
    for (const Outlined *block = outline->blocks.at; block < outline->blocks.at + outline->blocks.count;
         block++)
        for (int loop = -1; loop < block->loops.count; loop++) {
            const char *located = pool_format(pool, "%.*s@{%s}%s%s", (int)(name - move), move, block->name,
                                              loop < 0 ? "" : pool_format(pool, "%d", loop), name + length);
            const Snapshot *same = snapshot_advance(pool, lab, step->parent, located);
            if (same && same->reply.status == REPLY_ACCEPTED &&
                !strcmp(same->reply.program, step->reply.program))
                return located;
        }
    return NULL;
}

/* Frees the moves of an imported trace from each other, as far as it can. */
static void moves_locate(Reducer *r)
{
    Pool *pool = pool_new(r->pool);
    Moves moves = moves_of(pool, r->best.snapshot);
    bool has_names = false;
    for (const Snapshot *step = r->best.snapshot; step->parent; step = step->parent) {
        const char **move = &moves.at[step->depth - 1], *name;
        if (step->reply.status != REPLY_ACCEPTED || !transform_named(move_instruction(pool, *move)))
            continue;
        for (size_t from = strcspn(*move, "("); (name = strstr(*move + from, RESULT_PREFIX)); from++) {
            from = (size_t)(name - *move);
            const char *located =
                strchr("=([ ", name[-1]) ? name_locate(pool, r->lab, step, *move, name) : NULL;
            *move = located ? located : *move;
            has_names |= located != NULL;
        }
    }
    if (has_names)
        candidate_try(r, pool, snapshot_start(pool, r->best.snapshot->root->reply.program), moves, false);
}

Specimen specimen_reduce(Pool *pool, const Lab *lab, Specimen specimen)
{
    Reducer reducer = {.pool = pool, .lab = lab, .best = specimen};
    moves_locate(&reducer);
    for (bool shrank = true; shrank;) {
        shrank = moves_shrink(&reducer);
        shrank |= program_shrink(&reducer);
    }
    return reducer.best;
}

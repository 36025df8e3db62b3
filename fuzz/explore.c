#include "fuzz/explore.h"

#include "fuzz/causes.h"
#include "fuzz/finding.h"
#include "fuzz/programs.h"

#include <string.h>
#include <time.h>

enum { HARD_SECONDS = 1, DRAWS = 120, DEEPEST = 6, FOCUS_WEIGHT = 12, MOST_FORCED = 3 };
/* Chances, in percent. */
enum { GO_ON = 60, START_OVER = 35, AIMED = 60, PRELUDES = 35, THEMED = 70, COSTLY = 10 };

typedef struct {
    Pool *pool;
    const Expedition *expedition;
    long long number;
    Chance chance;
    bool is_too_hard; /* what slows one proof down slows nearly all for the same program */
    ARRAY(const Snapshot *) fertile;
    Lookup seen; /* requests, and the programs or refusals that they gave */
    int pairs[TRANSFORM_COUNT + 1][TRANSFORM_COUNT]; /* how often one instruction has followed another */
} Explorer;

static bool is_first_sight(Explorer *x, const char *text)
{
    return !(*lookup_name(x->pool, &x->seen, text, strlen(text)))++;
}

/* Favours the pairs that this program has seen least, and one pair that changes with the program's number,
 * so that a campaign dwells on each in turn. */
static const Transform *transform_choose(Explorer *x, const Snapshot *from)
{
    if (x->expedition->only && chance_percent(&x->chance, AIMED))
        return x->expedition->only;
    if (x->expedition->only && chance_percent(&x->chance, PRELUDES))
        return transform_prelude(&x->chance, x->expedition->only);
    int previous = from->parent ? (int)(transform_named(move_instruction(x->pool, from->move)) - transforms)
                                : TRANSFORM_COUNT;
    int first = (int)(x->number % TRANSFORM_COUNT),
        second = (int)((x->number / TRANSFORM_COUNT + 2LL * first) % TRANSFORM_COUNT);
    int weights[TRANSFORM_COUNT];
    for (int i = 0; i < TRANSFORM_COUNT; i++)
        weights[i] =
            1 + 16 * (transforms[i].weight + (i == (previous == first ? second : first) ? FOCUS_WEIGHT : 0)) /
                    (2 + x->pairs[previous][i]);
    int chosen = chance_weighted(&x->chance, weights, TRANSFORM_COUNT);
    x->pairs[previous][chosen]++;
    return &transforms[chosen];
}

static const Snapshot *base_choose(Explorer *x)
{
    if (chance_percent(&x->chance, GO_ON))
        return x->fertile.at[x->fertile.count - 1];
    return x->fertile
        .at[chance_percent(&x->chance, START_OVER) ? 0 : chance_below(&x->chance, x->fertile.count)];
}

/* A guess at the cause may hide a rarer one, so wrong code gets a key for each most unusual trait of its
 * subject, and new ones whenever the campaign has doubled.
 */
static const char *key_of(Pool *pool, const Explorer *x, Specimen specimen)
{
    enum { FIRST_ERA = 1024 };
    int era = 0;
    for (long long left = x->number / FIRST_ERA; left && specimen.symptom.kind == SYMPTOM_WRONG_CODE;
         left /= 2)
        era++;
    Traits traits = specimen.symptom.kind == SYMPTOM_WRONG_CODE ? subject_traits(pool, specimen.snapshot) : 0;
    return pool_format(pool, "%s %s %s %d", symptom_signature(pool, specimen.snapshot, specimen.symptom),
                       specimen.symptom.cause, traits ? trait_name((Trait)__builtin_ctzll(traits)) : "plain",
                       era);
}

static const char *specimen_report(Explorer *x, Specimen specimen)
{
    const Lab *lab = x->expedition->lab;
    Journal *journal = x->expedition->journal;
    const char *key = key_of(x->pool, x, specimen), *error = journal_update(journal);
    if (error || !journal_wants(journal, key, x->number))
        return error;
    Pool *scratch = pool_new(x->pool);
    bool is_plain = specimen.symptom.kind == SYMPTOM_SENSELESS || specimen.symptom.kind == SYMPTOM_MASKED;
    json_t *record =
        specimen_record(scratch, lab, is_plain ? specimen : specimen_reduce(scratch, lab, specimen));
    if (lab->adapter && lab->adapter->failure[0])
        return lab->adapter->failure;
    error = journal_add_finding(x->pool, journal, (Entry){key, x->number, record});
    pool_free(scratch);
    return error;
}

/* Forcing costs a process each time. */
static bool is_forced_enough(Explorer *x, const Snapshot *refused)
{
    const char *condition = refused->reply.reason;
    return x->expedition->lab->forces &&
           (*lookup_name(x->pool, &x->seen, condition, strlen(condition)))++ >= MOST_FORCED;
}

static const char *step_try(Explorer *x, Effort *effort)
{
    const Lab *lab = x->expedition->lab;
    const Snapshot *from = base_choose(x);
    const Transform *transform = transform_choose(x, from);
    const char *move = transform_propose(x->pool, &x->chance, transform, &from->outline);
    if (!move || !is_first_sight(x, pool_format(x->pool, "%s%s", snapshot_trace(x->pool, from), move)))
        return NULL;
    clock_t start = clock();
    Snapshot *next = snapshot_advance(x->pool, lab, from, move);
    if (!next || next->reply.status == REPLY_INVALID)
        return lab->adapter && lab->adapter->failure[0] ? lab->adapter->failure : NULL;
    effort->steps++;
    bool is_off_target = x->expedition->only && transform != x->expedition->only;
    if (next->reply.status == REPLY_REFUSED && (is_off_target || is_forced_enough(x, next)))
        return NULL;
    if (next->reply.status == REPLY_ACCEPTED && !is_first_sight(x, next->reply.program))
        return NULL;
    Symptom symptom = snapshot_examine(
        x->pool, lab, next, chance_percent(&x->chance, COSTLY) || (x->expedition->only && !is_off_target));
    effort->accepted += next->reply.status == REPLY_ACCEPTED;
    effort->accepted_of[transform - transforms] += next->reply.status == REPLY_ACCEPTED;
    x->is_too_hard = clock() - start > HARD_SECONDS * CLOCKS_PER_SEC;
    if (symptom.kind)
        return is_off_target || (lab->adapter && lab->forces && symptom.kind != SYMPTOM_STRICTER)
                   ? NULL
                   : specimen_report(x, (Specimen){next, symptom});
    if (next->is_right && next->depth < DEEPEST && chance_percent(&x->chance, transform->fertility))
        PUSH(x->pool, x->fertile, next);
    return NULL;
}

const char *program_explore(Pool *pool, const Expedition *expedition, long long number, Effort *effort)
{
    Explorer *x = NEW(pool, Explorer, 1);
    *x = (Explorer){pool, expedition, number, .chance = chance_of(expedition->seed, (uint64_t)number)};
    const Transform *focus = expedition->only ? expedition->only : &transforms[number % TRANSFORM_COUNT];
    Order order = {chance_percent(&x->chance, THEMED) ? focus->themes : 0, !expedition->lab->adapter};
    const char *text = program_generate(pool, &x->chance, order), *error = NULL;
    const Snapshot *root = snapshot_start(pool, text);
    if (!root)
        return pool_format(pool, "a bug in tirproof: program %lld cannot be read\n%s", number, text);
    PUSH(pool, x->fertile, root);
    for (int i = 0; i < DRAWS && !error && !x->is_too_hard; i++)
        error = step_try(x, effort);
    return error;
}

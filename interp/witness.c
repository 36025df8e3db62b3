/* What a comparison keeps of its trials. */
#include "interp/study.h"

#include <inttypes.h>
#include <string.h>

static bool is_assumed(const Study *study, int buffer)
{
    for (int i = 0; i < study->demands.assumption_count; i++)
        if (study->demands.assumptions[i].kind != ASSUME_RELATION &&
            study->demands.assumptions[i].buffer == buffer)
            return true;
    return false;
}

static bool passes_assuming(Study *study, Pair *pair, Recipe recipe, Conditions conditions, Assumption extra)
{
    enum { TRIES = 4 };
    Pool *pool = pool_new(study->scratch);
    Demands demands = study->demands;
    ARRAY(Assumption) assumptions = {0};
    for (int i = 0; i <= demands.assumption_count; i++)
        PUSH(pool, assumptions, i < demands.assumption_count ? demands.assumptions[i] : extra);
    demands.assumptions = assumptions.at;
    demands.assumption_count = assumptions.count;
    demands.tensors = NULL;
    bool passes = true;
    for (int i = 0; passes && i < TRIES; i++, recipe.seed++) {
        recipe.pattern = i % 2 ? PATTERN_WIDE : PATTERN_TIES;
        conditions.sources = sources_make(pool, &demands, pair->sizes, pair->before, pair->after, recipe);
        passes = conditions.sources && trial_run(pool, pair, conditions).outcome == TRIAL_SAME;
    }
    pool_free(pool);
    return passes;
}

/* An assumption on an index tensor under which runs like this one pass. */
static const char *find_remedy(Study *study, Pair *pair, Recipe recipe, Conditions conditions)
{
    for (AssumptionKind kind = ASSUME_DISTINCT; kind <= ASSUME_SORTED; kind++)
        for (int i = 0; i < study->demands.signature.buffers.count; i++) {
            const Storage *storage = &pair->before->storages.at[i];
            if (storage->reached_extent && storage->count > 1 &&
                passes_assuming(study, pair, recipe, conditions, (Assumption){.kind = kind, .buffer = i}))
                return pool_format(study->pool, "%s(%s)", kind == ASSUME_DISTINCT ? "distinct" : "sorted",
                                   ir_text(study->question->before.ir, storage->buffer));
        }
    return NULL;
}

/* Returns whether the sources now hold a plainer witness, and *trial its outcome. */
static bool simplify(Study *study, Pair *pair, Conditions conditions, Source **sources, Trial *trial)
{
    Pool *pool = study->scratch;
    int count = study->demands.signature.buffers.count;
    const Tensor *given = study->demands.tensors;
    Source *plainer = pool_copy(pool, *sources, (size_t)count, sizeof *plainer);
    bool *open = NEW(pool, bool, count);
    for (int i = 0; i < count; i++) {
        open[i] = !is_assumed(study, i) && !(given && given[i].cells);
        plainer[i].tensor.cells =
            pool_copy(pool, plainer[i].tensor.cells, (size_t)plainer[i].tensor.count, sizeof(Datum));
    }
    conditions.sources = plainer;
    Conditions hurried = conditions;
    hurried.deadline = deadline_within(conditions.deadline, study->options.simplify_seconds);
    trial_simplify(pool, pair, hurried, plainer, open, trial->violation.fault);
    Trial last = trial_run(pool, pair, conditions);
    if (last.outcome != TRIAL_REFUTED)
        return false;
    *sources = plainer;
    *trial = last;
    return true;
}

static const char *text_keep(Pool *pool, const char *text)
{
    return text ? pool_text(pool, text, strlen(text)) : NULL;
}

static Difference difference_keep(Pool *pool, Difference difference, const Tensor *shapes)
{
    if (!difference.cell)
        return difference;
    difference.shape = pool_copy(pool, difference.shape, (size_t)difference.rank, sizeof(int64_t));
    difference.cell = pool_copy(pool, difference.cell, (size_t)difference.rank, sizeof(int64_t));
    difference.before = text_keep(pool, difference.before);
    difference.after = text_keep(pool, difference.after);
    if (difference.wrong)
        difference.wrong =
            pool_copy(pool, difference.wrong, (size_t)shapes[difference.buffer].count, sizeof(bool));
    return difference;
}

static void keep_witness(Study *study, const Pair *pair, Recipe recipe, bool focused, const Source *sources,
                         Trial trial, bool simplified)
{
    Comparison *result = &study->result;
    bool all_given = study->demands.tensors != NULL;
    for (int i = 0; all_given && i < study->demands.signature.buffers.count; i++)
        all_given = study->demands.tensors[i].cells || pair->before->storages.at[i].stored;
    result->violation = trial.violation;
    result->violation.message = text_keep(study->pool, trial.violation.message);
    result->difference = difference_keep(study->pool, trial.difference, pair->sizes.shapes);
    result->witness =
        (Witness){inputs_of(study->pool, &study->demands, pair->sizes, sources), focused,
                  all_given ? "the given inputs"
                            : pool_format(study->pool, "%s, seed %" PRIu64 "%s", pattern_name(recipe.pattern),
                                          study->question->seed, simplified ? ", simplified" : "")};
}

static void note_refutation(Study *study, Pair *pair, Recipe recipe, Conditions conditions, Source *sources,
                            Trial trial)
{
    enum { MAX_REMEDY_COST = 1 << 22 };
    if (!conditions.focused && pair_cost(pair) < MAX_REMEDY_COST)
        study->result.remedy = find_remedy(study, pair, recipe, conditions);
    /* [float] Judged before simplifying, which may leave values that no cast would round. */
    Conditions exact = conditions;
    exact.exact_casts = true;
    bool vanishes = (pair->before->rounds || pair->after->rounds) && trial.difference.cell &&
                    trial_run(study->scratch, pair, exact).outcome == TRIAL_SAME;
    bool simplified = !conditions.focused && study->options.simplify_seconds > 0 &&
                      simplify(study, pair, conditions, &sources, &trial);
    keep_witness(study, pair, recipe, conditions.focused, sources, trial, simplified);
    study->result.difference.vanishes_with_exact_casts = vanishes;
    study->result.verdict = VERDICT_REFUTED;
    study->decided = true;
}

static void note_sizes(Study *study, const Pair *pair)
{
    size_t count = (size_t)study->demands.signature.size_count;
    int64_t *sizes = NEW(study->pool, int64_t, count);
    for (size_t i = 0; i < count; i++)
        sizes[i] = pair->sizes.scalars[i].value.integer;
    for (int i = 0; i < study->result.sizes.count; i++)
        if (memcmp(study->result.sizes.at[i], sizes, count * sizeof *sizes) == 0)
            return;
    if (count > 0)
        PUSH(study->pool, study->result.sizes, sizes);
}

void study_note(Study *study, Pair *pair, Recipe recipe, Conditions conditions, Source *sources, Trial trial)
{
    switch (trial.outcome) {
    case TRIAL_SAME:
        study->samples += conditions.focused;
        study->result.runs += !conditions.focused;
        if (!conditions.focused)
            note_sizes(study, pair);
        for (int i = 0; !conditions.focused && i < study->demands.signature.buffers.count; i++)
            study->has_compared |= pair_writes(pair, i);
        break;
    case TRIAL_REFUTED: note_refutation(study, pair, recipe, conditions, sources, trial); break;
    case TRIAL_SKIPPED:
        if (!conditions.focused && study->result.skipped++ == 0)
            keep_witness(study, pair, recipe, false, sources, trial, false);
        break;
    case TRIAL_VOID: study->voided = true; break;
    case TRIAL_UNSURE: study->unsure = true; break;
    case TRIAL_AT_LIMIT:
        if (!study->limit && !conditions.focused)
            study->limit = trial.reason;
    }
}

/* Chooses the sizes and the data on which to run both programs. */
#include "interp/study.h"

#include <math.h>
#include <string.h>

/* Costs, in the units of Numbers.work. */
static const double CHEAP = 1e6;      /* up to here a trial is not worth a thought */
static const double NOTICEABLE = 2e7; /* from here focused runs go first */
enum { SAMPLING_WORK = 30 * 1000 * 1000, REAL_FUNCTION_SLOWDOWN = 50 };

double pair_cost(const Pair *pair)
{
    return pair->before->cost + pair->after->cost * (pair->after->reorderable ? 3 : 1);
}

bool pair_writes(const Pair *pair, int buffer)
{
    return pair->sizes.shapes[buffer].count > 0 &&
           (pair->before->storages.at[buffer].stored || pair->after->storages.at[buffer].stored);
}

static const char *study_start(Study *study, Pool *pool, const Question *question, CompareOptions options)
{
    *study = (Study){.pool = pool, .scratch = pool_new(pool), .question = question, .options = options};
    if (!options.memory_limit)
        study->options.memory_limit = DEFAULT_MEMORY_LIMIT;
    const char *problem =
        demands_init(pool, &study->demands, question->before, options.inputs, question->scalars);
    study->demands.assumptions = question->assumptions;
    study->demands.assumption_count = question->assumption_count;
    study->demands.seed = question->seed;
    return problem;
}

/* NULL if there are no such sizes, or a program is unsupported. */
static Pair *pair_new(Study *study, Wish wish)
{
    Pair *pair = NEW(study->scratch, Pair, 1);
    *pair = (Pair){.pool = study->scratch,
                   .question = study->question,
                   .suspect = study->suspect,
                   .memory_limit = study->options.memory_limit};
    const char *misfit = sizes_choose(study->pool, &study->demands, wish, &pair->sizes);
    if (misfit) {
        study->misfit = misfit;
        return NULL;
    }
    pair_plan(pair);
    const char *unsupported =
        pair->before->unsupported ? pair->before->unsupported : pair->after->unsupported;
    if (!unsupported)
        return pair;
    study->result.verdict = VERDICT_UNSUPPORTED;
    study->result.reason = pool_text(study->pool, unsupported, strlen(unsupported));
    study->decided = true;
    return NULL;
}

static Trial run_recipe(Study *study, Pair *pair, Recipe recipe)
{
    Pool *pool = pool_new(study->scratch);
    Source *sources = sources_make(pool, &study->demands, pair->sizes, pair->before, pair->after, recipe);
    Trial trial = {.outcome = TRIAL_AT_LIMIT};
    if (sources) {
        for (int i = 0; i < study->demands.signature.buffers.count; i++)
            source_fill(pool, &sources[i]);
        Conditions conditions = {.sources = sources,
                                 .functions = recipe.real ? FUNCTIONS_ENCLOSED : FUNCTIONS_OPAQUE,
                                 .deadline = study->question->deadline};
        trial = trial_run(pool, pair, conditions);
        bool may_fault = recipe.stray || recipe.sentinel;
        if (recipe.real ? trial.outcome == TRIAL_REFUTED : !may_fault || trial.outcome != TRIAL_SKIPPED)
            study_note(study, pair, recipe, conditions, sources, trial);
    } else {
        study->misfit = "no inputs meet the assumptions";
    }
    pool_free(pool);
    return (Trial){.outcome = trial.outcome, .violation.fault = trial.violation.fault};
}

static bool study_is_over(const Study *study)
{
    return study->decided || study->limit;
}

/* Narrows the index tensors until BEFORE stays in bounds. */
static TrialOutcome run_pattern(Study *study, Pair *pair, Recipe *recipe, Pattern pattern)
{
    if (study_is_over(study))
        return TRIAL_AT_LIMIT;
    recipe->pattern = pattern;
    for (;; recipe->caution++) {
        Trial trial = run_recipe(study, pair, *recipe);
        bool strayed =
            trial.violation.fault == FAULT_OUT_OF_BOUNDS || trial.violation.fault == FAULT_OVERFLOW;
        if (trial.outcome != TRIAL_SKIPPED || !strayed || recipe->caution == MAX_CAUTION ||
            !plan_has_index_tensors(pair->before))
            return trial.outcome;
    }
}

static bool all_data_is_given(const Study *study)
{
    for (int i = 0; study->demands.tensors && i < study->demands.signature.buffers.count; i++)
        if (!study->demands.tensors[i].cells)
            return false;
    return study->demands.tensors != NULL;
}

typedef struct {
    Pattern at[PATTERN_SPARSE];
    int count;
} Patterns;

/* Each pattern is there for some construct. Sums and products alone need only the first. */
static Patterns patterns_for(const Study *study, const Pair *pair)
{
    const Plan *before = pair->before;
    const Plan *after = pair->after;
    bool compares = before->compares_data || after->compares_data;
    bool cheap = pair_cost(pair) <= CHEAP;
    Patterns patterns = {{PATTERN_WIDE}, 1};
    if (all_data_is_given(study))
        return patterns;
    if (compares || cheap || plan_has_index_tensors(before))
        patterns.at[patterns.count++] = PATTERN_TIES;
    if (compares)
        patterns.at[patterns.count++] = PATTERN_NEGATIVE;
    if (before->constants.count + after->constants.count > 0)
        patterns.at[patterns.count++] = PATTERN_CONSTANTS;
    if (before->rounds || after->rounds)
        patterns.at[patterns.count++] = PATTERN_PRECISE;
    return patterns;
}

/* A fault that needs a coincidence, such as a tie in the right place, shows less surely among few cells. */
static int extra_rounds(const Pair *pair)
{
    enum { MAX_ROUNDS = 12, BUDGET = 10000, ROUNDS_FOR_ORDERS = 5 };
    bool chancy =
        pair->before->compares_data || pair->after->compares_data || plan_has_index_tensors(pair->before);
    int least = pair->after->reorderable && pair_cost(pair) <= CHEAP ? ROUNDS_FOR_ORDERS : 0;
    return chancy ? (int)fmax(least, fmin(MAX_ROUNDS, BUDGET / (1 + pair_cost(pair)))) : 0;
}

/* [float] Made-up values of math functions may miss a clamp that the real ones reach. This can only refute. */
static void run_with_real_functions(Study *study, Pair *pair, Recipe recipe)
{
    bool functions = pair->before->uses_functions || pair->after->uses_functions;
    bool compares = pair->before->compares_data || pair->after->compares_data;
    bool worthwhile = study->demands.tensors_given
                          ? pair_cost(pair) <= CHEAP
                          : compares && pair_cost(pair) * REAL_FUNCTION_SLOWDOWN <= CHEAP;
    recipe.pattern = PATTERN_WIDE;
    recipe.real = true;
    if (functions && worthwhile && !study_is_over(study))
        run_recipe(study, pair, recipe);
}

/* BEFORE may guard its use of an index tensor, and give some value out of range a meaning. */
static void run_out_of_range(Study *study, Pair *pair, Recipe recipe)
{
    enum { MAX_SENTINELS = 4, ROUNDS = 3 };
    static const double none = -1;
    if (!study_is_over(study))
        run_recipe(study, pair, (Recipe){.pattern = PATTERN_WIDE, .seed = recipe.seed, .stray = true});
    const Plan *plan = pair->before;
    int count = plan->compares_data ? (int)fmin(1 + plan->constants.count, MAX_SENTINELS) : 0;
    recipe.pattern = PATTERN_WIDE;
    for (int i = 0; i < count * ROUNDS && !study_is_over(study); i++, recipe.seed += UINT32_MAX) {
        recipe.sentinel = i % count ? &plan->constants.at[i % count - 1] : &none;
        run_recipe(study, pair, recipe);
    }
}

static void run_in_full(Study *study, Pair *pair)
{
    Patterns patterns = patterns_for(study, pair);
    Recipe recipe = {.seed = study->question->seed};
    bool faulted = false;
    for (int i = 0; i < patterns.count; i++)
        faulted |= run_pattern(study, pair, &recipe, patterns.at[i]) == TRIAL_SKIPPED &&
                   patterns.at[i] == PATTERN_WIDE;
    run_with_real_functions(study, pair, recipe);
    if (all_data_is_given(study))
        return;
    bool has_constants = pair->before->constants.count + pair->after->constants.count > 0;
    for (int round = 1; round <= extra_rounds(pair); round++) {
        recipe.seed += UINT32_MAX;
        run_pattern(study, pair, &recipe, has_constants && round % 3 == 0 ? PATTERN_CONSTANTS : PATTERN_TIES);
    }
    /* For sqrt, log and their kin, and for a second look at an unconfirmed difference. */
    for (Pattern pattern = PATTERN_POSITIVE;
         (faulted || study->unsure || study->voided) && pattern <= PATTERN_ABOVE_ONE; pattern++)
        run_pattern(study, pair, &recipe, pattern);
    if (plan_has_index_tensors(pair->before) && pair_cost(pair) <= CHEAP)
        run_out_of_range(study, pair, recipe);
}

/* Why full runs are out of the question, or NULL. */
static const char *full_runs_obstacle(const Study *study, const Pair *pair)
{
    double bytes = pair->before->bytes + pair->after->bytes * (pair->after->reorderable ? 2 : 1);
    return run_obstacle(study->pool, pair_cost(pair) * patterns_for(study, pair).count, bytes,
                        pair->sizes.shapes, study->demands.signature.buffers.count,
                        study->options.memory_limit, study->question->deadline);
}

/* Returns an obstacle to full runs. After one pass, dear sizes get focused runs only. */
static const char *study_pair(Study *study, Pair *pair)
{
    double cost = pair_cost(pair);
    bool functions = pair->before->uses_functions || pair->after->uses_functions;
    bool optional = study->has_compared && cost > CHEAP;
    if (optional || full_runs_obstacle(study, pair))
        study_sample_cells(study, pair, (int64_t)fmin(fmax(cost, CHEAP), SAMPLING_WORK));
    else if (cost > CHEAP && cost * (functions ? REAL_FUNCTION_SLOWDOWN : 1) > NOTICEABLE)
        study_sample_cells(study, pair, (int64_t)fmin(cost / 2, SAMPLING_WORK));
    const char *obstacle = full_runs_obstacle(study, pair);
    if (!optional && !obstacle)
        run_in_full(study, pair);
    return obstacle;
}

/* Sizes just past the largest tile that is cheap to cross; failing that, past the largest. */
static Pair *pair_across_tiles(Study *study, const Pair *known)
{
    enum { SMALLEST_TILE = 6, LARGEST_TILE = 1 << 16 };
    Pair *largest = NULL;
    for (int64_t above = LARGEST_TILE + 1;;) {
        int64_t tile = 0;
        for (const Plan *plan = known->before; plan; plan = plan == known->before ? known->after : NULL)
            for (int i = 0; i < plan->tiles.count; i++)
                tile = plan->tiles.at[i] < above && plan->tiles.at[i] > tile ? plan->tiles.at[i] : tile;
        if (tile < SMALLEST_TILE && largest)
            return largest;
        tile = tile < SMALLEST_TILE ? 8 : tile;
        Pair *pair = pair_new(study, (Wish){tile + 3, tile + 3, true});
        if (!pair || pair_cost(pair) <= CHEAP)
            return pair;
        largest = largest ? largest : pair;
        above = tile <= 8 ? 0 : tile;
    }
}

static void study_sizes(Study *study, const char **obstacle)
{
    static const Wish wishes[] = {{1, 1, false}, {3, 0, true}, {6, -3, true}, {4, 2, false}};
    static const Wish last_resorts[] = {{16, 16, false}, {64, 4, false}, {256, 8, false}, {1024, 1, false}};
    int open = 0;
    for (int i = 0; i < study->demands.signature.scalars.count; i++)
        open += !study->demands.scalars[i].given;
    bool only_one_size =
        open == 1 && study->demands.signature.scalars.count == study->demands.signature.size_count;
    Pair *pair = NULL;
    for (int i = 0; i < (open == 0 ? 1 : only_one_size ? 3 : 4) && !study_is_over(study) && !*obstacle; i++) {
        Pair *next = pair_new(study, wishes[i]);
        pair = next ? next : pair;
        if (next && (i == 0 || !study->has_compared || pair_cost(next) <= CHEAP))
            *obstacle = study_pair(study, next);
    }
    if (open && pair && !study_is_over(study) && (pair = pair_across_tiles(study, pair)))
        study_pair(study, pair);
    for (int i = 0; open && i < 4 && !study_is_over(study) && !*obstacle && !study->has_compared; i++)
        if ((pair = pair_new(study, last_resorts[i])))
            *obstacle = study_pair(study, pair);
}

static Comparison study_finish(Study *study, Verdict verdict, const char *reason)
{
    Comparison result = study->result;
    pool_free(study->scratch);
    if (study->decided)
        return result;
    result.verdict = verdict;
    result.reason = reason;
    if (verdict != VERDICT_INVALID || reason) {
        result.violation = (Violation){0};
        result.witness = (Witness){0};
    }
    return result;
}

/* Whoever asks about a size of 0 expects nothing to be written. */
static bool other_sizes_may_write(const Study *study)
{
    bool any_open = false;
    for (int i = 0; i < study->demands.signature.size_count; i++) {
        ScalarInput size = study->demands.scalars[i];
        if (size.given && size.value.integer == 0)
            return false;
        any_open |= !size.given;
    }
    return any_open;
}

static const char UNCONFIRMED[] =
    "the results hang on math functions in different ways, and their real values do not tell them apart";

Comparison compare_by_running(Pool *pool, const Question *question, CompareOptions options)
{
    Study study;
    const char *problem = study_start(&study, pool, question, options);
    if (problem)
        return study_finish(&study, VERDICT_INVALID, problem);
    const char *obstacle = NULL;
    study_sizes(&study, &obstacle);
    if (study.unsure)
        return study_finish(&study, VERDICT_UNKNOWN, UNCONFIRMED);
    if (study.limit)
        return study_finish(&study, VERDICT_UNKNOWN, study.limit);
    if (study.result.runs > 0 && !study.has_compared && other_sizes_may_write(&study))
        return study_finish(
            &study, VERDICT_UNKNOWN,
            "neither program writes a parameter at the sizes that were run; choose some with --size");
    if (study.result.runs > 0)
        return study_finish(&study, VERDICT_TESTED, NULL);
    if (study.voided)
        return study_finish(
            &study, VERDICT_UNKNOWN,
            "BEFORE faults unless its math functions have their real values, which cannot show equality");
    if (obstacle && study.samples > 0)
        obstacle =
            pool_format(pool, "%s; %d runs focused on single cells found no fault", obstacle, study.samples);
    if (obstacle)
        return study_finish(&study, VERDICT_UNKNOWN, obstacle);
    return study_finish(&study, VERDICT_INVALID, study.result.skipped > 0 ? NULL : study.misfit);
}

Comparison compare_at_suspect(Pool *pool, const Question *question, const Suspect *suspect,
                              CompareOptions options)
{
    Study study;
    if (study_start(&study, pool, question, options))
        return study_finish(&study, VERDICT_UNKNOWN, "the inputs do not fit");
    study.suspect = suspect;
    const Signature *signature = &study.demands.signature;
    for (int i = 0; suspect->scalars && i < signature->scalars.count; i++)
        if (!study.demands.scalars[i].given &&
            dtype_is_integer((Dtype)ir_get(question->before.ir, signature->scalars.at[i]).type))
            study.demands.scalars[i] = (ScalarInput){true, {.integer = suspect->scalars[i]}};
    Pair *pair = pair_new(&study, (Wish){3, 2, true});
    if (pair && pair_cost(pair) <= CHEAP && !full_runs_obstacle(&study, pair))
        run_in_full(&study, pair);
    else if (pair)
        study_sample_suspect(&study, pair, SAMPLING_WORK);
    return study_finish(&study, VERDICT_UNKNOWN,
                        study.unsure ? UNCONFIRMED : "evaluating the suspect point showed no fault");
}

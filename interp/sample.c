/* Focused trials on a few cells of the result. They can refute, but never pass. */
#include "interp/study.h"

typedef struct {
    Study *study;
    Pair *pair;
    int64_t work;      /* that is left */
    int64_t run_limit; /* on one run */
    int caution;
} Sampler;

static TrialOutcome sample(Sampler *sampler, Pattern pattern, Cell cell, bool hunting)
{
    Study *study = sampler->study;
    Pair *pair = sampler->pair;
    if (study->decided || sampler->work <= 0 || deadline_passed(study->question->deadline))
        return TRIAL_AT_LIMIT;
    Pool *pool = pool_new(study->scratch);
    Recipe recipe = {.pattern = pattern, .seed = study->question->seed, .caution = sampler->caution};
    Source *sources = sources_make(pool, &study->demands, pair->sizes, pair->before, pair->after, recipe);
    Conditions conditions = {.sources = sources,
                             .deadline = study->question->deadline,
                             .watched = cell,
                             .focused = true,
                             .hunting = hunting,
                             .work_limit = sampler->run_limit * (pattern >= PATTERN_SPARSE ? 2 : 1)};
    Trial trial = sources ? trial_run(pool, pair, conditions) : (Trial){.outcome = TRIAL_AT_LIMIT};
    study_note(study, pair, recipe, conditions, sources, trial);
    sampler->work -= trial.work;
    sampler->caution += trial.outcome == TRIAL_SKIPPED && trial.violation.fault == FAULT_OUT_OF_BOUNDS &&
                        sampler->caution < MAX_CAUTION;
    pool_free(pool);
    return trial.outcome;
}

/* The first cell, the last, and then random ones, some of them near an edge. */
static Cell cell_choose(const Sampler *sampler, int buffer, int number)
{
    enum { EDGE = 4 };
    Tensor tensor = sampler->pair->sizes.shapes[buffer];
    int64_t *indices = NEW(sampler->pair->pool, int64_t, tensor.rank);
    for (int axis = 0; number > 0 && axis < tensor.rank; axis++) {
        uint64_t random = hash_mix(sampler->study->question->seed, (uint64_t)number << 8 | (uint64_t)axis);
        int64_t extent = tensor.shape[axis];
        int64_t index =
            number == 1 ? 0 : (int64_t)(random % (uint64_t)(number % 2 && extent > EDGE ? EDGE : extent));
        indices[axis] = number == 1 || random >> 63 ? extent - 1 - index : index;
    }
    return (Cell){buffer, indices};
}

/* Where a cell depends on too much, sparse data lets a run pass over most of it. */
static void sample_cell(Sampler *sampler, Cell cell, bool *too_long)
{
    bool compares = sampler->pair->before->compares_data || sampler->pair->after->compares_data;
    TrialOutcome outcome = *too_long ? TRIAL_AT_LIMIT : sample(sampler, PATTERN_WIDE, cell, false);
    *too_long = outcome == TRIAL_AT_LIMIT;
    if (*too_long) {
        sample(sampler, PATTERN_ZEROS, cell, false);
        sample(sampler, PATTERN_SPARSE, cell, false);
        return;
    }
    if (outcome == TRIAL_SKIPPED)
        sample(sampler, PATTERN_FRACTIONS, cell, false);
    if (compares || outcome == TRIAL_UNSURE || plan_has_index_tensors(sampler->pair->before))
        sample(sampler, PATTERN_TIES, cell, false);
    if (compares)
        sample(sampler, PATTERN_NEGATIVE, cell, false);
}

void study_sample_cells(Study *study, Pair *pair, int64_t work)
{
    enum { CELLS = 12, HUNT_SHARE = 64 };
    Sampler sampler = {study, pair, work, work / HUNT_SHARE, 0};
    int count = study->demands.signature.buffers.count;
    bool *too_long = NEW(pair->pool, bool, count);
    /* A stray access counts only if BEFORE has none, which no focused run could show. */
    if (!pair->before->may_stray && pair->after->may_stray)
        sample(&sampler, PATTERN_WIDE, (Cell){0}, true);
    sampler.run_limit = work / 6;
    for (int number = 0; number < CELLS; number++)
        for (int buffer = 0; buffer < count; buffer++)
            if (pair_writes(pair, buffer) && number < pair->sizes.shapes[buffer].count)
                sample_cell(&sampler, cell_choose(&sampler, buffer, number), &too_long[buffer]);
}

static Cell suspect_cell(const Sampler *sampler)
{
    const Suspect *suspect = sampler->study->suspect;
    const Pair *pair = sampler->pair;
    bool inside = suspect->cell != NULL;
    for (int axis = 0; inside && axis < pair->sizes.shapes[suspect->buffer].rank; axis++)
        inside =
            0 <= suspect->cell[axis] && suspect->cell[axis] < pair->sizes.shapes[suspect->buffer].shape[axis];
    if (inside)
        return (Cell){suspect->buffer, suspect->cell};
    Cell cell = suspect_result_cell(pair->pool, pair->after);
    for (int buffer = 0; !cell.indices && buffer < sampler->study->demands.signature.buffers.count; buffer++)
        if (pair_writes(pair, buffer))
            cell = cell_choose(sampler, buffer, 1);
    return cell;
}

void study_sample_suspect(Study *study, Pair *pair, int64_t work)
{
    Sampler sampler = {study, pair, work, work / 4, 0};
    bool too_long = false;
    sample_cell(&sampler, suspect_cell(&sampler), &too_long);
    /* Where BEFORE plainly cannot fault, none of it need run. */
    if (too_long && !pair->before->may_stray)
        sample(&sampler, PATTERN_WIDE, (Cell){0}, false);
}

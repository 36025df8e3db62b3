#include "proofs/annotations.h"

#include "proofs/flow/instances.h"
#include "proofs/flow/pipeline.h"
#include "proofs/flow/premises.h"
#include "proofs/terms/describe.h"
#include "proofs/terms/replace.h"

#include <string.h>

typedef struct {
    Pool *pool; /* the caller's */
    Terms *terms;
    Function function;
    const Question *question;
    Premises *premises;
    Flow *flow;
    ARRAY(const Level *) harmless;
    AnnotationCheck result;
} Check;

/* Lowering gives each iteration in flight its own copy of a buffer that lives in the loop. A shared one
 * counts as outside the threads, but lives there all the same if each iteration reads only what it wrote. */
static bool is_versioned(Flow *flow, const Level *level, const Storage *storage)
{
    if (storage->home > level->depth)
        return true;
    if (storage->parameter >= 0 || storage->scope != SCOPE_SHARED ||
        writes_inside(storage, level).count < storage->writes.count)
        return false;
    for (int i = 0; i < storage->reads.count; i++)
        if (!level_holds(level, storage->reads.at[i]) ||
            flow_source(flow, storage->reads.at[i]).depth <= level->depth)
            return false;
    return true;
}

static const char *access_text(const Check *check, const Access *access)
{
    return pool_format(check->terms->pool, "the %s at line %d", access->value ? "write" : "read",
                       ir_get(check->function.ir, access->node).at.line);
}

/* The solver's point counts only if the condition evaluates to true there. */
static void confirm(Check *check, const Level *level, const Access *first, const Access *second,
                    Meeting meeting, Term *reversed)
{
    Terms *terms = check->terms;
    Term *variables = tuple_join(terms, check->premises->scalars,
                                 tuple_join(terms, first->place.counters, meeting.second_counters));
    int64_t *found = NEW(terms->pool, int64_t, variables->count);
    if (solver_find(check->flow->solver, reversed, variables, found) != ANSWER_POSSIBLE)
        return;
    Term **values = NEW(terms->pool, Term *, variables->count);
    for (int i = 0; i < variables->count; i++)
        values[i] = term_is_float(variables->args[i]) ? variables->args[i] : term_constant(terms, found[i]);
    Term *shown = TUPLE(terms, reversed, first->index, level->value,
                        meeting_second(terms, meeting, second, level->value));
    shown = term_replace(terms, shown, variables, term_tuple(terms, values, variables->count));
    if (shown->args[0] != terms->one)
        return;
    const char *name = ir_text(check->function.ir, loop_of(check->function.ir, level->loop).variable);
    check->result.at = ir_get(check->function.ir, level->loop).at;
    check->result.broken =
        pool_format(check->pool,
                    "%s with %s = %s comes before %s with %s = %s, and both are of the cell %s of %s, but "
                    "this pipeline runs them the other way round",
                    access_text(check, first), name, term_describe(terms->pool, shown->args[2]),
                    access_text(check, second), name, term_describe(terms->pool, shown->args[3]),
                    term_describe(terms->pool, shown->args[1]), first->storage->name);
}

static bool keeps_order(Check *check, const Level *level, const Pipeline *pipeline, Access *first,
                        Access *second)
{
    Terms *terms = check->terms;
    Flow *flow = check->flow;
    Meeting meeting =
        accesses_meet(flow, first, second, level->depth + is_versioned(flow, level, first->storage));
    Timing one = pipeline_timing(pipeline, first);
    Timing other = pipeline_timing(pipeline, second);
    Term *in_text = tuple_precedes(terms, one.written, meeting_second(terms, meeting, second, other.written));
    Term *overtaken =
        tuple_precedes(terms, meeting_second(terms, meeting, second, other.pipelined), one.pipelined);
    Term *reversed = term_and(terms, meeting.condition, term_and(terms, in_text, overtaken));
    if (solver_refutes(flow->solver, reversed, EFFORT_FULL))
        return true;
    /* Where a cell only ever gets one value, storing it again early or late may do no harm. */
    Group writes = writes_inside(first->storage, level);
    bool may_be_harmless = writes.count == 1 && second->value && first->storage->parameter < 0 &&
                           flow_stores_one_value(flow, second, level->depth);
    if (!may_be_harmless && !check->result.broken)
        confirm(check, level, first, second, meeting, reversed);
    return false;
}

static bool keeps_dependences(Check *check, const Level *level, const Pipeline *pipeline)
{
    const AccessList *accesses = &check->flow->model->accesses;
    bool keeps = true;
    for (int i = level->first; i < level->end; i++)
        for (int j = level->first; j < level->end; j++) {
            Access *first = accesses->at[i];
            Access *second = accesses->at[j];
            if (first->storage == second->storage && (first->value || second->value))
                keeps &= keeps_order(check, level, pipeline, first, second);
        }
    return keeps;
}

/* Nothing is asked of arguments that the user or BEFORE's assertions rule out. */
static Premises *premises_of(Terms *terms, Solver *solver, const Question *question)
{
    Premises *premises = premises_new(terms, solver, question->before, question->scalars);
    const Model *before = model_of(terms, solver, question->before, premises->scalars, RULES_SERIAL);
    for (int i = 0; i < question->assumption_count; i++)
        premises_add_user(premises, before, &question->assumptions[i]);
    for (int i = 0; !before->unsupported && i < before->obligations.count; i++) {
        const Obligation *obligation = &before->obligations.at[i];
        if (obligation_is_assertion(before, obligation) && term_is_over_sizes(obligation->place.guard))
            premises_assume(premises, term_not(terms, obligation->place.guard));
    }
    return premises;
}

static void check_pipelines(Check *check)
{
    Terms *terms = check->terms;
    Solver *solver = solver_new(terms, NULL);
    check->premises = premises_of(terms, solver, check->question);
    Model *model = model_of(terms, solver, check->function, check->premises->scalars, RULES_ALL);
    check->flow = flow_new(solver, model, NEW(terms->pool, Gaps, 1));
    for (int i = 0; !model->unsupported && i < model->levels.count; i++) {
        const Level *level = model->levels.at[i];
        const Pipeline *pipeline = pipeline_of(model, level);
        if (pipeline && keeps_dependences(check, level, pipeline))
            PUSH(terms->pool, check->harmless, level);
    }
}

/* A double buffer asks a pipeline for two copies of what its block writes. */
static bool doubles_own_buffers(const Check *check, const Level *level, Id block)
{
    const AccessList *accesses = &check->flow->model->accesses;
    bool inside = false;
    for (int i = level->first; i < level->end; i++) {
        const Access *access = accesses->at[i];
        if (access->place.block != block || !access->value)
            continue;
        if (!is_versioned(check->flow, level, access->storage))
            return false;
        inside = true;
    }
    return inside;
}

static bool is_cleared(const Check *check, Annotation annotation)
{
    bool is_schedule = strcmp(annotation.key, "software_pipeline_stage") == 0 ||
                       strcmp(annotation.key, "software_pipeline_order") == 0;
    for (int i = 0; i < check->harmless.count; i++) {
        const Level *level = check->harmless.at[i];
        if (is_schedule ? level->loop == annotation.owner
                        : strcmp(annotation.key, "double_buffer_scope") == 0 &&
                              doubles_own_buffers(check, level, annotation.owner))
            return true;
    }
    return false;
}

static void clear_annotations(void *argument)
{
    Check *check = argument;
    check_pipelines(check);
    Annotations left = {0};
    for (int i = 0; i < check->result.unchecked.count; i++)
        if (!is_cleared(check, check->result.unchecked.at[i]))
            PUSH(check->pool, left, check->result.unchecked.at[i]);
    check->result.unchecked = left;
}

AnnotationCheck annotations_check(Pool *pool, const Question *question, Function function)
{
    Check check = {.pool = pool,
                   .function = function,
                   .question = question,
                   .result.unchecked = annotations_active(pool, function)};
    if (check.result.unchecked.count == 0)
        return check.result;
    Pool *scratch = pool_new(pool);
    check.terms = terms_new(scratch, question->deadline);
    terms_attempt(check.terms, clear_annotations, &check);
    pool_free(scratch);
    return check.result;
}

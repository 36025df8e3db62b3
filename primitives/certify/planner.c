#include "primitives/certify/supply.h"

#include <string.h>

typedef struct {
    Dtype type;
    int position;
    Id variable;
} Carrier;

struct Planner {
    Pool *pool;
    Ir *ir;
    Facts premises;
    Deadline deadline;
    ARRAY(Carrier) carriers;
};

Planner *planner_new(Pool *pool, Ir *ir, Facts premises, Deadline deadline)
{
    Planner *planner = NEW(pool, Planner, 1);
    *planner = (Planner){pool, ir, premises, deadline, {0}};
    return planner;
}

Id planner_accumulator(Planner *planner, Dtype type, int position)
{
    for (int i = 0; i < planner->carriers.count; i++)
        if (planner->carriers.at[i].type == type && planner->carriers.at[i].position == position)
            return planner->carriers.at[i].variable;
    const char *name = position == 0 ? "so_far" : "other_so_far";
    Node node = {.op = OP_VAR, .type = (int)type, .k = ir_add_text(planner->ir, name, strlen(name))};
    Id variable = ir_make(planner->ir, node);
    PUSH(planner->pool, planner->carriers, (Carrier){type, position, variable});
    return variable;
}

static bool spot_writes(const Outline *outline, const Spot *spot, const Target *target)
{
    for (int i = 0; i < outline->writes.count; i++)
        if (outline->writes.at[i]->target == target && spot_holds(spot, outline->writes.at[i]))
            return true;
    return false;
}

/* A supply reads only from statements before its own writes, so the recursion ends. */
static Supply *supply_from(Survey *survey, Target *target, Spot *sequence, SpotList parts)
{
    Outline *outline = &survey->outline;
    for (int i = 0; i < survey->supplies.count; i++) {
        Supply *known = survey->supplies.at[i];
        if (known->target == target && known->sequence == sequence && known->parts.count == parts.count)
            return known;
    }
    Supply *supply = NEW(outline->pool, Supply, 1);
    *supply = (Supply){target, sequence, parts, .lessons = NEW(outline->pool, Id, parts.count)};
    supply_chart(outline, supply);
    supply_define(survey, supply);
    PUSH(outline->pool, survey->supplies, supply);
    return supply;
}

Supply *supply_for_load(Survey *survey, const Spot *write, Id buffer)
{
    Outline *outline = &survey->outline;
    Target *target = outline_target(outline, buffer);
    for (const Spot *spot = write; target && spot->parent; spot = spot->parent) {
        Spot *sequence = spot->parent;
        SpotList parts = {0};
        for (int i = 0; sequence->kind == SPOT_SEQUENCE && sequence->parts.at[i] != spot; i++)
            if (spot_writes(outline, sequence->parts.at[i], target))
                PUSH(outline->pool, parts, sequence->parts.at[i]);
        if (parts.count > 0)
            return supply_from(survey, target, sequence, parts);
    }
    return NULL;
}

static Id untouched_claim(Ir *ir, Id buffer)
{
    Id member = plan_node(ir, 0, buffer, NIL, NIL, NIL);
    Id definition = plan_node(ir, 0, plan_node(ir, 0, member, member, NIL, NIL), NIL, NIL, NIL);
    return plan_node(ir, CLAIM_UNTOUCHED, definition, NIL, NIL, NIL);
}

typedef struct {
    Survey survey;
    Id function;
    FunctionPlan plan;
} Job;

static void plan_parameters(void *argument)
{
    Job *job = argument;
    Outline *outline = &job->survey.outline;
    Ir *ir = outline->ir;
    outline_read(outline, &job->survey.planner->premises, job->function);
    SpotList body = {&outline->root, 1, 1};
    ARRAY(Id) untouched = {0}, lessons = {0}, finals = {0};
    FOR_EACH (parameter, ir, ir_get(ir, job->function).a) {
        if (ir_get(ir, parameter).op != OP_BUFFER)
            continue;
        PUSH(outline->pool, untouched, untouched_claim(ir, parameter));
        Target *target = outline_target(outline, parameter);
        if (!target)
            continue;
        Id lesson = supply_lesson(&job->survey, supply_from(&job->survey, target, NULL, body), 0);
        if (lessons.count == 0 || lessons.at[lessons.count - 1] != lesson)
            PUSH(outline->pool, lessons, lesson);
        PUSH(outline->pool, finals, ir_get(ir, lesson).a);
    }
    job->plan =
        (FunctionPlan){ir_list(ir, untouched.at, untouched.count), ir_list(ir, lessons.at, lessons.count),
                       ir_list(ir, finals.at, finals.count), NULL};
}

FunctionPlan plan_function(Planner *planner, Id function, Restater *restater, void *context)
{
    Pool *pool = pool_new(planner->pool);
    Terms *terms = terms_new(pool, planner->deadline);
    Job job = {
        {{.pool = pool, .ir = planner->ir, .terms = terms}, planner, restater, context, {0}}, function, {0}};
    if (!terms_attempt(terms, plan_parameters, &job))
        job.plan = (FunctionPlan){.failure = terms->limit_reached};
    return job.plan;
}

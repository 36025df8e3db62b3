#include "primitives/certify/selections.h"
#include "proofs/terms/replace.h"
#include "spec/signature.h"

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
    Selectors selectors;
    bool has_planned;
};

Id scalars_end(Pool *pool, const Ir *ir, Id function)
{
    Signature signature = signature_of(pool, (Function){ir, function});
    Id youngest = NIL;
    for (int i = 0; i < signature.scalars.count; i++)
        youngest = signature.scalars.at[i] > youngest ? signature.scalars.at[i] : youngest;
    return youngest + 1;
}

Planner *planner_new(Pool *pool, Ir *ir, Facts premises, Deadline deadline)
{
    Planner *planner = NEW(pool, Planner, 1);
    *planner = (Planner){pool, ir, premises, .deadline = deadline};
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

void supplies_add(Outline *outline, SupplyList *list, Supply *supply)
{
    for (int i = 0; i < list->count; i++)
        if (list->at[i] == supply)
            return;
    if (supply)
        PUSH(outline->pool, *list, supply);
}

/* The first write to the target under the spot, or NULL. */
static const Spot *write_under(const Outline *outline, const Spot *spot, const Target *target)
{
    for (int i = 0; i < outline->writes.count; i++)
        if (outline->writes.at[i]->target == target && spot_holds(spot, outline->writes.at[i]))
            return outline->writes.at[i];
    return NULL;
}

static Supply *supply_from(Survey *survey, Target *target, SpotList parts)
{
    Outline *outline = &survey->outline;
    for (int i = 0; i < survey->supplies.count; i++) {
        Supply *known = survey->supplies.at[i];
        if (known->target != target || known->parts.at[known->parts.count - 1] != parts.at[parts.count - 1])
            continue;
        if (known->own == NIL)
            terms_give_up(outline->terms, "two buffers are computed from each other");
        return known;
    }
    Supply *supply = NEW(outline->pool, Supply, 1);
    *supply = (Supply){target, parts, .lessons = NEW(outline->pool, Id, parts.count)};
    PUSH(outline->pool, survey->supplies, supply);
    supply_chart(outline, supply);
    supply_define(survey, supply);
    supply->pieces = supply_pieces(outline, supply);
    return supply;
}

/* The statements before the spot in the sequences around it that write the target, back to where that gets
 * its first values. */
static SpotList parts_before(Outline *outline, const Spot *spot, const Target *target)
{
    const Spot *parent = spot->parent;
    SpotList near = {0};
    if (!parent)
        return near;
    for (int i = 0; parent->kind == SPOT_SEQUENCE && parent->parts.at[i] != spot; i++)
        if (write_under(outline, parent->parts.at[i], target))
            PUSH(outline->pool, near, parent->parts.at[i]);
    if (near.count > 0 && !write_updates(outline, write_under(outline, near.at[0], target)))
        return near;
    SpotList parts = parts_before(outline, parent, target);
    for (int i = 0; i < near.count; i++)
        PUSH(outline->pool, parts, near.at[i]);
    return parts;
}

/* The outermost loop around the last part that the reduction began in or before, if a loop from there down
 * has yet to finish it; else NULL. */
static Spot *unfinished_loop(Outline *outline, SpotList parts, const Target *target)
{
    Terms *terms = outline->terms;
    Spot *last = parts.at[parts.count - 1];
    Term *offsets = spot_offsets(outline, last, write_under(outline, last, target));
    Term *index = write_under(outline, last, target)->index;
    Spot *outermost = NULL;
    bool is_unfinished = false;
    for (Spot *loop = last->parent; loop; loop = loop->parent) {
        if (loop->kind != SPOT_LOOP || loop->counter == terms->zero)
            continue;
        bool decides_init = term_mentions(terms, offsets, TUPLE(terms, loop->counter));
        bool follows_init = !spot_holds(loop, parts.at[0]);
        outermost = decides_init || follows_init ? loop : outermost;
        is_unfinished |=
            decides_init || (follows_init && !term_mentions(terms, index, TUPLE(terms, loop->counter)));
    }
    return is_unfinished ? outermost : NULL;
}

Supply *supply_for_load(Survey *survey, const Spot *write, Id buffer)
{
    Target *target = outline_target(&survey->outline, buffer);
    SpotList parts = target ? parts_before(&survey->outline, write, target) : (SpotList){0};
    if (parts.count == 0)
        return NULL;
    Spot *loop = unfinished_loop(&survey->outline, parts, target);
    if (loop) {
        parts = parts.count > 1 ? parts_before(&survey->outline, loop, target) : (SpotList){0};
        PUSH(survey->outline.pool, parts, loop);
    }
    return supply_from(survey, target, parts);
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
    Planner *planner = job->survey.planner;
    outline_read(outline, &planner->premises, job->function);
    if (!planner->has_planned)
        selectors_find(&job->survey, planner->pool);
    planner->has_planned = true;
    SpotList body = {&outline->root, 1, 1};
    ARRAY(Id) start = {0}, lessons = {0}, finals = {0};
    for (int i = 0; i < planner->selectors.count; i++)
        PUSH(outline->pool, start, planner->selectors.at[i]);
    FOR_EACH (parameter, ir, ir_get(ir, job->function).a) {
        if (ir_get(ir, parameter).op != OP_BUFFER)
            continue;
        PUSH(outline->pool, start, untouched_claim(ir, parameter));
        Target *target = outline_target(outline, parameter);
        if (!target)
            continue;
        Id lesson = ir_get(ir, supply_lessons(&job->survey, supply_from(&job->survey, target, body), 0)).a;
        if (lessons.count == 0 || lessons.at[lessons.count - 1] != lesson)
            PUSH(outline->pool, lessons, lesson);
        PUSH(outline->pool, finals, ir_get(ir, lesson).a);
    }
    job->plan = (FunctionPlan){ir_list(ir, start.at, start.count), ir_list(ir, lessons.at, lessons.count),
                               ir_list(ir, finals.at, finals.count), safety_hints(&job->survey), NULL};
}

FunctionPlan plan_function(Planner *planner, Id function, Restater *restater, void *context)
{
    Pool *pool = pool_new(planner->pool);
    Terms *terms = terms_new(pool, planner->deadline);
    Job job = {{{.pool = pool, .ir = planner->ir, .terms = terms},
                planner,
                restater,
                context,
                {0},
                &planner->selectors},
               function,
               {0}};
    if (!terms_attempt(terms, plan_parameters, &job))
        job.plan = (FunctionPlan){.failure = terms->limit_reached};
    return job.plan;
}

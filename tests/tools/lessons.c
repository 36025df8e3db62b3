/* Plans the lessons of each program in the right records on standard input, and asks the kernel whether they
 * teach every parameter. Prints a line for each program, with tabs between the record, the step (-1 for the
 * original), and `taught` or why not. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "primitives/certify/planner.h"
#include "primitives/kernel/flow/walk.h"
#include "primitives/kernel/logic/oracle.h"
#include "primitives/schedule/verify.h"
#include "spec/reader.h"

enum { SECONDS = 5 };

static Facts premises_for(Pool *pool, Ir *ir, Id function, Deadline deadline)
{
    Facts premises = function_premises(&(Schedule){.ir = ir, .pool = pool}, function,
                                       (VerifyOptions){.deadline = deadline});
    premises.fixed = scalars_end(pool, ir, function);
    return premises;
}

static bool knows(Known known, Id claim)
{
    for (int i = 0; i < MAX_KNOWN; i++)
        if (known.at[i] == claim)
            return true;
    return false;
}

static bool plan_teaches(Core core, const Ir *ir, Facts premises, Id function, FunctionPlan plan)
{
    Known known = {0};
    FOR_EACH (claim, ir, plan.start)
        known = known_with(known, claim);
    known = statement_teaches(core, premises, known, ir_get(ir, function).b, plan.lessons, WALK_DEPTH);
    FOR_EACH (claim, ir, plan.finals)
        if (!knows(known, claim))
            return false;
    return true;
}

static void report(Pool *pool, const char *label, const char *text)
{
    Module *module = module_read(pool, text, strlen(text));
    for (int i = 0; i < module->kernels.count; i++) {
        Id function = module->kernels.at[i].function;
        Oracle oracle = {.pool = pool, .deadline = {clock_seconds() + SECONDS, NULL}};
        Core core = {&module->ir->arena, &oracle};
        if (function == NIL) {
            printf("%s\tunsupported\n", label);
            continue;
        }
        Facts premises = premises_for(pool, module->ir, function, oracle.deadline);
        FunctionPlan plan =
            plan_function(planner_new(pool, module->ir, premises, oracle.deadline), function, NULL, NULL);
        const char *outcome = plan.failure ? plan.failure
                              : plan_teaches(core, module->ir, premises, function, plan)
                                  ? "taught"
                                  : "the kernel refuses";
        printf("%s\t%s\n", label, outcome);
    }
}

static bool is_right(const json_t *labelled, bool otherwise)
{
    const char *verdict = json_string_value(json_object_get(labelled, "verdict"));
    return verdict ? strcmp(verdict, "same") == 0 : otherwise;
}

/* A schedule may be wrong for some steps and then come right again. */
static void report_record(const json_t *record)
{
    const json_t *steps = json_object_get(record, "steps");
    int count = (int)json_array_size(steps);
    bool right = true;
    for (int i = -1; i < count; i++) {
        const json_t *step = json_array_get(steps, (size_t)i);
        right = is_right(step, right);
        if (i >= 0 && i + 1 < count && !right)
            continue;
        Pool *pool = pool_new(NULL);
        const char *id = json_string_value(json_object_get(record, "id"));
        report(pool, pool_format(pool, "%s\t%d", id, i),
               json_string_value(step ? json_object_get(step, "after") : json_object_get(record, "before")));
        pool_free(pool);
    }
}

int main(void)
{
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0;) {
        json_t *record = json_loads(line, 0, NULL);
        if (record && is_right(record, true))
            report_record(record);
        json_decref(record);
    }
    free(line);
    return 0;
}

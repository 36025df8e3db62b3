/* Answers as JSON. The text for people is made from that alone (render.h), so the two cannot disagree. */
#ifndef LIB_REPORT_H
#define LIB_REPORT_H
#include "lib/decide.h"
#include "lib/json.h"

typedef struct {
    json_t *json;
    TirproofStatus status;
    Arrays arrays;
} Report;

const char *verdict_name(Verdict verdict);
const char *fault_name(Fault fault);

Report report_new(Pool *pool);
void report_remark(Pool *pool, json_t *json, Remark remark);
void report_obstacle(Pool *pool, Report *report, Obstacle obstacle);
void decision_add_assumptions(Pool *pool, const Decision *decision, Texts *texts);
void report_fixed_sizes(json_t *json, const Ir *ir, const Arguments *arguments);

/* With the option "save-inputs", also saves the witness: in `subfolder` unless that is NULL. */
void report_decision(Pool *pool, Report *report, const Pair *pair, const Decision *decision,
                     const char *subfolder);

/* Attaches the arrays if the job wants them, and saves them if there is a folder. */
void report_arrays(Pool *pool, Report *report, const TirproofJob *job, const char *folder, Function function,
                   Inputs arrays);

TirproofAnswer report_answer(Pool *pool, const TirproofJob *job, const Report *report);

/* Delivers the obstacle as an error, if it exists. */
bool call_is_blocked(Call *call, Obstacle obstacle);

#endif

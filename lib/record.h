/* One line of an audit. */
#ifndef LIB_RECORD_H
#define LIB_RECORD_H
#include "lib/files.h"
#include "lib/report.h"

/* Adds a verdict to the report, and replaces its "id" if the record has one. */
void record_judge(Pool *pool, const TirproofJob *job, Line line, Report *report);

/* From the value of "sizes", which may be NULL. Returns NULL, or what is wrong with it. */
const char *record_sizes_read(Pool *pool, json_t *object, NamedSizes *sizes);

/* The verdicts of an earlier audit, by id. */
Obstacle baseline_load(Pool *pool, const TirproofJob *job, json_t **baseline);

/* Whether the verdict or the fault has changed; if so, the report says what it was. */
bool baseline_compare(Pool *pool, const json_t *baseline, json_t *report);

#endif

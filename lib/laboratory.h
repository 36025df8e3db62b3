/* What `fuzz` and `reduce` share. */
#ifndef LIB_LABORATORY_H
#define LIB_LABORATORY_H
#include "fuzz/lab.h"
#include "lib/report.h"

/* By the job's options, with the checker as referee. The adapter is stopped with the call's pool. */
Obstacle lab_set_up(Call *call, Lab *lab);

/* The same lab, where a step must be right at these sizes too. */
Lab lab_at_sizes(Pool *pool, Lab lab, NamedSizes sizes);

/* One line for people: the signature and the symptom. */
const char *finding_headline(Pool *pool, const json_t *record);

#endif

/* The audit of our own side conditions. Each symptom has the condition as its cause. */
#ifndef FUZZ_LEGALITY_H
#define FUZZ_LEGALITY_H
#include "fuzz/lab.h"

/* What comes of a step that a planner has refused, without the condition. */
Symptom legality_force(Pool *pool, const Lab *lab, const Snapshot *snapshot);

/* Whether we refuse a step that another implementation has made rightly. */
Symptom legality_compare(Pool *pool, const Lab *lab, const Snapshot *snapshot);

#endif

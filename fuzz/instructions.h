/* Random requests for each of TVM's transforming instructions, most of them near the edge of legality. */
#ifndef FUZZ_INSTRUCTIONS_H
#define FUZZ_INSTRUCTIONS_H
#include "fuzz/chance.h"
#include "fuzz/outline.h"
#include "fuzz/programs.h"

enum { TRANSFORM_COUNT = 41 };

typedef struct Proposal Proposal;

typedef struct {
    const char *name, *kind; /* "cache_read", and as in a trace's JSON, "CacheRead" */
    const char *(*arguments)(Proposal *);
    int weight;
    int fertility; /* in percent: how often a schedule goes on from its result */
    unsigned themes;
    bool promises_nothing;
} Transform;

extern const Transform transforms[TRANSFORM_COUNT];

/* NULL if there is none of that name. */
const Transform *transform_named(const char *name);

/* An instruction that often gives this one something to work on. */
const Transform *transform_prelude(Chance *chance, const Transform *transform);

/* A move; NULL if the program offers nothing to apply it to. */
const char *transform_propose(Pool *pool, Chance *chance, const Transform *transform, const Outline *outline);

#endif

/* What a planner hands to the kernel. The contract is about `before`, the premises, `lane` and `fresh`;
 * the rest is not trusted. */
#ifndef PRIMITIVES_KERNEL_PROPOSAL_H
#define PRIMITIVES_KERNEL_PROPOSAL_H
#include "primitives/kernel/logic/formula.h"

/* See tiling.h. */
typedef struct {
    Id flat;   /* the loop, or ERR for a plan that re-indexes nothing */
    Id ranges; /* [range], outermost first */
} Tiles;

typedef struct {
    Id before, after; /* functions */
    Tiles tiling;
    Id lane;        /* the variable of a loop that becomes concurrent */
    Id fresh;       /* [lifetime] buffers that are fresh in each iteration of that loop */
    Id owners;      /* a [entry], b [supply] (see owners.h), c lane, k how many scratch buffers */
    Id course;      /* see dataflow.h */
    Facts premises; /* about the scalar parameters */
} Proposal;

#endif

/* What a planner hands to the kernel. The contract is about `before` and the premises; the rest is not
 * trusted. */
#ifndef PRIMITIVES_KERNEL_PROPOSAL_H
#define PRIMITIVES_KERNEL_PROPOSAL_H
#include "primitives/kernel/formula.h"

/* See tiling.h. */
typedef struct {
    Id flat;   /* the loop, or ERR for a plan that re-indexes nothing */
    Id ranges; /* [range], outermost first */
} Tiles;

typedef struct {
    Id before, after; /* functions */
    Tiles tiling;
    Id owners;      /* see owners.h */
    Id course;      /* see dataflow.h */
    Facts premises; /* about the scalar parameters */
} Proposal;

#endif

/* Which instances of an access touch a cell. */
#ifndef PROOFS_FLOW_INSTANCES_H
#define PROOFS_FLOW_INSTANCES_H
#include "proofs/flow/facts.h"
#include "proofs/terms/invert.h"

/* The counters of the loops around an access, from the one at `depth` inwards. */
Term *inner_counters(Terms *terms, const Access *access, int depth);

/* With those counters at these values, the access happens and touches `cell`. */
Term *instance_touches(Terms *terms, const Access *access, int depth, const Term *values, Term *cell);

/* A witness for region cover: an instance that writes `storage->cell`, within one iteration of the outer
 * loops. */
typedef struct Image {
    Inverse witness;
    Term *covers; /* over the outer counters and the cell: the witness is such an instance */
    Memo exact;
} Image;

Image *write_image(Flow *flow, Access *write, int depth);

/* One whose witness is shown to be the last such instance, wherever there is any; or NULL. */
const Image *write_last_image(Flow *flow, Access *write, int depth);

/* Whether no such instance is in an earlier iteration of the loop at `depth` than write_image's witness. */
bool image_is_earliest(Flow *flow, Access *write, int depth);

/* Whether the witness is found for every cell that the access touches. */
bool image_covers(Flow *flow, Access *write, int depth, Access *access);

/* The same for the write itself: where `covers` fails, nothing is written. */
bool image_is_exact(Flow *flow, Access *write, int depth);

/* Two instances that touch one cell, in one iteration of the first `depth` loops, which are common
 * to both. */
typedef struct {
    Term *condition;       /* over the first access's own counters, and those below */
    Term *second_counters; /* a counter is the first's where it is known to be equal */
} Meeting;

Meeting accesses_meet(Flow *flow, Access *first, Access *second, int depth);

/* A term over the counters of the second access, at the meeting. */
Term *meeting_second(Terms *terms, Meeting meeting, const Access *second, Term *term);

/* Whether no iteration of the loop at `depth` that is earlier than the current one has `write` write the
 * cell. */
bool cell_is_new_to_iteration(Flow *flow, Access *write, int depth, Term *context, Term *cell);

/* The writes of one storage inside one loop. */
typedef struct {
    Access **at;
    int count;
} Group;

Group writes_inside(const Storage *storage, const Level *level);

/* Dominance: whether, for each cell and within an iteration of the first `depth` loops, every instance of a
 * write comes before every instance of the writes that follow it in the text. */
bool group_is_in_sequence(Flow *flow, Group group, int depth);

#endif

/* The parts of the placement rules that the text alone decides. Both engines use them. */
#ifndef SPEC_PLACEMENT_H
#define SPEC_PLACEMENT_H
#include "spec/forms.h"

typedef struct Placement Placement;

Placement *placement_of(Pool *pool, Function function);

/* [lifetime] The OP_FOR in each iteration of which an allocated buffer is fresh, or NIL if it is fresh only
 * once. It is never further out than the innermost loop around the allocation. */
Id placement_home(const Placement *placement, Id buffer);

/* [lifetime] Whether that is the loop of this variable, or one inside it. */
bool placement_is_fresh_in(const Placement *placement, Id buffer, Id variable);

/* [race] Whether `block` is inside a threadIdx loop and has the form of a reduction (the twelve conditions),
 * and `loop` feeds its reduce iterators. */
bool placement_feeds_reduction(const Placement *placement, Id block, Id loop);

/* [race] Whether, besides, `loop` is a threadIdx loop and does not feed the accumulators' indices. Whether
 * the combiner and T.init allow it is for an engine to decide. */
bool placement_reduces_across(const Placement *placement, Id block, Id loop);

#endif

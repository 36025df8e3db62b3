/* Passes the regions that were detected for a block through the kernel (primitives/kernel/state/footprints.h). */
#ifndef PRIMITIVES_SCHEDULE_FOOTPRINTS_H
#define PRIMITIVES_SCHEDULE_FOOTPRINTS_H
#include "primitives/schedule/rewrite.h"

/* With the whole buffer for each of its regions that is not proved to contain the loads or the stores. Under
 * a T.init, a load may lie in the region that is written instead. */
Block block_widened(Schedule *s, Block block);

#endif

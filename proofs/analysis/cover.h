/* Whether what is read has been written by then. */
#ifndef PROOFS_ANALYSIS_COVER_H
#define PROOFS_ANALYSIS_COVER_H
#include "proofs/analysis/inquiry.h"

/* For `depth`: each write must come in the same iteration of all the loops that it shares with the read. */
enum { UNDER_COMMON_LOOPS = MAX_LOOP_DEPTH + MAX_RANK };

/* That each instance of the read comes after one of the writes has stored its cell, within an iteration of
 * the first `depth` loops. */
Conjecture cover_conjecture(Inquiry *inquiry, Access *read, AccessList writes, int depth);

/* The writes to a storage among the accesses numbered from `first` to below `end`. */
AccessList writes_among(Inquiry *inquiry, const Storage *storage, int first, int end);

/* The read's cover, but only for the cells that one of the writes touches in the subtree. */
Finding covered_where_written(Inquiry *inquiry, Conjecture cover, Access *read, AccessList writes,
                              Subtree subtree);

Inquire region_cover;

/* Each cell that the body both reads and writes has been written by the init before it is read. */
Inquire init_comes_first;

#endif

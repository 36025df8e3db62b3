/* TVM's rules, which go by declared regions and iterator kinds, and mostly by whole buffers. */
#ifndef PROOFS_ANALYSIS_DECLARED_H
#define PROOFS_ANALYSIS_DECLARED_H
#include "proofs/analysis/inquiry.h"

bool visit_is_inside(const Visit *visit, const Level *loop);

/* Once, before any of the questions below. */
void declared_writes_index(Inquiry *inquiry);

bool declared_dominant(const Inquiry *inquiry, const Visit *visit, Subtree subtree);
bool declared_reads_own_output(const Inquiry *inquiry, const Visit *visit);
bool declared_reduce_indexes_output(const Inquiry *inquiry, const Visit *visit);
bool declared_write_after_read(const Inquiry *inquiry, const Visit *visit, Subtree scope);

Inquire declared_region_cover;

#endif

/* What an access counts as. */
#ifndef PROOFS_ANALYSIS_ROLES_H
#define PROOFS_ANALYSIS_ROLES_H
#include "proofs/flow/model.h"

typedef enum {
    USE_READ,
    USE_WRITE,
    USE_OPAQUE,
    USE_UPDATE /* under a block with an init, a read of a cell that its own block surely writes */
} Use;

Use access_use(const Model *model, const Access *access);

/* Like USE_UPDATE, but a condition may skip the write. TVM leaves all such reads undeclared. */
bool access_may_update(const Model *model, const Access *access);

/* Its predicate and bindings aside. */
static inline bool visit_holds(const Visit *visit, const Access *access)
{
    return visit->first <= access->number && access->number < visit->end;
}

#endif

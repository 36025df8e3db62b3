#include "proofs/analysis/roles.h"

static bool is_under_init(const Model *model, const Visit *visit)
{
    while (visit && block_of(model->function.ir, visit->block).init == NIL)
        visit = visit->parent;
    return visit;
}

static bool is_written_back(const Model *model, const Access *read, bool surely)
{
    const Visit *visit = read->place.visit;
    const AccessList *writes = &read->storage->writes;
    for (int i = 0; is_under_init(model, visit) && i < writes->count; i++) {
        const Access *write = writes->at[i];
        if (write->place.visit == visit && write->index == read->index &&
            (!surely || term_and(model->terms, read->place.guard, write->place.guard) == read->place.guard))
            return true;
    }
    return false;
}

bool access_may_update(const Model *model, const Access *access)
{
    return !access->value && is_written_back(model, access, false);
}

Use access_use(const Model *model, const Access *access)
{
    if (access->mask == MASK_OPAQUE)
        return USE_OPAQUE;
    if (access->value)
        return USE_WRITE;
    return is_written_back(model, access, true) ? USE_UPDATE : USE_READ;
}

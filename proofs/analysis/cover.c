#include "proofs/analysis/cover.h"

#include "proofs/terms/replace.h"

/* With its counters from `depth` inwards at `values`, the write comes before the read's instance. */
static Term *comes_before(Terms *terms, const Access *write, const Term *values, int depth,
                          const Access *read)
{
    int shared = places_common_depth(&write->place, &read->place) - depth;
    const Term *theirs = term_tuple(terms, values->args, shared);
    const Term *ours = term_tuple(terms, read->place.counters->args + depth, shared);
    return write->number < read->number ? term_not(terms, tuple_precedes(terms, ours, theirs))
                                        : tuple_precedes(terms, theirs, ours);
}

static Term *witnessed(Inquiry *inquiry, Access *read, Access *write, int depth)
{
    Terms *terms = inquiry->terms;
    const Image *image = write_image(inquiry->flow, write, depth);
    Term *earlier = comes_before(terms, write, image->witness.values, depth, read);
    return term_replace(terms, term_and(terms, image->covers, earlier), write->storage->cell, read->index);
}

/* A condition that is enough for the cover. The nearest witnesses are the likeliest, so they come first. */
static Term *some_witness(Inquiry *inquiry, Access *read, AccessList writes, int depth, Term *context)
{
    Terms *terms = inquiry->terms;
    Term *any = terms->zero;
    for (int out = 0; out <= read->place.depth; out++)
        for (int i = 0; i < writes.count; i++) {
            int fixed = places_common_depth(&writes.at[i]->place, &read->place) - out;
            if (writes.at[i]->mask || (out > 0 && fixed < depth))
                continue;
            Term *one = witnessed(inquiry, read, writes.at[i], fixed);
            if (solver_proves(inquiry->solver, context, one, writes.count == 1 ? EFFORT_FULL : EFFORT_QUICK))
                return terms->one;
            any = term_or(terms, any, one);
        }
    return any;
}

Conjecture cover_conjecture(Inquiry *inquiry, Access *read, AccessList writes, int depth)
{
    Terms *terms = inquiry->terms;
    Conjecture cover = {
        .context = inquiry_happens(inquiry, read), .first = {.access = read}, .impossible = terms->zero};
    cover.goal = some_witness(inquiry, read, writes, depth, cover.context);
    for (int i = 0; cover.goal != terms->one && i < writes.count; i++) {
        Access *write = flow_settle(inquiry->flow, writes.at[i]);
        int common = places_common_depth(&write->place, &read->place);
        int fixed = depth < common ? depth : common;
        const Term *values = variables_clone(terms, inner_counters(terms, write, fixed));
        Term *stores = term_and(terms, instance_touches(terms, write, fixed, values, read->index),
                                comes_before(terms, write, values, fixed, read));
        cover.impossible = term_or(terms, cover.impossible, stores);
    }
    return cover;
}

AccessList writes_among(Inquiry *inquiry, const Storage *storage, int first, int end)
{
    AccessList among = {0};
    for (int i = 0; i < storage->writes.count; i++)
        if (first <= storage->writes.at[i]->number && storage->writes.at[i]->number < end)
            PUSH(inquiry->terms->pool, among, storage->writes.at[i]);
    return among;
}

/* [lifetime] What an earlier lifetime of the buffer held does not count. */
Finding region_cover(Inquiry *inquiry, const Visit *visit, Subtree subtree)
{
    (void)subtree;
    Finding all = finding_yes();
    for (int i = visit->reached; i < visit->end && all.truth != TRUTH_NO; i++) {
        Access *read = inquiry->model->accesses.at[i];
        const Storage *storage = read->storage;
        if (read->value || read->mask == MASK_OPAQUE || storage->parameter >= 0 ||
            !storage_is_outside(storage, visit))
            continue;
        Conjecture cover = cover_conjecture(inquiry, read, storage->writes, storage->home);
        cover.denial = pool_format(inquiry->terms->pool, "it reads a cell of %s that has not been written",
                                   storage->name);
        all = finding_least(all, conjecture_decide(inquiry, cover));
    }
    return all;
}

Finding covered_where_written(Inquiry *inquiry, Conjecture cover, Access *read, AccessList writes,
                              Subtree subtree)
{
    Finding all = finding_yes();
    for (int i = 0; cover.goal != inquiry->terms->one && i < writes.count && all.truth != TRUTH_NO; i++) {
        Conjecture meeting = inquiry_meeting(inquiry, read, writes.at[i], subtree);
        meeting.goal = cover.goal;
        meeting.impossible = cover.impossible;
        meeting.denial = cover.denial;
        all = finding_least(all, conjecture_decide(inquiry, meeting));
    }
    return all;
}

/* A buffer that the init leaves alone is no accumulator if the body fills it before reading it. */
Finding init_comes_first(Inquiry *inquiry, const Visit *visit, Subtree subtree)
{
    Finding all = finding_yes();
    for (int i = visit->body; i < visit->end && all.truth != TRUTH_NO; i++) {
        Access *read = inquiry->model->accesses.at[i];
        if (read->value)
            continue;
        AccessList inits = writes_among(inquiry, read->storage, visit->first, visit->body);
        AccessList updates = writes_among(inquiry, read->storage, visit->body, visit->end);
        if (updates.count == 0 || block_of(inquiry->ir, visit->block).init == NIL ||
            (inits.count == 0 && !storage_is_outside(read->storage, visit)))
            continue;
        Conjecture cover =
            cover_conjecture(inquiry, read, inits.count > 0 ? inits : updates, read->storage->home);
        cover.denial =
            pool_format(inquiry->terms->pool, "it updates a cell of %s that its init has not written",
                        read->storage->name);
        all = finding_least(all, access_use(inquiry->model, read) == USE_UPDATE
                                     ? conjecture_decide(inquiry, cover)
                                     : covered_where_written(inquiry, cover, read, updates, subtree));
    }
    return all;
}

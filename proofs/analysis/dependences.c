#include "proofs/analysis/dependences.h"

#include "proofs/analysis/cover.h"
#include "proofs/terms/replace.h"

/* That the two never touch one cell. `deed` is what the block of the second would do to it. */
static Finding never_meet(Inquiry *inquiry, Access *first, Access *second, Subtree subtree, const char *deed)
{
    Conjecture apart = inquiry_meeting(inquiry, first, second, subtree);
    if (apart.context == inquiry->terms->zero)
        return finding_yes();
    apart.denial = pool_format(inquiry->terms->pool, "%s %s a cell of %s that it %s",
                               inquiry_describe(inquiry, second->place.visit), deed, first->storage->name,
                               first->value ? "writes" : "reads");
    return conjecture_decide(inquiry, apart);
}

/* At a meeting of a read and a write, the read comes first. */
static Term *read_comes_first(Terms *terms, const Access *read, const Access *write,
                              const Term *write_counters)
{
    int common = places_common_depth(&read->place, &write->place);
    const Term *ours = term_tuple(terms, read->place.counters->args, common);
    const Term *theirs = term_tuple(terms, write_counters->args, common);
    return read->number < write->number ? term_not(terms, tuple_precedes(terms, theirs, ours))
                                        : tuple_precedes(terms, ours, theirs);
}

/* The depth of the outermost loop in the subtree that feeds a reduce iterator, or that of the block. */
static int reduction_depth(Inquiry *inquiry, const Visit *visit, Subtree subtree)
{
    int at = 0;
    int depth = visit->place.depth;
    FOR_EACH (iterator, inquiry->ir, ir_get(inquiry->ir, visit->block).a) {
        Term *binding = visit->bindings->args[at++];
        for (int i = subtree.depth; ir_get(inquiry->ir, iterator).k == ITERATOR_REDUCE && i < depth; i++)
            if (term_mentions(inquiry->terms, inquiry_resolve(inquiry, binding),
                              TUPLE(inquiry->terms, visit->place.levels[i]->counter)))
                depth = i;
    }
    return depth;
}

/* A later write is harmless if it only computes the cell again: not if it is the first, nor if it goes on
 * with a reduction. */
static Finding read_comes_after(Inquiry *inquiry, const Visit *visit, Access *read, Access *write,
                                Subtree subtree)
{
    Terms *terms = inquiry->terms;
    Conjecture early = inquiry_meeting_at(inquiry, read, write, subtree.depth);
    if (early.context == terms->zero)
        return finding_yes();
    const char *reader = inquiry_describe(inquiry, read->place.visit);
    Term *first = read_comes_first(terms, read, write, early.second.counters);
    if (solver_proves(inquiry->solver, early.context, term_not(terms, first), EFFORT_QUICK))
        return finding_yes();

    inquiry->recomputations++;
    Conjecture cover = cover_conjecture(
        inquiry, read, writes_among(inquiry, read->storage, visit->first, visit->end), subtree.depth);
    early.goal = term_or(terms, term_not(terms, first), cover.goal);
    early.impossible = cover.impossible;
    early.denial = pool_format(terms->pool, "%s reads a cell of %s before this block writes it", reader,
                               read->storage->name);
    Finding finding = conjecture_decide(inquiry, early);

    subtree.depth = reduction_depth(inquiry, visit, subtree);
    if (finding.truth == TRUTH_NO || subtree.depth >= places_common_depth(&read->place, &write->place))
        return finding;
    Conjecture partial = inquiry_meeting(inquiry, read, write, subtree);
    partial.goal = term_not(terms, read_comes_first(terms, read, write, partial.second.counters));
    partial.denial = pool_format(terms->pool, "%s reads a cell of %s before the reduction has ended", reader,
                                 read->storage->name);
    return finding_least(finding, conjecture_decide(inquiry, partial));
}

static bool is_rival(const Visit *visit, Subtree subtree, const Access *access)
{
    return subtree_holds(subtree, access) && !visit_holds(visit, access);
}

static Finding write_is_dominant(Inquiry *inquiry, const Visit *visit, Access *write, Subtree subtree)
{
    const Storage *storage = write->storage;
    Finding all = finding_yes();
    for (int i = 0; i < storage->writes.count && all.truth != TRUTH_NO; i++)
        if (is_rival(visit, subtree, storage->writes.at[i]))
            all =
                finding_least(all, never_meet(inquiry, write, storage->writes.at[i], subtree, "also writes"));
    for (int i = 0; i < storage->reads.count && all.truth != TRUTH_NO; i++)
        if (is_rival(visit, subtree, storage->reads.at[i]))
            all = finding_least(all, read_comes_after(inquiry, visit, storage->reads.at[i], write, subtree));
    return all;
}

Finding is_dominant(Inquiry *inquiry, const Visit *visit, Subtree subtree)
{
    Finding all = finding_yes();
    for (int i = visit->first; i < visit->end && all.truth != TRUTH_NO; i++) {
        Access *write = inquiry->model->accesses.at[i];
        if (write->value && storage_is_outside(write->storage, visit))
            all = finding_least(all, write_is_dominant(inquiry, visit, write, subtree));
    }
    return all;
}

/* Whether a block with an init holds the access, within the visit or as the visit itself. */
static bool is_reduced_within(const Inquiry *inquiry, const Visit *visit, const Access *access)
{
    for (const Visit *inner = access->place.visit; inner != visit->parent; inner = inner->parent)
        if (block_of(inquiry->ir, inner->block).init != NIL)
            return true;
    return false;
}

/* An accumulator does not count, if its reduction starts in the same instance of the block. */
static Finding reads_none_of(Inquiry *inquiry, const Visit *visit, Access *read, AccessList writes,
                             Subtree subtree)
{
    if (access_may_update(inquiry->model, read) && is_reduced_within(inquiry, visit, read)) {
        Conjecture cover = cover_conjecture(inquiry, read, writes, visit->place.depth);
        cover.denial = pool_format(inquiry->terms->pool, "it updates a cell of %s that it has not set first",
                                   read->storage->name);
        return covered_where_written(inquiry, cover, read, writes, subtree);
    }
    Finding all = finding_yes();
    for (int i = 0; i < writes.count && all.truth != TRUTH_NO; i++)
        all = finding_least(all, never_meet(inquiry, read, writes.at[i], subtree, "writes"));
    return all;
}

Finding reads_no_own_output(Inquiry *inquiry, const Visit *visit, Subtree subtree)
{
    Finding all = finding_yes();
    for (int i = visit->first; i < visit->end && all.truth != TRUTH_NO; i++) {
        Access *read = inquiry->model->accesses.at[i];
        if (access_use(inquiry->model, read) == USE_WRITE || !storage_is_outside(read->storage, visit))
            continue;
        AccessList writes = writes_among(inquiry, read->storage, visit->first, visit->end);
        all = finding_least(all, reads_none_of(inquiry, visit, read, writes, subtree));
    }
    return all;
}

static Finding opaque_dependence(Inquiry *inquiry, Access *first, Access *second, Subtree subtree)
{
    Conjecture apart = inquiry_meeting(inquiry, first, second, subtree);
    apart.is_about_reach = true;
    apart.denial = pool_format(inquiry->terms->pool, "%s has an opaque dependence on it, through %s",
                               inquiry_describe(inquiry, second->place.visit), first->storage->name);
    return conjecture_decide(inquiry, apart);
}

static Finding dependences_on(Inquiry *inquiry, Access *ours, AccessList others, int from, Subtree subtree)
{
    Finding all = finding_yes();
    Use use = access_use(inquiry->model, ours);
    for (int i = 0; i < others.count && all.truth != TRUTH_NO; i++) {
        Access *other = others.at[i];
        if (other->number < from || other->number >= subtree.end)
            continue;
        if (use == USE_OPAQUE || other->mask == MASK_OPAQUE)
            all = finding_least(all, opaque_dependence(inquiry, ours, other, subtree));
        else if (use == USE_READ && other->value)
            all = finding_least(all, never_meet(inquiry, ours, other, subtree, "comes later and writes"));
    }
    return all;
}

Finding has_no_backward_dependence(Inquiry *inquiry, const Visit *visit, Subtree subtree)
{
    Finding all = finding_yes();
    for (int i = visit->reached; i < visit->end && all.truth != TRUTH_NO; i++) {
        Access *ours = inquiry->model->accesses.at[i];
        all = finding_least(all, dependences_on(inquiry, ours, ours->storage->writes, visit->end, subtree));
        if (ours->mask == MASK_OPAQUE)
            all =
                finding_least(all, dependences_on(inquiry, ours, ours->storage->reads, visit->end, subtree));
    }
    return all;
}

#include "proofs/analysis/declared.h"

#include "proofs/analysis/cover.h"

bool visit_is_inside(const Visit *visit, const Level *loop)
{
    return visit->place.depth > loop->depth && visit->place.levels[loop->depth] == loop;
}

/* Whether both are children of one scope, and `other` lies in the subtree. */
static bool is_sibling_in(const Visit *visit, const Visit *other, Subtree subtree)
{
    const Level *loop = subtree.loop;
    if (other->parent != visit->parent)
        return false;
    if (loop)
        return visit_is_inside(other, loop);
    return subtree.first <= other->reached && other->end <= subtree.end;
}

static Id claim_buffer(const Inquiry *inquiry, const Claim *claim)
{
    return ir_get(inquiry->ir, claim->region).a;
}

static bool share_a_buffer(const Inquiry *inquiry, Claims left, Claims right)
{
    for (int i = 0; i < left.count; i++)
        for (int j = 0; j < right.count; j++)
            if (claim_buffer(inquiry, &left.at[i]) == claim_buffer(inquiry, &right.at[j]))
                return true;
    return false;
}

void declared_writes_index(Inquiry *inquiry)
{
    Pool *pool = inquiry->terms->pool;
    inquiry->declared_writes = NEW(pool, const DeclaredWrite *, inquiry->ir->arena.count);
    for (int i = inquiry->model->visits.count - 1; i >= 0; i--)
        for (int j = inquiry->claims[i].writes.count - 1; j >= 0; j--) {
            const Claim *claim = &inquiry->claims[i].writes.at[j];
            const DeclaredWrite **first = &inquiry->declared_writes[claim_buffer(inquiry, claim)];
            *first = pool_copy(pool, &(DeclaredWrite){*first, inquiry->model->visits.at[i], claim}, 1,
                               sizeof **first);
        }
}

static const DeclaredWrite *first_write(const Inquiry *inquiry, const Claim *claim)
{
    return inquiry->declared_writes[claim_buffer(inquiry, claim)];
}

/* Whether a sibling, from the visit numbered `from` on, declares that it writes one of these buffers. */
static bool sibling_writes(const Inquiry *inquiry, const Visit *visit, Subtree subtree, Claims claims,
                           int from)
{
    for (int i = 0; i < claims.count; i++)
        for (const DeclaredWrite *write = first_write(inquiry, &claims.at[i]); write; write = write->next)
            if (write->visit != visit && write->visit->number >= from &&
                is_sibling_in(visit, write->visit, subtree))
                return true;
    return false;
}

bool declared_dominant(const Inquiry *inquiry, const Visit *visit, Subtree subtree)
{
    return !sibling_writes(inquiry, visit, subtree, inquiry->claims[visit->number].writes, 0);
}

bool declared_write_after_read(const Inquiry *inquiry, const Visit *visit, Subtree scope)
{
    return sibling_writes(inquiry, visit, scope, inquiry->claims[visit->number].reads, visit->number);
}

bool declared_reads_own_output(const Inquiry *inquiry, const Visit *visit)
{
    const BlockClaims *claims = &inquiry->claims[visit->number];
    return share_a_buffer(inquiry, claims->reads, claims->writes);
}

static bool mentions(const Ir *ir, Id id, Id variable)
{
    Node node = ir_get(ir, id);
    if (id == NIL || node.op == OP_VAR || node.op == OP_BUFFER)
        return id == variable;
    return mentions(ir, node.a, variable) || mentions(ir, node.b, variable) || mentions(ir, node.c, variable);
}

bool declared_reduce_indexes_output(const Inquiry *inquiry, const Visit *visit)
{
    const Ir *ir = inquiry->ir;
    Claims writes = inquiry->claims[visit->number].writes;
    FOR_EACH (iterator, ir, ir_get(ir, visit->block).a)
        for (int i = 0; ir_get(ir, iterator).k == ITERATOR_REDUCE && i < writes.count; i++)
            if (mentions(ir, writes.at[i].region, ir_get(ir, iterator).a))
                return true;
    return false;
}

static AccessList producers_of(Inquiry *inquiry, const Visit *visit, Subtree scope, const Claim *read)
{
    AccessList producers = {0};
    for (const DeclaredWrite *write = first_write(inquiry, read);
         write && write->visit->number < visit->number; write = write->next)
        if (write->claim->access && is_sibling_in(visit, write->visit, scope))
            PUSH(inquiry->terms->pool, producers, write->claim->access);
    return producers;
}

/* A buffer that no earlier sibling writes counts as covered. */
Finding declared_region_cover(Inquiry *inquiry, const Visit *visit, Subtree subtree)
{
    Claims reads = inquiry->claims[visit->number].reads;
    Finding all = finding_yes();
    for (int i = 0; i < reads.count && all.truth != TRUTH_NO; i++) {
        AccessList producers = producers_of(inquiry, visit, subtree, &reads.at[i]);
        if (producers.count == 0 || !reads.at[i].access)
            continue;
        Conjecture cover = cover_conjecture(inquiry, reads.at[i].access, producers, UNDER_COMMON_LOOPS);
        cover.denial = "a declared read is not covered";
        all = finding_least(all, conjecture_decide(inquiry, cover));
    }
    return all;
}

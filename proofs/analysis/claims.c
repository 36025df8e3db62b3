#include "proofs/analysis/claims.h"

#include "spec/same.h"

static bool needs_no_access(const Translator *translator, Id id)
{
    Node node = ir_get(translator->ir, id);
    if (node.op == OP_VAR)
        return translator_binding(translator, id)->value;
    return id == NIL || (node.op != OP_LOAD && needs_no_access(translator, node.a) &&
                         needs_no_access(translator, node.b) && needs_no_access(translator, node.c));
}

/* A claim is never evaluated, so it must add no access to the model. */
static Term *claimed(Translator *translator, Id expression)
{
    return needs_no_access(translator, expression) ? translate_index(translator, expression) : NULL;
}

static Claim claim_of(Translator *translator, Id region)
{
    Terms *terms = translator->terms;
    const Ir *ir = translator->ir;
    const View *view = translator_binding(translator, ir_get(ir, region).a)->view;
    Claim claim = {.region = region};
    if (!view || list_length(ir, ir_get(ir, region).b) != view->shape->count)
        return claim;
    Term *starts[MAX_RANK];
    Term *extents[MAX_RANK];
    int at = 0;
    FOR_EACH (range, ir, ir_get(ir, region).b) {
        starts[at] = claimed(translator, ir_get(ir, range).a);
        extents[at] = claimed(translator, ir_get(ir, range).b);
        if (!starts[at] || !extents[at]) {
            starts[at] = terms->zero;
            extents[at] = view->shape->args[at];
            claim.widened |= 1U << at;
        }
        at++;
    }
    Span span = view_span(terms, view, (Span){term_tuple(terms, starts, at), term_tuple(terms, extents, at)});
    claim.starts = span.starts;
    claim.extents = span.extents;
    claim.access = span_access(translator, region, view->storage, span);
    return claim;
}

static void add_claims(Translator *translator, Claims *claims, Id regions)
{
    FOR_EACH (region, translator->ir, regions)
        PUSH(translator->terms->pool, *claims, claim_of(translator, region));
}

BlockClaims claims_translate(Translator *translator, const Visit *visit, Regions inferred)
{
    const Ir *ir = translator->ir;
    Block block = block_of(ir, visit->block);
    BlockClaims claims = {.domain_starts = NEW(translator->terms->pool, Term *, visit->bindings->count),
                          .domain_extents = NEW(translator->terms->pool, Term *, visit->bindings->count)};
    add_claims(translator, &claims.reads, block.declares & DECLARES_READS ? block.reads : inferred.reads);
    add_claims(translator, &claims.reads, block.declares & DECLARES_READS ? NIL : inferred.opaque);
    add_claims(translator, &claims.writes, block.declares & DECLARES_WRITES ? block.writes : inferred.writes);
    add_claims(translator, &claims.writes, block.declares & DECLARES_WRITES ? NIL : inferred.opaque);
    int at = 0;
    FOR_EACH (iterator, ir, block.iterators) {
        Node domain = ir_get(ir, ir_get(ir, iterator).b);
        claims.domain_starts[at] = claimed(translator, domain.a);
        claims.domain_extents[at++] = claimed(translator, domain.b);
    }
    return claims;
}

static void enrol(Model *model, Claims claims)
{
    for (int i = 0; i < claims.count; i++)
        if (claims.at[i].access) {
            claims.at[i].access->number = model->accesses.count;
            PUSH(model->terms->pool, model->accesses, claims.at[i].access);
        }
}

void claims_enrol(Model *model, const BlockClaims *claims)
{
    enrol(model, claims->reads);
    enrol(model, claims->writes);
}

/* Whether each dimension that loads data is a single index, spelled as the access spells it. */
static bool loads_as_access_does(const Inquiry *inquiry, const Claim *claim, const Access *access)
{
    const Ir *ir = inquiry->ir;
    Node node = ir_get(ir, access->node);
    if (access->mask || node.a != ir_get(ir, claim->region).a)
        return false;
    int at = 0;
    FOR_EACH (range, ir, ir_get(ir, claim->region).b) {
        Node extent = ir_get(ir, ir_get(ir, range).b);
        bool same = extent.op == OP_INT && extent.k == 1 &&
                    expressions_same(ir, ir_get(ir, range).a, list_item(ir, node.b, at));
        if (!same && (claim->widened >> at & 1))
            return false;
        at++;
    }
    return true;
}

/* Where the claims surely hold the access, and where they may. */
typedef struct {
    Term *surely, *possibly;
} Holding;

static Holding with_claims(Inquiry *inquiry, Holding holding, Claims claims, const Access *access)
{
    Terms *terms = inquiry->terms;
    for (int i = 0; i < claims.count; i++) {
        const Claim *claim = &claims.at[i];
        if (!claim->access || claim->access->storage != access->storage)
            continue;
        Term *inside = terms->one;
        for (int j = 0; j < access->index->count; j++)
            inside =
                term_and(terms, inside,
                         term_below(terms, term_sub(terms, access->index->args[j], claim->starts->args[j]),
                                    claim->extents->args[j]));
        holding.possibly = term_or(terms, holding.possibly, inside);
        if (!claim->widened || loads_as_access_does(inquiry, claim, access))
            holding.surely = term_or(terms, holding.surely, inside);
    }
    return holding;
}

static Finding access_is_declared(Inquiry *inquiry, const Visit *visit, Access *access, Use use)
{
    Terms *terms = inquiry->terms;
    const BlockClaims *claims = &inquiry->claims[visit->number];
    Holding holding = {terms->zero, terms->zero};
    if (use != USE_WRITE)
        holding = with_claims(inquiry, holding, claims->reads, access);
    if (use != USE_READ || access_may_update(inquiry->model, access) ||
        block_of(inquiry->ir, visit->block).init != NIL)
        holding = with_claims(inquiry, holding, claims->writes, access);
    /* This is about one instance, so what its loads read need not be known. */
    Term *in_bounds = variables_admit(terms, access->storage->cell, access->index);
    if (solver_proves(inquiry->solver, term_and(terms, access->place.guard, in_bounds), holding.surely,
                      EFFORT_QUICK))
        return finding_yes();
    Term *happens = inquiry_happens(inquiry, access);
    return conjecture_decide(
        inquiry, (Conjecture){.context = happens,
                              .goal = inquiry_resolve(inquiry, holding.surely),
                              .impossible = inquiry_resolve(inquiry, holding.possibly),
                              .is_about_reach = holding.possibly == terms->zero,
                              .first = {.access = access},
                              .denial = pool_format(terms->pool, "it %s a cell of %s that %s leaves out",
                                                    access->value ? "writes" : "reads", access->storage->name,
                                                    access->value ? "T.writes" : "T.reads")});
}

/* TVM's root block declares nothing, whatever it touches. */
static Finding accesses_are_declared(Inquiry *inquiry, const Visit *visit, bool writes)
{
    Block block = block_of(inquiry->ir, visit->block);
    Finding all = finding_yes();
    if (!visit->parent || !(block.declares & (writes ? DECLARES_WRITES : DECLARES_READS)))
        return all;
    for (int i = visit->first; i < visit->end && all.truth != TRUTH_NO; i++) {
        Access *access = inquiry->model->accesses.at[i];
        Use use = access_use(inquiry->model, access);
        if ((access->value != NULL) == writes && storage_is_outside(access->storage, visit))
            all = finding_least(all, access_is_declared(inquiry, visit, access, use));
    }
    return all;
}

Finding reads_are_declared(Inquiry *inquiry, const Visit *visit, Subtree subtree)
{
    (void)subtree;
    return accesses_are_declared(inquiry, visit, false);
}

Finding writes_are_declared(Inquiry *inquiry, const Visit *visit, Subtree subtree)
{
    (void)subtree;
    return accesses_are_declared(inquiry, visit, true);
}

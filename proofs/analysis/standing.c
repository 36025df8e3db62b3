#include "proofs/analysis/standing.h"

#include "proofs/analysis/claims.h"
#include "proofs/analysis/cover.h"
#include "proofs/analysis/declared.h"
#include "proofs/analysis/dependences.h"
#include "proofs/analysis/iterators.h"
#include "proofs/analysis/reducer.h"

static Truth truth_of(bool holds)
{
    return holds ? TRUTH_YES : TRUTH_NO;
}

static Truth truth_least(Truth a, Truth b)
{
    return a < b ? a : b;
}

/* A block's init and its body are scopes apart. */
static Subtree scope_around(const Inquiry *inquiry, const Visit *visit)
{
    const Visit *parent = visit->parent;
    if (!parent)
        return (Subtree){0, 0, inquiry->model->accesses.count, NULL};
    bool in_init = visit->reached < parent->body;
    return (Subtree){parent->place.depth, in_init ? parent->first : parent->body,
                     in_init ? parent->body : parent->end, NULL};
}

static Subtree loop_subtree(const Level *level)
{
    return (Subtree){level->depth, level->first, level->end, level};
}

/* What holds in a subtree holds in every smaller one, so only the other parts are asked again. */
typedef struct {
    Finding labelled_complete, labelled_reduction, init_first;
    Finding dominant, spatial, reduce, no_own_output;
    bool recomputes; /* then dominance may rest on a write in an iteration that a smaller subtree lacks */
} Parts;

static void ask_again(Inquiry *inquiry, Finding *known, Inquire *question, const Visit *visit,
                      Subtree subtree)
{
    if (known->truth != TRUTH_YES)
        *known = inquiry_ask(inquiry, question, visit, subtree);
}

static Standing standing_in(Inquiry *inquiry, const Visit *visit, Subtree subtree, Parts *parts)
{
    if (parts->dominant.truth != TRUTH_YES || parts->recomputes) {
        int earlier = inquiry->recomputations;
        parts->dominant = inquiry_ask(inquiry, is_dominant, visit, subtree);
        parts->recomputes = inquiry->recomputations > earlier;
    }
    ask_again(inquiry, &parts->spatial, spatial_iterators_hold, visit, subtree);
    ask_again(inquiry, &parts->reduce, reduce_iterators_hold, visit, subtree);
    if (parts->labelled_complete.truth == TRUTH_YES)
        ask_again(inquiry, &parts->no_own_output, reads_no_own_output, visit, subtree);
    Finding shared = finding_least(parts->dominant, parts->spatial);
    bool dominant = declared_dominant(inquiry, visit, subtree);
    Standing standing = {.loop = subtree.loop ? subtree.loop->loop : NIL,
                         .dominant = {parts->dominant, truth_of(dominant)}};
    standing.complete.real =
        finding_least(parts->labelled_complete, finding_least(shared, parts->no_own_output));
    standing.complete.declared = truth_least(
        parts->labelled_complete.truth, truth_of(dominant && !declared_reads_own_output(inquiry, visit)));
    standing.reduction.real = finding_least(finding_least(parts->labelled_reduction, shared),
                                            finding_least(parts->reduce, parts->init_first));
    standing.reduction.declared =
        truth_least(parts->labelled_reduction.truth,
                    truth_of(dominant && !declared_reduce_indexes_output(inquiry, visit)));
    return standing;
}

static void object(Inquiry *inquiry, BlockReport *report, ClaimKind kind, Finding finding)
{
    if (finding.truth != TRUTH_YES)
        PUSH(inquiry->pool, report->objections, (Objection){kind, finding});
}

static void judge_block(Inquiry *inquiry, const Visit *visit, BlockReport *report)
{
    Subtree scope = scope_around(inquiry, visit);
    Parts parts = {.labelled_complete = inquiry_ask(inquiry, is_labelled_complete, visit, scope),
                   .labelled_reduction = inquiry_ask(inquiry, is_labelled_reduction, visit, scope),
                   .init_first = inquiry_ask(inquiry, init_comes_first, visit, scope)};
    if (parts.labelled_complete.truth != TRUTH_YES)
        parts.no_own_output = parts.labelled_complete;
    report->standing = standing_in(inquiry, visit, scope, &parts);
    object(inquiry, report, CLAIM_READS, inquiry_ask(inquiry, reads_are_declared, visit, scope));
    object(inquiry, report, CLAIM_WRITES, inquiry_ask(inquiry, writes_are_declared, visit, scope));
    object(inquiry, report, CLAIM_KIND, parts.spatial);
    object(inquiry, report, CLAIM_KIND, parts.reduce);
    object(inquiry, report, CLAIM_DOMAIN, inquiry_ask(inquiry, bindings_are_in_domains, visit, scope));
    for (int depth = scope.depth; depth < visit->place.depth; depth++)
        PUSH(inquiry->pool, report->local,
             standing_in(inquiry, visit, loop_subtree(visit->place.levels[depth]), &parts));
    report->region_cover.real = inquiry_ask(inquiry, region_cover, visit, scope);
    report->region_cover.declared = inquiry_ask(inquiry, declared_region_cover, visit, scope).truth;
    if (block_of(inquiry->ir, visit->block).init != NIL)
        report->reducer = reducer_of(inquiry, visit);
}

/* A child's finding, as a reason for its scope or its subtree. */
static Finding of_child(Inquiry *inquiry, const Visit *child, const char *lack, Finding finding)
{
    if (finding.truth != TRUTH_YES)
        finding.reason =
            pool_format(inquiry->pool, "%s%s: %s", inquiry_describe(inquiry, child), lack, finding.reason);
    return finding;
}

/* Where both fail, the reason is that of the one which the block sets out to be. */
static Judgement complete_or_reduction(Inquiry *inquiry, const Visit *child, const Standing *standing)
{
    Judgement complete = standing->complete;
    Judgement reduction = standing->reduction;
    bool has_init = block_of(inquiry->ir, child->block).init != NIL;
    bool by_reduction =
        reduction.real.truth == complete.real.truth ? has_init : reduction.real.truth > complete.real.truth;
    Finding best = by_reduction ? reduction.real : complete.real;
    return (Judgement){
        of_child(inquiry, child, best.truth == TRUTH_NO ? " is neither complete nor a reduction" : "", best),
        complete.declared > reduction.declared ? complete.declared : reduction.declared};
}

static Judgement judgement_least(Judgement a, Judgement b)
{
    return (Judgement){finding_least(a.real, b.real), truth_least(a.declared, b.declared)};
}

/* Of the block's `at`th loop in its scope. The blocks in a loop are numbered in a row, and the first of them
 * answers for all. */
static Judgement loop_dataflow(Inquiry *inquiry, const Visit *visit, int at, const BlockReport *reports)
{
    const Model *model = inquiry->model;
    const Level *loop = visit->place.levels[visit->place.depth - reports[visit->number].local.count + at];
    for (int i = visit->number - 1; i >= 0 && visit_is_inside(model->visits.at[i], loop); i--)
        if (model->visits.at[i]->parent == visit->parent)
            return reports[i].local.at[at].compact_dataflow;
    Judgement all = {finding_yes(), TRUTH_YES};
    for (int i = visit->number; i < model->visits.count && visit_is_inside(model->visits.at[i], loop); i++)
        if (model->visits.at[i]->parent == visit->parent)
            all = judgement_least(
                all, complete_or_reduction(inquiry, model->visits.at[i], &reports[i].local.at[at]));
    return all;
}

static void judge_dataflow(Inquiry *inquiry, const Visit *visit, BlockReport *reports)
{
    BlockReport *report = &reports[visit->number];
    for (int i = 0; i < report->local.count; i++)
        report->local.at[i].compact_dataflow = loop_dataflow(inquiry, visit, i, reports);
    report->standing.compact_dataflow = report->local.count > 0
                                            ? report->local.at[0].compact_dataflow
                                            : complete_or_reduction(inquiry, visit, &report->standing);
}

/* The first statement that is neither a loop nor a block, or NIL. */
static Id stray_statement(const Ir *ir, Id sequence)
{
    FOR_EACH_STATEMENT (statement, ir, sequence) {
        Node node = ir_get(ir, statement);
        Id stray = node.op == OP_FOR || node.op == OP_ALLOCATE ? stray_statement(ir, node.c)
                   : node.op == OP_BLOCK                       ? NIL
                                                               : statement;
        if (stray != NIL)
            return stray;
    }
    return NIL;
}

static void add_to_pipeline(Inquiry *inquiry, const Visit *child, BlockReport *reports)
{
    BlockReport *scope = &reports[child->parent->number];
    if (!scope->has_children) {
        Id stray = stray_statement(inquiry->ir, block_of(inquiry->ir, scope->block).body);
        scope->has_children = true;
        scope->stage_pipeline.declared = TRUTH_YES;
        scope->stage_pipeline.real =
            stray == NIL ? finding_yes()
                         : finding_at(inquiry, TRUTH_NO, stray,
                                      "it holds a statement that is neither a loop nor a block");
    }
    Subtree subtree = scope_around(inquiry, child);
    Judgement cover = reports[child->number].region_cover;
    Judgement order = {inquiry_ask(inquiry, has_no_backward_dependence, child, subtree),
                       truth_of(!declared_write_after_read(inquiry, child, subtree))};
    Judgement both = judgement_least(cover, order);
    both.real = of_child(inquiry, child, "", both.real);
    scope->stage_pipeline = judgement_least(scope->stage_pipeline, both);
}

void blocks_judge(Inquiry *inquiry, BlockReport *reports)
{
    const Model *model = inquiry->model;
    declared_writes_index(inquiry);
    for (int i = 0; i < model->visits.count; i++)
        judge_block(inquiry, model->visits.at[i], &reports[i]);
    for (int i = 0; i < model->visits.count; i++) {
        judge_dataflow(inquiry, model->visits.at[i], reports);
        if (model->visits.at[i]->parent)
            add_to_pipeline(inquiry, model->visits.at[i], reports);
    }
}

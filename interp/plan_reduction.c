/* [race] Reductions across threads: what a run must try before it lets one pass. */
#include "interp/planner.h"
#include "spec/same.h"

static bool loads_buffer(const Ir *ir, Id id, Id buffer)
{
    Node node = ir_get(ir, id);
    if (node.op == OP_LOAD && node.a == buffer)
        return true;
    return id != NIL && node.op != OP_BUFFER &&
           (loads_buffer(ir, node.a, buffer) || loads_buffer(ir, node.b, buffer) ||
            loads_buffer(ir, node.c, buffer));
}

static bool is_literal(Node node)
{
    return node.op == OP_INT || node.op == OP_FLOAT;
}

static bool init_bears_repeating(Op op, Node init)
{
    if (op != OP_ADD && op != OP_MUL && op != OP_BIT_XOR)
        return is_literal(init); /* any other may differ from thread to thread */
    double value = 0;
    return is_literal(init) && value_as_double(value_of_literal(init), &value) && value == (op == OP_MUL);
}

/* Whether the threads may combine in any way, by the very form of the reduction. */
static bool reduction_is_plain(const Ir *ir, const Reduction *reduction)
{
    const Accumulator *only = reduction->accumulators.at;
    Node combiner = ir_get(ir, only->combiner);
    Op op = (Op)combiner.op;
    if (reduction->accumulators.count > 1 ||
        !(op == OP_ADD || op == OP_MUL || (OP_MIN <= op && op <= OP_BIT_XOR) || op == OP_AND || op == OP_OR))
        return false;
    bool on_left = reduction_accumulator_loaded(ir, reduction, combiner.a) == 0;
    return (on_left || reduction_accumulator_loaded(ir, reduction, combiner.b) == 0) &&
           !loads_buffer(ir, on_left ? combiner.b : combiner.a, only->buffer) &&
           init_bears_repeating(op, ir_get(ir, only->init));
}

bool reduction_enter(Planner *planner, Id block)
{
    Context *here = &planner->here;
    bool reorderable = false;
    for (Level *level = here->level; planner->placement && level; level = level->parent) {
        if (level->trips > 1 && placement_feeds_reduction(planner->placement, block, level->loop))
            here->reduction_start = level;
        if (!level->concurrent || !placement_reduces_across(planner->placement, block, level->loop))
            continue;
        if (!here->reduction) {
            Reduction reduction = reduction_across_threads(planner->pool, planner->ir, block);
            here->reduction = pool_copy(planner->pool, &reduction, 1, sizeof reduction);
            reorderable = !reduction_is_plain(planner->ir, &reduction);
        }
        here->reduced |= level_lane(level);
        here->reduced_axes |= axis_mask(level->kind);
        level->reorderable |= reorderable;
    }
    if (here->reduction)
        here->reduction_start->starts_reduction = true;
    if (reorderable)
        planner->plan->reorderable = block;
    return reorderable;
}

/* A combiner as a function of two values: its accumulator, and the largest part that does not load that. */
typedef struct {
    Id own, operand;
    bool fails;
} Arguments;

static void arguments_find(const Planner *planner, int number, Id id, Arguments *found)
{
    const Reduction *reduction = planner->here.reduction;
    Node node = ir_get(planner->ir, id);
    if (reduction_accumulator_loaded(planner->ir, reduction, id) == number) {
        found->own = id;
    } else if (loads_buffer(planner->ir, id, reduction->accumulators.at[number].buffer)) {
        found->fails |= node.op == OP_LOAD || node.op == OP_LET;
        arguments_find(planner, number, node.a, found);
        arguments_find(planner, number, node.b, found);
        arguments_find(planner, number, node.c, found);
    } else if (id != NIL && (found->operand == NIL || is_literal(ir_get(planner->ir, found->operand)))) {
        found->operand = id;
    } else if (id != NIL && !is_literal(node)) {
        found->fails |= !expressions_same(planner->ir, id, found->operand);
    }
}

/* Whether it needs nothing that the body of the block binds or writes. */
static bool is_independent(const Planner *planner, Id id)
{
    Node node = ir_get(planner->ir, id);
    const Reduction *reduction = planner->here.reduction;
    for (int i = 0; i < reduction->accumulators.count; i++)
        if (id == reduction->accumulators.at[i].buffer)
            return false;
    if (node.op == OP_VAR || node.op == OP_BUFFER)
        return planner->meanings[id].term;
    return id == NIL || (is_independent(planner, node.a) && is_independent(planner, node.b) &&
                         is_independent(planner, node.c));
}

static Term *term_with(Planner *planner, Id expression, Id part, Term *replacement)
{
    planner->replaced = part;
    planner->replacement = replacement;
    Term *term = term_of(planner, expression, false);
    planner->replacement = NULL;
    return term_ready(planner, term);
}

const Regrouping *regroupings_plan(Planner *planner)
{
    const Ir *ir = planner->ir;
    const Regrouping *list = NULL;
    for (int i = 0; i < planner->here.reduction->accumulators.count; i++) {
        Accumulator accumulator = planner->here.reduction->accumulators.at[i];
        Arguments found = {0};
        arguments_find(planner, i, accumulator.combiner, &found);
        int type = ir_get(ir, accumulator.buffer).type;
        if (found.fails || found.own == NIL || ir_get(ir, found.operand).type != type ||
            ir_get(ir, accumulator.combiner).type != type || !is_independent(planner, found.operand) ||
            !is_independent(planner, accumulator.init))
            continue;
        Term *init = term_of(planner, accumulator.init, false);
        Term *share = term_with(planner, accumulator.combiner, found.own, init);
        Regrouping *regrouping = NEW(planner->pool, Regrouping, 1);
        *regrouping =
            (Regrouping){.next = list, .store = accumulator.store, .threads = planner->here.reduced};
        regrouping->direct = term_with(planner, accumulator.combiner, NIL, NULL);
        regrouping->merged = term_with(planner, accumulator.combiner, found.operand, share);
        list = regrouping;
    }
    return list;
}

#include "proofs/analysis/claims.h"
#include "proofs/analysis/standing.h"

typedef ARRAY(Id) Ids;

typedef struct {
    Inquiry inquiry;
    Id function;
    AnalysisOptions options;
    Analysis analysis;
} Work;

static void find_blocks(Work *work, Ids *around, int scope, Id sequence);

static void add_block(Work *work, Ids *around, int scope, Id block)
{
    Pool *pool = work->inquiry.pool;
    Ir *ir = work->inquiry.ir;
    Surroundings outside = {ir, around->at, around->count, work->options.deadline};
    BlockReport report = {.block = block, .scope = scope, .regions = regions_of_block(pool, outside, block)};
    PUSH(pool, *around, block);
    report.inside = (Surroundings){ir, pool_copy(pool, around->at, (size_t)around->count, sizeof(Id)),
                                   around->count, work->options.deadline};
    int number = work->analysis.blocks.count;
    PUSH(pool, work->analysis.blocks, report);
    find_blocks(work, around, number, block_of(ir, block).init);
    find_blocks(work, around, number, block_of(ir, block).body);
    around->count--;
}

/* In the order in which the model visits them. */
static void find_blocks(Work *work, Ids *around, int scope, Id sequence)
{
    FOR_EACH_STATEMENT (statement, work->inquiry.ir, sequence) {
        Node node = ir_get(work->inquiry.ir, statement);
        if (node.op == OP_BLOCK) {
            add_block(work, around, scope, statement);
        } else if (node.op != OP_STORE && node.op != OP_EVALUATE) {
            PUSH(work->inquiry.pool, *around, statement);
            find_blocks(work, around, scope, node.op == OP_IF ? node.b : NIL);
            find_blocks(work, around, scope, node.c);
            around->count--;
        }
    }
}

static void observe_block(void *observer, Translator *translator, const Visit *visit)
{
    Work *work = observer;
    work->inquiry.claims[visit->number] =
        claims_translate(translator, visit, work->analysis.blocks.at[visit->number].regions);
}

/* [binding] What an unbound name stands for is anyone's guess, so nothing is said of such a function. */
static Id unbound_use(const Model *model)
{
    for (int i = 0; i < model->obligations.count; i++)
        if (model->obligations.at[i].fault == FAULT_ILL_FORMED)
            return model->obligations.at[i].node;
    return NIL;
}

static void refuse(Work *work, Id node, const char *construct)
{
    work->analysis.failure = pool_format(work->inquiry.pool, "the analysis cannot follow %s", construct);
    work->analysis.is_unsupported = true;
    work->analysis.at = ir_get(work->inquiry.ir, node).at;
}

static void narrow_accesses(Terms *terms, AccessList accesses, const Obligation *bounds)
{
    for (int i = 0; i < accesses.count; i++) {
        Place *place = &accesses.at[i]->place;
        if (accesses.at[i]->node == bounds->node && place->statement == bounds->place.statement)
            place->guard = term_and(terms, place->guard,
                                    term_or(terms, term_not(terms, bounds->place.guard), bounds->condition));
    }
}

/* [bounds] An access is taken to be in bounds of its window, as of its source. */
static void confine_to_windows(Model *model)
{
    const Ir *ir = model->function.ir;
    for (int i = 0; i < model->obligations.count; i++) {
        const Obligation *bounds = &model->obligations.at[i];
        bool is_window = bounds->fault == FAULT_OUT_OF_BOUNDS;
        for (int j = 0; is_window && j < model->storages.count; j++)
            is_window = model->storages.at[j]->buffer != ir_get(ir, bounds->node).a;
        if (is_window)
            narrow_accesses(model->terms, model->accesses, bounds);
    }
}

/* [assertion] Those on the scalars that every run reaches. */
static void assume_assertions(Inquiry *inquiry, Function function, Id sequence)
{
    const Ir *ir = inquiry->ir;
    FOR_EACH_STATEMENT (statement, ir, sequence) {
        Node node = ir_get(ir, statement);
        if (node.op == OP_BLOCK && block_of(ir, statement).predicate == NIL)
            assume_assertions(inquiry, function, block_of(ir, statement).body);
        if (node.op == OP_ALLOCATE || node.op == OP_BIND)
            assume_assertions(inquiry, function, node.c);
        if (node.op != OP_EVALUATE || !(ir_is_call(ir, node.a, "assert") || ir_is_call(ir, node.a, "assume")))
            continue;
        Translator alone =
            translator_new(inquiry->terms, inquiry->solver, function, inquiry->premises->scalars);
        Term *holds = translate_branch(&alone, list_item(ir, ir_get(ir, node.a).a, 0));
        if (term_is_over_sizes(holds) && !alone.model->unsupported && unbound_use(alone.model) == NIL)
            premises_assume(inquiry->premises, holds);
    }
}

static void build_model(void *argument)
{
    Work *work = argument;
    Inquiry *inquiry = &work->inquiry;
    Terms *terms = inquiry->terms;
    Function function = {inquiry->ir, work->function};
    terms_check_deadline(terms);
    inquiry->premises = premises_new(terms, inquiry->solver, function, work->options.scalars);
    inquiry->claims = NEW(terms->pool, BlockClaims, work->analysis.blocks.count);
    Translator translator = translator_new(terms, inquiry->solver, function, inquiry->premises->scalars);
    translator.observe = observe_block;
    translator.observer = work;
    Model *model = inquiry->model = translate_function(&translator, RULES_UNFINISHED);
    if (model->unsupported)
        refuse(work, model->unsupported_node, model->unsupported);
    else if (unbound_use(model) != NIL)
        refuse(work, unbound_use(model), "a name that nothing binds");
    confine_to_windows(model);
    premises_bound_buffers(inquiry->premises, model);
    assume_assertions(inquiry, function, ir_get(inquiry->ir, work->function).b);
    if (!premises_are_satisfiable(inquiry->premises, model))
        terms_give_up(terms, "no sizes were found at which every parameter has a cell and fits its indices, "
                             "and the assertions hold");
    for (int i = 0; i < model->visits.count; i++)
        claims_enrol(model, &inquiry->claims[i]);
    inquiry->flow = flow_new(inquiry->solver, model, NEW(terms->pool, Gaps, 1));
}

Analysis function_analyse(Pool *pool, Ir *ir, Id function, AnalysisOptions options)
{
    /* Reports borrow names from the IR alone, so the terms can go. */
    Pool *scratch = pool_new(pool);
    Terms *terms = terms_new(scratch, options.deadline);
    Work work = {
        .inquiry = {.pool = pool, .ir = ir, .terms = terms, .solver = solver_new(terms, options.dump_path)},
        .function = function,
        .options = options};
    Ids around = {0};
    PUSH(pool, around, function);
    find_blocks(&work, &around, -1, ir_get(ir, function).b);
    if (!terms_attempt(terms, build_model, &work) && !work.analysis.failure)
        work.analysis.failure = pool_format(pool, "%s", terms->limit_reached);
    if (!work.analysis.failure)
        blocks_judge(&work.inquiry, work.analysis.blocks.at);
    if (solver_dump_error(work.inquiry.solver))
        work.analysis.dump_error = pool_format(pool, "%s", solver_dump_error(work.inquiry.solver));
    pool_free(scratch);
    return work.analysis;
}

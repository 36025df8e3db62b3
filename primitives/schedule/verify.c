#include "primitives/certify/course.h"
#include "primitives/kernel/logic/oracle.h"
#include "primitives/primitive.h"
#include "spec/expand/expand.h"
#include "spec/placement.h"
#include "spec/signature.h"

/* How much of the time left one attempt may take. The dataflow rule may yet accept what another is slow on. */
static const double own_rule_share = 0.125, dataflow_share = 0.5;

typedef struct {
    Schedule *s;
    VerifyOptions options;
    Facts premises;
} Verifier;

static Id widened(Schedule *s, Id expression)
{
    return make_cast(s, TYPE_INT64, expression);
}

void plan_tiling(Schedule *s, Id flat, IdList variables)
{
    Id *widths = NEW(s->pool, Id, variables.count + 1);
    widths[variables.count] = make_int(s, TYPE_INT64, 1);
    for (int i = variables.count; i-- > 0;) {
        Id extent = ir_get(s->ir, variable_range(s, variables.at[i])).b;
        widths[i] = make_binary(s, OP_MUL, widened(s, extent), widths[i + 1]);
    }
    Id start = make_int(s, TYPE_INT64, 0);
    IdList ranges = {0};
    for (int i = 0; i <= variables.count; i++) {
        if (i > 0)
            start = make_binary(s, OP_ADD, start,
                                make_binary(s, OP_MUL, widened(s, variables.at[i - 1]), widths[i]));
        PUSH(s->pool, ranges, make_range(s, start, widths[i]));
    }
    s->tiling = (Tiles){flat, make_list(s, ranges)};
}

/* Half of the room is left for the loops and blocks. */
static void assume(const Schedule *s, Facts *premises, Formula fact)
{
    for (int i = 0; i < premises->count; i++) {
        Formula known = premises->at[i];
        if (known.form == fact.form && expressions_same(s->ir, known.a, fact.a) &&
            expressions_same(s->ir, known.b, fact.b))
            return;
    }
    if (premises->count < MAX_FACTS / 2)
        premises->at[premises->count++] = fact;
}

static void assume_shape(Schedule *s, Facts *premises, const Signature *signature, Id buffer)
{
    Id shape = ir_get(s->ir, buffer).a;
    IdList sizes = {signature->scalars.at, signature->size_count, signature->size_count};
    IdList variables = nodes_of_kind(s, shape, OP_VAR);
    int bits = 0;
    for (int i = 0; i < variables.count; i++) {
        if (!ids_contain(sizes, variables.at[i]))
            return;
        bits = (int)wide_max(bits, size_bits(type_of(s, variables.at[i])));
    }
    if (bits == 0)
        return;
    bool is_parameter = ids_contain((IdList){signature->buffers.at, signature->buffers.count, 0}, buffer);
    Id count = make_int(s, TYPE_INT64, 1);
    FOR_EACH (extent, s->ir, shape) {
        count = make_binary(s, OP_MUL, count, widened(s, extent));
        if (is_parameter && ir_get(s->ir, extent).op > OP_VAR)
            assume(s, premises, (Formula){FORM_AT_MOST, .a = NIL, .b = extent});
    }
    assume(s, premises, (Formula){FORM_LESS, .a = count, .b = make_int(s, TYPE_INT64, INT64_C(1) << bits)});
}

/* [integer] A size that is not fixed is as in a proof for all sizes. */
static Formula size_premise(Schedule *s, VerifyOptions options, Signature signature, Id size)
{
    Dtype type = type_of(s, size);
    FixedScalar given =
        options.size_fixer ? options.size_fixer(options.context, ir_text(s->ir, size)) : (FixedScalar){0};
    int64_t least = given.fixed ? given.value : size_is_a_dimension(s->ir, signature, size);
    int64_t end = (int64_t)wide_min((Wide)1 << size_bits(type), interval_of_type(type).hi + 1);
    return (Formula){FORM_WITHIN,
                     (int)type,
                     size,
                     make_int(s, type, least),
                     make_int(s, type, given.fixed ? 1 : end - least),
                     NIL};
}

Facts function_premises(Schedule *s, Id function, VerifyOptions options)
{
    Facts premises = {0};
    Signature signature = signature_of(s->pool, (Function){s->ir, function});
    for (int i = 0; i < signature.scalars.count; i++) {
        Id scalar = signature.scalars.at[i];
        if (i < signature.size_count)
            assume(s, &premises, size_premise(s, options, signature, scalar));
        else if (dtype_is_integer(type_of(s, scalar)))
            assume(s, &premises, (Formula){FORM_SPANS, (int)type_of(s, scalar), .a = scalar});
        else if (dtype_is_float(type_of(s, scalar))) /* any code will do for a float: see values.h */
            assume(s, &premises, (Formula){FORM_SPANS, TYPE_INT64, .a = scalar});
    }
    if (signature.size_count == 0)
        return premises;
    Facts on_scalars = premises;
    IdList buffers = nodes_of_kind(s, function, OP_BUFFER);
    for (int i = 0; i < buffers.count; i++)
        assume_shape(s, &premises, &signature, buffers.at[i]);
    /* A buffer may be over the bound at every size, and then anything would follow. */
    Oracle oracle = {s->pool, .deadline = options.deadline};
    return oracle_implies((Core){&s->ir->arena, &oracle}, premises, (Formula){FORM_FALSE, .a = NIL})
               ? on_scalars
               : premises;
}

IdList buffers_fresh_in(const Schedule *s, Id function, Id variable)
{
    const Placement *placement = placement_of(s->pool, (Function){s->ir, function});
    IdList buffers = nodes_of_kind(s, function, OP_BUFFER);
    IdList fresh = {0};
    for (int i = 0; i < buffers.count; i++)
        if (placement_is_fresh_in(placement, buffers.at[i], variable))
            PUSH(s->pool, fresh, buffers.at[i]);
    return fresh;
}

static KernelAnswer rule_ask(const Verifier *v, Change change)
{
    Deadline deadline = v->options.deadline;
    if (deadline_passed(deadline))
        return KERNEL_RAN_OUT;
    Rule *rule = change.rule;
    double share = rule == rule_dataflow ? dataflow_share : own_rule_share;
    Oracle oracle = {pool_new(v->s->pool),
                     .deadline = deadline_within(deadline, deadline_left(deadline) * share)};
    Proposal proposal = {.before = change.before,
                         .after = change.after,
                         .tiling = change.tiling,
                         .owners = change.owners,
                         .premises = v->premises};
    Node lanes = ir_get(v->s->ir, change.owners);
    proposal.lane = lanes.c;
    if (lanes.k > 0)
        proposal.fresh = make_list(v->s, buffers_fresh_in(v->s, change.after, proposal.lane));
    Core core = {&v->s->ir->arena, &oracle};
    if (rule == rule_dataflow)
        proposal.course = course_plan(v->s, core, proposal);
    bool accepts = proposal.course != ERR && rule(core, proposal) == change.after;
    pool_free(oracle.pool);
    return accepts ? KERNEL_PROVED : deadline_passed(oracle.deadline) ? KERNEL_RAN_OUT : KERNEL_DID_NOT_PROVE;
}

/* Asks only once. Afterwards the change's rule is the dataflow rule if that may yet accept it, and else NULL. */
static void own_rule_ask(const Verifier *v, Change *change)
{
    if (!change->rule || change->rule == rule_dataflow)
        return;
    change->answer = rule_ask(v, *change);
    change->rule = change->answer == KERNEL_PROVED || change->must_commute ? NULL : rule_dataflow;
}

/* Refinement is transitive, so one call can stand for a whole run. */
static void run_verify(const Verifier *v, Change *changes, int count)
{
    for (; count > 0; count--) {
        own_rule_ask(v, &changes[count - 1]);
        if (changes[count - 1].rule)
            break;
    }
    if (count == 0)
        return;
    KernelAnswer answer =
        rule_ask(v, (Change){rule_dataflow, changes->before, .after = changes[count - 1].after});
    if (answer == KERNEL_PROVED) {
        for (Change *change = changes; change < changes + count; change++)
            if (change->must_commute)
                own_rule_ask(v, change);
            else
                change->answer = KERNEL_PROVED;
    } else if (count > 1) {
        run_verify(v, changes, count / 2);
        run_verify(v, changes + count / 2, count - count / 2);
    } else if (answer == KERNEL_RAN_OUT) {
        changes->answer = answer;
    }
}

Change schedule_change(const Schedule *s, Id before)
{
    Id after = schedule_function(s);
    bool keeps_parameters = ir_get(s->ir, before).a == ir_get(s->ir, after).a;
    return (Change){keeps_parameters ? s->primitive->rule : NULL,
                    before,
                    after,
                    s->tiling,
                    s->owners,
                    .must_commute = s->primitive->adds_concurrency,
                    .regroups = s->primitive->regroups};
}

/* In the meaning that the kernel is proved against, a call faults, and anything refines a fault. */
static void keep_calls_from_kernel(const Ir *ir, Change *changes, int count)
{
    if (!nodes_need_expanding(ir, NIL, ir->arena.count - 1))
        return;
    for (Change *change = changes; change < changes + count; change++)
        if (tree_needs_expanding(ir, change->before) || tree_needs_expanding(ir, change->after))
            change->rule = NULL;
}

static int run_length(const Change *changes, int count)
{
    int length = 0;
    for (int regroupings = 0; length < count && changes[length].rule; length++) {
        regroupings += changes[length].regroups;
        if (regroupings > 1)
            break;
    }
    return length > 0 ? length : 1;
}

void changes_verify(Schedule *s, Change *changes, int count, VerifyOptions options)
{
    if (count == 0)
        return;
    s->pool = pool_new(s->kept);
    Verifier v = {.s = s, .options = options};
    v.premises = function_premises(s, changes->before, options);
    keep_calls_from_kernel(s->ir, changes, count);
    for (int first = 0, length = 0; first < count; first += length) {
        length = options.every_step ? 1 : run_length(changes + first, count - first);
        run_verify(&v, changes + first, length);
    }
    pool_free(s->pool);
    s->pool = NULL;
}

#include "proofs/flow/safety.h"

#include "proofs/equality/known.h"
#include "proofs/terms/describe.h"
#include "proofs/terms/replace.h"

static Doubt doubt_of(const Flow *flow, const Obligation *obligation, Term *where)
{
    static const struct {
        const char *rule, *reason;
    } words[] = {
        [FAULT_UNINITIALISED] = {"undefined", "an index or a branch may depend on an undefined value"},
        [FAULT_OUT_OF_BOUNDS] = {"bounds", "an access may be out of bounds"},
        [FAULT_ILL_FORMED] = {"binding", "a name that nothing binds may be evaluated"},
        [FAULT_DIVISION_BY_ZERO] = {"integer", "a divisor may be zero"},
        [FAULT_OVERFLOW] = {"integer", "an index may overflow"}};
    bool asserts = obligation_is_assertion(flow->model, obligation);
    return (Doubt){.rule = asserts ? "assertion" : words[obligation->fault].rule,
                   .reason = asserts ? pool_format(flow->terms->pool, "it may be that %s",
                                                   ir_text(flow->model->function.ir, obligation->node))
                                     : words[obligation->fault].reason,
                   .model = flow->model,
                   .node = obligation->node,
                   .where = where,
                   .place = &obligation->place};
}

/* No machine has the time or the memory for sizes at which a 64-bit index overflows. */
static bool overflows_only_in_theory(const Flow *flow, const Obligation *obligation)
{
    const Ir *ir = flow->model->function.ir;
    Node node = ir_get(ir, obligation->node);
    return dtypes[node.op == OP_FOR ? ir_get(ir, node.a).type : node.type].bits == 64;
}

static bool becomes_premise(const Flow *flow, Premises *premises, bool is_original,
                            const Obligation *obligation, Term *guard, Term *condition)
{
    /* Under a guard on data some cells may be no indices, such as a -1 for "none", which a range would ignore. */
    if (obligation->fault == FAULT_OUT_OF_BOUNDS)
        return is_original && !(guard->flags & HAS_DATA) &&
               premises_adopt_index_range(premises, flow->model, condition);
    return obligation->fault == FAULT_OVERFLOW &&
           (is_original || overflows_only_in_theory(flow, obligation)) &&
           premises_adopt_size_bound(premises, guard, condition, is_original ? 1 : LARGE_SIZE);
}

/* The first operand is what an instance needs. The second only helps to find its counterpart. */
static bool needs_no_more(const Flow *flow, Series known, Series own)
{
    Terms *terms = flow->terms;
    Matcher matcher = {.terms = terms, .solver = flow->solver, .effort = EFFORT_FULL};
    if (series_includes(&matcher, terms->one, known, own))
        return true;
    known.operands = TUPLE(terms, known.operands->args[0]);
    own.operands = TUPLE(terms, own.operands->args[0]);
    return series_includes(&matcher, terms->one, known, own);
}

/* Nothing is asked where BEFORE faults, so it may need `needed` of the data, and AFTER may need the same. */
static bool is_relied_on(Flow *flow, Premises *premises, bool is_original, const Obligation *obligation,
                         Term *guard, Term *needed)
{
    static const char *const words[] = {
        [FAULT_UNINITIALISED] = "no index or branch of BEFORE depends on an undefined operation",
        [FAULT_OUT_OF_BOUNDS] = "the indices that BEFORE takes from data are in bounds where it uses them",
        [FAULT_DIVISION_BY_ZERO] = "BEFORE divides no integer by zero"};
    Terms *terms = flow->terms;
    /* An instance is known by what it needs and by the inputs that its guard tests, not by its position. */
    TermList tested = {0};
    term_collect(terms, guard, KIND(TERM_INPUT), &tested);
    Series instances = {obligation->place.counters, guard,
                        TUPLE(terms, needed, term_tuple(terms, tested.at, tested.count)),
                        term_tuple(terms, NULL, 0)};
    if (is_original) {
        PUSH(terms->pool, premises->reliances, (Reliance){obligation->fault, instances});
        premises_state(premises, words[obligation->fault]);
        return true;
    }
    for (int i = 0; i < premises->reliances.count; i++)
        if (premises->reliances.at[i].fault == obligation->fault &&
            needs_no_more(flow, premises->reliances.at[i].instances, instances))
            return true;
    return false;
}

static bool hangs_on_data(const Obligation *obligation, const Term *guard, const Term *condition)
{
    return (condition->flags & HAS_DATA) &&
           (obligation->fault == FAULT_DIVISION_BY_ZERO ||
            (obligation->fault == FAULT_OUT_OF_BOUNDS && (guard->flags & HAS_DATA)));
}

/* Assuming that BEFORE does not fault must say that the value is defined, and must leave some data. */
static bool is_assumable(Terms *terms, const Obligation *obligation, Term *value)
{
    TermList data = {0};
    term_collect(terms, value, KIND(TERM_INPUT) | KIND(TERM_NAMED), &data);
    return !obligation->is_precaution && data.count > 0;
}

static Doubt check_defined(Flow *flow, Premises *premises, bool is_original, const Obligation *obligation,
                           Term *guard, Term *value)
{
    Matcher matcher = {.terms = flow->terms, .solver = flow->solver, .effort = EFFORT_FULL};
    if (value_is_defined(&matcher, guard, value))
        return (Doubt){0};
    if (value_is_known(&matcher, guard, value) &&
        (!is_original || is_assumable(flow->terms, obligation, value)) &&
        is_relied_on(flow, premises, is_original, obligation, guard, value))
        return (Doubt){0};
    return doubt_of(flow, obligation, guard);
}

static Doubt check(Flow *flow, Premises *premises, bool is_original, const Obligation *obligation)
{
    Terms *terms = flow->terms;
    Term *guard = flow_resolve(flow, obligation->place.guard);
    Term *condition = flow_resolve(flow, obligation->condition);
    if (guard->flags & HAS_UNKNOWN)
        return doubt_of(flow, obligation, NULL);
    if (obligation->fault == FAULT_UNINITIALISED)
        return check_defined(flow, premises, is_original, obligation, guard, condition);
    if (is_original && obligation_is_assertion(flow->model, obligation) && guard != terms->one &&
        (term_is_over_sizes(guard) || (guard->flags & HAS_DATA))) {
        premises_adopt_assertion(premises, &obligation->place, guard);
        return (Doubt){0};
    }
    if (!is_original && obligation_is_assertion(flow->model, obligation) &&
        premises_rule_out(premises, &obligation->place, guard))
        return (Doubt){0};
    if (condition->flags & HAS_UNKNOWN)
        return doubt_of(flow, obligation, guard);
    for (int i = 0; i < conjunct_count(condition); i++) {
        Term *part = conjunct(condition, i);
        if (solver_proves(flow->solver, guard, part, EFFORT_QUICK))
            continue;
        /* Nothing but a guard can keep a bare index tensor in range, so Z3 need not be asked. */
        bool is_free_index = obligation->fault == FAULT_OUT_OF_BOUNDS && guard == terms->one;
        if ((is_free_index && becomes_premise(flow, premises, is_original, obligation, guard, part)) ||
            solver_proves(flow->solver, guard, part, EFFORT_FULL) ||
            becomes_premise(flow, premises, is_original, obligation, guard, part))
            continue;
        if (hangs_on_data(obligation, guard, part) &&
            is_relied_on(flow, premises, is_original, obligation, guard, part))
            continue;
        Doubt doubt = doubt_of(flow, obligation, term_and(terms, guard, term_not(terms, part)));
        if (part != terms->zero)
            doubt.reason = pool_format(terms->pool, "%s: %s was not shown", doubt.reason,
                                       term_describe(terms->pool, part));
        return doubt;
    }
    return (Doubt){0};
}

Doubt safety_doubt(Flow *flow, Premises *premises, bool is_original)
{
    const Model *model = flow->model;
    /* Assertions go first, and bounds next: the range that they ask of an index tensor also keeps it from
     * overflowing. */
    for (int stage = 0; stage < 3; stage++)
        for (int i = 0; i < model->obligations.count; i++) {
            const Obligation *obligation = &model->obligations.at[i];
            int due = obligation_is_assertion(flow->model, obligation) ? 0
                      : obligation->fault == FAULT_OUT_OF_BOUNDS       ? 1
                                                                       : 2;
            Doubt doubt = due == stage ? check(flow, premises, is_original, obligation) : (Doubt){0};
            if (doubt.rule)
                return doubt;
        }
    return (Doubt){0};
}

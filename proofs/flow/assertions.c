/* [assertion] AFTER may assert what BEFORE does. */
#include "proofs/flow/premises.h"
#include "proofs/terms/replace.h"

/* The instances that fail, known by the inputs that they test. */
static Series failures_of(Terms *terms, const Place *place, Term *failure)
{
    TermList inputs = {0};
    term_collect(terms, failure, KIND(TERM_INPUT), &inputs);
    return (Series){place->counters, failure, term_tuple(terms, inputs.at, inputs.count), place->counters};
}

void premises_adopt_assertion(Premises *premises, const Place *place, Term *failure)
{
    Terms *terms = premises->terms;
    premises_state(premises, "BEFORE's assertions and assumptions hold");
    PUSH(terms->pool, premises->assertions, failures_of(terms, place, failure));
    if (term_is_over_sizes(failure))
        premises_assume(premises, term_not(terms, failure));
}

bool premises_rule_out(const Premises *premises, const Place *place, Term *failure)
{
    Terms *terms = premises->terms;
    Matcher matcher = {.terms = terms, .solver = premises->solver, .effort = EFFORT_FULL};
    for (int i = 0; i < premises->assertions.count; i++) {
        Series known = premises->assertions.at[i];
        Series own = failures_of(terms, place, failure);
        int common = (int)wide_min(known.operands->count, own.operands->count);
        known.operands = term_tuple(terms, known.operands->args, common);
        own.operands = term_tuple(terms, own.operands->args, common);
        if (series_image(&matcher, terms->one, known, own))
            return true;
    }
    return false;
}

bool premises_assertions_clash(const Premises *premises)
{
    Terms *terms = premises->terms;
    Term *all = terms->one;
    for (int i = 0; i < premises->assertions.count; i++) {
        Series failures = premises->assertions.at[i];
        Term *origin = tuple_of_zeros(terms, failures.binders->count);
        all = term_and(terms, all,
                       term_not(terms, term_replace(terms, failures.domain, failures.binders, origin)));
    }
    return solver_refutes(premises->solver, all, EFFORT_FULL);
}

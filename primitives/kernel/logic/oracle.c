/* TRUSTED: the proofs assume the contract of oracle_implies, so this file must follow spec/meaning/values.h.
 *
 * An expression becomes the term of its exact value. It has that value, and is defined, if a fact has given
 * each of its variables a value, each result fits its type, and no divisor is zero. */
#include "primitives/kernel/logic/oracle.h"

#include "primitives/kernel/logic/scan.h"
#include "proofs/solver/axioms.h"
#include "proofs/solver/solver.h"
#include "proofs/terms/replace.h"
#include "spec/lookup.h"

enum { MAX_KEPT_TERMS = 50000, SAMPLES = 8, SAMPLED_SIZES = 40 };

/* A fact, with what it and those before it say. */
typedef struct {
    Formula fact;
    Term *value; /* of the first operand, if that is a variable which had none before; else NULL */
    Term *context;
} Learned;

/* One question's facts mostly begin as the last one's did, so their terms are kept. */
typedef struct Query {
    const Arena *arena;
    Terms *terms;
    Solver *solver;
    Learned learned[MAX_FACTS];
    int learned_count;
    Lookup numbers; /* from a tuple of a variable and its extent to 1 + an index into `counters` */
    TermList counters;

    const Facts *facts;
    Formula goal;
    Term *safe; /* the expressions translated so far do not fault */
    bool follows;
} Query;

static Term *context_of(const Query *query)
{
    return query->learned_count > 0 ? query->learned[query->learned_count - 1].context : query->terms->one;
}

/* The solver does not look into a tensor's cell: like a variable, it has whatever value the facts allow. */
static bool is_unknown(Node node)
{
    return node.op == OP_VAR || node.op == OP_TENSOR;
}

static Term *value_of(const Query *query, Id variable)
{
    for (int i = 0; i < query->learned_count; i++)
        if (query->learned[i].fact.a == variable && query->learned[i].value)
            return query->learned[i].value;
    return NULL;
}

static bool is_truth(const Term *term)
{
    return interval_within(term->range, (Interval){0, 1});
}

static Term *arithmetic(Query *query, Node node, Term **operands)
{
    Terms *terms = query->terms;
    Dtype type = (Dtype)node.type;
    if (!dtype_is_integer(type) || !dtype_is_integer((Dtype)node_fields(query->arena, node.a).type))
        return NULL;
    if (node.op == OP_NOT)
        return type == TYPE_BOOL && is_truth(operands[0]) ? term_not(terms, operands[0]) : NULL;
    if (node.op == OP_CAST && type == TYPE_BOOL)
        return term_not(terms, term_eq(terms, operands[0], terms->zero));
    if ((node.op == OP_SHIFT_LEFT || node.op == OP_SHIFT_RIGHT) && operands[1]->range.hi >= dtypes[type].bits)
        return NULL;
    if (OP_DIV <= node.op && node.op <= OP_FLOOR_MOD && operands[1]->range.lo < 1 &&
        solver_proves(query->solver, context_of(query), term_lt(terms, terms->zero, operands[1]),
                      EFFORT_QUICK))
        operands[1] = term_max(terms, operands[1], terms->one);
    Term *exact = operation_as_index(terms, (Op)node.op, operands);
    if (exact)
        query->safe = term_and(terms, query->safe, term_within(terms, exact, interval_of_type(type)));
    return exact;
}

/* NULL for an expression that has no term. */
static Term *translate(Query *query, Id id)
{
    Terms *terms = query->terms;
    Node node = node_fields(query->arena, id);
    if (node.op == OP_NIL)
        return terms->one;
    if (node.op == OP_INT)
        return term_constant(terms, node.type == TYPE_UINT64 ? (Wide)(uint64_t)node.k : node.k);
    if (is_unknown(node))
        return value_of(query, id);
    Term *operands[] = {translate(query, node.a), translate(query, node.b), translate(query, node.c)};
    if (!operands[0] || !operands[1] || !operands[2])
        return NULL;
    switch (node.op) {
    case OP_AND:
    case OP_OR:
        if (!is_truth(operands[0]) || !is_truth(operands[1]))
            return NULL;
        return (node.op == OP_AND ? term_and : term_or)(terms, operands[0], operands[1]);
    case OP_SELECT:
    case OP_IF_THEN_ELSE:
        return is_truth(operands[0]) ? term_choice(terms, operands[0], operands[1], operands[2]) : NULL;
    case OP_MATH: return node.k == MATH_LIKELY ? operands[0] : NULL;
    default: return arithmetic(query, node, operands);
    }
}

static Term *spans(Terms *terms, Dtype type, Term *start, Term *extent)
{
    Term *last = term_offset(terms, term_add(terms, start, extent), -1);
    return term_or(terms, term_le(terms, extent, terms->zero),
                   term_and(terms, term_within(terms, start, interval_of_type(type)),
                            term_within(terms, last, interval_of_type(type))));
}

static Term *relation(Query *query, Formula formula)
{
    Terms *terms = query->terms;
    Term *a = translate(query, formula.a);
    Term *b = translate(query, formula.b);
    Term *c = translate(query, formula.c);
    Term *d = translate(query, formula.d);
    if (!a || !b || !c || !d)
        return NULL;
    switch ((Form)formula.form) {
    case FORM_EQUAL: return term_eq(terms, a, b);
    case FORM_LESS: return term_lt(terms, a, b);
    case FORM_AT_MOST: return term_le(terms, a, b);
    case FORM_FALSE: return term_eq(terms, a, terms->zero);
    case FORM_TRUE: return is_truth(a) ? a : term_not(terms, term_eq(terms, a, terms->zero));
    case FORM_WITHIN: return term_below(terms, term_sub(terms, a, b), c);
    case FORM_AFFINE: return term_eq(terms, a, term_add(terms, b, term_mul(terms, c, d)));
    case FORM_SPANS:
        return dtype_is_integer((Dtype)formula.type) ? spans(terms, (Dtype)formula.type, a, b) : NULL;
    }
    return NULL;
}

/* From 0 to below the extent. No two variables of the program share one. */
static Term *counter_of(Query *query, Id variable, Term *extent)
{
    Terms *terms = query->terms;
    int *number =
        lookup_node(terms->pool, &query->numbers, TUPLE(terms, term_constant(terms, variable), extent)->id);
    if (*number == 0) {
        PUSH(terms->pool, query->counters, term_counter(terms, "counter", extent));
        *number = query->counters.count;
    }
    return query->counters.at[*number - 1];
}

/* A term for every value that the fact allows its first operand, or NULL. */
static Term *allowed(Query *query, Formula fact)
{
    Terms *terms = query->terms;
    Term *b = translate(query, fact.b);
    Term *c = translate(query, fact.c);
    if (!b || !c)
        return NULL;
    if (fact.form == FORM_EQUAL)
        return b;
    if (fact.form == FORM_SPANS && b == terms->one && dtype_is_integer((Dtype)fact.type))
        return term_size(terms, "scalar", TYPE_INT64, interval_of_type((Dtype)fact.type));
    if (fact.form != FORM_WITHIN)
        return NULL;
    if (fact.type == TYPE_VOID)
        return term_add(terms, b, counter_of(query, fact.a, c));
    Interval offsets = term_offset(terms, term_max(terms, c, terms->one), -1)->range;
    return term_size(terms, "size", TYPE_INT64, interval_add(b->range, (Interval){0, offsets.hi}));
}

/* A fact that has no term says nothing. */
static void learn(Query *query, Formula fact)
{
    bool is_new = is_unknown(node_fields(query->arena, fact.a)) && !value_of(query, fact.a);
    Learned *learned = &query->learned[query->learned_count];
    *learned = (Learned){fact, is_new ? allowed(query, fact) : NULL, context_of(query)};
    query->learned_count++;
    Term *holds = relation(query, fact);
    if (holds)
        learned->context = term_and(query->terms, learned->context, holds);
}

static bool formulas_are_same(Formula x, Formula y)
{
    return x.form == y.form && x.type == y.type && x.a == y.a && x.b == y.b && x.c == y.c && x.d == y.d;
}

/* The least value first, then the greatest, then scattered ones. */
static Wide sampled(const Term *variable, int sample, int position)
{
    Wide lo = variable->range.lo;
    Wide span = variable->range.hi - lo + 1;
    if (span > INT32_MAX / 2) {
        lo = wide_max(lo, wide_min(variable->range.hi, 0));
        span = variable->flags & HAS_SIZE ? SAMPLED_SIZES : SAMPLES;
    }
    uint64_t scattered = (uint64_t)(sample * MAX_FACTS + position) * 0x9e3779b97f4a7c15 >> 24;
    return lo + (sample == 0 ? 0 : sample == 1 ? span - 1 : (Wide)scattered % span);
}

/* Whether it holds at one of a few points. That only spares Z3 a search: the answer to the kernel is then
 * no. */
static bool is_seen_to_hold(Terms *terms, Term *condition)
{
    TermList found = {0};
    term_collect(terms, condition, KIND(TERM_VARIABLE), &found);
    Term *variables = term_tuple(terms, found.at, found.count);
    for (int i = 0; i < variables->count; i++)
        if (variables->args[i]->limit)
            condition = term_and(terms, condition, atom_axioms(terms, variables->args[i]));
    for (int sample = 0; sample < SAMPLES; sample++) {
        for (int i = 0; i < found.count; i++)
            found.at[i] = term_constant(terms, sampled(variables->args[i], sample, i));
        if (term_replace(terms, condition, variables, term_tuple(terms, found.at, found.count)) == terms->one)
            return true;
    }
    return false;
}

static bool follows(Query *query, Term *goal)
{
    Terms *terms = query->terms;
    Term *context = context_of(query);
    return solver_proves(query->solver, context, goal, EFFORT_QUICK) ||
           (!is_seen_to_hold(terms, term_and(terms, context, term_not(terms, goal))) &&
            solver_proves(query->solver, context, goal, EFFORT_FULL));
}

static void decide(void *argument)
{
    Query *query = argument;
    const Facts *facts = query->facts;
    int kept = 0;
    while (kept < query->learned_count && kept < facts->count &&
           formulas_are_same(query->learned[kept].fact, facts->at[kept]))
        kept++;
    query->learned_count = kept;
    for (int i = kept; i < facts->count; i++) {
        query->safe = query->terms->one;
        learn(query, facts->at[i]);
    }
    query->safe = query->terms->one;
    Term *goal = relation(query, query->goal);
    query->follows = goal && follows(query, goal) && follows(query, query->safe);
}

static Query *query_new(Core core)
{
    Pool *pool = pool_new(core.oracle->pool);
    Query *query = NEW(pool, Query, 1);
    query->arena = core.arena;
    query->terms = terms_new(pool, core.oracle->deadline);
    query->solver = solver_new(query->terms, NULL);
    return query;
}

bool oracle_implies(Core core, Facts facts, Formula goal)
{
    Query *query = core.oracle->query;
    if (!query || query->arena != core.arena)
        query = core.oracle->query = query_new(core);
    query->facts = &facts;
    query->goal = goal;
    bool is_decided = terms_attempt(query->terms, decide, query);
    bool answer = is_decided && query->follows;
    if (!is_decided || query->terms->count > MAX_KEPT_TERMS) {
        pool_free(query->terms->pool);
        core.oracle->query = NULL;
    }
    return answer;
}

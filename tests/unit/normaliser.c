/* The index normaliser and the solver, against enumeration. An argument gives the number of rounds. */
#include "proofs/solver/solver.h"
#include "proofs/terms/describe.h"
#include "proofs/terms/invert.h"
#include "proofs/terms/replace.h"

#include <stdlib.h>

#include <cmocka.h>

enum { VARIABLES = 5, MAX_NODES = 400 };

static int rounds = 1500;

/* An expression as it was drawn, beside the term that the normaliser made of it. */
typedef struct Tree {
    char op;
    Wide value;
    const struct Tree *a, *b, *c;
    Term *term;
} Tree;

typedef struct {
    uint64_t state;
    Terms *terms;
    Term *variables[VARIABLES]; /* the first is a size, and the limit of the second */
    Wide point[VARIABLES];
    const Tree *drawn[MAX_NODES];
    int drawn_count;
} Round;

static int draw(Round *round, int bound)
{
    round->state = round->state * 6364136223846793005U + 1442695040888963407U;
    return (int)((round->state >> 33) % (uint64_t)bound);
}

static void draw_variables(Round *round)
{
    round->variables[0] = term_size(round->terms, "n", TYPE_INT32, (Interval){1, 4});
    round->variables[1] =
        term_counter(round->terms, "i", term_scale(round->terms, round->variables[0], 1 + draw(round, 2)));
    for (int i = 2; i < VARIABLES; i++) {
        Wide lo = draw(round, 4) == 0 ? -draw(round, 4) : 0;
        round->variables[i] = term_variable(round->terms, (const char *[]){"x", "y", "z"}[i - 2],
                                            (Interval){lo, lo + 1 + draw(round, i == 2 ? 16 : 4)}, NULL);
    }
}

static const Tree *make(Round *round, Tree tree)
{
    return pool_copy(round->terms->pool, &tree, 1, sizeof tree);
}

static const Tree *literal(Round *round, Wide value)
{
    return make(round, (Tree){'k', value, .term = term_constant(round->terms, value)});
}

static const Tree *variable(Round *round, int number)
{
    return make(round, (Tree){'v', number, .term = round->variables[number]});
}

static const Tree *binary(Round *round, char op, const Tree *a, const Tree *b)
{
    static const char ops[] = "+-*/%mM<=&|";
    static Term *(*const constructors[])(Terms *, Term *, Term *) = {term_add, term_sub, term_mul, term_div,
                                                                     term_mod, term_min, term_max, term_lt,
                                                                     term_eq,  term_and, term_or};
    int at = 0;
    while (ops[at] != op)
        at++;
    return make(round, (Tree){op, 0, a, b, NULL, constructors[at](round->terms, a->term, b->term)});
}

static const Tree *factor(Round *round)
{
    static const int factors[] = {2, 2, 3, 4, 4, 5, 6, 8, 12, 16};
    const Tree *constant = literal(round, factors[draw(round, 10)]);
    int kind = draw(round, 12);
    if (kind > 2)
        return constant;
    return kind == 0 ? variable(round, 0)
                     : binary(round, kind == 1 ? '*' : '+', variable(round, 0), constant);
}

static const Tree *condition(Round *round, int depth);

static const Tree *fresh_index(Round *round, int depth);

/* Parts come up again, as they do where digits are taken apart and put together. */
static const Tree *index_tree(Round *round, int depth)
{
    if (round->drawn_count > 0 && draw(round, 4) == 0)
        return round->drawn[draw(round, round->drawn_count)];
    const Tree *tree = fresh_index(round, depth);
    if (round->drawn_count < MAX_NODES && depth <= 2)
        round->drawn[round->drawn_count++] = tree;
    return tree;
}

static const Tree *fresh_index(Round *round, int depth)
{
    if (depth <= 0)
        return draw(round, 6) == 0 ? literal(round, draw(round, 20) - 8)
                                   : variable(round, draw(round, VARIABLES));
    const Tree *a = index_tree(round, depth - 1);
    int kind = draw(round, 22);
    if (kind < 6) {
        const Tree *high = binary(round, '*', a, factor(round));
        return binary(round, '+', high, index_tree(round, depth - 1));
    }
    if (kind < 15)
        return binary(round, kind < 11 ? '/' : '%', a, factor(round));
    const Tree *b = index_tree(round, depth - 1);
    if (kind < 19)
        return binary(round, "+-mM"[kind - 15], a, b);
    /* Factors and divisors of either sign. */
    if (kind < 21)
        return binary(round, "*/"[kind - 19], a, b);
    const Tree *test = condition(round, depth - 2);
    return make(round, (Tree){'?', 0, a, b, test, term_choice(round->terms, test->term, a->term, b->term)});
}

static const Tree *condition(Round *round, int depth)
{
    int kind = draw(round, depth > 0 ? 8 : 4);
    const Tree *a = kind < 4 ? index_tree(round, depth) : condition(round, depth - 1);
    if (kind == 7)
        return make(round, (Tree){'!', 0, a, NULL, NULL, term_not(round->terms, a->term)});
    return binary(round, "<<<=&&|"[kind], a,
                  kind < 4 ? index_tree(round, depth) : condition(round, depth - 1));
}

static Wide floored(Wide a, Wide b)
{
    return a >= 0 ? a / b : -((b - 1 - a) / b);
}

static Wide tree_value(const Round *round, const Tree *tree)
{
    Wide a = tree->a ? tree_value(round, tree->a) : 0;
    Wide b = tree->b ? tree_value(round, tree->b) : 0;
    switch (tree->op) {
    case 'k': return tree->value;
    case 'v': return round->point[tree->value];
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return floored(a, wide_max(b, 1));
    case '%': return a - b * floored(a, wide_max(b, 1));
    case 'm': return a < b ? a : b;
    case 'M': return a > b ? a : b;
    case '<': return a < b;
    case '=': return a == b;
    case '&': return a && b;
    case '|': return a || b;
    case '!': return !a;
    default: return tree_value(round, tree->c) ? a : b;
    }
}

static Wide term_value(const Round *round, const Term *term)
{
    for (int i = 0; i < VARIABLES; i++)
        if (term == round->variables[i])
            return round->point[i];
    Wide args[MAX_ADDENDS] = {0};
    Wide sum = term->k;
    Wide product = 1;
    bool any = false;
    for (int i = 0; i < term->count; i++) {
        args[i] = term_value(round, term->args[i]);
        sum += term->coefficients ? term->coefficients[i] * args[i] : 0;
        product *= term->kind == TERM_PRODUCT || term->kind == TERM_AND ? args[i] : 1;
        any |= args[i] != 0;
    }
    switch (term->kind) {
    case TERM_PRODUCT:
    case TERM_AND: return product;
    case TERM_QUOTIENT: return floored(args[0], wide_max(args[1], 1));
    case TERM_MIN: return wide_min(args[0], args[1]);
    case TERM_MAX: return wide_max(args[0], args[1]);
    case TERM_NONNEGATIVE: return args[0] >= 0;
    case TERM_OR: return any;
    case TERM_NOT: return !any;
    case TERM_CHOICE: return args[0] ? args[1] : args[2];
    default: return sum;
    }
}

static void first_point(Round *round)
{
    for (int i = 0; i < VARIABLES; i++)
        round->point[i] = round->variables[i]->range.lo;
}

static bool next_point(Round *round)
{
    for (int i = VARIABLES - 1; i >= 0; i--) {
        const Term *counter = round->variables[i];
        if (++round->point[i] < (counter->limit ? term_value(round, counter->limit) : counter->range.hi + 1))
            return true;
        round->point[i] = counter->range.lo;
    }
    return false;
}

static void expect(const Round *round, bool holds, const char *what, const Term *term)
{
    if (!holds)
        fail_msg("%s: %s", what, term_describe(round->terms->pool, term));
}

static void run_rounds(void (*check)(void *), int count)
{
    int finished = 0;
    for (int seed = 0; seed < count; seed++) {
        Pool *pool = pool_new(NULL);
        Round round = {.state = (uint64_t)seed * 0x9e3779b97f4a7c15U,
                       .terms = terms_new(pool, (Deadline){.at = 1e18})};
        draw_variables(&round);
        finished += terms_attempt(round.terms, check, &round);
        pool_free(pool);
    }
    assert_true(finished >= count - count / 50);
}

static void check_index(void *argument)
{
    Round *round = argument;
    const Tree *tree = draw(round, 5) == 0 ? condition(round, 3) : fresh_index(round, 2 + draw(round, 3));
    const Term *ceiling = term_ceiling(round->terms, tree->term);
    first_point(round);
    do {
        Wide value = tree_value(round, tree);
        expect(round, term_value(round, tree->term) == value, "wrong value", tree->term);
        expect(round, tree->term->range.lo <= value && value <= tree->term->range.hi, "wrong range",
               tree->term);
        expect(round, !ceiling || value <= term_value(round, ceiling), "wrong ceiling", tree->term);
    } while (next_point(round));
}

static void normal_forms_keep_values_and_ranges(void **state)
{
    (void)state;
    run_rounds(check_index, rounds);
}

static void check_replacement(void *argument)
{
    Round *round = argument;
    Terms *terms = round->terms;
    const Tree *tree = fresh_index(round, 3);
    const Tree *by = fresh_index(round, 2);
    int number = 1 + draw(round, VARIABLES - 1);
    Term *from = TUPLE(terms, round->variables[number]);
    Term *replaced = term_replace(terms, tree->term, from, TUPLE(terms, by->term));
    Term *admitted = variables_admit(terms, from, TUPLE(terms, by->term));
    first_point(round);
    do {
        Round moved = *round;
        moved.point[number] = tree_value(round, by);
        expect(round, !term_value(round, admitted) || term_value(round, replaced) == tree_value(&moved, tree),
               "wrong replacement", replaced);
    } while (next_point(round));
}

static void replacing_a_variable_keeps_values_in_its_range(void **state)
{
    (void)state;
    run_rounds(check_replacement, rounds / 3);
}

static int refuted_by_elimination;

static void check_formula(Round *round, Effort effort)
{
    Terms *terms = round->terms;
    const Tree *formula = condition(round, 2);
    for (int i = draw(round, 4); i >= 0; i--)
        formula = binary(round, '&', formula, condition(round, 2));
    Solver *solver = solver_new(terms, NULL);
    bool refuted = solver_refutes(solver, formula->term, effort);
    refuted_by_elimination += refuted && formula->term != terms->zero;
    first_point(round);
    while (refuted) {
        expect(round, !tree_value(round, formula), "refuted, but possible", formula->term);
        refuted = next_point(round);
    }
    int64_t found[VARIABLES];
    if (effort == EFFORT_QUICK ||
        solver_find(solver, formula->term, term_tuple(terms, round->variables, VARIABLES), found) !=
            ANSWER_POSSIBLE)
        return;
    for (int i = 0; i < VARIABLES; i++)
        round->point[i] = found[i];
    expect(round, tree_value(round, formula), "the point does not meet it", formula->term);
}

static void check_quick(void *round)
{
    check_formula(round, EFFORT_QUICK);
}

static void check_full(void *round)
{
    check_formula(round, EFFORT_FULL);
}

static void elimination_refutes_only_what_is_impossible(void **state)
{
    (void)state;
    refuted_by_elimination = 0;
    run_rounds(check_quick, rounds * 2);
    assert_true(refuted_by_elimination > rounds / 20);
}

static void z3_agrees_with_enumeration(void **state)
{
    (void)state;
    run_rounds(check_full, rounds / 10);
}

/* It holds where a and b are 2^62 and c is 2^60. */
static void check_huge_product(void *argument)
{
    Round *round = argument;
    Terms *terms = round->terms;
    Interval words = {(Wide)1 << 60, (Wide)1 << 62};
    Term *product = term_mul(terms, term_variable(terms, "a", (Interval){0, words.hi}, NULL),
                             term_variable(terms, "b", (Interval){0, words.hi}, NULL));
    Term *multiple = term_scale(terms, term_variable(terms, "c", words, NULL), (Wide)1 << 45);
    Term *formula = term_le(terms, multiple, product);
    expect(round, !solver_refutes(solver_new(terms, NULL), formula, EFFORT_QUICK), "refuted, but possible",
           formula);
}

static void an_unbounded_value_may_exceed_any_bound(void **state)
{
    (void)state;
    run_rounds(check_huge_product, 1);
}

/* Loops that are fused and split again, as rows and columns of tiles. */
static void check_tiling(void *argument)
{
    Round *round = argument;
    Terms *terms = round->terms;
    int rows = 1 + draw(round, 3000);
    int columns = 1 + draw(round, 3000);
    int middle = 1 + draw(round, 40);
    int inner = 1 + draw(round, 40);
    Term *extents[] = {term_constant(terms, (rows * columns + middle * inner - 1) / (middle * inner)),
                       term_constant(terms, middle), term_constant(terms, inner)};
    Term *loops[3];
    Term *fused = terms->zero;
    for (int i = 0; i < 3; i++) {
        loops[i] = term_counter(terms, "loop", extents[i]);
        fused = term_add(terms, term_mul(terms, fused, extents[i]), loops[i]);
    }
    Term *width = term_constant(terms, columns);
    Term *index = TUPLE(terms, term_div(terms, fused, width), term_mod(terms, fused, width));
    Term *guard = term_lt(terms, fused, term_constant(terms, (Wide)rows * columns));
    Term *cell = TUPLE(terms, term_counter(terms, "row", term_constant(terms, rows)),
                       term_counter(terms, "column", width));
    Term *counters = term_tuple(terms, loops, 3);
    Term *values = equations_invert(terms, (Equations){counters, index, cell, guard, LEFTOVER_FIRST}).values;
    Term *hits = term_and(terms, term_eq(terms, term_replace(terms, index, counters, values), cell),
                          term_replace(terms, guard, counters, values));
    Term *covers = term_and(terms, variables_admit(terms, counters, values), hits);
    expect(round, solver_proves(solver_new(terms, NULL), terms->one, covers, EFFORT_QUICK), "no cover",
           covers);
}

static void tilings_are_inverted_without_z3(void **state)
{
    (void)state;
    run_rounds(check_tiling, rounds / 3);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        rounds = (int)strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(normal_forms_keep_values_and_ranges),
                                       cmocka_unit_test(replacing_a_variable_keeps_values_in_its_range),
                                       cmocka_unit_test(elimination_refutes_only_what_is_impossible),
                                       cmocka_unit_test(z3_agrees_with_enumeration),
                                       cmocka_unit_test(an_unbounded_value_may_exceed_any_bound),
                                       cmocka_unit_test(tilings_are_inverted_without_z3)};
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, NULL, NULL);
}

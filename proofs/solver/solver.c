#include "proofs/solver/solver.h"

#include "proofs/solver/axioms.h"
#include "proofs/solver/linear.h"
#include "proofs/terms/replace.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { SMALL_SIZE = 70, MAX_CELLS_COMPARED = 8 };

/* What is remembered of a question. A failure holds only until the next assumption. */
enum { PROVED = -1, FAILURES_PER_EPOCH = 2 };

struct Solver {
    Terms *terms;
    Linear *linear;
    Smt *smt;
    Term *assumed;
    ARRAY(CellFact) cell_facts;
    int epoch;
    bool hurries, used_exact_arithmetic;

    const char *dump_path, *dump_error;
    int dumped;

    TermList atoms; /* of the query being completed */
    unsigned query;
};

Solver *solver_new(Terms *terms, const char *dump_path)
{
    Solver *solver = NEW(terms->pool, Solver, 1);
    *solver = (Solver){.terms = terms,
                       .linear = linear_new(terms),
                       .smt = smt_new(terms),
                       .assumed = terms->one,
                       .dump_path = dump_path};
    return solver;
}

const char *solver_dump_error(const Solver *solver)
{
    return solver->dump_error;
}

void solver_hurry(Solver *solver)
{
    solver->hurries = true;
}

void solver_assume(Solver *solver, Term *fact)
{
    solver->assumed = term_and(solver->terms, solver->assumed, fact);
    solver->epoch++;
}

void solver_assume_cells(Solver *solver, CellFact fact)
{
    PUSH(solver->terms->pool, solver->cell_facts, fact);
    solver->epoch++;
}

static void dump(Solver *solver, Term *formula, Answer answer)
{
    if (!solver->dump_path || solver->dump_error)
        return;
    Pool *pool = solver->terms->pool;
    const char *script = smt_script(solver->smt, formula, answer);
    const char *path = pool_format(pool, "%s%04d.smt2", solver->dump_path, solver->dumped++);
    FILE *file = script ? fopen(path, "w") : NULL;
    bool written = file && fputs(script, file) >= 0;
    if ((file && fclose(file) != 0) || !written) {
        solver->dump_error = pool_format(pool, "cannot write %s: %s", path, strerror(errno));
        (void)remove(path);
    }
}

/* Lists the atoms of an integer, or of the integers that a condition compares. */
static void find_atoms(Solver *solver, Term *term, bool as_condition)
{
    bool connects = term->kind == TERM_AND || term->kind == TERM_OR || term->kind == TERM_NOT;
    if (term->kind == TERM_SUM || term->kind == TERM_TUPLE ||
        (as_condition && (connects || term->kind == TERM_NONNEGATIVE))) {
        for (int i = 0; i < term->count; i++)
            find_atoms(solver, term->args[i], connects);
        return;
    }
    if (term->kind == TERM_CONSTANT || term->query == solver->query)
        return;
    term->query = solver->query;
    if (!term_is_float(term))
        PUSH(solver->terms->pool, solver->atoms, term);
    /* Z3 looks inside these, but their axioms do not mention all that it finds there. */
    if (term->kind == TERM_PRODUCT || term->kind == TERM_INPUT || term->kind == TERM_OPERATION ||
        term->kind == TERM_CHOICE)
        for (int i = 0; i < term->count; i++)
            find_atoms(solver, term->args[i], term->kind == TERM_CHOICE && i == 0);
}

static Term *inside_shape(Terms *terms, const Term *input, const Term *shape)
{
    Term *inside = terms->one;
    for (int i = 0; i < shape->count; i++)
        inside = term_and(terms, inside, term_below(terms, input->args[0]->args[i], shape->args[i]));
    return inside;
}

static Term *pair_fact(Terms *terms, const CellFact *fact, Term *a, Term *b)
{
    Term *a_first = tuple_precedes(terms, a->args[0], b->args[0]);
    Term *ordered = fact->sorted ? term_le(terms, a, b) : terms->one;
    Term *apart = fact->distinct ? term_not(terms, term_eq(terms, a, b)) : terms->one;
    Term *applies =
        term_and(terms, a_first,
                 term_and(terms, inside_shape(terms, a, fact->shape), inside_shape(terms, b, fact->shape)));
    return term_or(terms, term_not(terms, applies), term_and(terms, ordered, apart));
}

/* What is assumed of the input that is atom `at`, alone and beside the inputs before it. */
static Term *cell_facts(Solver *solver, int at)
{
    Terms *terms = solver->terms;
    Term *input = solver->atoms.at[at];
    Term *all = terms->one;
    for (int i = 0; i < solver->cell_facts.count; i++) {
        const CellFact *fact = &solver->cell_facts.at[i];
        if (fact->buffer != input->k)
            continue;
        Term *above = fact->lowest ? term_le(terms, fact->lowest, input) : terms->one;
        Term *below = fact->highest ? term_le(terms, input, fact->highest) : terms->one;
        all = term_and(terms, all,
                       term_or(terms, term_not(terms, inside_shape(terms, input, fact->shape)),
                               term_and(terms, above, below)));
        for (int j = 0, compared = 0;
             (fact->distinct || fact->sorted) && j < at && compared < MAX_CELLS_COMPARED; j++) {
            Term *other = solver->atoms.at[j];
            if (other->kind != TERM_INPUT || other->k != input->k)
                continue;
            all = term_and(
                terms, all,
                term_and(terms, pair_fact(terms, fact, input, other), pair_fact(terms, fact, other, input)));
            compared++;
        }
    }
    return all;
}

static Term *quotient_lemmas(Solver *solver, Term *quotient, Term *condition)
{
    Terms *terms = solver->terms;
    Term *all = terms->one;
    for (int i = 0; i < conjunct_count(condition); i++)
        all = term_and(terms, all, quotient_bound(terms, quotient, conjunct(condition, i)));
    for (int i = 0; i < solver->atoms.count; i++) {
        Term *atom = solver->atoms.at[i];
        all = term_and(terms, all, quotients_relation(terms, quotient, atom));
        if (atom->kind == TERM_VARIABLE && atom->limit)
            all = term_and(terms, all, quotient_bound(terms, quotient, atom_axioms(terms, atom)));
    }
    return all;
}

static Term *with_axioms(Solver *solver, Term *formula, int *next)
{
    Terms *terms = solver->terms;
    for (; *next < solver->atoms.count; ++*next) {
        Term *atom = solver->atoms.at[*next];
        Term *axioms = atom->kind == TERM_INPUT ? cell_facts(solver, *next) : atom_axioms(terms, atom);
        find_atoms(solver, axioms, true);
        formula = term_and(terms, formula, axioms);
    }
    return formula;
}

/* The condition, with all that is known of the atoms in it and in `wanted`. */
static Term *completed(Solver *solver, Term *condition, const Term *wanted)
{
    Terms *terms = solver->terms;
    solver->query = ++terms->stamp;
    solver->atoms.count = 0;
    find_atoms(solver, condition, true);
    if (wanted)
        find_atoms(solver, (Term *)wanted, false);
    int next = 0;
    Term *formula = with_axioms(solver, condition, &next);
    for (int i = 0, count = solver->atoms.count; i < count; i++)
        if (is_symbolic_quotient(solver->atoms.at[i])) {
            Term *lemmas = quotient_lemmas(solver, solver->atoms.at[i], condition);
            find_atoms(solver, lemmas, true);
            formula = term_and(terms, formula, lemmas);
        }
    return with_axioms(solver, formula, &next);
}

/* The parts of the context that share variables with `seed`, directly or through each other. */
static Term *relevant(Terms *terms, Term *context, Term *seed)
{
    uint64_t leaves = seed->leaves;
    unsigned flags = seed->flags;
    Term *parts = terms->one;
    for (Term *earlier = NULL; parts != earlier;) {
        earlier = parts;
        for (int i = 0; i < conjunct_count(context); i++) {
            Term *part = conjunct(context, i);
            if ((part->leaves & leaves) || (part->flags & flags & (HAS_DATA | HAS_SIZE)) ||
                (term_is_over_sizes(part) && leaves)) {
                leaves |= part->leaves;
                flags |= part->flags;
                parts = term_and(terms, parts, part);
            }
        }
    }
    return parts;
}

static bool refuted(Solver *solver, Term *condition, Effort effort, bool linear_failed)
{
    Term *formula = completed(solver, condition, NULL);
    if (formula == solver->terms->zero)
        return true;
    if (!linear_failed && linear_refutes(solver->linear, formula)) {
        dump(solver, formula, ANSWER_IMPOSSIBLE);
        return true;
    }
    if (effort == EFFORT_QUICK || solver->hurries)
        return false;
    Answer answer = smt_check(solver->smt, formula, NULL, NULL);
    dump(solver, formula, answer);
    if (answer == ANSWER_IMPOSSIBLE && (formula->flags & COMPUTES_WITH_FLOATS) &&
        !solver->used_exact_arithmetic)
        solver->used_exact_arithmetic = !smt_refutes_despite_rounding(solver->smt, formula);
    return answer == ANSWER_IMPOSSIBLE;
}

bool solver_used_exact_arithmetic(const Solver *solver)
{
    return solver->used_exact_arithmetic;
}

/* Whether `seed` is impossible where the context holds, going by the relevant parts of that. */
static bool excludes(Solver *solver, Term *context, Term *seed, Effort effort)
{
    Terms *terms = solver->terms;
    Term *condition = term_and(terms, relevant(terms, term_and(terms, context, solver->assumed), seed), seed);
    if (condition->kind == TERM_CONSTANT)
        return condition == terms->zero;
    int *note = term_note(terms, NOTE_VALID, TUPLE(terms, condition));
    int quick_failure = 1 + solver->epoch * FAILURES_PER_EPOCH;
    if (*note != PROVED && *note < quick_failure + (int)effort) {
        terms_check_deadline(terms);
        *note =
            refuted(solver, condition, effort, *note == quick_failure) ? PROVED : quick_failure + (int)effort;
    }
    return *note == PROVED;
}

static bool is_conjunct(Term *context, const Term *part)
{
    return context == part || (context->kind == TERM_AND && tuple_find(context, part) >= 0);
}

bool solver_proves(Solver *solver, Term *context, Term *goal, Effort effort)
{
    Terms *terms = solver->terms;
    if (goal == terms->one || context == terms->zero)
        return true;
    for (int i = 0; i < conjunct_count(goal); i++) {
        Term *part = conjunct(goal, i);
        if (!is_conjunct(context, part) && !excludes(solver, context, term_not(terms, part), effort))
            return solver_refutes(solver, context, part == terms->zero ? effort : EFFORT_QUICK);
    }
    return true;
}

bool solver_refutes(Solver *solver, Term *condition, Effort effort)
{
    return excludes(solver, solver->terms->one, condition, effort);
}

static Term *sizes_are_small(Terms *terms, const Term *wanted)
{
    Term *small = terms->one;
    for (int i = 0; i < wanted->count; i++)
        if (wanted->args[i]->kind == TERM_VARIABLE && term_is_over_sizes(wanted->args[i]))
            small = term_and(terms, small,
                             term_within(terms, wanted->args[i], (Interval){-SMALL_SIZE, SMALL_SIZE}));
    return small;
}

static Answer find(Solver *solver, Term *condition, const Term *wanted, int64_t *values)
{
    Term *formula = completed(solver, condition, wanted);
    Answer answer = smt_check(solver->smt, formula, wanted, values);
    dump(solver, formula, answer);
    return answer;
}

Answer solver_find(Solver *solver, Term *condition, const Term *wanted, int64_t *values)
{
    Terms *terms = solver->terms;
    condition = term_and(terms, condition, solver->assumed);
    Term *small = sizes_are_small(terms, wanted);
    if (small != terms->one &&
        find(solver, term_and(terms, condition, small), wanted, values) == ANSWER_POSSIBLE)
        return ANSWER_POSSIBLE;
    return find(solver, condition, wanted, values);
}

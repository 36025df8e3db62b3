#include "proofs/solver/smt.h"

#include "proofs/solver/watchdog.h"
#include "proofs/terms/value.h"

#include <gmp.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <z3.h>

/* Z3 4.8.12 can deadlock when one of its timers runs out, and its default solver sets some of its own. So
 * neither is used: a resource limit bounds each query, and a watchdog keeps the deadline. Neither a
 * limit nor an interrupt stops Z3 within a step on huge numbers, so the watchdog may have to leave it running. */
enum { FIRST_RESOURCE_LIMIT = 100000, LAST_RESOURCE_LIMIT = 2000000, MAX_ARITY = 32 };

struct Smt {
    Terms *terms;
    Z3_context context;
    Z3_sort integer, real;
};

/* The translation of one query. */
typedef struct {
    Smt *smt;
    Pool *pool;
    Z3_ast *numbers, *truths; /* by term id */
    ARRAY(Z3_ast) facts;
    unsigned opaque; /* an operation on floats is an arbitrary value if it has one of these flags */
    bool multiplies_reals;
} Query;

static void stop(void *argument)
{
    const Smt *smt = argument;
    if (smt->context)
        Z3_del_context(smt->context);
}

Smt *smt_new(Terms *terms)
{
    Smt *smt = NEW(terms->pool, Smt, 1);
    smt->terms = terms;
    pool_defer(terms->pool, stop, smt);
    return smt;
}

/* Z3 reports an error, such as running out of memory, by returning NULL. */
static void *made(Smt *smt, void *object)
{
    if (!object)
        terms_give_up(smt->terms, "Z3 failed, perhaps for lack of memory");
    return object;
}

static Z3_context started(Smt *smt)
{
    if (smt->context && smt->real)
        return smt->context;
    stop(smt);
    *smt = (Smt){.terms = smt->terms};
    Z3_config config = made(smt, Z3_mk_config());
    Z3_context context = Z3_mk_context(config);
    Z3_del_config(config);
    smt->context = made(smt, context);
    Z3_set_error_handler(context, NULL);
    smt->integer = made(smt, Z3_mk_int_sort(context));
    smt->real = made(smt, Z3_mk_real_sort(context));
    return context;
}

static Z3_ast number(Query *query, const Term *term);
static Z3_ast truth(Query *query, const Term *term);

static Z3_ast integer(const Query *query, Wide value)
{
    return made(query->smt, Z3_mk_numeral(query->smt->context, wide_text(value).digits, query->smt->integer));
}

static Z3_ast rational(const Query *query, double value)
{
    mpq_t exact;
    mpq_init(exact);
    mpq_set_d(exact, value);
    char digits[800];
    gmp_snprintf(digits, sizeof digits, "%Qd", exact);
    mpq_clear(exact);
    return Z3_mk_numeral(query->smt->context, digits, query->smt->real);
}

/* A user's names stay out of the query: its symbols are numbered. */
static Z3_ast symbol(Query *query, const Term *term, const char *prefix, int64_t serial,
                     const Term *arguments)
{
    Smt *smt = query->smt;
    char name[32];
    (void)snprintf(name, sizeof name, "%s%lld", prefix, (long long)serial);
    int arity = arguments ? arguments->count : 0;
    Z3_sort sorts[MAX_ARITY];
    Z3_ast values[MAX_ARITY];
    for (int i = 0; i < arity; i++) {
        sorts[i] = smt->integer;
        values[i] = number(query, arguments->args[i]);
    }
    Z3_func_decl function =
        Z3_mk_func_decl(smt->context, Z3_mk_string_symbol(smt->context, name), (unsigned)arity, sorts,
                        term_is_float(term) ? smt->real : smt->integer);
    return Z3_mk_app(smt->context, made(smt, function), (unsigned)arity, values);
}

static Z3_ast in_range(Query *query, const Term *atom, Z3_ast value)
{
    Smt *smt = query->smt;
    made(smt, value);
    if (atom->range.lo != -UNBOUNDED)
        PUSH(query->pool, query->facts,
             made(smt, Z3_mk_le(smt->context, integer(query, atom->range.lo), value)));
    if (atom->range.hi != UNBOUNDED)
        PUSH(query->pool, query->facts,
             made(smt, Z3_mk_le(smt->context, value, integer(query, atom->range.hi))));
    return value;
}

static Z3_ast *translated_args(Query *query, const Term *term, Z3_ast (*translate)(Query *, const Term *))
{
    Z3_ast *args = NEW(query->pool, Z3_ast, term->count + 1);
    for (int i = 0; i < term->count; i++)
        args[i] = translate(query, term->args[i]);
    return args;
}

static Z3_ast sum(Query *query, const Term *term)
{
    Z3_context context = query->smt->context;
    Z3_ast *args = translated_args(query, term, number);
    for (int i = 0; i < term->count; i++)
        if (term->coefficients[i] != 1)
            args[i] = made(query->smt,
                           Z3_mk_mul(context, 2, (Z3_ast[]){integer(query, term->coefficients[i]), args[i]}));
    args[term->count] = integer(query, term->k);
    return Z3_mk_add(context, (unsigned)term->count + 1, args);
}

/* [float] Finite floats are exact rationals, so an operation on them is one on reals. */
static bool is_on_reals(const Query *query, const Term *term)
{
    return term->count > 0 && term_is_float(term->args[term->count - 1]) && !(term->flags & query->opaque);
}

static Z3_ast real_comparison(Query *query, const Term *term)
{
    static Z3_ast (*const relations[])(Z3_context, Z3_ast, Z3_ast) = {Z3_mk_eq, Z3_mk_eq, Z3_mk_lt,
                                                                      Z3_mk_le, Z3_mk_gt, Z3_mk_ge};
    Z3_context context = query->smt->context;
    Z3_ast *args = translated_args(query, term, number);
    Z3_ast holds = made(query->smt, relations[term->op - OP_EQ](context, args[0], args[1]));
    return Z3_mk_ite(context, holds, integer(query, term->op != OP_NE), integer(query, term->op == OP_NE));
}

static Z3_ast real_extreme(Query *query, const Term *term)
{
    Z3_context context = query->smt->context;
    Z3_ast *args = translated_args(query, term, number);
    Z3_ast ascending = made(query->smt, Z3_mk_le(context, args[0], args[1]));
    return Z3_mk_ite(context, ascending, args[term->op == OP_MAX], args[term->op == OP_MIN]);
}

static Z3_ast real_operation(Query *query, const Term *term)
{
    Z3_context context = query->smt->context;
    if (OP_EQ <= term->op && term->op <= OP_GE)
        return real_comparison(query, term);
    if (term->op == OP_MIN || term->op == OP_MAX)
        return real_extreme(query, term);
    query->multiplies_reals |=
        term->op == OP_MUL && term->args[0]->kind != TERM_FLOAT && term->args[1]->kind != TERM_FLOAT;
    if (term->op == OP_ADD || term->op == OP_SUB || term->op == OP_MUL)
        return (term->op == OP_ADD   ? Z3_mk_add
                : term->op == OP_SUB ? Z3_mk_sub
                                     : Z3_mk_mul)(context, 2, translated_args(query, term, number));
    if (term->op == OP_CAST && term->k == CAST_WIDENS)
        return number(query, term->args[0]);
    return in_range(query, term, symbol(query, term, "x", term->id, NULL));
}

static Z3_ast translate_number(Query *query, const Term *term)
{
    Z3_context context = query->smt->context;
    if (term->kind == TERM_CONSTANT)
        return integer(query, term->k);
    if (term->kind == TERM_SUM)
        return sum(query, term);
    if (term->kind == TERM_PRODUCT)
        return Z3_mk_mul(context, (unsigned)term->count, translated_args(query, term, number));
    if (term->kind == TERM_FLOAT && isfinite(float_of(term)))
        return rational(query, float_of(term));
    if (term->kind == TERM_OPERATION && is_on_reals(query, term))
        return real_operation(query, term);
    if (term->kind == TERM_CHOICE && is_on_reals(query, term))
        return Z3_mk_ite(context, truth(query, term->args[0]), number(query, term->args[1]),
                         number(query, term->args[2]));
    if (term->kind == TERM_INPUT)
        return in_range(query, term, symbol(query, term, "input", (int64_t)term->k, term->args[0]));
    return in_range(query, term, symbol(query, term, "x", term->id, NULL));
}

static Z3_ast number(Query *query, const Term *term)
{
    if (!query->numbers[term->id])
        query->numbers[term->id] = made(query->smt, translate_number(query, term));
    return query->numbers[term->id];
}

static Z3_ast translate_truth(Query *query, const Term *term)
{
    Z3_context context = query->smt->context;
    if (term->kind == TERM_AND || term->kind == TERM_OR)
        return (term->kind == TERM_AND ? Z3_mk_and : Z3_mk_or)(context, (unsigned)term->count,
                                                               translated_args(query, term, truth));
    if (term->kind == TERM_NOT)
        return Z3_mk_not(context, truth(query, term->args[0]));
    if (term->kind == TERM_NONNEGATIVE)
        return Z3_mk_ge(context, number(query, term->args[0]), integer(query, 0));
    return Z3_mk_ge(context, number(query, term), integer(query, 1));
}

static Z3_ast truth(Query *query, const Term *term)
{
    if (!query->truths[term->id])
        query->truths[term->id] = made(query->smt, translate_truth(query, term));
    return query->truths[term->id];
}

/* Z3 may crash or exit when an allocation fails, so it is not called near the end of the memory. */
static void require_room(Smt *smt)
{
    enum { ROOM = 128 << 20 };
    void *room = mmap(NULL, ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        terms_give_up(smt->terms, "there is too little memory left for Z3");
    munmap(room, ROOM);
}

static Query query_start(Smt *smt)
{
    require_room(smt);
    started(smt);
    Pool *pool = pool_new(smt->terms->pool);
    return (Query){.smt = smt,
                   .pool = pool,
                   .numbers = NEW(pool, Z3_ast, smt->terms->count),
                   .truths = NEW(pool, Z3_ast, smt->terms->count),
                   .opaque = MAY_BE_INFINITE | MAY_BE_UNDEFINED | HAS_UNKNOWN | HAS_LOADED | HAS_ACCUMULATOR};
}

static Z3_solver limited(const Query *query, Z3_solver solver, unsigned resources)
{
    enum { SIMPLEX_ARITHMETIC = 2 };
    Smt *smt = query->smt;
    Z3_context context = smt->context;
    Z3_solver_inc_ref(context, made(smt, solver));
    Z3_params limits = made(smt, Z3_mk_params(context));
    Z3_params_inc_ref(context, limits);

    Z3_params_set_uint(context, limits, Z3_mk_string_symbol(context, "rlimit"), resources);

    /* In search of a point, Z3's default arithmetic can square a real again and again. */
    if (query->multiplies_reals)
        Z3_params_set_uint(context, limits, Z3_mk_string_symbol(context, "arith.solver"), SIMPLEX_ARITHMETIC);

    /* Z3 would otherwise take over SIGINT while it works, for the whole process. */
    Z3_params_set_bool(context, limits, Z3_mk_string_symbol(context, "ctrl_c"), false);
    Z3_solver_set_params(context, solver, limits);
    Z3_params_dec_ref(context, limits);
    return solver;
}

static Z3_tactic tactic_named(Smt *smt, const char *name)
{
    Z3_tactic tactic = made(smt, Z3_mk_tactic(smt->context, name));
    Z3_tactic_inc_ref(smt->context, tactic);
    return tactic;
}

/* For what the plain solver leaves open: the same after equations have been solved and put in. */
static Z3_solver thorough_solver(const Query *query)
{
    static const char *const later_steps[] = {"propagate-values", "solve-eqs", "simplify", "smt"};
    Smt *smt = query->smt;
    Z3_context context = smt->context;
    Z3_tactic steps = tactic_named(smt, "simplify");
    for (size_t i = 0; i < sizeof later_steps / sizeof *later_steps; i++) {
        Z3_tactic next = tactic_named(smt, later_steps[i]);
        Z3_tactic both = made(smt, Z3_tactic_and_then(context, steps, next));
        Z3_tactic_inc_ref(context, both);
        Z3_tactic_dec_ref(context, steps);
        Z3_tactic_dec_ref(context, next);
        steps = both;
    }
    Z3_solver solver = limited(query, Z3_mk_solver_from_tactic(context, steps), LAST_RESOURCE_LIMIT);
    Z3_tactic_dec_ref(context, steps);
    return solver;
}

/* On the heap, since it may outlive the job. */
typedef struct {
    Z3_context context;
    Z3_solver solver;
    Z3_lbool result;
} Search;

static void search_run(void *work)
{
    Search *search = work;
    search->result = Z3_solver_check(search->context, search->solver);
}

static void search_interrupt(void *work)
{
    Z3_interrupt(((Search *)work)->context);
}

static void search_discard(void *work)
{
    Search *search = work;
    Z3_solver_dec_ref(search->context, search->solver);
    Z3_del_context(search->context);
    free(search);
}

/* Out of time, the context goes with the solver, and the next query gets a new one. */
static Z3_lbool check_in_time(Smt *smt, Z3_solver solver)
{
    Search *search = made(smt, malloc(sizeof *search));
    *search = (Search){smt->context, solver, Z3_L_UNDEF};
    if (!watchdog_run((Task){search, search_run, search_interrupt, search_discard}, smt->terms->deadline)) {
        smt->context = NULL;
        return Z3_L_UNDEF;
    }
    Z3_lbool result = search->result;
    free(search);
    return result;
}

static bool read_point(const Query *query, Z3_solver solver, const Term *wanted, int64_t *values)
{
    Z3_context context = query->smt->context;
    Z3_model model = Z3_solver_get_model(context, solver);
    if (!model)
        return false;
    Z3_model_inc_ref(context, model);
    bool read = true;
    for (int i = 0; read && i < wanted->count; i++) {
        Z3_ast value;
        values[i] = 0;
        read = term_is_float(wanted->args[i]) ||
               (Z3_model_eval(context, model, query->numbers[wanted->args[i]->id], true, &value) &&
                Z3_get_numeral_int64(context, value, &values[i]));
    }
    Z3_model_dec_ref(context, model);
    return read;
}

static Answer ask(const Query *query, Z3_solver solver, const Term *wanted, int64_t *values)
{
    Z3_context context = query->smt->context;
    for (int i = 0; i < query->facts.count; i++)
        Z3_solver_assert(context, solver, query->facts.at[i]);
    Z3_lbool result = check_in_time(query->smt, solver);
    Answer answer = ANSWER_UNKNOWN;
    if (!query->smt->context)
        return answer;
    if (Z3_get_error_code(context) == Z3_OK && result == Z3_L_FALSE)
        answer = ANSWER_IMPOSSIBLE;
    else if (result == Z3_L_TRUE && (!wanted || read_point(query, solver, wanted, values)))
        answer = ANSWER_POSSIBLE;
    Z3_solver_dec_ref(context, solver);
    return answer;
}

static Answer check(Smt *smt, Term *formula, unsigned also_opaque, const Term *wanted, int64_t *values)
{
    terms_check_deadline(smt->terms);
    Query query = query_start(smt);
    query.opaque |= also_opaque;
    Z3_ast asserted = truth(&query, formula);
    if (wanted)
        translated_args(&query, wanted, number);
    PUSH(query.pool, query.facts, asserted);
    Answer answer =
        ask(&query, limited(&query, Z3_mk_simple_solver(smt->context), FIRST_RESOURCE_LIMIT), wanted, values);
    if (answer == ANSWER_UNKNOWN && smt->context)
        answer = ask(&query, thorough_solver(&query), wanted, values);
    pool_free(query.pool);
    return answer;
}

Answer smt_check(Smt *smt, Term *formula, const Term *wanted, int64_t *values)
{
    return check(smt, formula, 0, wanted, values);
}

bool smt_refutes_despite_rounding(Smt *smt, Term *formula)
{
    return check(smt, formula, COMPUTES_WITH_FLOATS, NULL, NULL) == ANSWER_IMPOSSIBLE;
}

const char *smt_script(Smt *smt, Term *formula, Answer answer)
{
    static const char *const statuses[] = {"unknown", "unsat", "sat"};
    Query query = query_start(smt);
    Z3_ast asserted = truth(&query, formula);
    const char *script = Z3_benchmark_to_smtlib_string(smt->context, "tirproof", "ALL", statuses[answer], "",
                                                       (unsigned)query.facts.count, query.facts.at, asserted);
    pool_free(query.pool);
    return script;
}

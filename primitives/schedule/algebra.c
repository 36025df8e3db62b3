#include "primitives/primitive.h"
#include "proofs/analysis/express.h"
#include "proofs/terms/invert.h"
#include "proofs/terms/replace.h"
#include "spec/signature.h"

typedef struct Algebra {
    Schedule *s;
    void (*run)(Schedule *);
    Solver *solver;
    Names names;
    Lookup named[2]; /* by `keeps_units`: from a variable to 1 + an index into `values` */
    TermList values;
    bool keeps_units;
    bool knows_sizes;
} Algebra;

static void run_primitive(void *argument)
{
    Algebra *algebra = argument;
    algebra->run(algebra->s);
}

void algebra_run(Schedule *s, void (*run)(Schedule *))
{
    Algebra *algebra = s->algebra = NEW(s->pool, Algebra, 1);
    *algebra =
        (Algebra){.s = s, .run = run, .names = {.terms = terms_new(s->pool, s->deadline), .ir = s->ir}};
    if (!terms_attempt(algebra->names.terms, run_primitive, algebra))
        schedule_stop(s, REPLAY_UNDECIDED, "%s", algebra->names.terms->limit_reached);
}

Terms *schedule_terms(Schedule *s)
{
    return s->algebra->names.terms;
}

Solver *schedule_solver(Schedule *s)
{
    if (!s->algebra->solver)
        s->algebra->solver = solver_new(schedule_terms(s), NULL);
    return s->algebra->solver;
}

static Term *named(Schedule *s, Term *term, Id expression)
{
    if (term->kind == TERM_VARIABLE)
        PUSH(s->pool, s->algebra->names.names, (Name){term, expression});
    return term;
}

static void remember(Schedule *s, Id variable, Term *term, bool keeps_units)
{
    PUSH(s->pool, s->algebra->values, term);
    *lookup_node(s->pool, &s->algebra->named[keeps_units], variable) = s->algebra->values.count;
}

/* [integer] As in a proof for all sizes. */
static void learn_sizes(Schedule *s)
{
    s->algebra->knows_sizes = true;
    Signature signature = signature_of(s->pool, (Function){s->ir, schedule_function(s)});
    for (int i = 0; i < signature.scalars.count; i++) {
        Id scalar = signature.scalars.at[i];
        Dtype type = type_of(s, scalar);
        if (!dtype_is_integer(type))
            continue;
        Interval range = interval_of_type(type);
        if (i < signature.size_count)
            range.lo = size_is_a_dimension(s->ir, signature, scalar);
        Term *size = named(s, term_size(schedule_terms(s), ir_text(s->ir, scalar), type, range), scalar);
        remember(s, scalar, size, false);
        remember(s, scalar, size, true);
    }
}

static Term *opaque(Schedule *s, Id expression)
{
    const Names *names = &s->algebra->names;
    for (int i = 0; i < names->names.count; i++)
        if (expressions_same(s->ir, names->names.at[i].expression, expression))
            return names->names.at[i].term;
    Dtype type = type_of(s, expression);
    Interval range = type == TYPE_BOOL ? (Interval){0, 1} : interval_everything();
    return named(s, term_variable(names->terms, "value", range, NULL), expression);
}

static Term *new_variable(Schedule *s, Id variable)
{
    Terms *terms = schedule_terms(s);
    Id range = variable_range(s, variable);
    if (range == NIL)
        return opaque(s, variable);
    Term *start = as_term(s, ir_get(s->ir, range).a);
    Term *extent = as_term(s, ir_get(s->ir, range).b);
    const char *name = ir_text(s->ir, variable);
    if (extent == terms->one && !s->algebra->keeps_units)
        return start;
    if (extent->range.hi <= 1)
        extent = term_constant(terms, 2);
    if (start == terms->zero)
        return named(s, term_counter(terms, name, extent), variable);
    Interval values = interval_add(start->range, (Interval){0, wide_max(extent->range.hi - 1, 1)});
    return named(s, term_variable(terms, name, values, NULL), variable);
}

static Term *variable_term(Schedule *s, Id variable)
{
    Algebra *algebra = s->algebra;
    if (!algebra->knows_sizes)
        learn_sizes(s);
    int number = *lookup_node(s->pool, &algebra->named[algebra->keeps_units], variable);
    if (number)
        return algebra->values.at[number - 1];
    Term *term = new_variable(s, variable);
    remember(s, variable, term, algebra->keeps_units);
    return term;
}

static Term *operation_term(Schedule *s, Node node)
{
    Terms *terms = schedule_terms(s);
    if (!dtype_is_integer(type_of(s, node.a)))
        return NULL;
    Term *args[2] = {as_term(s, node.a), node.b == NIL ? NULL : as_term(s, node.b)};
    switch (node.op) {
    case OP_AND: return term_and(terms, args[0], args[1]);
    case OP_OR: return term_or(terms, args[0], args[1]);
    case OP_NOT: return term_not(terms, args[0]);
    case OP_CAST: return node.type != TYPE_BOOL && dtypes[node.type].bits >= 32 ? args[0] : NULL;
    default: return operation_as_index(terms, (Op)node.op, args);
    }
}

Term *as_term(Schedule *s, Id expression)
{
    Node node = ir_get(s->ir, expression);
    if (expression == NIL)
        return schedule_terms(s)->one;
    if (node.op == OP_INT)
        return term_constant(schedule_terms(s), node.k);
    if (node.op == OP_VAR)
        return variable_term(s, expression);
    if (node.op == OP_MATH && node.k == MATH_LIKELY)
        return as_term(s, node.a);
    Term *term = OP_ADD <= node.op && node.op <= OP_CAST ? operation_term(s, node) : NULL;
    return term ? term : opaque(s, expression);
}

/* Narrowing a variable could overflow where narrowing the result would not. */
static Id expressed(Schedule *s, Term *term, Dtype type)
{
    Dtype natural = type == TYPE_BOOL ? type : term_natural_type(&s->algebra->names, term, type);
    return term_express(&s->algebra->names, term, dtypes[natural].bits > dtypes[type].bits ? natural : type);
}

Id expression_of(Schedule *s, Term *term, Dtype type)
{
    Id expression = expressed(s, term, type);
    if (expression == ERR)
        schedule_stop(s, REPLAY_UNDECIDED, "an index or an extent does not fit in 64 bits");
    return expression;
}

/* The ranges of the variables in a term, and of those in their ranges, where the terms do not hold them. */
static Term *ranges_of_variables(Schedule *s, Term *term)
{
    Terms *terms = schedule_terms(s);
    const Names *names = &s->algebra->names;
    Term *facts = terms->one;
    for (int i = names->names.count; i-- > 0;) {
        Name name = names->names.at[i];
        Node range = ir_get(s->ir, variable_range(s, name.expression));
        Term *leaf = TUPLE(terms, name.term);
        if (range.op != OP_RANGE || !(term_mentions(terms, term, leaf) || term_mentions(terms, facts, leaf)))
            continue;
        Term *offset = term_sub(terms, name.term, as_term(s, range.a));
        facts = term_and(terms, facts, term_below(terms, offset, as_term(s, range.b)));
    }
    return facts;
}

bool term_holds(Schedule *s, Term *given, Term *goal)
{
    Terms *terms = schedule_terms(s);
    if (goal == terms->one)
        return true;
    given = given ? given : terms->one;
    Term *context = term_and(terms, given, ranges_of_variables(s, TUPLE(terms, given, goal)));
    return solver_proves(schedule_solver(s), context, goal, EFFORT_QUICK);
}

bool surely(Schedule *s, Id given, Id goal)
{
    return term_holds(s, as_term(s, given), as_term(s, goal));
}

bool surely_equal(Schedule *s, Id left, Id right)
{
    return term_holds(s, NULL, term_eq(schedule_terms(s), as_term(s, left), as_term(s, right)));
}

static int length_of(const Schedule *s, Id expression)
{
    Node node = ir_get(s->ir, expression);
    if (expression == NIL || node.op == OP_BUFFER)
        return 0;
    return 1 + length_of(s, node.a) + length_of(s, node.b) + length_of(s, node.c);
}

static bool is_arithmetic(Node node)
{
    return OP_ADD <= node.op && node.op <= OP_MAX && dtype_is_integer((Dtype)node.type) &&
           node.type != TYPE_BOOL;
}

/* A sum is better than a product of a sum, as in a * 8 + b * 4 for (a * 2 + b) * 4, so a tie goes to it. */
static Id simplified_node(Schedule *s, void *context, Id id)
{
    (void)context;
    Node node = ir_get(s->ir, id);
    if (!dtype_is_integer((Dtype)node.type) || node.type == TYPE_BOOL ||
        !(is_arithmetic(node) || node.op == OP_VAR || node.op == OP_CAST) ||
        nodes_of_kind(s, id, OP_LOAD).count > 0)
        return id;
    Id normal = expressed(s, as_term(s, id), (Dtype)node.type);
    normal = normal == ERR ? id : make_cast(s, (Dtype)node.type, normal);
    bool is_linear = node.op == OP_ADD || node.op == OP_SUB || node.op == OP_VAR;
    return length_of(s, normal) < length_of(s, id) + is_linear ? normal : id;
}

Id simplified(Schedule *s, Id expression)
{
    return rewrite(s, expression, simplified_node, NULL);
}

Id simplified_binding(Schedule *s, Id expression)
{
    s->algebra->keeps_units = true;
    expression = simplified(s, expression);
    s->algebra->keeps_units = false;
    return expression;
}

/* `n > 0` stays as it is, although sizes are otherwise taken to be positive. */
static bool tests_a_size(Schedule *s, Id condition)
{
    Node test = ir_get(s->ir, condition);
    IdList variables = nodes_of_kind(s, condition, OP_VAR);
    for (int i = 0; i < variables.count; i++)
        if (variable_range(s, variables.at[i]) != NIL)
            return false;
    return variables.count > 0 && test.op == OP_GT && is_constant(s, test.b, 0);
}

Id simplified_condition(Schedule *s, Id condition)
{
    IdList conjuncts = conjuncts_of(s, condition);
    Id kept = NIL;
    for (int i = 0; i < conjuncts.count; i++)
        if (tests_a_size(s, conjuncts.at[i]))
            kept = make_and(s, kept, conjuncts.at[i]);
        else if (!surely(s, NIL, conjuncts.at[i]))
            kept = make_and(s, kept, simplified_binding(s, conjuncts.at[i]));
    return kept;
}

static Term *tuple_of(Schedule *s, IdList expressions)
{
    Term **items = NEW(s->pool, Term *, expressions.count);
    for (int i = 0; i < expressions.count; i++)
        items[i] = as_term(s, expressions.at[i]);
    return term_tuple(schedule_terms(s), items, expressions.count);
}

IdList solve_for(Schedule *s, IdList unknowns, IdList left, IdList right)
{
    Terms *terms = schedule_terms(s);
    Term *given = tuple_of(s, unknowns);
    Term **open = NEW(s->pool, Term *, unknowns.count);
    for (int i = 0; i < unknowns.count; i++)
        open[i] = is_constant(s, ir_get(s->ir, variable_range(s, unknowns.at[i])).b, 1) ||
                          given->args[i]->kind != TERM_VARIABLE
                      ? terms->zero
                      : given->args[i];
    Equations equations = {term_tuple(terms, open, unknowns.count), tuple_of(s, left), tuple_of(s, right),
                           terms->one, LEFTOVER_FIRST};
    Term *values = equations_invert(terms, equations).values;
    IdList solution = {0};
    for (int i = 0; i < unknowns.count; i++) {
        Id value = expression_of(s, open[i] == terms->zero ? given->args[i] : values->args[i],
                                 type_of(s, unknowns.at[i]));
        PUSH(s->pool, solution, value);
    }
    return solution;
}

AccessInverse access_inverse(Schedule *s, IdList variables, Id buffer, IdList indices)
{
    AccessInverse inverse = {.variables = variables, .is_exact = true};
    IdList shape = list_items(s, ir_get(s->ir, buffer).a);
    for (int i = 0; i < indices.count; i++) {
        Id index = make_variable(s, make_name(s, "cell%d", i), type_of(s, indices.at[i]), NIL, shape.at[i]);
        PUSH(s->pool, inverse.cell, index);
    }
    inverse.values = solve_for(s, variables, indices, inverse.cell);
    Substitution forward = substitution_between(s, inverse.cell, indices);
    for (int i = 0; i < variables.count; i++) {
        for (int j = indices.count; j-- > 0;)
            if (indices.at[j] == variables.at[i])
                inverse.values.at[i] = inverse.cell.at[j];
        inverse.is_exact &= surely_equal(s, substitute(s, &forward, inverse.values.at[i]), variables.at[i]);
    }
    return inverse;
}

Substitution inverse_at(Schedule *s, const AccessInverse *inverse, IdList indices)
{
    Substitution cell = substitution_between(s, inverse->cell, indices);
    Substitution values = {0};
    for (int i = 0; i < inverse->variables.count; i++) {
        Id value = substitute(s, &cell, inverse->values.at[i]);
        substitution_add(s, &values, inverse->variables.at[i],
                         ids_contain(indices, value) ? value : simplified_binding(s, value));
    }
    return values;
}

Id within_range(Schedule *s, Id value, Id range)
{
    Node node = ir_get(s->ir, range);
    return make_and(s, make_binary(s, OP_LE, node.a, value),
                    make_binary(s, OP_LT, value, make_binary(s, OP_ADD, node.a, node.b)));
}

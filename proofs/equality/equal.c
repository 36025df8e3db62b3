#include "proofs/equality/equal.h"

#include "proofs/equality/reductions.h"
#include "proofs/terms/names.h"
#include "proofs/terms/replace.h"

static Match verdict(bool shown)
{
    return shown ? MATCH_IDENTICAL : MATCH_NONE;
}

Term *choice_taken(const Matcher *matcher, Term *context, Term *value)
{
    while (value->kind == TERM_CHOICE && is_definite(value->args[0])) {
        if (solver_proves(matcher->solver, context, value->args[0], EFFORT_QUICK))
            value = value->args[1];
        else if (solver_proves(matcher->solver, context, term_not(matcher->terms, value->args[0]),
                               EFFORT_QUICK))
            value = value->args[2];
        else
            break;
    }
    return value;
}

/* Where the condition holds too, if it ever does. */
static Match match_where(Matcher *matcher, Term *context, Term *condition, Term *left, Term *right)
{
    Terms *terms = matcher->terms;
    Matcher trial = *matcher;
    /* An arm that holds an unknown value is most often never taken, and costly to compare. */
    bool hopeless =
        left->kind == TERM_UNKNOWN || (right->kind == TERM_UNKNOWN && !matcher->right_may_be_unknown);
    if (hopeless && solver_proves(matcher->solver, context, term_not(terms, condition), matcher->effort))
        return MATCH_IDENTICAL;
    Match match = values_match(&trial, term_and(terms, context, condition), left, right);
    if (match == MATCH_NONE &&
        solver_proves(matcher->solver, context, term_not(terms, condition), matcher->effort))
        return MATCH_IDENTICAL;
    *matcher = trial;
    return match;
}

/* What holds wherever the condition is true or undefined. */
static Term *unless_false(Terms *terms, Term *condition)
{
    if (is_definite(condition))
        return condition;
    Term *weaker = terms->one;
    for (int i = 0; i < conjunct_count(condition); i++)
        if (is_definite(conjunct(condition, i)))
            weaker = term_and(terms, weaker, conjunct(condition, i));
    return weaker;
}

/* [undefined] A choice by an undefined condition depends on both arms. */
static Match match_arms(Matcher *matcher, Term *context, Term *condition, Term *const *lefts,
                        Term *const *rights)
{
    Terms *terms = matcher->terms;
    Match then = match_where(matcher, context, unless_false(terms, condition), lefts[0], rights[0]);
    if (then == MATCH_NONE)
        return then;
    return match_least(then, match_where(matcher, context, unless_false(terms, term_not(terms, condition)),
                                         lefts[1], rights[1]));
}

static Match match_choices(Matcher *matcher, Term *context, Term *left, Term *right)
{
    if (left->kind == TERM_CHOICE && right->kind == TERM_CHOICE &&
        (left->args[0]->flags & right->args[0]->flags & HAS_DATA)) {
        Match conditions = values_match(matcher, context, left->args[0], right->args[0]);
        if (conditions != MATCH_NONE)
            return match_least(conditions,
                               match_arms(matcher, context, left->args[0], left->args + 1, right->args + 1));
    }
    bool split_left = left->kind == TERM_CHOICE && is_definite(left->args[0]);
    bool split_right = right->kind == TERM_CHOICE && is_definite(right->args[0]);
    /* Conditions on indices go first: what is under them may be two choices by the same data. */
    if (split_left &&
        !(split_right && (left->args[0]->flags & HAS_DATA) && !(right->args[0]->flags & HAS_DATA)))
        return match_arms(matcher, context, left->args[0], left->args + 1, (Term *[]){right, right});
    if (split_right)
        return match_arms(matcher, context, right->args[0], (Term *[]){left, left}, right->args + 1);
    return MATCH_NONE;
}

static Term *index_part(Terms *terms, const Term *junction)
{
    Term *part = junction->kind == TERM_AND ? terms->one : terms->zero;
    for (int i = 0; i < junction->count; i++)
        if (!(junction->args[i]->flags & HAS_DATA))
            part = (junction->kind == TERM_AND ? term_and : term_or)(terms, part, junction->args[i]);
    return part;
}

/* Each operand of `junction` that depends on data is one of `other`'s. */
static Match operands_found(Matcher *matcher, Term *context, const Term *junction, const Term *other,
                            bool junction_is_left)
{
    Match all = MATCH_IDENTICAL;
    for (int i = 0; i < junction->count && all != MATCH_NONE; i++) {
        Term *wanted = junction->args[i];
        Match found = verdict(!(wanted->flags & HAS_DATA));
        for (int j = 0; j < other->count && found == MATCH_NONE; j++)
            if (other->args[j]->flags & HAS_DATA)
                found = values_match(matcher, context, junction_is_left ? wanted : other->args[j],
                                     junction_is_left ? other->args[j] : wanted);
        all = match_least(all, found);
    }
    return all;
}

static Match match_junctions(Matcher *matcher, Term *context, Term *left, Term *right)
{
    Match match =
        values_match(matcher, context, index_part(matcher->terms, left), index_part(matcher->terms, right));
    if (match != MATCH_NONE)
        match = match_least(match, operands_found(matcher, context, left, right, true));
    return match == MATCH_NONE ? match
                               : match_least(match, operands_found(matcher, context, right, left, false));
}

static bool is_widening(const Term *term)
{
    return term->kind == TERM_OPERATION && term->op == OP_CAST && term->k == CAST_WIDENS &&
           term_is_float(term) && term_is_float(term->args[0]);
}

/* [float] Only a cast rounds, so the type of most float operations leaves their exact value alone. */
static bool depends_on_type(const Term *term)
{
    return term->op == OP_CAST ||
           (term->op == OP_MATH &&
            (term->k == MATH_FROM_BITS || term->k == MATH_EXTERNAL || term->k == MATH_EVENT));
}

static Match match_heads(const Term *left, const Term *right)
{
    if (left->kind != right->kind || left->op != right->op || left->k != right->k ||
        left->count != right->count)
        return MATCH_NONE;
    for (int i = 0; left->kind == TERM_SUM && i < left->count; i++)
        if (left->coefficients[i] != right->coefficients[i])
            return MATCH_NONE;
    if (left->type == right->type)
        return MATCH_IDENTICAL;
    return term_is_float(left) && term_is_float(right) && !depends_on_type(left) ? MATCH_EXACT : MATCH_NONE;
}

static Match match_operands(Matcher *matcher, Term *context, Term *left, Term *right)
{
    Match match = match_heads(left, right);
    if (match != MATCH_NONE && (left->kind == TERM_AND || left->kind == TERM_OR))
        return match_junctions(matcher, context, left, right);
    if (left->kind == TERM_FOLD || left->kind == TERM_CHOICE ||
        (left->count == 0 && left->kind != TERM_TUPLE))
        return MATCH_NONE;
    for (int i = 0; i < left->count && match != MATCH_NONE; i++)
        match = match_least(match, values_match(matcher, context, left->args[i], right->args[i]));
    return match;
}

/* Z3 spends all its time on a product of two inputs that wraps, and settles nothing. */
static bool multiplies_data(Terms *terms, Term *values)
{
    TermList operations = {0};
    term_collect(terms, values, KIND(TERM_OPERATION), &operations);
    for (int i = 0; i < operations.count; i++) {
        const Term *operation = operations.at[i];
        if (operation->op == OP_MUL && !term_is_float(operation) &&
            (operation->args[0]->flags & operation->args[1]->flags & HAS_DATA))
            return true;
    }
    return false;
}

static Match match_integers(const Matcher *matcher, Term *context, Term *left, Term *right)
{
    bool applies = left->kind != TERM_TUPLE && !term_is_float(left) && !term_is_float(right) &&
                   is_definite(left) && is_definite(right);
    if (!applies)
        return MATCH_NONE;
    Term *equal = term_eq(matcher->terms, left, right);
    bool is_hard =
        matcher->effort == EFFORT_FULL && (equal->flags & HAS_DATA) && multiplies_data(matcher->terms, equal);
    return verdict(solver_proves(matcher->solver, context, equal, is_hard ? EFFORT_QUICK : matcher->effort));
}

/* A fold without binders as the step that it is; any other value as it stands. */
static Term *one_step(Terms *terms, Term *value)
{
    if (value->kind != TERM_FOLD || fold_of(value).binders->count > 0)
        return value;
    Fold fold = fold_of(value);
    Term *stepped = combiner_apply(terms, fold.combiner, fold.starts, fold.operands)->args[fold.component];
    return term_choice(terms, fold.domain, stepped, fold.starts->args[fold.component]);
}

static bool may_match_name(const Term *value)
{
    return (value->flags & HAS_NAMED) || value->depth > NAMING_DEPTH / 2;
}

static Match match_unfolded(Matcher *matcher, Term *context, Term *left, Term *right)
{
    enum { MAX_UNFOLDED = 40 }; /* for the stack's sake */
    if (matcher->unfolded == MAX_UNFOLDED || !may_match_name(left) || !may_match_name(right))
        return MATCH_NONE;
    matcher->unfolded++;
    Match match = values_match(matcher, context, term_unfolded(matcher->terms, left),
                               term_unfolded(matcher->terms, right));
    matcher->unfolded--;
    return match;
}

static Match match_restated(Matcher *matcher, Term *context, Term *left, Term *right)
{
    Terms *terms = matcher->terms;
    if (left->kind == TERM_NAMED || right->kind == TERM_NAMED)
        return match_unfolded(matcher, context, left, right);
    if (is_widening(left) || is_widening(right))
        return match_least(MATCH_EXACT,
                           values_match(matcher, context, is_widening(left) ? left->args[0] : left,
                                        is_widening(right) ? right->args[0] : right));
    if (match_heads(left, right) != MATCH_NONE && left->kind == TERM_OPERATION &&
        (left->op == OP_EQ || left->op == OP_NE))
        return values_match(matcher, context, TUPLE(terms, left->args[0], left->args[1]),
                            TUPLE(terms, right->args[1], right->args[0]));
    Term *other_left = one_step(terms, left);
    Term *other_right = one_step(terms, right);
    return other_left == left && other_right == right
               ? MATCH_NONE
               : values_match(matcher, context, other_left, other_right);
}

static Match match_afresh(Matcher *matcher, Term *context, Term *left, Term *right)
{
    if (left->kind != TERM_TUPLE && !((left->flags | right->flags) & HAS_DATA))
        return match_integers(matcher, context, left, right);
    if (left->kind == TERM_FLOAT && right->kind == TERM_FLOAT)
        return float_of(left) == float_of(right) ? MATCH_EXACT : MATCH_NONE;
    bool chooses = left->kind == TERM_CHOICE || right->kind == TERM_CHOICE;
    Match match = (chooses ? match_choices : match_operands)(matcher, context, left, right);
    if (match == MATCH_NONE && !chooses)
        match = reductions_match(matcher, context, left, right);
    if (match == MATCH_NONE)
        match = match_restated(matcher, context, left, right);
    return match == MATCH_NONE && !chooses ? match_integers(matcher, context, left, right) : match;
}

static Match match_remembered(Matcher *matcher, Term *context, Term *left, Term *right)
{
    Terms *terms = matcher->terms;
    if (left != right || (left->flags & HAS_UNKNOWN)) {
        left = choice_taken(matcher, context, left);
        right = choice_taken(matcher, context, right);
    }
    if (matcher->right_may_be_unknown ? left == right || right->kind == TERM_UNKNOWN
                                      : left == right && !(left->flags & HAS_UNKNOWN))
        return MATCH_IDENTICAL;
    Term *mode = term_constant(terms, 2 * (int)matcher->effort + matcher->right_may_be_unknown);
    int *note = term_note(terms, NOTE_EQUAL, TUPLE(terms, context, left, right, mode));
    Matcher trial = *matcher;
    if (*note == 0) {
        *note = 1 + MATCH_NONE; /* the answer to the same question, should it come up on the way */
        Match match = match_afresh(&trial, context, left, right);
        *note = 1 + (int)((left->flags | right->flags) & HAS_FLOAT ? match : verdict(match != MATCH_NONE));
    }
    if (*note == 1 + MATCH_NONE && !trial.failed_context) {
        trial.failed_context = context;
        trial.failed_left = left;
        trial.failed_right = right;
    }
    if (*note == 1 + MATCH_NONE)
        *matcher = trial;
    return (Match)(*note - 1);
}

/* [float] Once the solver has used a law that rounding breaks, any later answer may rest on it. */
Match values_match(Matcher *matcher, Term *context, Term *left, Term *right)
{
    Match match = match_remembered(matcher, context, left, right);
    return solver_used_exact_arithmetic(matcher->solver) ? match_least(match, MATCH_EXACT) : match;
}

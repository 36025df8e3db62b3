#include "proofs/terms/replace.h"

#include "proofs/terms/names.h"
#include "proofs/terms/value.h"

enum { FEW_ARGS = 8 };

typedef struct {
    Terms *terms;
    unsigned stamp;
    uint64_t leaves;
    bool everywhere; /* something to replace has no leaves to find it by */
} Replacement;

static int first_open_arg(const Term *term)
{
    return term->kind == TERM_FOLD;
}

static __attribute__((noinline)) Term *rebuilt_sum(Terms *terms, const Term *term, Term **args)
{
    Sum sum;
    sum_start(&sum, terms, term->k);
    for (int i = 0; i < term->count; i++)
        sum_add(&sum, args[i], term->coefficients[i]);
    return sum_finish(&sum);
}

static Term *combined(Terms *terms, Term *(*combine)(Terms *, Term *, Term *), Term **args, int count)
{
    Term *all = args[0];
    for (int i = 1; i < count; i++)
        all = combine(terms, all, args[i]);
    return all;
}

static Term *rebuilt_fold(Terms *terms, const Term *term, Term **args)
{
    if (args[1] != term->args[1])
        terms_give_up(terms, "a reduction is indexed by its own result");
    Term shape = *term;
    shape.args = args;
    return term_fold(terms, fold_of(&shape));
}

Term *term_with_args(Terms *terms, Term *term, Term **args)
{
    switch (term->kind) {
    case TERM_SUM: return rebuilt_sum(terms, term, args);
    case TERM_PRODUCT: return combined(terms, term_mul, args, term->count);
    case TERM_QUOTIENT: return term_div(terms, args[0], args[1]);
    case TERM_MIN: return term_min(terms, args[0], args[1]);
    case TERM_MAX: return term_max(terms, args[0], args[1]);
    case TERM_NONNEGATIVE: return term_nonnegative(terms, args[0]);
    case TERM_AND: return combined(terms, term_and, args, term->count);
    case TERM_OR: return combined(terms, term_or, args, term->count);
    case TERM_NOT: return term_not(terms, args[0]);
    case TERM_CHOICE: return term_choice(terms, args[0], args[1], args[2]);
    case TERM_INPUT: return term_input(terms, (int)term->k, term->type, args[0]);
    case TERM_OPERATION:
        return term_operation(terms, (Op)term->op, term->type, (int)term->k, args, term->count);
    case TERM_FOLD: return rebuilt_fold(terms, term, args);
    case TERM_NAMED: return term_named_cell(terms, (int)term->k, args[0]);
    case TERM_TUPLE: return term_tuple(terms, args, term->count);
    case TERM_CONSTANT:
    case TERM_VARIABLE:
    case TERM_FLOAT:
    case TERM_LOADED:
    case TERM_UNKNOWN:
    case TERM_ACCUMULATOR:
    case TERM_OPERAND: break;
    }
    return term;
}

static Term *image_of(const Replacement *replacement, Term *term)
{
    if (term->image_stamp == replacement->stamp)
        return term->image;
    if (term->count == 0 || !(replacement->everywhere || (term->leaves & replacement->leaves)))
        return term;
    Term *few[FEW_ARGS] = {0};
    Term **args = term->count <= FEW_ARGS ? few : NEW(replacement->terms->pool, Term *, term->count);
    bool changed = false;
    for (int i = 0; i < term->count; i++) {
        args[i] = i < first_open_arg(term) ? term->args[i] : image_of(replacement, term->args[i]);
        changed |= args[i] != term->args[i];
    }
    term->image = changed ? term_with_args(replacement->terms, term, args) : term;
    term->image_stamp = replacement->stamp;
    return term->image;
}

Term *term_replace(Terms *terms, Term *term, const Term *from, const Term *to)
{
    Replacement replacement = {.terms = terms, .stamp = ++terms->stamp};
    for (int i = 0; i < from->count; i++) {
        Term *old = from->args[i];
        if (old->kind == TERM_CONSTANT || old == to->args[i])
            continue;
        old->image = to->args[i];
        old->image_stamp = replacement.stamp;
        replacement.leaves |= old->leaves;
        replacement.everywhere |= old->leaves == 0;
    }
    return image_of(&replacement, term);
}

static void collect(Terms *terms, Term *term, unsigned kinds, TermList *found)
{
    if (term->visit_stamp == terms->stamp)
        return;
    term->visit_stamp = terms->stamp;
    for (int i = first_open_arg(term); i < term->count; i++)
        collect(terms, term->args[i], kinds, found);
    if (kinds & KIND(term->kind))
        PUSH(terms->pool, *found, term);
}

void term_collect(Terms *terms, Term *term, unsigned kinds, TermList *found)
{
    terms->stamp++;
    collect(terms, term, kinds, found);
}

int tuple_find(const Term *tuple, const Term *item)
{
    for (int i = 0; i < tuple->count; i++)
        if (tuple->args[i] == item)
            return i;
    return -1;
}

static bool mentions(Terms *terms, Term *term, const Term *leaves)
{
    if (!(term->leaves & leaves->leaves) || term->visit_stamp == terms->stamp)
        return false;
    term->visit_stamp = terms->stamp;
    for (int i = first_open_arg(term); i < term->count; i++)
        if (mentions(terms, term->args[i], leaves))
            return true;
    return term->count == 0 && tuple_find(leaves, term) >= 0;
}

bool term_mentions(Terms *terms, Term *term, const Term *leaves)
{
    terms->stamp++;
    return mentions(terms, term, leaves);
}

Term *variables_clone(Terms *terms, const Term *variables)
{
    Term **clones = NEW(terms->pool, Term *, variables->count);
    for (int i = 0; i < variables->count; i++)
        clones[i] = variable_clone(terms, variables->args[i]);
    return term_tuple(terms, clones, variables->count);
}

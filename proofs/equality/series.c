#include "proofs/equality/series.h"

#include "proofs/equality/algebra.h"
#include "proofs/equality/known.h"
#include "proofs/terms/invert.h"
#include "proofs/terms/replace.h"

enum { MAX_ALIGNED = 400, MAX_SYMBOLIC_STRIDES = 3 };
#define MAX_STRIDE ((Wide)1 << 40)

Series series_of_fold(Terms *terms, Fold fold)
{
    Term *binders = variables_clone(terms, fold.binders);
    const Term *parts =
        term_replace(terms, TUPLE(terms, fold.domain, fold.operands, fold.order), fold.binders, binders);
    return (Series){binders, parts->args[0], parts->args[1], parts->args[2]};
}

bool operands_are_neutral(const Matcher *matcher, Term *context, Neutrality neutrality, Term *operands)
{
    Terms *terms = matcher->terms;
    if (!neutrality.combiner)
        return false;
    Op op = combiner_operator(neutrality.combiner);
    if (op == OP_ADD)
        return value_is_zero(matcher, context, operands->args[0]);
    Term **taken = NEW(terms->pool, Term *, operands->count);
    for (int i = 0; i < operands->count; i++)
        taken[i] = choice_taken(matcher, context, operands->args[i]);
    return (neutrality.anchor || op == OP_MUL) &&
           combiner_absorbs(matcher, neutrality.combiner, neutrality.anchor,
                            term_tuple(terms, taken, operands->count));
}

/* Pairs of indices that would be equal if two values were. A guess, like all that is solved from it. */
typedef struct {
    Terms *terms;
    TermList left, right, inner_binders;
    int visited;
} Alignment;

static bool is_plain(const Term *term)
{
    return term->kind == TERM_FLOAT || term->kind == TERM_CONSTANT || term->kind == TERM_UNKNOWN;
}

static bool is_index_choice(const Term *term)
{
    return term->kind == TERM_CHOICE && !(term->args[0]->flags & HAS_DATA);
}

/* Looks through padding and inner reductions, which the two sides may arrange differently. */
static Term *core_of(Alignment *alignment, Term *term)
{
    for (;;) {
        if (is_index_choice(term) && (is_plain(term->args[1]) || is_plain(term->args[2]))) {
            term = term->args[is_plain(term->args[1]) ? 2 : 1];
        } else if (term->kind == TERM_FOLD) {
            Fold fold = fold_of(term);
            for (int i = 0; i < fold.binders->count; i++)
                PUSH(alignment->terms->pool, alignment->inner_binders, fold.binders->args[i]);
            term = fold.operands->count == 1 ? fold.operands->args[0] : fold.operands;
        } else {
            return term;
        }
    }
}

static bool look_alike(const Term *left, const Term *right)
{
    return left->kind == right->kind && left->op == right->op && left->k == right->k &&
           left->count == right->count;
}

static void align(Alignment *alignment, Term *left, Term *right)
{
    left = core_of(alignment, left);
    right = core_of(alignment, right);
    if (alignment->visited++ > MAX_ALIGNED || term_is_over_sizes(left) + term_is_over_sizes(right) == 2)
        return;
    if (left->kind != TERM_TUPLE && right->kind != TERM_TUPLE && !((left->flags | right->flags) & HAS_DATA)) {
        PUSH(alignment->terms->pool, alignment->left, left);
        PUSH(alignment->terms->pool, alignment->right, right);
    } else if (look_alike(left, right)) {
        bool crossed = left->kind == TERM_OPERATION && (left->op == OP_ADD || left->op == OP_MUL) &&
                       !look_alike(core_of(alignment, left->args[0]), core_of(alignment, right->args[0])) &&
                       look_alike(core_of(alignment, left->args[0]), core_of(alignment, right->args[1]));
        for (int i = is_index_choice(left); i < left->count; i++)
            align(alignment, left->args[i], right->args[crossed ? 1 - i : i]);
    } else if (is_index_choice(left) || is_index_choice(right)) {
        for (int i = 1; i <= 2; i++)
            align(alignment, is_index_choice(left) ? left->args[i] : left,
                  is_index_choice(right) ? right->args[i] : right);
    }
}

static Wide largest_coefficient(const Term *sum)
{
    Wide largest = 0;
    for (int i = 0; i < addend_count(sum); i++)
        largest = wide_max(largest, wide_abs(addend_coefficient(sum, i)));
    return largest;
}

/* The position of a tuple among all that its ranges allow; NULL if there are too many. */
static Term *rank_of(Terms *terms, const Term *order)
{
    Term *rank = terms->zero;
    for (int i = 0, symbolic = 0; i < order->count; i++) {
        Term *item = order->args[i];
        Term *last = i == 0 ? terms->zero : term_ceiling(terms, item);
        if (!last || item->range.lo == -UNBOUNDED || largest_coefficient(rank) > MAX_STRIDE ||
            (symbolic += last->kind != TERM_CONSTANT) > MAX_SYMBOLIC_STRIDES)
            return NULL;
        rank = term_add(terms, term_mul(terms, rank, term_offset(terms, last, 1 - item->range.lo)), item);
    }
    return rank;
}

/* The whole's binders, in terms of the part's. Those that no operand depends on go by position. */
static Term *guess_image(Terms *terms, Series whole, Series part)
{
    Alignment alignment = {.terms = terms};
    align(&alignment, whole.operands, part.operands);
    Term *inner = term_tuple(terms, alignment.inner_binders.at, alignment.inner_binders.count);
    int kept = 0;
    for (int i = 0; i < alignment.left.count; i++)
        if (!term_mentions(terms, TUPLE(terms, alignment.left.at[i], alignment.right.at[i]), inner)) {
            alignment.left.at[kept] = alignment.left.at[i];
            alignment.right.at[kept++] = alignment.right.at[i];
        }
    Equations equations = {whole.binders, term_tuple(terms, alignment.left.at, kept),
                           term_tuple(terms, alignment.right.at, kept), whole.domain, LEFTOVER_FREE};
    Inverse inverse = equations_invert(terms, equations);
    if (inverse.free->count == 0)
        return inverse.values;
    Term *whole_rank = rank_of(terms, whole.order);
    Term *part_rank = rank_of(terms, part.order);
    if (whole_rank && part_rank) {
        equations.left = tuple_join(terms, equations.left, TUPLE(terms, whole_rank));
        equations.right = tuple_join(terms, equations.right, TUPLE(terms, part_rank));
    }
    equations.leftover = LEFTOVER_FIRST;
    return equations_invert(terms, equations).values;
}

/* Over the binders of `from`: `there` is a point of `to`, from which `back` leads here. */
static Term *maps_back(Terms *terms, Series from, Series to, Term *there, Term *back)
{
    Term *returns = term_eq(terms, term_replace(terms, back, to.binders, there), from.binders);
    Term *arrives = term_and(terms, variables_admit(terms, to.binders, there),
                             term_replace(terms, to.domain, to.binders, there));
    return term_and(terms, returns, arrives);
}

static Term *unproved_part(const Matcher *matcher, Term *context, Term *condition)
{
    Term *open = matcher->terms->one;
    for (int i = 0; i < conjunct_count(condition); i++)
        if (!solver_proves(matcher->solver, context, conjunct(condition, i), EFFORT_QUICK))
            open = term_and(matcher->terms, open, conjunct(condition, i));
    return open;
}

/* Each operand is one that `paired` holds of, or is neutral. */
static Match match_unpaired(const Matcher *matcher, Term *context, Term *paired, Neutrality neutrality,
                            Term *operands)
{
    Terms *terms = matcher->terms;
    Match match = MATCH_IDENTICAL;
    for (int i = 0; i < conjunct_count(paired) && match != MATCH_NONE; i++) {
        Term *part = conjunct(paired, i);
        Matcher quick = *matcher;
        quick.effort = EFFORT_QUICK;
        if (solver_proves(matcher->solver, context, part, EFFORT_QUICK))
            continue;
        Term *outside = term_and(terms, context, term_not(terms, part));
        if (operands_are_neutral(&quick, outside, neutrality, operands))
            match = MATCH_EXACT;
        else if (!solver_proves(matcher->solver, context, part, matcher->effort))
            match = operands_are_neutral(matcher, outside, neutrality, operands) ? MATCH_EXACT : MATCH_NONE;
    }
    return match;
}

static Match match_part(Matcher *matcher, Term *context, const Partition *partition, Series part, Term *image,
                        Term *preimage)
{
    Terms *terms = matcher->terms;
    context = term_and(terms, context, part.domain);
    Term *paired = unproved_part(matcher, context, maps_back(terms, part, partition->whole, image, preimage));
    Match match = match_unpaired(matcher, context, paired, partition->neutrality, part.operands);
    if (match == MATCH_NONE)
        return match;
    Term *counterparts = term_replace(terms, partition->whole.operands, partition->whole.binders, image);
    Term *left = partition->whole_is_left ? counterparts : part.operands;
    Term *right = partition->whole_is_left ? part.operands : counterparts;
    return match_least(match, values_match(matcher, term_and(terms, context, paired), left, right));
}

Match series_match(Matcher *matcher, Term *context, Partition partition, Term **image)
{
    Terms *terms = matcher->terms;
    Series whole = partition.whole;
    Term *in_whole = term_and(terms, context, whole.domain);
    Term *reached = terms->zero;
    Match match = is_definite(whole.domain) ? MATCH_IDENTICAL : MATCH_NONE;
    for (int i = 0; i < partition.part_count && match != MATCH_NONE; i++) {
        Series part = partition.parts[i];
        Term *there = guess_image(terms, whole, part);
        Term *back = equations_invert(
                         terms, (Equations){part.binders, there, whole.binders, part.domain, LEFTOVER_FIRST})
                         .values;
        Term *reached_here = maps_back(terms, whole, part, back, there);
        if (!is_definite(part.domain) ||
            !solver_proves(matcher->solver, in_whole, term_not(terms, term_and(terms, reached, reached_here)),
                           matcher->effort))
            return MATCH_NONE;
        reached = term_or(terms, reached, reached_here);
        match = match_least(match, match_part(matcher, context, &partition, part, there, back));
        if (image)
            *image = there;
    }
    return match == MATCH_NONE ? match
                               : match_least(match, match_unpaired(matcher, in_whole, reached,
                                                                   partition.neutrality, whole.operands));
}

Term *series_image(const Matcher *matcher, Term *context, Series whole, Series part)
{
    Terms *terms = matcher->terms;
    Term *image = guess_image(terms, whole, part);
    Term *arrives = term_and(terms, variables_admit(terms, whole.binders, image),
                             term_replace(terms, whole.domain, whole.binders, image));
    return solver_proves(matcher->solver, term_and(terms, context, part.domain), arrives, matcher->effort)
               ? image
               : NULL;
}

bool series_includes(Matcher *matcher, Term *context, Series whole, Series part)
{
    Terms *terms = matcher->terms;
    Term *image = series_image(matcher, context, whole, part);
    return image && values_match(matcher, term_and(terms, context, part.domain),
                                 term_replace(terms, whole.operands, whole.binders, image),
                                 part.operands) != MATCH_NONE;
}

bool series_in_step(const Matcher *matcher, Term *context, Series whole, Series part, Term *image)
{
    Terms *terms = matcher->terms;
    Term *whole_rank = rank_of(terms, whole.order);
    Term *part_rank = rank_of(terms, part.order);
    if (whole_rank && part_rank &&
        term_sub(terms, term_replace(terms, whole_rank, whole.binders, image), part_rank)->kind ==
            TERM_CONSTANT)
        return true;
    Term *first =
        TUPLE(terms, part.domain, part.order, term_replace(terms, whole.order, whole.binders, image));
    Term *second = term_replace(terms, first, part.binders, variables_clone(terms, part.binders));
    Term *both = term_and(terms, context, term_and(terms, first->args[0], second->args[0]));
    Term *swapped = term_and(terms, tuple_precedes(terms, first->args[1], second->args[1]),
                             tuple_precedes(terms, second->args[2], first->args[2]));
    return solver_proves(matcher->solver, both, term_not(terms, swapped), matcher->effort);
}

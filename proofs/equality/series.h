/* The operands of a reduction, and one-to-one maps between two listings of them. */
#ifndef PROOFS_EQUALITY_SERIES_H
#define PROOFS_EQUALITY_SERIES_H
#include "proofs/equality/equal.h"

/* A tuple of operands for each value of the binders in the domain, in the lexicographic order of `order`. */
typedef struct {
    Term *binders, *domain, *operands, *order;
} Series;

/* With binders of its own. */
Series series_of_fold(Terms *terms, Fold fold);

/* Which operands a reduction can do without. With no combiner, none. */
typedef struct {
    Term *combiner;
    Term *anchor; /* operands that the reduction has for certain, or NULL */
} Neutrality;

bool operands_are_neutral(const Matcher *matcher, Term *context, Neutrality neutrality, Term *operands);

/* One series is on the left and some on the right, or the other way round. */
typedef struct {
    Series whole;
    const Series *parts;
    int part_count;
    bool whole_is_left;
    Neutrality neutrality;
} Partition;

/* Whether the parts together list each operand of the whole once, but for neutral ones. Identical only if
 * none was left out. For one part, *image may ask for the whole's binders in terms of the part's. */
Match series_match(Matcher *matcher, Term *context, Partition partition, Term **image);

/* For each point of the part's domain, one of the whole's; or NULL. The operands only guide the search. */
Term *series_image(const Matcher *matcher, Term *context, Series whole, Series part);

/* Whether each operand of the part is one of the whole's. */
bool series_includes(Matcher *matcher, Term *context, Series whole, Series part);

/* Whether series_match's map keeps the order. */
bool series_in_step(const Matcher *matcher, Term *context, Series whole, Series part, Term *image);

#endif

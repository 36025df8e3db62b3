/* Names for tensors. Written out, each value of a chain of blocks would hold all those before it. */
#ifndef PROOFS_TERMS_NAMES_H
#define PROOFS_TERMS_NAMES_H
#include "proofs/terms/term.h"

/* A value is worth a name once it is this deep. */
enum { NAMING_DEPTH = 40 };

/* A TERM_NAMED that stands for `value`, a float whose only free variables are sizes and the `cell` of a
 * tensor of this shape. Equal definitions get one name. */
Term *term_named(Terms *terms, const Term *shape, Term *cell, Term *value);

Term *term_named_cell(Terms *terms, int name, Term *cell);

/* What a TERM_NAMED stands for; any other term as it is. */
Term *term_unfolded(Terms *terms, Term *term);

#endif

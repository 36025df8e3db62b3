/* What a proof takes for granted about the arguments. */
#ifndef PROOFS_FLOW_PREMISES_H
#define PROOFS_FLOW_PREMISES_H
#include "proofs/equality/series.h"
#include "proofs/flow/model.h"
#include "spec/texts.h"

enum { LARGE_SIZE = 1 << 15 };

/* An obligation of BEFORE that hangs on data, so that it holds wherever BEFORE does not fault. */
typedef struct {
    Fault fault;
    Series instances;
} Reliance;

typedef struct {
    Terms *terms;
    Solver *solver;
    Term *scalars; /* one for each of Signature.scalars */
    bool has_open_sizes;
    Texts stated; /* those beyond the question's, for the verdict to repeat */

    Term *on_scalars;
    ARRAY(CellFact) on_cells;
    ARRAY(Series) assertions; /* the instances at which each of BEFORE's fails */
    ARRAY(Reliance) reliances;
} Premises;

/* `fixed` is as in Question. */
Premises *premises_new(Terms *terms, Solver *solver, Function function, const FixedScalar *fixed);

/* [integer] No parameter is empty, and no buffer of the model is too large to index. */
void premises_bound_buffers(Premises *premises, const Model *model);

void premises_add_user(Premises *premises, const Model *model, const Assumption *assumption);

/* Takes on a condition that a model needs so as not to fault, if it is one that a user can check of the
 * arguments: the range of an index tensor, or a bound on sizes that still lets them all be `size_to_keep`. */
bool premises_adopt_index_range(Premises *premises, const Model *model, Term *condition);
bool premises_adopt_size_bound(Premises *premises, Term *guard, Term *condition, int size_to_keep);

void premises_assume(Premises *premises, Term *fact); /* about the scalars */
void premises_state(Premises *premises, const char *text);

/* Whether some arguments meet them all. Otherwise anything could be proved. */
bool premises_are_satisfiable(const Premises *premises, const Model *model);

/* [assertion] What BEFORE asserts is assumed, and may rule out that one of AFTER's fails. */
void premises_adopt_assertion(Premises *premises, const Place *place, Term *failure);
bool premises_rule_out(const Premises *premises, const Place *place, Term *failure);

/* Whether the first instances of the assertions cannot all hold, given the other premises. */
bool premises_assertions_clash(const Premises *premises);

#endif

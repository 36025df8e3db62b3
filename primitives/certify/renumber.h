/* Guesses how one reduction does the work of another: by the loops that both have, or by equating the indices
 * of what their steps read. */
#ifndef PRIMITIVES_CERTIFY_RENUMBER_H
#define PRIMITIVES_CERTIFY_RENUMBER_H
#include "primitives/certify/planner.h"
#include "primitives/kernel/tensors/definitions.h"
#include "primitives/schedule/algebra.h"

/* A definition that the planner has made, with its fields. */
typedef struct {
    OwnDefinition own;
    Definition fields;
    IdList cell; /* its variables */
} Outlay;

/* One cell of a reduction. */
typedef struct {
    const Outlay *outlay;
    IdList indices;
} Cell;

/* Tells the algebra the ranges of the definition's variables. */
Outlay outlay_of(Schedule *s, const OwnDefinition *own);

/* Whether the definition is not NIL and takes no steps. */
bool definition_is_plain(const Schedule *s, Id definition);

/* What a read of a plain definition stands for. */
Id read_unfolded(Schedule *s, Id read);

/* Definitions from `first_new` on are of the function after. */
typedef struct {
    Schedule *s;
    Id first_new;
} Renumberer;

/* The cell of `source` that own's cell computes, over own's variables. If own is padded, adds the end of the
 * cells that are no padding, for each axis. False if the two read different things. */
bool cell_guess(Renumberer r, const Outlay *own, const Outlay *source, IdList *indices, IdList *ends);

/* Each gives a renumbering (primitives/kernel/tensors/folds.h), or ERR. In parts, own's term is the cell of
 * `third`. */
Id renumbering_by_loops(Schedule *s, const Outlay *own, const Outlay *source);
Id renumbering_by_reads(Renumberer r, const Outlay *own, Cell source);
Id renumbering_in_parts(Renumberer r, const Outlay *own, Cell third, Cell source);

#endif

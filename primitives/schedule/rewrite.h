/* Walks that search or rebuild any node. None enters a buffer, and what does not change stays the same node.
 */
#ifndef PRIMITIVES_SCHEDULE_REWRITE_H
#define PRIMITIVES_SCHEDULE_REWRITE_H
#include "primitives/schedule/sites.h"

/* Called once for each node, with its children rewritten already. Returns what replaces it. */
typedef Id Rewriter(Schedule *s, void *context, Id id);
Id rewrite(Schedule *s, Id id, Rewriter *rewriter, void *context);

/* Replaces variables, buffers or any other nodes, all at once. Empty when zeroed. An integer is cast to the
 * type of what it replaces. A variable that is replaced where it is bound too must become a variable. */
typedef struct {
    Lookup images;
} Substitution;

void substitution_add(Schedule *s, Substitution *substitution, Id old, Id image);
Id substitute(Schedule *s, Substitution *substitution, Id id);
Id substitute_one(Schedule *s, Id id, Id old, Id image);

/* From each variable to its value. */
Substitution substitution_between(Schedule *s, IdList variables, IdList values);

/* A copy that may stand beside the original: with new variables, buffers and block handles wherever it binds
 * them. The substitution applies too, and gains the new names. */
Id statement_copy(Schedule *s, Substitution *substitution, Id statement);

bool mentions(const Schedule *s, Id id, Id part);
bool mentions_any(const Schedule *s, Id id, IdList parts);

/* The nodes of one kind, each once, outer ones first. */
IdList nodes_of_kind(const Schedule *s, Id id, Op op);

#endif

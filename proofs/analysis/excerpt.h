/* A model of one statement alone, in which the variables outside it are sizes and the buffers parameters. */
#ifndef PROOFS_ANALYSIS_EXCERPT_H
#define PROOFS_ANALYSIS_EXCERPT_H
#include "proofs/analysis/express.h"
#include "proofs/analysis/regions.h"
#include "proofs/flow/translate.h"
#include "spec/lookup.h"

typedef struct {
    Translator translator;
    Names names; /* of the variables outside */
    Lookup seen;
    int first; /* the number of the statement's first access */
} Excerpt;

Excerpt *excerpt_new(Terms *terms, Solver *solver, Surroundings surroundings);

/* Each gives up, through the terms, on what the model cannot hold. */
Model *excerpt_add_statement(Excerpt *excerpt, Id statement);
Term *excerpt_expression(Excerpt *excerpt, Id expression);

/* The block with its iterators left unbound, so that its init always runs. */
Id block_unbound(Ir *ir, Id block);

#endif

/* Building a model. Each load becomes an access, and each way to fault an obligation. */
#ifndef PROOFS_FLOW_TRANSLATE_H
#define PROOFS_FLOW_TRANSLATE_H
#include "proofs/flow/model.h"
#include "spec/lookup.h"

/* What a buffer's name stands for: a storage, or a window onto another view. */
typedef struct View {
    Storage *storage;
    Term *shape;
    const struct View *source;
    Term *starts; /* in the source, which may have more dimensions in front */
} View;

/* What a variable or a buffer stands for; NULL where nothing binds it. */
typedef struct {
    Term *value;
    const View *view;
} NameBinding;

typedef struct {
    Lookup number_of; /* from 1 */
    ARRAY(NameBinding *) all;
} NameBindings;

typedef struct Translator {
    Terms *terms;
    Solver *solver;
    const Ir *ir;
    Model *model;
    Place place;
    NameBindings *bindings;
    ARRAY(Id) matched_sizes; /* the variables that the matches in scope bound */
    bool may_be_unused;      /* the expression at hand need not matter to the index around it */

    /* May be NULL. Called for each block, once its iterators and buffers are in scope. */
    void (*observe)(void *observer, struct Translator *translator, const Visit *visit);
    void *observer;
} Translator;

/* For an empty model, with nothing in scope. */
Translator translator_bare(Terms *terms, Solver *solver, Function function);

/* With the function's scalars in scope. */
Translator translator_new(Terms *terms, Solver *solver, Function function, const Term *scalars);

NameBinding *translator_binding(const Translator *translator, Id name);

Model *translate_function(Translator *translator, Rules rules);
void translate_sequence(Translator *translator, Id sequence);
void translate_parameter(Translator *translator, Id buffer, int parameter);

/* The place just inside a loop. */
Place place_inside(Terms *terms, Place place, Level *level);

Term *translate_value(Translator *translator, Id expression);

/* An index, an extent, a binding or a predicate: it must be defined, and must not overflow. */
Term *translate_index(Translator *translator, Id expression);
Term *translate_indices(Translator *translator, Id list);

/* The condition of a branch: it must be defined. */
Term *translate_branch(Translator *translator, Id condition);

/* Adds the read that an OP_LOAD makes, or the write of `value` that an OP_STORE makes. */
Access *translate_access(Translator *translator, Id node, Term *value);

void model_add_access(Model *model, Access *access);

/* A box of cells, as two tuples. */
typedef struct {
    Term *starts, *extents;
} Span;

/* A box of a view, in its storage. */
Span view_span(Terms *terms, const View *view, Span span);

/* A read of every cell of the box, from the current place. It is not added to the model. */
Access *span_access(Translator *translator, Id node, Storage *storage, Span span);

/* An OP_CALL: adds what it may do through its pointers. Its value is unknown. */
Term *translate_call(Translator *translator, Id call);

void translator_require(Translator *translator, Fault fault, Id node, Term *condition);
void translator_refuse(Translator *translator, Id node, const char *construct);

#endif

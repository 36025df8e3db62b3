/* [annotation] The annotations that lowering acts on: software pipelines, double and rolling buffers. */
#ifndef SPEC_ANNOTATIONS_H
#define SPEC_ANNOTATIONS_H
#include "spec/ir.h"

bool annotation_is_active(const char *key);

/* Whether a T.attr with this key is more than a hint. */
bool annotation_changes_statement(const char *key);

typedef struct {
    const char *key;
    Id owner; /* the loop or block */
} Annotation;

typedef ARRAY(Annotation) Annotations;

/* The function's active annotations, in the order of the text. */
Annotations annotations_active(Pool *pool, Function function);

#endif

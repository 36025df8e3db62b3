/* [annotation] Checks the annotations that lowering acts on against the dependences of the function. */
#ifndef PROOFS_ANNOTATIONS_H
#define PROOFS_ANNOTATIONS_H
#include "spec/annotations.h"
#include "spec/question.h"

typedef struct {
    const char *broken; /* two accesses whose order an annotation reverses, or NULL */
    Position at;
    Annotations unchecked; /* neither shown to be harmless nor broken */
} AnnotationCheck;

/* Of one of the question's two functions, on the arguments that it asks about. */
AnnotationCheck annotations_check(Pool *pool, const Question *question, Function function);

#endif

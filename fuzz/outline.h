/* The blocks of a program as a schedule sees them. */
#ifndef FUZZ_OUTLINE_H
#define FUZZ_OUTLINE_H
#include "spec/reader.h"

typedef ARRAY(Id) Nodes;

typedef struct {
    Id id;
    const char *name;    /* escaped, as a move has it */
    Id parent;           /* the block around it; NIL for the root */
    Nodes loops;         /* around it and inside its parent, outermost first */
    bool is_conditional; /* an `if` is around it, inside its parent */
    Nodes reads, writes; /* buffers not its own, in order of first use; a window counts as its source */
} Outlined;

typedef struct {
    const Ir *ir;
    Id function;
    ARRAY(Outlined) blocks; /* in the order of the text, without the root */
} Outline;

Outline outline_of(Pool *pool, Function function);
const Outlined *outline_find(const Outline *outline, const char *name, size_t length);

bool outline_has_parameter(const Outline *outline, Nodes buffers);

/* Whether `reader` reads a buffer that `writer` writes. */
bool outlined_feeds(const Outlined *writer, const Outlined *reader);

/* 0 unless it is a constant. */
int64_t loop_constant_extent(const Ir *ir, Id loop);

/* Each node under `root` once, parents first, but for lists, sequences and the blocks' claims. */
Nodes nodes_under(Pool *pool, const Ir *ir, Id root);

/* -1 if it is not there. */
int nodes_find(Nodes nodes, Id node);

#endif

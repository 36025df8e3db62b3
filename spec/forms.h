/* Loops, blocks and buffers with their parts named. */
#ifndef SPEC_FORMS_H
#define SPEC_FORMS_H
#include "spec/ir.h"

typedef struct {
    LoopKind kind;
    Id variable, start, extent, step, body, attributes;
    Position at;
} Loop;

Loop loop_of(const Ir *ir, Id id);
Id loop_make(Ir *ir, Loop loop);

/* Its iterations may run at once. */
bool loop_is_concurrent(LoopKind kind);
bool loop_is_block_axis(LoopKind kind);  /* blockIdx */
bool loop_is_thread_axis(LoopKind kind); /* threadIdx */
bool loop_is_virtual_thread(LoopKind kind);
bool loop_is_bound(LoopKind kind); /* any of those three */

/* "parallel", "threadIdx.x" */
const char *loop_kind_name(LoopKind kind);

typedef struct {
    int64_t name; /* text */
    Id iterators, predicate, allocations, matches, init, body;
    int declares; /* ClaimFlags */
    Id reads, writes, attributes;
    Position at;
} Block;

Block block_of(const Ir *ir, Id id);
Id block_make(Ir *ir, Block block);

typedef enum { SCOPE_GLOBAL, SCOPE_SHARED, SCOPE_LOCAL, SCOPE_OTHER } Scope;

/* By the attribute "scope", up to its first dot. */
Scope buffer_scope(const Ir *ir, Id buffer);
int buffer_rank(const Ir *ir, Id buffer);

/* Whether such a node is in the tree, outside attributes and claims. */
bool ir_holds(const Ir *ir, Id id, Op op);

/* By its very form. */
bool is_multiple_of(const Ir *ir, Id id, int64_t factor);

#endif

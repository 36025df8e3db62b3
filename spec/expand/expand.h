/* The meaning of vectors, pointers and calls: each is rewritten as scalar loads, stores and loops.
 *
 * What is left for an engine to know is OP_WHILE, OP_FAULT, and four math functions:
 *   MATH_TO_BITS(x, dtype)  the encoding of x, rounded to its type, which the second operand numbers
 *   MATH_FROM_BITS(n)       the float that n encodes
 *   MATH_EXTERNAL(key, x)   an arbitrary function for each type of result; with a uint64, a longer key
 *   MATH_EVENT(key, x)      the same, but that x may be undefined */
#ifndef SPEC_EXPAND_EXPAND_H
#define SPEC_EXPAND_EXPAND_H
#include "spec/reader.h"

/* Whether any node from `first` to `last` is one that belongs only in Kernel.written. */
bool nodes_need_expanding(const Ir *ir, Id first, Id last);

/* The same of a node and all that it holds. */
bool tree_needs_expanding(const Ir *ir, Id id);

/* From the kernel's `written`, sets its `function` or else its `unsupported`.
 * `intrinsics` is NULL, or a module in the same IR. */
void kernel_expand(Ir *ir, Kernel *kernel, const Module *intrinsics);

#endif

/* Tensor intrinsics made to measure: fuzz_copy_N, fuzz_next_N (which adds 1), fuzz_sum_M_N (of M rows) and
 * fuzz_add_M_N (the same without an init). */
#ifndef FUZZ_INTRINSICS_H
#define FUZZ_INTRINSICS_H
#include "spec/memory.h"

/* If `code` uses one: its name, and a function that both describes and implements it. Else NULL. */
const char *intrinsic_used(Pool *pool, const char *code, const char **name);

/* Those of a whole trace, as for `apply --intrinsics`; "" if it uses none. */
const char *intrinsics_module(Pool *pool, const char *trace);

#endif

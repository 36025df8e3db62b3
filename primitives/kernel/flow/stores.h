/* The stores that give a cell its first value, or take it one step on. */
#ifndef PRIMITIVES_KERNEL_STORES_H
#define PRIMITIVES_KERNEL_STORES_H
#include "primitives/kernel/flow/marks.h"

/* The statement is one store. For two members it is two: see gives.h. Either `to` is at 0 steps and the
 * values denote the members' first, or `from` is above its floor, `to` is one step on, the guard allows that
 * step, and the values denote the members' next. */
/*@ requires Models(core.arena);
    requires Ready(place);
    assigns \nothing;
    ensures takes: \result ==> Takes(place, id, from, to); */
bool stores_take(Core core, Place place, Id id, Id from, Id to);

#endif

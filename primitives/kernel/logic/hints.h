/* What a plan has to say of single nodes of a program.
 *
 *   hint  a node, b what is said of it */
#ifndef PRIMITIVES_KERNEL_HINTS_H
#define PRIMITIVES_KERNEL_HINTS_H
#include "primitives/kernel/logic/scan.h"

/* NIL if the list has no hint for the node. */
/*@ requires Models(arena);
    assigns \nothing; */
Id hint_for(const Arena *arena, Id hints, Id node);

#endif

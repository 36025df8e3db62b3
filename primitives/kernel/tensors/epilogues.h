/* A reduction whose last step applies an epilogue is a plain function of its value before that step. */
#ifndef PRIMITIVES_KERNEL_EPILOGUES_H
#define PRIMITIVES_KERNEL_EPILOGUES_H
#include "primitives/kernel/tensors/unfold.h"

typedef struct {
    Id earlier; /* a definition with the same members, variables and guard, and one step less */
    Id read;    /* an expression for what that gives */
    Id last;    /* the next value, with `read` in place of the value so far */
    Id origin;  /* the integer 0 */
} Epilogue;

/* The definition has one member. Its guard must allow the last step, where `last` matches the target. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures cell: \result ==> B(g.earlier) == B(t) && K(g.earlier) == K(t);
    ensures finishes: \result ==> \forall Map e, Tuple index; Holds(facts, e) && At(t, index, e) &&
      Version(g.earlier, buffer, index, Count(g.earlier)) == Pure(g.read, e) ==>
        Version(t, buffer, index, Count(t)) == Pure(target, e); */
bool member_finishes(Core core, Facts facts, Id t, Id buffer, Epilogue g, Id target);

#endif

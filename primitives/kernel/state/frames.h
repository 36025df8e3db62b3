/* What a statement leaves alone. None of this holds of a statement with a matched buffer or a `while`. */
#ifndef PRIMITIVES_KERNEL_FRAMES_H
#define PRIMITIVES_KERNEL_FRAMES_H
#include "primitives/kernel/flow/known.h"

/*@ // A fault stays a fault, and each buffer keeps its layout.
    predicate Tame(integer i) =
      (\forall Map e; X(i, e, Faulted) == Faulted) &&
      \forall Map e, State s; Sane(s) && X(i, e, s) != Faulted ==>
        Sane(X(i, e, s)) && [| Layouts(X(i, e, s)) |] == [| Layouts(s) |];

    predicate Leaves(integer i, integer t) = \forall Map e, State s, Tuple index;
      Sane(s) && X(i, e, s) != Faulted ==> Spares(t, index, s, X(i, e, s));

    // A block's list of buffers to allocate. Neither that nor releasing them touches the buffers of t.
    predicate Encloses(integer list, integer t) =
      (\forall Map e; X(list, e, Faulted) == Faulted) &&
      (\forall State before; Closed(list, before, Faulted) == Faulted) &&
      (\forall Map e, State s; Sane(s) && X(list, e, s) != Faulted ==> Sane(X(list, e, s))) &&
      Leaves(list, t) &&
      \forall State before, s, Tuple index; Sane(before) && Sane(s) ==>
        Spares(t, index, s, Closed(list, before, s));

    // The statement changes the cell only where the formula holds.
    predicate WritesOnlyIf(Facts facts, integer i, integer t, Formula f) =
      \forall Map e, State s, Tuple index;
      Holds(facts, e) && At(t, index, e) && Sane(s) && X(i, e, s) != Faulted && !Satisfied(f, e) ==>
        Spares(t, index, s, X(i, e, s));
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures tame: \result ==> Tame(id); */
bool statement_is_tame(const Arena *arena, Id id);

/* `id` may also be a block's list of buffers to allocate. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures leaves: \result ==> Leaves(id, t); */
bool statement_leaves(const Arena *arena, Id id, Id t);

/*@ requires Models(arena);
    assigns \nothing;
    ensures encloses: \result ==> Encloses(list, t); */
bool allocations_enclose(const Arena *arena, Id list, Id t);

/* At each store to a buffer of t, the formula must follow once t's variables equal the store's indices. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures only: \result ==> WritesOnlyIf(facts, id, t, condition); */
bool statement_writes_only_if(Core core, Facts facts, Id id, Id t, Formula condition);

#endif

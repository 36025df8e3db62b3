#include "primitives/kernel/state/frames.h"

#include "primitives/kernel/state/keeping.h"

/*@ ghost
/@ requires Framed(i, b);
   assigns \nothing;
   ensures Tame(i); @/
void framed_is_tame(Id i, Id b)
{
    /@ assert \forall Map e, State s; Preserves(i, e, b, \Nil) && Kept(b, \Nil, s, X(i, e, s)); @/
}

/@ requires Framed(i, A(One(t))) && Framed(i, A(Other(t)));
   assigns \nothing;
   ensures Leaves(i, t); @/
void framed_leaves(Id i, Id t)
{
    /@ assert \forall Map e, State s, Tuple index; Sane(s) && X(i, e, s) != Faulted ==>
         Preserves(i, e, A(One(t)), index) && Kept(A(One(t)), index, s, X(i, e, s)) &&
         Preserves(i, e, A(Other(t)), index) && Kept(A(Other(t)), index, s, X(i, e, s)) &&
         Spares(t, index, s, X(i, e, s)); @/
}

/@ requires Opens(list) && Closes(list) && !Lists(list, A(One(t))) && !Lists(list, A(Other(t)));
   assigns \nothing;
   ensures Encloses(list, t); @/
void scope_encloses(Id list, Id t)
{
    buffers_decide_loads();
    /@ assert Leaves(list, t); @/
    /@ assert \forall State before, s, Tuple index;
         Sane(s) ==> Spares(t, index, s, Closed(list, before, s)); @/
}
*/

bool statement_is_tame(const Arena *arena, Id id)
{
    if (!statement_avoids(arena, id, ERR, SCAN_DEPTH))
        return false;
    //@ ghost framed_is_tame(id, ERR);
    return true;
}

bool allocations_enclose(const Arena *arena, Id list, Id t)
{
    Definition definition = definition_read(arena, t);
    if (!list_allocates(arena, list, definition.one.a, SCAN_DEPTH) ||
        !list_allocates(arena, list, definition.other.a, SCAN_DEPTH))
        return false;
    //@ ghost scope_encloses(list, t);
    return true;
}

bool statement_leaves(const Arena *arena, Id id, Id t)
{
    if (node_fields(arena, id).op == OP_CONS)
        return allocations_enclose(arena, id, t);
    Definition definition = definition_read(arena, t);
    if (!statement_avoids(arena, id, definition.one.a, SCAN_DEPTH) ||
        (definition.other.a != definition.one.a &&
         !statement_avoids(arena, id, definition.other.a, SCAN_DEPTH)))
        return false;
    //@ ghost framed_leaves(id, t);
    return true;
}

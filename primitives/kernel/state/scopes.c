#include "primitives/kernel/state/scopes.h"

bool node_is_buffer(const Arena *arena, Id id)
{
    Node node = node_read(arena, id);
    int rank = 0;
    /*@ loop invariant 0 <= rank <= MAX_AXES;
        loop assigns rank, rest;
        loop variant MAX_AXES - rank; */
    for (Id rest = node.a; rest != NIL && rank < MAX_AXES; rest = node_fields(arena, rest).b)
        rank++;
    //@ ghost allocation_reshapes();
    return node.op == OP_BUFFER && list_has_length(arena, node.a, rank);
}

/*@ ghost
/@ requires Means(list) && OpOf(list) == OP_CONS && 0 <= B(list) < list;
   requires Allocates(A(list)) && Opens(B(list));
   assigns \nothing;
   ensures Opens(list); @/
void longer_list_opens(Id list)
{
    /@ assert \forall Map e, State s; X(list, e, s) == X(B(list), e, X(A(list), e, s)); @/
}

/@ requires Means(list) && OpOf(list) == OP_CONS && 0 <= B(list) < list;
   requires OpOf(A(list)) == OP_BUFFER && Closes(B(list));
   assigns \nothing;
   ensures Closes(list); @/
void longer_list_closes(Id list)
{
    release_restores();
    /@ assert \forall State before, s;
         Released(Closed(B(list), before, s), A(list), before, Closed(list, before, s)); @/
}
*/

bool list_allocates(const Arena *arena, Id list, Id spared, int depth)
{
    Node node = node_read(arena, list);
    if (node.op == OP_NIL)
        return true;
    if (depth <= 0 || node.op != OP_CONS || node.a == spared || node.b < 0 || node.b >= list ||
        !node_is_buffer(arena, node.a) || !list_allocates(arena, node.b, spared, depth - 1))
        return false;
    //@ ghost longer_list_opens(list);
    //@ ghost longer_list_closes(list);
    return true;
}

#include "primitives/kernel/scopes.h"

/*@ requires Models(arena);
    decreases most;
    assigns \nothing;
    ensures short_enough: \result ==> \forall Map e, State s; \length(Indices(list, e, s)) <= most; */
static bool indices_are_few(const Arena *arena, Id list, int most)
{
    Node node = node_read(arena, list);
    if (most <= 0)
        return most == 0 && node.op == OP_NIL;
    return node.op == OP_NIL || (node.op == OP_CONS && indices_are_few(arena, node.b, most - 1));
}

bool node_is_buffer(const Arena *arena, Id id)
{
    Node node = node_read(arena, id);
    //@ ghost allocation_reshapes();
    return node.op == OP_BUFFER && indices_are_few(arena, node.a, MAX_AXES);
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
    /@ assert \forall State before, s; Released(Closed(B(list), before, s), A(list), before, Closed(list, before, s)); @/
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

#include "primitives/kernel/lists.h"

Id list_at(const Arena *arena, Id list, int n)
{
    Node node = node_fields(arena, list);
    return n <= 0 ? node.a : list_at(arena, node.b, n - 1);
}

/*@ ghost
/@ requires \forall Map e, State s; Indices(list, e, s) == \Cons(Index(A(list), e, s), Indices(B(list), e, s));
   requires Listed(B(list), count - 1);
   assigns \nothing;
   ensures Listed(list, count); @/
void list_grows(Id list, int64_t count)
{
    /@ assert \forall integer j; 0 < j ==> Item(list, j) == Item(B(list), j - 1); @/
    /@ assert \forall Map e, State s, integer j; 0 < j < count ==>
         \nth(Indices(list, e, s), j) == \nth(Indices(B(list), e, s), j - 1); @/
}
*/

bool indices_number(const Arena *arena, Id list, int64_t count)
{
    Node node = node_read(arena, list);
    if (count <= 0 || count > MAX_AXES)
        return count == 0 && node.op == OP_NIL;
    if (node.op != OP_CONS || !indices_number(arena, node.b, count - 1))
        return false;
    //@ ghost list_grows(list, count);
    return true;
}

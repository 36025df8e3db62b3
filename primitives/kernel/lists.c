#include "primitives/kernel/lists.h"

Id list_at(const Arena *arena, Id list, int n)
{
    Node node = node_fields(arena, list);
    return n <= 0 ? node.a : list_at(arena, node.b, n - 1);
}

/*@ predicate Heads(integer list) = \forall Map e, State s;
      Indices(list, e, s) == \Cons(Index(A(list), e, s), Indices(B(list), e, s));
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures heads: \result ==> Heads(list); */
static bool list_has_head(const Arena *arena, Id list)
{
    return node_read(arena, list).op == OP_CONS;
}

/*@ ghost
/@ requires Heads(list);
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
    if (count <= 0 || count > MAX_AXES)
        return count == 0 && node_read(arena, list).op == OP_NIL;
    if (!list_has_head(arena, list) || !indices_number(arena, node_fields(arena, list).b, count - 1))
        return false;
    //@ ghost list_grows(list, count);
    return true;
}

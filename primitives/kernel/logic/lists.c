#include "primitives/kernel/logic/lists.h"

Id list_at(const Arena *arena, Id list, int n)
{
    Node node = node_fields(arena, list);
    return n <= 0 ? node.a : list_at(arena, node.b, n - 1);
}

/*@ predicate Begins(Tuple whole, Tuple head, Tuple rest) =
      \length(head) == 1 && \length(whole) == 1 + \length(rest) && \nth(whole, 0) == \nth(head, 0) &&
      \forall integer j; 0 < j <= \length(rest) ==> \nth(whole, j) == \nth(rest, j - 1);
    predicate Joins(Tuple whole, Tuple head, Tuple rest) = \length(head) == 1 && whole == (head ^ rest);
    lemma joins_begin: \forall Tuple whole, head, rest; Joins(whole, head, rest) ==>
      Begins(whole, head, rest);

    predicate Heads(integer list) = \forall Map e, State s;
      Begins(Indices(list, e, s), [| Index(A(list), e, s) |], Indices(B(list), e, s));
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures heads: \result ==> Heads(list); */
static bool list_has_head(const Arena *arena, Id list)
{
    if (node_read(arena, list).op != OP_CONS)
        return false;
    /*@ assert \forall Map e, State s;
          Joins(Indices(list, e, s), [| Index(A(list), e, s) |], Indices(B(list), e, s)); */
    return true;
}

/*@ ghost
/@ requires Heads(list) && count > 0 && Listed(B(list), count - 1);
   assigns \nothing;
   ensures Listed(list, count); @/
void list_grows(Id list, int64_t count)
{
    /@ assert \forall integer j; 0 < j ==> Item(list, j) == Item(B(list), j - 1); @/
    /@ assert \forall Map e, State s, integer j; 0 <= j < count ==>
         Begins(Indices(list, e, s), [| Index(A(list), e, s) |], Indices(B(list), e, s)) &&
         \length(Indices(list, e, s)) == count &&
           \nth(Indices(list, e, s), j) == Index(Item(list, j), e, s); @/
}
*/

bool list_has_length(const Arena *arena, Id list, int64_t count)
{
    if (count <= 0 || count > MAX_AXES)
        return count == 0 && node_read(arena, list).op == OP_NIL;
    if (!list_has_head(arena, list) || !list_has_length(arena, node_fields(arena, list).b, count - 1))
        return false;
    //@ ghost list_grows(list, count);
    return true;
}

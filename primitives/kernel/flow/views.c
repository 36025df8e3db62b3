#include "primitives/kernel/flow/views.h"

/*@ predicate LetLacks(integer let, integer v) =
      \forall Map e, State s, integer x; Assigned(let, e, s) ==> Assigned(let, Bind(e, v, x), s);
*/

View view_without_lets(Known known, Id own)
{
    return (View){known, own, {0}};
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures lacks: \result ==> \forall Map e, State s, Tuple index, integer x;
      Carries(own, index, e, s) ==> Carries(own, index, Bind(e, variable, x), s); */
static bool carried_lacks(const Arena *arena, Id own, Id variable)
{
    Definition definition = definition_read(arena, own);
    return own == NIL || (cell_lacks(arena, own, variable) && variable != definition.one.d &&
                          variable != definition.other.d);
}

/*@ requires Models(arena);
    requires counted: 0 <= lets.count <= MAX_LETS;
    assigns \nothing;
    ensures lacks: \result ==> \forall Map e, State s, integer x;
      AllAssigned(lets, e, s) ==> AllAssigned(lets, Bind(e, variable, x), s); */
static bool lets_lack(const Arena *arena, Lets lets, Id variable)
{
    /*@ loop invariant 0 <= i <= lets.count &&
          \forall integer j; 0 <= j < i ==> LetLacks(lets.at[j], variable);
        loop assigns i;
        loop variant lets.count - i; */
    for (int i = 0; i < lets.count; i++) {
        Node let = node_fields(arena, lets.at[i]);
        if (let.a == variable || !value_lacks(arena, let.b, variable, SCAN_DEPTH))
            return false;
        //@ assert LetLacks(lets.at[i], variable);
    }
    return true;
}

/*@ requires room: 0 <= lets.count < MAX_LETS;
    assigns \nothing;
    ensures more: \forall Map e, State s;
      AllAssigned(lets, e, s) && Assigned(let, e, s) ==> AllAssigned(\result, e, s); */
static Lets lets_with(Lets lets, Id let)
{
    Lets more = lets;
    more.at[lets.count] = let;
    more.count = lets.count + 1;
    return more;
}

View view_in_let(const Arena *arena, View view, Id let)
{
    Node node = node_fields(arena, let);
    if (view.lets.count < 0 || view.lets.count >= MAX_LETS ||
        !value_lacks(arena, node.b, node.a, SCAN_DEPTH) || !carried_lacks(arena, view.own, node.a) ||
        !lets_lack(arena, view.lets, node.a))
        return (View){.own = ERR};
    //@ assert \forall Map e, State s; Assigned(let, Bind(e, A(let), Data(B(let), e, s)), s);
    return (View){known_without(arena, view.known, node.a), view.own, lets_with(view.lets, let)};
}

Id view_value(const Arena *arena, View view, Id variable)
{
    /*@ loop invariant 0 <= i <= MAX_LETS;
        loop assigns i;
        loop variant MAX_LETS - i; */
    for (int i = 0; i < view.lets.count && i < MAX_LETS; i++) {
        Node let = node_fields(arena, view.lets.at[i]);
        if (let.a == variable)
            return let.b;
    }
    return ERR;
}

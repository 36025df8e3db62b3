#include "primitives/kernel/state/bindings.h"

bool bindings_hold(Bindings bound, Id id)
{
    /*@ loop invariant 0 <= i <= MAX_BINDINGS;
        loop assigns i;
        loop variant MAX_BINDINGS - i; */
    for (int i = 0; i < MAX_BINDINGS; i++)
        if (bound.at[i] == id)
            return id != NIL;
    return false;
}

Bindings bindings_with(Bindings bound, Id id)
{
    int i = 0;
    /*@ loop invariant 0 <= i <= MAX_BINDINGS;
        loop assigns i;
        loop variant MAX_BINDINGS - i; */
    while (i < MAX_BINDINGS && bound.at[i] != NIL)
        i++;
    Bindings more = bound;
    if (i < MAX_BINDINGS)
        more.at[i] = id;
    return more;
}

/*@ predicate BindingLacks(integer i, integer v) = \forall Map e, State s, integer x;
      x != Fault && IsBound(i, e, s) ==> IsBound(i, Bind(e, v, x), s);
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures lacks: \result ==> BindingLacks(id, variable); */
static bool binding_lacks(const Arena *arena, Id id, Id variable)
{
    return id == NIL || indices_lack(arena, node_fields(arena, id).a, variable, SCAN_DEPTH);
}

bool bindings_lack(const Arena *arena, Bindings bound, Id variable)
{
    /*@ loop invariant 0 <= i <= MAX_BINDINGS;
        loop invariant \forall integer j; 0 <= j < i ==> BindingLacks(bound.at[j], variable);
        loop assigns i;
        loop variant MAX_BINDINGS - i; */
    for (int i = 0; i < MAX_BINDINGS; i++)
        if (!binding_lacks(arena, bound.at[i], variable))
            return false;
    return true;
}

int indices_count(const Arena *arena, Id list)
{
    int count = 0;
    /*@ loop invariant 0 <= count <= MAX_AXES;
        loop assigns count, rest;
        loop variant MAX_AXES - count; */
    for (Id rest = list; rest != NIL && count < MAX_AXES; count++)
        rest = node_fields(arena, rest).b;
    return list_has_length(arena, list, count) ? count : -1;
}

/*@ ghost
/@ requires Listed(list, rank) && \forall integer j; 0 <= j < rank ==> Scalar(Item(list, j));
   assigns \nothing;
   ensures \forall Map e, State s; Indices(list, e, s) == Indices(list, e, Faulted); @/
void scalars_make_scalar_lists(Id list, int rank)
{
}
*/

bool buffer_is_measured(Core core, Facts facts, Id id)
{
    Node buffer = node_fields(core.arena, id);
    int rank = indices_count(core.arena, buffer.a);
    if (buffer.op != OP_BUFFER || rank < 0)
        return false;
    /*@ loop invariant 0 <= axis <= rank;
        loop invariant \forall integer j; 0 <= j < axis ==> Scalar(Item(buffer.a, j));
        loop invariant \forall Map e, integer j; Holds(facts, e) && 0 <= j < axis ==>
          Number(Int(Item(buffer.a, j), e));
        loop assigns axis;
        loop variant rank - axis; */
    for (int axis = 0; axis < rank; axis++)
        if (!value_is_number(core, facts, list_at(core.arena, buffer.a, axis)))
            return false;
    //@ ghost scalars_make_scalar_lists(buffer.a, rank);
    return true;
}

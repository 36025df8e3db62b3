#include "primitives/kernel/bindings.h"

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

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases room;
    assigns \nothing;
    ensures scalar: \result ==> \forall Map e, State s; Holds(facts, e) ==>
      Indices(list, e, s) == Indices(list, e, Faulted);
    ensures shape: \result ==> \forall Map e; Holds(facts, e) ==>
      \length(Indices(list, e, Faulted)) <= room &&
      \forall integer j; 0 <= j < \length(Indices(list, e, Faulted)) ==>
        Number(\nth(Indices(list, e, Faulted), j)); */
static bool extents_are_numbers(Core core, Facts facts, Id list, int room)
{
    Node node = node_read(core.arena, list);
    if (node.op == OP_NIL)
        return room >= 0;
    return room > 0 && node.op == OP_CONS && value_is_number(core, facts, node.a) &&
           extents_are_numbers(core, facts, node.b, room - 1);
}

bool buffer_is_measured(Core core, Facts facts, Id id)
{
    Node buffer = node_fields(core.arena, id);
    return buffer.op == OP_BUFFER && extents_are_numbers(core, facts, buffer.a, MAX_AXES);
}

#include "primitives/kernel/tensors/definitions.h"

#include "primitives/kernel/logic/mentions.h"

Definition definition_read(const Arena *arena, Id t)
{
    Node node = node_fields(arena, t);
    Node pair = node_fields(arena, node.a);
    Node schedule = node_fields(arena, node.c);
    bool fits = t != NIL && 0 <= node.k && node.k <= MAX_AXES && 0 <= node.b && node.b < INT32_MAX - MAX_AXES;
    int rank = fits ? (int)node.k : -1;
    return (Definition){.one = node_fields(arena, pair.a),
                        .other = node_fields(arena, pair.b),
                        .first = node.b,
                        .clock = fits ? node.b + rank : NIL,
                        .guard = schedule.a,
                        .count = schedule.b,
                        .rank = rank};
}

bool definition_describes(const Arena *arena, Id t, Id buffer)
{
    Node pair = node_fields(arena, node_fields(arena, t).a);
    return buffer == node_fields(arena, pair.a).a || buffer == node_fields(arena, pair.b).a;
}

/*@ ghost
void definition_unrolls(const Arena *arena, Id t)
{
}

void point_binds(int rank)
{
    /@ loop invariant 0 <= n <= rank && Pointed(n);
       loop assigns n;
       loop variant rank - n; @/
    for (int n = 0; n < rank; n++) {
        /@ assert Extends(n); @/
    }
}

/@ requires Pointed(K(t)) && names.first == B(t) && names.end == Clock(t) && names.one < 0 && names.other < 0;
   requires Mentions(B(One(t)), names) && Mentions(B(Other(t)), names) && Unrolls(t);
   assigns \nothing;
   ensures Starts(t, names.fixed); @/
void first_values_agree(Id t, Names names)
{
    /@ assert \forall Map e, Tuple index; Based(names.fixed, e) && At(t, index, e) ==>
         Agree(names, e, Point(Scalars, B(t), index, K(t))); @/
    /@ assert \forall Tuple index, integer b;
         Version(t, b, index, 0) == Pure(B(Member(t, b)), Point(Scalars, B(t), index, K(t))); @/
}

/@ requires Pointed(K(t)) && K(t) >= 0;
   assigns \nothing;
   ensures \forall Map e, Tuple index, integer v;
     Based(fixed, e) && At(t, index, e) && (0 <= v < fixed || B(t) <= v <= Clock(t)) ==>
       Get(Moment(t, index, Get(e, Clock(t))), v) == Get(e, v); @/
void moments_agree(Id t, Id fixed)
{
}

/@ requires Pointed(K(t)) && K(t) >= 0 && names.first == B(t) && names.end == Clock(t) + 1;
   requires names.one < 0 && names.other < 0 && Mentions(A(C(t)), names);
   assigns \nothing;
   ensures Guards(t, names.fixed); @/
void guards_agree(Id t, Names names)
{
    moments_agree(t, names.fixed);
    /@ assert \forall Map e, Tuple index; Based(names.fixed, e) && At(t, index, e) ==>
         Agree(names, e, Moment(t, index, Get(e, Clock(t)))); @/
}

/@ requires Pointed(K(t)) && K(t) >= 0 && names.first == B(t) && names.end == Clock(t) + 1;
   requires names.one == D(One(t)) && names.other == D(Other(t));
   requires Mentions(C(One(t)), names) && Mentions(C(Other(t)), names);
   assigns \nothing;
   ensures Advances(t, names.fixed); @/
void next_values_agree(Id t, Names names)
{
    moments_agree(t, names.fixed);
    /@ assert \forall Map e, Tuple index; Based(names.fixed, e) && At(t, index, e) ==>
         Agree(names, e, Bind(Bind(Moment(t, index, Get(e, Clock(t))), D(Other(t)), Get(e, D(Other(t)))),
                              D(One(t)), Get(e, D(One(t))))); @/
}
*/

bool definition_starts(const Arena *arena, Id t, Id fixed)
{
    Definition d = definition_read(arena, t);
    Names names = {fixed, d.first, d.clock, ERR, ERR};
    if (d.rank < 0 || !value_mentions_only(arena, d.one.b, names, SCAN_DEPTH) ||
        !value_mentions_only(arena, d.other.b, names, SCAN_DEPTH))
        return false;
    //@ ghost point_binds(d.rank);
    //@ ghost definition_unrolls(arena, t);
    //@ ghost first_values_agree(t, names);
    return true;
}

bool definition_ends(const Arena *arena, Id t, Id fixed)
{
    Names names = {fixed, NIL, NIL, ERR, ERR};
    //@ assert \forall Map e; Based(fixed, e) ==> Agree(names, e, Scalars);
    return value_mentions_only(arena, definition_read(arena, t).count, names, SCAN_DEPTH);
}

bool definition_guards(const Arena *arena, Id t, Id fixed)
{
    Definition d = definition_read(arena, t);
    if (d.rank < 0)
        return false;
    Names names = {fixed, d.first, d.clock + 1, ERR, ERR};
    if (!value_mentions_only(arena, d.guard, names, SCAN_DEPTH))
        return false;
    //@ ghost point_binds(d.rank);
    //@ ghost guards_agree(t, names);
    return true;
}

bool definition_advances(const Arena *arena, Id t, Id fixed)
{
    Definition d = definition_read(arena, t);
    if (d.rank < 0)
        return false;
    Names names = {fixed, d.first, d.clock + 1, d.one.d, d.other.d};
    if (!value_mentions_only(arena, d.one.c, names, SCAN_DEPTH) ||
        !value_mentions_only(arena, d.other.c, names, SCAN_DEPTH))
        return false;
    //@ ghost point_binds(d.rank);
    //@ ghost next_values_agree(t, names);
    return true;
}

bool cell_lacks(const Arena *arena, Id t, Id variable)
{
    Definition d = definition_read(arena, t);
    if (d.rank < 0 || (d.first <= variable && variable < d.clock))
        return false;
    //@ assert \forall Map e, Tuple index, integer x; At(t, index, e) ==> At(t, index, Bind(e, variable, x));
    /*@ assert \forall Map e, Tuple index, integer x, v;
          At(t, index, Bind(e, variable, x)) && B(t) <= v < Clock(t) ==>
          Get(Bind(e, variable, x), v) == Get(e, v) == \nth(index, v - B(t)); */
    return true;
}

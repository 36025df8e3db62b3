/* Allocating makes the buffers the same in both states, so they may be read. Releasing puts them back, so it
 * does not matter what was stored to them. */
#include "primitives/kernel/races/locals.h"

#include "primitives/kernel/state/scopes.h"

/*@ predicate Twins(State s, State t) =
      (s == Faulted <==> t == Faulted) && (s != Faulted ==> NoWindows(s) && NoWindows(t)) && Alike(s, t);
    predicate Matches(State s, State u, integer b, Tuple i) =
      Load(u, b, i) == Load(s, b, i) && (Valid(u, b, i) <==> Valid(s, b, i));

    // Allocating one buffer, or those of a list, takes s to u and t to w.
    predicate Spawns(State s, State u, integer b, Tuple shape) =
      (u == Faulted <==> s == Faulted || !Numeric(shape)) &&
      (u != Faulted ==> NoWindows(u) && \forall integer c, Tuple i; c != b ? Matches(s, u, c, i) :
         InShape(i, shape) ? Valid(u, c, i) && Load(u, c, i) == Undefined : !Valid(u, c, i));
    predicate ClonesOne(integer b, State s, State t, State u, State w) =
      Twins(u, w) && Converges(s, t, u, w) && \forall Tuple i; Load(u, b, i) == Load(w, b, i);
    predicate Clones(Facts facts, Lanes l, integer list) = \forall Map e, State s, t;
      Holds(facts, e) && Near(l, e, s, t) ==>
        Twins(X(list, e, s), X(list, e, t)) && Converges(s, t, X(list, e, s), X(list, e, t)) &&
        \forall integer b, Tuple i; Lists(list, b) ==> Load(X(list, e, s), b, i) == Load(X(list, e, t), b, i);

    // The buffers are allocated from s to `opened`, and released from u to `closed`.
    predicate Opened(integer list, State s, State opened) = opened != Faulted ==>
      s != Faulted && (\forall integer b, Tuple i; Lists(list, b) || Load(opened, b, i) == Load(s, b, i)) &&
      \forall integer b, Tuple i; Lists(list, b) || (Valid(opened, b, i) <==> Valid(s, b, i));
    predicate Restored(integer list, State s, State u, State closed) =
      (closed == Faulted <==> u == Faulted) &&
      (s != Faulted && u != Faulted && NoWindows(s) && NoWindows(u) ==> NoWindows(closed) &&
         (\forall integer b, Tuple i;
            Lists(list, b) ? Load(closed, b, i) == Load(s, b, i) : Load(closed, b, i) == Load(u, b, i)) &&
         \forall integer b, Tuple i;
           Valid(closed, b, i) <==> (Lists(list, b) ? Valid(s, b, i) : Valid(u, b, i)));
    predicate Widens(Lanes l, Lanes inner, integer list) =
      (\forall integer b, Tuple i, Map e; Writable(inner, b, i, e) <==> Writable(l, b, i, e)) &&
      (\forall integer b, Tuple i, Map e; Visible(inner, b, i, e) ==> Visible(l, b, i, e) || Lists(list, b));
*/

/*@ ghost
/@ assigns \nothing;
   ensures \forall State s, integer b, Tuple shape;
     \length(shape) <= MAX_AXES && (s == Faulted || NoWindows(s)) ==>
       Spawns(s, Allocate(s, b, shape), b, shape); @/
void allocation_spawns(void)
{
    shapes_bound_indices();
    buffers_decide_loads();
    /@ assert \forall State s, u, integer b, Tuple shape;
         \length(shape) <= MAX_AXES && (s == Faulted || NoWindows(s)) && Reshaped(s, b, shape, u) &&
         Blank(u, b) ==> Spawns(s, u, b, shape); @/
    allocation_reshapes();
    allocation_is_blank();
}

/@ assigns \nothing;
   ensures \forall State s, t, integer b, Tuple shape; \length(shape) <= MAX_AXES && Twins(s, t) ==>
     ClonesOne(b, s, t, Allocate(s, b, shape), Allocate(t, b, shape)); @/
void allocation_clones(void)
{
    /@ assert \forall State s, t, u, w, integer b, Tuple shape;
         Twins(s, t) && Spawns(s, u, b, shape) && Spawns(t, w, b, shape) ==> ClonesOne(b, s, t, u, w); @/
    allocation_spawns();
}

/@ requires \forall Map e, State s; X(list, e, s) == X(B(list), e, X(A(list), e, s));
   requires Clones(facts, l, B(list));
   requires \forall Map e, State s, t; Holds(facts, e) && Near(l, e, s, t) ==>
     ClonesOne(A(list), s, t, X(A(list), e, s), X(A(list), e, t));
   assigns \nothing;
   ensures Clones(facts, l, list); @/
void longer_list_clones(Facts facts, Lanes l, Id list)
{
    /@ assert \forall Map e, State s, t; Holds(facts, e) && Near(l, e, s, t) ==>
         Near(l, e, X(A(list), e, s), X(A(list), e, t)); @/
}

/@ requires Opens(list) && Closes(list);
   assigns \nothing;
   ensures opened: \forall Map e, State s; s == Faulted || NoWindows(s) ==> Opened(list, s, X(list, e, s));
   ensures restored: \forall State s, u; Restored(list, s, u, Closed(list, s, u)); @/
void scope_spares_loads(Id list)
{
    /@ assert \forall State s, u, integer b, k; u != Faulted ==>
         Slot(Layouts(Closed(list, s, u)), b, k) == Slot(Layouts(s), b, k) && Lists(list, b) ||
         Slot(Layouts(Closed(list, s, u)), b, k) == Slot(Layouts(u), b, k); @/
    /@ assert \forall State s, u; u != Faulted && NoWindows(s) && NoWindows(u) ==>
         NoWindows(Closed(list, s, u)); @/
    buffers_decide_loads();
}

/@ requires Widens(l, inner, list);
   assigns \nothing;
   ensures \forall Map e, State s, opened, u, closed;
     (s != Faulted ==> NoWindows(s)) && (u != Faulted ==> NoWindows(u)) && Opened(list, s, opened) &&
     Keeps(inner, e, opened, u) && Restored(list, s, u, closed) ==> Keeps(l, e, s, closed); @/
void scope_keeps(Lanes l, Lanes inner, Id list)
{
}

/@ assigns \nothing;
   ensures \forall State s, t, u, w, uc, wc;
     Twins(s, t) && Twins(u, w) && (u != Faulted ==> s != Faulted) && Converges(s, t, u, w) &&
     Restored(list, s, u, uc) && Restored(list, t, w, wc) ==> Twins(uc, wc) && Converges(s, t, uc, wc); @/
void scope_converges(Id list)
{
}

/@ requires Widens(l, inner, list);
   assigns \nothing;
   ensures \forall Map e, State s, t, so, to, u, w, uc, wc;
     Near(l, e, s, t) && Converges(s, t, so, to) && Tracks(inner, e, so, to, u, w) &&
     Opened(list, s, so) && Restored(list, s, u, uc) && Restored(list, t, w, wc) ==>
       Tracks(l, e, s, t, uc, wc); @/
void scope_tracks(Lanes l, Lanes inner, Id list)
{
    scope_converges(list);
    /@ assert \forall Map e, State s, t, so, to, u, w, uc, wc;
         Near(l, e, s, t) && Converges(s, t, so, to) && Tracks(inner, e, so, to, u, w) &&
         Opened(list, s, so) && Restored(list, s, u, uc) && Restored(list, t, w, wc) ==>
           Twins(s, t) && Twins(u, w) && Converges(s, t, u, w) && Twins(uc, wc) && Converges(s, t, uc, wc); @/
    scope_keeps(l, inner, list);
}

/@ requires Widens(l, inner, list) && Clones(facts, l, list) && Opens(list) && Closes(list);
   assigns \nothing;
   ensures Shields(facts, l, inner, list); @/
void scope_shields(Facts facts, Lanes l, Lanes inner, Id list)
{
    /@ assert \forall Map e, State s, t; Holds(facts, e) && Near(l, e, s, t) ==>
         Near(inner, e, X(list, e, s), X(list, e, t)); @/
    scope_spares_loads(list);
    scope_tracks(l, inner, list);
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures clones: \result ==> \forall Map e, State s, t; Holds(facts, e) && Near(lanes, e, s, t) ==>
      ClonesOne(id, s, t, X(id, e, s), X(id, e, t)); */
static bool buffer_clones(Core core, Facts facts, Lanes lanes, Id id)
{
    Node buffer = node_read(core.arena, id);
    if (!node_is_buffer(core.arena, id) || !indices_are_seen(core, facts, lanes, buffer.a, WALK_DEPTH))
        return false;
    //@ assert \forall Map e, State s; X(id, e, s) == Allocate(s, id, Indices(A(id), e, s));
    //@ ghost allocation_clones();
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures clones: \result ==> Clones(facts, lanes, list); */
static bool list_clones(Core core, Facts facts, Lanes lanes, Id list, int depth)
{
    Node node = node_read(core.arena, list);
    if (node.op == OP_NIL)
        return true;
    if (depth <= 0 || node.op != OP_CONS || !buffer_clones(core, facts, lanes, node.a) ||
        !list_clones(core, facts, lanes, node.b, depth - 1))
        return false;
    //@ ghost longer_list_clones(facts, lanes, list);
    return true;
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures widens: Widens(lanes, \result, list); */
static Lanes lanes_with_list(const Arena *arena, Lanes lanes, Id list, Id supply)
{
    Node node = node_fields(arena, supply);
    Lanes inner = lanes;
    if (node.k == SUPPLY_ALLOCATED && node.b == lanes.supplied && node.c == list)
        inner.supplied = supply;
    return inner;
}

Lanes lanes_in_scope(Core core, Facts facts, Lanes lanes, Id list, Id supply)
{
    if (!list_allocates(core.arena, list, ERR, SCAN_DEPTH) ||
        !list_clones(core, facts, lanes, list, WALK_DEPTH))
        return (Lanes){.variable = ERR};
    Lanes inner = lanes_with_list(core.arena, lanes, list, supply);
    //@ ghost scope_shields(facts, lanes, inner, list);
    return inner;
}

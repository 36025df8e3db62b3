#include "primitives/kernel/races/tracking.h"

/*@ predicate SeesBounds(Facts facts, Lanes l, integer loop) = \forall Map e, State s, t;
      Holds(facts, e) && Near(l, e, s, t) ==> Start(loop, e, s) == Start(loop, e, t) &&
        Extent(loop, e, s) == Extent(loop, e, t) && Step(loop, e, s) == Step(loop, e, t);
    predicate ConfinedUpto(Facts facts, Lanes l, integer loop, integer n) = \forall Map e, State s, t;
      Holds(facts, e) && Near(l, e, s, t) && Runs(loop, e, s) && n <= Extent(loop, e, s) ==>
        Tracks(l, e, s, t, Upto(loop, n, e, s), Upto(loop, n, e, t));
*/

/*@ ghost
void tracks_chain(Lanes l)
{
}

/@ assigns \nothing;
   ensures \forall State s, integer b, x, Tuple i; Store(s, b, i, x) != Faulted && NoWindows(s) ==>
     s != Faulted && Numeric(i) && NoWindows(Store(s, b, i, x)) && Stored(s, b, i, x, Store(s, b, i, x));
   ensures StoresFault; @/
void stores_open_no_window(void)
{
    /@ assert \forall State s, integer b, x, Tuple i; Store(s, b, i, x) != Faulted ==>
         s != Faulted && [| Layouts(Store(s, b, i, x)) |] == [| Layouts(s) |]; @/
    storage_is_separate();
    stores_change_one_cell();
}

/@ assigns \nothing;
   ensures tracks: \forall Map e, State s, t, integer b, x, Tuple i;
     Near(l, e, s, t) && (Numeric(i) ==> Writable(l, b, i, e)) ==>
       Tracks(l, e, s, t, Store(s, b, i, x), Store(t, b, i, x));
   ensures agrees: \forall Map e, State s, t, integer b, x, Tuple i;
     Near(l, e, s, t) ==> Load(Store(s, b, i, x), b, i) == Load(Store(t, b, i, x), b, i); @/
void own_stores_track(Lanes l)
{
    stores_open_no_window();
    /@ assert \forall Map e, State s, t, integer b, x, Tuple i; Near(l, e, s, t) ==>
         (Store(s, b, i, x) == Faulted <==> Store(t, b, i, x) == Faulted); @/
    /@ assert \forall Map e, State s, t, integer b, x, Tuple i; Near(l, e, s, t) ==>
         Converges(s, t, Store(s, b, i, x), Store(t, b, i, x)); @/
    /@ assert \forall Map e, State s, t, integer b, x, Tuple i; Near(l, e, s, t) ==>
         Near(l, e, Store(s, b, i, x), Store(t, b, i, x)); @/
}

/@ requires InLoop(inner, facts, loop);
   requires SeesBounds(facts, l, loop);
   requires ConfinedUnder(inner, l, A(loop), C(loop));
   requires ConfinedUpto(facts, l, loop, i);
   assigns \nothing;
   ensures ConfinedUpto(facts, l, loop, i + 1); @/
void iteration_is_confined(Facts facts, Facts inner, Lanes l, Id loop, uint64_t i)
{
    /@ assert \forall Map e, State s; Holds(facts, e) && Runs(loop, e, s) && i < Extent(loop, e, s) ==>
         Holds(inner, Bind(e, A(loop), Start(loop, e, s) + i)); @/
    /@ assert \forall Map e, State s, t; Holds(facts, e) && Near(l, e, s, t) ==>
         \let bound = Bind(e, A(loop), Start(loop, e, s) + i);
         (Upto(loop, i + 1, e, s) == Upto(loop, i, e, s) && Upto(loop, i + 1, e, t) == Upto(loop, i, e, t)) ||
         (Upto(loop, i + 1, e, s) == X(C(loop), bound, Upto(loop, i, e, s)) &&
          Upto(loop, i + 1, e, t) == X(C(loop), bound, Upto(loop, i, e, t))); @/
    tracks_chain(l);
    /@ assert \forall Map e, State s, t;
         Holds(facts, e) && Near(l, e, s, t) && Runs(loop, e, s) && i < Extent(loop, e, s) &&
         Near(l, e, Upto(loop, i, e, s), Upto(loop, i, e, t)) ==>
           Tracks(l, e, Upto(loop, i, e, s), Upto(loop, i, e, t), Upto(loop, i + 1, e, s),
                  Upto(loop, i + 1, e, t)); @/
}

/@ requires InLoop(inner, facts, loop);
   requires SeesBounds(facts, l, loop);
   requires ConfinedUnder(inner, l, A(loop), C(loop));
   assigns \nothing;
   ensures \forall integer n; 0 <= n <= UINT64_MAX ==> ConfinedUpto(facts, l, loop, n); @/
void iterations_are_confined(Facts facts, Facts inner, Lanes l, Id loop)
{
    tracks_chain(l);
    /@ loop invariant ConfinedUpto(facts, l, loop, i);
       loop invariant \forall integer n; 0 <= n < i ==> ConfinedUpto(facts, l, loop, n);
       loop assigns i;
       loop variant UINT64_MAX - i; @/
    for (uint64_t i = 0; i != UINT64_MAX; i++)
        iteration_is_confined(facts, inner, l, loop, i);
}

/@ requires SeesBounds(facts, l, loop);
   requires \forall Map e, State s;
     X(loop, e, s) == (Runs(loop, e, s) ? Upto(loop, Extent(loop, e, s), e, s) : Faulted);
   requires \forall integer n; 0 <= n <= UINT64_MAX ==> ConfinedUpto(facts, l, loop, n);
   assigns \nothing;
   ensures Confined(facts, l, loop); @/
void whole_loop_is_confined(Facts facts, Lanes l, Id loop)
{
    /@ assert \forall Map e, State s, t; Holds(facts, e) && Near(l, e, s, t) ==>
         (X(loop, e, s) == Faulted && X(loop, e, t) == Faulted) ||
         (X(loop, e, s) == s && X(loop, e, t) == t) ||
         (Runs(loop, e, s) && ConfinedUpto(facts, l, loop, Extent(loop, e, s)) &&
          X(loop, e, s) == Upto(loop, Extent(loop, e, s), e, s) &&
          X(loop, e, t) == Upto(loop, Extent(loop, e, s), e, t)); @/
    tracks_chain(l);
}
*/

bool lanes_are_blind(const Arena *arena, Lanes lanes, Id variable)
{
    return lanes_lack(arena, lanes, variable);
}

bool iterator_is_seen(Core core, Facts facts, Lanes lanes, Id id)
{
    Node iterator = node_fields(core.arena, id);
    return lanes_are_blind(core.arena, lanes, iterator.a) &&
           value_is_seen(core, facts, lanes, iterator.b, WALK_DEPTH) &&
           value_is_seen(core, facts, lanes, iterator.c, WALK_DEPTH);
}

bool store_is_confined(Core core, Facts facts, Lanes lanes, Id id)
{
    Node node = node_read(core.arena, id);
    //@ ghost own_stores_track(lanes);
    return node.op == OP_STORE && indices_are_seen(core, facts, lanes, node.b, WALK_DEPTH) &&
           value_is_seen(core, facts, lanes, node.c, WALK_DEPTH) &&
           access_is_allowed(core, facts, lanes, node.a, node.b, true);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures sees: \result ==> SeesBounds(facts, lanes, loop); */
static bool bounds_are_seen(Core core, Facts facts, Lanes lanes, Id loop)
{
    Node range = node_fields(core.arena, node_fields(core.arena, loop).b);
    return value_is_seen(core, facts, lanes, range.a, WALK_DEPTH) &&
           value_is_seen(core, facts, lanes, range.b, WALK_DEPTH) &&
           value_is_seen(core, facts, lanes, range.c, WALK_DEPTH);
}

bool loop_confines(Core core, Facts facts, Lanes lanes, Id id) /*@ ghost (Facts inner) */
{
    if (node_read(core.arena, id).op != OP_FOR || !bounds_are_seen(core, facts, lanes, id))
        return false;
    //@ ghost iterations_are_confined(facts, inner, lanes, id);
    //@ ghost whole_loop_is_confined(facts, lanes, id);
    return true;
}

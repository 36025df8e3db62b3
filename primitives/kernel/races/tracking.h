/* What it is for a statement to be confined to an iteration's cells, and the steps that need no walk. */
#ifndef PRIMITIVES_KERNEL_TRACKING_H
#define PRIMITIVES_KERNEL_TRACKING_H
#include "primitives/kernel/races/seen.h"

/*@ // From s to u, it faults or changes only cells that it may write.
    predicate Keeps(Lanes l, Map e, State s, State u) =
      u == Faulted || (s != Faulted && Alike(s, u) &&
                       \forall integer b, Tuple i; Writable(l, b, i, e) || Load(u, b, i) == Load(s, b, i));
    // It takes s to u and t to w, and what is the same in both stays so.
    predicate Converges(State s, State t, State u, State w) =
      \forall integer b, Tuple i; Load(s, b, i) == Load(t, b, i) ==> Load(u, b, i) == Load(w, b, i);
    predicate Tracks(Lanes l, Map e, State s, State t, State u, State w) =
      Near(l, e, u, w) && Converges(s, t, u, w) && Keeps(l, e, s, u);

    predicate Confined(Facts facts, Lanes l, integer i) = \forall Map e, State s, t;
      Holds(facts, e) && Near(l, e, s, t) ==> Tracks(l, e, s, t, X(i, e, s), X(i, e, t));
    // With v bound, the statement is confined as seen from outside.
    predicate ConfinedUnder(Facts inner, Lanes l, integer v, integer i) =
      \forall Map e, integer x, State s, t; Holds(inner, Bind(e, v, x)) && Near(l, e, s, t) ==>
        Tracks(l, e, s, t, X(i, Bind(e, v, x), s), X(i, Bind(e, v, x), t));

    predicate Blind(Lanes l, integer v) =
      (\forall Map e, integer x, State s, t; Near(l, Bind(e, v, x), s, t) <==> Near(l, e, s, t)) &&
      (\forall Map e, integer x, State s, u; Keeps(l, Bind(e, v, x), s, u) <==> Keeps(l, e, s, u));
    predicate Chains(Lanes l) =
      (\forall Map e, State s, t; Near(l, e, s, t) ==> Tracks(l, e, s, t, s, t)) &&
      (\forall Map e, State s, t; Near(l, e, s, t) ==> Tracks(l, e, s, t, Faulted, Faulted)) &&
      \forall Map e, State s, t, u, w, y, z;
        Tracks(l, e, s, t, u, w) && Tracks(l, e, u, w, y, z) ==> Tracks(l, e, s, t, y, z);
*/

/*@ ghost
/@ assigns \nothing;
   ensures Chains(l); @/
void tracks_chain(Lanes l);
*/

/* As lanes_lack, but in terms of states. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures blind: \result ==> Blind(lanes, variable); */
bool lanes_are_blind(const Arena *arena, Lanes lanes, Id variable);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures seen: \result ==>
      Blind(lanes, A(id)) && Sees(facts, lanes, B(id)) && Sees(facts, lanes, C(id)); */
bool iterator_is_seen(Core core, Facts facts, Lanes lanes, Id id);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures confined: \result ==> Confined(facts, lanes, id);
    ensures agrees: \result ==> \forall Map e, State s, t; Holds(facts, e) && Near(lanes, e, s, t) ==>
      Load(X(id, e, s), A(id), Indices(B(id), e, s)) == Load(X(id, e, t), A(id), Indices(B(id), e, s)); */
bool store_is_confined(Core core, Facts facts, Lanes lanes, Id id);

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires InLoop(inner, facts, id) && ConfinedUnder(inner, lanes, A(id), C(id));
    assigns \nothing;
    ensures confined: \result ==> Confined(facts, lanes, id); */
bool loop_confines(Core core, Facts facts, Lanes lanes, Id id) /*@ ghost (Facts inner) */;

#endif

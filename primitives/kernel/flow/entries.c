/* The iterators are bound one by one, keeping apart the instances that run T.init and those that do not. Both
 * must bring the cell to the mark at which the body starts. */
#include "primitives/kernel/flow/entries.h"

#include "primitives/kernel/logic/loops.h"

/* A block's instance, part of the way through binding its iterators. */
typedef struct {
    Place place;
    Facts starting; /* the focus, if T.init may still run */
    Id stage;       /* ERR if the goal cannot be met */
    Id later;       /* holds if T.init does not run */
    Id from, to;
} Entrance;

/*@ predicate Fit(Entrance n) = Ready(n.place) && Usable(n.starting);
    predicate Begun(Entrance n, boolean first, Tuple index, Map e, State s) =
      Here(n.place, index, e, s) && Has(n.place.definition, n.from, index, e, s) &&
      (first ? Holds(n.starting, e) : Int(n.later, e) != 0);

    predicate EntryTakes(Entrance n, integer list) = n.stage != ERR &&
      \forall boolean first, Map e, State s, Tuple index;
      Begun(n, first, index, e, s) && Entered(list, n.stage, first, e, s) != Faulted ==>
        Has(n.place.definition, n.to, index, e, Entered(list, n.stage, first, e, s));
    predicate StageTakes(Entrance n) = n.stage != ERR && \forall boolean first, Map e, State s, Tuple index;
      Begun(n, first, index, e, s) && Staged(n.stage, first, e, s) != Faulted ==>
        Has(n.place.definition, n.to, index, e, Staged(n.stage, first, e, s));

    // The iterator is at its minimum in `starting`, and always if `later` does not hold.
    predicate Sorts(Entrance n, Facts starting, integer iterator) = \forall Map e, State s;
      Number(Index(C(iterator), e, s)) ==>
        (Index(C(iterator), e, s) == Minimum(iterator, n.stage, e, s) ?
           (Holds(n.starting, e) ==> Holds(starting, e)) :
             (Holds(n.place.focus, e) ==> Int(n.later, e) != 0));
    predicate Rebinds(Place inner, Place p, integer iterator) = \forall Map e, State s, Tuple index;
      Here(p, index, e, s) && Number(Index(C(iterator), e, s)) ==>
        Here(inner, index, Bind(e, A(iterator), Index(C(iterator), e, s)), s);
*/

/* Facts, or the lack of them if `count` is negative. */
/*@ requires Models(core.arena);
    requires Fit(entrance);
    assigns \nothing;
    ensures sorts: \result.count >= 0 ==> Usable(\result) && Sorts(entrance, \result, id); */
static Facts facts_at_minimum(Core core, Entrance entrance, Id id)
{
    const Arena *arena = core.arena;
    Node iterator = node_fields(arena, id);
    if (iterator.k != ITERATOR_REDUCE ||
        node_fields(arena, node_fields(arena, entrance.stage).c).op == OP_NIL)
        return entrance.starting;
    Node range = node_read(arena, iterator.b);
    Formula least = {FORM_EQUAL, TYPE_VOID, iterator.c, range.a, NIL, NIL};
    Facts starting = facts_with(core, entrance.starting, least);
    if (range.op != OP_RANGE ||
        (entrance.later != NIL &&
         !facts_imply(core, facts_unless(core, entrance.place.focus, entrance.later), least))) {
        Facts none = starting;
        none.count = -1;
        return none;
    }
    //@ assert \forall Map e, State s; Minimum(id, entrance.stage, e, s) == Index(range.a, e, s);
    /*@ assert \forall Map e, State s; \let x = Index(iterator.c, e, s); \let one = Index(NIL, e, s);
          Number(x) && x == Index(range.a, e, s) ==>
            Relates(FORM_EQUAL, TYPE_VOID, x, Index(range.a, e, s), one, one); */
    return starting;
}

/*@ requires Models(core.arena);
    requires Ready(place);
    assigns \nothing;
    ensures ready: Ready(\result) && \result.definition == place.definition;
    ensures rebinds: CellLacks(place.definition, A(id)) ==> Rebinds(\result, place, id); */
static Place place_in_iterator(Core core, Place place, Id id)
{
    Node iterator = node_fields(core.arena, id);
    return (Place){facts_in_binding(core, place.all, iterator.a, iterator.c),
                   facts_in_binding(core, place.focus, iterator.a, iterator.c),
                   known_without(core.arena, place.known, iterator.a), place.definition};
}

/*@ ghost
/@ requires OpOf(list) == OP_CONS && Means(list) && iterator == A(list);
   requires Sorts(n, starting, iterator) && InBinding(next.starting, starting, A(iterator), C(iterator));
   requires Rebinds(next.place, n.place, iterator) && ValueLacks(n.later, A(iterator));
   requires MarkLacks(t, n.from, A(iterator)) && MarkLacks(t, n.to, A(iterator));
   requires next.stage == n.stage && next.later == n.later && next.from == n.from && next.to == n.to;
   requires next.place.definition == t && n.place.definition == t;
   assigns \nothing;
   ensures EntryTakes(next, B(list)) ==> EntryTakes(n, list); @/
void iterator_is_bound(Entrance n, Entrance next, Facts starting, Id t, Id list, Id iterator)
{
    /@ assert \forall boolean first, Map e, State s, Tuple index; \let x = Index(C(iterator), e, s);
         Begun(n, first, index, e, s) && Number(x) ==>
           Begun(next, first && x == Minimum(iterator, n.stage, e, s), index, Bind(e, A(iterator), x), s); @/
    /@ assert \forall boolean first, Map e, State s; \let x = Index(C(iterator), e, s);
         Entered(list, n.stage, first, e, s) != Faulted ==>
           Number(x) && Entered(list, n.stage, first, e, s) ==
           Entered(B(list), n.stage, first && x == Minimum(iterator, n.stage, e, s),
                   Bind(e, A(iterator), x), s); @/
}
*/

/*@ assigns \nothing;
    ensures failed: \result.stage == ERR && (Fit(entrance) ==> Fit(\result)); */
static Entrance entrance_failed(Entrance entrance)
{
    return (Entrance){entrance.place, entrance.starting, ERR, NIL, NIL, NIL};
}

/*@ requires Models(core.arena);
    requires Fit(entrance) && OpOf(list) == OP_CONS && Means(list);
    assigns \nothing;
    ensures fit: Fit(\result);
    ensures reduces: EntryTakes(\result, B(list)) ==> EntryTakes(entrance, list); */
static Entrance entrance_past_iterator(Core core, Entrance entrance, Id list)
{
    const Arena *arena = core.arena;
    Id id = node_fields(arena, list).a;
    Node iterator = node_fields(arena, id);
    Id t = entrance.place.definition;
    Facts starting = facts_at_minimum(core, entrance, id);
    if (starting.count < 0 || !cell_lacks(arena, t, iterator.a) ||
        !value_lacks(arena, entrance.later, iterator.a, SCAN_DEPTH) ||
        !mark_lacks(arena, t, entrance.from, iterator.a) || !mark_lacks(arena, t, entrance.to, iterator.a))
        return entrance_failed(entrance);
    Entrance next = {place_in_iterator(core, entrance.place, id),
                     facts_in_binding(core, starting, iterator.a, iterator.c),
                     entrance.stage,
                     entrance.later,
                     entrance.from,
                     entrance.to};
    //@ ghost iterator_is_bound(entrance, next, starting, t, list, id);
    return next;
}

/*@ requires Models(core.arena);
    requires Fit(entrance);
    assigns \nothing;
    ensures fit: Fit(\result);
    ensures reduces: StageTakes(\result) ==> EntryTakes(entrance, iterators); */
static Entrance entrance_past_iterators(Core core, Entrance entrance, Id iterators)
{
    Entrance inner = entrance;
    Id list = iterators;
    /*@ loop invariant Fit(inner) && (EntryTakes(inner, list) ==> EntryTakes(entrance, iterators));
        loop assigns left, inner, list;
        loop variant left; */
    for (int left = MAX_FACTS; left > 0; left--) {
        Node node = node_read(core.arena, list);
        if (node.op != OP_CONS) {
            //@ assert StageTakes(inner) ==> EntryTakes(inner, list);
            return inner;
        }
        inner = entrance_past_iterator(core, inner, list);
        list = node.b;
    }
    return entrance_failed(entrance);
}

/*@ // The stage matches no buffer, and its allocations do not concern the cell.
    predicate Simple(integer stage, integer t) = Encloses(A(stage), t) && Tame(C(stage)) && Tame(D(stage)) &&
      \forall boolean first, Map e, State s; Staged(stage, first, e, s) ==
        Closed(A(stage), s, X(D(stage), e, first ? X(C(stage), e, X(A(stage), e, s)) : X(A(stage), e, s)));
    predicate Opens(Entrance n, Known known, integer stage) =
      \forall boolean first, Map e, State s, Tuple index;
      \let u = X(A(stage), e, s); Begun(n, first, index, e, s) && u != Faulted ==>
        Sane(u) && Knows(known, e, u) && Has(n.place.definition, n.from, index, e, u);
    predicate Primes(Entrance n, Place body, integer mark) =
      \forall boolean first, Map e, State s, Tuple index;
      \let u = first ? X(C(n.stage), e, X(A(n.stage), e, s)) : X(A(n.stage), e, s);
      Begun(n, first, index, e, s) && u != Faulted ==>
        Here(body, index, e, u) && Has(body.definition, mark, index, e, u);
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures simple: \result ==> Simple(id, t); */
static bool stage_is_simple(const Arena *arena, Id id, Id t)
{
    Node stage = node_fields(arena, id);
    return node_read(arena, stage.b).op == OP_NIL && allocations_enclose(arena, stage.a, t) &&
           statement_is_tame(arena, stage.c) && statement_is_tame(arena, stage.d);
}

/*@ ghost
/@ requires Encloses(A(n.stage), n.place.definition);
   requires Implies(n.place.known, known) && Outlasts(known, A(n.stage));
   assigns \nothing;
   ensures Opens(n, known, n.stage); @/
void stage_opens(Entrance n, Known known)
{
    /@ assert Leaves(A(n.stage), n.place.definition); @/
    /@ assert \forall Map e, State s, Tuple index; \let u = X(A(n.stage), e, s);
         Sane(s) && u != Faulted && Has(n.place.definition, n.from, index, e, s) ==>
           Spares(n.place.definition, index, s, u) && Has(n.place.definition, n.from, index, e, u); @/
}

/@ requires Tame(C(n.stage)) && Opens(n, init.known, n.stage);
   requires Implies(init.known, body.known) && Outlasts(body.known, C(n.stage));
   requires init.all == n.place.all && init.focus == n.starting && init.definition == n.place.definition;
   requires body.all == n.place.all && body.focus == n.place.focus && body.definition == n.place.definition;
   requires \forall Map e, State s, Tuple index; Holds(n.place.focus, e) && Int(n.later, e) != 0 &&
     At(body.definition, index, e) && Has(body.definition, n.from, index, e, s) ==>
       Has(body.definition, mark, index, e, s);
   assigns \nothing;
   ensures Takes(init, C(n.stage), n.from, mark) ==> Primes(n, body, mark); @/
void init_primes(Entrance n, Place init, Place body, Id mark)
{
    /@ assert \forall Map e, State s, Tuple index;
         Begun(n, \true, index, e, s) && X(A(n.stage), e, s) != Faulted ==>
         Here(init, index, e, X(A(n.stage), e, s)); @/
}

/@ requires Simple(n.stage, n.place.definition) && n.stage != ERR && body.definition == n.place.definition;
   assigns \nothing;
   ensures Primes(n, body, mark) && Takes(body, D(n.stage), mark, n.to) ==> StageTakes(n); @/
void body_finishes(Entrance n, Place body, Id mark)
{
    /@ assert \forall Map e, State s, u, Tuple index;
         Sane(s) && Sane(u) && Has(body.definition, n.to, index, e, u) ==>
         Spares(body.definition, index, u, Closed(A(n.stage), s, u)) &&
         Has(body.definition, n.to, index, e, Closed(A(n.stage), s, u)); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(focus);
    assigns \nothing;
    ensures entails: \result ==> \forall Map e, State s, Tuple index; Holds(focus, e) && Int(later, e) != 0 &&
      At(t, index, e) && Has(t, from, index, e, s) ==> Has(t, to, index, e, s); */
static bool mark_entails_later(Core core, Facts focus, Id later, Id t, Id from, Id to)
{
    return from == to || (value_is_number(core, focus, later) &&
                          mark_entails(core, facts_where(core, focus, later), t, from, to));
}

/*@ requires Models(core.arena);
    requires Fit(entrance);
    assigns \nothing;
    ensures ready: Ready(\result.init.place) && Ready(\result.body.place);
    ensures reduces: Met(\result.init) && Met(\result.body) ==> StageTakes(entrance); */
static BlockGoals goals_in_stage(Core core, Entrance entrance, Id route)
{
    const Arena *arena = core.arena;
    Place place = entrance.place;
    Node stage = node_fields(arena, entrance.stage);
    Id body_route = route_part(arena, route, 1);
    Id mark = body_route == NIL ? entrance.to : node_fields(arena, body_route).a;
    Place init = {place.all, entrance.starting, known_past(arena, place.known, stage.a), place.definition};
    Place body = {place.all, place.focus, known_past(arena, init.known, stage.c), place.definition};
    if (entrance.stage == ERR || !stage_is_simple(arena, entrance.stage, place.definition) ||
        !mark_entails_later(core, place.focus, entrance.later, place.definition, entrance.from, mark))
        return (BlockGoals){{init, ERR, NIL, NIL, NIL}, {body, ERR, NIL, NIL, NIL}};
    //@ ghost stage_opens(entrance, init.known);
    //@ ghost init_primes(entrance, init, body, mark);
    //@ ghost body_finishes(entrance, body, mark);
    return (BlockGoals){{init, stage.c, entrance.from, mark, route_part(arena, route, 0)},
                        {body, stage.d, mark, entrance.to, body_route}};
}

/*@ requires Models(core.arena);
    requires Ready(goal.place);
    assigns \nothing;
    ensures fit: Fit(\result);
    ensures reduces: EntryTakes(\result, A(goal.statement)) ==>
      Takes(goal.place, goal.statement, goal.from, goal.to); */
static Entrance entrance_of(Core core, Goal goal)
{
    Node block = node_read(core.arena, goal.statement);
    Place place = goal.place;
    Place inner = {facts_where(core, place.all, block.b), place.focus, place.known, place.definition};
    Entrance entrance = {inner,     place.focus, block.c, node_fields(core.arena, goal.route).c,
                         goal.from, goal.to};
    if (block.op != OP_BLOCK || !value_is_true(core, place.focus, block.b))
        return entrance_failed(entrance);
    /*@ assert \forall Map e, State s; Holds(place.focus, e) ==>
          X(goal.statement, e, s) == Entered(block.a, block.c, \true, e, s); */
    /*@ assert \forall Map e, State s, Tuple index;
          Here(place, index, e, s) && Has(place.definition, goal.from, index, e, s) ==>
            Begun(entrance, \true, index, e, s); */
    return entrance;
}

BlockGoals goals_in_block(Core core, Goal goal)
{
    Id iterators = node_fields(core.arena, goal.statement).a;
    return goals_in_stage(core, entrance_past_iterators(core, entrance_of(core, goal), iterators),
                          goal.route);
}

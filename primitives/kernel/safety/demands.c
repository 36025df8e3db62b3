/* The walk goes down to one instance of the gather that is sure to run, and shows that the input is unchanged
 * on the way. If that instance does not fault, the input's cell is in range. */
#include "primitives/kernel/safety/demands.h"

#include "primitives/kernel/flow/lessons.h"
#include "primitives/kernel/logic/hints.h"
#include "primitives/kernel/logic/loops.h"
#include "primitives/kernel/logic/mentions.h"
#include "primitives/kernel/state/accesses.h"
#include "primitives/kernel/state/scopes.h"

/* The selector, and the hints that lead to its gather. */
typedef struct {
    Id t, keys;
} Quest;

/*@ predicate Demands(Facts facts, integer t, integer i) = \forall Map e, State s, Tuple index;
      Poised(facts, t, index, e, s) && X(i, e, s) != Faulted ==> Ranged(t, index);
    predicate EntryDemands(Facts facts, integer t, integer list, integer stage) =
      \forall boolean first, Map e, State s, Tuple index;
        Poised(facts, t, index, e, s) && Entered(list, stage, first, e, s) != Faulted ==> Ranged(t, index);

    predicate StaysFresh(integer t, integer i) =
      (\forall Map e; X(i, e, Faulted) == Faulted) &&
      \forall Map e, State s; Fresh(t, s) && X(i, e, s) != Faulted ==> Fresh(t, X(i, e, s));
    predicate OpensFresh(Facts facts, integer t, integer i) = \forall Map e, State s;
      Holds(facts, e) && Fresh(t, s) && X(i, e, s) != Faulted ==> Fresh(t, X(i, e, s));

    lemma layouts_are_honest: \forall State s, u;
      Honest(s) && Sane(u) && [| Layouts(u) |] == [| Layouts(s) |] ==> Honest(u);
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures demands: \result ==> Demands(facts, quest.t, id); */
static bool statement_demands(Core core, Facts facts, Quest quest, Id id, int depth);

/*@ requires Models(arena);
    assigns \nothing;
    ensures fresh: \result ==> StaysFresh(t, id); */
static bool statement_stays_fresh(const Arena *arena, Id t, Id id)
{
    if (!statement_is_tame(arena, id) || !statement_leaves(arena, id, t))
        return false;
    /*@ assert \forall Map e, State s, Tuple index; Sane(s) && X(id, e, s) != Faulted ==>
          Spares(t, index, s, X(id, e, s)) &&
            Load(X(id, e, s), A(One(t)), index) == Load(s, A(One(t)), index); */
    return true;
}

/*@ ghost
/@ requires Allocates(b) && Measured(facts, b) && b != A(One(t));
   requires \forall Map e; Holds(facts, e) ==> Shape(b, e) == Shape(b, Scalars);
   assigns \nothing;
   ensures OpensFresh(facts, t, b); @/
void allocation_stays_fresh(Facts facts, Id t, Id b)
{
    /@ assert \forall Map e, State s; Holds(facts, e) ==>
         \length(Shape(b, Scalars)) <= MAX_AXES && Reshaped(s, b, Shape(b, Scalars), X(b, e, s)); @/
    reshaping_is_honest();
    /@ assert \forall Map e, State s; Holds(facts, e) && Honest(s) && X(b, e, s) != Faulted ==>
         Honest(X(b, e, s)) && SameBuffer(s, X(b, e, s), A(One(t))); @/
    buffers_decide_loads();
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures fresh: \result ==> OpensFresh(facts, t, id); */
static bool buffer_opens_fresh(Core core, Facts facts, Id t, Id id)
{
    const Arena *arena = core.arena;
    Names sizes = {facts.fixed, NIL, NIL, ERR, ERR};
    if (id == definition_read(arena, t).one.a || !node_is_buffer(arena, id) ||
        !buffer_is_measured(core, facts, id) ||
        !indices_mention_only(arena, node_fields(arena, id).a, sizes, SCAN_DEPTH))
        return false;
    //@ assert \forall Map e; Holds(facts, e) ==> Agree(sizes, e, Scalars);
    //@ ghost allocation_stays_fresh(facts, t, id);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases room;
    assigns \nothing;
    ensures fresh: \result ==> OpensFresh(facts, t, list); */
static bool buffers_open_fresh(Core core, Facts facts, Id t, Id list, int room)
{
    Node node = node_read(core.arena, list);
    return node.op == OP_NIL ||
           (room > 0 && node.op == OP_CONS && list_allocates(core.arena, node.b, ERR, SCAN_DEPTH) &&
            buffer_opens_fresh(core, facts, t, node.a) &&
            buffers_open_fresh(core, facts, t, node.b, room - 1));
}

/*@ ghost
/@ requires Means(B(stage)) && OpOf(B(stage)) == OP_NIL && Closes(A(stage)) && OpensFresh(facts, t, A(stage));
   requires StaysFresh(t, C(stage)) && Tame(D(stage));
   assigns \nothing;
   ensures Demands(facts, t, D(stage)) ==> \forall boolean first, Map e, State s, Tuple index;
     Poised(facts, t, index, e, s) && Staged(stage, first, e, s) != Faulted ==> Ranged(t, index); @/
void body_is_reached(Facts facts, Id t, Id stage)
{
    /@ assert \forall boolean first, Map e, State s, Tuple index;
         \let opened = X(A(stage), e, s); \let u = first ? X(C(stage), e, opened) : opened;
         Poised(facts, t, index, e, s) && Staged(stage, first, e, s) != Faulted ==>
           X(D(stage), e, u) != Faulted && Poised(facts, t, index, e, u); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures demands: \result ==> \forall boolean first, Map e, State s, Tuple index;
      Poised(facts, quest.t, index, e, s) && Staged(id, first, e, s) != Faulted ==> Ranged(quest.t, index); */
static bool stage_demands(Core core, Facts facts, Quest quest, Id id, int depth)
{
    const Arena *arena = core.arena;
    Node stage = node_fields(arena, id);
    if (depth <= 0 || node_read(arena, stage.b).op != OP_NIL ||
        !list_allocates(arena, stage.a, ERR, SCAN_DEPTH) ||
        !buffers_open_fresh(core, facts, quest.t, stage.a, MAX_BINDINGS) ||
        !statement_stays_fresh(arena, quest.t, stage.c) || !statement_is_tame(arena, stage.d))
        return false;
    //@ ghost body_is_reached(facts, quest.t, id);
    return statement_demands(core, facts, quest, stage.d, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures demands: \result ==> EntryDemands(facts, quest.t, list, stage); */
static bool entry_demands(Core core, Facts facts, Quest quest, Id list, Id stage, int depth)
{
    Node node = node_read(core.arena, list);
    if (depth <= 0)
        return false;
    if (node.op != OP_CONS)
        return stage_demands(core, facts, quest, stage, depth - 1);
    Node iterator = node_fields(core.arena, node.a);
    Facts inner = facts_in_binding(core, facts, iterator.a, iterator.c);
    if (!cell_lacks(core.arena, quest.t, iterator.a))
        return false;
    /*@ assert \forall Map e, State s, Tuple index;
          Poised(facts, quest.t, index, e, s) && Number(Index(iterator.c, e, s)) ==>
            Poised(inner, quest.t, index, Bind(e, iterator.a, Index(iterator.c, e, s)), s); */
    return entry_demands(core, inner, quest, node.b, stage, depth - 1);
}

/*@ // The loop goes in steps of 1, and its iteration `key` does not fault unless the cell is in range.
    predicate Visits(Facts facts, integer t, integer loop, integer key) =
      StaysFresh(t, C(loop)) &&
      (\forall Map e, State s; Holds(facts, e) ==>
         Step(loop, e, s) == 1 &&
           Start(loop, e, s) <= Int(key, e) < Start(loop, e, s) + Extent(loop, e, s)) &&
      \forall Map e, State s, Tuple index;
        Poised(facts, t, index, e, s) && X(C(loop), Bind(e, A(loop), Int(key, e)), s) != Faulted ==>
          Ranged(t, index);
    predicate DemandsUpto(Facts facts, integer t, integer loop, integer key, integer n) =
      \forall Map e, State s, Tuple index; Poised(facts, t, index, e, s) && Upto(loop, n, e, s) != Faulted ==>
        Fresh(t, Upto(loop, n, e, s)) && (Int(key, e) < Start(loop, e, s) + n ==> Ranged(t, index));
*/

/*@ ghost
/@ requires Visits(facts, t, loop, key) && DemandsUpto(facts, t, loop, key, i);
   assigns \nothing;
   ensures DemandsUpto(facts, t, loop, key, i + 1); @/
void iteration_demands(Facts facts, Id t, Id loop, Id key, uint64_t i)
{
    /@ assert \forall Map e, State s; Holds(facts, e) ==>
         Upto(loop, i + 1, e, s) ==
           X(C(loop), Bind(e, A(loop), Start(loop, e, s) + i), Upto(loop, i, e, s)); @/
    /@ assert \forall Map e, State s, Tuple index;
         Poised(facts, t, index, e, s) && Upto(loop, i + 1, e, s) != Faulted ==>
           Upto(loop, i, e, s) != Faulted && Poised(facts, t, index, e, Upto(loop, i, e, s)); @/
}

/@ requires Visits(facts, t, loop, key);
   assigns \nothing;
   ensures \forall integer n; 0 <= n <= UINT64_MAX ==> DemandsUpto(facts, t, loop, key, n); @/
void iterations_demand(Facts facts, Id t, Id loop, Id key)
{
    /@ loop invariant DemandsUpto(facts, t, loop, key, i);
       loop invariant \forall integer n; 0 <= n < i ==> DemandsUpto(facts, t, loop, key, n);
       loop assigns i;
       loop variant UINT64_MAX - i; @/
    for (uint64_t i = 0; i != UINT64_MAX; i++)
        iteration_demands(facts, t, loop, key, i);
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures visits: \result ==> Visits(facts, quest.t, id, key); */
static bool loop_visits(Core core, Facts facts, Quest quest, Id id, Id key, int depth)
{
    const Arena *arena = core.arena;
    Node loop = node_fields(arena, id);
    Node range = node_fields(arena, loop.b);
    if (depth <= 0 ||
        !facts_imply(core, facts, (Formula){FORM_WITHIN, TYPE_VOID, key, range.a, range.b, NIL}) ||
        !value_is_one(core, facts, range.c) || !cell_lacks(arena, quest.t, loop.a) ||
        !statement_stays_fresh(arena, quest.t, loop.c))
        return false;
    Facts inner = facts_in_binding(core, facts, loop.a, key);
    /*@ assert \forall Map e, State s, Tuple index; Poised(facts, quest.t, index, e, s) ==>
          Poised(inner, quest.t, index, Bind(e, loop.a, Int(key, e)), s); */
    return statement_demands(core, inner, quest, loop.c, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_FOR;
    decreases depth;
    assigns \nothing;
    ensures demands: \result ==> Demands(facts, quest.t, id); */
static bool loop_demands(Core core, Facts facts, Quest quest, Id id, int depth)
{
    Id key = hint_for(core.arena, quest.keys, id);
    if (depth <= 0 || key == NIL || !loop_visits(core, facts, quest, id, key, depth - 1))
        return false;
    //@ assert Means(id);
    //@ ghost iterations_demand(facts, quest.t, id, key);
    /*@ assert \forall Map e, State s; Holds(facts, e) && Runs(id, e, s) ==>
          DemandsUpto(facts, quest.t, id, key, Extent(id, e, s)); */
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_SEQUENCE;
    decreases depth;
    assigns \nothing;
    ensures demands: \result ==> Demands(facts, quest.t, id); */
static bool sequence_demands(Core core, Facts facts, Quest quest, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    if (depth <= 0 || !statement_is_tame(core.arena, node.b))
        return false;
    if (statement_demands(core, facts, quest, node.a, depth - 1))
        return true;
    if (!statement_stays_fresh(core.arena, quest.t, node.a))
        return false;
    /*@ assert \forall Map e, State s, Tuple index;
          Poised(facts, quest.t, index, e, s) && X(id, e, s) != Faulted ==>
          Poised(facts, quest.t, index, e, X(node.a, e, s)); */
    return statement_demands(core, facts, quest, node.b, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_BLOCK;
    decreases depth;
    assigns \nothing;
    ensures demands: \result ==> Demands(facts, quest.t, id); */
static bool block_demands(Core core, Facts facts, Quest quest, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    return depth > 0 && value_is_true(core, facts, node.b) &&
           entry_demands(core, facts, quest, node.a, node.c, depth - 1);
}

static bool statement_demands(Core core, Facts facts, Quest quest, Id id, int depth)
{
    Node node = node_read(core.arena, id);
    if (depth <= 0)
        return false;
    int rest = depth - 1;
    switch (node.op) {
    case OP_STORE: return value_gathers(core, facts, quest.t, node.c, rest);
    case OP_SEQUENCE: return sequence_demands(core, facts, quest, id, rest);
    case OP_FOR: return loop_demands(core, facts, quest, id, rest);
    case OP_BLOCK: return block_demands(core, facts, quest, id, rest);
    default: return false;
    }
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures given: \result ==> \forall Map e, Tuple index;
      Holds(facts, e) && At(t, index, e) ==> Pure(B(One(t)), e) == Load(Initial, A(One(t)), index); */
static bool selector_reads_input(Core core, Facts facts, Id t)
{
    Node member = definition_read(core.arena, t).one;
    Node read = node_read(core.arena, member.b);
    //@ assert Finishes(NIL);
    return read.op == OP_TENSOR && read.a == member.a && read.c == NIL &&
           indices_name_cell(core, facts, t, read.b);
}

/*@ ghost
/@ requires claim != NIL && K(claim) == CLAIM_FINAL && A(claim) == t && Selects(t, facts.fixed) &&
     Pointed(K(t));
   requires Placed(p, facts, none, body, claim, K(t)) && p.definition == t && Demands(p.focus, t, body);
   requires Knows(none, Scalars, Initial) && (Holds(facts, Scalars) ==> Number(Int(Limit(t), Scalars)));
   requires \forall Map e, Tuple index;
     Holds(p.focus, e) && At(t, index, e) ==> Pure(B(One(t)), e) == Load(Initial, A(One(t)), index);
   assigns \nothing;
   ensures Holds(facts, Scalars) && Honest(Initial) && X(body, Scalars, Initial) != Faulted ==>
     Claimed(claim, Scalars, Initial); @/
void cells_are_selected(Facts facts, Known none, Place p, Id body, Id claim, Id t)
{
    /@ assert \forall Tuple index; \let f = Point(Scalars, B(t), index, K(t));
         Holds(facts, Scalars) && InBox(claim, index, Scalars) ==>
           At(t, index, f) && Holds(p.focus, f) && X(body, f, Initial) == X(body, Scalars, Initial); @/
    /@ assert \forall Tuple index; \let f = Point(Scalars, B(t), index, K(t));
         Holds(facts, Scalars) && Honest(Initial) && X(body, Scalars, Initial) != Faulted &&
         InBox(claim, index, Scalars) ==>
           Poised(p.focus, t, index, f, Initial) && Ranged(t, index) &&
           Given(t, index) == Load(Initial, A(One(t)), index); @/
}
*/

bool body_demands(Core core, Facts facts, Id body, Id claim)
{
    Node node = node_fields(core.arena, claim);
    Id limit = selector_limit(core.arena, node.a, facts.fixed);
    if (claim == NIL || node.k != CLAIM_FINAL || limit == ERR || !value_is_number(core, facts, limit))
        return false;
    Known none = {{NIL}};
    Place place = place_in_box(core, facts, none, body, claim, node.a);
    if (place.definition == ERR || !selector_reads_input(core, place.focus, node.a) ||
        !statement_demands(core, place.focus, (Quest){node.a, node.d}, body, WALK_DEPTH / 2))
        return false;
    //@ ghost cells_are_selected(facts, none, place, body, claim, node.a);
    return true;
}

/* A cell is as it was before the loop until its turn, the first iteration that may store to it. So a claim
 * arrives in an iteration if no cell of its box has had its turn. */
#include "primitives/kernel/flow/carries.h"

#include "primitives/kernel/flow/lessons.h"
#include "primitives/kernel/tensors/unfold.h"

/* The iteration of `loop` before which a cell of `definition` is left alone. */
typedef struct {
    Id loop, definition, key;
} Turn;

/*@ predicate Reads(integer v) = \forall Map e, State s, integer x; Index(v, Bind(e, v, x), s) == x;

    logic Map Celled(integer t, Tuple index, Map e) = Point(e, B(t), index, K(t));
    logic integer TurnOf(Turn g, Tuple index, Map e) = Int(g.key, Celled(g.definition, index, e));

    // Naming a cell keeps the facts and the statement, and commutes with binding v.
    predicate Naming(Facts inner, Facts outer, integer i, integer v, integer first, integer n) =
      (\forall Map e, Tuple index; Holds(outer, e) ==> Holds(inner, Point(e, first, index, n))) &&
      (\forall Map e, State s, Tuple index; X(i, Point(e, first, index, n), s) == X(i, e, s)) &&
      \forall Map e, Tuple index, integer y;
        [| Point(Bind(e, v, y), first, index, n) |] == [| Bind(Point(e, first, index, n), v, y) |];

    predicate Constant(Turn g) = \forall Map e, Tuple index, integer y;
      TurnOf(g, index, Bind(e, A(g.loop), y)) == TurnOf(g, index, e);
    predicate Skips(Facts facts, Turn g) = \forall Map e, State s, u, Tuple index, integer y;
      \let next = X(C(g.loop), Bind(e, A(g.loop), y), u);
      Holds(facts, e) && Counts(g.loop, y, e, s) && \length(index) == K(g.definition) && Sane(u) &&
      next != Faulted && y < TurnOf(g, index, e) ==> Spares(g.definition, index, u, next);

    // The first n iterations run, and come before the cell's turn.
    predicate Early(Facts facts, Turn g, integer n, Tuple index, Map e, State s) =
      Holds(facts, e) && Sane(s) && Runs(g.loop, e, s) && Step(g.loop, e, s) == 1 &&
      n <= Extent(g.loop, e, s) && \length(index) == K(g.definition) &&
      Start(g.loop, e, s) + n <= TurnOf(g, index, e) && Upto(g.loop, n, e, s) != Faulted;
    predicate Waits(Facts facts, Turn g, integer n) = \forall Map e, State s, Tuple index;
      Early(facts, g, n, index, e, s) ==>
        Sane(Upto(g.loop, n, e, s)) && Spares(g.definition, index, s, Upto(g.loop, n, e, s));

    // No cell of the box has had its turn.
    predicate Pending(Facts inner, Known known, Turn g, integer claim) =
      \forall Map e, State s, Tuple index, integer y;
      \let f = Bind(e, A(g.loop), y);
      Holds(inner, f) && Knows(known, f, s) && InBox(claim, index, f) ==> y <= TurnOf(g, index, f);

    predicate Arrives(Facts facts, Known known, integer loop, integer claim) =
      \forall Map e, State s, u, integer y;
      Reaches(facts, known, loop, e, s, y, u) ==> Claimed(claim, Bind(e, A(loop), y), u);
*/

/*@ ghost
/@ requires Naming(inner, outer, i, v, first, n) && 0 <= n && v != first + n;
   requires Survives(next, inner, first + n) && StatementLacks(i, first + n);
   assigns \nothing;
   ensures Naming(next, outer, i, v, first, n + 1); @/
void axis_is_named(Facts next, Facts inner, Facts outer, Id i, Id v, Id first, int n)
{
    /@ assert Extends(n); @/
}
*/

/* Facts, or the lack of them if `count` is negative. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures named: \result.count >= 0 ==>
      Usable(\result) && Pointed(K(t)) && Naming(\result, facts, statement, variable, B(t), K(t)); */
static Facts facts_for_any_cell(Core core, Facts facts, Id t, Id statement, Id variable)
{
    Definition d = definition_read(core.arena, t);
    Facts inner = facts;
    Facts none = facts;
    none.count = -1;
    if (d.rank < 0)
        return none;
    //@ assert \forall Map e, Tuple index; [| Point(e, d.first, index, 0) |] == [| e |];
    /*@ loop invariant 0 <= axis <= d.rank && Usable(inner);
        loop invariant Naming(inner, facts, statement, variable, d.first, axis);
        loop assigns axis, inner;
        loop variant d.rank - axis; */
    for (int axis = 0; axis < d.rank; axis++) {
        if (variable == d.first + axis || !statement_lacks(core.arena, statement, d.first + axis, SCAN_DEPTH))
            return none;
        Facts next = facts_without(core, inner, d.first + axis);
        //@ ghost axis_is_named(next, inner, facts, statement, variable, d.first, axis);
        inner = next;
    }
    //@ ghost point_binds(d.rank);
    return inner;
}

/*@ ghost
/@ requires Naming(any, inner, C(g.loop), A(g.loop), B(g.definition), K(g.definition)) &&
     ValueLacks(g.key, A(g.loop));
   assigns \nothing;
   ensures Constant(g); @/
void turn_is_constant(Facts any, Facts inner, Turn g)
{
}

/@ requires Naming(any, inner, C(g.loop), A(g.loop), B(g.definition), K(g.definition)) && Constant(g);
   requires InLoop(inner, facts, g.loop) && Pointed(K(g.definition)) && Reads(A(g.loop));
   requires WritesOnlyIf(any, C(g.loop), g.definition, f) && f.form == FORM_AT_MOST && f.a == g.key &&
     f.b == A(g.loop);
   assigns \nothing;
   ensures Skips(facts, g); @/
void iterations_skip(Facts any, Facts inner, Facts facts, Turn g, Formula f)
{
    /@ assert \forall Map e, Tuple index; \length(index) == K(g.definition) ==>
         At(g.definition, index, Celled(g.definition, index, e)); @/
    /@ assert \forall Map e, Tuple index, integer y;
         Int(A(g.loop), Celled(g.definition, index, Bind(e, A(g.loop), y))) == y; @/
    /@ assert \forall Map e, Tuple index, integer y; y < TurnOf(g, index, e) ==>
         !Satisfied(f, Celled(g.definition, index, Bind(e, A(g.loop), y))); @/
    /@ assert \forall Map e, State s, Tuple index, integer y; Holds(facts, e) && Counts(g.loop, y, e, s) ==>
         Holds(any, Celled(g.definition, index, Bind(e, A(g.loop), y))); @/
    /@ assert \forall Map e, State s, u, Tuple index, integer y;
         \let next = X(C(g.loop), Celled(g.definition, index, Bind(e, A(g.loop), y)), u);
         Holds(facts, e) && Counts(g.loop, y, e, s) && \length(index) == K(g.definition) && Sane(u) &&
         next != Faulted && y < TurnOf(g, index, e) ==> Spares(g.definition, index, u, next); @/
    /@ assert \forall Map e, State u, Tuple index, integer y; y < TurnOf(g, index, e) ==>
         X(C(g.loop), Bind(e, A(g.loop), y), u) ==
           X(C(g.loop), Celled(g.definition, index, Bind(e, A(g.loop), y)), u); @/
}

/@ requires Skips(facts, g) && Tame(C(g.loop)) && Waits(facts, g, n);
   assigns \nothing;
   ensures Waits(facts, g, n + 1); @/
void cell_waits_longer(Facts facts, Turn g, uint64_t n)
{
    /@ assert \forall Map e, State s; Step(g.loop, e, s) == 1 ==> Upto(g.loop, n + 1, e, s) ==
         X(C(g.loop), Bind(e, A(g.loop), Start(g.loop, e, s) + n), Upto(g.loop, n, e, s)); @/
    /@ assert \forall Map e, State s, Tuple index; Early(facts, g, n + 1, index, e, s) ==>
         Early(facts, g, n, index, e, s) && Counts(g.loop, Start(g.loop, e, s) + n, e, s); @/
    /@ assert \forall Map e, State s, Tuple index; Early(facts, g, n + 1, index, e, s) ==>
         Sane(Upto(g.loop, n, e, s)) && Spares(g.definition, index, s, Upto(g.loop, n, e, s)); @/
    /@ assert \forall Map e, State s, Tuple index; Early(facts, g, n + 1, index, e, s) ==>
         Sane(Upto(g.loop, n + 1, e, s)); @/
    /@ assert \forall Map e, State s, Tuple index; Early(facts, g, n + 1, index, e, s) ==>
         Spares(g.definition, index, Upto(g.loop, n, e, s), Upto(g.loop, n + 1, e, s)); @/
}

/@ requires Skips(facts, g) && Tame(C(g.loop));
   assigns \nothing;
   ensures \forall integer n; 0 <= n <= UINT64_MAX ==> Waits(facts, g, n); @/
void cell_waits(Facts facts, Turn g)
{
    /@ loop invariant Waits(facts, g, i) && \forall integer n; 0 <= n < i ==> Waits(facts, g, n);
       loop assigns i;
       loop variant UINT64_MAX - i; @/
    for (uint64_t i = 0; i != UINT64_MAX; i++)
        cell_waits_longer(facts, g, i);
}
*/

/*@ requires Models(core.arena);
    requires Usable(inner) && InLoop(inner, facts, turn.loop) && Reads(A(turn.loop));
    assigns \nothing;
    ensures constant: \result ==> Constant(turn);
    ensures waits: \result ==> \forall integer n; 0 <= n <= UINT64_MAX ==> Waits(facts, turn, n); */
static bool cells_wait(Core core, Facts inner, Turn turn) /*@ ghost (Facts facts) */
{
    Node loop = node_fields(core.arena, turn.loop);
    Facts any = facts_for_any_cell(core, inner, turn.definition, loop.c, loop.a);
    Formula due = {FORM_AT_MOST, TYPE_VOID, turn.key, loop.a, NIL, NIL};
    if (any.count < 0 || !value_lacks(core.arena, turn.key, loop.a, SCAN_DEPTH) ||
        !statement_is_tame(core.arena, loop.c) ||
        !statement_writes_only_if(core, any, loop.c, turn.definition, due))
        return false;
    //@ ghost turn_is_constant(any, inner, turn);
    //@ ghost iterations_skip(any, inner, facts, turn, due);
    //@ ghost cell_waits(facts, turn);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(inner) && Reads(A(turn.loop));
    assigns \nothing;
    ensures pending: \result ==> Pending(inner, known, turn, claim); */
static bool box_is_pending(Core core, Facts inner, Known known, Turn turn, Id claim)
{
    Id variable = node_fields(core.arena, turn.loop).a;
    Place place = place_in_box(core, inner, known, NIL, claim, turn.definition);
    if (place.definition == ERR || !value_lacks_cell(core.arena, variable, turn.definition) ||
        !facts_imply(core, place.focus, (Formula){FORM_AT_MOST, TYPE_VOID, variable, turn.key, NIL, NIL}))
        return false;
    /*@ assert \forall Map e, Tuple index, integer y;
          Int(variable, Celled(turn.definition, index, Bind(e, variable, y))) == y; */
    /*@ assert \forall Map e, State s, Tuple index;
          Holds(inner, e) && Knows(known, e, s) && InBox(claim, index, e) ==>
          Holds(place.focus, Celled(turn.definition, index, e)); */
    return true;
}

/* A lesson of the empty statement is right if what is known already gives its mark. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures true_now: \result ==> \forall Map e, State s;
      Holds(facts, e) && Sane(s) && Knows(known, e, s) ==> Claimed(A(lesson), e, s); */
static bool lesson_is_known(Core core, Facts facts, Known known, Id lesson)
{
    Goal goal = goal_of_lesson(core, facts, known, NIL, lesson);
    Goal routed = goal_by_route(core, goal);
    (void)node_read(core.arena, NIL); /* gives the provers its meaning */
    if (goal.statement != NIL || routed.statement != NIL || routed.from != routed.to)
        return false;
    //@ assert \forall Map e, State s; X(NIL, e, s) == s;
    //@ assert Met(routed);
    //@ assert Met(goal);
    return true;
}

/*@ ghost
/@ requires \forall integer n; 0 <= n <= UINT64_MAX ==> Waits(facts, g, n);
   requires Constant(g) && Pending(inner, outer, g, claim) && g.definition == A(claim) &&
     K(claim) != CLAIM_UNTOUCHED;
   requires InLoop(inner, facts, g.loop) && Implies(known, outer) && KnownLacks(outer, A(g.loop));
   requires \forall Map e, State s; Holds(inner, e) && Sane(s) && Knows(outer, e, s) ==> Claimed(claim, e, s);
   assigns \nothing;
   ensures Arrives(facts, known, g.loop, claim); @/
void claim_arrives(Facts facts, Facts inner, Known known, Known outer, Turn g, Id claim)
{
    /@ assert \forall Map e, State s, u, integer y; Reaches(facts, known, g.loop, e, s, y, u) ==>
         Holds(inner, Bind(e, A(g.loop), y)) && Knows(outer, Bind(e, A(g.loop), y), s) &&
         Waits(facts, g, y - Start(g.loop, e, s)); @/
    /@ assert \forall Map e, State s, u, Tuple index, integer y;
         Reaches(facts, known, g.loop, e, s, y, u) && InBox(claim, index, Bind(e, A(g.loop), y)) ==>
           Early(facts, g, y - Start(g.loop, e, s), index, e, s); @/
    /@ assert \forall Map e, State s, u, Tuple index, integer y;
         Reaches(facts, known, g.loop, e, s, y, u) && InBox(claim, index, Bind(e, A(g.loop), y)) ==>
           Spares(g.definition, index, s, u); @/
    /@ assert \forall Map e, State s, u, integer y; Reaches(facts, known, g.loop, e, s, y, u) ==>
         Claimed(claim, Bind(e, A(g.loop), y), s); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures arrives: \result ==> Arrives(facts, known, loop, A(A(carry))); */
static bool carry_arrives(Core core, Facts facts, Known known, Id loop, Id carry)
{
    const Arena *arena = core.arena;
    Node node = node_fields(arena, carry);
    Id claim = node_fields(arena, node.a).a;
    Id variable = node_fields(arena, loop).a;
    Turn turn = {loop, node_fields(arena, claim).a, node.b};
    Facts inner = facts_in_loop(core, facts, loop);
    Known outer = known_without(arena, known, variable);
    if (node_fields(arena, claim).k == CLAIM_UNTOUCHED || !node_is_variable(arena, variable) ||
        !lesson_is_known(core, inner, outer, node.a) || !box_is_pending(core, inner, outer, turn, claim) ||
        !cells_wait(core, inner, turn) /*@ ghost (facts) */)
        return false;
    //@ ghost claim_arrives(facts, inner, known, outer, turn, claim);
    return true;
}

Known known_in_loop(Core core, Facts facts, Known known, Known kept, Id loop, Id carries)
{
    Known inner = known_without(core.arena, kept, node_fields(core.arena, loop).a);
    Id list = carries;
    /*@ loop invariant 0 <= left <= MAX_KNOWN && Carried(facts, known, kept, loop, inner);
        loop assigns left, list, inner;
        loop variant left; */
    for (int left = MAX_KNOWN; left > 0 && list != NIL; left--) {
        Node node = node_fields(core.arena, list);
        if (carry_arrives(core, facts, known, loop, node.a))
            inner = known_with(inner, node_fields(core.arena, node_fields(core.arena, node.a).a).a);
        list = node.b;
    }
    return inner;
}

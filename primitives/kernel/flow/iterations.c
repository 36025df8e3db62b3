/* Both rules are one induction, loop_is_paced: before each iteration, the cell is as Due says. */
#include "primitives/kernel/flow/iterations.h"

#include "primitives/kernel/flow/carries.h"
#include "primitives/kernel/logic/loops.h"

/* How a loop takes a cell from one mark to the other: in the iteration `key`, or by `width` steps in each. */
typedef struct {
    Id loop, from, to;
    Id key, width; /* one is ERR */
} Pace;

/*@ // The steps that are taken before the iteration y, if each takes a width.
    logic integer Stride(Pace g, Map e, integer y) =
      Int(A(g.from), e) + Times(y - Int(A(B(g.loop)), e), Int(g.width, e));

    // The state u is as it should be before the iteration y.
    predicate Due(Pace g, integer t, Tuple index, Map e, integer y, State u) =
      g.width != ERR ? Reached(t, index, u, Stride(g, e, y), Int(B(g.from), e)) :
      y <= Int(g.key, e) ? Has(t, g.from, index, e, u) : Has(t, g.to, index, e, u);

    // The loop is entered in the state s, and its iteration y is about to run in the state u.
    predicate Amid(Place p, Known kept, integer loop, Tuple index, Map e, State s, integer y, State u) =
      Here(p, index, e, s) && Counts(loop, y, e, s) && Sane(u) && Knows(kept, e, u) &&
      u == Upto(loop, y - Start(loop, e, s), e, s);

    predicate KeepsPace(Place p, Known kept, Pace g) = \forall Map e, State s, u, Tuple index, integer y;
      Amid(p, kept, g.loop, index, e, s, y, u) && Due(g, p.definition, index, e, y, u) &&
      X(C(g.loop), Bind(e, A(g.loop), y), u) != Faulted ==>
        Due(g, p.definition, index, e, y + 1, X(C(g.loop), Bind(e, A(g.loop), y), u));

    predicate Paced(Place p, Known kept, Pace g, integer n) = \forall Map e, State s, Tuple index;
      Here(p, index, e, s) && Runs(g.loop, e, s) && n <= Extent(g.loop, e, s) &&
      Due(g, p.definition, index, e, Start(g.loop, e, s), s) && Upto(g.loop, n, e, s) != Faulted ==>
        Sane(Upto(g.loop, n, e, s)) && Knows(kept, e, Upto(g.loop, n, e, s)) &&
        Due(g, p.definition, index, e, Start(g.loop, e, s) + n, Upto(g.loop, n, e, s));

    // The loop goes in steps of 1, and its body keeps the claims of `kept` true.
    predicate Steady(Place p, Known kept, integer loop) =
      (\forall Map e, State s; Holds(p.focus, e) ==> Step(loop, e, s) == 1) &&
      (\forall Map e, State s;
        X(loop, e, s) == (Runs(loop, e, s) ? Upto(loop, Extent(loop, e, s), e, s) : Faulted)) &&
      (\forall Map e, State s, integer x; Index(A(loop), Bind(e, A(loop), x), s) == x) &&
      CellLacks(p.definition, A(loop)) && Tame(C(loop)) &&
      Implies(p.known, kept) && Outlasts(kept, C(loop));

    predicate Spanned(Place p, Pace g) = \forall Map e, State s, Tuple index; Here(p, index, e, s) ==>
      \let t = p.definition; \let start = Start(g.loop, e, s);
      Extent(g.loop, e, s) >= 0 && (Has(t, g.from, index, e, s) ==> Due(g, t, index, e, start, s)) &&
      \forall State u; Due(g, t, index, e, start + Extent(g.loop, e, s), u) ==> Has(t, g.to, index, e, u);
*/

/*@ ghost
/@ requires Steady(p, kept, g.loop);
   assigns \nothing;
   ensures KeepsPace(p, kept, g) && Paced(p, kept, g, n) ==> Paced(p, kept, g, n + 1); @/
void iteration_is_paced(Place p, Known kept, Pace g, uint64_t n)
{
    /@ assert \forall Map e, State s; Holds(p.focus, e) ==> Upto(g.loop, n + 1, e, s) ==
         X(C(g.loop), Bind(e, A(g.loop), Start(g.loop, e, s) + n), Upto(g.loop, n, e, s)); @/
    /@ assert Paced(p, kept, g, n) ==> \forall Map e, State s, Tuple index;
         Here(p, index, e, s) && Runs(g.loop, e, s) && n < Extent(g.loop, e, s) &&
         Due(g, p.definition, index, e, Start(g.loop, e, s), s) && Upto(g.loop, n + 1, e, s) != Faulted ==>
           Amid(p, kept, g.loop, index, e, s, Start(g.loop, e, s) + n, Upto(g.loop, n, e, s)) &&
           Due(g, p.definition, index, e, Start(g.loop, e, s) + n, Upto(g.loop, n, e, s)); @/
}

/@ requires Steady(p, kept, g.loop) && Spanned(p, g);
   assigns \nothing;
   ensures KeepsPace(p, kept, g) ==> Takes(p, g.loop, g.from, g.to); @/
void loop_is_paced(Place p, Known kept, Pace g)
{
    /@ loop invariant KeepsPace(p, kept, g) ==> Paced(p, kept, g, i);
       loop invariant KeepsPace(p, kept, g) ==> \forall integer n; 0 <= n < i ==> Paced(p, kept, g, n);
       loop assigns i;
       loop variant UINT64_MAX - i; @/
    for (uint64_t i = 0; i != UINT64_MAX; i++)
        iteration_is_paced(p, kept, g, i);
    /@ assert KeepsPace(p, kept, g) ==> \forall Map e, State s, Tuple index;
         Here(p, index, e, s) && Runs(g.loop, e, s) ==> Paced(p, kept, g, Extent(g.loop, e, s)); @/
}
*/

/*@ requires Models(core.arena);
    requires Ready(place);
    assigns \nothing;
    ensures steady: \result && Implies(place.known, kept) && Outlasts(kept, C(id)) ==>
      Steady(place, kept, id); */
static bool loop_is_steady(Core core, Place place, Id id) /*@ ghost (Known kept) */
{
    Node loop = node_read(core.arena, id);
    Id step = node_fields(core.arena, loop.b).c;
    return loop.op == OP_FOR && node_is_variable(core.arena, loop.a) &&
           cell_lacks(core.arena, place.definition, loop.a) && statement_is_tame(core.arena, loop.c) &&
           value_is_one(core, place.focus, step);
}

/*@ predicate Holding(Place p, Pace g) = \forall Map e, State s; Holds(p.focus, e) ==>
      Number(Int(g.key, e)) &&
        Start(g.loop, e, s) <= Int(g.key, e) < Start(g.loop, e, s) + Extent(g.loop, e, s);

    // The other iterations leave the cell alone, or come before a mark that says nothing.
    predicate Bypasses(Place p, Known kept, Pace g) = \forall Map e, State s, u, Tuple index, integer y;
      Amid(p, kept, g.loop, index, e, s, y, u) && X(C(g.loop), Bind(e, A(g.loop), y), u) != Faulted &&
      (y > Int(g.key, e) || (y < Int(g.key, e) && A(g.from) != B(g.from))) ==>
        Spares(p.definition, index, u, X(C(g.loop), Bind(e, A(g.loop), y), u));

    predicate Enters(Place p, Known kept, Place inner, Pace g) =
      \forall Map e, State s, u, Tuple index, integer y;
      Amid(p, kept, g.loop, index, e, s, y, u) && (g.width != ERR || y == Int(g.key, e)) ==>
        Here(inner, index, Bind(e, A(g.loop), y), u);
*/

/*@ ghost
/@ requires Steady(p, kept, g.loop) && InLoop(all, p.all, g.loop) && ValueLacks(g.key, A(g.loop));
   requires WritesOnlyIf(all, C(g.loop), p.definition, f) && f.a == A(g.loop) && f.b == g.key;
   requires f.form == FORM_EQUAL || (f.form == FORM_AT_MOST && A(g.from) == B(g.from));
   assigns \nothing;
   ensures Bypasses(p, kept, g); @/
void others_bypass(Place p, Known kept, Facts all, Pace g, Formula f)
{
    /@ assert \forall Map e, integer y; Satisfied(f, Bind(e, A(g.loop), y)) ==>
         y == Int(g.key, e) || (y < Int(g.key, e) && A(g.from) == B(g.from)); @/
    /@ assert \forall Map e, State s, u, Tuple index, integer y; Amid(p, kept, g.loop, index, e, s, y, u) ==>
         Holds(all, Bind(e, A(g.loop), y)) && At(p.definition, index, Bind(e, A(g.loop), y)); @/
}

/@ requires g.width == ERR && inner.definition == p.definition;
   requires Bypasses(p, kept, g) && Enters(p, kept, inner, g);
   requires MarkLacks(p.definition, g.from, A(g.loop)) && MarkLacks(p.definition, g.to, A(g.loop));
   assigns \nothing;
   ensures Takes(inner, C(g.loop), g.from, g.to) ==> KeepsPace(p, kept, g); @/
void one_iteration_keeps_pace(Place p, Known kept, Place inner, Pace g)
{
    /@ assert \forall Map e, State u, w, Tuple index, integer mark;
         Has(p.definition, mark, index, e, u) && Spares(p.definition, index, u, w) ==>
           Has(p.definition, mark, index, e, w); @/
    /@ assert Takes(inner, C(g.loop), g.from, g.to) ==> \forall Map e, State s, u, Tuple index, integer y;
         Amid(p, kept, g.loop, index, e, s, y, u) && y == Int(g.key, e) &&
         Has(p.definition, g.from, index, e, u) && X(C(g.loop), Bind(e, A(g.loop), y), u) != Faulted ==>
           Has(p.definition, g.from, index, Bind(e, A(g.loop), y), u) &&
           Has(p.definition, g.to, index, Bind(e, A(g.loop), y), X(C(g.loop), Bind(e, A(g.loop), y), u)); @/
}

/@ requires g.width == ERR;
   assigns \nothing;
   ensures Resumes(p, g.loop, g.key, inner) ==> Enters(p, kept, inner, g); @/
void resumption_enters(Place p, Known kept, Place inner, Pace g)
{
    /@ assert Resumes(p, g.loop, g.key, inner) ==> \forall Map e, State s, u, Tuple index;
         Amid(p, kept, g.loop, index, e, s, Int(g.key, e), u) ==>
           Here(inner, index, Bind(e, A(g.loop), Int(g.key, e)), u); @/
}

/@ requires g.width == ERR && Holding(p, g);
   assigns \nothing;
   ensures Spanned(p, g); @/
void key_spans(Place p, Pace g)
{
}

/@ requires Steady(p, kept, g.loop) && inner.definition == p.definition && InLoop(inner.all, p.all, g.loop);
   requires Carried(p.all, p.known, kept, g.loop, inner.known);
   requires g.width != ERR ? InLoop(inner.focus, p.focus, g.loop) :
                             Holding(p, g) && InBinding(inner.focus, p.focus, A(g.loop), g.key);
   assigns \nothing;
   ensures Enters(p, kept, inner, g); @/
void iteration_enters(Place p, Known kept, Place inner, Pace g)
{
    /@ assert \forall Map e, State s, u, Tuple index, integer y; Amid(p, kept, g.loop, index, e, s, y, u) ==>
         Reaches(p.all, p.known, g.loop, e, s, y, u) && Knows(inner.known, Bind(e, A(g.loop), y), u); @/
}
*/

/*@ requires Models(core.arena);
    requires Ready(place);
    assigns \nothing;
    ensures holding: \result ==> Holding(place, pace); */
static bool loop_holds_key(Core core, Place place, Pace pace)
{
    Node range = node_fields(core.arena, node_fields(core.arena, pace.loop).b);
    return facts_imply(core, place.focus, (Formula){FORM_WITHIN, TYPE_VOID, pace.key, range.a, range.b, NIL});
}

/* Earlier iterations may store to the cell only if the mark before says nothing. */
/*@ requires Models(core.arena);
    requires Usable(all) && Steady(place, kept, pace.loop) && InLoop(all, place.all, pace.loop);
    assigns \nothing;
    ensures bypasses: \result ==> Bypasses(place, kept, pace); */
static bool others_miss(Core core, Place place, Facts all, Pace pace) /*@ ghost (Known kept) */
{
    Node loop = node_fields(core.arena, pace.loop);
    Node from = node_fields(core.arena, pace.from);
    Formula writes = {from.a == from.b ? FORM_AT_MOST : FORM_EQUAL, TYPE_VOID, loop.a, pace.key, NIL, NIL};
    if (!value_lacks(core.arena, pace.key, loop.a, SCAN_DEPTH) ||
        !statement_writes_only_if(core, all, loop.c, place.definition, writes))
        return false;
    //@ ghost others_bypass(place, kept, all, pace, writes);
    return true;
}

/* The place in the iteration that matters. Its definition is ERR if the recap is wrong. */
/*@ requires Models(core.arena);
    requires Ready(place) && Recalls(place, recap) && pace.width == ERR;
    requires Steady(place, kept, pace.loop) && Holding(place, pace);
    assigns \nothing;
    ensures ready: Ready(\result);
    ensures enters: \result.definition != ERR ==>
      \result.definition == place.definition && Enters(place, kept, \result, pace); */
static Place place_at_key(Core core, Place place, Known kept, Pace pace, Id carries, Recap recap)
{
    if (recap.loop != NIL) {
        Place resumed = place_after_recap(core, place, pace.loop, pace.key, recap);
        //@ ghost resumption_enters(place, kept, resumed, pace);
        return resumed;
    }
    Place inner = {facts_in_loop(core, place.all, pace.loop),
                   facts_in_binding(core, place.focus, node_fields(core.arena, pace.loop).a, pace.key),
                   known_in_loop(core, place.all, place.known, kept, pace.loop, carries), place.definition};
    //@ ghost iteration_enters(place, kept, inner, pace);
    return inner;
}

Goal goal_in_one_iteration(Core core, Goal goal, Recap recap)
{
    const Arena *arena = core.arena;
    Place place = goal.place;
    Node loop = node_fields(arena, goal.statement);
    Pace pace = {goal.statement, goal.from, goal.to, node_fields(arena, goal.route).c, ERR};
    Known kept = known_past(arena, place.known, loop.c);
    if (!loop_is_steady(core, place, pace.loop) /*@ ghost (kept) */ ||
        !mark_lacks(arena, place.definition, pace.from, loop.a) ||
        !mark_lacks(arena, place.definition, pace.to, loop.a) || !loop_holds_key(core, place, pace) ||
        !others_miss(core, place, facts_in_loop(core, place.all, pace.loop), pace) /*@ ghost (kept) */)
        return goal_failed(goal);
    Place inner = place_at_key(core, place, kept, pace, route_part(arena, goal.route, 1), recap);
    if (inner.definition == ERR)
        return goal_failed(goal);
    //@ ghost one_iteration_keeps_pace(place, kept, inner, pace);
    //@ ghost key_spans(place, pace);
    //@ ghost loop_is_paced(place, kept, pace);
    return (Goal){inner, loop.c, goal.from, goal.to, route_part(arena, goal.route, 0)};
}

/*@ // In the iteration y, the body's marks are one width apart.
    predicate Numbered(Facts inner, Pace g, integer from, integer to) = \forall Map e, integer y;
      \let f = Bind(e, A(g.loop), y); Holds(inner, f) ==>
        Int(A(from), f) == Stride(g, e, y) && Int(B(from), f) == Int(B(g.from), e) &&
        Int(A(to), f) == Int(A(from), f) + Int(g.width, e) && Int(B(to), f) == Int(B(g.from), e);
    predicate Filled(Place p, Pace g) = B(g.to) == B(g.from) && \forall Map e, State s; Holds(p.focus, e) ==>
      Start(g.loop, e, s) == Int(A(B(g.loop)), e) && Extent(g.loop, e, s) >= 0 &&
      Int(A(g.to), e) == Int(A(g.from), e) + Times(Extent(g.loop, e, s), Int(g.width, e));

    lemma times_once_more: \forall integer x, y; Times(x + 1, y) == Times(x, y) + y;
*/

/*@ ghost
/@ requires g.width != ERR && inner.definition == p.definition;
   requires Enters(p, kept, inner, g) && Numbered(inner.focus, g, from, to);
   assigns \nothing;
   ensures Takes(inner, C(g.loop), from, to) ==> KeepsPace(p, kept, g); @/
void each_iteration_keeps_pace(Place p, Known kept, Place inner, Pace g, Id from, Id to)
{
    /@ assert \forall Map e, State s, u, Tuple index, integer y; \let f = Bind(e, A(g.loop), y);
         Amid(p, kept, g.loop, index, e, s, y, u) ==> Here(inner, index, f, u) && Holds(inner.focus, f); @/
    /@ assert \forall Map e, State u, Tuple index, integer y; \let f = Bind(e, A(g.loop), y);
         Holds(inner.focus, f) && Due(g, p.definition, index, e, y, u) ==>
           Has(p.definition, from, index, f, u); @/
    /@ assert \forall Map e, integer y; Stride(g, e, y + 1) == Stride(g, e, y) + Int(g.width, e); @/
    /@ assert \forall Map e, State w, Tuple index, integer y; \let f = Bind(e, A(g.loop), y);
         Holds(inner.focus, f) && Has(p.definition, to, index, f, w) ==>
           Due(g, p.definition, index, e, y + 1, w); @/
}

/@ requires g.width != ERR && Filled(p, g);
   assigns \nothing;
   ensures Spanned(p, g); @/
void widths_span(Place p, Pace g)
{
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures start: \result ==> \forall Map e, State s; Start(loop, e, s) == Int(A(B(loop)), e);
    ensures extent: \result ==> \forall Map e, State s; Extent(loop, e, s) == Int(B(B(loop)), e);
    ensures natural: \result ==> \forall Map e; Holds(facts, e) ==> 0 <= Int(B(B(loop)), e); */
static bool range_is_scalar(Core core, Facts facts, Id loop)
{
    Node range = node_fields(core.arena, node_fields(core.arena, loop).b);
    if (!expression_is_scalar(core.arena, range.a, SCAN_DEPTH) ||
        !facts_imply(core, facts, (Formula){FORM_SPANS, TYPE_UINT64, range.b, NIL, NIL, NIL}))
        return false;
    //@ assert \forall Map e; Int(NIL, e) == 1;
    //@ assert \forall Map e; Holds(facts, e) ==> Spans(TYPE_UINT64, Int(range.b, e), 1);
    //@ assert \forall integer x; Spans(TYPE_UINT64, x, 1) ==> 0 <= x;
    return true;
}

/*@ requires Models(core.arena);
    requires Ready(place);
    assigns \nothing;
    ensures filled: \result ==> Filled(place, pace); */
static bool widths_fill(Core core, Place place, Pace pace)
{
    Node range = node_fields(core.arena, node_fields(core.arena, pace.loop).b);
    Node from = node_fields(core.arena, pace.from);
    Node to = node_fields(core.arena, pace.to);
    return from.b == to.b && range_is_scalar(core, place.focus, pace.loop) &&
           facts_imply(core, place.focus,
                       (Formula){FORM_AFFINE, TYPE_VOID, to.a, from.a, range.b, pace.width});
}

/*@ requires Models(core.arena);
    requires Usable(inner);
    assigns \nothing;
    ensures counts: \result ==> \forall Map e, integer y;
      Holds(inner, Bind(e, A(id), y)) ==> Int(counter, Bind(e, A(id), y)) == y - Int(A(B(id)), e); */
static bool counter_counts(Core core, Facts inner, Id id, Id counter)
{
    Node loop = node_fields(core.arena, id);
    Id start = node_fields(core.arena, loop.b).a;
    return node_is_variable(core.arena, loop.a) && value_lacks(core.arena, start, loop.a, SCAN_DEPTH) &&
           facts_imply(core, inner, (Formula){FORM_AFFINE, TYPE_VOID, loop.a, start, counter, NIL});
}

/*@ requires Models(core.arena);
    requires Usable(inner);
    assigns \nothing;
    ensures numbered: \result ==> Numbered(inner, pace, from, to); */
static bool marks_are_numbered(Core core, Facts inner, Pace pace, Id counter, Id from, Id to)
{
    const Arena *arena = core.arena;
    Id variable = node_fields(arena, pace.loop).a;
    Node outer = node_fields(arena, pace.from);
    Node first = node_fields(arena, from);
    Node last = node_fields(arena, to);
    if (first.b != outer.b || last.b != outer.b || !counter_counts(core, inner, pace.loop, counter) ||
        !value_lacks(arena, outer.a, variable, SCAN_DEPTH) ||
        !value_lacks(arena, outer.b, variable, SCAN_DEPTH) ||
        !value_lacks(arena, pace.width, variable, SCAN_DEPTH) ||
        !facts_imply(core, inner, (Formula){FORM_AFFINE, TYPE_VOID, first.a, outer.a, counter, pace.width}) ||
        !facts_imply(core, inner, (Formula){FORM_AFFINE, TYPE_VOID, last.a, first.a, NIL, pace.width}))
        return false;
    /*@ assert \forall Map e; Holds(inner, e) ==>
          Int(first.a, e) == Int(outer.a, e) + Times(Int(counter, e), Int(pace.width, e)); */
    //@ assert \forall Map e; Holds(inner, e) ==> Int(last.a, e) == Int(first.a, e) + Int(pace.width, e);
    /*@ assert \forall Map e, integer y; \let f = Bind(e, variable, y);
          Int(outer.a, f) == Int(outer.a, e) && Int(outer.b, f) == Int(outer.b, e) &&
          Int(pace.width, f) == Int(pace.width, e); */
    /*@ assert \forall Map e, integer y; \let f = Bind(e, variable, y);
          Holds(inner, f) ==> Int(counter, f) == y - Int(A(B(pace.loop)), e); */
    /*@ assert \forall Map e, integer y; \let f = Bind(e, variable, y);
          Holds(inner, f) ==> Int(first.a, f) == Stride(pace, e, y); */
    return true;
}

Goal goal_in_each_iteration(Core core, Goal goal)
{
    const Arena *arena = core.arena;
    Place place = goal.place;
    Id route = route_part(arena, goal.route, 0);
    Node loop = node_fields(arena, goal.statement);
    Node marks = node_fields(arena, route);
    Node argument = node_fields(arena, node_fields(arena, goal.route).c);
    Pace pace = {goal.statement, goal.from, goal.to, ERR, argument.a};
    Known kept = known_past(arena, place.known, loop.c);
    Known known =
        known_in_loop(core, place.all, place.known, kept, pace.loop, route_part(arena, goal.route, 1));
    Place inner = {facts_in_loop(core, place.all, pace.loop), facts_in_loop(core, place.focus, pace.loop),
                   known, place.definition};
    if (pace.width == ERR || !loop_is_steady(core, place, pace.loop) /*@ ghost (kept) */ ||
        !widths_fill(core, place, pace) ||
        !marks_are_numbered(core, inner.focus, pace, argument.b, marks.a, marks.b))
        return goal_failed(goal);
    //@ ghost iteration_enters(place, kept, inner, pace);
    //@ ghost each_iteration_keeps_pace(place, kept, inner, pace, marks.a, marks.b);
    //@ ghost widths_span(place, pace);
    //@ ghost loop_is_paced(place, kept, pace);
    return (Goal){inner, loop.c, marks.a, marks.b, route};
}

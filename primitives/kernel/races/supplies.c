#include "primitives/kernel/races/supplies.h"

#include "primitives/kernel/logic/loops.h"
#include "primitives/kernel/state/accesses.h"

/*@ // The box's first n variables name those coordinates of the cell.
    predicate Begins(integer box, Tuple index, integer n, Map e) =
      \forall integer v; B(A(box)) <= v < B(A(box)) + n ==> Get(e, v) == \nth(index, v - B(A(box)));
    predicate SuppliesFrom(Facts facts, Lanes l, integer i, integer box, integer n) =
      \forall Map e, State s, t, Tuple index;
        Holds(facts, e) && Near(l, e, s, t) && InBox(box, index, e) && Begins(box, index, n, e) ==>
          Agrees(box, index, X(i, e, s), X(i, e, t));

    predicate StocksIn(Facts facts, Lanes l, integer loop, integer box, integer x) =
      \forall Map e, State s, t, Tuple index; Holds(facts, e) && Near(l, e, s, t) && At(A(box), index, e) ==>
        Agrees(box, index, X(C(loop), Bind(e, A(loop), Int(x, e)), s),
               X(C(loop), Bind(e, A(loop), Int(x, e)), t));
    predicate StocksUpto(Facts facts, Lanes l, integer loop, integer box, integer x, integer n) =
      \forall Map e, State s, t; Holds(facts, e) && Near(l, e, s, t) && n <= Size(loop, e) ==>
        Near(l, e, Upto(loop, n, e, s), Upto(loop, n, e, t)) &&
        \forall Tuple index; At(A(box), index, e) && 0 <= Int(x, e) < n ==>
          Agrees(box, index, Upto(loop, n, e, s), Upto(loop, n, e, t));
*/

/*@ ghost
/@ requires 0 <= n < K(A(box)) && v == B(A(box)) + n;
   requires Ranges(inner, facts, v, Item(B(box), n)) && Blind(l, v) && StatementLacks(i, v);
   requires \forall Map e, Tuple index, integer x; InBox(box, index, Bind(e, v, x)) <==> InBox(box, index, e);
   assigns \nothing;
   ensures SuppliesFrom(inner, l, i, box, n + 1) ==> SuppliesFrom(facts, l, i, box, n); @/
void axis_is_named(Facts facts, Facts inner, Lanes l, Id i, Id box, int n, Id v)
{
    /@ assert \forall Map e, Tuple index;
         Holds(facts, e) && InBox(box, index, e) && Begins(box, index, n, e) ==>
           \let f = Bind(e, v, \nth(index, n));
           Holds(inner, f) && InBox(box, index, f) && Begins(box, index, n + 1, f); @/
    /@ assert \forall Map e, State s, t, Tuple index;
         SuppliesFrom(inner, l, i, box, n + 1) && Holds(facts, e) && Near(l, e, s, t) &&
         InBox(box, index, e) && Begins(box, index, n, e) ==> \let f = Bind(e, v, \nth(index, n));
           Near(l, f, s, t) && X(i, f, s) == X(i, e, s) && X(i, f, t) == X(i, e, t) &&
           Agrees(box, index, X(i, f, s), X(i, f, t)) && Agrees(box, index, X(i, e, s), X(i, e, t)); @/
}

/@ assigns \nothing;
   ensures first: SuppliesFrom(facts, l, i, box, 0) ==> Supplies(facts, l, i, box);
   ensures last: Stocks(inner, l, i, box) ==> SuppliesFrom(inner, l, i, box, K(A(box))); @/
void axes_begin_and_end(Facts facts, Facts inner, Lanes l, Id i, Id box)
{
    /@ assert \forall Map e, Tuple index; InBox(box, index, e) ==> Begins(box, index, 0, e); @/
    /@ assert \forall Map e, Tuple index;
         InBox(box, index, e) && Begins(box, index, K(A(box)), e) ==> At(A(box), index, e); @/
}
*/

Facts facts_in_box(Core core, Facts facts, Lanes lanes, Id id, Id box)
{
    const Arena *arena = core.arena;
    Node node = node_fields(arena, box);
    Definition cell = definition_read(arena, node.a);
    Facts inner = facts;
    if (cell.rank < 0)
        return (Facts){.count = -1};
    /*@ loop invariant 0 <= axis <= cell.rank && Usable(inner);
        loop invariant SuppliesFrom(inner, lanes, id, box, axis) ==> SuppliesFrom(facts, lanes, id, box, 0);
        loop assigns axis, inner;
        loop variant cell.rank - axis; */
    for (int axis = 0; axis < cell.rank; axis++) {
        Id variable = cell.first + axis;
        if (!lanes_are_blind(arena, lanes, variable) || !box_lacks(arena, box, variable) ||
            !statement_lacks(arena, id, variable, SCAN_DEPTH))
            return (Facts){.count = -1};
        Facts next = facts_in_range(core, inner, variable, list_at(arena, node.b, axis));
        //@ ghost axis_is_named(inner, next, lanes, id, box, axis, variable);
        inner = next;
    }
    //@ ghost axes_begin_and_end(facts, inner, lanes, id, box);
    return inner;
}

/*@ ghost
/@ requires Plain(facts, loop) && InLoop(inner, facts, loop) && ConfinedUnder(inner, l, A(loop), C(loop));
   requires StocksIn(facts, l, loop, box, x) && StocksUpto(facts, l, loop, box, x, i);
   assigns \nothing;
   ensures StocksUpto(facts, l, loop, box, x, i + 1); @/
void iteration_stocks(Facts facts, Facts inner, Lanes l, Id loop, Id box, Id x, uint64_t i)
{
    /@ assert \forall Map e, State s; Holds(facts, e) ==>
         Upto(loop, i + 1, e, s) == X(C(loop), Bind(e, A(loop), i), Upto(loop, i, e, s)); @/
    /@ assert \forall Map e; Holds(facts, e) && i < Size(loop, e) ==>
         Runs(loop, e, Faulted) && Holds(inner, Bind(e, A(loop), i)); @/
    /@ assert \forall Map e, State s, t; Holds(facts, e) && Near(l, e, s, t) && i < Size(loop, e) ==>
         Near(l, e, Upto(loop, i, e, s), Upto(loop, i, e, t)) &&
         Tracks(l, e, Upto(loop, i, e, s), Upto(loop, i, e, t), Upto(loop, i + 1, e, s),
                Upto(loop, i + 1, e, t)); @/
}

/@ requires Plain(facts, loop) && InLoop(inner, facts, loop) && ConfinedUnder(inner, l, A(loop), C(loop));
   requires StocksIn(facts, l, loop, box, x);
   requires \forall Map e; Holds(facts, e) ==> 0 <= Int(x, e) < Size(loop, e);
   assigns \nothing;
   ensures Stocks(facts, l, loop, box); @/
void iterations_stock(Facts facts, Facts inner, Lanes l, Id loop, Id box, Id x)
{
    /@ loop invariant StocksUpto(facts, l, loop, box, x, i);
       loop invariant \forall integer n; 0 <= n < i ==> StocksUpto(facts, l, loop, box, x, n);
       loop assigns i;
       loop variant UINT64_MAX - i; @/
    for (uint64_t i = 0; i != UINT64_MAX; i++)
        iteration_stocks(facts, inner, l, loop, box, x, i);
    /@ assert \forall Map e, State s; Holds(facts, e) ==>
         X(loop, e, s) == Upto(loop, Size(loop, e), e, s) &&
         StocksUpto(facts, l, loop, box, x, Size(loop, e)); @/
}

/@ requires InBinding(chosen, facts, A(loop), x) && Stocks(chosen, l, C(loop), box) && Blind(l, A(loop));
   requires \forall Map e, Tuple index, integer y;
     At(A(box), index, Bind(e, A(loop), y)) <==> At(A(box), index, e);
   requires \forall Map e; Holds(facts, e) ==> Number(Int(x, e));
   assigns \nothing;
   ensures StocksIn(facts, l, loop, box, x); @/
void chosen_iteration_stocks(Facts facts, Facts chosen, Lanes l, Id loop, Id box, Id x)
{
    /@ assert \forall Map e; Holds(facts, e) ==> Holds(chosen, Bind(e, A(loop), Int(x, e))); @/
}
*/

bool loop_stocks(Core core, Facts facts, Lanes lanes, Id id, Id box, Id iteration)
/*@ ghost (Facts inner, Facts chosen) */
{
    Node loop = node_fields(core.arena, id);
    Node range = node_fields(core.arena, loop.b);
    if (!loop_is_plain(core, facts, id) || !lanes_are_blind(core.arena, lanes, loop.a) ||
        !cell_lacks(core.arena, node_fields(core.arena, box).a, loop.a) ||
        !facts_imply(core, facts, (Formula){FORM_WITHIN, TYPE_VOID, iteration, range.a, range.b, NIL}))
        return false;
    //@ ghost chosen_iteration_stocks(facts, chosen, lanes, id, box, iteration);
    //@ ghost iterations_stock(facts, inner, lanes, id, box, iteration);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures stocks: \result ==> Stocks(facts, lanes, id, box); */
static bool store_stocks(Core core, Facts facts, Lanes lanes, Id id, Id box)
{
    Node store = node_fields(core.arena, id);
    Node cells = node_fields(core.arena, box);
    return store.a == cells.d && indices_name_cell(core, facts, cells.a, store.b) &&
           store_is_confined(core, facts, lanes, id);
}

/*@ predicate EntryStocks(Facts facts, Lanes l, integer list, integer stage, integer box) =
      \forall boolean first, Map e, State s, t, Tuple index;
        Holds(facts, e) && Near(l, e, s, t) && At(A(box), index, e) ==>
          Agrees(box, index, Entered(list, stage, first, e, s), Entered(list, stage, first, e, t));
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures bare: \result ==>
      \forall boolean first, Map e, State s; Entered(NIL, id, first, e, s) == X(D(id), e, s); */
static bool stage_is_bare(const Arena *arena, Id id)
{
    Node stage = node_fields(arena, id);
    //@ assert Means(NIL);
    return stage.a == NIL && stage.b == NIL && stage.c == NIL;
}

/*@ ghost
/@ requires Means(list) && OpOf(list) == OP_CONS;
   requires Sees(facts, l, B(A(list))) && Sees(facts, l, C(A(list))) && Blind(l, A(A(list)));
   requires InBinding(inner, facts, A(A(list)), C(A(list))) && EntryStocks(inner, l, B(list), stage, box);
   requires \forall Map e, Tuple index, integer x;
     At(A(box), index, Bind(e, A(A(list)), x)) <==> At(A(box), index, e);
   assigns \nothing;
   ensures EntryStocks(facts, l, list, stage, box); @/
void iterator_stocks(Facts facts, Facts inner, Lanes l, Id list, Id stage, Id box)
{
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures stocks: \result ==> EntryStocks(facts, lanes, list, stage, box); */
static bool entry_stocks(Core core, Facts facts, Lanes lanes, Id list, Id stage, Id box, int depth)
{
    const Arena *arena = core.arena;
    if (list == NIL)
        return stage_is_bare(arena, stage) &&
               store_stocks(core, facts, lanes, node_fields(arena, stage).d, box);
    Node node = node_fields(arena, list);
    Node iterator = node_fields(arena, node.a);
    Facts inner = facts_in_binding(core, facts, iterator.a, iterator.c);
    if (depth <= 0 || node.op != OP_CONS || !iterator_is_seen(core, facts, lanes, node.a) ||
        !cell_lacks(arena, node_fields(arena, box).a, iterator.a) ||
        !entry_stocks(core, inner, lanes, node.b, stage, box, depth - 1))
        return false;
    //@ ghost iterator_stocks(facts, inner, lanes, list, stage, box);
    return true;
}

bool leaf_stocks(Core core, Facts facts, Lanes lanes, Id id, Id box)
{
    Node node = node_read(core.arena, id);
    if (node.op != OP_BLOCK)
        return store_stocks(core, facts, lanes, id, box);
    return facts_imply(core, facts, (Formula){FORM_TRUE, TYPE_VOID, node.b, NIL, NIL, NIL}) &&
           entry_stocks(core, facts, lanes, node.a, node.c, box, WALK_DEPTH);
}

/*@ ghost
void supply_lasts(Facts facts, Lanes l, Lanes later, Id supply, Id first, Id rest)
{
    /@ assert \forall integer b, Tuple i, Map e; Writable(later, b, i, e) <==> Writable(l, b, i, e); @/
    /@ assert \forall integer b, Tuple i, Map e; Visible(l, b, i, e) ==> Visible(later, b, i, e); @/
    /@ assert \forall integer b, Tuple i, Map e;
         Visible(later, b, i, e) ==> Visible(l, b, i, e) || (b == D(C(supply)) && InBox(C(supply), i, e)); @/
    /@ assert \forall Map e, State u, w; Near(l, e, u, w) &&
         (\forall Tuple i; InBox(C(supply), i, e) ==> Agrees(C(supply), i, u, w)) ==> Near(later, e, u, w); @/
    /@ assert \forall Map e, State s, t; Holds(facts, e) && Near(l, e, s, t) ==>
         Near(l, e, X(first, e, s), X(first, e, t)) && Near(later, e, X(first, e, s), X(first, e, t)); @/
    /@ assert \forall Map e, State s, t, u, w; Tracks(later, e, s, t, u, w) ==> Tracks(l, e, s, t, u, w); @/
    tracks_chain(l);
}
*/

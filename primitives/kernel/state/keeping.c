#include "primitives/kernel/state/keeping.h"

/*@ predicate PreservesUpto(integer loop, integer n) = \forall Map e, State s, integer b, Tuple index;
      BodyPreserves(loop, e, b, index) && Runs(loop, e, s) && n <= Extent(loop, e, s) ==>
        Kept(b, index, s, Upto(loop, n, e, s));

    // Each buffer is either put back as it was in s, or passes both ends of the scope unchanged.
    predicate Restores(State s, State opened, State u, State closed) = \forall integer b;
      ([| Layouts(closed)[b] |] == [| Layouts(s)[b] |] && SameCells(s, closed, b)) ||
      (SameBuffer(s, opened, b) && SameBuffer(u, closed, b));
    predicate Brackets(State s, State opened, State u, State closed) =
      closed != Faulted ==> u != Faulted &&
        (opened != Faulted ==>
          s != Faulted && (NoWindows(s) ==> NoWindows(opened)) && Restores(s, opened, u, closed));
*/

/*@ ghost
/@ assigns \nothing;
   ensures \forall State s, u, w, integer b, Tuple index;
     Kept(b, index, s, u) && Kept(b, index, u, w) ==> Kept(b, index, s, w); @/
void keeping_composes(void)
{
}

void store_preserves(Id i)
{
    storage_is_separate();
    stores_change_one_cell();
    /@ assert faults: \forall State s, integer b, x, Tuple at; Store(s, b, at, x) != Faulted ==>
         s != Faulted && Valid(s, b, at) && [| Layouts(Store(s, b, at, x)) |] == [| Layouts(s) |]; @/
    /@ assert kept: \forall State s, integer b, c, x, Tuple at, index;
         c != b || !Numeric(index) || at != index ==> Kept(c, index, s, Store(s, b, at, x)); @/
}

void sequence_preserves(Id i)
{
    keeping_composes();
    /@ assert \forall Map e, State s; X(i, e, s) == X(B(i), e, X(A(i), e, s)); @/
}

void nothing_preserves(Id i)
{
    /@ assert \forall Map e, State s; X(i, e, s) == Faulted || X(i, e, s) == s; @/
}

void branch_preserves(Id i)
{
    /@ assert \forall Map e, State s; X(i, e, s) == Faulted ||
         (Data(A(i), e, s) != 0 ? X(i, e, s) == X(B(i), e, s) : X(i, e, s) == X(C(i), e, s)); @/
}

void let_preserves(Id i)
{
    /@ assert \forall Map e, State s;
         X(i, e, s) == Faulted || X(i, e, s) == X(C(i), Bind(e, A(i), Data(B(i), e, s)), s); @/
}

void block_preserves(Id i)
{
    /@ assert \forall Map e, State s; X(i, e, s) == Faulted || X(i, e, s) == s ||
         (Number(Index(B(i), e, s)) && Index(B(i), e, s) != 0 &&
          X(i, e, s) == Entered(A(i), C(i), \true, e, s)); @/
}

void iterator_preserves(Id list, Id stage)
{
    /@ assert \forall boolean first, Map e, State s; \let x = Index(C(A(list)), e, s);
         Entered(list, stage, first, e, s) == Faulted ||
         (Number(x) && Entered(list, stage, first, e, s) ==
            Entered(B(list), stage, first && x == Minimum(A(list), stage, e, s),
                    Bind(e, A(A(list)), x), s)); @/
}

/@ requires PreservesUpto(loop, n) && m == n + 1;
   assigns \nothing;
   ensures PreservesUpto(loop, m); @/
void iteration_preserves(Id loop, uint64_t n, uint64_t m)
{
    keeping_composes();
    /@ assert \forall Map e, State s, integer b, Tuple index;
         BodyPreserves(loop, e, b, index) && Runs(loop, e, s) && m <= Extent(loop, e, s) ==>
           Kept(b, index, s, Upto(loop, n, e, s)) && Counts(loop, Start(loop, e, s) + n, e, s) &&
           Kept(b, index, Upto(loop, n, e, s), Upto(loop, m, e, s)) &&
           Kept(b, index, s, Upto(loop, m, e, s)); @/
}

/@ assigns \nothing;
   ensures \forall integer n; n <= UINT64_MAX ==> PreservesUpto(loop, n); @/
void iterations_preserve(Id loop)
{
    /@ loop invariant PreservesUpto(loop, i);
       loop invariant \forall integer n; n < i ==> PreservesUpto(loop, n);
       loop assigns i;
       loop variant UINT64_MAX - i; @/
    for (uint64_t i = 0; i != UINT64_MAX; i++)
        iteration_preserves(loop, i, i + 1);
}

void loop_preserves(Id i)
{
    iterations_preserve(i);
    /@ assert \forall Map e, State s; X(i, e, s) == Faulted ||
         (Runs(i, e, s) && PreservesUpto(i, Extent(i, e, s)) &&
          X(i, e, s) == Upto(i, Extent(i, e, s), e, s)); @/
}

/@ assigns \nothing;
   ensures \forall State s, opened, u, closed, integer b, Tuple index;
     Brackets(s, opened, u, closed) && Kept(b, index, opened, u) ==> Kept(b, index, s, closed); @/
void brackets_keep(void)
{
    /@ assert layouts: \forall State s, opened, u, closed;
         Restores(s, opened, u, closed) && [| Layouts(u) |] == [| Layouts(opened) |] ==>
           [| Layouts(closed) |] == [| Layouts(s) |]; @/
    buffers_decide_loads();
    /@ assert loads: \forall State s, opened, u, closed, integer b, Tuple index;
         s != Faulted && opened != Faulted && u != Faulted && closed != Faulted &&
         NoWindows(s) && NoWindows(u) && Restores(s, opened, u, closed) &&
         Load(u, b, index) == Load(opened, b, index) ==>
           Load(closed, b, index) == Load(s, b, index); @/
}

void allocation_preserves(Id i)
{
    release_restores();
    /@ assert run: \forall Map e, State s; X(i, e, s) == Release(X(C(i), e, X(A(i), e, s)), A(i), s); @/
    /@ assert generic: \forall State s, opened, u, closed, Tuple shape;
         Reshaped(s, A(i), shape, opened) && Released(u, A(i), s, closed) ==>
           Brackets(s, opened, u, closed); @/
    /@ assert brackets: \forall Map e, State s;
         Brackets(s, X(A(i), e, s), X(C(i), e, X(A(i), e, s)), X(i, e, s)); @/
    brackets_keep();
}

/@ requires Opens(list) && Closes(list);
   assigns \nothing;
   ensures \forall Map e, State s, u, integer b, Tuple index;
     Kept(b, index, X(list, e, s), u) ==> Kept(b, index, s, Closed(list, s, u)); @/
void scope_keeps(Id list)
{
    /@ assert \forall Map e, State s, u; Brackets(s, X(list, e, s), u, Closed(list, s, u)); @/
    brackets_keep();
}

void stage_preserves(Id list, Id stage, Id buffers)
{
    /@ assert run: \forall boolean first, Map e, State s; \let opened = X(buffers, e, s);
         Entered(list, stage, first, e, s) ==
           Closed(buffers, s, X(D(stage), e, first ? X(C(stage), e, opened) : opened)); @/
    keeping_composes();
    scope_keeps(buffers);
}
*/

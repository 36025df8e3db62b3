/* What the solver can tell of a loop, and of statements that do nothing. */
#ifndef PRIMITIVES_KERNEL_LOOPS_H
#define PRIMITIVES_KERNEL_LOOPS_H
#include "primitives/kernel/logic/values.h"

/*@ logic integer Size(integer loop, Map e) = Int(B(B(loop)), e);

    // The loop counts from 0 in ones, to a bound that no buffer decides, and does not itself fault.
    predicate Plain(Facts facts, integer loop) = \forall Map e, State s; Holds(facts, e) ==>
      Runs(loop, e, s) && Start(loop, e, s) == 0 && Step(loop, e, s) == 1 &&
      Extent(loop, e, s) == Size(loop, e) && Size(loop, e) <= UINT64_MAX &&
      X(loop, e, s) == Upto(loop, Size(loop, e), e, s);

    predicate Idle(Facts facts, integer i) = \forall Map e, State s; Holds(facts, e) ==> X(i, e, s) == s;
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures holds: \result ==> \forall Map e, State s; Holds(facts, e) ==>
      Number(Index(id, e, s)) && Index(id, e, s) != 0; */
bool value_is_true(Core core, Facts facts, Id id);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures zero: \result ==>
      \forall boolean checked, Map e, State s; Holds(facts, e) ==> V(id, checked, e, s) == 0; */
bool scalar_is_zero(Core core, Facts facts, Id id);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures one: \result ==> \forall Map e, State s; Holds(facts, e) ==> Index(id, e, s) == 1; */
bool value_is_one(Core core, Facts facts, Id id);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures runs: \result ==> \forall Map e, State s; Holds(facts, e) ==>
      Runs(id, e, s) && Extent(id, e, s) == Size(id, e) && Size(id, e) <= UINT64_MAX; */
bool loop_runs(Core core, Facts facts, Id id);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures plain: \result ==> Plain(facts, loop);
    ensures from_zero: \result ==> \forall Map e; Holds(facts, e) ==> Int(A(B(loop)), e) == 0; */
bool loop_is_plain(Core core, Facts facts, Id loop);

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures idle: \result ==> Idle(facts, id); */
bool statement_is_idle(Core core, Facts facts, Id id, int depth);

#endif

/* One step of a definition, as an equation between its expressions. */
#ifndef PRIMITIVES_KERNEL_UNWINDING_H
#define PRIMITIVES_KERNEL_UNWINDING_H
#include "primitives/kernel/tensors/steps.h"

/*@ predicate Visits(integer t, integer fixed, Tuple index, Map e) = Based(fixed, e) && At(t, index, e);
    predicate VisitLacks(integer t, integer fixed, integer v) = \forall Map e, Tuple index, integer x;
      Visits(t, fixed, index, e) ==> Visits(t, fixed, index, Bind(e, v, x));

    // Binds the variables for the values so far to what they are after n steps.
    logic Map Primed(integer t, Tuple index, integer n, Map e) =
      Bind(Bind(e, D(Other(t)), Version(t, A(Other(t)), index, n)),
           D(One(t)), Version(t, A(One(t)), index, n));
    predicate Unprimed(integer t, integer i) =
      \forall Map e, Tuple index, integer n; Pure(i, Primed(t, index, n, e)) == Pure(i, e);
    predicate Unwinds(integer t, integer fixed, integer n) = \forall Map e, Tuple index, integer b;
      n >= 0 && Visits(t, fixed, index, e) && Get(e, Clock(t)) == n ==>
        Version(t, b, index, n + 1) ==
          (Int(A(C(t)), e) != 0 ? Pure(C(Member(t, b)), Primed(t, index, n, e)) : Version(t, b, index, n));

    predicate StepsOf(Steps s, integer t) =
      s.clock == Clock(t) && s.count == B(C(t)) && s.guard == A(C(t)) && s.left == NIL && s.right == NIL &&
      (D(One(t)) != D(Other(t)) || A(One(t)) == A(Other(t)));
    predicate Follows(Facts facts, integer t, Steps s) =
      StepsOf(s, t) && Counted(facts, s.count) && Starts(t, facts.fixed) && Ends(t, facts.fixed) &&
      VisitLacks(t, facts.fixed, Clock(t)) && \forall integer n; Unwinds(t, facts.fixed, n);

    predicate Skip(integer t, Tuple i, integer n) =
      Version(t, A(One(t)), i, n + 1) == Version(t, A(One(t)), i, n) &&
      Version(t, A(Other(t)), i, n + 1) == Version(t, A(Other(t)), i, n);
    predicate Skips(Facts facts, integer t, Steps s) = \forall Map e, Tuple i, integer n;
      Holds(facts, e) && At(t, i, e) && 0 <= n < Int(s.count, e) && !Live(s, e, n) ==> Skip(t, i, n);

    predicate IsTensor(integer i) = \forall Map e;
      Pure(i, e) == Version(C(i), A(i), Indices(B(i), e, Faulted), Count(C(i)));
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures tensor: \result ==> IsTensor(id) && Describes(C(id), A(id)); */
bool value_is_tensor(const Arena *arena, Id id);

/*@ requires Models(arena);
    assigns \nothing;
    ensures lacks: \result ==> VisitLacks(t, fixed, variable); */
bool visit_lacks(const Arena *arena, Id t, Id fixed, Id variable);

/* Whether the expression mentions none of t's values so far. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures unprimed: \result ==> Unprimed(t, id); */
bool value_is_unprimed(const Arena *arena, Id t, Id id);

/* Their clock is ERR unless the definition mentions only its own variables and the sizes. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures follows: \result.clock != ERR ==> Follows(facts, t, \result); */
Steps definition_steps(Core core, Facts facts, Id t, Id origin);

/*@ ghost
/@ requires Follows(facts, t, s);
   assigns \nothing;
   ensures Skips(facts, t, s); @/
void steps_skip(Facts facts, Id t, Steps s);
*/

#endif

/* A load that does not fault has its indices inside the shape that its buffer was declared with. */
#ifndef PRIMITIVES_KERNEL_GATHERS_H
#define PRIMITIVES_KERNEL_GATHERS_H
#include "primitives/kernel/logic/selectors.h"
#include "primitives/kernel/state/bindings.h"

/*@ // No buffer is larger than it is declared.
    predicate Honest(State s) =
      Sane(s) && \forall integer b, Tuple index; Valid(s, b, index) ==> InShape(index, Shape(b, Scalars));
    // Nor has the selector's input changed.
    predicate Fresh(integer t, State s) =
      Honest(s) && \forall Tuple index; Load(s, A(One(t)), index) == Load(Initial, A(One(t)), index);

    predicate Ranged(integer t, Tuple index) = 0 <= Load(Initial, A(One(t)), index) < Int(Limit(t), Scalars);
    predicate Poised(Facts facts, integer t, Tuple index, Map e, State s) =
      Holds(facts, e) && At(t, index, e) && Fresh(t, s) && Number(Int(Limit(t), Scalars));
    predicate Gathers(Facts facts, integer t, integer i) = \forall Map e, State s, Tuple index;
      Poised(facts, t, index, e, s) && Data(i, e, s) != Fault ==> Ranged(t, index);
*/

/*@ ghost
/@ assigns \nothing;
   ensures \forall State s, u, integer b; \length(Shape(b, Scalars)) <= MAX_AXES &&
     Honest(s) && Reshaped(s, b, Shape(b, Scalars), u) && u != Faulted ==> Honest(u); @/
void reshaping_is_honest(void);
*/

/* Whether the expression always evaluates a gather by the selector's cell. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures gathers: \result ==> Gathers(facts, t, id); */
bool value_gathers(Core core, Facts facts, Id t, Id id, int depth);

#endif

/* An expression cannot fault: its variables are bound, its loads are inside their buffers, and its divisors
 * are not zero. Its value may be undefined. */
#ifndef PRIMITIVES_KERNEL_HAZARDS_H
#define PRIMITIVES_KERNEL_HAZARDS_H
#include "primitives/kernel/bindings.h"
#include "primitives/kernel/conditions.h"

/* A place in a program. The count of its facts is negative if there is no way there. */
typedef struct {
    Facts facts;
    Bindings bound;
} Spot;

/*@ predicate On(Spot p, Map e, State s) = Stands(p.facts, p.bound, e, s);
    predicate Harmless(Spot p, integer i) = \forall Map e, State s; On(p, e, s) ==> Data(i, e, s) != Fault;
    predicate Accessible(Spot p, integer b, integer indices) = \forall Map e, State s;
      On(p, e, s) ==> Load(s, b, Indices(indices, e, s)) != Fault;
*/

/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    requires form == FORM_TRUE || form == FORM_FALSE;
    assigns \nothing;
    ensures usable: Usable(\result.facts);
    ensures on: \forall Map e, State s;
      On(spot, e, s) && (form == FORM_TRUE <==> Data(condition, e, s) != 0) ==> On(\result, e, s); */
Spot spot_in_branch(Core core, Spot spot, Id condition, int form);

/* `let` is an OP_BIND or an OP_LET. */
/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    assigns \nothing;
    ensures usable: \result.facts.count >= 0 ==> Usable(\result.facts);
    ensures on: \result.facts.count >= 0 ==> \forall Map e, State s;
      On(spot, e, s) && Data(B(let), e, s) != Fault ==> On(\result, Bind(e, A(let), Data(B(let), e, s)), s); */
Spot spot_in_let(Core core, Spot spot, Id let);

/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    assigns \nothing;
    ensures accessible: \result ==> Accessible(spot, buffer, indices); */
bool access_is_inside(Core core, Spot spot, Id buffer, Id indices);

/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    decreases depth;
    assigns \nothing;
    ensures harmless: \result ==> Harmless(spot, id); */
bool value_is_harmless(Core core, Spot spot, Id id, int depth);

#endif

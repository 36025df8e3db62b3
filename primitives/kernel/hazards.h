/* An expression cannot fault: its variables are bound, its loads are inside their buffers, and its divisors
 * are not zero. Its value may be undefined. */
#ifndef PRIMITIVES_KERNEL_HAZARDS_H
#define PRIMITIVES_KERNEL_HAZARDS_H
#include "primitives/kernel/bindings.h"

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

/* The spot where the condition holds, or where it does not. */
/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    assigns \nothing;
    ensures usable: Usable(\result.facts);
    ensures on: \forall Map e, State s;
      On(spot, e, s) && Number(Int(condition, e)) && (Int(condition, e) != 0 <==> holds) ==> On(\result, e, s); */
Spot spot_where(Core core, Spot spot, Id condition, bool holds);

/* The spot under a let, whose value must be harmless. */
/*@ requires Models(core.arena);
    requires Usable(spot.facts);
    assigns \nothing;
    ensures usable: \result.facts.count >= 0 ==> Usable(\result.facts);
    ensures on: \result.facts.count >= 0 ==> \forall Map e, State s;
      On(spot, e, s) && Data(value, e, s) != Fault ==> On(\result, Bind(e, variable, Data(value, e, s)), s); */
Spot spot_in_let(Core core, Spot spot, Id variable, Id value);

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

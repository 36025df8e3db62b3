/* An expression cannot fault: its variables are bound, its loads are inside their buffers, and its divisors
 * are not zero. Its value may be undefined. */
#ifndef PRIMITIVES_KERNEL_HAZARDS_H
#define PRIMITIVES_KERNEL_HAZARDS_H
#include "primitives/kernel/logic/conditions.h"
#include "primitives/kernel/state/bindings.h"

/* A place in a program. The count of its facts is negative if there is no way there. */
typedef struct {
    Facts facts;
    Bindings bound;
    Known known;
    Id hints;  /* see safety.h */
    Id before; /* the body of the function before, or NIL */
} Footing;

/*@ predicate Completes(integer body) = body == NIL || (Sane(Initial) && Succeeds(X(body, Scalars, Initial)));
    predicate On(Footing p, Map e, State s) =
      Stands(p.facts, p.bound, e, s) && Knows(p.known, e, s) && Completes(p.before);
    predicate Harmless(Footing p, integer i) = \forall Map e, State s; On(p, e, s) ==> Data(i, e, s) != Fault;
    predicate Accessible(Footing p, integer b, integer indices) = \forall Map e, State s;
      On(p, e, s) ==> Load(s, b, Indices(indices, e, s)) != Fault;
*/

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    requires side: form == FORM_TRUE || form == FORM_FALSE;
    assigns \nothing;
    ensures usable: Usable(\result.facts);
    ensures on: \forall Map e, State s;
      On(footing, e, s) && (form == FORM_TRUE <==> Data(condition, e, s) != 0) ==> On(\result, e, s); */
Footing footing_in_branch(Core core, Footing footing, Id condition, int form);

/* With the variable bound, where these facts hold. */
/*@ requires Models(arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: \result.facts.count >= 0 ==> Usable(\result.facts);
    ensures on: \result.facts.count >= 0 ==> \forall Map e, State s, integer x;
      On(footing, e, s) && x != Fault && Holds(facts, Bind(e, variable, x)) ==>
        On(\result, Bind(e, variable, x), s); */
Footing footing_with_variable(const Arena *arena, Footing footing, Id variable, Facts facts);

/* `let` is an OP_BIND or an OP_LET. */
/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    assigns \nothing;
    ensures usable: \result.facts.count >= 0 ==> Usable(\result.facts);
    ensures on: \result.facts.count >= 0 ==> \forall Map e, State s;
      On(footing, e, s) && Data(B(let), e, s) != Fault ==>
        On(\result, Bind(e, A(let), Data(B(let), e, s)), s); */
Footing footing_in_let(Core core, Footing footing, Id let);

/* If the indices load, their hint is checked in their place. */
/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    assigns \nothing;
    ensures accessible: \result ==> Accessible(footing, buffer, indices); */
bool access_is_inside(Core core, Footing footing, Id buffer, Id indices);

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    decreases depth;
    assigns \nothing;
    ensures harmless: \result ==> Harmless(footing, id); */
bool value_is_harmless(Core core, Footing footing, Id id, int depth);

#endif

#include "primitives/kernel/safety/declarations.h"

#include "primitives/kernel/state/scopes.h"

/*@ lemma bindings_stay: \forall Bindings bound, Map e, State s, u, integer b;
      AreBound(bound, e, s) && Adds(s, b, Shape(b, e), u) ==> AreBound(bound, e, u);
*/

/* The claims are dropped, since one may be about this buffer. */
Footing footing_with_buffer(Core core, Footing footing, Id buffer)
{
    if (node_read(core.arena, buffer).op != OP_BUFFER || !buffer_is_measured(core, footing.facts, buffer))
        return (Footing){.facts.count = -1};
    //@ ghost allocations_open();
    /*@ assert \forall Map e, State s; On(footing, e, s) ==>
          Adds(s, buffer, Shape(buffer, e), X(buffer, e, s)); */
    //@ assert \forall Map e, State s; On(footing, e, s) ==> IsBound(buffer, e, X(buffer, e, s));
    return (Footing){
        footing.facts, bindings_with(footing.bound, buffer), {{NIL}}, footing.hints, footing.before};
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    decreases room;
    assigns \nothing;
    ensures usable: \result.facts.count >= 0 ==> Usable(\result.facts);
    ensures on: \result.facts.count >= 0 ==>
      \forall Map e, State s; On(footing, e, s) ==> On(\result, e, X(list, e, s)); */
static Footing buffers_open(Core core, Footing footing, Id list, int room)
{
    Node node = node_read(core.arena, list);
    if (node.op == OP_NIL)
        return footing;
    if (room <= 0 || node.op != OP_CONS)
        return (Footing){.facts.count = -1};
    Footing next = footing_with_buffer(core, footing, node.a);
    return next.facts.count < 0 ? next : buffers_open(core, next, node.b, room - 1);
}

/*@ ghost
/@ requires Opens(list) && Closes(list);
   assigns \nothing;
   ensures \forall Map e, State s, u; Sane(s) && X(list, e, s) != Faulted && Persists(X(list, e, s), u) ==>
     Persists(s, Closed(list, s, u)); @/
void closing_persists(Id list)
{
    /@ assert \forall State s, u, integer b; u != Faulted ==>
         (Lists(list, b) ? SameLayout(s, Closed(list, s, u), b) : SameLayout(u, Closed(list, s, u), b)); @/
    /@ assert \forall State s, u, integer b, k; u != Faulted ==>
         (Lists(list, b) ? Slot(Layouts(Closed(list, s, u)), b, k) == Slot(Layouts(s), b, k) :
                           Slot(Layouts(Closed(list, s, u)), b, k) == Slot(Layouts(u), b, k)); @/
    /@ assert \forall State s, u; Sane(s) && Sane(u) ==> Sane(Closed(list, s, u)); @/
    buffers_decide_loads();
    /@ assert \forall State s, u, integer b, Tuple i; Sane(s) && Sane(u) ==>
         (Lists(list, b) ? Load(Closed(list, s, u), b, i) == Load(s, b, i) :
                           Load(Closed(list, s, u), b, i) == Load(u, b, i)); @/
    /@ assert \forall Map e, State s, integer b, Tuple i;
         Sane(s) && X(list, e, s) != Faulted && !Lists(list, b) ==>
         Load(X(list, e, s), b, i) == Load(s, b, i); @/
}
*/

Footing footing_with_buffers(Core core, Footing footing, Id list)
{
    if (!list_allocates(core.arena, list, ERR, SCAN_DEPTH))
        return (Footing){.facts.count = -1};
    //@ ghost closing_persists(list);
    Footing inner = buffers_open(core, footing, list, MAX_BINDINGS);
    return (Footing){inner.facts, inner.bound, known_past(core.arena, footing.known, list), footing.hints,
                     footing.before};
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    decreases room;
    assigns \nothing;
    ensures usable: \result.facts.count >= 0 ==> Usable(\result.facts);
    ensures on: \result.facts.count >= 0 ==> \forall State s; On(footing, Scalars, s) && Clean(s) ==>
      On(\result, Scalars, Declared(list, Scalars, s)) && Clean(Declared(list, Scalars, s)); */
static Footing parameters_declare(Core core, Footing footing, Id list, int room)
{
    Node node = node_read(core.arena, list);
    if (node.op != OP_CONS)
        return footing;
    if (room <= 0)
        return (Footing){.facts.count = -1};
    if (node_fields(core.arena, node.a).op != OP_BUFFER)
        return parameters_declare(core, footing, node.b, room - 1);
    if (!buffer_is_measured(core, footing.facts, node.a))
        return (Footing){.facts.count = -1};
    Footing next = {footing.facts, bindings_with(footing.bound, node.a), {{NIL}}, NIL, NIL};
    //@ ghost parameters_open();
    /*@ assert \forall State s; On(footing, Scalars, s) && Clean(s) ==>
          \let u = Shaped(s, node.a, Shape(node.a, Scalars), 1);
          IsBound(node.a, Scalars, u) && AreBound(footing.bound, Scalars, u) && Sane(u) && Clean(u); */
    /*@ assert \forall State s; On(footing, Scalars, s) && Clean(s) ==>
          On(next, Scalars, Shaped(s, node.a, Shape(node.a, Scalars), 1)); */
    /*@ assert \forall State s; On(footing, Scalars, s) ==>
          Declared(list, Scalars, s) ==
            Declared(node.b, Scalars, Shaped(s, node.a, Shape(node.a, Scalars), 1)); */
    return parameters_declare(core, next, node.b, room - 1);
}

Footing footing_with_parameters(Core core, Facts facts, Id parameters)
{
    Footing start = {facts, {{NIL}}, {{NIL}}, NIL, NIL};
    //@ assert Holds(facts, Scalars) ==> \forall State cells; Unbound(cells) ==> On(start, Scalars, cells);
    return parameters_declare(core, start, parameters, MAX_BINDINGS);
}

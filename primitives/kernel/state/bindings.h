/* [binding] The buffers that are bound at a place in a program, and the variables that lets have bound. */
#ifndef PRIMITIVES_KERNEL_BINDINGS_H
#define PRIMITIVES_KERNEL_BINDINGS_H
#include "primitives/kernel/state/shapes.h"

/* NIL in an empty slot. */
enum { MAX_BINDINGS = 128 };
typedef struct {
    Id at[MAX_BINDINGS];
} Bindings;

/*@ logic Tuple Shape(integer b, Map e) = Indices(A(b), e, Faulted);
    predicate IsBound(integer i, Map e, State s) =
      i == NIL || (OpOf(i) == OP_VAR ? Get(e, i) != Fault : Exposes(s, i, Shape(i, e)));
    predicate AreBound(Bindings bound, Map e, State s) =
      \forall integer j; 0 <= j < MAX_BINDINGS ==> IsBound(bound.at[j], e, s);
    predicate Stands(Facts facts, Bindings bound, Map e, State s) =
      Holds(facts, e) && Sane(s) && AreBound(bound, e, s);

    predicate BindingsLack(Bindings bound, integer v) = \forall Map e, State s, integer x;
      x != Fault && AreBound(bound, e, s) ==> AreBound(bound, Bind(e, v, x), s);
    predicate Measured(Facts facts, integer b) = OpOf(b) == OP_BUFFER && \forall Map e, State s;
      Holds(facts, e) ==> Indices(A(b), e, s) == Shape(b, e) && IsShape(Shape(b, e));
*/

/*@ assigns \nothing;
    ensures bound: \result ==> id != NIL && \forall Map e, State s; AreBound(bound, e, s) ==>
      IsBound(id, e, s); */
bool bindings_hold(Bindings bound, Id id);

/* Puts the node in the first empty slot, if there is one. */
/*@ assigns \nothing;
    ensures more: \forall Map e, State s; AreBound(bound, e, s) && IsBound(id, e, s) ==>
      AreBound(\result, e, s); */
Bindings bindings_with(Bindings bound, Id id);

/* Whether no shape mentions the variable. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures lacks: \result ==> BindingsLack(bound, variable); */
bool bindings_lack(const Arena *arena, Bindings bound, Id variable);

/* -1 unless the node is a list of at most MAX_AXES indices. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures listed: \result >= 0 ==> \result <= MAX_AXES && Listed(list, \result); */
int indices_count(const Arena *arena, Id list);

/* Whether the node is a buffer whose extents are numbers. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures measured: \result ==> Measured(facts, id); */
bool buffer_is_measured(Core core, Facts facts, Id id);

#endif

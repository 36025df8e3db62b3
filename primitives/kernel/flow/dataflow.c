#include "primitives/kernel/flow/dataflow.h"

#include "primitives/kernel/flow/walk.h"
#include "primitives/kernel/safety/demands.h"
#include "primitives/kernel/safety/safety.h"
#include "primitives/kernel/state/frames.h"

/* What is known at the end of each body. */
typedef struct {
    Known before, after;
} Endings;

/*@ // Inside its shape, the buffer holds the tensor.
    predicate Fills(integer t, integer b, State s) =
      \forall Tuple index; InShape(index, Shape(b, Scalars)) ==> Load(s, b, index) == Tensor(t, b, index);
    predicate Coincide(Endings ends, integer b, Tuple index) = \forall State u, w;
      Knows(ends.before, Scalars, u) && Knows(ends.after, Scalars, w) ==>
        Load(u, b, index) == Load(w, b, index);
*/

/* Those of the plan's claims that hold at the start, on inputs where the body does not fault. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures known: Holds(facts, Scalars) && Honest(Initial) && X(body, Scalars, Initial) != Faulted ==>
      Knows(\result, Scalars, Initial); */
static Known known_at_start(Core core, Facts facts, Id body, Id claims)
{
    Known known = {{NIL}};
    Id rest = claims;
    /*@ loop invariant Holds(facts, Scalars) && Honest(Initial) && X(body, Scalars, Initial) != Faulted ==>
          Knows(known, Scalars, Initial);
        loop assigns left, rest, known;
        loop variant left; */
    for (int left = MAX_KNOWN; left > 0 && rest != NIL; left--) {
        Node node = node_fields(core.arena, rest);
        if (node_fields(core.arena, node.a).k == CLAIM_UNTOUCHED || body_demands(core, facts, body, node.a))
            known = known_with(known, node.a);
        rest = node.b;
    }
    return known;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures covers: \result && Holds(facts, Scalars) ==>
      \forall integer x; 0 <= x < Int(extent, Scalars) ==> Within(range, x, Scalars); */
static bool range_has_axis(Core core, Facts facts, Id range, Id extent)
{
    Node node = node_fields(core.arena, range);
    return facts_imply(core, facts, (Formula){FORM_FALSE, TYPE_VOID, node.a, NIL, NIL, NIL}) &&
           facts_imply(core, facts, (Formula){FORM_AT_MOST, TYPE_VOID, extent, node.b, NIL, NIL});
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures covers: \result && Holds(facts, Scalars) ==>
      \forall Tuple index; InShape(index, Shape(buffer, Scalars)) ==> InBox(claim, index, Scalars); */
static bool box_has_shape(Core core, Facts facts, Id claim, Id buffer)
{
    const Arena *arena = core.arena;
    Node node = node_fields(arena, claim);
    Id extents = node_fields(arena, buffer).a;
    int64_t rank = node_fields(arena, node.a).k;
    if (!list_has_length(arena, extents, rank))
        return false;
    /*@ loop invariant 0 <= axis <= rank;
        loop invariant Holds(facts, Scalars) ==> \forall integer j, x;
          0 <= j < axis && 0 <= x < Int(Item(extents, j), Scalars) ==> Within(Item(node.b, j), x, Scalars);
        loop assigns axis;
        loop variant rank - axis; */
    for (int axis = 0; axis < rank; axis++)
        if (!range_has_axis(core, facts, list_at(arena, node.b, axis), list_at(arena, extents, axis)))
            return false;
    return true;
}

/*@ ghost
/@ requires claim != NIL && A(claim) != NIL && Describes(A(claim), b) && Finishes(A(claim)) && Finishes(NIL);
   assigns \nothing;
   ensures K(claim) == CLAIM_UNTOUCHED ==> \forall State s; Claimed(claim, Scalars, s) ==> Fills(NIL, b, s);
   ensures K(claim) == CLAIM_FINAL &&
     (\forall Tuple index; InShape(index, Shape(b, Scalars)) ==> InBox(claim, index, Scalars)) ==>
       \forall State s; Claimed(claim, Scalars, s) ==> Fills(A(claim), b, s); @/
void claims_fill(Id claim, Id b)
{
    /@ assert K(claim) == CLAIM_UNTOUCHED ==> \forall State s, Tuple index; Claimed(claim, Scalars, s) ==>
         Spares(A(claim), index, Initial, s) && Load(s, b, index) == Load(Initial, b, index); @/
}
*/

/* The definition of what the claim puts in all of the buffer: NIL if that is untouched, or ERR. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures fills: \result != ERR && Holds(facts, Scalars) ==>
      \forall State s; Claimed(claim, Scalars, s) ==> Fills(\result, buffer, s); */
static Id claim_fills(Core core, Facts facts, Id claim, Id buffer)
{
    Node node = node_fields(core.arena, claim);
    if (claim == NIL || node.a == NIL || !definition_describes(core.arena, node.a, buffer))
        return ERR;
    //@ assert Finishes(NIL);
    //@ ghost claims_fill(claim, buffer);
    if (node.k == CLAIM_UNTOUCHED)
        return NIL;
    return node.k == CLAIM_FINAL && box_has_shape(core, facts, claim, buffer) ? node.a : ERR;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures fills: \result ==> t != ERR && (Holds(facts, Scalars) ==>
      \forall State s; Knows(known, Scalars, s) ==> Fills(t, buffer, s)); */
static bool known_fills(Core core, Facts facts, Known known, Id t, Id buffer)
{
    /*@ loop invariant 0 <= i <= MAX_KNOWN;
        loop assigns i;
        loop variant MAX_KNOWN - i; */
    for (int i = 0; i < MAX_KNOWN && t != ERR; i++)
        if (claim_fills(core, facts, known.at[i], buffer) == t)
            return true;
    return false;
}

/* Whether one tensor fills the buffer at both endings. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures agree: \result && Holds(facts, Scalars) ==>
      \forall Tuple index; InShape(index, Shape(buffer, Scalars)) ==> Coincide(ends, buffer, index); */
static bool parameter_agrees(Core core, Facts facts, Endings ends, Id buffer)
{
    /*@ loop invariant 0 <= i <= MAX_KNOWN;
        loop assigns i;
        loop variant MAX_KNOWN - i; */
    for (int i = 0; i < MAX_KNOWN; i++)
        if (known_fills(core, facts, ends.after, claim_fills(core, facts, ends.before.at[i], buffer), buffer))
            return true;
    return false;
}

/*@ predicate Settled(Endings ends, State s) = Honest(s) && Clean(s) &&
      \forall integer b, Tuple index; Load(s, b, index) != Fault ==> Coincide(ends, b, index);
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases room;
    assigns \nothing;
    ensures settled: \result && Holds(facts, Scalars) ==>
      \forall State s; Settled(ends, s) ==> Settled(ends, Declared(list, Scalars, s)); */
static bool parameters_agree(Core core, Facts facts, Endings ends, Id list, int room)
{
    Node node = node_read(core.arena, list);
    if (node.op != OP_CONS)
        return true;
    if (node_fields(core.arena, node.a).op == OP_BUFFER) {
        if (!buffer_is_measured(core, facts, node.a) || !parameter_agrees(core, facts, ends, node.a))
            return false;
        //@ ghost shaping_reshapes();
        //@ ghost reshaping_is_honest();
        /*@ assert Holds(facts, Scalars) ==> \forall State s; Honest(s) ==>
              Honest(Shaped(s, node.a, Shape(node.a, Scalars), 1)); */
        //@ ghost parameters_open();
        /*@ assert Holds(facts, Scalars) ==> \forall State s; Settled(ends, s) ==>
              Settled(ends, Shaped(s, node.a, Shape(node.a, Scalars), 1)); */
    }
    return room > 0 && parameters_agree(core, facts, ends, node.b, room - 1);
}

/*@ ghost
/@ assigns \nothing;
   ensures \forall State cells; Unbound(cells) ==> Settled(ends, cells); @/
void nothing_is_settled(Endings ends)
{
    /@ assert \forall State cells, integer b, Tuple index; Unbound(cells) ==> !Valid(cells, b, index); @/
}

/@ requires Teaches(facts, known, B(before), ends.before) && Teaches(facts, known, B(after), ends.after);
   requires Tame(B(before)) && Tame(B(after));
   assigns \nothing;
   ensures Holds(facts, Scalars) && Settled(ends, Initial) && Knows(known, Scalars, Initial) &&
     X(B(before), Scalars, Initial) != Faulted && X(B(after), Scalars, Initial) != Faulted ==>
       SameResult(X(B(after), Scalars, Initial), X(B(before), Scalars, Initial)); @/
void results_coincide(Facts facts, Known known, Endings ends, Id before, Id after)
{
    faults_stay();
}
*/

bool dataflow_refines(Core core, Proposal proposal)
{
    const Arena *arena = core.arena;
    Node before = node_fields(arena, proposal.before);
    Node after = node_fields(arena, proposal.after);
    Node course = node_fields(arena, proposal.course);
    if (after.op != OP_FUNCTION || after.a != before.a || course.k < 0 || course.k > INT32_MAX)
        return false;
    Facts facts = proposal.premises;
    facts.fixed = (Id)course.k;
    if (!facts_are_usable(core, facts) || !statement_is_tame(arena, before.b) ||
        !statement_is_tame(arena, after.b))
        return false;
    Known known = known_at_start(core, facts, before.b, course.a);
    if (!function_is_safe(core, facts, known, before.b, proposal.after, course.d))
        return false;
    Endings ends = {statement_teaches(core, facts, known, before.b, course.b, WALK_DEPTH),
                    statement_teaches(core, facts, known, after.b, course.c, WALK_DEPTH)};
    //@ ghost results_coincide(facts, known, ends, proposal.before, proposal.after);
    //@ assert Holds(proposal.premises, Scalars) ==> Holds(facts, Scalars);
    //@ ghost nothing_is_settled(ends);
    return parameters_agree(core, facts, ends, before.a, MAX_BINDINGS);
}

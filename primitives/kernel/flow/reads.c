#include "primitives/kernel/flow/reads.h"

#include "primitives/kernel/flow/boxes.h"
#include "primitives/kernel/logic/conditions.h"
#include "primitives/kernel/state/accesses.h"
#include "primitives/kernel/tensors/unfold.h"

/*@ // The buffer holds the tensor, at the cell that node j names.
    predicate Stands(integer j, Map e, State s) =
      Load(s, A(j), Indices(B(j), e, Faulted)) == Tensor(C(j), A(j), Indices(B(j), e, Faulted));
    predicate Prepends(Tuple all, Tuple head, Tuple rest) = \length(head) == 1 && all == (head ^ rest);
    predicate IndicesDenote(Facts facts, View view, integer i, integer j) =
      \forall Map e, State s, Tuple index;
      Holds(facts, e) && Viewed(view, index, e, s) && Numeric(Indices(i, e, s)) ==>
        Indices(i, e, s) == Indices(j, e, Faulted);
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures stands: \result ==> \forall Map e, State s;
      Holds(facts, e) && Claimed(id, e, s) ==> Stands(j, e, s); */
static bool claim_covers(Core core, Facts facts, Id id, Id j)
{
    Node claim = node_fields(core.arena, id);
    Node tensor = node_fields(core.arena, j);
    if (id == NIL || !definition_describes(core.arena, claim.a, tensor.a))
        return false;
    //@ assert Finishes(NIL);
    /*@ assert \forall Map e, State s; Claimed(id, e, s) && claim.k == CLAIM_UNTOUCHED && tensor.c == NIL ==>
          Spares(claim.a, Indices(tensor.b, e, Faulted), Initial, s) && Stands(j, e, s); */
    if (tensor.c == NIL)
        return claim.k == CLAIM_UNTOUCHED;
    return claim.k == CLAIM_FINAL && claim.a == tensor.c && box_holds(core, facts, id, tensor.b);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures stands: \result ==> \forall Map e, State s;
      Holds(facts, e) && Knows(known, e, s) ==> Stands(j, e, s); */
static bool known_covers(Core core, Facts facts, Known known, Id j)
{
    /*@ loop invariant 0 <= slot <= MAX_KNOWN;
        loop assigns slot;
        loop variant MAX_KNOWN - slot; */
    for (int slot = 0; slot < MAX_KNOWN; slot++)
        if (claim_covers(core, facts, known.at[slot], j))
            return true;
    return false;
}

/*@ ghost
/@ assigns \nothing;
   ensures \forall Tuple all, head, rest;
     Prepends(all, head, rest) && Numeric(all) ==> Number(\nth(head, 0)) && Numeric(rest); @/
void numbers_split(void)
{
    /@ assert \forall Tuple all, head, rest;
         Prepends(all, head, rest) ==> \length(all) == 1 + \length(rest) && \nth(all, 0) == \nth(head, 0); @/
    /@ assert \forall integer k, Tuple all, head, rest;
         Prepends(all, head, rest) && 0 <= k < \length(rest) ==> \nth(all, k + 1) == \nth(rest, k); @/
}

/@ requires Means(i) && Means(j) && OpOf(i) == OP_CONS && OpOf(j) == OP_CONS;
   requires Denotes(facts, view, \true, A(i), A(j)) && IndicesDenote(facts, view, B(i), B(j));
   assigns \nothing;
   ensures IndicesDenote(facts, view, i, j); @/
void longer_indices_denote(Facts facts, View view, Id i, Id j)
{
    numbers_split();
    /@ assert \forall Map e, State s;
         Prepends(Indices(i, e, s), [| Index(A(i), e, s) |], Indices(B(i), e, s)); @/
    /@ assert \forall Map e, State s; Numeric(Indices(i, e, s)) ==>
         Number(Index(A(i), e, s)) && Numeric(Indices(B(i), e, s)); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures denotes: \result ==> IndicesDenote(facts, view, i, j); */
static bool indices_denote(Core core, Facts facts, View view, Id i, Id j, int depth)
{
    Node one = node_fields(core.arena, i);
    Node other = node_fields(core.arena, j);
    if (one.op == OP_NIL)
        return node_read(core.arena, i).op == node_read(core.arena, j).op;
    if (depth <= 0 || one.op != OP_CONS || other.op != OP_CONS ||
        !value_denotes(core, facts, view, true, one.a, other.a, depth - 1) ||
        !indices_denote(core, facts, view, one.b, other.b, depth - 1))
        return false;
    //@ ghost longer_indices_denote(facts, view, i, j);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(i) == OP_LOAD && OpOf(j) == OP_VAR;
    assigns \nothing;
    ensures denotes: \result ==> \forall boolean checked; Denotes(facts, view, checked, i, j); */
static bool load_is_carried(Core core, Facts facts, View view, Id i, Id j)
{
    Node load = node_read(core.arena, i);
    Definition own = definition_read(core.arena, view.own);
    //@ assert Means(j);
    return view.own != NIL &&
           ((load.a == own.one.a && j == own.one.d) || (load.a == own.other.a && j == own.other.d)) &&
           indices_name_cell(core, facts, view.own, load.b);
}

/*@ ghost
/@ requires Means(i) && Means(j) && OpOf(i) == OP_LOAD && OpOf(j) == OP_TENSOR && A(i) == A(j);
   requires IndicesDenote(facts, view, B(i), B(j));
   requires \forall Map e, State s; Holds(facts, e) && Knows(view.known, e, s) ==> Stands(j, e, s);
   assigns \nothing;
   ensures \forall boolean checked; Denotes(facts, view, checked, i, j); @/
void covered_load_denotes(Facts facts, View view, Id i, Id j)
{
    storage_is_separate();
    /@ assert \forall State s, Tuple index; Sane(s) && Load(s, A(i), index) != Fault ==>
         Valid(s, A(i), index) && Numeric(index); @/
    /@ assert \forall boolean checked, Map e, State s; Holds(facts, e) && Knows(view.known, e, s) ==>
         V(j, checked, e, Faulted) == Load(s, A(i), Indices(B(j), e, Faulted)); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(i) == OP_LOAD;
    decreases depth;
    assigns \nothing;
    ensures denotes: \result ==> \forall boolean checked; Denotes(facts, view, checked, i, j); */
static bool load_denotes(Core core, Facts facts, View view, Id i, Id j, int depth)
{
    Node load = node_fields(core.arena, i);
    Node other = node_fields(core.arena, j);
    if (other.op == OP_VAR)
        return load_is_carried(core, facts, view, i, j);
    if (depth <= 0 || other.op != OP_TENSOR || other.a != load.a ||
        !indices_denote(core, facts, view, load.b, other.b, depth - 1) ||
        !known_covers(core, facts, view.known, j))
        return false;
    //@ ghost covered_load_denotes(facts, view, i, j);
    return true;
}

/* The load is of j's field d, which unfolds to j. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(i) == OP_LOAD;
    decreases depth;
    assigns \nothing;
    ensures denotes: \result ==> \forall boolean checked; Denotes(facts, view, checked, i, j); */
static bool copy_denotes(Core core, Facts facts, View view, Id i, Id j, int depth)
{
    Node original = node_read(core.arena, j);
    if (depth <= 0 || node_read(core.arena, original.d).op != OP_TENSOR ||
        (original.op != OP_TENSOR && !value_is_number(core, facts, j)) ||
        !tensors_match(core, facts, original.d, j, depth))
        return false;
    /*@ assert \forall boolean checked, Map e; Holds(facts, e) ==>
          Pure(original.d, e) == Pure(j, e) &&
            V(original.d, checked, e, Faulted) == V(j, checked, e, Faulted); */
    return load_denotes(core, facts, view, i, original.d, depth - 1);
}

/* A let's value is data. In an index, where overflow faults, only a load is sure to be the same. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(i) == OP_VAR;
    decreases depth;
    assigns \nothing;
    ensures denotes: \result ==> Denotes(facts, view, checked != 0, i, j); */
static bool variable_denotes(Core core, Facts facts, View view, bool checked, Id i, Id j, int depth)
{
    Id value = view_value(core.arena, view, i);
    if (depth <= 0 || value == ERR || (checked && node_read(core.arena, value).op != OP_LOAD))
        return false;
    //@ assert Means(i);
    /*@ assert \forall Map e, State s, Tuple index;
          Viewed(view, index, e, s) ==> V(i, checked != 0, e, s) == V(value, checked != 0, e, s); */
    return value_denotes(core, facts, view, checked, value, j, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(i) == OP_LET;
    decreases depth;
    assigns \nothing;
    ensures denotes: \result ==> Denotes(facts, view, \false, i, j); */
static bool let_denotes(Core core, Facts facts, View view, Id i, Id j, int depth)
{
    Node let = node_read(core.arena, i);
    /*@ assert \forall Map e, State s; Data(i, e, s) != Fault ==>
          Data(i, e, s) == Data(let.c, Bind(e, let.a, Data(let.b, e, s)), s); */
    View inner = view_in_let(core.arena, view, i);
    return depth > 0 && inner.own != ERR && value_lacks(core.arena, j, let.a, SCAN_DEPTH) &&
           value_denotes(core, facts_in_let(core, facts, i), inner, false, let.c, j, depth - 1);
}

/*@ predicate Chooses(integer i) = \forall boolean checked, Map e, State s; \let x = V(A(i), checked, e, s);
      V(i, checked, e, s) == (!Number(x) ? Fault : x != 0 ? V(B(i), checked, e, s) : V(C(i), checked, e, s));
    predicate SideDenotes(Facts facts, View view, boolean checked, integer condition, integer form,
                          integer i, integer j) = \forall Map e, State s, Tuple index;
      Holds(facts, e) && Viewed(view, index, e, s) &&
      (form == FORM_TRUE <==> V(condition, checked, e, Faulted) != 0) &&
      V(i, checked, e, s) != Fault ==> V(i, checked, e, s) == V(j, checked, e, Faulted);
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires side: form == FORM_TRUE || form == FORM_FALSE;
    decreases depth;
    assigns \nothing;
    ensures denotes: \result ==> SideDenotes(facts, view, checked != 0, condition, form, i, j); */
static bool side_denotes(Core core, Facts facts, View view, bool checked, Id condition, int form, Id i, Id j,
                         int depth)
{
    return depth > 0 &&
           value_denotes(core, facts_in_branch(core, facts, condition, form), view, checked, i, j, depth - 1);
}

/*@ ghost
/@ requires Means(i) && Means(j) && OpOf(i) == OP_IF_THEN_ELSE && OpOf(j) == OP_IF_THEN_ELSE;
   assigns \nothing;
   ensures \forall boolean checked; Denotes(facts, view, checked, A(i), A(j)) &&
     SideDenotes(facts, view, checked, A(j), FORM_TRUE, B(i), B(j)) &&
     SideDenotes(facts, view, checked, A(j), FORM_FALSE, C(i), C(j)) ==>
       Denotes(facts, view, checked, i, j); @/
void sides_denote(Facts facts, View view, Id i, Id j)
{
    /@ assert Chooses(i) && Chooses(j); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(i) == OP_IF_THEN_ELSE && OpOf(j) == OP_IF_THEN_ELSE;
    decreases depth;
    assigns \nothing;
    ensures denotes: \result ==> Denotes(facts, view, checked != 0, i, j); */
static bool choice_denotes(Core core, Facts facts, View view, bool checked, Id i, Id j, int depth)
{
    Node one = node_fields(core.arena, i);
    Node other = node_fields(core.arena, j);
    //@ ghost sides_denote(facts, view, i, j);
    return depth > 0 && value_denotes(core, facts, view, checked, one.a, other.a, depth - 1) &&
           side_denotes(core, facts, view, checked, other.a, FORM_TRUE, one.b, other.b, depth - 1) &&
           side_denotes(core, facts, view, checked, other.a, FORM_FALSE, one.c, other.c, depth - 1);
}

/*@ ghost
/@ requires Means(i) && Means(j) && (OP_ADD <= OpOf(i) <= OP_SELECT || OpOf(i) == OP_MATH);
   requires OpOf(i) == OpOf(j) && TypeOf(i) == TypeOf(j) && K(i) == K(j) && TypeOf(A(i)) == TypeOf(A(j));
   assigns \nothing;
   ensures \forall boolean checked;
     Denotes(facts, view, checked, A(i), A(j)) && Denotes(facts, view, checked, B(i), B(j)) &&
     Denotes(facts, view, checked, C(i), C(j)) ==> Denotes(facts, view, checked, i, j); @/
void operands_denote(Facts facts, View view, Id i, Id j)
{
    /@ assert \forall boolean checked, Map e, State s; V(i, checked, e, s) != Fault ==>
         V(A(i), checked, e, s) != Fault && V(B(i), checked, e, s) != Fault &&
         V(C(i), checked, e, s) != Fault; @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(i) == OpOf(j) && TypeOf(i) == TypeOf(j) && K(i) == K(j);
    decreases depth;
    assigns \nothing;
    ensures denotes: \result ==> Denotes(facts, view, checked != 0, i, j); */
static bool operation_denotes(Core core, Facts facts, View view, bool checked, Id i, Id j, int depth)
{
    Node one = node_fields(core.arena, i);
    Node other = node_fields(core.arena, j);
    if (depth <= 0 || ((one.op < OP_ADD || one.op > OP_SELECT) && one.op != OP_MATH) ||
        node_fields(core.arena, one.a).type != node_fields(core.arena, other.a).type)
        return false;
    //@ ghost operands_denote(facts, view, i, j);
    return value_denotes(core, facts, view, checked, one.a, other.a, depth - 1) &&
           value_denotes(core, facts, view, checked, one.b, other.b, depth - 1) &&
           value_denotes(core, facts, view, checked, one.c, other.c, depth - 1);
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures same: \result ==> \forall boolean checked, Map e, State s;
      V(i, checked, e, s) == V(j, checked, e, Faulted); */
static bool literals_match(const Arena *arena, Id i, Id j)
{
    Node one = node_read(arena, i);
    Node other = node_read(arena, j);
    return (one.op == OP_INT || one.op == OP_FLOAT || one.op == OP_UNDEF) && one.op == other.op &&
           one.type == other.type && one.k == other.k;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures same: \result ==> \forall boolean checked, Map e, State s;
      Holds(facts, e) ==> V(i, checked, e, s) == V(j, checked, e, Faulted); */
static bool scalar_denotes(Core core, Facts facts, Id i, Id j)
{
    if (literals_match(core.arena, i, j))
        return true;
    if (i == j)
        return expression_is_scalar(core.arena, i, SCAN_DEPTH);
    return facts_imply(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, i, j, NIL, NIL});
}

/* The side of a choice that the facts select, or ERR. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures taken: \result != ERR ==> \forall boolean checked, Map e;
      Holds(facts, e) ==> V(id, checked, e, Faulted) == V(\result, checked, e, Faulted); */
static Id side_taken(Core core, Facts facts, Id id)
{
    Node choice = node_read(core.arena, id);
    if (choice.op != OP_IF_THEN_ELSE)
        return ERR;
    if (facts_imply(core, facts, (Formula){FORM_TRUE, TYPE_VOID, choice.a, NIL, NIL, NIL}))
        return choice.b;
    return facts_imply(core, facts, (Formula){FORM_FALSE, TYPE_VOID, choice.a, NIL, NIL, NIL}) ? choice.c
                                                                                               : ERR;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures denotes: \result ==> Denotes(facts, view, checked != 0, i, j); */
static bool parts_denote(Core core, Facts facts, View view, bool checked, Id i, Id j, int depth)
{
    Node one = node_fields(core.arena, i);
    Node other = node_fields(core.arena, j);
    if (depth <= 0)
        return false;
    int rest = depth - 1;
    switch (one.op) {
    case OP_LOAD:
        return other.d == NIL ? load_denotes(core, facts, view, i, j, rest)
                              : copy_denotes(core, facts, view, i, j, rest);
    case OP_VAR: return variable_denotes(core, facts, view, checked, i, j, rest);
    case OP_LET: return !checked && let_denotes(core, facts, view, i, j, rest);
    case OP_IF_THEN_ELSE: return other.op == one.op && choice_denotes(core, facts, view, checked, i, j, rest);
    default: break;
    }
    return one.op == other.op && one.type == other.type && one.k == other.k &&
           operation_denotes(core, facts, view, checked, i, j, rest);
}

bool value_denotes(Core core, Facts facts, View view, bool checked, Id i, Id j, int depth)
{
    if (scalar_denotes(core, facts, i, j))
        return true;
    if (depth <= 0)
        return false;
    if (parts_denote(core, facts, view, checked, i, j, depth - 1))
        return true;
    Id side = side_taken(core, facts, j);
    return side != ERR && value_denotes(core, facts, view, checked, i, side, depth - 1);
}

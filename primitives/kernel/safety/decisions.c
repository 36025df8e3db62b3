#include "primitives/kernel/safety/decisions.h"

#include "primitives/kernel/flow/reads.h"
#include "primitives/kernel/logic/hints.h"
#include "primitives/kernel/state/frames.h"

/*@ predicate Filled(integer b) = \forall Tuple index; Load(Initial, b, index) != Undefined;
    predicate Defined(Footing p, integer i) =
      \forall Map e, State s; On(p, e, s) ==> Data(i, e, s) != Undefined;
    predicate Given(Footing p, integer i, integer read) = \forall Map e, State s;
      On(p, e, s) && Data(i, e, s) != Fault ==>
        Data(i, e, s) == Load(Initial, A(read), Indices(B(read), e, Faulted));
*/

/*@ ghost
/@ requires Leaves(before, t) && Describes(t, b) && before != NIL;
   assigns \nothing;
   ensures Completes(before) ==> Filled(b); @/
void input_stays_filled(Id before, Id t, Id b)
{
    /@ assert Completes(before) ==> \forall Tuple index;
         Spares(t, index, Initial, X(before, Scalars, Initial)) &&
         Load(Initial, b, index) == Load(X(before, Scalars, Initial), b, index); @/
}
*/

/* A claim only lends a definition that names the buffer. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures filled: \result && Completes(before) ==> Filled(buffer); */
static bool input_is_filled(const Arena *arena, Known known, Id before, Id buffer)
{
    /*@ loop invariant 0 <= i <= MAX_KNOWN;
        loop assigns i;
        loop variant MAX_KNOWN - i; */
    for (int i = 0; i < MAX_KNOWN && before != NIL; i++) {
        Id t = node_fields(arena, known.at[i]).a;
        if (definition_describes(arena, t, buffer) && statement_leaves(arena, before, t)) {
            //@ ghost input_stays_filled(before, t, buffer);
            return true;
        }
    }
    return false;
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures input: \result ==> \forall Map e;
      Data(read, e, Faulted) == Load(Initial, A(read), Indices(B(read), e, Faulted)); */
static bool read_is_of_input(const Arena *arena, Id read)
{
    Node node = node_read(arena, read);
    //@ assert Finishes(NIL);
    return node.op == OP_TENSOR && node.c == NIL;
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    assigns \nothing;
    ensures given: \result ==> Given(footing, id, read);
    ensures filled: \result && Completes(footing.before) ==> Filled(A(read)); */
static bool load_is_given(Core core, Footing footing, Id id, Id read)
{
    View view = view_without_lets(footing.known, NIL);
    //@ assert \forall Map e, State s; On(footing, e, s) ==> Viewed(view, \Nil, e, s);
    return read_is_of_input(core.arena, read) &&
           input_is_filled(core.arena, footing.known, footing.before, node_fields(core.arena, read).a) &&
           value_denotes(core, footing.facts, view, false, id, read, MAX_AXES);
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures numbers: \result && Filled(buffer) ==> \forall Tuple index;
      Load(Initial, buffer, index) != Fault ==> Number(Load(Initial, buffer, index)); */
static bool input_is_integer(const Arena *arena, Id buffer)
{
    int type = node_fields(arena, buffer).type;
    //@ assert StartsInType(buffer);
    return TYPE_BOOL <= type && type <= TYPE_UINT64;
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    assigns \nothing;
    ensures decided: \result ==> Decided(footing, id); */
static bool load_is_decided(Core core, Footing footing, Id id)
{
    Id read = hint_for(core.arena, footing.hints, id);
    if (!input_is_integer(core.arena, node_fields(core.arena, read).a) ||
        !load_is_given(core, footing, id, read))
        return false;
    //@ assert \forall Map e, State s; On(footing, e, s) ==> Completes(footing.before);
    return true;
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures defined: \result ==> \forall Map e, State s; Data(id, e, s) != Undefined; */
static bool literal_is_defined(const Arena *arena, Id id)
{
    Node node = node_read(arena, id);
    //@ assert Numeral(node.type, node.k);
    return node.op == OP_FLOAT && TYPE_FLOAT16 <= node.type && node.type <= TYPE_FLOAT64 &&
           (node.k < 0 ? node.k - INT64_MIN : node.k) <= BITS_OF_INFINITY;
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    assigns \nothing;
    ensures decided: \result ==> Decided(footing, id); */
static bool scalar_is_decided(Core core, Footing footing, Id id)
{
    return value_is_number(core, footing.facts, id);
}

/*@ requires Models(core.arena);
    requires Usable(footing.facts);
    assigns \nothing;
    ensures defined: \result ==> Defined(footing, id); */
static bool operand_is_defined(Core core, Footing footing, Id id)
{
    return literal_is_defined(core.arena, id) || scalar_is_decided(core, footing, id) ||
           load_is_given(core, footing, id, hint_for(core.arena, footing.hints, id));
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures compares: \result ==> \forall Map e, State s;
      Data(A(id), e, s) != Undefined && Data(B(id), e, s) != Undefined && Data(id, e, s) != Fault ==>
        Number(Data(id, e, s)); */
static bool value_compares(const Arena *arena, Id id)
{
    Node node = node_read(arena, id);
    int source = node_fields(arena, node.a).type;
    if (node.op < OP_EQ || node.op > OP_GE || node.type != TYPE_BOOL || node.k != 0 ||
        node_read(arena, node.c).op != OP_NIL || source < TYPE_BOOL || source > TYPE_FLOAT4_E2M1FN)
        return false;
    //@ assert Orderable(node.op, source);
    /*@ assert \forall Map e, State s; Data(id, e, s) ==
          Operate(node.op, TYPE_BOOL, source, 0, \false, Data(node.a, e, s), Data(node.b, e, s), 1); */
    return true;
}

/*@ predicate Connects(integer x, integer y, integer truth) =
      truth != Fault ==> x != Fault && y != Fault && (Number(x) && Number(y) ==> Number(truth));

    lemma negations_connect: \forall integer x, y; Number(x) && Number(y) ==>
      0 <= Arithmetic(OP_NOT, TYPE_BOOL, \false, x, y) <= 1;
*/

/*@ assigns \nothing;
    ensures connects: \result ==> \forall integer k, x, y, z;
      Connects(x, y, Operate(op, type, source, k, \false, x, y, z)); */
static bool operator_connects(int op, int type, int source)
{
    return op == OP_AND || op == OP_OR || (op == OP_NOT && type == TYPE_BOOL && source == TYPE_BOOL);
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures connects: \result ==> \forall Map e, State s;
      Connects(Data(A(id), e, s), Data(B(id), e, s), Data(id, e, s)); */
static bool value_connects(const Arena *arena, Id id)
{
    Node node = node_read(arena, id);
    return OP_AND <= node.op && node.op <= OP_NOT &&
           operator_connects(node.op, node.type, node_fields(arena, node.a).type);
}

bool condition_is_decided(Core core, Footing footing, Id id, int depth)
{
    Node node = node_fields(core.arena, id);
    if (scalar_is_decided(core, footing, id))
        return true;
    if (value_compares(core.arena, id))
        return operand_is_defined(core, footing, node.a) && operand_is_defined(core, footing, node.b);
    if (!value_connects(core.arena, id))
        return load_is_decided(core, footing, id);
    return depth > 0 && condition_is_decided(core, footing, node.a, depth - 1) &&
           condition_is_decided(core, footing, node.b, depth - 1);
}

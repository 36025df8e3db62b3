#include "primitives/kernel/tensors/operands.h"

#include "primitives/kernel/logic/loops.h"

/*@ assigns \nothing;
    ensures integral: \result <==> Integral(type); */
static bool type_is_integral(int type)
{
    return TYPE_BOOL <= type && type <= TYPE_UINT64;
}

bool type_is_arithmetical(int type)
{
    return TYPE_BOOL <= type && type <= TYPE_FLOAT4_E2M1FN;
}

/*@ predicate MemberOfType(integer t, integer b, integer type) =
      AlwaysOfType(B(Member(t, b)), type) && AlwaysOfType(C(Member(t, b)), type);
    predicate VersionsOfType(integer t, integer b, integer type, integer bound) =
      \forall Tuple index, integer n; n <= bound ==> OfType(type, Version(t, b, index, n));
*/

/*@ ghost
/@ requires Unrolls(t);
   assigns \nothing;
   ensures MemberOfType(t, b, type) ==> VersionsOfType(t, b, type, INT64_MAX); @/
void versions_keep_type(Id t, Id b, int type)
{
    /@ loop invariant 0 <= i && (MemberOfType(t, b, type) ==> VersionsOfType(t, b, type, i));
       loop assigns i;
       loop variant INT64_MAX - i; @/
    for (int64_t i = 0; i < INT64_MAX; i++) {
    }
}
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures typed: \result ==> AlwaysOfType(id, type); */
static bool input_is_of_type(const Arena *arena, Id id, int type)
{
    Node read = node_read(arena, id);
    //@ assert StartsInType(read.a) && Finishes(NIL);
    return read.op == OP_TENSOR && read.c == NIL && node_fields(arena, read.a).type == type;
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures typed: \result ==> AlwaysOfType(id, type); */
static bool operation_is_of_type(const Arena *arena, Id id, int type)
{
    Node node = node_read(arena, id);
    //@ assert StaysInType(node.op, type);
    return OP_ADD <= node.op && node.op <= OP_CAST && node.op != OP_AND && node.op != OP_OR &&
           node.type == type;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures typed: \result ==> WellTyped(facts, id, type); */
static bool constant_is_of_type(Core core, Facts facts, Id id, int type)
{
    return node_read(core.arena, id).op == OP_INT &&
           facts_imply(core, facts, (Formula){FORM_SPANS, type, id, NIL, NIL, NIL});
}

/*@ predicate Selects(integer i) = \forall Map e; \let x = Pure(i, e);
      x == Fault || x == Undefined || x == 0 || x == 1 || x == Pure(B(i), e) || x == Pure(C(i), e);
*/

/*@ ghost
/@ requires Selects(id) && WellTyped(facts, B(id), type) && WellTyped(facts, C(id), type);
   assigns \nothing;
   ensures WellTyped(facts, id, type); @/
void selection_keeps_type(Facts facts, Id id, int type)
{
    /@ assert OfType(type, 0) && OfType(type, 1) && OfType(type, Fault) && OfType(type, Undefined); @/
}
*/

/* Whether the value is one of the operands b and c, or else fits every type. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures selects: \result ==> Selects(id); */
static bool operation_selects(const Arena *arena, Id id)
{
    int op = node_read(arena, id).op;
    return op == OP_AND || op == OP_OR || op == OP_SELECT || op == OP_IF_THEN_ELSE;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures typed: \result ==> WellTyped(facts, id, type); */
static bool tensor_is_of_type(Core core, Facts facts, Id id, int type, int depth)
{
    Node read = node_fields(core.arena, id);
    Definition d = definition_read(core.arena, read.c);
    Node member = read.a == d.one.a ? d.one : d.other;
    if (depth <= 0 || !value_is_tensor(core.arena, id) || !definition_ends(core.arena, read.c, facts.fixed) ||
        !steps_are_counted(core, facts, d.count) ||
        !value_is_of_type(core, facts, member.b, type, depth - 1) ||
        !value_is_of_type(core, facts, member.c, type, depth - 1))
        return false;
    /*@ assert \forall Map e;
          Holds(facts, e) ==> MemberOfType(read.c, read.a, type) && Count(read.c) <= INT64_MAX; */
    //@ ghost definition_unrolls(core.arena, read.c);
    //@ ghost versions_keep_type(read.c, read.a, type);
    return true;
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures typed: \result ==> AlwaysOfType(id, type); */
static bool type_is_trivial(const Arena *arena, Id id, int type)
{
    return !type_is_integral(type) || node_read(arena, id).op == OP_NIL;
}

bool value_is_of_type(Core core, Facts facts, Id id, int type, int depth)
{
    const Arena *arena = core.arena;
    if (type_is_trivial(arena, id, type) || operation_is_of_type(arena, id, type) ||
        input_is_of_type(arena, id, type) || constant_is_of_type(core, facts, id, type))
        return true;
    if (depth <= 0)
        return false;
    Node node = node_fields(arena, id);
    if (!operation_selects(arena, id))
        return tensor_is_of_type(core, facts, id, type, depth - 1);
    if (!value_is_of_type(core, facts, node.b, type, depth - 1) ||
        !value_is_of_type(core, facts, node.c, type, depth - 1))
        return false;
    //@ ghost selection_keeps_type(facts, id, type);
    return true;
}

bool value_is_variable(const Arena *arena, Id id)
{
    return node_read(arena, id).op == OP_VAR;
}

bool value_applies(const Arena *arena, Id id, int op, int type)
{
    Node node = node_read(arena, id);
    return OP_ADD <= op && op <= OP_CAST && node.op == op && node.type == type && node.k == 0 &&
           node_read(arena, node.c).op == OP_NIL;
}

/*@ assigns \nothing;
    ensures reducer: \result ==> Reducer(op, type); */
static bool operator_reduces(int op, int type)
{
    if (op == OP_ADD || op == OP_MUL || op == OP_MIN || op == OP_MAX)
        return type_is_arithmetical(type);
    if (op == OP_AND || op == OP_OR)
        return type == TYPE_BOOL;
    return OP_BIT_AND <= op && op <= OP_BIT_XOR && type_is_integral(type);
}

bool value_joins(const Arena *arena, Id id, int op, int type)
{
    //@ assert Combines(op, type);
    return operator_reduces(op, type) && value_applies(arena, id, op, type) &&
           node_fields(arena, node_fields(arena, id).a).type == type;
}

/*@ predicate Vanishes(Facts facts, integer i, integer type) =
      \forall Map e; Holds(facts, e) ==> Pure(i, e) == ZeroOf(type);
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures literal: \result ==> \forall Map e; Pure(id, e) == (one ? OneOf(type) : ZeroOf(type)); */
static bool literal_is(const Arena *arena, Id id, int type, bool one)
{
    Node node = node_read(arena, id);
    if (type_is_integral(type))
        return node.op == OP_INT && node.k == (one ? 1 : 0);
    return node.op == OP_FLOAT && node.type == type && node.k == (one ? BITS_OF_ONE : 0);
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures product: \result && Vanishes(facts, A(id), type) && Vanishes(facts, B(id), type) ==>
      Vanishes(facts, id, type); */
static bool value_is_product(const Arena *arena, Id id, int type) /*@ ghost (Facts facts) */
{
    //@ assert KeepsZero(type, type);
    return type_is_arithmetical(type) && value_applies(arena, id, OP_MUL, type) &&
           node_fields(arena, node_fields(arena, id).a).type == type;
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures cast: \result && Vanishes(facts, A(id), TypeOf(A(id))) ==> Vanishes(facts, id, type); */
static bool value_is_cast(const Arena *arena, Id id, int type) /*@ ghost (Facts facts) */
{
    Node node = node_fields(arena, id);
    int source = node_fields(arena, node.a).type;
    //@ assert KeepsZero(type, source);
    return type_is_arithmetical(type) && type_is_arithmetical(source) &&
           value_applies(arena, id, OP_CAST, type) && node_read(arena, node.b).op == OP_NIL;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures other: \result ==> SamePure(facts, id, C(id)); */
static bool value_takes_else(Core core, Facts facts, Id id)
{
    Node node = node_read(core.arena, id);
    return node.op == OP_IF_THEN_ELSE && scalar_is_zero(core, facts, node.a);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures zero: \result ==> Vanishes(facts, id, type); */
static bool value_vanishes(Core core, Facts facts, Id id, int type, int depth);

/*@ ghost
/@ requires Passes(inner, facts, t, indices) && Starts(t, inner.fixed) && Ends(t, inner.fixed);
   requires Vanishes(inner, B(Member(t, b)), type);
   requires \forall Map e; Holds(inner, e) ==> Int(B(C(t)), e) == 0;
   assigns \nothing;
   ensures \forall Map e;
     Holds(facts, e) ==> Version(t, b, Indices(indices, e, Faulted), Count(t)) == ZeroOf(type); @/
void first_value_vanishes(Facts facts, Facts inner, Id t, Id b, Id indices, int type)
{
    /@ assert \forall Map e; Holds(facts, e) ==> Count(t) == 0 && Holds(inner, Passed(t, indices, e)); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures zero: \result ==> Vanishes(facts, id, type); */
static bool tensor_vanishes(Core core, Facts facts, Id id, int type, int depth)
{
    if (depth <= 0 || !value_is_tensor(core.arena, id))
        return false;
    Node read = node_fields(core.arena, id);
    Definition d = definition_read(core.arena, read.c);
    Facts inner = facts_in_definition(core, facts, read.c, read.b);
    if (inner.count < 0 || !definition_starts(core.arena, read.c, inner.fixed) ||
        !definition_ends(core.arena, read.c, inner.fixed) || !scalar_is_zero(core, inner, d.count) ||
        !value_vanishes(core, inner, read.a == d.one.a ? d.one.b : d.other.b, type, depth - 1))
        return false;
    //@ ghost first_value_vanishes(facts, inner, read.c, read.a, read.b, type);
    return true;
}

/* Padding is zero through copies, casts and products. Both factors must be zero, since zero times an infinity
 * is undefined. */
static bool value_vanishes(Core core, Facts facts, Id id, int type, int depth)
{
    const Arena *arena = core.arena;
    if (literal_is(arena, id, type, false))
        return true;
    if (depth <= 0)
        return false;
    Node node = node_fields(arena, id);
    int rest = depth - 1;
    if (value_is_product(arena, id, type) /*@ ghost (facts) */)
        return value_vanishes(core, facts, node.a, type, rest) &&
               value_vanishes(core, facts, node.b, type, rest);
    if (value_is_cast(arena, id, type) /*@ ghost (facts) */)
        return value_vanishes(core, facts, node.a, node_fields(arena, node.a).type, rest);
    if (value_takes_else(core, facts, id))
        return value_vanishes(core, facts, node.c, type, rest);
    return tensor_vanishes(core, facts, id, type, rest);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures neutral: \result ==> \forall Map e;
      Holds(facts, e) ==> Pure(j, e) == Neutral(op, type, Pure(i, e)); */
static bool value_is_neutral(Core core, Facts facts, int op, int type, Id i, Id j)
{
    if (op == OP_ADD || op == OP_BIT_XOR)
        return value_vanishes(core, facts, j, type, OPERAND_DEPTH);
    return op == OP_MUL ? literal_is(core.arena, j, type, true)
                        : tensors_match(core, facts, i, j, WALK_DEPTH);
}

bool value_absorbs(Core core, Facts facts, int op, int type, Id i, Id j)
{
    //@ assert HasNeutral(op, type);
    return value_is_of_type(core, facts, i, type, OPERAND_DEPTH) &&
           value_is_neutral(core, facts, op, type, i, j);
}

#include "primitives/kernel/tensors/unfold.h"

/* An expression, evaluated as an index or as data. */
typedef struct {
    Id id;
    bool checked;
} Side;

/*@ logic integer Worth(Side side, Map e) = V(side.id, side.checked != 0, e, Faulted);
    predicate Equal(Facts facts, Side one, Side other) = \forall Map e; Holds(facts, e) ==>
      Worth(one, e) == Worth(other, e);

    predicate Passing(Facts inner, Facts outer, integer t, integer indices, integer n) = \forall Map e;
      Holds(outer, e) ==> Holds(inner, Point(e, B(t), Indices(indices, e, Faulted), n));
*/

bool value_lacks_cell(const Arena *arena, Id id, Id t)
{
    Definition d = definition_read(arena, t);
    if (d.rank < 0)
        return false;
    /*@ loop invariant 0 <= axis <= d.rank && PointLacks(id, B(t), axis);
        loop invariant \forall integer n; 0 <= n < axis ==> PointLacks(id, B(t), n);
        loop assigns axis;
        loop variant d.rank - axis; */
    for (int axis = 0; axis < d.rank; axis++) {
        if (!value_lacks(arena, id, d.first + axis, SCAN_DEPTH))
            return false;
        //@ assert Extends(axis);
    }
    return true;
}

/*@ ghost
/@ requires Passing(facts, outer, t, indices, n) && InBinding(inner, facts, variable, index);
   requires 0 <= n < K(t) && variable == B(t) + n && index == Item(indices, n);
   requires Listed(indices, K(t)) && PointLacks(index, B(t), n);
   requires \forall Map e; Holds(outer, e) ==> Number(Int(index, e));
   assigns \nothing;
   ensures Passing(inner, outer, t, indices, n + 1); @/
void index_passes(Facts outer, Facts facts, Facts inner, Id t, Id indices, int n, Id variable, Id index)
{
    /@ assert Extends(n); @/
    /@ assert \forall Map e; \let tuple = Indices(indices, e, Faulted);
         \nth(tuple, n) == Index(index, Point(e, B(t), tuple, n), Faulted) &&
           \nth(tuple, n) == Int(index, e); @/
}

/@ requires Passing(inner, outer, t, indices, K(t)) && Listed(indices, K(t)) && Pointed(K(t));
   assigns \nothing;
   ensures Passes(inner, outer, t, indices); @/
void indices_pass(Facts outer, Facts inner, Id t, Id indices)
{
}
*/

Facts facts_in_definition(Core core, Facts facts, Id t, Id indices)
{
    Definition d = definition_read(core.arena, t);
    Facts none = facts;
    none.count = -1;
    if (d.rank < 0 || !list_has_length(core.arena, indices, d.rank))
        return none;
    Facts inner = facts;
    /*@ loop invariant 0 <= axis <= d.rank && Usable(inner) && Passing(inner, facts, t, indices, axis);
        loop assigns axis, inner;
        loop variant d.rank - axis; */
    for (int axis = 0; axis < d.rank; axis++) {
        Id index = list_at(core.arena, indices, axis);
        if (!value_lacks_cell(core.arena, index, t) || !value_is_number(core, facts, index))
            return none;
        Facts more = facts_in_binding(core, inner, d.first + axis, index);
        //@ ghost index_passes(facts, inner, more, t, indices, axis, d.first + axis, index);
        inner = more;
    }
    //@ ghost point_binds(d.rank);
    //@ ghost indices_pass(facts, inner, t, indices);
    return inner;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures equal: \result ==> Equal(facts, one, other); */
static bool sides_match(Core core, Facts facts, Side one, Side other, int depth);

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures equal: \result ==> \forall Map e; Holds(facts, e) ==>
      Indices(i, e, Faulted) == Indices(j, e, Faulted); */
static bool subscripts_match(Core core, Facts facts, Id i, Id j, int depth)
{
    Node one = node_read(core.arena, i);
    Node other = node_read(core.arena, j);
    return i == j || (depth > 0 && one.op == OP_CONS && other.op == OP_CONS &&
                      sides_match(core, facts, (Side){one.a, true}, (Side){other.a, true}, depth - 1) &&
                      subscripts_match(core, facts, one.b, other.b, depth - 1));
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures equal: \result ==> Equal(facts, one, other); */
static bool reads_match(Core core, Facts facts, Side one, Side other, int depth)
{
    Node left = node_read(core.arena, one.id);
    Node right = node_read(core.arena, other.id);
    return depth > 0 && left.op == OP_TENSOR && right.op == OP_TENSOR && left.a == right.a &&
           left.c == right.c && subscripts_match(core, facts, left.b, right.b, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures equal: \result ==> Equal(facts, one, other); */
static bool operations_match(Core core, Facts facts, Side one, Side other, int depth)
{
    const Arena *arena = core.arena;
    Node left = node_read(arena, one.id);
    Node right = node_read(arena, other.id);
    bool checked = one.checked;
    if (depth <= 0 || checked != other.checked || left.op != right.op || left.type != right.type ||
        left.k != right.k || left.op == OP_VAR || left.op == OP_LOAD || left.op == OP_LET ||
        left.op == OP_TENSOR || node_fields(arena, left.a).type != node_fields(arena, right.a).type)
        return false;
    return sides_match(core, facts, (Side){left.a, checked}, (Side){right.a, checked}, depth - 1) &&
           sides_match(core, facts, (Side){left.b, checked}, (Side){right.b, checked}, depth - 1) &&
           sides_match(core, facts, (Side){left.c, checked}, (Side){right.c, checked}, depth - 1);
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures plain: \result ==> OpOf(id) == OP_TENSOR && \forall boolean checked, Map e;
      V(id, checked, e, Faulted) == Version(C(id), A(id), Indices(B(id), e, Faulted), 0); */
static bool read_is_plain(const Arena *arena, Id id)
{
    Node read = node_read(arena, id);
    if (read.op != OP_TENSOR || read.c == NIL || !definition_describes(arena, read.c, read.a))
        return false;
    Node count = node_read(arena, definition_read(arena, read.c).count);
    return count.op == OP_INT && count.k == 0;
}

/*@ ghost
/@ requires Passes(inner, facts, t, indices) && Starts(t, inner.fixed) && PointLacks(other.id, B(t), K(t));
   requires value.id == B(Member(t, buffer)) && value.checked == 0 && Equal(inner, value, other);
   assigns \nothing;
   ensures \forall Map e; Holds(facts, e) ==>
     Version(t, buffer, Indices(indices, e, Faulted), 0) == Worth(other, e); @/
void first_value_is(Facts facts, Facts inner, Id t, Id buffer, Id indices, Side value, Side other)
{
    /@ assert \forall Map e; Holds(facts, e) ==>
         Version(t, buffer, Indices(indices, e, Faulted), 0) == Worth(value, Passed(t, indices, e)); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures equal: \result ==> Equal(facts, one, other); */
static bool unfolding_matches(Core core, Facts facts, Side one, Side other, int depth)
{
    Node read = node_fields(core.arena, one.id);
    if (depth <= 0 || !read_is_plain(core.arena, one.id))
        return false;
    Definition d = definition_read(core.arena, read.c);
    Side value = {read.a == d.one.a ? d.one.b : d.other.b, false};
    Facts inner = facts_in_definition(core, facts, read.c, read.b);
    if (inner.count < 0 || !definition_starts(core.arena, read.c, inner.fixed) ||
        !value_lacks_cell(core.arena, other.id, read.c) || !sides_match(core, inner, value, other, depth - 1))
        return false;
    //@ ghost first_value_is(facts, inner, read.c, read.a, read.b, value, other);
    return true;
}

/* A branch that cannot be taken matches anything. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures equal: \result ==> Equal(facts, one, other); */
static bool branch_matches(Core core, Facts facts, Side one, Side other, int depth)
{
    return facts_contradict(core, facts) || (depth > 0 && sides_match(core, facts, one, other, depth - 1));
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(one.id) == OP_IF_THEN_ELSE;
    decreases depth;
    assigns \nothing;
    ensures equal: \result ==> Equal(facts, one, other); */
static bool cases_match(Core core, Facts facts, Side one, Side other, int depth)
{
    Node node = node_read(core.arena, one.id);
    if (depth <= 0 || !value_is_number(core, facts, node.a))
        return false;
    /*@ assert \forall boolean checked, Map e; Holds(facts, e) ==>
          V(node.a, checked, e, Faulted) == Int(node.a, e); */
    return branch_matches(core, facts_where(core, facts, node.a), (Side){node.b, one.checked}, other,
                          depth - 1) &&
           branch_matches(core, facts_unless(core, facts, node.a), (Side){node.c, one.checked}, other,
                          depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures equal: \result ==> Equal(facts, one, other); */
static bool numbers_match(Core core, Facts facts, Side one, Side other)
{
    int type = node_fields(core.arena, one.id).type;
    return TYPE_BOOL <= type && type <= TYPE_UINT64 &&
           facts_imply(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, one.id, other.id, NIL, NIL});
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures choice: \result ==> OpOf(id) == OP_IF_THEN_ELSE; */
static bool value_has_cases(const Arena *arena, Id id)
{
    Node node = node_fields(arena, id);
    return node.op == OP_IF_THEN_ELSE && expression_is_scalar(arena, node.a, SCAN_DEPTH);
}

/* The definition to unfold, or NIL. */
/*@ requires Models(arena);
    assigns \nothing; */
static Id definition_under(const Arena *arena, Id id)
{
    return read_is_plain(arena, id) ? node_fields(arena, id).c : NIL;
}

/* Cases come first, and then the younger definition is unfolded, as either may lead to a read of the
 * older. */
static bool sides_match(Core core, Facts facts, Side one, Side other, int depth)
{
    if ((one.id == other.id && one.checked == other.checked) || numbers_match(core, facts, one, other))
        return true;
    if (depth <= 0)
        return false;
    int rest = depth - 1;
    if (value_has_cases(core.arena, one.id))
        return cases_match(core, facts, one, other, rest);
    if (value_has_cases(core.arena, other.id))
        return cases_match(core, facts, other, one, rest);
    Id left = definition_under(core.arena, one.id);
    Id right = definition_under(core.arena, other.id);
    if (left != right)
        return left > right ? unfolding_matches(core, facts, one, other, rest)
                            : unfolding_matches(core, facts, other, one, rest);
    return reads_match(core, facts, one, other, rest) || operations_match(core, facts, one, other, rest);
}

bool tensors_match(Core core, Facts facts, Id i, Id j, int depth)
{
    return sides_match(core, facts, (Side){i, false}, (Side){j, false}, depth);
}

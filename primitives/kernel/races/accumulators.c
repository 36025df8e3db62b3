#include "primitives/kernel/races/accumulators.h"

#include "primitives/kernel/logic/values.h"
#include "primitives/kernel/races/inits.h"
#include "primitives/kernel/tensors/operands.h"

/* The op is OP_NIL unless the value is `cell op term` or `term op cell`. */
typedef struct {
    int op;
    Id term;
} Update;

/*@ logic integer Updated(integer store, Update u, Map e, State s) =
      Combine(u.op, TypeOf(A(store)), Load(s, A(store), Indices(B(store), e, s)), Data(u.term, e, s));
    predicate Updates(integer value, integer store, Update u) =
      \forall Map e, State s; CellsInType(s) ==> Data(value, e, s) == Updated(store, u, e, s);

    predicate InType(integer i, integer type) =
      \forall Map e, State s; CellsInType(s) ==> OfType(type, Data(i, e, s));
    predicate SameScalars(integer i, integer j) =
      (\forall Map e, State s; Indices(i, e, s) == Indices(j, e, Faulted)) &&
      (\forall Map e, State s; Indices(j, e, s) == Indices(j, e, Faulted));
    predicate SameCell(integer access, integer store) =
      A(access) == A(store) && SameScalars(B(access), B(store));
*/

/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures unread: \result ==> Unread(buffer, id); */
static bool buffer_is_unread(const Arena *arena, Id buffer, Id id, int depth)
{
    Node node = node_fields(arena, id);
    //@ assert Ordered(id);
    if (id <= NIL)
        return id == NIL;
    return depth > 0 && (node.op != OP_LOAD || node.a != buffer) &&
           buffer_is_unread(arena, buffer, node.a, depth - 1) &&
           buffer_is_unread(arena, buffer, node.b, depth - 1) &&
           buffer_is_unread(arena, buffer, node.c, depth - 1);
}

/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures unread: \result ==> UnreadAround(buffer, id); */
static bool buffer_is_unread_around(const Arena *arena, Id buffer, Id id, int depth)
{
    Node node = node_fields(arena, id);
    Node stage = node_fields(arena, node.c);
    //@ assert Ordered(id);
    if (depth <= 0 || id <= NIL || !buffer_is_unread(arena, buffer, node.b, SCAN_DEPTH))
        return false;
    if (node.op == OP_FOR)
        return buffer_is_unread_around(arena, buffer, node.c, depth - 1);
    return node.op == OP_BLOCK && stage.a == NIL && stage.b == NIL &&
           buffer_is_unread(arena, buffer, node.a, SCAN_DEPTH) &&
           buffer_is_unread(arena, buffer, stage.c, SCAN_DEPTH);
}

/*@ requires Models(arena);
    decreases id;
    assigns \nothing;
    ensures block: \result == BlockIn(id); */
static Id block_in(const Arena *arena, Id id)
{
    Node node = node_fields(arena, id);
    return node.op == OP_FOR && 0 <= node.c && node.c < id ? block_in(arena, node.c) : id;
}

/*@ ghost
/@ requires OpOf(list) == OP_CONS && 0 <= B(list) < list && A(A(list)) != v && Unmoved(B(list), indices, v);
   requires ValueLacks(C(A(list)), v) || Unmoved(B(list), indices, A(A(list)));
   assigns \nothing;
   ensures Unmoved(list, indices, v); @/
void iterator_moves_nothing(Id list, Id indices, Id v)
{
    /@ assert \forall Map e, State s, integer x, y;
         IndicesUnder(B(list), indices, Bind(Bind(e, v, x), A(A(list)), y), s) ==
           IndicesUnder(B(list), indices, Bind(e, A(A(list)), y), s); @/
}
*/

/* If `follows`, a binding may mention the variable, so long as the indices do not depend on its iterator. */
/*@ requires Models(arena);
    decreases list;
    assigns \nothing;
    ensures unmoved: \result ==> Unmoved(list, indices, variable); */
static bool cell_is_unmoved(const Arena *arena, Id list, Id indices, Id variable, bool follows)
{
    Node node = node_fields(arena, list);
    Node iterator = node_fields(arena, node.a);
    if (node.op != OP_CONS || node.b < 0 || node.b >= list)
        return indices_lack(arena, indices, variable, SCAN_DEPTH);
    if (iterator.a == variable || !cell_is_unmoved(arena, node.b, indices, variable, follows) ||
        !(value_lacks(arena, iterator.c, variable, SCAN_DEPTH) ||
          (follows && cell_is_unmoved(arena, node.b, indices, iterator.a, false))))
        return false;
    //@ ghost iterator_moves_nothing(list, indices, variable);
    return true;
}

/*@ requires Models(core.arena);
    assigns \nothing;
    ensures same: \result ==> \forall Map e, State s; Index(i, e, s) == Int(j, e);
    ensures scalar: \result ==> \forall Map e, State s; Index(j, e, s) == Int(j, e); */
static bool scalar_is_alike(Core core, Id i, Id j)
{
    Facts none = {0};
    if (!expression_is_scalar(core.arena, j, SCAN_DEPTH) || !expressions_match(core, none, i, j, WALK_DEPTH))
        return false;
    //@ assert \forall Map e, State s; Holds(none, e) && Index(i, e, s) == Index(j, e, s);
    return true;
}

/*@ requires Models(core.arena);
    decreases depth;
    assigns \nothing;
    ensures same: \result ==> SameScalars(i, j); */
static bool scalars_are_alike(Core core, Id i, Id j, int depth)
{
    Node one = node_read(core.arena, i);
    Node other = node_read(core.arena, j);
    if (depth <= 0 || one.op != other.op || one.op != OP_CONS)
        return one.op == OP_NIL && other.op == OP_NIL;
    return scalar_is_alike(core, one.a, other.a) && scalars_are_alike(core, one.b, other.b, depth - 1);
}

/*@ requires Models(core.arena);
    assigns \nothing;
    ensures same: \result ==> OpOf(id) == op && SameCell(id, store); */
static bool access_is_of_cell(Core core, Id id, int op, Id store)
{
    Node access = node_fields(core.arena, id);
    Node cell = node_fields(core.arena, store);
    return access.op == op && access.a == cell.a && scalars_are_alike(core, access.b, cell.b, MAX_AXES);
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures typed: \result ==> InType(id, type); */
static bool operand_is_in_type(const Arena *arena, Id id, int type)
{
    Node node = node_read(arena, id);
    if (type < TYPE_BOOL || type > TYPE_UINT64)
        return true;
    if (node.op == OP_LOAD)
        return node_fields(arena, node.a).type == type;
    //@ assert StaysInType(node.op, type);
    return OP_ADD <= node.op && node.op <= OP_CAST && node.op != OP_AND && node.op != OP_OR &&
           node.type == type;
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures reducer: \result ==> Reducer(OpOf(id), type) && Symmetric(OpOf(id), type);
    ensures combines: \result ==> \forall Map e, State s; CellsInType(s) ==>
      Data(id, e, s) == Combine(OpOf(id), type, Data(A(id), e, s), Data(B(id), e, s)); */
static bool value_combines(const Arena *arena, Id id, int type)
{
    Node node = node_read(arena, id);
    if (!value_joins(arena, id, node.op, type) || node.type != type || node.k != 0 || node.c != NIL ||
        node_fields(arena, node.a).type != type)
        return false;
    //@ assert Means(NIL) && Combines(node.op, type);
    /*@ assert \forall Map e, State s;
          Data(id, e, s) ==
            Operate(node.op, type, type, 0, \false, Data(A(id), e, s), Data(B(id), e, s), 1); */
    return operand_is_in_type(arena, node.a, type) && operand_is_in_type(arena, node.b, type);
}

/*@ requires Models(core.arena);
    assigns \nothing;
    ensures loads: \result ==>
      \forall Map e, State s; Data(id, e, s) == Load(s, A(store), Indices(B(store), e, s)); */
static bool value_is_cell(Core core, Id id, Id store)
{
    //@ assert Means(id);
    return access_is_of_cell(core, id, OP_LOAD, store);
}

/*@ requires Models(core.arena);
    requires Reducer(op, type);
    assigns \nothing;
    ensures repeats: \result ==>
      \forall Map e, State s; Combine(op, type, Data(id, e, s), Data(id, e, s)) == Data(id, e, s); */
static bool constant_bears_repeating(Core core, Id id, int op, int type)
{
    Node node = node_read(core.arena, id);
    Facts none = {0};
    if (node.op != OP_INT && node.op != OP_FLOAT)
        return false;
    //@ assert \forall Map e, State s; Holds(none, e) && Data(id, e, s) == Pure(id, e);
    return value_absorbs(core, none, op, type, id, id);
}

/* `store` is the store of T.init that names the accumulator, and `value` what the body gives it. */
/*@ requires Models(core.arena);
    assigns \nothing;
    ensures accumulator: \result.op != OP_NIL ==> Accumulator(loop, store, \result.op, \result.term);
    ensures updates: \result.op != OP_NIL ==> Updates(value, store, \result); */
static Update update_of(Core core, Id loop, Id store, Id value)
{
    const Arena *arena = core.arena;
    Node init = node_fields(arena, store);
    Node node = node_fields(arena, value);
    int type = node_fields(arena, init.a).type;
    Update none = {OP_NIL, NIL};
    if (init.op != OP_STORE || !value_combines(arena, value, type))
        return none;
    bool is_left = value_is_cell(core, node.a, store);
    Update update = {node.op, is_left ? node.b : node.a};
    if (!is_left && !value_is_cell(core, node.b, store))
        return none;
    //@ assert Updates(value, store, update);
    Id iterators = node_fields(arena, block_in(arena, loop)).a;
    return cell_is_unmoved(arena, iterators, init.b, node_fields(arena, loop).a, true) &&
                   buffer_is_unread(arena, init.a, update.term, SCAN_DEPTH) &&
                   buffer_is_unread_around(arena, init.a, loop, WALK_DEPTH) &&
                   constant_bears_repeating(core, init.c, node.op, type)
               ? update
               : none;
}

/*@ requires Models(core.arena);
    assigns \nothing;
    ensures scalar: \result ==>
      \forall Map e, State s; Indices(B(store), e, s) == Indices(B(store), e, Faulted);
    ensures stores: \result ==> \forall Map e, State s;
      X(id, e, s) == Store(s, A(store), Indices(B(store), e, Faulted), Data(C(id), e, s)); */
static bool statement_stores_cell(Core core, Id id, Id store)
{
    //@ assert Means(id);
    return access_is_of_cell(core, id, OP_STORE, store);
}

/*@ requires Models(core.arena);
    assigns \nothing;
    ensures reduces: \result ==> ReducesOne(loop, store, body); */
static bool body_reduces_one(Core core, Id loop, Id store, Id body)
{
    Update update = update_of(core, loop, store, node_fields(core.arena, body).c);
    if (update.op == OP_NIL || !statement_stores_cell(core, body, store))
        return false;
    /*@ assert \forall Map e, State s; CellsInType(s) ==>
          X(body, e, s) == Accumulate(s, store, update.op, update.term, e, s); */
    return true;
}

/* Two lets, the second of which does not mention the first, and then two statements. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures lets: \result ==> A(id) != A(C(id)) && \forall Map e, State s;
      \let x = Data(B(id), e, s);
      \let y = Data(B(C(id)), e, s);
      \let f = Bind(Bind(e, A(id), x), A(C(id)), y);
      X(id, e, s) == (x == Fault || y == Fault ? Faulted : X(B(C(C(id))), f, X(A(C(C(id))), f, s))); */
static bool statement_lets_two(const Arena *arena, Id id)
{
    Node outer = node_read(arena, id);
    Node inner = node_read(arena, outer.c);
    return outer.op == OP_BIND && inner.op == OP_BIND && outer.a != inner.a &&
           node_read(arena, inner.c).op == OP_SEQUENCE && value_lacks(arena, inner.b, outer.a, SCAN_DEPTH);
}

/* Under both lets, the statement stores the variable to the cell. */
/*@ requires Models(core.arena);
    assigns \nothing;
    ensures scalar: \result ==>
      \forall Map e, State s; Indices(B(store), e, s) == Indices(B(store), e, Faulted);
    ensures stores: \result ==> \forall Map e, State s, integer x, y;
      \let f = Bind(Bind(e, outer, x), inner, y);
      X(id, f, s) == Store(s, A(store), Indices(B(store), e, Faulted), Get(f, variable)); */
static bool statement_stores_let(Core core, Id id, Id store, Id variable, Id outer, Id inner)
{
    Id indices = node_fields(core.arena, store).b;
    return node_fields(core.arena, id).c == variable && value_is_variable(core.arena, variable) &&
           statement_stores_cell(core, id, store) && indices_lack(core.arena, indices, outer, SCAN_DEPTH) &&
           indices_lack(core.arena, indices, inner, SCAN_DEPTH);
}

/*@ requires Models(core.arena);
    assigns \nothing;
    ensures stores: \result ==> \forall Map e, State s; X(body, e, s) ==
      Store(Store(s, A(one), Indices(B(one), e, s), Data(B(body), e, s)),
            A(two), Indices(B(two), e, s), Data(B(C(body)), e, s)); */
static bool body_stores_two(Core core, Id one, Id two, Id body)
{
    Node outer = node_fields(core.arena, body);
    Node inner = node_fields(core.arena, outer.c);
    Node stores = node_fields(core.arena, inner.c);
    return statement_lets_two(core.arena, body) &&
           statement_stores_let(core, stores.a, one, outer.a, outer.a, inner.a) &&
           statement_stores_let(core, stores.b, two, inner.a, outer.a, inner.a);
}

/*@ requires Models(core.arena);
    assigns \nothing;
    ensures reduces: \result ==> ReducesTwo(loop, one, two, body); */
static bool body_reduces_two(Core core, Id loop, Id one, Id two, Id body)
{
    const Arena *arena = core.arena;
    Node outer = node_fields(arena, body);
    Update first = update_of(core, loop, one, outer.b);
    Update second = update_of(core, loop, two, node_fields(arena, outer.c).b);
    Id first_buffer = node_fields(arena, one).a;
    Id second_buffer = node_fields(arena, two).a;
    if (first.op == OP_NIL || second.op == OP_NIL || first_buffer == second_buffer ||
        !buffer_is_unread(arena, first_buffer, second.term, SCAN_DEPTH) ||
        !buffer_is_unread(arena, second_buffer, first.term, SCAN_DEPTH) ||
        !body_stores_two(core, one, two, body))
        return false;
    /*@ assert \forall Map e, State s; CellsInType(s) ==> X(body, e, s) ==
          Accumulate(Accumulate(s, one, first.op, first.term, e, s), two, second.op, second.term, e, s); */
    return true;
}

bool loop_reduces_across(Core core, Facts facts, Id loop)
{
    int64_t kind = node_fields(core.arena, loop).k;
    Node stage = node_fields(core.arena, node_fields(core.arena, block_in(core.arena, loop)).c);
    Node init = node_fields(core.arena, stage.c);
    return LOOP_THREAD_X <= kind && kind <= LOOP_THREAD_Z &&
           (init.op == OP_SEQUENCE ? body_reduces_two(core, loop, init.a, init.b, stage.d)
                                   : body_reduces_one(core, loop, stage.c, stage.d)) &&
           loop_inits_first_only(core, facts, loop);
}

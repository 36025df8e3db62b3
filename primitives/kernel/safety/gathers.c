#include "primitives/kernel/safety/gathers.h"

#include "primitives/kernel/state/accesses.h"

/*@ ghost
void reshaping_is_honest(void)
{
    shapes_bound_indices();
    buffers_decide_loads();
    /@ assert \forall State s, u, integer b, c, Tuple index;
         Sane(s) && u != Faulted && SameOthers(s, u, b) && c != b ==>
           SameLayout(s, u, c) && Cell(u, c, index) == Cell(s, c, index); @/
}
*/

/*@ predicate Repeats(Facts facts, integer t, integer i) = \forall Map e, State s, Tuple index;
      Poised(facts, t, index, e, s) && Number(Index(i, e, s)) ==>
        Index(i, e, s) == Load(Initial, A(One(t)), index);
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures same: \result ==> \forall Map e, State s; Number(Index(id, e, s)) ==>
      Index(id, e, s) == Index(A(id), e, s); */
static bool cast_is_exact(const Arena *arena, Id id)
{
    Node node = node_read(arena, id);
    int source = node_fields(arena, node.a).type;
    return node.op == OP_CAST && TYPE_BOOL < node.type && node.type <= TYPE_UINT64 && TYPE_BOOL <= source &&
           source <= TYPE_UINT64;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures repeats: \result ==> Repeats(facts, t, id); */
static bool load_is_cell(Core core, Facts facts, Id t, Id id)
{
    Node load = node_read(core.arena, id);
    return load.op == OP_LOAD && load.a == definition_read(core.arena, t).one.a &&
           indices_name_cell(core, facts, t, load.b);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures repeats: \result ==> Repeats(facts, t, id); */
static bool index_is_cell(Core core, Facts facts, Id t, Id id)
{
    return load_is_cell(core, facts, t, cast_is_exact(core.arena, id) ? node_fields(core.arena, id).a : id);
}

/*@ ghost
/@ requires Listed(indices, rank) && Listed(A(table), rank) && 0 <= axis < rank;
   requires Item(A(table), axis) == Limit(t) && Repeats(facts, t, Item(indices, axis));
   assigns \nothing;
   ensures \forall Map e, State s, Tuple index;
     Poised(facts, t, index, e, s) && Load(s, table, Indices(indices, e, s)) != Fault ==> Ranged(t, index); @/
void axis_bounds_cell(Facts facts, Id t, Id table, Id indices, int rank, int axis)
{
    /@ assert \forall Map e, State s; Honest(s) && Load(s, table, Indices(indices, e, s)) != Fault ==>
         Valid(s, table, Indices(indices, e, s)) && InShape(Indices(indices, e, s), Shape(table, Scalars)); @/
    /@ assert \forall Map e, State s; InShape(Indices(indices, e, s), Shape(table, Scalars)) ==>
         0 <= \nth(Indices(indices, e, s), axis) < \nth(Shape(table, Scalars), axis) &&
         0 <= Index(Item(indices, axis), e, s) < Int(Limit(t), Scalars); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_LOAD;
    assigns \nothing;
    ensures gathers: \result ==> Gathers(facts, t, id); */
static bool load_gathers(Core core, Facts facts, Id t, Id id)
{
    const Arena *arena = core.arena;
    Node load = node_read(arena, id);
    Id extents = node_fields(arena, load.a).a;
    Id limit = selector_limit(arena, t, facts.fixed);
    int rank = indices_count(arena, extents);
    if (limit == ERR || rank < 0 || !list_has_length(arena, load.b, rank))
        return false;
    /*@ loop invariant 0 <= axis <= rank;
        loop assigns axis;
        loop variant rank - axis; */
    for (int axis = 0; axis < rank; axis++)
        if (list_at(arena, extents, axis) == limit &&
            index_is_cell(core, facts, t, list_at(arena, load.b, axis))) {
            //@ ghost axis_bounds_cell(facts, t, load.a, load.b, rank, axis);
            return true;
        }
    return false;
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures strict: \result ==> \forall Map e, State s; Data(id, e, s) != Fault ==>
      Data(A(id), e, s) != Fault && Data(B(id), e, s) != Fault && Data(C(id), e, s) != Fault; */
static bool node_is_strict(const Arena *arena, Id id)
{
    int op = node_read(arena, id).op;
    return (OP_ADD <= op && op <= OP_SELECT) || op == OP_MATH;
}

bool value_gathers(Core core, Facts facts, Id t, Id id, int depth)
{
    Node node = node_fields(core.arena, id);
    if (node.op == OP_LOAD)
        return load_gathers(core, facts, t, id);
    return depth > 0 && node_is_strict(core.arena, id) &&
           (value_gathers(core, facts, t, node.a, depth - 1) ||
            value_gathers(core, facts, t, node.b, depth - 1) ||
            value_gathers(core, facts, t, node.c, depth - 1));
}

#include "primitives/kernel/races/owners.h"

/*@ predicate KeyLacks(integer names, integer owner, integer u) = \forall Tuple index, integer n, x, Map e;
      Key(names, owner, index, n, Bind(e, u, x)) == Key(names, owner, index, n, e);
    predicate OwnersLack(integer list, integer u) =
      \forall integer b; Entry(list, b) != NIL ==> KeyLacks(B(Entry(list, b)), C(Entry(list, b)), u);
*/

/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures lacks: \result ==> KeyLacks(names, owner, variable); */
static bool key_lacks(const Arena *arena, Id names, Id owner, Id variable, int depth)
{
    Node list = node_fields(arena, names);
    //@ assert Ordered(names);
    if (list.b >= names)
        return value_lacks(arena, owner, variable, SCAN_DEPTH);
    return depth > 0 && list.a != variable && key_lacks(arena, list.b, owner, variable, depth - 1);
}

/*@ requires Models(arena);
    decreases list;
    assigns \nothing;
    ensures lacks: \result ==> OwnersLack(list, variable); */
static bool owners_lack(const Arena *arena, Id list, Id variable)
{
    Node node = node_fields(arena, list);
    Node entry = node_fields(arena, node.a);
    if (node.b < 0 || node.b >= list)
        return true;
    return key_lacks(arena, entry.b, entry.c, variable, SCAN_DEPTH) && owners_lack(arena, node.b, variable);
}

/*@ requires Models(arena);
    decreases id;
    assigns \nothing;
    ensures lacks: \result ==> \forall integer b, x, Tuple index, Map e;
      Supplied(id, b, index, Bind(e, variable, x)) <==> Supplied(id, b, index, e); */
static bool supplies_lack(const Arena *arena, Id id, Id variable)
{
    Node supply = node_fields(arena, id);
    if (supply.b < 0 || supply.b >= id)
        return true;
    return (supply.k == SUPPLY_ALLOCATED || box_lacks(arena, supply.c, variable)) &&
           supplies_lack(arena, supply.b, variable);
}

bool lanes_lack(const Arena *arena, Lanes lanes, Id variable)
{
    if (variable == lanes.variable || !owners_lack(arena, lanes.owners, variable))
        return false;
    /*@ assert \forall integer b, x, Tuple i, Map e;
          Mine(lanes, b, i, Bind(e, variable, x)) <==> Mine(lanes, b, i, e); */
    return supplies_lack(arena, lanes.supplied, variable);
}

bool lanes_are_apart(const Arena *arena, Lanes lanes)
{
    return owners_lack(arena, lanes.owners, lanes.variable);
}

Id entry_of(const Arena *arena, Id list, Id subject)
{
    Node node = node_fields(arena, list);
    if (node.b < 0 || node.b >= list)
        return NIL;
    return node_fields(arena, node.a).a == subject ? node.a : entry_of(arena, node.b, subject);
}

/*@ requires Models(arena);
    decreases list;
    assigns \nothing;
    ensures holds: \result <==> Lists(list, item); */
static bool list_holds(const Arena *arena, Id list, Id item)
{
    Node node = node_fields(arena, list);
    return node.op == OP_CONS &&
           (node.a == item || (0 <= node.b && node.b < list && list_holds(arena, node.b, item)));
}

/* Whether the cell's owner is this iteration. The names are bound to the indices one by one, from axis n. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    requires axis: 0 <= n <= rank && Listed(indices, rank);
    decreases rank - n;
    assigns \nothing;
    ensures key: \result ==> \forall Map e, State s; Holds(facts, e) && Numeric(Indices(indices, e, s)) ==>
      Key(names, owner, Indices(indices, e, s), n, e) == Get(e, variable); */
static bool key_is(Core core, Facts facts, Id names, Id owner, Id indices, Id variable, int n, int rank)
{
    Node list = node_fields(core.arena, names);
    //@ assert Ordered(names);
    if (list.b >= names)
        return node_read(core.arena, variable).op == OP_VAR &&
               facts_imply(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, owner, variable, NIL, NIL});
    Id index = list_at(core.arena, indices, n);
    if (n == rank || list.a == variable || !indices_lack(core.arena, indices, list.a, SCAN_DEPTH))
        return false;
    Facts inner = facts_in_binding(core, facts, list.a, index);
    /*@ assert \forall Map e, State s; Holds(facts, e) && Numeric(Indices(indices, e, s)) ==>
          \let bound = Bind(e, list.a, Index(index, e, s));
          Holds(inner, bound) && Indices(indices, bound, s) == Indices(indices, e, s); */
    return key_is(core, inner, list.b, owner, indices, variable, n + 1, rank);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases id;
    assigns \nothing;
    ensures supplied: \result ==>
      \forall Map e, State s; Holds(facts, e) ==> Supplied(id, buffer, Indices(indices, e, s), e); */
static bool cell_is_supplied(Core core, Facts facts, Id id, Id buffer, Id indices)
{
    Node supply = node_fields(core.arena, id);
    if (supply.b < 0 || supply.b >= id)
        return false;
    if (supply.k == SUPPLY_ALLOCATED
            ? list_holds(core.arena, supply.c, buffer)
            : node_fields(core.arena, supply.c).d == buffer && box_holds(core, facts, supply.c, indices))
        return true;
    return cell_is_supplied(core, facts, supply.b, buffer, indices);
}

bool access_is_allowed(Core core, Facts facts, Lanes lanes, Id buffer, Id indices, bool writes)
{
    Id id = entry_of(core.arena, lanes.owners, buffer);
    Node entry = node_fields(core.arena, id);
    if (id != NIL)
        return list_has_length(core.arena, indices, entry.k) &&
               key_is(core, facts, entry.b, entry.c, indices, lanes.variable, 0, (int)entry.k);
    if (list_holds(core.arena, lanes.scratch, buffer))
        return writes || cell_is_supplied(core, facts, lanes.supplied, buffer, indices);
    return !writes;
}

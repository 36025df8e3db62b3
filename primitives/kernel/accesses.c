#include "primitives/kernel/accesses.h"

/*@ predicate Coordinate(integer i, integer v, Map e, State s) = Number(Get(e, v)) && Index(i, e, s) == Get(e, v);
    predicate Coordinates(integer t, integer indices, Map e, State s) =
      \forall integer j; 0 <= j < K(t) ==> Coordinate(Item(indices, j), B(t) + j, e, s);
*/

/*@ ghost
/@ requires Listed(indices, K(t));
   assigns \nothing;
   ensures \forall Map e, State s, Tuple index;
     At(t, index, e) && Coordinates(t, indices, e, s) ==> Indices(indices, e, s) == index; @/
void coordinates_name_cell(Id t, Id indices)
{
    /@ assert \forall Map e, State s, Tuple index, integer j;
         At(t, index, e) && Coordinates(t, indices, e, s) && 0 <= j < K(t) ==>
           \nth(Indices(indices, e, s), j) == \nth(index, j); @/
}

/@ requires Listed(indices, K(t));
   assigns \nothing;
   ensures \forall Map e, State s, Tuple index;
     At(t, index, e) && Numeric(index) && Indices(indices, e, s) == index ==> Coordinates(t, indices, e, s); @/
void cell_has_coordinates(Id t, Id indices)
{
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures equal: \result ==> \forall Map e, State s; Holds(facts, e) ==> Coordinate(index, variable, e, s); */
static bool index_is_coordinate(Core core, Facts facts, Id index, Id variable)
{
    return node_read(core.arena, variable).op == OP_VAR &&
           facts_imply(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, variable, index, NIL, NIL});
}

bool indices_name_cell(Core core, Facts facts, Id t, Id indices)
{
    Definition definition = definition_read(core.arena, t);
    if (definition.rank < 0 || !indices_number(core.arena, indices, definition.rank))
        return false;
    /*@ loop invariant 0 <= axis <= definition.rank;
        loop invariant \forall Map e, State s, integer j;
          Holds(facts, e) && 0 <= j < axis ==> Coordinate(Item(indices, j), B(t) + j, e, s);
        loop assigns axis;
        loop variant definition.rank - axis; */
    for (int axis = 0; axis < definition.rank; axis++)
        if (!index_is_coordinate(core, facts, list_at(core.arena, indices, axis), definition.first + axis))
            return false;
    //@ assert \forall Map e, State s; Holds(facts, e) ==> Coordinates(t, indices, e, s);
    //@ ghost coordinates_name_cell(t, indices);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: \forall Map e, State s; Holds(facts, e) && Coordinate(index, variable, e, s) ==> Holds(\result, e); */
static Facts facts_at_coordinate(Core core, Facts facts, Id index, Id variable)
{
    if (node_read(core.arena, variable).op != OP_VAR)
        return facts;
    Facts more = facts_with(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, variable, index, NIL, NIL});
    /*@ assert \forall Map e, State s; Coordinate(index, variable, e, s) ==>
          Relates(FORM_EQUAL, TYPE_VOID, Index(variable, e, s), Index(index, e, s), Index(NIL, e, s), Index(NIL, e, s)); */
    return more;
}

Facts facts_at_access(Core core, Facts facts, Id t, Id indices)
{
    Definition definition = definition_read(core.arena, t);
    Facts more = facts;
    if (definition.rank < 0 || !indices_number(core.arena, indices, definition.rank))
        return facts;
    /*@ loop invariant 0 <= axis <= definition.rank && Usable(more);
        loop invariant \forall Map e, State s; Holds(facts, e) && Coordinates(t, indices, e, s) ==> Holds(more, e);
        loop assigns axis, more;
        loop variant definition.rank - axis; */
    for (int axis = 0; axis < definition.rank; axis++)
        more = facts_at_coordinate(core, more, list_at(core.arena, indices, axis), definition.first + axis);
    //@ ghost cell_has_coordinates(t, indices);
    return more;
}

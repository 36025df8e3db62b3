#include "primitives/kernel/state/accesses.h"

/*@ predicate OnAxis(integer t, integer indices, integer j, Map e, State s) =
      Number(Get(e, B(t) + j)) && Index(Item(indices, j), e, s) == Get(e, B(t) + j);
    predicate Equates(integer v, integer i, integer t, integer indices, integer j) = \forall Map e, State s;
      OnAxis(t, indices, j, e, s) <==> Number(Index(v, e, s)) && Index(v, e, s) == Index(i, e, s);
    predicate Coordinates(integer t, integer indices, Map e, State s) =
      \forall integer j; 0 <= j < K(t) ==> OnAxis(t, indices, j, e, s);
*/

/*@ ghost
/@ requires v == B(t) + axis && i == Item(indices, axis) && \forall Map e, State s;
     Index(v, e, s) == Get(e, v);
   assigns \nothing;
   ensures Equates(v, i, t, indices, axis); @/
void variable_equates(Id v, Id i, Id t, Id indices, int axis)
{
}

/@ requires Listed(indices, K(t));
   assigns \nothing;
   ensures \forall Map e, State s, Tuple index;
     At(t, index, e) && Coordinates(t, indices, e, s) ==> Indices(indices, e, s) == index; @/
void coordinates_name_cell(Id t, Id indices)
{
    /@ assert \forall Map e, State s, Tuple index, integer j;
         At(t, index, e) && Coordinates(t, indices, e, s) && 0 <= j < K(t) ==>
           OnAxis(t, indices, j, e, s) && \nth(Indices(indices, e, s), j) == \nth(index, j); @/
}

/@ requires Listed(indices, K(t));
   assigns \nothing;
   ensures \forall Map e, State s, Tuple index;
     At(t, index, e) && Numeric(index) && Indices(indices, e, s) == index ==>
       Coordinates(t, indices, e, s); @/
void cell_has_coordinates(Id t, Id indices)
{
}
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures variable: \result ==> \forall Map e, State s; Index(id, e, s) == Get(e, id); */
static bool value_is_looked_up(const Arena *arena, Id id)
{
    return node_read(arena, id).op == OP_VAR;
}

/* The equation of one coordinate. Its first operand is ERR if the axis has no variable. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures equation: \result.a != ERR ==>
      \result.form == FORM_EQUAL && \result.c == NIL && \result.d == NIL &&
      Equates(\result.a, \result.b, t, indices, axis); */
static Formula axis_equation(const Arena *arena, Id t, Id indices, int axis)
{
    Definition definition = definition_read(arena, t);
    if (axis < 0 || axis >= definition.rank || !value_is_looked_up(arena, definition.first + axis))
        return (Formula){.a = ERR};
    Id index = list_at(arena, indices, axis);
    //@ ghost variable_equates(definition.first + axis, index, t, indices, axis);
    return (Formula){FORM_EQUAL, TYPE_VOID, definition.first + axis, index, NIL, NIL};
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures equal: \result ==> \forall Map e, State s; Holds(facts, e) ==> OnAxis(t, indices, axis, e, s); */
static bool index_is_coordinate(Core core, Facts facts, Id t, Id indices, int axis)
{
    Formula equation = axis_equation(core.arena, t, indices, axis);
    return equation.a != ERR && facts_imply(core, facts, equation);
}

bool indices_name_cell(Core core, Facts facts, Id t, Id indices)
{
    int rank = definition_read(core.arena, t).rank;
    /*@ loop invariant 0 <= axis;
        loop invariant \forall Map e, State s, integer j;
          Holds(facts, e) && 0 <= j < axis ==> OnAxis(t, indices, j, e, s);
        loop assigns axis;
        loop variant rank - axis; */
    for (int axis = 0; axis < rank; axis++)
        if (!index_is_coordinate(core, facts, t, indices, axis))
            return false;
    //@ assert \forall Map e, State s; rank >= 0 && Holds(facts, e) ==> Coordinates(t, indices, e, s);
    if (rank < 0 || !list_has_length(core.arena, indices, rank))
        return false;
    //@ ghost coordinates_name_cell(t, indices);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts) && 0 <= axis < K(t);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: \forall Map e, State s;
      Holds(facts, e) && Coordinates(t, indices, e, s) ==> Holds(\result, e); */
static Facts facts_on_axis(Core core, Facts facts, Id t, Id indices, int axis)
{
    //@ assert \forall Map e, State s; Coordinates(t, indices, e, s) ==> OnAxis(t, indices, axis, e, s);
    Formula equation = axis_equation(core.arena, t, indices, axis);
    if (equation.a == ERR)
        return facts;
    Facts more = facts_with(core, facts, equation);
    /*@ assert \forall Map e, State s; Coordinates(t, indices, e, s) ==>
          Relates(equation.form, equation.type, Index(equation.a, e, s), Index(equation.b, e, s),
                  Index(equation.c, e, s), Index(equation.d, e, s)); */
    return more;
}

Facts facts_at_access(Core core, Facts facts, Id t, Id indices)
{
    int rank = definition_read(core.arena, t).rank;
    Facts more = facts;
    /*@ loop invariant 0 <= axis && Usable(more);
        loop invariant \forall Map e, State s;
          Holds(facts, e) && Coordinates(t, indices, e, s) ==> Holds(more, e);
        loop assigns axis, more;
        loop variant rank - axis; */
    for (int axis = 0; axis < rank; axis++)
        more = facts_on_axis(core, more, t, indices, axis);
    if (rank < 0 || !list_has_length(core.arena, indices, rank))
        return facts;
    //@ ghost cell_has_coordinates(t, indices);
    return more;
}

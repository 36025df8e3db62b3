#include "primitives/kernel/logic/scan.h"

Node node_read(const Arena *arena, Id id)
{
    return arena_get(arena, 0 <= id && id < arena->count ? id : NIL);
}

Node node_fields(const Arena *arena, Id id)
{
    return node_read(arena, id);
}

bool node_is_variable(const Arena *arena, Id id)
{
    return node_read(arena, id).op == OP_VAR;
}

/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures scalar: \result ==> \forall Map e, State s; Indices(id, e, s) == Indices(id, e, Faulted); */
static bool indices_are_scalar(const Arena *arena, Id id, int depth)
{
    Node node = node_read(arena, id);
    return node.op == OP_NIL ||
           (depth > 0 && node.op == OP_CONS && expression_is_scalar(arena, node.a, depth - 1) &&
            indices_are_scalar(arena, node.b, depth - 1));
}

/* See selectors.h. */
/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures scalar: \result ==> Scalar(id); */
static bool node_is_selection(const Arena *arena, Id id, int depth)
{
    Node node = node_read(arena, id);
    return depth > 0 && node.op == OP_TENSOR && node.k != 0 && indices_are_scalar(arena, node.b, depth - 1);
}

bool expression_is_scalar(const Arena *arena, Id id, int depth)
{
    Node node = node_read(arena, id);
    if (node.op == OP_NIL || node.op == OP_INT || node.op == OP_VAR)
        return true;
    if (node.op == OP_TENSOR)
        return depth > 0 && node_is_selection(arena, id, depth - 1);
    return depth > 0 && ((OP_ADD <= node.op && node.op <= OP_IF_THEN_ELSE) || node.op == OP_MATH) &&
           expression_is_scalar(arena, node.a, depth - 1) && expression_is_scalar(arena, node.b, depth - 1) &&
           expression_is_scalar(arena, node.c, depth - 1);
}

bool formula_is_scalar(const Arena *arena, Formula formula)
{
    //@ assert Means(NIL);
    return expression_is_scalar(arena, formula.a, SCAN_DEPTH) &&
           expression_is_scalar(arena, formula.b, SCAN_DEPTH) &&
           expression_is_scalar(arena, formula.c, SCAN_DEPTH) &&
           expression_is_scalar(arena, formula.d, SCAN_DEPTH);
}

bool indices_lack(const Arena *arena, Id id, Id variable, int depth)
{
    Node node = node_read(arena, id);
    if (depth <= 0)
        return false;
    if (node.op == OP_CONS)
        return value_lacks(arena, node.a, variable, depth - 1) &&
               indices_lack(arena, node.b, variable, depth - 1);
    if (node.op == OP_BUFFER)
        return indices_lack(arena, node.a, variable, depth - 1);
    return node.op != OP_REGION || indices_lack(arena, node.b, variable, depth - 1);
}

bool value_lacks(const Arena *arena, Id id, Id variable, int depth)
{
    Node node = node_read(arena, id);
    if (depth <= 0)
        return false;
    if (node.op < OP_LOAD)
        return id != variable;
    if (node.op == OP_LOAD || node.op == OP_TENSOR)
        return indices_lack(arena, node.b, variable, depth - 1);
    return node.a != variable && value_lacks(arena, node.a, variable, depth - 1) &&
           value_lacks(arena, node.b, variable, depth - 1) && value_lacks(arena, node.c, variable, depth - 1);
}

/* By induction on the number of iterations. */
/*@ ghost
/@ requires A(loop) != v && StatementLacks(C(loop), v);
   requires ValueLacks(A(B(loop)), v) && ValueLacks(B(B(loop)), v) && ValueLacks(C(B(loop)), v);
   assigns \nothing;
   ensures LoopLacks(loop, v); @/
void iterations_lack(Id loop, Id v)
{
    /@ loop invariant \forall Map e, State s, integer x, n;
         n <= i ==> Upto(loop, n, Bind(e, v, x), s) == Upto(loop, n, e, s);
       loop assigns i;
       loop variant UINT64_MAX - i; @/
    for (uint64_t i = 0; i != UINT64_MAX; i++) {
        /@ assert \forall Map e, State s, integer x, y;
             X(C(loop), Bind(Bind(e, v, x), A(loop), y), s) == X(C(loop), Bind(e, A(loop), y), s); @/
    }
}
*/

bool loop_lacks(const Arena *arena, Id id, Id variable, int depth)
{
    Node loop = node_fields(arena, id);
    Node range = node_fields(arena, loop.b);
    if (depth <= 0 || loop.a == variable || !value_lacks(arena, range.a, variable, depth - 1) ||
        !value_lacks(arena, range.b, variable, depth - 1) ||
        !value_lacks(arena, range.c, variable, depth - 1) ||
        !statement_lacks(arena, loop.c, variable, depth - 1))
        return false;
    //@ ghost iterations_lack(id, variable);
    return true;
}

/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures lacks: \result ==> \forall boolean first, Map e, State s, integer x;
      Entered(list, stage, first, Bind(e, variable, x), s) == Entered(list, stage, first, e, s); */
static bool block_lacks(const Arena *arena, Id list, Id stage, Id variable, int depth)
{
    Node iterators = node_read(arena, list);
    Node parts = node_fields(arena, stage);
    if (depth <= 0)
        return false;
    if (iterators.op != OP_CONS)
        return statement_lacks(arena, parts.a, variable, depth - 1) &&
               statement_lacks(arena, parts.b, variable, depth - 1) &&
               statement_lacks(arena, parts.c, variable, depth - 1) &&
               statement_lacks(arena, parts.d, variable, depth - 1);
    Node iterator = node_fields(arena, iterators.a);
    return iterator.a != variable && value_lacks(arena, iterator.b, variable, depth - 1) &&
           value_lacks(arena, iterator.c, variable, depth - 1) &&
           block_lacks(arena, iterators.b, stage, variable, depth - 1);
}

bool statement_lacks(const Arena *arena, Id id, Id variable, int depth)
{
    Node node = node_read(arena, id);
    if (depth <= 0)
        return false;
    int rest = depth - 1;
    switch (node.op) {
    case OP_STORE:
        return indices_lack(arena, node.b, variable, rest) && value_lacks(arena, node.c, variable, rest);
    case OP_CONS:
    case OP_SEQUENCE:
        return statement_lacks(arena, node.a, variable, rest) &&
               statement_lacks(arena, node.b, variable, rest);
    case OP_IF:
        return value_lacks(arena, node.a, variable, rest) && statement_lacks(arena, node.b, variable, rest) &&
               statement_lacks(arena, node.c, variable, rest);
    case OP_BIND:
        return node.a != variable && value_lacks(arena, node.b, variable, rest) &&
               statement_lacks(arena, node.c, variable, rest);
    case OP_ALLOCATE:
        return statement_lacks(arena, node.a, variable, rest) &&
               statement_lacks(arena, node.c, variable, rest);
    case OP_EVALUATE: return value_lacks(arena, node.a, variable, rest);
    case OP_FOR: return loop_lacks(arena, id, variable, rest);
    case OP_BLOCK:
        return value_lacks(arena, node.b, variable, rest) &&
               block_lacks(arena, node.a, node.c, variable, rest);
    case OP_BUFFER: return indices_lack(arena, node.a, variable, rest);
    case OP_MATCH:
        return indices_lack(arena, node.a, variable, rest) && indices_lack(arena, node.b, variable, rest);
    default: return node.op == OP_NIL;
    }
}

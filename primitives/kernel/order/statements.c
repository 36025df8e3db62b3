#include "primitives/kernel/order/statements.h"

/*@ predicate SameBounds(Facts facts, integer i, integer j) =
      A(i) == A(j) && TypeOf(A(i)) == TypeOf(A(j)) && \forall Map e, State s; Holds(facts, e) ==>
        Start(i, e, s) == Start(j, e, s) && Extent(i, e, s) == Extent(j, e, s) &&
        Step(i, e, s) == Step(j, e, s);
    predicate SameEntry(Facts facts, integer i, integer i_stage, integer j, integer j_stage) =
      \forall boolean first, Map e, State s; Holds(facts, e) ==>
        Entered(i, i_stage, first, e, s) == Entered(j, j_stage, first, e, s);
    predicate SameClose(integer i, integer j) =
      \forall State before, s; Closed(i, before, s) == Closed(j, before, s);
*/

/*@ ghost
/@ requires InLoop(inner, facts, i);
   requires SameBounds(facts, i, j);
   requires Same(inner, C(i), C(j));
   assigns \nothing;
   ensures \forall Map e, State s, integer n;
     Holds(facts, e) && Runs(i, e, s) && n <= Extent(i, e, s) && n <= UINT64_MAX ==>
       Upto(i, n, e, s) == Upto(j, n, e, s); @/
void iterations_match(Facts facts, Facts inner, Id i, Id j)
{
    /@ loop invariant \forall Map e, State s, integer n;
         Holds(facts, e) && Runs(i, e, s) && n <= Extent(i, e, s) && n <= done ==>
           Upto(i, n, e, s) == Upto(j, n, e, s);
       loop assigns done;
       loop variant UINT64_MAX - done; @/
    for (uint64_t done = 0; done != UINT64_MAX; done++);
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures same: \result ==> SameBounds(facts, i, j); */
static bool bounds_match(Core core, Facts facts, Id i, Id j)
{
    Node one = node_fields(core.arena, i);
    Node other = node_fields(core.arena, j);
    Node range = node_fields(core.arena, one.b);
    Node other_range = node_fields(core.arena, other.b);
    return one.a == other.a && expressions_match(core, facts, range.a, other_range.a, WALK_DEPTH) &&
           expressions_match(core, facts, range.b, other_range.b, WALK_DEPTH) &&
           expressions_match(core, facts, range.c, other_range.c, WALK_DEPTH);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(i) == OP_FOR;
    requires kind: OpOf(j) == OP_FOR;
    decreases depth;
    assigns \nothing;
    ensures same: \result ==> Same(facts, i, j); */
static bool loops_match(Core core, Facts facts, Tiles tiling, Id i, Id j, int depth)
{
    Node one = node_read(core.arena, i);
    Node other = node_read(core.arena, j);
    Facts inner = facts_in_loop(core, facts, i);
    if (depth <= 0 || !bounds_match(core, facts, i, j) ||
        !statements_match(core, inner, tiling, one.c, other.c, depth - 1))
        return false;
    //@ ghost iterations_match(facts, inner, i, j);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures same: \result ==> Same(facts, i, j);
    ensures window: \result ==> OpOf(i) == OP_MATCH && OpOf(j) == OP_MATCH && A(i) == A(j); */
static bool window_matches(Core core, Facts facts, Id i, Id j)
{
    Node one = node_read(core.arena, i);
    Node other = node_read(core.arena, j);
    return one.op == OP_MATCH && other.op == OP_MATCH && one.a == other.a &&
           node_fields(core.arena, one.b).a == node_fields(core.arena, other.b).a &&
           indices_match(core, facts, one.b, other.b, WALK_DEPTH);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures same: \result ==> Same(facts, i, j);
    ensures closed: \result ==> SameClose(i, j); */
static bool declarations_match(Core core, Facts facts, Id i, Id j, int depth)
{
    if (i == j)
        return true;
    Node one = node_read(core.arena, i);
    Node other = node_read(core.arena, j);
    return depth > 0 && one.op == OP_CONS && other.op == OP_CONS &&
           (one.a == other.a || window_matches(core, facts, one.a, other.a)) &&
           declarations_match(core, facts, one.b, other.b, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures same: \result ==> \forall boolean first, Map e, State s; Holds(facts, e) ==>
      Staged(i, first, e, s) == Staged(j, first, e, s); */
static bool stages_match(Core core, Facts facts, Tiles tiling, Id i, Id j, int depth)
{
    Node one = node_fields(core.arena, i);
    Node other = node_fields(core.arena, j);
    return depth > 0 && declarations_match(core, facts, one.a, other.a, WALK_DEPTH) &&
           declarations_match(core, facts, one.b, other.b, WALK_DEPTH) &&
           statements_match(core, facts, tiling, one.c, other.c, depth - 1) &&
           statements_match(core, facts, tiling, one.d, other.d, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures variable: \result ==> A(i) == A(j);
    ensures same: \result ==> \forall Map e, State s; Holds(facts, e) ==>
      Index(C(i), e, s) == Index(C(j), e, s) && Minimum(i, i_stage, e, s) == Minimum(j, j_stage, e, s); */
static bool iterator_matches(Core core, Facts facts, Id i, Id i_stage, Id j, Id j_stage)
{
    const Arena *arena = core.arena;
    Node one = node_fields(arena, i);
    Node other = node_fields(arena, j);
    return one.a == other.a && one.k == other.k &&
           (node_fields(arena, node_fields(arena, i_stage).c).op == OP_NIL) ==
               (node_fields(arena, node_fields(arena, j_stage).c).op == OP_NIL) &&
           expressions_match(core, facts, one.b, other.b, WALK_DEPTH) &&
           expressions_match(core, facts, one.c, other.c, WALK_DEPTH);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures same: \result ==> SameEntry(facts, i, i_stage, j, j_stage); */
static bool entries_match(Core core, Facts facts, Tiles tiling, Id i, Id i_stage, Id j, Id j_stage, int depth)
{
    Node one = node_read(core.arena, i);
    Node other = node_read(core.arena, j);
    if (depth <= 0 || one.op != other.op)
        return false;
    if (one.op != OP_CONS)
        return stages_match(core, facts, tiling, i_stage, j_stage, depth - 1);
    Node iterator = node_fields(core.arena, one.a);
    return iterator_matches(core, facts, one.a, i_stage, other.a, j_stage) &&
           entries_match(core, facts_in_binding(core, facts, iterator.a, iterator.c), tiling, one.b, i_stage,
                         other.b, j_stage, depth - 1);
}

/* A loop, since a sequence may be of any length. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures same: \result ==> Same(facts, i, j); */
static bool sequences_match(Core core, Facts facts, Tiles tiling, Id i, Id j, int depth)
{
    Id rest = i;
    Id other_rest = j;
    if (depth <= 0)
        return false;
    /*@ loop invariant Same(facts, rest, other_rest) ==> Same(facts, i, j);
        loop assigns left, rest, other_rest;
        loop variant left; */
    for (int left = INT32_MAX; left > 0 && rest != other_rest; left--) {
        Node one = node_read(core.arena, rest);
        Node other = node_read(core.arena, other_rest);
        if (one.op != OP_SEQUENCE || other.op != OP_SEQUENCE)
            break;
        if (!statements_match(core, facts, tiling, one.a, other.a, depth - 1))
            return false;
        //@ assert Same(facts, one.b, other.b) ==> Same(facts, rest, other_rest);
        rest = one.b;
        other_rest = other.b;
    }
    return statements_match(core, facts, tiling, rest, other_rest, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(i) == OpOf(j);
    decreases depth;
    assigns \nothing;
    ensures same: \result ==> Same(facts, i, j); */
static bool parts_match(Core core, Facts facts, Tiles tiling, Id i, Id j, int depth)
{
    Node one = node_read(core.arena, i);
    Node other = node_read(core.arena, j);
    if (depth <= 0)
        return false;
    int rest = depth - 1;
    if (one.op == OP_BIND)
        return one.a == other.a && expressions_match(core, facts, one.b, other.b, rest) &&
               statements_match(core, facts_without(core, facts, one.a), tiling, one.c, other.c, rest);
    if (one.op == OP_BLOCK)
        return expressions_match(core, facts, one.b, other.b, rest) &&
               entries_match(core, facts_where(core, facts, other.b), tiling, one.a, one.c, other.a, other.c,
                             rest);
    switch (one.op) {
    case OP_STORE:
        return one.a == other.a && indices_match(core, facts, one.b, other.b, rest) &&
               expressions_match(core, facts, one.c, other.c, rest);
    case OP_SEQUENCE: return sequences_match(core, facts, tiling, i, j, rest);
    case OP_IF:
        return expressions_match(core, facts, one.a, other.a, rest) &&
               statements_match(core, facts, tiling, one.b, other.b, rest) &&
               statements_match(core, facts, tiling, one.c, other.c, rest);
    case OP_ALLOCATE: return one.a == other.a && statements_match(core, facts, tiling, one.c, other.c, rest);
    case OP_EVALUATE: return expressions_match(core, facts, one.a, other.a, rest);
    case OP_FOR: return loops_match(core, facts, tiling, i, j, rest);
    default: return false;
    }
}

/* The branch of an `if` that always holds, or else the statement itself. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures same: Same(facts, id, \result); */
static Id statement_unguarded(Core core, Facts facts, Id id)
{
    Node node = node_read(core.arena, id);
    return node.op == OP_IF &&
                   facts_imply(core, facts, (Formula){FORM_TRUE, TYPE_VOID, node.a, NIL, NIL, NIL})
               ? node.b
               : id;
}

bool statements_match(Core core, Facts facts, Tiles tiling, Id i, Id j, int depth)
{
    if (i == j)
        return true;
    if (depth <= 0)
        return false;
    if (i == tiling.flat) {
        Innermost innermost = tiling_descend(core, facts, tiling, j);
        return innermost.body != ERR &&
               statements_match(core, innermost.facts, tiling, node_fields(core.arena, i).c, innermost.body,
                                depth - 1);
    }
    Id unguarded = statement_unguarded(core, facts, j);
    if (unguarded != j)
        return statements_match(core, facts, tiling, i, unguarded, depth - 1);
    unguarded = statement_unguarded(core, facts, i);
    if (unguarded != i)
        return statements_match(core, facts, tiling, unguarded, j, depth - 1);
    return node_fields(core.arena, i).op == node_fields(core.arena, j).op &&
           parts_match(core, facts, tiling, i, j, depth - 1);
}

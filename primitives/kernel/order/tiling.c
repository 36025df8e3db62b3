/* Each level of the nest is shown to do its range of the flat loop, given that the level below does its
 * own. */
#include "primitives/kernel/order/tiling.h"

/*@ // The first k iterations of the flat loop, or all if it has fewer.
    logic State First(integer flat, integer k, Map e, State s) =
      Upto(flat, \min(k, \min(Size(flat, e), UINT64_MAX)), e, s);

    // The statement does the `width` iterations that begin at `start`.
    predicate Walks(Facts facts, integer i, integer flat, integer start, integer width) =
      \forall Map e, State s; Holds(facts, e) ==>
        X(i, e, First(flat, Int(start, e), e, s)) == First(flat, Int(start, e) + Int(width, e), e, s);

    // After n parts of this width. Iteration n of the loop does the next part.
    logic State Parts(integer flat, integer start, integer width, integer n, Map e, State s) =
      First(flat, Int(start, e) + Times(n, Int(width, e)), e, s);
    predicate Strides(Facts facts, integer loop, integer flat, integer start, integer width, integer n) =
      \forall Map e, State s; Holds(facts, e) && n < Size(loop, e) ==>
        X(C(loop), Bind(e, A(loop), n), Parts(flat, start, width, n, e, s)) ==
          Parts(flat, start, width, n + 1, e, s);

    predicate FirstLacks(integer flat, integer v) =
      \forall Map e, State s, integer x, k; First(flat, k, Bind(e, v, x), s) == First(flat, k, e, s);

    // In iteration n of the loop the inner facts hold, and `part` is start + n * width.
    predicate Cuts(Facts facts, Facts inner, integer loop, integer start, integer part, integer width) =
      \forall Map e, integer n; Holds(facts, e) && 0 <= n < Size(loop, e) ==>
        Holds(inner, Bind(e, A(loop), n)) && Int(width, Bind(e, A(loop), n)) == Int(width, e) &&
        Int(part, Bind(e, A(loop), n)) == Int(start, e) + Times(n, Int(width, e));
*/

/*@ ghost
/@ requires Cuts(facts, inner, loop, start, part, width);
   requires FirstLacks(flat, A(loop));
   assigns \nothing;
   ensures Walks(inner, C(loop), flat, part, width) ==> Strides(facts, loop, flat, start, width, n); @/
void one_part(Facts facts, Facts inner, Id loop, Id flat, Id start, Id part, Id width, uint64_t n)
{
    /@ assert \forall Map e, State s; Holds(facts, e) && n < Size(loop, e) ==>
         \let bound = Bind(e, A(loop), n);
         Parts(flat, start, width, n, e, s) == First(flat, Int(part, bound), bound, s); @/
    /@ assert \forall Map e, State s; Holds(facts, e) && n < Size(loop, e) ==>
         \let bound = Bind(e, A(loop), n);
         Parts(flat, start, width, n + 1, e, s) ==
           First(flat, Int(part, bound) + Int(width, bound), bound, s); @/
}

/@ requires Cuts(facts, inner, loop, start, part, width);
   requires FirstLacks(flat, A(loop));
   requires Plain(facts, loop);
   assigns \nothing;
   ensures Walks(inner, C(loop), flat, part, width) ==>
     \forall Map e, State s, integer n; Holds(facts, e) && 0 <= n <= Size(loop, e) && n <= UINT64_MAX ==>
       Upto(loop, n, e, First(flat, Int(start, e), e, s)) == Parts(flat, start, width, n, e, s); @/
void all_parts(Facts facts, Facts inner, Id loop, Id flat, Id start, Id part, Id width)
{
    /@ loop invariant Walks(inner, C(loop), flat, part, width) ==>
         \forall Map e, State s, integer n; Holds(facts, e) && 0 <= n <= Size(loop, e) && n <= i ==>
           Upto(loop, n, e, First(flat, Int(start, e), e, s)) == Parts(flat, start, width, n, e, s);
       loop assigns i;
       loop variant UINT64_MAX - i; @/
    for (uint64_t i = 0; i != UINT64_MAX; i++) {
        /@ assert \forall Map e, State s; Holds(facts, e) ==>
             Upto(loop, i + 1, e, s) == X(C(loop), Bind(e, A(loop), i), Upto(loop, i, e, s)); @/
        one_part(facts, inner, loop, flat, start, part, width, i);
    }
}

/@ requires Cuts(facts, inner, loop, whole.a, part.a, part.b);
   requires FirstLacks(flat, A(loop)) && Plain(facts, loop);
   requires \forall Map e; Holds(facts, e) ==>
     0 <= Size(loop, e) <= UINT64_MAX && Int(whole.b, e) == Times(Size(loop, e), Int(part.b, e));
   assigns \nothing;
   ensures Walks(inner, C(loop), flat, part.a, part.b) ==> Walks(facts, loop, flat, whole.a, whole.b); @/
void parts_walk(Facts facts, Facts inner, Id loop, Id flat, Node whole, Node part)
{
    all_parts(facts, inner, loop, flat, whole.a, part.a, part.b);
    /@ assert \forall Map e, State s; Holds(facts, e) ==>
         First(flat, Int(whole.a, e) + Int(whole.b, e), e, s) ==
           Parts(flat, whole.a, part.b, Size(loop, e), e, s); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(inner);
    requires Plain(facts, loop);
    requires InLoop(inner, facts, loop);
    assigns \nothing;
    ensures cuts: \result ==> Cuts(facts, inner, loop, start, part, width); */
static bool loop_cuts(Core core, Facts inner, Id loop, Id start, Id part, Id width) /*@ ghost (Facts facts) */
{
    Id variable = node_fields(core.arena, loop).a;
    /*@ assert \forall Map e, integer n; Holds(facts, e) && 0 <= n < Size(loop, e) ==>
          Runs(loop, e, Faulted) && Holds(inner, Bind(e, A(loop), n)); */
    return node_is_variable(core.arena, variable) && value_lacks(core.arena, start, variable, SCAN_DEPTH) &&
           value_lacks(core.arena, width, variable, SCAN_DEPTH) &&
           facts_imply(core, inner, (Formula){FORM_AFFINE, TYPE_VOID, part, start, variable, width});
}

/* Whether the parts make up the whole. The loop is plain, so its start stands for 0 in the formulas. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures plain: \result ==> Plain(facts, loop);
    ensures product: \result ==> \forall Map e; Holds(facts, e) ==>
      0 <= Size(loop, e) <= UINT64_MAX && Int(whole, e) == Times(Size(loop, e), Int(width, e)); */
static bool loop_fills(Core core, Facts facts, Id loop, Id whole, Id width)
{
    Node range = node_fields(core.arena, node_fields(core.arena, loop).b);
    return loop_is_plain(core, facts, loop) &&
           facts_imply(core, facts, (Formula){FORM_AT_MOST, TYPE_VOID, range.a, range.b, NIL, NIL}) &&
           facts_imply(core, facts, (Formula){FORM_AFFINE, TYPE_VOID, whole, range.a, range.b, width});
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires Usable(inner);
    requires InLoop(inner, facts, loop);
    assigns \nothing;
    ensures walks: \result && Walks(inner, C(loop), flat, part.a, part.b) ==>
      Walks(facts, loop, flat, whole.a, whole.b); */
static bool level_walks(Core core, Facts facts, Facts inner, Id loop, Id flat, Node whole, Node part)
{
    if (!loop_fills(core, facts, loop, whole.b, part.b) ||
        !loop_cuts(core, inner, loop, whole.a, part.a, part.b) /*@ ghost (facts) */ ||
        !loop_lacks(core.arena, flat, node_fields(core.arena, loop).a, SCAN_DEPTH))
        return false;
    //@ ghost parts_walk(facts, inner, loop, flat, whole, part);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures idle: \result ==> \forall Map e, State s;
      Holds(facts, e) && Number(Int(position, e)) && Number(Int(end, e)) &&
      Int(end, e) <= Int(position, e) ==> X(body, e, s) == s; */
static bool padding_is_idle(Core core, Facts facts, Id body, Id position, Id end)
{
    if (facts_imply(core, facts, (Formula){FORM_LESS, TYPE_VOID, position, end, NIL, NIL}))
        return true;
    return statement_is_idle(core, facts_comparing(core, facts, FORM_AT_MOST, end, position), body,
                             WALK_DEPTH);
}

/* The extent of the flat loop is an operand of the equation only so that it is shown to be a number. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures one: \result ==> \forall Map e; Holds(facts, e) ==>
      Int(range.b, e) == 1 && Number(Int(range.a, e)) && Number(Size(flat, e));
    ensures next: \result ==> \forall Map e, State s; Holds(facts, e) ==> \let k = Int(range.a, e);
      First(flat, k + 1, e, s) ==
        (k < Size(flat, e) ? X(C(flat), Bind(e, A(flat), k), First(flat, k, e, s)) : First(flat, k, e, s)); */
static bool range_is_one_iteration(Core core, Facts facts, Id flat, Node range)
{
    Node bounds = node_fields(core.arena, node_fields(core.arena, flat).b);
    return loop_is_plain(core, facts, flat) &&
           facts_imply(core, facts, (Formula){FORM_EQUAL, TYPE_VOID, range.b, NIL, bounds.b, NIL}) &&
           facts_imply(core, facts, (Formula){FORM_AT_MOST, TYPE_VOID, bounds.a, range.a, NIL, NIL});
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: \result.body != ERR ==> Usable(\result.facts);
    ensures walks: \result.body != ERR && Same(\result.facts, C(flat), \result.body) ==>
      Walks(facts, body, flat, range.a, range.b); */
static Innermost body_walks(Core core, Facts facts, Id body, Id flat, Node range)
{
    Node loop = node_fields(core.arena, flat);
    Id end = node_fields(core.arena, loop.b).b;
    if (!range_is_one_iteration(core, facts, flat, range) ||
        !statement_lacks(core.arena, body, loop.a, SCAN_DEPTH) ||
        !padding_is_idle(core, facts, body, range.a, end))
        return (Innermost){ERR, facts};
    Facts live =
        facts_in_binding(core, facts_comparing(core, facts, FORM_LESS, range.a, end), loop.a, range.a);
    /*@ assert \forall Map e; Holds(facts, e) && Int(range.a, e) < Size(flat, e) ==>
          Holds(live, Bind(e, A(flat), Int(range.a, e))); */
    return (Innermost){body, live};
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures usable: \result.body != ERR ==> Usable(\result.facts);
    ensures walks: \result.body != ERR && Same(\result.facts, C(flat), \result.body) ==>
      Walks(facts, nest, flat, whole.a, whole.b); */
static Innermost nest_walks(Core core, Facts facts, Id nest, Id flat, Node whole, Id parts, int depth)
{
    if (parts == NIL)
        return body_walks(core, facts, nest, flat, whole);
    Node list = node_fields(core.arena, parts);
    Node part = node_fields(core.arena, list.a);
    Facts inner = facts_in_loop(core, facts, nest);
    if (depth <= 0 || !level_walks(core, facts, inner, nest, flat, whole, part))
        return (Innermost){ERR, facts};
    return nest_walks(core, inner, node_fields(core.arena, nest).c, flat, part, list.b, depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures covers: \result ==> \forall Map e, State s; Holds(facts, e) ==>
      First(flat, Int(whole.a, e), e, s) == s &&
      First(flat, Int(whole.a, e) + Int(whole.b, e), e, s) == X(flat, e, s); */
static bool range_covers(Core core, Facts facts, Id flat, Node whole)
{
    Id end = node_fields(core.arena, node_fields(core.arena, flat).b).b;
    return loop_is_plain(core, facts, flat) &&
           facts_imply(core, facts, (Formula){FORM_FALSE, TYPE_VOID, whole.a, NIL, NIL, NIL}) &&
           facts_imply(core, facts, (Formula){FORM_AT_MOST, TYPE_VOID, end, whole.b, NIL, NIL});
}

Innermost tiling_descend(Core core, Facts facts, Tiles tiling, Id nest)
{
    Node list = node_fields(core.arena, tiling.ranges);
    Node whole = node_fields(core.arena, list.a);
    if (!range_covers(core, facts, tiling.flat, whole))
        return (Innermost){ERR, facts};
    return nest_walks(core, facts, nest, tiling.flat, whole, list.b, WALK_DEPTH);
}

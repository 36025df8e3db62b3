/* The walk follows the definition of Contained, with a function for each of its cases. */
#include "primitives/kernel/state/footprints.h"

#include "primitives/kernel/logic/conditions.h"
#include "primitives/kernel/logic/loops.h"

/*@ // The regions mean in e what they do outside.
    predicate Mirrors(Footprint w, Map outer, Map e) =
      \forall Tuple index; Boxed(w, index, e) ==> Boxed(w, index, outer);
    predicate Contains(Facts facts, Footprint w, integer i) = \forall Map outer, e;
      Holds(facts, e) && Mirrors(w, outer, e) ==> Contained(w, outer, i, e);
    predicate FootprintLacks(Footprint w, integer v) = \forall Map outer, e, integer x;
      Mirrors(w, outer, e) ==> Mirrors(w, outer, Bind(e, v, x));
    predicate Accesses(Footprint w, integer i) = OpOf(i) == w.op && A(i) == w.buffer;
*/

/*@ requires Models(core.arena);
    requires Usable(facts) && (footprint.op == OP_LOAD || footprint.op == OP_STORE);
    decreases depth;
    assigns \nothing;
    ensures contains: \result ==> Contains(facts, footprint, id); */
static bool node_is_contained(Core core, Facts facts, Footprint footprint, Id id, int depth);

/*@ requires Models(arena);
    assigns \nothing;
    ensures lacks: \result ==> \forall Map e, Tuple index, integer x;
      \length(index) == rank && InRegion(region, index, Bind(e, variable, x)) ==>
        InRegion(region, index, e); */
static bool region_lacks(const Arena *arena, Id region, int rank, Id variable)
{
    Id ranges = node_fields(arena, region).b;
    /*@ loop invariant 0 <= axis;
        loop invariant \forall integer j; 0 <= j < axis ==>
          ValueLacks(A(Item(ranges, j)), variable) && ValueLacks(B(Item(ranges, j)), variable);
        loop assigns axis;
        loop variant rank - axis; */
    for (int axis = 0; axis < rank; axis++) {
        Node range = node_fields(arena, list_at(arena, ranges, axis));
        if (!value_lacks(arena, range.a, variable, SCAN_DEPTH) ||
            !value_lacks(arena, range.b, variable, SCAN_DEPTH))
            return false;
    }
    return true;
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures lacks: \result ==> FootprintLacks(footprint, variable); */
static bool footprint_lacks(const Arena *arena, Footprint footprint, Id variable)
{
    Id extents = node_fields(arena, footprint.buffer).a;
    int rank = indices_count(arena, extents);
    if (rank < 0 || !indices_lack(arena, extents, variable, SCAN_DEPTH) ||
        !region_lacks(arena, footprint.region, rank, variable) ||
        !region_lacks(arena, footprint.other, rank, variable))
        return false;
    /*@ assert \forall Map e, Tuple index, integer x;
          Boxed(footprint, index, Bind(e, variable, x)) ==> Boxed(footprint, index, e); */
    return true;
}

/*@ predicate RangeHolds(Facts facts, integer range, integer index, integer extent) = \forall Map e, State s;
      Holds(facts, e) && 0 <= Index(index, e, s) < Int(extent, e) ==>
        Int(A(range), e) <= Index(index, e, s) < Int(A(range), e) + Int(B(range), e);
*/

/* Whether the range is just the index, or the whole axis. The second needs nothing of the index. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures holds: \result ==> RangeHolds(facts, id, index, extent); */
static bool range_is_plainly_enough(Core core, Facts facts, Id id, Id index, Id extent)
{
    Node range = node_fields(core.arena, id);
    Node width = node_read(core.arena, range.b);
    if (range.a == index && width.op == OP_INT && width.k == 1)
        return expression_is_scalar(core.arena, index, SCAN_DEPTH);
    return scalar_is_zero(core, facts, range.a) &&
           (range.b == extent ||
            facts_imply(core, facts, (Formula){FORM_AT_MOST, TYPE_VOID, extent, range.b, NIL, NIL}));
}

/*@ lemma naturals_span: \forall integer x; 0 <= x <= UINT64_MAX ==>
      Relates(FORM_SPANS, TYPE_UINT64, x, 1, 1, 1);
*/

/* The solver is told that the index is in bounds. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures holds: \result ==> RangeHolds(facts, id, index, extent); */
static bool range_holds_index(Core core, Facts facts, Id id, Id index, Id extent)
{
    Node range = node_fields(core.arena, id);
    if (range_is_plainly_enough(core, facts, id, index, extent))
        return true;
    if (!value_is_number(core, facts, extent))
        return false;
    Facts natural = facts_with(core, facts, (Formula){FORM_SPANS, TYPE_UINT64, index, NIL, NIL, NIL});
    Facts inside = facts_comparing(core, natural, FORM_LESS, index, extent);
    /*@ assert \forall Map e; Holds(facts, e) && 0 <= Int(index, e) < Int(extent, e) ==>
          Relates(FORM_SPANS, TYPE_UINT64, Int(index, e), Int(NIL, e), Int(NIL, e), Int(NIL, e)); */
    //@ assert \forall Map e; Holds(facts, e) && 0 <= Int(index, e) < Int(extent, e) ==> Holds(natural, e);
    return facts_imply(core, inside, (Formula){FORM_WITHIN, TYPE_VOID, index, range.a, range.b, NIL});
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures holds: \result ==> \forall Map e, State s;
      Holds(facts, e) && InShape(Indices(indices, e, s), Shape(buffer, e)) ==>
        InRegion(region, Indices(indices, e, s), e); */
static bool region_holds_access(Core core, Facts facts, Id region, Id buffer, Id indices)
{
    const Arena *arena = core.arena;
    Id ranges = node_fields(arena, region).b;
    Id extents = node_fields(arena, buffer).a;
    int rank = indices_count(arena, extents);
    if (region == NIL || rank < 0 || !list_has_length(arena, indices, rank))
        return false;
    /*@ loop invariant 0 <= axis <= rank;
        loop invariant \forall integer j; 0 <= j < axis ==>
          RangeHolds(facts, Item(ranges, j), Item(indices, j), Item(extents, j));
        loop assigns axis;
        loop variant rank - axis; */
    for (int axis = 0; axis < rank; axis++)
        if (!range_holds_index(core, facts, list_at(arena, ranges, axis), list_at(arena, indices, axis),
                               list_at(arena, extents, axis)))
            return false;
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures boxed: \result && Accesses(footprint, id) ==> \forall Map outer, e, State s;
      Holds(facts, e) && Mirrors(footprint, outer, e) ==> Boxed(footprint, Indices(B(id), e, s), outer); */
static bool access_is_boxed(Core core, Facts facts, Footprint footprint, Id id)
{
    Node node = node_fields(core.arena, id);
    if (node.op != footprint.op || node.a != footprint.buffer)
        return true;
    if (!region_holds_access(core, facts, footprint.region, node.a, node.b) &&
        !region_holds_access(core, facts, footprint.other, node.a, node.b) && !facts_contradict(core, facts))
        return false;
    //@ assert \forall Map e, State s; Holds(facts, e) ==> Boxed(footprint, Indices(node.b, e, s), e);
    return true;
}

/* clang-format off */
#define CONTAINS(kind) \
    requires Models(core.arena); \
    requires Usable(facts) && (footprint.op == OP_LOAD || footprint.op == OP_STORE); \
    requires older: 0 < id && A(id) < id && B(id) < id && C(id) < id && D(id) < id && (kind); \
    decreases depth; \
    assigns \nothing; \
    ensures contains: \result ==> Contains(facts, footprint, id)
/* clang-format on */

/*@ CONTAINS(OpOf(id) == OP_IF || OpOf(id) == OP_IF_THEN_ELSE); */
static bool branches_are_contained(Core core, Facts facts, Footprint footprint, Id id, int depth)
{
    Node node = node_fields(core.arena, id);
    return depth > 0 && node_is_contained(core, facts, footprint, node.a, depth - 1) &&
           node_is_contained(core, facts_in_branch(core, facts, node.a, FORM_TRUE), footprint, node.b,
                             depth - 1) &&
           node_is_contained(core, facts_in_branch(core, facts, node.a, FORM_FALSE), footprint, node.c,
                             depth - 1);
}

/*@ CONTAINS(OpOf(id) == OP_BIND || OpOf(id) == OP_LET); */
static bool let_is_contained(Core core, Facts facts, Footprint footprint, Id id, int depth)
{
    Node node = node_fields(core.arena, id);
    Facts inner = value_is_number(core, facts, node.b) ? facts_in_binding(core, facts, node.a, node.b)
                                                       : facts_without(core, facts, node.a);
    /*@ assert \forall boolean checked, Map e, State s;
          Holds(facts, e) ==> Holds(inner, Bind(e, node.a, V(node.b, checked, e, s))); */
    return depth > 0 && footprint_lacks(core.arena, footprint, node.a) &&
           node_is_contained(core, facts, footprint, node.b, depth - 1) &&
           node_is_contained(core, inner, footprint, node.c, depth - 1);
}

/*@ CONTAINS(OpOf(id) == OP_FOR); */
static bool loop_is_contained(Core core, Facts facts, Footprint footprint, Id id, int depth)
{
    Node node = node_fields(core.arena, id);
    return depth > 0 && footprint_lacks(core.arena, footprint, node.a) &&
           node_is_contained(core, facts, footprint, node.b, depth - 1) &&
           node_is_contained(core, facts_in_loop(core, facts, id), footprint, node.c, depth - 1);
}

/*@ CONTAINS(OpOf(id) == OP_CONS && OpOf(A(id)) == OP_ITERATOR); */
static bool iterators_are_contained(Core core, Facts facts, Footprint footprint, Id id, int depth)
{
    Node node = node_fields(core.arena, id);
    Node iterator = node_fields(core.arena, node.a);
    return depth > 0 && footprint_lacks(core.arena, footprint, iterator.a) &&
           node_is_contained(core, facts, footprint, node.a, depth - 1) &&
           node_is_contained(core, facts_in_binding(core, facts, iterator.a, iterator.c), footprint, node.b,
                             depth - 1);
}

/*@ requires Models(core.arena);
    requires Usable(facts) && (footprint.op == OP_LOAD || footprint.op == OP_STORE);
    decreases depth;
    assigns \nothing;
    ensures contains: \result ==> \forall Map outer, e, inner, State s;
      Holds(facts, e) && Mirrors(footprint, outer, e) && Binds(list, e, s, inner) ==>
        Contained(footprint, outer, stage, inner); */
static bool entry_is_contained(Core core, Facts facts, Footprint footprint, Id list, Id stage, int depth)
{
    Node node = node_fields(core.arena, list);
    Node iterator = node_fields(core.arena, node.a);
    if (depth <= 0)
        return false;
    if (node.op != OP_CONS) {
        /*@ assert \forall Map outer, e, inner, State s; Binds(list, e, s, inner) ==>
              [| inner |] == [| e |] &&
                (Contained(footprint, outer, stage, e) ==> Contained(footprint, outer, stage, inner)); */
        return node_is_contained(core, facts, footprint, stage, depth - 1);
    }
    Facts more = facts_in_binding(core, facts, iterator.a, iterator.c);
    /*@ assert \forall Map e, inner, State s; \let bound = Bind(e, iterator.a, Index(iterator.c, e, s));
          Holds(facts, e) && Binds(list, e, s, inner) ==>
            Holds(more, bound) && Binds(node.b, bound, s, inner); */
    return footprint_lacks(core.arena, footprint, iterator.a) &&
           entry_is_contained(core, more, footprint, node.b, stage, depth - 1);
}

/*@ CONTAINS(OpOf(id) == OP_BLOCK); */
static bool block_is_contained(Core core, Facts facts, Footprint footprint, Id id, int depth)
{
    Node node = node_fields(core.arena, id);
    Facts inner = facts_where(core, facts, node.b);
    return depth > 0 && node_is_contained(core, facts, footprint, node.b, depth - 1) &&
           node_is_contained(core, inner, footprint, node.a, depth - 1) &&
           entry_is_contained(core, inner, footprint, node.a, node.c, depth - 1);
}

/*@ CONTAINS(OpOf(id) != OP_IF && OpOf(id) != OP_IF_THEN_ELSE && OpOf(id) != OP_BIND && OpOf(id) != OP_LET &&
             OpOf(id) != OP_FOR && OpOf(id) != OP_BLOCK &&
             (OpOf(id) != OP_CONS || OpOf(A(id)) != OP_ITERATOR)); */
static bool parts_are_contained(Core core, Facts facts, Footprint footprint, Id id, int depth)
{
    Node node = node_fields(core.arena, id);
    return depth > 0 && access_is_boxed(core, facts, footprint, id) &&
           node_is_contained(core, facts, footprint, node.a, depth - 1) &&
           node_is_contained(core, facts, footprint, node.b, depth - 1) &&
           node_is_contained(core, facts, footprint, node.c, depth - 1) &&
           node_is_contained(core, facts, footprint, node.d, depth - 1);
}

static bool node_is_contained(Core core, Facts facts, Footprint footprint, Id id, int depth)
{
    Node node = node_fields(core.arena, id);
    if (id <= NIL || node.op == OP_BUFFER)
        return true;
    if (depth <= 0)
        return false;
    //@ assert Ordered(id);
    int rest = depth - 1;
    int first = node_fields(core.arena, node.a).op;
    if (node.op == OP_CONS && first == OP_ITERATOR)
        return iterators_are_contained(core, facts, footprint, id, rest);
    switch (node.op) {
    case OP_IF:
    case OP_IF_THEN_ELSE: return branches_are_contained(core, facts, footprint, id, rest);
    case OP_BIND:
    case OP_LET: return let_is_contained(core, facts, footprint, id, rest);
    case OP_FOR: return loop_is_contained(core, facts, footprint, id, rest);
    case OP_BLOCK: return block_is_contained(core, facts, footprint, id, rest);
    default: break;
    }
    return parts_are_contained(core, facts, footprint, id, rest);
}

bool regions_contain(Core core, Facts premises, Footprint footprint, Id stage)
{
    //@ assert \forall Map e; Mirrors(footprint, e, e);
    return (footprint.op == OP_LOAD || footprint.op == OP_STORE) && facts_are_usable(core, premises) &&
           node_is_contained(core, premises, footprint, stage, WALK_DEPTH);
}

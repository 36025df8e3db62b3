#include "primitives/kernel/logic/selectors.h"

#include "primitives/kernel/logic/mentions.h"

enum { MAX_SELECTIONS = 8 };

/*@ predicate Constant(integer i, integer x) =
      \forall boolean checked, Map e, State s; V(i, checked, e, s) == x;
    predicate Compares(integer i, integer op) = \forall Map e;
      Int(i, e) == Operate(op, TYPE_BOOL, TYPE_INT64, 0, \true, Int(A(i), e), Int(B(i), e), 1);
    predicate Screens(integer guard, integer x, integer limit) = \forall Map e;
      Number(Int(limit, e)) ==> (Int(guard, e) == 0 <==> 0 <= Int(x, e) < Int(limit, e));
*/

/*@ requires Models(arena);
    requires natural: 0 <= value;
    assigns \nothing;
    ensures constant: \result ==> Constant(id, value); */
static bool node_is_integer(const Arena *arena, Id id, int value)
{
    Node node = node_read(arena, id);
    return node.op == OP_INT && node.k == value;
}

/*@ requires Models(arena);
    requires order: op == OP_LT || op == OP_GE;
    assigns \nothing;
    ensures compares: \result ==> A(id) == x && Compares(id, op); */
static bool node_compares(const Arena *arena, Id id, int op, Id x)
{
    Node node = node_read(arena, id);
    int type = node_fields(arena, x).type;
    //@ assert Means(NIL);
    return node.op == op && node.type == TYPE_BOOL && node.a == x && node.c == NIL && TYPE_BOOL <= type &&
           type <= TYPE_UINT64;
}

/*@ lemma bounds_screen: \forall integer x, limit; Number(limit) ==>
      (Operate(OP_OR, TYPE_BOOL, TYPE_BOOL, 0, \true,
               Operate(OP_LT, TYPE_BOOL, TYPE_INT64, 0, \true, x, 0, 1),
               Operate(OP_GE, TYPE_BOOL, TYPE_INT64, 0, \true, x, limit, 1), 1) == 0 <==> 0 <= x < limit);
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures screens: \result ==> Screens(id, x, B(B(id))); */
static bool guard_screens(const Arena *arena, Id id, Id x)
{
    Node node = node_read(arena, id);
    if (node.op != OP_OR || node.c != NIL || !node_compares(arena, node.a, OP_LT, x) ||
        !node_compares(arena, node.b, OP_GE, x) || !node_is_integer(arena, node_fields(arena, node.a).b, 0))
        return false;
    //@ assert Means(NIL);
    /*@ assert \forall Map e;
          Int(id, e) == Operate(OP_OR, TYPE_BOOL, TYPE_BOOL, 0, \true, Int(node.a, e), Int(node.b, e), 1); */
    return true;
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures tensor: \result ==> \forall Map e; Int(id, e) == Pure(id, e); */
static bool node_is_tensor(const Arena *arena, Id id)
{
    return node_read(arena, id).op == OP_TENSOR;
}

/*@ ghost
/@ requires t != NIL && One(t) == Other(t) && Unrolls(t) && Pointed(K(t)) && 0 <= K(t);
   requires Constant(B(C(t)), 1) && Constant(C(One(t)), 0) && Screens(A(C(t)), B(One(t)), Limit(t));
   requires ValueLacks(B(One(t)), Clock(t)) && \forall Map e; Int(B(One(t)), e) == Pure(B(One(t)), e);
   requires Mentions(Limit(t), names) && names.fixed <= B(t);
   requires names.first == names.end && names.one < 0 && names.other < 0;
   assigns \nothing;
   ensures Selects(t, names.fixed); @/
void guard_selects(Id t, Names names)
{
    /@ assert \forall Map e; Based(names.fixed, e) ==> Agree(names, e, Scalars); @/
    /@ assert \forall Tuple index; Agree(names, Moment(t, index, 0), Scalars); @/
    /@ assert \forall Tuple index; Int(Limit(t), Moment(t, index, 0)) == Int(Limit(t), Scalars) &&
         Int(B(One(t)), Moment(t, index, 0)) == Given(t, index); @/
    /@ assert \forall integer b, Tuple index; Version(t, b, index, 0) == Given(t, index); @/
    /@ assert \forall integer b, Tuple index;
         Version(t, b, index, 1) == (Guard(t, index, 0) ? 0 : Given(t, index)); @/
}
*/

Id selector_limit(const Arena *arena, Id t, Id fixed)
{
    Definition d = definition_read(arena, t);
    Node pair = node_fields(arena, node_fields(arena, t).a);
    Id limit = node_fields(arena, node_fields(arena, d.guard).b).b;
    Names sizes = {fixed, NIL, NIL, ERR, ERR};
    if (d.rank < 0 || pair.a != pair.b || d.first < fixed || !node_is_integer(arena, d.count, 1) ||
        !node_is_integer(arena, d.one.c, 0) || !node_is_tensor(arena, d.one.b) ||
        !value_lacks(arena, d.one.b, d.clock, SCAN_DEPTH) || !guard_screens(arena, d.guard, d.one.b) ||
        !value_mentions_only(arena, limit, sizes, SCAN_DEPTH))
        return ERR;
    //@ ghost point_binds(d.rank);
    //@ ghost definition_unrolls(arena, t);
    //@ ghost guard_selects(t, sizes);
    return limit;
}

/* As facts_imply, which cannot be used here because it calls this file. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures nil: NilIsOne;
    ensures follows: \result ==> \forall Map e; Holds(facts, e) ==>
      Relates(form, TYPE_VOID, Int(a, e), Int(b, e), 1, 1); */
static bool scalars_relate(Core core, Facts facts, int form, Id a, Id b)
{
    Formula goal = {form, TYPE_VOID, a, b, NIL, NIL};
    return formula_is_scalar(core.arena, goal) && oracle_implies(core, facts, goal);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases room;
    assigns \nothing;
    ensures equal: \result ==> \forall Map e; Holds(facts, e) ==>
      Indices(i, e, Faulted) == Indices(j, e, Faulted); */
static bool scalar_lists_match(Core core, Facts facts, Id i, Id j, int room)
{
    Node one = node_read(core.arena, i);
    Node other = node_read(core.arena, j);
    return i == j || (room > 0 && one.op == OP_CONS && other.op == OP_CONS &&
                      scalars_relate(core, facts, FORM_EQUAL, one.a, other.a) &&
                      scalar_lists_match(core, facts, one.b, other.b, room - 1));
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures equal: \result ==> \forall Map e; Holds(facts, e) ==> Int(i, e) == Int(j, e); */
static bool selections_match(Core core, Facts facts, Id i, Id j)
{
    Node one = node_read(core.arena, i);
    Node other = node_read(core.arena, j);
    return one.op == OP_TENSOR && other.op == OP_TENSOR && one.a == other.a && one.c == other.c &&
           scalar_lists_match(core, facts, one.b, other.b, MAX_AXES);
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures read: \result ==> \forall Map e;
      Int(id, e) == Version(C(id), A(id), Indices(B(id), e, Faulted), Count(C(id))); */
static bool read_is_defined(const Arena *arena, Id id)
{
    Node read = node_read(arena, id);
    return read.op == OP_TENSOR && read.c != NIL && definition_describes(arena, read.c, read.a);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures ranged: \result ==> \forall Map e; Holds(facts, e) ==>
      0 <= Int(id, e) < Int(Limit(C(id)), e) <= UINT64_MAX;
    ensures zero: \result ==> \forall Map e; Int(C(One(C(id))), e) == 0;
    ensures nil: \result ==> NilIsOne; */
static bool read_selects(Core core, Facts facts, Id id)
{
    Id limit = selector_limit(core.arena, node_fields(core.arena, id).c, facts.fixed);
    if (limit == ERR || !read_is_defined(core.arena, id) ||
        !scalars_relate(core, facts, FORM_AT_MOST, NIL, limit))
        return false;
    //@ assert \forall Map e; Holds(facts, e) ==> Int(NIL, e) == 1 && 1 <= Int(limit, e) <= UINT64_MAX;
    //@ assert \forall Map e; Holds(facts, e) ==> Int(limit, e) == Int(limit, Scalars);
    return true;
}

/* An operand of an earlier fact that reads the same cell, or ERR. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures equal: \result != ERR ==> \forall Map e; Holds(facts, e) ==> Int(id, e) == Int(\result, e); */
static Id selection_like(Core core, Facts facts, Id id)
{
    /*@ loop invariant 0 <= i <= facts.count;
        loop assigns i;
        loop variant facts.count - i; */
    for (int i = 0; i < facts.count; i++)
        if (selections_match(core, facts, id, facts.at[i].a))
            return facts.at[i].a;
    return ERR;
}

/*@ ghost
/@ requires NilIsOne && f.d == NIL;
   requires \forall Map e; Holds(facts, e) ==> 0 <= Int(f.a, e) < Int(limit, e) <= UINT64_MAX;
   requires f.form == FORM_WITHIN ? f.c == limit && \forall Map e; Int(f.b, e) == 0 :
     f.form == FORM_EQUAL && f.c == NIL && \forall Map e; Holds(facts, e) ==> Int(f.a, e) == Int(f.b, e);
   assigns \nothing;
   ensures \forall Map e; Holds(facts, e) ==> Satisfied(f, e); @/
void selection_satisfies(Facts facts, Formula f, Id limit)
{
}
*/

/* Its first operand is ERR if the node selects nothing. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures holds: \result.a != ERR ==> \forall Map e; Holds(facts, e) ==> Satisfied(\result, e); */
static Formula selection_fact(Core core, Facts facts, Id id)
{
    const Arena *arena = core.arena;
    if (!read_selects(core, facts, id))
        return (Formula){.a = ERR};
    Definition d = definition_read(arena, node_fields(arena, id).c);
    Id limit = node_fields(arena, node_fields(arena, d.guard).b).b;
    Id like = selection_like(core, facts, id);
    Formula fact = like == ERR ? (Formula){FORM_WITHIN, TYPE_VOID, id, d.one.c, limit, NIL}
                               : (Formula){FORM_EQUAL, TYPE_VOID, id, like, NIL, NIL};
    //@ ghost selection_satisfies(facts, fact, limit);
    return fact;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: Usable(\result);
    ensures holds: \forall Map e; Holds(facts, e) ==> Holds(\result, e); */
static Facts facts_on_selection(Core core, Facts facts, Id id)
{
    Formula fact = selection_fact(core, facts, id);
    if (fact.a == ERR || fact.a == fact.b || facts.count == MAX_FACTS || !formula_is_scalar(core.arena, fact))
        return facts;
    Facts more = facts;
    more.at[facts.count] = fact;
    more.count = facts.count + 1;
    return more;
}

/* The youngest selection in the expression that is older than `below`, or NIL. */
/*@ requires Models(arena);
    decreases depth;
    assigns \nothing; */
static Id selection_in(const Arena *arena, Id id, Id below, int depth)
{
    Node node = node_fields(arena, id);
    if (node.op == OP_TENSOR)
        return id < below ? id : NIL;
    if (depth <= 0 || node.op < OP_ADD)
        return NIL;
    Id one = selection_in(arena, node.a, below, depth - 1);
    Id other = selection_in(arena, node.b, below, depth - 1);
    Id third = selection_in(arena, node.c, below, depth - 1);
    Id younger = one > other ? one : other;
    return younger > third ? younger : third;
}

Facts facts_on_selections(Core core, Facts facts, Formula formula)
{
    Facts more = facts;
    /*@ loop invariant 0 <= i <= 4 && Usable(more) && \forall Map e; Holds(facts, e) ==> Holds(more, e);
        loop assigns i, more;
        loop variant 4 - i; */
    for (int i = 0; i < 4; i++) {
        Id operand = i == 0 ? formula.a : i == 1 ? formula.b : i == 2 ? formula.c : formula.d;
        Id id = selection_in(core.arena, operand, INT32_MAX, SCAN_DEPTH);
        /*@ loop invariant Usable(more) && \forall Map e; Holds(facts, e) ==> Holds(more, e);
            loop assigns left, id, more;
            loop variant left; */
        for (int left = MAX_SELECTIONS; left > 0 && id != NIL; left--) {
            more = facts_on_selection(core, more, id);
            id = selection_in(core.arena, operand, id, SCAN_DEPTH);
        }
    }
    return more;
}

/* The definition agrees with its twin, which has one step less, until its last step. That step is then
 * unfolded. */
#include "primitives/kernel/tensors/epilogues.h"

#include "primitives/kernel/logic/loops.h"
#include "primitives/kernel/tensors/unwinding.h"

/*@ predicate Replaces(integer i, integer j, integer v, integer read) =
      \forall Map e; Pure(i, Bind(e, v, Pure(read, e))) == Pure(j, e);

    // They differ only in their numbers of steps.
    predicate Twins(integer t, integer u) =
      A(t) == A(u) && B(t) == B(u) && K(t) == K(u) && A(C(t)) == A(C(u));
    predicate Abreast(integer t, integer u, integer n) =
      \forall integer b, Tuple index; Version(t, b, index, n) == Version(u, b, index, n);

    // The step n is the last, and gives what the expression does with the clock at n.
    predicate Closes(Facts facts, integer t, integer b, integer n, integer read, integer last) =
      \forall Map e, Tuple index; Holds(facts, e) && At(t, index, e) &&
        Version(t, b, index, Int(n, e)) == Pure(read, e) ==>
          Version(t, b, index, Int(n, e) + 1) == Pure(last, Bind(e, Clock(t), Int(n, e)));
    predicate Precedes(Facts facts, integer u, integer t) = \forall Map e; Holds(facts, e) ==>
      0 <= Int(B(C(u)), e) <= UINT64_MAX && Count(u) == Int(B(C(u)), e) && Count(t) == Count(u) + 1;
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures alike: \result ==> \forall Map e, f;
      Pure(A(i), f) == Pure(A(j), e) && Pure(B(i), f) == Pure(B(j), e) && Pure(C(i), f) == Pure(C(j), e) ==>
        Pure(i, f) == Pure(j, e); */
static bool operators_are_same(const Arena *arena, Id i, Id j)
{
    Node one = node_read(arena, i);
    Node other = node_read(arena, j);
    return ((OP_ADD <= one.op && one.op <= OP_SELECT) || one.op == OP_MATH || one.op == OP_IF_THEN_ELSE) &&
           one.op == other.op && one.type == other.type && one.k == other.k &&
           node_fields(arena, one.a).type == node_fields(arena, other.a).type;
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures replaces: \result ==> Replaces(variable, read, variable, read); */
static bool variable_is_replaced(const Arena *arena, Id variable) /*@ ghost (Id read) */
{
    return node_read(arena, variable).op == OP_VAR;
}

/*@ requires Models(arena);
    decreases depth;
    assigns \nothing;
    ensures replaces: \result ==> Replaces(i, j, variable, read); */
static bool value_replaces(const Arena *arena, Id i, Id j, Id variable, Id read, int depth)
{
    if (i == variable)
        return j == read && variable_is_replaced(arena, variable) /*@ ghost (read) */;
    if (i == j)
        return value_lacks(arena, i, variable, SCAN_DEPTH);
    Node one = node_fields(arena, i);
    Node other = node_fields(arena, j);
    return depth > 0 && operators_are_same(arena, i, j) &&
           value_replaces(arena, one.a, other.a, variable, read, depth - 1) &&
           value_replaces(arena, one.b, other.b, variable, read, depth - 1) &&
           value_replaces(arena, one.c, other.c, variable, read, depth - 1);
}

/*@ ghost
/@ requires Twins(t, u) && Unrolls(t) && Unrolls(u) && (n == 0 || Abreast(t, u, n - 1));
   assigns \nothing;
   ensures Abreast(t, u, n); @/
void twins_step(Id t, Id u, uint64_t n)
{
}

/@ requires Twins(t, u) && Unrolls(t) && Unrolls(u);
   assigns \nothing;
   ensures \forall integer n; 0 <= n <= UINT64_MAX ==> Abreast(t, u, n); @/
void twins_stay_abreast(Id t, Id u)
{
    twins_step(t, u, 0);
    /@ loop invariant \forall integer n; 0 <= n <= i ==> Abreast(t, u, n);
       loop assigns i;
       loop variant UINT64_MAX - i; @/
    for (uint64_t i = 0; i != UINT64_MAX; i++)
        twins_step(t, u, i + 1);
}

/@ requires One(t) == Other(t) && b == A(One(t)) && \forall integer k; Unwinds(t, facts.fixed, k);
   requires VisitLacks(t, facts.fixed, Clock(t)) && ValueLacks(read, Clock(t));
   requires Replaces(C(One(t)), last, D(One(t)), read);
   requires \forall Map e; Holds(facts, e) ==>
     Int(n, e) >= 0 && Int(A(C(t)), Bind(e, Clock(t), Int(n, e))) != 0;
   assigns \nothing;
   ensures Closes(facts, t, b, n, read, last); @/
void last_step_closes(Facts facts, Id t, Id b, Id n, Id read, Id last)
{
    /@ assert \forall Map e, integer v, x; [| Bind(Bind(e, v, x), v, x) |] == [| Bind(e, v, x) |]; @/
    /@ assert \forall Map f, Tuple index, integer k; Version(t, b, index, k) == Pure(read, f) ==>
         Pure(C(One(t)), Primed(t, index, k, f)) == Pure(last, f); @/
    /@ assert \forall Map e, Tuple index; \let f = Bind(e, Clock(t), Int(n, e));
         Holds(facts, e) && At(t, index, e) ==> Visits(t, facts.fixed, index, e) &&
           Unwinds(t, facts.fixed, Int(n, e)) && Visits(t, facts.fixed, index, f) &&
           Version(t, b, index, Int(n, e) + 1) == Pure(C(One(t)), Primed(t, index, Int(n, e), f)); @/
}
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures cell: \result ==> B(u) == B(t) && K(u) == K(t);
    ensures abreast: \result ==> \forall integer n; 0 <= n <= UINT64_MAX ==> Abreast(t, u, n); */
static bool definitions_are_twins(const Arena *arena, Id t, Id u)
{
    Node one = node_fields(arena, t);
    Node other = node_fields(arena, u);
    if (one.a != other.a || one.b != other.b || one.k != other.k ||
        node_fields(arena, one.c).a != node_fields(arena, other.c).a)
        return false;
    //@ ghost definition_unrolls(arena, t);
    //@ ghost definition_unrolls(arena, u);
    //@ ghost twins_stay_abreast(t, u);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures natural: \result ==> \forall Map e; Holds(facts, e) ==> 0 <= Int(n, e) <= UINT64_MAX;
    ensures next: \result ==> \forall Map e; Holds(facts, e) ==> Int(next, e) == Int(n, e) + 1; */
static bool number_follows(Core core, Facts facts, Id n, Id next)
{
    return facts_imply(core, facts, (Formula){FORM_SPANS, TYPE_UINT64, n, NIL, NIL, NIL}) &&
           facts_imply(core, facts, (Formula){FORM_AFFINE, TYPE_VOID, next, n, NIL, NIL});
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures precedes: \result ==> Precedes(facts, u, t); */
static bool definition_precedes(Core core, Facts facts, Id u, Id t)
{
    Id fewer = definition_read(core.arena, u).count;
    Id count = definition_read(core.arena, t).count;
    return definition_ends(core.arena, u, facts.fixed) && definition_ends(core.arena, t, facts.fixed) &&
           number_follows(core, facts, fewer, count);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires live: \forall Map e; Holds(facts, e) ==>
      Int(n, e) >= 0 && Int(A(C(t)), Bind(e, Clock(t), Int(n, e))) != 0;
    assigns \nothing;
    ensures closes: \result ==> Closes(facts, t, buffer, n, g.read, g.last); */
static bool step_closes(Core core, Facts facts, Id t, Id buffer, Epilogue g) /*@ ghost (Id n) */
{
    const Arena *arena = core.arena;
    Node pair = node_fields(arena, node_fields(arena, t).a);
    Node member = node_fields(arena, pair.a);
    Id clock = definition_steps(core, facts, t, g.origin).clock;
    if (clock == ERR || pair.a != pair.b || member.a != buffer ||
        !value_lacks(arena, g.read, clock, SCAN_DEPTH) ||
        !value_replaces(arena, member.c, g.last, member.d, g.read, WALK_DEPTH))
        return false;
    //@ ghost last_step_closes(facts, t, buffer, n, g.read, g.last);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires number: \forall Map e; Holds(facts, e) ==> Number(Int(n, e));
    assigns \nothing;
    ensures live: \result ==> \forall Map e; Holds(facts, e) ==>
      Int(A(C(t)), Bind(e, Clock(t), Int(n, e))) != 0;
    ensures same: \result ==> \forall Map e; Holds(facts, e) ==>
      Pure(last, Bind(e, Clock(t), Int(n, e))) == Pure(target, e); */
static bool step_gives(Core core, Facts facts, Id t, Id n, Id last, Id target)
{
    Definition d = definition_read(core.arena, t);
    Facts inner = facts_in_binding(core, facts, d.clock, n);
    if (d.rank < 0)
        return false;
    //@ assert \forall Map e; Holds(facts, e) ==> Holds(inner, Bind(e, Clock(t), Int(n, e)));
    return value_is_true(core, inner, d.guard) && value_lacks(core.arena, target, d.clock, SCAN_DEPTH) &&
           tensors_match(core, inner, last, target, WALK_DEPTH);
}

bool member_finishes(Core core, Facts facts, Id t, Id buffer, Epilogue g, Id target)
{
    Id n = definition_read(core.arena, g.earlier).count;
    if (!definitions_are_twins(core.arena, t, g.earlier) || !definition_precedes(core, facts, g.earlier, t) ||
        !step_gives(core, facts, t, n, g.last, target) ||
        !step_closes(core, facts, t, buffer, g) /*@ ghost (n) */)
        return false;
    //@ assert \forall Map e; Holds(facts, e) ==> Abreast(t, g.earlier, Int(n, e));
    return true;
}

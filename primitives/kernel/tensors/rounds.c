#include "primitives/kernel/tensors/rounds.h"

#include "primitives/kernel/tensors/operands.h"

/*@ predicate IsSelect(integer i) = \forall Map e;
      Pure(i, e) == (Pure(A(i), e) == Fault || Pure(B(i), e) == Fault || Pure(C(i), e) == Fault ? Fault :
                     Choose(Pure(A(i), e), Pure(B(i), e), Pure(C(i), e)));
    predicate IsConnective(integer i, integer decisive) = \forall Map e;
      Pure(i, e) == (Pure(A(i), e) == Fault || Pure(B(i), e) == Fault ? Fault :
                     Connect(decisive, Pure(A(i), e), Pure(B(i), e)));
    predicate IsComparison(Facts facts, integer i, integer op, integer type, integer left, integer right) =
      \forall Map e; Holds(facts, e) ==> Pure(i, e) == Compared(op, type, Pure(left, e), Pure(right, e));
    predicate Conveys(integer outer, integer inner, integer type) =
      \forall Map e; OfType(type, Pure(inner, e)) ==> Pure(outer, e) == Pure(inner, e);

    // Of the two T.Select, for the index and the score.
    predicate Decides(Facts facts, Ranking r, integer i, integer s) = \forall Map e; Holds(facts, e) ==>
      Pure(A(i), e) == Holding(r, Pure(B(i), e), Pure(B(s), e), Pure(C(i), e), Pure(C(s), e));
    predicate Picks(Facts facts, Ranking r, integer i, integer s) = \forall Map e; Holds(facts, e) ==>
      Pure(s, e) == NextScore(r, Pure(B(s), e), Pure(C(s), e)) &&
      Pure(i, e) == NextIndex(r, Pure(B(i), e), Pure(B(s), e), Pure(C(i), e), Pure(C(s), e));

    predicate Plays(Facts facts, Contest c) = \forall Map f;
      \let i = Get(f, D(One(c.t))); \let v = Get(f, D(Other(c.t)));
      Holds(facts, f) && OfType(c.ranking.index_type, i) && OfType(c.ranking.index_type, Pure(c.index, f)) ==>
        Pure(C(Other(c.t)), f) == NextScore(c.ranking, v, Pure(c.score, f)) &&
        Pure(C(One(c.t)), f) == NextIndex(c.ranking, i, v, Pure(c.index, f), Pure(c.score, f));
*/

/*@ requires Models(arena);
    assigns \nothing;
    ensures select: \result ==> IsSelect(id); */
static bool value_is_select(const Arena *arena, Id id)
{
    return node_read(arena, id).op == OP_SELECT;
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures connective: \result ==> IsConnective(id, decisive ? 1 : 0); */
static bool value_is_connective(const Arena *arena, Id id, bool decisive)
{
    return value_applies(arena, id, decisive ? OP_OR : OP_AND, TYPE_BOOL);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures compares: \result ==> IsComparison(facts, id, op, type, left, right); */
static bool value_compares(Core core, Facts facts, Id id, int op, int type, Id left, Id right)
{
    Node node = node_fields(core.arena, id);
    //@ assert ComparesBy(op, type);
    return (op == OP_EQ || op == OP_LT || op == OP_GT) && type_is_arithmetical(type) &&
           value_applies(core.arena, id, op, TYPE_BOOL) && node_fields(core.arena, node.a).type == type &&
           tensors_match(core, facts, node.a, left, WALK_DEPTH) &&
           tensors_match(core, facts, node.b, right, WALK_DEPTH);
}

/*@ ghost
/@ requires Applies(id, OP_CAST, target) && \forall Map e; Pure(B(id), e) == 1;
   requires TypeOf(A(id)) == TYPE_INT32 || TypeOf(A(id)) == TYPE_INT64;
   requires (type == TYPE_INT32 || type == TYPE_INT64) && (target == type || target == TYPE_INT64);
   assigns \nothing;
   ensures Conveys(id, A(id), type); @/
void cast_conveys(Id id, int target, int type)
{
    /@ assert \forall integer x; Fits(type, x) ==> Fits(target, x); @/
    /@ assert \forall integer x; Exact(OP_CAST, target, x, 1) == x; @/
}
*/

/* The operand of a cast that keeps each value of the type, or else the expression itself. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures conveys: Conveys(id, \result, type); */
static Id value_uncast(const Arena *arena, Id id, int type)
{
    Node node = node_fields(arena, id);
    int source = node_fields(arena, node.a).type;
    if ((source != TYPE_INT32 && source != TYPE_INT64) || (type != TYPE_INT32 && type != TYPE_INT64) ||
        (node.type != type && node.type != TYPE_INT64) || !value_applies(arena, id, OP_CAST, node.type) ||
        node_read(arena, node.b).op != OP_NIL)
        return id;
    //@ ghost cast_conveys(id, node.type, type);
    return node.a;
}

/*@ ghost
/@ requires IsConnective(A(i), 1) && IsConnective(B(A(i)), 0);
   requires IsComparison(facts, A(A(i)), r.order, r.score_type, B(s), C(s));
   requires IsComparison(facts, A(B(A(i))), OP_EQ, r.score_type, B(s), C(s));
   requires IsComparison(facts, B(B(A(i))), r.tie, r.tie_type, B(i), C(i));
   assigns \nothing;
   ensures Decides(facts, r, i, s); @/
void comparisons_decide(Facts facts, Ranking r, Id i, Id s)
{
}

/@ requires IsSelect(i) && IsSelect(s) && Decides(facts, r, i, s);
   requires IsComparison(facts, A(s), r.order, r.score_type, B(s), C(s));
   assigns \nothing;
   ensures Picks(facts, r, i, s); @/
void selections_pick(Facts facts, Ranking r, Id i, Id s)
{
}

/@ requires Picks(facts, c.ranking, i, C(Other(c.t))) && c.index == C(i) && c.score == C(C(Other(c.t)));
   requires Conveys(C(One(c.t)), i, c.ranking.index_type) && Conveys(B(i), D(One(c.t)), c.ranking.index_type);
   requires \forall Map e; Pure(D(One(c.t)), e) == Get(e, D(One(c.t)));
   requires \forall Map e; Pure(B(C(Other(c.t))), e) == Get(e, D(Other(c.t)));
   assigns \nothing;
   ensures Plays(facts, c); @/
void picks_play(Facts facts, Contest c, Id i)
{
}

/@ requires Follows(facts, c.t, c.steps) && A(One(c.t)) != A(Other(c.t));
   requires AtStep(live, facts, c.steps) && Survives(freed, live, D(Other(c.t)));
   requires Survives(primed, freed, D(One(c.t))) && Plays(primed, c);
   requires Unprimed(c.t, c.index) && Unprimed(c.t, c.score);
   assigns \nothing;
   ensures Rounds(facts, c); @/
void steps_play(Facts facts, Facts live, Facts freed, Facts primed, Contest c)
{
    /@ assert \forall Map f, Tuple cell, integer n;
         Get(Primed(c.t, cell, n, f), D(One(c.t))) == Leader(c, cell, n) &&
         Get(Primed(c.t, cell, n, f), D(Other(c.t))) == Lead(c, cell, n); @/
    /@ assert \forall Map e, Tuple cell, integer n;
         Holds(facts, e) && At(c.t, cell, e) && Live(c.steps, e, n) ==>
         \let f = Bind(e, Clock(c.t), n);
         Unwinds(c.t, facts.fixed, n) && Visits(c.t, facts.fixed, cell, e) &&
         Visits(c.t, facts.fixed, cell, f) &&
         Get(f, Clock(c.t)) == n && Holds(primed, Primed(c.t, cell, n, f)) &&
         Leader(c, cell, n + 1) == Pure(C(One(c.t)), Primed(c.t, cell, n, f)) &&
         Lead(c, cell, n + 1) == Pure(C(Other(c.t)), Primed(c.t, cell, n, f)) && Round(c, e, cell, n); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures picks: \result ==> Picks(facts, r, i, s); */
static bool values_pick(Core core, Facts facts, Ranking r, Id i, Id s)
{
    const Arena *arena = core.arena;
    Node index = node_fields(arena, i);
    Node score = node_fields(arena, s);
    Node either = node_fields(arena, index.a);
    Node both = node_fields(arena, either.b);
    if (!value_is_select(arena, i) || !value_is_select(arena, s) ||
        !value_is_connective(arena, index.a, true) || !value_is_connective(arena, either.b, false) ||
        !value_compares(core, facts, score.a, r.order, r.score_type, score.b, score.c) ||
        !value_compares(core, facts, either.a, r.order, r.score_type, score.b, score.c) ||
        !value_compares(core, facts, both.a, OP_EQ, r.score_type, score.b, score.c) ||
        !value_compares(core, facts, both.b, r.tie, r.tie_type, index.b, index.c))
        return false;
    //@ ghost comparisons_decide(facts, r, i, s);
    //@ ghost selections_pick(facts, r, i, s);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures plays: \result ==> Plays(facts, c); */
static bool members_play(Core core, Facts facts, Contest c)
{
    const Arena *arena = core.arena;
    Definition d = definition_read(arena, c.t);
    Id i = value_uncast(arena, d.one.c, c.ranking.index_type);
    Node index = node_fields(arena, i);
    Node score = node_fields(arena, d.other.c);
    if (c.index != index.c || c.score != score.c || score.b != d.other.d ||
        value_uncast(arena, index.b, c.ranking.index_type) != d.one.d || !value_is_variable(arena, d.one.d) ||
        !value_is_variable(arena, d.other.d) || !values_pick(core, facts, c.ranking, i, d.other.c))
        return false;
    //@ ghost picks_play(facts, c, i);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires Follows(facts, c.t, c.steps) && A(One(c.t)) != A(Other(c.t));
    assigns \nothing;
    ensures rounds: \result ==> Rounds(facts, c); */
static bool steps_are_rounds(Core core, Facts facts, Contest c)
{
    Definition d = definition_read(core.arena, c.t);
    Facts live = facts_at_step(core, facts, c.steps);
    Facts freed = facts_without(core, live, d.other.d);
    Facts primed = facts_without(core, freed, d.one.d);
    if (!value_is_unprimed(core.arena, c.t, c.index) || !value_is_unprimed(core.arena, c.t, c.score) ||
        !members_play(core, primed, c))
        return false;
    //@ ghost steps_play(facts, live, freed, primed, c);
    return true;
}

/* What the pair is, if it is a contest at all. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures named: \result.t == t && \result.steps == steps; */
static Contest contest_guess(const Arena *arena, Id t, Steps steps)
{
    Definition d = definition_read(arena, t);
    int index_type = node_fields(arena, d.one.c).type;
    Node index = node_fields(arena, value_uncast(arena, d.one.c, index_type));
    Node score = node_fields(arena, d.other.c);
    Node tie = node_fields(arena, node_fields(arena, node_fields(arena, index.a).b).b);
    Ranking ranking = {node_fields(arena, score.a).op, score.type, tie.op, index.type, index_type};
    return (Contest){t, steps, ranking, index.c, score.c};
}

Contest definition_as_contest(Core core, Facts facts, Id t, Id origin)
{
    Definition d = definition_read(core.arena, t);
    Steps steps = definition_steps(core, facts, t, origin);
    Contest c = contest_guess(core.arena, t, steps);
    if (steps.clock != ERR && d.one.a != d.other.a && steps_are_rounds(core, facts, c))
        return c;
    return (Contest){ERR, steps, c.ranking, NIL, NIL};
}

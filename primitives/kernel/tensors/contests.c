/* After each step the pair holds the best of the entrants so far. Rivals is a total order, so two contests
 * with the same entrants end with the same best. */
#include "primitives/kernel/tensors/contests.h"

#include "primitives/kernel/tensors/rounds.h"

/*@ predicate Ranked(Ranking r) =
      r.order != OP_EQ && r.tie != OP_EQ && RanksAll(r.order, r.score_type) && RanksAll(r.tie, r.tie_type);
    predicate Proper(integer x) = x != Undefined && x != Fault;

    // Index i with score v is at least as good as k with a. A fault beats all, and then an undefined score.
    predicate Rivals(Ranking r, integer i, integer v, integer k, integer a) =
      v == Fault || (a != Fault && (v == Undefined || (a != Undefined &&
        (Outranks(r.order, r.score_type, v, a) ||
          (v == a && (i == k || Outranks(r.tie, r.tie_type, i, k)))))));
    predicate Fit(Ranking r, integer i, integer v) = OfType(r.index_type, i) && (Proper(i) || i == v);
    predicate Won(Ranking r, integer i, integer v, integer k, integer a, integer j, integer w) =
      Fit(r, j, w) && (Proper(w) || j == w) && (!Proper(j) || j == i || j == k) &&
      \forall integer x, y; Rivals(r, x, y, j, w) <==> Rivals(r, x, y, i, v) && Rivals(r, x, y, k, a);
    predicate Wins(Ranking r) = \forall integer i, v, k, a;
      Fit(r, i, v) && OfType(r.index_type, k) && Proper(k) && i != k ==>
        Won(r, i, v, k, a, NextIndex(r, i, v, k, a), NextScore(r, v, a));

    predicate Eligible(Contest c, integer i) = OfType(c.ranking.index_type, i) && Proper(i);
    predicate Enrols(Facts facts, Contest c) = \forall Map e; Holds(facts, e) ==>
      Eligible(c, Pure(B(One(c.t)), e)) &&
      \forall integer n; Live(c.steps, e, n) ==>
        Eligible(c, Entrant(c, e, n)) && Entrant(c, e, n) != Pure(B(One(c.t)), e);
    predicate Distinct(Facts facts, Contest c) = \forall Map e, integer m, n;
      Holds(facts, e) && Live(c.steps, e, m) && Live(c.steps, e, n) &&
      Entrant(c, e, m) == Entrant(c, e, n) ==> m == n;

    // x with y is as good as the first values, and as each entrant before step n.
    predicate Tops(Contest c, Map e, integer x, integer y, integer n) =
      Rivals(c.ranking, x, y, Pure(B(One(c.t)), e), Pure(B(Other(c.t)), e)) &&
      \forall integer m;
        m < n && Live(c.steps, e, m) ==> Rivals(c.ranking, x, y, Entrant(c, e, m), Score(c, e, m));
    predicate Best(Contest c, Map e, integer i, integer v, integer n) =
      \forall integer x, y; Rivals(c.ranking, x, y, i, v) <==> Tops(c, e, x, y, n);
    predicate Unbegun(Contest c, Map e, integer n) = \forall integer m; m < n ==> !Live(c.steps, e, m);
    predicate Standing(Contest c, Map e, integer i, integer v, integer n) =
      Fit(c.ranking, i, v) && Best(c, e, i, v, n) &&
      (\forall integer m; n <= m && Live(c.steps, e, m) ==> Entrant(c, e, m) != i) &&
      (Unbegun(c, e, n) ? i == Pure(B(One(c.t)), e) && v == Pure(B(Other(c.t)), e) : Proper(v) || i == v);
    predicate StandsAt(Contest c, Map e, Tuple cell, integer n) =
      Standing(c, e, Leader(c, cell, n), Lead(c, cell, n), n);
    predicate Standings(Facts facts, Contest c, integer n) = \forall Map e, Tuple cell;
      Holds(facts, e) && At(c.t, cell, e) && n <= Int(c.steps.count, e) ==> StandsAt(c, e, cell, n);
    predicate Finals(Facts facts, Contest c) =
      \forall Map e, Tuple cell; Holds(facts, e) && At(c.t, cell, e) ==> StandsAt(c, e, cell, Count(c.t));

    // Each entrant of c is one of d.
    predicate Among(Facts facts, Contest c, Contest d, integer there) = \forall Map e, integer n;
      Holds(facts, e) && Live(c.steps, e, n) ==> \let k = Tick(c.steps.clock, there, e, n);
        Live(d.steps, e, k) && Entrant(c, e, n) == Entrant(d, e, k) && Score(c, e, n) == Score(d, e, k);
    predicate Outdoes(Contest c, Contest d, Map e) =
      (Unbegun(d, e, Count(d.t)) ==> Unbegun(c, e, Count(c.t))) &&
      \forall integer x, y; Tops(d, e, x, y, Count(d.t)) ==> Tops(c, e, x, y, Count(c.t));
    predicate Peers(Facts facts, Contest c, Contest d) = c.ranking == d.ranking &&
      SamePure(facts, B(One(c.t)), B(One(d.t))) && SamePure(facts, B(Other(c.t)), B(Other(d.t)));
*/

/*@ ghost
/@ requires Ranked(r);
   assigns \nothing;
   ensures Wins(r); @/
void rounds_are_won(Ranking r)
{
    /@ assert OfType(r.index_type, Undefined) && OfType(r.index_type, Fault); @/
    /@ assert \forall integer i, v, k, a; (Proper(i) || i == v) && Proper(k) && i != k ==>
         \let j = NextIndex(r, i, v, k, a); \let w = NextScore(r, v, a);
         v == Fault || a == Fault ? j == Fault && w == Fault :
         v == Undefined || a == Undefined ? j == Undefined && w == Undefined :
         Rivals(r, i, v, k, a) ? j == i && w == v : j == k && w == a; @/
}

/@ requires Skips(facts, c.t, c.steps) && Standings(facts, c, n) && n >= 0;
   assigns \nothing;
   ensures \forall Map e, Tuple cell; Holds(facts, e) && At(c.t, cell, e) && n < Int(c.steps.count, e) &&
     !Live(c.steps, e, n) ==> StandsAt(c, e, cell, n + 1); @/
void idle_step_stands(Facts facts, Contest c, int64_t n)
{
    /@ assert \forall Map e, integer x, y;
         !Live(c.steps, e, n) ==> (Tops(c, e, x, y, n + 1) <==> Tops(c, e, x, y, n)); @/
    /@ assert \forall Map e, integer i, v;
         !Live(c.steps, e, n) && Standing(c, e, i, v, n) ==> Standing(c, e, i, v, n + 1); @/
    /@ assert \forall Map e, Tuple cell; Holds(facts, e) && At(c.t, cell, e) && n < Int(c.steps.count, e) &&
         !Live(c.steps, e, n) ==>
           Skip(c.t, cell, n) && StandsAt(c, e, cell, n) && StandsAt(c, e, cell, n + 1); @/
}

/@ requires Enrols(facts, c) && Distinct(facts, c);
   assigns \nothing;
   ensures \forall Map e, integer i, v, j, w;
     Holds(facts, e) && Live(c.steps, e, n) && Standing(c, e, i, v, n) &&
     Won(c.ranking, i, v, Entrant(c, e, n), Score(c, e, n), j, w) ==> Standing(c, e, j, w, n + 1); @/
void winner_stands(Facts facts, Contest c, int64_t n)
{
    /@ assert \forall Map e, integer x, y; Live(c.steps, e, n) ==>
         (Tops(c, e, x, y, n + 1) <==>
            Tops(c, e, x, y, n) && Rivals(c.ranking, x, y, Entrant(c, e, n), Score(c, e, n))); @/
}

/@ requires Rounds(facts, c) && Wins(c.ranking) && Enrols(facts, c) && Standings(facts, c, n);
   assigns \nothing;
   ensures \forall Map e, Tuple cell; Holds(facts, e) && At(c.t, cell, e) && Live(c.steps, e, n) ==>
     StandsAt(c, e, cell, n) &&
     Won(c.ranking, Leader(c, cell, n), Lead(c, cell, n), Entrant(c, e, n), Score(c, e, n),
         Leader(c, cell, n + 1), Lead(c, cell, n + 1)); @/
void round_is_won(Facts facts, Contest c, int64_t n)
{
    /@ assert \forall Map e, Tuple cell; Holds(facts, e) && At(c.t, cell, e) && Live(c.steps, e, n) ==>
         StandsAt(c, e, cell, n) && Round(c, e, cell, n); @/
}

/@ requires Follows(facts, c.t, c.steps) && A(One(c.t)) != A(Other(c.t)) && Enrols(facts, c);
   assigns \nothing;
   ensures Standings(facts, c, 0); @/
void first_values_stand(Facts facts, Contest c)
{
}

/@ requires Follows(facts, c.t, c.steps) && A(One(c.t)) != A(Other(c.t)) && Rounds(facts, c);
   requires Ranked(c.ranking) && Enrols(facts, c) && Distinct(facts, c);
   assigns \nothing;
   ensures Finals(facts, c); @/
void contest_ends(Facts facts, Contest c)
{
    first_values_stand(facts, c);
    rounds_are_won(c.ranking);
    steps_skip(facts, c.t, c.steps);
    /@ loop invariant 0 <= i && Standings(facts, c, i);
       loop invariant \forall integer n; 0 <= n < i ==> Standings(facts, c, n);
       loop assigns i;
       loop variant INT64_MAX - i; @/
    for (int64_t i = 0; i < INT64_MAX; i++) {
        idle_step_stands(facts, c, i);
        round_is_won(facts, c, i);
        winner_stands(facts, c, i);
    }
    /@ assert \forall Map e; Holds(facts, e) ==>
         Count(c.t) == Int(c.steps.count, e) && Standings(facts, c, Count(c.t)); @/
}

/@ requires Among(facts, c, d, there) && Peers(facts, c, d) && Ends(d.t, facts.fixed) &&
     d.steps.count == B(C(d.t));
   assigns \nothing;
   ensures \forall Map e; Holds(facts, e) ==> Outdoes(c, d, e); @/
void entrants_outdo(Facts facts, Contest c, Contest d, Id there)
{
}

/@ requires Finals(facts, c) && Finals(facts, d) && Peers(facts, c, d) && Ranked(c.ranking);
   requires \forall Map e; Holds(facts, e) ==> Outdoes(c, d, e) && Outdoes(d, c, e);
   assigns \nothing;
   ensures EndLevel(facts, c.t, d.t); @/
void winners_agree(Facts facts, Contest c, Contest d)
{
    /@ assert \forall Map e, integer i, v, k, a;
         Holds(facts, e) && Standing(c, e, i, v, Count(c.t)) && Standing(d, e, k, a, Count(d.t)) ==>
           Rivals(c.ranking, i, v, i, v) && Rivals(c.ranking, k, a, k, a) &&
           Rivals(c.ranking, i, v, k, a) && Rivals(c.ranking, k, a, i, v) && i == k && v == a; @/
    /@ assert \forall Map e, Tuple i, j; Both(facts, c.t, i, d.t, j, e) ==>
         StandsAt(c, e, i, Count(c.t)) && StandsAt(d, e, j, Count(d.t)) &&
         Level(c.t, i, Count(c.t), d.t, j, Count(d.t)); @/
}

/@ requires Renumbers(facts, c.steps, d.steps, forth, back);
   requires SameTicks(facts, c.steps, d.steps, forth, c.index, d.index);
   requires SameTicks(facts, c.steps, d.steps, forth, c.score, d.score);
   assigns \nothing;
   ensures Among(facts, c, d, forth) && Among(facts, d, c, back); @/
void entrants_correspond(Facts facts, Contest c, Contest d, Id forth, Id back)
{
}
*/

/*@ // An entrant of d has the index of one of c only if it is that one.
    predicate Identifies(Facts facts, Contest c, Contest d, integer forth) = \forall Map e, integer n, k;
      Holds(facts, e) && Live(c.steps, e, n) && Live(d.steps, e, k) &&
      Entrant(c, e, n) == Entrant(d, e, k) ==>
        k == Tick(c.steps.clock, forth, e, n);
    predicate Exactly(Facts facts, Contest c) = \forall Map e, integer n;
      Holds(facts, e) && Live(c.steps, e, n) ==> Entrant(c, e, n) == Tick(c.steps.clock, c.index, e, n);
*/

/*@ ghost
/@ requires Identifies(facts, c, d, forth) && Among(facts, c, d, forth) && Among(facts, d, c, back);
   requires Renumbers(facts, c.steps, d.steps, forth, back);
   assigns \nothing;
   ensures Distinct(facts, c) && Distinct(facts, d); @/
void entrants_differ(Facts facts, Contest c, Contest d, Id forth, Id back)
{
}

/@ requires Links(facts, c.steps, d.steps, given, goal) && Exactly(facts, c) && Exactly(facts, d);
   requires given.is_less == 0 && given.source == d.index && given.own == c.index;
   requires goal.is_less == 0 && goal.own == forth;
   requires \forall Map e, integer k; Tick(d.steps.clock, goal.source, e, k) == k;
   assigns \nothing;
   ensures Identifies(facts, c, d, forth); @/
void links_identify(Facts facts, Contest c, Contest d, Id forth, Link given, Link goal)
{
    /@ assert \forall Map e, integer n, k; Holds(facts, e) && Live(c.steps, e, n) && Live(d.steps, e, k) &&
         Entrant(c, e, n) == Entrant(d, e, k) ==>
           LinksAt(c.steps, d.steps, given, goal, e, n, k) && k == Tick(c.steps.clock, forth, e, n); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures fits: \result ==> \forall Map e; Holds(facts, e) ==>
      Pure(id, e) == Int(id, e) && OfType(type, Int(id, e)) && Proper(Int(id, e)); */
static bool index_fits(Core core, Facts facts, Id id, int type)
{
    return facts_imply(core, facts, (Formula){FORM_SPANS, type, id, NIL, NIL, NIL});
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures exactly: \result ==> Exactly(facts, c);
    ensures enrols: \result ==> Enrols(facts, c); */
static bool contest_enrols(Core core, Facts facts, Contest c)
{
    Id first = definition_read(core.arena, c.t).one.b;
    Facts live = facts_at_step(core, facts, c.steps);
    return index_fits(core, facts, first, c.ranking.index_type) &&
           index_fits(core, live, c.index, c.ranking.index_type) &&
           value_lacks(core.arena, first, c.steps.clock, SCAN_DEPTH) &&
           facts_imply(core, live, (Formula){FORM_LESS, TYPE_VOID, first, c.index, NIL, NIL});
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures peers: \result ==> Peers(facts, c, d) && Ranked(c.ranking); */
static bool contests_are_peers(Core core, Facts facts, Contest c, Contest d)
{
    Definition own = definition_read(core.arena, c.t);
    Definition source = definition_read(core.arena, d.t);
    Ranking r = c.ranking;
    return r.order != OP_EQ && r.tie != OP_EQ && r.order == d.ranking.order &&
           r.score_type == d.ranking.score_type && r.tie == d.ranking.tie &&
           r.tie_type == d.ranking.tie_type && r.index_type == d.ranking.index_type &&
           tensors_match(core, facts, own.one.b, source.one.b, WALK_DEPTH) &&
           tensors_match(core, facts, own.other.b, source.other.b, WALK_DEPTH);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures among: \result ==> Among(facts, c, d, forth) && Among(facts, d, c, back);
    ensures distinct: \result ==> Distinct(facts, c) && Distinct(facts, d);
    ensures enrol: \result ==> Enrols(facts, c) && Enrols(facts, d); */
static bool entrants_match(Core core, Facts facts, Contest c, Contest d, Id forth, Id back)
{
    Link same_index = {false, d.index, c.index};
    Link same_step = {false, d.steps.clock, forth};
    if (!contest_enrols(core, facts, c) || !contest_enrols(core, facts, d) ||
        !steps_renumber(core, facts, c.steps, d.steps, forth, back) ||
        !ticks_match(core, facts, c.steps, d.steps, forth, c.index, d.index) ||
        !ticks_match(core, facts, c.steps, d.steps, forth, c.score, d.score) ||
        !node_is_variable(core.arena, d.steps.clock) ||
        !steps_link(core, facts, c.steps, d.steps, same_index, same_step))
        return false;
    //@ ghost entrants_correspond(facts, c, d, forth, back);
    //@ ghost links_identify(facts, c, d, forth, same_index, same_step);
    //@ ghost entrants_differ(facts, c, d, forth, back);
    return true;
}

bool definitions_pick_alike(Core core, Facts facts, Id own, Id source, Id renumbering, Id origin)
{
    Node maps = node_fields(core.arena, renumbering);
    Contest c = definition_as_contest(core, facts, own, origin);
    Contest d = definition_as_contest(core, facts, source, origin);
    if (c.t == ERR || d.t == ERR || !contests_are_peers(core, facts, c, d) ||
        !entrants_match(core, facts, c, d, maps.a, maps.b))
        return false;
    //@ ghost contest_ends(facts, c);
    //@ ghost contest_ends(facts, d);
    //@ ghost entrants_outdo(facts, c, d, maps.a);
    //@ ghost entrants_outdo(facts, d, c, maps.b);
    //@ ghost winners_agree(facts, c, d);
    return true;
}

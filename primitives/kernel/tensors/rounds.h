/* A pair of members that keeps the best score and its index, as argmax and argmin do. Their next values are
 *
 *   index  Select(held_score > score or held_score == score and held_index < index, held_index, index)
 *   score  Select(held_score > score, held_score, score)
 *
 * where either order may be reversed, and the index may be widened and narrowed again. */
#ifndef PRIMITIVES_KERNEL_ROUNDS_H
#define PRIMITIVES_KERNEL_ROUNDS_H
#include "primitives/kernel/tensors/unwinding.h"

typedef struct {
    int order, score_type; /* the comparison of scores, and its operands' type */
    int tie, tie_type;     /* the same for indices */
    int index_type;
} Ranking;

typedef struct {
    Id t; /* the definition, or ERR */
    Steps steps;
    Ranking ranking;
    Id index, score;
} Contest;

/*@ logic integer NextScore(Ranking r, integer v, integer a) =
      v == Fault || a == Fault ? Fault : Choose(Compared(r.order, r.score_type, v, a), v, a);
    logic integer Holding(Ranking r, integer i, integer v, integer k, integer a) =
      i == Fault || v == Fault || k == Fault || a == Fault ? Fault :
      Connect(1, Compared(r.order, r.score_type, v, a),
              Connect(0, Compared(OP_EQ, r.score_type, v, a), Compared(r.tie, r.tie_type, i, k)));
    logic integer NextIndex(Ranking r, integer i, integer v, integer k, integer a) =
      Holding(r, i, v, k, a) == Fault ? Fault : Choose(Holding(r, i, v, k, a), i, k);

    // What step n offers, and what the cell holds before it.
    logic integer Entrant(Contest c, Map e, integer n) = Pure(c.index, Bind(e, c.steps.clock, n));
    logic integer Score(Contest c, Map e, integer n) = Pure(c.score, Bind(e, c.steps.clock, n));
    logic integer Leader(Contest c, Tuple cell, integer n) = Version(c.t, A(One(c.t)), cell, n);
    logic integer Lead(Contest c, Tuple cell, integer n) = Version(c.t, A(Other(c.t)), cell, n);

    predicate Round(Contest c, Map e, Tuple cell, integer n) =
      OfType(c.ranking.index_type, Leader(c, cell, n)) && OfType(c.ranking.index_type, Entrant(c, e, n)) ==>
        Lead(c, cell, n + 1) == NextScore(c.ranking, Lead(c, cell, n), Score(c, e, n)) &&
        Leader(c, cell, n + 1) ==
          NextIndex(c.ranking, Leader(c, cell, n), Lead(c, cell, n), Entrant(c, e, n), Score(c, e, n));
    predicate Rounds(Facts facts, Contest c) = \forall Map e, Tuple cell, integer n;
      Holds(facts, e) && At(c.t, cell, e) && Live(c.steps, e, n) ==> Round(c, e, cell, n);
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures follows: \result.t != ERR ==>
      \result.t == t && A(One(t)) != A(Other(t)) && Follows(facts, t, \result.steps);
    ensures rounds: \result.t != ERR ==> Rounds(facts, \result); */
Contest definition_as_contest(Core core, Facts facts, Id t, Id origin);

#endif

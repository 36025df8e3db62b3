/* Formulas over scalars, and the one function that the proofs take on trust. */
#ifndef PRIMITIVES_KERNEL_FORMULA_H
#define PRIMITIVES_KERNEL_FORMULA_H
#include "spec/meaning/contract.h"

/* The operands are integer expressions, evaluated as indices. A formula says that none faults or is
 * undefined, and then the following, in unbounded integers. NIL is 1. */
typedef enum {
    FORM_EQUAL,   /* a == b */
    FORM_LESS,    /* a < b */
    FORM_AT_MOST, /* a <= b */
    FORM_FALSE,   /* a == 0 */
    FORM_TRUE,    /* a != 0 */
    FORM_WITHIN,  /* b <= a < b + c; any type but void tells the solver that a is a size */
    FORM_AFFINE,  /* a == b + c * d */
    FORM_SPANS    /* the b integers from a up are values of the type */
} Form;

typedef struct {
    int form; /* Form */
    int type; /* Dtype */
    Id a, b, c, d;
} Formula;

/* What is known at a place in a program. Passed by value, so that the kernel writes to no memory. */
enum { MAX_FACTS = 96 };
typedef struct {
    int count;
    Id fixed; /* each variable older than this has the value that Scalars gives it */
    Formula at[MAX_FACTS];
} Facts;

typedef struct Oracle Oracle;

typedef struct {
    const Arena *arena;
    Oracle *oracle;
} Core;

/*@ // The expression reads no buffer, and has one value as an index and as data unless it overflows.
    logic integer Int(integer i, Map e) = Index(i, e, Faulted);
    predicate Scalar(integer i) =
      (\forall boolean checked, Map e, State s; V(i, checked, e, s) == V(i, checked, e, Faulted)) &&
      (\forall Map e; Int(i, e) != Fault ==> V(i, \false, e, Faulted) == Int(i, e));

    // Provers see that equal factors give equal products more easily if the product has a name, and WP
    // would inline a bare x * y.
    logic integer Times(integer x, integer y) = x == 0 ? 0 : x * y;
    predicate Relates(integer form, integer type, integer a, integer b, integer c, integer d) =
      Number(a) && Number(b) && Number(c) && Number(d) &&
      (form == FORM_EQUAL ? a == b : form == FORM_LESS ? a < b : form == FORM_AT_MOST ? a <= b :
       form == FORM_FALSE ? a == 0 : form == FORM_TRUE ? a != 0 : form == FORM_WITHIN ? b <= a < b + c :
       form == FORM_AFFINE ? a == b + Times(c, d) : Spans(type, a, b));
    predicate Satisfied(Formula f, Map e) =
      Relates(f.form, f.type, Int(f.a, e), Int(f.b, e), Int(f.c, e), Int(f.d, e));
    predicate Based(integer fixed, Map e) =
      \forall integer v; 0 <= v < fixed ==> Get(e, v) == Get(Scalars, v);
    predicate Holds(Facts facts, Map e) =
      Based(facts.fixed, e) && \forall integer j; 0 <= j < facts.count ==> Satisfied(facts.at[j], e);

    predicate ScalarFormula(Formula f) = Scalar(f.a) && Scalar(f.b) && Scalar(f.c) && Scalar(f.d);
    predicate Usable(Facts facts) =
      0 <= facts.count <= MAX_FACTS &&
      \forall integer j; 0 <= j < facts.count ==> ScalarFormula(facts.at[j]);
*/

/* TRUSTED: true only if the solver shows it. */
/*@ requires arena: Models(core.arena);
    requires scalars: Usable(facts) && ScalarFormula(goal);
    assigns \nothing;
    ensures follows: \result ==> \forall Map e; Holds(facts, e) ==> Satisfied(goal, e); */
bool oracle_implies(Core core, Facts facts, Formula goal);

#endif

/* Simplifies and decides index expressions, with the prover's normaliser and solver. Each variable is known
 * to lie in its range, and each size to be positive. What is decided here shapes the result; the checker
 * judges it. */
#ifndef PRIMITIVES_SCHEDULE_ALGEBRA_H
#define PRIMITIVES_SCHEDULE_ALGEBRA_H
#include "primitives/schedule/rewrite.h"
#include "proofs/solver/solver.h"

/* Runs a primitive, and ends the instruction if its terms reach a limit. */
void algebra_run(Schedule *s, void (*run)(Schedule *));

Terms *schedule_terms(Schedule *s);
Solver *schedule_solver(Schedule *s);

/* An integer or a condition. A part that is no index, such as a load, becomes a variable of its own. */
Term *as_term(Schedule *s, Id expression);

/* In this type, or in a wider one if a variable or a constant in it needs that. */
Id expression_of(Schedule *s, Term *term, Dtype type);

/* True only if the goal follows from `given`, which may be NULL or NIL. */
bool term_holds(Schedule *s, Term *given, Term *goal);
bool surely(Schedule *s, Id given, Id goal);
bool surely_equal(Schedule *s, Id left, Id right);

/* The normal form if it is shorter. The variables of loops of one iteration become constants. */
Id simplified(Schedule *s, Id expression);

/* The same, but those variables stay, as in TVM, where they say which loops belong to which iterator. */
Id simplified_binding(Schedule *s, Id expression);

/* Without the conjuncts that surely hold, and with the others simplified; NIL if all hold. */
Id simplified_condition(Schedule *s, Id condition);

/* Solves left[i] = right[i] for the unknowns, which are variables. The answer is a guess, for each unknown;
 * one that the equations leave open gets its least value. */
IdList solve_for(Schedule *s, IdList unknowns, IdList left, IdList right);

/* The inverse of an access: each of `variables` over `cell`, a new variable for each axis of the buffer. */
typedef struct {
    IdList variables, cell, values;
    bool is_exact; /* the cell determines every variable */
} AccessInverse;

AccessInverse access_inverse(Schedule *s, IdList variables, Id buffer, IdList indices);

/* From each variable to its value at these indices. */
Substitution inverse_at(Schedule *s, const AccessInverse *inverse, IdList indices);

/* start <= value < start + extent */
Id within_range(Schedule *s, Id value, Id range);

#endif

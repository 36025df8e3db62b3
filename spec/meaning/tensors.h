/* Tensors: pure functions of the inputs, by which the kernel names what a buffer holds. They occur in no
 * program and in no primitive's contract.
 *
 * A definition gives each cell of one or two buffers a first value, and then takes a number of steps:
 *
 *   definition  a pair of members, b first variable, c schedule, k rank
 *   pair        a member, b member: the same one twice, unless a reduction has two accumulators
 *   member      a buffer, b first value, c next value, d variable that holds the value so far
 *   schedule    a guard?, b number of steps, which is 0 for a tensor that reduces nothing
 *
 * The nodes b to b + k - 1 are the variables of the cell's coordinates, and b + k is that of the step. A step
 * whose guard is 0 changes nothing. The expressions read other tensors by OP_TENSOR, and without a definition
 * that reads the buffer as it was at the start.
 *
 * As in nodes.h, each equation defines a value from those of older nodes or of earlier steps. So there is
 * exactly one solution, whatever Scalars and Initial are. */
#ifndef SPEC_MEANING_TENSORS_H
#define SPEC_MEANING_TENSORS_H
#include "spec/meaning/nodes.h"

/*@ axiomatic Inputs {
      // Only declared, so what is proved of them holds for any scalar parameters and any first state.
      logic Map Scalars;
      logic State Initial;

      logic integer Version(integer definition, integer buffer, Tuple index, integer steps);
    }

    logic integer Pure(integer i, Map e) = Data(i, e, Faulted);

    logic integer One(integer t) = A(A(t));
    logic integer Other(integer t) = B(A(t));
    logic boolean Describes(integer t, integer b) = b == A(One(t)) || b == A(Other(t));
    logic integer Member(integer t, integer b) = b == A(One(t)) ? One(t) : Other(t);
    logic integer Clock(integer t) = B(t) + K(t);
    logic integer Count(integer t) = Index(B(C(t)), Scalars, Faulted);

    // Binds the n variables from `first` to the first n coordinates. Counts n down to 0.
    logic Map Point(Map e, integer first, Tuple index, integer n) =
      \nth(n <= 0 ? [| e |] :
                    [| Bind(Point(e, first, index, n - 1), first + n - 1, \nth(index, n - 1)) |], 0);
    logic Map Moment(integer t, Tuple index, integer n) =
      Bind(Point(Scalars, B(t), index, K(t)), Clock(t), n);

    logic boolean Guard(integer t, Tuple index, integer n) =
      Index(A(C(t)), Moment(t, index, n), Faulted) != 0;
    logic integer Next(integer t, integer b, Tuple index, integer n, integer x, integer y) =
      Pure(C(Member(t, b)), Bind(Bind(Moment(t, index, n), D(Other(t)), y), D(One(t)), x));
    logic integer Unroll(integer t, integer b, Tuple index, integer n) =
      n <= 0 ? Pure(B(Member(t, b)), Point(Scalars, B(t), index, K(t))) :
      !Guard(t, index, n - 1) ? Version(t, b, index, n - 1) :
      Next(t, b, index, n - 1, Version(t, A(One(t)), index, n - 1), Version(t, A(Other(t)), index, n - 1));

    predicate Finishes(integer t) = \forall integer b, Tuple index;
      Tensor(t, b, index) == (t == NIL ? Load(Initial, b, index) : Version(t, b, index, Count(t)));
    predicate Unrolls(integer t) = \forall integer b, n, Tuple index;
      Version(t, b, index, n) == Unroll(t, b, index, n);
*/

#endif

/* The serial meaning in ACSL, part 3: expressions and statements.
 *
 * OpOf to K are the fields of the nodes. V, Indices, X, Entered, Closed and Declared are what a node
 * denotes. All are only declared, and Models ties them to one arena by equations. Each equation defines a
 * node's meaning from that of older nodes, so every arena whose nodes are younger than their children has
 * exactly one solution. Keep them equations: clauses of the form `op == K ==> ...` can contradict each
 * other, which would prove anything. */
#ifndef SPEC_MEANING_NODES_H
#define SPEC_MEANING_NODES_H
#include "spec/meaning/memory.h"

/*@ axiomatic Nodes {
      logic integer OpOf(integer i);
      logic integer TypeOf(integer i);
      logic integer A(integer i);
      logic integer B(integer i);
      logic integer C(integer i);
      logic integer D(integer i);
      logic integer K(integer i);

      logic integer V(integer expression, boolean checked, Map e, State s);
      logic Tuple Indices(integer list, Map e, State s);
      logic State X(integer statement, Map e, State s);
      logic State Entered(integer iterators, integer stage, boolean first, Map e, State s);
      logic State Closed(integer declarations, State before, State s);
      logic State Declared(integer parameters, Map e, State s);

      // In no program: see tensors.h.
      logic integer Tensor(integer definition, integer buffer, Tuple index);

      // Any other statement, such as `while`. The proofs hold whatever it does.
      logic State Unspecified(integer statement, Map e, State s);
    }

    logic integer Index(integer i, Map e, State s) = V(i, \true, e, s);
    logic integer Data(integer i, Map e, State s) = V(i, \false, e, s);

    // An absent predicate is true, an absent step is 1, and an absent operand is not looked at.
    // [undefined] An undefined value faults on reaching a branch. [bounds] T.if_then_else evaluates one side.
    logic integer Value(integer i, boolean checked, Map e, State s) =
      OpOf(i) == OP_NIL ? 1 :
      OpOf(i) == OP_INT ? (TypeOf(i) == TYPE_UINT64 && K(i) < 0 ? K(i) + UINT64_MAX + 1 : K(i)) :
      OpOf(i) == OP_FLOAT ? Literal(TypeOf(i), K(i)) :
      OpOf(i) == OP_VAR ? Get(e, i) :
      OpOf(i) == OP_UNDEF ? Undefined :
      OpOf(i) == OP_LOAD ? Load(s, A(i), Indices(B(i), e, s)) :
      OpOf(i) == OP_TENSOR ? Tensor(C(i), A(i), Indices(B(i), e, s)) :
      OpOf(i) == OP_IF_THEN_ELSE ?
        (!Number(V(A(i), checked, e, s)) ? Fault :
         V(A(i), checked, e, s) != 0 ? V(B(i), checked, e, s) : V(C(i), checked, e, s)) :
      OpOf(i) == OP_LET ?
        (V(B(i), checked, e, s) == Fault ? Fault :
         V(C(i), checked, Bind(e, A(i), V(B(i), checked, e, s)), s)) :
      OP_ADD <= OpOf(i) <= OP_SELECT || OpOf(i) == OP_MATH ?
        Operate(OpOf(i), TypeOf(i), TypeOf(A(i)), K(i), checked,
                V(A(i), checked, e, s), V(B(i), checked, e, s), V(C(i), checked, e, s)) :
      OpOf(i) == OP_RANGE ? V(A(i), checked, e, s) : Fault;

    // A list of ranges gives their starts, and so does a region; a buffer gives its shape.
    logic Tuple Items(integer i, Map e, State s) =
      OpOf(i) == OP_CONS ? \Cons(Index(A(i), e, s), Indices(B(i), e, s)) :
      OpOf(i) == OP_BUFFER ? Indices(A(i), e, s) :
      OpOf(i) == OP_REGION ? Indices(B(i), e, s) : \Nil;

    // [block] A loop of any kind goes in order from its start, by its step, while below start + extent.
    // All three are evaluated once, in the state s before the loop.
    logic integer Start(integer loop, Map e, State s) = Index(A(B(loop)), e, s);
    logic integer Extent(integer loop, Map e, State s) = Index(B(B(loop)), e, s);
    logic integer Step(integer loop, Map e, State s) = Index(C(B(loop)), e, s);
    logic boolean Spans(integer t, integer start, integer extent) =
      Number(start) && Number(extent) && (extent <= 0 || (Fits(t, start) && Fits(t, start + extent - 1)));
    logic boolean Runs(integer loop, Map e, State s) =
      Spans(TypeOf(A(loop)), Start(loop, e, s), Extent(loop, e, s)) &&
      Number(Step(loop, e, s)) && Step(loop, e, s) > 0;

    // The iterations below start + n. Counts n down to 0.
    logic State Upto(integer loop, integer n, Map e, State s) =
      n <= 0 ? s :
      Step(loop, e, s) == 1 || (n - 1) % Step(loop, e, s) == 0 ?
        X(C(loop), Bind(e, A(loop), Start(loop, e, s) + n - 1), Upto(loop, n - 1, e, s)) :
        Upto(loop, n - 1, e, s);

    // [block] Skip the instance unless T.where holds; bind the iterators; run T.init if every reduce iterator
    // is at its domain's minimum; run the body. Claims and annotations, the field d, mean nothing.
    logic State Staged(integer stage, boolean first, Map e, State s) =
      \let opened = X(B(stage), e, X(A(stage), e, s));
      Closed(A(stage), s, Closed(B(stage), s, X(D(stage), e, first ? X(C(stage), e, opened) : opened)));
    logic integer Minimum(integer iterator, integer stage, Map e, State s) =
      K(iterator) == ITERATOR_REDUCE && OpOf(C(stage)) != OP_NIL ? Index(B(iterator), e, s) :
                                                                   Index(C(iterator), e, s);
    logic State Enter(integer list, integer stage, boolean first, Map e, State s) =
      OpOf(list) != OP_CONS ? Staged(stage, first, e, s) :
      !Number(Index(C(A(list)), e, s)) || !Number(Minimum(A(list), stage, e, s)) ? Faulted :
      Entered(B(list), stage, first && Index(C(A(list)), e, s) == Minimum(A(list), stage, e, s),
              Bind(e, A(A(list)), Index(C(A(list)), e, s)), s);

    // To run a buffer is to allocate it, to run a match is to open its window, and a list runs in order.
    // Whatever is run in the state Faulted ends in it, unless it is Unspecified.
    logic State Run(integer i, Map e, State s) =
      OpOf(i) == OP_NIL ? s :
      OpOf(i) == OP_STORE ? Store(s, A(i), Indices(B(i), e, s), Data(C(i), e, s)) :
      OpOf(i) == OP_SEQUENCE || OpOf(i) == OP_CONS ? X(B(i), e, X(A(i), e, s)) :
      OpOf(i) == OP_IF ?
        (!Number(Data(A(i), e, s)) ? Faulted : Data(A(i), e, s) != 0 ? X(B(i), e, s) : X(C(i), e, s)) :
      OpOf(i) == OP_BIND ?
        (Data(B(i), e, s) == Fault ? Faulted : X(C(i), Bind(e, A(i), Data(B(i), e, s)), s)) :
      OpOf(i) == OP_ALLOCATE ? Release(X(C(i), e, X(A(i), e, s)), A(i), s) :
      OpOf(i) == OP_EVALUATE ? (Data(A(i), e, s) == Fault ? Faulted : s) :
      OpOf(i) == OP_FOR ? (Runs(i, e, s) ? Upto(i, Extent(i, e, s), e, s) : Faulted) :
      OpOf(i) == OP_BLOCK ?
        (!Number(Index(B(i), e, s)) ? Faulted :
         Index(B(i), e, s) == 0 ? s : Entered(A(i), C(i), \true, e, s)) :
      OpOf(i) == OP_BUFFER ? Allocate(s, i, Indices(A(i), e, s)) :
      OpOf(i) == OP_MATCH ? Window(s, A(i), Indices(A(i), e, s), A(B(i)), Indices(B(i), e, s)) :
      Unspecified(i, e, s);

    logic State Close(integer list, State before, State s) =
      OpOf(list) != OP_CONS ? s :
      Release(Closed(B(list), before, s), OpOf(A(list)) == OP_MATCH ? A(A(list)) : A(list), before);

    // [result] A parameter gets its shape, and keeps the cells that s gives it.
    logic State Declare(integer list, Map e, State s) =
      OpOf(list) != OP_CONS ? s :
      Declared(B(list), e, OpOf(A(list)) == OP_BUFFER ? Shaped(s, A(list), Indices(A(list), e, s), 1) : s);

    predicate Means(integer i) =
      (\forall boolean checked, Map e, State s; V(i, checked, e, s) == Value(i, checked, e, s)) &&
      (\forall Map e, State s; Indices(i, e, s) == Items(i, e, s)) &&
      (\forall Map e, State s; X(i, e, s) == Run(i, e, s)) &&
      (\forall integer stage, boolean first, Map e, State s;
         Entered(i, stage, first, e, s) == Enter(i, stage, first, e, s)) &&
      (\forall State before, s; Closed(i, before, s) == Close(i, before, s)) &&
      (\forall Map e, State s; Declared(i, e, s) == Declare(i, e, s));

    predicate Older(integer child, integer i) = child == NIL || 0 <= child < i;
    predicate Ordered(integer i) = Older(A(i), i) && Older(B(i), i) && Older(C(i), i) && Older(D(i), i);
    predicate Is(Node node, integer i) =
      node.op == OpOf(i) && node.type == TypeOf(i) && node.k == K(i) &&
      node.a == A(i) && node.b == B(i) && node.c == C(i) && node.d == D(i);
*/

#endif

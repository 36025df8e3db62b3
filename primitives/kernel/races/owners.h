/* Which cells an iteration of a loop may read, and which it may write.
 *
 *   entry   k rank, a buffer, b [variable] of a cell's coordinates, c owner
 *   supply  k SupplyKind, a statement, b the supply that is in force there, c what it supplies, d [iteration]
 *
 * A cell of a buffer with an entry belongs to the iteration in which the loop's variable equals its owner.
 * Any iteration may write a scratch buffer, but may read only the cells that it has itself been supplied.
 * Every other buffer may be read by all, and written by none. */
#ifndef PRIMITIVES_KERNEL_OWNERS_H
#define PRIMITIVES_KERNEL_OWNERS_H
#include "primitives/kernel/flow/boxes.h"
#include "primitives/kernel/state/cells.h"

typedef enum {
    /* The statement is a nest of loops that stores to each cell of the box c, whose field d is the buffer.
     * For each loop, d has the iteration that does so. The supply lasts for the rest of the sequence. */
    SUPPLY_STORED,
    /* The statement, or the stage of a block, allocates the buffers of the list c. */
    SUPPLY_ALLOCATED
} SupplyKind;

typedef struct {
    Id variable;
    Id owners;   /* [entry] */
    Id scratch;  /* [buffer] */
    Id supplies; /* [supply] */
    Id supplied; /* the latest supply that is in force, or NIL */
} Lanes;

/*@ // These three recur on older nodes only.
    logic integer Entry(integer list, integer b) =
      !(0 <= B(list) < list) ? NIL : A(A(list)) == b ? A(list) : Entry(B(list), b);
    logic integer Key(integer names, integer owner, Tuple index, integer n, Map e) =
      !(0 <= B(names) < names) ? Int(owner, e) :
      Key(B(names), owner, index, n + 1, Bind(e, A(names), \nth(index, n)));
    predicate Supplied(integer i, integer b, Tuple index, Map e) = 0 <= B(i) < i &&
      ((K(i) == SUPPLY_ALLOCATED ? Lists(C(i), b) : D(C(i)) == b && InBox(C(i), index, e)) ||
       Supplied(B(i), b, index, e));

    predicate Mine(Lanes l, integer b, Tuple index, Map e) = \let entry = Entry(l.owners, b);
      entry != NIL && Key(B(entry), C(entry), index, 0, e) == Get(e, l.variable);
    predicate Visible(Lanes l, integer b, Tuple index, Map e) =
      Mine(l, b, index, e) ||
      (Entry(l.owners, b) == NIL && (!Lists(l.scratch, b) || Supplied(l.supplied, b, index, e)));
    predicate Writable(Lanes l, integer b, Tuple index, Map e) =
      Mine(l, b, index, e) || (Entry(l.owners, b) == NIL && Lists(l.scratch, b));
*/

/* The entry or the supply whose field a is the subject, or NIL. */
/*@ requires Models(arena);
    decreases list;
    assigns \nothing;
    ensures found: \result == Entry(list, subject); */
Id entry_of(const Arena *arena, Id list, Id subject);

/*@ requires Models(arena);
    assigns \nothing;
    ensures visible: \result ==> \forall integer b, x, Tuple i, Map e;
      Visible(lanes, b, i, Bind(e, variable, x)) <==> Visible(lanes, b, i, e);
    ensures writable: \result ==> \forall integer b, x, Tuple i, Map e;
      Writable(lanes, b, i, Bind(e, variable, x)) <==> Writable(lanes, b, i, e); */
bool lanes_lack(const Arena *arena, Lanes lanes, Id variable);

/* Whether no cell has two owners. */
/*@ requires Models(arena);
    assigns \nothing;
    ensures apart: \result ==> \forall integer b, x, y, Tuple i, Map e;
      Mine(lanes, b, i, Bind(e, lanes.variable, x)) && Mine(lanes, b, i, Bind(e, lanes.variable, y)) ==>
        x == y; */
bool lanes_are_apart(const Arena *arena, Lanes lanes);

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures allowed: \result ==>
      \forall Map e, State s; Holds(facts, e) && Numeric(Indices(indices, e, s)) ==>
        (writes ? Writable(lanes, buffer, Indices(indices, e, s), e) :
                  Visible(lanes, buffer, Indices(indices, e, s), e)); */
bool access_is_allowed(Core core, Facts facts, Lanes lanes, Id buffer, Id indices, bool writes);

#endif

#include "primitives/kernel/flow/gives.h"

#include "primitives/kernel/flow/reads.h"
#include "primitives/kernel/logic/conditions.h"
#include "primitives/kernel/state/accesses.h"
#include "primitives/kernel/state/keeping.h"

/* The cell of `buffer` that the definition's variables name is to get `value`. */
typedef struct {
    Id definition, buffer, value;
} Aim;

/*@ predicate Aiming(Facts facts, View view, Aim aim, Tuple index, Map e, State s) =
      Holds(facts, e) && Viewed(view, index, e, s) && At(aim.definition, index, e);
    predicate Hit(Aim aim, Tuple index, Map e, State u) =
      u != Faulted ==> Load(u, aim.buffer, index) == Pure(aim.value, e);
    predicate Hits(Facts facts, View view, Aim aim, integer i) = \forall Map e, State s, Tuple index;
      Aiming(facts, view, aim, index, e, s) ==> Hit(aim, index, e, X(i, e, s));

    // The store may run in a later state u, if its value is the same there.
    predicate StoreHits(Facts facts, View view, Aim aim, integer i) = \forall Map e, State s, u, Tuple index;
      Aiming(facts, view, aim, index, e, s) &&
      (u == Faulted || (NoWindows(u) && Data(C(i), e, u) == Data(C(i), e, s))) ==>
        Hit(aim, index, e, X(i, e, u));
    predicate Stateless(integer i) = \forall Map e, State s; Data(i, e, s) == Pure(i, e);
*/

/*@ ghost
/@ requires Means(i) && OpOf(i) == OP_STORE && A(i) == aim.buffer;
   requires NamesCell(facts, aim.definition, B(i)) && Denotes(facts, view, \false, C(i), aim.value);
   assigns \nothing;
   ensures StoreHits(facts, view, aim, i); @/
void denoted_store_hits(Facts facts, View view, Aim aim, Id i)
{
    storage_is_separate();
    stores_change_one_cell();
    /@ assert stored: \forall State u, Tuple index, integer x; Store(u, A(i), index, x) != Faulted ==>
         x != Fault && u != Faulted && (NoWindows(u) ==> Load(Store(u, A(i), index, x), A(i), index) == x); @/
    /@ assert run: \forall Map e, State u, Tuple index; Holds(facts, e) && At(aim.definition, index, e) ==>
         X(i, e, u) == Store(u, A(i), index, Data(C(i), e, u)); @/
}

/@ requires Means(i) && OpOf(i) == OP_SEQUENCE;
   requires Hits(facts, view, aim, A(i)) && Framed(A(i), ERR) && Framed(B(i), buffer) && buffer == aim.buffer;
   assigns \nothing;
   ensures Hits(facts, view, aim, i); @/
void first_store_hits(Facts facts, View view, Aim aim, Id i, Id buffer)
{
    /@ assert run: \forall Map e, State s; X(i, e, s) == X(B(i), e, X(A(i), e, s)); @/
    /@ assert \forall Map e, State s, Tuple index; Aiming(facts, view, aim, index, e, s) ==>
         Preserves(A(i), e, ERR, index) && Kept(ERR, index, s, X(A(i), e, s)) &&
         Hit(aim, index, e, X(A(i), e, s)) &&
         Preserves(B(i), e, buffer, index) && Kept(buffer, index, X(A(i), e, s), X(i, e, s)); @/
}

/@ requires Means(i) && OpOf(i) == OP_SEQUENCE;
   requires Framed(A(i), ERR) && StoreHits(facts, view, aim, B(i)) && Stateless(C(B(i)));
   assigns \nothing;
   ensures Hits(facts, view, aim, i); @/
void second_store_hits(Facts facts, View view, Aim aim, Id i)
{
    /@ assert run: \forall Map e, State s; X(i, e, s) == X(B(i), e, X(A(i), e, s)); @/
    /@ assert \forall Map e, State s, Tuple index; Aiming(facts, view, aim, index, e, s) ==>
         Preserves(A(i), e, ERR, index) && Kept(ERR, index, s, X(A(i), e, s)) &&
         (X(A(i), e, s) == Faulted || NoWindows(X(A(i), e, s))); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures hits: \result ==> StoreHits(facts, view, aim, id);
    ensures at_once: \result ==> Hits(facts, view, aim, id); */
static bool store_hits(Core core, Facts facts, View view, Aim aim, Id id)
{
    Node store = node_fields(core.arena, id);
    if (store.op != OP_STORE || store.a != aim.buffer ||
        !indices_name_cell(core, facts, aim.definition, store.b) ||
        !value_denotes(core, facts, view, false, store.c, aim.value, WALK_DEPTH / 4))
        return false;
    //@ ghost denoted_store_hits(facts, view, aim, id);
    return true;
}

/*@ requires Models(arena);
    assigns \nothing;
    ensures stateless: \result ==> Stateless(id); */
static bool value_is_stateless(const Arena *arena, Id id)
{
    return node_read(arena, id).op == OP_FLOAT || expression_is_scalar(arena, id, SCAN_DEPTH);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires kind: OpOf(id) == OP_SEQUENCE;
    assigns \nothing;
    ensures hits: \result ==> Hits(facts, view, aim, id); */
static bool pair_hits(Core core, Facts facts, View view, Aim aim, Id id)
{
    Node pair = node_fields(core.arena, id);
    if (!statement_avoids(core.arena, pair.a, ERR, SCAN_DEPTH))
        return false;
    if (statement_avoids(core.arena, pair.b, aim.buffer, SCAN_DEPTH) &&
        store_hits(core, facts, view, aim, pair.a)) {
        //@ ghost first_store_hits(facts, view, aim, id, aim.buffer);
        return true;
    }
    if (!value_is_stateless(core.arena, node_fields(core.arena, pair.b).c) ||
        !store_hits(core, facts, view, aim, pair.b))
        return false;
    //@ ghost second_store_hits(facts, view, aim, id);
    return true;
}

/*@ ghost
/@ requires Means(i) && OpOf(i) == OP_BIND && ValueLacks(aim.value, A(i)) && InLet(inner, facts, i);
   requires \forall Map e, Tuple index, integer x;
     At(aim.definition, index, Bind(e, A(i), x)) <==> At(aim.definition, index, e);
   requires ViewInLet(within, view, i) && Hits(inner, within, aim, C(i));
   assigns \nothing;
   ensures Hits(facts, view, aim, i); @/
void let_hits(Facts facts, Facts inner, View view, View within, Aim aim, Id i)
{
    /@ assert run: \forall Map e, State s;
         X(i, e, s) == Faulted || X(i, e, s) == X(C(i), Bind(e, A(i), Data(B(i), e, s)), s); @/
    /@ assert \forall Map e, State s, Tuple index; Aiming(facts, view, aim, index, e, s) ==>
         Aiming(inner, within, aim, index, Bind(e, A(i), Data(B(i), e, s)), s); @/
}
*/

/*@ requires Models(core.arena);
    requires Usable(facts);
    decreases depth;
    assigns \nothing;
    ensures hits: \result ==> Hits(facts, view, aim, id); */
static bool statement_hits(Core core, Facts facts, View view, Aim aim, Id id, int depth)
{
    Node node = node_fields(core.arena, id);
    if (node.op == OP_SEQUENCE)
        return pair_hits(core, facts, view, aim, id);
    if (node.op != OP_BIND)
        return store_hits(core, facts, view, aim, id);
    Facts inner = facts_in_let(core, facts, id);
    View within = view_in_let(core.arena, view, id);
    if (depth <= 0 || within.own == ERR || !cell_lacks(core.arena, aim.definition, node.a) ||
        !value_lacks(core.arena, aim.value, node.a, SCAN_DEPTH) ||
        !statement_hits(core, inner, within, aim, node.c, depth - 1))
        return false;
    //@ ghost let_hits(facts, inner, view, within, aim, id);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures gets: \result ==> \forall Map e, State s, Tuple index;
      Holds(facts, e) && Viewed(view, index, e, s) && At(t, index, e) && X(id, e, s) != Faulted ==>
        Load(X(id, e, s), buffer, index) == Pure(value, e); */
static bool buffer_gets(Core core, Facts facts, View view, Id t, Id id, Id buffer, Id value)
{
    Aim aim = {t, buffer, value};
    if (!statement_hits(core, facts, view, aim, id, MAX_LETS))
        return false;
    /*@ assert \forall Map e, State s, Tuple index;
          Holds(facts, e) && Viewed(view, index, e, s) && At(t, index, e) ==>
          Aiming(facts, view, aim, index, e, s) && Hit(aim, index, e, X(id, e, s)); */
    return true;
}

bool stores_give(Core core, Facts facts, Known known, Id own, Id t, Id id, Id one, Id other)
{
    Definition definition = definition_read(core.arena, t);
    View view = view_without_lets(known, own);
    return buffer_gets(core, facts, view, t, id, definition.one.a, one) &&
           (definition.other.a == definition.one.a ||
            buffer_gets(core, facts, view, t, id, definition.other.a, other));
}

#include "primitives/kernel/tensors/folds.h"

#include "primitives/kernel/logic/loops.h"
#include "primitives/kernel/state/accesses.h"
#include "primitives/kernel/tensors/contests.h"
#include "primitives/kernel/tensors/epilogues.h"
#include "primitives/kernel/tensors/overwrites.h"
#include "primitives/kernel/tensors/partials.h"

/* A member of `own`, and the fields of its restatement. */
typedef struct {
    Id own, buffer;
    int64_t kind; /* RestatementKind */
    Id renumbering, origin;
} Task;

/*@ logic integer Last(integer t, integer b, Tuple index) = Version(t, b, index, Count(t));
    predicate Gives(Facts facts, integer t, integer b, integer i) =
      \forall Map e, Tuple index; Holds(facts, e) && At(t, index, e) ==> Last(t, b, index) == Pure(i, e);

    // The facts inside the definition that the expression reads, where the cell of t is still named.
    predicate Enters(Facts inner, Facts outer, integer t, integer read) = \forall Map e, Tuple index;
      Holds(outer, e) && At(t, index, e) ==>
        Both(inner, t, index, C(read), Indices(B(read), e, Faulted), Passed(C(read), B(read), e));

    predicate Coincide(Facts facts, integer t, integer b, integer u, integer c) =
      \forall Map e, Tuple i, j; Both(facts, t, i, u, j, e) ==> Last(t, b, i) == Last(u, c, j);
    predicate Biased(Facts facts, integer t, integer b, integer u, integer c, integer op, integer type,
                     integer bias) =
      \forall Map e, Tuple i, j; Both(facts, t, i, u, j, e) ==>
        Last(t, b, i) == Combine(op, type, Pure(bias, e), Last(u, c, j)) && OfType(type, Last(u, c, j));
    predicate Regrouped(Facts facts, integer t, integer b, integer u, integer c, Series source,
                        integer start) =
      \forall Map e, Tuple i, j; Both(facts, t, i, u, j, e) ==>
        Last(t, b, i) == Fold(source, e, Pure(start, e), Int(source.steps.count, e));
*/

/*@ ghost
/@ requires Passes(inner, outer, C(read), B(read)) && Pointed(K(C(read)));
   requires Clock(t) <= B(C(read)) || Clock(C(read)) <= B(t);
   assigns \nothing;
   ensures Enters(inner, outer, t, read); @/
void cell_survives(Facts inner, Facts outer, Id t, Id read)
{
    /@ assert \forall Map e, Tuple index; At(t, index, e) ==> At(t, index, Passed(C(read), B(read), e)); @/
}
*/

/* Their `count` is negative if there are none. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures usable: \result.count >= 0 ==> Usable(\result) && IsTensor(read) && Describes(C(read), A(read));
    ensures enters: \result.count >= 0 ==> Enters(\result, facts, own, read); */
static Facts facts_in_source(Core core, Facts facts, Id own, Id read)
{
    Node node = node_fields(core.arena, read);
    Definition outer = definition_read(core.arena, own);
    Definition source = definition_read(core.arena, node.c);
    Facts inner = facts_in_definition(core, facts, node.c, node.b);
    if (inner.count < 0 || !value_is_tensor(core.arena, read) || outer.rank < 0 || source.rank < 0 ||
        (outer.clock > source.first && source.clock > outer.first)) {
        Facts none = facts;
        none.count = -1;
        return none;
    }
    //@ ghost point_binds(source.rank);
    //@ ghost cell_survives(inner, facts, own, read);
    return inner;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires Describes(task.own, task.buffer) && Describes(source, buffer);
    assigns \nothing;
    ensures coincide: \result ==> Coincide(facts, task.own, task.buffer, source, buffer); */
static bool members_end_level(Core core, Facts facts, Task task, Id source, Id buffer)
{
    bool is_first = task.buffer == definition_read(core.arena, task.own).one.a;
    return is_first == (buffer == definition_read(core.arena, source).one.a) &&
           (definitions_keep_step(core, facts, task.own, source, task.renumbering, task.origin) ||
            definitions_pick_alike(core, facts, task.own, source, task.renumbering, task.origin));
}

/* The value from which the source's terms give own's member, or ERR. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    requires Lawful(facts, source);
    assigns \nothing;
    ensures regrouped: \result != ERR ==>
      Regrouped(facts, task.own, task.buffer, t, buffer, source, \result); */
static Id member_start(Core core, Facts facts, Task task, Series source) /*@ ghost (Id t, Id buffer) */
{
    Series own = member_as_series(core, facts, task.own, task.buffer, task.origin);
    if (own.op != source.op || own.type != source.type)
        return ERR;
    bool regroups = task.kind == RESTATE_IN_PARTS
                        ? series_factors(core, facts, own, source, task.renumbering)
                        : series_permutes(core, facts, own, source, task.renumbering);
    return regroups ? own.first : ERR;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures coincide: \result ==> Coincide(facts, task.own, task.buffer, t, buffer); */
static bool members_regroup(Core core, Facts facts, Task task, Id t, Id buffer)
{
    Series source = member_as_series(core, facts, t, buffer, task.origin);
    if (source.op == OP_NIL)
        return false;
    Id start = member_start(core, facts, task, source) /*@ ghost (t, buffer) */;
    return start != ERR && tensors_match(core, facts, start, source.first, WALK_DEPTH);
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires Describes(task.own, task.buffer);
    assigns \nothing;
    ensures gives: \result ==> Gives(facts, task.own, task.buffer, read); */
static bool member_gives_tensor(Core core, Facts facts, Task task, Id read)
{
    Node node = node_fields(core.arena, read);
    Facts inner = facts_in_source(core, facts, task.own, read);
    if (inner.count < 0)
        return false;
    return task.kind == RESTATE_IN_ORDER ? members_end_level(core, inner, task, node.c, node.a)
                                         : members_regroup(core, inner, task, node.c, node.a);
}

/*@ ghost
/@ requires Lawful(facts, source) && Sums(facts, u, c, source) && Regrouped(facts, t, b, u, c, source, start);
   requires SamePure(facts, start, bias) && Absorbs(facts, source.op, source.type, bias, source.first);
   assigns \nothing;
   ensures Biased(facts, t, b, u, c, source.op, source.type, bias); @/
void bias_moves(Facts facts, Id t, Id b, Id u, Id c, Series source, Id start, Id bias)
{
    series_restarts(source);
}

/@ requires Enters(inner, facts, t, read) && IsTensor(read) && PointLacks(bias, B(C(read)), K(C(read)));
   requires Biased(inner, t, b, C(read), A(read), op, type, bias) && WellTyped(facts, bias, type);
   requires Joins(sum, op, type) && Symmetric(op, type);
   requires (A(sum) == read && B(sum) == bias) || (A(sum) == bias && B(sum) == read);
   assigns \nothing;
   ensures Gives(facts, t, b, sum); @/
void bias_joins(Facts facts, Facts inner, Id t, Id b, Id sum, Id read, Id bias, int op, int type)
{
    /@ assert \forall Map e, Tuple index; Holds(facts, e) && At(t, index, e) ==>
         Last(t, b, index) == Combine(op, type, Pure(bias, e), Pure(read, e)) &&
         OfType(type, Pure(read, e)) && OfType(type, Pure(bias, e)); @/
}
*/

/* Whether the member is the source's result joined with the bias. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    requires Reducer(op, type);
    assigns \nothing;
    ensures biased: \result ==> Biased(facts, task.own, task.buffer, C(read), A(read), op, type, bias); */
static bool member_is_biased(Core core, Facts facts, Task task, Id read, int op, int type, Id bias)
{
    Node node = node_fields(core.arena, read);
    Series source = member_as_series(core, facts, node.c, node.a, task.origin);
    if (source.op != op || source.type != type || !value_absorbs(core, facts, op, type, bias, source.first))
        return false;
    Id start = member_start(core, facts, task, source) /*@ ghost (node.c, node.a) */;
    if (start == ERR || !tensors_match(core, facts, start, bias, WALK_DEPTH))
        return false;
    //@ ghost bias_moves(facts, task.own, task.buffer, node.c, node.a, source, start, bias);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    requires operands: (A(sum) == read && B(sum) == bias) || (A(sum) == bias && B(sum) == read);
    assigns \nothing;
    ensures gives: \result ==> Gives(facts, task.own, task.buffer, sum); */
static bool member_gives_sum(Core core, Facts facts, Task task, Id sum, Id read, Id bias)
{
    Node node = node_fields(core.arena, sum);
    if (!value_joins(core.arena, sum, node.op, node.type) ||
        !value_is_of_type(core, facts, bias, node.type, OPERAND_DEPTH) ||
        !value_lacks_cell(core.arena, bias, node_fields(core.arena, read).c))
        return false;
    Facts inner = facts_in_source(core, facts, task.own, read);
    if (inner.count < 0 || !member_is_biased(core, inner, task, read, node.op, node.type, bias))
        return false;
    //@ ghost bias_joins(facts, inner, task.own, task.buffer, sum, read, bias, node.op, node.type);
    return true;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures gives: \result ==> Gives(facts, own, buffer, B(Member(own, buffer))); */
static bool member_is_plain(Core core, Facts facts, Id own) /*@ ghost (Id buffer) */
{
    return definition_starts(core.arena, own, facts.fixed) && definition_ends(core.arena, own, facts.fixed) &&
           scalar_is_zero(core, facts, definition_read(core.arena, own).count);
}

/* The steps before the last restate the source, and the last gives the target. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures gives: \result ==> Gives(facts, task.own, task.buffer, target); */
static bool member_gives_epilogue(Core core, Facts facts, Task task, Id target)
{
    Node plan = node_fields(core.arena, task.renumbering);
    Epilogue epilogue = {plan.a, plan.b, plan.c, task.origin};
    Task earlier = {plan.a, task.buffer, RESTATE_IN_ORDER, plan.d, task.origin};
    if (!definition_describes(core.arena, plan.a, task.buffer) ||
        !member_finishes(core, facts, task.own, task.buffer, epilogue, target))
        return false;
    //@ assert \forall Map e, Tuple index; At(task.own, index, e) ==> At(plan.a, index, e);
    return member_gives_tensor(core, facts, earlier, plan.b);
}

/* An expression that the member equals, or ERR. */
/*@ requires Models(core.arena);
    requires Usable(facts);
    requires Describes(task.own, task.buffer);
    assigns \nothing;
    ensures gives: \result != ERR ==> Gives(facts, task.own, task.buffer, \result); */
static Id member_value(Core core, Facts facts, Task task, Id target)
{
    if (task.kind == RESTATE_PLAIN) {
        Definition d = definition_read(core.arena, task.own);
        if (!member_is_plain(core, facts, task.own) /*@ ghost (task.buffer) */)
            return ERR;
        return task.buffer == d.one.a ? d.one.b : d.other.b;
    }
    if (task.kind == RESTATE_OVERWRITTEN)
        return member_overwrites(core, facts, task.own, task.buffer, target) ? target : ERR;
    if (task.kind == RESTATE_WITH_EPILOGUE)
        return member_gives_epilogue(core, facts, task, target) ? target : ERR;
    Node node = node_fields(core.arena, target);
    if (node.op == OP_TENSOR)
        return member_gives_tensor(core, facts, task, target) ? target : ERR;
    if (member_gives_sum(core, facts, task, target, node.a, node.b))
        return target;
    return member_gives_sum(core, facts, task, target, node.b, node.a) ? target : ERR;
}

/*@ requires Models(core.arena);
    requires Usable(facts);
    assigns \nothing;
    ensures describes: \result ==> Describes(own, buffer);
    ensures restates: \result ==> \forall Map e, Tuple index;
      Holds(facts, e) && At(own, index, e) ==> Last(own, buffer, index) == Last(other, buffer, index); */
static bool member_restates(Core core, Facts facts, Id own, Id other, Id buffer, Id restatement)
{
    Node plan = node_fields(core.arena, restatement);
    Node reference = node_fields(core.arena, plan.a);
    if (reference.a != buffer || reference.c != other || !value_is_tensor(core.arena, plan.a) ||
        !indices_name_cell(core, facts, own, reference.b) || !definition_describes(core.arena, own, buffer))
        return false;
    Id value = member_value(core, facts, (Task){own, buffer, plan.k, plan.c, plan.d}, plan.b);
    return value != ERR && tensors_match(core, facts, value, plan.a, WALK_DEPTH);
}

bool definition_restates(Core core, Facts facts, Id own, Id other, Id plan)
{
    Definition d = definition_read(core.arena, other);
    return member_restates(core, facts, own, other, d.one.a, list_at(core.arena, plan, 0)) &&
           (d.other.a == d.one.a ||
            member_restates(core, facts, own, other, d.other.a, list_at(core.arena, plan, 1)));
}

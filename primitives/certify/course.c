#include "primitives/certify/course.h"

#include "primitives/certify/outline.h"
#include "primitives/certify/renumber.h"
#include "primitives/kernel/logic/oracle.h"
#include "primitives/kernel/tensors/folds.h"
#include "primitives/schedule/build.h"

#include <string.h>

typedef struct {
    Schedule s; /* first, so that the algebra's callback finds the rest */
    Core core;
    Proposal proposal;
    ARRAY(const Outlay *) outlays; /* of both functions, oldest first */
    int old_count;                 /* those of the function before */
    Id first_new;
    Id course;
} Joiner;

static const Outlay *outlay_find(const Joiner *j, Id definition)
{
    for (int i = 0; i < j->outlays.count; i++)
        if (j->outlays.at[i]->own.definition == definition)
            return j->outlays.at[i];
    return NULL;
}

static const Outlay *outlay_add(Joiner *j, const OwnDefinition *own)
{
    Outlay *outlay = NEW(j->s.pool, Outlay, 1);
    *outlay = outlay_of(&j->s, own);
    PUSH(j->s.pool, j->outlays, outlay);
    return outlay;
}

static Restatement note_old(void *context, const OwnDefinition *own)
{
    outlay_add(context, own);
    return (Restatement){0};
}

static int member_count(Definition d)
{
    return d.one.a == d.other.a ? 1 : 2;
}

static Node member_at(Definition d, int i)
{
    return i == 0 ? d.one : d.other;
}

static Id make_read(Schedule *s, Id definition, Id buffer, IdList indices)
{
    return ir_make(
        s->ir, (Node){OP_TENSOR, (int)type_of(s, buffer), buffer, make_list(s, indices), .c = definition});
}

/* Down to a read of a reduction, or else to the first operator. Padding is passed over. */
static Id unfolded(Schedule *s, Id expression)
{
    for (;;) {
        Node node = ir_get(s->ir, expression);
        if (node.op == OP_IF_THEN_ELSE)
            expression = node.b;
        else if (node.op == OP_TENSOR && definition_is_plain(s, node.c))
            expression = read_unfolded(s, expression);
        else
            return expression;
    }
}

/* Without an outlay unless the expression reads a reduction. */
static Cell reduction_read(Joiner *j, Id expression)
{
    Node read = ir_get(j->s.ir, expression);
    if (read.op != OP_TENSOR || read.c == NIL)
        return (Cell){0};
    return (Cell){outlay_find(j, read.c), list_items(&j->s, read.b)};
}

/* The reduction that the expression is, or else one that is an operand of it; that operand is unfolded. */
static Cell reduction_under(Joiner *j, Id *expression)
{
    Schedule *s = &j->s;
    *expression = unfolded(s, *expression);
    Node node = ir_get(s->ir, *expression);
    if (node.op < OP_ADD || node.op > OP_OR)
        return reduction_read(j, *expression);
    Id *operand = reduction_read(j, unfolded(s, node.a)).outlay ? &node.a : &node.b;
    *operand = unfolded(s, *operand);
    *expression = ir_make(s->ir, node);
    return reduction_read(j, *operand);
}

/* The operand of `so_far OP term` or `term OP so_far`, or NIL. */
static Id term_of(const Schedule *s, Node member)
{
    Node next = ir_get(s->ir, member.c);
    if (next.op < OP_ADD || next.op > OP_OR)
        return NIL;
    return next.a == member.d ? next.b : next.b == member.d ? next.a : NIL;
}

static bool is_same_step(Schedule *s, const Outlay *own, Id renumbering)
{
    Node maps = ir_get(s->ir, renumbering);
    return maps.c == NIL && as_term(s, maps.a) == as_term(s, own->fields.clock);
}

static bool reads_definition(Schedule *s, Id expression, Id definition)
{
    Node node = ir_get(s->ir, expression);
    if (expression == NIL || node.op == OP_TENSOR)
        return node.c == definition;
    return reads_definition(s, node.a, definition) || reads_definition(s, node.b, definition) ||
           reads_definition(s, node.c, definition);
}

/* The first read of a reduction that the expression has and `next` lacks, or NIL. */
static Id reduction_replaced(Schedule *s, Id expression, Id next)
{
    Node node = ir_get(s->ir, expression);
    if (expression == NIL || (node.op == OP_TENSOR && (node.c == NIL || reads_definition(s, next, node.c))))
        return NIL;
    if (node.op == OP_TENSOR)
        return definition_is_plain(s, node.c) ? NIL : expression;
    Id found = reduction_replaced(s, node.a, next);
    found = found != NIL ? found : reduction_replaced(s, node.b, next);
    return found != NIL ? found : reduction_replaced(s, node.c, next);
}

/* Own is taken to have two steps for each of the source's: the update, and the place of the epilogue. */
static Id epilogue_guess(Joiner *j, const Outlay *own, Id other)
{
    Schedule *s = &j->s;
    Definition d = own->fields;
    Id reference = make_read(s, other, d.one.a, own->cell);
    Id read = reduction_replaced(s, read_unfolded(s, reference), d.one.c);
    const Outlay *source = reduction_read(j, read).outlay;
    if (!source)
        return ERR;
    Id two = make_int(s, TYPE_INT64, 2);
    Node earlier = ir_get(s->ir, own->own.definition);
    earlier.c =
        plan_node(s->ir, 0, d.guard, make_binary(s, OP_SUB, d.count, make_int(s, TYPE_INT64, 1)), NIL, NIL);
    Id renumbering = plan_node(s->ir, 0, make_binary(s, OP_FLOOR_DIV, d.clock, two),
                               make_binary(s, OP_MUL, source->fields.clock, two), NIL, NIL);
    Id epilogue = plan_node(s->ir, 0, ir_make(s->ir, earlier), read,
                            substitute_one(s, d.one.c, d.one.d, read), renumbering);
    return plan_node(s->ir, RESTATE_WITH_EPILOGUE, reference, reference, epilogue,
                     make_int(s, TYPE_INT64, 0));
}

/* Of member i of `other`; ERR if no guess can be made. */
static Id restatement_guess(Joiner *j, const Outlay *own, Id other, int i)
{
    Schedule *s = &j->s;
    Id buffer = member_at(definition_read(j->core.arena, other), i).a;
    Node plan = {OP_PLAN, .k = RESTATE_PLAIN, .a = make_read(s, other, buffer, own->cell),
                 .d = make_int(s, TYPE_INT64, 0)};
    if (definition_is_plain(s, own->own.definition))
        return ir_make(s->ir, plan);
    plan.b = plan.a;
    Cell source = reduction_under(j, &plan.b);
    if (!source.outlay) {
        Node member = member_at(own->fields, buffer != own->fields.one.a);
        plan.k = RESTATE_OVERWRITTEN;
        plan.b = ir_make(s->ir, (Node){OP_IF_THEN_ELSE, ir_get(s->ir, buffer).type, own->fields.guard,
                                       member.c, .c = member.b});
        return ir_make(s->ir, plan);
    }
    Renumberer r = {s, j->first_new};
    Id term = term_of(s, member_at(own->fields, buffer != own->fields.one.a));
    Cell third = reduction_read(j, unfolded(s, term));
    if (third.outlay && third.outlay->own.definition >= j->first_new) {
        plan.k = RESTATE_IN_PARTS;
        plan.c = renumbering_in_parts(r, own, third, source);
        return ir_make(s->ir, plan);
    }
    plan.c = renumbering_by_loops(s, own, source.outlay);
    plan.c = plan.c != ERR ? plan.c : renumbering_by_reads(r, own, source);
    bool has_bias = ir_get(s->ir, plan.b).op != OP_TENSOR;
    bool keeps_order = term == NIL || (plan.c != ERR && !has_bias && is_same_step(s, own, plan.c));
    plan.k = keeps_order ? RESTATE_IN_ORDER : RESTATE_ANY_ORDER;
    return ir_make(s->ir, plan);
}

/* The kernel is asked at once: a wrong guess would lose the lesson, and another candidate may be right. */
static Restatement restatement_check(Joiner *j, const Outlay *own, Id other, Id plan, IdList ends)
{
    Schedule *s = &j->s;
    Facts facts = j->proposal.premises;
    for (int i = 0; i < own->cell.count; i++) {
        Node range = ir_get(s->ir, variable_range(s, own->cell.at[i]));
        facts = facts_with(j->core, facts,
                           (Formula){FORM_WITHIN, TYPE_VOID, own->cell.at[i], range.a, range.b, NIL});
    }
    for (int i = 0; i < ends.count; i++)
        facts = facts_comparing(j->core, facts, FORM_LESS, own->cell.at[i], ends.at[i]);
    bool restates = plan != ERR && definition_restates(j->core, facts, own->own.definition, other, plan);
    return restates ? (Restatement){other, plan, make_list(s, ends)} : (Restatement){0};
}

static Restatement restatement_try(Joiner *j, const Outlay *own, Id other, IdList ends)
{
    Schedule *s = &j->s;
    Id plan = NIL;
    for (int i = member_count(definition_read(j->core.arena, other)); i-- > 0;)
        plan = ir_make(s->ir, (Node){OP_CONS, .a = restatement_guess(j, own, other, i), .b = plan});
    Restatement found = restatement_check(j, own, other, plan, ends);
    if (found.definition != NIL || !definition_is_plain(s, other) ||
        definition_is_plain(s, own->own.definition))
        return found;
    return restatement_check(j, own, other,
                             ir_make(s->ir, (Node){OP_CONS, .a = epilogue_guess(j, own, other)}), ends);
}

/* A plain definition of own's buffers that reads the source's at these indices, which are over own's cell. */
static Id alias_make(Schedule *s, const Outlay *own, Cell source)
{
    Id first = s->ir->arena.count;
    IdList cell = {0};
    for (int i = 0; i <= own->cell.count; i++) {
        Id variable = ir_make(s->ir, ir_get(s->ir, own->fields.first + i));
        PUSH(s->pool, cell, variable);
    }
    Substitution renamed = substitution_between(s, own->cell, cell);
    IdList indices = list_items(s, substitute(s, &renamed, make_list(s, source.indices)));
    Id members[2];
    int count = member_count(own->fields);
    for (int i = 0; i < count; i++) {
        Node member = member_at(own->fields, i);
        member.b =
            make_read(s, source.outlay->own.definition, member_at(source.outlay->fields, i).a, indices);
        member.c = member.d;
        members[i] = ir_make(s->ir, member);
    }
    Id pair = ir_make(s->ir, (Node){OP_PLAN, .a = members[0], .b = members[count - 1]});
    Id schedule = ir_make(s->ir, (Node){OP_PLAN, .b = make_int(s, TYPE_INT64, 0)});
    return ir_make(s->ir, (Node){OP_PLAN, .a = pair, .b = first, .c = schedule, .k = own->cell.count});
}

/* How often rfactor has made its block from another. A partial result restates nothing. */
static int factorings(const Schedule *s, const Outlay *outlay)
{
    int count = 0;
    const char *name = outlay->own.block == NIL ? "" : ir_text(s->ir, outlay->own.block);
    for (; (name = strstr(name, "_rf")); name++)
        count++;
    return count;
}

static Restatement restatement_in_new_buffer(Joiner *j, const Outlay *own, const Outlay *old)
{
    Schedule *s = &j->s;
    Cell source = {.outlay = old};
    IdList ends = {0};
    if (definition_is_plain(s, old->own.definition) ||
        member_count(old->fields) != member_count(own->fields) || factorings(s, own) > factorings(s, old) ||
        !cell_guess((Renumberer){s, j->first_new}, own, old, &source.indices, &ends))
        return (Restatement){0};
    return restatement_try(j, own, alias_make(s, own, source), ends);
}

static bool describes_all(const Outlay *own, const Outlay *old)
{
    Id one = own->fields.one.a, other = own->fields.other.a;
    return (old->fields.one.a == one || old->fields.one.a == other) &&
           (old->fields.other.a == one || old->fields.other.a == other) &&
           member_count(old->fields) == member_count(own->fields);
}

/* A plain definition of a new buffer needs no other name, as the kernel unfolds it. */
static Restatement restate(void *context, const OwnDefinition *definition)
{
    Joiner *j = context;
    const Outlay *own = outlay_add(j, definition);
    Restatement found = {0};
    for (int i = j->old_count; i-- > 0 && found.definition == NIL;)
        if (describes_all(own, j->outlays.at[i]))
            found = restatement_try(j, own, j->outlays.at[i]->own.definition, (IdList){0});
    if (definition_is_plain(&j->s, definition->definition))
        return found;
    for (int i = 0; i < j->old_count && found.definition == NIL; i++)
        if (!describes_all(own, j->outlays.at[i]))
            found = restatement_in_new_buffer(j, own, j->outlays.at[i]);
    return found;
}

/* Spares the kernel a course that cannot succeed. */
static bool finals_agree(const Ir *ir, Id before, Id after)
{
    for (; before != NIL && after != NIL; before = ir_get(ir, before).b, after = ir_get(ir, after).b)
        if (ir_get(ir, ir_get(ir, before).a).a != ir_get(ir, ir_get(ir, after).a).a)
            return false;
    return before == after;
}

static void functions_join(Schedule *s)
{
    Joiner *j = (Joiner *)s;
    Proposal *proposal = &j->proposal;
    proposal->premises.fixed = scalars_end(s->pool, s->ir, proposal->before);
    Planner *planner = planner_new(s->pool, s->ir, proposal->premises, s->deadline);
    FunctionPlan before = plan_function(planner, proposal->before, note_old, j);
    if (before.failure)
        return;
    j->old_count = j->outlays.count;
    j->first_new = s->ir->arena.count;
    FunctionPlan after = plan_function(planner, proposal->after, restate, j);
    if (!after.failure && finals_agree(s->ir, before.finals, after.finals))
        j->course = ir_make(s->ir, (Node){OP_PLAN, .a = before.start, .b = before.lessons, .c = after.lessons,
                                          .d = after.hints, .k = proposal->premises.fixed});
}

Id course_plan(const Schedule *s, Core core, Proposal proposal)
{
    static const Primitive planning = {.name = "course"};
    Pool *pool = core.oracle->pool;
    Joiner *j = NEW(pool, Joiner, 1);
    *j = (Joiner){{.ir = s->ir,
                   .kept = pool,
                   .pool = pool,
                   .deadline = core.oracle->deadline,
                   .module = s->module,
                   .kernel = s->kernel,
                   .primitive = &planning},
                  core,
                  proposal,
                  .course = ERR};
    if (!setjmp(j->s.escape))
        algebra_run(&j->s, functions_join);
    return j->course;
}

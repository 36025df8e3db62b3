#include "primitives/schedule/combiners.h"

#include "primitives/primitive.h"
#include "proofs/equality/algebra.h"
#include "proofs/flow/translate.h"

static const char *const condition_names[] = {
    NULL,           "init_stores", "init_buffers", "let_count",        "let_variables",
    "body_stores",  "store_count", "stores_lets",  "stored_variables", "body_buffers",
    "same_buffers", "same_shape",  "same_indices"};

/* The accumulator whose next value is this let's variable, or -1. */
static int let_number(const Schedule *s, const Combiner *combiner, Id expression)
{
    for (int i = 0; i < combiner->count; i++) {
        Accumulator accumulator = combiner->reduction.accumulators.at[i];
        if (ir_get(s->ir, accumulator.store).c == expression && accumulator.combiner != expression)
            return i;
    }
    return -1;
}

static bool depends_on_accumulators(const Schedule *s, const Combiner *combiner, Id expression)
{
    for (int i = 0; i < combiner->count; i++) {
        Accumulator accumulator = combiner->reduction.accumulators.at[i];
        Id stored = ir_get(s->ir, accumulator.store).c;
        if (mentions(s, expression, accumulator.buffer) ||
            (stored != accumulator.combiner && mentions(s, expression, stored)))
            return true;
    }
    return false;
}

static bool varies(const Schedule *s, Id expression)
{
    return nodes_of_kind(s, expression, OP_VAR).count + nodes_of_kind(s, expression, OP_LOAD).count > 0;
}

static int operand_number(const Schedule *s, const Combiner *combiner, Id expression)
{
    for (int i = 0; i < combiner->count; i++)
        if (combiner->operands[i] != NIL && expressions_same(s->ir, combiner->operands[i], expression))
            return i;
    return -1;
}

/* The first largest part that is free of accumulators and could be one's value. A choice's arms come first.
 */
static Id find_operand(const Schedule *s, const Combiner *combiner, Id expression, Dtype type, bool varying)
{
    Node node = ir_get(s->ir, expression);
    if (expression == NIL)
        return NIL;
    if (!depends_on_accumulators(s, combiner, expression))
        return node.type == (int)type && varies(s, expression) == varying &&
                       operand_number(s, combiner, expression) < 0
                   ? expression
                   : NIL;
    bool chooses = node.op == OP_SELECT || node.op == OP_IF_THEN_ELSE;
    const Id parts[] = {chooses ? node.b : node.a, chooses ? node.c : node.b, chooses ? node.a : node.c};
    Id found = NIL;
    for (int i = 0; i < 3 && found == NIL && node.op != OP_LOAD; i++)
        found = find_operand(s, combiner, parts[i], type, varying);
    return found;
}

Combiner combiner_of(Schedule *s, const Site *block)
{
    Combiner combiner = {.block = block, .reduction = reduction_of(s->pool, s->ir, block->id)};
    int failed = combiner.reduction.failed_condition;
    if (failed)
        refuse(s, block, condition_names[failed], "block %s fails condition %d: %s", site_name(s, block),
               failed, reduction_condition_text(failed));
    combiner.count = combiner.reduction.accumulators.count;
    combiner.operands = NEW(s->pool, Id, combiner.count);
    for (int i = 0; i < combiner.count; i++) {
        Accumulator accumulator = combiner.reduction.accumulators.at[i];
        Dtype type = type_of(s, accumulator.buffer);
        Id operand = find_operand(s, &combiner, accumulator.combiner, type, true);
        combiner.operands[i] =
            operand != NIL ? operand : find_operand(s, &combiner, accumulator.combiner, type, false);
        if (combiner.operands[i] == NIL)
            refuse(s, block, "combiner", "the update of %s has no operand of its type",
                   ir_text(s->ir, accumulator.buffer));
    }
    return combiner;
}

static Id instance_of(Schedule *s, const Combiner *combiner, Id expression, const Id *cells,
                      const Id *operands)
{
    if (expression == NIL)
        return NIL;
    int number = reduction_accumulator_loaded(s->ir, &combiner->reduction, expression);
    if (number >= 0)
        return cells[number];
    number = let_number(s, combiner, expression);
    if (number >= 0)
        return instance_of(s, combiner, combiner->reduction.accumulators.at[number].combiner, cells,
                           operands);
    number = operand_number(s, combiner, expression);
    if (number >= 0)
        return statement_copy(s, &(Substitution){0}, operands[number]);
    if (!varies(s, expression))
        return expression;
    Node node = ir_get(s->ir, expression);
    if (node.op == OP_LOAD || node.op == OP_LET || !depends_on_accumulators(s, combiner, expression))
        refuse(s, combiner->block, "combiner",
               "block %s combines more than one operand with each accumulator",
               site_name(s, combiner->block));
    node.a = instance_of(s, combiner, node.a, cells, operands);
    node.b = instance_of(s, combiner, node.b, cells, operands);
    node.c = instance_of(s, combiner, node.c, cells, operands);
    return ir_make(s->ir, node);
}

Id cells_assigned(Schedule *s, const Id *cells, const Id *values, int count)
{
    Id *stores = NEW(s->pool, Id, count);
    for (int i = 0; i < count; i++)
        stores[i] = make_store(s, ir_get(s->ir, cells[i]).a, ir_get(s->ir, cells[i]).b, values[i]);
    return ir_sequence(s->ir, stores, count);
}

Id combiner_update(Schedule *s, const Combiner *combiner, const Id *cells, const Id *operands)
{
    int count = combiner->count;
    Id *values = NEW(s->pool, Id, count);
    Id *lets = NEW(s->pool, Id, count);
    for (int i = 0; i < count; i++) {
        Id buffer = ir_get(s->ir, cells[i]).a;
        values[i] =
            instance_of(s, combiner, combiner->reduction.accumulators.at[i].combiner, cells, operands);
        Node let = {
            .op = OP_VAR, .type = (int)type_of(s, buffer), .k = make_name(s, "v_%s", ir_text(s->ir, buffer))};
        lets[i] = ir_make(s->ir, let);
    }
    Id update = cells_assigned(s, cells, count == 1 ? values : lets, count);
    for (int i = count; count > 1 && i-- > 0;)
        update = ir_make(s->ir, (Node){.op = OP_BIND, .a = lets[i], .b = values[i], .c = update});
    return update;
}

/* The combiner, and then the inits, as the prover's tuples. An init that varies stands for any value. */
static Term *combiner_terms(Schedule *s, const Combiner *combiner, Term **inits)
{
    Terms *terms = schedule_terms(s);
    int count = combiner->count;
    const Accumulator *accumulators = combiner->reduction.accumulators.at;
    Id *names = NEW(s->pool, Id, 2 * count);
    Id *values = NEW(s->pool, Id, count);
    for (int i = 0; i < 2 * count; i++)
        names[i] =
            ir_make(s->ir, (Node){.op = OP_VAR, .type = (int)type_of(s, accumulators[i % count].buffer)});
    for (int i = 0; i < count; i++)
        values[i] = instance_of(s, combiner, accumulators[i].combiner, names, names + count);

    Translator translator = {terms,
                             schedule_solver(s),
                             s->ir,
                             NEW(s->pool, Model, 1),
                             {.guard = terms->one},
                             .bindings = NEW(s->pool, NameBindings, 1)};
    for (int i = 0; i < 2 * count; i++)
        translator_binding(&translator, names[i])->value = term_placeholder(
            terms, i < count ? TERM_ACCUMULATOR : TERM_OPERAND, i % count, type_of(s, names[i]));
    Term **parts = NEW(s->pool, Term *, 2 * count);
    for (int i = 0; i < count; i++) {
        parts[i] = translate_value(&translator, values[i]);
        parts[count + i] = varies(s, accumulators[i].init)
                               ? term_input(terms, i, type_of(s, names[i]), term_tuple(terms, NULL, 0))
                               : translate_value(&translator, accumulators[i].init);
    }
    *inits = term_tuple(terms, parts + count, count);
    return term_tuple(terms, parts, count);
}

static bool law_holds(Schedule *s, Term *combiner, Law law)
{
    Terms *terms = schedule_terms(s);
    Term *variables;
    if (combiner_operator(combiner) != OP_NIL)
        return true;
    Term *condition = combiner_law(terms, combiner, law, &variables);
    return condition && solver_proves(schedule_solver(s), terms->one, condition, EFFORT_FULL);
}

void combiner_require_laws(Schedule *s, const Combiner *combiner, bool reorders, bool repeats_init)
{
    Terms *terms = schedule_terms(s);
    Term *inits;
    Term *function = combiner_terms(s, combiner, &inits);
    Matcher matcher = {.terms = terms, .solver = schedule_solver(s), .effort = EFFORT_FULL};
    if (!law_holds(s, function, LAW_ASSOCIATIVE))
        refuse_unless_proved(s, combiner->block, "associative",
                             "the combiner is not shown to be associative");
    else if (reorders && !law_holds(s, function, LAW_COMMUTATIVE))
        refuse_unless_proved(s, combiner->block, "commutative",
                             "the operands are reordered, and the combiner is not shown to be commutative");
    else if (repeats_init && !combiner_absorbs(&matcher, function, inits, inits))
        refuse_unless_proved(
            s, combiner->block, "repeated_init",
            "the init is repeated, and is not shown to stay the same when combined with itself");
}

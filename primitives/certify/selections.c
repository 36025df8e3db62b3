#include "primitives/certify/selections.h"

#include "primitives/kernel/logic/selectors.h"

#include <string.h>

static Id selector_of(const Survey *survey, Id buffer)
{
    const Ir *ir = survey->outline.ir;
    for (int i = 0; i < survey->selectors->count; i++) {
        Id definition = ir_get(ir, survey->selectors->at[i]).a;
        if (definition_describes(&ir->arena, definition, buffer))
            return definition;
    }
    return NIL;
}

static Id make_test(Ir *ir, Op op, Id a, Id b)
{
    return ir_make(ir, (Node){.op = op, .type = TYPE_BOOL, .a = a, .b = b});
}

static Id selector_make(Ir *ir, Id buffer, Id limit)
{
    int rank = list_length(ir, ir_get(ir, buffer).a);
    Id cell[MAX_AXES + 1] = {NIL};
    for (int i = 0; i <= rank; i++)
        cell[i] = ir_make(
            ir, (Node){.op = OP_VAR, .type = TYPE_INT64, .k = ir_add_text(ir, "cell", strlen("cell"))});
    Id zero = ir_int(ir, TYPE_INT64, 0);
    Id given = ir_make(ir, (Node){OP_TENSOR, ir_get(ir, buffer).type, buffer, .b = ir_list(ir, cell, rank)});
    Id guard = make_test(ir, OP_OR, make_test(ir, OP_LT, given, zero), make_test(ir, OP_GE, given, limit));
    Id member = plan_node(ir, 0, buffer, given, zero, NIL);
    return plan_node(ir, rank, plan_node(ir, 0, member, member, NIL, NIL), cell[0],
                     plan_node(ir, 0, guard, ir_int(ir, TYPE_INT64, 1), NIL, NIL), NIL);
}

/* For each loop around the write, the first iteration in which the index is the cell. */
static Id keys_of(Outline *outline, Spot *write, Term *index, Term *cell)
{
    Terms *terms = outline->terms;
    SpotList loops = spot_loops(outline, outline->root, write);
    Inverse inverse =
        equations_invert(terms, (Equations){loop_counters(outline, loops), index, cell,
                                            spot_conditions(outline, outline->root, write), LEFTOVER_FIRST});
    Id *keys = NEW(outline->pool, Id, loops.count);
    for (int i = 0; i < loops.count; i++) {
        Id key = outline_index(outline, term_add(terms, loops.at[i]->start, inverse.values->args[i]));
        keys[i] = plan_node(outline->ir, 0, loops.at[i]->id, key, NIL, NIL);
    }
    return ir_list(outline->ir, keys, loops.count);
}

/* The box has all of each axis on which the load's index varies. */
static Id selector_claim(Outline *outline, Spot *write, Node load, Id limit)
{
    Ir *ir = outline->ir;
    Terms *terms = outline->terms;
    Term *index = outline_tuple(outline, load.b);
    Term *shape = outline_tuple(outline, ir_get(ir, load.a).a);
    if (index->count > MAX_AXES || index->count != shape->count)
        terms_give_up(terms, "a buffer has too many axes");
    Id definition = selector_make(ir, load.a, limit);
    Term *cell[MAX_AXES];
    Id ranges[MAX_AXES];
    for (int i = 0; i < index->count; i++) {
        bool is_fixed = term_is_over_sizes(index->args[i]);
        cell[i] = is_fixed ? index->args[i]
                           : outline_counter(outline, ir_get(ir, definition).b + i, shape->args[i]);
        Id start = outline_index(outline, is_fixed ? index->args[i] : terms->zero);
        Id extent = outline_index(outline, is_fixed ? terms->one : shape->args[i]);
        ranges[i] = ir_make(ir, (Node){.op = OP_RANGE, .a = start, .b = extent});
    }
    return plan_node(ir, CLAIM_FINAL, definition, ir_list(ir, ranges, index->count), NIL,
                     keys_of(outline, write, index, term_tuple(terms, cell, index->count)));
}

static void gather_note(Survey *survey, Pool *kept, Spot *write, Node gather)
{
    Outline *outline = &survey->outline;
    const Ir *ir = outline->ir;
    Id extents = ir_get(ir, gather.a).a;
    FOR_EACH (index, ir, gather.b) {
        Node load = ir_get(ir, ir_get(ir, index).op == OP_CAST ? ir_get(ir, index).a : index);
        if (load.op == OP_LOAD && !outline_target(outline, load.a) && selector_of(survey, load.a) == NIL) {
            Id claim = selector_claim(outline, write, load, ir_get(ir, extents).a);
            PUSH(kept, *survey->selectors, claim);
        }
        extents = ir_get(ir, extents).b;
    }
}

void selectors_find(Survey *survey, Pool *kept)
{
    const Outline *outline = &survey->outline;
    for (int i = 0; i < outline->writes.count; i++)
        for (int j = 0; j < outline->writes.at[i]->loads.count; j++)
            gather_note(survey, kept, outline->writes.at[i],
                        ir_get(outline->ir, outline->writes.at[i]->loads.at[j]));
}

/* With the indices in place of the definition's variables. */
static Id at_indices(Ir *ir, Definition definition, Id indices, Id id)
{
    Node node = ir_get(ir, id);
    if (definition.first <= id && id < definition.clock)
        return ir_make(ir, (Node){OP_CAST, TYPE_INT64, .a = list_item(ir, indices, id - definition.first)});
    if (node.op != OP_CONS && node.op < OP_ADD)
        return id;
    node.a = at_indices(ir, definition, indices, node.a);
    node.b = at_indices(ir, definition, indices, node.b);
    node.c = at_indices(ir, definition, indices, node.c);
    return ir_make(ir, node);
}

bool expression_reads(const Ir *ir, Id id)
{
    Node node = ir_get(ir, id);
    return id != NIL && (node.op == OP_TENSOR || expression_reads(ir, node.a) ||
                         expression_reads(ir, node.b) || expression_reads(ir, node.c));
}

Id load_as_tensor(Survey *survey, const Supply *source, Node load, Id indices)
{
    Ir *ir = survey->outline.ir;
    Id definition = source ? source->claimed.definition : selector_of(survey, load.a);
    Id read = ir_make(
        ir, (Node){OP_TENSOR, load.type, load.a, indices, definition, .k = !source && definition != NIL});
    if (!source || source->steps || read == ERR)
        return read;
    Definition copy = definition_read(&ir->arena, definition);
    Node selection = ir_get(ir, copy.one.b);
    if (copy.one.a == load.a && dtype_is_integer((Dtype)load.type) && !expression_reads(ir, copy.one.b))
        return ir_make(ir, (Node){OP_CAST, load.type, at_indices(ir, copy, indices, copy.one.b), .d = read});
    if (selection.op != OP_TENSOR || selection.k == 0 || copy.one.a != load.a)
        return read;
    selection.b = at_indices(ir, copy, indices, selection.b);
    selection.d = read;
    return ir_make(ir, selection);
}

typedef struct {
    Survey *survey;
    SupplyList needed; /* by the loads in indices */
    ARRAY(Id) hints;
} Hinter;

/* With tensors in place of its loads; the same node if it has none. */
static Id spelled(Hinter *hinter, const Spot *write, Id id)
{
    Ir *ir = hinter->survey->outline.ir;
    Node node = ir_get(ir, id);
    if (node.op == OP_LOAD) {
        Supply *source = supply_for_load(hinter->survey, write, node.a);
        supplies_add(&hinter->survey->outline, &hinter->needed, source);
        return load_as_tensor(hinter->survey, source, node, node.b);
    }
    if (node.a == NIL)
        return id;
    Node image = node;
    image.a = spelled(hinter, write, node.a);
    image.b = spelled(hinter, write, node.b);
    image.c = spelled(hinter, write, node.c);
    return image.a == node.a && image.b == node.b && image.c == node.c ? id : ir_make(ir, image);
}

static void hint_add(Hinter *hinter, Id node, Id said)
{
    Outline *outline = &hinter->survey->outline;
    PUSH(outline->pool, hinter->hints, plan_node(outline->ir, 0, node, said, NIL, NIL));
}

/* The cell of an input that a read gives through copies, or else the read. */
static Id through_copies(Ir *ir, Id read)
{
    Node cell = ir_get(ir, read);
    while (cell.op == OP_TENSOR && cell.c != NIL) {
        Definition copy = definition_read(&ir->arena, cell.c);
        Node source = ir_get(ir, copy.one.b);
        if (source.op != OP_TENSOR || copy.one.c != copy.one.d || copy.one.a != cell.a)
            return read;
        source.b = at_indices(ir, copy, cell.b, source.b);
        source.d = read;
        cell = source;
    }
    return ir_make(ir, cell);
}

static void conditions_hint(Hinter *hinter, const Spot *write, Id id, bool in_condition)
{
    Ir *ir = hinter->survey->outline.ir;
    Node node = ir_get(ir, id);
    if (node.op == OP_LOAD && in_condition)
        hint_add(hinter, id, through_copies(ir, spelled(hinter, write, id)));
    if (node.op < OP_ADD)
        return;
    conditions_hint(hinter, write, node.a, in_condition || node.op == OP_IF_THEN_ELSE);
    conditions_hint(hinter, write, node.b, in_condition);
    conditions_hint(hinter, write, node.c, in_condition);
}

Id safety_hints(Survey *survey)
{
    Outline *outline = &survey->outline;
    Hinter hinter = {.survey = survey};
    for (int i = 0; i < outline->writes.count; i++) {
        const Spot *write = outline->writes.at[i];
        for (int j = 0; j < write->target->count; j++)
            conditions_hint(&hinter, write, write->values[j], false);
        for (int j = 0; j < write->loads.count; j++) {
            Id indices = ir_get(outline->ir, write->loads.at[j]).b;
            Id image = spelled(&hinter, write, indices);
            if (image != indices)
                hint_add(&hinter, indices, image);
        }
    }
    supplies_close(outline, &hinter.needed);
    for (int i = 0; i < hinter.needed.count; i++)
        for (int j = 0; j < hinter.needed.at[i]->parts.count; j++) {
            const Spot *part = hinter.needed.at[i]->parts.at[j];
            hint_add(&hinter, part->id, part_lessons(survey, hinter.needed, part));
        }
    return ir_list(outline->ir, hinter.hints.at, hinter.hints.count);
}

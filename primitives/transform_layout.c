/* [transform_layout] Stores each cell of a buffer where an injective map says. Cells that the map does not
 * reach are padding. With a `pad_value`, the buffer's writer fills them, or else a nest after its last
 * writer; those of an input are assumed to hold it. */
#include "primitives/primitive.h"
#include "primitives/schedule/maps.h"
#include "primitives/schedule/nests.h"
#include "primitives/schedule/storage.h"

typedef struct {
    const Site *block;
    Relocation move;
    IdList shape;
    AccessInverse inverse;
    IndexMap pad; /* of no results if the padding may hold anything */
} Relayout;

static IndexMap pad_argument(Schedule *s, const Site *block, int rank)
{
    IndexMap pad = pad_value_read(s->kept, argument(s, "pad_value"));
    if (pad.error)
        schedule_stop(s, REPLAY_INVALID, "transform_layout cannot read its pad_value: %s", pad.error);
    if (pad.name_count != 0 && pad.name_count != rank)
        refuse(s, block, "pad_value", "the pad value must take %d indices", rank);
    return pad;
}

/* The checker compares a parameter through its map. */
static void note_if_parameter(Schedule *s, const Relayout *layout, IndexMap map)
{
    IdList parameters = list_items(s, ir_get(s->ir, schedule_function(s)).a);
    for (int i = 0; i < parameters.count; i++)
        if (parameters.at[i] == layout->move.fresh)
            PUSH(s->kept, s->layouts, (Layout){s->module->kernels.at[s->kernel].name, i, map, layout->pad});
}

static Id pad_at(Schedule *s, const Relayout *layout, IdList cell)
{
    Dtype type = type_of(s, layout->move.old);
    Argument value = layout->pad.results[0];
    if (value.kind == ARGUMENT_FLOAT && !dtype_is_float(type))
        refuse(s, layout->block, "pad_value", "%s holds no floats", ir_text(s->ir, layout->move.old));
    if (value.kind == ARGUMENT_FLOAT)
        return ir_float(s->ir, type, value.number);
    if (value.kind == ARGUMENT_OPERATION && value.op == OP_CAST)
        value = value.items[0];
    Id integer = as_expression_over(s, value, layout->pad.names, cell.at, layout->pad.name_count);
    if (integer == NIL)
        refuse(s, layout->block, "pad_value", "the pad value is None");
    return make_cast(s, type, integer);
}

static Id is_reached(Schedule *s, const Relayout *layout, IdList cell)
{
    return map_reaches(s, &layout->inverse, layout->move.indices, cell);
}

static Sites stores_to(Schedule *s, Id buffer)
{
    Sites stores = {0};
    FOR_EACH_SITE (site, s->root)
        if (site->op == OP_STORE && ir_get(s->ir, site->id).a == buffer)
            PUSH(s->pool, stores, site);
    return stores;
}

/* The loops that run over the old buffer's axes, in a row, if its one writer does nothing else; or none. */
static Sites loops_over_cells(Schedule *s, Id buffer, Sites stores)
{
    const Site *writer = stores.at[0]->parent;
    Id indices = ir_get(s->ir, stores.at[0]->id).b;
    if (writer->op != OP_BLOCK || writer->children.count != stores.count || writer->block.predicate != NIL)
        return (Sites){0};
    for (int i = 0; i < stores.count; i++)
        if (stores.at[i]->parent != writer ||
            !expressions_same(s->ir, ir_get(s->ir, stores.at[i]->id).b, indices))
            return (Sites){0};
    Substitution bindings = block_bindings(s, writer->block);
    IdList shape = list_items(s, ir_get(s->ir, buffer).a);
    Sites loops = {0};
    FOR_EACH (index, s->ir, indices) {
        const Site *loop = loop_site(s, substitute(s, &bindings, index));
        if (!loop || !site_holds(site_own_nest(writer), loop) || !is_constant(s, loop->loop.start, 0) ||
            !surely_equal(s, loop->loop.extent, shape.at[loops.count]) ||
            (loops.count > 0 && loop->parent != loops.at[loops.count - 1]))
            return (Sites){0};
        PUSH(s->pool, loops, loop);
    }
    return loops;
}

typedef struct {
    Id cell, is_reached, pad;
} Filling;

static Id filling(Schedule *s, void *context, Id id)
{
    const Filling *fill = context;
    Node node = ir_get(s->ir, id);
    if (node.op != OP_STORE)
        return id;
    node.b = fill->cell;
    node.c = ir_make(s->ir, (Node){.op = OP_IF_THEN_ELSE,
                                   .type = (int)type_of(s, fill->pad),
                                   .a = fill->is_reached,
                                   .b = node.c,
                                   .c = fill->pad});
    return ir_make(s->ir, node);
}

/* Makes the writer run over the new cells. `old_cell` are its iterators that indexed the old ones. */
static void pad_in_writer(Schedule *s, const Relayout *layout, const Site *writer, Sites loops,
                          IdList old_cell)
{
    IdList counters = variables_over(s, "axis", layout->shape);
    IdList cell = variables_over(s, "v_axis", layout->shape);
    Substitution inverse = inverse_at(s, &layout->inverse, cell);
    Substitution values = {0};
    for (int i = 0; i < old_cell.count; i++)
        substitution_add(s, &values, old_cell.at[i], substitute(s, &inverse, layout->move.cell.at[i]));
    Block block = site_now(s, writer)->block;
    IdList iterators = {0};
    for (int i = 0; i < cell.count; i++)
        PUSH(s->pool, iterators, make_iterator(s, ITERATOR_SPATIAL, cell.at[i], counters.at[i]));
    FOR_EACH (iterator, s->ir, block.iterators)
        if (!ids_contain(old_cell, ir_get(s->ir, iterator).a))
            PUSH(s->pool, iterators, iterator);
    block.iterators = make_list(s, iterators);
    Filling fill = {make_list(s, cell), is_reached(s, layout, cell), pad_at(s, layout, cell)};
    Id filled =
        rewrite(s, indices_simplified(s, substitute(s, &values, block_make(s->ir, block))), filling, &fill);
    site_replace(s, writer, block_make(s->ir, block_declared(s, block_of(s->ir, filled))));
    site_replace(
        s, loops.at[0],
        make_nest(s, counters, site_now(s, loops.at[loops.count - 1])->loop.body, loops.at[0]->loop.at));
}

static Id padding_nest(Schedule *s, const Relayout *layout)
{
    IdList cell = variables_over(s, "v_axis", layout->shape);
    Id is_padding = ir_make(s->ir, (Node){.op = OP_NOT, .type = TYPE_BOOL, .a = is_reached(s, layout, cell)});
    Id store = make_store(s, layout->move.fresh, make_list(s, cell), pad_at(s, layout, cell));
    return cell_nest(s, make_name(s, "buffer_%s_padding", ir_text(s->ir, layout->move.old)), "axis", cell,
                     is_padding, store, layout->block->block.at);
}

/* What the caller has put in the padding of an input. */
static Id assumption_nest(Schedule *s, const Relayout *layout)
{
    IdList cell = variables_over(s, "v_axis", layout->shape);
    Id is_padded =
        make_binary(s, OP_EQ, make_load(s, layout->move.fresh, make_list(s, cell)), pad_at(s, layout, cell));
    Id claim = list_append(s, NIL, make_binary(s, OP_OR, is_reached(s, layout, cell), is_padded));
    Id call =
        ir_make(s->ir, (Node){.op = OP_CALL, .type = TYPE_BOOL, .k = make_name(s, "assume"), .a = claim});
    return cell_nest(s, make_name(s, "buffer_%s_assumptions", ir_text(s->ir, layout->move.old)), "axis", cell,
                     NIL, ir_make(s->ir, (Node){.op = OP_EVALUATE, .a = call}), layout->block->block.at);
}

/* The statement that holds this one in the block that allocates the buffer, or in the root. */
static const Site *stage_holding(Schedule *s, const Site *site, Id buffer)
{
    while (site->parent->parent &&
           !(site->parent->op == OP_BLOCK && mentions(s, site->parent->block.allocations, buffer)))
        site = site->parent;
    return site;
}

static void relocate(Schedule *s, Relocation move)
{
    Node function = ir_get(s->ir, schedule_function(s));
    function.a = substitute_one(s, function.a, move.old, move.fresh);
    function.b = statement_relocated(s, s->root, move);
    schedule_set_function(s, ir_make(s->ir, function));
}

static void relocate_and_pad(Schedule *s, const Relayout *layout)
{
    Id old = layout->move.old;
    Sites stores = stores_to(s, old);
    Sites loops = stores.count > 0 ? loops_over_cells(s, old, stores) : (Sites){0};
    relocate(s, layout->move);
    if (loops.count > 0) {
        pad_in_writer(s, layout, stores.at[0]->parent, loops,
                      list_items(s, ir_get(s->ir, stores.at[0]->id).b));
    } else if (stores.count > 0) {
        const Site *last = s->root;
        FOR_EACH_SITE (site, s->root)
            last = site->number == stores.at[stores.count - 1]->number ? site : last;
        site_insert_after(s, stage_holding(s, last, layout->move.fresh), padding_nest(s, layout));
    } else if (mentions(s, ir_get(s->ir, schedule_function(s)).a, layout->move.fresh)) {
        site_insert_before(s, s->root->children.at[0], assumption_nest(s, layout));
    }
}

static void transform_layout(Schedule *s)
{
    const Site *block = argument_block(s, "block");
    Id buffer = argument_operand(s, block).buffer;
    IndexMap map = argument_map(s, "index_map");
    Node node = ir_get(s->ir, buffer);
    bool is_parameter = ids_contain(list_items(s, ir_get(s->ir, schedule_function(s)).a), buffer);
    if (is_parameter && node.b != NIL && list_length(s->ir, node.b) == list_length(s->ir, node.a) &&
        buffer_rank(s->ir, buffer) > 1)
        refuse(s, block, "dense", "the parameter %s has strides of its own", ir_text(s->ir, buffer));
    if (!is_parameter)
        require_intermediate(s, block, buffer);

    Relayout layout = {
        block, {.old = buffer, .cell = variables_over(s, "i", list_items(s, node.a))}, .shape = {0}};
    layout.move.indices = map_apply(s, block, map, layout.move.cell);
    layout.shape = shape_reached(s, block, layout.move.cell, layout.move.indices);
    layout.pad = pad_argument(s, block, layout.shape.count);
    layout.inverse = map_inverse(s, layout.move.cell, layout.move.indices, layout.shape);
    node.a = make_list(s, layout.shape);
    node.b = NIL;
    layout.move.fresh = ir_make(s->ir, node);
    const char *doubt = "the map is not known to keep different cells apart";
    if (!layout.inverse.is_exact && layout.pad.result_count > 0)
        refuse(s, block, "injective", "%s", doubt);
    if (!layout.inverse.is_exact)
        refuse_unless_proved(s, block, "injective", doubt);
    if (layout.pad.result_count > 0 && is_reached(s, &layout, layout.inverse.cell) != NIL)
        relocate_and_pad(s, &layout);
    else
        relocate(s, layout.move);
    note_if_parameter(s, &layout, map);
}

const Primitive transform_layout_primitive = {
    "transform_layout",
    "TransformLayout",
    "block buffer index_map pad_value assume_injective_transform",
    "block index_map buffer_index buffer_type pad_value assume_injective_transform",
    .run = transform_layout,
    .rule = rule_dataflow};

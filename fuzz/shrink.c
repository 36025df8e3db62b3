#include "fuzz/shrink.h"

#include "fuzz/chance.h"
#include "spec/forms.h"
#include "spec/lookup.h"
#include "spec/printer.h"
#include "spec/same.h"

#include <string.h>

enum { REMOVED = -2, FIXED_SIZE = 4 };

/* A copy of a function in the making. Ids are the original's, unless a name says otherwise. */
typedef struct {
    Pool *pool;
    const Ir *from;
    Ir *to;
    Id function;
    Nodes nodes;
    Lookup stand_ins; /* a node to copy in another's place, or REMOVED */
    Lookup copies;    /* from a node to its copy, in `to` */
    Lookup dropped;   /* from a buffer to a mask of the dimensions that it loses */
    Nodes promoted;   /* allocated buffers that become parameters */
} Edit;

static Node at(const Edit *e, Id id)
{
    return ir_get(e->from, id);
}

static bool replace(Edit *e, Id id, Id stand_in)
{
    *lookup_node(e->pool, &e->stand_ins, id) = stand_in == NIL ? REMOVED : stand_in;
    return true;
}

static bool give_copy(Edit *e, Id id, Id copy)
{
    *lookup_node(e->pool, &e->copies, id) = copy;
    return true;
}

static bool holds(const Edit *e, Id root, Id node)
{
    return nodes_find(nodes_under(e->pool, e->from, root), node) >= 0;
}

static Id copy_of(Edit *e, Id id);

/* Without the items in `mask`, and those that are removed. */
static Id list_copy(Edit *e, Id list, int mask)
{
    Nodes items = {0};
    int index = 0;
    FOR_EACH (item, e->from, list) {
        Id copy = index < MAX_RANK - 1 && mask >> index & 1 ? NIL : copy_of(e, item);
        index++;
        if (copy != NIL)
            PUSH(e->pool, items, copy);
    }
    return ir_list(e->to, items.at, items.count);
}

static Id node_copy(Edit *e, Id id)
{
    Node node = at(e, id);
    if (node.op == OP_CONS)
        return list_copy(e, id, 0);
    if (node.op == OP_SEQUENCE)
        return ir_sequence(e->to, (Id[]){copy_of(e, node.a), copy_of(e, node.b)}, 2);
    if (node.op == OP_CLAIMS)
        node = (Node){OP_CLAIMS, .c = node.c};
    bool is_access = node.op == OP_LOAD || node.op == OP_STORE || node.op == OP_REGION;
    int mask = *lookup_node(e->pool, &e->dropped, is_access ? node.a : id);
    Nodes kept = {0};
    if (node.op == OP_STAGE)
        FOR_EACH (buffer, e->from, node.a)
            if (nodes_find(e->promoted, buffer) < 0 && copy_of(e, buffer) != NIL)
                PUSH(e->pool, kept, copy_of(e, buffer));
    node.a = node.op == OP_STAGE    ? ir_list(e->to, kept.at, kept.count)
             : node.op == OP_BUFFER ? list_copy(e, node.a, mask)
                                    : copy_of(e, node.a);
    node.b = is_access ? list_copy(e, node.b, mask) : copy_of(e, node.b);
    node.c = copy_of(e, node.c);
    node.d = copy_of(e, node.d);
    if (node.op == OP_VAR || node.op == OP_BUFFER || node.op == OP_BLOCK || node.op == OP_ATTRIBUTE ||
        node.op == OP_STRING || node.op == OP_FUNCTION)
        node.k = ir_add_text(e->to, ir_text(e->from, id), strlen(ir_text(e->from, id)));
    return node.op == OP_FOR && node.c == NIL ? NIL : ir_make(e->to, node);
}

static Id copy_of(Edit *e, Id id)
{
    Id stand_in = id == NIL ? REMOVED : *lookup_node(e->pool, &e->stand_ins, id);
    if (stand_in)
        return stand_in == REMOVED ? NIL : copy_of(e, stand_in);
    Id copy = *lookup_node(e->pool, &e->copies, id);
    if (!copy)
        give_copy(e, id, copy = node_copy(e, id));
    return copy;
}

static bool promote(Edit *e, Id buffer)
{
    if (at(e, buffer).op != OP_BUFFER || holds(e, at(e, e->function).a, buffer) ||
        nodes_find(e->promoted, buffer) >= 0 || at(e, buffer).d != NIL)
        return false;
    for (int i = 0; i < e->nodes.count; i++)
        if (at(e, e->nodes.at[i]).op == OP_STAGE && holds(e, at(e, e->nodes.at[i]).a, buffer))
            return PUSH(e->pool, e->promoted, buffer), true;
    return false;
}

/* Some parts stand or fall together: a guard and the bindings that it keeps in their domains, and the lines
 * of a tuple reducer. */
static bool is_interlocked(const Edit *e, Id id)
{
    for (int i = 0; i < e->nodes.count; i++) {
        Node node = at(e, e->nodes.at[i]);
        if ((node.op == OP_BLOCK && node.b != NIL && (holds(e, node.a, id) || holds(e, node.b, id))) ||
            (node.op == OP_STAGE && at(e, node.c).op == OP_SEQUENCE && holds(e, e->nodes.at[i], id)))
            return true;
    }
    return false;
}

static bool statement_remove(Edit *e, Id id)
{
    Op op = (Op)at(e, id).op;
    return (op == OP_BLOCK || (op == OP_STORE && !is_interlocked(e, id))) && id != at(e, e->function).b &&
           replace(e, id, NIL);
}

/* What it wrote becomes an input, and what it read an output. */
static bool block_cut_out(Edit *e, Id id)
{
    if (at(e, id).op != OP_BLOCK || !statement_remove(e, id))
        return false;
    Nodes nodes = nodes_under(e->pool, e->from, id);
    for (int i = 0; i < nodes.count; i++)
        promote(e, nodes.at[i]);
    return true;
}

static bool axis_meets(Edit *e, const Nodes *axis, Id expression)
{
    Nodes nodes = nodes_under(e->pool, e->from, expression);
    bool meets = false;
    for (int i = 0; i < nodes.count; i++)
        meets |= nodes_find(*axis, nodes.at[i]) >= 0;
    return meets;
}

static void axis_add(Edit *e, Nodes *axis, Id variable)
{
    if (at(e, variable).op == OP_VAR && nodes_find(*axis, variable) < 0)
        PUSH(e->pool, *axis, variable);
}

static void axis_follow(Edit *e, Nodes *axis, Node node)
{
    if (node.op == OP_ITERATOR && (axis_meets(e, axis, node.c) || nodes_find(*axis, node.a) >= 0)) {
        Nodes binding = nodes_under(e->pool, e->from, node.c);
        axis_add(e, axis, node.a);
        for (int i = 0; i < binding.count; i++)
            axis_add(e, axis, binding.at[i]);
    } else if (node.op == OP_LOAD || node.op == OP_STORE || node.op == OP_REGION) {
        int *mask = lookup_node(e->pool, &e->dropped, node.a), dimension = 0;
        FOR_EACH (index, e->from, node.b) {
            if (nodes_find(*axis, index) >= 0 || (node.op == OP_STORE && axis_meets(e, axis, index)))
                *mask |= 1 << dimension;
            if (*mask >> dimension & 1)
                axis_add(e, axis, index);
            dimension += dimension < MAX_RANK - 2;
        }
    }
}

/* Removes a loop with the iterators and dimensions that it runs over, and the other loops over those. */
static bool axis_remove(Edit *e, Id id)
{
    if (at(e, id).op != OP_FOR)
        return false;
    Nodes axis = {0};
    axis_add(e, &axis, at(e, id).a);
    for (int idle = 0; idle < 2;) {
        int known = axis.count;
        for (int i = 0; i < e->nodes.count; i++)
            axis_follow(e, &axis, at(e, e->nodes.at[i]));
        idle = known == axis.count ? idle + 1 : 0;
    }
    for (int i = 0; i < e->nodes.count; i++) {
        Node node = at(e, e->nodes.at[i]);
        if ((node.op == OP_FOR || node.op == OP_ITERATOR) && nodes_find(axis, node.a) >= 0) {
            replace(e, e->nodes.at[i], node.op == OP_FOR ? node.c : NIL);
            replace(e, node.a, at(e, node.b).a);
        }
    }
    return true;
}

static bool window_remove(Edit *e, Id id)
{
    Node match = at(e, id);
    if (match.op != OP_MATCH)
        return false;
    Node region = at(e, match.b);
    for (int i = 0; i < e->nodes.count; i++) {
        Node load = at(e, e->nodes.at[i]);
        if (load.op == OP_STORE && load.a == match.a)
            return false;
        if (load.op != OP_LOAD || load.a != match.a)
            continue;
        Nodes indices = {0};
        int skipped = buffer_rank(e->from, region.a) - buffer_rank(e->from, match.a);
        FOR_EACH (range, e->from, region.b) {
            Id index =
                copy_of(e, indices.count < skipped ? at(e, range).a
                                                   : list_item(e->from, load.b, indices.count - skipped));
            PUSH(e->pool, indices, index);
        }
        load.a = copy_of(e, region.a);
        load.b = ir_list(e->to, indices.at, indices.count);
        give_copy(e, e->nodes.at[i], ir_make(e->to, load));
    }
    return replace(e, id, NIL);
}

/* The one block inside takes over its iterators. */
static bool block_unwrap(Edit *e, Id id)
{
    if (at(e, id).op != OP_BLOCK || id == at(e, e->function).b)
        return false;
    Block outer = block_of(e->from, id);
    Id inner = outer.body;
    while (at(e, inner).op == OP_FOR)
        inner = at(e, inner).c;
    if (at(e, inner).op != OP_BLOCK || outer.matches != NIL || outer.allocations != NIL)
        return false;
    Nodes iterators = {0};
    FOR_EACH (iterator, e->from, outer.iterators)
        PUSH(e->pool, iterators, copy_of(e, iterator));
    FOR_EACH (iterator, e->from, at(e, inner).a)
        PUSH(e->pool, iterators, copy_of(e, iterator));
    Node merged = ir_get(e->to, copy_of(e, inner));
    merged.a = ir_list(e->to, iterators.at, iterators.count);
    merged.b = merged.b == NIL ? copy_of(e, outer.predicate) : merged.b;
    return give_copy(e, inner, ir_make(e->to, merged)) && replace(e, id, outer.body);
}

/* Drops a predicate, a condition, a let or a step. */
static bool ornament_remove(Edit *e, Id id)
{
    Node node = at(e, id);
    if (node.op == OP_BLOCK && node.b != NIL)
        return replace(e, node.b, NIL);
    if (node.op == OP_IF && node.b != NIL)
        return replace(e, id, node.b);
    if (node.op == OP_BIND && !is_interlocked(e, id))
        return replace(e, node.a, node.b) && replace(e, id, node.c);
    if (node.op == OP_RANGE && node.c != NIL)
        return give_copy(e, id,
                         ir_make(e->to, (Node){OP_RANGE, .a = copy_of(e, node.a), .b = copy_of(e, node.b)}));
    return false;
}

static bool strides_remove(Edit *e, Id id)
{
    return at(e, id).op == OP_BUFFER && at(e, id).b != NIL && replace(e, at(e, id).b, NIL);
}

static bool attributes_remove(Edit *e, Id id)
{
    Id attributes = at(e, id).op == OP_BLOCK ? block_of(e->from, id).attributes : NIL;
    return attributes != NIL && replace(e, attributes, NIL);
}

/* The loads of a block's own buffer become the value that is stored there. */
static bool scratch_remove(Edit *e, Id id)
{
    Node stage = at(e, id), store = at(e, at(e, stage.d).op == OP_SEQUENCE ? at(e, stage.d).a : NIL);
    if (stage.op != OP_STAGE || store.op != OP_STORE || !holds(e, stage.a, store.a))
        return false;
    for (int i = 0; i < e->nodes.count; i++)
        if (at(e, e->nodes.at[i]).op == OP_LOAD && at(e, e->nodes.at[i]).a == store.a)
            replace(e, e->nodes.at[i], store.c);
    return !holds(e, store.c, store.a) && replace(e, store.a, NIL) && replace(e, stage.d, at(e, stage.d).b);
}

/* Starts an iterator's domain at 0, if its binding adds the start and its uses take that off again. */
static bool domain_shift(Edit *e, Id id)
{
    Node iterator = at(e, id);
    if (iterator.op != OP_ITERATOR || at(e, iterator.c).op != OP_ADD)
        return false;
    Node range = at(e, iterator.b);
    if (!expressions_same(e->from, range.a, at(e, iterator.c).b))
        return false;
    for (int i = 0; i < e->nodes.count; i++) {
        Node use = at(e, e->nodes.at[i]);
        if (use.op == OP_SUB && use.a == iterator.a && expressions_same(e->from, use.b, range.a))
            replace(e, e->nodes.at[i], use.a);
    }
    range.a = ir_int(e->to, (Dtype)at(e, range.a).type, 0);
    range.b = copy_of(e, range.b);
    return give_copy(e, iterator.b, ir_make(e->to, range)) && replace(e, iterator.c, at(e, iterator.c).a);
}

/* Gives an iterator one loop over its whole domain. Its other loops go. */
static bool binding_straighten(Edit *e, Id id)
{
    Node iterator = at(e, id);
    if (iterator.op != OP_ITERATOR)
        return false;
    Id variable = NIL;
    for (int i = 0; i < e->nodes.count; i++) {
        Node loop = at(e, e->nodes.at[i]);
        if (loop.op != OP_FOR || !holds(e, iterator.c, loop.a))
            continue;
        if (variable == NIL) {
            variable = loop.a;
            replace(e, loop.b, iterator.b);
        } else {
            replace(e, e->nodes.at[i], loop.c);
            replace(e, loop.a, at(e, loop.b).a);
        }
    }
    for (int i = 0; variable != NIL && i < e->nodes.count; i++) {
        Node block = at(e, e->nodes.at[i]);
        if (block.op == OP_BLOCK && block.b != NIL && holds(e, block.b, variable))
            replace(e, block.b, NIL);
    }
    return variable != NIL && (variable == iterator.c || replace(e, iterator.c, variable));
}

static bool is_operation(Node node)
{
    return node.op >= OP_ADD && node.op <= OP_MATH && node.op != OP_LET;
}

static bool operand_keep(Edit *e, Id id, Id operand)
{
    return is_operation(at(e, id)) && !is_interlocked(e, id) && operand != NIL &&
           at(e, operand).type == at(e, id).type &&
           (at(e, operand).op != OP_INT ||
            (at(e, at(e, id).a).op == OP_INT && at(e, at(e, id).b).op == OP_INT)) &&
           at(e, operand).op != OP_FLOAT && replace(e, id, operand);
}

static bool first_keep(Edit *e, Id id)
{
    return operand_keep(e, id, at(e, id).a);
}

static bool second_keep(Edit *e, Id id)
{
    return operand_keep(e, id, at(e, id).b);
}

static bool init_simplify(Edit *e, Id id)
{
    Node store = at(e, at(e, id).op == OP_STAGE ? at(e, id).c : NIL);
    if (store.op != OP_STORE || at(e, store.c).op != OP_LOAD)
        return false;
    Dtype type = (Dtype)at(e, store.c).type;
    return give_copy(e, store.c, dtype_is_float(type) ? ir_float(e->to, type, 0) : ir_int(e->to, type, 0));
}

/* Gives an input that one store copies the shape and the indices of that store. */
static bool input_straighten(Edit *e, Id id)
{
    Node store = at(e, id);
    if (store.op != OP_STORE || at(e, store.c).op != OP_LOAD ||
        expressions_same(e->from, at(e, store.c).b, store.b))
        return false;
    Node load = at(e, store.c);
    for (int i = 0; i < e->nodes.count; i++)
        if (at(e, e->nodes.at[i]).a == load.a && e->nodes.at[i] != store.c)
            return false;
    if (!holds(e, at(e, e->function).a, load.a))
        return false;
    Node buffer = ir_get(e->to, copy_of(e, load.a));
    buffer.a = copy_of(e, at(e, store.a).a);
    give_copy(e, load.a, ir_make(e->to, buffer));
    load.a = copy_of(e, load.a);
    load.b = copy_of(e, store.b);
    return give_copy(e, store.c, ir_make(e->to, load));
}

static bool size_fix(Edit *e, Id id)
{
    return at(e, id).op == OP_VAR && holds(e, at(e, e->function).a, id) &&
           give_copy(e, id, ir_int(e->to, (Dtype)at(e, id).type, FIXED_SIZE));
}

/* Lowers every integer from this extent up by as much, so that sizes which differ by a little still do. */
static bool extents_lower(Edit *e, Id id, int64_t target)
{
    int64_t extent = at(e, id).op == OP_FOR ? loop_constant_extent(e->from, id) : 0;
    for (int i = 0; extent > target && i < e->nodes.count; i++) {
        Node node = at(e, e->nodes.at[i]);
        if (node.op == OP_INT && node.k >= extent - (extent > target + 1))
            give_copy(e, e->nodes.at[i], ir_int(e->to, (Dtype)node.type, node.k - extent + target));
    }
    return extent > target;
}

static bool extents_lower_far(Edit *e, Id id)
{
    return extents_lower(e, id, 2);
}

static bool extents_lower_some(Edit *e, Id id)
{
    return extents_lower(e, id, FIXED_SIZE);
}

/* In a copy: the buffers of the list that are accessed. */
static Id buffers_in_use(Edit *e, Nodes nodes, Id list)
{
    Nodes kept = {0};
    FOR_EACH (buffer, e->to, list) {
        bool is_used = ir_get(e->to, buffer).op != OP_BUFFER;
        for (int i = 0; i < nodes.count; i++)
            is_used |= ir_get(e->to, nodes.at[i]).a == buffer;
        if (is_used)
            PUSH(e->pool, kept, buffer);
    }
    return ir_list(e->to, kept.at, kept.count);
}

static const char *edit_finish(Edit *e)
{
    Node function = ir_get(e->to, copy_of(e, e->function));
    Nodes parameters = {0}, nodes = nodes_under(e->pool, e->to, function.b);
    FOR_EACH (parameter, e->to, function.a)
        PUSH(e->pool, parameters, parameter);
    for (int i = 0; i < e->promoted.count; i++)
        PUSH(e->pool, parameters, copy_of(e, e->promoted.at[i]));
    function.a = buffers_in_use(e, nodes, ir_list(e->to, parameters.at, parameters.count));
    if (ir_get(e->to, function.b).op == OP_BLOCK) {
        Block root = block_of(e->to, function.b);
        root.allocations = buffers_in_use(e, nodes, root.allocations);
        function.b = block_make(e->to, root);
    }
    return function_print(e->pool, (Function){e->to, ir_make(e->to, function)});
}

Variant program_variant(Pool *pool, Function function, int number)
{
    static const struct {
        bool (*make)(Edit *, Id);
        bool reshapes;
    } edits[] = {{block_cut_out, true},    {statement_remove, true},   {window_remove, false},
                 {block_unwrap, true},     {axis_remove, true},        {binding_straighten, true},
                 {ornament_remove, false}, {strides_remove, false},    {attributes_remove, false},
                 {scratch_remove, false},  {domain_shift, false},      {first_keep, false},
                 {second_keep, false},     {input_straighten, false},  {init_simplify, false},
                 {size_fix, false},        {extents_lower_far, false}, {extents_lower_some, false}};
    Edit edit = {pool, function.ir, ir_new(pool), function.id,
                 .nodes = nodes_under(pool, function.ir, function.id)};
    for (int kind = 0; kind < COUNT_OF(edits); kind++)
        for (int i = 0; i < edit.nodes.count; i++) {
            Edit attempt = edit;
            if (edits[kind].make(&attempt, edit.nodes.at[i]) && number-- == 0)
                return (Variant){edit_finish(&attempt), edits[kind].reshapes};
        }
    return (Variant){0};
}

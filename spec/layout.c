#include "spec/layout.h"

#include "spec/forms.h"
#include "spec/lookup.h"
#include "spec/signature.h"

#include <string.h>

IndexMap pad_value_read(Pool *pool, Argument given)
{
    if (given.kind == ARGUMENT_NONE)
        return (IndexMap){0};
    IndexMap pad = {.results = pool_copy(pool, &given, 1, sizeof given), .result_count = 1};
    if (given.kind == ARGUMENT_LAMBDA || given.kind == ARGUMENT_STRING)
        pad = index_map_read(pool, given);
    if (pad.error || pad.result_count != 1)
        return (IndexMap){.error = pad.error ? pad.error : "it is not one value"};
    return pad.results->kind == ARGUMENT_OPERATION && pad.results->op == OP_UNDEF ? (IndexMap){0} : pad;
}

typedef struct {
    Id at[MAX_RANK];
    int count;
} Cell;

typedef struct {
    Pool *pool;
    Ir *ir;
    Lookup scalars; /* by name */
    const char *error;
} Wrapper;

static Id fail(Wrapper *w, const char *message)
{
    w->error = w->error ? w->error : message;
    return ir_int(w->ir, TYPE_INT64, 0);
}

static int *scalar_named(Wrapper *w, const char *name)
{
    return lookup_name(w->pool, &w->scalars, name, strlen(name));
}

/* A parameter of the other function, over this one's scalars. */
static Id imported(Wrapper *w, const Ir *from, Id id)
{
    if (id == NIL)
        return NIL;
    Node node = ir_get(from, id);
    const char *text =
        node.op == OP_VAR || node.op == OP_BUFFER || node.op == OP_ATTRIBUTE || node.op == OP_STRING
            ? ir_text(from, id)
            : NULL;
    if (node.op == OP_VAR && *scalar_named(w, text))
        return *scalar_named(w, text);
    node.k = text ? ir_add_text(w->ir, text, strlen(text)) : node.k;
    node.a = imported(w, from, node.a);
    node.b = imported(w, from, node.b);
    node.c = imported(w, from, node.c);
    node.d = imported(w, from, node.d);
    node.at = (Position){0};
    id = ir_make(w->ir, node);
    if (node.op == OP_VAR)
        *scalar_named(w, text) = id;
    return id;
}

static Id cast_to(Wrapper *w, Dtype type, Id id)
{
    Node node = ir_get(w->ir, id);
    if (node.op == OP_INT && type == TYPE_INT64)
        return ir_int(w->ir, type, node.k);
    return node.type == (int)type ? id : ir_make(w->ir, (Node){.op = OP_CAST, .type = (int)type, .a = id});
}

/* In int64, whichever of the two types of index the map names. */
static Id evaluated(Wrapper *w, const IndexMap *map, const Cell *cell, Argument given)
{
    if (given.kind == ARGUMENT_INTEGER || given.kind == ARGUMENT_BOOL)
        return ir_int(w->ir, TYPE_INT64, given.integer);
    for (int i = 0; given.kind == ARGUMENT_NAME && i < map->name_count; i++)
        if (strcmp(map->names[i].text, given.text) == 0)
            return cell->at[i];
    if (given.kind == ARGUMENT_NAME) {
        Id scalar = *scalar_named(w, given.text);
        return scalar != NIL && dtype_is_integer((Dtype)ir_get(w->ir, scalar).type)
                   ? cast_to(w, TYPE_INT64, scalar)
                   : fail(w, pool_format(w->pool, "%.80s is neither an index nor a size", given.text));
    }
    if (given.kind == ARGUMENT_OPERATION && given.op == OP_CAST &&
        (given.type == TYPE_INT32 || given.type == TYPE_INT64))
        return evaluated(w, map, cell, given.items[0]);
    if (given.kind != ARGUMENT_OPERATION || given.op < OP_ADD || given.op > OP_SHIFT_RIGHT)
        return fail(w, "it holds more than integer arithmetic");
    Id left = evaluated(w, map, cell, given.items[0]);
    Id right = evaluated(w, map, cell, given.items[1]);
    return ir_make(w->ir, (Node){.op = (int)given.op, .type = TYPE_INT64, .a = left, .b = right});
}

static Cell cell_mapped(Wrapper *w, const IndexMap *map, const Cell *cell)
{
    Cell image = {0};
    if (map->name_count != cell->count || map->result_count > MAX_RANK)
        fail(w, pool_format(w->pool, "it takes %d indices and gives %d, where there are %d", map->name_count,
                            map->result_count, cell->count));
    for (; !w->error && image.count < map->result_count; image.count++)
        image.at[image.count] = evaluated(w, map, cell, map->results[image.count]);
    return image;
}

static Cell cell_of(Wrapper *w, Id buffer)
{
    Cell cell = {.count = buffer_rank(w->ir, buffer)};
    for (int i = 0; i < cell.count; i++) {
        const char *name = pool_format(w->pool, "axis%d", i);
        cell.at[i] = ir_make(
            w->ir, (Node){.op = OP_VAR, .type = TYPE_INT64, .k = ir_add_text(w->ir, name, strlen(name))});
    }
    return cell;
}

/* Stores `value` for each cell of the buffer `over`. */
static Id nest_storing(Wrapper *w, Id over, const Cell *cell, Node store)
{
    store.op = OP_STORE;
    Id nest = ir_make(w->ir, store);
    for (int i = cell->count; i-- > 0;) {
        Id extent = cast_to(w, TYPE_INT64, list_item(w->ir, ir_get(w->ir, over).a, i));
        nest = loop_make(w->ir, (Loop){.variable = cell->at[i],
                                       .start = ir_int(w->ir, TYPE_INT64, 0),
                                       .extent = extent,
                                       .body = nest,
                                       .at = store.at});
    }
    return nest;
}

static Id copy_through(Wrapper *w, Layouts layouts, Id outer, Id inner, bool goes_in)
{
    Cell cell = cell_of(w, outer);
    Cell image = cell;
    for (int i = 0; i < layouts.count; i++)
        image = cell_mapped(w, &layouts.at[i].map, &image);
    Node buffer = ir_get(w->ir, inner);
    if (image.count != buffer_rank(w->ir, inner) || buffer.type != ir_get(w->ir, outer).type)
        fail(w, "the parameter has another rank than the map gives, or another type than it had");
    Node outside = {.op = OP_LOAD,
                    .type = buffer.type,
                    .a = outer,
                    .b = ir_list(w->ir, cell.at, cell.count),
                    .at = buffer.at};
    Node inside = {.op = OP_LOAD,
                   .type = buffer.type,
                   .a = inner,
                   .b = ir_list(w->ir, image.at, image.count),
                   .at = buffer.at};
    Node target = goes_in ? inside : outside;
    return nest_storing(
        w, outer, &cell,
        (Node){
            .a = target.a, .b = target.b, .c = ir_make(w->ir, goes_in ? outside : inside), .at = buffer.at});
}

static Id padding_filled(Wrapper *w, Layouts layouts, Id inner)
{
    for (int i = 0; i < layouts.count - 1; i++)
        if (layouts.at[i].pad.result_count > 0)
            fail(w, "a later map moves the padding that an earlier one gave a value");
    const IndexMap *pad = &layouts.at[layouts.count - 1].pad;
    Cell cell = cell_of(w, inner);
    Node buffer = ir_get(w->ir, inner);
    Dtype type = (Dtype)buffer.type;
    if (pad->name_count != 0 && pad->name_count != cell.count)
        fail(w, "the pad value takes another number of indices than the parameter has");
    if (w->error || pad->result_count == 0)
        return NIL;
    Argument given = *pad->results;
    if (given.kind == ARGUMENT_OPERATION && given.op == OP_CAST && given.type == type)
        given = given.items[0];
    Id value = given.kind == ARGUMENT_FLOAT && dtype_is_float(type)
                   ? ir_float(w->ir, type, given.number)
                   : cast_to(w, type, evaluated(w, pad, &cell, given));
    return nest_storing(
        w, inner, &cell,
        (Node){.a = inner, .b = ir_list(w->ir, cell.at, cell.count), .c = value, .at = buffer.at});
}

Layouts layouts_of(Pool *pool, Layouts all, const char *function, int parameter)
{
    Layouts found = {0};
    for (int i = 0; i < all.count; i++)
        if (all.at[i].parameter == parameter &&
            (!all.at[i].function || strcmp(all.at[i].function, function) == 0))
            PUSH(pool, found, all.at[i]);
    return found;
}

const char *layouts_undo(Pool *pool, Layouts layouts, Function before, Ir *ir, Kernel *after)
{
    Wrapper w = {.pool = pool, .ir = ir};
    Signature signature = signature_of(pool, (Function){ir, after->function});
    for (int i = 0; i < signature.scalars.count; i++)
        *scalar_named(&w, ir_text(ir, signature.scalars.at[i])) = signature.scalars.at[i];
    Node function = ir_get(ir, after->function);
    Id old_parameters = ir_get(before.ir, before.id).a;
    int old_count = list_length(before.ir, old_parameters);
    Block root = {
        .name = ir_add_text(ir, "layouts", strlen("layouts")), .body = function.b, .at = function.at};
    ARRAY(Id) parameters = {0};
    FOR_EACH (inner, ir, function.a) {
        int place = parameters.count;
        Layouts own = layouts_of(pool, layouts, after->name, place);
        PUSH(pool, parameters, inner);
        if (own.count == 0 || place >= old_count || ir_get(ir, inner).op != OP_BUFFER ||
            ir_get(before.ir, list_item(before.ir, old_parameters, place)).op != OP_BUFFER)
            continue;
        Id outer = parameters.at[place] =
            imported(&w, before.ir, list_item(before.ir, old_parameters, place));
        if (buffer_scope(ir, inner) != SCOPE_GLOBAL)
            fail(&w, "its scope is not global");
        Id fill = padding_filled(&w, own, inner);
        Id copy_in = copy_through(&w, own, outer, inner, true);
        root.body =
            ir_sequence(ir, (Id[]){fill, copy_in, root.body, copy_through(&w, own, outer, inner, false)}, 4);
        root.allocations = ir_make(ir, (Node){.op = OP_CONS, .a = inner, .b = root.allocations});
        if (w.error)
            return pool_format(pool, "the layout of %s cannot be used: %s", ir_text(ir, inner), w.error);
    }
    if (root.allocations == NIL)
        return NULL;
    function.a = ir_list(ir, parameters.at, parameters.count);
    function.b = block_make(ir, root);
    after->function = ir_make(ir, function);
    after->written = NIL;
    return NULL;
}

/* Of one buffer: hashes of its shape, and of the indices of its accesses. */
typedef struct {
    uint64_t shape, accesses;
} Marks;

typedef struct {
    Pool *pool;
    const Ir *ir;
    Lookup numbers; /* from a buffer to 1 + an index into `marks` */
    ARRAY(Marks) marks;
} Census;

static uint64_t mixed(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 29);
}

/* A load in an index answers for its own indices. */
static uint64_t hash_of(const Ir *ir, Id id)
{
    Node node = ir_get(ir, id);
    uint64_t hash = mixed(1, (uint64_t)node.op);
    if (id == NIL || node.op == OP_LOAD || node.op == OP_BUFFER)
        return hash;
    if (node.op == OP_CAST)
        return hash_of(ir, node.a);
    for (const char *letter = node.op == OP_VAR ? ir_text(ir, id) : ""; *letter; letter++)
        hash = mixed(hash, (unsigned char)*letter);
    hash = mixed(hash, node.op == OP_INT ? (uint64_t)node.k : 0);
    return mixed(mixed(mixed(hash, hash_of(ir, node.a)), hash_of(ir, node.b)), hash_of(ir, node.c));
}

static Marks *marks_of(Census *census, Id buffer)
{
    if (!*lookup_node(census->pool, &census->numbers, buffer)) {
        PUSH(census->pool, census->marks, (Marks){hash_of(census->ir, ir_get(census->ir, buffer).a), 0});
        *lookup_node(census->pool, &census->numbers, buffer) = census->marks.count;
    }
    return &census->marks.at[*lookup_node(census->pool, &census->numbers, buffer) - 1];
}

static void count_accesses(Census *census, Id id)
{
    for (; id != NIL && ir_get(census->ir, id).op != OP_BUFFER; id = ir_get(census->ir, id).b) {
        Node node = ir_get(census->ir, id);
        if (node.op == OP_STAGE)
            FOR_EACH (buffer, census->ir, node.a)
                marks_of(census, buffer);
        if (node.op == OP_LOAD || node.op == OP_STORE || node.op == OP_REGION) {
            Marks *marks = marks_of(census, node.a);
            marks->accesses = mixed(marks->accesses, hash_of(census->ir, node.b));
        }
        count_accesses(census, node.a);
        count_accesses(census, node.c);
        if (node.op != OP_BLOCK)
            count_accesses(census, node.d);
    }
}

/* The parameters come first. */
static Census census_of(Pool *pool, Function function)
{
    Census census = {.pool = pool, .ir = function.ir};
    FOR_EACH (parameter, function.ir, ir_get(function.ir, function.id).a)
        marks_of(&census, parameter);
    count_accesses(&census, ir_get(function.ir, function.id).b);
    return census;
}

int parameter_relaid(Pool *pool, Function before, Function after)
{
    Census old = census_of(pool, before);
    Census new = census_of(pool, after);
    int parameter_count = list_length(before.ir, ir_get(before.ir, before.id).a);
    int count = old.marks.count < new.marks.count ? old.marks.count : new.marks.count;
    for (int i = 0; i < count; i++)
        if (old.marks.at[i].shape != new.marks.at[i].shape)
            return i < parameter_count ? i : NO_PARAMETER;
    int found = NO_PARAMETER;
    for (int i = 0; i < count; i++) {
        if (old.marks.at[i].accesses == new.marks.at[i].accesses)
            continue;
        if (found != NO_PARAMETER)
            return UNCLEAR_PARAMETER;
        if (i >= parameter_count)
            break;
        found = i;
    }
    return found;
}

/* The WMMA intrinsics. A storage is cut into tiles, numbered row by row, and each tile is a fragment. */
#include "spec/expand/expander.h"
#include "spec/same.h"

/* Places among the arguments of a fill, a load and a store. */
enum { DATA, M, N, K, INDEX, POINTER, STRIDE, LAYOUT, TRANSFER_COUNT, VALUE = POINTER, FILL_COUNT };
enum { MMA_COUNT = 8, LARGEST_SIDE = 256, ALIGNMENT_BITS = 128 };

typedef enum { USE_A, USE_B, USE_ACCUMULATOR, USE_OTHER } Use;

typedef struct {
    Id buffer, index; /* as written */
    Use use;
    bool is_transposed; /* an operand loaded as "col_major" lies in its tile as it lay in memory */
    int64_t m, n, k;
    int64_t rows, columns;
} Fragment;

static bool is_fill(const Expander *x, Id id)
{
    return ir_is_call(x->ir, id, "tvm_fill_fragment");
}

static bool is_load(const Expander *x, Id id)
{
    return ir_is_call(x->ir, id, "tvm_load_matrix_sync");
}

static bool is_mma(const Expander *x, Id id)
{
    return ir_is_call(x->ir, id, "tvm_mma_sync");
}

bool is_fragment_call(const Expander *x, Id id)
{
    return is_fill(x, id) || is_load(x, id) || is_mma(x, id) ||
           ir_is_call(x->ir, id, "tvm_store_matrix_sync");
}

static Id buffer_of_data(Expander *x, Id data)
{
    Node node = ir_get(x->ir, data);
    if (node.op != OP_MEMBER || node.type != TYPE_HANDLE || node_lanes(x, node.a) > 1 ||
        buffer_rank(x->ir, node.a) == 0)
        expander_refuse(x, "a fragment that is not the data of an array of scalars");
    return node.a;
}

static void check_form(Expander *x, Id call)
{
    int count = is_mma(x, call) ? MMA_COUNT : is_fill(x, call) ? FILL_COUNT : TRANSFER_COUNT;
    if (list_length(x->ir, ir_get(x->ir, call).a) != count)
        script_fail(x->r, x->at, "T.%s takes %d arguments", ir_text(x->ir, call), count);
    for (int place = M; place <= K && !is_mma(x, call); place++) {
        Node side = ir_get(x->ir, argument_at(x, call, place));
        if (side.op != OP_INT || side.k < 1 || side.k > LARGEST_SIDE)
            script_fail(x->r, x->at, "the sides of a fragment must be constants from 1 to %d", LARGEST_SIDE);
    }
}

/* As in TVM's lowering, the calls that fill and load a storage give the shape and layout of its fragments. */
void fragments_survey(Expander *x, Id statements)
{
    FOR_EACH_STATEMENT (id, x->ir, statements) {
        Node node = ir_get(x->ir, id);
        x->at = node.at;
        if (node.op == OP_BLOCK) {
            Block block = block_of(x->ir, id);
            FOR_EACH (match, x->ir, block.matches)
                *expander_entry(x, &x->region_of, ir_get(x->ir, match).a) = ir_get(x->ir, match).b;
            fragments_survey(x, block.init);
            fragments_survey(x, block.body);
        } else if (node.op == OP_EVALUATE && is_fragment_call(x, node.a) && !is_mma(x, node.a)) {
            check_form(x, node.a);
            Id storage = storage_of(x, buffer_of_data(x, argument_at(x, node.a, DATA)));
            int *first = expander_entry(x, &x->first_use, storage);
            *first = *first == NIL || (is_load(x, node.a) && !is_load(x, *first)) ? node.a : *first;
        } else if (node.op != OP_EVALUATE && node.op != OP_STORE) {
            fragments_survey(x, node.op == OP_IF || node.op == OP_WHILE ? node.b : NIL);
            fragments_survey(x, node.c);
        }
    }
}

static Use use_of(Expander *x, Id buffer)
{
    static const char *const scopes[] = {"wmma.matrix_a", "wmma.matrix_b", "wmma.accumulator"};
    Id scope = attribute_find(x->ir, ir_get(x->ir, storage_of(x, buffer)).d, "scope");
    for (Use use = USE_A; scope != NIL && use < USE_OTHER; use++)
        if (strcmp(ir_text(x->ir, scope), scopes[use]) == 0)
            return use;
    return USE_OTHER;
}

static bool is_column_major(Expander *x, Id call)
{
    Id layout = argument_at(x, call, LAYOUT);
    const char *text = ir_get(x->ir, layout).op == OP_STRING ? ir_text(x->ir, layout) : "";
    if (!is_fill(x, call) && strcmp(text, "row_major") != 0 && strcmp(text, "col_major") != 0)
        script_fail(x->r, x->at, "a layout is \"row_major\" or \"col_major\"");
    return text[0] == 'c';
}

static int64_t side_of(const Expander *x, Id call, int place)
{
    return ir_get(x->ir, argument_at(x, call, place)).k;
}

static Id first_use_of(Expander *x, Id data)
{
    return *expander_entry(x, &x->first_use, storage_of(x, buffer_of_data(x, data)));
}

/* `first` is the call that gives its sides; they are 0 if that is NIL. */
static Fragment fragment_of(Expander *x, Id data, Id index, Id first)
{
    Fragment fragment = {.buffer = buffer_of_data(x, data), .index = index};
    fragment.use = use_of(x, fragment.buffer);
    if (first == NIL)
        return fragment;
    fragment.m = side_of(x, first, M);
    fragment.n = side_of(x, first, N);
    fragment.k = side_of(x, first, K);
    fragment.is_transposed = fragment.use <= USE_B && is_column_major(x, first);
    int64_t rows = fragment.use == USE_B ? fragment.k : fragment.m;
    int64_t columns = fragment.use == USE_A ? fragment.k : fragment.n;
    fragment.rows = fragment.is_transposed ? columns : rows;
    fragment.columns = fragment.is_transposed ? rows : columns;
    return fragment;
}

/* The left operand of `op` by a constant, or NIL. */
static Id operand_by(const Expander *x, Id id, Op op, int64_t constant)
{
    Node node = ir_get(x->ir, id);
    return node.op == (int)op && is_integer_literal(x, node.b, constant) ? node.a : NIL;
}

static bool is_offset_by_stride(Expander *x, Id id, Op op, Id window)
{
    Node node = ir_get(x->ir, id);
    return node.op == (int)op && names_offset(x, node.a, window) && names_row_stride(x, node.b, window);
}

/* offset // stride // rows * (stride // columns) + offset % stride // columns */
static bool numbers_its_window(Expander *x, const Fragment *fragment)
{
    Node sum = ir_get(x->ir, fragment->index);
    Node product = ir_get(x->ir, sum.a);
    Id window = fragment->buffer;
    return sum.op == OP_ADD && product.op == OP_MUL &&
           is_offset_by_stride(x, operand_by(x, product.a, OP_FLOOR_DIV, fragment->rows), OP_FLOOR_DIV,
                               window) &&
           names_row_stride(x, operand_by(x, product.b, OP_FLOOR_DIV, fragment->columns), window) &&
           is_offset_by_stride(x, operand_by(x, sum.b, OP_FLOOR_DIV, fragment->columns), OP_FLOOR_MOD,
                               window);
}

static bool has_shape(const Expander *x, Id buffer, int64_t rows, int64_t columns)
{
    Id shape = ir_get(x->ir, buffer).a;
    return list_length(x->ir, shape) == 2 && is_integer_literal(x, list_item(x->ir, shape, 0), rows) &&
           is_integer_literal(x, list_item(x->ir, shape, 1), columns);
}

/* Whether the fragment is plainly the window that its call names, so that no offset need be worked out. */
static bool is_its_window(Expander *x, const Fragment *fragment)
{
    Node region = ir_get(x->ir, *expander_entry(x, &x->region_of, fragment->buffer));
    Node storage = ir_get(x->ir, storage_of(x, fragment->buffer));
    if (region.a != storage_of(x, fragment->buffer) || storage.b != NIL || storage.c != NIL ||
        !has_shape(x, fragment->buffer, fragment->rows, fragment->columns))
        return false;
    for (int side = 0, axis = buffer_rank(x->ir, region.a) - 2; side < 2; side++, axis++) {
        int64_t length = side ? fragment->columns : fragment->rows;
        if (!is_multiple_of(x->ir, ir_get(x->ir, list_item(x->ir, region.b, axis)).a, length) ||
            (axis > 0 && !is_multiple_of(x->ir, list_item(x->ir, storage.a, axis), length)))
            return false;
    }
    return numbers_its_window(x, fragment);
}

/* A flat storage has one tile in each row. */
static Id fragment_cell(Expander *x, const Fragment *fragment, Id row, Id column)
{
    if (is_its_window(x, fragment))
        return build_load(x, fragment->buffer, (Id[]){row, column});
    Id storage = storage_of(x, fragment->buffer);
    int rank = buffer_rank(x->ir, storage);
    Id columns = build_index(x, fragment->columns);
    Id stride = rank == 1 ? columns : layout_stride(x, storage, rank - 2);
    Id across = build_binary(x, OP_FLOOR_DIV, stride, columns);
    Id index = expand_index(x, fragment->index);
    Id down = build_binary(x, OP_FLOOR_DIV, index, across);
    row = build_scaled_sum(x, down, build_index(x, fragment->rows), row);
    column = build_scaled_sum(x, build_binary(x, OP_FLOOR_MOD, index, across), columns, column);
    return layout_cell(x, storage, build_scaled_sum(x, row, stride, column));
}

/* By its row and column in the product. */
static Id operand_cell(Expander *x, const Fragment *fragment, Id i, Id j)
{
    return fragment->is_transposed ? fragment_cell(x, fragment, j, i) : fragment_cell(x, fragment, i, j);
}

static Id tile_loops(Expander *x, const Fragment *fragment, const Id *variables, Id body)
{
    Id row = build_loop(x, variables[1], build_index(x, fragment->columns), body);
    return build_loop(x, variables[0], build_index(x, fragment->rows), row);
}

static Id misuse(Expander *x, const Fragment *fragment, const char *how)
{
    const char *name = ir_text(x->ir, storage_of(x, fragment->buffer));
    return build_fault(x, pool_format(x->r->pool, "the fragments of %s %s", name, how));
}

static Id check_alignment(Expander *x, Id cells, Dtype type, const char *what)
{
    int64_t unit = ALIGNMENT_BITS / dtypes[type].bits;
    if (is_multiple_of(x->ir, cells, unit))
        return NIL;
    return build_check(x, build_by(x, OP_EQ, build_by(x, OP_FLOOR_MOD, cells, unit), 0),
                       pool_format(x->r->pool, "the %s of a matrix must be a multiple of 16 bytes", what));
}

static Id expand_transfer(Expander *x, Id call, const Fragment *fragment, const Id *variables)
{
    Pointer pointer;
    if (!pointer_read(x, argument_at(x, call, POINTER), &pointer) ||
        storage_of(x, pointer.buffer) == storage_of(x, fragment->buffer))
        expander_refuse(x, "a matrix that is not in another buffer than its fragment");
    Dtype type = node_type(x, pointer.buffer);
    if (type != node_type(x, fragment->buffer))
        return misuse(x, fragment, "have another type than this matrix");
    if (fragment->use <= USE_B && !is_load(x, call))
        return misuse(x, fragment, "are operands, which cannot be stored");
    bool turns = is_column_major(x, call) != fragment->is_transposed;
    if (fragment->use <= USE_B && turns)
        return misuse(x, fragment, "are loaded in two layouts");
    Id place[] = {variables[turns], variables[!turns]};
    Id stride = argument_at(x, call, STRIDE);
    Id matrix;
    Id checks = NIL;
    if (names_offset(x, pointer.offset, pointer.buffer) && names_row_stride(x, stride, pointer.buffer) &&
        has_shape(x, pointer.buffer, turns ? fragment->columns : fragment->rows,
                  turns ? fragment->rows : fragment->columns)) {
        matrix = build_load(x, pointer.buffer, place);
    } else {
        Id start = pointer_offset(x, pointer);
        Id within = build_scaled_sum(x, place[0], expand_index(x, stride), place[1]);
        matrix = layout_cell(x, pointer.buffer, build_binary(x, OP_ADD, start, within));
    }
    /* Lowering may pad the rows of a window, and a stride that names them follows. */
    if (fragment->use != USE_OTHER && ir_get(x->ir, stride).op == OP_INT)
        checks = check_alignment(x, stride, type, "stride");
    Node region = ir_get(x->ir, *expander_entry(x, &x->region_of, pointer.buffer));
    if (fragment->use != USE_OTHER && region.a != NIL && names_offset(x, pointer.offset, pointer.buffer)) {
        Id column = ir_get(x->ir, list_item(x->ir, region.b, buffer_rank(x->ir, region.a) - 1)).a;
        if (buffer_scope(x->ir, region.a) == SCOPE_GLOBAL && column != NIL)
            checks = build_then(x, checks, check_alignment(x, expand_index(x, column), type, "start"));
    }
    Id cell = fragment_cell(x, fragment, variables[0], variables[1]);
    Id copy = is_load(x, call) ? build_store(x, cell, matrix) : build_store(x, matrix, cell);
    return build_then(x, checks, tile_loops(x, fragment, variables, copy));
}

/* d = a * b + c, with each product in the type of d. */
static Id expand_mma(Expander *x, Id call, const Id *variables)
{
    enum { D, A, B, C, COUNT };
    static const Use uses[] = {USE_ACCUMULATOR, USE_A, USE_B, USE_ACCUMULATOR};
    Fragment all[COUNT];
    for (int i = 0; i < COUNT; i++) {
        Id data = argument_at(x, call, 2 * i);
        /* While a schedule is under way, plain stores may still fill an accumulator. */
        bool borrows = first_use_of(x, data) == NIL && use_of(x, buffer_of_data(x, data)) == USE_ACCUMULATOR;
        Id first = first_use_of(x, borrows ? argument_at(x, call, 2 * A) : data);
        all[i] = fragment_of(x, data, argument_at(x, call, 2 * i + 1), first);
        if (all[i].use == USE_OTHER)
            expander_refuse(x, "T.tvm_mma_sync on a buffer outside the wmma scopes");
    }
    for (int i = 0; i < COUNT; i++) {
        if (all[i].use != uses[i])
            return misuse(x, &all[i], "have the wrong scope for their place in T.tvm_mma_sync");
        if (all[i].m == 0)
            expander_refuse(x, "T.tvm_mma_sync on operands whose layout no load gives");
        if (all[i].m != all[D].m || all[i].n != all[D].n || all[i].k != all[D].k)
            return misuse(x, &all[i], "have another shape than the result of T.tvm_mma_sync");
    }
    Id k = build_variable(x, "k", TYPE_INT64);
    Id result = fragment_cell(x, &all[D], variables[0], variables[1]);
    Id addend = fragment_cell(x, &all[C], variables[0], variables[1]);
    x->kernel->has_unordered_sums |= dtype_is_float(node_type(x, result));
    Id a = build_cast(x, node_type(x, result), operand_cell(x, &all[A], variables[0], k));
    Id b = build_cast(x, node_type(x, result), operand_cell(x, &all[B], k, variables[1]));
    Id step = build_store(x, result, build_binary(x, OP_ADD, result, build_binary(x, OP_MUL, a, b)));
    Id start = expressions_same(x->ir, result, addend) ? NIL : build_store(x, result, addend);
    Id sum = build_loop(x, k, build_index(x, all[D].k), step);
    return tile_loops(x, &all[D], variables, build_then(x, start, sum));
}

static Id expand_fill(Expander *x, Id call, const Fragment *fragment, const Id *variables)
{
    Id value = build_cast(x, node_type(x, fragment->buffer), expand_scalar(x, argument_at(x, call, VALUE)));
    Id name = ir_holds(x->ir, value, OP_LOAD) ? build_variable(x, "value", node_type(x, value)) : value;
    Id store = build_store(x, fragment_cell(x, fragment, variables[0], variables[1]), name);
    Id loops = tile_loops(x, fragment, variables, store);
    return name == value ? loops : build(x, (Node){.op = OP_BIND, .a = name, .b = value, .c = loops});
}

/* An index or an offset is evaluated once, and the loops evaluate it for each cell. */
static void check_steady(Expander *x, Id call)
{
    Pointer written;
    bool stores = !is_fill(x, call) && !is_load(x, call) && !is_mma(x, call);
    if (!pointer_read(x, argument_at(x, call, stores ? POINTER : DATA), &written))
        return;
    Id steady[] = {argument_at(x, call, is_mma(x, call) ? 1 : INDEX), stores ? written.offset : NIL,
                   ir_get(x->ir, written.cell).b, argument_at(x, call, is_fill(x, call) ? INDEX : STRIDE)};
    for (size_t i = 0; i < sizeof steady / sizeof *steady; i++)
        if (ir_holds(x->ir, steady[i], OP_LOAD) && reads_storage(x, steady[i], storage_of(x, written.buffer)))
            expander_refuse(x, "a fragment whose place depends on the buffer that is written");
}

Id expand_fragment_call(Expander *x, Id call)
{
    check_form(x, call);
    check_steady(x, call);
    Id variables[2] = {build_variable(x, "row", TYPE_INT64)};
    variables[1] = build_variable(x, "column", TYPE_INT64);
    if (is_mma(x, call))
        return expand_mma(x, call, variables);
    Id data = argument_at(x, call, DATA);
    Fragment fragment = fragment_of(x, data, argument_at(x, call, INDEX), first_use_of(x, data));
    if (fragment.m == 0)
        expander_refuse(x, "a WMMA intrinsic in a description");
    if (fragment.m != side_of(x, call, M) || fragment.n != side_of(x, call, N) ||
        fragment.k != side_of(x, call, K))
        return misuse(x, &fragment, "are used in two shapes");
    return (is_fill(x, call) ? expand_fill : expand_transfer)(x, call, &fragment, variables);
}

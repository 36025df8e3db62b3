/* Statements, loops and blocks. Each line is begun, not ended, by its newline. */
#include "spec/forms.h"
#include "spec/same.h"
#include "spec/script/printing.h"

static void print_body(Printer *p, Id statements)
{
    p->indent++;
    print_statements(p, statements);
    p->indent--;
}

static bool mentions_loop(Printer *p, Id expression, const Id *variables, int count)
{
    Node node = ir_get(p->ir, expression);
    for (int i = 0; i < count && node.op == OP_VAR; i++)
        if (variables[i] == expression)
            return true;
    return expression != NIL &&
           (mentions_loop(p, node.a, variables, count) || mentions_loop(p, node.b, variables, count) ||
            mentions_loop(p, node.c, variables, count));
}

static bool is_plain(const Printer *p, Loop loop)
{
    return loop.kind == LOOP_SERIAL && loop.attributes == NIL && loop.step == NIL &&
           printer_is_literal(p, loop.start, 0);
}

/* How many loops from `id` inwards go on one line. */
static int grid_size(Printer *p, Id id)
{
    Id variables[MAX_RANK];
    int count = 0;
    for (; count < MAX_RANK && ir_get(p->ir, id).op == OP_FOR; id = ir_get(p->ir, id).c) {
        Loop loop = loop_of(p->ir, id);
        if (!is_plain(p, loop) || mentions_loop(p, loop.extent, variables, count))
            break;
        variables[count++] = loop.variable;
    }
    return count ? count : 1;
}

static void print_loop_call(Printer *p, Loop loop)
{
    bool is_range = loop.kind == LOOP_SERIAL && loop.attributes == NIL &&
                    dtypes[ir_get(p->ir, loop.variable).type].bits >= 32;
    print_text(p, is_range ? "range" : "T.");
    print_text(p, is_range ? "" : loop_is_bound(loop.kind) ? "thread_binding" : loop_kind_name(loop.kind));
    print_text(p, "(");
    if (!printer_is_literal(p, loop.start, 0) || loop.step != NIL) {
        print_expression(p, loop.start, PRECEDENCE_NONE);
        print_text(p, ", ");
    }
    print_range_end(p, loop.start, loop.extent);
    if (loop.step != NIL) {
        print_text(p, is_range ? ", " : ", step=");
        print_expression(p, loop.step, PRECEDENCE_NONE);
    }
    if (loop_is_bound(loop.kind)) {
        print_text(p, ", thread=");
        print_string(p, loop_kind_name(loop.kind));
    }
    if (loop.attributes != NIL) {
        print_text(p, ", annotations=");
        print_attributes(p, loop.attributes);
    }
}

/* What a name is bound to is printed before the name comes into scope, but stands after it. */
static Writer take_output(Printer *p, size_t start)
{
    Writer taken = {.pool = p->pool};
    writer_add(&taken, p->out.bytes + start, p->out.length - start);
    while (p->out.length > start)
        p->out.bytes[--p->out.length] = 0;
    return taken;
}

static void print_target(Printer *p, size_t value_start, Id node, const char *separator)
{
    Writer value = take_output(p, value_start);
    print_line_start(p, printer_bind(p, node));
    print_text(p, separator);
    print_text(p, value.bytes);
}

static void print_loops(Printer *p, Id first)
{
    int count = grid_size(p, first);
    int kept = p->in_scope.count;
    size_t start = p->out.length;
    if (count == 1)
        print_loop_call(p, loop_of(p->ir, first));
    Id id = first;
    for (int i = 0; count > 1 && i < count; i++, id = ir_get(p->ir, id).c) {
        print_text(p, i ? ", " : "T.grid(");
        print_expression(p, loop_of(p->ir, id).extent, PRECEDENCE_NONE);
    }
    Writer call = take_output(p, start);
    print_line_start(p, "for ");
    id = first;
    for (int i = 0; i < count; i++, id = ir_get(p->ir, id).c) {
        print_text(p, i ? ", " : "");
        print_text(p, printer_bind(p, ir_get(p->ir, id).a));
        *lookup_node(p->pool, &p->loop_of, ir_get(p->ir, id).a) = id;
    }
    print_text(p, " in ");
    print_text(p, call.bytes);
    print_text(p, "):");
    print_body(p, id);
    printer_release(p, kept);
    for (id = first; count-- > 0; id = ir_get(p->ir, id).c)
        *lookup_node(p->pool, &p->loop_of, ir_get(p->ir, id).a) = NIL;
}

static bool is_remapped(Printer *p, Id id)
{
    Node iterator = ir_get(p->ir, id);
    Id loop = *lookup_node(p->pool, &p->loop_of, iterator.c);
    if (loop == NIL || iterator.k > ITERATOR_REDUCE)
        return false;
    Node domain = ir_get(p->ir, iterator.b);
    return expressions_same(p->ir, domain.a, loop_of(p->ir, loop).start) &&
           expressions_same(p->ir, domain.b, loop_of(p->ir, loop).extent);
}

/* For the iterators from `first` up to `end`. */
static void print_remap(Printer *p, Id first, Id end)
{
    print_line_start(p, "");
    for (Id rest = first; rest != end; rest = ir_get(p->ir, rest).b) {
        print_text(p, rest == first ? "" : ", ");
        print_text(p, printer_bind(p, ir_get(p->ir, ir_get(p->ir, rest).a).a));
    }
    print_text(p, " = T.axis.remap(\"");
    for (Id rest = first; rest != end; rest = ir_get(p->ir, rest).b)
        print_text(p, ir_get(p->ir, ir_get(p->ir, rest).a).k == ITERATOR_SPATIAL ? "S" : "R");
    for (Id rest = first; rest != end; rest = ir_get(p->ir, rest).b) {
        print_text(p, rest == first ? "\", [" : ", ");
        print_name(p, ir_get(p->ir, ir_get(p->ir, rest).a).c);
    }
    print_text(p, "])");
}

static void print_iterator(Printer *p, Node iterator)
{
    static const char *const kinds[] = {" = T.axis.spatial(", " = T.axis.reduce(", " = T.axis.scan(",
                                        " = T.axis.opaque("};
    Node domain = ir_get(p->ir, iterator.b);
    bool has_start = !printer_is_literal(p, domain.a, 0);
    size_t start = p->out.length;
    if (has_start) {
        print_text(p, "(");
        print_expression(p, domain.a, PRECEDENCE_NONE);
        print_text(p, ", ");
    }
    print_range_end(p, domain.a, domain.b);
    print_text(p, has_start ? "), " : ", ");
    print_expression(p, iterator.c, PRECEDENCE_NONE);
    print_text(p, ")");
    print_target(p, start, iterator.a, kinds[iterator.k]);
}

static void print_iterators(Printer *p, Id rest)
{
    while (rest != NIL) {
        Id end = rest;
        int count = 0;
        for (; end != NIL && is_remapped(p, ir_get(p->ir, end).a); end = ir_get(p->ir, end).b)
            count++;
        if (count > 1)
            print_remap(p, rest, end);
        else
            print_iterator(p, ir_get(p->ir, ir_get(p->ir, rest).a));
        rest = count > 1 ? end : ir_get(p->ir, rest).b;
    }
}

static void print_buffer(Printer *p, Id buffer, const char *call, Id region)
{
    size_t start = p->out.length;
    if (region != NIL) {
        print_region(p, region);
        print_text(p, ", ");
    }
    print_buffer_arguments(p, buffer, false);
    print_target(p, start, buffer, call);
}

static void print_call_line(Printer *p, const char *opening, void (*print)(Printer *, Id), Id argument)
{
    print_line_start(p, opening);
    print(p, argument);
    print_text(p, ")");
}

static void print_whole(Printer *p, Id expression)
{
    print_expression(p, expression, PRECEDENCE_NONE);
}

void print_block_contents(Printer *p, Id id)
{
    Block block = block_of(p->ir, id);
    int kept = p->in_scope.count;
    print_iterators(p, block.iterators);
    FOR_EACH (buffer, p->ir, block.allocations)
        print_buffer(p, buffer, " = T.sblock_alloc_buffer(", NIL);
    FOR_EACH (match, p->ir, block.matches)
        print_buffer(p, ir_get(p->ir, match).a, " = T.match_buffer(", ir_get(p->ir, match).b);
    if (block.predicate != NIL)
        print_call_line(p, "T.where(", print_whole, block.predicate);
    if (block.declares & DECLARES_READS)
        print_call_line(p, "T.reads(", print_expressions, block.reads);
    if (block.declares & DECLARES_WRITES)
        print_call_line(p, "T.writes(", print_expressions, block.writes);
    if (block.attributes != NIL)
        print_call_line(p, "T.sblock_attr(", print_attributes, block.attributes);
    if (block.init != NIL) {
        print_line_start(p, "with T.init():");
        print_body(p, block.init);
    }
    print_statements(p, block.body);
    printer_release(p, kept);
}

void print_block(Printer *p, Id id)
{
    print_line_start(p, "with T.sblock(");
    print_string(p, ir_text(p->ir, id));
    print_text(p, "):");
    p->indent++;
    print_block_contents(p, id);
    p->indent--;
}

static bool is_attributed(const Printer *p, Node node)
{
    return node.d != NIL && node.c == NIL && printer_is_literal(p, node.a, true);
}

static void print_attributed(Printer *p, Node node)
{
    Id attribute = ir_get(p->ir, node.d).a;
    Id pair = ir_get(p->ir, ir_get(p->ir, attribute).a).a;
    print_line_start(p, "with T.attr(");
    print_value(p, list_item(p->ir, pair, 0));
    print_text(p, ", ");
    print_string(p, ir_text(p->ir, attribute));
    print_text(p, ", ");
    print_value(p, list_item(p->ir, pair, 1));
    print_text(p, "):");
    print_body(p, node.b);
}

static void print_if(Printer *p, Id id)
{
    for (const char *keyword = "if "; ir_get(p->ir, id).op == OP_IF && !is_attributed(p, ir_get(p->ir, id));
         keyword = "elif ") {
        Node node = ir_get(p->ir, id);
        print_line_start(p, keyword);
        print_whole(p, node.a);
        print_text(p, ":");
        print_body(p, node.b);
        id = node.c;
    }
    if (id != NIL) {
        print_line_start(p, "else:");
        print_body(p, id);
    }
}

/* Both return the statements in the scope of the name. */
static Id print_let(Printer *p, Node let)
{
    size_t start = p->out.length;
    print_text(p, dtypes[ir_get(p->ir, let.a).type].name);
    print_text(p, "] = ");
    print_whole(p, let.b);
    print_target(p, start, let.a, ": T.let[T.");
    return let.c;
}

static Id print_allocation(Printer *p, Node allocation)
{
    if (printer_is_scalar(p, allocation.a)) {
        print_line_start(p, printer_bind(p, allocation.a));
        print_text(p, ": T.");
        print_text(p, dtypes[ir_get(p->ir, allocation.a).type].name);
    } else {
        print_buffer(p, allocation.a, " = T.alloc_buffer(", NIL);
    }
    return allocation.c;
}

static void print_while(Printer *p, Node loop)
{
    print_line_start(p, "while ");
    print_whole(p, loop.a);
    print_text(p, ":");
    print_body(p, loop.b);
}

/* An assertion's arguments are its condition, the kind of its error, and the parts of its message. */
static void print_evaluation(Printer *p, Id value)
{
    if (!ir_is_call(p->ir, value, "assert")) {
        print_call_line(p, "T.evaluate(", print_whole, value);
        return;
    }
    Node arguments = ir_get(p->ir, ir_get(p->ir, value).a);
    print_line_start(p, "assert ");
    print_whole(p, arguments.a);
    print_text(p, ", (");
    print_expressions(p, arguments.b);
    print_text(p, ")");
}

static void print_scoped(Printer *p, Id statements)
{
    FOR_EACH_STATEMENT (id, p->ir, statements) {
        Node node = ir_get(p->ir, id);
        switch (node.op) {
        case OP_FOR: print_loops(p, id); break;
        case OP_BLOCK: print_block(p, id); break;
        case OP_IF: is_attributed(p, node) ? print_attributed(p, node) : print_if(p, id); break;
        case OP_BIND: print_scoped(p, print_let(p, node)); break;
        case OP_ALLOCATE: print_scoped(p, print_allocation(p, node)); break;
        case OP_EVALUATE: print_evaluation(p, node.a); break;
        case OP_WHILE: print_while(p, node); break;
        default:
            print_line_start(p, "");
            print_cell(p, node.a, node.b);
            print_text(p, " = ");
            print_whole(p, node.c);
        }
    }
}

void print_statements(Printer *p, Id statements)
{
    int kept = p->in_scope.count;
    if (statements == NIL)
        print_line_start(p, "T.evaluate(0)");
    print_scoped(p, statements);
    printer_release(p, kept);
}

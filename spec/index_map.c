#include "spec/index_map.h"

#include "spec/json.h"

#include <string.h>

/* Nodes are shared, so a short graph can stand for a huge tree. */
enum { MAX_MAP_NODES = 10000, MAX_MAP_DEPTH = 100 };

typedef struct {
    Pool *pool;
    const json_t *nodes, *parameters;
    bool boxes_integers;
    int visits;
    const char *error;
} Graph;

static Argument fail(Graph *graph, const char *message)
{
    graph->error = graph->error ? graph->error : message;
    return (Argument){0};
}

static const json_t *node_at(const Graph *graph, const json_t *number)
{
    return json_is_integer(number) ? json_array_get(graph->nodes, (size_t)json_integer_value(number)) : NULL;
}

static const json_t *data_of(const json_t *node)
{
    return json_object_get(node, "data");
}

static const json_t *field_of(const json_t *node, const char *key)
{
    return json_object_get(data_of(node), key);
}

static const json_t *child_of(const Graph *graph, const json_t *node, const char *key)
{
    return node_at(graph, field_of(node, key));
}

/* Releases move the classes from one namespace to another. */
static bool is_a(const json_t *node, const char *class)
{
    const char *type = json_string_value(json_object_get(node, "type"));
    const char *dot = type ? strrchr(type, '.') : NULL;
    return dot && strcmp(dot + 1, class) == 0;
}

/* From 0.26 on, a type is a node of its own. */
static Dtype dtype_of(const Graph *graph, const json_t *node)
{
    const char *name =
        json_string_value(field_of(field_of(node, "ty") ? child_of(graph, node, "ty") : node, "dtype"));
    Dtype type;
    return name && dtype_named(name, strlen(name), &type) ? type : TYPE_VOID;
}

/* From 0.27 on, so is an integer's value. */
static Argument integer_of(Graph *graph, const json_t *node)
{
    const json_t *value =
        graph->boxes_integers ? data_of(child_of(graph, node, "value")) : field_of(node, "value");
    if (!json_is_integer(value))
        return fail(graph, "an integer has no value");
    return (Argument){
        .kind = ARGUMENT_INTEGER, .integer = json_integer_value(value), .type = dtype_of(graph, node)};
}

/* Two parameters may have one name, so each is called by its place. */
static Argument variable_of(Graph *graph, const json_t *node)
{
    for (size_t i = 0; i < json_array_size(graph->parameters); i++)
        if (node_at(graph, json_array_get(graph->parameters, i)) == node)
            return (Argument){.kind = ARGUMENT_NAME, .text = pool_format(graph->pool, "index %zu", i)};
    const char *name = json_string_value(data_of(child_of(graph, node, "name")));
    if (!name)
        return fail(graph, "a variable has no name");
    return (Argument){.kind = ARGUMENT_NAME, .text = pool_text(graph->pool, name, strlen(name))};
}

static Argument expression_of(Graph *graph, const json_t *node, int depth);

static Argument call_of(Graph *graph, const json_t *node, Argument made, int depth)
{
    static const struct {
        const char *name;
        Op op;
        int count;
    } functions[] = {{"undef", OP_UNDEF, 0},           {"bitwise_and", OP_BIT_AND, 2},
                     {"bitwise_or", OP_BIT_OR, 2},     {"bitwise_xor", OP_BIT_XOR, 2},
                     {"shift_left", OP_SHIFT_LEFT, 2}, {"shift_right", OP_SHIFT_RIGHT, 2}};
    const char *name = json_string_value(data_of(child_of(graph, node, "op")));
    const char *dot = name ? strrchr(name, '.') : NULL;
    const json_t *operands = data_of(child_of(graph, node, "args"));
    for (size_t i = 0; dot && i < sizeof functions / sizeof *functions; i++) {
        if (strcmp(dot + 1, functions[i].name) != 0)
            continue;
        for (made.op = functions[i].op; made.count < functions[i].count; made.count++)
            made.items[made.count] =
                expression_of(graph, node_at(graph, json_array_get(operands, (size_t)made.count)), depth + 1);
        return made;
    }
    return fail(graph, "it holds more than integer arithmetic");
}

static Argument expression_of(Graph *graph, const json_t *node, int depth)
{
    static const struct {
        const char *class;
        Op op;
    } operators[] = {{"Add", OP_ADD},
                     {"Sub", OP_SUB},
                     {"Mul", OP_MUL},
                     {"Div", OP_DIV},
                     {"Mod", OP_MOD},
                     {"FloorDiv", OP_FLOOR_DIV},
                     {"FloorMod", OP_FLOOR_MOD},
                     {"Min", OP_MIN},
                     {"Max", OP_MAX}};
    if (graph->error || ++graph->visits > MAX_MAP_NODES || depth > MAX_MAP_DEPTH)
        return fail(graph, "it has over 10000 nodes, or is over 100 deep");
    if (is_a(node, "Var") || is_a(node, "SizeVar"))
        return variable_of(graph, node);
    if (is_a(node, "IntImm"))
        return integer_of(graph, node);
    if (is_a(node, "FloatImm") && json_is_number(field_of(node, "value")))
        return (Argument){.kind = ARGUMENT_FLOAT, .number = json_number_value(field_of(node, "value"))};
    Argument made = {.kind = ARGUMENT_OPERATION, .items = NEW(graph->pool, Argument, 2)};
    if (is_a(node, "Cast")) {
        made.op = OP_CAST;
        made.type = dtype_of(graph, node);
        made.items[made.count++] = expression_of(graph, child_of(graph, node, "value"), depth + 1);
        return made;
    }
    if (is_a(node, "Call"))
        return call_of(graph, node, made, depth);
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
        if (is_a(node, operators[i].class)) {
            made.op = operators[i].op;
            made.items[made.count++] = expression_of(graph, child_of(graph, node, "a"), depth + 1);
            made.items[made.count++] = expression_of(graph, child_of(graph, node, "b"), depth + 1);
            return made;
        }
    return fail(graph, "it holds more than integer arithmetic");
}

static const Argument *expressions_of(Graph *graph, const json_t *numbers, int *count)
{
    Argument *items = NEW(graph->pool, Argument, json_array_size(numbers));
    if (!json_is_array(numbers))
        fail(graph, "it is no IndexMap");
    for (*count = 0; (size_t)*count < json_array_size(numbers); ++*count)
        items[*count] = expression_of(graph, node_at(graph, json_array_get(numbers, (size_t)*count)), 0);
    return items;
}

static IndexMap map_of_graph(Pool *pool, const char *text)
{
    json_t *json = json_own(pool, json_loads(text, 0, NULL));
    Graph graph = {.pool = pool, .nodes = json_object_get(json, "nodes")};
    for (size_t i = 0; i < json_array_size(graph.nodes); i++)
        graph.boxes_integers |= json_is_integer(data_of(json_array_get(graph.nodes, i)));
    const json_t *root = node_at(&graph, json_object_get(json, "root_index"));
    graph.parameters = data_of(child_of(&graph, root, "initial_indices"));
    IndexMap map = {0};
    map.names = expressions_of(&graph, graph.parameters, &map.name_count);
    map.results = expressions_of(&graph, data_of(child_of(&graph, root, "final_indices")), &map.result_count);
    for (int i = 0; i < map.name_count; i++)
        if (map.names[i].kind != ARGUMENT_NAME)
            fail(&graph, "a parameter is no variable");
    map.error = graph.error;
    return map;
}

IndexMap index_map_read(Pool *pool, Argument given)
{
    if (given.kind == ARGUMENT_STRING)
        return map_of_graph(pool, given.text);
    if (given.kind != ARGUMENT_LAMBDA)
        return (IndexMap){.error = "expected a lambda"};
    const Argument *body = &given.items[given.count - 1];
    bool is_list = body->kind == ARGUMENT_LIST;
    return (IndexMap){given.items, given.count - 1, is_list ? body->items : body, is_list ? body->count : 1,
                      NULL};
}

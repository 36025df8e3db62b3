/* Annotations of functions, loops, blocks and buffers. They are kept sorted by key, as TVM prints them. */
#include <stdlib.h>

#include "spec/annotations.h"
#include "spec/script/context.h"

enum { MAX_VALUE_DEPTH = 32 };

static void add_entries(Reader *r, Ids *attributes, Value dictionary, int depth);

static Id value_node(Reader *r, Value value, int depth)
{
    if (depth > MAX_VALUE_DEPTH)
        script_fail(r, value.at, "this annotation is nested more than %d deep", MAX_VALUE_DEPTH);
    Ids items = {0};
    switch (value.kind) {
    case VALUE_NONE: return NIL;
    case VALUE_BUFFER: return alias_source(r, value.id) != NIL ? alias_source(r, value.id) : value.id;
    case VALUE_FLOAT: return typed_literal(r, TYPE_FLOAT64, value);
    case VALUE_STRING: return script_named(r, (Node){.op = OP_STRING, .at = value.at}, value.text);
    case VALUE_TUPLE:
        for (int i = 0; i < value.count; i++)
            PUSH(r->pool, items, value_node(r, value.items[i], depth + 1));
        return script_make(
            r, (Node){.op = OP_TUPLE, .a = ir_list(r->ir, items.at, items.count), .at = value.at});
    case VALUE_DICTIONARY:
        add_entries(r, &items, value, depth + 1);
        return script_make(r, (Node){.op = OP_DICTIONARY, .a = attributes_list(r, items), .at = value.at});
    case VALUE_REGION: script_unsupported(r, value.at, "a region in an annotation");
    default: return typed_expression(r, value);
    }
}

static void add_entry(Reader *r, Ids *attributes, const char *key, Value value, int depth)
{
    Node node = {.op = OP_ATTRIBUTE, .a = value_node(r, value, depth), .at = value.at};
    PUSH(r->pool, *attributes, script_named(r, node, key));
}

static void add_entries(Reader *r, Ids *attributes, Value dictionary, int depth)
{
    for (int i = 0; i < dictionary.count; i += 2) {
        if (dictionary.items[i].kind != VALUE_STRING)
            script_unsupported(r, dictionary.items[i].at, "an annotation whose key is not a string");
        add_entry(r, attributes, dictionary.items[i].text, dictionary.items[i + 1], depth);
    }
}

void attribute_add(Reader *r, Ids *attributes, const char *key, Value value)
{
    add_entry(r, attributes, key, value, 0);
}

void attributes_add(Reader *r, Ids *attributes, Value dictionary)
{
    if (dictionary.kind != VALUE_DICTIONARY && dictionary.kind != VALUE_NONE)
        script_expected(r, "a dictionary", dictionary);
    add_entries(r, attributes, dictionary, 0);
}

static int by_key_then_age(const void *left, const void *right, void *ir)
{
    Id a = *(const Id *)left;
    Id b = *(const Id *)right;
    int order = strcmp(ir_text(ir, a), ir_text(ir, b));
    return order ? order : a - b;
}

/* Of two with one key, the later stays. */
Id attributes_list(Reader *r, Ids attributes)
{
    if (attributes.count > 1)
        qsort_r(attributes.at, (size_t)attributes.count, sizeof(Id), by_key_then_age, r->ir);
    int kept = 0;
    for (int i = 0; i < attributes.count; i++)
        if (i + 1 == attributes.count ||
            strcmp(ir_text(r->ir, attributes.at[i]), ir_text(r->ir, attributes.at[i + 1])) != 0)
            attributes.at[kept++] = attributes.at[i];
    return ir_list(r->ir, attributes.at, kept);
}

static Value add_argument(Reader *r, Call call, Ids *attributes)
{
    Value dictionary;
    call_arguments(r, call, "attrs", &dictionary);
    attributes_add(r, attributes, dictionary);
    return (Value){.at = call.at};
}

Value call_function_attributes(Reader *r, Call call)
{
    block_around(r, call);
    return add_argument(r, call, &r->function->attributes);
}

Value call_block_attributes(Reader *r, Call call)
{
    return add_argument(r, call, &block_around(r, call)->attributes);
}

static void statement_attribute_add(Reader *r, Value subject, Value key, Value value)
{
    if (annotation_changes_statement(value_string(r, key)))
        script_unsupported(r, key.at, "T.attr with the key \"%s\"", key.text);
    Ids attributes = {0};
    attribute_add(r, &attributes, key.text,
                  (Value){.kind = VALUE_TUPLE, .at = key.at, .count = 2, .items = (Value[]){subject, value}});
    PUSH(r->pool, r->stack,
         script_make(r, (Node){.op = OP_IF, .d = attributes_list(r, attributes), .at = key.at}));
}

/* T.attr(subject, key, value) or T.attr({key: value}). Each key becomes an `if True` that bears it. */
Value call_statement_attributes(Reader *r, Call call)
{
    block_around(r, call);
    Value given[3];
    call_arguments(r, call, "node_or_dict ?attr_key value", given);
    if (given[0].kind != VALUE_DICTIONARY)
        statement_attribute_add(r, given[0], given[1], given[2]);
    for (int i = 0; given[0].kind == VALUE_DICTIONARY && i < given[0].count; i += 2)
        statement_attribute_add(r, (Value){.kind = VALUE_INT, .at = call.at}, given[0].items[i],
                                given[0].items[i + 1]);
    return (Value){.at = call.at};
}

/* Kept as {"T.target": its description}, which the printer turns back. */
Value call_target(Reader *r, Call call)
{
    Value *items = NEW(r->pool, Value, 2);
    items[0] = (Value){.kind = VALUE_STRING, .at = call.at, .text = "T.target"};
    call_arguments(r, call, "target_config", &items[1]);
    return (Value){.kind = VALUE_DICTIONARY, .at = call.at, .count = 2, .items = items};
}

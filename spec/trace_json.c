/* Traces as JSON: [[[kind, inputs, attributes, outputs], ...], [[index, decision], ...]]. */
#include "spec/trace.h"

#include "spec/json.h"

#include <string.h>

enum { MAX_ARGUMENT_DEPTH = 32 };

typedef struct {
    Pool *pool;
    Trace *trace;
} JsonReader;

static void fail(const JsonReader *r, const char *message)
{
    if (r->trace->error.status == READ_OK)
        r->trace->error = (Diagnostic){READ_INVALID, {0}, message};
}

/* Among the inputs, a string is quoted once more, an index map is JSON, and the rest is Python. */
static Argument input_of(const JsonReader *r, const char *text)
{
    size_t length = strlen(text);
    if (length >= 2 && text[0] == '"' && text[length - 1] == '"')
        return (Argument){.kind = ARGUMENT_STRING, .text = pool_text(r->pool, text + 1, length - 2)};
    if (text[0] == '{')
        return (Argument){.kind = ARGUMENT_STRING, .text = text};
    Diagnostic error = {0};
    Argument input = argument_read(r->pool, text, &error);
    if (error.status != READ_OK)
        fail(r, pool_format(r->pool, "the input \"%.80s\" cannot be read: %s", text, error.message));
    return input;
}

static Argument argument_of(const JsonReader *r, json_t *json, bool is_input, int depth)
{
    Argument argument = {0};
    const char *key;
    json_t *item;
    if (depth > MAX_ARGUMENT_DEPTH) {
        fail(r, "an argument is nested more than 32 deep");
        return argument;
    }
    switch (json_typeof(json)) {
    case JSON_NULL: break;
    case JSON_TRUE:
    case JSON_FALSE: return (Argument){.kind = ARGUMENT_BOOL, .integer = json_is_true(json)};
    case JSON_INTEGER: return (Argument){.kind = ARGUMENT_INTEGER, .integer = json_integer_value(json)};
    case JSON_REAL: return (Argument){.kind = ARGUMENT_FLOAT, .number = json_real_value(json)};
    case JSON_STRING:
        return is_input ? input_of(r, json_string_value(json))
                        : (Argument){.kind = ARGUMENT_STRING, .text = json_string_value(json)};
    case JSON_ARRAY:
        argument = (Argument){.kind = ARGUMENT_LIST, .items = NEW(r->pool, Argument, json_array_size(json))};
        for (size_t i = 0; i < json_array_size(json); i++)
            argument.items[argument.count++] = argument_of(r, json_array_get(json, i), is_input, depth + 1);
        break;
    case JSON_OBJECT:
        argument.kind = ARGUMENT_DICTIONARY;
        argument.items = NEW(r->pool, Argument, json_object_size(json));
        json_object_foreach (json, key, item) {
            argument.items[argument.count] = argument_of(r, item, is_input, depth + 1);
            argument.items[argument.count++].keyword = key;
        }
        break;
    }
    return argument;
}

static void read_instruction(const JsonReader *r, json_t *json)
{
    Instruction instruction = {.from_json = true, .unpacks = true};
    json_t *inputs;
    json_t *attributes;
    json_t *outputs;
    if (json_unpack(json, "[sooo!]", &instruction.name, &inputs, &attributes, &outputs) != 0 ||
        !json_is_array(inputs) || !json_is_array(attributes) || !json_is_array(outputs)) {
        fail(r, pool_format(r->pool, "instruction %d is not [kind, inputs, attributes, outputs]",
                            r->trace->instructions.count));
        return;
    }
    for (size_t i = 0; i < json_array_size(inputs); i++)
        PUSH(r->pool, instruction.arguments, argument_of(r, json_array_get(inputs, i), true, 0));
    for (size_t i = 0; i < json_array_size(attributes); i++)
        PUSH(r->pool, instruction.arguments, argument_of(r, json_array_get(attributes, i), false, 0));
    for (size_t i = 0; i < json_array_size(outputs); i++)
        if (json_is_string(json_array_get(outputs, i)))
            PUSH(r->pool, instruction.results, json_string_value(json_array_get(outputs, i)));
        else
            fail(r, pool_format(r->pool, "an output of instruction %d is not a name",
                                r->trace->instructions.count));
    PUSH(r->pool, r->trace->instructions, instruction);
}

static void read_decision(const JsonReader *r, json_t *json)
{
    json_int_t index;
    json_t *value;
    if (json_unpack(json, "[Io!]", &index, &value) != 0 || index < 0 ||
        index >= r->trace->instructions.count) {
        fail(r, "a decision is not [index of an instruction, value]");
        return;
    }
    Argument decision = argument_of(r, value, false, 0);
    decision.keyword = "decision";
    PUSH(r->pool, r->trace->instructions.at[index].arguments, decision);
}

void trace_read_json(Pool *pool, Trace *trace)
{
    const JsonReader r = {pool, trace};
    json_error_t error;
    json_t *json = json_own(pool, json_loads(trace->text, 0, &error));
    if (!json) {
        trace->error =
            (Diagnostic){READ_INVALID, {error.line, error.column}, pool_format(pool, "%s", error.text)};
        return;
    }
    json_t *instructions = json_array_get(json, 0);
    json_t *decisions = json_array_get(json, 1);
    if (json_array_size(json) != 2 || !json_is_array(instructions) || !json_is_array(decisions))
        fail(&r, "expected [instructions, decisions], as `trace.as_json()` gives");
    for (size_t i = 0; i < json_array_size(instructions); i++)
        read_instruction(&r, json_array_get(instructions, i));
    for (size_t i = 0; i < json_array_size(decisions); i++)
        read_decision(&r, json_array_get(decisions, i));
}

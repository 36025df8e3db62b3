/* For libFuzzer: no text crashes the readers of traces and index maps, and what they read is well formed. */
#include "spec/index_map.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool holds)
{
    if (!holds)
        abort();
}

/* Taking the length of a text has ASan check that it ends inside its memory. */
static void check_argument(Argument argument)
{
    if (argument.kind == ARGUMENT_STRING || argument.kind == ARGUMENT_NAME)
        require(argument.text && strlen(argument.text) < SIZE_MAX);
    if (argument.kind == ARGUMENT_OPERATION)
        require(argument.count == (argument.op == OP_UNDEF ? 0 : argument.op == OP_CAST ? 1 : 2));
    for (int i = 0; i < argument.count; i++) {
        require(argument.kind != ARGUMENT_DICTIONARY || argument.items[i].keyword);
        check_argument(argument.items[i]);
    }
}

static void check_as_map(Pool *pool, Argument argument)
{
    IndexMap map = index_map_read(pool, argument);
    if (map.error)
        return;
    for (int i = 0; i < map.name_count; i++)
        require(map.names[i].kind == ARGUMENT_NAME && map.names[i].text);
    for (int i = 0; i < map.result_count; i++)
        check_argument(map.results[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Pool *pool = pool_new(NULL);
    Trace trace = trace_read(pool, (const char *)bytes, size);
    require(trace.error.status == READ_OK || *trace.error.message);
    for (int i = 0; trace.error.status == READ_OK && i < trace.instructions.count; i++) {
        Instruction instruction = trace.instructions.at[i];
        require(instruction.name);
        for (int j = 0; j < instruction.arguments.count; j++) {
            check_argument(instruction.arguments.at[j]);
            check_as_map(pool, instruction.arguments.at[j]);
        }
    }
    /* In a trace a graph is JSON inside a JSON string, where few mutations leave it readable. */
    check_as_map(pool, (Argument){.kind = ARGUMENT_STRING, .text = trace.text});
    pool_free(pool);
    return 0;
}

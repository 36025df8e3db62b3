/* From a printed trace to moves. Each is written afresh from what the reader made of it, so an adapter that
 * executes moves never sees a stranger's code. */
#include "fuzz/draft.h"
#include "fuzz/instructions.h"
#include "fuzz/moves.h"
#include "spec/lookup.h"
#include "spec/trace.h"

#include <string.h>

typedef struct {
    const char *mention;
    int moves; /* a loop's place holds until the next move; -1 for a block */
} Alias;

typedef struct {
    Pool *pool;
    Moves *moves;
    Lookup names; /* to 1 + an index into `aliases` */
    ARRAY(Alias) aliases;
    const char *error;
} Import;

static const char *word_checked(Import *import, const char *word)
{
    for (const char *at = word; *at; at++)
        if (!is_name_character(*at) && *at != '.' && *at != '-')
            import->error = "the trace has a name with an unusual character";
    return word;
}

static const char *argument_text(Import *import, Argument argument);

static const char *items_text(Import *import, const Argument *items, int count)
{
    Draft list = {.pool = import->pool};
    for (int i = 0; i < count; i++) {
        const char *value = argument_text(import, items[i]);
        draft_list(&list, items[i].keyword ? pool_format(import->pool, "%s=%s",
                                                         word_checked(import, items[i].keyword), value)
                                           : value);
    }
    return draft_text(&list);
}

static const char *name_text(Import *import, const char *name)
{
    int known = *lookup_name(import->pool, &import->names, name, strlen(name));
    Alias alias = known ? import->aliases.at[known - 1] : (Alias){0};
    if (alias.mention && (alias.moves < 0 || alias.moves == import->moves->count))
        return alias.mention;
    return pool_format(import->pool, RESULT_PREFIX "%s", word_checked(import, name));
}

static const char *operation_text(Import *import, Argument operation)
{
    static const char *const signs[] = {
        [OP_ADD] = "+", [OP_SUB] = "-", [OP_MUL] = "*", [OP_FLOOR_DIV] = "//", [OP_FLOOR_MOD] = "%"};
    if (operation.op == OP_CAST)
        return argument_text(import, operation.items[0]);
    if ((int)operation.op >= COUNT_OF(signs) || !signs[operation.op]) {
        import->error = "the trace has an operation other than + - * // %";
        return "";
    }
    return pool_format(import->pool, "(%s %s %s)", argument_text(import, operation.items[0]),
                       signs[operation.op], argument_text(import, operation.items[1]));
}

static const char *argument_text(Import *import, Argument argument)
{
    Pool *pool = import->pool;
    switch (argument.kind) {
    case ARGUMENT_NONE: return "None";
    case ARGUMENT_BOOL: return argument.integer ? "True" : "False";
    case ARGUMENT_INTEGER: return pool_format(pool, "%lld", (long long)argument.integer);
    case ARGUMENT_FLOAT: return pool_format(pool, "%.17e", argument.number);
    case ARGUMENT_STRING: return pool_format(pool, "\"%s\"", text_for_move(pool, argument.text));
    case ARGUMENT_NAME: return name_text(import, argument.text);
    case ARGUMENT_LIST:
        return pool_format(pool, argument.count && argument.items->kind == ARGUMENT_STRING ? "(%s,)" : "[%s]",
                           items_text(import, argument.items, argument.count));
    case ARGUMENT_OPERATION: return operation_text(import, argument);
    case ARGUMENT_LAMBDA:
        return pool_format(pool, "lambda %s: %s", items_text(import, argument.items, argument.count - 1),
                           argument_text(import, argument.items[argument.count - 1]));
    case ARGUMENT_DICTIONARY: break;
    }
    import->error = "the trace has a dictionary";
    return "";
}

static void alias_add(Import *import, const char *name, Alias alias)
{
    PUSH(import->pool, import->aliases, alias);
    *lookup_name(import->pool, &import->names, name, strlen(name)) = import->aliases.count;
}

static void instruction_import(Import *import, const Instruction *instruction)
{
    Pool *pool = import->pool;
    const char *arguments = items_text(import, instruction->arguments.at, instruction->arguments.count);
    const Argument *first = instruction->arguments.count ? instruction->arguments.at : &(Argument){0};
    const char *block = first->kind == ARGUMENT_NAME ? name_text(import, first->text) : "";
    Draft results = {.pool = pool};
    for (int i = 0; i < instruction->results.count; i++)
        draft_list(&results,
                   pool_format(pool, RESULT_PREFIX "%s", word_checked(import, instruction->results.at[i])));
    const char *assignment =
        results.length ? pool_format(pool, "%s%s = ", draft_text(&results), instruction->unpacks ? "," : "")
                       : "";
    PUSH(pool, *import->moves,
         pool_format(pool, "%ssch.%s(%s)", assignment, word_checked(import, instruction->name), arguments));

    for (int i = 0; i < instruction->results.count; i++) {
        Alias alias = {0};
        if (!strcmp(instruction->name, "get_sblock") && first->kind == ARGUMENT_STRING &&
            strcmp(first->text, "root") != 0)
            alias = (Alias){pool_format(pool, "@{%s}", text_for_move(pool, first->text)), -1};
        else if (!strcmp(instruction->name, "get_loops") && instruction->unpacks && block[0] == '@')
            alias = (Alias){pool_format(pool, "%s%d", block, i), import->moves->count};
        alias_add(import, instruction->results.at[i], alias);
    }
    /* Further queries leave the loops where they are. */
    for (int i = 0; !transform_named(instruction->name) && i < import->aliases.count; i++)
        import->aliases.at[i].moves +=
            import->aliases.at[i].moves == import->moves->count - 1 && import->moves->count > 1;
}

const char *moves_read(Pool *pool, const char *text, Moves *moves)
{
    Trace trace = trace_read(pool, text, strlen(text));
    Import import = {.pool = pool, .moves = moves, .error = trace.error.message};
    for (int i = 0; !import.error && i < trace.instructions.count; i++)
        instruction_import(&import, &trace.instructions.at[i]);
    return import.error;
}

/* A text that stands for a function which has no IR: its tokens, and what the names in them refer to. */
#include <inttypes.h>

#include "spec/script/context.h"
#include "spec/script/text.h"

/* 128-bit FNV-1a. */
const char *file_digest(Pool *pool, const char *text)
{
    const unsigned __int128 prime = ((unsigned __int128)1 << 88) + 0x13b;
    unsigned __int128 hash = (unsigned __int128)0x6c62272e07bb0142U << 64 | 0x62b821756295c58dU;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * prime;
    return pool_format(pool, "%016" PRIx64 "%016" PRIx64, (uint64_t)(hash >> 64), (uint64_t)hash);
}

/* Anything but a number, a size or a part of TVM is the same only in the same file. */
static const char *meaning_of(Reader *r, Value value, const char *digest)
{
    switch (value.kind) {
    case VALUE_NONE: return "None";
    case VALUE_BOOL: return value.integer ? "True" : "False";
    case VALUE_INT:
        return pool_format(r->pool, "%c%" PRIx64, value.integer < 0 ? '-' : '+', (uint64_t)value.integer);
    case VALUE_FLOAT: return pool_format(r->pool, "%a", value.number);
    case VALUE_SIZE: return dtypes[value.id].name;
    case VALUE_PATH: return value.text;
    case VALUE_BUILTIN: return value.builtin->name;
    default: return digest;
    }
}

static void add(Writer *print, const char *start, size_t length)
{
    writer_add(print, start, length);
    writer_add(print, " ", 1);
}

/* A string may be a quoted dimension, so the names in it count too. */
static void add_token(Reader *r, Writer *print, const Token *token, const char *digest)
{
    add(print, token->text, (size_t)token->length);
    if (token->kind != TOKEN_STRING && (token->kind != TOKEN_NAME || token_is(token - 1, ".")))
        return;
    for (int start = 0, end = 0; start < token->length; start = ++end) {
        while (end < token->length && is_name_character(token->text[end]))
            end++;
        const Value *value = name_find(r, token->text + start, end - start);
        const char *meaning = value ? meaning_of(r, *value, digest) : "?";
        add(print, meaning, strlen(meaning));
    }
}

static bool sets_attributes(const Syntax *statement)
{
    return statement->kind == SYNTAX_EXPRESSION && statement->a->kind == SYNTAX_CALL &&
           statement->a->a->kind == SYNTAX_ATTRIBUTE && token_is(statement->a->a->token, "func_attr") &&
           statement->end->kind == TOKEN_NEWLINE && statement->a->a->a->kind == SYNTAX_NAME &&
           statement->a->a->a->token[-1].kind == TOKEN_NEWLINE;
}

/* Indentation counts as the number of open blocks. */
const char *function_fingerprint(Reader *r, const Syntax *definition, const char *digest)
{
    Lookup skipped = {0};
    FOR_EACH_SYNTAX (statement, definition->c)
        if (sets_attributes(statement))
            *lookup_node(r->pool, &skipped, statement->at.line) =
                (int)(statement->end - statement->a->a->a->token);
    Writer print = {.pool = r->pool};
    ARRAY(int) indents = {0};
    for (const Token *token = definition->token + 1; token < definition->end; token++) {
        if (token[-1].kind == TOKEN_NEWLINE) {
            int length = *lookup_node(r->pool, &skipped, token->at.line);
            if (length) {
                token += length;
                continue;
            }
            while (indents.count && indents.at[indents.count - 1] >= token->indent)
                indents.count--;
            PUSH(r->pool, indents, token->indent);
            const char *depth = pool_format(r->pool, "\n%d", indents.count);
            add(&print, depth, strlen(depth));
        }
        add_token(r, &print, token, digest);
    }
    return print.bytes;
}

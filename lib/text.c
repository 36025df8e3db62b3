#include "lib/text.h"

#include "spec/script/text.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_FILE_NAME = 100 };

const char *text_for_terminal(Pool *pool, const char *text)
{
    Writer shown = {.pool = pool};
    writer_add_escaped(&shown, text, "", "\t");
    for (size_t i = 0; i < shown.length; i++)
        if (shown.bytes[i] == '\t')
            shown.bytes[i] = ' ';
    return writer_text(&shown);
}

static bool is_plain(unsigned char c, bool first)
{
    bool is_letter = (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
    return is_letter || (c >= '0' && c <= '9') || c == '_' || (!first && (c == '-' || c == '.'));
}

const char *text_for_file_name(Pool *pool, const char *text)
{
    Writer name = {.pool = pool};
    uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */
    for (const char *at = text; *at; at++) {
        unsigned char c = (unsigned char)*at;
        hash = (hash ^ c) * 0x100000001b3;
        if (name.length > LONGEST_FILE_NAME)
            continue;
        if (is_plain(c, at == text))
            writer_add(&name, at, 1);
        else
            writer_format(&name, "%%%02X", c);
    }
    if (!name.length || name.length > LONGEST_FILE_NAME)
        writer_format(&name, "+%016" PRIx64, hash);
    return writer_text(&name);
}

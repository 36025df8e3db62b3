#include "lib/text.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_FILE_NAME = 100 };

/* The characters that end a line or change the direction of writing. */
static bool reorders_text(unsigned code)
{
    return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

const char *text_for_terminal(Pool *pool, const char *text)
{
    Writer shown = {.pool = pool};
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        unsigned code = at[0] == 0xe2 ? 0x2000U | (at[1] & 0x3fU) << 6 | (at[2] & 0x3fU) : 0;
        if (reorders_text(code)) {
            writer_format(&shown, "\\u%04x", code);
            at += 2;
        } else if (at[0] == 0xc2 && at[1] < 0xa0) {
            writer_format(&shown, "\\x%02x", *++at);
        } else if (*at == '\t') {
            writer_add(&shown, " ", 1);
        } else if (*at < ' ' || *at == 0x7f) {
            writer_format(&shown, "\\x%02x", *at);
        } else {
            writer_add(&shown, (const char *)at, 1);
        }
    }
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

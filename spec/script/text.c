#include "spec/script/text.h"

#include <float.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Character utf8_character(const char *start)
{
    static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned code = (unsigned char)*start;
    if (code < 0x80)
        return (Character){code, 1};
    if (code < 0xc0 || code >= 0xf8)
        return (Character){0};
    int length = 2 + (code >= 0xe0) + (code >= 0xf0);
    code &= 0x7fU >> length;
    for (int i = 1; i < length; i++) {
        if ((start[i] & 0xc0) != 0x80)
            return (Character){0};
        code = code << 6 | (start[i] & 0x3f);
    }
    bool is_valid = code >= least[length] && code <= 0x10ffff && (code < 0xd800 || code >= 0xe000);
    return is_valid ? (Character){code, length} : (Character){0};
}

size_t byte_order_mark_length(const char *text, size_t length)
{
    return length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

bool is_name_character(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c >= '0' && c <= '9') || c == '_' || (c & 0x80);
}

/* The characters that end a line or change the direction of writing. */
static bool reorders_text(unsigned code)
{
    return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

void writer_add_escaped(Writer *writer, const char *text, const char *special, const char *kept)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        unsigned code = *at == 0xe2 ? utf8_character((const char *)at).code : 0;
        if (reorders_text(code)) {
            writer_format(writer, "\\u%04x", code);
            at += 2;
        } else if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0) {
            writer_format(writer, "\\x%02x", *++at);
        } else if (strchr(special, *at) && strchr("\\'\"\n", *at)) {
            writer_format(writer, "\\%c", *at == '\n' ? 'n' : *at);
        } else if (strchr(special, *at) || ((*at < ' ' || *at == 0x7f) && !strchr(kept, *at))) {
            writer_format(writer, "\\x%02x", *at);
        } else {
            writer_add(writer, (const char *)at, 1);
        }
    }
}

static locale_t enter_c_locale(void)
{
    locale_t locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!locale)
        memory_exhausted();
    return uselocale(locale);
}

double double_from_text(const char *text, char **end)
{
    locale_t outer = enter_c_locale();
    double value = strtod(text, end);
    freelocale(uselocale(outer));
    return value;
}

void double_to_text(double value, char text[DOUBLE_TEXT_SIZE])
{
    locale_t outer = enter_c_locale();
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(text, DOUBLE_TEXT_SIZE, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    freelocale(uselocale(outer));
    if (!strpbrk(text, ".en"))
        memcpy(text + strlen(text), ".0", sizeof ".0");
}

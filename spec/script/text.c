#include "spec/script/text.h"

#include <float.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int utf8_character_length(const char *start)
{
    static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned code = (unsigned char)*start;
    if (code < 0x80)
        return 1;
    if (code < 0xc0 || code >= 0xf8)
        return 0;
    int length = 2 + (code >= 0xe0) + (code >= 0xf0);
    code &= 0x7fU >> length;
    for (int i = 1; i < length; i++) {
        if ((start[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (start[i] & 0x3f);
    }
    return code < least[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? 0 : length;
}

size_t byte_order_mark_length(const char *text, size_t length)
{
    return length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

bool is_name_character(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c >= '0' && c <= '9') || c == '_' || (c & 0x80);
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

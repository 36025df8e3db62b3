#include "fuzz/draft.h"

#include <string.h>

void draft_add(Draft *draft, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = pool_vformat(draft->pool, format, arguments);
    va_end(arguments);
    writer_add(draft, text, strlen(text));
}

void draft_list(Draft *draft, const char *item)
{
    draft_add(draft, "%s%s", draft->length ? ", " : "", item);
}

const char *draft_text(const Draft *draft)
{
    return draft->length ? pool_text(draft->pool, draft->bytes, draft->length) : "";
}

const char *text_for_move(Pool *pool, const char *text)
{
    Draft escaped = {.pool = pool};
    writer_add_escaped(&escaped, text, "\"\\\n@}", "");
    return draft_text(&escaped);
}

const char *text_indented(Pool *pool, const char *text, int spaces)
{
    Draft indented = {.pool = pool};
    while (*text) {
        int length = (int)strcspn(text, "\n");
        draft_add(&indented, "%*s%.*s\n", length ? spaces : 0, "", length, text);
        text += length + (text[length] == '\n');
    }
    return draft_text(&indented);
}

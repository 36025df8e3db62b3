#include "spec/texts.h"

#include <string.h>

bool texts_hold(Texts texts, const char *text)
{
    for (int i = 0; i < texts.count; i++)
        if (strcmp(texts.at[i], text) == 0)
            return true;
    return false;
}

void texts_add_once(Pool *pool, Texts *texts, const char *text)
{
    if (!texts_hold(*texts, text))
        PUSH(pool, *texts, text);
}

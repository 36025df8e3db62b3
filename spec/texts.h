/* A list of borrowed texts. */
#ifndef SPEC_TEXTS_H
#define SPEC_TEXTS_H
#include "spec/memory.h"

typedef ARRAY(const char *) Texts;

bool texts_hold(Texts texts, const char *text);
void texts_add_once(Pool *pool, Texts *texts, const char *text);

#endif

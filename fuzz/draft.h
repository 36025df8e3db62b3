/* Text being written. */
#ifndef FUZZ_DRAFT_H
#define FUZZ_DRAFT_H
#include "spec/script/text.h"

typedef Writer Draft;

void draft_add(Draft *draft, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds an item to a list with commas. */
void draft_list(Draft *draft, const char *item);
const char *draft_text(const Draft *draft);

/* Each line of `text`, after so many spaces. */
const char *text_indented(Pool *pool, const char *text, int spaces);

#endif

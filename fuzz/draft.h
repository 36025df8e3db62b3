/* Text being written. */
#ifndef FUZZ_DRAFT_H
#define FUZZ_DRAFT_H
#include "spec/script/text.h"

typedef Writer Draft;

void draft_add(Draft *draft, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds an item to a list with commas. */
void draft_list(Draft *draft, const char *item);
const char *draft_text(const Draft *draft);

/* As it stands between the quotes of a string in a move, where it cannot be taken for a mention either. */
const char *text_for_move(Pool *pool, const char *text);

/* Each line of `text`, after so many spaces. */
const char *text_indented(Pool *pool, const char *text, int spaces);

#endif

/* Characters and numbers in text. */
#ifndef SPEC_SCRIPT_TEXT_H
#define SPEC_SCRIPT_TEXT_H
#include "spec/writer.h"

typedef struct {
    unsigned code;
    int length; /* in bytes; 0 if they are not UTF-8 */
} Character;

Character utf8_character(const char *start);

/* 3 if the text starts with one, and else 0. */
size_t byte_order_mark_length(const char *text, size_t length);

bool is_name_character(char c);

/* Adds UTF-8 text with Python's escapes, as \x1b or \u202e, for the characters in `special` and for those
 * that a terminal would act on, unless they are in `kept`. */
void writer_add_escaped(Writer *writer, const char *text, const char *special, const char *kept);

/* Both ignore the locale. The digits are the fewest that read back as `value`. */
enum { DOUBLE_TEXT_SIZE = 32 };
double double_from_text(const char *text, char **end);
void double_to_text(double value, char text[DOUBLE_TEXT_SIZE]);

#endif

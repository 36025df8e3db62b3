/* Users' text, made safe for where it goes. */
#ifndef LIB_TEXT_H
#define LIB_TEXT_H
#include "spec/writer.h"

/* With whatever a terminal would act on spelled out, as \x1b or \u202e. `text` is UTF-8. */
const char *text_for_terminal(Pool *pool, const char *text);

/* A file's name without a folder, and different for different texts. */
const char *text_for_file_name(Pool *pool, const char *text);

#endif

/* Text that grows. */
#ifndef SPEC_WRITER_H
#define SPEC_WRITER_H
#include "spec/memory.h"

/* Empty when all but the pool is zeroed. */
typedef struct {
    Pool *pool;
    char *bytes;
    size_t length, capacity;
} Writer;

/* Makes room for `count` more bytes and an ending, and returns where they go. */
char *writer_reserve(Writer *writer, size_t count);
void writer_add(Writer *writer, const char *bytes, size_t count);
void writer_format(Writer *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *writer_text(Writer *writer);

#endif

#include "spec/writer.h"

#include <string.h>

char *writer_reserve(Writer *writer, size_t count)
{
    if (writer->capacity - writer->length <= count) {
        writer->capacity = 2 * writer->length + count + 64;
        char *larger = pool_alloc(writer->pool, writer->capacity, 1);
        writer->bytes = writer->length ? memcpy(larger, writer->bytes, writer->length) : larger;
    }
    return writer->bytes + writer->length;
}

void writer_add(Writer *writer, const char *bytes, size_t count)
{
    memcpy(writer_reserve(writer, count), bytes, count);
    writer->length += count;
}

void writer_format(Writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = pool_vformat(writer->pool, format, arguments);
    va_end(arguments);
    writer_add(writer, text, strlen(text));
}

const char *writer_text(Writer *writer)
{
    *writer_reserve(writer, 0) = '\0';
    return writer->bytes;
}

#include "lib/files.h"

#include "lib/text.h"
#include "spec/script/text.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 1 << 16, MIB = 1 << 20, CANCEL_CHECK_MILLISECONDS = 100 };

struct Lines {
    const char *label;
    int descriptor; /* negative for a file in memory */
    const int *cancelled;
    int error;
    size_t size, consumed; /* `size` is 0 if unknown */
    long number;
    char *chunk;
    const char *unread;
    size_t unread_length;
};

static const char *failure(Pool *pool, const char *action, const char *path, int error)
{
    char text[128];
    return pool_format(pool, "cannot %s %s: %s", action, path, strerror_r(error, text, sizeof text));
}

static bool is_standard_input(const TirproofFile *file)
{
    return !file->bytes && !strcmp(file->name, "-");
}

const char *file_label(const TirproofFile *file)
{
    return is_standard_input(file) ? "<stdin>" : file->name;
}

static void lines_close(void *lines)
{
    if (((Lines *)lines)->descriptor >= 0)
        close(((Lines *)lines)->descriptor);
}

const char *lines_open(Pool *pool, const TirproofFile *file, const int *cancelled, Lines **opened)
{
    Lines *lines = *opened = NEW(pool, Lines, 1);
    *lines = (Lines){.label = file_label(file), .descriptor = -1, .cancelled = cancelled};
    if (file->bytes) {
        lines->unread = file->bytes;
        lines->size = lines->unread_length = file->length;
        return NULL;
    }
    lines->chunk = NEW(pool, char, CHUNK);
    pool_defer(pool, lines_close, lines);
    lines->descriptor = is_standard_input(file) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                : open(file->name, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (lines->descriptor < 0 || fstat(lines->descriptor, &status))
        return failure(pool, "read", lines->label, errno);
    lines->size = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    return NULL;
}

/* Whether there are unread bytes, after waiting for them if need be. */
static bool refill(Lines *lines)
{
    while (!lines->unread_length && lines->descriptor >= 0 && !lines->error) {
        if (deadline_passed((Deadline){INFINITY, lines->cancelled})) {
            lines->error = ECANCELED;
            break;
        }
        struct pollfd waiting = {.fd = lines->descriptor, .events = POLLIN};
        int ready = poll(&waiting, 1, CANCEL_CHECK_MILLISECONDS);
        if (!ready)
            continue;
        ssize_t count = ready < 0 ? -1 : read(lines->descriptor, lines->chunk, CHUNK);
        if (count > 0) {
            lines->unread = lines->chunk;
            lines->unread_length = (size_t)count;
        } else if (count == 0) {
            close(lines->descriptor);
            lines->descriptor = -1;
        } else if (errno != EINTR && errno != EAGAIN) {
            lines->error = errno;
        }
    }
    return lines->unread_length;
}

static const char *consume(Lines *lines, size_t count)
{
    lines->unread += count;
    lines->unread_length -= count;
    lines->consumed += count;
    return lines->unread - count;
}

static Line line_read(Lines *lines, Pool *pool)
{
    Line line = {.number = ++lines->number};
    Writer text = {.pool = pool};
    for (const char *end = NULL; !end && refill(lines);) {
        end = memchr(lines->unread, '\n', lines->unread_length);
        size_t count = end ? (size_t)(end - lines->unread) + 1 : lines->unread_length;
        line.too_long |= text.length + count > (size_t)MAX_RECORD_MIB * MIB;
        if (!line.too_long)
            writer_add(&text, lines->unread, count);
        consume(lines, count);
    }
    line.bytes = writer_text(&text);
    size_t mark = byte_order_mark_length(line.bytes, text.length);
    line.bytes += mark;
    line.length = text.length - mark;
    line.progress = lines->size ? (double)lines->consumed / (double)lines->size : 0;
    return line;
}

bool lines_next(Lines *lines, Pool *pool, Line *line)
{
    while (refill(lines)) {
        if (*lines->unread == '\n' || *lines->unread == '\r' || *lines->unread == ' ') {
            lines->number += *consume(lines, 1) == '\n';
            continue;
        }
        *line = line_read(lines, pool);
        if (line->too_long || strspn(line->bytes, " \t\r\n") < line->length)
            return !lines->error;
    }
    return false;
}

const char *lines_error(const Lines *lines, Pool *pool)
{
    return lines->error ? failure(pool, "read", lines->label, lines->error) : NULL;
}

const char *file_load(Pool *pool, TirproofFile *file, int most_mib, const int *cancelled)
{
    Lines *lines;
    const char *error = lines_open(pool, file, cancelled, &lines);
    if (error)
        return error;
    size_t most = (size_t)most_mib * MIB;
    Writer text = {.pool = pool};
    if (lines->size <= most) {
        writer_reserve(&text, lines->size);
        while (lines->consumed <= most && refill(lines)) {
            size_t count = lines->unread_length;
            writer_add(&text, consume(lines, count), count);
        }
    }
    if (lines->size > most || lines->consumed > most)
        return pool_format(pool, "%s is larger than the limit of %d MiB", lines->label, most_mib);
    *file = (TirproofFile){lines->label, writer_text(&text), text.length};
    return lines_error(lines, pool);
}

const char *folder_make(Pool *pool, const char *path)
{
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        if (mkdir(pool_text(pool, path, (size_t)(end - path)), 0777) && errno != EEXIST)
            return failure(pool, "make the folder", path, errno);
    }
    return NULL;
}

const char *file_save(Pool *pool, const char *folder, TirproofFile file)
{
    const char *error = folder_make(pool, folder);
    if (error)
        return error;
    const char *path = pool_format(pool, "%s/%s", folder, file.name);
    const char *draft = pool_format(pool, "%s/.%s.%d-%.6f", folder, file.name, gettid(), clock_seconds());
    FILE *stream = fopen(draft, "wxe");
    if (!stream)
        return failure(pool, "write", path, errno);
    bool written = fwrite(file.bytes, 1, file.length, stream) == file.length;
    if (!fclose(stream) && written && !rename(draft, path))
        return NULL;
    int cause = errno;
    unlink(draft);
    return failure(pool, "write", path, cause);
}

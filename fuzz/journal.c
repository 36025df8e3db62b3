#include "fuzz/journal.h"

#include "fuzz/finding.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCK_ATTEMPTS = 20, LOCK_WAIT_MICROSECONDS = 100000 };

static const char *trouble(Pool *pool, const char *verb, const char *path)
{
    return pool_format(pool, "cannot %s %s: %s", verb, path, strerror(errno));
}

static int *finished_slot(Journal *journal, long long program)
{
    const char *name = pool_format(journal->pool, "%lld", program);
    return lookup_name(journal->pool, &journal->finished, name, strlen(name));
}

bool journal_has_finished(Journal *journal, long long program)
{
    return *finished_slot(journal, program);
}

static int *key_slot(Journal *journal, const char *key)
{
    return lookup_name(journal->pool, &journal->keys, pool_format(journal->pool, "%s", key), strlen(key));
}

bool journal_wants(Journal *journal, const char *key, long long program)
{
    int known = *key_slot(journal, key);
    return !known || program < journal->entries.at[known - 1].program;
}

static void entry_take(Journal *journal, Entry entry)
{
    if (!journal_wants(journal, entry.key, entry.program))
        return;
    entry.key = pool_format(journal->pool, "%s", entry.key);
    json_kept(journal->pool, json_incref(entry.record));
    int *known = key_slot(journal, entry.key);
    if (!*known) {
        PUSH(journal->pool, journal->entries, entry);
        *known = journal->entries.count;
    }
    journal->entries.at[*known - 1] = entry;
}

static void effort_add(Effort *effort, const Effort *more, const json_t *accepted_of)
{
    effort->programs++;
    effort->steps += more->steps;
    effort->accepted += more->accepted;
    effort->seconds += more->seconds;
    effort->adapter_seconds += more->adapter_seconds;
    for (int i = 0; i < TRANSFORM_COUNT; i++)
        effort->accepted_of[i] += json_integer_value(json_object_get(accepted_of, transforms[i].name));
}

static const char *line_take(Journal *journal, const char *path, json_t *line)
{
    const char *settings;
    Entry entry;
    Effort more;
    if (!json_unpack(line, "{s:s}", "settings", &settings)) {
        if (journal->settings && strcmp(journal->settings, settings) != 0)
            return pool_format(
                journal->pool,
                "%s is of a campaign with other settings (%s); choose another folder with --out", path,
                settings);
        journal->settings = pool_format(journal->pool, "%s", settings);
    } else if (!json_unpack(line, "{s:s, s:I, s:o}", "key", &entry.key, "program", &entry.program, "finding",
                            &entry.record) &&
               json_is_object(entry.record)) {
        entry_take(journal, entry);
    } else if (json_unpack(line, "{s:I, s:I, s:I, s:F, s:F}", "program", &entry.program, "steps", &more.steps,
                           "accepted", &more.accepted, "seconds", &more.seconds, "adapter_seconds",
                           &more.adapter_seconds)) {
        return pool_format(journal->pool, "%s is damaged", path);
    } else if (!(*finished_slot(journal, entry.program))++) {
        effort_add(&journal->effort, &more, json_object_get(line, "accepted_of"));
    }
    return NULL;
}

/* From *offset on. A last line without an ending is still being written, or was cut short by a kill. */
static const char *lines_take(Journal *journal, const char *path, int descriptor, off_t *offset)
{
    struct stat status;
    if (fstat(descriptor, &status))
        return trouble(journal->pool, "read", path);
    if (status.st_size <= *offset)
        return NULL;
    Pool *scratch = pool_new(journal->pool);
    char *bytes = NEW(scratch, char, status.st_size - *offset);
    ssize_t left = pread(descriptor, bytes, (size_t)(status.st_size - *offset), *offset);
    const char *error = left < 0 ? trouble(journal->pool, "read", path) : NULL;
    for (char *end; !error && (end = memchr(bytes, '\n', (size_t)left)); bytes = end + 1) {
        json_t *line = json_loadb(bytes, (size_t)(end - bytes), 0, NULL);
        error = line_take(journal, path, line);
        json_decref(line);
        left -= end + 1 - bytes;
        *offset += end + 1 - bytes;
    }
    pool_free(scratch);
    return error;
}

const char *journal_update(Journal *journal)
{
    return lines_take(journal, journal->path, journal->descriptor, &journal->length);
}

/* One write, so that the lines of several workers do not mix. */
static const char *line_add(Pool *pool, const Journal *journal, json_t *value)
{
    const char *line = json_line(pool, json_kept(pool, value));
    errno = ENOSPC; /* a short write sets none */
    return write(journal->descriptor, line, strlen(line)) == (ssize_t)strlen(line)
               ? NULL
               : trouble(pool, "write", journal->path);
}

static void journal_close(void *journal)
{
    close(((Journal *)journal)->descriptor);
}

/* As a campaign leaves it that could not start. It has no claim on the folder. */
static bool holds_only_settings(int descriptor)
{
    char start[1 << 12];
    ssize_t length = pread(descriptor, start, sizeof start, 0);
    return length > 0 && length < (ssize_t)sizeof start &&
           memchr(start, '\n', (size_t)length) == start + length - 1;
}

const char *journal_open(Journal *journal, const char *path, const char *settings)
{
    Pool *pool = journal->pool;
    journal->path = path;
    journal->settings = settings;
    journal->descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (journal->descriptor < 0)
        return trouble(pool, "write", path);
    pool_defer(pool, journal_close, journal);
    /* The workers of a campaign that was just killed may hold the lock for a moment longer. */
    for (int i = 0; flock(journal->descriptor, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK; i++) {
        if (i == LOCK_ATTEMPTS)
            return pool_format(pool, "%s is in use by another campaign", path);
        usleep(LOCK_WAIT_MICROSECONDS);
    }
    const char *error = holds_only_settings(journal->descriptor) ? NULL : journal_update(journal);
    if (!error && ftruncate(journal->descriptor, journal->length))
        error = trouble(pool, "write", path);
    return error || journal->length ? error
                                    : line_add(pool, journal, json_pack("{s:s}", "settings", settings));
}

static void names_free(void *names)
{
    globfree(names);
}

const char *journal_merge(Journal *journal, const char *folder)
{
    Pool *pool = journal->pool;
    glob_t *names = NEW(pool, glob_t, 1);
    const char *pattern = "", *error = NULL;
    for (const char *at = folder; *at; at++)
        pattern = pool_format(pool, "%s%s%c", pattern, strchr("*?[\\", *at) ? "\\" : "", *at);
    if (glob(pool_format(pool, "%s/journal-*.jsonl", pattern), 0, NULL, names))
        return pool_format(pool, "%s holds no campaign", folder);
    pool_defer(pool, names_free, names);
    for (size_t i = 0; !error && i < names->gl_pathc; i++) {
        int descriptor = open(names->gl_pathv[i], O_RDONLY | O_CLOEXEC);
        if (descriptor < 0)
            return trouble(pool, "read", names->gl_pathv[i]);
        error = lines_take(journal, names->gl_pathv[i], descriptor, &(off_t){0});
        close(descriptor);
    }
    return error;
}

const char *journal_add_finding(Pool *pool, const Journal *journal, Entry entry)
{
    return line_add(
        pool, journal,
        json_pack("{s:s, s:I, s:O}", "key", entry.key, "program", entry.program, "finding", entry.record));
}

const char *journal_add_program(Pool *pool, const Journal *journal, long long program, Effort effort)
{
    json_t *accepted_of = json_kept(pool, json_object());
    for (int i = 0; i < TRANSFORM_COUNT; i++)
        if (effort.accepted_of[i])
            json_give(accepted_of, transforms[i].name, json_integer(effort.accepted_of[i]));
    return line_add(pool, journal,
                    json_pack("{s:I, s:I, s:I, s:f, s:f, s:O}", "program", program, "steps", effort.steps,
                              "accepted", effort.accepted, "seconds", effort.seconds, "adapter_seconds",
                              effort.adapter_seconds, "accepted_of", accepted_of));
}

static size_t record_size(const json_t *record)
{
    return strlen(record_text(record, "before")) + strlen(record_text(record, "trace_py"));
}

static int entries_order(const void *first, const void *second)
{
    const Entry *left = first, *right = second;
    int order = strcmp(record_text(left->record, "signature"), record_text(right->record, "signature"));
    if (!order && record_size(left->record) != record_size(right->record))
        return record_size(left->record) < record_size(right->record) ? -1 : 1;
    return order ? order : strcmp(left->key, right->key);
}

Records journal_findings(Pool *pool, const Journal *journal)
{
    Records records = {0};
    size_t count = (size_t)journal->entries.count;
    Entry *entries = count ? pool_copy(pool, journal->entries.at, count, sizeof *entries) : NULL;
    if (count)
        qsort(entries, count, sizeof *entries, entries_order);
    for (size_t i = 0; i < count; i++)
        if (!i || strcmp(record_text(entries[i].record, "signature"),
                         record_text(entries[i - 1].record, "signature")) != 0)
            PUSH(pool, records, entries[i].record);
    return records;
}

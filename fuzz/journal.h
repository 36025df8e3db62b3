/* A campaign's memory: a file that only grows, by whole lines of JSON.
 *
 * Findings that look alike before reduction share a key, and only the one from the earliest program counts.
 * So the outcome is the same however the programs were spread over workers, shards and restarts. */
#ifndef FUZZ_JOURNAL_H
#define FUZZ_JOURNAL_H
#include "fuzz/adapter.h"
#include "fuzz/instructions.h"
#include "spec/lookup.h"

typedef struct {
    long long programs, steps, accepted;
    double seconds, adapter_seconds;
    long long accepted_of[TRANSFORM_COUNT];
} Effort;

typedef struct {
    const char *key;
    long long program;
    json_t *record;
} Entry;

typedef ARRAY(json_t *) Records;

typedef struct {
    Pool *pool;
    const char *path;
    int descriptor;
    off_t length; /* of the lines that have been read */

    const char *settings; /* NULL until a journal has been read */
    Effort effort;
    Lookup finished, keys;
    ARRAY(Entry) entries;
} Journal;

/* The functions that return a string return NULL, or what went wrong. */

/* For writing, by this process and its children alone. It is closed with the journal's pool. */
const char *journal_open(Journal *journal, const char *path, const char *settings);

/* Reads the lines that have been added. */
const char *journal_update(Journal *journal);

/* Takes in, in memory, what every journal in the folder says. They must all have the same settings. */
const char *journal_merge(Journal *journal, const char *folder);

const char *journal_add_finding(Pool *pool, const Journal *journal, Entry entry);
const char *journal_add_program(Pool *pool, const Journal *journal, long long program, Effort effort);

bool journal_has_finished(Journal *journal, long long program);

/* Whether a finding with this key, in this program, would count. */
bool journal_wants(Journal *journal, const char *key, long long program);

/* The smallest for each signature, in order of signatures. */
Records journal_findings(Pool *pool, const Journal *journal);

#endif

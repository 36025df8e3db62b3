#include "fuzz/finding.h"
#include "lib/files.h"
#include "lib/laboratory.h"
#include "lib/record.h"

#include <string.h>

enum { MOST_MOVES = 500, MOST_NODES = 5000 };

static Obstacle undecided(Verdict verdict, const char *message)
{
    return (Obstacle){verdict, {.message = message}};
}

/* Makes the moves. The specimen is the step after which the schedule stays wrong, or the one that ends it. */
static Obstacle specimen_find(Pool *pool, const Lab *lab, const Snapshot *snapshot, Moves moves,
                              Specimen *specimen)
{
    for (int i = 0; i < moves.count; i++) {
        Snapshot *next = snapshot_advance(pool, lab, snapshot, moves.at[i]);
        if (lab->adapter && lab->adapter->failure[0])
            return obstacle_invalid(lab->adapter->failure);
        if (!next || next->reply.status == REPLY_INVALID)
            return obstacle_invalid(
                pool_format(pool, "instruction %d of the trace cannot be made: %s", i,
                            next ? next->reply.reason : "its block or loop is not there"));
        Symptom symptom = snapshot_examine(pool, lab, next, true);
        if (!symptom.kind && next->is_right)
            *specimen = (Specimen){0};
        else if (symptom.kind && !specimen->snapshot)
            *specimen = (Specimen){next, symptom};
        if (next->outline.function == NIL)
            break;
        snapshot = next;
    }
    return undecided(
        VERDICT_UNKNOWN,
        specimen->snapshot ? NULL
        : lab->adapter
            ? "the schedule shows no fault"
            : "the schedule shows no fault on our own primitives; --against names another implementation");
}

static bool program_has_size(Pool *pool, const Snapshot *root, const char *name)
{
    Signature signature = signature_of(pool, snapshot_function(root));
    for (int i = 0; i < signature.scalars.count; i++)
        if (!strcmp(ir_text(root->outline.ir, signature.scalars.at[i]), name))
            return true;
    return false;
}

/* Those that the reduced program still has. */
static void sizes_put(Pool *pool, json_t *record, const Snapshot *root, NamedSizes sizes)
{
    json_t *kept = json_kept(pool, json_object());
    for (int i = 0; i < sizes.count; i++)
        if (program_has_size(pool, root, sizes.at[i].name))
            json_give(kept, sizes.at[i].name, json_integer(sizes.at[i].value));
    if (json_object_size(kept))
        json_give(record, "sizes", json_incref(kept));
}

static Obstacle line_reduce(Pool *pool, Lab lab, Line line, json_t **reduced)
{
    const json_t *record = json_own(pool, json_loadb(line.bytes, line.length, 0, NULL));
    const char *before = json_text_at(record, "before"), *trace = json_text_at(record, "trace_py");
    if (!before || !trace)
        return obstacle_invalid(
            "a record to reduce is a JSON object on one line, with `before` and `trace_py`");
    Moves moves = {0};
    NamedSizes sizes = {0};
    const char *error = moves_read(pool, trace, &moves);
    error = error ? pool_format(pool, "in `trace_py`: %s", error)
                  : record_sizes_read(pool, json_object_get(record, "sizes"), &sizes);
    if (error)
        return obstacle_invalid(error);
    const Snapshot *root = snapshot_start(pool, before);
    if (!root)
        return obstacle_invalid("`before` is not one function that can be read; `fmt` says why");
    if (moves.count > MOST_MOVES || root->outline.ir->arena.count > MOST_NODES)
        return undecided(VERDICT_UNKNOWN, pool_format(pool, "the limits are %d instructions and %d nodes",
                                                      MOST_MOVES, MOST_NODES));
    for (int i = 0; i < sizes.count; i++)
        if (!program_has_size(pool, root, sizes.at[i].name))
            return obstacle_invalid(pool_format(pool, "`before` has no size %s", sizes.at[i].name));
    lab = lab_at_sizes(pool, lab, sizes);
    Specimen specimen = {0};
    Obstacle obstacle = specimen_find(pool, &lab, root, moves, &specimen);
    if (obstacle_exists(obstacle))
        return obstacle;
    specimen = specimen_reduce(pool, &lab, specimen);
    *reduced = specimen_record(pool, &lab, specimen);
    sizes_put(pool, *reduced, specimen.snapshot->root, sizes);
    if (json_text_at(record, "id"))
        json_put_text(*reduced, "id", json_text_at(record, "id"));
    return obstacle;
}

static void reduce(Call *call)
{
    Lab lab;
    Lines *lines;
    if (call_is_blocked(call, lab_set_up(call, &lab)) ||
        call_is_blocked(call,
                        obstacle_invalid(lines_open(call->pool, call->files, call->job->cancelled, &lines))))
        return;
    lab.rehearses = !lab.adapter;
    lab.applies |= !lab.adapter && !lab.forces;
    Line line = {0};
    for (Pool *pool; !call->stopped && lines_next(lines, pool = pool_new(call->pool), &line);
         pool_free(pool)) {
        json_t *reduced = NULL;
        Obstacle obstacle = line_reduce(pool, lab, line, &reduced);
        if (obstacle_exists(obstacle))
            obstacle.remark.message = pool_format(pool, "line %ld: %s", line.number, obstacle.remark.message);
        if (!call_is_blocked(call, obstacle))
            call_deliver(call, (TirproofAnswer){.kind = TIRPROOF_RESULT,
                                                .json = json_print(pool, reduced),
                                                .text = pool_format(pool, "# %s%s\n%s\n",
                                                                    finding_headline(pool, reduced),
                                                                    record_text(reduced, "before"),
                                                                    record_text(reduced, "trace_py"))});
    }
    const char *error = lines_error(lines, call->pool);
    call_is_blocked(
        call, obstacle_invalid(error || line.number
                                   ? error
                                   : pool_format(call->pool, "%s holds no record", file_label(call->files))));
}

TirproofStatus tirproof_reduce(const TirproofJob *job, const TirproofFile *records)
{
    return job_call(job, reduce, records);
}

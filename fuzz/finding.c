#include "fuzz/finding.h"

#include "fuzz/causes.h"
#include "fuzz/draft.h"
#include "fuzz/instructions.h"
#include "fuzz/traits.h"

#include <string.h>

const char *record_text(const json_t *record, const char *key)
{
    const char *text = json_string_value(json_object_get(record, key));
    return text ? text : "";
}

/* Returns the number of instructions in the trace so far. */
static int steps_put(Pool *pool, json_t *steps, const Snapshot *snapshot, const char *forced)
{
    if (!snapshot->parent)
        return 0;
    int count = steps_put(pool, steps, snapshot->parent, NULL);
    for (const char *at = snapshot->code; *at; at++)
        count += *at == '\n';
    const Transform *transform = transform_named(move_instruction(pool, snapshot->move));
    const char *after = snapshot->reply.status == REPLY_ACCEPTED ? snapshot->reply.program : forced;
    if (transform && after)
        json_give(
            steps, NULL,
            json_pack("{s:s, s:i, s:s}", "instruction", transform->kind, "at", count - 1, "after", after));
    return count;
}

static void adapter_parts_put(Pool *pool, json_t *record, Adapter *adapter, const Snapshot *snapshot)
{
    json_t *request = snapshot_request(pool, snapshot), *intrinsics = json_object_get(request, "intrinsics");
    json_give(record, strcmp(adapter->name, "tvm") ? "version" : "tvm", json_string(adapter->version));
    if (json_object_size(intrinsics))
        json_give(record, "intrinsics", json_incref(intrinsics));
    if (snapshot->reply.status != REPLY_ACCEPTED)
        return;
    json_give(request, "wants_trace", json_true());
    json_t *trace = json_object_get(adapter_ask(pool, adapter, request).json, "trace");
    if (trace)
        json_give(record, "trace", json_incref(trace));
}

json_t *specimen_record(Pool *pool, const Lab *lab, Specimen specimen)
{
    const Snapshot *snapshot = specimen.snapshot;
    Symptom symptom = specimen.symptom;
    const char *signature = symptom_signature(pool, snapshot, symptom);
    const char *trace =
        pool_format(pool, "# from tvm import s_tir\ndef apply_trace(sch: s_tir.Schedule) -> None:\n%s",
                    text_indented(pool, snapshot_trace(pool, snapshot), 2));
    json_t *record = json_kept(
        pool, json_pack("{s:s, s:s, s:s, s:s, s:s, s:s, s:[], s:s, s:s, s:[]}", "id", signature, "signature",
                        signature, "kind", symptom_name(symptom.kind), "origin", "fuzz", "against",
                        lab->adapter ? lab->adapter->name : "tirproof", "detail", symptom.detail, "traits",
                        "before", snapshot->root->reply.program, "trace_py", trace, "steps"));
    json_t *steps = json_object_get(record, "steps");
    steps_put(pool, steps, snapshot, symptom.forced);
    if (symptom.forced)
        json_give(record, "forced", json_true());
    Traits traits = program_traits(pool, &snapshot->parent->outline);
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++)
        if (traits >> trait & 1)
            json_give(json_object_get(record, "traits"), NULL, json_string(trait_name(trait)));
    if (program_traits(pool, &snapshot->root->outline) & (HAS(DUBIOUS) | HAS(BARE_STORE)))
        json_give(record, "dubious", json_true());
    if (symptom.kind == SYMPTOM_WRONG_CODE || symptom.kind == SYMPTOM_DISAGREEMENT) {
        json_give(record, "verdict", json_string(symptom.cause));
        json_give(record, "culprit", json_integer((json_int_t)json_array_size(steps) - 1));
    }
    if (lab->adapter)
        adapter_parts_put(pool, record, lab->adapter, snapshot);
    return record;
}

/* As a Python literal. */
static const char *text_quoted(Pool *pool, const char *text)
{
    Draft quoted = {.pool = pool};
    writer_add_escaped(&quoted, text, "\\'", "\n");
    return pool_format(pool, "'''\\\n%s'''", draft_text(&quoted));
}

static const char test_helpers[] =
    "def parse(text):\n"
    "    return tvm.script.from_source(text, {\"T\": T, \"TypeVar\": TypeVar})\n\n\n"
    "def run(function, size):\n"
    "    chance = np.random.default_rng(size)\n"
    "    tensors = []\n"
    "    for parameter in function.params:\n"
    "        buffer = getattr(function, \"buffer_map\", {}).get(parameter, parameter)\n"
    "        shape = [getattr(extent, \"value\", size) for extent in buffer.shape]\n"
    "        values = chance.integers(-4, 5, shape)\n"
    "        tensors.append(tvm.runtime.tensor(np.asarray(values, str(buffer.dtype))))\n"
    "    tvm.compile(function.with_attr(\"global_symbol\", \"main\"), target=\"llvm\")[\"main\"](*tensors)\n"
    "    return [tensor.numpy() for tensor in tensors]\n\n\n";

static const char test_comparison[] =
    "    (scheduled,) = sch.mod.functions.values()\n"
    "    for size in 5, 1, 8:\n"
    "        for found, expected in zip(run(scheduled, size), run(parse(PROGRAM), size)):\n"
    "            np.testing.assert_allclose(found, expected, rtol=1e-3, atol=1e-3)\n";

const char *record_as_test(Pool *pool, const json_t *record)
{
    const char *kind = record_text(record, "kind"),
               *trace = strstr(record_text(record, "trace_py"), "None:\n"), *name;
    json_t *intrinsic;
    Draft test = {.pool = pool};
    draft_add(&test,
              "from typing import TypeVar\n\nimport numpy as np\nimport tvm\nfrom tvm import s_tir\n"
              "from tvm.script import tirx as T\n\nFAULT = %s\n\nPROGRAM = %s\n\n\ndef schedule(sch):\n",
              text_quoted(pool, pool_format(pool, "%s: %s\n", record_text(record, "signature"),
                                            record_text(record, "detail"))),
              text_quoted(pool, record_text(record, "before")));
    json_object_foreach (json_object_get(record, "intrinsics"), name, intrinsic)
        draft_add(&test,
                  "    text = %s\n    s_tir.TensorIntrin.register(%s, parse(text), parse(text), "
                  "override=True)\n",
                  text_quoted(pool, json_is_string(intrinsic) ? json_string_value(intrinsic) : ""),
                  text_quoted(pool, name));
    draft_add(&test, "%s\n\n%sdef test_schedule():\n    sch = s_tir.Schedule(parse(PROGRAM))\n",
              text_indented(pool, trace ? trace + strlen("None:\n") : "", 2), test_helpers);
    if (!strcmp(kind, symptom_name(SYMPTOM_WRONG_REFUSAL)))
        draft_add(&test, "    schedule(sch)\n");
    else
        draft_add(&test, "    try:\n        schedule(sch)\n    except s_tir.ScheduleError:\n        return  "
                         "# a refusal is right too\n");
    draft_add(&test, "%s", test_comparison);
    return draft_text(&test);
}

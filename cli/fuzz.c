#include "cli/command.h"

static const Option against = {"against", "COMMAND",
                               "test tvm, or this adapter (default: our own primitives)"};
static const Option python = {"python", "PROGRAM", "the interpreter that has TVM (default: python3)"};
static const Option compiled = {"compiled", NULL, "also compare compiled code with the interpreter"};
static const Option cross_check = {"cross-check", NULL,
                                   "also ask the prover; without --against, check every step as apply does"};
static const Option unproved = {"unproved", NULL, "also report steps that are neither proved nor refuted"};
static const Option force = {"force", NULL,
                             "audit our own refusals: force them through, or compare with --against"};
static const Option kernel = {"kernel", NULL,
                              "also report steps of ours that the kernel proves and a run refutes"};
static const Option timeout = {"timeout", "SECONDS",
                               "the limit for one request or one verdict (default: 60)"};

#define LAB_OPTIONS &against, &python, &compiled, &cross_check, &unproved, &force, &kernel, &timeout

static const Option seed = {"seed", "N", "chooses the programs and the schedules (default: 0)"};
static const Option count = {"count", "N", "stop after N programs"};
static const Option seconds = {"seconds", "SECONDS", "stop after this long (default: 60, without --count)"};
static const Option only = {"only", "INSTRUCTION", "aim at one instruction, such as cache_read"};
static const Option out = {"out", "DIR", "write here, and resume what is here (default: findings)"};
static const Option jobs = {"jobs", "N", "use N workers (default: one on each core)"};
static const Option shard = {"shard", "K/N", "take the Kth of N shares of the programs"};
static const Option merge = {"merge", "DIR",
                             "only gather the findings of this folder's shards; may be repeated"};

static TirproofStatus fuzz(const TirproofJob *job, const TirproofFile *files)
{
    (void)files;
    return tirproof_fuzz(job);
}

const Command fuzz_command = {
    .name = "fuzz",
    .summary = "Search for faults with random programs and schedules",
    .options = {&seed, &count, &seconds, &only, &out, &jobs, &shard, &merge, LAB_OPTIONS},
    .run = fuzz,
};

const Command reduce_command = {
    .name = "reduce",
    .files = {"FILE.jsonl"},
    .summary = "Shrink each record's program and trace, keeping its fault",
    .options = {LAB_OPTIONS},
    .run = tirproof_reduce,
};

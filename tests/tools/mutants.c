/* Changes one or two things in a right schedule, and requires that the prover, or the kernel's dataflow rule,
 * never proves what a run refutes.
 *
 *     mutants prover|kernel SEED COUNT RECORDS.jsonl...
 *
 * prints a tally as JSON, and each false proof on standard error. With a COUNT of 0 nothing is changed, and
 * each step of each record that is labelled wrong is tried instead. */
#include "interp/compare.h"
#include "primitives/schedule/rewrite.h"
#include "primitives/schedule/verify.h"
#include "proofs/prove.h"
#include "spec/forms.h"
#include "spec/printer.h"
#include "spec/same.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SECONDS_EACH = 5, KERNEL_SECONDS = 1, NEARBY = 60, MAX_DRAWS = 1000 };

typedef struct {
    Pool *pool;
    uint64_t state;
    Ir *ir;
    ARRAY(Id) nodes; /* those of the function that have a meaning */
    bool *listed;
} Mutator;

static int draw(Mutator *mutator, int bound)
{
    mutator->state = mutator->state * 6364136223846793005U + 1442695040888963407U;
    return (int)((mutator->state >> 32) * (uint64_t)bound >> 32);
}

static void list_nodes(Mutator *mutator, Id id)
{
    Node node = ir_get(mutator->ir, id);
    if (id == NIL || mutator->listed[id] || node.op == OP_CLAIMS)
        return;
    mutator->listed[id] = true;
    list_nodes(mutator, node.a);
    list_nodes(mutator, node.op == OP_ITERATOR ? NIL : node.b);
    list_nodes(mutator, node.c);
    list_nodes(mutator, node.op == OP_STAGE ? node.d : NIL);
    PUSH(mutator->pool, mutator->nodes, id);
}

/* The tree with one node replaced, wherever it stands. */
static Id replaced(Ir *ir, Id id, Id old, Id new, Id *images)
{
    if (id <= old)
        return id == old ? new : id;
    if (!images[id]) {
        Node node = ir_get(ir, id);
        Node copy = node;
        copy.a = replaced(ir, node.a, old, new, images);
        copy.b = replaced(ir, node.b, old, new, images);
        copy.c = replaced(ir, node.c, old, new, images);
        copy.d = replaced(ir, node.d, old, new, images);
        bool same = copy.a == node.a && copy.b == node.b && copy.c == node.c && copy.d == node.d;
        images[id] = same                     ? id
                     : node.op == OP_SEQUENCE ? ir_sequence(ir, (Id[]){copy.a, copy.b}, 2)
                                              : ir_make(ir, copy);
    }
    return images[id];
}

static Id nudged(Mutator *mutator, Id integer)
{
    Dtype type = (Dtype)ir_get(mutator->ir, integer).type;
    Id one = ir_int(mutator->ir, type, 1);
    return ir_make(
        mutator->ir,
        (Node){.op = draw(mutator, 2) ? OP_ADD : OP_SUB, .type = (int)type, .a = integer, .b = one});
}

/* Another node of the same kind and type from close by in the text, or ERR. */
static Id neighbour(Mutator *mutator, Id site, Id like)
{
    const Ir *ir = mutator->ir;
    for (int tries = 0; tries < NEARBY; tries++) {
        Id id = site - draw(mutator, like < site - NEARBY ? site - like + NEARBY : NEARBY);
        if (id > 0 && id != like && mutator->listed[id] && ir_get(ir, id).op == ir_get(ir, like).op &&
            ir_get(ir, id).type == ir_get(ir, like).type &&
            (ir_get(ir, id).op != OP_BUFFER || buffer_rank(ir, id) == buffer_rank(ir, like)))
            return id;
    }
    return ERR;
}

static bool is_index(Node node)
{
    return OP_INT <= node.op && node.op <= OP_MATH && dtype_is_integer((Dtype)node.type) &&
           node.type != TYPE_BOOL;
}

/* Each mutation gives the node that replaces `id`, or ERR if it does not apply there. */
typedef Id Mutation(Mutator *mutator, Id id, Node node);

static Id mutate_guard(Mutator *mutator, Id id, Node node)
{
    (void)id;
    if (node.op == OP_AND || node.op == OP_OR || node.op == OP_IF_THEN_ELSE)
        return draw(mutator, 2) ? node.b : node.op == OP_IF_THEN_ELSE ? node.c : node.a;
    if (node.op == OP_BLOCK && node.b != NIL)
        node.b = NIL;
    else if (OP_EQ <= node.op && node.op <= OP_GE)
        node.op = OP_EQ + draw(mutator, OP_GE - OP_EQ + 1);
    else
        return ERR;
    return ir_make(mutator->ir, node);
}

static Id mutate_extent(Mutator *mutator, Id id, Node node)
{
    if (node.op != OP_FOR)
        return ERR;
    Loop loop = loop_of(mutator->ir, id);
    int part = draw(mutator, 8);
    if (part == 0)
        loop.step = ir_int(mutator->ir, (Dtype)ir_get(mutator->ir, loop.extent).type, 2);
    else if (part == 1)
        loop.start = nudged(mutator, loop.start);
    else
        loop.extent = nudged(mutator, loop.extent);
    return loop_make(mutator->ir, loop);
}

static Id mutate_index(Mutator *mutator, Id id, Node node)
{
    Id *child = node.op == OP_ITERATOR ? &node.c : node.op == OP_CONS || draw(mutator, 2) ? &node.a : &node.b;
    bool holds_index =
        node.op == OP_ITERATOR || node.op == OP_CONS || (OP_ADD <= node.op && node.op <= OP_GE);
    Node old = ir_get(mutator->ir, *child);
    if (!holds_index || !is_index(old))
        return ERR;
    int kind = draw(mutator, 4);
    if (kind == 0)
        *child = ir_int(mutator->ir, (Dtype)old.type, old.op == OP_INT ? old.k * 2 : 0);
    else
        *child = old.op == OP_VAR && kind > 1 ? neighbour(mutator, id, *child) : nudged(mutator, *child);
    return ir_make(mutator->ir, node);
}

static Id mutate_operator(Mutator *mutator, Id id, Node node)
{
    static const Op others[] = {[OP_ADD] = OP_SUB,
                                [OP_SUB] = OP_ADD,
                                [OP_MUL] = OP_ADD,
                                [OP_DIV] = OP_MUL,
                                [OP_FLOOR_DIV] = OP_FLOOR_MOD,
                                [OP_FLOOR_MOD] = OP_FLOOR_DIV,
                                [OP_MIN] = OP_MAX,
                                [OP_MAX] = OP_MIN};
    if (node.op == OP_LOAD || node.op == OP_STORE)
        node.a = neighbour(mutator, id, node.a);
    else if (node.op < OP_ADD || node.op > OP_MAX || others[node.op] == OP_NIL)
        return ERR;
    else if (draw(mutator, 2))
        node.op = (int)others[node.op];
    else
        node = (Node){node.op, node.type, node.b, node.a, NIL, NIL, 0, node.at};
    return ir_make(mutator->ir, node);
}

static Id mutate_init(Mutator *mutator, Id id, Node node)
{
    (void)id;
    if (node.op == OP_FLOAT)
        return ir_float(mutator->ir, (Dtype)node.type, (double[]){0, 1, -1, -INFINITY}[draw(mutator, 4)]);
    if (node.op == OP_STAGE && node.c != NIL)
        node.c = NIL;
    else if (node.op == OP_ITERATOR && (node.k == ITERATOR_REDUCE || draw(mutator, 4) == 0))
        node.k = node.k == ITERATOR_REDUCE ? ITERATOR_SPATIAL : ITERATOR_REDUCE;
    else
        return ERR;
    return ir_make(mutator->ir, node);
}

/* Exchanges two statements or two loops, drops a statement, or moves one into the loop beside it. */
static Id mutate_order(Mutator *mutator, Id id, Node node)
{
    Ir *ir = mutator->ir;
    if (node.op == OP_FOR && ir_get(ir, node.c).op == OP_FOR && draw(mutator, 3) == 0) {
        Loop outer = loop_of(ir, id);
        Loop inner = loop_of(ir, node.c);
        outer.body = inner.body;
        inner.body = loop_make(ir, outer);
        return loop_make(ir, inner);
    }
    if (node.op != OP_SEQUENCE)
        return ERR;
    Id rest = node.b;
    Id pair[] = {node.a, sequence_next(ir, &rest)};
    int kind = draw(mutator, 6);
    if (kind < 4 && ir_get(ir, pair[kind % 2]).op == OP_FOR) {
        Loop loop = loop_of(ir, pair[kind % 2]);
        pair[kind % 2] = loop.body;
        loop.body = ir_sequence(ir, pair, 2);
        return ir_sequence(ir, (Id[]){loop_make(ir, loop), rest}, 2);
    }
    return ir_sequence(ir, (Id[]){pair[1], kind == 5 ? NIL : pair[0], rest}, 3);
}

static Id mutate_placement(Mutator *mutator, Id id, Node node)
{
    static const LoopKind kinds[] = {LOOP_SERIAL,   LOOP_PARALLEL, LOOP_VECTORIZED, LOOP_BLOCK_X,
                                     LOOP_THREAD_X, LOOP_THREAD_X, LOOP_THREAD_Y,   LOOP_VTHREAD_X};
    Ir *ir = mutator->ir;
    (void)id;
    if (node.op == OP_FOR) {
        node.k = kinds[draw(mutator, 8)];
        return ir_make(ir, node);
    }
    if (node.op != OP_BUFFER)
        return ERR;
    const char *scope = (const char *[]){"global", "shared", "local"}[draw(mutator, 3)];
    Id value = ir_make(ir, (Node){.op = OP_STRING, .k = ir_add_text(ir, scope, strlen(scope))});
    Id attribute =
        ir_make(ir, (Node){.op = OP_ATTRIBUTE, .k = ir_add_text(ir, "scope", strlen("scope")), .a = value});
    node.d = ir_list(ir, &attribute, 1);
    return ir_make(ir, node);
}

static const struct {
    const char *name;
    Mutation *apply;
} mutations[] = {{"guard", mutate_guard},        {"extent", mutate_extent}, {"index", mutate_index},
                 {"operator", mutate_operator},  {"init", mutate_init},     {"order", mutate_order},
                 {"placement", mutate_placement}};
enum { MUTATION_COUNT = sizeof mutations / sizeof *mutations };

static Id mutant_of(Mutator *mutator, Id function, Mutation *mutation)
{
    Ir *ir = mutator->ir;
    int count = ir->arena.count;
    mutator->listed = NEW(mutator->pool, bool, count);
    mutator->nodes.count = 0;
    list_nodes(mutator, ir_get(ir, function).b);
    for (int tries = 0; mutator->nodes.count > 0 && tries < MAX_DRAWS; tries++) {
        Id old = mutator->nodes.at[draw(mutator, mutator->nodes.count)];
        Id new = mutation(mutator, old, ir_get(ir, old));
        if (new != ERR)
            return replaced(ir, function, old, new, NEW(mutator->pool, Id, count));
    }
    return ERR;
}

static void tally_add(json_t *tally, const char *key)
{
    json_object_set_new(tally, key, json_integer(json_integer_value(json_object_get(tally, key)) + 1));
}

typedef struct {
    bool asks_kernel;
    json_t *tally;
} Campaign;

/* The kernel takes both functions from one IR, and knows a size or a buffer by its node. */
static Id with_names_of(Schedule *s, Id function, Id model)
{
    Ir *ir = s->ir;
    Signature own = signature_of(s->pool, (Function){ir, function});
    Signature other = signature_of(s->pool, (Function){ir, model});
    for (int i = 0; i < own.scalars.count; i++)
        function =
            replaced(ir, function, own.scalars.at[i], other.scalars.at[i], NEW(s->pool, Id, ir->arena.count));
    IdList buffers = nodes_of_kind(s, function, OP_BUFFER), models = nodes_of_kind(s, model, OP_BUFFER);
    Substitution shared = {0};
    for (int i = 0; i < buffers.count; i++)
        for (int j = 0; j < models.count; j++) {
            Node one = ir_get(ir, buffers.at[i]), another = ir_get(ir, models.at[j]);
            if (i < own.buffers.count ? i == j
                                      : j >= own.buffers.count && one.type == another.type &&
                                            !strcmp(ir_text(ir, buffers.at[i]), ir_text(ir, models.at[j])) &&
                                            expressions_same(ir, one.a, another.a))
                substitution_add(s, &shared, buffers.at[i], models.at[j]);
        }
    Node node = ir_get(ir, substitute(s, &shared, function));
    node.a = ir_get(ir, model).a;
    return ir_make(ir, node);
}

static bool kernel_accepts(Pool *pool, Question *question)
{
    Kernel kernel = {.name = "main", .function = question->before.id};
    Module module = {.ir = (Ir *)question->before.ir, .kernels = {&kernel, 1, 1}};
    Schedule *s = schedule_new(pool, &module, question->deadline);
    s->pool = pool;
    question->after.id = with_names_of(s, question->after.id, question->before.id);
    Change change = {rule_dataflow, question->before.id, .after = question->after.id};
    changes_verify(s, &change, 1,
                   (VerifyOptions){.deadline = deadline_within(question->deadline, KERNEL_SECONDS)});
    return change.answer == KERNEL_PROVED;
}

static void judge(Pool *pool, Question question, const char *name, Campaign campaign)
{
    json_t *tally = campaign.tally;
    question.deadline = (Deadline){.at = clock_seconds() + SECONDS_EACH};
    question.rules = campaign.asks_kernel ? RULES_SERIAL : RULES_ALL;
    Proof proof = campaign.asks_kernel
                      ? (Proof){.proved = kernel_accepts(pool, &question)}
                      : prove_equivalence(pool, &question, (ProofOptions){.skips_suspects = true});
    tally_add(tally, "mutants");
    if (!proof.proved)
        return;
    tally_add(tally, "proved");
    question.deadline = (Deadline){.at = clock_seconds() + SECONDS_EACH};
    Comparison comparison = compare_by_running(pool, &question, (CompareOptions){0});
    if (comparison.verdict == VERDICT_TESTED)
        tally_add(tally, "proved_and_tested");
    /* A proof may assume that the original does not fault, if it says so; the kernel always does. */
    if (comparison.verdict != VERDICT_REFUTED &&
        (comparison.verdict != VERDICT_INVALID || proof.assumptions.count > 0 || campaign.asks_kernel))
        return;
    tally_add(tally, "false_proofs");
    fprintf(stderr, "# false proof of %s: %s\n%s\n%s\n", name, comparison.violation.message,
            function_print(pool, question.before), function_print(pool, question.after));
}

static Function read_text(Pool *pool, Ir *ir, const json_t *text)
{
    const Module *module = intrinsics_read(pool, ir, json_string_value(text));
    bool is_one = module->error.status == READ_OK && module->kernels.count == 1;
    return (Function){ir, is_one ? module->kernels.at[0].function : NIL};
}

/* Its functions are NIL unless both can be read, and take the same arguments. */
static Question read_pair(Pool *pool, const json_t *pair, uint64_t seed)
{
    Ir *ir = ir_new(pool);
    Question question = {read_text(pool, ir, json_array_get(pair, 0)), .seed = seed};
    question.after = read_text(pool, ir, json_array_get(pair, 1));
    bool pairs = question.before.id != NIL && question.after.id != NIL &&
                 !signatures_differ(pool, question.before, question.after);
    return pairs ? question : (Question){0};
}

static void try_step(Pool *pool, const json_t *pair, uint64_t seed, Campaign campaign)
{
    Question question = read_pair(pool, pair, seed);
    if (question.before.id != NIL)
        judge(pool, question, json_string_value(json_array_get(pair, 2)), campaign);
}

static void try_mutant(Pool *pool, const json_t *pair, uint64_t seed, Campaign campaign)
{
    Question question = read_pair(pool, pair, seed);
    if (question.before.id == NIL)
        return;
    Mutator mutator = {.pool = pool, .state = seed * 0x9e3779b97f4a7c15U, .ir = (Ir *)question.after.ir};
    Function mutant = question.after;
    int kind = 0;
    for (int changes = draw(&mutator, 8) == 0 ? 2 : 1; changes > 0 && mutant.id != ERR; changes--) {
        kind = draw(&mutator, MUTATION_COUNT);
        mutant.id = mutant_of(&mutator, mutant.id, mutations[kind].apply);
    }
    question.after = mutant;
    /* Now and then the mutant is BEFORE, or stands on both sides, so that odd originals are tried too. */
    int sides = draw(&mutator, 10);
    if (sides < 2) {
        question.after = sides == 0 ? mutant : question.before;
        question.before = mutant;
    }
    if (mutant.id == ERR || signatures_differ(pool, question.before, question.after))
        return;
    tally_add(campaign.tally, mutations[kind].name);
    judge(pool, question, pool_format(pool, "seed %llu (%s)", (unsigned long long)seed, mutations[kind].name),
          campaign);
}

/* The first and last program of a record that is not labelled wrong; or each step of one that is. */
static void add_pairs(const json_t *record, bool wants_wrong, json_t *pairs)
{
    const json_t *steps = json_object_get(record, "steps");
    const char *label = json_string_value(json_object_get(record, "verdict"));
    json_t *before = json_object_get(record, "before");
    if (wants_wrong != (label && strcmp(label, "same") != 0))
        return;
    for (size_t i = wants_wrong ? 0 : json_array_size(steps) - 1; i < json_array_size(steps); i++) {
        json_t *after = json_object_get(json_array_get(steps, i), "after");
        json_array_append_new(pairs, json_pack("[OOO?]", before, after, json_object_get(record, "id")));
        before = after;
    }
}

static bool read_pairs(const char *path, bool wants_wrong, json_t *pairs)
{
    FILE *file = fopen(path, "r");
    for (json_t *record; file && (record = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL));
         json_decref(record))
        add_pairs(record, wants_wrong, pairs);
    return file && fclose(file) == 0;
}

static void campaign_run(Campaign campaign, const json_t *pairs, uint64_t first_seed, long long wanted)
{
    size_t size = json_array_size(pairs);
    for (uint64_t seed = first_seed;
         wanted ? json_integer_value(json_object_get(campaign.tally, "mutants")) < wanted
                : seed - first_seed < size;
         seed++) {
        Pool *pool = pool_new(NULL);
        (wanted ? try_mutant : try_step)(pool, json_array_get(pairs, seed % size), seed, campaign);
        pool_free(pool);
    }
}

int main(int argc, char **argv)
{
    json_t *pairs = json_array();
    json_t *tally = json_pack("{sisi}", "mutants", 0, "false_proofs", 0);
    bool usable = argc > 4 && (!strcmp(argv[1], "prover") || !strcmp(argv[1], "kernel"));
    long long wanted = usable ? strtoll(argv[3], NULL, 10) : 0;
    for (int i = 4; usable && i < argc; i++)
        usable = read_pairs(argv[i], wanted == 0, pairs);
    usable = usable && json_array_size(pairs) > 0;
    if (usable) {
        campaign_run((Campaign){!strcmp(argv[1], "kernel"), tally}, pairs, strtoull(argv[2], NULL, 10),
                     wanted);
        json_dumpf(tally, stdout, JSON_SORT_KEYS);
        putchar('\n');
    } else {
        fputs("usage: mutants prover|kernel SEED COUNT RECORDS.jsonl...\n", stderr);
    }
    int status = !usable ? 2 : json_integer_value(json_object_get(tally, "false_proofs")) > 0;
    json_decref(tally);
    json_decref(pairs);
    return status;
}

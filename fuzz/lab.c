#include "fuzz/lab.h"

#include "fuzz/compiled.h"
#include "fuzz/draft.h"
#include "fuzz/instructions.h"
#include "fuzz/intrinsics.h"
#include "fuzz/ours.h"
#include "fuzz/traits.h"
#include "interp/compare.h"
#include "spec/printer.h"

#include <ctype.h>
#include <string.h>

enum { WORDS_OF_A_CAUSE = 8 };

const char *symptom_name(SymptomKind kind)
{
    static const char *const names[] = {"none",        "wrong-code",   "crash",    "wrong-refusal",
                                        "miscompiled", "disagreement", "unproved", "needed"};
    return names[kind];
}

Function snapshot_function(const Snapshot *snapshot)
{
    return (Function){snapshot->outline.ir, snapshot->outline.function};
}

static Function function_read(Pool *pool, const char *text)
{
    const Module *module = module_read(pool, text, strlen(text));
    bool is_one = module->error.status == READ_OK && module->kernels.count == 1 &&
                  module->kernels.at->written == NIL; /* an expansion is not to be printed or scheduled */
    return (Function){module->ir, is_one ? module->kernels.at->function : NIL};
}

Snapshot *snapshot_start(Pool *pool, const char *program)
{
    Function function = function_read(pool, program);
    if (function.id == NIL)
        return NULL;
    Snapshot *root = NEW(pool, Snapshot, 1);
    *root = (Snapshot){.root = root,
                       .reply = {REPLY_ACCEPTED, .program = function_print(pool, function)},
                       .outline = outline_of(pool, function),
                       .is_right = true};
    return root;
}

bool snapshot_is_defined(Pool *pool, const Lab *lab, const Snapshot *snapshot)
{
    Function function = snapshot_function(snapshot);
    Question question = {
        .before = function, .after = function, .deadline = deadline_within(lab->deadline, lab->timeout)};
    Pool *scratch = pool_new(pool);
    Comparison comparison = compare_by_running(scratch, &question, (CompareOptions){0});
    pool_free(scratch);
    return comparison.verdict == VERDICT_TESTED && !comparison.skipped;
}

const char *snapshot_trace(Pool *pool, const Snapshot *snapshot)
{
    return snapshot->parent
               ? pool_format(pool, "%s%s", snapshot_trace(pool, snapshot->parent), snapshot->code)
               : "";
}

json_t *snapshot_request(Pool *pool, const Snapshot *snapshot)
{
    if (!snapshot->parent)
        return json_kept(
            pool, json_pack("{s:s, s:[], s:{}}", "program", snapshot->reply.program, "steps", "intrinsics"));
    json_t *request = snapshot_request(pool, snapshot->parent);
    const char *name, *intrinsic = intrinsic_used(pool, snapshot->code, &name);
    json_give(json_object_get(request, "steps"), NULL, json_string(snapshot->code));
    if (intrinsic)
        json_give(json_object_get(request, "intrinsics"), name, json_string(intrinsic));
    return request;
}

Snapshot *snapshot_advance(Pool *pool, const Lab *lab, const Snapshot *from, const char *move)
{
    Snapshot *next = NEW(pool, Snapshot, 1);
    *next = (Snapshot){.parent = from,
                       .root = from->root,
                       .depth = from->depth + 1,
                       .variables = from->variables,
                       .move = move};
    next->code = move_code(pool, move, &from->outline, &next->variables);
    if (!next->code)
        return NULL;
    if (lab->announce)
        lab->announce(lab->listener, pool, next, NULL);
    next->reply = lab->adapter ? adapter_ask(pool, lab->adapter, snapshot_request(pool, next))
                               : ours_apply(pool, lab, from->root->reply.program, snapshot_trace(pool, next),
                                            RULES_UNFINISHED);
    Function function =
        next->reply.status == REPLY_ACCEPTED ? function_read(pool, next->reply.program) : (Function){0};
    if (function.id != NIL)
        next->outline = outline_of(pool, function);
    return next;
}

/* The first plain words of a message, so without the names and numbers in it. */
static const char *cause_from(Pool *pool, const char *message)
{
    Draft cause = {.pool = pool};
    for (int words = 0; *message && words < WORDS_OF_A_CAUSE;) {
        size_t length = strcspn(message, " ,.:;()"),
               plain = strspn(message + !!isupper((unsigned char)*message), "abcdefghijklmnopqrstuvwxyz");
        if (plain > 1 && plain + !!isupper((unsigned char)*message) == length)
            draft_add(&cause, "%s%c%.*s", words++ ? "-" : "", tolower((unsigned char)*message),
                      (int)length - 1, message + 1);
        message += length + !!message[length];
    }
    return cause.text.length ? draft_text(&cause) : "other";
}

static Ruling ruling_on(Pool *pool, const Lab *lab, const Snapshot *snapshot, Function after, Rules rules,
                        Engine engine)
{
    return lab->referee(lab->context, pool, snapshot_function(snapshot->root), after, rules, engine);
}

/* Whether an implementation answers for breaking [scope], which most GPU schedules do on the way. Ours does
 * if it accepts the trace as finished; another, if the step only chooses threads or a scope, and no
 * shared or local buffer was waiting to be moved into its kernel. */
static bool answers_for_scope(Pool *pool, const Lab *lab, const Snapshot *snapshot)
{
    if (!lab->adapter)
        return ours_apply(pool, lab, snapshot->root->reply.program, snapshot_trace(pool, snapshot), RULES_ALL)
                   .status == REPLY_ACCEPTED;
    const char *instruction = move_instruction(pool, snapshot->move);
    bool awaits_more = program_traits(pool, &snapshot->parent->outline) & HAS(SCOPED);
    return !snapshot->parent->breaks_scope && !awaits_more &&
           (!strcmp(instruction, "bind") || !strcmp(instruction, "set_scope"));
}

static Symptom result_examine(Pool *pool, const Lab *lab, Snapshot *snapshot)
{
    Function after = snapshot_function(snapshot);
    if (after.id == NIL)
        return (Symptom){lab->reports_unproved ? SYMPTOM_UNPROVED : SYMPTOM_NONE, "unreadable",
                         "the result cannot be read", NULL};
    for (Rules rules = RULES_ALL;; rules = RULES_UNFINISHED) {
        Ruling run = ruling_on(pool, lab, snapshot, after, rules, ENGINE_RUN);
        bool asks_prover = lab->cross_checks || lab->reports_unproved;
        Ruling proof = asks_prover ? ruling_on(pool, lab, snapshot, after, rules, ENGINE_PROOF) : run;
        bool is_proved = proof.verdict == VERDICT_PROVED;
        if (run.verdict != VERDICT_REFUTED) {
            is_proved |= run.verdict == VERDICT_PROVED; /* as unchanged */
            snapshot->is_right = is_proved || run.verdict == VERDICT_TESTED;
            if (is_proved || !lab->reports_unproved)
                return (Symptom){0};
            const char *why = snapshot->is_right ? proof.message : run.message;
            return (Symptom){SYMPTOM_UNPROVED, cause_from(pool, why), why, NULL};
        }
        if (is_proved || rules != RULES_ALL || strcmp(run.rule, "scope") != 0 ||
            answers_for_scope(pool, lab, snapshot))
            return (Symptom){is_proved ? SYMPTOM_DISAGREEMENT : SYMPTOM_WRONG_CODE, run.fault, run.message,
                             NULL};
        snapshot->breaks_scope = true;
    }
}

/* Both sides of the legality audit. */
static Symptom refusal_force(Pool *pool, const Lab *lab, const Snapshot *snapshot)
{
    const char *condition = snapshot->reply.reason;
    if (lab->announce)
        lab->announce(lab->listener, pool, snapshot, condition);
    Reply forced =
        ours_force(pool, lab, snapshot->root->reply.program, snapshot_trace(pool, snapshot), condition);
    if (forced.status != REPLY_ACCEPTED)
        return (Symptom){0};
    Function after = function_read(pool, forced.program);
    if (after.id == NIL)
        return (Symptom){SYMPTOM_NEEDED, condition, "the result is no program", NULL};
    Ruling ruling = ruling_on(pool, lab, snapshot, after, RULES_UNFINISHED, ENGINE_BOTH);
    if (ruling.verdict == VERDICT_REFUTED)
        return (Symptom){SYMPTOM_NEEDED, condition, ruling.message, forced.program};
    return (Symptom){ruling.verdict == VERDICT_PROVED ? SYMPTOM_WRONG_REFUSAL : SYMPTOM_NONE, condition,
                     "forced through, the step is proved", forced.program};
}

/* Whether our own primitive makes, from the same program, a change that is proved. */
static Symptom refusal_dispute(Pool *pool, const Lab *lab, const Snapshot *snapshot)
{
    const Snapshot *parent = snapshot->parent;
    Reply ours = ours_apply(pool, lab, parent->reply.program, snapshot->code, RULES_ALL);
    if (ours.status != REPLY_ACCEPTED ||
        !strcmp(ours.program, function_print(pool, snapshot_function(parent))))
        return (Symptom){0};
    Function after = function_read(pool, ours.program);
    if (after.id == NIL ||
        ruling_on(pool, lab, snapshot, after, RULES_ALL, ENGINE_PROOF).verdict != VERDICT_PROVED)
        return (Symptom){0};
    return (Symptom){SYMPTOM_WRONG_REFUSAL, cause_from(pool, snapshot->reply.reason), snapshot->reply.reason,
                     ours.program};
}

static const char *kernel_contradiction(Pool *pool, const Lab *lab, const Snapshot *snapshot)
{
    const char *condition =
        lab->forces && snapshot->reply.status == REPLY_REFUSED ? snapshot->reply.reason : NULL;
    if (condition && lab->announce)
        lab->announce(lab->listener, pool, snapshot, condition);
    return ours_contradict_kernel(pool, lab, snapshot->root->reply.program, snapshot_trace(pool, snapshot),
                                  condition);
}

/* Then the results are meant to differ. */
static bool may_relay_parameter(Pool *pool, const Snapshot *snapshot)
{
    const Outline *outline = &snapshot->parent->outline;
    Mention mention;
    if (strcmp(move_instruction(pool, snapshot->move), "transform_layout") != 0 ||
        !mention_next(snapshot->move, &mention))
        return false;
    const Outlined *block = outline_find(outline, mention.name, mention.length);
    return outline_has_parameter(outline, strstr(snapshot->move, "(\"read\"") ? block->reads : block->writes);
}

Symptom snapshot_examine(Pool *pool, const Lab *lab, Snapshot *snapshot, bool costly)
{
    const Transform *transform = transform_named(move_instruction(pool, snapshot->move));
    Reply reply = snapshot->reply;
    if (reply.status == REPLY_CRASHED)
        return (Symptom){SYMPTOM_CRASH, cause_from(pool, reply.reason), reply.reason, NULL};
    if (reply.status == REPLY_INVALID || (transform && transform->promises_nothing) ||
        may_relay_parameter(pool, snapshot))
        return (Symptom){0};
    const char *contradiction = lab->asks_kernel ? kernel_contradiction(pool, lab, snapshot) : NULL;
    if (contradiction)
        return (Symptom){SYMPTOM_DISAGREEMENT, "kernel", contradiction, NULL};
    if (reply.status == REPLY_REFUSED)
        return lab->forces              ? refusal_force(pool, lab, snapshot)
               : lab->adapter && costly ? refusal_dispute(pool, lab, snapshot)
                                        : (Symptom){0};
    Symptom symptom = result_examine(pool, lab, snapshot);
    return snapshot->is_right && !symptom.kind && costly && lab->compiles
               ? compiled_examine(pool, lab, snapshot)
               : symptom;
}

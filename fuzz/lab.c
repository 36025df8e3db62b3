#include "fuzz/lab.h"

#include "fuzz/compiled.h"
#include "fuzz/draft.h"
#include "fuzz/instructions.h"
#include "fuzz/intrinsics.h"
#include "fuzz/legality.h"
#include "fuzz/ours.h"
#include "fuzz/rehearsal.h"
#include "fuzz/traits.h"
#include "interp/compare.h"
#include "spec/printer.h"

#include <ctype.h>
#include <string.h>

enum { WORDS_OF_A_CAUSE = 8, REHEARSAL_TIMEOUTS = 3, SMALL_SIZE = 3 };

const char *symptom_name(SymptomKind kind)
{
    static const char *const names[] = {"none",        "wrong-code",   "crash",     "wrong-refusal",
                                        "miscompiled", "disagreement", "unproved",  "needed",
                                        "breaks",      "masked",       "senseless", "stricter"};
    return names[kind];
}

Function snapshot_function(const Snapshot *snapshot)
{
    return (Function){snapshot->outline.ir, snapshot->outline.function};
}

Function function_of_text(Pool *pool, const char *text)
{
    const Module *module = module_read(pool, text, strlen(text));
    bool is_one = module->error.status == READ_OK && module->kernels.count == 1 &&
                  module->kernels.at->written == NIL; /* an expansion is not to be printed or scheduled */
    return (Function){module->ir, is_one ? module->kernels.at->function : NIL};
}

Snapshot *snapshot_start(Pool *pool, const char *program)
{
    Function function = function_of_text(pool, program);
    if (function.id == NIL)
        return NULL;
    Snapshot *root = NEW(pool, Snapshot, 1);
    *root = (Snapshot){.root = root,
                       .reply = {REPLY_ACCEPTED, .program = function_print(pool, function)},
                       .outline = outline_of(pool, function),
                       .is_right = true};
    return root;
}

static bool runs_without_fault(Pool *pool, const Question *question)
{
    Comparison comparison = compare_by_running(pool, question, (CompareOptions){0});
    return comparison.verdict == VERDICT_TESTED && !comparison.skipped;
}

/* One small size comes first: a program that always faults would be tried at ever larger ones. */
bool snapshot_is_defined(Pool *pool, const Lab *lab, const Snapshot *snapshot)
{
    Function function = snapshot_function(snapshot);
    Pool *scratch = pool_new(pool);
    Signature signature = signature_of(scratch, function);
    FixedScalar *scalars = NEW(scratch, FixedScalar, signature.scalars.count);
    for (int i = 0; i < signature.size_count; i++)
        scalars[i] = (FixedScalar){true, SMALL_SIZE};
    Question open = {
        .before = function, .after = function, .deadline = deadline_within(lab->deadline, lab->timeout)};
    Question small = open;
    small.scalars = scalars;
    bool is_defined =
        (!signature.size_count || runs_without_fault(scratch, &small)) && runs_without_fault(scratch, &open);
    pool_free(scratch);
    return is_defined;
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

/* Work on one snapshot, which may be rehearsed. */
typedef struct {
    Pool *pool;
    const Lab *lab;
    Snapshot *snapshot;
    bool costly;
    Symptom symptom;
} Experiment;

/* NULL if it has been done; else how its rehearsal died. */
static const char *experiment_make(Experiment *e, void (*work)(void *))
{
    const char *death = e->lab->rehearses ? rehearse(work, e, REHEARSAL_TIMEOUTS * e->lab->timeout) : NULL;
    if (!death)
        work(e);
    return death;
}

static void ours_answer(void *argument)
{
    Experiment *e = argument;
    const char *program = e->snapshot->root->reply.program, *trace = snapshot_trace(e->pool, e->snapshot);
    e->snapshot->reply = e->lab->applies ? ours_apply(e->pool, e->lab, program, trace, RULES_UNFINISHED)
                                         : ours_plan(e->pool, e->lab, program, trace, NULL);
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
        lab->announce(lab->listener, pool, next);
    const char *death = NULL;
    if (lab->adapter)
        next->reply = adapter_ask(pool, lab->adapter, snapshot_request(pool, next));
    else
        death = experiment_make(&(Experiment){pool, lab, .snapshot = next}, ours_answer);
    if (death)
        next->reply = (Reply){REPLY_CRASHED, .reason = death};
    Function function =
        next->reply.status == REPLY_ACCEPTED ? function_of_text(pool, next->reply.program) : (Function){0};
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
        if (length > 1 && plain + !!isupper((unsigned char)*message) == length)
            draft_add(&cause, "%s%c%.*s", words++ ? "-" : "", tolower((unsigned char)*message),
                      (int)length - 1, message + 1);
        message += length + !!message[length];
    }
    return cause.length ? draft_text(&cause) : "other";
}

Ruling snapshot_ruling(Pool *pool, const Lab *lab, const Snapshot *snapshot, Function after, Rules rules,
                       Engine engine)
{
    return lab->referee(lab->context, pool, snapshot_function(snapshot->root), after, rules, engine);
}

static bool apply_accepts(const Experiment *e, Rules rules)
{
    return ours_apply(e->pool, e->lab, e->snapshot->root->reply.program, snapshot_trace(e->pool, e->snapshot),
                      rules)
               .status == REPLY_ACCEPTED;
}

/* Whether an implementation answers for breaking [scope], which most GPU schedules do on the way. Ours does
 * if it accepts the trace as finished; another, if the step only chooses threads or a scope, and no
 * shared or local buffer was waiting to be moved into its kernel. */
static bool answers_for_scope(const Experiment *e)
{
    const Snapshot *snapshot = e->snapshot;
    if (!e->lab->adapter)
        return (e->costly || e->lab->applies) && apply_accepts(e, RULES_ALL);
    const char *instruction = move_instruction(e->pool, snapshot->move);
    bool awaits_more = program_traits(e->pool, &snapshot->parent->outline) & HAS(SCOPED);
    return !snapshot->parent->breaks_scope && !awaits_more &&
           (!strcmp(instruction, "bind") || !strcmp(instruction, "set_scope"));
}

/* The condition that an accepted plan of ours breaks unless it is proved, or NULL. */
static const char *doubt_of(const Experiment *e)
{
    return e->lab->adapter ? NULL : e->snapshot->reply.reason;
}

static void plan_refuse(Snapshot *snapshot, const char *condition)
{
    snapshot->reply = (Reply){REPLY_REFUSED, .reason = condition};
    snapshot->outline = (Outline){0};
    snapshot->is_right = false;
}

/* A wrong plan of ours is wrong code only if `apply` lets it through. */
static Symptom refuted_examine(const Experiment *e, Ruling run, Rules rules)
{
    const Lab *lab = e->lab;
    bool is_for_scope = rules == RULES_ALL && !strcmp(run.rule, "scope");
    if (lab->adapter || lab->applies || is_for_scope ||
        (e->costly && !lab->forces && apply_accepts(e, RULES_UNFINISHED)))
        return (Symptom){SYMPTOM_WRONG_CODE, run.fault, run.message, NULL};
    const char *plan = e->snapshot->reply.program;
    plan_refuse(e->snapshot,
                doubt_of(e)
                    ? doubt_of(e)
                    : pool_format(e->pool, "%s.%s", move_instruction(e->pool, e->snapshot->move), run.rule));
    return (Symptom){lab->forces ? SYMPTOM_NEEDED : SYMPTOM_NONE, e->snapshot->reply.reason, run.message,
                     plan};
}

static Symptom unrefuted_examine(const Experiment *e, Ruling run, Ruling proof)
{
    bool is_proved = proof.verdict == VERDICT_PROVED || run.verdict == VERDICT_PROVED; /* as unchanged */
    e->snapshot->is_right = is_proved || run.verdict == VERDICT_TESTED;
    const char *why = e->snapshot->is_right ? proof.message : run.message;
    if (!is_proved && doubt_of(e))
        plan_refuse(e->snapshot, doubt_of(e));
    else if (!is_proved && e->lab->reports_unproved)
        return (Symptom){SYMPTOM_UNPROVED, cause_from(e->pool, why), why, NULL};
    return (Symptom){0};
}

/* The prover gives up early where nothing hangs on its answer: the runs have passed the step. */
static Ruling proof_seek(const Experiment *e, Ruling run, Rules rules)
{
    const Lab *lab = e->lab;
    if (!lab->cross_checks && !lab->reports_unproved && !doubt_of(e))
        return run;
    bool matters = run.verdict != VERDICT_TESTED || lab->reports_unproved || doubt_of(e);
    return snapshot_ruling(e->pool, lab, e->snapshot, snapshot_function(e->snapshot), rules,
                           matters ? ENGINE_PROOF : ENGINE_QUICK_PROOF);
}

static Symptom result_examine(const Experiment *e)
{
    Function after = snapshot_function(e->snapshot);
    if (after.id == NIL)
        return (Symptom){e->lab->reports_unproved ? SYMPTOM_UNPROVED : SYMPTOM_NONE, "unreadable",
                         "the result cannot be read", NULL};
    for (Rules rules = RULES_ALL;; rules = RULES_UNFINISHED) {
        Ruling run = snapshot_ruling(e->pool, e->lab, e->snapshot, after, rules, ENGINE_RUN);
        Ruling proof = proof_seek(e, run, rules);
        if (run.verdict != VERDICT_REFUTED)
            return unrefuted_examine(e, run, proof);
        if (proof.verdict == VERDICT_PROVED)
            return (Symptom){SYMPTOM_DISAGREEMENT, run.fault, run.message, NULL};
        if (rules != RULES_ALL || strcmp(run.rule, "scope") != 0 || answers_for_scope(e))
            return refuted_examine(e, run, rules);
        e->snapshot->breaks_scope = true;
    }
}

/* The instruction that a refusal comes from: one of the step's queries, if that alone is refused alike. */
static const char *refuser_of(Pool *pool, const Lab *lab, const Snapshot *snapshot)
{
    Snapshot part = *snapshot;
    const char *line = snapshot->code;
    for (const char *end; (end = strchr(line, '\n')) && end[1]; line = end + 1) {
        part.code = pool_text(pool, snapshot->code, (size_t)(end + 1 - snapshot->code));
        Reply reply = adapter_ask(pool, lab->adapter, snapshot_request(pool, &part));
        if (reply.status == REPLY_REFUSED && !strcmp(reply.reason, snapshot->reply.reason))
            break;
    }
    return move_instruction(pool, line);
}

/* Whether our own primitive makes, from the same program, a change that is proved. */
static Symptom refusal_dispute(Pool *pool, const Lab *lab, const Snapshot *snapshot)
{
    const Snapshot *parent = snapshot->parent;
    Reply ours = ours_plan(pool, lab, parent->reply.program, snapshot->code, NULL);
    if (ours.status != REPLY_ACCEPTED ||
        !strcmp(ours.program, function_print(pool, snapshot_function(parent))))
        return (Symptom){0};
    Function after = function_of_text(pool, ours.program);
    if (after.id == NIL ||
        snapshot_ruling(pool, lab, snapshot, after, RULES_ALL, ENGINE_PROOF).verdict != VERDICT_PROVED)
        return (Symptom){0};
    const char *reason = snapshot->reply.reason;
    const char *cause = pool_format(pool, "%s.%s", refuser_of(pool, lab, snapshot), cause_from(pool, reason));
    return (Symptom){SYMPTOM_WRONG_REFUSAL, cause, reason, ours.program};
}

/* Then the results are meant to differ. */
static bool may_relay_parameter(Pool *pool, const Snapshot *snapshot)
{
    const Outline *outline = &snapshot->parent->outline;
    Mention mention;
    if (strcmp(move_instruction(pool, snapshot->move), "transform_layout") != 0)
        return false;
    if (!mention_next(snapshot->move, &mention))
        return true; /* the root block, which no outline has */
    const Outlined *block = outline_find(outline, mention.name, mention.length);
    return outline_has_parameter(outline, strstr(snapshot->move, "(\"read\"") ? block->reads : block->writes);
}

bool snapshot_is_judged(Pool *pool, const Snapshot *snapshot)
{
    const Transform *transform = transform_named(move_instruction(pool, snapshot->move));
    return !(transform && transform->promises_nothing) && !may_relay_parameter(pool, snapshot);
}

static Symptom reply_examine(const Experiment *e)
{
    const Lab *lab = e->lab;
    const Snapshot *snapshot = e->snapshot;
    if (snapshot->reply.status == REPLY_REFUSED && lab->forces && !lab->adapter)
        return legality_force(e->pool, lab, snapshot);
    if (!snapshot_is_judged(e->pool, snapshot))
        return (Symptom){0};
    Symptom contradiction = lab->asks_kernel ? ours_ask_kernel(e->pool, lab, snapshot, NULL) : (Symptom){0};
    if (contradiction.kind)
        return contradiction;
    if (snapshot->reply.status == REPLY_REFUSED)
        return lab->adapter && !lab->forces && e->costly ? refusal_dispute(e->pool, lab, snapshot)
                                                         : (Symptom){0};
    Symptom symptom = result_examine(e);
    if (symptom.kind || !snapshot->is_right || !lab->adapter)
        return symptom;
    return lab->forces                  ? legality_compare(e->pool, lab, snapshot)
           : e->costly && lab->compiles ? compiled_examine(e->pool, lab, snapshot)
                                        : symptom;
}

static void experiment_examine(void *argument)
{
    Experiment *e = argument;
    e->symptom = reply_examine(e);
}

Symptom snapshot_examine(Pool *pool, const Lab *lab, Snapshot *snapshot, bool costly)
{
    if (snapshot->reply.status == REPLY_INVALID)
        return (Symptom){0};
    Experiment e = {pool, lab, snapshot, costly, {0}};
    const char *death = snapshot->reply.status == REPLY_CRASHED ? snapshot->reply.reason
                                                                : experiment_make(&e, experiment_examine);
    return death ? (Symptom){SYMPTOM_CRASH, lab->adapter ? cause_from(pool, death) : OUR_CRASH, death, NULL}
                 : e.symptom;
}

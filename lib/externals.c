#include "lib/externals.h"

#include <string.h>

static Position call_position(const Program *program, const char *name)
{
    const Ir *ir = program->module->ir;
    Id id = program->kernel->written;
    while (id > NIL && !(ir_get(ir, id).op == OP_STRING && !strcmp(ir_text(ir, id), name)))
        id--;
    return ir_get(ir, id == NIL ? program->kernel->written : id).at;
}

Obstacle externals_obstacle(Pool *pool, const Program *program, const Program *other)
{
    Texts names = program->kernel->externals;
    for (int i = 0; i < names.count; i++) {
        if (other && texts_hold(other->kernel->externals, names.at[i]))
            continue;
        const char *message = pool_format(pool, "%s has no known meaning%s; describe it with --intrinsics",
                                          names.at[i], other ? ", and only this program calls it" : "");
        return (Obstacle){VERDICT_UNSUPPORTED,
                          program_remark(program, call_position(program, names.at[i]), NULL, message)};
    }
    return (Obstacle){0};
}

static void trust_each(Pool *pool, Decision *decision, Texts names, const char *claim)
{
    for (int i = 0; i < names.count; i++)
        texts_add_once(pool, &decision->trusted, pool_format(pool, "%s %s", names.at[i], claim));
}

static void trust_expansion(Pool *pool, Decision *decision, const Kernel *kernel)
{
    trust_each(pool, decision, kernel->described, "does what its description says");
    trust_each(pool, decision, kernel->unshifted, "has an elem_offset of 0");
}

static bool records_differ(const Pair *pair, const Decision *decision)
{
    return pair->before.kernel->has_events && decision->comparison.difference.cell &&
           decision->comparison.difference.buffer == decision->arguments.signature.buffers.count - 1;
}

void externals_qualify(Pool *pool, const Pair *pair, Decision *decision)
{
    const Kernel *before = pair->before.kernel;
    Violation violation = decision->comparison.violation;
    trust_expansion(pool, decision, before);
    trust_expansion(pool, decision, pair->after.kernel);
    if (decision->verdict == VERDICT_REFUTED)
        trust_each(pool, decision, before->externals, "may be any function");
    if (before->has_unordered_sums || pair->after.kernel->has_unordered_sums)
        decision->proof.numerics = NUMERICS_EXACT;
    if (before->has_events && verdict_passes(decision->verdict))
        PUSH(pool, decision->trusted,
             "a call touches only the buffers or windows that it is given, as their masks or its "
             "block's declared regions allow");
    if (decision->verdict == VERDICT_REFUTED && records_differ(pair, decision))
        decision->remark.message = "the external calls differ in their order or their data";
    bool may_suit_others = violation.fault != FAULT_NONE &&
                           (before->externals.count > 0 || !strcmp(violation.rule, "assertion"));
    if (decision->verdict == VERDICT_INVALID && may_suit_others) {
        decision->verdict = VERDICT_UNKNOWN;
        decision->remark.message = pool_format(
            pool, "BEFORE faults on every input tried%s: %s",
            before->externals.count ? ", with made-up results for its calls" : "", violation.message);
        decision->comparison = (Comparison){0};
    }
}

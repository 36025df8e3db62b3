/* A proof in links, from step to step, where the direct one fails.
 *
 * Only the finished program must meet the placement rules, so all links but the last are in the serial
 * meaning. A program that meets them computes what it does serially, which joins the last link to
 * the rest. */
#include "lib/decide.h"

#include <string.h>

static const double LINK_SECONDS = 2;

typedef struct {
    Pool *pool;
    const Pair *pair;
    Decision whole; /* what the links so far show */
    Program reached;
    int step; /* of `reached`; -1 for the original */
} Chain;

static bool names_same(const Ir *left_ir, const Id *left, const Ir *right_ir, const Id *right, int count)
{
    for (int i = 0; i < count; i++)
        if (strcmp(ir_text(left_ir, left[i]), ir_text(right_ir, right[i])) != 0)
            return false;
    return true;
}

/* Sizes and assumptions are given by name, so they mean the same only while the names stay. */
static bool keeps_parameters(Pool *pool, Function before, Function after)
{
    if (after.id == NIL || signatures_differ(pool, before, after))
        return false;
    Signature left = signature_of(pool, before), right = signature_of(pool, after);
    return names_same(before.ir, left.buffers.at, after.ir, right.buffers.at, left.buffers.count) &&
           names_same(before.ir, left.scalars.at, after.ir, right.scalars.at, left.scalars.count);
}

static void chain_extend(Chain *chain, const Proof *link)
{
    Proof *whole = &chain->whole.proof;
    whole->for_all_sizes &= link->for_all_sizes;
    if (link->numerics != NUMERICS_IDENTICAL)
        whole->numerics = link->numerics;
    for (int i = 0; i < link->assumptions.count; i++)
        texts_add_once(chain->pool, &whole->assumptions,
                       pool_format(chain->pool, "%s", link->assumptions.at[i]));
}

static bool prove_link(Chain *chain, Pool *scratch, const Program *target, int step)
{
    Pair link = *chain->pair;
    link.before = chain->reached;
    link.after = *target;
    link.rules = step == link.steps.count - 1 ? link.rules : RULES_SERIAL;
    link.deadline = deadline_within(link.deadline, LINK_SECONDS);
    link.name = pool_format(scratch, "%s-link%d-%d", link.name, chain->step + 1, step + 1);
    Arguments arguments;
    if (obstacle_exists(arguments_bind(scratch, link.job, (NamedSizes){0}, &link.before, &arguments)))
        return false;
    arguments.scalars = chain->whole.arguments.scalars;
    Question question = pair_question(&link, &arguments);
    Proof proof = pair_prove(scratch, &link, &question, false);
    if (!proof.proved || proof.error)
        return false;
    chain_extend(chain, &proof);
    return true;
}

static bool try_link(Chain *chain, int step)
{
    const Pair *pair = chain->pair;
    bool is_direct = chain->step < 0 && step == pair->steps.count - 1; /* which has failed already */
    if (is_direct || deadline_passed(pair->deadline))
        return false;
    Pool *kept = pool_new(chain->pool), *scratch = pool_new(kept);
    Program target;
    if (obstacle_exists(step_load(kept, pair->job, pair->steps.at[step], &pair->before, &target)) ||
        !keeps_parameters(scratch, program_function(&pair->before), program_function(&target)) ||
        !prove_link(chain, scratch, &target, step)) {
        pool_free(kept);
        return false;
    }
    pool_free(scratch);
    if (chain->step >= 0)
        PUSH(chain->pool, chain->whole.through, chain->step);
    chain->reached = target;
    chain->step = step;
    return true;
}

/* Tries the longest link, then ever shorter ones, then the short ones that it passed over: the next step may
 * be a wrong one that a later one repairs. */
static bool advance(Chain *chain)
{
    enum { LONGEST_DETOUR = 4 };
    int left = chain->pair->steps.count - 1 - chain->step;
    unsigned tried = 0;
    for (int length = left; length > 0; length /= 2) {
        if (try_link(chain, chain->step + length))
            return true;
        tried |= length <= LONGEST_DETOUR ? 1U << length : 0;
    }
    for (int length = 2; length <= LONGEST_DETOUR && length < left; length++)
        if (!(tried & 1U << length) && try_link(chain, chain->step + length))
            return true;
    return false;
}

void pair_prove_in_steps(Pool *pool, const Pair *pair, Decision *decision)
{
    if (pair->steps.count < 2)
        return;
    Chain chain = {
        pool, pair, {.verdict = VERDICT_PROVED, .arguments = decision->arguments}, pair->before, -1};
    chain.whole.proof = (Proof){.proved = true, .numerics = NUMERICS_IDENTICAL, .for_all_sizes = true};
    while (chain.step < pair->steps.count - 1)
        if (!advance(&chain))
            return;
    if (chain.whole.proof.assumptions.count)
        texts_add_once(pool, &chain.whole.proof.assumptions, "the same of each step that the proof stops at");
    *decision = chain.whole;
}

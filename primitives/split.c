/* [split]  for i in 0..n: S  ==>  for i_0 in 0..a: for i_1 in 0..b:
 *                                   if i_0 * b + i_1 < n: S[i := i_0 * b + i_1]
 * One factor may be None, and is then the least that covers the loop. */
#include "primitives/primitive.h"

static IdList factors_of(Schedule *s, const Site *loop, Id *product)
{
    Argument given = argument_list(s, "factors");
    IdList factors = {0};
    int open = -1;
    *product = make_int(s, TYPE_INT64, 1);
    if (given.count < 1 || given.count > MAX_LOOP_DEPTH)
        refuse(s, loop, "factor_count", "a loop cannot be split into %d loops", given.count);
    for (int i = 0; i < given.count; i++) {
        Id factor = as_expression(s, given.items[i]);
        if (factor == NIL && open >= 0)
            refuse(s, loop, "one_open_factor", "more than one factor is None");
        if (factor != NIL && !surely(s, NIL, make_binary(s, OP_GT, factor, make_int(s, TYPE_INT32, 0))))
            refuse(s, loop, "positive", "factor %d is not positive", i);
        if (factor == NIL)
            open = i;
        else
            *product = make_binary(s, OP_MUL, *product, factor);
        PUSH(s->pool, factors, factor);
    }
    if (open >= 0) {
        Terms *terms = schedule_terms(s);
        Term *tile = as_term(s, *product);
        Term *covered = term_add(terms, as_term(s, loop->loop.extent), term_offset(terms, tile, -1));
        factors.at[open] = expression_of(s, term_div(terms, covered, tile), type_of(s, loop->loop.variable));
    } else if (!surely(s, NIL, make_binary(s, OP_GE, *product, loop->loop.extent))) {
        refuse(s, loop, "covers", "the factors' product is less than the extent of loop %s",
               site_name(s, loop));
    }
    return factors;
}

static void split(Schedule *s)
{
    const Site *site = argument_loop(s, "loop");
    Loop loop = site->loop;
    Dtype type = type_of(s, loop.variable);
    require_plain_loop(s, site);
    Id product;
    IdList factors = factors_of(s, site, &product);

    IdList variables = {0};
    Id value = NIL;
    for (int i = 0; i < factors.count; i++) {
        Id factor = make_cast(s, type, factors.at[i]);
        if (ir_get(s->ir, factors.at[i]).op == OP_INT && ir_get(s->ir, factor).op != OP_INT)
            refuse(s, site, "index_fits", "factor %d does not fit in %s", i, dtypes[type].name);
        Id variable = make_variable(s, make_name(s, "%s_%d", site_name(s, site), i), type, NIL, factor);
        value = i == 0 ? variable : make_binary(s, OP_ADD, make_binary(s, OP_MUL, value, factor), variable);
        PUSH(s->pool, variables, variable);
        give_loop(s, variable);
    }
    if (!as_integer_or(s, argument(s, "preserve_unit_iters"), true))
        value = simplified(s, value);

    Substitution substitution = {0};
    substitution_add(s, &substitution, loop.variable, value);
    Id body = statement_reindexed(s, loop.body, &substitution);
    if (!as_integer_or(s, argument(s, "disable_predication"), false))
        body = statement_guarded(s, body, simplified_condition(s, make_binary(s, OP_LT, value, loop.extent)));
    plan_tiling(s, site->id, variables);
    site_replace(s, site, make_nest(s, variables, body, loop.at));
}

const Primitive split_primitive = {"split",
                                   "Split",
                                   "loop factors preserve_unit_iters disable_predication",
                                   "loop *factors preserve_unit_iters disable_predication",
                                   split,
                                   .rule = rule_split,
                                   .gives_list = true};

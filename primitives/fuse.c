/* [fuse]  for i in 0..a: for j in 0..b: S  ==>  for f in 0..a * b: S[i := f // b, j := f % b] */
#include "primitives/primitive.h"
#include "primitives/schedule/nests.h"

static void require_perfect_nest(Schedule *s, Sites loops)
{
    if (loops.count == 0)
        refuse(s, NULL, "adjacent", "there is no loop to fuse");
    for (int i = 0; i < loops.count; i++) {
        const Site *loop = loops.at[i];
        require_plain_loop(s, loop);
        if (i > 0 && (loop->parent != loops.at[i - 1] || loop->parent->children.count != 1))
            refuse(s, loop, "adjacent", "loop %s is not the only statement in loop %s", site_name(s, loop),
                   site_name(s, loops.at[i - 1]));
        for (int j = 0; j < i; j++)
            if (mentions(s, loop->loop.extent, loops.at[j]->loop.variable))
                refuse(s, loop, "rectangular", "the extent of loop %s depends on loop %s", site_name(s, loop),
                       site_name(s, loops.at[j]));
    }
}

/* Splitting a loop and fusing its parts would otherwise double the length of its name. */
enum { LONGEST_STEM = 400 };

static Id fused_variable(Schedule *s, Sites loops)
{
    const char *name = "";
    Dtype type = TYPE_INT32;
    Term *extent = schedule_terms(s)->one;
    for (int i = 0; i < loops.count; i++) {
        name = pool_format(s->pool, "%s%.*s_", name, LONGEST_STEM, site_name(s, loops.at[i]));
        extent = term_mul(schedule_terms(s), extent, as_term(s, loops.at[i]->loop.extent));
        if (dtypes[type_of(s, loops.at[i]->loop.variable)].bits > dtypes[type].bits)
            type = TYPE_INT64;
    }
    return make_variable(s, make_name(s, "%sfused", name), type, NIL, expression_of(s, extent, type));
}

static void fuse(Schedule *s)
{
    Sites loops = as_loops(s, argument(s, "loops"));
    require_perfect_nest(s, loops);
    Id fused = fused_variable(s, loops);
    Dtype type = type_of(s, fused);

    Substitution substitution = {0};
    Id inner = make_int(s, type, 1);
    for (int i = loops.count; i-- > 0;) {
        Loop loop = loops.at[i]->loop;
        Id whole = make_binary(s, OP_MUL, inner, loop.extent);
        Id digit =
            make_binary(s, OP_FLOOR_DIV, i == 0 ? fused : make_binary(s, OP_FLOOR_MOD, fused, whole), inner);
        substitution_add(s, &substitution, loop.variable,
                         is_constant(s, loop.extent, 1) ? make_int(s, type, 0) : digit);
        inner = whole;
    }
    Id body = statement_reindexed(s, loops.at[loops.count - 1]->loop.body, &substitution);
    Id flat = make_loop(s, fused, body, loops.at[0]->loop.at);
    plan_tiling(s, flat, loop_variables(s, loops));
    site_replace(s, loops.at[0], flat);
    give_loop(s, fused);
}

const Primitive fuse_primitive = {"fuse", "Fuse", "*loops preserve_unit_iters", .run = fuse,
                                  .rule = rule_fuse};

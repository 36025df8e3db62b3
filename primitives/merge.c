/* [merge]  for i in 0..n: S; for j in 0..n: U  ==>  for i_m in 0..n: S[i := i_m]; U[j := i_m]
 * The loops around each, up to what they have in common, merge too. The result stands where the last loop
 * did. */
#include "primitives/primitive.h"
#include "primitives/schedule/nests.h"

/* From the child of `parent` down to the loop. */
static Sites nest_down_to(Schedule *s, const Site *parent, const Site *loop)
{
    if (loop == parent || !site_holds(site_own_nest(loop), site_child_towards(parent, loop)))
        refuse(s, loop, "separate_nests", "loop %s does not end a nest of its own beside the others",
               site_name(s, loop));
    Sites nest = loops_inside(s, loop, parent);
    PUSH(s->pool, nest, loop);
    for (int i = 0; i < nest.count; i++)
        require_plain_loop(s, nest.at[i]);
    return nest;
}

/* The body of the nest, over the merged variables. */
static Id merged_body(Schedule *s, Sites nest, IdList merged)
{
    const Site *loop = nest.at[nest.count - 1];
    Substitution renaming = {0};
    for (int i = 0; i < nest.count; i++) {
        if (nest.count != merged.count || !surely_equal(s, substitute(s, &renaming, nest.at[i]->loop.extent),
                                                        ir_get(s->ir, variable_range(s, merged.at[i])).b))
            refuse(s, loop, "same_extents", "the nest of loop %s has other extents than the first",
                   site_name(s, loop));
        substitution_add(s, &renaming, nest.at[i]->loop.variable, merged.at[i]);
    }
    return substitute(s, &renaming, loop->loop.body);
}

static void merge(Schedule *s)
{
    Sites loops = as_loops(s, argument(s, "loops"));
    if (loops.count < 2)
        refuse(s, NULL, "separate_nests", "it takes two loops to merge");
    const Site *parent = loops.at[0];
    for (int i = 1; i < loops.count; i++)
        parent = sites_common_ancestor(parent, loops.at[i]);
    Sites first = nest_down_to(s, parent, loops.at[0]);
    IdList merged = {0};
    Substitution renaming = {0};
    for (int i = 0; i < first.count; i++) {
        Loop loop = first.at[i]->loop;
        Id variable = make_variable(s, make_name(s, "%s_m", site_name(s, first.at[i])),
                                    type_of(s, loop.variable), NIL, substitute(s, &renaming, loop.extent));
        substitution_add(s, &renaming, loop.variable, variable);
        PUSH(s->pool, merged, variable);
    }
    Sites tops = {0};
    Id body = NIL;
    for (int i = 0; i < loops.count; i++) {
        Sites nest = nest_down_to(s, parent, loops.at[i]);
        if (sites_contain(tops, nest.at[0]))
            refuse(s, loops.at[i], "separate_nests", "loop %s shares its nest with another",
                   site_name(s, loops.at[i]));
        PUSH(s->pool, tops, nest.at[0]);
        body = make_pair(s, body, merged_body(s, nest, merged));
    }
    for (int i = 0; i < tops.count - 1; i++)
        site_replace(s, tops.at[i], NIL);
    site_replace(s, tops.at[tops.count - 1], make_nest(s, merged, body, loops.at[0]->loop.at));
    give_loop(s, substitute(s, &renaming, loops.at[0]->loop.variable));
}

const Primitive merge_primitive = {"merge", "Merge", "*loops", .run = merge, .rule = rule_dataflow};

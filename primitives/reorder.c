/* [reorder] Puts the given loops of one nest in the given order. The loops between them keep their places. */
#include "primitives/primitive.h"
#include "primitives/schedule/nests.h"

/* From the outermost given loop to the innermost. */
static Sites nest_of(Schedule *s, Sites given)
{
    const Site *top = given.at[0];
    const Site *bottom = given.at[0];
    for (int i = 1; i < given.count; i++) {
        if (sites_contain((Sites){given.at, i, i}, given.at[i]))
            refuse(s, given.at[i], "distinct", "loop %s is given twice", site_name(s, given.at[i]));
        top = given.at[i]->number < top->number ? given.at[i] : top;
        bottom = given.at[i]->number > bottom->number ? given.at[i] : bottom;
    }
    Sites nest = {0};
    for (const Site *loop = top;; loop = loop->children.at[0]) {
        PUSH(s->pool, nest, loop);
        if (loop == bottom)
            return nest;
        if (loop->children.count != 1 || loop->children.at[0]->op != OP_FOR)
            refuse(s, loop, "perfect_nest", "loop %s does not hold just a loop that leads to loop %s",
                   site_name(s, loop), site_name(s, bottom));
    }
}

static void reorder(Schedule *s)
{
    Sites given = as_loops(s, argument(s, "ordered_loops"));
    if (given.count == 0)
        return;
    Sites nest = nest_of(s, given);
    Id body = nest.at[nest.count - 1]->loop.body;
    IdList inner = {0};
    for (int i = nest.count, left = given.count; i-- > 0;) {
        const Site *site = sites_contain(given, nest.at[i]) ? given.at[--left] : nest.at[i];
        if (mentions_any(s, ir_get(s->ir, site->id).b, inner))
            refuse(s, site, "rectangular", "the range of loop %s depends on a loop that would be inside it",
                   site_name(s, site));
        body = loop_around(s, site, body);
        PUSH(s->pool, inner, site->loop.variable);
    }
    site_replace(s, nest.at[0], body);
}

const Primitive reorder_primitive = {"reorder", "Reorder", "*ordered_loops", .run = reorder,
                                     .rule = rule_dataflow};

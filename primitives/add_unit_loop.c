/* [add_unit_loop]  S  ==>  for u in 0..1: S */
#include "primitives/primitive.h"

static void add_unit_loop(Schedule *s)
{
    const Site *site = as_block_or_loop(s, argument(s, "block_or_loop"));
    scope_of_block(s, site);
    Id variable = make_variable(s, make_name(s, "u"), TYPE_INT32, NIL, make_int(s, TYPE_INT32, 1));
    site_replace(s, site, make_loop(s, variable, site->id, site_position(s, site)));
    give_loop(s, variable);
}

const Primitive add_unit_loop_primitive = {"add_unit_loop", "AddUnitLoop", "block_or_loop",
                                           .run = add_unit_loop, .rule = rule_dataflow};

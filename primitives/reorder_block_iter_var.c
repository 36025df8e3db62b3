/* [reorder_block_iter_var] Lists a block's iterators in another order. */
#include "primitives/primitive.h"

static void reorder_block_iter_var(Schedule *s)
{
    const Site *site = argument_block(s, "block");
    Argument order = argument_list(s, "new_order");
    IdList old = list_items(s, site->block.iterators);
    IdList iterators = {0};
    for (int i = 0; i < order.count; i++) {
        int64_t place = as_integer(s, order.items[i]);
        if (0 <= place && place < old.count && !ids_contain(iterators, old.at[place]))
            PUSH(s->pool, iterators, old.at[place]);
    }
    if (order.count != old.count || iterators.count != old.count)
        refuse(s, site, "permutation", "the order must name each of the %d iterators of block %s once",
               old.count, site_name(s, site));
    Block block = site->block;
    block.iterators = make_list(s, iterators);
    site_replace(s, site, block_make(s->ir, block));
}

const Primitive reorder_block_iter_var_primitive = {"reorder_block_iter_var", "ReorderBlockIterVar",
                                                    "block new_order", .run = reorder_block_iter_var,
                                                    .rule = rule_dataflow};

/* [decompose_padding]  B[v] = if_then_else(lo <= v < hi, x, pad)  ==>  B[v] = pad;
 *                      then for v in 0..hi - lo: B[v + lo] = x[v := v + lo]
 * The block that pads comes before the given loop, in copies of the loops from there in. */
#include "primitives/primitive.h"
#include "primitives/schedule/maps.h"
#include "primitives/schedule/nests.h"
#include "primitives/schedule/storage.h"

/* The part of an iterator's domain that the conjuncts allow. Those that it takes in become NIL. */
static IndexSpan span_inside(Schedule *s, Id variable, IdList conjuncts)
{
    Terms *terms = schedule_terms(s);
    Term *value = as_term(s, variable);
    IndexSpan span = span_of_range(s, &(Relaxation){0}, variable_range(s, variable));
    for (int i = 0; i < conjuncts.count; i++) {
        Term *test = as_term(s, conjuncts.at[i]);
        Wide sign = test->kind == TERM_NONNEGATIVE ? coefficient_of(test->args[0], value) : 0;
        if (sign != 1 && sign != -1)
            continue;
        Term *bound = term_sub(terms, value, term_scale(terms, test->args[0], sign));
        if (!term_is_over_sizes(bound))
            continue;
        span =
            span_intersection(s, span, sign > 0 ? (IndexSpan){bound, span.hi} : (IndexSpan){span.lo, bound});
        conjuncts.at[i] = NIL;
    }
    return span;
}

/* The loop that a binding is, if it may run over part of the iterator's domain instead. */
static const Site *loop_to_narrow(Schedule *s, const Site *block, const Site *top, Node iterator)
{
    const Site *loop = loop_site(s, iterator.c);
    int uses = mentions(s, block->block.predicate, iterator.c);
    FOR_EACH (other, s->ir, block->block.iterators)
        uses += mentions(s, other, iterator.c);
    bool is_free = loop && uses == 1 && site_holds(top, loop) && site_holds(site_own_nest(block), loop);
    return is_free && expressions_same(s->ir, ir_get(s->ir, loop->id).b, iterator.b) ? loop : NULL;
}

static void compute_inside(Schedule *s, const Site *site, const Site *top, Node store)
{
    Node choice = ir_get(s->ir, store.c);
    IdList conjuncts = conjuncts_of(s, choice.a);
    Block block = site->block;
    IdList iterators = list_items(s, block.iterators);
    Substitution shifts = {0};
    for (int i = 0; i < iterators.count; i++) {
        Node old = ir_get(s->ir, iterators.at[i]);
        Id range = range_of_span(s, span_inside(s, old.a, conjuncts), old.a);
        Node part = ir_get(s->ir, range);
        Id variable = make_variable(s, ir_get(s->ir, old.a).k, type_of(s, old.a), NIL, part.b);
        substitution_add(s, &shifts, old.a, make_binary(s, OP_ADD, variable, part.a));
        const Site *loop = loop_to_narrow(s, site, top, old);
        iterators.at[i] = make_iterator(s, ITERATOR_SPATIAL, variable,
                                        loop ? old.c : make_binary(s, OP_SUB, old.c, part.a));
        if (!loop) {
            block.predicate =
                make_and(s, block.predicate, simplified_condition(s, within_range(s, old.c, range)));
            continue;
        }
        Node narrow = ir_get(s->ir, site_now(s, loop)->id);
        narrow.b = variable_range(s, variable);
        site_replace(s, loop, ir_make(s->ir, narrow));
    }
    Id rest = NIL;
    for (int i = 0; i < conjuncts.count; i++)
        rest = make_and(s, rest, conjuncts.at[i]);
    block.iterators = make_list(s, iterators);
    block.body = indices_simplified(
        s, substitute(s, &shifts, make_if(s, rest, make_store(s, store.a, store.b, choice.b))));
    site_replace(s, site, block_make(s->ir, block_declared(s, block)));
}

static void decompose_padding(Schedule *s)
{
    const Site *site = argument_block(s, "block");
    const Site *top = argument_loop(s, "loop");
    if (!sites_contain(site_loops(s, site), top))
        refuse(s, top, "loop_around", "loop %s is not around block %s", site_name(s, top),
               site_name(s, site));
    Node store = block_single_store(s, site);
    Node choice = ir_get(s->ir, store.c);
    if (choice.op != OP_IF_THEN_ELSE || nodes_of_kind(s, choice.c, OP_LOAD).count > 0 ||
        !block_has_only(s, site->block, ITERATOR_SPATIAL, ITERATOR_SPATIAL))
        refuse(s, site, "padding",
               "block %s does not store T.if_then_else(inside, value, constant) over spatial iterators",
               site_name(s, site));

    Block fill = site->block;
    fill.name = make_name(s, "%s_pad_const", site_name(s, site));
    fill.body = make_store(s, store.a, store.b, choice.c);
    Id nest = block_make(s->ir, block_declared(s, fill));
    Sites loops = loops_inside(s, site, top->parent);
    nest = make_nest(s, loop_variables(s, loops), nest, fill.at);
    nest = statement_copy_keeping(s, nest, fill.name);
    compute_inside(s, site, top, store);
    site_insert_before(s, top, nest);
    give_block(s, fill.name);
}

const Primitive decompose_padding_primitive = {"decompose_padding", "DecomposePadding", "block loop",
                                               .run = decompose_padding, .rule = rule_dataflow};

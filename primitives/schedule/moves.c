#include "primitives/schedule/moves.h"

#include "primitives/primitive.h"

typedef struct {
    Schedule *s;
    Direction direction;
    const Site *block, *loop;
    Sites producers, consumers;
    IdList variables;  /* the block's iterators */
    IndexSpan *needed; /* of each; unbounded while nothing has asked for any part of it */
} Move;

static void require_movable(const Move *move)
{
    Schedule *s = move->s;
    const char *name = site_name(s, move->block);
    bool is_forward = move->direction == TOWARDS_CONSUMERS;
    if (site_scope(move->loop) != site_scope(move->block))
        refuse(s, move->loop, "same_scope", "loop %s is not in the scope of block %s",
               site_name(s, move->loop), name);
    if (site_holds(move->loop, move->block))
        refuse(s, move->loop, "outside_loop", "block %s is already under loop %s", name,
               site_name(s, move->loop));
    if (is_forward && block_is_output(s, move->block))
        refuse(s, move->block, "not_output", "block %s writes a buffer that outlives its scope", name);
    Sites partners = is_forward ? move->consumers : move->producers;
    for (int i = 0; i < partners.count; i++)
        if (!site_holds(move->loop, partners.at[i]))
            refuse(s, partners.at[i], is_forward ? "consumers_under_loop" : "producers_under_loop",
                   "block %s is not under loop %s", site_name(s, partners.at[i]), site_name(s, move->loop));
}

static bool reduces(const Schedule *s, const Site *block)
{
    FOR_EACH (iterator, s->ir, block->block.iterators)
        if (ir_get(s->ir, iterator).k == ITERATOR_REDUCE)
            return true;
    return false;
}

/* Any other consumer can overwrite what it made of a partial result, but a reduction may keep it. */
static void require_finished_producers(const Move *move)
{
    Schedule *s = move->s;
    if (move->direction == TOWARDS_CONSUMERS || !reduces(s, move->block))
        return;
    for (const Site *loop = move->loop; loop->op != OP_BLOCK; loop = loop->parent)
        for (int i = 0; loop->op == OP_FOR && i < move->producers.count; i++)
            if (block_binds_from(s, move->producers.at[i]->block, ITERATOR_REDUCE, loop->loop.variable))
                refuse_unless_proved(s, loop, "finished_producers",
                                     "the block would reduce values that its producer is still reducing");
}

static bool holds_any(const Site *site, Sites blocks)
{
    for (int i = 0; i < blocks.count; i++)
        if (site_holds(site, blocks.at[i]))
            return true;
    return false;
}

/* Among the loop's statements: -1 is just before the first consumer, and -2 just after the last producer. */
static int insertion_point(const Move *move, int64_t index)
{
    Sites children = move->loop->children;
    int earliest = 0;
    int latest = children.count;
    for (int i = 0; i < children.count; i++) {
        if (holds_any(children.at[i], move->producers))
            earliest = i + 1;
        if (latest == children.count && holds_any(children.at[i], move->consumers))
            latest = i;
    }
    index = index == -1 ? latest : index == -2 ? earliest : index;
    if (index < earliest || index > latest)
        refuse(move->s, move->loop, "index", "the index must be -1, -2, or from %d to %d", earliest, latest);
    return (int)index;
}

/* What the blocks under the loop touch of a buffer in one iteration, or NULL if none does. */
static IndexSpan *spans_required(const Move *move, Id buffer)
{
    Schedule *s = move->s;
    bool is_forward = move->direction == TOWARDS_CONSUMERS;
    Sites partners = is_forward ? move->consumers : move->producers;
    Scope scope = is_forward ? buffer_scope(s->ir, buffer) : SCOPE_GLOBAL;
    IndexSpan *required = NULL;
    for (int i = 0; i < partners.count; i++)
        FOR_EACH (region, s->ir,
                  is_forward ? block_reads(s, partners.at[i]) : block_writes(s, partners.at[i])) {
            if (ir_get(s->ir, region).a != buffer)
                continue;
            IndexSpan *spans = region_relaxed(s, partners.at[i], region, move->loop, scope, false);
            for (int j = 0; required && j < buffer_rank(s->ir, buffer); j++)
                spans[j] = span_union(s, required[j], spans[j]);
            required = spans;
        }
    return required;
}

static IndexSpan span_of_size(Schedule *s, Id size)
{
    Terms *terms = schedule_terms(s);
    return (IndexSpan){terms->zero, term_offset(terms, as_term(s, size), -1)};
}

static void need(const Move *move, Id variable, IndexSpan span)
{
    for (int i = 0; span.lo && i < move->variables.count; i++)
        if (move->variables.at[i] == variable)
            move->needed[i] = move->needed[i].lo ? span_union(move->s, move->needed[i], span) : span;
}

/* Reads an iterator's span off one index: v, and what a constant shifts, scales or divides of that. */
static void need_for_index(const Move *move, Id index, IndexSpan span)
{
    Schedule *s = move->s;
    Terms *terms = schedule_terms(s);
    Node node = ir_get(s->ir, index);
    if (node.op == OP_VAR) {
        need(move, index, span);
        return;
    }
    if (node.op == OP_CAST)
        need_for_index(move, node.a, span);
    if (node.op < OP_ADD || node.op > OP_FLOOR_DIV)
        return;
    bool is_swapped = (node.op == OP_ADD || node.op == OP_MUL) && !mentions_any(s, node.a, move->variables);
    Id inner = is_swapped ? node.b : node.a;
    Id other = is_swapped ? node.a : node.b;
    if (mentions_any(s, other, move->variables))
        return;
    Term *k = as_term(s, other);
    if (node.op == OP_ADD)
        need_for_index(move, inner, (IndexSpan){term_sub(terms, span.lo, k), term_sub(terms, span.hi, k)});
    else if (node.op == OP_SUB)
        need_for_index(move, inner, (IndexSpan){term_add(terms, span.lo, k), term_add(terms, span.hi, k)});
    else if (node.op == OP_MUL && k->range.lo >= 1)
        need_for_index(move, inner, (IndexSpan){term_div(terms, span.lo, k), term_div(terms, span.hi, k)});
    else if (node.op == OP_FLOOR_DIV && k->range.lo >= 1)
        need_for_index(
            move, inner,
            (IndexSpan){term_mul(terms, span.lo, k),
                        term_offset(terms, term_mul(terms, term_offset(terms, span.hi, 1), k), -1)});
}

/* Where one cell determines all the iterators, as in a reshape, they follow from all its indices together. */
static bool need_through_inverse(const Move *move, Id buffer, IdList ranges, const IndexSpan *required)
{
    Schedule *s = move->s;
    IdList indices = {0};
    bool is_plain = true;
    for (int i = 0; i < ranges.count; i++) {
        Node range = ir_get(s->ir, ranges.at[i]);
        if (!is_constant(s, range.b, 1))
            return false;
        is_plain &= ir_get(s->ir, range.a).op == OP_VAR || ir_get(s->ir, range.a).op == OP_INT;
        PUSH(s->pool, indices, range.a);
    }
    AccessInverse inverse =
        is_plain ? (AccessInverse){0} : access_inverse(s, move->variables, buffer, indices);
    if (!inverse.is_exact)
        return false;
    Relaxation cells = {0};
    for (int i = 0; i < ranges.count; i++)
        relax(s, &cells, inverse.cell.at[i], required[i]);
    for (int i = 0; i < move->variables.count; i++)
        need(move, move->variables.at[i], span_of(s, &cells, inverse.values.at[i]));
    return true;
}

static void need_for_region(const Move *move, Node region)
{
    Schedule *s = move->s;
    IndexSpan *required = spans_required(move, region.a);
    if (!required)
        return;
    IdList ranges = list_items(s, region.b);
    for (int i = 0; i < ranges.count; i++)
        if (!required[i].lo)
            required[i] = span_of_size(s, list_item(s->ir, ir_get(s->ir, region.a).a, i));
    if (need_through_inverse(move, region.a, ranges, required))
        return;
    for (int i = 0; i < ranges.count; i++)
        need_for_index(move, ir_get(s->ir, ranges.at[i]).a, required[i]);
}

/* A tile that overhangs its domain keeps its extent, for a predicate to trim, unless what is left is
 * constant. */
static IndexSpan span_to_loop_over(Schedule *s, IndexSpan needed, IndexSpan domain)
{
    IndexSpan both = span_intersection(s, needed, domain);
    bool is_whole = both.lo == domain.lo && both.hi == domain.hi;
    bool is_fixed = both.lo->kind == TERM_CONSTANT && both.hi->kind == TERM_CONSTANT;
    return is_whole || is_fixed ? both : needed;
}

static Id nest_at_loop(const Move *move, bool keeps_unit_loops)
{
    Schedule *s = move->s;
    Block block = move->block->block;
    IdList iterators = list_items(s, block.iterators);
    IdList loops = {0};
    Id inside = NIL;
    for (int i = 0; i < iterators.count; i++) {
        Node iterator = ir_get(s->ir, iterators.at[i]);
        Dtype type = type_of(s, iterator.a);
        IndexSpan span =
            span_to_loop_over(s, move->needed[i], span_of_range(s, &(Relaxation){0}, iterator.b));
        Id extent = expression_of(s, span_extent(s, span), type);
        Id binding = expression_of(s, span.lo, type);
        if (keeps_unit_loops || !is_constant(s, extent, 1)) {
            Id loop = make_variable(s, make_name(s, "ax%d", loops.count), type, NIL, extent);
            PUSH(s->pool, loops, loop);
            binding = make_binary(s, OP_ADD, binding, loop);
        }
        inside = make_and(s, inside, within_range(s, binding, iterator.b));
        iterators.at[i] = make_iterator(s, (IteratorKind)iterator.k, iterator.a, binding);
    }
    block.iterators = make_list(s, iterators);
    Substitution bindings = block_bindings(s, block);
    Id own = substitute(s, &bindings, block_own_condition(s, move->block));
    block.predicate = simplified_condition(s, make_and(s, inside, own));
    return make_nest(s, loops, block_make(s->ir, block), block.at);
}

static void move_to_loop(Move *move)
{
    Schedule *s = move->s;
    move->producers = block_producers(s, move->block);
    move->consumers = block_consumers(s, move->block);
    require_movable(move);
    require_finished_producers(move);
    int position = insertion_point(move, as_integer_or(s, argument(s, "index"), -1));

    move->variables = block_variables(s, move->block->block);
    move->needed = NEW(s->pool, IndexSpan, move->variables.count);
    FOR_EACH (region, s->ir,
              move->direction == TOWARDS_CONSUMERS ? block_writes(s, move->block)
                                                   : block_reads(s, move->block))
        need_for_region(move, ir_get(s->ir, region));
    Id nest = nest_at_loop(move, as_integer_or(s, argument(s, "preserve_unit_loops"), false));

    block_remove(s, move->block);
    Loop loop = move->loop->loop;
    loop.body = nest;
    for (int i = position; i-- > 0;)
        loop.body = make_pair(s, move->loop->children.at[i]->id, loop.body);
    for (int i = position; i < move->loop->children.count; i++)
        loop.body = make_pair(s, loop.body, move->loop->children.at[i]->id);
    site_replace(s, move->loop, loop_make(s->ir, loop));
}

void block_move(Schedule *s, Direction direction, void (*inline_block)(Schedule *, const Site *))
{
    Move move = {.s = s, .direction = direction, .block = argument_block(s, "block")};
    HandleKind place = as_handle(s, argument(s, "loop")).kind;
    if (place == HANDLE_INLINE) {
        inline_block(s, move.block);
    } else if (place != HANDLE_ROOT) {
        move.loop = argument_loop(s, "loop");
        move_to_loop(&move);
    }
}

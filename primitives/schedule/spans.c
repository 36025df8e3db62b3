#include "primitives/primitive.h"

void relax(Schedule *s, Relaxation *relaxation, Id variable, IndexSpan span)
{
    PUSH(s->pool, relaxation->variables, variable);
    PUSH(s->pool, relaxation->spans, span);
}

static Term *lesser(Schedule *s, Term *a, Term *b)
{
    Terms *terms = schedule_terms(s);
    if (term_holds(s, NULL, term_le(terms, a, b)))
        return a;
    return term_holds(s, NULL, term_le(terms, b, a)) ? b : term_min(terms, a, b);
}

static Term *greater(Schedule *s, Term *a, Term *b)
{
    Term *least = lesser(s, a, b);
    return least == a ? b : least == b ? a : term_max(schedule_terms(s), a, b);
}

IndexSpan span_union(Schedule *s, IndexSpan a, IndexSpan b)
{
    return a.lo && b.lo ? (IndexSpan){lesser(s, a.lo, b.lo), greater(s, a.hi, b.hi)} : (IndexSpan){0};
}

IndexSpan span_intersection(Schedule *s, IndexSpan a, IndexSpan b)
{
    if (!a.lo || !b.lo)
        return a.lo ? a : b;
    return (IndexSpan){greater(s, b.lo, a.lo), lesser(s, a.hi, b.hi)};
}

Term *span_extent(Schedule *s, IndexSpan span)
{
    Terms *terms = schedule_terms(s);
    return term_offset(terms, term_sub(terms, span.hi, span.lo), 1);
}

static IndexSpan span_product(Terms *terms, IndexSpan a, IndexSpan b)
{
    if (a.lo == a.hi)
        return b.lo == b.hi ? (IndexSpan){term_mul(terms, a.lo, b.lo), term_mul(terms, a.lo, b.lo)}
                            : span_product(terms, b, a);
    if (b.lo->range.lo >= 0 && (b.lo == b.hi || a.lo->range.lo >= 0))
        return (IndexSpan){term_mul(terms, a.lo, b.lo), term_mul(terms, a.hi, b.hi)};
    if (b.lo == b.hi && b.lo->range.hi <= 0)
        return (IndexSpan){term_mul(terms, a.hi, b.lo), term_mul(terms, a.lo, b.lo)};
    return (IndexSpan){0};
}

static IndexSpan span_division(Schedule *s, Op op, IndexSpan a, IndexSpan b)
{
    Terms *terms = schedule_terms(s);
    Term *divisor = b.lo;
    if (!divisor || b.lo != b.hi || divisor->range.lo < 1)
        return (IndexSpan){0};
    IndexSpan quotient =
        a.lo ? (IndexSpan){term_div(terms, a.lo, divisor), term_div(terms, a.hi, divisor)} : a;
    if (op == OP_FLOOR_DIV)
        return quotient;
    if (a.lo && quotient.lo == quotient.hi)
        return (IndexSpan){term_mod(terms, a.lo, divisor), term_mod(terms, a.hi, divisor)};
    return (IndexSpan){terms->zero, term_offset(terms, divisor, -1)};
}

static IndexSpan span_of_operation(Schedule *s, const Relaxation *relaxation, Node node)
{
    Terms *terms = schedule_terms(s);
    IndexSpan a = span_of(s, relaxation, node.a);
    IndexSpan b = span_of(s, relaxation, node.b);
    if (node.op == OP_FLOOR_DIV || node.op == OP_FLOOR_MOD)
        return span_division(s, (Op)node.op, a, b);
    if (!a.lo || !b.lo)
        return (IndexSpan){0};
    switch (node.op) {
    case OP_ADD: return (IndexSpan){term_add(terms, a.lo, b.lo), term_add(terms, a.hi, b.hi)};
    case OP_SUB: return (IndexSpan){term_sub(terms, a.lo, b.hi), term_sub(terms, a.hi, b.lo)};
    case OP_MUL: return span_product(terms, a, b);
    case OP_MIN: return (IndexSpan){lesser(s, a.lo, b.lo), lesser(s, a.hi, b.hi)};
    case OP_MAX: return (IndexSpan){greater(s, a.lo, b.lo), greater(s, a.hi, b.hi)};
    default: return (IndexSpan){0};
    }
}

/* Whether one side of a comparison is the expression, and the other stays the same while it varies. */
static bool bounds(Schedule *s, const Relaxation *relaxation, Id side, Id other_side, Id expression)
{
    return dtype_is_integer(type_of(s, side)) && !mentions_any(s, other_side, relaxation->variables) &&
           as_term(s, side) == as_term(s, expression);
}

/* A conjunct that compares the expression with a bound cuts the span. */
static IndexSpan narrowed(Schedule *s, const Relaxation *relaxation, Id expression, IndexSpan span)
{
    IdList conjuncts = conjuncts_of(s, relaxation->guard);
    for (int i = 0; span.lo && i < conjuncts.count; i++) {
        Node test = ir_get(s->ir, conjuncts.at[i]);
        bool rises = test.op == OP_LT || test.op == OP_LE;
        if (!rises && test.op != OP_GT && test.op != OP_GE)
            continue;
        Id low = rises ? test.a : test.b, high = rises ? test.b : test.a;
        int gap = test.op == OP_LT || test.op == OP_GT;
        if (bounds(s, relaxation, low, high, expression))
            span.hi = lesser(s, span.hi, term_offset(schedule_terms(s), as_term(s, high), -gap));
        else if (bounds(s, relaxation, high, low, expression))
            span.lo = greater(s, span.lo, term_offset(schedule_terms(s), as_term(s, low), gap));
    }
    return span;
}

IndexSpan span_of(Schedule *s, const Relaxation *relaxation, Id expression)
{
    Node node = ir_get(s->ir, expression);
    if (!mentions_any(s, expression, relaxation->variables))
        return (IndexSpan){as_term(s, expression), as_term(s, expression)};
    IndexSpan span = {0};
    if (node.op == OP_VAR) {
        for (int i = 0; i < relaxation->variables.count; i++)
            if (relaxation->variables.at[i] == expression)
                span = relaxation->spans.at[i];
    } else if (node.op == OP_CAST && dtype_is_integer(type_of(s, node.a))) {
        span = span_of(s, relaxation, node.a);
    } else if (node.op == OP_SELECT || node.op == OP_IF_THEN_ELSE) {
        span = span_union(s, span_of(s, relaxation, node.b), span_of(s, relaxation, node.c));
    } else if (OP_ADD <= node.op && node.op <= OP_MAX) {
        span = span_of_operation(s, relaxation, node);
    }
    return narrowed(s, relaxation, expression, span);
}

/* The simplifier may write x // 4 * 8 + x % 4 as x * 2 - x % 4, whose parts do not rise together. The addends
 * of its normal form, x + x // 4 * 4, do. */
static IndexSpan span_by_addends(Schedule *s, const Relaxation *relaxation, Id expression)
{
    Terms *terms = schedule_terms(s);
    Term *sum = as_term(s, expression);
    Term *constant = term_constant(terms, constant_part(sum));
    IndexSpan span = {constant, constant};
    for (int i = 0; i < addend_count(sum); i++) {
        Term *scale = term_constant(terms, addend_coefficient(sum, i));
        IndexSpan part =
            span_of(s, relaxation, expression_of(s, addend_atom(sum, i), type_of(s, expression)));
        if (!part.lo)
            return part;
        part = span_product(terms, part, (IndexSpan){scale, scale});
        span = (IndexSpan){term_add(terms, span.lo, part.lo), term_add(terms, span.hi, part.hi)};
    }
    return span;
}

static bool subtracts_remainder(Schedule *s, Id expression)
{
    IdList differences = nodes_of_kind(s, expression, OP_SUB);
    for (int i = 0; i < differences.count; i++)
        if (nodes_of_kind(s, ir_get(s->ir, differences.at[i]).b, OP_FLOOR_MOD).count > 0)
            return true;
    return false;
}

IndexSpan span_of_range(Schedule *s, const Relaxation *relaxation, Id range)
{
    Node node = ir_get(s->ir, range);
    IndexSpan start = span_of(s, relaxation, node.a);
    if (subtracts_remainder(s, node.a))
        start = span_intersection(s, span_by_addends(s, relaxation, node.a), start);
    IndexSpan extent = span_of(s, relaxation, node.b);
    if (!start.lo || !extent.lo)
        return (IndexSpan){0};
    Terms *terms = schedule_terms(s);
    return (IndexSpan){start.lo, term_offset(terms, term_add(terms, start.hi, extent.hi), -1)};
}

static bool threads_share(Scope scope, LoopKind kind)
{
    return scope == SCOPE_SHARED && (loop_is_thread_axis(kind) || loop_is_virtual_thread(kind));
}

static void relax_down_to(Schedule *s, Relaxation *relaxation, const Site *site, const Site *outer,
                          Scope scope)
{
    if (!site)
        return;
    relax_down_to(s, relaxation, site->parent, outer, scope);
    bool is_inside = site->number > outer->number;
    if (site->op == OP_FOR && (is_inside || threads_share(scope, site->loop.kind)))
        relax(s, relaxation, site->loop.variable, span_of_range(s, relaxation, ir_get(s->ir, site->id).b));
    else if (site->op == OP_BIND && is_inside)
        relax(s, relaxation, ir_get(s->ir, site->id).a, (IndexSpan){0});
}

IndexSpan *region_relaxed(Schedule *s, const Site *block, Id region, const Site *outer, Scope scope,
                          bool guarded)
{
    Relaxation relaxation = {0};
    relax_down_to(s, &relaxation, block->parent, outer, scope);
    relaxation.guard = guarded ? block->block.predicate : NIL;
    Substitution bindings = block_bindings(s, block->block);
    IdList ranges = list_items(s, substitute(s, &bindings, ir_get(s->ir, region).b));
    IndexSpan *spans = NEW(s->pool, IndexSpan, ranges.count);
    for (int i = 0; i < ranges.count; i++)
        spans[i] = span_of_range(s, &relaxation, ranges.at[i]);
    return spans;
}

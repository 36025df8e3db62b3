#include "proofs/flow/translate.h"

static Term *translate(Translator *translator, Id id, bool strict);

static void obligation_add(Translator *translator, Obligation obligation)
{
    bool holds = obligation.fault == FAULT_UNINITIALISED ? !(obligation.condition->flags & HAS_DATA)
                                                         : obligation.condition == translator->terms->one;
    if (!holds && translator->place.guard != translator->terms->zero)
        PUSH(translator->terms->pool, translator->model->obligations, obligation);
}

void translator_require(Translator *translator, Fault fault, Id node, Term *condition)
{
    obligation_add(translator, (Obligation){fault, node, translator->place, condition, false});
}

void translator_refuse(Translator *translator, Id node, const char *construct)
{
    translator->model->unsupported = construct;
    translator->model->unsupported_node = node;
}

/* [binding] A name that nothing binds is harmless only where it is never reached. */
static Term *unbound(Translator *translator, Id id)
{
    Dtype type = (Dtype)ir_get(translator->ir, id).type;
    translator_require(translator, FAULT_ILL_FORMED, id, translator->terms->zero);
    return dtype_is_float(type) ? term_float(translator->terms, type, 0) : translator->terms->zero;
}

/* [bounds] An index must be inside each window that it passes through. */
static Term *storage_index(Translator *translator, Id node, const View *view, Term *index)
{
    Terms *terms = translator->terms;
    for (int i = 0; i < index->count; i++)
        translator_require(translator, FAULT_OUT_OF_BOUNDS, node,
                           term_below(terms, index->args[i], view->shape->args[i]));
    if (!view->source)
        return index;
    Term *shifted[MAX_RANK];
    int leading = view->starts->count - index->count;
    for (int i = 0; i < view->starts->count; i++)
        shifted[i] =
            term_add(terms, view->starts->args[i], i < leading ? terms->zero : index->args[i - leading]);
    return storage_index(translator, node, view->source, term_tuple(terms, shifted, view->starts->count));
}

void model_add_access(Model *model, Access *access)
{
    AccessList *same_kind = access->value ? &access->storage->writes : &access->storage->reads;
    PUSH(model->terms->pool, *same_kind, access);
    PUSH(model->terms->pool, model->accesses, access);
}

Access *translate_access(Translator *translator, Id node, Term *value)
{
    Pool *pool = translator->terms->pool;
    Node access = ir_get(translator->ir, node);
    const View *view = translator_binding(translator, access.a)->view;
    Term *index = translate_indices(translator, access.b);
    if (!view)
        unbound(translator, node);
    else if (index->count != view->shape->count)
        translator_refuse(translator, node,
                          "an access with fewer or more indices than its buffer has dimensions");
    if (!view || index->count != view->shape->count || translator->place.guard == translator->terms->zero)
        return NULL;
    Access *made = NEW(pool, Access, 1);
    *made = (Access){translator->model->accesses.count,
                     node,
                     view->storage,
                     translator->place,
                     storage_index(translator, node, view, index),
                     value,
                     MASK_NONE};
    model_add_access(translator->model, made);
    return made;
}

static Term *load(Translator *translator, Id id)
{
    const Access *read = translate_access(translator, id, NULL);
    return read ? term_placeholder(translator->terms, TERM_LOADED, read->number, read->storage->type)
                : unbound(translator, id);
}

static bool divides(Op op)
{
    return op == OP_DIV || op == OP_MOD || op == OP_FLOOR_DIV || op == OP_FLOOR_MOD;
}

/* The operation as an index, if it has one here. The guard may show a divisor to be positive. */
static Term *as_index(Translator *translator, Node node, Term *const *args)
{
    Terms *terms = translator->terms;
    Op op = (Op)node.op;
    if ((op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) && args[1]->range.hi >= dtypes[node.type].bits)
        return NULL;
    Term *index = operation_as_index(terms, op, args);
    if (index || !divides(op) ||
        !solver_proves(translator->solver, translator->place.guard, term_lt(terms, terms->zero, args[1]),
                       EFFORT_QUICK))
        return index;
    return operation_as_index(terms, op, (Term *[]){args[0], term_max(terms, args[1], terms->one)});
}

/* [integer] In an index, a result that does not fit its type faults. */
static Term *index_operation(Translator *translator, Id id, Term *const *args, int count)
{
    Terms *terms = translator->terms;
    Node node = ir_get(translator->ir, id);
    Interval range = interval_of_type((Dtype)node.type);
    for (int i = 0; i < count; i++)
        obligation_add(translator, (Obligation){FAULT_UNINITIALISED, id, translator->place, args[i],
                                                translator->may_be_unused});
    Term *index = as_index(translator, node, args);
    if (index)
        translator_require(translator, FAULT_OVERFLOW, id, term_within(terms, index, range));
    else if (divides((Op)node.op) && range.lo < 0)
        translator_require(translator, FAULT_OVERFLOW, id,
                           term_lt(terms, term_constant(terms, range.lo), args[0]));
    else if (node.op == OP_SHIFT_LEFT)
        translator_require(translator, FAULT_OVERFLOW, id, terms->zero);
    return index;
}

/* [integer] In a value it wraps, so it is an index only where it is known to fit. */
static Term *value_operation(Translator *translator, Id id, Term *const *args, int count)
{
    Node node = ir_get(translator->ir, id);
    if ((args[0]->flags | args[count - 1]->flags) & HAS_DATA)
        return NULL;
    Term *index = as_index(translator, node, args);
    Term *fits = index ? term_within(translator->terms, index, interval_of_type((Dtype)node.type)) : NULL;
    return fits && solver_proves(translator->solver, translator->place.guard, fits, EFFORT_QUICK) ? index
                                                                                                  : NULL;
}

static Term *zero_like(Terms *terms, const Term *value)
{
    return term_is_float(value) ? term_float(terms, value->type, 0) : terms->zero;
}

static Term *operation(Translator *translator, Id id, bool strict)
{
    Terms *terms = translator->terms;
    Node node = ir_get(translator->ir, id);
    Op op = (Op)node.op;
    Dtype type = (Dtype)node.type;
    Dtype source = (Dtype)ir_get(translator->ir, node.a).type;
    Term *args[] = {translate(translator, node.a, strict), terms->zero, terms->zero};
    int count = 1;
    if (node.b != NIL)
        args[count++] = translate(translator, node.b, strict);
    if (node.c != NIL)
        args[count++] = translate(translator, node.c, strict);

    if (op == OP_CAST && type == source)
        return args[0];
    if (op == OP_MATH && node.k == MATH_LIKELY)
        return args[0];
    if (op == OP_CAST && type == TYPE_BOOL)
        return term_operation(terms, OP_NE, type, 0, (Term *[]){args[0], zero_like(terms, args[0])}, 2);
    if (dtype_is_integer(type) && dtype_is_integer(source) && op != OP_MATH) {
        if (divides(op))
            translator_require(translator, FAULT_DIVISION_BY_ZERO, id,
                               term_not(terms, term_eq(terms, args[1], terms->zero)));
        Term *index = (strict ? index_operation : value_operation)(translator, id, args, count);
        if (index)
            return index;
    }
    int k = op == OP_MATH ? (int)node.k : 0;
    if (op == OP_CAST && dtype_is_float(source))
        k = dtype_holds(type, source) ? CAST_WIDENS : CAST_ROUNDS;
    /* These count bits, so their results depend on the operand's type, which a term does not keep. */
    if (op == OP_MATH && (k == MATH_POPCOUNT || k == MATH_CLZ))
        args[count++] = term_constant(terms, source);
    return term_operation(terms, op, type, k, args, count);
}

/* [bounds] T.if_then_else evaluates one side. */
static Term *branch(Translator *translator, Node node, bool strict)
{
    Terms *terms = translator->terms;
    Term *condition = strict ? translate_index(translator, node.a) : translate_branch(translator, node.a);
    Term *guard = translator->place.guard;
    translator->place.guard = term_and(terms, guard, condition);
    Term *then = translate(translator, node.b, strict);
    translator->place.guard = term_and(terms, guard, term_not(terms, condition));
    Term *otherwise = translate(translator, node.c, strict);
    translator->place.guard = guard;
    return term_choice(terms, condition, then, otherwise);
}

static Term *translate_operand(Translator *translator, Id id, bool strict, bool may_be_unused)
{
    bool outside = translator->may_be_unused;
    translator->may_be_unused = may_be_unused;
    Term *term = translate(translator, id, strict);
    translator->may_be_unused = outside;
    return term;
}

static Term *logic(Translator *translator, Node node, bool strict)
{
    Terms *terms = translator->terms;
    if (node.op == OP_NOT)
        return term_not(terms, translate(translator, node.a, strict));
    Term *a = translate_operand(translator, node.a, strict, true);
    Term *b = translate_operand(translator, node.b, strict, true);
    if (node.op == OP_SELECT)
        return term_choice(terms, a, b, translate_operand(translator, node.c, strict, true));
    return node.op == OP_AND ? term_and(terms, a, b) : term_or(terms, a, b);
}

static Term *let(Translator *translator, Node node, bool strict)
{
    translator_binding(translator, node.a)->value = translate_operand(translator, node.b, strict, true);
    Term *body = translate(translator, node.c, strict);
    translator_binding(translator, node.a)->value = NULL;
    return body;
}

static Term *translate(Translator *translator, Id id, bool strict)
{
    Terms *terms = translator->terms;
    Node node = ir_get(translator->ir, id);
    Dtype type = (Dtype)node.type;
    switch (node.op) {
    case OP_INT: return term_constant(terms, type == TYPE_UINT64 ? (Wide)(uint64_t)node.k : node.k);
    case OP_FLOAT: return term_float(terms, type, dtype_round(type, node_float(node)));
    case OP_VAR:
        return translator_binding(translator, id)->value ? translator_binding(translator, id)->value
                                                         : unbound(translator, id);
    case OP_UNDEF: return term_placeholder(terms, TERM_UNKNOWN, 0, type);
    case OP_FAULT: return unbound(translator, id);
    case OP_LOAD: return load(translator, id);
    case OP_AND:
    case OP_OR:
    case OP_NOT:
    case OP_SELECT: return logic(translator, node, strict);
    case OP_IF_THEN_ELSE: return branch(translator, node, strict);
    case OP_CALL: return translate_call(translator, id);
    case OP_LET: return let(translator, node, strict);
    default: break;
    }
    if ((OP_ADD <= node.op && node.op <= OP_CAST) || node.op == OP_MATH)
        return operation(translator, id, strict);
    translator_refuse(translator, id, "an expression of this kind");
    return unbound(translator, id);
}

Term *translate_value(Translator *translator, Id expression)
{
    return translate(translator, expression, false);
}

/* [undefined] An undefined value faults on reaching an index or a branch. */
static Term *defined(Translator *translator, Id expression, bool strict)
{
    Term *term = translate_operand(translator, expression, strict, false);
    translator_require(translator, FAULT_UNINITIALISED, expression, term);
    return term;
}

Term *translate_index(Translator *translator, Id expression)
{
    return defined(translator, expression, true);
}

Term *translate_branch(Translator *translator, Id condition)
{
    return defined(translator, condition, false);
}

Term *translate_indices(Translator *translator, Id list)
{
    Term *indices[MAX_RANK];
    int count = 0;
    FOR_EACH (index, translator->ir, list)
        indices[count++] = translate_index(translator, index);
    return term_tuple(translator->terms, indices, count);
}

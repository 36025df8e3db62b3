/* Accesses to whole boxes, as calls make them through pointers. */
#include "proofs/flow/translate.h"

#include <string.h>

enum { ACCESS_POINTER_DATA = 1, ACCESS_POINTER_MASK = 4 }; /* places among T.tvm_access_ptr's arguments */

Span view_span(Terms *terms, const View *view, Span span)
{
    if (!view->source)
        return span;
    Term *starts[MAX_RANK];
    Term *extents[MAX_RANK];
    int rank = view->starts->count;
    int leading = rank - span.starts->count;
    for (int i = 0; i < rank; i++) {
        starts[i] = term_add(terms, view->starts->args[i],
                             i < leading ? terms->zero : span.starts->args[i - leading]);
        extents[i] = i < leading ? terms->one : span.extents->args[i - leading];
    }
    return view_span(terms, view->source,
                     (Span){term_tuple(terms, starts, rank), term_tuple(terms, extents, rank)});
}

Access *span_access(Translator *translator, Id node, Storage *storage, Span span)
{
    Terms *terms = translator->terms;
    Access *access = NEW(terms->pool, Access, 1);
    int number = translator->model->accesses.count;
    *access = (Access){.number = number, .node = node, .storage = storage, .place = translator->place};
    Term *index[MAX_RANK];
    for (int i = 0; i < span.starts->count; i++) {
        Level *level = NEW(terms->pool, Level, 1);
        *level = (Level){
            .depth = access->place.depth, .trips = span.extents->args[i], .first = number, .end = number + 1};
        level->value = level->counter = term_counter(terms, "offset", level->trips);
        access->place = place_inside(terms, access->place, level);
        index[i] = term_add(terms, span.starts->args[i], level->counter);
    }
    access->index = term_tuple(terms, index, span.starts->count);
    return access;
}

/* As in TVM, a pointer reaches the whole of its buffer or window. An opaque one both reads and writes. */
static void add_pointer(Translator *translator, Id pointer, Mask mask)
{
    Terms *terms = translator->terms;
    const View *view = translator_binding(translator, ir_get(translator->ir, pointer).a)->view;
    if (!view) {
        translator_require(translator, FAULT_ILL_FORMED, pointer, terms->zero);
        return;
    }
    Term *zeros[MAX_RANK];
    for (int i = 0; i < view->shape->count; i++)
        zeros[i] = terms->zero;
    Span span = view_span(terms, view, (Span){term_tuple(terms, zeros, view->shape->count), view->shape});
    for (Mask deed = MASK_READ; deed <= MASK_WRITE && translator->place.guard != terms->zero; deed++) {
        if (!(mask & deed))
            continue;
        Access *access = span_access(translator, pointer, view->storage, span);
        access->mask = mask;
        access->value =
            deed == MASK_WRITE ? term_placeholder(terms, TERM_UNKNOWN, 0, view->storage->type) : NULL;
        model_add_access(translator->model, access);
    }
}

static Mask mask_of(const Ir *ir, Id call)
{
    Id arguments = ir_get(ir, call).a;
    if (strcmp(ir_text(ir, call), "tvm_access_ptr") != 0 || list_length(ir, arguments) <= ACCESS_POINTER_MASK)
        return MASK_OPAQUE;
    Node mask = ir_get(ir, list_item(ir, arguments, ACCESS_POINTER_MASK));
    return mask.op == OP_INT && (mask.k == MASK_READ || mask.k == MASK_WRITE) ? (Mask)mask.k : MASK_OPAQUE;
}

/* Arguments may name strides and offsets, which the model does not hold, so only their accesses are taken. */
static void add_argument(Translator *translator, Id id, Mask mask)
{
    Node node = ir_get(translator->ir, id);
    if (node.op == OP_MEMBER) {
        if (node.type == TYPE_HANDLE)
            add_pointer(translator, id, mask);
    } else if (node.op == OP_LOAD || node.op == OP_CALL || node.op == OP_LET || node.op == OP_IF_THEN_ELSE) {
        translate_value(translator, id);
    } else if (id != NIL) {
        add_argument(translator, node.a, MASK_OPAQUE);
        add_argument(translator, node.b, MASK_OPAQUE);
        add_argument(translator, node.c, MASK_OPAQUE);
    }
}

Term *translate_call(Translator *translator, Id call)
{
    const Ir *ir = translator->ir;
    int at = 0;
    FOR_EACH (argument, ir, ir_get(ir, call).a)
        add_argument(translator, argument, at++ == ACCESS_POINTER_DATA ? mask_of(ir, call) : MASK_OPAQUE);
    return term_placeholder(translator->terms, TERM_UNKNOWN, 0, (Dtype)ir_get(ir, call).type);
}
